"""The order in which to fly some paths, and which way round."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from processing.arrays import Array

_MAX_POLISHED = 200
_DETOUR = 2.0
"""A guess at how much longer a way is that must go round a zone."""
_GAIN_M = 0.1


def nearest_first(paths: list[Array], reversible: bool, outermost: int) -> list[list[Array]]:
    """Tours that always take the nearest path next: one from each end of the first path and of path `outermost`."""
    ends = _ends(paths)
    spots, tours = ends[:, 0] + 1j * ends[:, 1], []
    for end in sorted({0, 2 * outermost} | ({1, 2 * outermost + 1} if reversible else set())):
        left, order = spots.copy(), []
        if not reversible:
            left[1::2] = np.inf
        for _ in paths:
            order.append(end)
            left[end] = left[end ^ 1] = np.inf
            end = int(abs(left - spots[end ^ 1]).argmin())
        tours.append(_flown(paths, order))
    return tours


def polished(paths: list[Array], start: Array, finish: Array, blocked: Callable[[Array, Array], Array]) -> list[Array]:
    """2-opt: fly a stretch of the tour backwards for as long as that shortens the ways between the paths."""
    if not 1 < len(paths) <= _MAX_POLISHED:
        return paths
    ends = np.vstack([_ends(paths), start, finish])
    costs = cdist(ends, ends)
    one, other = np.triu_indices(len(ends), 1)
    costs[one, other] *= np.where(blocked(ends[one], ends[other]), _DETOUR, 1)
    costs[other, one] = costs[one, other]
    order = 2 * np.arange(len(paths))
    while True:
        before, after = np.append(len(ends) - 2, order[:-1] ^ 1), np.append(order[1:], len(ends) - 1)
        now = costs[before, order][:, None] + costs[order ^ 1, after]
        gains = np.triu(now - costs[before[:, None], order ^ 1] - costs[order[:, None], after])
        first, last = divmod(int(gains.argmax()), len(order))
        if gains[first, last] < _GAIN_M:
            return _flown(paths, order.tolist())
        order[first : last + 1] = order[first : last + 1][::-1] ^ 1


def _ends(paths: list[Array]) -> Array:
    """Path n starts at 2n and ends at 2n + 1."""
    return np.array([path[end] for path in paths for end in (0, -1)])


def _flown(paths: list[Array], order: list[int]) -> list[Array]:
    return [paths[end // 2][:: -1 if end % 2 else 1] for end in order]
