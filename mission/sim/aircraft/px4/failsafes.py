"""PX4's checks before arming, and its failsafes, which stand over the mode that the user intends (failsafe.cpp)."""

from typing import TYPE_CHECKING

from mission.sim.aircraft.legs import Point
from mission.sim.aircraft.px4.tables import NEED_POSITION
from mission.sim.aircraft.wire import mav

if TYPE_CHECKING:
    from mission.sim.aircraft.px4.commander import Commander

_SEVERITY = [None, "HOLD", "RTL", "LAND", "TERMINATE"]
_LINK_ACTIONS = {1: "HOLD", 2: "RTL", 3: "LAND", 5: "TERMINATE", 6: "TERMINATE"}
_FENCE_ACTIONS = {2: "HOLD", 3: "RTL", 4: "TERMINATE", 5: "LAND"}
LOW, CRITICAL, EMERGENCY = 1, 2, 3
_THRESHOLDS = ("BAT_LOW_THR", "BAT_CRIT_THR", "BAT_EMERGEN_THR")
_BATTERY_ACTIONS = {
    1: {CRITICAL: "RTL", EMERGENCY: "RTL"},
    2: {CRITICAL: "LAND", EMERGENCY: "LAND"},
    3: {CRITICAL: "RTL", EMERGENCY: "LAND"},
}
_BATTERY_TEXTS = ("Low battery level, return advised", "Critical battery level, land now", "Emergency battery level")


class Failsafes:
    def __init__(self, commander: "Commander") -> None:
        self._commander, self._parameters = commander, commander.parameters
        self.battery = 0
        self.breached = False
        self._link_lost = False
        self._action: str | None = None
        self._hold_until_s = 0.0

    def objections(self) -> list[str]:
        commander = self._commander
        checks = {
            "ekf2 missing data": not commander.estimator.has_fix and not commander.home,
            "Global position estimate required": commander.intended in NEED_POSITION and not commander.estimator.valid,
            "No connection to the ground control station": self._parameters["NAV_DLL_ACT"] and not self._linked,
            "Low battery": self.battery >= CRITICAL,
            "Vehicle outside geofence": self._parameters["GF_ACTION"] and self.breached,
            "No valid mission available": commander.intended == "MISSION" and commander.mission.objection(),
            "Current mode does not allow arming": commander.intended in ("RTL", "LAND"),
        }
        return [reason for reason, failed in checks.items() if failed]

    def fence_allows(self, point: Point) -> bool:
        """An uploaded fence is in force at once."""
        home = self._commander.home
        if home and 0 < self._parameters["GF_MAX_HOR_DIST"] < abs(point.place - home.place):
            return False
        if home and 0 < self._parameters["GF_MAX_VER_DIST"] < point.alt_m - home.alt_m:
            return False
        return self._commander.hardware.store.fence.allows(point.place)

    def dismiss(self) -> None:
        """A change of mode, or disarming, ends the action. Only a new failure starts another."""
        self._action = None

    def mode(self) -> str:
        """What it does, whatever is intended. With no position it descends blind, until there is one again."""
        commander = self._commander
        mode = commander.intended
        if not commander.armed:
            return mode
        if self._action and not (mode == "LAND" or mode == self._action):
            mode = "HOLD" if commander.time_s < self._hold_until_s else self._action
        if mode in NEED_POSITION and not commander.estimator.valid:
            return "ALTCTL" if mode == "POSCTL" else "LAND"
        return mode

    def watch(self) -> None:
        commander, parameters = self._commander, self._parameters
        lost = commander.station_heard_s is not None and not self._linked
        if lost != self._link_lost:
            self._link_lost = lost
            text = "Connection to ground station lost" if lost else "Data link regained"
            commander.say(mav.MAV_SEVERITY_INFO, f"{text}\t")
            if lost:
                self._act(_LINK_ACTIONS.get(int(parameters["NAV_DLL_ACT"])))
        level = sum(commander.airframe.battery < parameters[name] for name in _THRESHOLDS)
        if level > self.battery and commander.armed:
            commander.say(mav.MAV_SEVERITY_CRITICAL, f"{_BATTERY_TEXTS[level - 1]}\t")
            self._act(_BATTERY_ACTIONS.get(int(parameters["COM_LOW_BAT_ACT"]), {}).get(level))
        self.battery = max(level, self.battery) if commander.armed else level
        breached = commander.estimator.valid and not self.fence_allows(commander.guidance.here)
        if breached and not self.breached and commander.armed and parameters["GF_ACTION"]:
            commander.say(mav.MAV_SEVERITY_CRITICAL, "Geofence violated\t")
            self._act(_FENCE_ACTIONS.get(int(parameters["GF_ACTION"])))
        self.breached = breached

    @property
    def _linked(self) -> bool:
        silent_s = self._commander.station_silent_s
        return silent_s is not None and silent_s <= self._parameters["COM_DL_LOSS_T"]

    def _act(self, action: str | None) -> None:
        """It first holds for a few seconds, in which the pilot may take over."""
        commander = self._commander
        if not commander.armed or _SEVERITY.index(action) <= _SEVERITY.index(self._action):
            return
        if action == "TERMINATE" or not commander.guidance.lifting:
            commander.disarm("failsafe")
            return
        if not self._action:
            self._hold_until_s = commander.time_s + self._parameters["COM_FAIL_ACT_T"]
        self._action = action
        commander.say(mav.MAV_SEVERITY_CRITICAL, "Failsafe activated\t")
