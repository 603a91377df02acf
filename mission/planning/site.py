"""A request laid out on the map: its area, home, zones and orbits, and the terrain under them."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import Geometry, Polygon

from mission.plan import Place, Region
from mission.planning import fence
from mission.planning.airspace import MAX_RANGE_M
from mission.planning.ground import Ground
from mission.planning.passes import Circle
from mission.planning.request import OrbitTarget, PlanRequest
from mission.planning.routing import ZONE_MARGIN_M, Router
from mission.planning.shapes import (
    distances_m,
    polygons,
    require_on_earth,
    to_places,
    to_polygon,
    to_region,
    united,
)
from mission.planning.terrain import Terrain, read_dem
from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

_ROOM_M = 150.0
"""Round the flight, for lines that overshoot and for a home that moves."""
_TRACING_M = 0.2
_MIN_AREA_M2 = 4.0


@dataclass(frozen=True, eq=False)
class Site:
    frame: SiteFrame
    home: Place
    area: Geometry
    zones: tuple[Region, ...]
    """Those that a flight might come near."""
    circles: tuple[Circle, ...]
    flown: Polygon
    """A first guess at the fence."""
    bounds: Polygon
    """The flight stays within it: in range, and over the terrain."""
    terrain: Terrain | None
    notes: tuple[str, ...]


def survey_site(request: PlanRequest, working_m: float) -> Site:
    outlines = [area.outline for area in request.areas] + [target.outline for target in request.orbits]
    places = [place for outline in outlines for place in outline]
    require_on_earth([*places, *([request.home] if request.home else [])], "A corner of the area, a target or home")
    if not places:
        raise OverflightError("There is nothing to survey. Draw an area.")
    _require_in_range(request.home or places[0], places, 2 * MAX_RANGE_M)
    frame = SiteFrame.around(*(request.home or places[0]))
    area = united(frame, request.areas, "the area").simplify(_TRACING_M)
    if area.area < _MIN_AREA_M2 and (request.areas or set(request.passes) - {"orbit"}):
        raise OverflightError(f"The area is under {_MIN_AREA_M2:g} m2. Draw a larger one.")
    targets = request.orbits
    if not targets and "orbit" in request.passes:
        targets = tuple(OrbitTarget(region.outline, 0.0, name=region.name) for region in request.areas)
    circles = tuple(Circle.round(target, frame, working_m, request.limits.clearance_m) for target in targets)

    zones = _zones_near(frame, request.avoid, frame.xy(*(request.home or places[0])), 2 * request.limits.range_m)
    blocked = united(frame, zones, "a no-fly zone")
    home = request.home or _some_home(frame, area or circles[0].ring.convex_hull, blocked, circles)
    notes = () if request.home else (f"No home was given, so it is planned from {home[0]:.5f}, {home[1]:.5f}.",)
    _require_in_range(home, places, request.limits.range_m)
    # From here on the frame is the one that a plan without terrain would take.
    if SiteFrame.around(*home) != frame:
        return replace(survey_site(replace(request, home=home), working_m), notes=notes)

    home_xy, back_m = frame.xy(*home), working_m * ("oblique" in request.passes)
    work = shapely.union_all([area.buffer(back_m), *(circle.ring for circle in circles)])
    # The router keeps a few metres inside its bounds, which also covers the grid's scale.
    in_range = shapely.Point(home_xy).buffer(request.limits.range_m)
    flown = _with_detours(frame, work, home_xy, zones, in_range)
    box = flown.buffer(_ROOM_M).bounds
    terrain = read_dem(request.dem, frame, box) if request.dem else None
    if terrain:
        _require_known(Ground(home, terrain), area)
    bounds = shapely.box(*box).buffer(-3 * (terrain.cell_m if terrain else 0), join_style="mitre") & in_range
    return Site(frame, home, area, zones, circles, flown.buffer(2 * fence.ROOM_M), bounds, terrain, notes)


def _require_in_range(home: Place, places: list[Place], range_m: float) -> None:
    distances = distances_m(home, places)
    if distances.max() > range_m:
        lat, lon = places[distances.argmax()]
        raise OverflightError(
            f"The corner at {lat:.5f}, {lon:.5f} is {distances.max():,.0f} m from {home[0]:.5f}, {home[1]:.5f}, and "
            f"the range is {range_m:,.0f} m. Check that latitude comes first; then move home, split the area, or "
            "allow a longer range."
        )


def _zones_near(frame: SiteFrame, zones: tuple[Region, ...], middle: Array, reach_m: float) -> tuple[Region, ...]:
    """Without their holes. An airfield's may be far larger than the site, and is cut down to it."""
    near, window = [], shapely.box(*(middle - reach_m - 2 * _ROOM_M), *(middle + reach_m + 2 * _ROOM_M))
    for number, zone in enumerate(zones, 1):
        shape = to_polygon(frame, Region(zone.outline), f"no-fly zone {zone.name or number}")
        if window.covers(shape):
            near.append(Region(zone.outline, (), zone.name))
        else:
            near += [to_region(frame, part, zone.name) for part in polygons(shape & window)]
    return tuple(near)


def _some_home(frame: SiteFrame, area: Geometry, zones: Geometry, circles: tuple[Circle, ...]) -> Place:
    """The open ground of the area that is nearest to its middle."""
    taken = shapely.union_all([zones, *(circle.footprint for circle in circles if circle.target.height_m)])
    open_ground = max(polygons(area - taken.buffer(2 * ZONE_MARGIN_M)), key=lambda part: part.area, default=None)
    if open_ground is None:
        raise OverflightError("The no-fly zones and targets leave no room in the area to take off from. Give a home.")
    return to_places(frame, shapely.shortest_line(open_ground, area.centroid).coords[0])[0]


def _with_detours(frame: SiteFrame, work: Geometry, home: Array, zones: tuple[Region, ...], bounds: Polygon) -> Polygon:
    """The hull of the work and home, and of the ways round any zones that part them."""
    hull = shapely.union_all([work, shapely.Point(home)]).convex_hull
    near, far = fence.sort_zones(frame, zones, hull)
    if not near:
        return hull
    blocked = united(frame, (*near, *(fence.plain(frame, zone) for zone in far)), "a no-fly zone")
    router = Router(blocked, bounds)
    parts = shapely.get_parts(work & router.reachable(home))
    ways = [router.route(home, np.array(part.point_on_surface().coords[0])) for part in parts if not part.is_empty]
    return shapely.union_all([hull, *(shapely.multipoints(way) for way in ways if way is not None)]).convex_hull


def _require_known(ground: Ground, area: Geometry) -> None:
    assert ground.terrain
    voids = ground.terrain.centres()[np.isnan(ground.terrain.heights)]
    if len(voids := voids[shapely.contains_xy(area, *voids.T)]):
        raise ground.void(voids[np.hypot(*(voids - voids.mean(axis=0)).T).argmin()], "the area")
