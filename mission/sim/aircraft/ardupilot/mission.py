"""ArduPilot's mission: one NAV item at a time, with the DO items before it carried out on the way (AP_Mission.cpp)."""

from itertools import islice
from typing import TYPE_CHECKING

from mission.sim.aircraft.ardupilot.tables import KINDS
from mission.sim.aircraft.guidance import Manoeuvre, wait
from mission.sim.aircraft.jumps import Jumps
from mission.sim.aircraft.legs import Point
from mission.sim.aircraft.wire import Order, mav

if TYPE_CHECKING:
    from mission.sim.aircraft.ardupilot.copter import Copter

_ARMING_DELAY_S = 2.0
_WAYPOINTS = (mav.MAV_CMD_NAV_WAYPOINT, mav.MAV_CMD_NAV_SPLINE_WAYPOINT)
_PASSED_THROUGH = (*_WAYPOINTS, mav.MAV_CMD_NAV_LOITER_TIME, mav.MAV_CMD_NAV_LOITER_UNLIM)
_REPORTED_DONE = {
    mav.MAV_CMD_CONDITION_DELAY,
    mav.MAV_CMD_CONDITION_YAW,
    mav.MAV_CMD_DO_CHANGE_SPEED,
    mav.MAV_CMD_DO_LAND_START,
    mav.MAV_CMD_DO_MOUNT_CONTROL,
    mav.MAV_CMD_DO_SET_ROI,
    mav.MAV_CMD_DO_SET_ROI_LOCATION,
    mav.MAV_CMD_DO_SET_ROI_NONE,
}
"""The DO items that get a MISSION_ITEM_REACHED."""
_OVER = object()


def _is_nav(item: Order) -> bool:
    return item.command <= mav.MAV_CMD_NAV_LAST


class Mission:
    def __init__(self, copter: "Copter") -> None:
        self._copter, self._items, self._flying = copter, copter.items, copter.flying
        self.state = mav.MISSION_STATE_NOT_STARTED
        self.current = 0
        """The NAV item's index, or 0 for none."""
        self._resume_at = 1
        self._jumps = Jumps(self._items)
        self._nav: Manoeuvre = iter(())
        self._chores: Manoeuvre = iter(())
        self._ahead: list[Order] = []

    @property
    def running(self) -> bool:
        return self.state == mav.MISSION_STATE_ACTIVE

    def takeoff_is_next(self) -> bool:
        start = 1 if self._copter.parameters["MIS_RESTART"] else max(1, self.current)
        commands = [item.command for item in self._navs(start) if item.command != mav.MAV_CMD_NAV_DELAY]
        return commands[:1] == [mav.MAV_CMD_NAV_TAKEOFF]

    def run(self) -> Manoeuvre:
        """AUTO mode. On resuming, DO items that are past are not done again."""
        if not self.running:
            self.resume()
        while True:
            if self.running and not self.current:
                self._advance(1)
            if self.running and next(self._nav, _OVER) is _OVER and self.current:
                self._advance(self.current + 1, reached=self.current)
            elif not self.running:
                next(self._nav, None)
            next(self._chores, None)
            yield

    def resume(self) -> None:
        again = self._copter.parameters["MIS_RESTART"] or self.state == mav.MISSION_STATE_COMPLETE
        self.state = mav.MISSION_STATE_ACTIVE
        if again or not 0 < self.current < len(self._items):
            self._jumps.reset()
            self._resume_at = 1
        self._advance(self._resume_at)

    def stop(self) -> None:
        if self.running:
            self.state = mav.MISSION_STATE_NOT_STARTED

    def reset(self) -> None:
        self.current = 0
        self._jumps.reset()

    def set_current(self, index: int) -> bool:
        index = max(1, index)
        if index >= len(self._items):
            return False
        if self.running:
            self._copter.guidance.abandon()
            self._advance(index)
            return self.running
        self.current, self._resume_at = self._next_nav(index) or 0, index
        if self.current:
            self.state = mav.MISSION_STATE_NOT_STARTED
        return bool(self.current)

    def notice_changes(self) -> None:
        """An upload in flight keeps the index, and so sends it to whatever now stands there (mode_auto.cpp)."""
        if not self.running or self._ahead == (ahead := self._navs(self.current)):
            return
        flown, self._ahead = self._ahead, ahead
        if flown and flown[0].command in _WAYPOINTS:
            restarted = self.set_current(self.current)
            outcome = ", restarted command" if restarted else " but failed to restart command"
            self._copter.say(mav.MAV_SEVERITY_CRITICAL, f"Auto mission changed{outcome}")

    def _next_nav(self, start: int) -> int | None:
        return next((index for index, item in self._jumps.foresee(start) if _is_nav(item)), None)

    def _navs(self, start: int) -> list[Order]:
        """As many as it looks ahead to."""
        return list(islice((item for _, item in self._jumps.foresee(start) if _is_nav(item)), 3))

    def _advance(self, start: int, reached: int | None = None) -> None:
        nav, chores = None, []
        for index, item in self._jumps.follow(start):
            if _is_nav(item):
                nav = index
                break
            chores.append((index, item))
        if nav is None:
            del chores[1:]
        # There is one slot for the index that is to be reported, and a DO item that is done at once overwrites it.
        if reached and not (nav and chores and chores[0][1].command in _REPORTED_DONE):
            self._copter.send(mav.MAVLink_mission_item_reached_message(reached))
        if reached and self._items[reached:] and self._items[reached].command in _WAYPOINTS:
            self._copter.say(mav.MAV_SEVERITY_INFO, f"Reached command #{reached}")
        self._flying.face_ahead()
        self._chores = self._do(chores, nav)
        next(self._chores, None)
        if nav is None:
            self.state = mav.MISSION_STATE_COMPLETE
            self._nav = self._copter.guidance.stop(self._flying.limits.acceleration_m_s2)
            if not self._copter.guidance.lifting:
                self._copter.disarm()
        else:
            self.current = self._resume_at = nav
            self._ahead = self._navs(nav)
            self._nav = self._fly(self._ahead[0], *self._ahead[1:2])

    def _do(self, chores: list[tuple[int, Order]], nav: int | None) -> Manoeuvre:
        """The first DO item starts before the NAV item. Any that are left when that is reached are dropped."""
        if nav and not chores:
            self._announce(nav, self._items[nav])
        for number, (index, item) in enumerate(chores):
            self._announce(index, item)
            if nav and number == 0:
                self._announce(nav, self._items[nav])
            self._flying.obey(item)
            if item.command == mav.MAV_CMD_CONDITION_DELAY:
                yield from wait(item.params[0])
            if nav and item.command in _REPORTED_DONE:
                self._copter.send(mav.MAVLink_mission_item_reached_message(index))

    def _announce(self, index: int, item: Order) -> None:
        self._copter.say(mav.MAV_SEVERITY_INFO, f"Mission: {index} {KINDS[item.command].name}")

    def _fly(self, item: Order, following: Order | None = None) -> Manoeuvre:
        copter, flying, guidance = self._copter, self._flying, self._copter.guidance
        if item.command == mav.MAV_CMD_NAV_TAKEOFF:
            while not guidance.lifting and not (copter.launched and copter.time_s >= copter.armed_s + _ARMING_DELAY_S):
                yield
            yield from flying.take_off(item)
        elif item.command == mav.MAV_CMD_NAV_RETURN_TO_LAUNCH:
            yield from flying.go_home()
        elif item.command == mav.MAV_CMD_NAV_LAND:
            yield from guidance.stop(flying.limits.acceleration_m_s2)
            yield from flying.go(Point(flying.target(item).place, guidance.aim.alt_m))
            yield from flying.land()
            copter.disarm()
        elif item.command == mav.MAV_CMD_NAV_LOITER_TURNS:
            yield from flying.circle(item)
        elif item.command == mav.MAV_CMD_NAV_DELAY:
            yield from guidance.stop(flying.limits.acceleration_m_s2)
            yield from wait(item.params[0])
        else:
            passing = item.command in _WAYPOINTS and not item.params[0]
            onward = (
                flying.target(following) if passing and following and following.command in _PASSED_THROUGH else None
            )
            yield from flying.go(flying.target(item), onward)
            yield from wait(item.params[0])
            while item.command == mav.MAV_CMD_NAV_LOITER_UNLIM:
                yield
