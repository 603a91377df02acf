"""What differs between ArduCopter and PX4 on the link. Their safety parameters are in `mission.flight.failsafes`."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from pymavlink.dialects.v20 import ardupilotmega as mavlink


class Mode(StrEnum):
    MISSION = "mission"
    HOLD = "hold"
    RETURN = "return"
    LAND = "land"
    GUIDED = "guided"
    OTHER = "other"


@dataclass(frozen=True, eq=False)
class Autopilot:
    name: str
    modes: Mapping[Mode, tuple[int, ...]]
    """DO_SET_MODE's parameters 2 and 3."""
    arming_mode: Mode
    home_items: int
    """Items at the head of a mission that the autopilot replaces with its home."""
    restores: frozenset[int]
    """Leaving the mission resets speed, gimbal and region of interest. Coming back restores only these commands."""
    station_id_parameters: tuple[str, ...]
    """Where it keeps the one system id whose heartbeat counts as the ground station's."""
    estimator_message: int
    camera_parameter: str
    """Zero when the autopilot triggers no camera."""

    def mode(self, custom_mode: int) -> Mode:
        # PX4 packs its main mode and sub-mode into the upper two bytes.
        numbers = (custom_mode >> 16 & 0xFF, custom_mode >> 24) if self is PX4 else (custom_mode,)
        return next((mode for mode, known in self.modes.items() if known == numbers), Mode.OTHER)


# Its hold is BRAKE, which ignores the sticks: LOITER descends if the throttle stick rests low.
ARDUCOPTER = Autopilot(
    "ArduCopter",
    {Mode.MISSION: (3,), Mode.GUIDED: (4,), Mode.RETURN: (6,), Mode.LAND: (9,), Mode.HOLD: (17,)},
    arming_mode=Mode.GUIDED,
    home_items=1,
    restores=frozenset(),
    station_id_parameters=("SYSID_MYGCS", "MAV_GCS_SYSID"),
    estimator_message=mavlink.MAVLINK_MSG_ID_EKF_STATUS_REPORT,
    camera_parameter="CAM1_TYPE",
)
PX4 = Autopilot(
    "PX4",
    {Mode.HOLD: (4, 3), Mode.MISSION: (4, 4), Mode.RETURN: (4, 5), Mode.LAND: (4, 6)},
    arming_mode=Mode.HOLD,
    home_items=0,
    restores=frozenset({mavlink.MAV_CMD_DO_CHANGE_SPEED, mavlink.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW}),
    station_id_parameters=(),
    estimator_message=mavlink.MAVLINK_MSG_ID_ESTIMATOR_STATUS,
    camera_parameter="TRIG_MODE",
)
AUTOPILOTS = {mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA: ARDUCOPTER, mavlink.MAV_AUTOPILOT_PX4: PX4}
MULTIROTORS = {
    mavlink.MAV_TYPE_QUADROTOR,
    mavlink.MAV_TYPE_HEXAROTOR,
    mavlink.MAV_TYPE_OCTOROTOR,
    mavlink.MAV_TYPE_TRICOPTER,
    mavlink.MAV_TYPE_DECAROTOR,
    mavlink.MAV_TYPE_DODECAROTOR,
    mavlink.MAV_TYPE_GENERIC_MULTIROTOR,
}
