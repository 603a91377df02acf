"""A north-up piece of a raster, in a site frame. Heights are float32 with NaN for none; colours are RGBA bytes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from processing.arrays import Array

_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


class Box(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, xy: Array) -> "Box":
        return cls(*xy.min(axis=0).tolist(), *xy.max(axis=0).tolist())

    @property
    def corners(self) -> Array:
        """Clockwise from the north-west, as every set of four corners is."""
        west, south, east, north = self
        return np.array([(west, north), (east, north), (east, south), (west, south)])

    @property
    def longest_m(self) -> float:
        return max(self.east - self.west, self.north - self.south)

    def grown(self, margin_m: float) -> "Box":
        return Box(self.west - margin_m, self.south - margin_m, self.east + margin_m, self.north + margin_m)

    def within(self, other: "Box") -> "Box | None":
        common = Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return common if common.west < common.east and common.south < common.north else None


def blank(shape: tuple[int, ...], colour: bool) -> Array:
    return np.zeros((*shape, 4), np.uint8) if colour else np.full(shape, np.nan, np.float32)


def present(values: Array) -> Array:
    return values[..., 3] > 0 if values.ndim == 3 else np.isfinite(values)


@dataclass(frozen=True, eq=False)
class Patch:
    values: Array
    west: float
    north: float
    step_m: float

    @classmethod
    def over(cls, box: Box, step_m: float) -> "Patch":
        """With no values yet."""
        shape = math.ceil((box.north - box.south) / step_m), math.ceil((box.east - box.west) / step_m)
        return cls(blank(shape, colour=False), box.west, box.north, step_m)

    @property
    def box(self) -> Box:
        rows, columns = self.values.shape[:2]
        return Box(self.west, self.north - rows * self.step_m, self.west + columns * self.step_m, self.north)

    def holding(self, values: Array) -> "Patch":
        return Patch(values, self.west, self.north, self.step_m)

    def cells(self, xy: Array) -> Array:
        """Column and row, which are whole numbers at the middle of a cell."""
        return (xy - (self.west, self.north)) / (self.step_m, -self.step_m) - 0.5

    def xy(self, cells: Array) -> Array:
        return (cells + 0.5) * (self.step_m, -self.step_m) + (self.west, self.north)

    def middles(self) -> Array:
        return self.xy(np.moveaxis(np.indices(self.values.shape[:2])[::-1], 0, -1))

    def at(self, xy: Array) -> Array:
        """Bilinear, or the cell's own value beside a hole, so that holes do not grow."""
        padded, cells = np.pad(self.values, 2, constant_values=np.nan), self.cells(xy) + 2
        x, y = (np.clip(cells[..., axis], 0, padded.shape[1 - axis] - 2) for axis in (0, 1))
        column, row = x.astype(int), y.astype(int)
        across, down = x - column, y - row
        top, bottom = (padded[r, column] * (1 - across) + padded[r, column + 1] * across for r in (row, row + 1))
        smooth = top * (1 - down) + bottom * down
        return np.where(np.isnan(smooth), padded[row + (down >= 0.5), column + (across >= 0.5)], smooth)

    def warped(self, corners: Array, shape: tuple[int, ...]) -> Array:
        """The quadrilateral with these corners as an image of `shape`, by the same rule as `at`."""
        size = shape[1], shape[0]
        on_image = (_UNIT_SQUARE * size - 0.5).astype(np.float32)
        matrix = cv2.getPerspectiveTransform(on_image, self.cells(corners).astype(np.float32))

        def warp(values: Array, interpolation: int, outside: float) -> Array:
            flags = interpolation | cv2.WARP_INVERSE_MAP
            return cv2.warpPerspective(values, matrix, size, flags=flags, borderValue=(outside,) * 4)

        if self.values.ndim == 3:
            colour = warp(self.values, cv2.INTER_LINEAR, 0)
            return cv2.bitwise_and(colour, colour, mask=cv2.inRange(cv2.extractChannel(colour, 3), 251, 255))
        smooth = warp(self.values, cv2.INTER_LINEAR, math.nan)
        holes = np.isnan(smooth)
        return np.where(holes, warp(self.values, cv2.INTER_NEAREST, math.nan), smooth) if holes.any() else smooth


def shrunk(heights: Array, shape: tuple[int, ...]) -> Array:
    """The mean of the known heights in each larger cell, and NaN where there are none."""
    known, size = np.isfinite(heights), (shape[1], shape[0])
    total = cv2.resize(np.where(known, heights, 0), size, interpolation=cv2.INTER_AREA)
    share = cv2.resize(known.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    return np.divide(total, share, out=blank(shape, colour=False), where=share > 1e-3)
