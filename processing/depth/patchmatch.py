"""One sweep of PatchMatch (Bleyer et al. 2011), with views chosen for each node (Schoenberger et al. 2016).

A node is a ray of a coarse lattice over the photo. Its plane is four numbers: a unit normal, and the range on the ray.
"""

import math
from typing import NamedTuple

import numpy as np

from processing.arrays import Array, inlined, kernel
from processing.depth.patches import SIDE, Vector, dot, eye_for, learn, likeness, moved, scaled, unit, window_of

_VIEWS_PER_NODE = 3
_LEAST_FACING = 0.12
_LEAST_LIKENESS = 0.2
_SMOOTHNESS = 0.04
_BORROWED, _TRIALS = 4, 6
"""The trials at a node, in order: the planes of four others, a wild one, and a new tilt."""


class Nodes(NamedTuple):
    origins: Array
    """Of each row's rays."""
    rays: Array
    """With one more row and column than `planes`."""
    planes: Array
    marks: Array
    """Per node: how alike the views are, and the sine of the angle between them."""
    step: float
    """From one sample of a patch to the next, in nodes."""
    nearest_m: float


class _Patch(NamedTuple):
    origin: Vector
    ray: Vector
    right: Vector
    below: Vector
    """How the ray turns from one sample to the next."""
    pattern: Array
    usual: float


@inlined
def _point(nodes: Nodes, row: int, column: int) -> Vector:
    row, column = min(max(row, 0), nodes.planes.shape[0] - 1), min(max(column, 0), nodes.planes.shape[1] - 1)
    origin = nodes.origins[row, 0], nodes.origins[row, 1], nodes.origins[row, 2]
    return moved(origin, np.float64(nodes.planes[row, column, 3]), _at(nodes.rays, row, column))


@inlined
def _at(field: Array, row: int, column: int) -> Vector:
    row, column = min(max(row, 0), field.shape[0] - 1), min(max(column, 0), field.shape[1] - 1)
    return np.float64(field[row, column, 0]), np.float64(field[row, column, 1]), np.float64(field[row, column, 2])


@inlined
def _on_plane(turn: Vector, ray: Vector, normal: Vector, range_m: float) -> Vector:
    """How far a ray's point moves on a plane when the ray turns a little."""
    return scaled(range_m, moved(turn, -dot(normal, turn) / dot(normal, ray), ray))


@inlined
def _random(seed: int, draw: int) -> float:
    """From -1 to 1, by SplitMix64's mixer, so that a node's draws depend on nothing else."""
    bits = np.uint64(seed * 16 + draw) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    return float(np.int32(bits >> np.uint64(32))) / 2**31


@inlined
def _roughness(around: tuple[Vector, ...], point: Vector, normal: Vector, spacing_m: float) -> float:
    total = 0.0
    for other in around:
        total += min(1.0, abs(dot(moved(other, -1.0, point), normal)) / spacing_m)
    return _SMOOTHNESS * total


@inlined
def _trial(
    nodes: Nodes, row: int, column: int, way: int, trial: int, seed: int, normal: Vector, range_m: float
) -> tuple[Vector, float]:
    ray = _at(nodes.rays, row, column)
    chance = _random(seed, 2 * trial), _random(seed, 2 * trial + 1), _random(seed, 15 - trial % 2)
    if trial < _BORROWED:
        far = 3 + 5 * (trial - 2) ** 2 * 2
        down, right = (-way * trial, way * (trial - 1)) if trial < 2 else (int(far * chance[0]), int(far * chance[1]))
        normal = _at(nodes.planes, row + down, column + right)
        origin = nodes.origins[row, 0], nodes.origins[row, 1], nodes.origins[row, 2]
        return normal, dot(moved(_point(nodes, row + down, column + right), -1.0, origin), normal) / dot(ray, normal)
    if trial == _BORROWED:
        # Most things are level or upright.
        normal = (0.0, 0.0, 1.0) if chance[2] > 0 else unit((chance[1] - ray[0], 2 * chance[2] + 1 - ray[1], 0.0))
        return normal, range_m * (1 + 0.6 * chance[0] ** 5) if nodes.nearest_m == 0 else nodes.nearest_m / abs(
            chance[0]
        )
    if seed % 2:
        return unit(moved(normal, 0.4, chance)), range_m
    a = moved(_point(nodes, row + 2, column), -1.0, _point(nodes, row - 2, column))
    b = moved(_point(nodes, row, column + 2), -1.0, _point(nodes, row, column - 2))
    return unit((a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])), range_m


@inlined
def _rank(chosen: Array, index: int, weight: float, alike: float, sine: float, eye: Vector) -> None:
    """Put a view among the best so far, which are in falling order of weight."""
    place = len(chosen) - 1
    while place > 0 and chosen[place - 1, 1] < weight:
        for field in range(chosen.shape[1]):
            chosen[place, field] = chosen[place - 1, field]
        place -= 1
    for field, value in enumerate((float(index), weight, alike, sine, eye[0], eye[1], eye[2])):
        chosen[place, field] = value


@inlined
def _choose(views: Array, pixels: Array, patch: _Patch, normal: Vector, range_m: float, chosen: Array) -> None:
    """Rank the views by their angle and by how well they match now, so that those from which it is hidden drop out."""
    point = moved(patch.origin, range_m, patch.ray)
    across, down = (
        _on_plane(patch.right, patch.ray, normal, range_m),
        _on_plane(patch.below, patch.ray, normal, range_m),
    )
    for place in range(len(chosen)):
        chosen[place, 1] = 0
    for index in range(1, len(views)):
        eye = eye_for(views[index], point)
        offset = moved(point, -1.0, eye)
        window = window_of(views[index], offset, across, down)
        alike = max(_LEAST_LIKENESS, likeness(views[index], pixels, window, patch.pattern, patch.usual))
        sine = math.sqrt(max(1e-9, 1 - dot(offset, patch.ray) ** 2 / dot(offset, offset)))
        _rank(chosen, index, sine / (sine + 0.15) * (1e-4 if math.isnan(window[0]) else alike**3), alike, sine, eye)


@inlined
def _score(
    views: Array, pixels: Array, patch: _Patch, normal: Vector, range_m: float, chosen: Array, to_beat: float
) -> float:
    """The chosen views' mean likeness, given up as soon as it cannot be enough."""
    point, score = moved(patch.origin, range_m, patch.ray), 1.0
    across, down = (
        _on_plane(patch.right, patch.ray, normal, range_m),
        _on_plane(patch.below, patch.ray, normal, range_m),
    )
    for place in range(_VIEWS_PER_NODE):
        if chosen[place, 1] > 0 and score > to_beat:
            view, eye = views[int(chosen[place, 0])], (chosen[place, 4], chosen[place, 5], chosen[place, 6])
            window, found = window_of(view, moved(point, -1.0, eye), across, down), _LEAST_LIKENESS
            score -= chosen[place, 1] * (1 - max(found, likeness(view, pixels, window, patch.pattern, patch.usual)))
    return score


@inlined
def _improve(
    views: Array, pixels: Array, nodes: Nodes, row: int, column: int, way: int, seed: int, pattern: Array, chosen: Array
) -> None:
    ray, normal, point = _at(nodes.rays, row, column), _at(nodes.planes, row, column), _point(nodes, row, column)
    range_m: float = np.float64(nodes.planes[row, column, 3])
    right = scaled(nodes.step, moved(_at(nodes.rays, row, column + 1), -1.0, ray))
    below = scaled(nodes.step, moved(_at(nodes.rays, row + 1, column), -1.0, ray))
    window = window_of(views[0], ray, right, below)
    if math.isnan(window[0]):
        return
    patch = _Patch(moved(point, -range_m, ray), ray, right, below, pattern, learn(views[0], pixels, window, pattern))
    _choose(views, pixels, patch, normal, range_m, chosen)
    total = alike = sine = 0.0
    for place in range(_VIEWS_PER_NODE):
        total += chosen[place, 1]
    for place in range(_VIEWS_PER_NODE):
        chosen[place, 1] /= total
        alike, sine = alike + chosen[place, 1] * chosen[place, 2], sine + chosen[place, 1] * chosen[place, 3]

    around = (
        _point(nodes, row - 2, column),
        _point(nodes, row + 2, column),
        _point(nodes, row, column - 2),
        _point(nodes, row, column + 2),
    )
    sample_m = range_m * math.sqrt(dot(right, right))
    spacing_m, nudge_m = 2 * sample_m / nodes.step, min(0.3 * sample_m / sine, 0.05 * range_m)
    best = alike - _roughness(around, point, normal, spacing_m)
    for trial in range(_TRIALS):
        tilt, tried_m = _trial(nodes, row, column, way, trial, seed, normal, range_m)
        same = abs(tried_m - range_m) < nudge_m and dot(tilt, normal) > 0.995
        if not same and tried_m > 0 and dot(tilt, ray) < -_LEAST_FACING:
            roughness = _roughness(around, moved(patch.origin, tried_m, ray), tilt, spacing_m)
            tried = _score(views, pixels, patch, tilt, tried_m, chosen, best + roughness)
            if tried - roughness > best:
                best, alike, normal, range_m = tried - roughness, tried, tilt, tried_m

    # The top of a parabola along the ray.
    slope, bend = 0.0, 2 * best
    for side in range(-1, 2, 2):
        tried_m = range_m + side * nudge_m
        tried = _score(views, pixels, patch, normal, tried_m, chosen, 0.0)
        tried -= _roughness(around, moved(patch.origin, tried_m, ray), normal, spacing_m)
        slope, bend = slope + side * tried / 2, bend - tried
    range_m += nudge_m * min(1.5, max(-1.5, slope / max(bend, 1e-3)))
    for field, value in enumerate((normal[0], normal[1], normal[2], range_m)):
        nodes.planes[row, column, field] = value
    nodes.marks[row, column, 0], nodes.marks[row, column, 1] = alike, sine


@kernel
def sweep(views: Array, pixels: Array, nodes: Nodes, number: int, hopeless: float, settled: float) -> None:
    """Improve the planes in place. The first view is the nodes' own. Odd sweeps run backwards.

    A node is passed over if its likeness is above `settled`, or if it and the two before it are below `hopeless`.
    """
    pattern, chosen = np.empty((2, SIDE * SIDE), np.float32), np.zeros((_VIEWS_PER_NODE + 1, 7))
    (rows, columns), way, marks = nodes.planes.shape[:2], 1 - number % 2 * 2, nodes.marks
    for count in range(rows * columns):
        row, column = divmod(rows * columns - 1 - count if number % 2 else count, columns)
        before = max(marks[(row - way) % rows, column, 0], marks[row, (column - way) % columns, 0])
        if marks[row, column, 0] <= settled and max(marks[row, column, 0], before) >= hopeless:
            _improve(views, pixels, nodes, row, column, way, count * 65 + number // 2, pattern, chosen)
