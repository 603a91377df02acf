"""The messages that both autopilots fill in alike."""

import cmath
import math
from collections.abc import Callable

from mission.sim.aircraft.airframe import bearing_deg, half_turn
from mission.sim.aircraft.autopilot import Autopilot
from mission.sim.aircraft.camera import quaternion
from mission.sim.aircraft.payload import PITCH_RANGE_DEG
from mission.sim.aircraft.wire import Message, mav

UNKNOWN = 0xFFFF
_GIMBAL_CAPABILITIES = 206_819
_GIMBAL_LEVEL = (
    mav.GIMBAL_DEVICE_FLAGS_ROLL_LOCK
    | mav.GIMBAL_DEVICE_FLAGS_PITCH_LOCK
    | mav.GIMBAL_DEVICE_FLAGS_YAW_IN_VEHICLE_FRAME
)


class Telemetry:
    """Each public method is named after the message that it makes."""

    def __init__(self, autopilot: Autopilot) -> None:
        self._autopilot = autopilot
        self._airframe, self._estimator = autopilot.airframe, autopilot.estimator

    def by_id(self) -> dict[int, Callable[[], Message | None]]:
        ids = {name: getattr(mav, f"MAVLINK_MSG_ID_{name.upper()}", None) for name in dir(self)}
        return {id_: getattr(self, name) for name, id_ in ids.items() if id_ is not None}

    def system_time(self) -> Message:
        utc_us = round(self._autopilot.utc_s * 1e6) if self._estimator.has_origin or self._estimator.has_fix else 0
        return mav.MAVLink_system_time_message(utc_us, self._ms)

    def gps_raw_int(self) -> Message:
        if not self._estimator.has_fix:
            fix, satellites = (mav.GPS_FIX_TYPE_NO_FIX, 3) if self._estimator.has_origin else (0, 0)
            return mav.MAVLink_gps_raw_int_message(self._us, fix, 0, 0, 0, UNKNOWN, UNKNOWN, 0, 0, satellites)
        velocity, alt_mm = self._airframe.velocity, round(self._estimator.alt_m * 1e3)
        motion = round(abs(velocity) * 100), int(bearing_deg(velocity) * 100) % 36_000
        accuracy_mm = max(300, round(self._autopilot.hardware.settings.gps_error_m * 1500))
        fix = mav.GPS_FIX_TYPE_3D_FIX
        place = (*self._e7(self._estimator.place), alt_mm)
        return mav.MAVLink_gps_raw_int_message(
            self._us, fix, *place, 121, 200, *motion, 10, alt_mm, accuracy_mm, accuracy_mm
        )

    def global_position_int(self) -> Message | None:
        estimator, velocity = self._estimator, self._estimator.velocity
        known = estimator.has_fix or estimator.has_origin
        place = (*self._e7(estimator.place), round(estimator.alt_m * 1e3)) if known else (0, 0, 0)
        speeds = (round(speed * 100) for speed in (velocity.real, velocity.imag, -self._airframe.climb_m_s))
        heading = int(self._airframe.yaw_deg * 100) % 36_000
        return mav.MAVLink_global_position_int_message(
            self._ms, *place, round(self._autopilot.height_m * 1e3), *speeds, heading
        )

    def attitude(self) -> Message:
        angles_deg = (*self._airframe.roll_pitch_deg, half_turn(self._airframe.yaw_deg))
        return mav.MAVLink_attitude_message(self._ms, *map(math.radians, angles_deg), 0, 0, 0)

    def home_position(self) -> Message | None:
        if not (home := self._autopilot.home):
            return None
        place = (*self._e7(home.place), round(home.alt_m * 1e3), home.place.real, home.place.imag, 0)
        return mav.MAVLink_home_position_message(*place, [math.nan] * 4, 0, 0, 0, self._us)

    def gps_global_origin(self) -> Message | None:
        if not self._autopilot.home:
            return None
        return mav.MAVLink_gps_global_origin_message(*self._e7(0j), round(self._autopilot.home_alt_m * 1e3), self._us)

    def gimbal_manager_information(self) -> Message:
        ranges = map(math.radians, (-30, 30, *PITCH_RANGE_DEG, -180, 180))
        return mav.MAVLink_gimbal_manager_information_message(self._ms, _GIMBAL_CAPABILITIES, 1, *ranges)

    @property
    def _ms(self) -> int:
        return round(self._autopilot.time_s * 1e3)

    @property
    def _us(self) -> int:
        return self._ms * 1000

    @property
    def _landed_state(self) -> int:
        guidance = self._autopilot.guidance
        if not guidance.lifting:
            return mav.MAV_LANDED_STATE_ON_GROUND
        if guidance.landing:
            return mav.MAV_LANDED_STATE_LANDING
        return mav.MAV_LANDED_STATE_TAKEOFF if guidance.taking_off else mav.MAV_LANDED_STATE_IN_AIR

    @property
    def _estimator_flags(self) -> int:
        """EKF_STATUS_REPORT and ESTIMATOR_STATUS share these bits."""
        always = mav.EKF_ATTITUDE | mav.EKF_VELOCITY_VERT | mav.EKF_POS_VERT_ABS
        if not self._estimator.valid:
            return always | mav.EKF_CONST_POS_MODE
        relative = mav.EKF_VELOCITY_HORIZ | mav.EKF_POS_HORIZ_REL | mav.EKF_PRED_POS_HORIZ_REL
        return always | relative | mav.EKF_POS_HORIZ_ABS | mav.EKF_PRED_POS_HORIZ_ABS

    @property
    def _centiamps(self) -> int:
        hardware = self._autopilot.hardware
        return min(0x7FFF, round(self._airframe.load * hardware.pack_mah * 360 / hardware.settings.endurance_s))

    def _battery(self, percent: int, state: int) -> Message:
        used_mah = (1 - self._airframe.battery) * self._autopilot.hardware.pack_mah
        volts = [round(self._airframe.volts * 1e3), *[UNKNOWN] * 9]
        used = round(used_mah), round(used_mah * 0.036 * self._airframe.volts)
        return mav.MAVLink_battery_status_message(0, 0, 0, 0x7FFF, volts, self._centiamps, *used, percent, 0, state)

    def _gimbal(self, leans: bool) -> Message:
        """One that `leans` gives its angles from the airframe, and not from the horizon."""
        gimbal = self._autopilot.gimbal
        yaw_deg, pitch_deg = gimbal.yaw_pitch_deg
        yaw_deg = half_turn(yaw_deg - self._airframe.yaw_deg)
        if leans:
            roll_deg, nose_deg = self._airframe.roll_pitch_deg
            lean_deg = complex(nose_deg, roll_deg) * cmath.rect(1, math.radians(yaw_deg))
            pitch_deg = max(PITCH_RANGE_DEG[0], pitch_deg - lean_deg.real)
        flags = _GIMBAL_LEVEL | (mav.GIMBAL_DEVICE_FLAGS_YAW_LOCK if gimbal.locked else 0)
        nan = math.nan
        return mav.MAVLink_gimbal_device_attitude_status_message(
            0, 0, self._ms, flags, quaternion(yaw_deg, pitch_deg), nan, nan, nan, 0, nan, nan, 1
        )

    def _version(self, major: int, minor: int, patch: int, capabilities: int) -> Message:
        version = int.from_bytes(bytes((major, minor, patch, mav.FIRMWARE_VERSION_TYPE_OFFICIAL)))
        return mav.MAVLink_autopilot_version_message(capabilities, version, 0, 0, 0, *[[0] * 8] * 3, 0, 0, 0)

    def _e7(self, place: complex) -> tuple[int, int]:
        lat, lon = self._airframe.frame.lat_lon(place)
        return round(lat * 1e7), round(lon * 1e7)
