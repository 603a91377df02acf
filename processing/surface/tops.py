"""The tops of a block's surface, for keeping an aircraft clear of them."""

import numpy as np

from processing.arrays import Array
from processing.surface.grid import BLOCK_CELLS, Block


def highest_points(block: Block, heights: Array, measured: Array, cell_m: float) -> Array:
    """x, y and z of the highest point in each square that has one, of a grid of `cell_m` from the frame's origin."""
    xy = block.xy(np.arange(BLOCK_CELLS) + 0.5)
    columns, rows = np.floor(xy[0, :, 0] / cell_m), np.floor(xy[:, 0, 1] / cell_m)
    left, top = (np.flatnonzero(np.diff(steps, prepend=np.nan)) for steps in (columns, rows))
    tops = np.fmax.reduceat(np.fmax.reduceat(heights, top, axis=0), left, axis=1)
    return np.dstack([xy[top][:, left], tops])[np.isfinite(tops)]
