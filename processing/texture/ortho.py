"""The true orthophoto: the mesh's top surface, painted a square at a time from the photos that really see it."""

from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.export.rasters import write_colours
from processing.files import whole_file
from processing.geo.frame import SiteFrame
from processing.mesh.chunk import Chunk
from processing.render.images import filled, from_jpeg, to_jpeg
from processing.render.raster import Raster
from processing.surface.grid import BLOCK_PX, Block, blocks_over, rounded_down
from processing.surface.overview import detail_and_overview
from processing.tasks import Run
from processing.texture.painting import paint
from processing.texture.stock import Stock
from processing.texture.views import CELL_PX, View

SQUARE_PX = 1024
_MARGIN_PX = 96
"""Seams are chosen this far round each square, so that neighbours agree along their edge."""
_UP, _GREY = np.array([0, 0, 1.0]), np.full(3, 128)

Squares = dict[Block, Path]


def draw_squares(stock: Stock, cache: Path, run: Run) -> Squares:
    """Every square that may have some of the mesh, for `read_square`."""
    pixel_m = rounded_down(detail_and_overview([view.picture for view in stock.views])[0])
    under = {square for box in stock.boxes for square in blocks_over(box[:, :2], pixel_m * SQUARE_PX / BLOCK_PX)}
    paths = {square: cache / "squares" / f"{square.name}.npz" for square in sorted(under)}
    calls = [(square, *stock.near(square, _MARGIN_PX * pixel_m), path) for square, path in paths.items()]
    run("Drawing the orthophoto", _draw_square, calls)
    return paths


def shown_squares(squares: Squares) -> Squares:
    shown = {square: path for square, path in squares.items() if _shows(path)}
    if not shown:
        raise OverflightError("No photo shows the model from above. Fly again with the camera pointing down.")
    return shown


def write_squares(frame: SiteFrame, squares: Squares, out: Path) -> None:
    write_colours(frame, squares, lambda square: read_square(squares[square]), out, SQUARE_PX)


def read_square(path: Path) -> tuple[Array, Array]:
    """Its RGB pixels, which run on past the map's edge, and which of them are on the map."""
    with np.load(path) as stored:
        return from_jpeg(stored["jpeg"].tobytes()), np.unpackbits(stored["shown"], axis=1).view(bool)


def from_above(points: Array, west: float, north: float, pixel_m: float) -> Array:
    """Site points as the column, row and depth of a raster that looks straight down."""
    return (points - np.array([west, north, 0])) * (1 / pixel_m, -1 / pixel_m, -1)


def _draw_square(square: Block, chunks: list[Path], views: list[View], path: Path) -> None:
    if path.exists():
        return
    pixel_m = square.side_m / SQUARE_PX
    points = _top(square.west - _MARGIN_PX * pixel_m, square.north + _MARGIN_PX * pixel_m, pixel_m, chunks)
    shown = ~np.isnan(points[_MARGIN_PX:-_MARGIN_PX, _MARGIN_PX:-_MARGIN_PX, 0])
    if shown.any():
        colours, framed = paint(views, points, _UP, pixel_m, _GREY, _MARGIN_PX)
        colours = filled(colours, shown)
        shown &= framed.repeat(CELL_PX, axis=0).repeat(CELL_PX, axis=1)
    else:
        colours = np.full((*shown.shape, 3), _GREY, np.uint8)
    with whole_file(path) as stream:
        np.savez(stream, jpeg=np.frombuffer(to_jpeg(colours, 95, "444"), np.uint8), shown=np.packbits(shown, axis=1))


def _shows(path: Path) -> bool:
    with np.load(path) as stored:
        return bool(stored["shown"].any())


def _top(west: float, north: float, pixel_m: float, chunks: list[Path]) -> Array:
    """The highest point of the mesh at each pixel of a square and its margin."""
    side = SQUARE_PX + 2 * _MARGIN_PX
    raster = Raster(side, side)
    for chunk in map(Chunk.load, chunks):
        raster.draw(np.take(from_above(chunk.vertices, west, north, pixel_m), chunk.faces, axis=0))
    steps = (np.arange(side) + 0.5) * pixel_m
    absent = np.where(raster.faces < 0, np.float32(np.nan), np.float32(0))
    east, south = (west + steps).astype(np.float32), (north - steps).astype(np.float32)
    return cv2.merge([absent + east, absent + south[:, None], absent - raster.depths])
