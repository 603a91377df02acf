"""Web map tiles, from the blocks of a map that is still growing or from a finished orthophoto."""

import math
from collections.abc import Iterable
from pathlib import Path

import cv2
import morecantile
import numpy as np
import rasterio
from rasterio.enums import Resampling
from rasterio.transform import from_bounds
from rasterio.vrt import WarpedVRT

from processing.arrays import Array
from processing.geo.frame import SiteFrame
from processing.surface.block_file import read_colour
from processing.surface.grid import BLOCK_PX, Block

TILE_PX = 256
MIN_ZOOM, MAX_ZOOM = 10, 24
_TILES = morecantile.tms.get("WebMercatorQuad")


def tile_corners(frame: SiteFrame, zoom: int, x: int, y: int) -> Array:
    """In the site frame, clockwise from the north-west."""
    west, south, east, north = _TILES.bounds(morecantile.Tile(x, y, zoom))
    return frame.xy([north, north, south, south], [west, east, east, west])


def tile_from_blocks(corners: Array, blocks: Iterable[tuple[Block, Path]]) -> Array:
    """RGBA. Blocks of one pixel size are joined, then warped, so that no seam opens. Later sizes lie on top."""
    layers: dict[float, list[tuple[Block, Path]]] = {}
    for block, path in blocks:
        layers.setdefault(block.pixel_m, []).append((block, path))
    tile = np.zeros((TILE_PX, TILE_PX, 4), np.uint8)
    for layer in layers.values():
        warped = _warp(corners, layer)
        tile = np.where(warped[..., 3:] > 250, warped, tile)
    return tile


def _warp(corners: Array, blocks: list[tuple[Block, Path]]) -> Array:
    side_m = blocks[0][0].side_m
    wanted_px = side_m * TILE_PX / np.linalg.norm(corners[1] - corners[0])
    side_px = min(BLOCK_PX, 2 ** max(0, math.ceil(math.log2(wanted_px))))
    places = np.array([(block.column, block.row) for block, _ in blocks])
    columns, rows = np.ptp(places, axis=0) + 1
    sheet = np.zeros((rows * side_px, columns * side_px, 4), np.uint8)
    for (left, top), (_, path) in zip((places - places.min(axis=0)) * side_px, blocks, strict=True):
        colour, shown = read_colour(path, side_px)
        sheet[top : top + side_px, left : left + side_px] = np.dstack([colour, shown * np.uint8(255)])
    on_sheet = (corners * [1, -1] / side_m - places.min(axis=0)) * side_px - 0.5
    on_tile = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * TILE_PX - 0.5
    matrix = cv2.getPerspectiveTransform(on_tile.astype(np.float32), on_sheet.astype(np.float32))
    return cv2.warpPerspective(sheet, matrix, (TILE_PX, TILE_PX), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def tile_from_raster(path: Path, zoom: int, x: int, y: int) -> Array:
    """RGBA, from an RGB raster whose nodata is 0."""
    tile = morecantile.Tile(x, y, zoom)
    bounds = _TILES.xy_bounds(tile)
    pixel_m = (bounds.right - bounds.left) / TILE_PX * math.cos(math.radians(_TILES.bounds(tile).top))
    with rasterio.open(path) as raster:
        coarser = sum(raster.res[0] * factor <= pixel_m for factor in raster.overviews(1))
    grid = {
        "crs": "EPSG:3857",
        "transform": from_bounds(*bounds, TILE_PX, TILE_PX),
        "width": TILE_PX,
        "height": TILE_PX,
    }
    with (
        rasterio.open(path, **({"overview_level": coarser - 1} if coarser else {})) as raster,
        WarpedVRT(raster, resampling=Resampling.bilinear, **grid) as warped,
    ):
        colour = np.moveaxis(warped.read(), 0, -1)
    return np.dstack([colour, colour.any(axis=-1) * np.uint8(255)])


def encode_tile(tile: Array) -> tuple[bytes, str]:
    """The bytes and their media type: JPEG, which is ten times quicker, unless the tile needs transparency."""
    if tile[..., 3].all():
        return cv2.imencode(".jpg", cv2.cvtColor(tile, cv2.COLOR_RGBA2BGR), [cv2.IMWRITE_JPEG_QUALITY, 88])[
            1
        ].tobytes(), "image/jpeg"
    return cv2.imencode(".png", cv2.cvtColor(tile, cv2.COLOR_RGBA2BGRA))[1].tobytes(), "image/png"
