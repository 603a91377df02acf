"""PX4's mission: every item in turn, with a check at the start, and a step back after a pause (mission_base.cpp)."""

from typing import TYPE_CHECKING

from mission.sim.aircraft.guidance import Manoeuvre, wait
from mission.sim.aircraft.legs import Point
from mission.sim.aircraft.px4.tables import POSITIONS
from mission.sim.aircraft.wire import Order, mav, whole

if TYPE_CHECKING:
    from mission.sim.aircraft.px4.commander import Commander

_GIMBAL = (
    mav.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE,
    mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW,
    mav.MAV_CMD_DO_MOUNT_CONTROL,
)
_HOLDS = (mav.MAV_CMD_NAV_WAYPOINT, mav.MAV_CMD_NAV_LOITER_TIME)


class Mission:
    def __init__(self, commander: "Commander") -> None:
        self._commander, self._items, self._flying = commander, commander.items, commander.flying
        self.current = 0
        self.finished = False
        self.interrupted = False
        """It left the mission at the current item, and nothing has moved that since."""

    def objection(self) -> str | None:
        """Why it cannot be flown. The upload of such a mission is accepted all the same."""
        commander = self._commander
        places = [(index, commander.point(item)) for index, item in enumerate(self._items) if item.command in POSITIONS]
        if not self._items:
            return "No valid mission available"
        if places and commander.home:
            distance_m, most_m = abs(places[0][1].place - commander.home.place), commander.parameters["MIS_DIST_1WP"]
            if 0 < most_m < distance_m:
                return f"First waypoint too far away: {distance_m:.0f}m, {most_m:.0f} max"
        outside = (index for index, point in places if not commander.failsafes.fence_allows(point))
        return next((f"Geofence violation for waypoint {index + 1}" for index in outside), None)

    def set_current(self, index: int) -> bool:
        if not 0 <= index < len(self._items):
            return False
        self.current, self.finished, self.interrupted = index, False, False
        return True

    def run(self) -> Manoeuvre:
        commander, guidance = self._commander, self._commander.guidance
        while not commander.armed:
            yield
        if self.finished or self.objection():
            self.finished = True
            yield from guidance.stop(self._flying.limits.acceleration_m_s2)
            return
        commander.say(mav.MAV_SEVERITY_INFO, "Executing Mission\t")
        trigger = self._pick_up()
        if ahead := self._next_position(self.current):
            alt_m = commander.point(ahead).alt_m
            if not guidance.lifting or alt_m > guidance.aim.alt_m + self._flying.limits.corner_m:
                yield from self._flying.climb(alt_m)
        while True:
            commander.report(mav.MAVLINK_MSG_ID_MISSION_CURRENT)
            item = self._items[self.current]
            yield from self._carry_out(item)
            commander.send(mav.MAVLink_mission_item_reached_message(self.current))
            if trigger:
                self._flying.obey(trigger)
                trigger = None
            self.finished = self.current + 1 == len(self._items)
            self.current += not self.finished
            if item.command == mav.MAV_CMD_NAV_RETURN_TO_LAUNCH:
                commander.intend("RTL")
                return
            if self.finished:
                commander.say(
                    mav.MAV_SEVERITY_INFO, f"Mission finished, {'loitering' if guidance.lifting else 'landed'}\t"
                )
                return

    def _pick_up(self) -> Order | None:
        """Restore the gimbal and the speed. If it was taking photos, go back a waypoint, and give the trigger item."""
        past = {item.command: item for item in self._items[: self.current]}
        for command in (*_GIMBAL, mav.MAV_CMD_DO_CHANGE_SPEED):
            if command in past:
                self._flying.obey(past[command])
        trigger = past.get(mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST)
        behind = [index for index in range(self.current) if self._items[index].command in POSITIONS]
        interrupted, self.interrupted = self.interrupted, False
        if not trigger or not trigger.params[0] > 0:
            return None
        if interrupted and behind:
            self.current = behind[-1]
        return trigger

    def _next_position(self, start: int) -> Order | None:
        for item in self._items[start:]:
            if item.command in (mav.MAV_CMD_NAV_RETURN_TO_LAUNCH, mav.MAV_CMD_NAV_DELAY):
                break
            if item.command in POSITIONS:
                return item
        return None

    def _carry_out(self, item: Order) -> Manoeuvre:
        commander, flying, guidance = self._commander, self._flying, self._commander.guidance
        if item.command == mav.MAV_CMD_NAV_DELAY:
            yield from wait(whole(item.params[0]))
        if item.command not in POSITIONS:
            flying.obey(item)
            return
        target = commander.point(item)
        if not guidance.lifting:
            yield from flying.climb(target.alt_m)
        flying.face(item.params[3] if 3 in POSITIONS[item.command] else float("nan"))
        if item.command == mav.MAV_CMD_NAV_LAND:
            yield from flying.go(Point(target.place, guidance.aim.alt_m))
            yield from flying.land()
            return
        hold_s = whole(item.params[0]) if item.command in _HOLDS else 0
        ahead = self._next_position(self.current + 1)
        passing = item.command == mav.MAV_CMD_NAV_WAYPOINT and not hold_s
        onward = commander.point(ahead) if passing and ahead and ahead.command != mav.MAV_CMD_NAV_LAND else None
        yield from flying.go(target, onward)
        yield from wait(hold_s)
        while item.command == mav.MAV_CMD_NAV_LOITER_UNLIM:
            yield
