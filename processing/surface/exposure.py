"""Levelling exposure from the colours of matched features.

A photo's log colour is the ground's plus three things: its own gain, its lens's vignette, and a slope shared by all
photos, since ground looks brighter with the sun behind the camera. Without the slope, gains would have to explain it,
and would climb from photo to photo across the map.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from processing.arrays import Array
from processing.poses.camera import Camera
from processing.poses.reconstruction import Reconstruction, Shot

_SAMPLES_PER_PAIR = 40
_GAIN_PRIOR = 1.0
_USUAL_MISFIT = 0.05


@dataclass(frozen=True, eq=False)
class Exposure:
    terms: Array = field(default_factory=lambda: np.zeros((4, 3)))
    """Rows: gain, vignette, slope to the photo's right, slope down it. Columns: red, green, blue."""

    def excess(self, camera: Camera, pixels: Array) -> Array:
        """How much brighter than the map the photo is at these pixels, as a logarithm."""
        return _basis(camera, pixels) @ self.terms.astype(np.float32)


def level_all(reconstruction: Reconstruction, shots: Sequence[Shot]) -> dict[int, Exposure]:
    lenses = list(dict.fromkeys(shot.lens for shot in shots))
    unknowns = len(shots) + len(lenses) + 2
    columns_of = {
        shot: [i, len(shots) + lenses.index(shot.lens), unknowns - 2, unknowns - 1] for i, shot in enumerate(shots)
    }
    columns, values, differences = [], [], []
    for shot in shots:
        for other, rows in reconstruction.links(shot):
            if other in columns_of and other.id > shot.id:
                pixels, other_pixels, difference = _compare(shot, other, rows)
                mine, theirs = _basis(shot.camera, pixels), _basis(other.camera, other_pixels)
                values.append(np.hstack([mine @ _photo_from_site(shot), -theirs @ _photo_from_site(other)]))
                columns.append(np.tile(columns_of[shot] + columns_of[other], (len(pixels), 1)))
                differences.append(difference)
    if not differences:
        return {shot.id: Exposure() for shot in shots}
    observed = np.concatenate(differences)
    entries = np.concatenate(values).ravel(), (np.arange(len(observed)).repeat(8), np.concatenate(columns).ravel())
    design, weights = sparse.csr_array(entries, shape=(len(observed), unknowns)), np.ones(len(observed))
    for _ in range(3):
        weighted = design.T @ sparse.diags_array(weights)
        solution = spsolve((weighted @ design + _GAIN_PRIOR * sparse.eye_array(unknowns)).tocsc(), weighted @ observed)
        weights = 1 / (1 + ((design @ solution - observed) ** 2).mean(axis=1) / _USUAL_MISFIT**2)
    return {shot.id: Exposure(_photo_from_site(shot) @ solution[columns_of[shot]]) for shot in shots}


def level_one(reconstruction: Reconstruction, shot: Shot, known: Mapping[int, Exposure]) -> Exposure:
    """Match one new photo to its levelled neighbours, whose vignette and slope it borrows."""
    links = [(other, rows) for other, rows in reconstruction.links(shot) if other.id in known]
    if not links:
        return Exposure()
    terms = _photo_from_site(shot) @ _photo_from_site(links[0][0]).T @ known[links[0][0].id].terms
    gains = []
    for other, rows in links:
        pixels, other_pixels, difference = _compare(shot, other, rows)
        gains.append(
            difference
            + known[other.id].excess(other.camera, other_pixels)
            - Exposure(terms).excess(shot.camera, pixels)
        )
    terms[0] += np.median(np.concatenate(gains), axis=0)
    return Exposure(terms)


def _basis(camera: Camera, pixels: Array) -> Array:
    """What each term is multiplied by. Lengths are 1 at a corner, and all but the first average 0 over the frame."""
    half_diagonal = float(np.hypot(camera.width, camera.height)) / 2
    x, y = (pixels[..., 0] - camera.width / 2) / half_diagonal, (pixels[..., 1] - camera.height / 2) / half_diagonal
    return np.stack([np.ones_like(x), x * x + y * y - 1 / 3, x, y], axis=-1)


def _photo_from_site(shot: Shot) -> Array:
    """Turns a slope to the east and north into one along the photo's axes, and leaves the other terms."""
    matrix = np.eye(4)
    matrix[2:, 2:] = shot.pose.rotation[:2, :2]
    return matrix


def _compare(shot: Shot, other: Shot, rows: Array) -> tuple[Array, Array, Array]:
    mine, theirs = rows[:: len(rows) // _SAMPLES_PER_PAIR + 1].T
    difference = np.log((shot.features.colours[mine] + 2.0) / (other.features.colours[theirs] + 2.0))
    return shot.features.pixels[mine], other.features.pixels[theirs], difference
