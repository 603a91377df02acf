"""The shape of the ground: shading, slope, and a terrain with no holes or edges to drape the map over."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from processing.arrays import Array
from processing.surface.tiles import tile_step_m, with_margin, without_margin
from processing.view.mosaic import Mosaic
from processing.view.patch import Patch, shrunk

SLOPE_OVER_M = 1.0
"""Slope is that of the surface smoothed over about this length, for from cell to cell it is mostly noise."""
_OVERVIEW_CELLS = 512
_GROUND_CELLS, _SKIRT_CELLS = 96, 48
_BLEND_PX = 12


def round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * times for times in (1, 2, 5, 10) if unit * times >= least * (1 - 1e-9))


def smoothed(heights: Array, sigma_cells: float) -> Array:
    """Holes neither spread nor pull at their edges."""
    known = np.isfinite(heights)
    level = np.float32(heights[known][0] if known.any() else 0)  # Keeps float32's digits for the differences.
    total, weight = (
        cv2.GaussianBlur(image, (0, 0), sigma_cells)
        for image in (np.where(known, heights - level, 0), known.astype(np.float32))
    )
    return np.divide(total, weight, out=np.full_like(heights, np.nan), where=known) + level


def filled(heights: Array) -> Array:
    """Each hole takes the heights of ever coarser copies. Some height must be known."""
    if not (holes := np.isnan(heights)).any():
        return heights
    coarse = filled(shrunk(heights, tuple((side + 1) // 2 for side in heights.shape)))
    return np.where(holes, cv2.blur(cv2.resize(coarse, heights.shape[::-1]), (3, 3)), heights)


@dataclass(frozen=True, eq=False)
class Relief:
    """A whole map's heights in brief."""

    overview: Patch
    low_m: float
    high_m: float
    """Round heights between which nearly all of the map lies."""
    ground: Patch
    """Smooth and without holes. Well outside the map, it levels out at `base_m`."""

    @classmethod
    def of(cls, heights: Mosaic) -> "Relief | None":
        overview = heights.on(Patch.over(heights.box, max(heights.step_m, heights.box.longest_m / _OVERVIEW_CELLS)))
        known = overview.values[np.isfinite(overview.values)]
        if not known.size:
            return None
        low_m, high_m = np.quantile(known[:: known.size // 20_000 + 1], [0.01, 0.99]).tolist()
        step_m = round_step(max(1.0, (high_m - low_m) / 10))
        low_m = math.floor(low_m / step_m) * step_m
        high_m = low_m + 2 * step_m * max(1, math.ceil((high_m - low_m) / step_m / 2))
        return cls(overview, low_m, high_m, _ground(overview, (low_m + high_m) / 2))

    @property
    def base_m(self) -> float:
        return (self.low_m + self.high_m) / 2


def _ground(overview: Patch, base_m: float) -> Patch:
    factor = math.ceil(max(overview.values.shape) / _GROUND_CELLS)
    whole = np.pad(overview.values, [(0, -side % factor) for side in overview.values.shape], constant_values=np.nan)
    coarse = shrunk(whole, tuple(side // factor for side in whole.shape))
    rises = cv2.GaussianBlur(filled(np.pad(coarse - base_m, _SKIRT_CELLS, constant_values=np.nan)), (0, 0), 1)
    from_rim = (np.minimum(np.arange(side), np.arange(side)[::-1]) / _SKIRT_CELLS for side in rises.shape)
    fade = np.outer(*((1 - np.cos(np.pi * share.clip(0, 1))) / 2 for share in from_rim))
    step_m = factor * overview.step_m
    skirt_m = _SKIRT_CELLS * step_m
    return Patch((base_m + rises * fade).astype(np.float32), overview.west - skirt_m, overview.north + skirt_m, step_m)


def terrain_tile(heights: Mosaic, relief: Relief, corners: Array) -> Array:
    """Heights above `relief.base_m`, so that the map meets the level world round it."""
    window = with_margin(corners, _BLEND_PX + 2)
    ground = np.nan_to_num(relief.ground.warped(*window), nan=relief.base_m)
    detail = heights.warped(*window) - ground
    known = np.isfinite(detail)
    trust = (2 * cv2.blur(known.astype(np.float32), (2 * _BLEND_PX + 1,) * 2) - 1).clip(0, 1)
    return without_margin(ground - relief.base_m + trust * cv2.medianBlur(np.where(known, detail, 0), 5))


def terrarium(heights: Array) -> Array:
    """RGBA in which a height is 256 R + G + B / 256 - 32768, to 1/32 m so that it packs well."""
    code = np.rint(heights * 32).astype(np.int32) * 8 + 2**23
    return np.dstack([code >> 16, code >> 8, code, np.full_like(code, 255)]).astype(np.uint8)


def _gradient(heights: Array, step_m: float) -> tuple[Array, Array]:
    """Towards the east and the south. Beside a hole it is taken from the other side."""

    def along(ahead: Array, behind: Array) -> Array:
        forward, back = ahead - heights, heights - behind
        return (np.fmax(forward, back) + np.fmin(forward, back)) / np.float32(2 * step_m)

    east, south = (along(np.roll(heights, -1, axis), np.roll(heights, 1, axis)) for axis in (1, 0))
    return east, south


def shaded_tile(heights: Mosaic, corners: Array) -> tuple[Array, Array]:
    """Heights, and how they are lit from 45 degrees up in the north-west: from 0 to 1, or NaN."""
    surface = heights.warped(*with_margin(corners, 1))
    east, south = _gradient(surface, tile_step_m(corners))
    light = (0.5**0.5 + (east + south) / 2) / np.sqrt(1 + east**2 + south**2)
    return without_margin(surface), without_margin(light.clip(0, 1))


def slope_tile(heights: Mosaic, corners: Array) -> Array:
    """In degrees."""
    step_m = tile_step_m(corners)
    sigma_px = min(8.0, SLOPE_OVER_M / 2 / step_m)
    surface = smoothed(heights.warped(*with_margin(corners, math.ceil(4 * sigma_px) + 1)), sigma_px)
    east, south = _gradient(surface, step_m)
    return np.degrees(np.arctan(without_margin(np.sqrt(east**2 + south**2))))
