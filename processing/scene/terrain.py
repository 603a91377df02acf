"""One block's ground as triangles, with a picture from which all that stood on it has been taken away."""

import cv2
import numpy as np
import shapely

from processing.arrays import Array
from processing.export.gltf import Look, Part
from processing.render.images import filled, to_jpeg
from processing.scene.classes import BARE, Class, from_infrared
from processing.scene.grid import Grid, grown, nearest
from processing.scene.sheets import SIDE, Sheets
from processing.scene.tin import triangulate
from processing.tiling.samples import tiles_of_clear_ground
from processing.view.mosaic import GeoTiff
from processing.view.patch import Box

_MARGIN_CELLS = 32
_EDGE_CELLS = 4
"""Between the vertices along a block's edge. Neighbours share them, so there are no cracks."""
_TOLERANCE_CELLS = 0.12
SURFACES = {Class.GROUND: "ground", Class.ROAD: "road", Class.WATER: "water"}
_EARTH = 112, 116, 84
_TILE_COLOURS, _TILE_PX = 2, 64


def terrain_of(block: Grid, sheets: Sheets, ortho: GeoTiff, infrared: bool, texels: int, triangles: int) -> list[Part]:
    """`texels` along the picture's side is a multiple of the block's cells. `infrared` is said of the orthophoto."""
    grid = block.widened(_MARGIN_CELLS)
    cells, inner = sheets.cells(grid), grid.window(block)
    mapped = cells["kind"] != Class.NONE
    if not mapped[inner].any():
        return []
    heights = nearest(cells["ground"], np.isfinite(cells["ground"]))
    cover = np.where(mapped, nearest(cells["kind"], bare), 0) if (bare := _bare(cells)).any() else mapped * Class.GROUND
    fixed, wanted = _fixed_points(block, cover[inner]), np.zeros(grid.shape, bool)
    wanted[inner] = mapped[inner]
    most = len(fixed) + triangles // 2
    vertices, faces = triangulate(grid, heights, wanted, fixed, _TOLERANCE_CELLS * grid.cell_m, most)

    south, east = np.gradient(cv2.blur(heights, (5, 5)), grid.cell_m)
    normals = np.column_stack([-grid.sample(east, vertices), grid.sample(south, vertices), np.ones(len(vertices))])
    uvs = (vertices[:, :2] - np.array(block.bounds)[[0, 3]]) / (SIDE * grid.cell_m) * (1, -1)
    picture = to_jpeg(_picture(grid, cells, cover, ortho, infrared, texels // SIDE), 85)
    kinds = cover.ravel()[grid.keys(vertices[faces].mean(axis=1))]
    return [
        Part(vertices, faces[kinds == kind], normals, Look(surface, picture=picture), uvs).compact()
        for kind, surface in SURFACES.items()
        if (kinds == kind).any()
    ]


def _bare(cells: Array) -> Array:
    """What stands on the ground is taken to stand on plain ground, unless it overhangs a road or water."""
    return np.isin(cells["kind"], BARE)


def _fixed_points(block: Grid, cover: Array) -> Array:
    """Round the block, and along each border between covers, so that no triangle lies across one."""
    square = shapely.box(*block.bounds)
    rim = shapely.get_coordinates(square.exterior.segmentize(_EDGE_CELLS * block.cell_m))[:-1]
    outlines = [each for kind in (Class.NONE, Class.ROAD, Class.WATER) for each in block.outlines(cover == kind)]
    borders = shapely.get_coordinates(shapely.segmentize(shapely.simplify(outlines, block.cell_m), 6 * block.cell_m))
    inside = borders[shapely.contains_xy(square.buffer(-block.cell_m / 2), borders)]
    return np.vstack([rim, np.unique(inside, axis=0)])


def _picture(grid: Grid, cells: Array, cover: Array, ortho: GeoTiff, infrared: bool, fineness: int) -> Array:
    side, box = grid.shape[0] * fineness, Box(*grid.bounds)
    patch = ortho.patch(box, grid.cell_m / fineness)
    found = patch.warped(box.corners, (side, side)) if patch else np.zeros((side, side, 4), np.uint8)
    image, whole = cv2.cvtColor(found, cv2.COLOR_RGBA2RGB), found[..., 3] == 255
    image = from_infrared(image) if infrared else image

    def fine(mask: Array) -> Array:
        return cv2.resize(mask.astype(np.uint8) * np.uint8(255), (side, side)) > 127

    removed = ~np.isin(cells["kind"], (*BARE, Class.LOW_VEGETATION, Class.NONE))
    known, result = fine(~grown(removed, max(1, grid.cells(0.5)))) & whole, np.empty_like(image)
    result[:] = _EARTH
    for kind in SURFACES:
        if (where := fine(grown(cover == kind, 1) | ((cover == Class.NONE) & (kind == Class.GROUND)))).any():
            source = own if (own := known & where).any() else known
            if source.any():
                result = cv2.copyTo(_patched(image, source), where.view(np.uint8), result)
    inner = slice(_MARGIN_CELLS * fineness, -_MARGIN_CELLS * fineness)
    return cv2.copyTo(image, known.view(np.uint8), result)[inner, inner]


def _patched(image: Array, known: Array) -> Array:
    """Colours are carried into the gaps, and given the grain of Wang tiles that are made of what is known."""
    smooth = filled(image, known)
    if not (tiles := tiles_of_clear_ground(image, known, 1, _TILE_COLOURS, _TILE_PX)):
        return smooth
    laid = tiles.paving.picture(0, 0, 1, known.shape)
    return cv2.multiply(smooth, laid / (tiles.paving.levels[-1].astype(np.float32) + 1e-3), dtype=cv2.CV_8U)
