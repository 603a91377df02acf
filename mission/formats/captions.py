"""What DJI's and Autel's aircraft say of themselves in a video's subtitles.

    [latitude: 47.3] [longitude: 8.2] [rel_alt: 50.1 abs_alt: 170.1]     DJI since the Mavic 2
    GPS (8.2, 47.3, 18), D 9.2m, H 50.1m                                 DJI Phantom 4, Mini and Mini 2
    GPS(8.2,47.3,18) BAROMETER:50.1                                      DJI Mavic Pro and earlier
    GPS(47.3,8.2,0.0M) BAROMETER:50.1M                                   DJI Matrice 300
    GPS(E: 8.2, N: 47.3, 170.1m)                                         Autel

A plain third number counts satellites, and is no altitude.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from mission.formats.documents import Unreadable
from mission.formats.subtitles import Cue
from mission.formats.tlog import Recording
from processing.arrays import Array
from processing.geo.attitude import Angles, from_gimbal

_N = r"([-+]?\d{1,6}(?:\.\d{1,20})?)"
_LAT, _LON = (rf"\b{name}\s*:\s*{_N}(?=\s*\]|\s+\w)" for name in ("latitude", "longt?itude"))
_TUPLE = rf"\b(?:GPS|RTK)\s*\(\s*{_N}\s*,\s*{_N}\s*,\s*{_N}\s*(m?)\s*\)"
_AUTEL = rf"\bGPS\s*\(\s*([EW])\s*:\s*{_N}\s*,\s*([NS])\s*:\s*{_N}\s*,\s*{_N}\s*m\s*\)"
_HEIGHT = rf"\b(?:rel_alt\s*:|BAROMETER\s*[:(]|Hb\s*:|H[ =])\s*{_N}"
_DATE = r"\b(\d{4})[-.](\d\d?)[-.](\d\d?)[ T](\d\d?):(\d\d):(\d\d)(?:[,.](\d{3}))?"
_EVERY_S = 0.09
_DEGREE_M = 111_320
_USUAL_SPEED = 8.0


@dataclass(frozen=True)
class View:
    attitude_deg: Angles | None
    focal_35mm: float | None
    zoom: float


@dataclass(frozen=True, eq=False)
class Captions:
    recording: Recording
    """On the video's clock. An altitude or a height that is not given is NaN."""
    step_m: float
    """What a position's last digit is worth."""
    started_s: float | None
    """By the aircraft's clock, as `Tags.taken_s`."""
    cues: Sequence[Cue]

    def view_at(self, time_s: float) -> View:
        return _view(min(self.cues, key=lambda cue: abs(cue[0] - time_s))[1])


def read_captions(cues: Sequence[Cue]) -> Captions:
    cues = list(_thinned(cues))
    placed = [(time_s, place, text) for time_s, text in cues if (place := _place(text))]
    if len(placed) < 2:
        raise Unreadable("holds no GPS positions in a form that is known. Wait for a GPS fix before you record")
    track = np.array([(time_s, float(lat), float(lon), *_heights_m(text)) for time_s, (lat, lon), text in placed])
    step_m = _DEGREE_M * 10.0 ** -max(len(part.partition(".")[2]) for _, place, _ in placed for part in place)
    started_s = next((date_s - time_s for time_s, text in cues if (date_s := _date_s(text)) is not None), None)
    return Captions(Recording((), _smoothed(track, step_m)), step_m, started_s, cues)


def _thinned(cues: Sequence[Cue]) -> Iterator[Cue]:
    """There may be one for each frame, but the GPS is no faster than this."""
    last_s = -1.0
    for time_s, text in sorted(cues):
        if time_s - last_s >= _EVERY_S:
            last_s = time_s
            yield time_s, text


def _find(pattern: str, text: str) -> tuple[str, ...]:
    return found.groups() if (found := re.search(pattern, text, re.IGNORECASE)) else ()


def _number(pattern: str, text: str) -> float | None:
    return float(found[0]) if (found := _find(pattern, text)) else None


def _place(text: str) -> tuple[str, str] | None:
    """As written. Each pattern needs what follows the number, which a file that was cut off lacks."""
    if len(found := _find(_LAT, text) + _find(_LON, text)) == 2:
        lat, lon = found
    elif found := _find(_AUTEL, text):
        lon, lat = ("-" * (side in "WwSs") + degrees.lstrip("+-") for side, degrees in (found[:2], found[2:4]))
    elif found := _find(_TUPLE, text):
        lat, lon = found[:2] if found[3] and abs(float(found[0])) <= 90 else found[1::-1]
    else:
        return None
    on_earth = abs(float(lat)) <= 90 and abs(float(lon)) <= 180
    return (lat, lon) if on_earth and max(abs(float(lat)), abs(float(lon))) > 1e-4 else None


def _heights_m(text: str) -> tuple[float, float]:
    """Above sea level and above launch. A plain `altitude` is the first on a Mavic 2, which misspells longitude."""
    plain = _number(rf"\baltitude\s*:\s*{_N}\s*\]", text)
    sea, launch = _number(rf"\babs_alt\s*:\s*{_N}\s*\]", text), _number(_HEIGHT, text)
    if autel := _find(_AUTEL, text):
        sea = float(autel[4])
    elif plain is not None and sea is None and launch is None:
        sea, launch = (plain, None) if "longtitude" in text.lower() else (None, plain)
    return np.nan if sea is None else sea, np.nan if launch is None else launch


def _date_s(text: str) -> float | None:
    if found := _find(_DATE, text):
        year, month, day, hour, minute, second = map(int, found[:6])
        with suppress(ValueError):
            date = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
            return date.timestamp() + int(found[6] or 0) / 1000 if 1970 < year < 3000 else None
    return None


def _view(text: str) -> View:
    angles = _find(rf"\bgb_yaw\s*:\s*{_N}\s*gb_pitch\s*:\s*{_N}\s*gb_roll\s*:\s*{_N}", text)
    if found := _find(rf"\bG\.PRY\s*\(\s*{_N}[^,]{{0,4}},\s*{_N}[^,]{{0,4}},\s*{_N}[^,]{{0,4}}\)", text):
        angles = found[2], *found[:2]
    yaw, pitch, roll = map(float, angles or "000")
    # Older aircraft write whole numbers: tenths of a millimetre, and ten-thousandths of a zoom.
    focal = _find(rf"\bfocal_len\s*:\s*{_N}\s*\]", text)
    focal_35mm = float(focal[0]) / (1 if "." in focal[0] or float(focal[0]) < 100 else 10) if focal else None
    zoom = _number(rf"\bdzoom(?:_ratio)?\s*:?\s*{_N}", text) or 1.0
    attitude = from_gimbal(yaw, pitch, roll) if yaw or pitch or roll else None
    return View(attitude, focal_35mm or None, round(zoom / 10_000 if zoom > 1000 else zoom, 1))


def _smoothed(track: Array, step_m: float) -> Array:
    """A line through the fixes around each, for they come in stairs. The track is carried on by one cue at each end."""
    interval_s = float(np.median(np.diff(track[:, 0])))
    sigma_s = min(max(0.15, interval_s / 3, step_m / _USUAL_SPEED), 3.0)
    times_s = np.concatenate([track[:1, 0] - min(interval_s, 1), track[:, 0], track[-1:, 0] + min(interval_s, 1)])
    reach = int(3 * sigma_s / interval_s) + 2
    around = np.arange(-1, len(track) + 1)[:, None] + np.arange(-reach, reach + 1)
    rows = around.clip(0, len(track) - 1)
    later_s = track[rows, 0] - times_s[:, None]
    weights = (rows == around) / (1 + (later_s / (1.3 * sigma_s)) ** 6)
    sums = [(weights * later_s**power).sum(axis=1, keepdims=True) for power in range(3)]
    weights *= (sums[2] - sums[1] * later_s) / (sums[0] * sums[2] - sums[1] ** 2)
    lat, lon = track[:, 1], np.unwrap(track[:, 2], period=360)
    lat, lon = (each[0] + (weights * (each - each[0])[rows]).sum(axis=1) for each in (lat, lon))
    return np.column_stack([times_s, lat, (lon + 180) % 360 - 180, np.pad(track[:, 3:], ((1, 1), (0, 0)), "edge")])
