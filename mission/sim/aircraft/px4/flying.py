"""How PX4 flies: its speeds, its return and landing, and what each DO item does."""

import math
from dataclasses import replace

from mission.sim.aircraft.autopilot import Autopilot
from mission.sim.aircraft.guidance import Descent, Manoeuvre, wait
from mission.sim.aircraft.legs import Limits, Point
from mission.sim.aircraft.wire import AUTOPILOT, SYSTEM, Order, mav, whole

ITSELF = (SYSTEM, AUTOPILOT)
_CAMERA = (mav.MAV_CMD_DO_DIGICAM_CONTROL, mav.MAV_CMD_IMAGE_START_CAPTURE, mav.MAV_CMD_IMAGE_STOP_CAPTURE)
_LEAVE, _TAKE, _RELEASE = -1, -2, -3
"""In DO_GIMBAL_MANAGER_CONFIGURE. Taking gives control to the autopilot, whoever asks."""


class Flying:
    def __init__(self, commander: Autopilot) -> None:
        self._commander, self._guidance, self._parameters = commander, commander.guidance, commander.parameters
        self._gimbal_owner = (0, 0)
        self.restore_speeds()

    def restore_speeds(self) -> None:
        names = ("XY_CRUISE", "Z_V_AUTO_UP", "Z_V_AUTO_DN", "ACC_HOR", "ACC_UP_MAX", "JERK_AUTO")
        speed, climb, descent, acceleration, vertical, jerk = (self._rate(f"MPC_{name}") for name in names)
        self.limits = Limits(speed, climb, descent, acceleration, vertical, jerk, self._rate("NAV_ACC_RAD"))

    def face(self, yaw_deg: float = math.nan) -> None:
        """A region of interest turns the whole aircraft. Else a waypoint's yaw does, and 0 is north."""
        interest = self._commander.gimbal.interest
        self._guidance.facing = interest.place if interest else float(yaw_deg) if math.isfinite(yaw_deg) else None

    def go(self, target: Point, onward: Point | None = None) -> Manoeuvre:
        return self._guidance.fly(target, lambda: self.limits, onward)

    def climb(self, alt_m: float) -> Manoeuvre:
        if self._guidance.lifting:
            yield from self._guidance.stop(self.limits.acceleration_m_s2)
            yield from self.go(Point(self._guidance.aim.place, max(alt_m, self._guidance.aim.alt_m)))
        else:
            alt_m = max(alt_m, self._guidance.aim.alt_m + self._parameters["MIS_TAKEOFF_ALT"])
            yield from self._guidance.take_off(alt_m, replace(self.limits, climb_m_s=self._rate("MPC_TKO_SPEED")))

    def land(self) -> Manoeuvre:
        slow_below_m = self._commander.home_alt_m + self._parameters["MPC_LAND_ALT2"]
        descent = Descent(self.limits.descent_m_s, self._rate("MPC_LAND_SPEED"), slow_below_m)
        return self._guidance.land(descent, self.limits)

    def go_home(self) -> Manoeuvre:
        """In a straight line. It never ends if RTL_LAND_DELAY is negative."""
        home, guidance, parameters = self._commander.home, self._guidance, self._parameters
        if not home or not guidance.lifting:
            return
        yield from self.climb(home.alt_m + self._return_height_m(abs(guidance.aim.place - home.place)))
        guidance.facing = None
        yield from self.go(Point(home.place, guidance.aim.alt_m))
        yield from self.go(Point(home.place, min(guidance.aim.alt_m, home.alt_m + parameters["RTL_DESCEND_ALT"])))
        while parameters["RTL_LAND_DELAY"] < 0:
            yield
        yield from wait(parameters["RTL_LAND_DELAY"])
        yield from self.land()

    def obey(self, order: Order, source: tuple[int, int] = ITSELF) -> int:
        """Carry out a DO item or command, and give the MAV_RESULT."""
        gimbal, trigger, (first, second, third, _) = self._commander.gimbal, self._commander.trigger, order.params
        match order.command:
            case mav.MAV_CMD_DO_CHANGE_SPEED:
                speed_m_s = min(second, self._rate("MPC_XY_VEL_MAX")) if second > 0 else self._rate("MPC_XY_CRUISE")
                self.limits = replace(self.limits, speed_m_s=max(0.1, speed_m_s))
            case mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST:
                # It starts with a photo, whatever the third parameter says.
                trigger.space(first, now=first > 0 or third > 0)
            case command if command in _CAMERA:
                trigger.obey(order)
            case mav.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE:
                self._hand_gimbal((whole(first), whole(second)), source)
            case mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW if source != self._gimbal_owner:
                # Even a mission must first take control, with DO_GIMBAL_MANAGER_CONFIGURE (input_mavlink.cpp).
                return mav.MAV_RESULT_DENIED
            case mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW:
                gimbal.obey(order)
            case mav.MAV_CMD_DO_MOUNT_CONTROL:
                self._control_mount(order, source)
            case mav.MAV_CMD_DO_SET_ROI_LOCATION if math.isfinite(order.height_m):
                gimbal.interest = self._commander.point(order)
            case mav.MAV_CMD_DO_SET_ROI if first == mav.MAV_ROI_LOCATION and math.isfinite(order.height_m):
                gimbal.interest = self._commander.point(order)
            case mav.MAV_CMD_DO_SET_ROI_NONE | mav.MAV_CMD_DO_SET_ROI:
                if gimbal.interest:
                    gimbal.rest()
            case _:
                return mav.MAV_RESULT_UNSUPPORTED
        return mav.MAV_RESULT_ACCEPTED

    def put_camera_away(self) -> None:
        self._commander.trigger.space(0, now=False)
        self._commander.trigger.obey(Order(mav.MAV_CMD_IMAGE_STOP_CAPTURE))
        self._commander.gimbal.rest()
        self._hand_gimbal((_RELEASE, _RELEASE), ITSELF)

    def _control_mount(self, order: Order, source: tuple[int, int]) -> None:
        """Anyone may, and a mission that does so takes control. The angles count only if the mode says so."""
        if source == ITSELF:
            self._gimbal_owner = ITSELF
        if (mode := whole(order.height_m)) == mav.MAV_MOUNT_MODE_MAVLINK_TARGETING:
            self._commander.gimbal.obey(order)
        elif mode in (mav.MAV_MOUNT_MODE_RETRACT, mav.MAV_MOUNT_MODE_NEUTRAL):
            self._commander.gimbal.rest()

    def _hand_gimbal(self, owner: tuple[int, int], source: tuple[int, int]) -> None:
        if owner[0] == _RELEASE:
            self._gimbal_owner = (0, 0) if self._gimbal_owner == source else self._gimbal_owner
        elif owner[0] != _LEAVE:
            self._gimbal_owner = ITSELF if owner[0] == _TAKE else owner

    def _return_height_m(self, distance_m: float) -> float:
        """Lower within a cone over home, but only as far out as RTL_MIN_DIST (rtl.cpp)."""
        height_m, angle_deg = self._parameters["RTL_RETURN_ALT"], self._parameters["RTL_CONE_ANG"]
        if angle_deg <= 0:
            return height_m
        if distance_m <= self.limits.corner_m:
            return 2 * distance_m
        if distance_m <= self._parameters["RTL_MIN_DIST"]:
            height_m = min(height_m, distance_m / math.tan(math.radians(min(angle_deg, 89))))
        return max(height_m, 2 * self.limits.corner_m)

    def _rate(self, name: str) -> float:
        return max(0.1, self._parameters[name])
