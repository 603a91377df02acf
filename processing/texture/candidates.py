"""The few photos that show each cell of a canvas best, and what each would cost."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from processing.arrays import Array, kernel
from processing.poses.picture import Optics, sight
from processing.texture.views import View, clearness, inside

_KEPT = 5
_GRAZING, _SQUARE_ENOUGH = 0.03, 0.35
"""Cosines between a line of sight and the surface's normal: useless below the one, and no drawback above the other."""
_FINEST = 1.5
"""More of a photo's pixels than this to a texel bring nothing."""
_AGREEMENT = 14.0
"""Photos of a still thing differ by less than so many levels."""
_OUTVOTED_COST = 4.0


class Cells(NamedTuple):
    points: Array
    """One on the surface in each cell, or NaN."""
    normals: Array
    facing: Array
    """The direction from which each is best seen."""


class Candidates(NamedTuple):
    """Each cell's, the cheapest first. A place that is not taken has view -1 and infinite cost."""

    views: Array
    costs: Array
    colours: Array
    framed: Array
    """Whether any photo has the cell in its frame, hidden or not."""


def gather(views: Sequence[View], cells: Cells, texel_m: float) -> Candidates:
    shape = (*cells.points.shape[:2], _KEPT)
    labels, costs = np.full(shape, -1, np.int32), np.full(shape, np.inf, np.float32)
    found = Candidates(labels, costs, np.zeros((*shape, 3), np.float32), np.zeros(shape[:2], bool))
    pixels = np.zeros((*shape, 2), np.float32)
    for index, view in enumerate(views):
        _offer(view.picture.optics, view.array("distances"), view.reach_m, texel_m, cells, index, found, pixels)
    for index in np.flatnonzero(np.bincount(labels.ravel() + 1)[1:]).tolist():
        view, places = views[index], np.flatnonzero(labels == index)
        at = pixels.reshape(-1, 2)[places]
        colours = view.sample(view.array("preview"), at) * view.sample(view.array("gains"), at)
        found.colours.reshape(-1, 3)[places] = colours
    _outvote(labels, _dissent(labels, found.colours), costs)
    return found


@kernel
def _offer(
    optics: Optics,
    distances: Array,
    reach_m: float,
    texel_m: float,
    cells: Cells,
    index: int,
    found: Candidates,
    pixels: Array,
) -> None:
    """Put one photo among the candidates of each cell where it beats the last."""
    points, normals, facing = cells
    views, costs, _, framed = found
    for row in range(points.shape[0]):
        for column in range(points.shape[1]):
            if np.isnan(points[row, column, 0]):
                continue
            u, v, range_m = sight(optics, points[row, column, 0], points[row, column, 1], points[row, column, 2])
            fade = inside(optics, u, v)
            if fade == 0 or range_m > reach_m:
                continue
            framed[row, column], cosine, frontal = True, 0.0, 0.0
            for axis in range(3):
                towards = (optics.centre[axis] - points[row, column, axis]) / range_m
                cosine += towards * normals[row, column, axis]
                frontal += towards * facing[row, column, axis]
            if cosine < _GRAZING:
                continue
            merit = fade * min(optics.lens[0] * texel_m / range_m, _FINEST) * min(cosine / _SQUARE_ENOUGH, 1.0)
            merit *= max(frontal, _GRAZING) ** 2 * clearness(optics, distances, u, v, range_m, cosine)
            cost, place = -math.log(merit) if merit > 0 else np.inf, _KEPT - 1
            if not cost < costs[row, column, place]:
                continue
            while place and cost < costs[row, column, place - 1]:
                views[row, column, place] = views[row, column, place - 1]
                costs[row, column, place] = costs[row, column, place - 1]
                for axis in range(2):
                    pixels[row, column, place, axis] = pixels[row, column, place - 1, axis]
                place -= 1
            views[row, column, place], costs[row, column, place] = index, cost
            pixels[row, column, place, 0], pixels[row, column, place, 1] = u, v


@kernel
def _dissent(views: Array, colours: Array) -> Array:
    """Which candidates stand apart from a majority that agrees: they show something that moved."""
    apart, gaps, usual = np.zeros(views.shape, np.bool_), np.empty(_KEPT), np.empty(_KEPT)
    for row in range(views.shape[0]):
        for column in range(views.shape[1]):
            count, least = 0, np.inf
            while count < _KEPT and views[row, column, count] >= 0:
                count += 1
            for one in range(count if count > 2 else 0):
                for other in range(count):
                    gap, place = 0.0, other
                    for band in range(3):
                        gap = max(gap, abs(colours[row, column, one, band] - colours[row, column, other, band]))
                    while place and gaps[place - 1] > gap:
                        gaps[place] = gaps[place - 1]
                        place -= 1
                    gaps[place] = gap
                usual[one] = gaps[count // 2]
                least = min(least, usual[one])
            for one in range(count if count > 2 else 0):
                apart[row, column, one] = usual[one] > _AGREEMENT + 3 * least
    return apart


@kernel
def _outvote(views: Array, apart: Array, costs: Array) -> None:
    """Charge a photo in and beside the cells where it dissents, so that no rim of the thing is left."""
    height, width = views.shape[:2]
    charged = np.zeros(views.shape, np.bool_)
    for row in range(height):
        for column in range(width):
            for one in range(_KEPT):
                if not apart[row, column, one]:
                    continue
                for r in range(max(row - 1, 0), min(row + 2, height)):
                    for c in range(max(column - 1, 0), min(column + 2, width)):
                        for other in range(_KEPT):
                            if views[r, c, other] == views[row, column, one] and not charged[r, c, other]:
                                charged[r, c, other] = True
                                costs[r, c, other] += _OUTVOTED_COST
