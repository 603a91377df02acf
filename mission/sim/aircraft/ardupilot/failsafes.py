"""ArduCopter's checks before arming, and what it does when the link, the battery, the position or the fence fails."""

from typing import TYPE_CHECKING

from mission.sim.aircraft.ardupilot.tables import NEED_POSITION, PILOTED
from mission.sim.aircraft.autopilot import SUPERVISION_S
from mission.sim.aircraft.wire import mav

if TYPE_CHECKING:
    from mission.sim.aircraft.ardupilot.copter import Copter

CEILING, CIRCLE, POLYGON = 1, 2, 4
"""FENCE_TYPE's bits."""
_FENCE_NAMES = {CEILING: "Max Alt", CIRCLE: "Circle", POLYGON: "Polygon"}
_GO_ON_IN_AUTO, _GO_ON_LANDING, _GO_ON_PILOTED = 2, 8, 16
"""FS_OPTIONS' bits."""
# SmartRTL and a landing sequence are flown as the plain return on which they fall back.
_LINK_ACTIONS = {5: "LAND", 7: "BRAKE"}
_BATTERY_ACTIONS = {0: None, 1: "LAND", 5: "TERMINATE", 7: "BRAKE"}
_FENCE_ACTIONS = {0: None, 2: "LAND", 4: "BRAKE"}
_SEVERITY = [None, "RTL", "BRAKE", "LAND", "TERMINATE"]
_LEVELS = {"LOW": "low", "CRT": "critical"}
_SETTLED_S = 24.0
_POSITION_PATIENCE_S = 1.0
_RECOVERY_S = 10.0
_LAND_PAUSE_S = 4.0


class Failsafes:
    def __init__(self, copter: "Copter") -> None:
        self._copter, self._parameters = copter, copter.parameters
        self.link = self.position = False
        self.battery: str | None = None
        """LOW or CRT. It stays until the power is cycled."""
        self.breaches = self.breach_count = 0
        self.breach_s = 0.0
        self._battery_action: str | None = None
        self._under_volts_s = dict.fromkeys(_LEVELS, 0.0)
        self._lost_s: float | None = None
        self._recovering_until_s = 0.0

    @property
    def remaining_mah(self) -> float:
        used_mah = (1 - self._copter.airframe.battery) * self._copter.hardware.pack_mah
        return self._parameters["BATT_CAPACITY"] - used_mah

    def objections(self) -> list[str]:
        """To arming. Position is asked for only by the modes and fences that need it."""
        copter, parameters = self._copter, self._parameters
        fenced = parameters["FENCE_ENABLE"] and parameters.bits("FENCE_TYPE", CIRCLE | POLYGON)
        navigates, lost = copter.mode in NEED_POSITION, not copter.estimator.valid
        metered = parameters["BATT_MONITOR"]
        checks = {
            "Accels inconsistent": copter.time_s < copter.timing.fix_s,
            "AHRS: waiting for home": copter.time_s < _SETTLED_S or not copter.home,
            "GPS 1: Bad fix": (navigates or fenced) and not copter.estimator.has_fix,
            "Need Position Estimate": navigates and lost,
            "Fence enabled, need position estimate": fenced and lost and not navigates,
            f"Vehicle breaching {self._fences(self.breaches)}": self.breaches,
            "GCS failsafe on": self.link,
            "Battery failsafe": self.battery,
            "waiting for terrain data": any(item.frame == mav.MAV_FRAME_GLOBAL_TERRAIN_ALT for item in copter.items),
        }
        for level, word in _LEVELS.items():
            checks[f"Battery 1 {word} voltage failsafe"] = metered and self._under_volts(level)
            checks[f"Battery 1 {word} capacity failsafe"] = metered and self._under_capacity(level)
        for unit, word in (("MAH", "capacity"), ("VOLT", "voltage")):
            inverted = 0 < parameters[f"BATT_LOW_{unit}"] <= parameters[f"BATT_CRT_{unit}"]
            checks[f"Battery 1 {word} failsafe critical >= low"] = metered and inverted
        return [reason for reason, failed in checks.items() if failed]

    def watch(self) -> None:
        self._watch_link()
        self._watch_position()
        self._watch_fence()
        if self._copter.armed and self._parameters["BATT_MONITOR"]:
            self._watch_battery()

    def allow_recovery(self) -> None:
        """After any change of mode outside the fence, new breaches go unanswered for a while."""
        if self.breaches and self._parameters["FENCE_ACTION"]:
            self._recovering_until_s = self._copter.time_s + _RECOVERY_S
            self._copter.say(mav.MAV_SEVERITY_INFO, "Manual recovery started")

    def _watch_link(self) -> None:
        """A station that was never heard is not missed."""
        copter, choice = self._copter, int(self._parameters["FS_GCS_ENABLE"])
        if not choice or copter.station_silent_s is None:
            return
        lost = copter.station_silent_s > self._parameters["FS_GCS_TIMEOUT"]
        if lost == self.link:
            return
        self.link = lost
        if not lost:
            self._warn("GCS Failsafe Cleared")
        elif not copter.armed:
            self._warn("GCS Failsafe")
        elif copter.guidance.landing and self._battery_action == "LAND":
            self._warn("GCS + Battery Failsafe - Continuing Landing")
        elif copter.mode == "AUTO" and copter.launched and self._parameters.bits("FS_OPTIONS", _GO_ON_IN_AUTO):
            self._warn("GCS Failsafe - Continuing Auto Mode")
        elif copter.mode in PILOTED and copter.guidance.lifting and self._parameters.bits("FS_OPTIONS", _GO_ON_PILOTED):
            self._warn("GCS Failsafe - Continuing Pilot Control")
        else:
            self._act("GCS", _LINK_ACTIONS.get(choice, "RTL"))

    def _watch_battery(self) -> None:
        reached = None
        for level in _LEVELS:
            self._under_volts_s[level] = self._under_volts_s[level] + SUPERVISION_S if self._under_volts(level) else 0
            if self._under_capacity(level) or 0 < self._parameters["BATT_LOW_TIMER"] < self._under_volts_s[level]:
                reached = level
        if reached is None or self.battery in (reached, "CRT"):
            return
        self.battery = reached
        used_mah = self._parameters["BATT_CAPACITY"] - self.remaining_mah
        self._warn(f"Battery 1 is {_LEVELS[reached]} {self._copter.airframe.volts:.2f}V used {used_mah:.0f} mAh")
        action = _BATTERY_ACTIONS.get(int(self._parameters[f"BATT_FS_{reached}_ACT"]), "RTL")
        if _SEVERITY.index(action) >= _SEVERITY.index(self._battery_action):
            self._battery_action = action
            self._act("Battery", action)

    def _watch_position(self) -> None:
        copter = self._copter
        if copter.estimator.valid:
            if self.position and copter.armed:
                copter.say(mav.MAV_SEVERITY_CRITICAL, "EKF Failsafe Cleared")
            self.position, self._lost_s = False, 0.0
        elif self._lost_s is not None and not self.position:
            self._lost_s += SUPERVISION_S
            self.position = self._lost_s >= _POSITION_PATIENCE_S
            if not self.position:
                return
            copter.say(mav.MAV_SEVERITY_CRITICAL, "EKF variance")
            choice = self._parameters["FS_EKF_ACTION"]
            if copter.armed and (copter.mode in NEED_POSITION or choice == 3):
                copter.set_mode("ALT_HOLD" if choice == 2 else "LAND", _LAND_PAUSE_S)
                copter.say(mav.MAV_SEVERITY_CRITICAL, f"EKF Failsafe: changed to {copter.mode} Mode")

    def _watch_fence(self) -> None:
        copter, before = self._copter, self.breaches
        self.breaches = self._outside()
        new = self.breaches & ~before
        if new:
            self.breach_count += 1
            self.breach_s = copter.time_s
            copter.report(mav.MAVLINK_MSG_ID_FENCE_STATUS)
        if before and not self.breaches and copter.guidance.lifting:
            copter.say(mav.MAV_SEVERITY_NOTICE, "Fence breach cleared")
        if not new or not copter.armed or copter.time_s < self._recovering_until_s:
            return
        copter.say(mav.MAV_SEVERITY_NOTICE, f"{self._fences(new)} breached")
        if action := _FENCE_ACTIONS.get(int(self._parameters["FENCE_ACTION"]), "RTL"):
            if not copter.guidance.lifting:
                copter.disarm()
            elif not copter.set_mode(action):
                copter.set_mode("LAND")

    def _outside(self) -> int:
        copter, parameters, place = self._copter, self._parameters, self._copter.estimator.place
        if not parameters["FENCE_ENABLE"] or not copter.home:
            return 0
        outside = (
            CEILING * (copter.height_m >= parameters["FENCE_ALT_MAX"])
            + CIRCLE * (abs(place - copter.home.place) >= parameters["FENCE_RADIUS"])
            + POLYGON * (not copter.hardware.store.fence.allows(place))
        )
        return outside & int(parameters["FENCE_TYPE"])

    def _act(self, cause: str, action: str | None) -> None:
        copter = self._copter
        if not copter.guidance.lifting and not (copter.mode == "AUTO" and copter.launched):
            copter.disarm()
            self._warn(f"{cause} Failsafe - Disarming")
        elif action and copter.guidance.landing and self._parameters.bits("FS_OPTIONS", _GO_ON_LANDING):
            self._warn(f"{cause} Failsafe - Continuing Landing")
            copter.set_mode("LAND", _LAND_PAUSE_S)
        else:
            self._warn(f"{cause} Failsafe")
            if action == "TERMINATE":
                copter.disarm()
            elif action and not copter.set_mode(action, _LAND_PAUSE_S):
                copter.set_mode("LAND", _LAND_PAUSE_S)

    def _under_volts(self, level: str) -> bool:
        return self._copter.airframe.volts < self._parameters[f"BATT_{level}_VOLT"]

    def _under_capacity(self, level: str) -> bool:
        return max(0, self.remaining_mah) < self._parameters[f"BATT_{level}_MAH"]

    def _warn(self, text: str) -> None:
        self._copter.say(mav.MAV_SEVERITY_WARNING, text)

    @staticmethod
    def _fences(bits: int) -> str:
        names = [name for bit, name in _FENCE_NAMES.items() if bits & bit]
        return " and ".join(names) + (" fences" if len(names) > 1 else " fence")
