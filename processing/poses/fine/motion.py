"""How the aircraft was moving as it took each photo, from the photos before and after."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from processing.arrays import Array

_USUAL_INTERVAL_S = 2.0
_LONGEST_STEP_S = 30.0
_STRAIGHT_COSINE = 0.9
_STEPS_AVERAGED = 9
"""Most cameras write whole seconds, so one step's time says little."""
_DOUBT_ON_A_LINE, _DOUBT_IN_A_TURN = 0.1, 0.5


@dataclass(frozen=True, eq=False)
class Motion:
    velocities: Array
    sigmas_m_s: Array


def step_times_s(times_s: Array) -> Array:
    return np.nan_to_num(np.diff(times_s), nan=_USUAL_INTERVAL_S)


def motion_of(centres: Array, times_s: Array) -> Motion:
    """Photos are in the order taken. A time may be NaN."""
    steps, spans_s = np.diff(centres, axis=0), step_times_s(times_s)
    lengths = np.linalg.norm(steps, axis=1)
    flown = spans_s < _LONGEST_STEP_S
    ways = steps / np.maximum(lengths, 1e-9)[:, None] * flown[:, None]
    straight = np.pad((ways[1:] * ways[:-1]).sum(axis=1) > _STRAIGHT_COSINE, 1)
    weights = flown * np.where(straight[1:] | straight[:-1], 1, 1e-3) + 1e-9
    metres, seconds = (uniform_filter1d(each * weights, _STEPS_AVERAGED) for each in (lengths, spans_s))
    speeds = metres / np.maximum(seconds, 0.2 * uniform_filter1d(weights, _STEPS_AVERAGED))

    def at_photos(values: Array) -> Array:
        sums, totals = np.pad(values * weights[:, None], ((1, 1), (0, 0))), np.pad(weights, 1)[:, None]
        return (sums[1:] + sums[:-1]) / (totals[1:] + totals[:-1])

    doubts = np.where(straight, _DOUBT_ON_A_LINE, _DOUBT_IN_A_TURN)
    return Motion(at_photos(ways * speeds[:, None]), doubts * at_photos(speeds[:, None])[:, 0] + 0.1)
