"""What a route on foot is like: its legs' times, its profile, and where it is exposed or barred."""

from itertools import groupby
from typing import Any

import numpy as np
import shapely

from processing.arrays import Array
from processing.errors import OverflightError
from processing.rehearsal.going import BARS, Going, seconds_a_metre
from processing.rehearsal.sight import HIDDEN, VERDICTS

_STEP_M, _MOST_M, _PROFILE_POINTS = 0.5, 50_000, 400
_LEAST_BAR_M = 1.5


def described(going: Going, corners: Array, shed: Array | None) -> dict[str, Any]:
    """Stretches are in metres from the start. Unmapped ground is timed as level and open."""
    ends_m = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1)))
    if not ends_m[-1] < _MOST_M:
        raise OverflightError(
            f"That route is over {_MOST_M // 1000} km long, or far from this site. Give a shorter one."
        )
    along_m = np.union1d(np.arange(0, ends_m[-1], _STEP_M), ends_m)
    xy = np.column_stack([np.interp(along_m, ends_m, each) for each in corners.T])
    field, keys = going.field, going.grid.keys(middles := (xy[1:] + xy[:-1]) / 2)
    heights = np.where(np.isfinite(field.at(field.ground, xy)), going.grid.sample(going.heights, xy), np.nan)
    steps_m, rises_m = np.diff(along_m), np.nan_to_num(np.diff(heights))
    slopes = (rises_m / steps_m.clip(0.05)).clip(-1, 1)
    times_s = np.append(0, np.cumsum(steps_m * going.slowness.ravel()[keys] * seconds_a_metre(slopes)))
    verdicts = np.full(len(keys), HIDDEN) if shed is None else np.nan_to_num(field.at(shed, middles), nan=255)
    every = len(along_m) // _PROFILE_POINTS + 1
    return {
        "length_m": round(float(ends_m[-1]), 1),
        "seconds": round(float(times_s[-1])),
        "leg_seconds": np.diff(np.interp(ends_m, along_m, times_s)).round().tolist(),
        "climb_m": round(float(rises_m.clip(0).sum()), 1),
        "profile": [
            [round(a, 1), None if np.isnan(h) else round(h, 2)] for a, h in np.c_[along_m, heights][::every].tolist()
        ],
        "exposed": [
            each | {"verdict": VERDICTS[code]} for code, each in _stretches(verdicts, along_m, times_s) if code
        ],
        "barred": _barred(going, shapely.LineString(corners), going.bars.ravel()[keys], along_m, times_s),
    }


def _stretches(codes: Array, along_m: Array, times_s: Array) -> list[tuple[int, dict[str, Any]]]:
    found, start = [], 0
    for code, run in groupby(codes.astype(int).tolist()):
        end = start + len(list(run))
        figures = {"from_m": along_m[start], "to_m": along_m[end], "seconds": times_s[end] - times_s[start]}
        found.append((code, {key: round(float(value), 1) for key, value in figures.items()}))
        start = end
    return found


def _barred(
    going: Going, line: shapely.LineString, bars: Array, along_m: Array, times_s: Array
) -> list[dict[str, Any]]:
    """Brushing past a wall or a trunk is no bar."""
    found = []
    for code, each in _stretches(bars, along_m, times_s):
        piece = shapely.LineString(
            shapely.get_coordinates(line.interpolate(np.linspace(each["from_m"], each["to_m"], 20)))
        )
        shapes = {1: going.field.buildings, 2: going.field.obstacles}.get(code)
        if code and (
            each["to_m"] - each["from_m"] > _LEAST_BAR_M if shapes is None else piece.intersects(shapes).any()
        ):
            found.append({"from_m": each["from_m"], "to_m": each["to_m"], "by": BARS[code]})
    return found
