"""Comparing a small tilted patch of surface as several photos show it."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from processing.arrays import Array, inlined
from processing.poses.lens import project
from processing.poses.picture import Picture

Vector = tuple[float, float, float]
Window = tuple[float, float, float, float, float, float]
"""A patch in an image: its middle, and one step across it and down it."""

SIDE = 8
_DOWN, _ACROSS = (np.mgrid[:SIDE, :SIDE].reshape(2, -1) - (SIDE - 1) / 2).astype(np.float32)
_NEARNESS = np.exp(-(_ACROSS**2 + _DOWN**2) / (2 * 3.5**2)).astype(np.float32)
_ALIKE_LEVELS = 20.0
"""Grey levels from the middle's at which a sample counts half, since it may well lie on something else."""
_NOISE = 0.3
"""A variance in grey levels that keeps blank patches, such as sky, from seeming to match."""
_F = np.float32

VIEW = np.dtype(
    [
        *((name, float, 3) for name in ("right", "down", "ahead", "centre", "travel")),
        ("lens", float, 8),
        ("scale", float, 2),
        *((name, float) for name in ("rows", "min_cosine")),
        *((name, np.int64) for name in ("fisheye", "start", "width", "height")),
    ]
)


def pack(pictures: Sequence[Picture], greys: Sequence[Array]) -> tuple[Array, Array]:
    """A `VIEW` for each picture, and all their pixels. Each holds its three neighbours too, so a sample is one read."""
    views, pixels, start = np.zeros(len(pictures), VIEW), np.empty(sum(grey.size for grey in greys), np.uint32), 0
    for index, (picture, grey) in enumerate(zip(pictures, greys, strict=True)):
        camera, size, wider = picture.camera, grey.shape[::-1], np.pad(grey, (0, 1), "edge")
        placing = *picture.pose.rotation, picture.pose.centre, picture.travel
        optics = camera.lens, size / camera.size, camera.height, camera.min_cosine, camera.fisheye
        views[index] = (*placing, *optics, start, *size)
        target = pixels[start : start + grey.size].view(np.uint8).reshape(*grey.shape, 4)
        cv2.merge([wider[:-1, :-1], wider[:-1, 1:], wider[1:, :-1], wider[1:, 1:]], target)
        start += grey.size
    return views, pixels


@inlined
def vector(values: Array) -> Vector:
    return float(values[0]), float(values[1]), float(values[2])


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def moved(a: Vector, times: float, b: Vector) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@inlined
def scaled(times: float, a: Vector) -> Vector:
    return times * a[0], times * a[1], times * a[2]


@inlined
def unit(a: Vector) -> Vector:
    return scaled(1 / math.sqrt(dot(a, a)), a)


@inlined
def _pixel(view: Array, offset: Vector) -> tuple[float, float]:
    x, y, z = dot(vector(view["right"]), offset), dot(vector(view["down"]), offset), dot(vector(view["ahead"]), offset)
    if z <= 0 or z * z < view["min_cosine"] ** 2 * dot(offset, offset):
        return np.nan, np.nan
    k = view["lens"]
    return project(view["fisheye"] != 0, (k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]), x, y, z)  # type: ignore[arg-type]


@inlined
def eye_for(view: Array, point: Vector) -> Vector:
    """Where the camera was as its shutter passed the point."""
    centre = vector(view["centre"])
    row = _pixel(view, moved(point, -1.0, centre))[1]
    if math.isnan(row):
        return centre
    # The row itself moves with the camera, by a share of this much.
    travel = vector(view["travel"])
    drift = _pixel(view, moved(moved(point, -1.0, centre), -1.0, travel))[1] - row
    return moved(
        centre, (row - view["rows"] / 2) / (view["rows"] - (drift if abs(drift) < view["rows"] / 2 else 0)), travel
    )


@inlined
def window_of(view: Array, offset: Vector, across: Vector, down: Vector) -> Window:
    """Of a patch that lies at `offset` from the eye. It begins with NaN unless it is all inside the image."""
    u, v = _pixel(view, offset)
    u1, v1 = _pixel(view, moved(offset, 1.0, across))
    u2, v2 = _pixel(view, moved(offset, 1.0, down))
    sx, sy = view["scale"][0], view["scale"][1]
    x, y, ax, ay, bx, by = u * sx - 0.5, v * sy - 0.5, (u1 - u) * sx, (v1 - v) * sy, (u2 - u) * sx, (v2 - v) * sy
    wide, tall = SIDE / 2 * (abs(ax) + abs(bx)), SIDE / 2 * (abs(ay) + abs(by))
    inside = wide < x < view["width"] - 1 - wide and tall < y < view["height"] - 1 - tall and ax * by > ay * bx
    return x if inside else np.nan, y, ax, ay, bx, by


@inlined
def _grey(view: Array, pixels: Array, window: Window, k: int) -> np.float32:
    x = _F(window[0]) + _F(window[2]) * _ACROSS[k] + _F(window[4]) * _DOWN[k]
    y = _F(window[1]) + _F(window[3]) * _ACROSS[k] + _F(window[5]) * _DOWN[k]
    left, top = np.floor(x), np.floor(y)
    four = pixels[np.uint32(np.int32(view["start"]) + np.int32(top) * np.int32(view["width"]) + np.int32(left))]
    a, b = _F(np.int32(four & 255)), _F(np.int32(four >> 8 & 255))
    c, d = _F(np.int32(four >> 16 & 255)), _F(np.int32(four >> 24))
    upper, lower = a + (x - left) * (b - a), c + (x - left) * (d - c)
    return upper + (y - top) * (lower - upper)


@inlined
def learn(view: Array, pixels: Array, window: Window, pattern: Array) -> float:
    """Fill in the two rows that `likeness` needs: weights, and weighted standard scores. Returns the mean grey."""
    for k in range(pattern.shape[1]):
        pattern[1, k] = _grey(view, pixels, window, k)
    first = SIDE * (SIDE - 1) // 2 - 1
    middle = (pattern[1, first] + pattern[1, first + 1] + pattern[1, first + SIDE] + pattern[1, first + SIDE + 1]) / _F(
        4
    )
    total = mean = square = _F(0)
    for k in range(pattern.shape[1]):
        grey = pattern[1, k] - middle
        weight = pattern[0, k] = _NEARNESS[k] / (_F(1) + grey * grey * _F(_ALIKE_LEVELS**-2))
        total, mean, square = total + weight, mean + weight * grey, square + weight * grey * grey
    mean /= total
    spread = np.sqrt(square / total - mean * mean + _F(_NOISE))
    for k in range(pattern.shape[1]):
        pattern[0, k] /= total
        pattern[1, k] = pattern[0, k] * (pattern[1, k] - middle - mean) / spread
    return float(middle + mean)


@inlined
def likeness(view: Array, pixels: Array, window: Window, pattern: Array, usual: float) -> float:
    """Weighted normalised cross-correlation. Taking off the `usual` grey keeps single precision exact enough."""
    if math.isnan(window[0]):
        return 0.0
    mean = square = product = _F(0)
    for k in range(pattern.shape[1]):
        grey = _grey(view, pixels, window, k) - _F(usual)
        mean += pattern[0, k] * grey
        square += pattern[0, k] * grey * grey
        product += pattern[1, k] * grey
    return float(product / math.sqrt(square - mean * mean + _NOISE))
