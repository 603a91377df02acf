"""Incremental poses: each photo joins a piece, starts one, or waits; pieces merge when a photo links them."""

from collections import deque

import cv2
import numpy as np

from processing.poses.adjustment import adjust_locally, adjust_whole, measure, put_on_earth, torn_links
from processing.poses.camera import Pose, Similarity
from processing.poses.reconstruction import Piece, Reconstruction, Shot
from processing.poses.registration import depth_ratio, false_links, locate, two_view

_LOCAL_PHOTOS = 4
_GROWTH_BETWEEN_ADJUSTMENTS = 1.25
_GROWTH_BEFORE_MENDING = 1.03
_SEED_MATCHES = 30
_SEED_PARALLAX_DEG = 3.0
_LEAST_TIES = 12
_MOST_SUSPECTS, _SUSPECT_SHARE = 3, 0.2
_GROSS_MOVE = 0.1
"""Of the distance to the ground."""

NUMERICAL_FAILURES = (ArithmeticError, ValueError, RuntimeError, cv2.error)
"""What numpy, scipy and OpenCV raise on degenerate geometry."""


def absorb(reconstruction: Reconstruction, shot: Shot) -> None:
    """Use a photo's new matches, then retry whatever they bring within reach."""
    waiting, seen = deque([shot]), {shot}
    while waiting:
        shot = waiting.popleft()
        if shot.piece:
            _settle(reconstruction, shot)
        elif not (_join(reconstruction, shot) or _seed(reconstruction, shot)):
            continue
        _merge_linked(reconstruction, shot)
        fresh = [
            shot,
            *(other for other, _ in reconstruction.links(shot) if other.piece and len(other.piece.shots) == 2),
        ]
        for loose in (other for near in fresh for other, _ in reconstruction.links(near)):
            if loose.piece is None and loose not in seen:
                seen.add(loose)
                waiting.append(loose)


def conclude(reconstruction: Reconstruction) -> None:
    """After the last photo: give each stray a last try, and adjust everything until it rests."""
    for shot in list(reconstruction.shots.values()):
        if shot.piece is None:
            absorb(reconstruction, shot)
        else:
            _merge_linked(reconstruction, shot)
    for piece in reconstruction.pieces:
        _adjust_whole(reconstruction, piece, iterations=25)


def resume(reconstruction: Reconstruction, piece: Piece) -> None:
    """Work out again what a piece's stored poses imply, without moving them."""
    measure(reconstruction, piece)
    _drop_weak(piece, piece.shots)
    piece.size_when_adjusted = len(piece.shots)
    if piece.shots:
        put_on_earth(piece, move=False)
    for shot in piece.shots:
        _cut_false_links(reconstruction, shot)


def expel(reconstruction: Reconstruction, shot: Shot) -> None:
    """Give up on a photo for good."""
    for other, _ in reconstruction.links(shot):
        reconstruction.unlink(shot, other)
    if shot.piece:
        shot.ties = 0
        _drop_weak(shot.piece, [shot])


def _join(reconstruction: Reconstruction, shot: Shot) -> bool:
    for piece in dict.fromkeys(other.piece for other, _ in reconstruction.links(shot)):
        if piece and (found := locate(reconstruction, shot, piece)):
            shot.piece, (shot.pose, shot.ground) = piece, found
            piece.shots.append(shot)
            _settle(reconstruction, shot)
            if shot.piece:
                return True
    return False


def _seed(reconstruction: Reconstruction, shot: Shot) -> bool:
    loose = [(other, rows) for other, rows in reconstruction.links(shot) if other.piece is None]
    for other, rows in loose[:4]:
        pair = two_view(shot, other, rows) if len(rows) >= _SEED_MATCHES else None
        if pair and len(pair.rows) >= _SEED_MATCHES and pair.parallax_deg >= _SEED_PARALLAX_DEG:
            shot.piece = other.piece = piece = Piece([other, shot])
            shot.pose, other.pose = Pose(np.eye(3), np.zeros(3)), pair.pose
            shot.ground = other.ground = pair.points
            _adjust_whole(reconstruction, piece)
            if shot.piece:
                return True
    return False


def _settle(reconstruction: Reconstruction, shot: Shot) -> None:
    """Adjust round a photo, and everything ever more rarely."""
    piece = shot.piece
    assert piece
    _cut_false_links(reconstruction, shot)
    free = [shot, *reconstruction.around([shot], piece, _LOCAL_PHOTOS)]
    adjust_locally(reconstruction, piece, free)
    _drop_weak(piece, free)
    growth = len(piece.shots) / max(1, piece.size_when_adjusted)
    torn = shot.piece and piece.mendable and growth >= _GROWTH_BEFORE_MENDING and torn_links(reconstruction, shot)
    if piece.shots and (growth >= _GROWTH_BETWEEN_ADJUSTMENTS or torn):
        _adjust_whole(reconstruction, piece)
        piece.mendable = not (torn and shot.piece and torn_links(reconstruction, shot))
    elif piece.shots and piece.placement is None:
        put_on_earth(piece)


def _cut_false_links(reconstruction: Reconstruction, shot: Shot) -> None:
    for other in false_links(reconstruction, shot):
        reconstruction.unlink(shot, other)


def _adjust_whole(reconstruction: Reconstruction, piece: Piece, iterations: int = 10) -> None:
    torn = adjust_whole(reconstruction, piece, iterations)
    _drop_weak(piece, piece.shots)
    if _mend_misplaced(reconstruction, piece, [shot for shot in torn if shot.piece]):
        adjust_whole(reconstruction, piece, iterations)
        _drop_weak(piece, piece.shots)


def _mend_misplaced(reconstruction: Reconstruction, piece: Piece, torn: list[Shot]) -> bool:
    """A photo that joined by a narrow strip may lie far out, where no adjustment reaches it. Later ones show that."""
    shares = {shot: _torn_share(reconstruction, shot) for shot in torn}
    suspects = sorted((shot for shot in shares if shares[shot] > _SUSPECT_SHARE), key=lambda shot: -shares[shot])
    return any(_locate_again(reconstruction, shot, piece) for shot in suspects[:_MOST_SUSPECTS])


def _torn_share(reconstruction: Reconstruction, shot: Shot) -> float:
    matches = {other: len(rows) for other, rows in reconstruction.links(shot) if other.piece is shot.piece}
    return sum(matches[other] for other in torn_links(reconstruction, shot)) / max(1, sum(matches.values()))


def _locate_again(reconstruction: Reconstruction, shot: Shot, piece: Piece) -> bool:
    """By the others alone. The new pose stands if it is quite another, and explains the matches better."""
    before, share = (shot.pose, shot.ground), _torn_share(reconstruction, shot)
    shot.piece = None
    try:
        found = locate(reconstruction, shot, piece)
    finally:
        shot.piece = piece
    if found:
        shot.pose, shot.ground = found
        moved_m = np.linalg.norm(shot.pose.centre - before[0].centre)
        if moved_m > _GROSS_MOVE * shot.depth and _torn_share(reconstruction, shot) < share / 2:
            return True
    shot.pose, shot.ground = before
    return False


def _drop_weak(piece: Piece, shots: list[Shot]) -> None:
    weak = [shot for shot in shots if shot.ties < _LEAST_TIES or len(shot.ground) < 3]
    for shot in list(piece.shots) if len(piece.shots) - len(weak) < 2 else weak:
        piece.shots.remove(shot)
        shot.piece, shot.ties = None, 0


def _merge_linked(reconstruction: Reconstruction, shot: Shot) -> None:
    failed = set()
    for other, _ in reconstruction.links(shot):
        if shot.piece and other.piece and other.piece is not shot.piece and other.piece not in failed:
            small, large = sorted((shot, other), key=lambda end: len(end.piece.shots if end.piece else ()))
            if not _merge(reconstruction, small, large):
                failed.add(other.piece)


def _merge(reconstruction: Reconstruction, shot: Shot, partner: Shot) -> bool:
    """Carry the piece of `shot` into that of `partner`, by locating `shot` there."""
    source, target = shot.piece, partner.piece
    assert source and target
    if (found := locate(reconstruction, shot, target)) is None:
        return False
    pose, points = found
    similarity = Similarity.taking(shot.pose, pose, 1 / depth_ratio(shot, pose.to_camera(points)))
    for moved in source.shots:
        moved.move(similarity)
        moved.piece = target
    target.shots += source.shots
    adjust_locally(reconstruction, target, [*source.shots, partner])
    _drop_weak(target, target.shots)
    if target.shots:
        put_on_earth(target)
        _adjust_whole(reconstruction, target)
    return True
