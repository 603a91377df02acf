"""A site as rasters of its ground, what is solid on it, and its foliage."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio import features
from rasterio.enums import Resampling
from rasterio.transform import Affine
from rasterio.vrt import WarpedVRT

from processing.arrays import Array
from processing.errors import OverflightError
from processing.export.features import read_layer
from processing.export.placed import read_placed
from processing.geo.frame import SiteFrame
from processing.render.raster import Raster
from processing.scene.classes import Class
from processing.scene.grid import Grid, opened

_FINEST_M, _MOST_CELLS = 0.25, 2400
_SCREENING = Class.MEDIUM_VEGETATION, Class.HIGH_VEGETATION


@dataclass(frozen=True, eq=False)
class Field:
    """Heights are NaN where nothing is mapped. With no scene, all that the map shows is solid ground."""

    grid: Grid
    ground: Array
    solid: Array
    """The top of the ground, buildings and vehicles."""
    screen: Array
    """The top of those, or of foliage and fences, which may or may not be seen through."""
    tallest: Array
    """The top of anything: poles too, and what the surface has although the scene does not."""
    classes: Array
    buildings: Array
    obstacles: Array
    """Outlines of objects and trunks."""

    def require_mapped(self, xy: Array, called: str) -> None:
        if not (np.isfinite(xy).all() and self.grid.holds(xy) and np.isfinite(self.at(self.ground, xy))):
            raise OverflightError(f"{called} is off the map. Choose a point on mapped ground.")

    def at(self, values: Array, xy: Array) -> Array:
        return np.where(self.grid.holds(xy), values.ravel()[self.grid.keys(xy)], np.nan)


def touched(grid: Grid, shapes: Any) -> Array:
    """Every cell that any of them touches."""
    if not len(shapes):
        return np.zeros(grid.shape, bool)
    return features.rasterize(shapes, grid.shape, transform=grid.transform, all_touched=True, dtype="uint8").view(bool)


def read_field(products: Path, frame: SiteFrame) -> Field:
    has_scene = (products / "scene.glb").exists()
    with rasterio.open(products / ("dtm.tif" if has_scene else "dsm.tif")) as raster:
        west, south, east, north = np.subtract(raster.bounds, (frame.east_m, frame.north_m) * 2)
        least_m = max(raster.res[0], max(east - west, north - south) / _MOST_CELLS, _FINEST_M)
    cell_m = _FINEST_M * 2 ** math.ceil(math.log2(least_m / _FINEST_M) - 1e-6)
    grid = Grid.over((west + 1e-3, south + 1e-3, east - 1e-3, north - 1e-3), cell_m)

    def read(name: str, resampling: Resampling) -> Array:
        placing = Affine.translation(frame.east_m, frame.north_m) * grid.transform
        size = {"height": grid.shape[0], "width": grid.shape[1], "resampling": resampling}
        with rasterio.open(products / name) as source, WarpedVRT(source, transform=placing, **size) as warped:
            return warped.read(1, masked=True).astype(np.float32).filled(np.nan)

    surface, nothing = read("dsm.tif", Resampling.average), np.zeros(0, object)
    if not has_scene:
        return Field(grid, surface, surface, surface, surface, np.isfinite(surface) * Class.GROUND, nothing, nothing)
    ground, classes = read("dtm.tif", Resampling.average), np.nan_to_num(read("classes.tif", Resampling.nearest))
    solid = np.maximum(ground, _roofs(products, grid))
    screen = np.where(np.isin(classes, _SCREENING), np.fmax(surface, ground), ground)
    (things, facts), (feet, trees) = (read_layer(products, name, frame) for name in ("objects", "trees"))
    tallest = ground + opened(np.nan_to_num(surface - ground).clip(0), 1)
    for shape, each in zip(things, facts, strict=True):
        if min((part := Grid.over(shape.bounds, cell_m).within(grid)).shape):
            window, into = grid.window(part), {"box": solid, "fence": screen}.get(each["kind"], tallest)
            into[window] = np.maximum(into[window], ground[window] + each["height_m"] * touched(part, [shape]))
    trunks = [
        foot.buffer(one["radius_m"], 2) for foot, each in zip(feet, trees, strict=True) if (one := each["collider"])
    ]
    screen, buildings = np.maximum(screen, solid), read_layer(products, "buildings", frame)[0]
    obstacles = np.array([*things, *trunks], object)
    return Field(
        grid, ground, solid, screen, np.maximum(tallest, screen), classes.astype(np.uint8), buildings, obstacles
    )


def _roofs(products: Path, grid: Grid) -> Array:
    raster, (west, _, _, north) = Raster(*grid.shape[::-1]), grid.bounds
    for part in (
        part for each in read_placed(products / "scene.glb") if each.group == "buildings" for part in each.parts
    ):
        raster.draw(((part.vertices - (west, north, 0)) * (1 / grid.cell_m, -1 / grid.cell_m, -1))[part.faces])
    return -raster.depths
