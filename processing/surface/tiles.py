"""Web Mercator tiles: where each one lies, and how it is sent."""

import math
from functools import lru_cache

import cv2
import morecantile
import numpy as np

from processing.arrays import Array
from processing.geo.frame import SiteFrame, transformer

TILE_PX = 256
TILE = (TILE_PX, TILE_PX)
MIN_ZOOM, MAX_ZOOM = 10, 24
_TILES = morecantile.tms.get("WebMercatorQuad")
_EQUATOR_M = 40_075_017
_JPEG_QUALITY = 88


@lru_cache(maxsize=8192)
def tile_corners(frame: SiteFrame, zoom: int, x: int, y: int) -> Array:
    """In the site frame, clockwise from the north-west. They are not finite on the far side of the world."""
    west, south, east, north = _TILES.xy_bounds(morecantile.Tile(x, y, zoom))
    corners = transformer(3857, frame.epsg).transform([west, east, east, west], [north, north, south, south])
    return np.column_stack(corners) - (frame.east_m, frame.north_m)


def tile_step_m(corners: Array) -> float:
    return math.dist(corners[0], corners[1]) / TILE_PX


def with_margin(corners: Array, margin_px: int) -> tuple[Array, tuple[int, int]]:
    """The corners and shape of a tile with a margin, in which filters can run so that neighbours agree."""
    middle, side = corners.mean(axis=0), TILE_PX + 2 * margin_px
    return middle + (corners - middle) * side / TILE_PX, (side, side)


def without_margin(image: Array) -> Array:
    margin_px = (len(image) - TILE_PX) // 2
    return image[margin_px : margin_px + TILE_PX, margin_px : margin_px + TILE_PX]


def deepest_zoom(step_m: float, lat: float) -> int:
    """The first whose pixels are about as fine as `step_m`. Beyond it there is nothing more to see."""
    zoom = math.log2(_EQUATOR_M * math.cos(math.radians(lat)) / TILE_PX / step_m)
    return min(MAX_ZOOM, max(MIN_ZOOM, math.ceil(zoom - 0.15)))


def bounds_of(lon_lats: Array) -> list[float]:
    """West, south, east, north. Across the 180th meridian, east is more than 180."""
    lons, lats = lon_lats.T
    lons = lons % 360 if np.ptp(lons) > 180 else lons
    return np.round([lons.min(), lats.min(), lons.max(), lats.max()], 7).tolist()


def encode_tile(image: Array, exact: bool = False) -> tuple[bytes, str]:
    """RGBA as bytes and their media type: JPEG, which is ten times quicker, unless it must be exact or see-through."""
    if not exact and image[..., 3].min() == 255:
        options = [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY]
        return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGBA2BGR), options)[1].tobytes(), "image/jpeg"
    return cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGBA2BGRA))[1].tobytes(), "image/png"
