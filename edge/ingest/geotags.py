"""Positions from telemetry logs, for the photos on a card that have none."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from edge.ingest.rhythm import Beats, Timing, pair_by_gaps
from edge.site.folder import Site
from edge.site.store import FileKey, Photo
from mission.formats.tlog import Recording, read_triggers
from processing.errors import OverflightError
from processing.geo.frame import apart_m
from processing.photos.tags import Tags

PART_OF_A_FLIGHT = (
    "The photos are of only part of the logged flight, and were taken to be its first or its last. "
    "If they are from its middle the map is out of place: map all of the flight's photos together, with --log."
)
_LISTED = 5
_GPS_SIGMA_M = 2.0
_PHOTOS_A_RESET = 10
_Key = tuple[str, str, float | None]
_Card = Mapping[FileKey, Tags]


@dataclass
class Geotags:
    replace_earlier: bool = False
    """A log that the user names overrules what the site remembers."""
    positions: dict[_Key, dict[str, Any]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    failure: str | None = None
    """Why some photos that need a position got none, if the logs are to blame."""

    def of(self, photo: Photo) -> dict[str, Any] | None:
        given = photo.geo and not photo.tags.placed_by
        if photo.own_tags.lat is not None or (given and not self.replace_earlier):
            return None
        return self.positions.get(_key(photo.origin, photo.own_tags))


def find_logs(site: Path) -> list[Path]:
    """The newest survey's: an earlier flight of the same plan has the same rhythm."""
    return sorted(path for path in Site(site).survey.glob("*") if path.suffix.lower() == ".tlog" and path.is_file())


def geotag(card: _Card, logs: Sequence[Path], named: bool, placed: Callable[[str], bool] = lambda _: False) -> Geotags:
    """Tagged photos are paired too, as evidence, but keep their own positions, as do those `placed` another way."""
    found = Geotags(replace_earlier=named)
    needy = sorted(file for file, tags in card.items() if tags.lat is None and not placed(file[0]))
    if not needy:
        found.warnings += ["The log was not used: no photo lacked a position at the start."] if named else []
        return found
    recordings, ambiguous = read_triggers(logs), False
    beats = [_beats(recording) for recording in recordings]
    cameras: dict[tuple[str, int, int], list[FileKey]] = defaultdict(list)
    for file, tags in card.items():
        if tags.taken_s is not None:
            cameras[tags.camera, tags.width, tags.height].append(file)
    estimated = set()
    for files in cameras.values():
        if all(card[file].lat is not None for file in files):
            continue
        clocks = _clocks(card, files)
        pairing = pair_by_gaps([np.array([card[same[0]].taken_s for same in clock]) for clock in clocks], beats)
        ambiguous |= pairing.ambiguous
        found.warnings += [PART_OF_A_FLIGHT] * (pairing.assumed and PART_OF_A_FLIGHT not in found.warnings)
        for (clock, index), timing in pairing.timings.items():
            if position := _position(recordings[timing.log], timing):
                same = clocks[clock][index]
                found.positions |= {_key(file[0], card[file]): position for file in same}
                estimated |= set(same) if position["horizontal_sigma_m"] else set()
    left = [file for file in needy if _key(file[0], card[file]) not in found.positions]
    if estimated := estimated & set(needy):
        found.warnings.append(
            f"The log has no sure trigger for {_listed(sorted(estimated))}. Their positions are from the aircraft's "
            "track, and are good to half a second of flight."
        )
    if left:
        found.failure = _failure(card, left, logs, recordings, ambiguous, bool(found.positions))
        found.warnings.append(found.failure)
    return found


def require_positions(found: Geotags, known: Iterable[Tags]) -> None:
    """Say at once that a log which the user named does not fit, where the map would be unplaced without it."""
    placed = sum(tags.lat is not None and tags.placed_by != "nothing" for tags in known)
    if found.failure and len(found.positions) + placed < 2:
        raise OverflightError(found.failure)


def _key(origin: str, tags: Tags) -> _Key:
    """The same on the card and in the site's own folder."""
    return PurePosixPath(origin).name.casefold(), tags.camera, tags.taken_s


def _beats(recording: Recording) -> Beats:
    times_s, numbers = np.array([(each.time_s, each.number) for each in recording.triggers]).T
    lost = (np.diff(numbers, prepend=numbers[0]) - 1).clip(min=0).astype(np.int64)
    return Beats(np.ascontiguousarray(times_s), lost, recording.heard_flying_s())


def _clocks(card: _Card, files: list[FileKey]) -> list[list[list[FileKey]]]:
    """For each setting of the camera's clock its photos in order, and for each photo its copies.

    A camera without a battery starts its clock again at every power-up, and then only its names keep the order.
    """

    def taken_s(same: list[FileKey]) -> float:
        return card[same[0]].taken_s or 0.0

    copies: dict[tuple[float | None, int], list[FileKey]] = defaultdict(list)
    for file in sorted(files, key=lambda file: (PurePosixPath(file[0]).parent.parts, len(file[0]), file)):
        copies[card[file].taken_s, file[1]].append(file)
    clocks: list[list[list[FileKey]]] = []
    for same in copies.values():
        if not clocks or taken_s(same) < taken_s(clocks[-1][-1]):
            clocks.append([])
        clocks[-1].append(same)
    spans = sorted((taken_s(clock[0]), taken_s(clock[-1])) for clock in clocks)
    overlap = any(later[0] < earlier[1] for earlier, later in pairwise(spans))
    was_reset = overlap and len(clocks) <= 1 + len(copies) / _PHOTOS_A_RESET
    return clocks if was_reset else [sorted(copies.values(), key=taken_s)]


def _position(recording: Recording, timing: Timing) -> dict[str, Any] | None:
    """As `Tags` names them. No attitude, since a log's is the airframe's and not the camera's."""
    fix, sigma_m = None if timing.trigger is None else recording.triggers[timing.trigger].fix, None
    if fix is None:
        fix, later = recording.fix_at(timing.time_s), recording.fix_at(timing.time_s + 0.5)
        if fix is None or later is None:
            return None
        sigma_m = round(math.hypot(_GPS_SIGMA_M, apart_m((fix.lat, fix.lon), (later.lat, later.lon))), 1)
    place = {"lat": fix.lat, "lon": fix.lon, "alt_m": fix.alt_m, "above_launch_m": fix.height_m}
    return place | {"horizontal_sigma_m": sigma_m, "vertical_sigma_m": None}


def _listed(files: Sequence[FileKey]) -> str:
    names = ", ".join(file[0] for file in files[:_LISTED])
    return f"{names} and {len(files) - _LISTED} more" if len(files) > _LISTED else names


def _failure(
    card: _Card, left: list[FileKey], logs: Sequence[Path], recordings: list[Recording], ambiguous: bool, some: bool
) -> str:
    start = f"No position was found in {logs[0].name if len(logs) == 1 else f'{len(logs)} logs'} for {_listed(left)}"
    triggers = sum(len(recording.triggers) for recording in recordings)
    if not triggers:
        cause = "no camera trigger is recorded. Give the .tlog of a flight in which the autopilot fired the camera"
    elif all(card[file].taken_s is None for file in left):
        cause = "the photos do not say when they were taken. Use the camera's own files"
    elif ambiguous:
        cause = (
            f"the photos' times fit the {triggers} triggers in more than one way, and a guess would put each photo "
            "in another's place. Map all the photos of the flight together, and give only its log with --log"
        )
    elif some:
        return f"{start}: they were taken on the ground, on another flight, or while the link was down."
    else:
        cause = (
            f"the gaps between the photos' times do not fit the {triggers} triggers. Give this flight's log with --log"
        )
    return f"{start}: {cause}, or give positions with --geo."
