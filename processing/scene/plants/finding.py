"""Single trees and shrubs, from the heights of the canopy."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np
from scipy import ndimage

from processing.arrays import Array, kernel
from processing.scene.classes import VEGETATION, Class, excess_green
from processing.scene.grid import Grid, closed, grown, nearest
from processing.scene.sheets import Sheets

Form = Literal["conifer", "broadleaf", "palm", "bare", "shrub"]
_CELL_M, _MARGIN_M = 0.5, 24.0
_LEAST_M, _SHRUB_M = 0.8, 3.0
_LEAST_M2 = 1.0
_PALM_LATITUDE = 44.0
_RING = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(12) * np.pi / 6])
_LEAVES = 74, 104, 52


@dataclass(frozen=True)
class Plant:
    foot: tuple[float, float, float]
    height_m: float
    radius_m: float
    colour: tuple[int, int, int]
    form: Form


def find_plants(block: Grid, sheets: Sheets, latitude: float) -> list[Plant]:
    """Those whose tops are on the block."""
    fine = block.widened(block.cells(_MARGIN_M))
    voxels, cells = sheets.voxels(fine), sheets.cells(fine)
    # Gutters, balconies and shutters are as rough as leaves.
    roofs = grown(np.where(cells["kind"] == Class.BUILDING, cells["top"], np.float32(-np.inf)), max(1, fine.cells(0.8)))
    clear = voxels["place"][:, 2] > roofs.ravel()[fine.keys(voxels["place"])] + 1
    voxels, ground = (
        voxels[np.isin(voxels["kind"], VEGETATION) & (voxels["height"] > _LEAST_M / 2) & clear],
        cells["ground"],
    )
    if not len(voxels):
        return []
    grid, ground = Grid.over(fine.bounds, max(_CELL_M, fine.cell_m / 2)), nearest(ground, np.isfinite(ground))
    owners = grid.least(grid.keys(voxels["place"]), -voxels["height"])
    measured = np.where(owners >= 0, voxels["height"][owners], np.float32(0))
    canopy = closed(measured, 1)
    canopy = np.where(measured > 0.7 * canopy, measured, canopy)  # Pits are filled, but not the folds between crowns.
    smooth = np.where(canopy > 0, cv2.GaussianBlur(canopy, (0, 0), 0.33 / grid.cell_m), 0)
    order = np.argsort(-smooth, axis=None, kind="stable")[: np.count_nonzero(smooth)]
    peaks = _crowns(smooth, order, grid.cell_m)
    plants = []
    for whole in ndimage.value_indices(peaks, ignore_value=-1).values():
        for crown in _parted(grid.xy(*whole), canopy[whole], grid.cell_m):
            at = whole[0][crown], whole[1][crown]
            xy, heights_m = grid.xy(*at), canopy[at]
            weights = np.maximum(heights_m - 0.7 * heights_m.max(), 0)
            middle = weights @ xy / weights.sum()
            if block.holds(middle):
                colours = voxels["colour"][owners[at][owners[at] >= 0]] if sheets.coloured else np.empty((0, 3))
                foot = (float(middle[0]), float(middle[1]), float(fine.sample(ground, middle[None])[0]))
                out_m = 1.5 + grid.cell_m * np.sqrt(len(crown) / np.pi)
                alone = np.mean(grid.sample(canopy, middle + out_m * _RING) < 0.3 * heights_m.max()) > 0.8
                palmy = bool(alone) and abs(latitude) < _PALM_LATITUDE
                plants.append(_described(foot, heights_m, grid.cell_m, colours, palmy))
    return plants


def without_stray_palms(plants: list[Plant]) -> list[Plant]:
    """Where palms grow, they are not one tree in twenty. Those are scraps of other crowns."""
    forms = Counter(plant.form for plant in plants)
    stray = 20 * forms["palm"] < len(plants) - forms["shrub"]
    return [replace(plant, form="broadleaf") if stray and plant.form == "palm" else plant for plant in plants]


@kernel
def _crowns(heights: Array, order: Array, cell_m: float) -> Array:
    """A watershed from the top down. Each cell gets the flat index of its peak, or -1.

    Where two crowns meet, the lower peak is only a bough of the other if it is near, or hardly stands above the saddle.
    """
    rows, columns = heights.shape
    flat, parents = heights.ravel(), np.full(heights.size, -1)
    for cell in order:
        parents[cell], highest = cell, -1.0
        first = second = -1
        for row in range(max(0, cell // columns - 1), min(rows, cell // columns + 2)):
            for column in range(max(0, cell % columns - 1), min(columns, cell % columns + 2)):
                other = peak = row * columns + column
                if other != cell and parents[other] >= 0:
                    while parents[peak] != peak:
                        peak = parents[peak]
                    if flat[other] > highest:
                        parents[cell], highest = peak, flat[other]
                    if first < 0:
                        first = peak
                    elif peak != first:
                        second = peak
        if second >= 0:
            high, low = (first, second) if flat[first] >= flat[second] else (second, first)
            apart_m = cell_m * np.hypot(high // columns - low // columns, high % columns - low % columns)
            slight = flat[low] - flat[cell] < 0.15 + 0.02 * flat[low] and apart_m < 1 + 0.3 * flat[high]
            if slight or apart_m < 1 + 0.07 * flat[low]:
                parents[low] = high
    for cell in order:
        while parents[parents[cell]] != parents[cell]:
            parents[cell] = parents[parents[cell]]
    return parents.reshape(rows, columns)


def _parted(xy: Array, heights_m: Array, cell_m: float) -> list[Array]:
    """A hedge or a level canopy has one peak for many plants, so what is too far from it makes more."""
    crowns, left = list[Array](), np.arange(len(xy))
    while len(left) * cell_m**2 >= _LEAST_M2 and (top_m := heights_m[left].max()) >= _LEAST_M:
        near = np.linalg.norm(xy[left] - xy[left[heights_m[left].argmax()]], axis=1) < min(1.2 + 0.7 * top_m, 14)
        if near.sum() * cell_m**2 >= max(_LEAST_M2, top_m * (0.6 if crowns else 0.25)):
            crowns.append(left[near])
        left = left[~near]
    return crowns


def _described(foot: tuple[float, float, float], heights_m: Array, cell_m: float, colours: Array, palmy: bool) -> Plant:
    height_m, radius_m = float(heights_m.max()), cell_m * float(np.sqrt(len(heights_m) / np.pi))
    # The sunlit side shows the leaves' own colour.
    lit = colours[colours.sum(axis=1) >= np.median(colours.sum(axis=1))].mean(axis=0) if len(colours) else None
    drab = lit is not None and excess_green(lit) < 0.02 and np.ptp(lit) < 0.3 * lit.max() and lit[0] > lit[2]
    form: Form = "broadleaf"
    if height_m < _SHRUB_M:
        form = "shrub"
    elif np.mean(heights_m > 0.75 * height_m) < 0.22 and height_m > 2.4 * radius_m:
        form = "conifer"
    elif drab:
        form = "bare"
    elif palmy and _tufted(heights_m, radius_m):
        form = "palm"
    red, green, blue = _LEAVES if lit is None else map(round, lit.tolist())
    return Plant(foot, height_m, radius_m, (red, green, blue), form)


def _tufted(heights_m: Array, radius_m: float) -> bool:
    """A small shallow crown on a tall stem."""
    low_m, top_m = np.quantile(heights_m, (0.03, 1))
    return bool(1.2 < radius_m < 3.5 and top_m > 3 * radius_m and 0.4 * radius_m < top_m - low_m < 0.3 * top_m)
