"""Where marks put a point on the map, and where the points marked so far put the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from processing.arrays import Array
from processing.poses.picture import Picture
from processing.poses.tracks import intersect

Seen = tuple[Picture, Array]
"""A picture, and a pixel of it."""
_TOLERANCE = 0.004
"""Of a photo's long side. A live map's poses are good to a third of that."""
_LEAST_ANGLE = 0.02
_MOST_PAIRED = 12
_MAP_SIGMA_M = 0.3
_STRETCH = 0.02
"""How far a map that GPS has placed may be out of scale, or turned, in radians."""


@dataclass(frozen=True, eq=False)
class Meeting:
    point: Array | None
    """None unless two marks, in photos taken apart, agree."""
    agreeing: Array
    misses_px: Array


def meet(marks: Sequence[Seen]) -> Meeting:
    """Where the most marks agree. If two pairs disagree with each other and nothing decides, none is believed."""
    count = len(marks)
    unmet = Meeting(None, np.ones(count, bool), np.zeros(count))
    if count < 2:
        return unmet
    origins, rays = map(np.array, zip(*(picture.rays(pixel) for picture, pixel in marks), strict=True))
    limits_px = np.array([_TOLERANCE * picture.camera.size.max() for picture, _ in marks])

    def of(use: Array) -> Meeting:
        if intersect(origins, rays, use, point := np.zeros(3)) <= _LEAST_ANGLE:
            return unmet
        misses_px = np.array([np.linalg.norm(picture.project(point) - pixel) for picture, pixel in marks])
        return Meeting(point, misses_px < limits_px, misses_px)

    whole = of(np.ones(count, bool))
    if whole.agreeing.all():
        return whole
    pairs = (of(np.isin(np.arange(count), pair)) for pair in combinations(range(min(count, _MOST_PAIRED)), 2))
    sides = {tuple(each.agreeing) for each in pairs if each.point is not None and each.agreeing.sum() > 1}
    best = [side for side in sides if sum(side) == max(map(sum, sides))]
    if len(best) != 1:
        return Meeting(None, np.zeros(count, bool), whole.misses_px)
    found = of(np.array(best[0]))
    return Meeting(found.point, np.array(best[0]), found.misses_px)


def on_surface(picture: Picture, pixel: Array, heights_at: Callable[[Array], Array]) -> Array:
    """Where a pixel's ray first meets the surface; or, if it never does, its point at the picture's usual range."""
    origin, ray = picture.rays(pixel)
    usual_m = float(np.median(np.linalg.norm(picture.ties - origin, axis=1)))
    ranges_m = np.geomspace(0.2 * usual_m, 5 * usual_m, 800)
    points = origin + ranges_m[:, None] * ray
    above_m = points[:, 2] - heights_at(points[:, :2])
    if not (first := int(np.argmax(above_m < 0))):
        return origin + usual_m * ray
    return origin + ray * np.interp(0, above_m[[first, first - 1]], ranges_m[[first, first - 1]])


@dataclass(frozen=True, eq=False)
class Offset:
    """Takes a place as it was given to where the map has it. Places are complex: east plus i times north."""

    factor: complex
    shift: complex
    agreeing: Array

    def __call__(self, given: complex) -> complex:
        return self.factor * given + self.shift


def fit_offset(given: Array, mapped: Array, sigmas_m: Array, by_gps: bool) -> Offset | None:
    """From the most points that agree. One will do where GPS has set the scale and the north, and otherwise two."""
    count, sigmas_m = len(given), np.hypot(sigmas_m, _MAP_SIGMA_M)
    if by_gps:
        guesses = [(1 + 0j, first) for first in np.argsort(np.abs(mapped - given))]
    else:
        pairs = combinations(range(min(count, _MOST_PAIRED)), 2)
        apart = [(a, b) for a, b in pairs if abs(given[a] - given[b]) > sigmas_m[a] and mapped[a] != mapped[b]]
        guesses = [((mapped[a] - mapped[b]) / (given[a] - given[b]), a) for a, b in apart]
    if not guesses:
        return None

    def agreeing_with(factor: complex, first: int) -> Array:
        spans = given - given[first]
        limits_m = 3 * np.hypot(sigmas_m, sigmas_m[first]) + 3 * _STRETCH * np.abs(spans)
        return np.abs((mapped - mapped[first]) / factor - spans) < limits_m

    agreeing = max((agreeing_with(*guess) for guess in guesses), key=np.count_nonzero)
    weights = agreeing / sigmas_m**2
    given_middle, mapped_middle = np.average(given, weights=weights), np.average(mapped, weights=weights)
    spans, prior = given - given_middle, by_gps / _STRETCH**2
    factor = (weights @ (spans.conj() * (mapped - mapped_middle)) + prior) / (weights @ np.abs(spans) ** 2 + prior)
    return Offset(factor, mapped_middle - factor * given_middle, agreeing)
