"""Adjusting a few photos of a piece, or all of it, and measuring how well each is held."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from processing.arrays import Array
from processing.poses import bundle
from processing.poses.bundle_kernels import errors_px
from processing.poses.camera import Pose
from processing.poses.placement import place
from processing.poses.reconstruction import Lens, Piece, Reconstruction, Shot
from processing.poses.tracks import Tracks, chain, triangulate
from processing.poses.two_view import ray_gaps

_TIE_PX = 3.0
_LOOSE_PX = 60.0
_FIXED_NEIGHBOURS = 16
_TRACKS_PER_CELL, _TRACKS_PER_LINK = 6, 40
_MENDINGS = 2
"""Drawing a torn link together is most of an adjustment's work. One that stays torn after so many tries is false."""
_SHUTTER_LAG_M = 0.5
"""However good a fix is, the aircraft moves on between it and the exposure."""
_INDEPENDENT_SIGHTINGS = 300
"""Unmodelled effects bias all sightings alike. Beyond this many, more of them must not outweigh a lens's prior."""


def adjust_locally(reconstruction: Reconstruction, piece: Piece, free: list[Shot]) -> None:
    shots = free + reconstruction.around(free, piece, _FIXED_NEIGHBOURS)
    marks = np.arange(len(shots)) < len(free)
    chained = chain(reconstruction, shots).seen_by(marks)
    _bundle(triangulate(chained, _LOOSE_PX), piece, marks, loss_px=3, iterations=6)
    _bundle(triangulate(chained, 2 * _TIE_PX), piece, marks, loss_px=1, iterations=4)
    _measure(triangulate(chained, _TIE_PX), len(free))


def adjust_whole(reconstruction: Reconstruction, piece: Piece, iterations: int = 10) -> list[Shot]:
    """Adjust every pose of a piece and its lenses, and place it afresh. Returns the photos that had a torn link."""
    # A lens is calibrated by the largest piece that uses it, and small pieces must not undo that.
    larger = {
        shot.lens for other in reconstruction.pieces if len(other.shots) > len(piece.shots) for shot in other.shots
    }
    lenses = {shot.lens for shot in piece.shots} - larger
    marks = np.ones(len(piece.shots), bool)
    chained = chain(reconstruction, piece.shots)
    torn = {shot: others for shot in piece.shots if (others := torn_links(reconstruction, shot))}
    piece.tears.update(tears := [(shot.id, other.id) for shot, others in torn.items() for other in others])
    if any(piece.tears[tear] <= _MENDINGS for tear in tears):
        _bundle(triangulate(chained, 3 * _LOOSE_PX), piece, marks, loss_px=10, iterations=12, lenses=lenses)
        _bundle(triangulate(chained, _LOOSE_PX), piece, marks, loss_px=2, iterations=6, lenses=lenses)
    _bundle(triangulate(chained, 3 * _TIE_PX), piece, marks, loss_px=1, iterations=iterations, lenses=lenses)
    _measure(triangulate(chained, _TIE_PX), len(piece.shots))
    put_on_earth(piece)
    piece.size_when_adjusted = len(piece.shots)
    return list(torn)


def measure(reconstruction: Reconstruction, piece: Piece) -> None:
    """Count the ties and sample the ground, leaving the poses as they are."""
    _measure(triangulate(chain(reconstruction, piece.shots), _TIE_PX), len(piece.shots))


def put_on_earth(piece: Piece, move: bool = True) -> None:
    shots = sorted(piece.shots, key=lambda shot: (shot.hint.taken_s or 0, shot.id))
    ground = np.concatenate([shot.ground for shot in shots])
    if len(ground) < 10:
        return
    fit = place([shot.id for shot in shots], [shot.pose for shot in shots], [shot.hint for shot in shots], ground)
    # Stored poses of a piece that was never placed are in a frame of their own, which only a move can mend.
    move = move or (fit is not None and abs(np.log(fit[0].scale)) > 0.1)
    piece.placement = fit[1] if fit else None
    for shot in shots:
        if fit and move:
            shot.move(fit[0])


def torn_links(reconstruction: Reconstruction, shot: Shot) -> list[Shot]:
    """The photos of its piece whose matches with `shot` the poses do not explain: drift, or false matches."""
    torn = []
    for other, rows in reconstruction.links(shot):
        if other.piece is shot.piece:
            sample = rows[:: len(rows) // 15]
            _, gaps = ray_gaps(shot.pose, other.pose, shot.rays(sample[:, 0]), other.rays(sample[:, 1]))
            baseline = np.linalg.norm(shot.pose.centre - other.pose.centre)
            if np.median(gaps) * shot.camera.focal_px > _TIE_PX and len(shot.ground) and baseline > 0.02 * shot.depth:
                torn.append(other)
    return torn


def _bundle(
    tracks: Tracks, piece: Piece, free: Array, loss_px: float, iterations: int, lenses: set[Lens] | None = None
) -> None:
    tracks = tracks.thinned(_TRACKS_PER_CELL, _TRACKS_PER_LINK)
    state = tracks.state()
    centres, sigmas = _centre_priors(tracks.shots, piece)
    priors = bundle.Priors(
        free,
        centres,
        sigmas,
        np.array([lens.tagged.lens for lens in tracks.lenses]),
        np.array([_lens_sigmas(lens, tracks) * (lens in (lenses or ())) for lens in tracks.lenses]),
    )
    state = bundle.adjust(state, tracks.sightings(), priors, loss_px, iterations, 1e-4 if lenses else 1e-3)
    for view in np.flatnonzero(free).tolist():
        tracks.shots[view].pose = Pose(state.rotations[view], state.centres[view])
    for lens, numbers in zip(tracks.lenses, state.lenses, strict=True):
        if lenses and lens in lenses:
            lens.camera = replace(lens.camera, lens=tuple(numbers.tolist()))


def _centre_priors(shots: Sequence[Shot], piece: Piece) -> tuple[Array, Array]:
    """Where GPS says that the cameras were. With no GPS, a feeble pull to where they are holds the frame."""
    centres = np.array([shot.pose.centre for shot in shots])
    sigmas = np.full(centres.shape, 10 * np.ptp(centres, axis=0).max() + 1e-6)
    if (placement := piece.placement) is None:
        return centres, sigmas
    for view, shot in enumerate(shots):
        if shot.hint.xy is not None and shot.id not in placement.set_aside_m:
            centres[view, :2] = shot.hint.xy
            sigmas[view, :2] = max(
                _SHUTTER_LAG_M, _gps_sigma(placement.horizontal_sigma_m, shot.hint.horizontal_sigma_m)
            )
        # A photo newer than the placement may begin another flight, whose offset is not known yet.
        if shot.hint.z is not None and placement.heights_trusted and shot.id in placement.height_offsets_m:
            centres[view, 2] = shot.hint.z - placement.height_offsets_m[shot.id]
            sigmas[view, 2] = _gps_sigma(placement.vertical_sigma_m or 0, shot.hint.vertical_sigma_m)
    return centres, sigmas


def _gps_sigma(misfit_m: float, tagged_m: float | None) -> float:
    """A bent model inflates the misfit of good tags too, so a tag that claims better is met half way."""
    return misfit_m if tagged_m is None else max(tagged_m, (misfit_m * tagged_m) ** 0.5)


def _lens_sigmas(lens: Lens, tracks: Tracks) -> Array:
    views = np.array([shot.lens is lens for shot in tracks.shots])
    return lens_sigmas(lens, views.sum(), max(1, views[tracks.views].sum() / _INDEPENDENT_SIGHTINGS) ** 0.5)


def lens_sigmas(lens: Lens, photos: int, firmness: float) -> Array:
    """On a level nadir flight the focal length trades against the ground's height, so its prior has to hold it."""
    focal = lens.tagged.focal_px * (0.02 / firmness if lens.focal_known and not lens.tagged.fisheye else 0.2)
    centre = 0.01 * lens.tagged.width / firmness
    if photos < 3:
        return np.array([0, 0, 0, 0.01, 0, 0, 0, 0])
    if lens.tagged.fisheye:
        return np.array([focal, centre, centre, 0.1, 0.03, 0.01, 0, 0])
    return np.array([focal, centre, centre, 0.2, 0.1, 0.03, 0.002, 0.002])


def _measure(tracks: Tracks, count: int) -> None:
    """Record the ties, error and ground of the first `count` photos."""
    errors = errors_px(tracks.state(), tracks.sightings())
    ties = np.bincount(tracks.views, minlength=count)
    error_sums = np.bincount(tracks.views, errors, minlength=count)
    sample = tracks.best_per_cell(10, 1, np.bincount(tracks.point_of)[tracks.point_of] - errors / 10)
    starts = np.searchsorted(tracks.views[sample], np.arange(count + 1))
    for view, shot in enumerate(tracks.shots[:count]):
        shot.ties, shot.error_px = int(ties[view]), float(error_sums[view] / max(1, ties[view]))
        shot.ground = tracks.points[tracks.point_of[sample[starts[view] : starts[view + 1]]]]
