"""The whole site at a glance: its rough ground, its water, and how far the cloud reaches."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from processing.arrays import Array
from processing.scene.classes import BARE, Class, Repaint
from processing.scene.grid import Grid, closed, grown, larger_than, membrane, nearest
from processing.scene.ground import find_ground, steepness, surface_through
from processing.scene.heap import Heap
from processing.scene.water import find_ponds, watery
from processing.scene.woods import sink_canopy

_MOST_CELLS = 4e6
_SHADE = 65
_DENSE_M, _SPIKE_M = 0.4, 0.15
_SCRAP_M2 = 80


@dataclass(frozen=True, eq=False)
class Land:
    grid: Grid
    heights: Array
    seen: Array
    """Where the ground was measured."""
    mapped: Array
    water: Array
    noise_m: float
    """How far the ground's points scatter."""

    def part(self, grid: Grid) -> "Land":
        part = Grid.over(grid.bounds, self.grid.cell_m).widened(1).within(self.grid)
        layers = (each[self.grid.window(part)] for each in (self.heights, self.seen, self.mapped, self.water))
        heights, seen, mapped, water = layers
        return Land(part, heights, seen, mapped, water, self.noise_m)


def survey_land(heap: Heap, repaints: Sequence[Repaint]) -> Land:
    west, south, east, north = heap.bounds
    coarse = heap.spacing_m > 3 or (east - west) * (north - south) > _MOST_CELLS
    grid = Grid.over(heap.bounds, 2.0 if coarse else 1.0)
    lowest, colours, tops = _lowest(heap, grid)
    known = np.isfinite(tops)
    painted = np.zeros(grid.shape, np.uint8)
    for area, kind in repaints:
        painted[grid.covered(area)] = kind
    free = known & ((painted == Class.NONE) | np.isin(painted, BARE))
    ground = find_ground(grid, lowest, free if free.any() else known)
    leaves = np.zeros(grid.shape, bool)
    if heap.colour_bits:
        leaves, ground = sink_canopy(grid, lowest[..., 2], tops, ground, colours)
    if heap.spacing_m < _DENSE_M:
        ground &= ~_at_feet(grid, lowest, tops, ground)
        ground &= ~_spikes(grid, lowest[..., 2], ground | leaves)
        ground &= ~_lone_peaks(grid, lowest[..., 2], ground, leaves)
    heights = surface_through(grid, lowest, ground | leaves)
    reach = grid.cells(max(2, 2 * heap.spacing_m))
    near = closed(np.pad(known, reach + 1), reach)[(slice(reach + 1, -reach - 1),) * 2]
    mapped = ndimage.binary_fill_holes(near)
    blue, murky = watery(nearest(colours, known)) if heap.colour_bits else (np.zeros(grid.shape, bool),) * 2
    wet = (mapped & ~near) | (near & (blue | murky))
    water = find_ponds(grid, heights, ground, wet & ~(tops > heights + 1), blue & (colours[..., 1] > _SHADE), mapped)
    scatter_m = np.abs(heights - cv2.blur(heights, (3, 3)))[ground]
    return Land(grid, heights, ground, mapped, water, 1.5 * float(np.median(scatter_m)))


def _lowest(heap: Heap, grid: Grid) -> tuple[Array, Array, Array]:
    """Each cell's lowest point, its colour, and the height of its highest.

    In a dense cloud, a cell's lowest point counts only if others bear it out.
    """
    lowest, colours = np.zeros((*grid.shape, 3), np.float32), np.zeros((*grid.shape, 3), np.uint8)
    tops = np.full(grid.shape, -np.inf, np.float32)
    for points in heap.each():
        x, y, z = points["place"].T
        part = Grid.over((x.min(), y.min(), x.max(), y.max()), grid.cell_m)
        owners = part.least(keys := part.keys(points["place"]), z)
        highest = part.most(keys, z)
        for _ in range(3 if heap.spacing_m < 0.15 else 0):
            alone = (part.count(keys, z < z[owners].ravel()[keys] + 0.3) < 3) & (part.count(keys) > 20)
            z = z.copy()
            z[owners[alone]] = np.inf
            owners = part.least(keys, z)
        found = points[owners[owners >= 0]]
        keys = grid.keys(found["place"])
        tops.ravel()[keys] = highest[owners >= 0]
        lowest.reshape(-1, 3)[keys], colours.reshape(-1, 3)[keys] = found["place"], heap.rgb(found)
    return lowest, colours, tops


def _at_feet(grid: Grid, lowest: Array, tops: Array, ground: Array) -> Array:
    """Cells whose lowest point is a little way up a wall or a bush. It would lift the ground under the whole thing."""
    rim = ground & grown(~ground, 1) & (tops > lowest[..., 2] + 0.5 * grid.cell_m)
    rim &= grown(clear := ground & ~rim, 2)
    return rim & (lowest[..., 2] > membrane(lowest[..., 2], clear) + 0.03) if clear.any() else rim


def _spikes(grid: Grid, heights: Array, ground: Array) -> Array:
    """Pits and lumps of a few cells. A ditch or a bank is longer, and no bank is both narrow and tall."""
    surface = membrane(heights, ground)
    usual = cv2.medianBlur(surface, 5)
    odd = np.abs(surface - usual) > _SPIKE_M + 0.5 * grid.cell_m * steepness(usual, grid.cell_m)
    return odd & (~larger_than(grown(odd, 1), 24) | (surface > usual + grid.cell_m))


def _lone_peaks(grid: Grid, heights: Array, ground: Array, leaves: Array) -> Array:
    """Scraps far above the ground on every side, such as the top of a crown. A real heap is joined to the land."""
    scraps, peaks = ground & ~larger_than(ground, _SCRAP_M2 / grid.cell_m**2), np.zeros(grid.shape, bool)
    for radius in map(grid.cells, (5, 10, 5)):
        ring = cv2.circle(np.zeros((2 * radius + 1,) * 2, np.uint8), (radius, radius), radius, (1,))
        about = cv2.dilate(membrane(heights, leaves | (ground & ~peaks)), ring, borderType=cv2.BORDER_REPLICATE)
        peaks |= grown(scraps & ~peaks & (heights > about + 0.25 * radius * grid.cell_m), 2) & scraps
    return peaks if (ground & ~peaks).any() else np.zeros(grid.shape, bool)
