"""When and where a telemetry log says that photos were taken.

The stamps of a .tlog are the ground's time of arrival, which a radio's queue or a fast simulator bends. So they are
ignored, and every time here is by the aircraft's own clock.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.formats.documents import Unreadable
from processing.arrays import Array

MAX_BYTES = 500_000_000
_WANTED = (
    mavlink.MAVLINK_MSG_ID_SYSTEM_TIME,
    mavlink.MAVLINK_MSG_ID_GLOBAL_POSITION_INT,
    mavlink.MAVLINK_MSG_ID_CAMERA_TRIGGER,
    mavlink.MAVLINK_MSG_ID_CAMERA_FEEDBACK,
    mavlink.MAVLINK_MSG_ID_CAMERA_IMAGE_CAPTURED,
)
_HEADER = re.compile(
    rb"\xfd.[\x00\x01]....(?:%b)|\xfe....(?:%b)"
    % (
        b"|".join(re.escape(number.to_bytes(3, "little")) for number in _WANTED),
        b"|".join(re.escape(number.to_bytes(1)) for number in _WANTED if number < 256),
    ),
    re.DOTALL,
)
_UTC_FROM_S = 1e9
"""MAVLink tells a time since 1970 from a time since boot by its size."""
_REBOOT_S = 5.0
_SAME_S = 0.05
_DEAF_S = 3.0
"""The aircraft's place is unknown between fixes that are further apart."""
_AIRBORNE_M = 2.0


@dataclass(frozen=True)
class Fix:
    lat: float
    lon: float
    alt_m: float | None
    """Above sea level."""
    height_m: float | None
    """Above home."""


@dataclass(frozen=True)
class Trigger:
    time_s: float
    number: int
    """The aircraft's own count, in which a gap shows that messages were lost."""
    fix: Fix | None


@dataclass(frozen=True, eq=False)
class Recording:
    """What one aircraft did on one unbroken clock: UTC if it knew that, and otherwise the time since it started."""

    triggers: tuple[Trigger, ...]
    track: Array
    """Rows of time, latitude, longitude, altitude and height."""

    def fix_at(self, time_s: float) -> Fix | None:
        after = int(np.searchsorted(self.track[:, 0], time_s, "right"))
        if not 0 < after < len(self.track) or self.track[after, 0] - self.track[after - 1, 0] > _DEAF_S:
            return None
        start, step = self.track[after - 1], self.track[after] - self.track[after - 1]
        step[2] = (step[2] + 180) % 360 - 180
        _, lat, lon, alt_m, height_m = (start + step * (time_s - start[0]) / step[0]).tolist()
        return Fix(lat, (lon + 180) % 360 - 180, alt_m, height_m)

    def heard_flying_s(self) -> Array:
        """The start and the end, in turn, of each time in which a trigger would have been heard of."""
        times = self.track[np.abs(self.track[:, 4]) > _AIRBORNE_M, 0]
        spans = np.split(times, np.flatnonzero(np.diff(times) > _DEAF_S) + 1)
        return np.array([span[end] for span in spans if len(span) for end in (0, -1)], float)


@dataclass(frozen=True)
class _Report:
    trigger: Trigger
    """On its sender's clock."""
    after_s: float | None
    """The time of the last position before it."""


@dataclass
class _Boot:
    """One aircraft's messages, from one power-up."""

    latest_s: float = 0.0
    utc_offsets_s: list[float] = field(default_factory=list)
    rows: list[tuple[float, ...]] = field(default_factory=list)
    own: list[_Report] = field(default_factory=list)
    cameras: dict[int, list[_Report]] = field(default_factory=lambda: defaultdict(list))

    def is_over(self, boot_s: float | None, utc_s: float | None, trigger: Trigger | None) -> bool:
        """The log may resume later in the new boot than it left off in the old."""
        if boot_s is None:
            return False
        if utc_s and self.utc_offsets_s and abs(utc_s - boot_s - self.utc_offsets_s[-1]) > _REBOOT_S:
            return True
        last = self.own[-1].trigger if self.own else None
        recounted = trigger and last and trigger.number < last.number and boot_s > last.time_s + _REBOOT_S
        return bool(recounted) or boot_s < self.latest_s - _REBOOT_S


def read_triggers(paths: Iterable[Path]) -> list[Recording]:
    """Logs may overlap, be cut off or be damaged in places. Sorties that knew UTC make one recording."""
    alone: dict[tuple[Trigger, ...], Recording] = {}
    in_utc: dict[int, list[Recording]] = defaultdict(list)
    for path in paths:
        for system, boot in _boots_in(path):
            if (recording := _recording(boot)).triggers:
                if recording.triggers[0].time_s > _UTC_FROM_S:
                    in_utc[system].append(recording)
                else:
                    alone[recording.triggers] = recording
    return [*map(_joined, in_utc.values()), *alone.values()]


def read_tracks(paths: Iterable[Path]) -> list[Recording]:
    """One for each power-up of each aircraft that knew where it was, whether or not it fired a camera."""
    recordings = (_recording(boot) for path in paths for _, boot in _boots_in(path))
    return [recording for recording in recordings if len(recording.track) > 1]


def _boots_in(path: Path) -> list[tuple[int, _Boot]]:
    try:
        return _boots(_messages(path))
    except Unreadable as fault:
        raise fault.of(path) from fault


def _messages(path: Path) -> Iterator[Any]:
    """Searching for headers, and trusting only checksums, steps over damage and over all that is not wanted."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"is larger than the limit of {MAX_BYTES // 10**6} MB. Give the log of this flight alone")
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror}). Check the path") from error
    if data.startswith((b"\xa3\x95", b"ULog")):
        raise Unreadable("is the autopilot's own log. Give the .tlog that the ground station recorded")
    decoder, start = mavlink.MAVLink(None), 0
    while found := _HEADER.search(data, start):
        magic, length, signed = found[0][:3]
        size = length + (
            8 if magic == mavlink.PROTOCOL_MARKER_V1 else 12 + signed * mavlink.MAVLINK_SIGNATURE_BLOCK_LEN
        )
        try:
            message = decoder.decode(bytearray(data[found.start() : found.start() + size]))
        except (mavlink.MAVError, UnicodeDecodeError):
            start = found.start() + 1
            continue
        start = found.start() + size
        yield message


def _boots(messages: Iterable[Any]) -> list[tuple[int, _Boot]]:
    boots: dict[int, list[_Boot]] = defaultdict(lambda: [_Boot()])
    for message in messages:
        own, trigger = boots[message.get_srcSystem()], _trigger(message)
        if message.get_srcComponent() != mavlink.MAV_COMP_ID_AUTOPILOT1:
            if trigger:
                own[-1].cameras[message.get_srcComponent()].append(_report(own[-1], trigger))
            continue
        boot_s, utc_s = _clocks(message)
        if own[-1].is_over(boot_s, utc_s, trigger):
            own.append(_Boot())
        boot = own[-1]
        boot.latest_s = max(boot.latest_s, boot_s or 0)
        if boot_s and utc_s:
            boot.utc_offsets_s.append(utc_s - boot_s)
        if trigger:
            boot.own.append(_report(boot, trigger))
        elif message.get_type() == "GLOBAL_POSITION_INT" and _fix(message.lat, message.lon):
            place = message.lat / 1e7, message.lon / 1e7, message.alt / 1e3, message.relative_alt / 1e3
            boot.rows.append((message.time_boot_ms / 1e3, *place))
    return [(system, boot) for system, own in boots.items() for boot in own]


def _report(boot: _Boot, trigger: Trigger) -> _Report:
    return _Report(trigger, boot.rows[-1][0] if boot.rows else None)


def _clocks(message: Any) -> tuple[float | None, float | None]:
    """The time since boot and UTC, where a message has them."""
    times = [getattr(message, name, 0) / 1e6 for name in ("time_usec", "time_unix_usec", "time_utc")]
    boot_s = getattr(message, "time_boot_ms", 0) / 1e3 or (times[0] if times[0] < _UTC_FROM_S else 0)
    return boot_s or None, max(times) if max(times) > _UTC_FROM_S else None


def _trigger(message: Any) -> Trigger | None:
    """Its time is 0 where the message has none."""
    time_s = next(filter(None, _clocks(message)), 0.0)
    match message.get_type():
        case "CAMERA_TRIGGER":
            return Trigger(time_s, message.seq, None)
        case "CAMERA_FEEDBACK":
            return Trigger(time_s, message.img_idx, _fix(message.lat, message.lng, message.alt_msl, message.alt_rel))
        case "CAMERA_IMAGE_CAPTURED" if message.capture_result != 0:
            # PX4 fills the relative altitude from a rangefinder, or with -1.
            return Trigger(time_s, message.image_index, _fix(message.lat, message.lon, message.alt / 1e3))
    return None


def _fix(lat_e7: int, lon_e7: int, *heights_m: float) -> Fix | None:
    if not (lat_e7 or lon_e7) or abs(lat_e7) > 90e7 or abs(lon_e7) > 180e7:
        return None
    alt_m, height_m = (value if 0 < abs(value) < 20_000 else None for value in (*heights_m, 0, 0)[:2])
    return Fix(lat_e7 / 1e7, lon_e7 / 1e7, alt_m, height_m)


def _recording(boot: _Boot) -> Recording:
    """An autopilot and its camera both report a photo, and count differently, so the fuller account is taken."""
    reports = max([boot.own, *boot.cameras.values()], key=lambda each: len({one.trigger.number for one in each}))
    track = _in_order(np.reshape(boot.rows, (-1, 5)))
    utc_s = float(np.median(boot.utc_offsets_s)) if boot.utc_offsets_s else None
    if reports is boot.own:
        foreign = [each for each in reports if each.trigger.time_s > _UTC_FROM_S]
        ahead_s = utc_s = _ahead_s(foreign, track) if utc_s is None else utc_s
    else:
        foreign = [each for each in reports if each.trigger.time_s]
        ahead_s = _ahead_s(foreign, track)
    # Everything goes first onto the autopilot's time since boot, and then onto UTC.
    track[:, 0] += utc_s or 0
    recording, triggers, shifted = Recording((), track), [], set(foreign)
    for report in reports:
        trigger = report.trigger
        if time_s := trigger.time_s or report.after_s:
            time_s += (utc_s or 0) - ((ahead_s or 0) if report in shifted else 0)
            triggers.append(replace(trigger, time_s=time_s, fix=_completed(trigger.fix, recording.fix_at(time_s))))
    return Recording(_distinct(triggers), track)


def _ahead_s(reports: list[_Report], track: Array) -> float | None:
    """How far the reports' clock is ahead of the track's. A report comes, on average, midway between two fixes."""
    leads = [each.trigger.time_s - each.after_s for each in reports if each.after_s is not None]
    return float(np.median(leads) - np.median(np.diff(track[:, 0])) / 2) if leads and len(track) > 1 else None


def _completed(stated: Fix | None, tracked: Fix | None) -> Fix | None:
    if not stated or not tracked:
        return stated or tracked
    return replace(stated, alt_m=stated.alt_m or tracked.alt_m, height_m=stated.height_m or tracked.height_m)


def _in_order(track: Array) -> Array:
    return track[np.unique(track[:, 0], return_index=True)[1]]


def _distinct(triggers: Iterable[Trigger]) -> tuple[Trigger, ...]:
    kept: list[Trigger] = []
    for trigger in sorted(triggers, key=lambda each: each.time_s):
        near_s = 1.0 if kept and trigger.number == kept[-1].number else _SAME_S
        if not kept or trigger.time_s - kept[-1].time_s > near_s:
            kept.append(trigger)
        elif kept[-1].fix is None:
            kept[-1] = trigger
    return tuple(kept)


def _joined(recordings: list[Recording]) -> Recording:
    triggers = _distinct(trigger for each in recordings for trigger in each.triggers)
    return Recording(triggers, _in_order(np.vstack([each.track for each in recordings])))
