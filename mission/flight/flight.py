"""One sortie in the air. The autopilot flies it; we watch, obey the operator, and turn home when we must."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import pairwise
from typing import Literal

from mission.flight.alerts import Alerts
from mission.flight.controls import Controls, Overruled
from mission.flight.crew import Crew, come_live
from mission.flight.progress import last_work, lasting_items
from mission.flight.surface import low_pass_start, surface_refusals
from mission.flight.tally import Tally
from mission.items import Command, Item
from mission.link.autopilots import Mode
from mission.link.link import Link
from mission.link.telemetry import Telemetry
from mission.plan import Place, Plan
from mission.planning.orders import land
from mission.planning.program import MOVES
from mission.planning.replan import seconds_home, way_home
from mission.planning.terrain import Terrain
from processing.errors import OverflightError
from processing.geo.frame import apart_m

Phase = Literal["flying", "paused", "checking", "returning", "landing", "yielded"]
_HOME_MARGIN, _HOME_MARGIN_S = 1.05, 10.0
_MEASURED_AFTER = 0.05
"""The share of the battery that must be gone before its own rate of drain is believed."""
_SURFACE_WAIT_S = 300.0
"""A backstop. A mapper that has stalled is given up on sooner, and the battery is watched meanwhile."""
_OVER_HOME_M, _NEAR_HOME_M, _DETOUR_M = 5.0, 20.0, 30.0
LOW_BATTERY = "The battery is down to what the way home needs."
_NO_PHOTOS = "The camera has stopped taking photos."
_DEEDS: dict[Mode | None, str] = {Mode.HOLD: "a hold", Mode.RETURN: "a return", Mode.LAND: "a landing"}
"""What a failsafe may do. PX4's begin with a hold."""


def is_way_home(items: Sequence[Item], plan: Plan) -> bool:
    commands = [item.command for item in items]
    if commands[-1:] != [Command.LAND] or Command.TAKEOFF in commands:
        return False
    return apart_m((items[-1].lat, items[-1].lon), plan.home) < _NEAR_HOME_M


class Flight:
    def __init__(self, link: Link, controls: Controls, crew: Crew, alerts: Alerts, plan: Plan, tally: Tally) -> None:
        self._link, self._controls, self._crew, self._alerts = link, controls, crew, alerts
        self._plan, self._tally, self._sortie = plan, tally, plan.sorties[0]
        self._last_work = last_work(self._sortie)
        self.phase: Phase = "flying"
        self.ours = True
        """The aircraft's mission is known to be this sortie, or our way home."""
        self.homeward = False
        """It is the way home, or an upload of that was begun."""
        self.cut_short: str | None = None
        self._low = self._homing = False
        self._overridden: set[str | None] = set()
        """Our reasons for turning back, in spite of which the operator has paused."""
        self._start = link.telemetry
        self._reckoned_s = 0.0
        self._gate = low_pass_start(plan) if come_live(crew.photos, self._start) else None
        self._surface: Future[Terrain | None] | None = None
        self._surface_due_s = 0.0

    def join(self, ours: bool, homeward: bool) -> None:
        """Take up a flight that began without us."""
        telemetry = self._link.telemetry
        self.ours, self.homeward, self._controls.mode = ours, homeward, telemetry.mode
        if ours and telemetry.mode == Mode.MISSION:
            self.phase = "returning" if homeward else "flying"
        else:
            self.phase = "paused" if ours and telemetry.mode == Mode.HOLD else "yielded"

    def step(self) -> None:
        telemetry = self._link.telemetry
        lost = "GPS is lost. Nothing will be commanded, and the aircraft may drift or land. Take over by hand."
        if self._alerts.watch(lost, not telemetry.positioned, "GPS is back."):
            self.cut_short = self.cut_short or "GPS was lost."
        if telemetry.mode != self._controls.mode:
            self._follow(telemetry)
        elif telemetry.positioned and telemetry.airborne:
            self._watch(telemetry)

    def pause(self) -> None:
        self._need_gps()
        self._controls.set_mode(Mode.HOLD)
        self.phase, self._homing = "paused", False
        self._overridden.add(self.cut_short)

    def resume(self) -> None:
        telemetry = self._need_gps()
        if telemetry.mode == Mode.MISSION:
            return
        if self.homeward or not self.ours:
            raise OverflightError("The aircraft's mission is not this sortie. Return, and launch again from home.")
        if not self._tally.may_rejoin(telemetry):
            raise OverflightError("The aircraft has left its route. Return, and launch again: no photo will be missed.")
        if self._at_gate(telemetry):
            self._hold_for_surface()
            return
        self._controls.set_mode(Mode.MISSION)
        self._rejoined(telemetry)

    def go_home(self, reason: str) -> None:
        telemetry = self._need_gps()
        assert telemetry.place
        if self.phase == "returning" or self._on_way_home(telemetry):
            self.cut_short = self.cut_short or reason
            self._alerts.tell("The aircraft is already on its way home.")
            return
        self.cut_short = reason
        if telemetry.landed or (telemetry.home and apart_m(telemetry.place, telemetry.home) < _OVER_HOME_M):
            self.land(reason)
            return
        self.phase = "returning"
        try:
            self._fly_home()
        except Overruled:
            self.phase = "paused"
            raise
        except OverflightError as error:
            self._alerts.tell(f"{error} The autopilot will return in a straight line.", urgent=True)
            self.phase = "paused"  # If this fails too, Return can be ordered again.
            self._controls.set_mode(Mode.RETURN)
            self.phase = "returning"

    def land(self, reason: str) -> None:
        self._controls.set_mode(Mode.LAND)
        self.phase, self.cut_short = "landing", reason
        self._controls.disarm()

    def _fly_home(self) -> None:
        if not (self.ours or self.homeward):
            raise OverflightError("This is not our flight, so there is no route for it.")
        self._controls.stop()
        self._controls.stop_camera()
        telemetry = self._link.telemetry
        if not (telemetry.positioned and telemetry.place and telemetry.height_m is not None):
            raise Overruled("GPS is lost.")
        items = way_home(self._plan, telemetry.place, telemetry.height_m)
        if telemetry.home and apart_m(telemetry.home, self._plan.home) < _NEAR_HOME_M:
            items = *items[:-1], land(telemetry.home)  # It may have been moved a few steps after its preflight.
        if any(item.command == Command.START_PHOTOS for item in self._sortie):
            items = Item(Command.STOP_PHOTOS), *items
        self._tally.following, self.homeward, self.ours = False, True, False
        self._controls.fly(items)
        self.ours = True

    def _follow(self, telemetry: Telemetry) -> None:
        """The mode changed, and not by us."""
        self._controls.mode, self._homing = telemetry.mode, False
        if telemetry.mode == Mode.MISSION and self.ours:
            self._alerts.tell("The aircraft is flying its mission again.")
            if self._at_gate(telemetry):  # To hold it again would be to fight the safety pilot.
                self._gate = None
                self._alerts.tell("The low passes have not been checked against the map.", urgent=True)
            self._rejoined(telemetry)
        elif telemetry.mode in (Mode.RETURN, Mode.LAND) and (self.phase == "returning" or self._work_done(telemetry)):
            self.phase = "returning" if telemetry.mode == Mode.RETURN else "landing"
        elif telemetry.airborne:
            deed = _DEEDS.get(telemetry.mode)
            what = f"A failsafe or the safety pilot ordered {deed}." if deed else "The safety pilot took over."
            self._alerts.tell(f"{what} Overflight is not interfering.", urgent=True)
            self.phase, self.cut_short = "yielded", self.cut_short or what

    def _rejoined(self, telemetry: Telemetry) -> None:
        if self.homeward:
            self.phase = "returning"
        else:
            self.phase, self.cut_short, self._surface = "flying", None, None
            self._controls.restore(lasting_items(self._sortie, telemetry.index or 0))

    def _watch(self, telemetry: Telemetry) -> None:
        low = self._battery_is_low(telemetry)
        if self.phase == "yielded" or (self.phase == "paused" and LOW_BATTERY in self._overridden):
            self._alerts.watch(f"{LOW_BATTERY} Bring the aircraft back now.", low)
        elif self.phase in ("returning", "landing"):
            return
        elif low:
            if not self._on_way_home(telemetry):
                self._turn_back(LOW_BATTERY)
        elif self._tally.camera_stopped and not (_NO_PHOTOS in self._overridden or self._work_done(telemetry)):
            self._turn_back(_NO_PHOTOS)
        elif self.phase == "checking":
            self._check_surface(telemetry)
        elif self.phase == "flying" and self._at_gate(telemetry):
            self._hold_for_surface()

    def _at_gate(self, telemetry: Telemetry) -> bool:
        return self._gate is not None and not self.homeward and (telemetry.index or 0) >= self._gate

    def _hold_for_surface(self) -> None:
        self._controls.set_mode(Mode.HOLD)
        self._alerts.tell("Holding, while the low passes are checked against the high pass's map.")
        if self.phase != "checking":
            self.phase, self._surface = "checking", self._crew.surface()
            self._surface_due_s = time.monotonic() + _SURFACE_WAIT_S

    def _check_surface(self, telemetry: Telemetry) -> None:
        assert self._surface
        if not self._surface.done() and time.monotonic() < self._surface_due_s:
            return
        if not (surface := self._surface.result() if self._surface.done() else None):
            self._turn_back("The high pass gave no map in time, so the low passes are unchecked.")
        elif refusals := surface_refusals(self._plan, surface, telemetry):
            self._turn_back(refusals[0])
        else:
            self._alerts.tell(
                "The low passes clear everything that the map shows. It misses wires, poles and treetops."
            )
            self.phase, self._gate = "paused", None
            self.resume()

    def _turn_back(self, reason: str) -> None:
        self._alerts.tell(f"{reason} Returning.", urgent=True)
        self.go_home(reason)

    def _battery_is_low(self, telemetry: Telemetry) -> bool:
        if abs(telemetry.clock_s - self._reckoned_s) < 1 or not telemetry.place or telemetry.height_m is None:
            return self._low
        self._reckoned_s, flown_s = telemetry.clock_s, telemetry.clock_s - self._start.clock_s
        per_s = 1 / self._plan.aircraft.endurance_s
        share = 1 - flown_s * per_s if telemetry.battery is None else telemetry.battery
        if self._start.battery and (used := self._start.battery - share) > _MEASURED_AFTER and flown_s > 0:
            per_s = max(per_s, (used - 0.01) / flown_s)  # It is reported in whole percent.
        home_s = _HOME_MARGIN * seconds_home(self._plan, telemetry.place, telemetry.height_m) + _HOME_MARGIN_S
        self._low = share - home_s * per_s <= self._plan.limits.reserve
        return self._low

    def _on_way_home(self, telemetry: Telemetry) -> bool:
        """Another program's plan may go on far beyond its last photo, linger, or land somewhere else."""
        if self.phase != "flying" or not (self._work_done(telemetry) and telemetry.place):
            return False
        if not self._homing:
            rest = [item for item in self._sortie[telemetry.index :] if item.command in MOVES | {Command.DELAY}]
            plain = all(item.command == Command.WAYPOINT and not item.params[0] for item in rest[:-1])
            if plain and rest and (rest[-1].command == Command.RETURN or is_way_home(rest, self._plan)):
                try:
                    ours = way_home(self._plan, telemetry.place, telemetry.height_m or 0)
                except OverflightError:
                    ours = tuple(rest)  # It is a checked route, which the autopilot's straight return is not.
                ends = telemetry.place, self._plan.home
                self._homing = _length_m(rest, *ends) < _length_m(ours, *ends) + _DETOUR_M
        return self._homing

    def _work_done(self, telemetry: Telemetry) -> bool:
        return self.ours and not self.homeward and (telemetry.index or 0) > self._last_work

    def _need_gps(self) -> Telemetry:
        if not (telemetry := self._link.telemetry).positioned:
            raise OverflightError("Without GPS the aircraft can only land where it is, or be flown by hand.")
        return telemetry


def _length_m(items: Sequence[Item], start: Place, end: Place) -> float:
    places = [(item.lat, item.lon) for item in items if item.command in MOVES and (item.lat or item.lon)]
    return sum(apart_m(*leg) for leg in pairwise([start, *places, end]))
