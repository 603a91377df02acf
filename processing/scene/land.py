"""The whole site at a glance: its rough ground, its water, and how far the cloud reaches."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from processing.arrays import Array
from processing.scene.classes import BARE, Class, Repaint
from processing.scene.grid import Grid, closed, grown, larger_than, opened, patches
from processing.scene.ground import find_ground, surface_through
from processing.scene.heap import Heap

_MOST_CELLS = 4e6
_LEAST_POND_M2 = 50
_SHORE_M, _BANK_M = 0.35, 0.12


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
    lowest, colours, known = _lowest(heap, grid)
    painted = np.zeros(grid.shape, np.uint8)
    for area, kind in repaints:
        painted[grid.covered(area)] = kind
    free = known & ((painted == Class.NONE) | np.isin(painted, BARE))
    ground = find_ground(grid, lowest, free if free.any() else known)
    heights = surface_through(grid, lowest, ground)
    reach = grid.cells(max(2, 2 * heap.spacing_m))
    near = closed(np.pad(known, reach + 1), reach)[(slice(reach + 1, -reach - 1),) * 2]
    mapped = ndimage.binary_fill_holes(near)
    red, green, blue = np.moveaxis(colours.astype(int), -1, 0)
    wet = (mapped & ~near) | (ground & (blue > 1.15 * red + 5) & (green > red) & bool(heap.colour_bits))
    water = _ponds(grid, heights, ground, wet)
    scatter_m = np.abs(heights - cv2.blur(heights, (3, 3)))[ground]
    return Land(grid, heights, ground, mapped, water, 1.5 * float(np.median(scatter_m)))


def _lowest(heap: Heap, grid: Grid) -> tuple[Array, Array, Array]:
    """In a dense cloud, a cell's lowest point counts only if others bear it out."""
    lowest, colours = np.zeros((*grid.shape, 3), np.float32), np.zeros((*grid.shape, 3), np.uint8)
    known = np.zeros(grid.shape, bool)
    for points in heap.each():
        x, y, z = points["place"].T
        part = Grid.over((x.min(), y.min(), x.max(), y.max()), grid.cell_m)
        owners = part.least(keys := part.keys(points["place"]), z)
        for _ in range(3 if heap.spacing_m < 0.15 else 0):
            alone = (part.count(keys, z < z[owners].ravel()[keys] + 0.3) < 3) & (part.count(keys) > 20)
            z = z.copy()
            z[owners[alone]] = np.inf
            owners = part.least(keys, z)
        found = points[owners[owners >= 0]]
        keys = grid.keys(found["place"])
        lowest.reshape(-1, 3)[keys], colours.reshape(-1, 3)[keys] = found["place"], heap.rgb(found)
        known.ravel()[keys] = True
    return lowest, colours, known


def _ponds(grid: Grid, heights: Array, ground: Array, wet: Array) -> Array:
    """Water returns no points, or blue ones. So may a tree or a shadow, but they have no level shore below a bank.

    Each pond's `heights` are made level.
    """
    water = np.zeros(grid.shape, bool)
    labels = patches(larger_than(opened(closed(wet, 1), 1), _LEAST_POND_M2 / grid.cell_m**2))[0]
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        window = tuple(slice(max(0, side.start - 8), side.stop + 8) for side in box)
        pond, near, seen = labels[window] == label, heights[window], ground[window]
        rim = grown(pond, 1) & ~pond
        shore, bank = near[rim & seen], near[grown(pond, grid.cells(6)) & ~grown(pond, grid.cells(3)) & seen]
        if len(shore) > 0.4 * rim.sum() and len(bank):
            low, level, high = np.quantile(shore, (0.1, 0.3, 0.8))
            if high - low < _SHORE_M and np.mean(bank > level + _BANK_M) > 0.7:
                near[pond] = np.median(near[pond & seen]) if seen[pond].mean() > 0.5 else low
                water[window] |= pond
    return water
