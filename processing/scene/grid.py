"""Rasters in the site frame, and the few things that every step does to them. Rows run south."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from rasterio import features
from rasterio.transform import Affine
from scipy import ndimage

from processing.arrays import Array

_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_SQUARE = np.ones((3, 3), np.uint8)
_NEIGHBOURS = np.array([[1, 2, 1], [2, 0, 2], [1, 2, 1]], np.float32) / 12
_RELAXATIONS = 10

Bounds = tuple[float, float, float, float]
"""West, south, east and north."""


@dataclass(frozen=True)
class Grid:
    """Grids of one cell size share their lines, since they count cells from the site's origin."""

    cell_m: float
    row: int
    column: int
    shape: tuple[int, int]

    @classmethod
    def over(cls, bounds: Bounds, cell_m: float) -> "Grid":
        west, south, east, north = (each / cell_m for each in bounds)
        row, column = math.floor(-north), math.floor(west)
        return cls(cell_m, row, column, (max(2, math.floor(-south) - row + 1), max(2, math.floor(east) - column + 1)))

    @property
    def bounds(self) -> Bounds:
        west, north = self.column * self.cell_m, -self.row * self.cell_m
        return west, north - self.shape[0] * self.cell_m, west + self.shape[1] * self.cell_m, north

    @property
    def transform(self) -> Affine:
        return Affine(self.cell_m, 0, self.column * self.cell_m, 0, -self.cell_m, -self.row * self.cell_m)

    def widened(self, cells: int) -> "Grid":
        shape = self.shape[0] + 2 * cells, self.shape[1] + 2 * cells
        return Grid(self.cell_m, self.row - cells, self.column - cells, shape)

    def within(self, other: "Grid") -> "Grid":
        """The cells that both have."""
        row, column = max(self.row, other.row), max(self.column, other.column)
        rows = min(self.row + self.shape[0], other.row + other.shape[0]) - row
        columns = min(self.column + self.shape[1], other.column + other.shape[1]) - column
        return Grid(self.cell_m, row, column, (max(rows, 0), max(columns, 0)))

    def window(self, part: "Grid") -> tuple[slice, slice]:
        row, column = part.row - self.row, part.column - self.column
        return slice(row, row + part.shape[0]), slice(column, column + part.shape[1])

    def holds(self, points: Array) -> Array:
        rows, columns = self._cells(points)
        return (rows >= 0) & (rows < self.shape[0]) & (columns >= 0) & (columns < self.shape[1])

    def keys(self, points: Array) -> Array:
        """The flat index of each point's cell, or of the nearest."""
        return np.ravel_multi_index(self._cells(points), self.shape, mode="clip")

    def _cells(self, points: Array) -> tuple[Array, Array]:
        rows, columns = np.floor(points[..., 1] / -self.cell_m), np.floor(points[..., 0] / self.cell_m)
        return rows.astype(np.int64) - self.row, columns.astype(np.int64) - self.column

    def xy(self, rows: Array, columns: Array) -> Array:
        """The middles of cells."""
        return np.stack([columns + (self.column + 0.5), -0.5 - self.row - rows], axis=-1) * self.cell_m

    def middles(self) -> Array:
        return self.xy(*np.indices(self.shape))

    def sample(self, values: Array, points: Array) -> Array:
        """Bilinear, and level beyond the edge."""
        at = [points[..., 1] / -self.cell_m - (self.row + 0.5), points[..., 0] / self.cell_m - (self.column + 0.5)]
        return ndimage.map_coordinates(values, at, order=1, mode="nearest")

    def count(self, keys: Array, weights: Array | None = None) -> Array:
        return np.bincount(keys, weights, math.prod(self.shape)).reshape(self.shape)

    def least(self, keys: Array, values: Array) -> Array:
        """The index of each cell's least value, or -1."""
        size = math.prod(self.shape)
        least, owners = np.full(size, np.inf, values.dtype), np.full(size, -1)
        np.minimum.at(least, keys, values)
        winners = np.flatnonzero(least[keys] == values)
        owners[keys[winners]] = winners
        return owners.reshape(self.shape)

    def most(self, keys: Array, values: Array) -> Array:
        """Each cell's greatest value, or minus infinity."""
        most = np.full(math.prod(self.shape), -np.inf, np.float32)
        np.maximum.at(most, keys, values.astype(np.float32))
        return most.reshape(self.shape)

    def covered(self, shape: shapely.Geometry) -> Array:
        if shape.is_empty:
            return np.zeros(self.shape, bool)
        return features.rasterize([shape], self.shape, transform=self.transform, dtype="uint8").view(bool)

    def outlines(self, mask: Array) -> list[shapely.Polygon]:
        found = features.shapes(mask.astype(np.uint8), mask, transform=self.transform)
        return [shapely.geometry.shape(outline) for outline, _ in found]

    def cells(self, metres: float) -> int:
        return round(metres / self.cell_m)


def membrane(values: Array, known: Array) -> Array:
    """With each gap spanned as a soap film would span it. At least one value is known."""
    values = np.asarray(values, np.float32)
    if known.all():
        return values
    height, width = known.shape

    def halved(image: Array) -> Array:
        even = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        return cv2.resize(even, ((width + 1) // 2, (height + 1) // 2), interpolation=cv2.INTER_AREA)

    sums, shares = halved(np.where(known, values, np.float32(0))), halved(known.astype(np.float32))
    film = cv2.resize(membrane(sums / np.maximum(shares, 1e-6), shares > 0), None, fx=2, fy=2)[:height, :width].copy()
    mask = known.astype(np.uint8)
    for _ in range(_RELAXATIONS):
        film = cv2.filter2D(cv2.copyTo(values, mask, film), -1, _NEIGHBOURS, borderType=cv2.BORDER_REPLICATE)
    return cv2.copyTo(values, mask, film)


def nearest(values: Array, known: Array) -> Array:
    """With each gap given the nearest known value."""
    return values[tuple(ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True))]


def grown(image: Array, radius: int) -> Array:
    """Dilated by an octagon, which is as good as a disc and far quicker. A negative radius erodes."""
    step, crosses = cv2.dilate if radius > 0 else cv2.erode, round(0.586 * abs(radius))
    result = image.astype(np.uint8) if image.dtype == bool else image
    for shape, times in ((_CROSS, crosses), (_SQUARE, abs(radius) - crosses)):
        result = step(result, shape, iterations=times) if times else result
    return result.view(bool) if image.dtype == bool else result


def opened(image: Array, radius: int) -> Array:
    return grown(grown(image, -radius), radius)


def closed(image: Array, radius: int) -> Array:
    return grown(grown(image, radius), -radius)


def patches(mask: Array) -> tuple[Array, Array]:
    """Each cell's connected patch, with 0 outside the mask; and how many cells each has, with none for 0."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    return labels, np.append(0, stats[1:, cv2.CC_STAT_AREA])


def larger_than(mask: Array, cells: float) -> Array:
    labels, sizes = patches(mask)
    return (sizes > cells)[labels]


def touching(mask: Array, seeds: Array) -> Array:
    """The patches that hold a seed."""
    labels, sizes = patches(mask)
    return (np.bincount(labels[seeds & mask], minlength=len(sizes)) > 0)[labels]


def mean_by(labels: Array, values: Array, count: int) -> Array:
    return np.bincount(labels, values, count) / np.maximum(np.bincount(labels, minlength=count), 1)
