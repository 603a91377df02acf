"""One photo for each cell, with few seams, which run where the photos on either side look alike.

This is a Markov random field, solved by sweeps of min-sum belief propagation (Tappen and Freeman 2003).
"""

import numpy as np

from processing.arrays import Array, kernel
from processing.texture.candidates import Candidates

_ROUNDS = 2
_SEAM_COST, _COST_PER_LEVEL, _MOST_LEVELS = 0.8, 0.04, 120.0
"""For each cell's length of seam, in the units of a candidate's cost. Levels are summed over red, green and blue."""
_JOINED_CELLS = 4.0
"""Cells further apart than this in space lie across a roof's edge or on two charts, where a seam is free."""


def choose(found: Candidates, points: Array, cell_m: float) -> Array:
    """For each cell, the place among its candidates of the chosen one."""
    beliefs, messages = found.costs.copy(), np.zeros((4, *found.costs.shape), np.float32)
    for _ in range(_ROUNDS):
        for way, (down, across) in enumerate([(0, 1), (0, -1), (1, 0), (-1, 0)]):
            sent, returned = messages[way], messages[way ^ 1]
            _sweep(found.views, found.colours, points, _JOINED_CELLS * cell_m, down, across, beliefs, sent, returned)
    return beliefs.argmin(axis=-1)


@kernel
def _sweep(
    views: Array,
    colours: Array,
    points: Array,
    joined_m: float,
    down: int,
    across: int,
    beliefs: Array,
    sent: Array,
    returned: Array,
) -> None:
    """Pass messages one way, each cell (r, c) to the next. A message is kept at the cell that it reaches."""
    height, width, kept = views.shape
    message = np.empty(kept, np.float32)
    for i in range(abs(down), height):
        row = height - 1 - i if down < 0 else i
        for j in range(abs(across), width):
            column = width - 1 - j if across < 0 else j
            r, c, squared = row - down, column - across, 0.0
            for axis in range(3):
                squared += (points[row, column, axis] - points[r, c, axis]) ** 2
            if views[r, c, 0] < 0 or views[row, column, 1] < 0 or not squared < joined_m**2:
                continue
            least = np.inf
            for to in range(kept):
                best = np.inf
                for source in range(kept):
                    cost = beliefs[r, c, source] - returned[r, c, source]
                    if views[r, c, source] != views[row, column, to]:
                        if cost + _SEAM_COST >= best:
                            continue
                        levels = 0.0
                        for band in range(3):
                            levels += abs(colours[r, c, source, band] - colours[row, column, to, band])
                        cost += _SEAM_COST + _COST_PER_LEVEL * min(levels, _MOST_LEVELS)
                    best = min(best, cost)
                message[to], least = best, min(least, best)
            for to in range(kept):
                beliefs[row, column, to] += message[to] - least - sent[row, column, to]
                sent[row, column, to] = message[to] - least
