"""One sortie in the air. The autopilot flies it; we watch, obey the operator, and turn home when we must."""

import time
from concurrent.futures import Future
from typing import Literal

from mission.flight.alerts import Alerts
from mission.flight.controls import Controls, Overruled
from mission.flight.crew import Crew, come_live
from mission.flight.progress import last_work, lasting_items
from mission.flight.surface import low_pass_start, surface_refusals
from mission.flight.tally import Tally
from mission.link.autopilots import Mode
from mission.link.link import Link
from mission.link.telemetry import Telemetry
from mission.plan import Plan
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
_OVER_HOME_M = 5.0


class Flight:
    def __init__(self, link: Link, controls: Controls, crew: Crew, alerts: Alerts, plan: Plan, tally: Tally) -> None:
        self._link, self._controls, self._crew, self._alerts = link, controls, crew, alerts
        self._plan, self._tally, self._sortie = plan, tally, plan.sorties[0]
        self._last_work = last_work(self._sortie)
        self.phase: Phase = "flying"
        self.ours = True
        """The aircraft's mission is known to be this sortie, or our way home."""
        self.homeward = False
        """It is the way home."""
        self.cut_short: str | None = None
        self.needs_battery = False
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
        self.phase = "paused"

    def resume(self) -> None:
        telemetry = self._need_gps()
        assert telemetry.place
        if telemetry.mode == Mode.MISSION:
            return
        if self.homeward or not self.ours:
            raise OverflightError("The aircraft's mission is not this sortie. Return, and launch again from home.")
        if not self._tally.may_rejoin_from(telemetry.place):
            raise OverflightError("The aircraft has left its route. Return, and launch again: no photo will be missed.")
        self._controls.set_mode(Mode.MISSION)
        self._rejoined(telemetry)

    def go_home(self, reason: str) -> None:
        telemetry = self._need_gps()
        assert telemetry.place
        if self.phase == "returning" or (self.phase == "flying" and self._work_done(telemetry)):
            return
        self.cut_short = reason
        if telemetry.landed or (telemetry.home and apart_m(telemetry.place, telemetry.home) < _OVER_HOME_M):
            self.land(reason)
            return
        self.phase = "returning"
        try:
            self._fly_home()
        except Overruled:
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
        if not self.ours:
            raise OverflightError("This is not our flight, so there is no route for it.")
        self._controls.stop()
        self._controls.stop_camera()
        telemetry = self._link.telemetry
        if not (telemetry.positioned and telemetry.place and telemetry.height_m is not None):
            raise Overruled("GPS is lost.")
        items = way_home(self._plan, telemetry.place, telemetry.height_m)
        self._tally.following, self.homeward = False, True
        self._controls.fly(items)

    def _follow(self, telemetry: Telemetry) -> None:
        """The mode changed, and not by us."""
        self._controls.mode = telemetry.mode
        if telemetry.mode == Mode.MISSION and self.ours:
            self._alerts.tell("The aircraft is flying its mission again.")
            self._rejoined(telemetry)
        elif telemetry.mode in (Mode.RETURN, Mode.LAND) and (self.phase == "returning" or self._work_done(telemetry)):
            self.phase = "returning" if telemetry.mode == Mode.RETURN else "landing"
        elif telemetry.airborne:
            deed = {Mode.RETURN: "a return", Mode.LAND: "a landing"}.get(telemetry.mode or Mode.OTHER)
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
        if self.phase == "yielded":
            self._alerts.watch("The battery is down to what the way home needs. Bring the aircraft back now.", low)
        elif self.phase in ("returning", "landing") or (self.phase == "flying" and self._work_done(telemetry)):
            return
        elif low:
            self.needs_battery = True
            self._turn_back("The battery is down to what the way home needs.")
        elif self._tally.camera_stopped:
            self._turn_back("The camera has stopped taking photos.")
        elif self.phase == "checking":
            self._check_surface(telemetry)
        elif self.phase == "flying" and self._gate is not None and (telemetry.index or 0) >= self._gate:
            self._controls.set_mode(Mode.HOLD)
            self._alerts.tell("Holding, while the low passes are checked against the high pass's map.")
            self.phase, self._gate, self._surface = "checking", None, self._crew.surface()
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
            self._alerts.tell("The low passes clear everything that the map shows.")
            self.resume()

    def _turn_back(self, reason: str) -> None:
        self._alerts.tell(f"{reason} Returning.", urgent=True)
        self.go_home(reason)

    def _battery_is_low(self, telemetry: Telemetry) -> bool:
        if abs(telemetry.clock_s - self._reckoned_s) < 1 or not telemetry.place or telemetry.height_m is None:
            return self.needs_battery
        self._reckoned_s, flown_s = telemetry.clock_s, telemetry.clock_s - self._start.clock_s
        per_s = 1 / self._plan.aircraft.endurance_s
        share = 1 - flown_s * per_s if telemetry.battery is None else telemetry.battery
        if self._start.battery and (used := self._start.battery - share) > _MEASURED_AFTER and flown_s > 0:
            per_s = max(per_s, (used - 0.01) / flown_s)  # It is reported in whole percent.
        home_s = _HOME_MARGIN * seconds_home(self._plan, telemetry.place, telemetry.height_m) + _HOME_MARGIN_S
        self.needs_battery = share - home_s * per_s <= self._plan.limits.reserve
        return self.needs_battery

    def _work_done(self, telemetry: Telemetry) -> bool:
        return self.ours and not self.homeward and (telemetry.index or 0) > self._last_work

    def _need_gps(self) -> Telemetry:
        if not (telemetry := self._link.telemetry).positioned:
            raise OverflightError("Without GPS the aircraft can only land where it is, or be flown by hand.")
        return telemetry
