"""What the tags say of a survey's poses, as terms of its adjustment.

A GPS tag is the camera's place, plus a bias that wanders through each flight, plus noise; and it is stamped a little
early or late. A rolling shutter's travel is the lens's readout time at about the aircraft's velocity. The extra
unknowns are each photo's bias, then each lens's readout time, and last the lag of the tags.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from processing.arrays import Array
from processing.poses.altitudes import FLIGHT_GAP_S
from processing.poses.bundle_kernels import State
from processing.poses.fine.motion import motion_of, step_times_s
from processing.poses.placement import Hint

_USUAL_BIAS_M = np.array([3.0, 3.0, 5.0])
_LEAST_NOISE_M, _LEAST_DRIFT_M = 0.1, 0.3
_RTK_M = 0.2
_DATUM_M = 0.5
"""RTK is only as right as its base station, so control points may move it by this much, and at no great cost."""
_READOUT_S, _LAG_S = 0.04, 0.1
_LEAST_READOUT_S = 0.002
_LEAST_TILT_RAD, _INDEPENDENT_TILTS = np.radians(1.0), 12
_UNHELD_M = 1000.0
_POSE = 9
_Term = tuple[Array, Array, list[tuple[Array, Array | float]]]
"""Rows of: a target, its standard deviation, and the columns and factors whose sum should reach it."""


@dataclass(frozen=True, eq=False)
class Tagged:
    """One row per photo, in the order taken. Whatever is unknown or not to be believed is NaN."""

    places: Array
    sigmas_m: Array
    ups: Array
    """The vertical, in the camera's frame."""
    times_s: Array
    flights: Array

    @classmethod
    def of(cls, hints: Sequence[Hint], levels_m: Sequence[float]) -> "Tagged":
        """`levels_m` is by how much each photo's altitude reads high. A flight ends where that jumps, or at a rest."""
        nothing = np.full(3, np.nan)
        places = [nothing if hint.xy is None else (*hint.xy, hint.z) for hint in hints]
        sigmas = [(hint.horizontal_sigma_m, hint.horizontal_sigma_m, hint.vertical_sigma_m) for hint in hints]
        ups = [nothing if hint.rotation is None else hint.rotation[:, 2] for hint in hints]
        times_s = np.array([hint.taken_s for hint in hints], float)
        breaks = (np.diff(times_s) > FLIGHT_GAP_S) | (np.abs(np.diff(levels_m)) > 2)
        levelled = np.array(places, float) - np.outer(levels_m, (0, 0, 1))
        return cls(levelled, np.array(sigmas, float), np.array(ups), times_s, np.append(0, np.cumsum(breaks)))


def extras_for(views: int, lenses: int) -> Array:
    return np.zeros(3 * views + lenses + 1)


def readouts_s(state: State) -> Array:
    return state.extras[3 * len(state.centres) : -1]


class TagBeliefs:
    """How noisy the tags are is judged by their misfit to `state`."""

    def __init__(self, tagged: Tagged, lens_of_view: Array, state: State, controlled: bool) -> None:
        self._tagged, self._motion = tagged, motion_of(state.centres, tagged.times_s)
        count = len(state.centres)
        self._centres = _POSE * np.arange(count)[:, None] + (3, 4, 5)
        self._biases = _POSE * count + np.arange(3 * count).reshape(-1, 3)
        self._width = _POSE * count + len(state.extras)
        terms = [*self._of_gps(state, controlled), *self._of_shutters(state, lens_of_view)]
        terms.append((state.centres, np.array(_UNHELD_M), [(self._centres, 1)]))
        targets, designs = zip(*map(self._rows, terms), strict=True)
        self._targets, self._design = np.concatenate(targets), sparse.vstack(designs, format="csr")
        self._tilted = np.flatnonzero(np.isfinite(tagged.ups[:, 0]))
        scatter = np.linalg.norm(state.rotations[self._tilted, :, 2] - tagged.ups[self._tilted], axis=1)
        worth = max(1, len(self._tilted) / _INDEPENDENT_TILTS) ** 0.5
        self._tilt_sigma = worth * max(_LEAST_TILT_RAD, np.median(scatter) if len(scatter) else 0)

    def __call__(self, state: State) -> tuple[Array, sparse.sparray]:
        poses = np.hstack([np.zeros_like(state.centres), state.centres, state.travels])
        ups = state.rotations[self._tilted, :, 2]
        tilts = (ups - self._tagged.ups[self._tilted]).ravel() / self._tilt_sigma
        slopes = np.cross(ups[:, None], np.eye(3)) / self._tilt_sigma
        columns = np.broadcast_to(_POSE * self._tilted[:, None, None] + np.arange(3), slopes.shape)
        entries = slopes.ravel(), (np.arange(len(tilts)).repeat(3), columns.ravel())
        return (
            np.append(self._design @ np.append(poses, state.extras) - self._targets, tilts),
            sparse.vstack([self._design, sparse.csr_array(entries, shape=(len(tilts), self._width))]),
        )

    def _of_gps(self, state: State, controlled: bool) -> Iterator[_Term]:
        tagged, lag = self._tagged, np.array([self._width - 1])
        same = np.diff(tagged.flights)[:, None] == 0
        spans_s = np.maximum(step_times_s(tagged.times_s), 1)[:, None]
        misfits = tagged.places - state.centres
        rtk = tagged.sigmas_m < _RTK_M
        noise_m = _spread(np.where(same, np.diff(misfits, axis=0), np.nan)) / 2**0.5
        noise_m = np.where(rtk, np.maximum(tagged.sigmas_m, noise_m), np.maximum(noise_m, _LEAST_NOISE_M))
        yield tagged.places, noise_m, [(self._centres, 1), (self._biases, 1), (lag, self._motion.velocities)]
        yield np.zeros(1), np.array(_LAG_S), [(lag, 1)]

        # Within about a minute, an ordinary receiver's bias changes by as much as it ever does.
        drift_m = np.where(rtk, tagged.sigmas_m, np.maximum(2 * _spread(misfits), _LEAST_DRIFT_M))
        steps_m = np.maximum(drift_m[1:], drift_m[:-1]) * np.sqrt(np.minimum(spans_s / 60, 1))
        yield np.where(same, 0, np.nan) * steps_m, steps_m, [(self._biases[1:], 1), (self._biases[:-1], -1)]
        bias_m = np.maximum(np.where(rtk, tagged.sigmas_m, _USUAL_BIAS_M), _DATUM_M * controlled)
        shares = np.sqrt(np.bincount(tagged.flights))[tagged.flights, None]
        yield np.zeros_like(misfits), np.maximum(bias_m, drift_m) * shares, [(self._biases, 1)]

    def _of_shutters(self, state: State, lens_of_view: Array) -> Iterator[_Term]:
        readouts = self._biases.max() + 1 + np.arange(len(state.lenses))
        likely_s = (
            np.maximum(np.abs(readouts_s(state)), _LEAST_READOUT_S) if readouts_s(state).any() else _READOUT_S / 4
        )
        sigmas_m = self._motion.sigmas_m_s * np.broadcast_to(likely_s, len(readouts))[lens_of_view]
        parts: list[tuple[Array, Array | float]] = [(self._centres + 3, 1)]
        parts.append((readouts[lens_of_view, None], -self._motion.velocities))
        yield np.zeros_like(state.centres), sigmas_m[:, None], parts
        yield np.zeros(len(readouts)), np.array(_READOUT_S), [(readouts, 1)]

    def _rows(self, term: _Term) -> tuple[Array, sparse.sparray]:
        targets, sigmas, parts = term
        known = np.isfinite(targets)
        columns = np.stack([np.broadcast_to(each, known.shape)[known] for each, _ in parts], axis=1)
        factors = np.stack([np.broadcast_to(each / sigmas, known.shape)[known] for _, each in parts], axis=1)
        entries = factors.ravel(), (np.arange(len(columns)).repeat(len(parts)), columns.ravel())
        return (targets / sigmas)[known], sparse.csr_array(entries, shape=(len(columns), self._width))


def _spread(misfits: Array) -> Array:
    """A robust standard deviation of each column. A few misfits show nothing, and give a metre."""
    known = [each[np.isfinite(each)] for each in misfits.T]
    return np.array([1.48 * np.median(np.abs(each - np.median(each))) if len(each) > 3 else 1.0 for each in known])
