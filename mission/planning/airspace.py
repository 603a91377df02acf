"""Where an aircraft may be: round the zones, over the ground and under the ceiling."""

from functools import cached_property, lru_cache
from itertools import pairwise
from threading import get_ident

import numpy as np
import shapely
from shapely import Geometry, Polygon

from mission.plan import Limits, Place, Plan, Region, Ring
from mission.planning.ground import Ground, ground_at
from mission.planning.routing import Router
from mission.planning.shapes import along, sampled, spell, to_polygon, united
from mission.planning.terrain import Terrain
from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

MAX_RANGE_M = 20_000.0
SAFE_HEIGHT_M = 60.0
"""Over ground of which little is known."""
_NEAR_AREA_M = 30.0
_ROUNDING_M = 0.02
_SLACK_M = 0.1
_LEEWAY = 0.08
"""The share of its height by which a leg may stray from the ground's shape. More of it saves waypoints."""


def zone_label(frame: SiteFrame, number: int, zone: Region, shape: Geometry) -> str:
    return zone.name or f"zone {number} at {spell(frame, shape.point_on_surface().coords[0])}"


class Airspace:
    def __init__(
        self,
        ground: Ground,
        zones: tuple[Region, ...],
        keep_in: tuple[Ring, ...],
        limits: Limits,
        area: tuple[Region, ...],
    ) -> None:
        self.ground, self.limits, self.frame, self._area = ground, limits, ground.frame, area
        self.zones: list[tuple[str, Polygon]] = []
        for number, zone in enumerate(zones, 1):
            shape = to_polygon(self.frame, Region(zone.outline), f"no-fly zone {zone.name or number}")
            self.zones.append((zone_label(self.frame, number, zone, shape), shape))
        # An autopilot must be inside every one of them.
        fences = [to_polygon(self.frame, Region(ring), "the fence") for ring in keep_in]
        self.keep_in = shapely.intersection_all(fences) if fences else None

    @staticmethod
    def of(plan: Plan) -> "Airspace":
        zones = plan.fence.keep_out + plan.far_zones
        # GEOS's prepared shapes are not safe to share between threads.
        return _shared(get_ident(), plan.home, plan.terrain, zones, plan.fence.keep_in, plan.limits, plan.area)

    @cached_property
    def router(self) -> Router:
        anywhere = shapely.box(*(self.ground.home - 2 * MAX_RANGE_M), *(self.ground.home + 2 * MAX_RANGE_M))
        bounds = anywhere if self.keep_in is None else self.keep_in
        return Router(shapely.union_all([shape for _, shape in self.zones]), bounds)

    def leeway_m(self, height_m: float) -> float:
        return min(_LEEWAY * height_m, self._relief_m)

    def above(self, xy: Array, height_m: float) -> Array:
        """The point at a height above the ground, or as near to it as the limits allow."""
        floor, roof = self._limits(xy[None, :2])
        return np.append(xy[:2], np.clip(self.ground.at(xy[None, :2]) + height_m, floor, roof))

    def follow(self, path: Array, height_m: float, no_lower: Array | None = None) -> Array:
        """Waypoints along a path at a height above the ground, and where the ceiling allows, above `no_lower`.

        That is a grid like the terrain's, of heights above the sea.
        """
        points, own = sampled(path, self.ground.step_m)
        floor, roof = self._limits(points)
        leeway_m = self.leeway_m(height_m)
        wanted = self.ground.at(points) + height_m - leeway_m / 2
        if no_lower is not None:
            wanted = np.fmax(wanted, self.ground.look_up(no_lower, points))
        low = np.maximum(floor, np.minimum(wanted, roof - leeway_m))
        high = np.minimum(roof, low + leeway_m)
        return _thread(points, {int(i): (low[i] + high[i]) / 2 for i in own}, low, high, leeway_m)

    def way(self, start: Array, end: Array) -> Array:
        """Waypoints from start to end, both included, round the zones, and about as high as the lower of the two."""
        path = self._route(start, end)
        heights_m = np.array([start[2], end[2]]) - self.ground.at(path[[0, -1]])
        return self._over(path, start, end, self._cruise_m(path, float(heights_m.min())))

    def way_home(self, start: Array, least_m: float = 0.0) -> Array:
        """Waypoints from a point to above home, as high above the ground as that point is, or `least_m`."""
        path = self._route(start, self.ground.home)
        height_m = self._cruise_m(path, float(np.fmax(start[2] - self.ground.at(start), least_m)))
        return self._over(path, start, self.above(self.ground.home, height_m), height_m)

    def _route(self, start: Array, end: Array) -> Array:
        if (path := self.router.route(start[:2], end[:2])) is None:
            raise OverflightError(
                f"The no-fly zones and the fence leave no way between {spell(self.frame, start)} and "
                f"{spell(self.frame, end)}. Move home, or change the zones."
            )
        return path

    def _cruise_m(self, path: Array, height_m: float) -> float:
        """A low height was chosen for the area, and says nothing of the trees and wires outside it."""
        if height_m < SAFE_HEIGHT_M and self._area and not self._surveyed.covers(shapely.multipoints(path)):
            height_m = SAFE_HEIGHT_M
        return min(max(height_m, self.limits.clearance_m), self.limits.ceiling_m)

    def _over(self, path: Array, start: Array, end: Array, height_m: float) -> Array:
        """An end that is too low for the way is joined to it by a vertical climb."""
        points, own = sampled(path, self.ground.step_m)
        floor, roof = self._limits(points)
        leeway_m = self.leeway_m(height_m)
        low = np.maximum(floor, np.minimum(self.ground.at(points) + height_m, roof - leeway_m) - leeway_m)
        ends = np.array([start[2], end[2]])
        climbs = ends < low[[0, -1]] - _SLACK_M
        ends = np.where(climbs, low[[0, -1]], ends)
        straight = np.interp(along(path), (0, along(path)[-1]), ends)
        heights = np.clip(straight, np.minimum(low + leeway_m, (low + roof) / 2)[own], roof[own])
        heights[[0, -1]] = ends
        way = _thread(points, dict(zip(own.tolist(), heights, strict=True)), low, roof, 2 * leeway_m)
        return np.vstack([*[start] * int(climbs[0]), way, *[end] * int(climbs[1])])

    @cached_property
    def _surveyed(self) -> Geometry:
        hull = united(self.frame, self._area, "the area").convex_hull.buffer(_NEAR_AREA_M)
        shapely.prepare(hull)
        return hull

    def _limits(self, xy: Array) -> tuple[Array, Array]:
        lowest, highest = self.ground.extremes_within_a_step(xy)
        if np.isnan(highest).any():
            raise self.ground.void(xy[np.isnan(highest).argmax()], "the flight")
        floor, roof = highest + self.limits.clearance_m, lowest + self.limits.ceiling_m
        if (floor > roof).any():
            raise OverflightError(
                f"The ground at {spell(self.frame, xy[(floor - roof).argmax()])} is too steep to clear by "
                f"{self.limits.clearance_m:g} m under a ceiling of {self.limits.ceiling_m:g} m. "
                "Make it a no-fly zone, or leave it out of the area."
            )
        return floor, roof

    @cached_property
    def _relief_m(self) -> float:
        terrain = self.ground.terrain
        return float(np.nanmax(terrain.heights) - np.nanmin(terrain.heights)) if terrain else 0.0


@lru_cache(maxsize=16)
def _shared(
    _thread_id: int,
    home: Place,
    terrain: Terrain | None,
    zones: tuple[Region, ...],
    keep_in: tuple[Ring, ...],
    limits: Limits,
    area: tuple[Region, ...],
) -> Airspace:
    return Airspace(ground_at(home, terrain), zones, keep_in, limits, area)


def _thread(points: Array, heights: dict[int, float], low: Array, high: Array, leeway_m: float) -> Array:
    """Add heights to those given until straight legs stay between `low` and `high`, as Douglas and Peucker would."""
    fixed, distance = sorted(heights), along(points)
    spans = list(pairwise(fixed))
    while spans:
        first, last = spans.pop()
        if last - first < 2:
            continue
        inner = slice(first + 1, last)
        line = np.interp(distance[inner], distance[[first, last]], (heights[first], heights[last]))
        excess = np.maximum(low[inner] - line, line - high[inner])
        if excess.max() > _ROUNDING_M:
            worst = first + 1 + int(excess.argmax())
            inset = min(leeway_m, high[worst] - low[worst]) / 2
            heights[worst] = float(np.clip(line[worst - first - 1], low[worst] + inset, high[worst] - inset))
            spans += [(first, worst), (worst, last)]
    return np.array([(*points[index, :2], heights[index]) for index in sorted(heights)])
