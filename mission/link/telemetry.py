"""What is known of the aircraft, as a function of the messages heard so far. Unheard is None."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.link.autopilots import Autopilot, Mode
from mission.link.wire import Message
from mission.plan import Place

STALE_S = 3.0
_UNKNOWN_16 = 65535
_RESTART_S = 5.0
"""A clock that steps back by less is a packet out of order."""


class Storage(NamedTuple):
    number: int
    for_photos: bool
    free_mb: float | None


@dataclass(frozen=True)
class Telemetry:
    heard_s: float = -math.inf
    """When the last message came, on our monotonic clock, like `placed_s`."""
    placed_s: float = -math.inf
    clock_s: float = 0.0
    """The aircraft's own, since it was switched on."""
    restarts: int = 0
    mode: Mode | None = None
    mode_doubted: bool = False
    """No heartbeat has come since a silence, in which a failsafe may have changed the mode."""
    armed: bool | None = None
    landed: bool | None = None
    place: Place | None = None
    alt_m: float | None = None
    height_m: float | None = None
    """Above home."""
    speed_m_s: float = 0.0
    heading_deg: float | None = None
    home: Place | None = None
    home_alt_m: float | None = None
    gps_fix: bool = False
    satellites: int | None = None
    hdop: float | None = None
    navigating: bool = False
    """The estimator holds a position on Earth. That comes well after the GPS has a fix."""
    may_arm: bool | None = None
    battery: float | None = None
    """The share that is left."""
    volts: float | None = None
    index: int | None = None
    """Of the current item, not counting a home item."""
    uploads: int = 0
    """Mission, fence and rally uploads that it has answered, whoever sent them."""
    camera: int | None = None
    """The component id of a MAVLink camera: the lowest, if there are several."""
    camera_count: int | None = None
    counts_heard: int = 0
    """How often the camera has given its count, which tells a new answer from an old one."""
    storages: tuple[Storage, ...] = ()
    """The camera's."""

    @property
    def camera_free_mb(self) -> float | None:
        """Where the camera says that photos go, or else wherever it has most room."""
        rooms = [each.free_mb for each in [each for each in self.storages if each.for_photos] or self.storages]
        return None if None in rooms else max((room or 0.0 for room in rooms), default=None)

    @property
    def airborne(self) -> bool:
        return bool(self.armed and not self.landed)

    @property
    def positioned(self) -> bool:
        return self.gps_fix and self.navigating and self.place is not None

    def hearing(self, message: Message, autopilot: Autopilot, now_s: float) -> "Telemetry":
        """After one more message from the aircraft's system."""
        if message.get_srcComponent() != mavlink.MAV_COMP_ID_AUTOPILOT1:
            return replace(self, **_of_camera(message, self))
        known, changes = self, _of_autopilot(message, autopilot)
        if message.get_type() == "MISSION_ACK":
            changes["uploads"] = self.uploads + 1
        if changes.get("clock_s", math.inf) < self.clock_s - _RESTART_S:
            known = Telemetry(restarts=self.restarts + 1, mode=self.mode, armed=self.armed)
            known = replace(known, uploads=self.uploads, counts_heard=self.counts_heard)
        if now_s - self.heard_s > STALE_S or changes.get("clock_s", 0) - self.clock_s > STALE_S:
            changes.setdefault("mode_doubted", True)
        if "place" in changes:
            changes["placed_s"] = now_s
        return replace(known, heard_s=now_s, **changes)


def _of_autopilot(message: Message, autopilot: Autopilot) -> dict[str, Any]:
    match message.get_type():
        case "HEARTBEAT":
            armed = bool(message.base_mode & mavlink.MAV_MODE_FLAG_SAFETY_ARMED)
            return {"mode": autopilot.mode(message.custom_mode), "mode_doubted": False, "armed": armed}
        case "GLOBAL_POSITION_INT":
            return {
                "clock_s": message.time_boot_ms / 1000,
                "place": (message.lat / 1e7, message.lon / 1e7) if message.lat or message.lon else None,
                "alt_m": message.alt / 1000,
                "height_m": message.relative_alt / 1000,
                "speed_m_s": math.hypot(message.vx, message.vy, message.vz) / 100,
                "heading_deg": None if message.hdg == _UNKNOWN_16 else message.hdg / 100,
            }
        case "SYSTEM_TIME":
            return {"clock_s": message.time_boot_ms / 1000}
        case "HOME_POSITION":
            return {"home": (message.latitude / 1e7, message.longitude / 1e7), "home_alt_m": message.altitude / 1000}
        case "GPS_RAW_INT":
            return {
                "gps_fix": message.fix_type >= mavlink.GPS_FIX_TYPE_3D_FIX,
                "satellites": None if message.satellites_visible == 255 else message.satellites_visible,
                "hdop": None if message.eph == _UNKNOWN_16 else message.eph / 100,
            }
        case "EKF_STATUS_REPORT" | "ESTIMATOR_STATUS":  # The two share these flags.
            absolute = mavlink.ESTIMATOR_POS_HORIZ_ABS | mavlink.ESTIMATOR_PRED_POS_HORIZ_ABS
            return {"navigating": bool(message.flags & absolute)}
        case "SYS_STATUS":
            check = mavlink.MAV_SYS_STATUS_PREARM_CHECK
            told = (message.onboard_control_sensors_enabled | message.onboard_control_sensors_health) & check
            return {
                "may_arm": bool(message.onboard_control_sensors_health & check) if told else None,
                "battery": None if message.battery_remaining < 0 else message.battery_remaining / 100,
                "volts": None if message.voltage_battery == _UNKNOWN_16 else round(message.voltage_battery / 1000, 1),
            }
        case "EXTENDED_SYS_STATE" if message.landed_state != mavlink.MAV_LANDED_STATE_UNDEFINED:
            return {"landed": message.landed_state == mavlink.MAV_LANDED_STATE_ON_GROUND}
        case "MISSION_CURRENT":
            return {"index": max(0, message.seq - autopilot.home_items)}
    return {}


def _of_camera(message: Message, known: Telemetry) -> dict[str, Any]:
    component = message.get_srcComponent()
    match message.get_type():
        case "HEARTBEAT" if _is_camera(message) and (known.camera is None or component < known.camera):
            return {"camera": component, "camera_count": None, "storages": ()}
        case "CAMERA_CAPTURE_STATUS" if component == known.camera:
            return {"camera_count": message.image_count, "counts_heard": known.counts_heard + 1}
        case "STORAGE_INFORMATION" if component == known.camera:
            others = (each for each in known.storages if each.number != message.storage_id)
            return {"storages": (*others, _storage(message))}
    return {}


def _is_camera(heartbeat: Message) -> bool:
    """The ids that are set aside for cameras are only advice."""
    usual = mavlink.MAV_COMP_ID_CAMERA <= heartbeat.get_srcComponent() <= mavlink.MAV_COMP_ID_CAMERA6
    return usual or heartbeat.type == mavlink.MAV_TYPE_CAMERA


def _storage(message: Message) -> Storage:
    """Its capacity counts only when it is ready. A missing or unformatted card has no room."""
    free_mb = message.available_capacity * 2**20 / 1e6 if message.status == mavlink.STORAGE_STATUS_READY else 0.0
    told = message.status != mavlink.STORAGE_STATUS_NOT_SUPPORTED and math.isfinite(free_mb)
    for_photos = bool(message.storage_usage & mavlink.STORAGE_USAGE_FLAG_PHOTO)
    return Storage(message.storage_id, for_photos, free_mb if told else None)
