"""The surface of a volume as a surface net (Gibson 1998): a quad across each edge from a solid voxel to one of air."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from processing.arrays import Array, kernel
from processing.mesh.volume import Volume, value_at

_MOST_EDGES = 400_000
_ROUND = np.array([[(0, 0, 0), (0, 1, 0), (0, 1, 1), (0, 0, 1)]])
_CELLS_ROUND = np.vstack([np.roll(_ROUND, axis, axis=2) for axis in range(3)])
"""For an edge along each axis, the four cells round it. A cell lies between eight voxels and is named by the last."""


def extract_surface(volume: Volume, wanted: Array, corner: Array) -> Iterator[tuple[Array, Array]]:
    """Vertices, in voxels of the site, and triangles for the `wanted` columns of a volume that has a margin of one.

    A vertex is the mean of the crossings on its cell's edges. Two blocks add the same numbers in the same order, so
    the vertices that they share are equal to the last bit. So do the strips that a wood comes in, whose surface at once
    would take gigabytes.
    """
    edges = np.empty((_cross(volume, np.empty((0, 6))), 6))
    _cross(volume, edges)
    rows = np.unique([1, *edges[_MOST_EDGES::_MOST_EDGES, 0].clip(1), len(wanted) + 1]).astype(int).tolist()
    for first, end in pairwise(rows):
        strip, own = np.zeros(volume.lows.shape, bool), slice(*np.searchsorted(edges[:, 0], (first - 1, end + 1)))
        strip[first:end, 1:-1] = wanted[first - 1 : end - 1]
        yield _net(edges[own], strip, corner)


def _net(edges: Array, wanted: Array, corner: Array) -> tuple[Array, Array]:
    voxels, axes, rising = edges[:, :3].astype(np.int64), edges[:, 3].astype(int), edges[:, 4] > 0
    crossings = voxels + (corner - (1, 1, 0) + 0.5) + np.eye(3)[axes] * edges[:, 5:]
    side = len(wanted) + 1
    strides = np.array([side, 1, side * side])
    keys = ((voxels + np.eye(3, dtype=int)[axes]) @ strides)[:, None] + (_CELLS_ROUND @ strides)[axes]
    cells = np.unique(keys.ravel(), return_inverse=True)[1]
    sums = [np.bincount(cells, values.repeat(4)) for values in crossings.T]
    vertices = np.column_stack(sums) / np.bincount(cells)[:, None]

    quads = np.where(rising[:, None], cells.reshape(-1, 4), cells.reshape(-1, 4)[:, ::-1])
    quads = quads[wanted[voxels[:, 0], voxels[:, 1]]]
    a, b, c, d = (vertices.take(each, axis=0) for each in quads.T)
    shorter = np.einsum("ij,ij->i", a - c, a - c) <= np.einsum("ij,ij->i", b - d, b - d)
    faces = np.where(shorter[:, None], quads[:, [0, 1, 2, 0, 2, 3]], quads[:, [1, 2, 3, 1, 3, 0]])
    return without_spare(vertices, faces.reshape(-1, 3))


def without_spare(vertices: Array, faces: Array) -> tuple[Array, Array]:
    used = np.bincount(faces.ravel(), minlength=len(vertices)) > 0
    return vertices[used], (used.cumsum() - 1)[faces]


@kernel
def _cross(volume: Volume, edges: Array) -> int:
    """Counts the crossed edges. Lists those that fit: first voxel, axis, whether air follows, and how far along."""
    count, (rows, columns) = 0, volume.lows.shape
    for row in range(rows):
        for column in range(columns):
            for axis in range(3):
                down, right = row + (axis == 0), column + (axis == 1)
                if down == rows or right == columns or not (volume.counts[row, column] and volume.counts[down, right]):
                    continue
                low, other = volume.lows[row, column], volume.lows[down, right]
                high = max(low + volume.counts[row, column], other + volume.counts[down, right])
                for level in range(min(low, other) - 1, high):
                    here, there = value_at(volume, row, column, level), value_at(volume, down, right, level + axis // 2)
                    if here * there < 0:
                        if count < len(edges):
                            edges[count, 0], edges[count, 1], edges[count, 2] = row, column, level
                            edges[count, 3], edges[count, 4], edges[count, 5] = axis, there, here / (here - there)
                        count += 1
    return count
