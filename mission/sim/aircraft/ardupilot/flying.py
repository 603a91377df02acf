"""How ArduCopter flies: its speeds, its return and landing, and what each mission item does."""

import math
from dataclasses import replace

from mission.sim.aircraft.airframe import half_turn
from mission.sim.aircraft.autopilot import Autopilot
from mission.sim.aircraft.guidance import Descent, Manoeuvre, wait
from mission.sim.aircraft.legs import Limits, Point
from mission.sim.aircraft.wire import Order, mav, whole

_CONTROLLER_JERK_M_S3 = 5.0
"""PSC_JERK_Z, which shapes the take-off."""
_MOTORS_STOP_S = 0.5
_SPEED_FIELDS = {0: "speed_m_s", 1: "speed_m_s", 2: "climb_m_s", 3: "descent_m_s"}
_CAMERA = (mav.MAV_CMD_DO_DIGICAM_CONTROL, mav.MAV_CMD_IMAGE_START_CAPTURE, mav.MAV_CMD_IMAGE_STOP_CAPTURE)
_INTEREST = (mav.MAV_CMD_DO_SET_ROI_LOCATION, mav.MAV_CMD_DO_SET_ROI, mav.MAV_CMD_DO_SET_ROI_NONE)


class Flying:
    def __init__(self, copter: Autopilot) -> None:
        self._copter, self._guidance, self._parameters = copter, copter.guidance, copter.parameters
        self.restore_speeds()

    def restore_speeds(self) -> None:
        names = ("SPEED", "SPEED_UP", "SPEED_DN", "ACCEL", "ACCEL_Z")
        rates = (max(0.1, self._parameters[f"WPNAV_{name}"] / 100) for name in names)
        speed, climb, descent, acceleration, vertical = rates
        jerk, corner_m = max(0.1, self._parameters["WPNAV_JERK"]), max(0.05, self._parameters["WPNAV_RADIUS"] / 100)
        self.limits = Limits(speed, climb, descent, acceleration, vertical, jerk, corner_m)

    def target(self, item: Order) -> Point:
        """A zero position or height means the present one."""
        point, aim = self._copter.point(item), self._guidance.aim
        return Point(point.place if item.x or item.y else aim.place, point.alt_m if item.height_m else aim.alt_m)

    def face_ahead(self, returning: bool = False) -> None:
        behaviour = self._parameters["WP_YAW_BEHAVIOR"]
        if behaviour != 0 and not (returning and behaviour == 2):
            self._guidance.facing = None
        elif not isinstance(self._guidance.facing, float):
            self._guidance.keep_heading()

    def go(self, target: Point, onward: Point | None = None) -> Manoeuvre:
        return self._guidance.fly(target, lambda: self.limits, onward)

    def take_off(self, item: Order) -> Manoeuvre:
        lowest_m = self._guidance.aim.alt_m + (0 if self._guidance.lifting else 1)
        limits = replace(self.limits, jerk_m_s3=_CONTROLLER_JERK_M_S3)
        return self._guidance.take_off(max(self._copter.point(item).alt_m, lowest_m), limits)

    def circle(self, item: Order) -> Manoeuvre:
        centre, (turns, _, radius_m, _) = self.target(item), item.params
        spoke = self._guidance.aim.place - centre.place or 1
        yield from self.go(Point(centre.place + spoke / abs(spoke) * abs(radius_m), centre.alt_m))
        rate_deg_s = max(1.0, abs(self._parameters["CIRCLE_RATE"]))
        yield from self._guidance.circle(centre.place, math.copysign(turns, radius_m), self.limits, rate_deg_s)

    def land(self, pause_s: float = 0.0) -> Manoeuvre:
        slow_below_m = self._copter.home_alt_m + self._parameters["LAND_ALT_LOW"] / 100
        descent = Descent(self.limits.descent_m_s, max(0.1, self._parameters["LAND_SPEED"] / 100), slow_below_m)
        yield from self._guidance.land(descent, self.limits, pause_s)
        yield from wait(_MOTORS_STOP_S)

    def go_home(self) -> Manoeuvre:
        """In a straight line. It never ends if RTL_ALT_FINAL keeps it in the air."""
        home, guidance = self._copter.home, self._guidance
        if not home or not guidance.lifting:
            return
        self.restore_speeds()
        if self._parameters["RTL_SPEED"] > 0:
            self.limits = replace(self.limits, speed_m_s=self._parameters["RTL_SPEED"] / 100)
        guidance.keep_heading()
        yield from guidance.stop(self.limits.acceleration_m_s2)
        alt_m = home.alt_m + self._return_height_m(
            guidance.aim.alt_m - home.alt_m, abs(guidance.aim.place - home.place)
        )
        yield from self.go(Point(guidance.aim.place, alt_m))
        self.face_ahead(returning=True)
        yield from self.go(Point(home.place, alt_m))
        yield from wait(self._parameters["RTL_LOIT_TIME"] / 1000)
        if self._parameters["RTL_ALT_FINAL"] > 0:
            yield from self.go(Point(home.place, home.alt_m + self._parameters["RTL_ALT_FINAL"] / 100))
            while True:
                yield
        yield from self.land()

    def obey(self, order: Order) -> bool:
        """Carry out a DO item or command. False if it is none that the aircraft acts on."""
        copter, command = self._copter, order.command
        first, second, third, fourth = order.params
        if command == mav.MAV_CMD_DO_CHANGE_SPEED:
            if 0 < second < math.inf and whole(first) in _SPEED_FIELDS:
                self.limits = replace(self.limits, **{_SPEED_FIELDS[whole(first)]: max(0.1, second)})
        elif command == mav.MAV_CMD_CONDITION_YAW:
            turn_deg = whole(first) * (-1 if third < 0 else 1)
            self._guidance.facing = float(half_turn(copter.airframe.yaw_deg + turn_deg if fourth > 0 else whole(first)))
        elif command == mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST:
            copter.trigger.space(first, now=third == 1)
        elif command in _CAMERA:
            copter.trigger.obey(order)
        elif command in (mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW, mav.MAV_CMD_DO_MOUNT_CONTROL):
            copter.gimbal.obey(order)
        elif command not in _INTEREST:
            return False
        elif command != mav.MAV_CMD_DO_SET_ROI_NONE and (order.x or order.y) and math.isfinite(order.height_m):
            # The gimbal can pan, so the aircraft does not turn with it.
            copter.gimbal.interest = copter.point(order)
        elif copter.gimbal.interest:
            copter.gimbal.rest()
        return True

    def _return_height_m(self, height_m: float, distance_m: float) -> float:
        """Lower near home and under the fence, but never a descent (mode_rtl.cpp)."""
        parameters = self._parameters
        lowest_m = max(0.3, height_m + max(0, parameters["RTL_CLIMB_MIN"] / 100))
        wanted_m = max(lowest_m, parameters["RTL_ALT"] / 100)
        if parameters["RTL_CONE_SLOPE"] >= 0.5:
            wanted_m = min(wanted_m, max(lowest_m, distance_m * parameters["RTL_CONE_SLOPE"]))
        if parameters["FENCE_ENABLE"] and parameters.bits("FENCE_TYPE", 1):
            wanted_m = min(wanted_m, parameters["FENCE_ALT_MAX"] - parameters["FENCE_MARGIN"])
        return max(wanted_m, height_m)
