"""Manoeuvres, common to both autopilots. Each is a generator that moves an aim point, and yields once a step."""

import cmath
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mission.sim.aircraft.airframe import STEP_S, Airframe, Demand, at_most, bearing_deg, half_turn
from mission.sim.aircraft.estimator import Estimator
from mission.sim.aircraft.legs import Leg, Limits, Point

Manoeuvre = Iterator[None]

_SPOOL_S = 1.2
_TOUCHDOWN_S = 1.5
"""Both as in the recorded flights."""
_YAW_DEG_S = 60.0
_TURNING_M_S = 0.5
_PACE_LAG_S = 2.5


class Descent(NamedTuple):
    fast_m_s: float
    slow_m_s: float
    slow_below_m: float
    """An altitude. With no rangefinder, it is counted from home and not from the ground."""


def wait(seconds: float) -> Manoeuvre:
    for _ in range(round(seconds / STEP_S)):
        yield


class Guidance:
    def __init__(self, airframe: Airframe, estimator: Estimator) -> None:
        self._airframe, self._estimator = airframe, estimator
        self.lifting = self.taking_off = self.landing = False
        self.facing: float | complex | None = airframe.yaw_deg
        """A bearing, a place, or None for the way that it is going."""
        self._blind = False
        self._yaw_deg = airframe.yaw_deg
        self.aim = self.here
        self._velocity = self._acceleration = 0j
        self._climb_m_s = 0.0
        self._legs: list[Leg] = []
        self._pace = 1.0

    @property
    def here(self) -> Point:
        return Point(self._estimator.place, self._estimator.alt_m)

    def demand(self, max_lean_deg: float) -> Demand | None:
        here = self.here
        if not self.lifting:
            self.aim, self._velocity, self._climb_m_s = here, 0j, 0.0
            return None
        climb_m_s = self._climb_m_s + self.aim.alt_m - here.alt_m
        if self._blind or not self._estimator.valid:
            self.aim, self._velocity = Point(here.place, self.aim.alt_m), self._estimator.velocity
            return Demand(None, 0j, climb_m_s, self._yaw_deg, max_lean_deg)
        self._turn()
        velocity = self._velocity + at_most(self.aim.place - here.place, 5.0)
        return Demand(velocity, self._acceleration, climb_m_s, self._yaw_deg, max_lean_deg)

    def keep_heading(self) -> None:
        self.facing = self._yaw_deg

    def abandon(self) -> None:
        """Forget the present manoeuvre. The aim point keeps its motion for the next one."""
        self._legs = []
        self.taking_off = self.landing = self._blind = False

    def stop(self, deceleration_m_s2: float) -> Manoeuvre:
        self._legs = []
        change = deceleration_m_s2 * STEP_S
        while (self._velocity and self._estimator.valid and not self._blind) or self._climb_m_s:
            self._acceleration = -at_most(self._velocity, change) / STEP_S
            self._velocity -= at_most(self._velocity, change)
            self._climb_m_s -= max(-change, min(change, self._climb_m_s))
            self.aim = Point(self.aim.place + self._velocity * STEP_S, self.aim.alt_m + self._climb_m_s * STEP_S)
            yield
        self._acceleration = 0j

    def take_off(self, alt_m: float, limits: Limits) -> Manoeuvre:
        self.keep_heading()
        if not self.lifting:
            yield from wait(_SPOOL_S)
        self.lifting = self.taking_off = True
        yield from self.stop(limits.acceleration_m_s2)
        yield from self.fly(Point(self.aim.place, max(alt_m, self.aim.alt_m)), lambda: limits)
        self.taking_off = False

    def fly(self, target: Point, limits: Callable[[], Limits], onward: Point | None = None) -> Manoeuvre:
        """Given the point after it, this ends in mid-corner, and the next call goes on from there."""
        while not self.lifting:
            yield
        if not (self._legs and self._legs[-1].end == target):
            yield from self.stop(limits().acceleration_m_s2)
            self._legs, self._pace = [Leg(self.aim, target, limits())], 1.0
        leg, following, overlap_s = self._legs[-1], None, 0.0
        while True:
            if self._legs[-1] is leg:
                if leg.limits is not limits():
                    leg.change_limits(limits())
                    following = None
                if onward and not following:
                    following = Leg(target, onward, leg.limits)
                    overlap_s = leg.overlap_s(following)
                if following and overlap_s and leg.remaining_s <= overlap_s:
                    self._legs.append(following)
            if leg.remaining_s <= overlap_s / 2:
                break
            self._follow_legs(leg)
            yield
        while not overlap_s and self.here.distance_m(target) > leg.limits.corner_m:
            yield

    def circle(self, centre: complex, turns: float, limits: Limits, rate_deg_s: float) -> Manoeuvre:
        """From where it is, facing the centre. Positive turns are clockwise."""
        self.facing, self._legs = centre, []
        spoke = self.aim.place - centre
        radius_m = max(abs(spoke), 1.0)
        gripping_m_s = math.sqrt(limits.acceleration_m_s2 / 2 * radius_m)  # AC_Circle.cpp keeps half in hand.
        top_m_s = min(math.radians(rate_deg_s) * radius_m, limits.speed_m_s, gripping_m_s)
        speed_m_s = turned = 0.0
        while turned < abs(turns) * math.tau:
            speed_m_s = min(top_m_s, speed_m_s + limits.acceleration_m_s2 * STEP_S)
            rate = math.copysign(speed_m_s / radius_m, turns)
            turned += abs(rate) * STEP_S
            spoke *= cmath.rect(1, rate * STEP_S)
            self.aim = Point(centre + spoke, self.aim.alt_m)
            self._velocity, self._acceleration = 1j * rate * spoke, -(rate**2) * spoke
            yield

    def land(self, descent: Descent, limits: Limits, pause_s: float = 0.0) -> Manoeuvre:
        """Once the position is lost, it drifts for the rest of the way down."""
        self.keep_heading()
        self.landing, self._blind = True, not self._estimator.valid
        yield from self.stop(limits.acceleration_m_s2)
        yield from wait(pause_s)
        touching_s = 0.0
        while self.lifting and touching_s < _TOUCHDOWN_S:
            self._blind |= not self._estimator.valid
            alt_m = self._estimator.alt_m
            rate_m_s = max(descent.slow_m_s, min(descent.fast_m_s, alt_m - descent.slow_below_m))
            self._climb_m_s = max(-rate_m_s, self._climb_m_s - limits.vertical_acceleration_m_s2 * STEP_S)
            self.aim = Point(self.aim.place, self.aim.alt_m + self._climb_m_s * STEP_S)
            touching_s = touching_s + STEP_S if self._airframe.on_ground else 0.0
            yield
        self.lifting = self.landing = False

    def _follow_legs(self, leading: Leg) -> None:
        self._keep_pace()
        place, alt_m = self._legs[0].start
        velocity = acceleration = 0j
        climb_m_s = 0.0
        for leg in self._legs:
            leg.elapsed_s += self._pace * STEP_S
            distance, speed, gain = leg.motion(leg.elapsed_s)
            place += leg.along * distance
            alt_m += leg.up * distance
            velocity += leg.along * speed
            climb_m_s += leg.up * speed
            acceleration += leg.along * gain
        self.aim = Point(place, alt_m)
        self._velocity, self._climb_m_s, self._acceleration = velocity, climb_m_s, acceleration
        if self._legs[0] is not leading and self._legs[0].remaining_s <= 0:
            del self._legs[0]

    def _keep_pace(self) -> None:
        """The aim point slows for an aircraft that falls behind, as it does in a strong headwind."""
        wanted = 1.0
        if abs(self._velocity) > _TURNING_M_S:
            made_good = self._estimator.velocity - (self.aim.place - self._estimator.place)
            wanted = max(0.0, min(1.0, 0.05 + (made_good / self._velocity).real))
        self._pace += (wanted - self._pace) * STEP_S / _PACE_LAG_S

    def _turn(self) -> None:
        if isinstance(self.facing, complex):
            wanted_deg = bearing_deg(self.facing - self.aim.place)
        elif self.facing is not None:
            wanted_deg = self.facing
        elif abs(self._velocity) > _TURNING_M_S:
            wanted_deg = bearing_deg(self._velocity)
        else:
            return
        most_deg = _YAW_DEG_S * STEP_S
        self._yaw_deg = (self._yaw_deg + max(-most_deg, min(most_deg, half_turn(wanted_deg - self._yaw_deg)))) % 360
