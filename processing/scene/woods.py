"""The ground under a wood that photos do not see into."""

import cv2
import numpy as np
from scipy import ndimage

from processing.arrays import Array
from processing.scene.classes import leafy
from processing.scene.grid import Grid, grown, larger_than, mean_by, membrane, nearest, opened, patches

_LUMPS_M, _CLEARING_M2, _FIELD_M2 = 0.06, 80, 2000
_WOODED_SLOPE, _DEEPEST_M = 0.05, 28.0


def sink_canopy(grid: Grid, heights: Array, tops: Array, ground: Array, colours: Array) -> tuple[Array, Array]:
    """A wood's lowest points are leaves: green or dark, lumpy, with nothing over them.

    Their `heights` are lowered to the open ground about them, but on a wooded hill by no more than the trees' height,
    as the wood's edge or its lumps show it. Returns those cells, and the ground without them.
    """
    known, none = np.isfinite(tops), np.zeros(grid.shape, bool)
    surface = membrane(heights, known)
    lumpy = cv2.medianBlur(np.abs(surface - cv2.blur(surface, (3, 3))), 5) > _LUMPS_M * grid.cell_m
    green = cv2.blur(nearest(leafy(colours) | (colours.max(axis=2) < 90), known).astype(np.float32), (5, 5)) > 0.5
    clear = larger_than(opened(known & ~(lumpy & green), 2), _CLEARING_M2 / grid.cell_m**2) & ground
    perched = _perched(grid, heights, tops, clear)
    clear, green = clear & ~perched, green | grown(perched, grid.cells(8))
    doubted = ground & ~grown(clear, 2)
    if not (clear.any() and doubted.any()) or np.mean((tops > heights + 3)[doubted]) > 0.5:  # Lidar does see in.
        return none, ground
    canopy = membrane(tops, known)
    lumps_m = np.abs(canopy - cv2.GaussianBlur(canopy, (0, 0), 4 / grid.cell_m))
    deepest_m, level = 12 * cv2.GaussianBlur(lumps_m, (0, 0), 8 / grid.cell_m), membrane(heights, clear)
    inward_m = grid.cell_m * ndimage.distance_transform_edt(~clear)
    if (edge := known & (inward_m > 8) & (inward_m < 16)).any():
        deepest_m = np.maximum(deepest_m, cv2.GaussianBlur(membrane(canopy - level, edge), (0, 0), 8 / grid.cell_m))
    least = cv2.GaussianBlur(surface, (0, 0), 8 / grid.cell_m) - np.minimum(deepest_m, _DEEPEST_M)
    likely = np.maximum(level + _WOODED_SLOPE * inward_m, least)
    leaves = doubted & (heights > likely + 0.5) & (cv2.blur(green.astype(np.float32), (9, 9)) > 0.4)
    heights[leaves] = likely[leaves]
    return leaves, ground & ~leaves


def _perched(grid: Grid, heights: Array, tops: Array, clear: Array) -> Array:
    """Distant canopy is blurred until it is as smooth as a clearing. But a clearing has higher things round it."""
    labels, sizes = patches(clear)
    wide = (sizes >= min(_FIELD_M2 / grid.cell_m**2, max(sizes.max(), 1)))[labels]
    if not (small := clear & ~wide).any():
        return small
    above_m = heights - membrane(heights, wide) - _WOODED_SLOPE * grid.cell_m * ndimage.distance_transform_edt(~wide)
    ring = grown(small, grid.cells(6)) & ~clear & np.isfinite(tops)
    owners, rises_m = nearest(labels, small)[ring], (tops - nearest(heights, small))[ring]
    high = mean_by(labels[small], above_m[small], len(sizes)) > 4
    return small & (high & (mean_by(owners, rises_m > 3, len(sizes)) < 0.5))[labels]
