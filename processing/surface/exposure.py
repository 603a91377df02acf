"""Levelling exposure: a gain per photo and colour, and a vignette per lens, from the colours of matched features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from processing.arrays import Array
from processing.poses.camera import Camera
from processing.poses.reconstruction import Reconstruction, Shot

_SAMPLES_PER_PAIR = 40
_GAIN_PRIOR = 0.3
"""Keeps gains from drifting along a strip, where the sun's side of each photo is the brighter."""


@dataclass(frozen=True)
class Exposure:
    """A photo's log colour is the ground's, plus `log_gain`, plus `vignette` times the squared radius."""

    log_gain: tuple[float, ...] = (0.0, 0.0, 0.0)
    vignette: tuple[float, ...] = (0.0, 0.0, 0.0)

    def excess(self, camera: Camera, pixels: Array) -> Array:
        return np.array(self.log_gain) + _radii(camera, pixels)[..., None] * np.array(self.vignette)


def level_all(reconstruction: Reconstruction, shots: Sequence[Shot]) -> dict[int, Exposure]:
    lenses = list(dict.fromkeys(shot.lens for shot in shots))
    index = {shot: i for i, shot in enumerate(shots)}
    columns, values, differences = [], [], []
    for shot in shots:
        for other, rows in reconstruction.links(shot):
            if index.get(other, -1) > index[shot]:
                pixels, other_pixels, difference = _compare(shot, other, rows)
                vignettes = [len(shots) + lenses.index(end.lens) for end in (shot, other)]
                columns.append(np.tile([index[shot], index[other], *vignettes], (len(pixels), 1)))
                ones = np.ones(len(pixels))
                values.append(
                    np.column_stack([ones, -ones, _radii(shot.camera, pixels), -_radii(other.camera, other_pixels)])
                )
                differences.append(difference)
    if not differences:
        return {shot.id: Exposure() for shot in shots}
    observed, unknowns = np.concatenate(differences), len(shots) + len(lenses)
    entries = (np.concatenate(values).ravel(), (np.arange(len(observed)).repeat(4), np.concatenate(columns).ravel()))
    design = sparse.csr_array(entries, shape=(len(observed), unknowns))
    weights = np.ones(len(observed))
    for _ in range(3):
        weighted = design.T @ sparse.diags_array(weights)
        solution = spsolve((weighted @ design + _GAIN_PRIOR * sparse.eye_array(unknowns)).tocsc(), weighted @ observed)
        weights = 1 / (1 + ((design @ solution - observed) ** 2).mean(axis=1) / 0.05**2)
    return {
        shot.id: Exposure(tuple(solution[i].tolist()), tuple(solution[len(shots) + lenses.index(shot.lens)].tolist()))
        for shot, i in index.items()
    }


def level_one(reconstruction: Reconstruction, shot: Shot, known: Mapping[int, Exposure]) -> Exposure:
    """Match one new photo to its levelled neighbours."""
    links = [(other, rows) for other, rows in reconstruction.links(shot) if other.id in known]
    if not links:
        return Exposure()
    bare = Exposure(vignette=known[links[0][0].id].vignette)
    gains = []
    for other, rows in links:
        pixels, other_pixels, difference = _compare(shot, other, rows)
        gains.append(difference + known[other.id].excess(other.camera, other_pixels) - bare.excess(shot.camera, pixels))
    return Exposure(tuple(np.median(np.concatenate(gains), axis=0).tolist()), bare.vignette)


def _radii(camera: Camera, pixels: Array) -> Array:
    """The squared distance from the middle, 1 at a corner, less its mean over the frame."""
    x, y = pixels[..., 0] - camera.width / 2, pixels[..., 1] - camera.height / 2
    return (x * x + y * y) * (4 / (camera.width**2 + camera.height**2)) - 1 / 3


def _compare(shot: Shot, other: Shot, rows: Array) -> tuple[Array, Array, Array]:
    mine, theirs = rows[:: len(rows) // _SAMPLES_PER_PAIR + 1].T
    difference = np.log((shot.features.colours[mine] + 2.0) / (other.features.colours[theirs] + 2.0))
    return shot.features.pixels[mine], other.features.pixels[theirs], difference
