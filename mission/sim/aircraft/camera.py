"""The camera: a MAVLink component of its own, or a plain one on the autopilot's trigger wire."""

import math
import random
from collections.abc import Callable, Container
from dataclasses import dataclass

from scipy.spatial.transform import Rotation

from mission.sim.aircraft.settings import Exposure, Settings
from mission.sim.aircraft.wire import CAMERA, Message, Order, Outgoing, Sender, acknowledgement, mav, whole
from processing.geo.attitude import Angles, from_gimbal

_MOUNTING_DEG, _SHAKE_DEG = 0.7, 0.25


@dataclass(frozen=True)
class Shot:
    """The moment of a trigger, as the autopilot knows it."""

    time_s: float
    utc_s: float
    lat: float
    lon: float
    alt_m: float
    height_m: float
    yaw_deg: float
    pitch_deg: float
    """Of the gimbal."""

    def captured(self, index: int, result: int, url: str) -> Message:
        place = (round(self.lat * 1e7), round(self.lon * 1e7), round(self.alt_m * 1e3), round(self.height_m * 1e3))
        times = (round(self.time_s * 1e3), round(self.utc_s * 1e6))
        attitude = quaternion(self.yaw_deg, self.pitch_deg)
        return mav.MAVLink_camera_image_captured_message(*times, 0, *place, attitude, index, result, url.encode())


def quaternion(yaw_deg: float, pitch_deg: float, roll_deg: float = 0.0) -> list[float]:
    rotation = Rotation.from_euler("ZYX", [yaw_deg, pitch_deg, roll_deg], degrees=True)
    return list(rotation.as_quat(scalar_first=True))


class Camera:
    def __init__(
        self, settings: Settings, rng: random.Random, send: Callable[[Outgoing], None], keep: Callable[[Exposure], str]
    ) -> None:
        """`keep` is given each photo, and answers with its URL."""
        self._settings, self._rng, self._send, self._keep = settings, rng, send, keep
        self._on_link = settings.camera == "mavlink"
        self._mounting_deg = [rng.gauss(0, _MOUNTING_DEG) for _ in range(3)]
        self.exposures: list[Exposure] = []
        self.triggers = 0
        self.misfires: Container[int] = ()
        self.silent = False
        """It does not report a misfire."""
        self._reports: list[Message] = []

    def switch_on(self) -> None:
        self._reports = []

    def shoot(self, shot: Shot, lat: float, lon: float, alt_m: float) -> None:
        """The place is the true one."""
        index, self.triggers = self.triggers, self.triggers + 1
        taken = index not in self.misfires and self._free_mb >= self._settings.photo_mb
        url = ""
        if taken:
            gimbal: Angles = (shot.yaw_deg, shot.pitch_deg, 0.0)
            true = (a + b + self._rng.gauss(0, _SHAKE_DEG) for a, b in zip(gimbal, self._mounting_deg, strict=True))
            reported = (shot.lat, shot.lon, shot.alt_m, shot.height_m, from_gimbal(*gimbal))
            self.exposures.append(
                Exposure(index, shot.time_s, shot.utc_s, lat, lon, alt_m, from_gimbal(*true), *reported)
            )
            url = self._keep(self.exposures[-1])
        if self._on_link and (taken or not self.silent):
            self._reports.append(shot.captured(len(self._reports), int(taken), url))
            self._send(Outgoing(self._reports[-1], None, CAMERA))

    def beat(self) -> None:
        if self._on_link:
            kind = (mav.MAV_TYPE_CAMERA, mav.MAV_AUTOPILOT_INVALID)
            self._send(Outgoing(mav.MAVLink_heartbeat_message(*kind, 0, 0, mav.MAV_STATE_ACTIVE, 3), None, CAMERA))

    def command(self, order: Order, sender: Sender, time_s: float) -> None:
        if not self._on_link:
            return
        wanted = {
            mav.MAV_CMD_REQUEST_MESSAGE: whole(order.params[0]),
            mav.MAV_CMD_REQUEST_CAMERA_INFORMATION: mav.MAVLINK_MSG_ID_CAMERA_INFORMATION,
            mav.MAV_CMD_REQUEST_CAMERA_SETTINGS: mav.MAVLINK_MSG_ID_CAMERA_SETTINGS,
            mav.MAV_CMD_REQUEST_STORAGE_INFORMATION: mav.MAVLINK_MSG_ID_STORAGE_INFORMATION,
            mav.MAV_CMD_REQUEST_CAMERA_CAPTURE_STATUS: mav.MAVLINK_MSG_ID_CAMERA_CAPTURE_STATUS,
        }.get(order.command)
        if wanted is None:
            self._send(acknowledgement(order.command, mav.MAV_RESULT_UNSUPPORTED, sender, CAMERA))
            return
        if wanted == mav.MAVLINK_MSG_ID_CAMERA_IMAGE_CAPTURED:
            answers = self._missed(whole(order.params[1]), whole(order.params[2]))
        else:
            answers = self._describe(wanted, round(time_s * 1e3))
        result = mav.MAV_RESULT_ACCEPTED if answers else mav.MAV_RESULT_DENIED
        self._send(acknowledgement(order.command, result, sender, CAMERA))
        for answer in answers:
            self._send(Outgoing(answer, sender.port, CAMERA))

    @property
    def _free_mb(self) -> float:
        return self._settings.storage_mb - len(self.exposures) * self._settings.photo_mb

    def _missed(self, first: int, last: int) -> list[Message]:
        """In the camera protocol, a first index of -1 is all, and a last one of -1 is to the end, and of 0 just one."""
        if first < 0:
            return self._reports
        return self._reports[first : None if last < 0 else max(first, last) + 1]

    def _describe(self, wanted: int, time_ms: int) -> list[Message]:
        total_mib, free_mib = (mb * 1e6 / 2**20 for mb in (self._settings.storage_mb, self._free_mb))
        match wanted:
            case mav.MAVLINK_MSG_ID_CAMERA_INFORMATION:
                return [information(time_ms, b"Overflight", b"Simulated camera")]
            case mav.MAVLINK_MSG_ID_CAMERA_SETTINGS:
                return [mav.MAVLink_camera_settings_message(time_ms, mav.CAMERA_MODE_IMAGE, math.nan, math.nan)]
            case mav.MAVLINK_MSG_ID_STORAGE_INFORMATION:
                card = (1, 1, mav.STORAGE_STATUS_READY, total_mib, total_mib - free_mib, free_mib, 90, 30)
                return [mav.MAVLink_storage_information_message(time_ms, *card, mav.STORAGE_TYPE_MICROSD)]
            case mav.MAVLINK_MSG_ID_CAMERA_CAPTURE_STATUS:
                return [mav.MAVLink_camera_capture_status_message(time_ms, 0, 0, 0, 0, free_mib, len(self._reports))]
        return []


def information(time_ms: int, vendor: bytes = b"", model: bytes = b"") -> Message:
    """Of a still camera on the first gimbal that does not know its lens."""
    names = (list(name.ljust(32, b"\0")) for name in (vendor, model))
    lens = (math.nan, math.nan, math.nan, 0, 0, 0)
    return mav.MAVLink_camera_information_message(
        time_ms, *names, 0, *lens, mav.CAMERA_CAP_FLAGS_CAPTURE_IMAGE, 0, b"", 1
    )
