"""Semi-global matching (Hirschmueller 2008) of a rectified pair, along paths from the left, the right and above.

OpenCV's solves every pixel, and the live map wants one in four. The loops over disparities have no branch, and keep to
16 bits, so that they run on whole vectors.
"""

import cv2
import numpy as np

from processing.arrays import Array, inlined, kernel

_REACH = 2
"""A node's window has this many pixels on each side of it."""
_STEEPEST, _SLOPE, _SHADE = 63, 0.6, 0.5
_SMALL_STEP, _LARGE_STEP = 200, 1200
"""What a path pays where its disparity changes by one, and by more. Dearer steps would smooth small roofs away."""
_NEVER = 15_000
"""More than any path costs. The sum of three paths must fit in 16 bits."""
_I, _U = np.int16, np.uint64


def semi_global(left: Array, right: Array, count: int, step: int, lead: float, speckle_nodes: int) -> Array:
    """The disparity at every `step`th pixel of `left`, or NaN. The first `count` columns have none.

    The best must cost less than any other by the share `lead`, and lie in a patch of `speckle_nodes` like it.
    """
    sixteenths = _search(_looks(left), np.ascontiguousarray(_looks(right)[:, ::-1]), count, step, lead)
    cv2.filterSpeckles(sixteenths, 0, speckle_nodes, 16 * step)
    return np.where(sixteenths > 0, sixteenths / np.float32(16), np.float32(np.nan))


def _looks(grey: Array) -> Array:
    """What is compared: slopes, which are sharp on the ground, and shades, which are all that matches among leaves."""
    slopes = cv2.Sobel(grey, cv2.CV_16S, 1, 0).clip(-_STEEPEST, _STEEPEST)
    return np.pad(cv2.addWeighted(slopes, _SLOPE, grey, _SHADE, 0, dtype=cv2.CV_16S), _REACH, "edge")


@kernel
def _search(left: Array, mirrored: Array, count: int, step: int, lead: float) -> Array:
    rows, nodes = (left.shape[0] - 2 * _REACH - 1) // step + 1, (left.shape[1] - 2 * _REACH - 1) // step + 1
    found, first = np.zeros((rows, nodes), _I), (count - 1) // step + 1
    strips, costs, totals = np.empty((8, count), _I), np.empty((nodes, count), _I), np.empty((nodes, count), _I)
    # A path's costs have a guard at each end. It has two rows of them, for the last node and for this one.
    down, along = np.full((2 * nodes, count + 2), _NEVER, _I), np.full((2, count + 2), _NEVER, _I)
    least_down, claims = np.full(nodes, _NEVER, _I), np.empty((nodes, 2), np.int32)
    for row in range(rows):
        along[:], least, x, claims[:] = _NEVER, _I(_NEVER), first * step, 3 * _NEVER
        for node in range(first, nodes):
            while x <= node * step + 2 * _REACH:
                _strip(left, mirrored, row * step, x, strips)
                x += 1
            _window(strips, x, costs, node)
            least = _advance(along, node % 2, least, costs, node)
            least_down[node] = _advance(down, 2 * node + row % 2, least_down[node], costs, node)
            for d in range(_U(count)):
                totals[_U(node), d] = along[_U(node % 2), d + _U(1)] + down[_U(2 * node + row % 2), d + _U(1)]
        along[:], least = _NEVER, _I(_NEVER)
        for node in range(nodes - 1, first - 1, -1):
            least = _advance(along, node % 2, least, costs, node)
            lowest, found[row, node] = _best(totals, node, along, lead)
            theirs = node - (found[row, node] + 8 * step) // (16 * step)
            if found[row, node] and lowest < claims[theirs, 0]:
                claims[theirs, 0], claims[theirs, 1] = lowest, found[row, node]
        # Of the nodes that match one place in the other photo, all but the best are hidden there.
        for node in range(first, nodes):
            if abs(claims[node - (found[row, node] + 8 * step) // (16 * step), 1] - found[row, node]) > 24 * step:
                found[row, node] = 0
    return found


@inlined
def _strip(left: Array, mirrored: Array, top: int, x: int, strips: Array) -> None:
    """The cost of one column of a window, kept with the last few."""
    y, start = _U(top), _U(left.shape[1] - 1 - x)
    own = left[top, x], left[top + 1, x], left[top + 2, x], left[top + 3, x], left[top + 4, x]
    for d in range(_U(strips.shape[1])):
        total = _I(0)
        for line in range(2 * _REACH + 1):
            total = _I(total + abs(_I(own[line] - mirrored[y + _U(line), start + d])))
        strips[_U(x % 8), d] = total


@inlined
def _window(strips: Array, end: int, costs: Array, node: int) -> None:
    for d in range(_U(strips.shape[1])):
        total = _I(0)
        for back in range(1, 2 * _REACH + 2):
            total = _I(total + strips[_U((end - back) & 7), d])
        costs[_U(node), d] = total


@inlined
def _advance(path: Array, row: int, least: np.int16, costs: Array, node: int) -> np.int16:
    """Fill one of a pair of rows from the other, whose lowest is `least`. Returns the new lowest."""
    now, last, jump, lowest = _U(row), _U(row ^ 1), _I(least + _LARGE_STEP), _I(_NEVER)
    for d in range(_U(costs.shape[1])):
        beside = _I(min(path[last, d], path[last, d + _U(2)]) + _SMALL_STEP)
        path[now, d + _U(1)] = cost = _I(costs[_U(node), d] + min(path[last, d + _U(1)], beside, jump) - least)
        lowest = min(lowest, cost)
    return lowest


@inlined
def _best(totals: Array, node: int, along: Array, lead: float) -> tuple[np.int16, int]:
    """With the last path added: the lowest cost, and its disparity in sixteenths, which is 0 if it is in doubt."""
    count, lowest, at, rivals = totals.shape[1], _I(2 * _NEVER), _I(0), _I(0)
    for d in range(_U(count)):
        totals[_U(node), d] = total = _I(totals[_U(node), d] + along[_U(node % 2), d + _U(1)])
        lowest = min(lowest, total)
    close = _I(lowest / (1 - lead))
    for d in range(_U(count)):
        at, rivals = max(at, _I(_I(d) * (totals[_U(node), d] == lowest))), _I(rivals + (totals[_U(node), d] <= close))
    if not 0 < at < count - 1:
        return lowest, 0
    before, after = totals[node, at - 1], totals[node, at + 1]
    if rivals > 1 + (before <= close) + (after <= close):
        return lowest, 0
    return lowest, int(16 * at + 8 * (before - after) / (before + after - 2 * lowest) + 0.5)
