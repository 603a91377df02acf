"""Each tile's textured piece. The finest are painted from the photos, and the others take their children's colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array
from processing.export.tileset import Node
from processing.mesh.chunk import Chunk
from processing.render.images import filled, from_jpeg, to_jpeg
from processing.render.textured import Piece, Textured
from processing.surface.grid import BLOCK_PX
from processing.texture.atlas import RIM_PX, TOP_PX, Atlas, unwrap
from processing.texture.ortho import SQUARE_PX, read_square
from processing.texture.painting import paint
from processing.texture.quadtree import Tile
from processing.texture.shapes import cut, departure_m, distinct, thin, weld
from processing.texture.views import CELL_PX, View

_ERROR_TEXELS = 4
"""A tile is taken to be wrong by at least this many texels, or viewers would never fetch the sharper pictures."""
_REACH_TEXELS = 6
_HALF_PX = BLOCK_PX // 2


@dataclass(frozen=True)
class Workshop:
    folder: Path
    jpeg_quality: int
    chart_coarseness: int

    def file(self, tile: Tile) -> Path:
        return self.folder / f"{tile.name}.npz"

    def keep(self, tile: Tile, corners: Array, atlas: Atlas, top: Array, charts: Array) -> None:
        rims = RIM_PX, RIM_PX, RIM_PX, charts.shape[1] - BLOCK_PX - RIM_PX
        image = np.vstack([cv2.copyMakeBorder(top, *rims, cv2.BORDER_REPLICATE), charts])
        rows = np.dstack([corners, atlas.pixels / image.shape[1::-1]]).reshape(-1, 5).astype(np.float32)
        firsts, places = distinct(rows)
        jpeg = to_jpeg(image, self.jpeg_quality)
        Piece(rows[firsts, :3], rows[firsts, 3:].clip(0, 1), places.reshape(-1, 3), jpeg).save(self.file(tile))


def make_leaves(
    tiles: Sequence[Tile], square: Path, chunks: list[Path], views: list[View], shop: Workshop
) -> dict[Tile, Node]:
    """The tiles on one square of the orthophoto, less those with none of the mesh."""
    if missing := [tile for tile in tiles if not shop.file(tile).exists()]:
        ground = read_square(square)[0]
        mesh = np.concatenate([chunk.vertices[chunk.faces] for chunk in map(Chunk.load, chunks)])
    for tile in missing:
        vertices, faces = weld(cut(mesh, tile.bounds))
        if not len(faces):
            continue
        row, column = (BLOCK_PX * index % SQUARE_PX for index in (tile.row, tile.column))
        top, atlas = (
            ground[row : row + BLOCK_PX, column : column + BLOCK_PX],
            unwrap(tile, vertices, faces, shop.chart_coarseness),
        )
        known, charts = ~np.isnan(atlas.points[..., 0]), np.zeros(atlas.points.shape, np.uint8)
        if known.any():
            charts = paint(views, atlas.points, atlas.facing, atlas.texel_m, np.array(cv2.mean(top)[:3]))[0]
        shop.keep(tile, vertices[faces], atlas, top, filled(charts, known))
    return {tile: _node(tile, shop.file(tile), 0.0, ()) for tile in tiles if shop.file(tile).exists()}


def make_parent(tile: Tile, children: dict[Tile, Node], shop: Workshop) -> Node:
    path, pieces = shop.file(tile), [Piece.load(child.piece) for child in children.values()]
    fine = np.concatenate([piece.corners for piece in pieces])
    if not path.exists():
        images = [cv2.resize(from_jpeg(each.jpeg), None, None, 0.5, 0.5, cv2.INTER_AREA) for each in pieces]
        vertices, faces = thin(fine, tile.bounds, tile.texel_m)
        atlas, top = (
            unwrap(tile, vertices, faces, shop.chart_coarseness),
            _top(dict(zip(children, images, strict=True))),
        )
        shop.keep(tile, vertices[faces], atlas, top, _baked(tile, atlas, Textured(pieces, images), top))
    # The children's errors add to its own as independent ones do.
    own_m, below_m = departure_m(fine, Piece.load(path).corners), max(child.error_m for child in children.values())
    error_m = max(math.hypot(own_m, below_m), _ERROR_TEXELS * tile.texel_m)
    return _node(tile, path, error_m, tuple(children.values()))


def _node(tile: Tile, path: Path, error_m: float, children: tuple[Node, ...]) -> Node:
    piece = Piece.load(path)
    points = np.concatenate([piece.vertices, *(child.box for child in children)])
    box = np.array([points.min(axis=0), points.max(axis=0)], float)
    return Node(tile.name, path, box, error_m, piece.texels, children)


def _top(images: dict[Tile, Array]) -> Array:
    """The view from above, from the children's halved pictures."""
    top = np.zeros((2, _HALF_PX, 2, _HALF_PX, 3), np.uint8)
    known, inner = np.zeros(top.shape[:-1], bool), slice(RIM_PX // 2, (TOP_PX - RIM_PX) // 2)
    for child, image in images.items():
        top[child.row % 2, :, child.column % 2], known[child.row % 2, :, child.column % 2] = image[inner, inner], True
    return filled(top.reshape(BLOCK_PX, BLOCK_PX, 3), known.reshape(BLOCK_PX, BLOCK_PX))


def _baked(tile: Tile, atlas: Atlas, children: Textured, top: Array) -> Array:
    """Each texel of the charts looks along its chart's normal for the children's surface."""
    charts, known = np.zeros(atlas.points.shape, np.uint8), ~np.isnan(atlas.points[..., 0])
    rows, columns = np.nonzero(known)
    facing, reach_m = atlas.facing[rows // CELL_PX, columns // CELL_PX], _REACH_TEXELS * tile.texel_m
    distances, charts[rows, columns] = children.look(
        atlas.points[rows, columns] + reach_m * facing, -facing, 3 * reach_m
    )
    known[rows, columns] = np.isfinite(distances)
    return filled(charts, known) if known.any() else charts + np.array(cv2.mean(top)[:3], np.uint8)
