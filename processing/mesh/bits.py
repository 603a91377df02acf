"""Removing the small pieces of a mesh that float free of the rest, even where they straddle blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from processing.arrays import Array
from processing.mesh.chunk import Chunk
from processing.mesh.nets import without_spare
from processing.mesh.voxels import SIDE, corner, to_voxels, voxel_of
from processing.surface.grid import Block

_LEAST_AREA = 4000.0
"""In voxels squared. A tree's crown is larger, and stays even if its trunk was too thin to find."""


@dataclass(frozen=True, eq=False)
class Pieces:
    """The connected pieces of one chunk."""

    areas: Array
    joints: Array
    """The vertices that a neighbour may share."""
    owners: Array
    """The piece of each joint."""


def find_pieces(block: Block, path: Path) -> Pieces:
    chunk = Chunk.load(path)
    places, labels = to_voxels(chunk.vertices, voxel_of(block)) - corner(block), _labels(chunk)
    a, b, c = (places[each] for each in chunk.faces.T)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    outer = np.abs(places[:, :2] - SIDE / 2).max(axis=1) > SIDE / 2 - 1
    areas = np.bincount(labels[chunk.faces[:, 0]], areas, labels.max(initial=-1) + 1)
    return Pieces(areas, chunk.vertices[outer], labels[outer])


def choose_pieces(chunks: Sequence[Pieces]) -> list[Array]:
    """For each chunk, which of its pieces to keep."""
    firsts = np.cumsum([0, *(len(each.areas) for each in chunks)])
    owners = np.concatenate([each.owners + first for each, first in zip(chunks, firsts, strict=False)])
    joints = np.vstack([each.joints for each in chunks])
    order = np.lexsort(joints.T)
    same = (joints[order[1:]] == joints[order[:-1]]).all(axis=1)
    wholes = _connected(firsts[-1], owners[order[1:][same]], owners[order[:-1][same]])
    areas = np.bincount(wholes, np.concatenate([each.areas for each in chunks]))
    return np.split(areas[wholes] >= min(_LEAST_AREA, areas.max()), firsts[1:-1])


def keep_pieces(path: Path, kept: Array, out: Path) -> None:
    chunk = Chunk.load(path)
    faces = kept[_labels(chunk)[chunk.faces[:, 0]]]
    Chunk(*without_spare(chunk.vertices, chunk.faces[faces]), chunk.measured[faces]).save(out)


def _labels(chunk: Chunk) -> Array:
    return _connected(len(chunk.vertices), chunk.faces[:, :2].ravel(), chunk.faces[:, 1:].ravel())


def _connected(count: int, these: Array, those: Array) -> Array:
    links = coo_array((np.ones(len(these), bool), (these, those)), shape=(count, count))
    return connected_components(links, directed=False)[1]
