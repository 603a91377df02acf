"""Reading a user's GeoTIFF, DTED or SRTM file of heights."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import rasterio
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.windows import Window

from processing.arrays import Array
from processing.errors import OverflightError

_MAX_PIXELS = 64_000_000
ON_EARTH_M = (-500, 9000)
_DRIVERS = {".dt0": "DTED", ".dt1": "DTED", ".dt2": "DTED", ".hgt": "SRTMHGT"}
METRES_IN = (
    dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0)
    | dict.fromkeys(("ft", "foot", "feet"), 0.3048)
    | dict.fromkeys(("us survey foot", "us-ft", "ftus", "foot_us"), 1200 / 3937)
    | {"dm": 0.1, "cm": 0.01}
)


@contextmanager
def open_dem(path: Path) -> Iterator[rasterio.DatasetReader]:
    if not path.is_file():
        raise OverflightError(f"There is no DEM at {path}. Check the path.")
    try:
        with (
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
            rasterio.open(path, driver=_DRIVERS.get(path.suffix.lower(), "GTiff")) as dem,
        ):
            if dem.crs is None or dem.transform.is_identity or dem.transform.is_degenerate:
                raise OverflightError(f"{path} does not say where on Earth it lies. Export it with its coordinates.")
            if dem.count > 2:
                raise OverflightError(f"{path} is a picture of {dem.count} bands. Give a DEM, with one of heights.")
            yield dem
    except (RasterioError, ProjError) as error:
        raise OverflightError(f"{path} cannot be read as a DEM. Give a whole GeoTIFF or DTED file.") from error


def pixels_at(dem: rasterio.DatasetReader, epsg: int, east: Array, north: Array) -> tuple[Array, Array, Window | None]:
    """Each place's column and row, NaN beyond the file; and the window that holds them all, if any is on it."""
    crs = CRS(dem.crs)
    x, y = Transformer.from_crs(epsg, crs.to_2d(), always_xy=True).transform(east, north)
    if crs.is_geographic:
        # A file may count longitudes on past 180 degrees.
        middle = (dem.bounds.left + dem.bounds.right) / 2
        x = (x - middle + 180) % 360 + middle - 180
    u, v = ~dem.transform * (x, y)
    inside = (u >= 0) & (v >= 0) & (u <= dem.width) & (v <= dem.height)
    u, v = np.where(inside, (u, v), np.nan)
    if not inside.any():
        return u, v, None
    left, top = max(int(np.nanmin(u)) - 1, 0), max(int(np.nanmin(v)) - 1, 0)
    right, bottom = min(int(np.nanmax(u)) + 2, dem.width), min(int(np.nanmax(v)) + 2, dem.height)
    return u, v, Window(left, top, right - left, bottom - top)


def read_metres(dem: rasterio.DatasetReader, crs: CRS, window: Window) -> Array:
    if window.width * window.height > _MAX_PIXELS:
        raise OverflightError(f"{dem.name} has over {_MAX_PIXELS:,} pixels on this site. Resample it to 1 m or more.")
    return in_metres(dem, crs, dem.read(1, window=window, masked=True, out_dtype="float32").filled(np.nan))


def in_metres(dem: rasterio.DatasetReader, crs: CRS, stored: Array) -> Array:
    heights = (stored * dem.scales[0] + dem.offsets[0]) * _unit_m(dem, crs)
    # Many files mark their voids with -9999 or -32768, and do not declare it.
    heights[(heights < ON_EARTH_M[0]) | (heights > ON_EARTH_M[1])] = np.nan
    return heights


def _unit_m(dem: rasterio.DatasetReader, crs: CRS) -> float:
    stated = (dem.units[0] or "").lower()
    if stated in METRES_IN:
        return METRES_IN[stated]
    if len(crs.axis_info) == 3:
        return crs.axis_info[2].unit_conversion_factor
    # On a grid in feet, heights come in feet about as often as in metres.
    if not stated and (crs.is_geographic or crs.axis_info[0].unit_conversion_factor == 1):
        return 1.0
    raise OverflightError(
        f"{dem.name} does not say whether its heights are metres or feet. Set its unit to m or ft (gdal_edit -units)."
    )
