"""The colour of each ray: a textured surface in sun or shade, behind haze, or else the sky.

Every texture is read at the halving whose pixels are as large as the photo's there, so photos from any height agree.
"""

import math

import numpy as np

from mission.sim.village.land import BEND_STEP_M, BEND_STEPS, Land
from mission.sim.village.lot import COVER_CELL_M
from mission.sim.village.materials import GRAIN_LEVELS, PATTERN_LEVELS, TRAITS, Material, patterns
from mission.sim.village.stage import Stage
from processing.arrays import Array, inlined, kernel

SUN = np.array([-0.42, -0.5, 0.757])
"""Towards the sun: in the south-west, and 49 degrees up."""
_SUNLIGHT, _SKYLIGHT = (0.66, 0.6, 0.47), (0.56, 0.6, 0.69)
_HAZE, _ZENITH = (200.0, 212.0, 226.0), (96.0, 144.0, 214.0)
_HAZE_M = 1100.0
_SHADOWS_WITHIN_M = 700.0
_COARSE_M, _MIDDLING_M, _FINE_M = 0.71, 0.113, 0.019
"""The grain's pixel in each of its three layers. Each bends the next, so that no patch of ground repeats."""
_GROUND, _LEAVES = int(Material.GROUND), int(Material.LEAVES)


def shade(land: Land, stage: Stage, grain: Array, eye: Array, rays: Array, pixel_rad: float, gains: Array) -> Array:
    """RGB along unit rays, which come in the BVH's packets, each times its gain."""
    distances, hits = stage.bvh.first_hits(eye, rays, coherent=True)
    starts, reach = _shadow_rays(eye, rays, distances)
    shaded = stage.bvh.any_hits(starts, SUN, reach, coherent=True)
    plan = land.turn, land.bends, stage.corner, stage.cover, stage.parcels
    looks = stage.mesh.triangles, stage.mesh.paints, TRAITS, patterns(), grain
    return _shade(eye, rays, distances, hits, shaded, pixel_rad, gains.astype(np.float32), *plan, *looks)


@kernel
def _shadow_rays(eye: Array, rays: Array, distances: Array) -> tuple[Array, Array]:
    """Each starts just short of its surface, which would otherwise shade itself."""
    starts, reach = np.empty(rays.shape), np.empty(len(rays))
    for i in range(len(rays)):
        reach[i] = 100.0 if distances[i] < _SHADOWS_WITHIN_M else -1.0
        for axis in range(3):
            starts[i, axis] = eye[axis] + rays[i, axis] * (min(distances[i], _SHADOWS_WITHIN_M) - 0.02)
    return starts, reach


@kernel
def _shade(
    eye: Array,
    rays: Array,
    distances: Array,
    hits: Array,
    shaded: Array,
    pixel_rad: float,
    gains: Array,
    turn: complex,
    bends: Array,
    corner: Array,
    cover: Array,
    parcels: Array,
    triangles: Array,
    paints: Array,
    traits: Array,
    patterns: Array,
    grain: Array,
) -> Array:
    colours, face = np.empty((len(rays), 3), np.float32), -1
    nx = ny = nz = tx = ty = 0.0
    for i in range(len(rays)):
        dx, dy, dz, distance = rays[i, 0], rays[i, 1], rays[i, 2], distances[i]
        if hits[i] < 0:
            for band, light in enumerate(_sky(grain, dx, dy, dz)):
                colours[i, band] = gains[i] * light
            continue
        if hits[i] != face:
            face = hits[i]
            nx, ny, nz, tx, ty = _axes(triangles, face, dx, dy, dz)
        x, y, z = eye[0] + distance * dx, eye[1] + distance * dy, eye[2] + distance * dz
        pixel_m = distance * pixel_rad * (1.5 + 0.5 * (nx * dx + ny * dy + nz * dz)) ** 2
        red, green, blue, material = paints[face, 0], paints[face, 1], paints[face, 2], paints[face, 3]
        if material == _GROUND:
            u, v = _to_plan(turn, bends, x, y)
        else:  # Along the face's level line, and up its slope.
            u, v = x * tx + y * ty, (y * tx - x * ty) * nz + z * (nx * ty - ny * tx)
        coarse, middling, fine = _grains(grain, u, v, pixel_m)
        if material == _GROUND:
            column = _mirrored(u + 0.1 * middling + 0.08 * coarse - corner[0], len(cover))
            parcel = cover[_mirrored(v + 0.1 * middling - 0.08 * coarse - corner[1], len(cover)), column]
            red, green, blue, material = parcels[parcel, 0], parcels[parcel, 1], parcels[parcel, 2], parcels[parcel, 3]
            if parcels[parcel, 4]:
                u, v = v, u
        per_m = traits[material, 5]
        second = _read(patterns, material, PATTERN_LEVELS, u * per_m, v * per_m, pixel_m * per_m) / 255
        second = min(1.0, second + traits[material, 3] * max(0.0, 0.7 + 0.7 * coarse + 0.35 * middling))
        facing = nx * SUN[0] + ny * SUN[1] + nz * SUN[2]
        sun = 0.0 if shaded[i] else 0.55 + 0.4 * abs(facing) if material == _LEAVES else max(0.0, facing)
        sky = 0.92 + 0.08 * nz
        depth = (distance / _HAZE_M) ** 2
        clear = 1 / (1 + depth + depth * depth)
        rough = clear * (1 + traits[material, 4] * (0.7 * middling + fine))
        for band, own in enumerate((red, green, blue)):
            surface = own + second * (traits[material, band] - own)
            light = sun * _SUNLIGHT[band] + sky * _SKYLIGHT[band]
            colours[i, band] = gains[i] * (surface * light * rough + (1 - clear) * _HAZE[band])
    return colours


@inlined
def _axes(triangles: Array, face: int, dx: float, dy: float, dz: float) -> tuple[float, float, float, float, float]:
    """The normal on the side that is seen, and the direction of a level line in the face."""
    x, y, z = triangles[face, 0, 0], triangles[face, 0, 1], triangles[face, 0, 2]
    ax, ay, az = float(triangles[face, 1, 0] - x), float(triangles[face, 1, 1] - y), float(triangles[face, 1, 2] - z)
    bx, by, bz = float(triangles[face, 2, 0] - x), float(triangles[face, 2, 1] - y), float(triangles[face, 2, 2] - z)
    nx, ny, nz = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    scale = math.copysign(1 / math.sqrt(nx * nx + ny * ny + nz * nz + 1e-30), -(nx * dx + ny * dy + nz * dz))
    nx, ny, nz = nx * scale, ny * scale, nz * scale
    slope = math.sqrt(nx * nx + ny * ny)
    return (nx, ny, nz, -ny / slope, nx / slope) if slope > 1e-3 else (nx, ny, nz, 1.0, 0.0)


@inlined
def _to_plan(turn: complex, bends: Array, x: float, y: float) -> tuple[float, float]:
    """`Land.to_plan`, for one point."""
    x, y = x * turn.real + y * turn.imag, y * turn.real - x * turn.imag
    u = x + _bend(bends, 0, y)
    return u, y + _bend(bends, 1, u)


@inlined
def _bend(bends: Array, axis: int, along_m: float) -> float:
    step = math.floor(along_m / BEND_STEP_M)
    before, after = bends[axis, step & (BEND_STEPS - 1)], bends[axis, (step + 1) & (BEND_STEPS - 1)]
    return before + (along_m / BEND_STEP_M - step) * (after - before)


@inlined
def _mirrored(along_m: float, cells: int) -> int:
    """The cover's cell. Far off in the haze, beyond the stage, it is the stage's mirror image."""
    cell = int(abs(along_m) / COVER_CELL_M)
    return cell if cell < cells else min(cell % (2 * cells), 2 * cells - 1 - cell % (2 * cells))


@inlined
def _grains(grain: Array, u: float, v: float, pixel_m: float) -> tuple[float, float, float]:
    coarse = _grain(grain, 0.8 * u + 0.6 * v, 0.8 * v - 0.6 * u, _COARSE_M, pixel_m)
    middling = _grain(grain, u + 0.09 * coarse, v + 0.05 * coarse, _MIDDLING_M, pixel_m)
    fine = _grain(grain, 0.6 * u - 0.8 * v + 0.012 * middling, 0.8 * u + 0.6 * v + 0.06 * coarse, _FINE_M, pixel_m)
    return coarse, middling, fine


@inlined
def _grain(grain: Array, u: float, v: float, cell_m: float, pixel_m: float) -> float:
    return (_read(grain, 0, GRAIN_LEVELS, u / cell_m, v / cell_m, pixel_m / cell_m) - 128) / 32


@inlined
def _read(textures: Array, row: int, levels: int, x: float, y: float, spread: float) -> float:
    """A tiling texture's mean over `spread` of its pixels, roughly."""
    start, side = 0, 1 << levels
    while spread > 1.3 and side > 1:
        start, side, x, y, spread = start + side * side, side >> 1, x / 2, y / 2, spread / 2
    column, line = math.floor(x - 0.5), math.floor(y - 0.5)
    across, down, wrap = x - 0.5 - column, y - 0.5 - line, side - 1
    left, right = column & wrap, (column + 1) & wrap
    upper, lower = start + (line & wrap) * side, start + ((line + 1) & wrap) * side
    first = textures[row, np.uint64(upper + left)] * (1 - across) + textures[row, np.uint64(upper + right)] * across
    second = textures[row, np.uint64(lower + left)] * (1 - across) + textures[row, np.uint64(lower + right)] * across
    return first + down * (second - first)


@kernel
def _sky(grain: Array, dx: float, dy: float, dz: float) -> tuple[float, float, float]:
    """Blue, paler towards the horizon, with thin cloud too far off to move."""
    up = max(dz, 0.0)
    x, y = dx / (up + 0.15), dy / (up + 0.15)
    cloud = _grain(grain, x, y, 0.1, 0.0) + 0.4 * _grain(grain, y, x, 0.03, 0.0)
    blue, white = 1.2 * up / (up + 0.25), min(1.0, max(0.0, 0.4 * cloud - 0.1)) * min(1.0, 6 * up)
    red = _HAZE[0] + blue * (_ZENITH[0] - _HAZE[0])
    green = _HAZE[1] + blue * (_ZENITH[1] - _HAZE[1])
    deep = _HAZE[2] + blue * (_ZENITH[2] - _HAZE[2])
    return red + white * (244 - red), green + white * (244 - green), deep + white * (246 - deep)
