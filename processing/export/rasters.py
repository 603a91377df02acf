"""ortho.tif and dsm.tif: the blocks joined into cloud-optimised GeoTIFFs, one block in memory at a time."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from rasterio.transform import from_origin
from rasterio.windows import Window

from processing.arrays import Array
from processing.geo.frame import SiteFrame
from processing.surface.block_file import read_colour, read_heights
from processing.surface.grid import BLOCK_CELLS, BLOCK_PX, Block

NO_HEIGHT = -9999.0


def write_ortho(frame: SiteFrame, blocks: Mapping[Block, Path], out: Path) -> None:
    def bands(path: Path) -> Array:
        colour, shown = read_colour(path)
        # 0 is nodata, so black ground is lifted to 1.
        return np.maximum(np.ascontiguousarray(np.moveaxis(colour, -1, 0)), 1) * shown

    _write(frame, blocks, out, BLOCK_PX, bands, count=3, dtype="uint8", nodata=0, photometric="RGB")


def write_dsm(frame: SiteFrame, blocks: Mapping[Block, Path], out: Path) -> None:
    def bands(path: Path) -> Array:
        return np.nan_to_num(read_heights(path)[0], nan=NO_HEIGHT)[None]

    _write(frame, blocks, out, BLOCK_CELLS, bands, count=1, dtype="float32", nodata=NO_HEIGHT)


def _write(
    frame: SiteFrame, blocks: Mapping[Block, Path], out: Path, side: int, bands: Callable[[Path], Array], **profile: Any
) -> None:
    rows, columns = [block.row for block in blocks], [block.column for block in blocks]
    first = Block(next(iter(blocks)).pixel_m, min(rows), min(columns))
    size_m = round(first.side_m / side, 9)
    profile |= {
        "width": (max(columns) - first.column + 1) * side,
        "height": (max(rows) - first.row + 1) * side,
        "crs": f"EPSG:{frame.epsg}",
        "transform": from_origin(frame.east_m + first.west, frame.north_m + first.north, size_m, size_m),
    }
    layout = {"tiled": True, "blockxsize": side, "blockysize": side, "sparse_ok": True, "bigtiff": "if_safer"}
    plain = out.with_suffix(".plain.tif")
    with rasterio.Env(GDAL_CACHEMAX=64 << 20, COG_TMP_COMPRESSION="NONE"):
        with rasterio.open(plain, "w", driver="GTiff", **layout, **profile) as raster:
            for block, path in sorted(blocks.items()):
                window = Window((block.column - first.column) * side, (block.row - first.row) * side, side, side)
                raster.write(bands(path), window=window)
        packing = {"compress": "deflate", "level": 1, "predictor": "yes", "num_threads": 2, "bigtiff": "if_safer"}
        rasterio.shutil.copy(plain, out, driver="COG", overview_resampling="average", **packing)
    plain.unlink()
