"""The DEM round a map, as one mesh that grows coarser with distance."""

from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import Delaunay

from processing.arrays import Array
from processing.export.gltf import Look, Part
from processing.export.ground import Ground
from processing.export.placed import Placed
from processing.render.images import to_jpeg
from processing.scene.grid import grown
from processing.tiling.tileset import TileSet

_TUCK_M, _UNDER_M = 0.75, 0.02
"""It starts this far inside the hole, and this far beneath it, so that no sky shows between."""
_RINGS = 9


def horizon(ground: Ground, hole: shapely.Geometry, colour: Array) -> Placed:
    hole = hole.buffer(-_TUCK_M, quad_segs=1)
    shapely.prepare(hole)
    step_m = max(2 * ground.grid.cell_m, hole.length / 20_000)
    points, simple = [shapely.get_coordinates(hole.boundary.segmentize(step_m))], hole.simplify(2)
    # The slope changes at the map's edge, so the cells on both sides of that are vertices.
    rim = ground.grid.xy(*np.nonzero(grown(ground.mapped, 1) & ~grown(ground.mapped, -1)))
    points.append(rim[~shapely.contains_xy(hole, rim)][:: len(rim) // 20_000 + 1])
    for ring in range(1, _RINGS):
        line = simple.buffer(2 + 1.8**ring / 2, quad_segs=2).boundary
        points.append(shapely.get_coordinates(line.segmentize(max(step_m, 1.8**ring / 2))))
    near = simple.buffer(1.8**_RINGS / 2, quad_segs=2)
    for every, reach_m in ((3, 700), (6, 2000), (12, np.inf)):
        xy = ground.far.middles()[::every, ::every].reshape(-1, 2)
        within = np.abs(xy - ground.box.corners.mean(axis=0)).max(axis=1) < ground.box.longest_m / 2 + reach_m
        points.append(xy[within & ~shapely.contains_xy(near, xy)])
    xy = np.unique(np.vstack(points).round(3), axis=0)
    faces = Delaunay(xy).simplices
    middles = xy[faces].mean(axis=1)
    faces = faces[~shapely.contains_xy(hole, middles) & ground.covered.ravel()[ground.far.keys(middles)]]
    (west, _, _, north), size_m = ground.far.bounds, ground.far.cell_m * np.array(ground.far.shape[::-1])
    shading = _normals(ground, ground.far.middles()) @ (-0.5, 0.5, 0.7) / 0.7
    picture = to_jpeg((colour * shading.clip(0.55, 1.3)[..., None]).clip(0, 255).astype(np.uint8), 90)
    vertices, uvs = np.column_stack([xy, ground.heights(xy) - _UNDER_M]), (xy - (west, north)) / size_m * (1, -1)
    part = Part(vertices, faces, _normals(ground, xy), Look("ground", picture=picture), uvs)
    return Placed("horizon", "horizon", [part.compact()])


def paved(land: Placed, tiles: TileSet) -> Placed:
    """For an engine, which lights it and has no shader of ours: the atlas of Wang tiles, repeated."""
    (part,), atlas = land.parts, tiles.paving.levels[0]
    look = Look("ground", picture=to_jpeg(atlas, 88), repeats=True)
    uvs = part.vertices[:, :2] * (1, -1) / (len(atlas) * tiles.texel_m)
    return replace(land, parts=[replace(part, look=look, uvs=uvs)])


def _normals(ground: Ground, xy: Array) -> Array:
    step_m, here = ground.far.cell_m, ground.heights(xy)
    normals = np.stack([*(here - ground.heights(xy + way) for way in step_m * np.eye(2)), 0 * here + step_m], axis=-1)
    return normals / np.linalg.norm(normals, axis=-1, keepdims=True)
