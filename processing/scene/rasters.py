"""dtm.tif and classes.tif; and for a cloud that has no map, its heights and picture from above."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.export.rasters import NO_HEIGHT, write_blocks
from processing.geo.frame import SiteFrame
from processing.scene.classes import COLOURS, Class
from processing.scene.grid import Grid, nearest
from processing.scene.sheets import SIDE, Sheets
from processing.surface.grid import BLOCK_PX, Block

_NATURAL = {
    Class.OTHER: (150, 144, 134),
    Class.GROUND: (146, 146, 112),
    Class.LOW_VEGETATION: (116, 138, 84),
    Class.MEDIUM_VEGETATION: (92, 124, 68),
    Class.HIGH_VEGETATION: (70, 104, 56),
    Class.BUILDING: (160, 128, 116),
    Class.WATER: (70, 100, 118),
    Class.ROAD: (116, 116, 118),
}


def write_heights(sheets: Sheets, frame: SiteFrame, layer: str, out: Path) -> None:
    def bands(block: Grid) -> Array:
        cells = sheets.cells(block)
        return np.where(cells["kind"] == Class.NONE, np.float32(NO_HEIGHT), cells[layer])[None]

    _write(sheets, frame, bands, out, count=1, dtype="float32", nodata=NO_HEIGHT)


def write_classes(sheets: Sheets, frame: SiteFrame, out: Path) -> None:
    profile = {"count": 1, "dtype": "uint8", "nodata": 0, "palette": {int(kind): rgb for kind, rgb in COLOURS.items()}}
    _write(sheets, frame, lambda block: sheets.cells(block)["kind"][None], out, **profile)


def write_picture(sheets: Sheets, frame: SiteFrame, out: Path) -> None:
    """A cloud with no colour gets plain ones for its classes, shaded from the north-west."""
    table = np.zeros((max(Class) + 1, 3), np.float32)
    table[list(_NATURAL)] = list(_NATURAL.values())

    def bands(block: Grid) -> Array:
        cells = sheets.cells(grid := block.widened(2))
        colours, mapped = table[cells["kind"]], cells["kind"] != Class.NONE
        if sheets.coloured:
            colours = np.where(
                ((cells["kind"] != Class.WATER) | cells["measured"])[..., None], cells["colour"], colours
            )
        elif mapped.any():
            south, east = np.gradient(nearest(cells["top"], mapped), grid.cell_m)
            colours *= 1 + 0.3 * np.tanh(south + east)[..., None]
        return np.moveaxis((colours.clip(1, 255).astype(np.uint8) * mapped[..., None])[grid.window(block)], -1, 0)

    _write(sheets, frame, bands, out, count=3, dtype="uint8", nodata=0, photometric="RGB")


def _write(sheets: Sheets, frame: SiteFrame, bands: Callable[[Grid], Array], out: Path, **profile: Any) -> None:
    pixel_m = sheets.cell_m * SIDE / BLOCK_PX
    blocks = {Block(pixel_m, grid.row // SIDE, grid.column // SIDE): grid for grid in sheets.blocks}
    write_blocks(frame, blocks, out, SIDE, lambda block: bands(blocks[block]), **profile)
