"""Depth maps fused into signed distances from the surface (Curless and Levoy 1996), positive in the air.

Each column of voxels is kept only over the levels at which something may lie, so level ground costs little.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from processing.arrays import Array, inlined, kernel
from processing.depth.depthmap import DepthMap, range_at
from processing.files import whole_file
from processing.mesh.sheet import CELL, Rough, fine_sheet
from processing.mesh.voxels import SIDE, overlaps, voxel_of
from processing.poses.picture import Optics, sight
from processing.surface.grid import Block

_FULL = 127
_BAND_VOXELS = 2.5
"""Distances are cut off here, and stored as `_FULL`."""
_STRIDE = 10
"""A column is projected exactly at every so many voxels, and linearly between them."""
_SHEET_WEIGHT = 0.05
"""The sheet makes up whatever weight a voxel lacks of this."""
_LEAST_FACING = 0.3
_THROUGH_WEIGHT = 0.5
"""Of a ray that passes by, against one that ends nearby."""


class Volume(NamedTuple):
    lows: Array
    counts: Array
    starts: Array
    """Per column: its first level, how many it has, and where they begin in `values`."""
    values: Array


@inlined
def value_at(volume: Volume, row: int, column: int, level: int) -> float:
    """Never 0, so that each voxel is either solid or air."""
    step = level - volume.lows[row, column]
    if step < 0 or step >= volume.counts[row, column]:
        return math.copysign(_FULL, step)
    return volume.values[volume.starts[row, column] + step] + 0.5


def fuse_block(block: Block, rough: Rough, samples: Mapping[Block, Path], maps: Sequence[DepthMap], out: Path) -> None:
    sheet, lows, highs = fine_sheet(block, rough, samples)
    inner, near = (slice(CELL, -CELL),) * 2, np.ones((5, 5))
    lows = np.floor(cv2.erode(lows, near)[inner] - 2).astype(np.int32)
    counts = np.ceil(cv2.dilate(highs, near)[inner] + 2).astype(np.int32) - lows
    volume = Volume(lows, counts, _starts(counts), np.empty(counts.sum(), np.int8))
    sums = np.zeros((len(volume.values), 2), np.float32)
    for depth in maps:
        _add(depth.picture.optics, depth.nodes(), block.west, block.north, voxel_of(block), volume, sums)
    _settle(volume, sums, sheet)
    with whole_file(out) as stream:
        np.save(stream, np.concatenate([np.stack([lows, counts]).view(np.int8).ravel(), volume.values]))


def read_volume(block: Block, near: Mapping[Block, Path]) -> Volume:
    """With a margin of one column, which is the neighbours' own, so that both make the same of their edge."""
    lows, counts, starts = np.zeros((3, SIDE + 2, SIDE + 2), np.int64)
    values, header = list[Array](), 2 * 4 * SIDE * SIDE
    for path, source, target in overlaps(block, 1, near):
        stored = np.asarray(np.load(path, mmap_mode="r"))
        their_lows, their_counts = stored[:header].view(np.int32).reshape(2, SIDE, SIDE)
        lows[target], counts[target] = their_lows[source], their_counts[source]
        firsts = _starts(counts[target])
        starts[target] = firsts + sum(map(len, values))
        shifts = (_starts(their_counts)[source] - firsts).ravel().repeat(counts[target].ravel())
        values.append(stored[header:][shifts + np.arange(len(shifts))] if shifts.any() else stored[header:])
    return Volume(lows, counts, starts, np.concatenate(values))


def _starts(counts: Array) -> Array:
    return counts.cumsum().reshape(counts.shape) - counts


@inlined
def _vote(nodes: Array, focal_px: float, u: float, v: float, distance: float, voxel_m: float) -> tuple[float, float]:
    """A signed distance from -1 to 1, and its weight, which is 0 for a voxel that the surface hides."""
    node = nodes[int(v), int(u)]
    doubt, facing = node["doubt"] * node["range"] / voxel_m, max(_LEAST_FACING, node["facing"] / 255)
    thickness = max(_BAND_VOXELS, 2 * doubt, 1.5 * node["range"] / (focal_px * voxel_m))
    ahead, weight = (node["range"] - distance) * facing / voxel_m, facing / (1 + 4 * doubt * doubt)
    if not ahead > -1.5 * thickness:
        return 0.0, 0.0
    if ahead > 2 * thickness:
        return 1.0, _THROUGH_WEIGHT * weight
    ahead = (range_at(nodes, focal_px, u, v) - distance) * facing / voxel_m
    return min(1.0, max(-1.0, ahead / _BAND_VOXELS)), weight * min(1.0, max(0.0, 1.5 + ahead / thickness))


@kernel
def _add(optics: Optics, nodes: Array, west: float, north: float, voxel_m: float, volume: Volume, sums: Array) -> None:
    for row in range(SIDE):
        for column in range(SIDE):
            x, y = west + (column + 0.5) * voxel_m, north - (row + 0.5) * voxel_m
            low, count, start = volume.lows[row, column], volume.counts[row, column], volume.starts[row, column]
            above = (np.nan, np.nan, np.nan)
            for first in range(-_STRIDE, count, _STRIDE):
                below, above = above, sight(optics, x, y, (low + first + _STRIDE + 0.5) * voxel_m)
                if math.isnan(below[0] + above[0]):
                    continue
                for step in range(min(_STRIDE, count - first)):
                    share = step / _STRIDE
                    u, v = below[0] + share * (above[0] - below[0]), below[1] + share * (above[1] - below[1])
                    if 0 <= u < optics.width and 0 <= v < optics.height:
                        distance = below[2] + share * (above[2] - below[2])
                        value, weight = _vote(nodes, optics.lens[0], u, v, distance, voxel_m)
                        sums[start + first + step, 0] += weight * value
                        sums[start + first + step, 1] += weight


@kernel
def _settle(volume: Volume, sums: Array, sheet: Array) -> None:
    for row in range(SIDE):
        for column in range(SIDE):
            for step in range(volume.counts[row, column]):
                index, level = volume.starts[row, column] + step, volume.lows[row, column] + step + 0.5
                total, lacking = sums[index, 0], max(0.0, _SHEET_WEIGHT - sums[index, 1])
                # The mean over the columns around, or a wall that nobody saw would be ribbed.
                for near in range(25 if lacking else 0):
                    above = level - sheet[row + CELL + near // 5 - 2, column + CELL + near % 5 - 2]
                    total += lacking / 25 * min(1.0, max(-1.0, above / _BAND_VOXELS))
                volume.values[index] = math.floor(_FULL * total / (sums[index, 1] + lacking))
