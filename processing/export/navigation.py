"""Where a person can walk, and the trunks that are in the way."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely

from processing.export.gltf import Look, Part
from processing.export.ground import Ground
from processing.export.placed import Placed
from processing.scene.classes import Class
from processing.scene.grid import Grid, larger_than, opened
from processing.scene.ground import steepness

_STEEPEST = np.tan(np.radians(40))
_CLEAR_M = 0.45
"""Half a person's width, and what snapping may take of it."""
_SNAP_M, _SQUARE_M, _MOST_SQUARES = 0.25, 4, 20_000
_LEAST_M2 = 10.0
_SIDES = 8


def navigation_mesh(ground: Ground, scene: Sequence[Placed], footprints: Sequence[shapely.Geometry]) -> Part:
    """Cut on a grid, so that it follows the ground and neighbours share whole edges."""
    grid, size = ground.grid, max(1, ground.grid.cells(1)) | 1
    gentle = steepness(cv2.blur(ground.heights(grid.middles()), (size, size)), grid.cell_m) < _STEEPEST
    free = ground.mapped & (ground.cover != Class.WATER) & (gentle | ~larger_than(~gentle, 1 / grid.cell_m**2))
    land = shapely.union_all(grid.outlines(opened(free, 1))).simplify(1.5 * grid.cell_m)
    trunks = [shapely.Point(at[:2]).buffer(_CLEAR_M + radius_m, quad_segs=2) for at, radius_m, _ in _trunks(scene)]
    walls = shapely.buffer(np.array(footprints, object), _CLEAR_M, join_style="mitre", mitre_limit=1.5)
    land = shapely.set_precision(land.difference(shapely.union_all([*walls, *trunks])), _SNAP_M)
    land = shapely.MultiPolygon([part for part in shapely.get_parts(land) if part.area > _LEAST_M2])
    squares = Grid.over(ground.box, _SQUARE_M * int(np.ceil((land.area / _MOST_SQUARES) ** 0.5 / _SQUARE_M) or 1))
    pieces = shapely.get_parts(shapely.make_valid(_cut(land, squares), method="structure", keep_collapsed=False))
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(pieces[shapely.area(pieces) > 0]))
    corners = shapely.get_coordinates(shapely.orient_polygons(triangles)).reshape(-1, 4, 2)[:, :3]
    xy, faces = np.unique(corners.reshape(-1, 2).round(3), axis=0, return_inverse=True)
    vertices = np.column_stack([xy, ground.heights(xy)])
    return Part(vertices, faces.reshape(-1, 3), 0 * vertices, Look("navigation", unseen=True))


def trunk_mesh(scene: Sequence[Placed]) -> Part:
    """One mesh, since an engine's collision shapes cannot be stretched as instances are."""
    sides = np.arange(_SIDES)
    ring, after = (
        np.column_stack([np.cos(angles := sides * 2 * np.pi / _SIDES), np.sin(angles), 0 * angles]),
        (sides + 1) % _SIDES,
    )
    faces = np.vstack(
        [np.column_stack([sides, after, after + _SIDES]), np.column_stack([sides, after + _SIDES, sides + _SIDES])]
    )
    rings = [at + radius_m * ring + (0, 0, z) for at, radius_m, top_m in _trunks(scene) for z in (-0.3, top_m)]
    vertices, count = np.reshape(rings, (-1, 3)), len(rings) // 2
    faces = (faces + 2 * _SIDES * np.arange(count)[:, None, None]).reshape(-1, 3)
    return Part(vertices, faces, np.tile(ring, (len(rings), 1)), Look("bark", unseen=True))


def _trunks(scene: Sequence[Placed]) -> list[tuple[Sequence[float], float, float]]:
    return [(each.at, one["radius_m"], one["height_m"]) for each in scene if (one := each.facts.get("collider"))]


def _cut(area: shapely.Geometry, grid: Grid) -> list[shapely.Geometry]:
    """By halves, which is far quicker than square by square. A piece may touch itself."""
    if area.is_empty or grid.shape == (1, 1):
        return [area]
    rows, columns = grid.shape
    down, across = (rows // 2, 0) if rows > columns else (0, columns // 2)
    halves = (
        Grid(grid.cell_m, grid.row, grid.column, (down or rows, across or columns)),
        Grid(grid.cell_m, grid.row + down, grid.column + across, (rows - down, columns - across)),
    )
    return [piece for half in halves for piece in _cut(shapely.clip_by_rect(area, *half.bounds), half)]
