"""Rays against triangles, through a bounding volume hierarchy.

The tree is split by the binned surface area heuristic (Wald 2007). Rays go down it in packets, so that each box and
each triangle is tested against many rays at once by the processor's vector instructions (Wald and others 2001).
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from processing.arrays import Array, inlined, kernel

PACKET = 64
_LEAF = 4
_BINS = 12
_MAX_DEPTH = 64
_OVERLAP = np.float32(1e-4)
"""Each triangle is widened by this share of itself, so that no ray slips between two by rounding."""
_ZERO, _ONE = np.float32(0), np.float32(1)
_X, _Y, _Z, _DX, _DY, _DZ, _PER_X, _PER_Y, _PER_Z, _REACH = range(0, 10 * PACKET, PACKET)
"""Where each quantity starts in a packet. With fixed offsets in one array, the compiler can vectorise."""


class Bvh:
    """Both sides of a triangle are solid. Sums are in single precision about the middle, so UTM coordinates will do.

    Origins, directions and reaches broadcast against each other, and distances are in multiples of the direction.
    Say `coherent` when each run of `PACKET` rays keeps close together, as those of 8 x 8 pixels do: the answer is the
    same and comes several times sooner.
    """

    def __init__(self, triangles: ArrayLike) -> None:
        corners = np.asarray(triangles).reshape(-1, 3, 3)
        self._middle = corners[:, 0].mean(axis=0, dtype=float).round() if len(corners) else np.zeros(3)
        corners = (corners - self._middle.astype(corners.dtype)).astype(np.float32, copy=False)
        first, second, third = corners.swapaxes(0, 1)
        low, high = np.minimum(np.minimum(first, second), third), np.maximum(np.maximum(first, second), third)
        # A box of no thickness could be missed by rounding.
        slack = np.float32(1e-6) * max(-low.min(initial=0), high.max(initial=0))
        boxes, links, self._order = _build(np.hstack([low - slack, high + slack]))
        self._boxes, self._links, self._corners = boxes.copy(), links.copy(), corners[self._order]

    def first_hits(
        self, origins: ArrayLike, directions: ArrayLike, reach: ArrayLike = np.inf, coherent: bool = False
    ) -> tuple[Array, Array]:
        """The distance to the nearest triangle within reach, and its index; or infinity and -1."""
        return self._cast(origins, directions, reach, coherent, False)

    def any_hits(
        self, origins: ArrayLike, directions: ArrayLike, reach: ArrayLike = np.inf, coherent: bool = False
    ) -> Array:
        """Whether anything lies within reach."""
        return self._cast(origins, directions, reach, coherent, True)[1] >= 0

    def _cast(
        self, origins: ArrayLike, directions: ArrayLike, reach: ArrayLike, coherent: bool, any_will_do: bool
    ) -> tuple[Array, Array]:
        given = [np.asarray(each, float) for each in (origins, directions, np.expand_dims(reach, -1))]
        shape = np.broadcast_shapes(*(each.shape[:-1] for each in given))
        distances, hits = np.full(shape, np.inf, np.float32), np.full(shape, -1, np.int32)
        if len(self._order):
            rows = _rows(given[0], shape), _rows(given[1], shape), _rows(given[2], shape)
            tree = self._boxes, self._links, self._corners, self._order, self._middle
            _trace(*tree, *rows, PACKET if coherent else 1, any_will_do, distances.reshape(-1), hits.reshape(-1))
        return distances, hits


def _rows(values: Array, shape: tuple[int, ...]) -> Array:
    """A row for each ray, or just one if they all share it."""
    width = values.shape[-1]
    if values.size != width and values.shape[:-1] != shape:
        values = np.broadcast_to(values, (*shape, width))
    return np.require(values.reshape(-1, width), requirements=("C", "W"))


@kernel
def _build(items: Array) -> tuple[Array, Array, Array]:
    """From each triangle's box, which are sorted in place: the nodes' boxes and links, and the triangles' order.

    A leaf's link is its first triangle and their count. A branch's is the first of its two children, and -1 - its axis.
    """
    order = np.arange(len(items)).astype(np.int32)
    boxes, links = np.empty((2 * len(items) + 1, 6), np.float32), np.empty((2 * len(items) + 1, 2), np.int32)
    bins, counts = np.empty((2 * _BINS, 6), np.float32), np.empty(_BINS, np.int64)
    used, pending = 1, [(0, 0, len(items), 0)]
    while pending:
        node, start, end, depth = pending.pop()
        _empty(boxes, node)
        for item in range(start, end):
            _grow(boxes, node, items, item)
        if end - start <= _LEAF or depth == _MAX_DEPTH - 1:
            links[node, 0], links[node, 1] = start, end - start
            continue
        least, axis, cut = np.inf, 0, 0.0
        for other in range(3):
            cost, at = _best_cut(items, start, end, other, bins, counts)
            if cost < least:
                least, axis, cut = cost, other, at
        middle = _part(items, order, start, end, axis, cut)
        if not start < middle < end:  # Their centres coincide.
            middle = (start + end) // 2
        links[node, 0], links[node, 1] = used, -1 - axis
        pending.append((used, start, middle, depth + 1))
        pending.append((used + 1, middle, end, depth + 1))
        used += 2
    return boxes[:used], links[:used], order


@kernel
def _best_cut(items: Array, start: int, end: int, axis: int, bins: Array, counts: Array) -> tuple[float, float]:
    """The least sum of the two sides' areas times their counts, and twice the coordinate that parts them so."""
    low, high = np.inf, -np.inf
    for item in range(start, end):
        centre = items[item, axis] + items[item, axis + 3]
        low, high = min(low, centre), max(high, centre)
    if not high > low:
        return np.inf, 0.0
    scale = 0.999 * _BINS / (high - low)
    for slot in range(_BINS):
        _empty(bins, slot)
        counts[slot] = 0
    for item in range(start, end):
        slot = min(max(int((items[item, axis] + items[item, axis + 3] - low) * scale), 0), _BINS - 1)
        _grow(bins, slot, items, item)
        counts[slot] += 1
    for slot in range(_BINS - 1, -1, -1):  # The second half of `bins` gathers each bin with all those after it.
        _empty(bins, _BINS + slot)
        _grow(bins, _BINS + slot, bins, slot)
        _grow(bins, _BINS + slot, bins, _BINS + min(slot + 1, _BINS - 1))
    least, cut, before = np.inf, 1, 0
    for slot in range(1, _BINS):
        _grow(bins, 0, bins, slot - 1)
        before += counts[slot - 1]
        cost = before * _area(bins, 0) + (end - start - before) * _area(bins, _BINS + slot)
        if cost < least:
            least, cut = cost, slot
    return least, low + cut / scale


@kernel
def _part(items: Array, order: Array, start: int, end: int, axis: int, cut: float) -> int:
    """Put the items before the cut first, and return where the others start."""
    middle = start
    for item in range(start, end):
        if items[item, axis] + items[item, axis + 3] < cut:
            for side in range(6):
                items[item, side], items[middle, side] = items[middle, side], items[item, side]
            order[item], order[middle] = order[middle], order[item]
            middle += 1
    return middle


@inlined
def _empty(boxes: Array, row: int) -> None:
    for axis in range(3):
        boxes[row, axis], boxes[row, axis + 3] = np.inf, -np.inf


@inlined
def _grow(boxes: Array, row: int, others: Array, other: int) -> None:
    for axis in range(3):
        boxes[row, axis] = min(boxes[row, axis], others[other, axis])
        boxes[row, axis + 3] = max(boxes[row, axis + 3], others[other, axis + 3])


@inlined
def _area(boxes: Array, row: int) -> float:
    x, y, z = boxes[row, 3] - boxes[row, 0], boxes[row, 4] - boxes[row, 1], boxes[row, 5] - boxes[row, 2]
    return x * y + y * z + z * x


@kernel
def _trace(
    boxes: Array,
    links: Array,
    corners: Array,
    order: Array,
    middle: Array,
    origins: Array,
    directions: Array,
    reaches: Array,
    together: int,
    any_will_do: bool,
    distances: Array,
    hits: Array,
) -> None:
    rays, found, stack = np.empty(10 * PACKET, np.float32), np.empty(PACKET, np.int32), np.empty(_MAX_DEPTH, np.int64)
    for start in range(0, len(hits), together):
        count = min(together, len(hits) - start)
        for i in range(count):
            for axis in range(3):
                rays[_X + axis * PACKET + i] = origins[min(start + i, len(origins) - 1), axis] - middle[axis]
                rays[_DX + axis * PACKET + i] = directions[min(start + i, len(directions) - 1), axis]
            rays[_REACH + i], found[i] = reaches[min(start + i, len(reaches) - 1), 0], -1
        for axis in range(3):
            for i in range(count):
                step = rays[_DX + axis * PACKET + i]
                rays[_PER_X + axis * PACKET + i] = _ONE / step if step != 0 else np.float32(1e30)
        stack[0], waiting, typical = 0, 1, count * 9 // 16
        while waiting:
            waiting -= 1
            node = stack[waiting]
            # One ray's yes settles it, and in a tight packet the middle ray nearly always speaks for all.
            if not (_enters(boxes, node, rays, typical, 1) or _enters(boxes, node, rays, 0, count)):
                continue
            first, size = links[node, 0], links[node, 1]
            for triangle in range(first, first + size):
                _strike(corners, triangle, rays, count, any_will_do, found)
            if size < 0:  # The nearer child is tried first, so that its hits cut the rays short.
                backward = int(rays[_DX + (-1 - size) * PACKET] < 0)
                stack[waiting], stack[waiting + 1] = first + 1 - backward, first + backward
                waiting += 2
        for i in range(count):
            if found[i] >= 0:
                distances[start + i], hits[start + i] = rays[_REACH + i], order[found[i]]


@inlined
def _enters(boxes: Array, node: int, rays: Array, first: int, count: int) -> bool:
    """Whether any of these rays is between all three pairs of the box's faces at once."""
    west, south, bottom = boxes[node, 0], boxes[node, 1], boxes[node, 2]
    east, north, top = boxes[node, 3], boxes[node, 4], boxes[node, 5]
    entered = False
    for after in range(count):
        i = (first & (PACKET - 1)) + after  # The mask shows the compiler that no index is negative.
        x0, x1 = (west - rays[_X + i]) * rays[_PER_X + i], (east - rays[_X + i]) * rays[_PER_X + i]
        y0, y1 = (south - rays[_Y + i]) * rays[_PER_Y + i], (north - rays[_Y + i]) * rays[_PER_Y + i]
        z0, z1 = (bottom - rays[_Z + i]) * rays[_PER_Z + i], (top - rays[_Z + i]) * rays[_PER_Z + i]
        enter = _more(_more(_less(x0, x1), _less(y0, y1)), _more(_less(z0, z1), _ZERO))
        leave = _less(_less(_more(x0, x1), _more(y0, y1)), _less(_more(z0, z1), rays[_REACH + i]))
        entered |= enter <= leave
    return entered


@kernel
def _less(a: Any, b: Any) -> Any:
    """One instruction, where `min` spends several on NaN."""
    return a if a < b else b


@kernel
def _more(a: Any, b: Any) -> Any:
    return a if a > b else b


@inlined
def _strike(corners: Array, triangle: int, rays: Array, count: int, any_will_do: bool, found: Array) -> None:
    """Cut short the rays that meet a triangle, solving origin + t * direction = corner + u * a + v * b by Cramer."""
    x, y, z = corners[triangle, 0, 0], corners[triangle, 0, 1], corners[triangle, 0, 2]
    ax, ay, az = corners[triangle, 1, 0] - x, corners[triangle, 1, 1] - y, corners[triangle, 1, 2] - z
    bx, by, bz = corners[triangle, 2, 0] - x, corners[triangle, 2, 1] - y, corners[triangle, 2, 2] - z
    nx, ny, nz = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    for i in range(count):
        cx, cy, cz = x - rays[_X + i], y - rays[_Y + i], z - rays[_Z + i]
        dx, dy, dz = rays[_DX + i], rays[_DY + i], rays[_DZ + i]
        rx, ry, rz = cy * dz - cz * dy, cz * dx - cx * dz, cx * dy - cy * dx
        scale = _ONE / (nx * dx + ny * dy + nz * dz)
        u, v = (rx * bx + ry * by + rz * bz) * scale, -(rx * ax + ry * ay + rz * az) * scale
        t = (nx * cx + ny * cy + nz * cz) * scale
        hit = (u >= -_OVERLAP) & (v >= -_OVERLAP) & (u + v <= _ONE + _OVERLAP) & (t > _ZERO) & (t < rays[_REACH + i])
        rays[_REACH + i] = (-_ONE if any_will_do else t) if hit else rays[_REACH + i]
        found[i] = triangle if hit else found[i]
