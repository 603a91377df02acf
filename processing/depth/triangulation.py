"""The points of a stored dense match, under the poses and lenses that are believed now."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from processing.arrays import Array, inlined, kernel
from processing.depth.stereo import FULL_SCALE, View
from processing.poses.camera import Camera

_RAY_GAP_PX = 2.0
_CELL_BITS = 9
"""Rays are read between the nodes of a table, 128 cells a side, which is within 0.03 px even for a fisheye."""


def triangulate(
    first: View, second: View, matches: Path, least_steepness: tuple[float, float] = (-1.0, -1.0)
) -> tuple[Array, Array]:
    """The sharp and the rough site points. Steepness is the sine of the first view's ray below the horizon."""
    rows, gap = np.load(matches), 2 * _RAY_GAP_PX / first.camera.focal_px
    rays_1, rays_2 = [_rays(view.camera) @ view.pose.rotation for view in (first, second)]
    sharp, rough = (
        _intersect(rows, odd, rays_1, rays_2, first.pose.centre, second.pose.centre - first.pose.centre, gap, least)
        for odd, least in zip((1, 0), least_steepness, strict=True)
    )
    return sharp, rough


@lru_cache(8)
def _rays(camera: Camera) -> Array:
    steps = np.arange(0, FULL_SCALE + 2, 1 << _CELL_BITS) / FULL_SCALE
    return camera.rays(np.stack(np.meshgrid(steps, steps), axis=-1) * camera.size)


@inlined
def _ray(table: Array, u: int, v: int) -> tuple[float, float, float]:
    i, j = v >> _CELL_BITS, u >> _CELL_BITS
    down, across = v / (1 << _CELL_BITS) - i, u / (1 << _CELL_BITS) - j
    a, b, c, d = (1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across
    return (
        a * table[i, j, 0] + b * table[i, j + 1, 0] + c * table[i + 1, j, 0] + d * table[i + 1, j + 1, 0],
        a * table[i, j, 1] + b * table[i, j + 1, 1] + c * table[i + 1, j, 1] + d * table[i + 1, j + 1, 1],
        a * table[i, j, 2] + b * table[i, j + 1, 2] + c * table[i + 1, j, 2] + d * table[i + 1, j + 1, 2],
    )


@kernel
def _intersect(
    matches: Array, odd: int, table_1: Array, table_2: Array, eye: Array, baseline: Array, gap: float, least: float
) -> Array:
    points, count = np.empty((len(matches), 3), np.float32), 0
    for i in range(len(matches)):
        if matches[i, 0] % 2 != odd:
            continue
        x, y, z = _ray(table_1, matches[i, 0], matches[i, 1])
        p, q, r = _ray(table_2, matches[i, 2], matches[i, 3])
        # Between nodes a ray is a little short of a unit, which a narrow angle would magnify.
        square_1, square_2, product = x * x + y * y + z * z, p * p + q * q + r * r, x * p + y * q + z * r
        along_1 = x * baseline[0] + y * baseline[1] + z * baseline[2]
        along_2 = p * baseline[0] + q * baseline[1] + r * baseline[2]
        range_1 = (square_2 * along_1 - product * along_2) / (square_1 * square_2 - product * product)
        range_2 = (range_1 * product - along_2) / square_2
        steep, x, y, z = -z > least, x * range_1, y * range_1, z * range_1
        p, q, r = baseline[0] + p * range_2, baseline[1] + q * range_2, baseline[2] + r * range_2
        if steep and range_1 > 0 and (x - p) ** 2 + (y - q) ** 2 + (z - r) ** 2 < (gap * range_1) ** 2:
            points[count, 0], points[count, 1] = eye[0] + (x + p) / 2, eye[1] + (y + q) / 2
            points[count, 2] = eye[2] + (z + r) / 2
            count += 1
    return points[:count].copy()
