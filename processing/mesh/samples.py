"""What the depth maps measured on one block: a point for each voxel, and how high and low they reach in each column."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from processing.arrays import Array, kernel
from processing.depth.depthmap import DepthMap, lattice
from processing.files import whole_file
from processing.mesh.voxels import SIDE, block_of, corner, to_voxels, voxel_of
from processing.surface.grid import Block

Window = tuple[slice, slice]
Source = tuple[DepthMap, Window]
"""A map, and the rows and columns of it that hold all it shows of a block."""
_WIDEST_VOXELS = 16.0


@dataclass(frozen=True, eq=False)
class Samples:
    places: Array
    """In voxels from the block's corner."""
    spans: Array
    """How far apart the nodes that measured each were, in voxels."""
    colours: Array

    @classmethod
    def load(cls, path: Path) -> "Samples":
        with np.load(path) as stored:
            return cls(stored["places"], stored["spans"], stored["colours"])


def read_reach(path: Path) -> Array:
    """Two rasters: the lowest and the highest level that was measured in each column, or NaN."""
    with np.load(path) as stored:
        return stored["reach"]


def windows_on_blocks(depth: DepthMap, voxel_m: float) -> dict[Block, Window]:
    (origins, rays), ranges = lattice(depth.picture), depth.nodes()["range"]
    rows, columns = np.nonzero(np.isfinite(ranges))
    points = origins[rows] + rays[rows, columns] * ranges[rows, columns, None]
    blocks = np.floor(to_voxels(points, voxel_m)[:, :2] / SIDE).astype(np.int32)
    keys = np.ascontiguousarray(blocks).view(np.int64)[:, 0]
    windows = {}
    for key in np.unique(keys):
        within = np.flatnonzero(keys == key)
        down, across = (slice(int(each.min()), int(each.max()) + 1) for each in (rows[within], columns[within]))
        windows[block_of(voxel_m, *blocks[within[0]].tolist())] = down, across
    return windows


def gather_samples(block: Block, sources: Sequence[Source], out: Path) -> None:
    keys, sums = np.zeros(0, np.int64), np.zeros((8, 0))
    for first in range(0, len(sources), 8):
        found = [_weighted(block, *source) for source in sources[first : first + 8]]
        keys, groups = np.unique(np.concatenate([keys, *(each[0] for each in found)]), return_inverse=True)
        sums = np.array([np.bincount(groups, row) for row in np.hstack([sums, *(each[1] for each in found)])])
    means = np.ascontiguousarray((sums[1:] / sums[0]).T, np.float32)
    places, spans, colours = means[:, :3].copy(), means[:, 3].clip(1, _WIDEST_VOXELS), means[:, 4:].astype(np.uint8)
    with whole_file(out) as stream:
        np.savez(stream, places=places, spans=spans, colours=colours, reach=_reach(places, spans))


def _weighted(block: Block, depth: DepthMap, window: Window) -> tuple[Array, Array]:
    """The number of each node's voxel; and rows of its weight, then of its place, span and colour times that."""
    nodes, voxel_m = depth.nodes()[window], voxel_of(block)
    rows, columns = np.nonzero(np.isfinite(nodes["range"]))
    nodes = nodes[rows, columns]
    origins, rays = depth.picture.rays(np.column_stack([columns + window[1].start, rows + window[0].start]) + 0.5)
    places = to_voxels(origins + rays * nodes["range"][:, None], voxel_m) - corner(block)
    spans = nodes["range"] / depth.picture.camera.focal_px / voxel_m
    row, column, level = np.floor(places).astype(np.int64).T
    inside = (row >= 0) & (row < SIDE) & (column >= 0) & (column < SIDE)
    values = np.vstack([np.ones(len(nodes)), places.T, spans, nodes["colour"].T]) / spans**2
    return ((level * SIDE + row) * SIDE + column)[inside], values[:, inside]


@kernel
def _reach(places: Array, spans: Array) -> Array:
    """Points that lie further apart than the columns are widened to meet."""
    reach = np.empty((2, SIDE, SIDE), np.float32)
    reach.fill(np.nan)
    for i in range(len(places)):
        y, x, level, radius = places[i, 0], places[i, 1], places[i, 2], 0.6 * (spans[i] - 1)
        for row in range(max(0, int(y - radius)), min(SIDE, int(y + radius) + 1)):
            for column in range(max(0, int(x - radius)), min(SIDE, int(x + radius) + 1)):
                if not reach[0, row, column] < level:
                    reach[0, row, column] = level
                if not reach[1, row, column] > level:
                    reach[1, row, column] = level
    return reach
