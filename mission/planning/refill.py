"""A short flight over the gaps in a map, with all that its survey had: camera, height, zones, fence and limits."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from mission.plan import Fence, PassDesign, Place, Plan, Region
from mission.planning import fence
from mission.planning.airspace import Airspace
from mission.planning.checks import check
from mission.planning.course import Course
from mission.planning.design import MIN_DEPTH, Spacing, designed, spacing_for, tops_in_reach
from mission.planning.passes import Run
from mission.planning.planner import sorties_of
from mission.planning.request import PlanRequest
from mission.planning.routing import ZONE_MARGIN_M
from mission.planning.shapes import paths, polygons, to_xy, united
from mission.planning.stripes import Stripes, lines_through
from mission.planning.tour import nearest_first, polished
from mission.planning.track import trace
from processing.arrays import Array
from processing.errors import OverflightError

_LEAST_OVERLAP = 0.75, 0.6
"""One line alone then shows each spot four times, and reaches well over the mapped ground beside it."""
_NEIGHBOURS = 5
_SLACK_M = 1.0


class Aim(NamedTuple):
    """The middle of what a photo on the map shows, and how far above that it was taken."""

    place: Place
    height_m: float


def survey_height_m(survey: Plan) -> float:
    """Above the ground, of the pass that gave the map. For another program's plan, of its usual photo."""
    if design := _main_pass(survey):
        return design.height_m
    courses = [Course(survey, sortie) for sortie in survey.sorties]
    points = np.vstack([course.track.points[course.work + 1] for course in courses])
    if not len(points):
        raise OverflightError("The survey's plan has no waypoints to take a height from. Plan it again.")
    return float(np.nanmedian(points[:, 2] - courses[0].space.ground.at(points)))


def gap_flight(survey: Plan, gaps: Sequence[Region], aims: Sequence[Aim], rise_m: float = 0.0) -> Plan:
    """A plan that passes `checks.check`, `rise_m` above the survey. That must have a camera and an area."""
    space, limits, main = Airspace.of(survey), survey.limits, _main_pass(survey)
    height_m = float(np.clip(survey_height_m(survey) + rise_m, limits.clearance_m, limits.ceiling_m))
    wanted, request = united(space.frame, gaps, "a gap"), _request(survey, main)
    seen = shapely.points(to_xy(space.frame, [aim.place for aim in aims]))
    spacing = spacing_for(request, "nadir", height_m, space, wanted)
    tops = tops_in_reach(space, wanted, spacing) + spacing.depth_m if survey.terrain else None
    # Overlap is often thin because the ground or the trees stood higher than the plan knew.
    met_m = max(_least_height_m(wanted, seen, aims) + rise_m, MIN_DEPTH * height_m)
    spacing = replace(spacing, depth_m=min(spacing.depth_m, met_m))
    design = replace(
        designed(request, "nadir", height_m, height_m, spacing.photo_m),
        front_overlap=spacing.front,
        side_overlap=spacing.side,
        line_spacing_m=round(spacing.line_m, 2),
        bearing_deg=main.bearing_deg if main else None,
    )
    tour = _tour(survey, wanted, seen, spacing, (design.bearing_deg or 0) + space.frame.true_north_deg())
    sorties = sorties_of(survey, space, [Run(design, space.follow(path, height_m, tops)) for path in tour])
    passes = (design, *(each for each in survey.passes if each.name != "nadir"))
    plan = replace(survey, sorties=tuple(sorties), passes=passes, fills=tuple(gaps), notes=())
    if not survey.fence.keep_in:
        flown = np.vstack([trace(plan, space.ground, sortie).points for sortie in sorties])
        plan = replace(plan, fence=Fence((fence.outline(space.frame, flown),), survey.fence.keep_out))
    elif not survey.passes:  # Or its fence would pass for ours, which may be redrawn.
        plan = replace(plan, passes=())
    if refusals := check(plan).refusals:
        raise OverflightError(refusals[0])
    return plan


def _main_pass(survey: Plan) -> PassDesign | None:
    names = "nadir", "oblique", "orbit", "high"
    return min(survey.passes, key=lambda design: names.index(design.name), default=None)


def _request(survey: Plan, main: PassDesign | None) -> PlanRequest:
    assert survey.camera
    asked = (main.front_overlap or 0, main.side_overlap or 0) if main else _LEAST_OVERLAP
    front, side = map(max, asked, _LEAST_OVERLAP)
    return PlanRequest(
        survey.area,
        survey.camera,
        survey.aircraft,
        front_overlap=front,
        side_overlap=side,
        speed_m_s=main.speed_m_s if main else None,
    )


def _least_height_m(wanted: Geometry, seen: Array, aims: Sequence[Aim]) -> float:
    """Of the gap whose neighbouring photos were nearest to what they saw."""
    heights_m = np.array([aim.height_m for aim in aims])
    nearest = (np.argsort(shapely.distance(gap, seen))[:_NEIGHBOURS] for gap in polygons(wanted))
    return min(float(np.median(heights_m[rows])) for rows in nearest)


def _tour(survey: Plan, wanted: Geometry, seen: Array, spacing: Spacing, bearing_deg: float) -> list[Array]:
    space = Airspace.of(survey)
    home, zones = space.ground.home, shapely.union_all([shape for _, shape in space.zones])
    free = space.router.reachable(home) & shapely.Point(home).buffer(survey.limits.range_m - ZONE_MARGIN_M)
    if survey.passes and space.keep_in is not None:  # Our own fence leaves room to stop in.
        free &= space.keep_in.buffer(_SLACK_M - fence.ROOM_M, join_style="mitre")
    todo = list[Array]()
    for reach in polygons(wanted.buffer(spacing.line_m / 2)):
        if lines := _lines(wanted & reach, zones, free, spacing, bearing_deg):
            todo += lines + _tie(lines, seen, free, spacing)
    if not todo:
        raise OverflightError("The no-fly zones, the fence and the range leave no way over the gaps. Plan anew.")
    todo.sort(key=lambda path: math.dist(path[0], home))
    return polished(nearest_first(todo, True, 0)[0], home, home, space.router.blocked)


def _lines(gap: Geometry, zones: Geometry, free: Geometry, spacing: Spacing, bearing_deg: float) -> list[Array]:
    """Along the survey's lines, or along a side of the gap if that is shorter and there is room."""
    corners, spare_m = shapely.get_coordinates(shapely.oriented_envelope(gap)), spacing.photo_m / 2
    bearings = [bearing_deg, *np.degrees(np.arctan2(*np.diff(corners[:3], axis=0).T))]
    usual, *others = (shapely.multilinestrings(lines_through(gap, spacing, each, spare_m)) for each in bearings)
    nearly_free = free.buffer(spare_m + _SLACK_M).difference(zones.buffer(ZONE_MARGIN_M))
    if fitting := [lines for lines in (usual, *others) if nearly_free.covers(lines)]:
        return _within(min(fitting, key=lambda lines: lines.length + spacing.line_m * len(lines.geoms)), free, spacing)
    if not zones.dwithin(usual, 2 * ZONE_MARGIN_M):
        return _within(usual, free, spacing)
    layout = Stripes(gap, zones, free, spacing).downward(bearing_deg)
    return layout.lines + layout.rims


def _tie(lines: list[Array], seen: Array, free: Geometry, spacing: Spacing) -> list[Array]:
    """A line of photos to the map, unless some new photo already has an old one's middle in its frame."""
    flown = shapely.multilinestrings([shapely.linestrings(line) for line in lines])
    bridge = shapely.shortest_line(flown, shapely.multipoints(seen))
    return _within(bridge, free, spacing) if bridge.length > spacing.depth_m * min(spacing.half_view) else []


def _within(lines: Geometry, free: Geometry, spacing: Spacing) -> list[Array]:
    return [path for path in paths(lines & free) if math.dist(path[0], path[-1]) > spacing.photo_m]
