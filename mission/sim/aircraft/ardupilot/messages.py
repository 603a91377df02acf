"""The messages that ArduCopter fills in its own way. Constants are those of the recorded flights."""

import math
from typing import TYPE_CHECKING

from mission.sim.aircraft.airframe import half_turn
from mission.sim.aircraft.ardupilot.failsafes import CEILING
from mission.sim.aircraft.ardupilot.tables import NEED_POSITION
from mission.sim.aircraft.camera import Shot, information
from mission.sim.aircraft.telemetry import Telemetry
from mission.sim.aircraft.wire import Message, mav

if TYPE_CHECKING:
    from mission.sim.aircraft.ardupilot.copter import Copter

_PRESENT, _HEALTHY = 0x5371FC2F, 0x57719C2F
_CAPABILITIES = 64_495
_POSITION_CONTROL = mav.MAV_SYS_STATUS_SENSOR_XY_POSITION_CONTROL
_HEIGHT_CONTROL = mav.MAV_SYS_STATUS_SENSOR_Z_ALTITUDE_CONTROL


class Messages(Telemetry):
    def __init__(self, copter: "Copter") -> None:
        super().__init__(copter)
        self._copter, self._failsafes, self._parameters = copter, copter.failsafes, copter.parameters

    def heartbeat(self) -> Message:
        copter, failsafes = self._copter, self._failsafes
        steering = copter.mode in NEED_POSITION and (copter.armed or copter.mode in ("GUIDED", "BRAKE"))
        flags = (
            mav.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
            | mav.MAV_MODE_FLAG_STABILIZE_ENABLED
            | mav.MAV_MODE_FLAG_MANUAL_INPUT_ENABLED
            | mav.MAV_MODE_FLAG_GUIDED_ENABLED * steering
            | mav.MAV_MODE_FLAG_SAFETY_ARMED * copter.armed
        )
        state = mav.MAV_STATE_ACTIVE if copter.guidance.lifting else mav.MAV_STATE_STANDBY
        if failsafes.link or failsafes.position or failsafes.battery:
            state = mav.MAV_STATE_CRITICAL
        kind = (mav.MAV_TYPE_QUADROTOR, mav.MAV_AUTOPILOT_ARDUPILOTMEGA)
        return mav.MAVLink_heartbeat_message(*kind, flags, copter.modes[copter.mode], state, 3)

    def sys_status(self) -> Message:
        copter, failsafes, metered = self._copter, self._failsafes, bool(self._parameters["BATT_MONITOR"])
        present = _PRESENT & ~(mav.MAV_SYS_STATUS_SENSOR_BATTERY * (not metered))
        idle = _HEIGHT_CONTROL * (copter.mode == "STABILIZE" or not self._controlling)
        idle |= _POSITION_CONTROL * (copter.mode not in NEED_POSITION or not self._controlling)
        faults = (
            mav.MAV_SYS_STATUS_SENSOR_GPS * (not self._estimator.has_fix)
            | mav.MAV_SYS_STATUS_AHRS * (not self._estimator.has_origin or failsafes.position)
            | mav.MAV_SYS_STATUS_GEOFENCE * bool(failsafes.breaches)
            | mav.MAV_SYS_STATUS_SENSOR_BATTERY * bool(failsafes.battery or not metered)
            | mav.MAV_SYS_STATUS_PREARM_CHECK * bool(not copter.armed and failsafes.objections())
        )
        enabled = present & ~idle & ~(mav.MAV_SYS_STATUS_GEOFENCE * (not self._parameters["FENCE_ENABLE"]))
        health = (_HEALTHY | _HEIGHT_CONTROL | _POSITION_CONTROL) & ~idle & ~faults
        battery = (round(self._airframe.volts * 1e3), self._centiamps, self._percent) if metered else (0, -1, -1)
        return mav.MAVLink_sys_status_message(present, enabled, health, 0, *battery, 0, 0, 0, 0, 0, 0)

    def battery_status(self) -> Message | None:
        states = {"LOW": mav.MAV_BATTERY_CHARGE_STATE_LOW, "CRT": mav.MAV_BATTERY_CHARGE_STATE_CRITICAL}
        state = states.get(self._failsafes.battery or "", mav.MAV_BATTERY_CHARGE_STATE_OK)
        return self._battery(self._percent, state) if self._parameters["BATT_MONITOR"] else None

    def extended_sys_state(self) -> Message:
        return mav.MAVLink_extended_sys_state_message(mav.MAV_VTOL_STATE_MC, self._landed_state)

    def ekf_status_report(self) -> Message:
        flags = self._estimator_flags | mav.EKF_VELOCITY_HORIZ
        variance = 0.02 if self._estimator.valid else 0.0
        return mav.MAVLink_ekf_status_report_message(flags, variance, variance, 0.01, 0.01, 0)

    def mission_current(self) -> Message:
        mission, total = self._copter.mission, max(0, len(self._copter.items) - 1)
        state = mission.state if total else mav.MISSION_STATE_NO_MISSION
        return mav.MAVLink_mission_current_message(mission.current, total, state, int(self._copter.mode == "AUTO"))

    def fence_status(self) -> Message | None:
        if not self._parameters["FENCE_ENABLE"]:
            return None
        breaches, count = self._failsafes.breaches, self._failsafes.breach_count
        kind = mav.FENCE_BREACH_BOUNDARY if breaches > CEILING else mav.FENCE_BREACH_MAXALT * breaches
        time_ms = round(self._failsafes.breach_s * 1e3)
        return mav.MAVLink_fence_status_message(int(breaches > 0), count, kind, time_ms, mav.FENCE_MITIGATE_NONE)

    def gimbal_device_attitude_status(self) -> Message:
        return self._gimbal(leans=True)

    def autopilot_version(self) -> Message:
        return self._version(4, 6, 2, _CAPABILITIES)

    def timesync(self) -> Message:
        return mav.MAVLink_timesync_message(0, self._us * 1000 + 1)

    def camera_information(self) -> Message | None:
        return information(self._ms) if self._parameters["CAM1_TYPE"] else None

    def camera_settings(self) -> Message:
        return mav.MAVLink_camera_settings_message(self._ms, mav.CAMERA_MODE_IMAGE, math.nan, math.nan)

    def camera_capture_status(self) -> Message:
        return mav.MAVLink_camera_capture_status_message(self._ms, 0, 0, 0, 0, math.nan, self._copter.trigger.count)

    def video_stream_information(self) -> None:
        """A request for it is accepted, though there is no stream to tell of."""

    def feedback(self, shot: Shot) -> Message:
        """Its index is from 1, and its attitude is the airframe's."""
        place = (round(shot.lat * 1e7), round(shot.lon * 1e7), shot.alt_m, shot.height_m)
        attitude = (*self._airframe.roll_pitch_deg, half_turn(self._airframe.yaw_deg) % 360)
        index = (self._copter.trigger.count + 1) % 0x10000
        return mav.MAVLink_camera_feedback_message(round(shot.utc_s * 1e6), 0, 0, index, *place, *attitude, 0, 0)

    @property
    def _controlling(self) -> bool:
        return self._copter.armed or self._copter.mode not in ("AUTO", "RTL", "LAND")

    @property
    def _percent(self) -> int:
        capacity_mah = self._parameters["BATT_CAPACITY"]
        return max(0, int(100 * self._failsafes.remaining_mah / capacity_mah)) if capacity_mah > 10 else -1
