"""From a request to a plan."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from mission.items import Command, Item
from mission.plan import Fence, Plan, Region, Sortie
from mission.planning import fence, orders
from mission.planning.airspace import Airspace
from mission.planning.checks import check, require_sound
from mission.planning.course import Course
from mission.planning.coverage import uncovered
from mission.planning.design import high_height_m, working_height_m
from mission.planning.ground import SIDEWAYS_M
from mission.planning.passes import Circle, Passes, Run
from mission.planning.request import OrbitTarget, PlanRequest
from mission.planning.routing import ZONE_MARGIN_M
from mission.planning.shapes import along, polygons, spell, to_region, to_xy, united
from mission.planning.site import Site, survey_site
from mission.planning.track import trace
from processing.arrays import Array
from processing.errors import OverflightError

__all__ = ["OrbitTarget", "PlanRequest", "make_plan", "sorties_of"]

_SHARE_PLANNED = 0.95
"""Of a battery above its reserve, and of the items. The rest is for a battery not quite full, and a moved home."""
_SPARE_S = 25.0
"""Even of a small battery, or the pilot's own margin would turn the aircraft back just before the end."""
_NEARLY_HIGH = 0.8
_WORTH_HURRYING_M = 100.0
_GAPS_NAMED = 3


def make_plan(request: PlanRequest) -> Plan:
    """A plan that passes `checks.check`, or an OverflightError with the reason why there is none."""
    require_sound(request.limits)
    request.require_sound()
    if request.endurance_s is not None:
        request = replace(request, aircraft=request.aircraft.model_copy(update={"endurance_s": request.endurance_s}))
    working_m = working_height_m(request)
    site = survey_site(request, working_m)
    # A way round one zone may come near another, which then needs room in the fence too.
    around = site.flown
    while True:
        near, far = fence.sort_zones(site.frame, site.zones, around)
        plan = _plan(request, site, working_m, near, far)
        outline = shapely.Polygon(to_xy(site.frame, plan.fence.keep_in[0]))
        if not united(site.frame, plan.far_zones, "a no-fly zone").intersects(outline):
            break
        around = shapely.union_all([around, outline.buffer(fence.MAX_GROWTH_M)])
    if refusals := check(plan).refusals:
        raise OverflightError(refusals[0])
    plan = replace(plan, uncovered=uncovered(plan))
    return replace(plan, notes=(*plan.notes, *_gaps(plan, site)))


def _plan(
    request: PlanRequest, site: Site, working_m: float, near: tuple[Region, ...], far: tuple[Region, ...]
) -> Plan:
    """It is routed within the site's bounds, which then give way to a fence round what is flown."""
    plan = Plan(
        site.home,
        (),
        request.aircraft,
        request.camera,
        fence=Fence((to_region(site.frame, site.bounds).outline,), near),
        limits=request.limits,
        wind=request.wind,
        terrain=site.terrain,
        area=request.areas,
        far_zones=tuple(fence.plain(site.frame, zone) for zone in far),
    )
    space = Airspace.of(plan)
    _require_clear_home(space)
    runs, notes = _runs(request, site, space, working_m)
    sorties = sorties_of(plan, space, runs)
    tracks = [trace(plan, space.ground, sortie).points for sortie in sorties]
    for circle in site.circles:
        if circle.target.height_m:
            _require_clear_of(circle, space, tracks)
    return replace(
        plan,
        sorties=tuple(sorties),
        home_alt_m=space.ground.home_alt_m if site.terrain else None,
        fence=Fence((fence.outline(site.frame, np.vstack(tracks)),), near),
        passes=tuple(dict.fromkeys(run.design for run in runs)),
        notes=(*site.notes, *notes),
    )


def sorties_of(plan: Plan, space: Airspace, runs: list[Run]) -> list[Sortie]:
    course = Course(plan, _joined(plan, space, runs))
    share = min(_SHARE_PLANNED, 1 - _SPARE_S / course.usable_s)
    return course.split(course.cut(course.work[0]), course.after(course.work[-1]), share)


def _require_clear_home(space: Airspace) -> None:
    for name, zone in space.zones:
        if zone.distance(shapely.Point(space.ground.home)) < SIDEWAYS_M:
            raise OverflightError(
                f"Home is in a no-fly zone ({name}), or within {SIDEWAYS_M:g} m of it. "
                f"Move home {ZONE_MARGIN_M:g} m clear."
            )


def _runs(request: PlanRequest, site: Site, space: Airspace, working_m: float) -> tuple[list[Run], list[str]]:
    passes, notes = Passes(request, space, site.area, space.router.reachable(space.ground.home)), []
    high_m = high_height_m(request, working_m)
    if "high" in request.passes and "nadir" in request.passes and working_m > _NEARLY_HIGH * high_m:
        notes.append(
            f"The high pass is left out: the nadir pass at {working_m:.0f} m is about as high as the ceiling and "
            "the battery allow."
        )
    elif "high" in request.passes:
        passes.add_downward("high", high_m)
    if "nadir" in request.passes:
        passes.add_downward("nadir", working_m)
    if "oblique" in request.passes:
        passes.add_oblique(working_m)
    for circle in site.circles:
        if (share := passes.add_orbit(circle)) < 0.99:
            where = circle.target.name or spell(site.frame, circle.centre)
            notes.append(f"The no-fly zones and the range leave {share:.0%} of the orbit round {where}.")
    return passes.runs, notes


def _joined(plan: Plan, space: Airspace, runs: list[Run]) -> Sortie:
    """Every run in turn, as if one battery had no end. Each sortie that is cut from it gets its own ways."""
    items, frame, top_m_s = [orders.take_off(plan.home, runs[0].points[0, 2])], space.frame, plan.aircraft.max_speed_m_s
    last: Run | None = None
    for run in runs:
        design, name = run.design, run.design.name
        if run.look_at is not None:
            items.append(orders.look_at(frame, run.look_at, name))
        elif not last or last.pitch_deg != run.pitch_deg:
            items.append(orders.tilt(run.pitch_deg, name))
        way = space.way(last.points[-1], run.points[0])[1:] if last else run.points[:1]
        speed_m_s = last.design.speed_m_s if last else None
        if last and speed_m_s != top_m_s and along(np.vstack([last.points[-1], way]))[-1] > _WORTH_HURRYING_M:
            items.append(orders.speed(speed_m_s := top_m_s, name))
        items += orders.waypoints(frame, way, name)
        items += [orders.speed(design.speed_m_s, name)] * (speed_m_s != design.speed_m_s)
        items += [orders.trigger(design.photo_spacing_m, name), *orders.waypoints(frame, run.points[1:], name)]
        items.append(orders.trigger(0, name))
        last = run
    return (*items, Item(Command.RETURN))


def _require_clear_of(circle: Circle, space: Airspace, tracks: list[Array]) -> None:
    """A target's height is all that is known of what stands on the ground."""
    top_m, footprint = float(space.ground.at(circle.centre)) + circle.target.height_m, circle.footprint
    for points in tracks:
        dense = shapely.get_coordinates(shapely.linestrings(points).segmentize(SIDEWAYS_M), include_z=True)
        over = dense[shapely.dwithin(footprint, shapely.points(dense), SIDEWAYS_M)]
        over = over[np.hypot(*(over[:, :2] - space.ground.home).T) > 0]
        if len(over) and (lack_m := top_m + space.limits.clearance_m - over[:, 2].min()) > 0.1:
            raise OverflightError(
                f"The flight passes too low over the orbit's target at {spell(space.frame, circle.centre)}, which is "
                f"{circle.target.height_m:g} m tall. Fly {math.ceil(lack_m)} m higher, or make it a no-fly zone too."
            )


def _gaps(plan: Plan, site: Site) -> Iterator[str]:
    gaps = united(site.frame, plan.uncovered, "a gap")
    if largest := sorted(polygons(gaps), key=lambda gap: -gap.area)[:_GAPS_NAMED]:
        places = "; ".join(spell(site.frame, gap.point_on_surface().coords[0]) for gap in largest)
        yield (
            f"Up to {gaps.area:,.0f} m2 of the area ({gaps.area / site.area.area:.1%}) does not get the overlap, for "
            f"the no-fly zones or the ground's shape. Most of it is at {places}."
        )
