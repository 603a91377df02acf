"""Following one sortie's photos from its messages: which were taken, and up to where there is no gap."""

from dataclasses import dataclass

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight.progress import last_work, spacings_m
from mission.link.autopilots import Mode
from mission.link.telemetry import STALE_S, Telemetry
from mission.link.wire import Message
from mission.plan import Mark, Place, Sortie
from processing.geo.frame import apart_m

_HOLE = 3
"""Photos missing in a row that the overlap does not make up for."""
_SILENT = 6
"""Photos unreported in a row that a lossy radio does not explain."""
_OFF_COURSE_M, _OFF_HEIGHT_M = 15.0, 5.0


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
        self._take_off = next(((item.lat, item.lon) for item in sortie if item.lat or item.lon), (0.0, 0.0))
        self._triggers: set[int] = set()
        self._overdue = 0.0
        """Photo spacings flown since the last photo."""
        self._photo_place: Place | None = None
        """Of a photo that came since the last position that was counted."""
        self._on_course: Telemetry | None = None
        self._left_course = False
        self._furthest = 0
        """After a pause PX4 goes back an item or two, with the camera off."""

    @property
    def misfires(self) -> int:
        """At least this many, once every photo has been asked for."""
        triggers = max(self._triggers) - min(self._triggers) + 1 if self._triggers else 0
        photos = max(self.taken) - min(self.taken) + 1 if self.taken else 0
        return max(len(self.failed), triggers - photos + len(self.failed & set(range(*_span(self.taken)))))

    def may_rejoin(self, now: Telemetry) -> bool:
        """The autopilot flies straight to its next waypoint: over whatever lies between, and past any photos."""
        assert now.place
        if not ((left := self._on_course) and left.place):  # It has not left home, or it flew while we were away.
            return apart_m(self.mark.place if self.mark else self._take_off, now.place) < 2 * _OFF_COURSE_M
        # A stop takes about two seconds' flight, and we hear of it up to one second late.
        drift_m = _OFF_COURSE_M + 3 * left.speed_m_s
        if spacing_m := self._spacing_m(left):
            drift_m = min(drift_m, max(_HOLE * spacing_m, _OFF_COURSE_M))
        risen_m = abs((now.height_m or 0) - (left.height_m or 0))
        return apart_m(left.place, now.place) < drift_m and risen_m < _OFF_HEIGHT_M + left.speed_m_s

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

    def _spacing_m(self, telemetry: Telemetry) -> float:
        return self._spacings_m[min(telemetry.index or 0, len(self._spacings_m) - 1)]

    def _photographed(self, shot: Shot, telemetry: Telemetry) -> None:
        since = range(max(self.taken, default=shot.number) + 1, shot.number)
        unheard = sum(number not in self.failed for number in since)
        if self.following and self._overdue - unheard > _HOLE + 0.5:
            self.camera_stopped, self.following = True, False
        self._overdue = 0.0
        self._photo_place = place = shot.place or telemetry.place
        on_course = telemetry.mode == Mode.MISSION and not (telemetry.mode_doubted or self._left_course)
        if self.following and on_course and telemetry.index and place:
            self.mark = Mark(telemetry.index, place)

    def _moved(self, now: Telemetry) -> None:
        # ArduPilot is back at its first item as it disarms, up to a second before a heartbeat says so.
        if not (self.following and now.airborne and now.positioned and now.place and now.index) or now.mode_doubted:
            return
        spacing_m = self._spacing_m(now) if self._reported else 0
        if now.mode == Mode.MISSION:
            if self._left_course and not self.may_rejoin(now):
                self.following = False
                return
            before, self._on_course = self._on_course, now
            self._furthest = max(self._furthest, now.index)
            if (
                spacing_m
                and now.index == self._furthest
                and before
                and before.place
                and not self._left_course
                and max(now.placed_s - before.placed_s, now.clock_s - before.clock_s) < STALE_S
            ):
                flown_m = min(apart_m(start, now.place) for start in (before.place, self._photo_place) if start)
                self._overdue += flown_m / spacing_m
            self._photo_place = None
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
