"""Which photos are worth matching: those whose footprints overlap, by their poses or else by their tags."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.poses.camera import Camera, Pose
from processing.poses.placement import Hint
from processing.poses.reconstruction import Piece, Reconstruction, Shot

USUAL_HEIGHT_M = 60.0
_MAX_REACH = 3.0
"""A view towards the horizon is cut off at this many times the camera's height."""
_LARGEST_GAP_HEIGHTS = 10
_SAME_SPOT, _SAME_LEVEL = 0.1, 0.02
"""Shares of the distance from which the ground is seen."""
_DOUBLED_SHARE = 0.75
_IN_SEQUENCE = 2
_RECENT = 6
_STRAY_SHARE = 0.05
_LEAST_PASS_SHARE, _PASS_SPREAD = 0.2, 1.5


def footprint(camera: Camera, pose: Pose, height_m: float, rays: Array | None = None) -> Array:
    """Where rays, by default the photo's outline, meet level ground `height_m` below the camera: x and y."""
    return pose.centre[:2] + _reaches((camera.outline_rays if rays is None else rays) @ pose.rotation) * height_m


def _reaches(rays: Array) -> Array:
    """How far each goes over the ground, for each metre of height."""
    drops = np.maximum(-rays[:, 2], np.linalg.norm(rays[:, :2], axis=1) / _MAX_REACH + 1e-9)
    return rays[:, :2] / drops[:, None]


def on_site(reconstruction: Reconstruction) -> list[Shot]:
    """The solved photos, less any piece far from the largest: a card often still holds a flight from elsewhere."""
    pieces = [piece for piece in reconstruction.pieces if piece.placement]
    if len(pieces) > 1:
        centres = [np.array([shot.pose.centre[:2] for shot in piece.shots]) for piece in pieces]
        reach_m = np.ptp(centres[0], axis=0).max() + _LARGEST_GAP_HEIGHTS * pieces[0].shots[0].depth
        gaps_m = [np.linalg.norm(each[:, None] - centres[0], axis=2).min() for each in centres[1:]]
        pieces[1:] = [piece for piece, gap_m in zip(pieces[1:], gaps_m, strict=True) if gap_m < reach_m]
    return [shot for shot in reconstruction.solved if shot.piece in pieces]


def out_of_level(pieces: Sequence[Piece]) -> list[Shot]:
    """The photos of those pieces that would lay a second ground over or under that of the first."""
    main, *others = pieces
    ground = np.vstack([shot.ground for shot in main.shots])
    tree, depth_m = KDTree(ground[:, :2]), np.median([shot.depth for shot in main.shots])

    def doubles(piece: Piece) -> bool:
        own = np.vstack([shot.ground for shot in piece.shots])
        apart_m, nearest = tree.query(own[:, :2])
        shared, steps_m = apart_m < _SAME_SPOT * depth_m, own[:, 2] - ground[nearest, 2]
        return bool(shared.mean() > _DOUBLED_SHARE and abs(np.median(steps_m[shared])) > _SAME_LEVEL * depth_m)

    return [shot for piece in others if doubles(piece) for shot in piece.shots]


def closest_pass(shots: Sequence[Shot]) -> list[Shot]:
    depths, downward = np.array([shot.depth for shot in shots]), np.array([shot.pose.looks_down for shot in shots])
    return list(compress(shots, in_closest_pass(depths, downward)))


def in_closest_pass(sizes: Array, downward: Array) -> Array:
    """The photos that set a map's detail: the lowest sizeable group that looks down, however many others there are."""
    usable = downward | (downward.mean() <= _STRAY_SHARE)
    return usable & (sizes <= _PASS_SPREAD * np.quantile(sizes[usable], _LEAST_PASS_SHARE, method="lower"))


def guessed_height_m(reconstruction: Reconstruction, hint: Hint) -> float:
    return _tagged_height_m(hint) or _latest_height_m(reconstruction)


def choose_neighbours(reconstruction: Reconstruction, shot: Shot, count: int, least_overlap: float) -> list[Shot]:
    """Up to `count` photos not yet tried against `shot`. An overlap is 1 at one spot and 0 where circles touch."""
    tried = reconstruction.tried[shot.id]
    others = [other for other in reconstruction.shots.values() if other is not shot and other.id not in tried]
    # Tags can be absent or wrong, but photos next in order nearly always overlap.
    by_order = sorted(others, key=lambda other: abs(other.id - shot.id))
    circles = _circles(reconstruction, [shot, *others])
    if np.isnan(circles[0, 0]):
        return by_order[:count]
    reach = circles[0, 2] + circles[1:, 2]
    overlaps = np.nan_to_num(1 - np.linalg.norm(circles[1:, :2] - circles[0, :2], axis=1) / reach, nan=-np.inf)
    # Photos from other lines close loops, so the recent ones must not take every place.
    merits = overlaps - 0.15 * np.array([abs(other.id - shot.id) <= _RECENT for other in others])
    by_overlap = [others[i] for i in np.argsort(-merits, kind="stable") if overlaps[i] > least_overlap]
    if tried:
        return by_overlap[:count] or ([] if shot.piece or shot.hint.xy is not None else by_order[:count])
    return list(dict.fromkeys(by_order[:_IN_SEQUENCE] + by_overlap))[:count]


def _circles(reconstruction: Reconstruction, shots: Sequence[Shot]) -> Array:
    """Each footprint as x, y and radius, or NaN. A circle needs no yaw, the tag most often wrong."""
    places, axes = np.full((len(shots), 2), np.nan), np.tile([0, 0, -1.0], (len(shots), 1))
    heights, depths = np.full((2, len(shots)), np.nan)
    by_pose, usual_m = shots[0].solved or shots[0].hint.xy is None, _latest_height_m(reconstruction)
    for row, shot in enumerate(shots):
        if shot.solved and (by_pose or shot.hint.xy is None):
            places[row], axes[row] = shot.pose.centre[:2], shot.pose.rotation[2]
            heights[row], depths[row] = shot.height_m, shot.depth
        elif shot.hint.xy is not None:
            places[row] = shot.hint.xy
            heights[row] = depths[row] = _tagged_height_m(shot.hint) or usual_m
            if shot.hint.rotation is not None:
                axes[row] = shot.hint.rotation[2]
    spreads = [min(1.2, (shot.camera.width + shot.camera.height) / 4 / shot.camera.focal_px) for shot in shots]
    return np.column_stack([places + _reaches(axes) * heights[:, None], depths * spreads])


def _tagged_height_m(hint: Hint) -> float | None:
    return hint.above_ground_m if hint.above_ground_m is not None and hint.above_ground_m > 5 else None


def _latest_height_m(reconstruction: Reconstruction) -> float:
    latest = next((shot for shot in reversed(reconstruction.shots.values()) if shot.solved), None)
    return latest.height_m if latest else USUAL_HEIGHT_M
