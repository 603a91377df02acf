"""PX4's parameters as a multicopter has them, its modes, and the mission items that it takes."""

import math
from collections.abc import Mapping
from dataclasses import replace

from mission.sim.aircraft import fence
from mission.sim.aircraft.parameters import INT32, REAL, Table
from mission.sim.aircraft.transfer import FENCE, MISSION, RALLY, Rules
from mission.sim.aircraft.wire import Order, mav

PARAMETERS: Table = {
    "BAT1_CAPACITY": (REAL, -1.0),
    "BAT_CRIT_THR": (REAL, 0.07),
    "BAT_EMERGEN_THR": (REAL, 0.05),
    "BAT_LOW_THR": (REAL, 0.15),
    "COM_DISARM_LAND": (REAL, 2.0),
    "COM_DISARM_PRFLT": (REAL, 10.0),
    "COM_DL_LOSS_T": (INT32, 10),
    "COM_FAIL_ACT_T": (REAL, 5.0),
    "COM_LOW_BAT_ACT": (INT32, 0),
    "GF_ACTION": (INT32, 2),
    "GF_MAX_HOR_DIST": (REAL, 0.0),
    "GF_MAX_VER_DIST": (REAL, 0.0),
    "MIS_DIST_1WP": (REAL, 900.0),
    "MIS_TAKEOFF_ALT": (REAL, 2.5),
    "MNT_MODE_IN": (INT32, 4),  # The firmware's default is -1, for none fitted.
    "MPC_ACC_HOR": (REAL, 3.0),
    "MPC_ACC_UP_MAX": (REAL, 4.0),
    "MPC_JERK_AUTO": (REAL, 4.0),
    "MPC_LAND_ALT2": (REAL, 5.0),
    "MPC_LAND_SPEED": (REAL, 0.7),
    "MPC_TILTMAX_AIR": (REAL, 45.0),
    "MPC_TKO_SPEED": (REAL, 1.5),
    "MPC_XY_CRUISE": (REAL, 5.0),
    "MPC_XY_VEL_MAX": (REAL, 12.0),
    "MPC_Z_V_AUTO_DN": (REAL, 1.5),
    "MPC_Z_V_AUTO_UP": (REAL, 3.0),
    "NAV_ACC_RAD": (REAL, 2.0),
    "NAV_DLL_ACT": (INT32, 0),
    "NAV_RCL_ACT": (INT32, 2),
    "RTL_CONE_ANG": (INT32, 45),
    "RTL_DESCEND_ALT": (REAL, 10.0),
    "RTL_LAND_DELAY": (REAL, 0.0),
    "RTL_MIN_DIST": (REAL, 10.0),
    "RTL_RETURN_ALT": (REAL, 30.0),
    "RTL_TYPE": (INT32, 0),
    "TRIG_MODE": (INT32, 4),  # The firmware's default is 0, for none fitted.
}


def custom_mode(main: int, sub: int = 0) -> int:
    return (main & 0xFF) << 16 | (sub & 0xFF) << 24


MODES = {
    "MANUAL": custom_mode(1),
    "ALTCTL": custom_mode(2),
    "POSCTL": custom_mode(3),
    "STABILIZED": custom_mode(7),
    "HOLD": custom_mode(4, 3),
    "MISSION": custom_mode(4, 4),
    "RTL": custom_mode(4, 5),
    "LAND": custom_mode(4, 6),
}
AUTOMATIC = {"HOLD", "MISSION", "RTL", "LAND"}
NEED_POSITION = {"POSCTL", "HOLD", "MISSION", "RTL"}

POSITIONS = {
    mav.MAV_CMD_NAV_WAYPOINT: (0, 1, 3),
    mav.MAV_CMD_NAV_LOITER_UNLIM: (2, 3),
    mav.MAV_CMD_NAV_LOITER_TIME: (0, 1, 2, 3),
    mav.MAV_CMD_NAV_LAND: (1, 3),
    mav.MAV_CMD_NAV_TAKEOFF: (3,),
    mav.MAV_CMD_NAV_LOITER_TO_ALT: (0, 1),
}
"""The items that are flown to, and which of their parameters it keeps."""
_PLACED: dict[int, Mapping[int, tuple[int, ...]]] = {
    MISSION: POSITIONS | {mav.MAV_CMD_DO_SET_ROI_LOCATION: (), mav.MAV_CMD_DO_SET_ROI: (0,)},
    FENCE: dict.fromkeys(fence.COMMANDS, (0,)),
    RALLY: {mav.MAV_CMD_NAV_RALLY_POINT: ()},
}
_UNPLACED = {
    mav.MAV_CMD_NAV_RETURN_TO_LAUNCH,
    mav.MAV_CMD_NAV_DELAY,
    mav.MAV_CMD_DO_JUMP,
    mav.MAV_CMD_DO_CHANGE_SPEED,
    mav.MAV_CMD_DO_LAND_START,
    mav.MAV_CMD_DO_SET_ROI_NONE,
    mav.MAV_CMD_DO_SET_ROI_WPNEXT_OFFSET,
    mav.MAV_CMD_DO_DIGICAM_CONTROL,
    mav.MAV_CMD_DO_MOUNT_CONFIGURE,
    mav.MAV_CMD_DO_MOUNT_CONTROL,
    mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST,
    mav.MAV_CMD_SET_CAMERA_MODE,
    mav.MAV_CMD_SET_CAMERA_FOCUS,
    mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW,
    mav.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE,
    mav.MAV_CMD_IMAGE_START_CAPTURE,
    mav.MAV_CMD_IMAGE_STOP_CAPTURE,
    mav.MAV_CMD_VIDEO_START_CAPTURE,
    mav.MAV_CMD_VIDEO_STOP_CAPTURE,
}
_STORED_FRAME = {0: 5, 5: 5, 3: 6, 6: 6}


def _accept(item: Order, kind: int) -> Order | int:
    """A command is known only in its own kind of frame (mavlink_mission.cpp)."""
    if item.frame == mav.MAV_FRAME_MISSION:
        return item if kind == MISSION and item.command in _UNPLACED else mav.MAV_MISSION_UNSUPPORTED
    if item.frame not in _STORED_FRAME:
        return mav.MAV_MISSION_UNSUPPORTED_FRAME
    if (kept := _PLACED[kind].get(item.command)) is None:
        return mav.MAV_MISSION_UNSUPPORTED
    if item.command == mav.MAV_CMD_DO_SET_ROI and item.params[0] not in (mav.MAV_ROI_NONE, mav.MAV_ROI_LOCATION):
        return mav.MAV_MISSION_INVALID_PARAM1
    if not math.isfinite(item.height_m):
        return mav.MAV_MISSION_INVALID_PARAM7
    params = [value if number in kept and not math.isinf(value) else 0.0 for number, value in enumerate(item.params)]
    return replace(item, params=(*params[:3], params[3] % 360), frame=_STORED_FRAME[item.frame])


RULES = Rules(
    {MISSION: 500, FENCE: 64, RALLY: 32},
    _accept,
    in_place=False,
    request=mav.MAVLink_mission_request_int_message,
    retry_s=0.25,
    give_up_s=5.0,
)
