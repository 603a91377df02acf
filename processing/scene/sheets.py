"""What is known of each cell of the site, kept in blocks and read by any window."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.scene.grid import Grid

SIDE = 256
CELL = np.dtype([("ground", "f4"), ("top", "f4"), ("kind", "u1"), ("colour", "u1", 3), ("measured", "?")])
"""The heights of the bare earth and of the surface; and the class and colour that are seen from above."""
VOXEL = np.dtype([("place", "f4", 3), ("height", "f4"), ("kind", "u1"), ("colour", "u1", 3)])
"""A point that stands `height` above the ground, for all those of its voxel."""
_WHOLE = np.dtype((np.void, CELL.itemsize))
"""Cells are copied many times faster as bytes than field by field."""


def no_cells(grid: Grid) -> Array:
    none = np.array([(np.nan, np.nan, 0, 0, False)], CELL).view(_WHOLE)
    return np.tile(none, grid.shape).view(CELL)


def blocks_of(grid: Grid) -> list[Grid]:
    rows, columns = (
        range(first // SIDE, (first + size - 1) // SIDE + 1)
        for first, size in zip((grid.row, grid.column), grid.shape, strict=True)
    )
    return [Grid(grid.cell_m, row * SIDE, column * SIDE, (SIDE, SIDE)) for row, column in product(rows, columns)]


@dataclass(frozen=True)
class Sheets:
    folder: Path
    extent: Grid
    blocks: tuple[Grid, ...]
    coloured: bool
    infrared: bool
    """The cloud's colours were near infrared. Those here have been made natural."""

    @property
    def cell_m(self) -> float:
        return self.extent.cell_m

    def path(self, block: Grid, what: str) -> Path:
        return self.folder / f"{block.row}_{block.column}.{what}.npy"

    def cells(self, grid: Grid, what: str = "cells") -> Array:
        """Beyond the blocks, heights are NaN and the class is none."""
        cells = no_cells(grid)
        for block in self._under(grid):
            part = block.within(grid)
            cells.view(_WHOLE)[grid.window(part)] = np.load(self.path(block, what)).view(_WHOLE)[block.window(part)]
        return cells

    def voxels(self, grid: Grid) -> Array:
        loaded = (np.load(self.path(block, "voxels")) for block in self._under(grid))
        return np.concatenate([np.empty(0, VOXEL), *(each[grid.holds(each["place"])] for each in loaded)])

    def _under(self, grid: Grid) -> list[Grid]:
        return [block for block in blocks_of(grid) if block in self.blocks]
