"""PX4's modes, arming and commands."""

from dataclasses import replace

from mission.sim.aircraft.airframe import STEP_S
from mission.sim.aircraft.autopilot import Autopilot
from mission.sim.aircraft.camera import Shot
from mission.sim.aircraft.estimator import Timing
from mission.sim.aircraft.guidance import Manoeuvre
from mission.sim.aircraft.hardware import Hardware
from mission.sim.aircraft.px4.failsafes import Failsafes
from mission.sim.aircraft.px4.flying import Flying
from mission.sim.aircraft.px4.messages import STREAMS_S, Messages
from mission.sim.aircraft.px4.mission import Mission
from mission.sim.aircraft.px4.tables import MODES, NEED_POSITION, RULES, custom_mode
from mission.sim.aircraft.transfer import MISSION
from mission.sim.aircraft.wire import Message, Order, Sender, mav, whole

_FORCE = 21_196
_BY_DISTANCE = (3, 4)
"""Values of TRIG_MODE."""


class Commander(Autopilot):
    timing = Timing(fix_s=5, home_s=15, position_s=15, coast_s=5)
    rules = RULES
    default_streams_s = STREAMS_S
    gimbal_rest_deg = 0.0
    modes = MODES
    pilot_mode = "POSCTL"
    home_items = 0

    def __init__(self, hardware: Hardware) -> None:
        super().__init__(hardware)
        self.mode = self.intended = self._after_disarming = "HOLD"
        self._flown = False
        self._grounded_s = 0.0
        self.flying = Flying(self)
        self.mission = Mission(self)
        self.failsafes = Failsafes(self)
        self.messages = Messages(self).by_id()

    def take_over(self, mode: str) -> None:
        self.intend(mode)

    def intend(self, mode: str) -> bool:
        """Disarmed, it takes any mode."""
        lost = mode in NEED_POSITION and not self.estimator.valid
        if self.armed and (lost or (mode == "MISSION" and self.mission.objection())):
            self.say(mav.MAV_SEVERITY_CRITICAL, f"Switching to {mode.title()} is currently not available\t")
            return False
        self.intended = mode
        if mode not in ("RTL", "LAND"):
            self._after_disarming = mode
        self.failsafes.dismiss()
        self._enter(self.failsafes.mode())
        return True

    def disarm(self, reason: str) -> None:
        """It goes back to the last mode in which it can be armed."""
        if self.armed:
            self.armed = self.guidance.lifting = False
            self.say(mav.MAV_SEVERITY_INFO, f"Disarmed by {reason}\t")
            self.intend(self._after_disarming)
            self._restart()

    def _enter(self, mode: str) -> None:
        if mode == self.mode:
            return
        if self.mode == "MISSION":
            self.mission.interrupted = self.guidance.lifting
            self.flying.put_camera_away()
        self.mode = mode
        self._restart()

    def _restart(self) -> None:
        self.flying.restore_speeds()
        self.guidance.keep_heading()
        self.begin(self._fly_mode())

    def _fly_mode(self) -> Manoeuvre:
        if self.mode == "MISSION":
            return self.mission.run()
        if self.mode == "RTL":
            return self.flying.go_home()
        return self.flying.land() if self.mode == "LAND" else self.guidance.stop(self.flying.limits.acceleration_m_s2)

    def _arm(self) -> bool:
        if self.armed:
            return True
        if self._explain():
            self.say(mav.MAV_SEVERITY_CRITICAL, "Arming denied: Resolve system health failures first\t")
            return False
        self.armed, self._flown, self._grounded_s = True, False, self.time_s
        self.mission.rewind_if_over()
        self.mission.checked_from = self.estimator.place
        if self.estimator.valid:
            self._set_home()
        self.say(mav.MAV_SEVERITY_INFO, "Armed by external command\t")
        return True

    def _explain(self) -> bool:
        """Whether it objects to arming."""
        objections = self.failsafes.objections()
        for text in filter(None, objections):
            self.say(mav.MAV_SEVERITY_CRITICAL, text)
        return bool(objections)

    def _command(self, order: Order, sender: Sender) -> int:
        first, second, third = map(whole, order.params[:3])
        match order.command:
            case mav.MAV_CMD_DO_SET_MODE:
                return self._ask_for_mode(custom_mode(second, third))
            case mav.MAV_CMD_COMPONENT_ARM_DISARM if first == 1:
                done = self._arm()
            case mav.MAV_CMD_COMPONENT_ARM_DISARM:
                if done := second == _FORCE or not self.guidance.lifting:
                    self.disarm("external command")
                else:
                    self.say(mav.MAV_SEVERITY_CRITICAL, "Disarming denied: not landed\t")
            case mav.MAV_CMD_MISSION_START if self.mission.objection():
                self.say(mav.MAV_SEVERITY_CRITICAL, "Mission start denied! No valid mission\t")
                return mav.MAV_RESULT_DENIED
            case mav.MAV_CMD_MISSION_START if not -1 <= order.params[0] <= len(self.items) - 1:
                return mav.MAV_RESULT_DENIED
            case mav.MAV_CMD_MISSION_START:
                # It goes to the item in the first parameter, and arms by itself.
                if order.params[0] >= 0:
                    self._set_current(first)
                done = self.intend("MISSION") and self._arm()
            case mav.MAV_CMD_NAV_RETURN_TO_LAUNCH | mav.MAV_CMD_NAV_LAND:
                done = self.intend("LAND" if order.command == mav.MAV_CMD_NAV_LAND else "RTL")
            case mav.MAV_CMD_RUN_PREARM_CHECKS:
                if not self.armed:
                    self._explain()
                done = True
            case _:
                return self.flying.obey(order, (sender.system, sender.component))
        return mav.MAV_RESULT_ACCEPTED if done else mav.MAV_RESULT_TEMPORARILY_REJECTED

    def _no_such_message(self, command: int) -> int:
        return mav.MAV_RESULT_DENIED if command == mav.MAV_CMD_REQUEST_MESSAGE else mav.MAV_RESULT_FAILED

    def _ask_for_mode(self, custom_mode: int) -> int:
        mode = next((name for name, number in MODES.items() if number == custom_mode), None)
        return mav.MAV_RESULT_ACCEPTED if mode and self.intend(mode) else mav.MAV_RESULT_TEMPORARILY_REJECTED

    def _set_current(self, index: int) -> bool:
        moved = self.mission.set_current(index)
        if self.mode == "MISSION" and (moved or not self.items):
            self._restart()
        return moved

    def _stored(self, kind: int, changed: bool, current: int | None) -> None:
        """The same mission again leaves its place in it as it was."""
        if changed:
            self.mission.checked_from = self.estimator.place
        if changed and kind == MISSION:
            self.mission.start_afresh()
            self.mission.current = min(self.mission.current, max(0, len(self.items) - 1))
            self._set_current(self.mission.current if current is None else current)
            self.report(mav.MAVLINK_MSG_ID_MISSION_CURRENT)
        if changed and self.items and (objection := self.mission.objection()):
            self.say(mav.MAV_SEVERITY_CRITICAL, f"{objection}\t")

    def _is_station(self, heartbeat: Message) -> bool:
        return heartbeat.type == mav.MAV_TYPE_GCS

    def _under_way(self) -> bool:
        if not self.armed:
            return not self.airframe.on_ground
        landed = self._flown and not self.guidance.lifting
        return landed or self.mode in ("RTL", "LAND") or (self.mode == "MISSION" and not self.mission.finished)

    def _supervise(self) -> None:
        self.failsafes.watch()
        mode = self.failsafes.mode()
        if mode not in (self.mode, self.intended) and not self.estimator.valid:
            self.say(mav.MAV_SEVERITY_CRITICAL, "Failsafe activated\t")
        self._enter(mode)
        if not self.armed:
            return
        if self.airframe.crashed:
            self.disarm("failure detector")
        elif self.guidance.lifting:
            if not self._flown:
                self.say(mav.MAV_SEVERITY_INFO, "Takeoff detected\t")
            self._flown, self._grounded_s = True, self.time_s
        elif self._flown and 0 < self.parameters["COM_DISARM_LAND"] < self.time_s - self._grounded_s:
            self.disarm("landing")
        elif not self._flown and 0 < self.parameters["COM_DISARM_PRFLT"] < self.time_s - self._grounded_s:
            self.disarm("auto preflight disarming")

    def _link_timeout_s(self) -> float:
        return self.parameters["COM_DL_LOSS_T"] if self.parameters["NAV_DLL_ACT"] else 0.0

    def _max_lean_deg(self) -> float:
        return max(20, min(80, self.parameters["MPC_TILTMAX_AIR"]))

    def _step_trigger(self) -> None:
        if self.parameters["TRIG_MODE"]:
            self.trigger.step(STEP_S, 0.0, self.parameters["TRIG_MODE"] in _BY_DISTANCE)

    def _report_shot(self, shot: Shot) -> None:
        """Both count from 0. The autopilot's CAMERA_IMAGE_CAPTURED knows of no file, nor of a misfire.

        Its relative_alt is from a rangefinder, and -1 m without one (CameraFeedback.cpp).
        """
        self.send(mav.MAVLink_camera_trigger_message(round(shot.time_s * 1e6), self.trigger.count))
        self.send(replace(shot, height_m=-1.0).captured(self.trigger.count, 1, ""))
