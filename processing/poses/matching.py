"""Matching one photo's features to its neighbours', and keeping the matches that one geometry explains."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array, kernel
from processing.files import whole_file
from processing.poses.camera import Camera
from processing.poses.features import Features, load_descriptors, load_features

MIN_MATCHES = 15
_SURE_RATIO, _RATIO, _BAND_RATIO = 0.76, 0.85, 0.8
"""The runner-up of a narrower search lies further off, so the nearest must lead it by more."""
_ROWS_PER_PRODUCT, _ROWS_PER_BAND = 256, 128
_AXES = 64
"""A photo's descriptors are compared along their main axes, which finds as many matches in half the work."""
_LEAST_VOTES = 4
_TURN_TOLERANCE_DEG = 30
_EPIPOLAR_PX = 2.0

Matches = dict[tuple[int, int], Array]
"""Rows of two feature numbers, per pair of photos. A pair that was tried in vain has no rows."""


@dataclass(frozen=True)
class Described:
    photo: int
    features: Path
    camera: Camera


def match_photo(photo: Described, others: Sequence[Described], out: Path) -> None:
    features, descriptors = load_features(photo.features), load_descriptors(photo.features)
    axes = np.linalg.eigh(descriptors.T @ descriptors)[1][:, -_AXES:]
    own, found = _along(descriptors, axes), {}
    for other in others:
        theirs, projected = load_features(other.features), _along(load_descriptors(other.features), axes)
        candidates = nearest_both_ways(own, projected, features.angles_deg, theirs.angles_deg)
        verified = _verify(candidates, features, theirs, photo.camera, other.camera)
        found[f"{photo.photo}-{other.photo}"] = verified.astype(np.uint16)
    with whole_file(out) as stream:
        np.savez(stream, allow_pickle=False, **found)


def _along(descriptors: Array, axes: Array) -> Array:
    """Unit vectors, so that one matrix product compares all with all."""
    parts = descriptors @ axes
    return parts / np.maximum(np.linalg.norm(parts, axis=1, keepdims=True), 1)


def load_matches(path: Path) -> Matches:
    with np.load(path) as stored:
        return {(int(name.split("-")[0]), int(name.split("-")[1])): stored[name] for name in stored}


def nearest_both_ways(first: Array, second: Array, angles_1_deg: Array, angles_2_deg: Array) -> Array:
    """Pairs of unit descriptors that are each other's nearest, and clearly nearer than the runner-up.

    True matches are all turned by about the same angle. Once some have shown which, the rest look only near it.
    """
    if min(len(first), len(second)) < 2:
        return np.zeros((0, 2), int)
    angles_1_deg, by_angle = angles_1_deg.astype(float), np.argsort(angles_2_deg, kind="stable")
    second, angles_2_deg = second[by_angle], angles_2_deg[by_angle].astype(float)
    nearest, best, ratios = np.zeros(len(first), int), np.zeros(len(first), np.float32), np.ones(len(first))
    best_for_second = np.full(len(second), -1, np.float32)

    def compare(rows: Array, start: int, stop: int) -> None:
        columns = np.arange(start, stop) % len(second)
        cosines = first[rows] @ (second[start:stop] if stop <= len(second) else second[columns]).T
        best_for_second[columns] = np.maximum(best_for_second[columns], cosines.max(axis=0))
        at, best[rows], runner_up = _two_best(cosines)
        nearest[rows], ratios[rows] = columns[at], np.sqrt((1.00001 - best[rows]) / (1.00001 - runner_up))

    left, turn_deg = np.random.default_rng(0).permutation(len(first)), None
    while len(left) and turn_deg is None:
        rows, left = np.split(left, [_ROWS_PER_PRODUCT])
        compare(rows, 0, len(second))
        sure = ratios < _SURE_RATIO
        turn_deg = _plain_turn_deg(angles_1_deg[sure] - angles_2_deg[nearest[sure]])
    if turn_deg is not None:
        lows_deg = (angles_1_deg - turn_deg - _TURN_TOLERANCE_DEG) % 360
        left, twice_deg = left[np.argsort(lows_deg[left], kind="stable")], np.r_[angles_2_deg, angles_2_deg + 360]
        for rows in np.array_split(left, 1 + len(left) // _ROWS_PER_BAND) if len(left) else ():
            start, stop = np.searchsorted(twice_deg, lows_deg[rows[[0, -1]]] + (0, 2 * _TURN_TOLERANCE_DEG))
            if stop - start > 1:
                compare(rows, start, min(stop, start + len(second)))
        ratios[left] *= _RATIO / _BAND_RATIO
    good = (ratios < _RATIO) & (best >= best_for_second[nearest])
    return np.column_stack([np.flatnonzero(good), by_angle[nearest[good]]])


def _near_each_turn(turns_deg: Array) -> Array:
    return np.abs((turns_deg - np.arange(0, 360, 10)[:, None] + 180) % 360 - 180) < _TURN_TOLERANCE_DEG


def _plain_turn_deg(turns_deg: Array) -> float | None:
    """Fields and towns look alike after a quarter or a half turn, so the commonest must far outvote all others."""
    near = _near_each_turn(turns_deg)
    usual = near[near.sum(axis=1).argmax()]
    if usual.sum() < _LEAST_VOTES + 3 * near[:, ~usual].sum(axis=1).max():
        return None
    return float(np.angle(np.exp(1j * np.radians(turns_deg[usual])).sum(), deg=True))


@kernel
def _two_best(cosines: Array) -> tuple[Array, Array, Array]:
    nearest, (best, runner_up) = np.empty(len(cosines), np.int64), np.empty((2, len(cosines)), np.float32)
    for row in range(cosines.shape[0]):
        first, second, at = np.float32(-1), np.float32(-1), 0
        for start in range(0, cosines.shape[1], 64):
            run, better = cosines[row, start : start + 64], 0
            for column in range(len(run)):  # On whole vectors. Few runs hold a better one.
                better += run[column] > second
            for column in range(len(run) if better else 0):
                if run[column] > first:
                    first, second, at = run[column], first, start + column
                elif run[column] > second:
                    second = run[column]
        nearest[row], best[row], runner_up[row] = at, first, second
    return nearest, best, runner_up


def _verify(matches: Array, first: Features, second: Features, camera_1: Camera, camera_2: Camera) -> Array:
    none = matches[:0]
    # SIFT gives one spot several orientations, and a tie must count once.
    for side, features in enumerate((first, second)):
        spots = features.pixels[matches[:, side]].view(np.int64)
        matches = matches[np.unique(spots, return_index=True)[1]]
    if len(matches) < MIN_MATCHES:
        return none
    near = _near_each_turn(first.angles_deg[matches[:, 0]].astype(float) - second.angles_deg[matches[:, 1]])
    matches = matches[near[near.sum(axis=1).argmax()]]
    rays_1, rays_2 = camera_1.rays(first.pixels[matches[:, 0]]), camera_2.rays(second.pixels[matches[:, 1]])
    ahead = (rays_1[:, 2] > 0.2) & (rays_2[:, 2] > 0.2)
    if ahead.sum() < MIN_MATCHES:
        return none
    flat_1, flat_2 = (camera_1.focal_px * rays[ahead, :2] / rays[ahead, 2:] for rays in (rays_1, rays_2))
    # Any seven matches fit a fundamental matrix, and a few more by chance, so a small set must fit a plane instead.
    inliers = _inliers(cv2.findFundamentalMat, flat_1, flat_2, _EPIPOLAR_PX)
    if inliers.sum() < max(MIN_MATCHES, 12 + 0.15 * len(flat_1)):
        inliers = _inliers(cv2.findHomography, flat_1, flat_2, 2 * _EPIPOLAR_PX)
    return matches[ahead][inliers] if inliers.sum() >= MIN_MATCHES else none


def _inliers(estimate: Callable[..., tuple[Array, Array]], first: Array, second: Array, tolerance_px: float) -> Array:
    try:
        marks = estimate(first, second, cv2.USAC_DEFAULT, tolerance_px, confidence=0.999, maxIters=1000)[1]
    except cv2.error:  # On a degenerate sample it can fail an assertion, where it should find nothing.
        marks = None
    return np.zeros(len(first), bool) if marks is None else marks.ravel() > 0
