"""Which ground is road: long bare strips of an even colour, and whatever runs on from them in that colour."""

import cv2
import numpy as np

from processing.arrays import Array
from processing.scene.classes import Class, excess_green
from processing.scene.grid import Grid, closed, grown, larger_than, nearest, opened

ROAD_MARGIN_M = 40.0
_CELL_M = 0.5
_RUN_M, _WIDEST_M, _REACH_M = 24.0, 16.0, 26.0
_DIRECTIONS = 24
_BUMPS_M = 0.018
_ALIKE = 9.0
"""In CIE Lab units, with lightness halved."""


def find_roads(grid: Grid, cells: Array) -> Array:
    step = max(1, grid.cells(_CELL_M))
    cell_m, size = step * grid.cell_m, (grid.shape[1] // step, grid.shape[0] // step)
    seen = (cells["kind"] == Class.GROUND) & cells["measured"]
    if not seen[::step, ::step].any():
        return np.zeros(grid.shape, bool)
    colours = cv2.resize(nearest(cells["colour"], seen), size, interpolation=cv2.INTER_AREA)
    # A median takes out the markings.
    colours, seen = cv2.medianBlur(colours, 3), seen[::step, ::step]
    lab = cv2.cvtColor(colours.astype(np.float32) / 255, cv2.COLOR_RGB2Lab) * np.array([0.5, 1, 1], np.float32)
    red, _, blue = np.moveaxis(colours.astype(np.float32), -1, 0)
    bare = seen & (excess_green(colours) < 0.07) & (red < 1.6 * blue)
    shade = seen & (lab[..., 0] < 15)
    hidden = (cells["kind"][::step, ::step] != Class.BUILDING) & ~seen
    ground = cv2.resize(nearest(cells["ground"], np.isfinite(cells["ground"])), size, interpolation=cv2.INTER_AREA)
    bumps_m = cv2.blur(np.abs(ground - cv2.blur(ground, (3, 3))).clip(0, 5 * _BUMPS_M), (5, 5))
    bare &= bumps_m < max(_BUMPS_M, 3 * float(np.median(bumps_m[seen])))
    strips = _strips(opened(bare & ~shade, 1), shade | hidden, lab, cell_m)
    if not strips.any():
        return np.zeros(grid.shape, bool)
    off = lab - nearest(_mean_over(lab, strips, 7), strips)
    shaded = (off[..., 0] < 0) & (off[..., 2] < 1)  # Darker, and lit by the blue sky.
    alike = bare & (shaded | (np.linalg.norm(off, axis=-1) < _ALIKE))
    alike, roads = opened(closed(alike | strips, 1), 1), strips
    for _ in range(round(_REACH_M / cell_m)):
        roads = grown(roads, 1) & alike
    roads = larger_than(opened(closed(roads, 2), round(1 / cell_m)), 40 / cell_m**2)
    roads |= ~larger_than(~roads, 12 / cell_m**2)
    smooth = cv2.resize(cv2.blur(roads.astype(np.float32), (3, 3)), grid.shape[::-1])
    return smooth > 0.5


def _mean_over(values: Array, where: Array, side: int) -> Array:
    shares = np.atleast_3d(where.astype(np.float32))
    return cv2.blur(values * shares, (side, side)) / np.maximum(np.atleast_3d(cv2.blur(shares, (side, side))), 1e-6)


def _strips(bare: Array, unknown: Array, lab: Array, cell_m: float) -> Array:
    """Where a long straight run of one colour fits. A bare field has such runs too, but is wide every way."""
    edges = np.linalg.norm(cv2.morphologyEx(lab, cv2.MORPH_GRADIENT, np.ones((3, 3))), axis=-1) > 0.8 * _ALIKE
    even = bare & ~edges
    fields = opened(closed(bare, 1) | unknown, radius := round(_WIDEST_M / 2 / cell_m)) & bare
    fields = grown(fields & (cv2.blur(bare.astype(np.float32), (2 * radius + 1,) * 2) > 0.7), radius)
    found, half = np.zeros(bare.shape, bool), round(_RUN_M / 2 / cell_m)
    free, sure = (even | unknown | grown(unknown, 2) & bare).astype(np.uint8), even.astype(np.float32)
    for angle in np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS:
        x, y = round(half * np.cos(angle)), round(half * np.sin(angle))
        line = cv2.line(np.zeros((2 * half + 1,) * 2, np.uint8), (half - x, half - y), (half + x, half + y), (1,))
        if (fits := cv2.erode(free, line).view(bool) & even).any():
            fits &= cv2.filter2D(sure, -1, line / line.sum()) > 0.65
            found |= cv2.dilate(fits.astype(np.uint8), line).view(bool)
    return found & even & ~fields
