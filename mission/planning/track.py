"""The path that a sortie's items make an aircraft fly, as straight legs."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from mission.items import Command, Frame, Item
from mission.plan import Plan, Sortie
from mission.planning.airspace import MAX_RANGE_M
from mission.planning.equipment import Aircraft
from mission.planning.ground import Ground
from mission.planning.motion import RETURN_HOVER_S, SPOOL_UP_S, Motion
from mission.planning.program import LOOKS, MAX_STEPS, MOVES, Setup, is_still, unrolled
from mission.planning.shapes import along, distances_m, require_on_earth, to_xy
from processing.arrays import Array
from processing.errors import OverflightError

Kind = Literal["takeoff", "fly", "curve", "return", "land"]
# Each frame has a twin for whole-number coordinates.
SEA_FRAMES, HOME_FRAMES, TERRAIN_FRAMES = (Frame.ABOVE_SEA, 5), (Frame.ABOVE_HOME, 6), (Frame.ABOVE_TERRAIN, 11)
_PLACED = MOVES - {Command.RETURN}
_MAX_HEIGHT_M = 20_000
_MAX_LENGTH_M = 1_000_000
_CIRCLE_RATE = math.radians(20)
"""ArduCopter's CIRCLE_RATE, a second."""
_CIRCLE_SIDES = 36
_SPLINE_PIECES = 12


@dataclass(frozen=True)
class Leg:
    step: int
    """Into `Track.steps`; one past its end for the return of a sortie that has none."""
    kind: Kind
    setup: Setup
    speed_m_s: float
    wait_s: float = 0.0
    """At its end."""
    stills: int = 0
    """Single photos at its start."""
    switched: bool = False
    """At its start the trigger is switched on or off with a photo."""


@dataclass(frozen=True, eq=False)
class Track:
    steps: list[tuple[int, Item]]
    points: Array
    """One more than there are legs."""
    legs: list[Leg]
    targets: dict[Item, Array]
    """The points that the camera is told to look at."""

    def of_kind(self, *kinds: Kind) -> Array:
        return np.array([leg.kind in kinds for leg in self.legs])

    def number(self, leg: int) -> int:
        """Of the item that a leg flies to, counted from 1 as ground stations show it."""
        return self.steps[min(self.legs[leg].step, len(self.steps) - 1)][0] + 1

    @cached_property
    def lengths_m(self) -> Array:
        return np.diff(along(self.points))

    def seconds(self, motion: Motion) -> Array:
        waits, flown = np.array([leg.wait_s for leg in self.legs]), self.of_kind("fly", "curve")
        stops = (waits > 0) | ~flown | ~np.append(flown[1:], False)
        seconds = motion.seconds(self.points, [leg.speed_m_s for leg in self.legs], stops, self.of_kind("curve"))
        seconds[-1] = motion.landing_s(self.points[-2, 2] - self.points[-1, 2])
        seconds[0] += SPOOL_UP_S
        return seconds + waits


def trace(plan: Plan, ground: Ground, sortie: Sortie) -> Track:
    """A sortie with no take-off climbs to its first waypoint's height, and one with no end returns."""
    home_alt_m = ground.home_alt_m if plan.home_alt_m is None and ground.terrain else plan.home_alt_m
    return _traced(ground, sortie, plan.aircraft, home_alt_m)


@lru_cache(maxsize=64)
def _traced(ground: Ground, sortie: Sortie, aircraft: Aircraft, home_alt_m: float | None) -> Track:
    """Splitting, checking and summing up each ask for the same tracks, and none may change one."""
    steps = unrolled(sortie)
    spots = _spots(ground, steps, home_alt_m)
    moves = [step for step, (_, item) in enumerate(steps) if item.command in MOVES]
    if not moves or steps[moves[0]][1].command in (Command.RETURN, Command.LAND):
        raise OverflightError("It flies nowhere. Add a take-off and waypoints.")
    following = dict(zip(moves, [*moves[1:], None], strict=True))
    pen = _Pen(aircraft, ground)
    pen.add(moves[0], "takeoff", np.append(ground.home, spots[moves[0]][2]))
    for step, (index, item) in enumerate(steps):
        if item.command not in MOVES:
            pen.obey(item)
        elif pen.legs[-1].kind == "land":
            raise OverflightError(f"Item {index + 1} flies on after the landing. Make it a flight of its own.")
        elif item.command == Command.SPLINE:
            after = following[step]
            onward = None if after is None or after not in spots or item.params[0] else spots[after]
            pen.spline(step, item, spots[step], onward, after is not None and steps[after][1].command == item.command)
        elif step != moves[0] or item.command != Command.TAKEOFF:
            pen.move(step, item, spots.get(step))
        if len(pen.legs) > MAX_STEPS:
            raise OverflightError(f"It has over {MAX_STEPS:,} legs. Split it.")
    if pen.legs[-1].kind != "land":
        pen.move(len(steps), Item(Command.RETURN), None)
    targets = {steps[step][1]: spot for step, spot in spots.items() if steps[step][1].command in LOOKS}
    track = Track(steps, np.array(pen.points), pen.legs, targets)
    if track.lengths_m.sum() > _MAX_LENGTH_M:
        raise OverflightError(f"It is over {_MAX_LENGTH_M // 1000} km long. Split it.")
    return track


def _spots(ground: Ground, steps: list[tuple[int, Item]], home_alt_m: float | None) -> dict[int, Array]:
    """The point of each step that has one. NaN for x and y means "here"."""
    placed = {
        step: (index + 1, item)
        for step, (index, item) in enumerate(steps)
        if item.command in _PLACED or (item.command in LOOKS and (item.lat or item.lon))
    }
    places = [(item.lat, item.lon) if item.lat or item.lon else ground.home_place for _, item in placed.values()]
    require_on_earth(places, "One of its waypoints")
    spots = {}
    for (step, (number, item)), far_m, xy in zip(
        placed.items(), distances_m(ground.home_place, places), to_xy(ground.frame, places).tolist(), strict=True
    ):
        if far_m > MAX_RANGE_M:
            raise OverflightError(f"Item {number} is {far_m / 1000:.0f} km from home. Check its place, and home's.")
        z = 0.0 if item.command == Command.LAND else _height_m(ground, home_alt_m, number, item, xy)
        spots[step] = np.array([*xy, z] if item.lat or item.lon else [math.nan, math.nan, z])
    return spots


def _height_m(ground: Ground, home_alt_m: float | None, number: int, item: Item, xy: list[float]) -> float:
    if not abs(item.height_m) < _MAX_HEIGHT_M:
        raise OverflightError(f"Item {number} has a height of {item.height_m:g} m. Mend it.")
    if item.frame in HOME_FRAMES:
        return item.height_m
    if item.frame in TERRAIN_FRAMES:
        if np.isnan(below := float(ground.at(np.array(xy)))):
            raise ground.void(np.array(xy), f"item {number}")
        return item.height_m + below
    if item.frame not in SEA_FRAMES:
        raise OverflightError(
            f"Item {number} is in frame {item.frame}, which cannot be checked. Use heights above home."
        )
    if home_alt_m is None:
        raise OverflightError(
            f"Item {number} is above sea level, and home's height is unknown. Use heights above home."
        )
    return item.height_m - home_alt_m


class _Pen:
    """Draws the legs, one item at a time."""

    def __init__(self, aircraft: Aircraft, ground: Ground) -> None:
        self.aircraft, self.ground = aircraft, ground
        self.points, self.legs = [np.append(ground.home, 0.0)], list[Leg]()
        self.setup, self.stills, self.switched, self.delay_s = Setup(), 0, False, 0.0
        self.tangent = np.zeros(3)

    def obey(self, item: Item) -> None:
        self.setup = self.setup.after(item)
        self.stills += is_still(item)
        self.switched |= item.command == Command.TRIGGER_DISTANCE and item.params[2] == 1
        if item.command == Command.DELAY:
            self.delay_s += item.params[0] or 0

    def add(self, step: int, kind: Kind, end: Array, wait_s: float = 0.0, top_m_s: float = math.inf) -> None:
        asked = None if kind == "return" else self.setup.speed_m_s
        speed_m_s = min(asked or self.aircraft.max_speed_m_s, top_m_s)
        self.legs.append(Leg(step, kind, self.setup, speed_m_s, wait_s + self.delay_s, self.stills, self.switched))
        self.stills, self.switched, self.delay_s = 0, False, 0.0
        self.tangent = end - self.points[-1] if kind == "fly" and not wait_s else np.zeros(3)
        self.points.append(end)

    def move(self, step: int, item: Item, spot: Array | None) -> None:
        here = self.points[-1]
        end = np.append(self.ground.home, here[2]) if spot is None else np.where(np.isnan(spot), here, spot)
        match item.command:
            case Command.TAKEOFF:
                self.add(step, "fly", np.append(here[:2], end[2]))
            case Command.RETURN:
                self.add(step, "return", end, RETURN_HOVER_S)
                self.add(step, "land", np.append(end[:2], 0.0))
            case Command.LAND:
                self.add(step, "fly", np.append(end[:2], here[2]))
                self.add(step, "land", np.append(end[:2], np.nan_to_num(self.ground.at(end[:2]))))
            case Command.LOITER_TURNS:
                self._circle(step, end, abs(item.params[0] or 0), item.params[2] or 0)
            case Command.LOITER_TO_HEIGHT:
                self.add(step, "fly", end)
            case _:
                self.add(step, "fly", end, max(item.params[0] or 0, 0))

    def spline(self, step: int, item: Item, spot: Array, onward: Array | None, curves_on: bool) -> None:
        """ArduCopter's Hermite curve (AP_Math/SplineCurve.cpp), whose tangents are reined in on a short leg."""
        start = self.points[-1]
        end = np.where(np.isnan(spot), start, spot)
        leaving = np.zeros(3) if onward is None else np.nan_to_num(onward - (start if curves_on else end))
        chord, tangents = float(np.linalg.norm(end - start)), np.array([self.tangent, leaving])
        tangents *= min(1, 4 * chord / max(np.linalg.norm(tangents, axis=1).sum(), 1e-9))
        curve = CubicHermiteSpline([0, 1], [start, end], tangents)(np.linspace(0, 1, _SPLINE_PIECES + 1))
        for point in curve[1:-1]:
            self.add(step, "curve", point, top_m_s=self._turning_m_s(chord))
        self.add(step, "curve", end, max(item.params[0] or 0, 0), self._turning_m_s(chord))
        self.tangent = leaving

    def _circle(self, step: int, centre: Array, turns: float, radius_m: float) -> None:
        """Clockwise from the nearest point of the circle, or the other way if the radius is negative."""
        if turns * _CIRCLE_SIDES > MAX_STEPS or abs(radius_m) > MAX_RANGE_M:
            raise OverflightError(f"It circles {turns:g} times at a radius of {radius_m:g} m. Mend that item.")
        east, north, _ = self.points[-1] - centre
        swept = np.linspace(0, math.copysign(turns * math.tau, radius_m), math.ceil(turns * _CIRCLE_SIDES) + 1)
        bearings, radius_m = math.atan2(east, north) + swept, abs(radius_m)
        ring = centre + radius_m * np.column_stack([np.sin(bearings), np.cos(bearings), 0 * bearings])
        self.add(step, "fly", ring[0], 0 if radius_m else turns * math.tau / _CIRCLE_RATE)
        for point in ring[1:] if radius_m else ():
            self.add(step, "curve", point, top_m_s=min(_CIRCLE_RATE * radius_m, self._turning_m_s(radius_m)))

    def _turning_m_s(self, radius_m: float) -> float:
        """ArduCopter spends half of its acceleration on a curve."""
        return math.sqrt(self.aircraft.acceleration_m_s2 * max(radius_m, 1) / 2)
