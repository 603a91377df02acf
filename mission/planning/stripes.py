"""Parallel lines over an area, on the map alone. Inside, x runs along the lines and y across them."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
import shapely
from shapely import Geometry

from mission.planning.design import Spacing
from mission.planning.routing import ZONE_MARGIN_M
from mission.planning.shapes import paths, polygons
from processing.arrays import Array

Span = tuple[float, float]
_POCKET_RADIUS_M = (10.0, 30.0)
_OUTLINE_M = 0.5
_TOUCH_M = 0.05
_SHORTEST = 0.25
"""Of a photo spacing."""


@dataclass(frozen=True, eq=False)
class Layout:
    lines: list[Array]
    """In their order across the area."""
    rims: list[Array]
    """Along a zone or a notch that cuts the lines short."""
    line_spacing_m: float


class Stripes:
    def __init__(self, area: Geometry, zones: Geometry, free: Geometry, spacing: Spacing) -> None:
        """`free` is where the aircraft may be."""
        self._area, self._free, self._spacing = area, free, spacing
        self._wanted = area.difference(zones)
        self._pockets = _pockets(area, float(np.clip(spacing.line_m / 2, *_POCKET_RADIUS_M)))
        self._allowed = free.difference(self._pockets)
        self._needed = cache(self._spans)

    def sketch(self, bearing_deg: float) -> list[Array]:
        """The downward lines as if there were no zones, which is far quicker to work out."""
        return _lines(*self._needed(bearing_deg), _turn(bearing_deg))

    def downward(self, bearing_deg: float) -> Layout:
        turn, (offsets, needed) = _turn(bearing_deg), self._needed(bearing_deg)
        flown = self._clipped(offsets, needed, _turned(self._allowed, turn))
        rims = self._rims(_turned(self._covered(offsets, flown), turn.T)) if flown != needed else []
        return Layout(_lines(offsets, flown, turn), rims, float(offsets[1] - offsets[0]))

    def forward(self, bearing_deg: float, ahead_m: float) -> Layout:
        """For a camera that looks some way ahead. Every other line runs back, and none may be reversed."""
        turn, (offsets, needed) = _turn(bearing_deg), self._needed(bearing_deg)
        senses = [1 - 2 * (number % 2) for number in range(len(offsets))]
        moved = [
            [(a - sense * ahead_m, b - sense * ahead_m) for a, b in spans]
            for sense, spans in zip(senses, needed, strict=True)
        ]
        flown = self._clipped(offsets, moved, _turned(self._free, turn))
        lines = [
            np.array([(a, y), (b, y)])[::sense] @ turn.T
            for y, sense, spans in zip(offsets, senses, flown, strict=True)
            for a, b in spans
        ]
        return Layout(lines, [], float(offsets[1] - offsets[0]))

    def _spans(self, bearing_deg: float) -> tuple[Array, list[list[Span]]]:
        """The outer lines lie on the area's edges. Each runs as far as there is area between its two neighbours."""
        area = _turned(self._area, _turn(bearing_deg))
        spacing, (left, bottom, right, top) = self._spacing, area.bounds
        width_m = max(top - bottom, spacing.line_m / 4)
        offsets = (top + bottom) / 2 + np.linspace(-width_m, width_m, math.ceil(width_m / spacing.line_m) + 1) / 2
        reach_m = offsets[1] - offsets[0] - _TOUCH_M
        strips = shapely.intersection(area, shapely.box(left - 1, offsets - reach_m, right + 1, offsets + reach_m))
        parts, rows = shapely.get_parts(strips, return_index=True)
        ends, solid, needed = shapely.bounds(parts)[:, ::2], shapely.area(parts) > 0, []
        for row in range(len(strips)):
            spans = ends[solid & (rows == row)].tolist()
            extra = [max(spacing.overshoot_m, (spacing.photo_m - (b - a)) / 2) for a, b in spans]
            needed.append(_merged([(a - e, b + e) for (a, b), e in zip(spans, extra, strict=True)], spacing.photo_m))
        return offsets, needed

    def _clipped(self, offsets: Array, needed: list[list[Span]], allowed: Geometry) -> list[list[Span]]:
        shapely.prepare(allowed)
        flown: list[list[Span]] = [[] for _ in offsets]
        spans = [(row, span) for row, spans in enumerate(needed) for span in spans]
        lines = shapely.linestrings(np.reshape(_lines(offsets, needed, np.eye(2)), (-1, 2, 2)))
        for (row, span), line, whole in zip(spans, lines, shapely.covers(allowed, lines), strict=True):
            if whole:
                flown[row].append(span)
                continue
            pieces = _merged([(path[:, 0].min(), path[:, 0].max()) for path in paths(line & allowed)], 0)
            flown[row] += [(start, end) for start, end in pieces if end - start > _SHORTEST * self._spacing.photo_m]
        return flown

    def _covered(self, offsets: Array, flown: list[list[Span]]) -> Geometry:
        """What two photos running of each of two neighbouring lines are sure to see."""
        across_m, ahead_m = self._spacing.reach_m
        past_m, boxes = ahead_m - self._spacing.photo_m, []
        for (low, lower), (high, higher) in pairwise(zip(offsets, flown, strict=True)):
            shared = [(max(a, c) - past_m, min(b, d) + past_m) for a, b in lower for c, d in higher]
            bottom, top = min(low, high - across_m), max(high, low + across_m)
            boxes += [shapely.box(a, bottom, b, top) for a, b in shared if a < b]
        return shapely.union_all(boxes)

    def _rims(self, covered: Geometry) -> list[Array]:
        lacking = self._wanted.difference(covered).buffer(-_TOUCH_M)
        near = lacking.buffer(self._spacing.photo_m + 1.5 * ZONE_MARGIN_M, quad_segs=2)
        rims = [shapely.linestrings(path).simplify(_TOUCH_M) for path in paths(self._allowed.boundary & near)]
        return [shapely.get_coordinates(rim) for rim in rims if rim.length > self._spacing.photo_m]


def lines_through(area: Geometry, spacing: Spacing, bearing_deg: float, spare_m: float) -> list[Array]:
    """As few as will do for a patch amid other photos: each runs down the middle of its own strip."""
    turn = _turn(bearing_deg)
    area, extra_m = _turned(area, turn), max(spacing.overshoot_m, spacing.photo_m) + spare_m
    left, bottom, right, top = area.bounds
    edges = np.linspace(bottom, top, math.ceil((top - bottom) / spacing.line_m) + 1)
    strips = shapely.intersection(area, shapely.box(left - 1, edges[:-1], right + 1, edges[1:]))
    spans = [[(part.bounds[0] - extra_m, part.bounds[2] + extra_m) for part in polygons(strip)] for strip in strips]
    return _lines((edges[:-1] + edges[1:]) / 2, [_merged(row, spacing.photo_m) for row in spans], turn)


def _lines(offsets: Array, spans: list[list[Span]], turn: Array) -> list[Array]:
    ends = [((a, y), (b, y)) for y, row in zip(offsets, spans, strict=True) for a, b in row]
    return list(np.reshape(ends, (-1, 2, 2)) @ turn.T)


def _pockets(area: Geometry, radius_m: float) -> Geometry:
    """The notches and holes that are wide enough to stop the camera for."""
    gaps = shapely.union_all([part.convex_hull for part in polygons(area)]).difference(area)
    wide = gaps.buffer(-radius_m, join_style="mitre").buffer(radius_m, join_style="mitre", mitre_limit=2)
    return shapely.union_all(polygons(wide & gaps)).simplify(_OUTLINE_M).buffer(_OUTLINE_M, join_style="mitre")


def _turn(bearing_deg: float) -> Array:
    """Its columns are the directions along the lines and across them."""
    east, north = math.sin(math.radians(bearing_deg)), math.cos(math.radians(bearing_deg))
    return np.array([[east, -north], [north, east]])


def _turned(shape: Geometry, turn: Array) -> Geometry:
    # Rounding can fold a sliver over itself.
    return shapely.make_valid(shapely.transform(shape, lambda xy: xy @ turn), method="structure", keep_collapsed=False)


def _merged(spans: list[Span], gap_m: float) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + gap_m:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
