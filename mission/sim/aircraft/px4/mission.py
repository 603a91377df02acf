"""PX4's mission: every item in turn, with a check at the start, and a step back after a pause (mission_base.cpp)."""

from typing import TYPE_CHECKING

from mission.sim.aircraft.guidance import Manoeuvre, wait
from mission.sim.aircraft.jumps import Jumps
from mission.sim.aircraft.legs import Point
from mission.sim.aircraft.px4.tables import POSITIONS
from mission.sim.aircraft.wire import Order, mav, whole

if TYPE_CHECKING:
    from mission.sim.aircraft.px4.commander import Commander

_RESTORED = (
    mav.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE,
    mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW,
    mav.MAV_CMD_DO_CHANGE_SPEED,
)
"""On resuming. DO_MOUNT_CONTROL and regions of interest are not."""
_TRIGGERS = (mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST, mav.MAV_CMD_IMAGE_START_CAPTURE, mav.MAV_CMD_IMAGE_STOP_CAPTURE)
_HOLDS = (mav.MAV_CMD_NAV_WAYPOINT, mav.MAV_CMD_NAV_LOITER_TIME)


def _spaces_photos(item: Order) -> bool:
    return item.command == mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST and item.params[0] > 0


class Mission:
    def __init__(self, commander: "Commander") -> None:
        self._commander, self._items, self._flying = commander, commander.items, commander.flying
        self._jumps = Jumps(self._items)
        self._started = self.finished = False
        self.interrupted = False
        """It left the mission at the current item, and nothing has moved that since."""
        self.checked_from = commander.estimator.place
        """Where it was when the mission, the fence or home last changed."""

    @property
    def current(self) -> int:
        """It outlasts the battery."""
        return self._commander.hardware.store.current

    @current.setter
    def current(self, index: int) -> None:
        self._commander.hardware.store.current = index

    def objection(self) -> str | None:
        """Why it cannot be flown. The upload of such a mission is accepted all the same."""
        commander = self._commander
        places = [(index, commander.point(item)) for index, item in enumerate(self._items) if item.command in POSITIONS]
        if not self._items:
            return "No valid mission available"
        if self._items[0].command == mav.MAV_CMD_NAV_LAND and not commander.guidance.lifting:
            return "Mission rejected: starts with landing"
        for number, (index, point) in enumerate(places):
            if self._items[index].command == mav.MAV_CMD_NAV_TAKEOFF and number:
                return "Mission rejected: takeoff not first waypoint item"
            if self._items[index].command == mav.MAV_CMD_NAV_TAKEOFF and point.alt_m <= commander.home_alt_m:
                return "Mission rejected: Takeoff altitude below home altitude!"
        if places and commander.home:
            distance_m, most_m = abs(places[0][1].place - self.checked_from), commander.parameters["MIS_DIST_1WP"]
            if 0 < most_m < distance_m:
                return f"First waypoint too far away: {distance_m:.0f}m, {most_m:.0f} max"
        outside = (index for index, point in places if not commander.failsafes.fence_allows(point))
        return next((f"Geofence violation for waypoint {index + 1}" for index in outside), None)

    def set_current(self, index: int) -> bool:
        if not 0 <= index < len(self._items):
            return False
        self.interrupted &= index == self.current
        self.current, self.finished = index, False
        return True

    def start_afresh(self) -> None:
        """Forget what was flown of the stored mission, but not the place in it."""
        self._started = self.interrupted = False
        self._jumps.reset()

    def rewind_if_over(self) -> None:
        """On arming. One that was left anywhere before its last item goes on from there."""
        if self._started and self.current + 1 == len(self._items):
            self.set_current(0)
            self.start_afresh()

    def run(self) -> Manoeuvre:
        commander, guidance = self._commander, self._commander.guidance
        while not commander.armed:
            yield
        if self.finished or self.objection():
            self.finished = True
            yield from guidance.stop(self._flying.limits.acceleration_m_s2)
            return
        commander.say(mav.MAV_SEVERITY_INFO, "Executing Mission\t")
        self._started, trigger = True, self._pick_up()
        if ahead := self._next_position(self.current):
            alt_m = commander.point(ahead).alt_m
            if not guidance.lifting or alt_m > guidance.aim.alt_m + self._flying.limits.corner_m:
                yield from self._flying.climb(alt_m)
        start = self.current
        while step := next(self._jumps.follow(start), None):
            if step[0] < start:
                yield  # A loop of items that take no time must not stop the clock.
            self.current, item = step
            start = self.current + 1
            commander.report(mav.MAVLINK_MSG_ID_MISSION_CURRENT)
            yield from self._carry_out(item)
            commander.send(mav.MAVLink_mission_item_reached_message(self.current))
            if trigger:
                self._flying.obey(trigger)
                trigger = None
            if item.command == mav.MAV_CMD_NAV_RETURN_TO_LAUNCH:
                self.finished = start == len(self._items)
                self.current += not self.finished
                commander.intend("RTL")
                return
        self.finished = True
        commander.say(mav.MAV_SEVERITY_INFO, f"Mission finished, {'loitering' if guidance.lifting else 'landed'}\t")
        yield from guidance.stop(self._flying.limits.acceleration_m_s2)

    def _pick_up(self) -> Order | None:
        """Restore the gimbal and the speed. If it was taking photos, go back a waypoint, and give the trigger item."""
        past = {item.command: item for item in self._items[: self.current]}
        for command in _RESTORED:
            if command in past:
                self._flying.obey(past[command])
        trigger = next((item for item in self._items[: self.current][::-1] if item.command in _TRIGGERS), None)
        # The search starts two items back, so where waypoints stand side by side, it goes back two of them.
        behind = [index for index in range(self.current - 1) if self._items[index].command in POSITIONS]
        interrupted, self.interrupted = self.interrupted, False
        if not trigger or not (trigger.command == mav.MAV_CMD_IMAGE_START_CAPTURE or _spaces_photos(trigger)):
            return None
        if interrupted and behind:
            self.current = behind[-1]
        return trigger

    def _next_position(self, start: int) -> Order | None:
        for _, item in self._jumps.foresee(start):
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
