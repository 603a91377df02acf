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
_RATIO = 0.85
_ROWS_PER_PRODUCT = 256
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
    found = {}
    for other in others:
        candidates = nearest_both_ways(descriptors, load_descriptors(other.features))
        verified = _verify(candidates, features, load_features(other.features), photo.camera, other.camera)
        found[f"{photo.photo}-{other.photo}"] = verified.astype(np.uint16)
    with whole_file(out) as stream:
        np.savez(stream, allow_pickle=False, **found)


def load_matches(path: Path) -> Matches:
    with np.load(path) as stored:
        return {(int(name.split("-")[0]), int(name.split("-")[1])): stored[name] for name in stored}


def nearest_both_ways(first: Array, second: Array) -> Array:
    """Pairs of unit descriptors that are each other's nearest, and clearly nearer than the runner-up."""
    nearest, best, runner_up = np.empty(len(first), int), np.empty(len(first)), np.empty(len(first))
    best_for_second = np.full(len(second), -1, np.float32)
    for start in range(0, len(first), _ROWS_PER_PRODUCT):
        rows = slice(start, start + _ROWS_PER_PRODUCT)
        cosines = first[rows] @ second.T
        np.maximum(best_for_second, cosines.max(axis=0), out=best_for_second)
        _two_best(cosines, nearest[rows], best[rows], runner_up[rows])
    good = (1 - best < _RATIO**2 * (1 - runner_up)) & (best >= best_for_second[nearest])
    return np.column_stack([np.flatnonzero(good), nearest[good]])


@kernel
def _two_best(cosines: Array, nearest: Array, best: Array, runner_up: Array) -> None:
    for row in range(cosines.shape[0]):
        first, second, at = np.float32(-1), np.float32(-1), 0
        for column in range(cosines.shape[1]):
            cosine = cosines[row, column]
            if cosine > second:
                if cosine > first:
                    first, second, at = cosine, first, column
                else:
                    second = cosine
        nearest[row], best[row], runner_up[row] = at, first, second


def _verify(matches: Array, first: Features, second: Features, camera_1: Camera, camera_2: Camera) -> Array:
    none = matches[:0]
    # SIFT gives one spot several orientations, and a tie must count once.
    for side, features in enumerate((first, second)):
        spots = features.pixels[matches[:, side]].view(np.int64)
        matches = matches[np.unique(spots, return_index=True)[1]]
    if len(matches) < MIN_MATCHES:
        return none
    # True matches are all turned by about the same angle, and false ones by any.
    turns = first.angles_deg[matches[:, 0]].astype(float) - second.angles_deg[matches[:, 1]]
    near = np.abs((turns - np.arange(0, 360, 10)[:, None] + 180) % 360 - 180) < _TURN_TOLERANCE_DEG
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
