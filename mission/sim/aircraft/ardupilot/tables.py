"""ArduCopter's parameters and modes, and what it keeps of each mission item."""

import math
from dataclasses import replace
from typing import NamedTuple

from mission.sim.aircraft import fence
from mission.sim.aircraft.parameters import INT8, INT16, INT32, REAL, Table
from mission.sim.aircraft.transfer import FENCE, MISSION, RALLY, Rules
from mission.sim.aircraft.wire import Order, mav

PARAMETERS: Table = {
    "ANGLE_MAX": (INT16, 3000),
    "AUTO_OPTIONS": (INT32, 0),
    "BATT_CAPACITY": (INT32, 3300),
    "BATT_CRT_MAH": (REAL, 0.0),
    "BATT_CRT_VOLT": (REAL, 0.0),
    "BATT_FS_CRT_ACT": (INT8, 0),
    "BATT_FS_LOW_ACT": (INT8, 0),
    "BATT_LOW_MAH": (REAL, 0.0),
    "BATT_LOW_TIMER": (INT8, 10),
    "BATT_LOW_VOLT": (REAL, 10.5),
    "BATT_MONITOR": (INT8, 4),  # The firmware's default is 0, for none fitted.
    "CAM1_INTRVAL_MIN": (REAL, 0.0),
    "CAM1_TYPE": (INT8, 1),  # Likewise.
    "CAM_AUTO_ONLY": (INT8, 0),
    "CIRCLE_RATE": (REAL, 20.0),
    "DISARM_DELAY": (INT8, 10),
    "FENCE_ACTION": (INT8, 1),
    "FENCE_ALT_MAX": (REAL, 100.0),
    "FENCE_ENABLE": (INT8, 0),
    "FENCE_MARGIN": (REAL, 2.0),
    "FENCE_RADIUS": (REAL, 300.0),
    "FENCE_TYPE": (INT8, 7),
    "FS_EKF_ACTION": (INT8, 1),
    "FS_GCS_ENABLE": (INT8, 0),
    "FS_GCS_TIMEOUT": (REAL, 5.0),
    "FS_OPTIONS": (INT32, 16),
    "FS_THR_ENABLE": (INT8, 1),
    "LAND_ALT_LOW": (INT16, 1000),
    "LAND_SPEED": (INT16, 50),
    "MIS_RESTART": (INT8, 0),
    "MIS_TOTAL": (INT16, 0),
    "MNT1_TYPE": (INT8, 1),  # Likewise.
    "RTL_ALT": (INT32, 1500),
    "RTL_ALT_FINAL": (INT16, 0),
    "RTL_ALT_TYPE": (INT8, 0),
    "RTL_CLIMB_MIN": (INT16, 0),
    "RTL_CONE_SLOPE": (REAL, 3.0),
    "RTL_LOIT_TIME": (INT32, 5000),
    "RTL_SPEED": (INT16, 0),
    "SYSID_MYGCS": (INT16, 255),
    "WP_YAW_BEHAVIOR": (INT8, 2),
    "WPNAV_ACCEL": (REAL, 250.0),
    "WPNAV_ACCEL_Z": (REAL, 100.0),
    "WPNAV_JERK": (REAL, 1.0),
    "WPNAV_RADIUS": (REAL, 200.0),
    "WPNAV_SPEED": (REAL, 1000.0),
    "WPNAV_SPEED_DN": (REAL, 150.0),
    "WPNAV_SPEED_UP": (REAL, 250.0),
}

MODES = {
    "STABILIZE": 0,
    "ALT_HOLD": 2,
    "AUTO": 3,
    "GUIDED": 4,
    "LOITER": 5,
    "RTL": 6,
    "LAND": 9,
    "POSHOLD": 16,
    "BRAKE": 17,
}
PILOTED = {"STABILIZE", "ALT_HOLD", "LOITER", "POSHOLD"}
NEED_POSITION = set(MODES) - {"STABILIZE", "ALT_HOLD", "LAND"}


class Kind(NamedTuple):
    name: str
    """As in the text that announces it."""
    kept: str = ""
    """For each of the seven parameters, whether it is stored as a float, as an integer, or not at all."""
    placed: bool = False


KINDS = {
    mav.MAV_CMD_NAV_WAYPOINT: Kind("WP", "i", placed=True),
    mav.MAV_CMD_NAV_LOITER_UNLIM: Kind("LoitUnlim", "--i", placed=True),
    mav.MAV_CMD_NAV_LOITER_TURNS: Kind("LoitTurns", "f-i", placed=True),
    mav.MAV_CMD_NAV_LOITER_TIME: Kind("LoitTime", "i", placed=True),
    mav.MAV_CMD_NAV_RETURN_TO_LAUNCH: Kind("RTL"),
    mav.MAV_CMD_NAV_LAND: Kind("Land", "i", placed=True),
    mav.MAV_CMD_NAV_TAKEOFF: Kind("Takeoff", "i", placed=True),
    mav.MAV_CMD_NAV_LOITER_TO_ALT: Kind("LoitAltitude", "-i", placed=True),
    mav.MAV_CMD_NAV_SPLINE_WAYPOINT: Kind("SplineWP", "i", placed=True),
    mav.MAV_CMD_NAV_DELAY: Kind("Delay", "fiii"),
    mav.MAV_CMD_CONDITION_DELAY: Kind("CondDelay", "f"),
    mav.MAV_CMD_CONDITION_YAW: Kind("CondYaw", "ffii"),
    mav.MAV_CMD_DO_JUMP: Kind("Jump", "ii"),
    mav.MAV_CMD_DO_CHANGE_SPEED: Kind("ChangeSpeed", "iff"),
    mav.MAV_CMD_DO_SET_RELAY: Kind("SetRelay", "ii"),
    mav.MAV_CMD_DO_SET_SERVO: Kind("SetServo", "ii"),
    mav.MAV_CMD_DO_LAND_START: Kind("LandStart", placed=True),
    mav.MAV_CMD_DO_SET_ROI_LOCATION: Kind("SetROILocation", "i", placed=True),
    mav.MAV_CMD_DO_SET_ROI_NONE: Kind("SetROINone", "i"),
    mav.MAV_CMD_DO_SET_ROI: Kind("SetROI", "i", placed=True),
    mav.MAV_CMD_DO_DIGICAM_CONFIGURE: Kind("DigiCamCfg", "iiiiiif"),
    mav.MAV_CMD_DO_DIGICAM_CONTROL: Kind("DigiCamCtrl", "iiiiii"),
    mav.MAV_CMD_DO_MOUNT_CONTROL: Kind("MountControl", "fff"),
    mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST: Kind("SetCamTrigDst", "f-i"),
    mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW: Kind("GimbalPitchYaw", "iiiii-i"),
    mav.MAV_CMD_IMAGE_START_CAPTURE: Kind("ImageStartCapture", "ifii"),
    mav.MAV_CMD_IMAGE_STOP_CAPTURE: Kind("ImageStopCapture", "i"),
    mav.MAV_CMD_VIDEO_START_CAPTURE: Kind("VideoStartCapture", "i"),
    mav.MAV_CMD_VIDEO_STOP_CAPTURE: Kind("VideoStopCapture", "i"),
}
_YAW_MAY_BE_NAN = {
    mav.MAV_CMD_NAV_WAYPOINT,
    mav.MAV_CMD_NAV_LOITER_UNLIM,
    mav.MAV_CMD_NAV_LAND,
    mav.MAV_CMD_NAV_TAKEOFF,
}
_STORED_FRAME = {0: 0, 2: 0, 5: 0, 3: 3, 6: 3, 10: 10, 11: 10}
_HIGHEST_M = 83_000


def _accept(item: Order, kind: int) -> Order | int:
    if kind == FENCE:
        if item.command not in fence.COMMANDS:
            return mav.MAV_MISSION_UNSUPPORTED
        return Order(item.command, (item.params[0], 0, 0, 0), item.x, item.y)
    if kind == RALLY:
        return item if item.command == mav.MAV_CMD_NAV_RALLY_POINT else mav.MAV_MISSION_UNSUPPORTED
    for number, value in enumerate(item.params):
        if math.isinf(value) or (math.isnan(value) and not (number == 3 and item.command in _YAW_MAY_BE_NAN)):
            return mav.MAV_MISSION_INVALID_PARAM1 + number
    if item.command not in KINDS:
        return mav.MAV_MISSION_UNSUPPORTED
    values = (*item.params, item.x, item.y, item.height_m)
    kept = [
        value if how == "f" else math.trunc(value) if how == "i" and math.isfinite(value) else 0
        for how, value in zip(KINDS[item.command].kept.ljust(7, "-"), values, strict=True)
    ]
    if item.command == mav.MAV_CMD_NAV_LAND:
        kept[3] = -1 if item.params[3] < 0 else 1
    stored = Order(item.command, tuple(kept[:4]), int(kept[4]), int(kept[5]), kept[6])
    if not KINDS[item.command].placed:
        return stored
    for number, (value, most) in enumerate(((item.lat, 90), (item.lon, 180), (item.height_m, _HIGHEST_M))):
        if not abs(value) <= most:
            return mav.MAV_MISSION_INVALID_PARAM5_X + number
    if item.frame not in _STORED_FRAME:
        return mav.MAV_MISSION_UNSUPPORTED_FRAME
    height_m = math.trunc(round(item.height_m * 100, 2)) / 100
    return replace(stored, x=item.x, y=item.y, height_m=height_m, frame=_STORED_FRAME[item.frame])


# The capacities are those of the usual 16 kB of storage (StorageManager.cpp).
RULES = Rules(
    {MISSION: 650, FENCE: 70, RALLY: 46},
    _accept,
    in_place=True,
    request=mav.MAVLink_mission_request_message,
    retry_s=1.0,
    give_up_s=8.0,
)
