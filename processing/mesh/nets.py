"""The surface of a volume as a surface net (Gibson 1998): a quad across each edge from a solid voxel to one of air."""

import numpy as np

from processing.arrays import Array, kernel
from processing.mesh.volume import Volume, value_at

_ROUND = np.array([[(0, 0, 0), (0, 1, 0), (0, 1, 1), (0, 0, 1)]])
_CELLS_ROUND = np.vstack([np.roll(_ROUND, axis, axis=2) for axis in range(3)])
"""For an edge along each axis, the four cells round it. A cell lies between eight voxels and is named by the last."""


def extract_surface(volume: Volume, wanted: Array, corner: Array) -> tuple[Array, Array]:
    """Vertices, in voxels of the site, and triangles for the `wanted` columns of a volume that has a margin of one.

    A vertex is the mean of the crossings on its cell's edges. Two blocks add the same numbers in the same order, so
    the vertices that they share are equal to the last bit.
    """
    edges = np.empty((_cross(volume, np.empty((0, 6))), 6))
    _cross(volume, edges)
    voxels, axes, rising = edges[:, :3].astype(np.int64), edges[:, 3].astype(int), edges[:, 4] > 0
    crossings = voxels + (corner - (1, 1, 0) + 0.5) + np.eye(3)[axes] * edges[:, 5:]
    side = len(volume.lows) + 1
    strides = np.array([side, 1, side * side])
    keys = ((voxels + np.eye(3, dtype=int)[axes]) @ strides)[:, None] + (_CELLS_ROUND @ strides)[axes]
    cells = np.unique(keys.ravel(), return_inverse=True)[1]
    sums = [np.bincount(cells, values.repeat(4)) for values in crossings.T]
    vertices = np.column_stack(sums) / np.bincount(cells)[:, None]

    quads = np.where(rising[:, None], cells.reshape(-1, 4), cells.reshape(-1, 4)[:, ::-1])
    quads = quads[np.pad(wanted, 1)[voxels[:, 0], voxels[:, 1]]]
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
