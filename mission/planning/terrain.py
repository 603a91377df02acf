"""The height of the ground, from a user's DEM or from the map."""

import math
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import rasterio
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.features import geometry_mask
from rasterio.warp import Resampling, reproject
from rasterio.windows import Window
from scipy import ndimage
from shapely import Geometry

from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

MAX_CELLS = 250
"""Along a side. The terrain travels in the plan's file."""
_MIN_CELL_M = 4.0
_MAX_PIXELS = 64_000_000
ON_EARTH_M = (-500, 9000)
_VOID = 1e9
"""Stands for a void wherever a maximum must not pass over it."""
_DRIVERS = {".dt0": "DTED", ".dt1": "DTED", ".dt2": "DTED", ".hgt": "SRTMHGT"}
METRES_IN = (
    dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0)
    | dict.fromkeys(("ft", "foot", "feet"), 0.3048)
    | dict.fromkeys(("us survey foot", "us-ft", "ftus", "foot_us"), 1200 / 3937)
    | {"dm": 0.1, "cm": 0.01}
)


@dataclass(frozen=True, eq=False)
class Terrain:
    """Each cell holds the highest ground within it."""

    frame: SiteFrame
    west_m: float
    north_m: float
    cell_m: float
    heights: Array
    """Metres above sea level, north row first. NaN is unknown."""

    def columns_rows(self, xy: Array) -> Array:
        """Whole numbers fall on the cells' centres."""
        return (xy[..., :2] - (self.west_m, self.north_m)) / (self.cell_m, -self.cell_m) - 0.5

    def centres(self) -> Array:
        rows, columns = np.indices(self.heights.shape) + 0.5
        return np.stack([self.west_m + columns * self.cell_m, self.north_m - rows * self.cell_m], axis=-1)

    def within(self, shape: Geometry) -> Array:
        """Which cells have their centres in a shape."""
        placing = rasterio.Affine(self.cell_m, 0, self.west_m, 0, -self.cell_m, self.north_m)
        return geometry_mask([shape], self.heights.shape, placing, invert=True)

    def look_up(self, grid: Array, xy: Array) -> Array:
        """The values under some points of a grid that is shaped like `heights`. NaN outside it."""
        return _picked(grid, self.columns_rows(xy))

    def at(self, xy: Array) -> Array:
        """The best guess at the ground itself, which on a slope lies below the top of its cell."""
        where = self.columns_rows(xy)
        smooth = ndimage.map_coordinates(self._middles, where.reshape(-1, 2).T[::-1], order=1, mode="nearest")
        smooth, cell = smooth.reshape(xy.shape[:-1]), _picked(self._middles, where)
        return np.where(np.isnan(smooth + cell), cell, smooth)

    def highest(self, reach_m: float, unknown: float = math.nan) -> Array:
        """The highest ground within reach of each cell, taking voids and all beyond the edge to be `unknown`."""
        fill, size = _VOID if math.isnan(unknown) else unknown, 2 * math.ceil(reach_m / self.cell_m) + 1
        filled = np.where(np.isfinite(self.heights), self.heights, fill)
        tops = ndimage.maximum_filter(filled, size, mode="constant", cval=fill)
        return np.where(tops < _VOID, tops, np.nan)

    @cached_property
    def lowest(self) -> Array:
        """The lowest ground in each cell, as far as its neighbours tell."""
        filled = np.nan_to_num(self.heights, nan=_VOID)
        return np.minimum(ndimage.minimum_filter(filled, 3), self.heights - self._fall)

    @cached_property
    def _middles(self) -> Array:
        return self.heights - self._fall / 2

    @cached_property
    def _fall(self) -> Array:
        """Across each cell. Of its two sides the gentler counts, so that level ground beside a cliff stays level."""
        edged = np.pad(self.heights.astype(float), 1, constant_values=np.nan)
        down, across = np.abs(np.diff(edged[:, 1:-1], axis=0)), np.abs(np.diff(edged[1:-1], axis=1))
        return np.nan_to_num(np.fmin(down[1:], down[:-1])) + np.nan_to_num(np.fmin(across[:, 1:], across[:, :-1]))


def _picked(grid: Array, columns_rows: Array) -> Array:
    cells = np.rint(columns_rows).astype(int)
    columns, rows = cells[..., 0], cells[..., 1]
    inside = (columns >= 0) & (rows >= 0) & (rows < grid.shape[0]) & (columns < grid.shape[1])
    return np.where(inside, grid[rows * inside, columns * inside], np.nan)


def read_dem(path: Path, frame: SiteFrame, bounds: tuple[float, float, float, float]) -> Terrain:
    """The part of a GeoTIFF, DTED or SRTM file within the west, south, east and north `bounds` of a frame."""
    west, south, east, north = bounds
    cell_m = max(_MIN_CELL_M, math.ceil(max(east - west, north - south) / MAX_CELLS * 10) / 10)
    shape = math.ceil((north - south) / cell_m), math.ceil((east - west) / cell_m)
    terrain = Terrain(frame, west, north, cell_m, np.full(shape, np.nan, np.float32))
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
            tops = _cell_tops(dem, terrain)
    except (RasterioError, ProjError) as error:
        raise OverflightError(f"{path} cannot be read as a DEM. Give a whole GeoTIFF or DTED file.") from error
    terrain.heights[:] = np.where(tops <= ON_EARTH_M[1], tops, np.nan)
    return terrain


def _cell_tops(dem: rasterio.DatasetReader, terrain: Terrain) -> Array:
    """The highest of each cell's corners and of the DEM's pixels within it."""
    frame, cell_m, (rows, columns) = terrain.frame, terrain.cell_m, terrain.heights.shape
    grid = rasterio.Affine(cell_m, 0, terrain.west_m + frame.east_m, 0, -cell_m, terrain.north_m + frame.north_m)
    crs = CRS(dem.crs)
    to_dem = Transformer.from_crs(frame.epsg, crs.to_2d(), always_xy=True)
    x, y = to_dem.transform(*grid * np.meshgrid(np.arange(columns + 1), np.arange(rows + 1)))
    if crs.is_geographic:
        # A file may count longitudes on past 180 degrees.
        middle = (dem.bounds.left + dem.bounds.right) / 2
        x = (x - middle + 180) % 360 + middle - 180
    u, v = ~dem.transform * (x, y)
    inside = (u >= 0) & (v >= 0) & (u <= dem.width) & (v <= dem.height)
    if not inside.any():
        return np.full((rows, columns), np.nan)

    left, top = max(int(u[inside].min()) - 1, 0), max(int(v[inside].min()) - 1, 0)
    right, bottom = min(int(u[inside].max()) + 2, dem.width), min(int(v[inside].max()) + 2, dem.height)
    pixels = read_metres(dem, crs, Window(left, top, right - left, bottom - top))
    placing = dem.transform * rasterio.Affine.translation(left, top)
    corners = np.full(u.shape, np.nan)
    where = [v[inside] - top - 0.5, u[inside] - left - 0.5]
    corners[inside] = ndimage.map_coordinates(pixels, where, order=1, mode="nearest")
    pixels[np.isnan(pixels)] = _VOID

    peaks = np.full((rows, columns), -_VOID, np.float32)
    if pixels.size > inside.sum():
        placed = {"src_transform": placing, "src_crs": dem.crs, "dst_transform": grid, "dst_crs": f"EPSG:{frame.epsg}"}
        reproject(pixels, peaks, resampling=Resampling.max, init_dest_nodata=False, **placed)
    else:
        # GDAL would spread a coarse pixel over many cells, and turn a slope into stairs.
        x, y = placing * tuple(np.indices(pixels.shape)[::-1] + 0.5)
        column, row = np.floor(~grid * to_dem.transform(x, y, direction="INVERSE"))
        on = (column >= 0) & (row >= 0) & (column < columns) & (row < rows)
        np.maximum.at(peaks, (row[on].astype(int), column[on].astype(int)), pixels[on])
    return np.max([corners[:-1, :-1], corners[:-1, 1:], corners[1:, :-1], corners[1:, 1:], peaks], axis=0)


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
