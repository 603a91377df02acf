"""How altitude tags go wrong: they jump between flights, and they drift while a receiver warms up.

The functions take, in the order of the photos, each tag's misfit to a roughly levelled model, the photo's x and y,
and its time or NaN. They look at steps from one photo to the next, in which a jump is one outlier.
"""

import numpy as np

from processing.arrays import Array

FLIGHT_GAP_S = 180
_JUMP_M = 5.0
_FEWEST_STEPS = 6


def label_flights(misfits: Array, xy: Array, times_s: Array, tilt_sigma: float) -> Array:
    """Label runs of photos between which the tags jump, or the camera rested, with one label per level."""
    limit = _JUMP_M
    if len(misfits) > _FEWEST_STEPS:  # A tilt is no jump, and nor is the tags' own noise.
        misfits = misfits - xy @ _robust_fit(np.diff(xy, axis=0), np.diff(misfits), np.full(2, tilt_sigma))
        limit = max(limit, 6 * min(2, np.quantile(np.abs(np.diff(misfits)), 0.4)))
    rests = _rests(times_s)
    runs = np.concatenate([[0], np.cumsum(rests | (np.abs(np.diff(misfits)) > limit))])
    sorties = np.concatenate([[0], np.cumsum(rests)])
    levels: list[tuple[int, float]] = []
    labels = np.empty_like(runs)
    for run in (runs == number for number in range(runs[-1] + 1)):
        sortie, level = sorties[run][0], float(np.median(misfits[run]))
        same = [i for i, known in enumerate(levels) if known[0] == sortie and abs(known[1] - level) < limit / 2]
        labels[run] = same[0] if same else len(levels)
        levels += [] if same else [(sortie, level)]
    return labels


def drift_m(misfits: Array, xy: Array, times_s: Array) -> float:
    """The least by which the tags have certainly drifted. Across lines a drift looks like a tilt; along them it is
    the same both ways, and a tilt is not."""
    flying = ~_rests(times_s)
    if flying.sum() < _FEWEST_STEPS:
        return 0.0
    steps, design = np.diff(misfits)[flying], np.column_stack([np.diff(xy, axis=0)[flying], np.ones(flying.sum())])
    fit = _robust_fit(design, steps, np.full(3, np.inf))
    noise = max(0.3, 1.5 * np.median(np.abs(design @ fit - steps)))
    sigma = noise * np.linalg.inv(design.T @ design + 1e-9 * np.eye(3))[2, 2] ** 0.5
    return float(max(0, abs(fit[2]) - 4 * sigma) * len(steps))


def jumps_in_flight(labels: Array, times_s: Array) -> int:
    return int(((np.diff(labels) != 0) & ~_rests(times_s)).sum())


def _rests(times_s: Array) -> Array:
    """Which steps span a rest between flights. An unknown time is no rest."""
    return np.abs(np.diff(times_s)) > FLIGHT_GAP_S


def _robust_fit(design: Array, values: Array, sigmas: Array) -> Array:
    """Least squares under a Cauchy loss of a metre, with a prior of zero. Without the prior, the one step between two
    lines would pass for a tilt, however large."""
    fit: Array = np.zeros(design.shape[1])
    for _ in range(20):
        weighted = design.T / (1 + (design @ fit - values) ** 2)
        fit = np.linalg.solve(weighted @ design + np.diag(sigmas**-2.0 + 1e-9), weighted @ values)
    return fit
