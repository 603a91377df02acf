"""A user's GeoTIFF or DTED file, as a picture or as shaded heights."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import morecantile
import numpy as np
import rasterio
from pyproj import CRS
from rasterio.enums import ColorInterp, Resampling
from rasterio.errors import NotGeoreferencedWarning
from rasterio.vrt import WarpedVRT
from rasterio.warp import transform, transform_bounds
from rasterio.windows import Window

from edge.maps.entry import MOST_TILES, Bounds, Entry, Source
from edge.maps.tiles import Tile
from mission.formats.documents import Unreadable
from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.dem import METRES_IN, ON_EARTH_M, in_metres, read_metres
from processing.geo.frame import WGS84
from processing.surface.tiles import MAX_ZOOM, TILE_PX, encode_tile

_GRID = morecantile.tms.get("WebMercatorQuad")
_LAST_LATITUDE = 85.05
_SAMPLES, _SAMPLE_PX = 5, 128
_STEEPEST_GROUND = 1.5
"""The median rise from pixel to pixel, over their distance. A grey picture's numbers are far rougher."""
_LARGEST_BLOCK_BYTES = 2**30
_PLANNED_PIXEL_M = 2.0
_SUN = np.array([-0.5, 0.5, math.sqrt(0.5)])
"""From the north-west, 45 degrees up."""
_DARKEST, _BRIGHTEST = 20, 150
"""Dim, so that what is drawn over it stands out."""


def look_at(path: Path, source: Source) -> Entry:
    with _opened(path, source) as raster:
        bounds, pixel_m = _placing(raster)
        _top_zoom(bounds, pixel_m, is_dem=False)  # What is too large is refused before any of it is read.
        is_dem = source == "DTED" or _holds_heights(raster, pixel_m)
        if is_dem:
            _require_unit(raster)
        raster.read(1, window=Window(raster.width - 1, raster.height - 1, 1, 1))  # It is not cut short.
    zoom = _top_zoom(bounds, pixel_m, is_dem)
    return Entry(
        kind="dem" if is_dem else "basemap", source=source, bounds=bounds, reach=bounds, top_zoom=zoom, pixel_m=pixel_m
    )


def _top_zoom(bounds: tuple[float, float, float, float], pixel_m: float, is_dem: bool) -> int:
    shrinking = math.cos(math.radians((bounds[1] + bounds[3]) / 2))
    # A pixel of the finest tiles is at most a fifth larger than the file's. Shading wants them finer still.
    zoom = math.ceil(math.log2(_GRID.matrix(0).cellSize * shrinking / pixel_m) - 0.25) + (is_dem and pixel_m > 5)
    zoom = min(max(zoom, 0), MAX_ZOOM)
    columns, rows = _tile_ranges(bounds, zoom)
    if len(columns) * len(rows) > MOST_TILES:
        raise Unreadable(f"would make over {MOST_TILES:,} tiles. Export just the area that you need")
    return zoom


def tiles(path: Path, entry: Entry, report: Callable[[float], None]) -> Iterator[Tile]:
    """The finest, row by row, so that a file in strips is read once."""
    zoom, (columns, rows) = entry.top_zoom, _tile_ranges(entry.bounds, entry.top_zoom)
    with _opened(path, entry.source) as raster:
        draw = _shader(raster) if entry.kind == "dem" else _painter(raster)
        for done, y in enumerate(rows):
            report(0.9 * done / len(rows))
            for x in (column % 2**zoom for column in columns):
                if (pixels := draw(morecantile.Tile(x, y, zoom)))[..., 3].any():
                    yield zoom, x, y, encode_tile(pixels)[0]


def thin(path: Path, entry: Entry, out: Path) -> None:
    """A fine DEM's highest points on a coarser grid, which the planner can read as fast as a finger drags."""
    if (times := int(_PLANNED_PIXEL_M / entry.pixel_m)) < 2:
        return
    with _opened(path, entry.source) as raster:
        rows, columns = (math.ceil(side / times) for side in raster.shape)
        grid = {"width": columns, "height": rows, "transform": raster.transform * rasterio.Affine.scale(times)}
        crs = CRS(raster.crs)
        with rasterio.open(out, "w", "GTiff", count=1, dtype="float32", crs=raster.crs, nodata=np.nan, **grid) as tops:
            tops.units = ("m",)
            for row in range(rows):
                strip = Window(0, row * times, raster.width, min(times, raster.height - row * times))
                highest = np.fmax.reduceat(
                    np.fmax.reduce(read_metres(raster, crs, strip)), range(0, raster.width, times)
                )
                tops.write(highest[None], 1, window=Window(0, row, columns, 1))


@contextmanager
def _opened(path: Path, source: Source) -> Iterator[rasterio.DatasetReader]:
    with (
        warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning),
        rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR", GDAL_PAM_ENABLED=False, GDAL_CACHEMAX=256 * 2**20),
        rasterio.open(path, driver=source) as raster,
    ):
        # GDAL would open the file that such a tag names, with any driver.
        if raster.tags(ns="OVERVIEWS"):
            raise Unreadable("keeps its overviews in another file. Export it as a plain GeoTIFF")
        if math.prod(raster.block_shapes[0]) * raster.count * 4 > _LARGEST_BLOCK_BYTES:
            raise Unreadable("is stored in pieces too large to read. Export it as a tiled GeoTIFF")
        if "complex" in raster.dtypes[0]:
            raise Unreadable("holds complex numbers, not colours or heights. Export it as a picture")
        yield raster


def _placing(raster: rasterio.DatasetReader) -> tuple[Bounds, float]:
    """Its bounds, and the side of a pixel on the ground."""
    if not raster.crs or raster.transform.is_identity or raster.transform.is_degenerate:
        raise Unreadable("does not say where on Earth it lies. Export it with its coordinates")
    if not (raster.crs.is_geographic or raster.crs.is_projected):
        raise Unreadable("is on a local grid, not one of the Earth. Export it in WGS 84 or UTM")
    x, y = raster.transform * (raster.width * np.array([0, 1, 1, 0]), raster.height * np.array([0, 0, 1, 1]))
    west, south, east, north = transform_bounds(raster.crs, "EPSG:4326", min(x), min(y), max(x), max(y))
    middle = raster.width / 2 + np.array([0, 1, 0]), raster.height / 2 + np.array([0, 0, 1])
    lon, lat = transform(raster.crs, "EPSG:4326", *raster.transform * middle)
    pixel_m = min(WGS84.inv(lon[0], lat[0], lon[side], lat[side])[2] for side in (1, 2))
    south, north = max(south, -_LAST_LATITUDE), min(north, _LAST_LATITUDE)
    if not (pixel_m > 0 and south < north and abs(west) <= 360 and abs(east) <= 360):
        raise Unreadable("has coordinates that are not on Earth, or are at a pole. Check its coordinate system")
    turns = 360 * (west >= 180)
    return (west - turns, south, east - turns + 360 * (east < west), north), pixel_m


def _tile_ranges(bounds: Bounds, zoom: int) -> tuple[range, range]:
    """Columns run on past the 180th meridian."""
    west, south, east, north = bounds
    left, right = (math.floor((lon + 180) / 360 * 2**zoom) for lon in (west, east))
    return range(left, right + 1), range(_GRID.tile(0, north, zoom).y, _GRID.tile(0, south, zoom).y + 1)


def _samples(raster: rasterio.DatasetReader, bands: list[int]) -> Iterator[Array]:
    """Squares from all over it at full size, with NaN for blanks."""
    height, width = (min(side, _SAMPLE_PX) for side in raster.shape)
    for top in np.linspace(0, raster.height - height, _SAMPLES, dtype=int):
        for left in np.linspace(0, raster.width - width, _SAMPLES, dtype=int):
            square = raster.read(bands, window=Window(left, top, width, height), masked=True, out_dtype="float32")
            yield np.ma.masked_invalid(square).filled(np.nan)


def _holds_heights(raster: rasterio.DatasetReader, pixel_m: float) -> bool:
    if raster.count > 2 or raster.colorinterp[0] == ColorInterp.palette:
        return False
    if raster.units[0] or raster.dtypes[0] == "uint8":
        return (raster.units[0] or "").lower() in METRES_IN
    squares = np.concatenate(list(_samples(raster, [1]))) * raster.scales[0] + raster.offsets[0]
    squares[squares < ON_EARTH_M[0]] = np.nan
    if not (rises := np.abs(np.diff(squares)))[np.isfinite(rises)].size:
        return raster.dtypes[0] != "uint16"
    return bool(np.nanmedian(rises) < _STEEPEST_GROUND * pixel_m and np.nanmedian(squares) < ON_EARTH_M[1])


def _require_unit(raster: rasterio.DatasetReader) -> None:
    try:
        read_metres(raster, CRS(raster.crs), Window(0, 0, 1, 1))
    except OverflightError as error:
        raise Unreadable(str(error).removeprefix(f"{raster.name} ").removesuffix(".")) from None


def _warped(raster: rasterio.DatasetReader, tile: morecantile.Tile, margin_px: int, **options: object) -> WarpedVRT:
    left, _, right, top = _GRID.xy_bounds(tile)
    step, side = (right - left) / TILE_PX, TILE_PX + 2 * margin_px
    placing = rasterio.Affine(step, 0, left - margin_px * step, 0, -step, top + margin_px * step)
    return WarpedVRT(raster, crs="EPSG:3857", transform=placing, width=side, height=side, **options)


def _painter(raster: rasterio.DatasetReader) -> Callable[[morecantile.Tile], Array]:
    meanings, wanted = list(raster.colorinterp), (ColorInterp.red, ColorInterp.green, ColorInterp.blue)
    bands = [1, 2, 3] if raster.count > 2 else [1]
    bands = [meanings.index(each) + 1 for each in wanted] if set(wanted) <= set(meanings) else bands
    palette = np.array(list(raster.colormap(1).values()), np.uint8) if meanings[0] == ColorInterp.palette else None
    black, white = 0.0, 255.0
    if raster.dtypes[0] != "uint8" and palette is None:
        values = np.concatenate(list(_samples(raster, bands)), axis=None)
        black, white = np.nanpercentile(values, (1, 99)) if np.isfinite(values).any() else (black, white)
    has_alpha = ColorInterp.alpha in meanings
    alpha = meanings.index(ColorInterp.alpha) + 1 if has_alpha else raster.count + 1
    resampling = Resampling.bilinear if palette is None else Resampling.nearest

    def paint(tile: morecantile.Tile) -> Array:
        with _warped(raster, tile, 0, resampling=resampling, add_alpha=not has_alpha) as warped:
            *colours, opacity = warped.read([*bands, alpha])
        if palette is not None:
            pixels = palette[np.minimum(colours[0], len(palette) - 1)]
            return pixels * (opacity > 0)[..., None]
        if raster.dtypes[0] != "uint8":
            colours = [np.nan_to_num((each - black) * 255 / max(white - black, 1e-9)).clip(0, 255) for each in colours]
        return np.dstack([*colours * (3 // len(colours)), (opacity > 0) * np.uint8(255)]).astype(np.uint8)

    return paint


def _shader(raster: rasterio.DatasetReader) -> Callable[[morecantile.Tile], Array]:
    crs, options = CRS(raster.crs), {"resampling": Resampling.cubic_spline, "dtype": "float32", "nodata": np.nan}

    def shade(tile: morecantile.Tile) -> Array:
        with _warped(raster, tile, 1, **options) as warped:
            stored = warped.read(1)
        heights = in_metres(raster, crs, stored)
        step_m = _GRID.matrix(tile.z).cellSize * math.cos(math.radians(_GRID.bounds(tile).top))
        southward, eastward = (slope[1:-1, 1:-1] for slope in np.gradient(heights, step_m))
        light = (_SUN[2] - _SUN[0] * eastward + _SUN[1] * southward) / np.sqrt(1 + eastward**2 + southward**2)
        grey = _DARKEST + (_BRIGHTEST - _DARKEST) * np.nan_to_num(light).clip(0, 1) ** 2
        return np.dstack([grey, grey, grey, 255 * np.isfinite(light)]).astype(np.uint8)

    return shade
