"""One block's part of the mesh and of the cloud, from its volume."""

import math
from collections.abc import Mapping
from pathlib import Path

import fast_simplification
import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.files import whole_file
from processing.mesh.chunk import Chunk
from processing.mesh.nets import extract_surface
from processing.mesh.samples import Samples
from processing.mesh.sheet import Rough, covered
from processing.mesh.volume import read_volume
from processing.mesh.voxels import corner, to_site, voxel_of
from processing.surface.grid import Block

_CLOUD_SPANS, _MEASURED_SPANS = 1.2, 2.5
"""How near a measurement a point of the cloud lies, and a face that counts as measured."""
_MOST_ERROR = 12.0
"""In voxels squared: the sum over the first faces that a vertex stands for, of its distance from their planes."""
_AGGRESSION = 1.0
_LAST_THRESHOLD = 1e-9 * 102**_AGGRESSION
"""The simplifier has no setting for error, but this is what it allows in its last pass. The mesh is scaled to suit."""


def mesh_block(
    block: Block, rough: Rough, volumes: Mapping[Block, Path], samples: Path | None, cloud: Path, out: Path
) -> None:
    fine, coarse = [], []
    for vertices, faces in extract_surface(read_volume(block, volumes), covered(rough.meshed), corner(block)):
        fine.append(vertices - corner(block))
        coarse.append(decimate(fine[-1], faces))
    vertices, (fewer, faces) = np.vstack(fine), _welded(coarse)
    backed, measured, colours = np.zeros(len(vertices), bool), np.zeros(len(faces), bool), np.zeros((0, 3), np.uint8)
    if samples and len((found := Samples.load(samples)).places):
        tree = KDTree(found.places, balanced_tree=False, compact_nodes=False)
        backed, nearest = _near(tree, found.spans * _CLOUD_SPANS, vertices)
        measured, colours = _near(tree, found.spans * _MEASURED_SPANS, fewer[faces].mean(axis=1))[0], found.colours
        colours = colours[nearest[backed]]
    with whole_file(cloud) as stream:
        np.savez(stream, points=to_site(vertices[backed] + corner(block), voxel_of(block)), colours=colours)
    Chunk(to_site(fewer + corner(block), voxel_of(block)), faces, measured).save(out)


def read_cloud(path: Path) -> tuple[Array, Array]:
    with np.load(path) as stored:
        return stored["points"], stored["colours"]


def decimate(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """Of a mesh in voxels. Its open edges stay exactly as they are, since they are the neighbours' too."""
    if not len(faces):
        return vertices, faces
    scale = 2.0 ** round(math.log2(_LAST_THRESHOLD / _MOST_ERROR) / 2)  # A power of two loses no bits.
    fewer, faces = fast_simplification.simplify(
        vertices * scale, faces, target_count=1, agg=_AGGRESSION, preserve_border=True
    )
    return fewer / scale, faces


def _welded(strips: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    if len(strips) == 1:
        return strips[0]
    vertices, places = np.unique(
        np.vstack([points[faces.ravel()] for points, faces in strips]), axis=0, return_inverse=True
    )
    return vertices, places.reshape(-1, 3)


def _near(tree: KDTree, reaches: Array, places: Array) -> tuple[Array, Array]:
    """Which places are within the reach of their nearest sample, and which sample that is."""
    distances, nearest = tree.query(places, distance_upper_bound=reaches.max(), eps=0.5)
    return distances < reaches.take(nearest, mode="clip"), nearest
