"""One building's shape, from its cells and its points."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from manifold3d import Manifold

from processing.arrays import Array
from processing.render.bvh import Bvh
from processing.scene.buildings.outline import onto_walls, regular
from processing.scene.buildings.roof import Section, roof_heights, roof_sections
from processing.scene.buildings.solid import closed_mesh, meshed, planar, prism
from processing.scene.classes import Class
from processing.scene.grid import Grid, closed, grown, nearest, opened
from processing.scene.sheets import Sheets

LEAST_M2 = 5.0
_FOOTING_M = 0.3
_LEAST_OVERHANG_M = 0.1
_FIT_M, _FITTING_SHARE = 0.3, 0.65
_LOWEST_M = 1.5


@dataclass(frozen=True, eq=False)
class Building:
    footprint: shapely.Polygon
    vertices: Array
    faces: Array
    roof: str
    """flat, pitched, or mesh where planes do not fit."""
    sections: int
    ground_m: float
    """The height of the lowest ground at its walls."""
    eaves_m: float
    """Above that, as is `height_m`."""
    height_m: float
    error_m: float
    """The RMS height of its roof's points above or below the model."""


def building_patches(block: Grid, sheets: Sheets) -> list[shapely.Polygon]:
    """The parts of buildings that lie on a block, under trees too."""
    grid = block.widened(8)
    voxels = sheets.voxels(grid)
    built = voxels[(voxels["kind"] == Class.BUILDING) & (voxels["height"] > _LOWEST_M)]
    cells = sheets.cells(grid)
    mask = (grid.count(grid.keys(built["place"])) > 0) | (
        (cells["kind"] == Class.BUILDING) & (cells["top"] > cells["ground"] + _LOWEST_M)
    )
    return block.outlines(opened(closed(mask, 1), max(1, grid.cells(0.6)))[grid.window(block)])


def shape_building(patch: shapely.Polygon, sheets: Sheets) -> Building | None:
    grid = Grid.over(patch.bounds, sheets.cell_m).widened(sheets.extent.cells(4) + 2)
    voxels, ground = sheets.voxels(grid), sheets.cells(grid)["ground"]
    ground = nearest(ground, np.isfinite(ground))
    voxels = voxels[
        (voxels["kind"] == Class.BUILDING) & grown(grid.covered(patch), 2).ravel()[grid.keys(voxels["place"])]
    ]
    places = voxels["place"].astype(float)
    owners = grid.least(keys := grid.keys(places), -places[:, 2])
    outline, bearing = regular(patch, grid.cell_m)
    tops = owners[(owners >= 0) & grid.covered(outline)]
    tops = tops[voxels["height"][tops] > _LOWEST_M]
    if outline.area < LEAST_M2 or len(tops) < 4:
        return None
    surface = nearest(places[owners, 2].astype(np.float32), np.isin(owners, tops))
    below = (places[:, 2] < surface.ravel()[keys] - 0.7) & (voxels["height"] > 0.4)
    walls, inside_m = onto_walls(outline, places[below], grid.cell_m)
    # An outline of whole cells is up to one too wide, and usually half of one.
    overhang_m = inside_m - grid.cell_m / 2 if inside_m > grid.cell_m + _LEAST_OVERHANG_M else 0.0

    rim = _along(walls, 0.15, grid.cell_m)
    ground_m = float(grid.sample(ground, rim).min())
    base_m, least_m = ground_m - _FOOTING_M, max(float(np.quantile(places[tops, 2], 0.01)) - 0.6, ground_m + 1)
    sections = roof_sections(
        outline.union(walls).buffer(overhang_m + 0.1, join_style="mitre"), bearing, grid, places, tops
    )
    flat = sum(each.area.area for each in sections if np.hypot(*each.plane[:2]) < 0.15) > 0.7 * outline.area
    parapet_m = _parapet_m(sections, rim, grid, surface) if flat else 0.0
    solids: dict[str, Manifold] = {}
    if np.mean(np.abs(roof_heights(sections, places[tops]) - places[tops, 2]) < _FIT_M + parapet_m) > _FITTING_SHARE:
        solids["flat" if flat else "pitched"] = planar(
            walls, overhang_m * (not parapet_m), parapet_m, sections, base_m, least_m
        )
    mesh = next(filter(None, map(closed_mesh, solids.values())), None)
    roof, count = (next(iter(solids)), len(sections)) if mesh else ("mesh", 1)
    mesh = mesh or closed_mesh(meshed(walls, grid, np.maximum(cv2.medianBlur(surface, 3), least_m), base_m))
    if not mesh:
        roof, mesh = "flat", closed_mesh(prism(walls, base_m, float(np.median(places[tops, 2]))))
    return mesh and _measured(walls, *mesh, roof, count, ground_m, places[tops])


def _along(walls: shapely.Polygon, inward_m: float, step_m: float) -> Array:
    inner = walls.buffer(-inward_m, join_style="mitre")
    return shapely.get_coordinates((walls if inner.is_empty else inner).boundary.segmentize(step_m))


def _parapet_m(sections: list[Section], rim: Array, grid: Grid, surface: Array) -> float:
    rises_m = grown(surface, 1).ravel()[grid.keys(rim)] - roof_heights(sections, rim)
    low_m, usual_m = np.quantile(np.nan_to_num(rises_m), (0.25, 0.5))
    return float(usual_m) if low_m > 0.12 and usual_m < 1.5 else 0.0


def _measured(
    walls: shapely.Polygon, vertices: Array, faces: Array, roof: str, sections: int, ground_m: float, points: Array
) -> Building:
    bvh, top_m = Bvh(vertices[faces]), float(vertices[:, 2].max())

    def heights(xy: Array) -> Array:
        return top_m + 1 - bvh.first_hits(np.column_stack([xy, np.full(len(xy), top_m + 1)]), (0, 0, -1))[0]

    eaves, errors_m = heights(_along(walls, 0.03, 0.25)), heights(points[:, :2]) - points[:, 2]
    eaves_m = float(np.quantile(np.where(np.isfinite(eaves), eaves, top_m), 0.25))
    error_m = float(np.sqrt(np.mean(np.square(errors_m[np.isfinite(errors_m)]))))
    return Building(walls, vertices, faces, roof, sections, ground_m, eaves_m - ground_m, top_m - ground_m, error_m)
