"""ArduCopter's modes, arming and commands."""

import math
from collections.abc import Mapping
from typing import ClassVar

from mission.sim.aircraft.airframe import STEP_S
from mission.sim.aircraft.ardupilot.failsafes import Failsafes
from mission.sim.aircraft.ardupilot.flying import Flying
from mission.sim.aircraft.ardupilot.messages import Messages
from mission.sim.aircraft.ardupilot.mission import Mission
from mission.sim.aircraft.ardupilot.tables import MODES, NEED_POSITION, PILOTED, RULES
from mission.sim.aircraft.autopilot import Autopilot
from mission.sim.aircraft.camera import Shot
from mission.sim.aircraft.estimator import Timing
from mission.sim.aircraft.guidance import Manoeuvre
from mission.sim.aircraft.hardware import Hardware
from mission.sim.aircraft.transfer import FENCE, MISSION
from mission.sim.aircraft.wire import Message, Order, Sender, mav, whole

_FORCE = 21_196
_ARM_IN_AUTO, _LAUNCH_IN_AUTO = 1, 2
"""AUTO_OPTIONS' bits."""
_BRAKE_M_S2 = 7.5
_REMINDER_S = 30.0


class Copter(Autopilot):
    timing = Timing(fix_s=10, home_s=20, position_s=41, coast_s=7)
    rules = RULES
    default_streams_s: ClassVar[Mapping[int, float]] = {mav.MAVLINK_MSG_ID_TIMESYNC: 10.0}
    gimbal_rest_deg = -35.0  # The middle of its range, where the transmitter's knob stands.
    modes = MODES
    pilot_mode = "LOITER"
    home_items = 1

    def __init__(self, hardware: Hardware) -> None:
        super().__init__(hardware)
        self.mode = "STABILIZE"
        self.armed_s = 0.0
        self.launched = False
        """The mission may take off: arming and AUTO are not enough."""
        self._reminded_s = -math.inf
        self._using_gps = False
        self.flying = Flying(self)
        self.mission = Mission(self)
        self.failsafes = Failsafes(self)
        self._messages = Messages(self)
        self.messages = self._messages.by_id()

    def take_over(self, mode: str) -> None:
        self.set_mode(mode)

    def set_mode(self, mode: str, land_pause_s: float = 0.0) -> bool:
        if mode == self.mode:
            return True
        if refusal := self._mode_refusal(mode):
            self.say(mav.MAV_SEVERITY_WARNING, f"Mode change to {mode} failed: {refusal}")
            return False
        if self.mode == "AUTO":
            self.mission.stop()
            self.gimbal.rest()
        self.mode = mode
        self.flying.restore_speeds()
        self.guidance.keep_heading()
        self.failsafes.allow_recovery()
        self.begin(self.mission.run() if mode == "AUTO" else self._fly_mode(land_pause_s))
        return True

    def disarm(self) -> None:
        if self.armed:
            self.armed = self.launched = self.guidance.lifting = False
            self.guidance.abandon()
            self.mission.reset()
            self.say(mav.MAV_SEVERITY_INFO, "Disarming motors")

    def _mode_refusal(self, mode: str) -> str | None:
        """Disarmed, it takes any mode."""
        if not self.armed:
            return None
        if mode in NEED_POSITION and not self.estimator.valid:
            return "requires position"
        if mode == "AUTO" and len(self.items) < 2:
            return "init failed"
        if mode == "AUTO" and not self.guidance.lifting and not self.mission.takeoff_is_next():
            self.say(mav.MAV_SEVERITY_CRITICAL, "Auto: Missing Takeoff Cmd")
            return "init failed"
        return None

    def _fly_mode(self, land_pause_s: float) -> Manoeuvre:
        if self.mode not in ("RTL", "LAND"):
            yield from self.guidance.stop(_BRAKE_M_S2 if self.mode == "BRAKE" else self.flying.limits.acceleration_m_s2)
            return
        yield from self.flying.go_home() if self.mode == "RTL" else self.flying.land(land_pause_s)
        self.disarm()

    def _arm(self, forced: bool) -> bool:
        if self.armed:
            return True
        armable = self.mode in PILOTED | {"GUIDED"} or (
            self.mode == "AUTO" and self.parameters.bits("AUTO_OPTIONS", _ARM_IN_AUTO)
        )
        objections = [] if forced else self.failsafes.objections()
        if objections or not armable:
            for objection in objections or [f"{self.mode} mode not armable"]:
                self.say(mav.MAV_SEVERITY_CRITICAL, f"Arm: {objection}")
            return False
        self.armed, self.armed_s = True, self.time_s
        if self.estimator.has_origin:
            self._set_home()
        self.say(mav.MAV_SEVERITY_INFO, "Arming motors")
        return True

    def _command(self, order: Order, sender: Sender) -> int:
        first, second = whole(order.params[0]), whole(order.params[1])
        match order.command:
            case mav.MAV_CMD_DO_SET_MODE:
                custom = first & mav.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
                return self._ask_for_mode(second) if custom else mav.MAV_RESULT_DENIED
            case mav.MAV_CMD_COMPONENT_ARM_DISARM if first == 1:
                done = self._arm(forced=second == _FORCE)
            case mav.MAV_CMD_COMPONENT_ARM_DISARM:
                if done := second == _FORCE or not self.guidance.lifting:
                    self.disarm()
            case mav.MAV_CMD_MISSION_START if any(order.params[:2]):
                return mav.MAV_RESULT_DENIED
            case mav.MAV_CMD_MISSION_START:
                if done := self.set_mode("AUTO"):
                    self.launched = self.armed
                    if not self.mission.running:
                        self.mission.resume()
            case mav.MAV_CMD_DO_SET_MISSION_CURRENT if not 0 <= first < len(self.items):
                return mav.MAV_RESULT_DENIED
            case mav.MAV_CMD_DO_SET_MISSION_CURRENT:
                if done := self.mission.set_current(first):
                    if second == 1 and self.mode == "AUTO" and not self.mission.running:
                        self.mission.resume()
                    self.report(mav.MAVLINK_MSG_ID_MISSION_CURRENT, sender.port)
            case mav.MAV_CMD_NAV_RETURN_TO_LAUNCH | mav.MAV_CMD_NAV_LAND:
                done = self.set_mode("LAND" if order.command == mav.MAV_CMD_NAV_LAND else "RTL")
            case mav.MAV_CMD_RUN_PREARM_CHECKS if self.armed:
                return mav.MAV_RESULT_TEMPORARILY_REJECTED
            case mav.MAV_CMD_RUN_PREARM_CHECKS:
                self._remind()
                done = True
            case mav.MAV_CMD_DO_CHANGE_SPEED if self.mode not in ("AUTO", "GUIDED", "RTL"):
                done = False
            case _:
                return mav.MAV_RESULT_ACCEPTED if self.flying.obey(order) else mav.MAV_RESULT_UNSUPPORTED
        return mav.MAV_RESULT_ACCEPTED if done else mav.MAV_RESULT_FAILED

    def _no_such_message(self, command: int) -> int:
        return mav.MAV_RESULT_FAILED if command == mav.MAV_CMD_REQUEST_MESSAGE else mav.MAV_RESULT_DENIED

    def _ask_for_mode(self, custom_mode: int) -> int:
        mode = next((name for name, number in MODES.items() if number == custom_mode), None)
        return mav.MAV_RESULT_ACCEPTED if mode and self.set_mode(mode) else mav.MAV_RESULT_FAILED

    def _set_current(self, index: int) -> bool:
        return self.mission.set_current(index)

    def _transfer(self, message: Message, sender: Sender) -> None:
        if message.get_type() == "MISSION_CLEAR_ALL" and message.mission_type == MISSION:
            if self.armed and self.mission.running:
                refusal = (sender.system, sender.component, mav.MAV_MISSION_ERROR, MISSION)
                self.send(mav.MAVLink_mission_ack_message(*refusal))
                return
            self.mission.reset()
        self._put_home_first()
        super()._transfer(message, sender)
        self._put_home_first()
        self.mission.notice_changes()
        if self.parameters["MIS_TOTAL"] != len(self.items):
            self.parameters.values["MIS_TOTAL"] = len(self.items)
            self.send(self.parameters.report("MIS_TOTAL"))

    def _put_home_first(self) -> None:
        if self.items:
            lat, lon = self.airframe.frame.lat_lon(self.home.place) if self.home else (0, 0)
            alt_m = round(self.home.alt_m, 2) if self.home else 0
            self.items[0] = Order(mav.MAV_CMD_NAV_WAYPOINT, x=round(lat * 1e7), y=round(lon * 1e7), height_m=alt_m)

    def _stored(self, kind: int, changed: bool, current: int | None) -> None:
        if kind == MISSION:
            self.say(mav.MAV_SEVERITY_INFO, "Flight plan received")
        elif kind == FENCE:
            self.say(mav.MAV_SEVERITY_DEBUG, "Fence Indexed OK")

    def _is_station(self, heartbeat: Message) -> bool:
        return heartbeat.get_srcSystem() == self.parameters["SYSID_MYGCS"]

    def _under_way(self) -> bool:
        if not self.armed:
            return not self.airframe.on_ground
        return self.mode in ("RTL", "LAND") or (self.mode == "AUTO" and self.launched and self.mission.running)

    def _supervise(self) -> None:
        if self.estimator.valid and not self._using_gps:
            self.say(mav.MAV_SEVERITY_INFO, "EKF3 IMU0 is using GPS")
        self._using_gps = self.estimator.valid
        self.failsafes.watch()
        if not self.armed:
            if self.time_s > self.timing.position_s and self.time_s - self._reminded_s > _REMINDER_S:
                self._remind()
        elif self.airframe.crashed:
            self.say(mav.MAV_SEVERITY_EMERGENCY, "Crash: Disarming")
            self.disarm()
        elif self.guidance.lifting or (self.mode == "AUTO" and self.parameters.bits("AUTO_OPTIONS", _LAUNCH_IN_AUTO)):
            self.launched = True
        elif 0 < self.parameters["DISARM_DELAY"] < self.time_s - self.armed_s and not self._under_way():
            self.disarm()

    def _remind(self) -> None:
        self._reminded_s = self.time_s
        for objection in self.failsafes.objections():
            self.say(mav.MAV_SEVERITY_CRITICAL, f"PreArm: {objection}")

    def _link_timeout_s(self) -> float:
        return self.parameters["FS_GCS_TIMEOUT"] if self.parameters["FS_GCS_ENABLE"] else 0.0

    def _max_lean_deg(self) -> float:
        return max(10, min(80, self.parameters["ANGLE_MAX"] / 100))

    def _step_trigger(self) -> None:
        if self.parameters["CAM1_TYPE"]:
            by_distance = self.mode == "AUTO" or not self.parameters["CAM_AUTO_ONLY"]
            self.trigger.step(STEP_S, self.parameters["CAM1_INTRVAL_MIN"], by_distance)

    def _report_shot(self, shot: Shot) -> None:
        self.send(self._messages.feedback(shot))
