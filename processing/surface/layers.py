"""The live map's blocks as its products have them: the finest, with the overview's wherever they lack something."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import numpy as np

from processing.arrays import Array
from processing.export.cloud import write_points
from processing.export.rasters import write_colours, write_heights
from processing.geo.frame import SiteFrame
from processing.surface.block_file import read_colour, read_heights
from processing.surface.grid import BLOCK_CELLS, BLOCK_PX, Block, blocks_over
from processing.view.mosaic import Blocks, Mosaic
from processing.view.patch import Box

_AGREEMENT_CELLS = 4
"""Of the overview's."""
_BLOCKS_COMPARED = 60


class Layers:
    """With an overview, the map is the rectangle round the fine blocks and the `cameras`."""

    def __init__(self, files: Mapping[Block, Path], cameras: Array) -> None:
        pixel_m = min(files).pixel_m
        self._fine = {block: path for block, path in files.items() if block.pixel_m == pixel_m}
        self._coarse = {block: (path, 0) for block, path in files.items() if block.pixel_m != pixel_m}
        identity, kinds = uuid4().hex, (True, False) if self._coarse else ()
        self._overview = {colour: Mosaic([Blocks(self._coarse, colour, identity)], colour) for colour in kinds}
        self._agreement_m = _AGREEMENT_CELLS * max(files).cell_m
        middles = np.vstack([block.xy(np.array([BLOCK_CELLS / 2]))[0] for block in self._fine])
        self.blocks = list(blocks_over(np.vstack([middles, cameras]), pixel_m) if self._coarse else self._fine)

    def colours(self, block: Block) -> tuple[Array, Array]:
        if block not in self._fine:
            under = self._under(block, BLOCK_PX)
            return under[..., :3], under[..., 3] == 255
        colour, shown = read_colour(self._fine[block])
        if shown.all() or not self._coarse:
            return colour, shown
        under = self._under(block, BLOCK_PX)
        return np.where(shown[..., None], colour, under[..., :3]), shown | (under[..., 3] == 255)

    def heights(self, block: Block) -> Array:
        if block not in self._fine:
            return self._under(block, BLOCK_CELLS) + self._lift_m
        heights = read_heights(self._fine[block])[0]
        if not self._coarse:
            return heights
        # From just above, a roof or a crown looks too unlike in two photos, and only the ground beneath it matches.
        under = self._under(block, BLOCK_CELLS) + self._lift_m
        return np.where(np.isnan(heights) | (np.abs(heights - under) > self._agreement_m), under, heights)

    def points(self) -> Iterator[tuple[Array, Array]]:
        """A block at a time, a point and its colour for each cell whose height was measured."""
        for block, path in sorted(self._fine.items()):
            yield _measured(block, path, self.heights(block))
        bare = [complex(block.row, block.column) for block in self.blocks if block not in self._fine]
        for block, (path, _) in sorted(self._coarse.items()):
            places, colours = _measured(block, path)
            columns, rows = np.floor(places[:, :2] / self.blocks[0].side_m * (1, -1)).T
            kept = np.isin(rows + 1j * columns, bare)
            yield places[kept] + (0, 0, self._lift_m), colours[kept]

    @cached_property
    def _lift_m(self) -> float:
        """Onto the fine blocks. The passes may have no tie but GPS, which is metres out in height."""
        sample = sorted(self._fine)[:: len(self._fine) // _BLOCKS_COMPARED + 1]
        steps_m = np.array([read_heights(self._fine[block])[0] - self._under(block, BLOCK_CELLS) for block in sample])
        return float(np.nanmedian(steps_m)) if np.isfinite(steps_m).any() else 0.0

    def _under(self, block: Block, side: int) -> Array:
        colour, box = side == BLOCK_PX, Box.around(block.xy(np.array([0, BLOCK_CELLS])).reshape(-1, 2))
        return self._overview[colour].warped(box.corners, (side, side))


def _measured(block: Block, path: Path, believed: Array | None = None) -> tuple[Array, Array]:
    (heights, measured), (colour, _) = read_heights(path), read_colour(path, BLOCK_CELLS)
    measured = measured if believed is None else measured & (heights == believed)
    return np.column_stack([block.xy(np.arange(BLOCK_CELLS) + 0.5)[measured], heights[measured]]), colour[measured]


def write_ortho(frame: SiteFrame, layers: Layers, out: Path) -> None:
    write_colours(frame, layers.blocks, layers.colours, out)


def write_dsm(frame: SiteFrame, layers: Layers, out: Path) -> None:
    write_heights(frame, layers.blocks, layers.heights, out)


def write_cloud(frame: SiteFrame, layers: Layers, out: Path) -> None:
    write_points(frame, layers.points(), out)
