"""Rays against a grid of heights. Positions are in cells, x along a row and y down the rows; z keeps its unit."""

import math

import numpy as np

from processing.arrays import Array, kernel


def hidden_from(heights: Array, eye: tuple[float, float, float], margin: int, clearance: float) -> Array:
    """1 for each cell inside the margin whose line to `eye` passes `clearance` or more under the surface, else 0.

    A line is followed no further than the margin is wide.
    """
    return _hidden_from(heights, float(eye[0]), float(eye[1]), float(eye[2]), margin, clearance)


@kernel
def _hidden_from(heights: Array, eye_x: float, eye_y: float, eye_z: float, margin: int, clearance: float) -> Array:
    hidden = np.zeros((heights.shape[0] - 2 * margin, heights.shape[1] - 2 * margin), np.float32)
    top = heights.max()
    for row in range(margin, heights.shape[0] - margin):
        for column in range(margin, heights.shape[1] - margin):
            x, y, z = column + 0.5, row + 0.5, heights[row, column] + clearance
            if z > top:
                continue
            distance = math.sqrt((eye_x - x) ** 2 + (eye_y - y) ** 2) + 1e-6
            across, down, rise = (eye_x - x) / distance, (eye_y - y) / distance, (eye_z - z) / distance
            for step in range(1, margin, 2):
                if z + step * rise > top:
                    break
                if heights[int(y + step * down), int(x + step * across)] > z + step * rise:
                    hidden[row - margin, column - margin] = 1
                    break
    return hidden


def first_hits(heights: Array, eye: Array, directions: Array) -> Array:
    """The multiple of each direction at which it first meets the surface, which is bilinear and level outside the grid.

    NaN for a ray that does not point down.
    """
    steepest = max(float(np.abs(np.diff(heights, axis=axis)).max()) for axis in (0, 1)) * math.sqrt(2)
    flat = np.ascontiguousarray(directions.reshape(-1, 3), float)
    return _first_hits(heights, np.asarray(eye, float), flat, steepest).reshape(directions.shape[:-1])


@kernel
def _height(heights: Array, x: float, y: float) -> float:
    x, y = min(max(x, 0.0), heights.shape[1] - 1.000001), min(max(y, 0.0), heights.shape[0] - 1.000001)
    column, row = int(x), int(y)
    upper = heights[row, column] + (x - column) * (heights[row, column + 1] - heights[row, column])
    lower = heights[row + 1, column] + (x - column) * (heights[row + 1, column + 1] - heights[row + 1, column])
    return upper + (y - row) * (lower - upper)


@kernel
def _first_hits(heights: Array, eye: Array, directions: Array, steepest: float) -> Array:
    hits = np.full(len(directions), np.nan)
    for i in range(len(directions)):
        x, y, z = directions[i, 0], directions[i, 1], directions[i, 2]
        if z < 0:
            # The gap cannot close faster than this, so such a step never passes through the surface.
            closing, along = steepest * math.sqrt(x * x + y * y) - z, 0.0
            for _ in range(200):
                gap = eye[2] + along * z - _height(heights, eye[0] + along * x, eye[1] + along * y)
                along += gap / closing
                if gap < 1e-4:
                    break
            hits[i] = along
    return hits
