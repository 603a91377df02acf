"""Changing a plan on the day: for where the aircraft stands, for what is already photographed, and to come home."""

from dataclasses import replace

import numpy as np
import shapely

from mission.items import Command, Item
from mission.plan import Fence, Place, Plan, Sortie
from mission.planning import fence, orders
from mission.planning.airspace import Airspace
from mission.planning.course import Course, Cut
from mission.planning.ground import SIDEWAYS_M, Ground
from mission.planning.motion import Motion
from mission.planning.program import LOOKS, MOVES
from mission.planning.shapes import to_xy
from mission.planning.track import HOME_FRAMES, trace
from processing.arrays import Array
from processing.errors import OverflightError

_SHARE_USED = 0.98
"""A sortie of ours that grows past this share of a battery or of the items is split."""
_AT_HOME_M = 10.0
_EDITED_M = 3.0
_INSIDE_FENCE_M = 15.0
_WIDENED = "The fence is redrawn to take in where the aircraft stands."


def remainder(plan: Plan, index: int, place: Place) -> Plan:
    """What is left when every photo of the first sortie is taken up to `place`, on the way to item `index`."""
    course = Course(plan, plan.sorties[0])
    track, space = course.track, course.space
    # Where a jump repeats an item, its first turn is taken, so that nothing is skipped.
    step = next((step for step, (number, _) in enumerate(track.steps) if number >= index), len(track.steps) + 1)
    leg = next((number for number, each in enumerate(track.legs) if each.step >= step), len(track.legs))
    ahead = course.work[course.work >= leg]
    if not len(ahead) or track.legs[leg].kind in ("return", "land"):
        return replace(plan, sorties=plan.sorties[1:])
    if leg < course.work[0]:
        return plan
    if ahead[0] == leg:
        start, span = track.points[leg, :2], track.points[leg + 1, :2] - track.points[leg, :2]
        share = np.clip((space.frame.xy(*place) - start) @ span / max(span @ span, 1e-9), 0, 1)
        cut = course.backed_up(course.cut(leg, float(share)))
    else:
        cut = course.cut(int(ahead[0]))
    return replace(plan, sorties=(*_sorties(course, cut, _end(course)), *plan.sorties[1:]))


def launched_from(plan: Plan, place: Place) -> Plan:
    """The same work over the same ground, with its ways out and home rerouted, and a fence if it had none.

    Our own fence is redrawn if it must be. Another program's never is, for it may be a boundary.
    """
    ends = [(_start(course), _end(course)) for course in (Course(plan, sortie) for sortie in plan.sorties)]
    moved, rise_m = _moved(plan, place)
    space = Airspace.of(moved)
    if space.keep_in is None:
        return _fenced(_rerouted(plan, moved, ends, rise_m))
    if not plan.passes:
        return _rerouted(plan, moved, ends, rise_m)
    home = shapely.Point(space.ground.home)
    cut_off = any(
        space.router.route(space.ground.home, _in_frame(plan, space, start.point)) is None for start, _ in ends
    )
    if space.keep_in.buffer(-_INSIDE_FENCE_M).contains(home) and not cut_off:
        return _rerouted(plan, moved, ends, rise_m)
    notes = tuple(dict.fromkeys((*plan.notes, _WIDENED)))
    return _fenced(_rerouted(plan, replace(moved, fence=Fence((), plan.fence.keep_out), notes=notes), ends, rise_m))


def way_home(plan: Plan, place: Place, height_m: float) -> Sortie:
    """From the air, with the camera off. `height_m` is above home."""
    space = Airspace.of(plan)
    way = _way_home(plan, space, place, height_m)
    return (
        Item(Command.TRIGGER_DISTANCE),
        Item(Command.LOOK_AHEAD),
        orders.speed(plan.aircraft.max_speed_m_s),
        *orders.waypoints(space.frame, way[1:]),
        orders.land(plan.home),
    )


def seconds_home(plan: Plan, place: Place, height_m: float) -> float:
    """To land by `way_home`, or where there is none, by the autopilot's straight return."""
    space = Airspace.of(plan)
    try:
        way = _way_home(plan, space, place, height_m)
    except OverflightError:
        way = np.array([(*space.frame.xy(*place), height_m), (*space.ground.home, height_m)])
    motion = Motion(plan.aircraft, plan.wind, space.frame)
    return float(motion.seconds(way, plan.aircraft.max_speed_m_s).sum()) + motion.landing_s(way[-1, 2])


def _way_home(plan: Plan, space: Airspace, place: Place, height_m: float) -> Array:
    here = np.append(space.frame.xy(*place), height_m)
    if np.hypot(*(here[:2] - space.ground.home)) < SIDEWAYS_M:
        return np.array([here, (*space.ground.home, height_m)])
    return space.way_home(here, min((design.height_m for design in plan.passes), default=0.0))


def _sorties(course: Course, start: Cut, end: Cut | None) -> list[Sortie]:
    sortie = course.piece(start, end)
    if course.ours and end and not course.fits(sortie, _SHARE_USED):
        return course.split(start, end, _SHARE_USED)
    return [sortie]


def _start(course: Course) -> Cut:
    """Where the way out ends. Waypoints that are not ours are somebody's choice, and are kept."""
    track, first = course.track, int(course.work[0]) if len(course.work) else 1
    if course.ours and _is_our_way(course, track.points[first], track.points[1:first]):
        return course.cut(first)
    plain = course.items[track.legs[1].step : track.legs[1].step + 1]
    # The first item is flown to by our way, and then run as it was written, whatever its frame or its wait.
    return Cut(track.points[2 if plain and plain[0].command != Command.RETURN else 1], track.legs[1].step, 2)


def _end(course: Course) -> Cut | None:
    """Where the way home starts. None if the sortie lands somewhere else."""
    track, home = course.track, course.space.ground.home
    if np.hypot(*(track.points[-1, :2] - home)) > _AT_HOME_M:
        return None
    last = int(course.work[-1]) if len(course.work) else 0
    if course.ours and _is_our_way(course, track.points[last + 1], track.points[last + 2 : -1]):
        return course.after(last)
    return course.after(len(track.legs) - 3)


def _is_our_way(course: Course, work: Array, points: Array) -> bool:
    space = course.space
    ours = space.way_home(work)
    astray_m = shapely.distance(shapely.linestrings(ours[:, :2]), shapely.points(points[:, :2]))
    return bool((astray_m < _EDITED_M).all() and (points[:, 2] < ours[:, 2].max() + _EDITED_M).all())


def _moved(plan: Plan, place: Place) -> tuple[Plan, float]:
    """The plan with another home, and how far that lies above the old one. Its items keep their height above sea."""
    if not plan.terrain:
        return replace(plan, home=place), 0.0
    rise_m = Ground(place, plan.terrain).home_alt_m - Airspace.of(plan).ground.home_alt_m

    def lowered(item: Item) -> Item:
        placed = item.frame in HOME_FRAMES and item.command in (MOVES | LOOKS) - {Command.RETURN, Command.LAND}
        return replace(item, height_m=round(item.height_m - rise_m, 2)) if placed else item

    sorties = tuple(tuple(map(lowered, sortie)) for sortie in plan.sorties)
    home_alt_m = None if plan.home_alt_m is None else plan.home_alt_m + rise_m
    return replace(plan, home=place, home_alt_m=home_alt_m, sorties=sorties), rise_m


def _in_frame(old: Plan, space: Airspace, point: Array) -> Array:
    """Without terrain a plan's frame moves with its home."""
    lon, lat = Airspace.of(old).frame.lon_lat(point)
    return space.frame.xy(lat, lon)


def _rerouted(old: Plan, plan: Plan, ends: list[tuple[Cut, Cut | None]], rise_m: float) -> Plan:
    space, sorties = Airspace.of(plan), []

    def carried(cut: Cut) -> Cut:
        return replace(cut, point=np.append(_in_frame(old, space, cut.point), cut.point[2] - rise_m))

    for sortie, (start, end) in zip(plan.sorties, ends, strict=True):
        sorties += _sorties(Course(plan, sortie), carried(start), end and carried(end))
    return replace(plan, sorties=tuple(sorties))


def _fenced(plan: Plan) -> Plan:
    space = Airspace.of(plan)
    points = [np.append(space.ground.home, 0), *(trace(plan, space.ground, sortie).points for sortie in plan.sorties)]
    outline = fence.outline(space.frame, np.vstack(points))
    zones, inside = plan.fence.keep_out + plan.far_zones, shapely.Polygon(to_xy(space.frame, outline))
    near, far = fence.sort_zones(space.frame, zones, inside)
    return replace(plan, fence=Fence((outline,), near), far_zones=far)
