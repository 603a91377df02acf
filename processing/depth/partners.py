"""Choosing which photos to match densely."""

import numpy as np

from processing.arrays import Array
from processing.poses.reconstruction import Reconstruction, Shot

_BEST_ANGLE_DEG = 15.0
_ANGLES_DEG = (3.0, 45.0)
_WORTH_A_PAIR = 0.2


def choose_partners(reconstruction: Reconstruction, shot: Shot, taken: list[Shot], limit: int = 2) -> list[Shot]:
    """Partners that add most to what those already `taken` cover of the photo, at a useful angle."""
    linked = [other for other, _ in reconstruction.links(shot) if other.piece is shot.piece and other.solved]
    merits = {other: _merits(shot, other) for other in linked + taken}
    covered = np.max([np.zeros(len(shot.ground))] + [merits.pop(other) for other in taken], axis=0)
    chosen: list[Shot] = []
    while merits and len(chosen) < limit:
        gains = {other: np.maximum(merit - covered, 0).mean() for other, merit in merits.items()}
        best = max(gains, key=lambda other: gains[other])
        if gains[best] < (_WORTH_A_PAIR if chosen or taken else 0.02):
            break
        covered = np.maximum(covered, merits.pop(best))
        chosen.append(best)
    return chosen


def _merits(shot: Shot, other: Shot) -> Array:
    """From 0 to 1 for each ground sample of `shot`. A narrow angle gives coarse heights; a wide one fails in trees."""
    to_shot, to_other = shot.pose.centre - shot.ground, other.pose.centre - shot.ground
    ranges, other_ranges = np.linalg.norm(to_shot, axis=1), np.linalg.norm(to_other, axis=1)
    angles = np.degrees(np.arccos(((to_shot * to_other).sum(axis=1) / ranges / other_ranges).clip(-1, 1 - 1e-9)))
    baseline = other.pose.centre - shot.pose.centre
    # Rectification cannot handle a step along the view, nor views that point far apart.
    sideways = abs(baseline @ shot.pose.rotation[2]) < 0.7 * np.linalg.norm(baseline)
    usable = sideways and shot.pose.rotation[2] @ other.pose.rotation[2] > 0.7
    seen = other.camera.contains(other.camera.project(other.pose.to_camera(shot.ground)))
    merits = np.exp(-(np.log(angles / _BEST_ANGLE_DEG) ** 2) / 1.5 - 4 * np.log(ranges / other_ranges) ** 2)
    return merits * (usable & seen & (angles > _ANGLES_DEG[0]) & (angles < _ANGLES_DEG[1]))
