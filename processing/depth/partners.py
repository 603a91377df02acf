"""Choosing which photos to match densely."""

import numpy as np

from processing.arrays import Array
from processing.depth.stereo import MAX_TANGENT, can_rectify
from processing.poses.reconstruction import Reconstruction, Shot

_BEST_ANGLE_DEG = 15.0
_ANGLES_DEG = (3.0, 45.0)
_MOST_AT_ONCE = 2
_WORTH_A_PAIR = 0.12
_WORTH_FILLING = 0.02


def choose_partners(reconstruction: Reconstruction, shot: Shot, taken: list[Shot], thorough: bool) -> list[Shot]:
    """Partners that add most to what those already `taken` cover of the photo, at a useful angle.

    When `thorough`, only ground that has no pair at all counts, but even a sliver of it does.
    """
    linked = [other for other, _ in reconstruction.links(shot) if other.piece is shot.piece and other.solved]
    spots = _spots(shot)
    merits = {other: _merits(shot, other, spots) for other in linked + taken}
    covered = np.max([np.zeros(len(spots))] + [merits.pop(other) for other in taken], axis=0)
    chosen: list[Shot] = []
    while merits and len(chosen) < _MOST_AT_ONCE:
        room = covered == 0 if thorough else 1
        gains = {other: (room * np.maximum(merit - covered, 0)).mean() for other, merit in merits.items()}
        best = max(gains, key=lambda other: gains[other])
        if gains[best] < (_WORTH_FILLING if thorough or not (chosen or taken) else _WORTH_A_PAIR):
            break
        covered = np.maximum(covered, merits.pop(best))
        chosen.append(best)
    return chosen


def _spots(shot: Shot) -> Array:
    """Points spread evenly over the photo. Ties themselves avoid trees and water."""
    steps = (np.arange(10) + 0.5) / 10
    rays = shot.camera.rays(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) * shot.camera.size)
    return shot.on_ground(rays[np.abs(rays[:, :2]).max(axis=1) < MAX_TANGENT * rays[:, 2]])


def _merits(shot: Shot, other: Shot, spots: Array) -> Array:
    """From 0 to 1 for each spot. A narrow angle gives coarse heights; a wide one fails in trees."""
    to_shot, to_other = shot.pose.centre - spots, other.pose.centre - spots
    ranges, other_ranges = np.linalg.norm(to_shot, axis=1), np.linalg.norm(to_other, axis=1)
    angles = np.degrees(np.arccos(((to_shot * to_other).sum(axis=1) / ranges / other_ranges).clip(-1, 1 - 1e-9)))
    usable = can_rectify(shot.pose, other.pose)
    seen = other.camera.contains(other.camera.project(other.pose.to_camera(spots)))
    merits = np.exp(-(np.log(angles / _BEST_ANGLE_DEG) ** 2) / 1.5 - 4 * np.log(ranges / other_ranges) ** 2)
    return merits * (usable & seen & (angles > _ANGLES_DEG[0]) & (angles < _ANGLES_DEG[1]))
