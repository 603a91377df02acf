"""Which ground is road: long bare strips of an even colour, and whatever runs on from them in that colour."""

import cv2
import numpy as np

from processing.arrays import Array
from processing.scene.classes import Class, excess_green
from processing.scene.grid import Grid, closed, grown, larger_than, nearest, opened

ROAD_MARGIN_M = 40.0
_CELL_M = 0.5
_RUN_M, _WIDEST_M, _REACH_M, _PATH_M = 24.0, 16.0, 26.0, 36.0
_DIRECTIONS = 24
_BUMPS_M = 0.018
_EARTHY = 1.15
"""Red over blue. A road runs on into a paved yard, but not into a field."""
_ALIKE = 9.0
"""In CIE Lab units, with lightness halved."""


def find_roads(grid: Grid, cells: Array) -> Array:
    step = max(1, grid.cells(_CELL_M))
    cell_m, size = step * grid.cell_m, (grid.shape[1] // step, grid.shape[0] // step)
    across = round(2 * _WIDEST_M / cell_m) | 1
    seen = (cells["kind"] == Class.GROUND) & cells["measured"]
    if not seen[::step, ::step].any():
        return np.zeros(grid.shape, bool)
    colours = cv2.resize(nearest(cells["colour"], seen), size, interpolation=cv2.INTER_AREA)
    # A median takes out the markings.
    colours, seen = cv2.medianBlur(colours, 3), seen[::step, ::step]
    lab = _lab(colours)
    red, _, blue = np.moveaxis(colours.astype(np.float32), -1, 0)
    bare = seen & (excess_green(colours) < 0.07) & (red < 1.6 * blue)
    shade = seen & (lab[..., 0] < 15)
    hidden = (cells["kind"][::step, ::step] != Class.BUILDING) & ~seen
    ground = cv2.resize(nearest(cells["ground"], np.isfinite(cells["ground"])), size, interpolation=cv2.INTER_AREA)
    bumps_m = cv2.blur(np.abs(ground - cv2.blur(ground, (3, 3))).clip(0, 5 * _BUMPS_M), (5, 5))
    # By the land about, and not by the block's, or there would be seams.
    usual_m = cv2.medianBlur((2000 * nearest(bumps_m, seen)).astype(np.uint8), across) / 2000
    bare &= bumps_m < np.maximum(_BUMPS_M, 3 * usual_m)
    about = _lab(cv2.medianBlur(colours, across))
    wide, paths = _wide(colours, about, cell_m), _paths(bare & (lab[..., 0] > about[..., 0] + 0.7 * _ALIKE), cell_m)
    strips = _strips(opened(bare & ~shade, 1), shade | hidden, lab, cell_m) & ~wide
    strips = larger_than(strips, _RUN_M / 2 / cell_m**2)
    if not (strips := strips | paths).any():
        return np.zeros(grid.shape, bool)
    off = lab - nearest(_mean_over(lab, strips, 7), strips)
    shaded = (off[..., 0] < 0) & (off[..., 2] < 1)  # Darker, and lit by the blue sky.
    alike = bare & ~(wide & (red > _EARTHY * blue)) & (shaded | (np.linalg.norm(off, axis=-1) < _ALIKE))
    roads = _spread(strips, opened(closed(alike | strips, 1), 1), round(_REACH_M / cell_m))
    roads = larger_than(opened(closed(roads, 2), round(1 / cell_m)), 40 / cell_m**2) | paths
    roads |= ~larger_than(~roads, 12 / cell_m**2)
    smooth = cv2.resize(cv2.blur(roads.astype(np.float32), (3, 3)), grid.shape[::-1])
    return smooth > 0.5


def _lab(colours: Array) -> Array:
    return cv2.cvtColor(colours.astype(np.float32) / 255, cv2.COLOR_RGB2Lab) * np.array([0.5, 1, 1], np.float32)


def _edges(lab: Array) -> Array:
    return np.linalg.norm(cv2.morphologyEx(lab, cv2.MORPH_GRADIENT, np.ones((3, 3))), axis=-1) > 0.8 * _ALIKE


def _spread(seeds: Array, through: Array, steps: int) -> Array:
    for _ in range(steps):
        seeds = grown(seeds, 1) & through
    return seeds


def _wide(colours: Array, about: Array, cell_m: float) -> Array:
    """Where the colour is that of most of the land `about`, and on into its corners: a field, but no road across it."""
    near = _lab(cv2.medianBlur(colours, round(3 / cell_m) | 1))
    wide = opened(closed(np.linalg.norm(near - about, axis=-1) < 0.6 * _ALIKE, 1), round(4.5 / cell_m))
    return grown(wide | _spread(wide, opened(~_edges(near), 2), round(_RUN_M / cell_m)), 2)


def _paths(pale: Array, cell_m: float) -> Array:
    """Long pale ribbons, which may be too narrow and winding for any straight run."""
    pale = closed(pale, 1)
    thin = (pale & ~grown(opened(pale, round(3 / cell_m)), 2)).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(thin)
    spans_m, areas_m2 = cell_m * np.hypot(*stats[:, 2:4].T), cell_m**2 * stats[:, 4]
    return ((spans_m > _PATH_M) & (areas_m2 > spans_m))[labels] & (labels > 0)


def _mean_over(values: Array, where: Array, side: int) -> Array:
    shares = np.atleast_3d(where.astype(np.float32))
    return cv2.blur(values * shares, (side, side)) / np.maximum(np.atleast_3d(cv2.blur(shares, (side, side))), 1e-6)


def _strips(bare: Array, unknown: Array, lab: Array, cell_m: float) -> Array:
    """Where a long straight run of one colour fits."""
    even = bare & ~_edges(lab)
    found, half = np.zeros(bare.shape, bool), round(_RUN_M / 2 / cell_m)
    free, sure = (even | unknown | grown(unknown, 2) & bare).astype(np.uint8), even.astype(np.float32)
    for angle in np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS:
        x, y = round(half * np.cos(angle)), round(half * np.sin(angle))
        line = cv2.line(np.zeros((2 * half + 1,) * 2, np.uint8), (half - x, half - y), (half + x, half + y), (1,))
        if (fits := cv2.erode(free, line).view(bool) & even).any():
            fits &= cv2.filter2D(sure, -1, line / line.sum()) > 0.65
            found |= cv2.dilate(fits.astype(np.uint8), line).view(bool)
    return found & even
