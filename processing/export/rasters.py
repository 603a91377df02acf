"""ortho.tif and dsm.tif: the blocks joined into cloud-optimised GeoTIFFs, one block in memory at a time."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from rasterio.transform import from_origin
from rasterio.windows import Window

from processing.arrays import Array
from processing.geo.frame import SiteFrame
from processing.surface.grid import BLOCK_CELLS, BLOCK_PX, Block

NO_HEIGHT = -9999.0


def write_colours(
    frame: SiteFrame,
    blocks: Collection[Block],
    colours: Callable[[Block], tuple[Array, Array]],
    out: Path,
    side: int = BLOCK_PX,
) -> None:
    """`colours` gives a block's square of RGB, `side` pixels wide and north up, and where it shows anything."""

    def bands(block: Block) -> Array:
        colour, shown = colours(block)
        # 0 is nodata, so black ground is lifted to 1.
        return np.maximum(np.ascontiguousarray(np.moveaxis(colour, -1, 0)), 1) * shown

    write_blocks(frame, blocks, out, side, bands, count=3, dtype="uint8", nodata=0, photometric="RGB")


def write_heights(
    frame: SiteFrame, blocks: Collection[Block], heights: Callable[[Block], Array], out: Path, side: int = BLOCK_CELLS
) -> None:
    """`heights` gives a block's square of heights, `side` cells wide and north up, with NaN where there is none."""

    def bands(block: Block) -> Array:
        return np.nan_to_num(heights(block), nan=NO_HEIGHT)[None]

    write_blocks(frame, blocks, out, side, bands, count=1, dtype="float32", nodata=NO_HEIGHT)


def write_blocks(
    frame: SiteFrame, blocks: Collection[Block], out: Path, side: int, bands: Callable[[Block], Array], **profile: Any
) -> None:
    """`bands` gives a block's (count, side, side) array. `side` is a multiple of 16, and `profile` is rasterio's.

    With a `palette` in it, the values are classes.
    """
    palette = profile.pop("palette", None)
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
            if palette:
                raster.write_colormap(1, palette)
            for block in sorted(blocks):
                window = Window((block.column - first.column) * side, (block.row - first.row) * side, side, side)
                raster.write(bands(block), window=window)
        packing = {"compress": "deflate", "level": 1, "predictor": "yes", "num_threads": 2, "bigtiff": "if_safer"}
        rasterio.shutil.copy(plain, out, driver="COG", overview_resampling="mode" if palette else "average", **packing)
    plain.unlink()
