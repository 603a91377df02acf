"""A last try for the photos and pieces that the live map could not join to the rest.

Features do not match between views that are tilted differently. Laid flat on the ground, by their rough poses, they do.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array
from processing.photos.contrast import even_contrast
from processing.photos.pixels import read_pixels
from processing.poses import solver
from processing.poses.camera import Camera, Pose
from processing.poses.features import FEATURE_SIDE_PX, Features, load_features, save_features
from processing.poses.matching import Described, load_matches, match_photo
from processing.poses.neighbours import choose_neighbours, footprint, guessed_height_m
from processing.poses.reconstruction import Reconstruction, Shot
from processing.poses.sift import sift
from processing.tasks import Run

_MOST_STRAYS, _STRAY_PARTNERS = 100, 16
_PER_PIECE, _FLAT_PARTNERS = 8, 4
_LEAST_SHARED = 0.1
_FLAT_PIXELS = 1.5e6
_LATTICE = np.mgrid[0.1:1:0.2, 0.1:1:0.2].reshape(2, -1).T
_Seen = tuple[Pose, Array]
"""A rough pose, and some ground that it shows."""


def rejoin(
    reconstruction: Reconstruction,
    photo: Callable[[int], Path],
    features: Callable[[int], Path],
    folder: Path,
    run: Run,
) -> None:
    """`photo` and `features` give each one's files."""
    main = reconstruction.pieces[0]
    outside = [shot for shot in reconstruction.shots.values() if shot.piece is not main or not shot.solved]
    if not outside:
        return
    seen = {shot: view for shot in reconstruction.shots.values() if (view := _rough_view(reconstruction, shot))}
    facing = dict(_facing(outside, seen))
    plain = {shot: choose_neighbours(reconstruction, shot, _STRAY_PARTNERS, -0.5) for shot in outside[:_MOST_STRAYS]}
    _match(
        reconstruction,
        {shot: others for shot, others in plain.items() if not shot.solved or shot in facing},
        features,
        folder / "plain",
        run,
    )

    def flat(number: int) -> Path:
        return folder / "flat" / f"{number}.npz"

    involved = list(dict.fromkeys([*facing, *(other for others in facing.values() for other in others)]))
    run("Joining stray photos", _describe_flat, [(photo(s.id), s.camera, *seen[s], flat(s.id)) for s in involved])
    firsts = {shot.id: len(shot.features.pixels) for shot in involved}
    for shot in involved:
        both = zip(vars(shot.features).values(), vars(load_features(flat(shot.id))).values(), strict=True)
        shot.features = Features(*map(np.concatenate, both))
    # A piece's own photos must match too, or the new features would have no points to place the other piece by.
    pairs = {
        shot: facing.get(shot, []) + [other for other, _ in reconstruction.links(shot) if other in involved][:2]
        for shot in involved
    }
    _match(reconstruction, pairs, flat, folder / "flat", run, firsts)
    with suppress(*solver.NUMERICAL_FAILURES):
        solver.conclude(reconstruction)


def _rough_view(reconstruction: Reconstruction, shot: Shot) -> _Seen | None:
    hint = shot.hint
    if shot.solved:
        pose, height = shot.pose, shot.height_m
    elif hint.xy is not None and hint.rotation is not None:
        height = guessed_height_m(reconstruction, hint)
        near = min(reconstruction.solved, key=lambda other: np.linalg.norm(other.pose.centre[:2] - hint.xy))
        pose = Pose(hint.rotation, np.append(hint.xy, np.median(near.ground[:, 2]) + height))
    else:
        return None
    ground = footprint(shot.camera, pose, height, shot.camera.rays(_LATTICE * shot.camera.size))
    return pose, np.column_stack([ground, np.full(len(ground), pose.centre[2] - height)])


def _facing(outside: list[Shot], seen: dict[Shot, _Seen]) -> Iterator[tuple[Shot, list[Shot]]]:
    """For each piece or stray, the photos that share most ground with a larger piece, and with which of its photos."""
    for group in list(dict.fromkeys(shot.piece or shot for shot in outside if shot in seen))[:_MOST_STRAYS]:
        own = [shot for shot in outside if (shot.piece or shot) is group and shot in seen]
        others = [
            shot
            for shot in seen
            if shot.solved and shot.piece and shot not in own and len(shot.piece.shots) >= len(own)
        ]
        if not others:
            continue
        shares = np.maximum(_shares(own, others, seen), _shares(others, own, seen).T)
        for row in np.argsort(-shares.max(axis=1), kind="stable")[:_PER_PIECE]:
            best = [
                i for i in np.argsort(-shares[row], kind="stable")[:_FLAT_PARTNERS] if shares[row, i] > _LEAST_SHARED
            ]
            if best:
                yield own[row], [others[i] for i in best]


def _shares(shots: list[Shot], others: list[Shot], seen: dict[Shot, _Seen]) -> Array:
    """How much of each other's ground each shot shows, counting less the more their views differ."""
    grounds = np.array([seen[other][1] for other in others])
    axes = np.array([seen[other][0].rotation[2] for other in others])
    return np.array(
        [
            shot.camera.contains(shot.camera.project(seen[shot][0].to_camera(grounds))).mean(axis=1)
            * (1 + axes @ seen[shot][0].rotation[2])
            / 2
            for shot in shots
        ]
    )


def _describe_flat(photo: Path, camera: Camera, pose: Pose, ground: Array, out: Path) -> None:
    if out.exists():
        return
    outline = footprint(camera, pose, pose.centre[2] - ground[0, 2])
    (west, south), (east, north) = outline.min(axis=0), outline.max(axis=0)
    step_m = max(np.sqrt((east - west) * (north - south) / _FLAT_PIXELS), max(east - west, north - south) / 2000)

    def pixels(flat: Array) -> Array:
        xy = (west, north) + flat * (step_m, -step_m)
        return camera.project(pose.to_camera(np.insert(xy, 2, ground[0, 2], axis=-1))).astype(np.float32)

    lattice = np.mgrid[0.5 : (east - west) / step_m + 64, 0.5 : (north - south) / step_m + 64].T
    colour = read_pixels(photo, FEATURE_SIDE_PX)
    grey = even_contrast(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY))
    laid = cv2.remap(grey, np.nan_to_num(pixels(lattice) - 0.5, nan=-9), None, cv2.INTER_CUBIC, borderValue=(128,))
    spots, angles_deg, descriptors = sift(laid)
    inside = camera.contains((found := pixels(spots)) - 4) & camera.contains(found + 4)
    save_features(found[inside], angles_deg[inside], descriptors[inside], colour, colour.shape[1], out)


def _match(
    reconstruction: Reconstruction,
    pairs: dict[Shot, list[Shot]],
    features: Callable[[int], Path],
    folder: Path,
    run: Run,
    firsts: dict[int, int] | None = None,
) -> None:
    """`firsts` is where these features start among each photo's."""

    def described(shot: Shot) -> Described:
        return Described(shot.id, features(shot.id), shot.camera)

    files = {shot: folder / f"{shot.id}.matches.npz" for shot, others in pairs.items() if others}
    calls = [(described(shot), [*map(described, pairs[shot])], out) for shot, out in files.items() if not out.exists()]
    run("Joining stray photos", match_photo, calls)
    for shot, file in files.items():
        for (first, second), rows in load_matches(file).items():
            rows = rows.astype(int) + ((firsts[first], firsts[second]) if firsts else 0)
            known = [each for other, each in reconstruction.links(shot) if other.id == second]
            reconstruction.add_matches({(first, second): np.unique(np.vstack([*known, rows]), axis=0)})
