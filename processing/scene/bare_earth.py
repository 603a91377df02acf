"""The ground of one block, as finely as its points allow."""

import cv2
import numpy as np

from processing.arrays import Array
from processing.scene.classes import leafy
from processing.scene.grid import Grid, closed, grown, larger_than, membrane, opened
from processing.scene.ground import steepness
from processing.scene.land import Land

_BUMP_RADIUS_M = 1.0
SCRUB_SPACING_M = 0.15
"""Scrub shows only in a cloud that is as dense as this."""


def bare_earth(grid: Grid, places: Array, keys: Array, land: Land, spacing_m: float) -> tuple[Array, Array, Array]:
    """The ground's heights; each point's height above it; and how far from it a point of the ground may lie there."""
    middles, rough_m = grid.middles(), places[:, 2] - land.grid.sample(land.heights, places)
    heights, slopes = land.grid.sample(land.heights, middles), steepness(land.heights, land.grid.cell_m)
    slope = land.grid.sample(slopes, places)
    scatter_m = float(np.clip(max(0.06 + 0.33 * spacing_m, 3 * land.noise_m), 0.1, 0.45))
    if grid.cell_m >= land.grid.cell_m:
        return heights, rough_m, scatter_m + 1.25 * slope

    # The rough ground runs through the lowest points, so the true one lies a little higher, and has finer folds.
    near = (rough_m > -0.5 - slope) & (rough_m < 0.2 + scatter_m + 0.7 * slope)
    floor = -grid.most(keys[near], -rough_m[near])
    feet = grid.count(keys[(rough_m > floor.ravel()[keys] + 2 * scatter_m + slope * grid.cell_m) & (rough_m < 1)]) > 0
    near &= rough_m < floor.ravel()[keys] + scatter_m
    counts = grid.count(keys[near])
    dry = ~land.water.ravel()[land.grid.keys(middles)]
    if (seen := (counts > 0) & dry & ~(feet & (floor > 0.05))).any():
        detail = membrane(grid.count(keys[near], rough_m[near]) / np.maximum(counts, 1), seen)
        allowed_m = 0.6 * scatter_m + 0.3 * land.grid.sample(slopes, middles)
        detail = cv2.medianBlur(detail, 3)
        seen &= ~(detail - opened(detail, grid.cells(_BUMP_RADIUS_M)) > allowed_m)
        # Far from any measurement it is the rough ground, on which every block agrees.
        far = ~grown(seen, grid.cells(2)) | ~dry
        heights = heights + membrane(np.where(far, 0, detail), seen | far)
    return heights, places[:, 2] - grid.sample(heights, places), scatter_m + 1.25 * grid.cell_m * slope


def scrub(grid: Grid, places: Array, keys: Array, colours: Array, noise_m: float) -> Array:
    """Photos do not see through low growth, so it passes for ground. It is as green as a lawn, but far lumpier."""
    counts = grid.count(keys)
    if not (seen := counts > 0).any():
        return seen
    heights = membrane(grid.count(keys, places[:, 2]) / np.maximum(counts, 1), seen)
    inner = grown(seen, -1)
    lumps_m = np.abs(heights - cv2.blur(heights, (3, 3))).clip(0, 0.1)

    def local(values: Array, where: Array) -> Array:
        sums, shares = (cv2.GaussianBlur(each.astype(np.float32), (0, 0), 2) for each in (values * where, where))
        return sums / np.maximum(shares, 1e-6)

    green = local(grid.count(keys, leafy(colours)) / np.maximum(counts, 1), seen) > 0.5
    lumpy = local(lumps_m, inner) > max(0.012, 0.5 * noise_m)
    return larger_than(closed(green & lumpy & seen, 2), 6 / grid.cell_m**2)
