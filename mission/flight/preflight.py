"""Getting one sortie ready on the ground. Nothing here arms the aircraft or changes a parameter."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight.crew import Crew, come_live
from mission.flight.failsafes import Needs, Setting, settings
from mission.flight.surface import low_pass_start, surface_refusals
from mission.items import Command
from mission.link.autopilots import Mode
from mission.link.link import Link, LinkError
from mission.link.stored import in_dialect
from mission.link.telemetry import Telemetry
from mission.plan import Place, Plan
from mission.planning.checks import check
from mission.planning.estimate import estimate
from mission.planning.replan import launched_from
from processing.errors import OverflightError
from processing.geo.frame import apart_m

_SATELLITES, _HDOP = 7, 2.0
_NEAR_M, _SAME_SPOT_M = 500.0, 10.0
_FULL = 0.95
_CELL_V = 3.9, 4.45
"""A lithium cell at rest: a third empty, and the most that any kind holds."""
_MAP_MB_PER_PHOTO = 3.0
_ASK_EVERY_S, _UPLOAD_EVERY_S, _FAILED_UPLOAD_EVERY_S = 3.0, 5.0, 30.0
_UPLOAD_ROUNDS = 2


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "warning", "change", "waiting", "failed"]
    """A change is made when the operator says yes. Waiting mends itself; a failure needs the operator."""
    text: str

    @property
    def blocks(self) -> bool:
        return self.state in ("waiting", "failed")

    @property
    def mendable(self) -> bool:
        """By hand, on the spot, without starting again."""
        return self.name in ("Battery", "Storage")


class Preflight:
    def __init__(self, link: Link, crew: Crew, plan: Plan) -> None:
        self._link, self._crew, self._planned = link, crew, plan
        self.plan: Plan | None = None
        """Routed from where the aircraft stands."""
        self.checks: tuple[Check, ...] = ()
        self.settings: list[Setting] = []
        self.complaints: dict[str, float] = {}
        """The autopilot's reasons not to arm, and when each was last given."""
        self.triggers = False
        self._home: Place | None = None
        self._plan_checks: list[Check] = []
        self._surface = crew.surface()
        self._surface_checks: list[Check] | None = None
        self._uploads: int | None = None
        self._upload_failures: list[str] = []
        self._asked_s = self._uploaded_s = -math.inf

    @property
    def ready(self) -> bool:
        return bool(self.checks) and not any(each.blocks for each in self.checks)

    def update(self) -> None:
        telemetry = self._link.telemetry
        self._ask(telemetry)
        gps = _gps(telemetry)
        if gps.blocks or not (telemetry.home and telemetry.place):
            self.checks = (
                (gps,) if gps.blocks else (gps, Check("Home", "waiting", "The aircraft has not set its home."))
            )
            return
        # Home is where it will be armed. Until then ArduCopter reports where it was switched on, or last armed.
        if not self._home or apart_m(self._home, telemetry.place) > _SAME_SPOT_M:
            self._home, self._uploads, self._surface_checks = telemetry.place, None, None
            self.checks = gps, Check("Plan", "waiting", "Checking the plan and the aircraft's settings.")
            self._plan_checks = list(self._route(telemetry, telemetry.place))
        checks = [gps, *self._plan_checks]
        if self.plan:
            checks += [*self._supplies(self.plan, telemetry), *self._mapped_surface(self.plan, telemetry)]
            checks += [*_failsafes(self.settings, self._link.onboard), self._autopilot(telemetry)]
            if any(each.now is None for each in self.settings):
                self._home = None  # Read them again: the answer may only have been lost.
            if not any(each.state == "failed" for each in checks):
                checks.append(self._upload(self.plan, checks))
        self.checks = tuple(checks)

    def _ask(self, telemetry: Telemetry) -> None:
        if time.monotonic() - self._asked_s < _ASK_EVERY_S:
            return
        self._asked_s = time.monotonic()
        self._link.send(mavlink.MAV_CMD_REQUEST_MESSAGE, mavlink.MAVLINK_MSG_ID_HOME_POSITION)
        if telemetry.may_arm is False and telemetry.positioned:
            self._link.send(mavlink.MAV_CMD_RUN_PREARM_CHECKS)
        for message in (mavlink.MAVLINK_MSG_ID_STORAGE_INFORMATION, mavlink.MAVLINK_MSG_ID_CAMERA_CAPTURE_STATUS):
            if telemetry.camera:
                self._link.send(mavlink.MAV_CMD_REQUEST_MESSAGE, message, component=telemetry.camera)

    def _route(self, telemetry: Telemetry, home: Place) -> Iterator[Check]:
        self.plan, planned = None, self._planned
        off_m = apart_m(planned.home, home)
        flown = [
            (item.lat, item.lon) for sortie in planned.sorties for item in sortie if item.command == Command.WAYPOINT
        ]
        if min(apart_m(home, place) for place in [planned.home, *flown]) > _NEAR_M:
            yield Check(
                "Home",
                "failed",
                f"The aircraft is {off_m / 1000:.1f} km from the plan's home. Is it the right plan? "
                f"If so, plan again with --home {home[0]:.6f},{home[1]:.6f}.",
            )
            return
        try:
            plan = launched_from(planned, home)
        except OverflightError as error:
            yield Check("Home", "failed", str(error))
            return
        plan = plan if plan.terrain else replace(plan, home_alt_m=telemetry.alt_m)
        sortie = in_dialect(plan.sorties[0], self._link.autopilot)
        if (left_out := len(plan.sorties[0]) - len(sortie)) > 0:
            name = self._link.autopilot.name
            yield Check(
                "Plan", "warning", f"{name} does not know {left_out} of its camera settings. They are left out."
            )
        plan = replace(plan, sorties=(sortie, *plan.sorties[1:]))
        moved = f"{off_m:.0f} m from the plan's. The ways out and home now start here."
        yield Check("Home", "ok", moved if off_m > _SAME_SPOT_M else "As planned.")
        findings = check(plan)
        yield from (Check("Plan", "failed", refusal) for refusal in findings.refusals)
        yield from (Check("Plan", "warning", warning) for warning in findings.warnings)
        if findings.refusals:
            return
        if self._link.has_rally_points():
            yield Check("Return height", "warning", "The aircraft holds rally points, and may return to one unchecked.")
        reach_m = max(apart_m(home, corner) for ring in plan.fence.keep_in for corner in ring)
        needs = Needs(findings.return_height_m, findings.top_m, reach_m, plan.limits.reserve, self._link.onboard)
        self.settings = settings(self._link.autopilot, needs, cache(self._link.parameter))
        self.triggers = bool(self._link.parameter(self._link.autopilot.camera_parameter, int))
        self.plan, self._estimate = plan, estimate(plan, plan.sorties[0])

    def _supplies(self, plan: Plan, telemetry: Telemetry) -> Iterator[Check]:
        yield _battery(telemetry, self._estimate.seconds, plan)
        photos, count = self._crew.photos, self._estimate.photos
        live = come_live(photos, telemetry)
        card_mb = count * (plan.camera.photo_mb if plan.camera else 10)
        if telemetry.camera_free_mb is not None and telemetry.camera_free_mb < card_mb:
            text = f"The camera's card has {telemetry.camera_free_mb:.0f} MB free and needs {card_mb:.0f}. Change it."
            yield Check("Storage", "failed", text)
        elif self._crew.free_mb < (disk_mb := 50 + live * (card_mb + count * _MAP_MB_PER_PHOTO)):
            text = f"The site's disk has {self._crew.free_mb:.0f} MB free and needs {disk_mb:.0f}. Make room."
            yield Check("Storage", "failed", text)
        else:
            yield Check("Storage", "ok", f"Room for {count} photos, {card_mb:.0f} MB.")

        unset = f"{self._link.autopilot.camera_parameter} is 0, so the autopilot triggers no camera."
        if photos.way == "wire" and (photos.trouble or not self.triggers):
            yield Check("Photos", "waiting" if self.triggers else "failed", photos.trouble or f"{unset} Set it first.")
        elif not (self.triggers or telemetry.camera):
            yield Check("Photos", "warning", f"{unset} Start the camera's own timer, and map its card afterwards.")
        elif live:
            yield Check("Photos", "ok", "They come live.")
        else:
            unnamed = " To have them live, name the camera's host with --photos." if telemetry.camera else ""
            yield Check("Photos", "ok", f"They stay on the camera's card: map it after landing.{unnamed}")
        if low_pass_start(plan) is not None and not live:
            text = "With no DEM and no live photos, the low passes cannot be checked in flight. Look for tall things."
            yield Check("Surface", "warning", text)

    def _mapped_surface(self, plan: Plan, telemetry: Telemetry) -> list[Check]:
        if not self._surface.done():
            return [Check("Surface", "waiting", "The map is catching up with the photos.")]
        if self._surface_checks is None:
            surface = self._surface.result()
            refusals = surface_refusals(plan, surface, telemetry) if surface else ()
            self._surface_checks = [Check("Surface", "failed", refusal) for refusal in refusals]
        return self._surface_checks

    def _autopilot(self, telemetry: Telemetry) -> Check:
        # Its verdict is for the present mode, and it never arms in the mode that it landed in.
        if telemetry.may_arm is not False or telemetry.mode in (Mode.RETURN, Mode.LAND):
            return Check("Autopilot", "ok", f"{self._link.autopilot.name} has no objection.")
        reasons = [text for text, at_s in self.complaints.items() if time.monotonic() - at_s < 3 * _ASK_EVERY_S]
        return Check("Autopilot", "waiting", f"It will not arm yet: {'; '.join(reasons) or 'it gives no reason'}.")

    def _upload(self, plan: Plan, checks: list[Check]) -> Check:
        """Before the operator is asked, so that the propellers turn at once on a yes, not a minute later."""
        sortie = plan.sorties[0]
        if self._uploads != self._link.telemetry.uploads:
            rested_s = time.monotonic() - self._uploaded_s
            if len(self._upload_failures) >= _UPLOAD_ROUNDS and rested_s < _FAILED_UPLOAD_EVERY_S:
                return Check("Mission", "failed", self._upload_failures[-1])
            if self._upload_failures and rested_s < _UPLOAD_EVERY_S:
                return Check("Mission", "waiting", f"{self._upload_failures[-1]} Trying once more.")
            self.checks = *checks, Check("Mission", "waiting", f"Uploading {len(sortie)} items.")
            try:
                self._link.store_fence(plan.fence)
                self._link.store_mission(sortie)
            except LinkError as error:
                self._upload_failures.append(str(error))
                return Check("Mission", "waiting", str(error))
            finally:
                self._uploaded_s = time.monotonic()
            self._uploads, self._upload_failures = self._link.telemetry.uploads, []
        if (self._link.telemetry.index or 0) > next(
            i for i, item in enumerate(sortie) if item.command == Command.TAKEOFF
        ):
            if time.monotonic() - self._uploaded_s > _UPLOAD_EVERY_S:
                self._uploads = None
            return Check("Mission", "waiting", "The aircraft is not at the start of the mission.")
        return Check("Mission", "ok", f"{len(sortie)} items and the fence are uploaded, and read back the same.")


def _gps(telemetry: Telemetry) -> Check:
    if not telemetry.gps_fix:
        return Check("GPS", "waiting", "No fix yet. Stand the aircraft under open sky.")
    if (telemetry.satellites or _SATELLITES) < _SATELLITES or (telemetry.hdop or 0) > _HDOP:
        return Check("GPS", "waiting", "The fix is poor. Move the aircraft away from walls and trees.")
    if not telemetry.positioned:
        return Check("GPS", "waiting", "The autopilot is settling on its position. Keep the aircraft still.")
    return Check("GPS", "ok", f"{telemetry.satellites} satellites." if telemetry.satellites else "A good fix.")


def _battery(telemetry: Telemetry, seconds: float, plan: Plan) -> Check:
    share, volts = telemetry.battery, telemetry.volts or 0
    needed = seconds / plan.aircraft.endurance_s + plan.limits.reserve
    need = f"{seconds / 60:.1f} minutes and the reserve need {needed:.0%}"
    if share is None:
        return Check("Battery", "warning", f"The aircraft does not report it. Fit a full one: {need}.")
    # ArduCopter counts down from 100% whenever it is switched on, whatever the battery holds.
    if share >= _FULL and volts > _CELL_V[1] and volts / math.ceil(volts / _CELL_V[1]) < _CELL_V[0]:
        advice = "Fit a full battery, or calibrate its voltage sensor."
        return Check("Battery", "failed", f"It reports {share:.0%}, but {volts:.1f} V is a used battery. {advice}")
    if share >= needed:
        return Check("Battery", "ok", f"{share:.0%}; {need}.")
    if share >= _FULL:
        return Check("Battery", "warning", f"{share:.0%}; {need}. It may come home early, and go on afterwards.")
    return Check("Battery", "failed", f"{share:.0%}, but {need}. Fit a full battery.")


def _failsafes(found: list[Setting], onboard: bool) -> Iterator[Check]:
    for name in ("Fence", "Return height", "Link loss", "Battery failsafe"):
        if all(each.fits for each in found if each.check == name):
            left = "Left as it is: it guards the ground station's link, not ours."
            yield Check(name, "ok", left if name == "Link loss" and onboard else "Set rightly for this plan.")
    for each in found:
        if each.now is None:
            yield Check(each.check, "waiting", f"The aircraft does not answer for {each.name}. Is its firmware recent?")
        elif not each.fits:
            yield Check(each.check, "change", f"{each.name} from {each.now:g} to {each.wanted:g}, to {each.purpose}.")
