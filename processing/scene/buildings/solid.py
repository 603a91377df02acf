"""Closed solids from outlines and roofs. Manifold's booleans keep them closed."""

import numpy as np
import shapely
import trimesh
from manifold3d import CrossSection, Manifold, Mesh64, OpType

from processing.arrays import Array
from processing.scene.buildings.roof import Section
from processing.scene.grid import Grid
from processing.scene.tin import triangulate

_SLAB_M, _PARAPET_M = 0.18, 0.3
_SKY_M = 1000.0
_MESH_TOLERANCE_M, _MESH_POINTS_M2 = 0.2, 0.6


def prism(area: shapely.Geometry, low_m: float, high_m: float) -> Manifold:
    rings = [np.array(ring.coords)[:-1] for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))]
    return CrossSection(rings).extrude(high_m - low_m).translate((0, 0, low_m))


def planar(
    walls: shapely.Polygon, overhang_m: float, parapet_m: float, sections: list[Section], base_m: float, least_m: float
) -> Manifold:
    """No part of the roof is lower than `least_m`."""

    def under(lift_m: float, floor_m: float) -> Manifold:
        parts = [prism(walls.buffer(overhang_m + 0.2, join_style="mitre"), floor_m, least_m + lift_m)]
        for section in sections:
            a, b, c = section.plane
            column = prism(section.area, floor_m + 0.1, max(section.top_m, least_m) + lift_m)
            parts.append(column.trim_by_plane((a, b, -1), -(c + lift_m) / np.sqrt(a * a + b * b + 1)))
        return Manifold.batch_boolean(parts, OpType.Add)

    body = prism(walls, base_m, base_m + _SKY_M)
    if overhang_m:
        eaves = prism(walls.buffer(overhang_m, join_style="mitre"), base_m, base_m + _SKY_M)
        return (under(0, base_m - 1) ^ eaves) - (
            under(-_SLAB_M, base_m - 2) - prism(walls, base_m - 3, base_m + _SKY_M)
        )
    if parapet_m:
        well = prism(walls.buffer(-_PARAPET_M, join_style="mitre"), base_m - 0.5, base_m + _SKY_M)
        return (under(parapet_m, base_m - 1) ^ body) - (well - under(0, base_m - 2))
    return under(0, base_m - 1) ^ body


def meshed(walls: shapely.Polygon, grid: Grid, heights: Array, base_m: float) -> Manifold:
    """The surface itself, decimated, inside upright walls."""
    frame = shapely.get_coordinates(shapely.box(*grid.bounds))[:4]
    most = 20 + int(_MESH_POINTS_M2 * walls.area)
    top, faces = triangulate(grid, heights, grid.covered(walls.buffer(grid.cell_m)), frame, _MESH_TOLERANCE_M, most)
    ring, foot = np.arange(4), len(top)
    after = np.roll(ring, -1)
    sides = [(ring, ring + foot, after + foot), (ring, after + foot, after)]
    faces = np.vstack([faces, *map(np.column_stack, sides), foot + np.array([[0, 2, 1], [0, 3, 2]])])
    vertices = np.vstack([top, np.column_stack([frame, np.full(4, base_m - 1)])])
    return Manifold(Mesh64(vertices, faces.astype(np.uint64))) ^ prism(walls, base_m, base_m + _SKY_M)


def closed_mesh(solid: Manifold) -> tuple[Array, Array] | None:
    """Vertices and faces, if it is still watertight once a reader has welded the corners that lie together."""
    for tolerance_m in (0.02, 0.005, 0.05):
        pieces = solid.as_original().simplify(tolerance_m).decompose()
        if pieces:
            mesh = max(pieces, key=Manifold.volume).to_mesh64()
            vertices, faces = np.array(mesh.vert_properties)[:, :3].round(3), np.array(mesh.tri_verts, int)
            welded = trimesh.Trimesh(vertices, faces)
            welded.update_faces((welded.faces != np.roll(welded.faces, 1, axis=1)).all(axis=1))
            if welded.is_watertight:
                return np.array(welded.vertices), np.array(welded.faces)
    return None
