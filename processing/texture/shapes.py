"""The triangles of a tile: cut from the mesh, or thinned from those of its children.

A tile keeps every vertex on its square's edge, so no crack opens between neighbours, whatever their levels.
"""

import fast_simplification
import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.render.bvh import Bvh

_STEPS_PER_M = 4096
_MOST_FACES = 8000
_OUTLINE_TEXELS = 6
_PROBES, _PROBED_SHARE = 2000, 0.95


def cut(corners: Array, bounds: Array) -> Array:
    """The parts of triangles that stand on a square, by Sutherland and Hodgman's clipping."""
    a, b, c = corners[..., :2].swapaxes(0, 1)  # Reducing over so short an axis is several times slower.
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    touching = ((low < bounds[1]) & (high >= bounds[0])).all(axis=1)
    within = ((low >= bounds[0]) & (high <= bounds[1])).all(axis=1)
    polygons = corners[touching & ~within].astype(float)
    for axis in (0, 1):
        polygons = _clip(polygons, polygons[..., axis] - bounds[0, axis])
        polygons = _clip(polygons, bounds[1, axis] - polygons[..., axis])
    fans = [polygons[:, [0, corner, corner + 1]] for corner in range(1, polygons.shape[1] - 1)]
    return np.concatenate([corners[touching & within], *fans])


def _clip(polygons: Array, depths: Array) -> Array:
    """The part of each where `depths` is not negative. A polygon with fewer corners than the rest repeats its last."""
    count, sides = depths.shape
    onward = np.roll(depths, -1, axis=1)
    crosses = depths * onward < 0
    shares = np.divide(depths, depths - onward, out=np.zeros_like(depths), where=crosses)
    crossings = polygons + shares[..., None] * (np.roll(polygons, -1, axis=1) - polygons)
    offered = np.stack([polygons, crossings], axis=2).reshape(count, 2 * sides, 3)
    kept = np.stack([depths >= 0, crosses], axis=2).reshape(count, 2 * sides)
    places = np.minimum(np.arange(sides + 1), np.maximum(kept.sum(axis=1, keepdims=True) - 1, 0))
    order = np.take_along_axis(np.argsort(~kept, axis=1, kind="stable"), places, axis=1)
    return np.take_along_axis(offered, order[..., None], axis=1)


def distinct(rows: Array) -> tuple[Array, Array]:
    """One index for each different row, and each row's place among those: as `np.unique`, several times sooner."""
    order = np.lexsort(rows.T)
    new = np.ones(len(rows), bool)
    new[1:] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1)
    places = np.empty(len(rows), np.int64)
    places[order] = np.cumsum(new) - 1
    return order[new], places


def weld(corners: Array) -> tuple[Array, Array]:
    """Vertices and faces, less the faces that have shrunk to a line and those that come twice."""
    points = (np.round(corners.reshape(-1, 3) * _STEPS_PER_M) / _STEPS_PER_M).astype(np.float32)
    firsts, places = distinct(points)
    faces = places.reshape(-1, 3)
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    used, faces = np.unique(faces[np.sort(distinct(np.sort(faces, axis=1))[0])], return_inverse=True)
    return points[firsts[used]], faces.reshape(-1, 3)


def edges_of(faces: Array) -> Array:
    """A number for each face's three edges, the same for faces that share one."""
    onward = np.roll(faces, -1, axis=1)
    return np.minimum(faces, onward).astype(np.int64) << 32 | np.maximum(faces, onward)


def normals_of(corners: Array) -> Array:
    """As long as each triangle is large."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).astype(float) / 2


def unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-30)


def thin(corners: Array, bounds: Array, texel_m: float) -> tuple[Array, Array]:
    """Vertices and faces, few enough for one tile."""
    whole = vertices, faces = weld(corners)
    if len(faces) <= _MOST_FACES:
        return whole
    shared = (np.abs(vertices[:, None, :2] - bounds) < 4 / _STEPS_PER_M).any(axis=(1, 2))
    # The simplifier holds every open edge, so the outlines of the site and of its holes are thinned on a grid first.
    edges, uses = np.unique(edges_of(faces), return_counts=True)
    outline = np.unique([edges[uses == 1] >> 32, edges[uses == 1] & 0xFFFFFFFF])
    outline = outline[~shared[outline]]
    firsts, places = distinct(np.floor(vertices[outline] / (_OUTLINE_TEXELS * texel_m)))
    vertices = vertices.copy()
    vertices[outline] = vertices[outline[firsts[places]]]
    vertices, faces = weld(vertices[faces])
    if len(faces) > (wanted := _MOST_FACES + int(shared.sum())):
        # Its thresholds suit a model about one unit wide.
        middle, side_m = vertices.mean(axis=0, dtype=float), float(np.ptp(bounds[:, 0]))
        small = (vertices - middle) / side_m
        small, faces = fast_simplification.simplify(small, faces, target_count=wanted, agg=5, preserve_border=True)
        vertices = small * side_m + middle
    low, high = whole[0].min(axis=0), whole[0].max(axis=0)
    vertices, faces = weld(vertices.clip(low, high)[faces])
    return (vertices, faces) if len(faces) else whole


def departure_m(fine: Array, coarse: Array) -> float:
    """How far nearly all of one set of triangles lies, at most, from another."""
    probed = fine[:: len(fine) // _PROBES + 1]
    middles, normals = probed.mean(axis=1), unit(normals_of(probed))
    ways = np.stack(np.broadcast_arrays(normals, -normals, [0, 0, 1.0], [0, 0, -1.0]))
    along = Bvh(coarse).first_hits(middles - 1e-3 * ways, ways)[0].min(axis=0)
    nearest = KDTree(coarse.mean(axis=1), balanced_tree=False).query(middles)[0]
    return float(np.quantile(np.minimum(along, nearest), _PROBED_SHARE))
