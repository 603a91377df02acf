"""Flat pieces of a cloud, grown from its flattest points."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array, inlined, kernel

_NEIGHBOURS = 10
_LEAST_POINTS = 6
_SEED_SHARE = 0.6
"""A piece starts only where the points are this much flatter than it has to be."""
_COSINE = 0.9


@dataclass(frozen=True, eq=False)
class Planes:
    labels: Array
    """Each point's piece, or -1."""
    middles: Array
    normals: Array
    """They never point down."""
    roughness_m: Array
    """For each point, the RMS distance of its neighbours from their own plane."""
    neighbours: Array
    apart_m: Array


def find_planes(places: Array, tolerance_m: float, reach_m: float) -> Planes:
    """Points join a piece within `tolerance_m` of its plane, and within `reach_m` of one of its points."""
    places = np.ascontiguousarray(places, float)
    tree = KDTree(places, balanced_tree=False, compact_nodes=False)
    apart_m, neighbours = tree.query(places, range(1, min(_NEIGHBOURS, len(places)) + 1))
    normals, roughness_m = _local_planes(places, neighbours)
    order = np.argsort(roughness_m, kind="stable")
    seeds = order[roughness_m[order] < _SEED_SHARE * tolerance_m]
    labels, planes = _grow(
        places, np.where(apart_m < reach_m, neighbours, -1), normals, roughness_m, seeds, tolerance_m
    )
    return Planes(labels, planes[:, :3], planes[:, 3:], roughness_m, neighbours, apart_m)


def thinned(places: Array, voxel_m: float) -> tuple[Array, Array]:
    """The index of one point in each voxel, and which of those stands for each point."""
    x, y, z = (np.floor(axis / voxel_m).astype(np.int64) & 0xFFFFF for axis in places.T)
    return np.unique(x << 40 | y << 20 | z, return_index=True, return_inverse=True)[1:]


@inlined
def _add(sums: Array, x: float, y: float, z: float) -> None:
    for i, term in enumerate((1.0, x, y, z, x * x, y * y, z * z, x * y, x * z, y * z)):
        sums[i] += term


@kernel
def _plane(sums: Array) -> tuple[float, float, float, float]:
    """The normal, and the RMS distance: the covariance's least eigenvalue, in closed form (Smith 1961)."""
    x, y, z = sums[1] / sums[0], sums[2] / sums[0], sums[3] / sums[0]
    xx, yy, zz = sums[4] / sums[0] - x * x, sums[5] / sums[0] - y * y, sums[6] / sums[0] - z * z
    xy, xz, yz = sums[7] / sums[0] - x * y, sums[8] / sums[0] - x * z, sums[9] / sums[0] - y * z
    mean = (xx + yy + zz) / 3
    a, b, c = xx - mean, yy - mean, zz - mean
    spread = np.sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) / 6) + 1e-12
    cosine = (a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz)) / (2 * spread**3)
    least = mean + 2 * spread * np.cos(np.arccos(min(1.0, max(-1.0, cosine))) / 3 + 2 * np.pi / 3)
    a, b, c = xx - least, yy - least, zz - least
    best, normal = 1e-30, (0.0, 0.0, 1e-15)
    for u, v, w in (
        (xy * yz - xz * b, xz * xy - a * yz, a * b - xy * xy),
        (xy * c - xz * yz, xz * xz - a * c, a * yz - xy * xz),
        (b * c - yz * yz, yz * xz - xy * c, xy * yz - b * xz),
    ):
        size = u * u + v * v + w * w
        if size > best:
            best, normal = size, (u, v, w)
    scale = (-1 if normal[2] < 0 else 1) / np.sqrt(best)
    return normal[0] * scale, normal[1] * scale, normal[2] * scale, np.sqrt(max(least, 0.0))


@kernel
def _local_planes(places: Array, neighbours: Array) -> tuple[Array, Array]:
    normals, roughness_m, sums = np.empty(places.shape), np.empty(len(places)), np.empty(10)
    for i in range(len(places)):
        sums[:] = 0
        for j in neighbours[i]:
            _add(sums, places[j, 0] - places[i, 0], places[j, 1] - places[i, 1], places[j, 2] - places[i, 2])
        normals[i, 0], normals[i, 1], normals[i, 2], roughness_m[i] = _plane(sums)
    return normals, roughness_m


@kernel
def _grow(
    places: Array, neighbours: Array, normals: Array, roughness_m: Array, seeds: Array, tolerance_m: float
) -> tuple[Array, Array]:
    """A rough point, as on a ridge, may join a piece but does not carry it further."""
    labels, queue, sums = np.full(len(places), -1), np.empty(len(places), np.int64), np.empty(10)
    planes, count = np.empty((len(places) // _LEAST_POINTS + 1, 6)), 0
    for seed in seeds:
        if labels[seed] >= 0:
            continue
        sums[:] = 0
        sums[0], queue[0], labels[seed], done, size, refit = 1, seed, count, 0, 1, 10
        u, v, w, offset = normals[seed, 0], normals[seed, 1], normals[seed, 2], 0.0
        while done < size:
            i, done = queue[done], done + 1
            if roughness_m[i] > tolerance_m or abs(u * normals[i, 0] + v * normals[i, 1] + w * normals[i, 2]) < _COSINE:
                continue
            for j in neighbours[i]:
                if j >= 0 and labels[j] < 0:
                    x, y = places[j, 0] - places[seed, 0], places[j, 1] - places[seed, 1]
                    z = places[j, 2] - places[seed, 2]
                    if abs(u * x + v * y + w * z - offset) < tolerance_m:
                        labels[j], queue[size], size = count, j, size + 1
                        _add(sums, x, y, z)
            if size >= refit:
                (u, v, w, _), refit = _plane(sums), size + size // 3
                offset = (u * sums[1] + v * sums[2] + w * sums[3]) / size
        if size < _LEAST_POINTS:
            for k in range(size):
                labels[queue[k]] = -1
        else:
            for k in range(3):
                planes[count, k] = places[seed, k] + sums[1 + k] / size
            planes[count, 3], planes[count, 4], planes[count, 5], _ = _plane(sums)
            count += 1
    return labels, planes[:count]
