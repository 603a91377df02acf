"""A point picked on a loaded basemap, with its height from a loaded DEM."""

import numpy as np
import rasterio
from pyproj import CRS, Transformer
from rasterio.windows import Window
from scipy import ndimage

from edge.appliance.folder import Appliance
from edge.maps.entry import Entry
from edge.maps.library import entries, find_map
from edge.site.control import Point
from processing.errors import OverflightError
from processing.geo.dem import read_metres

_AIM_PX = 2
"""How well a cross is set on a screen."""
_HEIGHT_PER_CELL = 1 / 6
"""DEMs of 30 m are good to about 5 m, and those of 1 m to about 15 cm."""


def picked_point(appliance: Appliance, lat: float, lon: float, screen_pixel_m: float) -> Point:
    """It has no label yet."""
    finest_first = [entry for entry in reversed(entries(appliance)) if entry.ready and _covers(entry, lat, lon)]
    if not (basemap := next((entry for entry in finest_first if entry.kind == "basemap"), None)):
        raise OverflightError("No basemap covers this place. Move the map, or load one under Maps.")
    horizontal_m = max(basemap.pixel_m, _AIM_PX * screen_pixel_m)
    for entry in finest_first:
        if entry.kind == "dem" and np.isfinite(alt_m := _height_m(appliance, entry, lat, lon)):
            vertical_m = _HEIGHT_PER_CELL * max(entry.pixel_m, horizontal_m)
            return Point("", lat, lon, round(alt_m, 3), "basemap", horizontal_m=horizontal_m, vertical_m=vertical_m)
    return Point("", lat, lon, None, "basemap", horizontal_m=horizontal_m)


def _covers(entry: Entry, lat: float, lon: float) -> bool:
    west, south, east, north = entry.bounds
    return south <= lat <= north and (lon - west) % 360 <= east - west


def _height_m(appliance: Appliance, entry: Entry, lat: float, lon: float) -> float:
    """Between the four nearest cells. NaN over a void."""
    if not (folder := find_map(appliance, entry.id)):
        return np.nan
    with rasterio.open(folder.source(entry.source), driver=entry.source) as dem:
        crs = CRS(dem.crs)
        x, y = Transformer.from_crs(4326, crs.to_2d(), always_xy=True).transform(lon, lat)
        if crs.is_geographic:
            x = (x - dem.bounds.left) % 360 + dem.bounds.left
        column, row = ~dem.transform * (x, y)
        if not (0 <= column <= dem.width and 0 <= row <= dem.height):
            return np.nan
        left, top = max(int(column - 0.5), 0), max(int(row - 0.5), 0)
        cells = read_metres(dem, crs, Window(left, top, min(2, dem.width - left), min(2, dem.height - top)))
    return float(ndimage.map_coordinates(cells, [[row - 0.5 - top], [column - 0.5 - left]], order=1, mode="nearest")[0])
