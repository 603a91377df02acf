"""PX4's checks before arming, and its failsafes, which stand over the mode that the user intends (failsafe.cpp)."""

from typing import TYPE_CHECKING

from mission.sim.aircraft.legs import Point
from mission.sim.aircraft.px4.tables import NEED_POSITION
from mission.sim.aircraft.wire import mav

if TYPE_CHECKING:
    from mission.sim.aircraft.px4.commander import Commander

_SEVERITY = ["HOLD", "RTL", "LAND", "TERMINATE"]
_LINK_ACTIONS = {1: "HOLD", 2: "RTL", 3: "LAND", 5: "TERMINATE", 6: "TERMINATE"}
_FENCE_ACTIONS = {2: "HOLD", 3: "RTL", 4: "TERMINATE", 5: "LAND"}
LOW, CRITICAL, EMERGENCY = 1, 2, 3
_THRESHOLDS = ("BAT_LOW_THR", "BAT_CRIT_THR", "BAT_EMERGEN_THR")
_BATTERY_ACTIONS = {
    1: {CRITICAL: "RTL", EMERGENCY: "RTL"},
    2: {CRITICAL: "LAND", EMERGENCY: "LAND"},
    3: {CRITICAL: "RTL", EMERGENCY: "LAND"},
}
_LOW_BATTERY = "Low battery level\t"
_BREACH = "Geofence violation: approaching or outside geofence"
_LASTING = {("link", "RTL"), ("fence", "HOLD"), ("fence", "RTL")}
"""The actions that go on after their cause has cleared."""


class Failsafes:
    def __init__(self, commander: "Commander") -> None:
        self._commander, self._parameters = commander, commander.parameters
        self.battery = 0
        self.breached = False
        self._link_lost = False
        self._actions: dict[str, str] = {}
        """By cause."""
        self._hold_until_s = 0.0

    def objections(self) -> list[str | None]:
        """To arming, each as its text. What the mode lacks has none: the real one gives that only as an EVENT."""
        commander, mode = self._commander, self._commander.intended
        unlinked = self._parameters["NAV_DLL_ACT"] and not self._linked
        checks = [
            ("Preflight Fail: ekf2 missing data", not commander.estimator.has_fix and not commander.home),
            ("Preflight Fail: No connection to the ground control station\t", unlinked),
            (_LOW_BATTERY, self.battery >= CRITICAL),
            (_BREACH, self._parameters["GF_ACTION"] and self.breached),
            (None, mode in NEED_POSITION and not commander.estimator.valid),
            (None, mode == "MISSION" and commander.mission.objection()),
            (None, mode in ("RTL", "LAND")),
        ]
        return [text for text, failed in checks if failed]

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
        self._actions.clear()

    def mode(self) -> str:
        """What it does, whatever is intended. With no position it descends blind, until there is one again."""
        commander = self._commander
        mode = commander.intended
        if not commander.armed:
            return mode
        if self._action and mode != "LAND":
            mode = "HOLD" if commander.time_s < self._hold_until_s else self._action
        if mode in NEED_POSITION and not commander.estimator.valid:
            return "ALTCTL" if mode == "POSCTL" else "LAND"
        return mode

    def watch(self) -> None:
        commander, parameters = self._commander, self._parameters
        lost = commander.station_heard_s is not None and not self._linked
        if lost != self._link_lost:
            self._link_lost = lost
            text = "Connection to ground station lost" if lost else "GCS connection regained"
            commander.say(mav.MAV_SEVERITY_INFO, f"{text}\t")
            self._act("link", _LINK_ACTIONS.get(int(parameters["NAV_DLL_ACT"])) if lost else None)
        level = sum(commander.airframe.battery < parameters[name] for name in _THRESHOLDS)
        if level > self.battery and commander.armed:
            commander.say(mav.MAV_SEVERITY_EMERGENCY, _LOW_BATTERY)
            self._act("battery", _BATTERY_ACTIONS.get(int(parameters["COM_LOW_BAT_ACT"]), {}).get(level))
        self.battery = max(level, self.battery) if commander.armed else level
        breached = commander.estimator.valid and not self.fence_allows(commander.guidance.here)
        if breached != self.breached and commander.armed and parameters["GF_ACTION"]:
            if breached:
                commander.say(mav.MAV_SEVERITY_CRITICAL, _BREACH)
            self._act("fence", _FENCE_ACTIONS.get(int(parameters["GF_ACTION"])) if breached else None)
        self.breached = breached

    @property
    def _linked(self) -> bool:
        silent_s = self._commander.station_silent_s
        return silent_s is not None and silent_s <= self._parameters["COM_DL_LOSS_T"]

    @property
    def _action(self) -> str | None:
        return max(self._actions.values(), key=_SEVERITY.index, default=None)

    def _act(self, cause: str, action: str | None) -> None:
        """It first holds for a few seconds, in which the pilot may take over. None is the cause clearing."""
        commander, before = self._commander, self._action
        if not action:
            if (cause, self._actions.get(cause)) not in _LASTING:
                self._actions.pop(cause, None)
        elif commander.armed and (action == "TERMINATE" or not commander.guidance.lifting):
            commander.disarm("failsafe")
        elif commander.armed:
            self._actions[cause] = action
            if not before:
                delay_s = self._parameters["COM_FAIL_ACT_T"]
                self._hold_until_s = commander.time_s + delay_s
                commander.say(
                    mav.MAV_SEVERITY_CRITICAL, f"Failsafe activated: entering Hold for {delay_s:.0f} seconds\t"
                )
            elif self._action != before:
                commander.say(mav.MAV_SEVERITY_CRITICAL, "Failsafe activated\t")
