"""The shortest way between two points that keeps its distance from no-fly zones: a visibility graph."""

from functools import cached_property

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path
from shapely import Geometry

from mission.planning.shapes import polygons
from processing.arrays import Array
from processing.errors import OverflightError

ZONE_MARGIN_M = 10.0
"""5 m of GPS error, 2 m of corner cutting, ArduCopter's FENCE_MARGIN of 2 m, and 1 m to spare."""
_FENCE_MARGIN_M = 5.0
_INSET_M = 0.1
"""Keeps a point on the edge of the free space inside it, through rounding."""
_MAX_CORNERS = 600


class Router:
    def __init__(self, zones: Geometry, bounds: Geometry) -> None:
        self._zones = polygons(zones)
        blocked = zones.buffer(ZONE_MARGIN_M, join_style="mitre", mitre_limit=1.5)
        self._free = bounds.buffer(-_FENCE_MARGIN_M, join_style="mitre").difference(blocked)
        self._inner = shapely.orient_polygons(self._free.buffer(-_INSET_M, join_style="mitre"))
        shapely.prepare(self._free)

    def reachable(self, start: Array) -> Geometry:
        """All the space that can be flown to from a point."""
        return min(polygons(self._inner), key=shapely.Point(start).distance, default=shapely.Polygon())

    def route(self, start: Array, end: Array) -> Array | None:
        """The points from start to end. An end within a margin, or within a zone, leaves it by the shortest way."""
        first, last = self._way_out(start), self._way_out(end)
        between = None if first is None or last is None else self._between(first, last)
        if between is None:
            return None
        points = np.vstack([start, between, end])
        distinct = np.hypot(*np.diff(points[:-1], axis=0).T) > 0
        distinct &= np.hypot(*(points[1:-1] - end).T) > 0
        return np.vstack([start, points[1:-1][distinct], end])

    def blocked(self, starts: Array, ends: Array) -> Array:
        """Which straight ways are."""
        return np.isinf(self._lengths(starts, ends)) if self._zones else np.zeros(len(starts), bool)

    def _between(self, start: Array, end: Array) -> Array | None:
        if np.array_equal(start, end) or np.isfinite(self._lengths(start[None], end[None])[0]):
            return np.array([start, end])
        corners = self._corners
        if not len(corners):
            return None
        lengths, previous = self._graph
        totals = self._lengths(start[None], corners)[:, None] + lengths + self._lengths(end[None], corners)
        first, last = divmod(int(totals.argmin()), len(corners))
        if np.isinf(totals[first, last]):
            return None
        chain = [last]
        while chain[-1] != first:
            chain.append(previous[first, chain[-1]])
        return np.vstack([start, corners[chain[::-1]], end])

    def _way_out(self, point: Array) -> Array | None:
        if shapely.intersects_xy(self._free, *point):
            return point
        here = shapely.Point(point)
        others = shapely.union_all([zone for zone in self._zones if not zone.intersects(here)])
        edges = [edge for ring in self._rings for edge in zip(ring, np.roll(ring, -1, axis=0), strict=True)]
        ways = shapely.shortest_line(here, shapely.linestrings(np.reshape(edges, (-1, 2, 2))))
        ways = ways[~shapely.intersects(ways, others)]
        return np.array(ways[shapely.length(ways).argmin()].coords[1]) if len(ways) else None

    def _lengths(self, starts: Array, ends: Array) -> Array:
        """Infinite where the straight way is blocked."""
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=1))
        return np.where(shapely.covers(self._free, lines), shapely.length(lines), np.inf)

    @cached_property
    def _rings(self) -> list[Array]:
        return [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(polygons(self._inner) or None)]

    @cached_property
    def _corners(self) -> Array:
        """A shortest way bends only at corners that jut into the free space."""
        jutting = [np.empty((0, 2))]
        for ring in self._rings:
            before, after = ring - np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0) - ring
            jutting.append(ring[before[:, 0] * after[:, 1] < before[:, 1] * after[:, 0]])
        corners = np.vstack(jutting)
        if len(corners) > _MAX_CORNERS:
            raise OverflightError(f"The fence and the no-fly zones have over {_MAX_CORNERS} corners. Simplify them.")
        return corners

    @cached_property
    def _graph(self) -> tuple[Array, Array]:
        corners = self._corners
        lengths = np.full((len(corners), len(corners)), np.inf)
        first, second = np.triu_indices(len(corners), 1)
        lengths[first, second] = self._lengths(corners[first], corners[second])
        return shortest_path(lengths, directed=False, return_predecessors=True)
