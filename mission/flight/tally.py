"""Following one sortie's photos from its messages: which were taken, and up to where there is no gap."""

from dataclasses import dataclass

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight.progress import Mark, last_work, spacings_m
from mission.link.autopilots import Mode
from mission.link.telemetry import STALE_S, Telemetry
from mission.link.wire import Message
from mission.plan import Place, Sortie
from processing.geo.frame import apart_m

_HOLE = 3
"""Photos missing in a row that the overlap does not make up for."""
_SILENT = 6
"""Photos unreported in a row that a lossy radio does not explain."""
_OFF_COURSE_M = 15.0


@dataclass(frozen=True)
class Shot:
    number: int
    """By the count of whoever reported it."""
    place: Place | None
    alt_m: float | None
    height_m: float | None
    url: str | None = None

    def file_name(self, launch: int) -> str:
        return f"S{launch:02d}_{self.number:04d}.JPG"


class Tally:
    def __init__(self, sortie: Sortie, mark: Mark | None, reported: bool) -> None:
        """`reported`: the autopilot or a MAVLink camera tells of each photo."""
        self.mark = mark
        self.taken: set[int] = set()
        self.failed: set[int] = set()
        self.camera_stopped = False
        self.following = True
        """False once there is a gap, or the items are no longer this sortie's. The mark then stays."""
        self._spacings_m, self._last_work, self._reported = spacings_m(sortie), last_work(sortie), reported
        self._triggers: set[int] = set()
        self._overdue = 0.0
        """Photo spacings flown since the last photo."""
        self._on_course: Telemetry | None = None
        self._left_course = False

    @property
    def misfires(self) -> int:
        """At least this many, once every photo has been asked for."""
        triggers = max(self._triggers) - min(self._triggers) + 1 if self._triggers else 0
        photos = max(self.taken) - min(self.taken) + 1 if self.taken else 0
        return max(len(self.failed), triggers - photos + len(self.failed & set(range(*_span(self.taken)))))

    def may_rejoin_from(self, place: Place) -> bool:
        return not (self._on_course and self._on_course.place) or apart_m(self._on_course.place, place) < self._drift_m

    def hear(self, message: Message, telemetry: Telemetry, shutter_works: bool = True) -> Shot | None:
        """Return the photo that the message tells of, if it is a new one."""
        kind = message.get_type()
        if kind == "GLOBAL_POSITION_INT":
            self._moved(telemetry)
            return None
        from_camera = message.get_srcComponent() != mavlink.MAV_COMP_ID_AUTOPILOT1
        if kind == "CAMERA_IMAGE_CAPTURED" and from_camera:
            shot, worked = _captured(message), message.capture_result == 1
        elif kind in ("CAMERA_FEEDBACK", "CAMERA_TRIGGER"):
            shot, worked = _triggered(message, telemetry), shutter_works
            self._triggers.add(shot.number)
            if telemetry.camera is not None:
                return None  # The camera's own word counts.
        else:
            return None
        if not worked:
            self.failed.add(shot.number)
        if not worked or shot.number in self.taken:
            return None
        if shot.number > max(self.taken, default=-1):
            self._photographed(shot, telemetry)
        self.taken.add(shot.number)
        self.failed.discard(shot.number)
        return shot

    @property
    def _drift_m(self) -> float:
        """A stop takes about two seconds' flight, and we hear of it up to one second late."""
        return _OFF_COURSE_M + 3 * (self._on_course.speed_m_s if self._on_course else 0)

    def _photographed(self, shot: Shot, telemetry: Telemetry) -> None:
        unheard = sum(number not in self.failed for number in range(max(self.taken, default=0) + 1, shot.number))
        if self.following and self.taken and self._overdue - unheard > _HOLE + 0.5:
            self.camera_stopped, self.following = True, False
        self._overdue = 0.0
        place = shot.place or telemetry.place
        if self.following and telemetry.mode == Mode.MISSION and telemetry.index and place:
            self.mark = Mark(telemetry.index, place)

    def _moved(self, now: Telemetry) -> None:
        # ArduPilot is back at its first item as it disarms, up to a second before a heartbeat says so.
        if not (self.following and now.airborne and now.positioned and now.place and now.index):
            return
        spacing_m = self._spacings_m[min(now.index, len(self._spacings_m) - 1)] if self._reported else 0
        if now.mode == Mode.MISSION:
            if self._left_course and not self.may_rejoin_from(now.place):
                self.following = False
                return
            before, self._on_course = self._on_course, now
            if (
                spacing_m
                and before
                and before.place
                and not self._left_course
                and now.placed_s - before.placed_s < STALE_S
            ):
                self._overdue += apart_m(before.place, now.place) / spacing_m
        self._left_course = now.mode != Mode.MISSION
        if self._overdue > _SILENT + 0.5:
            self.camera_stopped, self.following = True, False
        elif self._overdue < _HOLE and (now.index > self._last_work or not (spacing_m or self._left_course)):
            self.mark = Mark(now.index, now.place)


def _span(numbers: set[int]) -> tuple[int, int]:
    return min(numbers, default=0), max(numbers, default=0)


def _captured(message: Message) -> Shot:
    if not (message.lat or message.lon):
        return Shot(message.image_index, None, None, None, message.file_url or None)
    place = message.lat / 1e7, message.lon / 1e7
    return Shot(message.image_index, place, message.alt / 1000, message.relative_alt / 1000, message.file_url or None)


def _triggered(message: Message, telemetry: Telemetry) -> Shot:
    if message.get_type() == "CAMERA_TRIGGER":
        return Shot(message.seq, telemetry.place, telemetry.alt_m, telemetry.height_m)
    return Shot(message.img_idx, (message.lat / 1e7, message.lng / 1e7), message.alt_msl, message.alt_rel)
