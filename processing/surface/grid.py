"""Blocks: squares of ground that are fused and drawn one at a time. Rows run south, as in a raster."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from processing.arrays import Array

BLOCK_PX = 512
PX_PER_CELL = 4
"""Orthophoto pixels along one cell of the surface."""
BLOCK_CELLS = BLOCK_PX // PX_PER_CELL
MARGIN_CELLS = 24
"""Worked on round each block and thrown away, so that neighbours agree along their edge."""
PADDED_CELLS = BLOCK_CELLS + 2 * MARGIN_CELLS
INNER = (slice(MARGIN_CELLS, -MARGIN_CELLS),) * 2


@dataclass(frozen=True, order=True)
class Block:
    pixel_m: float
    row: int
    column: int

    @property
    def cell_m(self) -> float:
        return self.pixel_m * PX_PER_CELL

    @property
    def side_m(self) -> float:
        return self.pixel_m * BLOCK_PX

    @property
    def west(self) -> float:
        return self.column * self.side_m

    @property
    def north(self) -> float:
        return -self.row * self.side_m

    @property
    def name(self) -> str:
        return f"{self.pixel_m:g}_{self.row}_{self.column}"

    def xy(self, cells: Array) -> Array:
        """A square lattice of site positions, at these distances in cells from the north-west corner."""
        return np.stack(np.meshgrid(self.west + cells * self.cell_m, self.north - cells * self.cell_m), axis=-1)


def blocks_over(xy: Array, pixel_m: float) -> Iterator[Block]:
    """Every block that touches the bounding box of some points."""
    (west, south), (east, north) = xy.min(axis=0) / (pixel_m * BLOCK_PX), xy.max(axis=0) / (pixel_m * BLOCK_PX)
    for row in range(math.floor(-north), math.floor(-south) + 1):
        for column in range(math.floor(west), math.floor(east) + 1):
            yield Block(pixel_m, row, column)


def pixel_size_m(wanted_m: float, current_m: float | None) -> float:
    """A round size no coarser than wanted. The current one stays while it will do, as a change redraws everything."""
    if current_m and 0.7 * wanted_m <= current_m <= wanted_m:
        return current_m
    return rounded_down(0.93 * wanted_m)


def rounded_down(size_m: float) -> float:
    """To two figures."""
    unit = 10 ** (math.floor(math.log10(size_m)) - 1)
    return float(f"{math.floor(size_m / unit) * unit:.2g}")
