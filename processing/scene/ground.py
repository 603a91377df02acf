"""Which of the lowest points are ground. It sees the whole site at once, on cells of a metre or two.

It starts from the progressive morphological filter (Zhang et al. 2003), with the linear thresholds of Pingel et al.
(2013). The thresholds follow the land's own slope. Smooth pieces of surface then overrule it: small ones in pits are
noise, and those with a drop all round are roofs of any size. Last, ground grows back along its own planes, over the
edges of terraces and cliffs that the openings cut off.
"""

import cv2
import numpy as np

from processing.arrays import Array, inlined, kernel
from processing.scene.grid import Grid, closed, grown, mean_by, membrane, nearest, opened

_WIDEST_RADIUS_M = 24.0
_LEAST_STEP_M, _LEAST_SLOPE = 0.1, 0.1
_PIT_M, _PIT_CELLS = 3.0, 12
_WALL_M = 1.5
_WALLED_SHARE = 0.7
_GROWTH_ROUNDS, _GROWTH_CELLS, _GROWTH_M = 3, 4, 0.2


def find_ground(grid: Grid, lowest: Array, known: Array) -> Array:
    """`lowest` holds x, y and z for each cell that is `known`."""
    pieces = _Pieces(lowest, known)
    if (pits := known & _in_pits(lowest[..., 2], pieces)).any():
        pieces = _Pieces(lowest, known := known & ~pits)
    ground = known & ~_proud(grid, lowest[..., 2], known)
    roofs = pieces.walled()[pieces.labels]
    mostly = (mean_by(pieces.labels[known], ground[known], len(pieces.sizes)) >= 0.3)[pieces.labels]
    ground = kept if (kept := ground & mostly & ~roofs).any() else ground
    for _ in range(_GROWTH_ROUNDS):
        ground = _grow(lowest, known & ~roofs, ground, grid.cell_m)
    return ground


def surface_through(grid: Grid, lowest: Array, ground: Array) -> Array:
    """Heights at the cells' middles. On a slope the lowest point lies to one side, so it is carried there."""
    south, east = np.gradient(membrane(lowest[..., 2], ground), grid.cell_m)
    off = grid.middles() - lowest[..., :2]
    return membrane(lowest[..., 2] + east.clip(-1, 1) * off[..., 0] - south.clip(-1, 1) * off[..., 1], ground)


def steepness(heights: Array, cell_m: float) -> Array:
    return np.hypot(*np.gradient(heights, cell_m))


def _proud(grid: Grid, heights: Array, known: Array) -> Array:
    """What some opening cuts off more steeply than the land about it slopes."""
    last, steepest = membrane(heights, known), np.zeros(grid.shape, np.float32)
    for radius in range(1, grid.cells(_WIDEST_RADIUS_M) + 1):
        now = opened(last, radius)
        np.maximum(steepest, (last - now - _LEAST_STEP_M) / (radius * grid.cell_m), out=steepest)
        last = now
    sure = known & (steepest <= 1.5 * _LEAST_SLOPE)
    if not sure.any():
        return ~known
    land = steepness(cv2.GaussianBlur(membrane(heights, sure), (0, 0), 2), grid.cell_m).clip(0, 0.6)
    return steepest > _LEAST_SLOPE + 0.5 * cv2.blur(land, (grid.cells(40) | 1,) * 2)


def _in_pits(heights: Array, pieces: "_Pieces") -> Array:
    """Small pieces far below their neighbours, and below every large piece nearby: a clearing's floor is not.

    Amid smooth land only the very nearest count, for on a slope the rest may be lower still.
    """
    small, everywhere = (pieces.sizes < _PIT_CELLS)[pieces.labels], heights.ravel()[pieces.owners]
    land, amid = np.where(small, np.float32(1e9), everywhere), cv2.blur(small.astype(np.float32), (7, 7)) < 0.15
    floor = np.where(amid, grown(land, -2), grown(land, -12))
    return small & (floor < 1e9) & (heights < np.minimum(closed(everywhere, 4), floor) - _PIT_M)


class _Pieces:
    """The lowest points, joined wherever neighbours have no step between them."""

    def __init__(self, lowest: Array, known: Array) -> None:
        self.owners = nearest(np.arange(known.size, dtype=np.int32).reshape(known.shape), known)
        self.labels, self._heights = _join(lowest.reshape(-1, 3), self.owners), lowest[..., 2].ravel()
        self.sizes = np.bincount(self.labels[known], minlength=self.labels.max() + 1)

    def walled(self) -> Array:
        """Chimneys and branches above a roof do not count against it. The largest piece is the land."""
        across, down = self.labels[:, 1:] != self.labels[:, :-1], self.labels[1:] != self.labels[:-1]
        a = np.append(self.owners[:, 1:][across], self.owners[1:][down])
        b = np.append(self.owners[:, :-1][across], self.owners[:-1][down])
        rises_m, count = self._heights[a] - self._heights[b], len(self.sizes)
        (upper, lower), walls = self.labels.ravel()[np.where(rises_m > 0, (a, b), (b, a))], np.abs(rises_m) > _WALL_M
        counted = ~walls | (self.sizes[upper] > 10)
        border = np.bincount(upper, minlength=count) + np.bincount(lower[counted], minlength=count)
        drops, inland = np.bincount(upper[walls], minlength=count), np.ones(count, bool)
        inland[self.labels[[0, -1]]] = inland[self.labels[:, [0, -1]]] = False
        return (drops > _WALLED_SHARE * border) & (inland | (self.sizes < 0.15 * self.sizes.sum()))


@inlined
def _root(parents: Array, cell: int) -> int:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@kernel
def _join(points: Array, owners: Array) -> Array:
    """The piece of each cell's nearest point, counted from 0."""
    (height, width), parents = owners.shape, np.arange(owners.size)
    for row in range(height):
        for column in range(width):
            a = owners[row, column]
            for b in (owners[max(row - 1, 0), column], owners[row, max(column - 1, 0)]):
                if a != b:
                    apart_m = np.sqrt((points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2)
                    if abs(points[a, 2] - points[b, 2]) < 0.3 + 0.4 * min(apart_m, 3):
                        parents[_root(parents, a)] = _root(parents, b)
    labels, numbers, count = np.empty_like(owners), np.full(owners.size, -1), 0
    for row in range(height):
        for column in range(width):
            root = _root(parents, owners[row, column])
            if numbers[root] < 0:
                numbers[root], count = count, count + 1
            labels[row, column] = numbers[root]
    return labels


@kernel
def _grow(lowest: Array, free: Array, ground: Array, cell_m: float) -> Array:
    """Adds each point that is not above the plane of the ground beside it. Ground beyond a step has no say."""
    height, width = ground.shape
    result = ground.copy()
    for row in range(height):
        for column in range(width):
            if ground[row, column] or not free[row, column]:
                continue
            count = 0
            total = sx = sy = sz = xx = xy = yy = xz = yz = 0.0
            for i in range(max(0, row - _GROWTH_CELLS), min(height, row + _GROWTH_CELLS + 1)):
                for j in range(max(0, column - _GROWTH_CELLS), min(width, column + _GROWTH_CELLS + 1)):
                    if ground[i, j]:
                        x, y = lowest[i, j, 0] - lowest[row, column, 0], lowest[i, j, 1] - lowest[row, column, 1]
                        z, apart = lowest[i, j, 2] - lowest[row, column, 2], x * x + y * y
                        if abs(z) <= 0.3 + np.sqrt(apart):
                            weight, count = 1 / (apart + cell_m**2), count + 1
                            total, sx, sy, sz = total + weight, sx + weight * x, sy + weight * y, sz + weight * z
                            xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
                            xz, yz = xz + weight * x * z, yz + weight * y * z
            if count >= 4:
                sx, sy, sz = sx / total, sy / total, sz / total
                xx, xy, yy = xx / total - sx * sx + 0.02, xy / total - sx * sy, yy / total - sy * sy + 0.02
                xz, yz = xz / total - sx * sz, yz / total - sy * sz
                rise = (sx * (xz * yy - yz * xy) + sy * (yz * xx - xz * xy)) / (xx * yy - xy * xy)
                result[row, column] = rise - sz < _GROWTH_M
    return result
