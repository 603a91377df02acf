"""Cutting a piece out of a sortie, and giving it a way out and a way home of its own."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from mission.items import Command, Item
from mission.plan import Plan, Sortie
from mission.planning import orders
from mission.planning.airspace import Airspace
from mission.planning.motion import RETURN_HOVER_S, Motion
from mission.planning.program import MOVES, SETTINGS, Setup, in_force
from mission.planning.shapes import spell
from mission.planning.track import trace
from processing.arrays import Array
from processing.errors import OverflightError

MAX_SORTIES = 100
_PHOTOS_BETWEEN_CUTS = 3
_SAME_POINT_M = 0.05
_WORTH_A_WHOLE_LINE = 0.06
"""The share of a battery that is given up for a sortie to end where a line does."""


@dataclass(frozen=True, eq=False)
class Cut:
    point: Array
    step: int
    """The first of the track's steps that comes after it."""
    leg: int
    share: float = 0.0
    """Of that leg, which is flown before it."""


class Course:
    def __init__(self, plan: Plan, sortie: Sortie) -> None:
        self.plan, self.space = plan, Airspace.of(plan)
        self.track = trace(plan, self.space.ground, sortie)
        self.items = [item for _, item in self.track.steps]
        self.ours = any(item.part_of for item in self.items)
        self._motion = Motion(plan.aircraft, plan.wind, self.space.frame)

    @cached_property
    def work(self) -> Array:
        """The legs with photos. If there are none, the camera runs by itself, and every leg counts."""
        flown = self.track.of_kind("fly", "curve")
        shooting = np.array([leg.setup.shooting for leg in self.track.legs]) & flown
        work = shooting | np.array([leg.stills > 0 for leg in self.track.legs])
        return np.flatnonzero(work if work.any() else flown)

    def cut(self, leg: int, share: float = 0.0) -> Cut:
        """A circle or a curve is never cut into: the cut moves back to its start."""
        legs, points = self.track.legs, self.track.points
        if share > 0 and legs[leg].kind == "fly" and legs[leg + 1].step != legs[leg].step:
            return Cut(points[leg] + share * (points[leg + 1] - points[leg]), legs[leg].step, leg, share)
        while leg > 1 and legs[leg - 1].step == legs[leg].step:
            leg -= 1
        return Cut(points[leg], legs[leg - 1].step + 1 if leg > 1 else legs[leg].step, leg)

    def after(self, leg: int) -> Cut:
        """The end of a leg, and of the items there that close its work."""
        step = self.track.legs[leg].step + 1
        while step < len(self.items) and self.items[step].command not in MOVES | (SETTINGS if self.ours else set()):
            step += 1
        return Cut(self.track.points[leg + 1], step, leg + 1)

    def backed_up(self, cut: Cut) -> Cut:
        """One photo spacing earlier, or the start of the line if that is nearer."""
        legs, lengths_m, leg = self.track.legs, self.track.lengths_m, cut.leg
        setup = legs[leg].setup
        back_m = setup.spacing_m or (setup.interval_s or math.inf) * legs[leg].speed_m_s
        along_m = cut.share * lengths_m[leg] - back_m
        while along_m < 0 and leg > 1 and setup.shooting and legs[leg - 1].setup.shooting:
            leg -= 1
            along_m += lengths_m[leg]
        return self.cut(leg, along_m / lengths_m[leg] if along_m > 0 else 0.0)

    def piece(self, start: Cut, end: Cut | None) -> Sortie:
        """With no `end`, the sortie keeps its own."""
        frame, body = self.space.frame, self.items[start.step : end.step if end else None]
        part_of = next((item.part_of for item in body), None) or self.items[max(start.step - 1, 0)].part_of
        settings, shutter = in_force(self.items[: start.step])
        way = self._way_out(start)
        items = [orders.take_off(self.plan.home, way[0, 2])]
        # The gimbal turns on the way. Another program's speed holds there too, as we may not know its aircraft.
        speeds = [item for item in settings if self.ours and item.command == Command.CHANGE_SPEED]
        items += [replace(item, part_of=None) for item in settings if item not in speeds]
        items += [orders.speed(self.plan.aircraft.max_speed_m_s)] * self.ours
        items += orders.waypoints(frame, way[1:-1])
        if shutter or not (body and body[0].command == Command.WAYPOINT and self._ends_step(start)):
            items += orders.waypoints(frame, way[-1:], part_of)
        if not (body and body[0].command == Command.CHANGE_SPEED):
            items += speeds
        items += shutter + body
        if not end:
            return tuple(items)
        if end.share:
            items += orders.waypoints(frame, end.point[None], self.items[end.step].part_of)
        setup = reduce(Setup.after, items, Setup())
        items += [orders.trigger(0, items[-1].part_of)] * bool(setup.spacing_m)
        items += [Item(Command.STOP_PHOTOS)] * bool(setup.interval_s) + [Item(Command.LOOK_AHEAD)] * bool(setup.look_at)
        items += [orders.speed(self.plan.aircraft.max_speed_m_s)] * self.ours
        # A return from above home lands where the aircraft took off, even if that is not quite where we planned.
        way = self._way_home(end)
        way = way[1:][np.linalg.norm(np.diff(way, axis=0), axis=1) > _SAME_POINT_M]
        return (*items, *orders.waypoints(frame, way), Item(Command.RETURN))

    def fits(self, sortie: Sortie, share: float) -> bool:
        """Within a share of the aircraft's memory, and of what a battery gives above its reserve."""
        if len(sortie) >= share * self.plan.aircraft.max_items:
            return False
        return trace(self.plan, self.space.ground, sortie).seconds(self._motion).sum() <= share * self.usable_s

    def split(self, start: Cut, end: Cut, share: float) -> list[Sortie]:
        """The work between two cuts, as sorties that each fit."""
        sorties: list[Sortie] = []
        while len(sorties) < MAX_SORTIES:
            for stop in self._stops(start, end, share):
                if self.fits(sortie := self.piece(start, stop), share):
                    break
            else:
                raise OverflightError(
                    f"{self.plan.aircraft.name} cannot reach {spell(self.space.frame, start.point)}, work there and "
                    f"come back within {self.usable_s / 60:.1f} minutes and {self.plan.aircraft.max_items} items. "
                    "Move home nearer, fly lower, or give a longer endurance."
                )
            sorties.append(sortie)
            if stop is end:
                return sorties
            following = int(self.work[self.work >= stop.leg][0])
            start = self.backed_up(stop) if following == stop.leg else self.cut(following)
        raise OverflightError(f"It needs over {MAX_SORTIES} batteries. Fly higher, or split the area.")

    def _ends_step(self, cut: Cut) -> bool:
        """Whether a cut is at the very point that its first item flies to."""
        return cut.leg > 1 and self.track.legs[cut.leg - 1].step == cut.step

    @property
    def usable_s(self) -> float:
        return self.plan.aircraft.endurance_s * (1 - self.plan.limits.reserve)

    @cached_property
    def _clock_s(self) -> Array:
        """At each of the track's points."""
        return np.append(0, np.cumsum(self.track.seconds(self._motion)))

    def _time_s(self, cut: Cut) -> float:
        return float(self._clock_s[cut.leg] + cut.share * (self._clock_s[cut.leg + 1] - self._clock_s[cut.leg]))

    def _stops(self, start: Cut, end: Cut, share: float) -> Iterator[Cut]:
        """Where a sortie might end, best first."""
        way, budget_s = self._way_out(start), share * self.usable_s
        out_s = self._flying_s(np.vstack([np.append(self.space.ground.home, 0), way]))
        latest_s = self._time_s(start) + budget_s - out_s
        cuts = self._cuts(start, end, latest_s, start.step + int(share * self.plan.aircraft.max_items) - len(way))
        for number, (stop, whole) in reversed(list(enumerate(cuts))):
            if self._time_s(stop) + self._soonest_home_s(stop) > latest_s:
                continue
            way = self._way_home(stop)
            home_s = self._flying_s(way) + RETURN_HOVER_S + self._motion.landing_s(way[-1, 2])
            if self._time_s(stop) + home_s > latest_s:
                continue
            if not whole:
                earliest_s = self._time_s(stop) - _WORTH_A_WHOLE_LINE * budget_s
                yield from [cut for cut, ends in cuts[:number] if ends and self._time_s(cut) > earliest_s][-1:]
            yield stop

    def _cuts(self, start: Cut, end: Cut, latest_s: float, last_step: int) -> list[tuple[Cut, bool]]:
        """Each with whether a line ends there. A cut within a line gains more than the next sortie backs up."""
        cuts, legs, flown_m = [], self.track.legs, 0.0
        for leg in self.work[(self.work >= start.leg) & (self.work < end.leg)].tolist():
            if self._clock_s[leg] > latest_s or legs[leg].step > last_step:
                break
            length_m, begun = self.track.lengths_m[leg], start.share if leg == start.leg else 0.0
            apart_m = _PHOTOS_BETWEEN_CUTS * (legs[leg].setup.spacing_m or math.inf)
            if apart_m < length_m:
                inner = np.arange(begun * length_m + apart_m, length_m - apart_m / 2, apart_m) / length_m
                cuts += [(cut, False) for share in inner if (cut := self.cut(leg, share)).share]
            flown_m += (1 - begun) * length_m
            whole = not legs[leg + 1].setup.shooting
            if leg < self.work[-1] and (whole or flown_m > apart_m) and legs[leg + 1].step != legs[leg].step:
                cuts.append((self.after(leg), whole))
        else:
            cuts.append((end, True))
        return [(cut, whole) for cut, whole in cuts if self._time_s(cut) <= latest_s]

    def _soonest_home_s(self, cut: Cut) -> float:
        """Straight, and with the wind behind: it rules most cuts out before a way is found for them."""
        ground, speed_m_s = self.space.ground, self.plan.aircraft.max_speed_m_s + self.plan.wind.speed_m_s
        landing_s = self._motion.landing_s(cut.point[2] - float(ground.top(cut.point)))
        return math.dist(cut.point[:2], ground.home) / speed_m_s + RETURN_HOVER_S + landing_s

    def _flying_s(self, way: Array) -> float:
        return float(self._motion.seconds(way, self.plan.aircraft.max_speed_m_s).sum())

    def _way_out(self, cut: Cut) -> Array:
        return self.space.way_home(cut.point, self._least_m(slice(cut.leg + 1)))[::-1]

    def _way_home(self, cut: Cut) -> Array:
        return self.space.way_home(cut.point, self._least_m(slice(cut.leg, None)))

    def _least_m(self, skipped: slice) -> float:
        """Another program may have flown high for a reason, so our way is no lower than the one that it replaces."""
        points = self.track.points[skipped]
        return 0.0 if self.ours else float(np.nanmax(points[:, 2] - self.space.ground.at(points), initial=0))
