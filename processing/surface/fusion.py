"""Fusing the points of several stereo pairs into one height per cell."""

from collections.abc import Sequence

import cv2
import numpy as np

from processing.arrays import Array, kernel
from processing.surface.grid import MARGIN_CELLS, PADDED_CELLS, Block

_AGREEMENT_CELLS = 3.0
_ROUGH_AGREEMENT_CELLS = 12.0
_LEAST_PATCH_CELLS = 30
_SOLID_PATCH_CELLS = 60
_SPARSE_CELLS = (1.4, 3.0)
"""Points further apart than the first, as a high pass gives, are widened to meet, up to the second."""
_GAP_FILLS = ((1.5, 0.3), (5.0, 0.25))
"""The width of a blur in cells, and how much of it must be measured."""


def fuse(block: Block, clouds: Sequence[tuple[Array, Array]], spacings_m: Sequence[float]) -> tuple[Array, Array]:
    """From each pair's sharp and rough points, and their spacing: all measured heights, and those of solid things.

    Both cover the block and its margin, with NaN where there is none. Photos are rectified on the solid heights,
    because the scattered heights of foliage would twist it into swirls.
    """
    if not clouds:
        none = np.full((PADDED_CELLS,) * 2, np.nan, np.float32)
        return none, none
    apart = np.array(spacings_m) / block.cell_m
    reaches = np.where(apart > _SPARSE_CELLS[0], (np.minimum(apart, _SPARSE_CELLS[1]) - 1) / 2, 0)
    sharp, _ = _agreed(block, [cloud[0] for cloud in clouds], reaches, _AGREEMENT_CELLS * block.cell_m)
    rough, support = _agreed(block, [cloud[1] for cloud in clouds], reaches, _ROUGH_AGREEMENT_CELLS * block.cell_m)
    # Ground can be seen from the side under a crown, and the surface is the crown.
    overhead = (support > 1) & (rough > sharp + _ROUGH_AGREEMENT_CELLS * block.cell_m)
    cores = (_like_neighbours(sharp, _AGREEMENT_CELLS * block.cell_m) >= _SOLID_PATCH_CELLS).astype(np.uint8)
    solid = cv2.dilate(cv2.erode(cores, np.ones((5, 5))), np.ones((13, 13))) > 0
    return np.where(np.isnan(sharp) | overhead, rough, sharp), np.where(solid, sharp, np.nan)


def _agreed(block: Block, clouds: Sequence[Array], reaches: Array, tolerance_m: float) -> tuple[Array, Array]:
    """Heights and their support. What one pair alone gives counts only if it continues a patch of some size."""
    west, north = block.west - MARGIN_CELLS * block.cell_m, block.north + MARGIN_CELLS * block.cell_m
    layers = [_rasterise(cloud, west, north, block.cell_m, reach) for cloud, reach in zip(clouds, reaches, strict=True)]
    heights, support = _consensus(np.stack(layers, axis=-1), tolerance_m)
    alike = _like_neighbours(heights, tolerance_m)
    return np.where(alike * support >= _LEAST_PATCH_CELLS, heights, np.nan), support


def close_gaps(heights: Array) -> Array:
    """Fill the holes of a few cells that lie among measured heights, and leave the rest."""
    closed = heights
    for sigma, least_weight in _GAP_FILLS:
        mean, weight = _known_mean(heights, sigma)
        closed = np.where(np.isnan(closed) & (weight > least_weight), mean, closed)
    return closed


def drape(heights: Array, guess: Array) -> Array:
    """A whole, smooth surface to rectify on. Far from any measurement it tends to `guess`."""
    surface = guess
    for sigma in (MARGIN_CELLS / 3, 3.0, 1.0):
        mean, weight = _known_mean(heights, sigma)
        surface = surface + np.minimum(weight * 2.5, 1) * (mean - surface)
    return cv2.GaussianBlur(cv2.medianBlur(surface.astype(np.float32), 5), (0, 0), 1.5)


def _known_mean(heights: Array, sigma: float) -> tuple[Array, Array]:
    known = np.isfinite(heights)
    base = heights[known].mean() if known.any() else np.float32(0)
    weight = cv2.GaussianBlur(known.astype(np.float32), (0, 0), sigma)
    total = cv2.GaussianBlur(np.where(known, heights - base, np.float32(0)), (0, 0), sigma)
    return base + total / np.maximum(weight, 1e-6), weight


@kernel
def _rasterise(points: Array, west: float, north: float, cell_m: float, reach: float) -> Array:
    """One pair's height per cell: the mean of its points within `reach` cells, or of the top ones beside a wall."""
    heights = np.full((PADDED_CELLS, PADDED_CELLS), np.nan, np.float32)
    counts = np.zeros((PADDED_CELLS, PADDED_CELLS), np.int32)
    for i in range(len(points)):
        x, y, z = (points[i, 0] - west) / cell_m, (north - points[i, 1]) / cell_m, points[i, 2]
        if not (0 <= x < PADDED_CELLS and 0 <= y < PADDED_CELLS):
            continue
        for row in range(max(0, int(y - reach)), min(PADDED_CELLS, int(y + reach) + 1)):
            for column in range(max(0, int(x - reach)), min(PADDED_CELLS, int(x + reach) + 1)):
                if counts[row, column] == 0 or z > heights[row, column] + _AGREEMENT_CELLS * cell_m:
                    heights[row, column], counts[row, column] = z, 1
                elif z > heights[row, column] - _AGREEMENT_CELLS * cell_m:
                    counts[row, column] += 1
                    heights[row, column] += (z - heights[row, column]) / counts[row, column]
    return heights


@kernel
def _consensus(layers: Array, tolerance_m: float) -> tuple[Array, Array]:
    """Per cell, the mean of the largest group of pairs that agree, and its size. A tie of loners gives nothing."""
    heights = np.full(layers.shape[:2], np.nan, np.float32)
    support = np.zeros(layers.shape[:2], np.int32)
    for row in range(layers.shape[0]):
        for column in range(layers.shape[1]):
            votes, most, mean = 0, 0, 0.0
            for i in range(layers.shape[2]):
                if not np.isnan(layers[row, column, i]):
                    votes += 1
                    count, total = 0, 0.0
                    for j in range(layers.shape[2]):
                        if abs(layers[row, column, j] - layers[row, column, i]) < tolerance_m:
                            count, total = count + 1, total + layers[row, column, j]
                    if count > most:
                        most, mean = count, total / count
            if most > 1 or votes == 1:
                heights[row, column], support[row, column] = mean, most
    return heights, support


@kernel
def _like_neighbours(heights: Array, tolerance_m: float) -> Array:
    """How many of the 9x9 cells round each have about its height."""
    counts = np.zeros(heights.shape, np.int32)
    for row in range(4, heights.shape[0] - 4):
        for down in range(-4, 5):
            for right in range(-4, 5):
                for column in range(4, heights.shape[1] - 4):
                    counts[row, column] += abs(heights[row + down, column + right] - heights[row, column]) < tolerance_m
    return counts
