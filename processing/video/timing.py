"""When in a flight a video was taken: the moment at which the picture's motion best fits the aircraft's.

Within any few seconds the two differ only by a scale and a turn. What remains to be compared is each start, stop and
change of course, whatever the lens, the heading and the height of the ground.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from processing.arrays import Array

_STEP_S, _WINDOW_STEPS = 0.9, 11
_COARSE_S, _FINE_S = 0.4, 0.02
_DEAF_S, _OVERHANG = 3.0, 0.2
_MOST_MISFIT = 0.15
_ELSEWHERE_M = 15.0
_RIVAL_RATIO, _RIVAL_MARGIN = 1.5, 0.002
_LOWEST_M = 5.0


@dataclass(frozen=True)
class Timing:
    track: int
    start_s: float
    """Of the video, on the track's clock."""
    ambiguous: bool
    """Another moment fits as well, and would put the frames elsewhere."""


def find_timing(steps: Array, tracks: Sequence[Array]) -> Timing | None:
    """`steps` are `Picked.steps`. A track's rows are a time, metres east and north on one grid, and a height."""
    times_s, shifts = _evenly(steps)
    if len(shifts) < _WINDOW_STEPS:
        return None
    length_s = times_s[-1, 1]
    tried: list[tuple[float, int, float]] = []
    for number, track in enumerate(tracks):
        starts_s = np.arange(track[0, 0] - _OVERHANG * length_s, track[-1, 0] - (1 - _OVERHANG) * length_s, _COARSE_S)
        for some in np.array_split(starts_s, len(starts_s) // 200 + 1):
            tried += zip(_misfits(times_s, shifts, track, some).tolist(), [number] * len(some), some, strict=True)
    if not tried or min(tried)[0] > _MOST_MISFIT:
        return None
    least, number, start_s = min(tried)
    near_s = start_s + np.arange(-_COARSE_S, _COARSE_S, _FINE_S)
    start_s = near_s[_misfits(times_s, shifts, tracks[number], near_s).argmin()]
    moving_s = times_s[np.abs(shifts) >= np.abs(shifts).mean() / 2, 0]
    places = _at(tracks[number], start_s + moving_s)
    ambiguous = any(
        np.abs(_at(tracks[other], other_s + moving_s) - places).mean() > _ELSEWHERE_M
        for misfit, other, other_s in tried
        if misfit < _RIVAL_RATIO * least + _RIVAL_MARGIN
    )
    return Timing(number, float(start_s), ambiguous)


def _evenly(steps: Array) -> tuple[Array, Array]:
    """The starts and ends of steps of about a second, and their shifts as complex numbers, with the turns taken out."""
    headings = np.cumsum(steps[:, 4]) - steps[:, 4]
    shifts = np.conj((steps[:, 2] + 1j * steps[:, 3]) * np.exp(1j * headings))
    spans: list[list[float]] = []
    sums: list[complex] = []
    for (start_s, end_s), shift in zip(steps[:, :2].tolist(), shifts, strict=True):
        if spans and spans[-1][1] == start_s and start_s - spans[-1][0] < _STEP_S:
            spans[-1][1], sums[-1] = end_s, sums[-1] + shift
        else:
            spans.append([start_s, end_s])
            sums.append(shift)
    return np.reshape(spans, (-1, 2)), np.array(sums)


def _at(track: Array, times_s: Array) -> Array:
    return np.interp(times_s, track[:, 0], track[:, 1] + 1j * track[:, 2])


def _misfits(times_s: Array, shifts: Array, track: Array, starts_s: Array) -> Array:
    """For each start, the share of the picture's motion that the track leaves unexplained."""
    begin_s, end_s = (starts_s[:, None] + times_s[:, end] for end in (0, 1))
    heights_m = np.interp((begin_s + end_s) / 2, track[:, 0], np.fmax(np.abs(track[:, 3]), _LOWEST_M))
    gaps_s = np.diff(track[:, 0], prepend=track[0, 0], append=track[-1, 0])
    heard = (gaps_s[np.searchsorted(track[:, 0], [begin_s, end_s])] < _DEAF_S).all(axis=0)
    seen, flown = heard * shifts, heard * (_at(track, end_s) - _at(track, begin_s)) / heights_m

    def summed(values: Array) -> Array:
        return uniform_filter1d(values, _WINDOW_STEPS, mode="constant")

    whole = summed(np.abs(seen) ** 2).sum(axis=1)
    explained = (np.abs(summed(seen * flown.conj())) ** 2 / (summed(np.abs(flown) ** 2) + 1e-9)).sum(axis=1)
    return np.where(whole > 0.5 * (np.abs(shifts) ** 2).sum(), 1 - explained / (whole + 1e-12), 1.0)
