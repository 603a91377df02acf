"""The messages that PX4 fills in its own way."""

import math
from typing import TYPE_CHECKING

from mission.sim.aircraft.px4.failsafes import CRITICAL
from mission.sim.aircraft.px4.tables import AUTOMATIC
from mission.sim.aircraft.telemetry import UNKNOWN, Telemetry
from mission.sim.aircraft.wire import Message, mav

if TYPE_CHECKING:
    from mission.sim.aircraft.px4.commander import Commander

_SENSORS = (
    mav.MAV_SYS_STATUS_SENSOR_3D_GYRO
    | mav.MAV_SYS_STATUS_SENSOR_3D_ACCEL
    | mav.MAV_SYS_STATUS_SENSOR_3D_MAG
    | mav.MAV_SYS_STATUS_SENSOR_ABSOLUTE_PRESSURE
    | mav.MAV_SYS_STATUS_SENSOR_GPS
    | mav.MAV_SYS_STATUS_SENSOR_RC_RECEIVER
    | mav.MAV_SYS_STATUS_AHRS
    | mav.MAV_SYS_STATUS_SENSOR_BATTERY
)
_CAPABILITIES = (
    mav.MAV_PROTOCOL_CAPABILITY_MISSION_FLOAT
    | mav.MAV_PROTOCOL_CAPABILITY_MISSION_INT
    | mav.MAV_PROTOCOL_CAPABILITY_COMMAND_INT
    | mav.MAV_PROTOCOL_CAPABILITY_PARAM_ENCODE_BYTEWISE
    | mav.MAV_PROTOCOL_CAPABILITY_MAVLINK2
    | mav.MAV_PROTOCOL_CAPABILITY_MISSION_FENCE
    | mav.MAV_PROTOCOL_CAPABILITY_MISSION_RALLY
)
STREAMS_S = {
    mav.MAVLINK_MSG_ID_ATTITUDE: 1 / 15,
    mav.MAVLINK_MSG_ID_BATTERY_STATUS: 2.0,
    mav.MAVLINK_MSG_ID_ESTIMATOR_STATUS: 2.0,
    mav.MAVLINK_MSG_ID_EXTENDED_SYS_STATE: 1.0,
    mav.MAVLINK_MSG_ID_GIMBAL_DEVICE_ATTITUDE_STATUS: 1.0,
    mav.MAVLINK_MSG_ID_GLOBAL_POSITION_INT: 0.2,
    mav.MAVLINK_MSG_ID_GPS_RAW_INT: 0.2,
    mav.MAVLINK_MSG_ID_HOME_POSITION: 2.0,
    mav.MAVLINK_MSG_ID_MISSION_CURRENT: 1.0,
    mav.MAVLINK_MSG_ID_SYS_STATUS: 1.0,
}
"""What it sends unasked on a telemetry port."""


class Messages(Telemetry):
    def __init__(self, commander: "Commander") -> None:
        super().__init__(commander)
        self._commander, self._failsafes = commander, commander.failsafes

    def heartbeat(self) -> Message:
        commander = self._commander
        automatic = mav.MAV_MODE_FLAG_AUTO_ENABLED | mav.MAV_MODE_FLAG_GUIDED_ENABLED
        flags = (
            mav.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
            | mav.MAV_MODE_FLAG_STABILIZE_ENABLED
            | (automatic if commander.mode in AUTOMATIC else mav.MAV_MODE_FLAG_MANUAL_INPUT_ENABLED)
            | mav.MAV_MODE_FLAG_SAFETY_ARMED * commander.armed
        )
        if commander.armed:
            state = mav.MAV_STATE_ACTIVE if commander.mode == commander.intended else mav.MAV_STATE_CRITICAL
        else:
            state = mav.MAV_STATE_UNINIT if self._failsafes.objections() else mav.MAV_STATE_STANDBY
        kind = (mav.MAV_TYPE_QUADROTOR, mav.MAV_AUTOPILOT_PX4)
        return mav.MAVLink_heartbeat_message(*kind, flags, commander.modes[commander.mode], state, 3)

    def sys_status(self) -> Message:
        """The pre-arm bit shows only in the health."""
        faults = mav.MAV_SYS_STATUS_SENSOR_GPS * (not self._estimator.has_fix)
        faults |= mav.MAV_SYS_STATUS_SENSOR_BATTERY * (self._failsafes.battery >= CRITICAL)
        armable = self._commander.armed or not self._failsafes.objections()
        health = _SENSORS & ~faults | mav.MAV_SYS_STATUS_PREARM_CHECK * armable
        battery = (round(self._airframe.volts * 1e3), self._centiamps, self._percent)
        return mav.MAVLink_sys_status_message(_SENSORS, _SENSORS, health, 300, *battery, 0, 0, 0, 0, 0, 0)

    def battery_status(self) -> Message:
        return self._battery(self._percent, mav.MAV_BATTERY_CHARGE_STATE_OK + self._failsafes.battery)

    def global_position_int(self) -> Message | None:
        """It falls silent when it has no position."""
        return super().global_position_int() if self._estimator.valid else None

    def extended_sys_state(self) -> Message:
        return mav.MAVLink_extended_sys_state_message(mav.MAV_VTOL_STATE_UNDEFINED, self._landed_state)

    def estimator_status(self) -> Message:
        ratio, accuracy_m = (0.05, 0.4) if self._estimator.valid else (math.nan, 10.0)
        ratios = (ratio, ratio, 0.02, 0.05, math.nan, math.nan)
        return mav.MAVLink_estimator_status_message(self._us, self._estimator_flags, *ratios, accuracy_m, 0.5)

    def mission_current(self) -> Message:
        """This version leaves mission_state and mission_mode unknown."""
        return mav.MAVLink_mission_current_message(
            self._commander.mission.current, len(self._commander.items) or UNKNOWN
        )

    def gimbal_device_attitude_status(self) -> Message:
        return self._gimbal(leans=False)

    def autopilot_version(self) -> Message:
        return self._version(1, 15, 2, _CAPABILITIES)

    @property
    def _percent(self) -> int:
        return round(100 * self._airframe.battery)
