"""What changed in height between two surveys, once the disagreement of their GPS is taken out."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from processing.arrays import Array
from processing.surface.tiles import tile_step_m, with_margin, without_margin
from processing.view.patch import Box, Patch, present
from processing.view.surface import Surface

_PICTURE_PX, _WINDOW_PX, _WINDOWS_A_SIDE = 1280, 96, 10
_LEAST_WINDOWS = 5
_LEAST_PEAK = 0.08
_HEIGHT_CELLS, _LEAST_CELLS = 256, 200
_LEAST_NOISE_M = 0.2
_UNMOVED = np.eye(2, 3)


@dataclass(frozen=True, eq=False)
class Comparison:
    newer: Surface
    older: Surface
    older_from_newer: Array | None
    """A similarity, as 2 x 3 in the newer frame, to where the older map has the same ground. None if none was found."""
    middle: Array
    rise: Array | None = None
    """The newer heights less the older on unchanged ground: at `middle`, and per metre east and north."""
    noise_m: float = math.inf

    @property
    def shift_m(self) -> Array | None:
        """How far east and north the older map is moved, at the middle."""
        return None if self.older_from_newer is None else self.middle - self.older_from_newer @ (*self.middle, 1)

    @property
    def older_box(self) -> Box:
        """In the newer frame, once moved."""
        box = _box_in(self.newer, self.older)
        return box if self.shift_m is None else box.grown(math.hypot(*self.shift_m))

    def on_older(self, xy: Array) -> Array:
        matrix = _UNMOVED if self.older_from_newer is None else self.older_from_newer
        lon, lat = self.newer.frame.lon_lat(xy @ matrix[:, :2].T + matrix[:, 2]).T
        return self.older.frame.xy(lat, lon)

    def change_tile(self, corners: Array) -> Array:
        """The newer heights less the older: 0 within the noise, and NaN where either is unknown."""
        assert self.rise is not None
        # An edge that one survey has a cell further out is no change.
        cell_m = max(self.newer.heights.step_m, self.older.heights.step_m)
        slack_px = min(12, math.ceil(1.2 * cell_m / tile_step_m(corners)))
        corners, shape = with_margin(corners, 3 * slack_px)
        across, down = ((corners[side] - corners[0]) @ self.rise[1:] for side in (1, 3))
        shares = (np.arange(shape[0]) + 0.5) / shape[0]
        rise = self.rise @ (1, *(corners[0] - self.middle)) + across * shares + down * shares[:, None]
        newer = self.newer.heights.warped(corners, shape)
        older = self.older.heights.warped(self.on_older(corners), shape) + rise.astype(np.float32)
        change, near = newer - older, np.ones((2 * slack_px + 1,) * 2, np.uint8)
        result = np.where(np.isnan(change), change, 0)
        for sign in (1, -1):
            beyond = (sign * change > self.noise_m).view(np.uint8)
            result = np.where(cv2.morphologyEx(beyond, cv2.MORPH_OPEN, near), change, result)
        return without_margin(result)


def compare(newer: Surface, older: Surface) -> Comparison:
    """Most of the ground that both show is taken to be unchanged."""
    box = newer.ortho.box.within(_box_in(newer, older))
    unmoved = Comparison(newer, older, None, (box or newer.ortho.box).corners.mean(axis=0))
    if box is None:
        return unmoved
    grid = Patch.over(box, max(2 * newer.ortho.step_m, 2 * older.ortho.step_m, box.longest_m / _PICTURE_PX))
    pictures = newer.ortho.on(grid).values, older.ortho.warped(unmoved.on_older(grid.box.corners), grid.values.shape)
    moved = Comparison(newer, older, _similarity(grid, *pictures), unmoved.middle)
    grid = newer.heights.on(Patch.over(box, max(newer.heights.step_m, box.longest_m / _HEIGHT_CELLS)))
    rises = grid.values - older.heights.warped(moved.on_older(grid.box.corners), grid.values.shape)
    if (common := np.isfinite(rises)).sum() < _LEAST_CELLS:
        return moved
    xy = grid.middles()[common]
    plane, noise_m = _plane(xy - (middle := xy.mean(axis=0)), rises[common])
    return Comparison(newer, older, moved.older_from_newer, middle, plane, noise_m)


def _box_in(newer: Surface, older: Surface) -> Box:
    lon, lat = older.frame.lon_lat(older.ortho.box.corners).T
    return Box.around(newer.frame.xy(lat, lon))


def _detail(picture: Array) -> Array:
    """Less the broad light and shade, which differ from day to day, and the map's own edge."""
    grey, shown = cv2.cvtColor(picture, cv2.COLOR_RGBA2GRAY).astype(np.float32), present(picture).astype(np.float32)
    return shown * (grey - cv2.blur(grey * shown, (15, 15)) / np.maximum(cv2.blur(shown, (15, 15)), 1e-3))


def _similarity(grid: Patch, newer: Array, older: Array) -> Array | None:
    """Phase correlation of the whole, then of windows, on which a similarity must agree."""
    rows, columns = newer.shape[:2]
    if min(rows, columns) <= _WINDOW_PX:
        return None
    first, second = _detail(newer), _detail(older)
    whole = np.rint(cv2.phaseCorrelate(*(cv2.pyrDown(cv2.pyrDown(each)) for each in (first, second)))[0]) * 4
    second = cv2.warpAffine(second, np.column_stack([np.eye(2), -whole]), (columns, rows))
    taper, pairs = cv2.createHanningWindow((_WINDOW_PX, _WINDOW_PX), cv2.CV_32F), []
    tops, lefts = (
        np.linspace(0, side - _WINDOW_PX, min(_WINDOWS_A_SIDE, 2 * side // _WINDOW_PX)).astype(int)
        for side in (rows, columns)
    )
    for top in tops:
        for left in lefts:
            here, there = (each[top : top + _WINDOW_PX, left : left + _WINDOW_PX] for each in (first, second))
            if np.mean(here * there != 0) > 0.6:
                shift, peak = cv2.phaseCorrelate(here * taper, there * taper)
                middle = np.array([left, top]) + (_WINDOW_PX - 1) / 2
                pairs += [(middle, middle + whole + shift)] if peak > _LEAST_PEAK else []
    if len(pairs) < _LEAST_WINDOWS:
        return None
    xy = grid.xy(np.array(pairs))
    matrix, agree = cv2.estimateAffinePartial2D(xy[:, 0].copy(), xy[:, 1].copy(), ransacReprojThreshold=2 * grid.step_m)
    return matrix if matrix is not None and agree.sum() >= max(_LEAST_WINDOWS, len(pairs) / 3) else None


def _plane(xy: Array, rises: Array) -> tuple[Array, float]:
    """A fit that ignores what changed, and three robust standard deviations of what is left, rounded up."""
    terms, plane = np.column_stack([np.ones(len(xy)), xy]), np.array([np.median(rises), 0, 0])
    for _ in range(8):
        misses = np.abs(rises - terms @ plane)
        sigma_m = 1.4826 * float(np.median(misses))
        plane = np.linalg.lstsq(terms[misses <= 2 * sigma_m], rises[misses <= 2 * sigma_m])[0]
    return plane, max(_LEAST_NOISE_M, math.ceil(30 * sigma_m) / 10)
