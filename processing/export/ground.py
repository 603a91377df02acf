"""The bare earth, carried on beyond the map: level, or feathered into a coarser DEM, after McAlinden et al."""

import math
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import rasterio
import shapely
from pyproj import CRS
from scipy import ndimage

from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.dem import in_metres, open_dem, pixels_at
from processing.geo.frame import SiteFrame
from processing.scene.classes import BARE, Class
from processing.scene.grid import Grid, membrane, nearest
from processing.view.patch import Box

_MOST_CELLS = 4096
_REACH_M, _FAR_CELLS, _LEVEL_CELLS = 4000.0, 1000, 120
_FINE_M, _FEATHER_M, _FEATHER_CELLS = 10.0, 120.0, 256
"""How far the map's own bumps, and its difference from the DEM, reach beyond its edge."""
_LEAST_COVER = 0.9


class Ground:
    """On the map it is dtm.tif. The DEM is raised or lowered to that, so its datum does not matter."""

    def __init__(self, products: Path, frame: SiteFrame, dem: Path | None) -> None:
        self.grid, measured, self.classes = _read(products, frame)
        self.mapped = np.isfinite(measured)
        self.box = Box.around(self.grid.xy(*np.nonzero(self.mapped))).grown(self.grid.cell_m / 2)
        self.usual_m = float(np.median(measured[self.mapped]))
        reach = self.box.grown(_REACH_M)
        self.far = Grid.over(reach, math.ceil(reach.longest_m / (_FAR_CELLS if dem else _LEVEL_CELLS)))
        far_heights = _dem_on(self.far, dem, frame) if dem else np.zeros(self.far.shape, np.float32)
        self.covered = np.isfinite(far_heights)
        """Where on `far` the DEM has heights."""

        near = self.box.grown(_FEATHER_M + 20)
        self._near = Grid.over(near, max(2, math.ceil(near.longest_m / _FEATHER_CELLS)))
        xy = self.grid.middles()[self.mapped]
        xy, heights = (each[:: len(xy) // 500_000 + 1] for each in (xy, measured[self.mapped]))
        if self.covered.ravel()[self.far.keys(xy)].mean() < _LEAST_COVER:
            raise OverflightError(f"{dem} does not cover this site. Give a DEM that does.")
        self._far_heights = membrane(far_heights, self.covered)
        apart_m = heights - self.far.sample(self._far_heights, xy)
        self.shift_m = float(np.median(apart_m))
        self._far_heights = self._far_heights + np.float32(self.shift_m)
        counts = self._near.count(keys := self._near.keys(xy))
        means_m = self._near.count(keys, apart_m - self.shift_m) / np.maximum(counts, 1)
        self._feather = membrane(means_m, counts > 0) * (
            _fading(counts > 0, _FEATHER_M / self._near.cell_m) if dem else 1
        )
        detail = membrane(measured - self._broadly(self.grid.middles()), self.mapped)
        self._detail = detail * _fading(self.mapped, _FINE_M / self.grid.cell_m)

    def heights(self, xy: Array) -> Array:
        return self._broadly(xy) + self.grid.sample(self._detail, xy)

    def kinds(self, xy: Array) -> Array:
        return self.classes.ravel()[self.grid.keys(xy)]

    @cached_property
    def cover(self) -> Array:
        """Ground, road or water, also under what stands on them."""
        bare = np.isin(self.classes, BARE)
        return np.where(self.mapped, nearest(self.classes, bare) if bare.any() else Class.GROUND, Class.NONE).astype(
            np.uint8
        )

    @cached_property
    def outline(self) -> shapely.Geometry:
        return shapely.union_all(self.grid.outlines(self.mapped)).simplify(self.grid.cell_m)

    def _broadly(self, xy: Array) -> Array:
        return self.far.sample(self._far_heights, xy) + self._near.sample(self._feather, xy)


def _fading(known: Array, cells: float) -> Array:
    share = np.minimum(cv2.distanceTransform((~known).astype(np.uint8), cv2.DIST_L2, 5) / cells, 1)
    return 1 - share * share * (3 - 2 * share)


def _read(products: Path, frame: SiteFrame) -> tuple[Grid, Array, Array]:
    """With room round it for its detail to fade."""
    with rasterio.open(products / "dtm.tif") as dtm, rasterio.open(products / "classes.tif") as kinds:
        factor = 2 ** max(0, math.ceil(math.log2(max(dtm.shape) / _MOST_CELLS)))
        cell_m, shape = factor * dtm.res[0], (dtm.height // factor, dtm.width // factor)
        row, column = round((frame.north_m - dtm.bounds.top) / cell_m), round((dtm.bounds.left - frame.east_m) / cell_m)
        heights, classes = dtm.read(1, out_shape=shape, masked=True).filled(np.nan), kinds.read(1, out_shape=shape)
    margin = math.ceil(_FINE_M / cell_m) + 2
    grid = Grid(cell_m, row, column, shape).widened(margin)
    return grid, np.pad(heights, margin, constant_values=np.nan), np.pad(classes, margin)


def _dem_on(grid: Grid, path: Path, frame: SiteFrame) -> Array:
    """NaN beyond it. Its voids are spanned."""
    heights = np.full(grid.shape, np.nan, np.float32)
    with open_dem(path) as dem:
        u, v, window = pixels_at(dem, frame.epsg, *(grid.middles() + np.array([frame.east_m, frame.north_m])).T)
        if not window:
            return heights
        shape = min(window.height, 2 * _FAR_CELLS), min(window.width, 2 * _FAR_CELLS)
        stored = dem.read(1, window=window, out_shape=shape, masked=True, out_dtype="float32").filled(np.nan)
        pixels = in_metres(dem, CRS(dem.crs), stored)
    if (known := np.isfinite(pixels)).any():
        on = np.isfinite(u.T)
        rows, columns = (v.T[on] - window.row_off) / window.height, (u.T[on] - window.col_off) / window.width
        at = [rows * shape[0] - 0.5, columns * shape[1] - 0.5]
        # A void that reaches the file's edge is beyond what was surveyed.
        inland = ndimage.map_coordinates(ndimage.binary_fill_holes(known), at, order=0, mode="nearest")
        heights[on] = np.where(inland, ndimage.map_coordinates(membrane(pixels, known), at, mode="nearest"), np.nan)
    return heights
