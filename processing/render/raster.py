"""Triangles onto a grid of pixels, with a depth buffer. Pixel (0, 0) is the grid's corner, so centres lie at halves."""

import math

import numpy as np

from processing.arrays import Array, kernel

_OVERLAP = 1e-6
"""Each triangle is widened by this share of itself, so that no pixel slips between two by rounding."""


class Raster:
    """Per pixel, the least depth drawn so far and the triangle that gave it; or infinity and -1."""

    def __init__(self, width: int, height: int) -> None:
        self.depths = np.full((height, width), np.inf, np.float32)
        self.faces = np.full((height, width), -1, np.int32)

    def draw(self, corners: Array) -> None:
        """Each triangle's corners are a column, a row and a depth. Both sides show; one with a NaN is left out."""
        _draw(np.ascontiguousarray(corners, float), self.depths, self.faces, np.inf)

    def hidden(self, corners: Array, slack: float) -> Array:
        """After one `draw` of `corners`: how many pixels of each triangle lie over `slack` behind another's."""
        return _draw(np.ascontiguousarray(corners, float), self.depths, self.faces, float(slack))

    def spread(self, corners: Array, values: Array) -> Array:
        """After one `draw` of `corners`: three values at each corner, interpolated at each pixel, or NaN."""
        return _spread(np.ascontiguousarray(corners, float), np.ascontiguousarray(values, float), self.faces)


@kernel
def _draw(corners: Array, depths: Array, faces: Array, slack: float) -> Array:
    height, width = depths.shape
    hidden = np.zeros(len(corners), np.int32)
    for face in range(len(corners)):
        x, y, z = corners[face, 0, 0], corners[face, 0, 1], corners[face, 0, 2]
        ax, ay, az = corners[face, 1, 0] - x, corners[face, 1, 1] - y, corners[face, 1, 2] - z
        bx, by, bz = corners[face, 2, 0] - x, corners[face, 2, 1] - y, corners[face, 2, 2] - z
        area = ax * by - ay * bx
        if not abs(area) > 1e-12:
            continue
        left, right = max(x + min(0.0, ax, bx) - 0.501, 0.0), min(x + max(0.0, ax, bx) - 0.499, width - 1.0)
        top, bottom = max(y + min(0.0, ay, by) - 0.501, 0.0), min(y + max(0.0, ay, by) - 0.499, height - 1.0)
        for row in range(math.ceil(top), math.floor(bottom) + 1):
            for column in range(math.ceil(left), math.floor(right) + 1):
                dx, dy = column + 0.5 - x, row + 0.5 - y
                u, v = (dx * by - dy * bx) / area, (dy * ax - dx * ay) / area
                if u >= -_OVERLAP and v >= -_OVERLAP and u + v <= 1 + _OVERLAP:
                    depth = z + u * az + v * bz
                    if depth < depths[row, column]:
                        depths[row, column], faces[row, column] = depth, face
                    elif depth > depths[row, column] + slack:
                        hidden[face] += 1
    return hidden


@kernel
def _spread(corners: Array, values: Array, faces: Array) -> Array:
    out = np.empty((faces.shape[0], faces.shape[1], 3), np.float32)
    for row in range(faces.shape[0]):
        for column in range(faces.shape[1]):
            face = faces[row, column]
            if face < 0:
                out[row, column, 0] = out[row, column, 1] = out[row, column, 2] = np.nan
                continue
            x, y = corners[face, 0, 0], corners[face, 0, 1]
            ax, ay = corners[face, 1, 0] - x, corners[face, 1, 1] - y
            bx, by = corners[face, 2, 0] - x, corners[face, 2, 1] - y
            dx, dy, area = column + 0.5 - x, row + 0.5 - y, ax * by - ay * bx
            u, v = (dx * by - dy * bx) / area, (dy * ax - dx * ay) / area
            for i in range(3):
                out[row, column, i] = (1 - u - v) * values[face, 0, i] + u * values[face, 1, i] + v * values[face, 2, i]
    return out
