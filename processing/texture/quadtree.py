"""The squares of ground that the model's tiles stand on. Each level's are twice as wide as the one's below."""

from dataclasses import dataclass, replace

import numpy as np

from processing.arrays import Array
from processing.surface.grid import Block


@dataclass(frozen=True, order=True)
class Tile:
    """Rows and columns count from the site's north-west block, so that all tiles have one root."""

    first: Block
    level: int
    row: int
    column: int

    @property
    def texel_m(self) -> float:
        return self.first.pixel_m * 2**self.level

    @property
    def name(self) -> str:
        return f"{self.level}_{self.row}_{self.column}"

    @property
    def parent(self) -> "Tile":
        return replace(self, level=self.level + 1, row=self.row // 2, column=self.column // 2)

    @property
    def bounds(self) -> Array:
        """Its south-west and north-east corners. Neighbours, of any level, get the very same numbers."""
        columns = self.first.column + (np.array([self.column, self.column + 1]) << self.level)
        rows = self.first.row + (np.array([self.row + 1, self.row]) << self.level)
        return np.column_stack([columns, -rows]) * self.first.side_m
