"""The lens models, as kernels. They agree with OpenCV's, except that pixel (0, 0) is the photo's corner.

A lens is eight numbers. Brown: f, cx, cy, k1, k2, k3, p1, p2. Fisheye (Kannala-Brandt): f, cx, cy, k1 to k4, unused.
"""

import math

import numpy as np

from processing.arrays import Array, inlined, kernel

LENS_SIZE = 8


@inlined
def project(fisheye: bool, lens: Array, x: float, y: float, z: float) -> tuple[float, float]:
    if fisheye:
        r = math.sqrt(x * x + y * y) + 1e-12
        angle = math.atan(r / z) + (math.pi if z < 0 else 0)  # Quicker than atan2.
        a2 = angle * angle
        scale = angle * (1 + a2 * (lens[3] + a2 * (lens[4] + a2 * (lens[5] + a2 * lens[6])))) / r
        return lens[0] * scale * x + lens[1], lens[0] * scale * y + lens[2]
    x, y = x / z, y / z
    r2 = x * x + y * y
    radial = 1 + r2 * (lens[3] + r2 * (lens[4] + r2 * lens[5]))
    u = x * radial + 2 * lens[6] * x * y + lens[7] * (r2 + 2 * x * x)
    v = y * radial + 2 * lens[7] * x * y + lens[6] * (r2 + 2 * y * y)
    return lens[0] * u + lens[1], lens[0] * v + lens[2]


@kernel
def differentiate(fisheye: bool, lens: Array, x: float, y: float, z: float, by_point: Array, by_lens: Array) -> None:
    """Fill in the derivatives of `project`: 2x3 by the point and 2x8 by the lens."""
    f = lens[0]
    u, v = project(fisheye, lens, x, y, z)
    by_lens[0, 0], by_lens[0, 1], by_lens[0, 2] = (u - lens[1]) / f, 1.0, 0.0
    by_lens[1, 0], by_lens[1, 1], by_lens[1, 2] = (v - lens[2]) / f, 0.0, 1.0
    if fisheye:
        r = math.sqrt(x * x + y * y) + 1e-12
        angle = math.atan2(r, z)
        a2, cos, sin = angle * angle, x / r, y / r
        across = f * angle * (1 + a2 * (lens[3] + a2 * (lens[4] + a2 * (lens[5] + a2 * lens[6])))) / r
        slope = f * (1 + a2 * (3 * lens[3] + a2 * (5 * lens[4] + a2 * (7 * lens[5] + a2 * 9 * lens[6]))))
        slope /= r * r + z * z
        extra = slope * z - across
        by_point[0, 0], by_point[0, 1], by_point[0, 2] = across + extra * cos * cos, extra * cos * sin, -slope * x
        by_point[1, 0], by_point[1, 1], by_point[1, 2] = extra * cos * sin, across + extra * sin * sin, -slope * y
        power = f * angle
        for k in range(3, 7):
            power *= a2
            by_lens[0, k], by_lens[1, k] = power * cos, power * sin
        by_lens[0, 7], by_lens[1, 7] = 0.0, 0.0
        return
    x, y = x / z, y / z
    r2 = x * x + y * y
    radial = 1 + r2 * (lens[3] + r2 * (lens[4] + r2 * lens[5]))
    slope = 2 * (lens[3] + r2 * (2 * lens[4] + 3 * r2 * lens[5]))
    ux = f / z * (radial + slope * x * x + 2 * lens[6] * y + 6 * lens[7] * x)
    uy = f / z * (slope * x * y + 2 * lens[6] * x + 2 * lens[7] * y)
    vy = f / z * (radial + slope * y * y + 2 * lens[7] * x + 6 * lens[6] * y)
    by_point[0, 0], by_point[0, 1], by_point[0, 2] = ux, uy, -(ux * x + uy * y)
    by_point[1, 0], by_point[1, 1], by_point[1, 2] = uy, vy, -(uy * x + vy * y)
    power = f
    for k in range(3, 6):
        power *= r2
        by_lens[0, k], by_lens[1, k] = power * x, power * y
    by_lens[0, 6], by_lens[0, 7] = 2 * f * x * y, f * (r2 + 2 * x * x)
    by_lens[1, 6], by_lens[1, 7] = f * (r2 + 2 * y * y), 2 * f * x * y


@kernel
def unproject(fisheye: bool, lens: Array, u: float, v: float) -> tuple[float, float, float]:
    """The unit ray through a pixel, by Newton steps along the radius."""
    u, v = (u - lens[1]) / lens[0], (v - lens[2]) / lens[0]
    if fisheye:
        r = math.sqrt(u * u + v * v) + 1e-12
        angle = r
        for _ in range(6):
            a2 = angle * angle
            miss = angle * (1 + a2 * (lens[3] + a2 * (lens[4] + a2 * (lens[5] + a2 * lens[6])))) - r
            angle -= miss / max(
                0.2, 1 + a2 * (3 * lens[3] + a2 * (5 * lens[4] + a2 * (7 * lens[5] + a2 * 9 * lens[6])))
            )
        return math.sin(angle) * u / r, math.sin(angle) * v / r, math.cos(angle)
    x, y = u, v
    for _ in range(20):
        r2 = x * x + y * y
        radial = 1 + r2 * (lens[3] + r2 * (lens[4] + r2 * lens[5]))
        miss_u = x * radial + 2 * lens[6] * x * y + lens[7] * (r2 + 2 * x * x) - u
        miss_v = y * radial + 2 * lens[7] * x * y + lens[6] * (r2 + 2 * y * y) - v
        slope = max(0.2, 1 + r2 * (3 * lens[3] + r2 * (5 * lens[4] + 7 * r2 * lens[5])))
        x, y = x - miss_u / slope, y - miss_v / slope
        if abs(miss_u) + abs(miss_v) < 1e-6:
            break
    scale = 1 / math.sqrt(x * x + y * y + 1)
    return x * scale, y * scale, scale


@kernel
def project_all(fisheye: bool, lens: Array, points: Array, min_cosine: float) -> Array:
    """Pixels of points in the camera's frame; NaN further off the axis than `min_cosine`, where the model folds."""
    pixels = np.full((len(points), 2), np.nan)
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        if z > min_cosine * math.sqrt(x * x + y * y + z * z):
            pixels[i, 0], pixels[i, 1] = project(fisheye, lens, x, y, z)
    return pixels


@kernel
def unproject_all(fisheye: bool, lens: Array, pixels: Array) -> Array:
    rays = np.empty((len(pixels), 3))
    for i in range(len(pixels)):
        rays[i, 0], rays[i, 1], rays[i, 2] = unproject(fisheye, lens, pixels[i, 0], pixels[i, 1])
    return rays
