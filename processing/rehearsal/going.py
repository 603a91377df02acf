"""How fast a person on foot crosses each cell, and the best way between two points."""

import heapq
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
import shapely

from processing.arrays import Array, inlined, kernel
from processing.errors import OverflightError
from processing.rehearsal.field import Field, touched
from processing.rehearsal.sight import FOLIAGE, SEEN, UNKNOWN
from processing.scene.classes import Class
from processing.scene.grid import Grid, larger_than, nearest
from processing.scene.ground import steepness

_CELL_M, _MOST_CELLS = 0.5, 1200
_CLEAR_M, _NUDGE_M = 0.25, 3.0
_STEEPEST = np.tan(np.radians(40))
_SLOWNESS = {Class.ROAD: 1.0, Class.LOW_VEGETATION: 1.5, Class.HIGH_VEGETATION: 1.8, Class.MEDIUM_VEGETATION: 3.5}
_OPEN_SLOWNESS = 1.25
"""Times the time on a road."""
_EXPOSURE = {SEEN: 40.0, UNKNOWN: 40.0, FOLIAGE: 4.0}
"""On the least visible route, a second there is worth so many in hiding."""
_STRAIGHTER = 1.03
"""A straight leg may cost this much more than the way that it replaces, for few legs are easier to follow."""
_STEPS = np.array([(r, c) for r in range(-2, 3) for c in range(-2, 3) if np.gcd(r, c) == 1])
BARS = "", "a building", "an obstacle", "water", "a steep slope", "unmapped ground"


@inlined
def _seconds_a_metre(slope: float) -> float:
    """Tobler's hiking function: 5 km/h on the level, and fastest a little downhill."""
    return 0.6 * np.exp(3.5 * abs(slope + 0.05))


def seconds_a_metre(slopes: Array) -> Array:
    return _seconds_a_metre.py_func(slopes)  # type: ignore[attr-defined]


@dataclass(frozen=True, eq=False)
class Going:
    field: Field
    grid: Grid
    heights: Array
    slowness: Array
    bars: Array
    """What stops a person in each cell, as an index of `BARS`."""

    @classmethod
    def of(cls, field: Field) -> "Going":
        longest_m = max(field.grid.shape) * field.grid.cell_m
        grid = Grid.over(
            field.grid.bounds, max(field.grid.cell_m, _CELL_M * np.ceil(longest_m / _CELL_M / _MOST_CELLS))
        )
        grid = grid.widened(2)
        heights, classes = (field.at(each, grid.middles()) for each in (field.ground, field.classes))
        mapped, size = np.isfinite(heights), grid.cells(1.5) | 1
        heights = cv2.blur(nearest(heights, mapped).astype(np.float32), (size, size))
        steep = larger_than(steepness(heights, grid.cell_m) > _STEEPEST, 1 / grid.cell_m**2)
        built, things = (
            touched(grid, shapely.buffer(each, _CLEAR_M, quad_segs=2)) for each in (field.buildings, field.obstacles)
        )
        bars = np.select([~mapped, built, things, classes == Class.WATER, steep], [5, 1, 2, 3, 4]).astype(np.uint8)
        slowness = np.select([classes == kind for kind in _SLOWNESS], list(_SLOWNESS.values()), _OPEN_SLOWNESS)
        return cls(field, grid, heights, slowness.astype(np.float32), bars)

    def way_through(self, stops: Array, shed: Array | None = None) -> Array:
        """The quickest way through each stop in turn; or, given a viewshed, the least visible."""
        costs = np.where(self.bars > 0, np.inf, self.slowness).astype(np.float32)
        if shed is not None:
            verdicts = shed.ravel()[self.field.grid.keys(self.grid.middles())]
            # With a margin, for nobody walks a line to the half metre.
            costs *= cv2.dilate(
                np.select([verdicts == v for v in _EXPOSURE], list(_EXPOSURE.values()), 1), np.ones((3, 3))
            )
        names = ["The start", *(f"Point {number}" for number in range(2, len(stops))), "The end"]
        cells, corners = [self._standing(xy, name) for xy, name in zip(stops, names, strict=True)], list[int]()
        for (start, end), name in zip(pairwise(cells), names[1:], strict=True):
            path, spent = _search(costs, self.heights, self.grid.cell_m, start, end, _STEPS)
            if not len(path):
                raise OverflightError(f"{name} cannot be reached: walls, water, steep or unmapped ground cut it off.")
            corners += path[_straightened(costs, self.heights, self.grid.cell_m, path, spent)].tolist()[bool(corners) :]
        return self.grid.xy(*np.unravel_index(corners * (1 + (len(corners) < 2)), self.grid.shape))

    def _standing(self, xy: Array, called: str) -> int:
        """Its cell, or a free one a step away."""
        self.field.require_mapped(xy, called)
        if shapely.contains_xy(self.field.buildings, *xy).any():
            raise OverflightError(f"{called} is inside a building. Move it outside.")
        part = Grid.over((*(xy - _NUDGE_M), *(xy + _NUDGE_M)), self.grid.cell_m).within(self.grid)
        free = part.middles()[self.bars[self.grid.window(part)] == 0]
        ways = shapely.linestrings(np.stack([np.broadcast_to(xy, free.shape), free], axis=1))
        things = self.field.obstacles[~shapely.intersects_xy(self.field.obstacles, *xy)]
        free = free[~shapely.intersects(ways[:, None], np.append(self.field.buildings, things)).any(axis=1)]
        if not len(free):
            what = BARS[self.bars.ravel()[self.grid.keys(xy)]]
            raise OverflightError(f"{called} cannot be stood on, for {what}. Move it to open ground.")
        return int(self.grid.keys(free[np.linalg.norm(free - xy, axis=1).argmin()]))


@kernel
def _search(costs: Array, heights: Array, cell_m: float, start: int, end: int, steps: Array) -> tuple[Array, Array]:
    """A* in 16 directions: the cells of the way, and the cost to each. The grid's rim is barred."""
    columns, flat, levels = costs.shape[1], costs.ravel(), heights.ravel()
    spent, before = np.full(len(flat), np.inf), np.full(len(flat), -1, np.int32)
    done, queue, spent[start] = np.zeros(len(flat), np.bool_), [(0.0, start)], 0.0
    lengths_m = cell_m * np.sqrt(steps[:, 0] ** 2 + steps[:, 1] ** 2)
    while queue and not done[end]:
        here = heapq.heappop(queue)[1]
        if done[here]:
            continue
        done[here] = True
        for step in range(len(steps)):
            down, right = steps[step, 0], steps[step, 1]
            there = here + down * columns + right
            if done[there]:
                continue
            # The two cells that a slanting step passes between.
            one = flat[here + np.sign(down) * columns + int(right / 2)]
            other = flat[here + int(down / 2) * columns + np.sign(right)]
            slowness = (flat[here] + flat[there] + one + other) / 4
            cost = spent[here] + lengths_m[step] * slowness * _seconds_a_metre(
                (levels[there] - levels[here]) / lengths_m[step]
            )
            if cost < spent[there]:
                spent[there], before[there] = cost, here
                left_m = cell_m * np.hypot(there // columns - end // columns, there % columns - end % columns)
                heapq.heappush(queue, (cost + 0.6 * left_m, there))
    path = [end] if done[end] else [end][:0]
    while path and path[-1] != start:
        path.append(before[path[-1]])
    cells = np.array(path[::-1])
    return cells, spent[cells]


@kernel
def _straightened(costs: Array, heights: Array, cell_m: float, path: Array, spent: Array) -> Array:
    """The indices of the corners that are kept: from each, the furthest that a straight leg reaches cheaply enough."""
    columns, kept = costs.shape[1], [0]
    while kept[-1] < len(path) - 1:
        start, best, misses = kept[-1], kept[-1] + 1, 0
        row, column = divmod(path[start], columns)
        for end in range(start + 2, len(path)):
            down, right = path[end] // columns - row, path[end] % columns - column
            count = int(3 * np.hypot(down, right))
            step_m, cost, level = cell_m * np.hypot(down, right) / count, 0.0, heights[row, column]
            for at in range(1, count + 1):
                y, x = row + down * at / count, column + right * at / count
                r, c, v, u = int(y), int(x), y % 1, x % 1
                now = (heights[r, c] * (1 - u) + heights[r, c + 1] * u) * (1 - v)
                now += (heights[r + 1, c] * (1 - u) + heights[r + 1, c + 1] * u) * v
                cost, level = (
                    cost + step_m * costs[int(y + 0.5), int(x + 0.5)] * _seconds_a_metre((now - level) / step_m),
                    now,
                )
            best, misses = (end, 0) if cost <= _STRAIGHTER * (spent[end] - spent[start]) + 1 else (best, misses + 1)
            if misses > 30:
                break
        kept.append(best)
    return np.array(kept)
