"""The height of the ground, from a user's DEM or from the map."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import rasterio
from pyproj import CRS, Transformer
from rasterio.features import geometry_mask
from rasterio.warp import Resampling, reproject
from scipy import ndimage
from shapely import Geometry

from processing.arrays import Array
from processing.geo.dem import ON_EARTH_M, open_dem, pixels_at, read_metres
from processing.geo.frame import SiteFrame

MAX_CELLS = 250
"""Along a side. The terrain travels in the plan's file."""
_MIN_CELL_M = 4.0
_VOID = 1e9
"""Stands for a void wherever a maximum must not pass over it."""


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
    with open_dem(path) as dem:
        tops = _cell_tops(dem, terrain)
    terrain.heights[:] = np.where(tops <= ON_EARTH_M[1], tops, np.nan)
    return terrain


def _cell_tops(dem: rasterio.DatasetReader, terrain: Terrain) -> Array:
    """The highest of each cell's corners and of the DEM's pixels within it."""
    frame, cell_m, (rows, columns) = terrain.frame, terrain.cell_m, terrain.heights.shape
    grid = rasterio.Affine(cell_m, 0, terrain.west_m + frame.east_m, 0, -cell_m, terrain.north_m + frame.north_m)
    crs = CRS(dem.crs)
    to_dem = Transformer.from_crs(frame.epsg, crs.to_2d(), always_xy=True)
    u, v, window = pixels_at(dem, frame.epsg, *grid * np.meshgrid(np.arange(columns + 1), np.arange(rows + 1)))
    if not window:
        return np.full((rows, columns), np.nan)

    pixels, inside, left, top = read_metres(dem, crs, window), np.isfinite(u), window.col_off, window.row_off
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
