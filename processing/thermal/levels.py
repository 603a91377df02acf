"""Bringing thermal frames to one scale.

A camera stretches each frame to its own coldest and hottest, drifts as it warms, and reads its corners apart from its
middle. So each frame gets one gain and one offset, and all share one radial term. Nothing local is changed: a warm
patch stays as much warmer than its surroundings as the frame shows it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.files import whole_file
from processing.mesh.chunk import Meshed
from processing.poses.picture import Picture
from processing.tasks import Run
from processing.thermal.frames import chunks_under, looked_up, points_seen, ranges_m, read_values

_NEIGHBOURS, _LEAST_SHARED, _KEPT_SHARED = 14, 40, 150
_SAMPLES_ACROSS = 40
_LEAST_SPREAD, _LEAST_CORRELATION = 1.0, 0.5
_CLIPPED = 2, 253
_HIDDEN_PX = 6
"""A point is hidden if the mesh is nearer by the size of so many pixels."""


@dataclass(frozen=True, eq=False)
class Levelled:
    frame: Picture
    ranges: Path
    outline: Array
    """The low and the high corner of what it sees, in x and y."""
    gain: float = 1.0
    offset: float = 0.0
    radial: float = 0.0

    def look(self, points: Array, blur_px: float = 0.0) -> tuple[Array, Array, Array]:
        """At a 2D array of site points: the value, or NaN if unseen; how far out in the frame; and the pixel's size."""
        camera, image = self.frame.camera, read_values(self.frame)
        pixels, distances = self.frame.project(points), np.sqrt(_squared(points - self.frame.pose.centre))
        sizes = distances / camera.focal_px
        nearest = looked_up(np.load(self.ranges), pixels, cv2.INTER_NEAREST)
        seen = camera.contains(pixels) & ~(nearest < distances - _HIDDEN_PX * sizes)
        outwards = _squared(2 * pixels - camera.size) / _squared(camera.size)
        values = looked_up(cv2.GaussianBlur(image, (0, 0), blur_px) if blur_px else image, pixels)
        return np.where(seen, self.gain * values + self.offset + self.radial * outwards, np.nan), outwards, sizes


def level(frames: Sequence[Picture], meshed: Meshed, cache: Path, run: Run) -> list[Levelled]:
    """Those that see some of the mesh."""
    calls = [(frame, chunks_under(frame, meshed), cache / f"{frame.id}.ranges.npy") for frame in frames]
    if not (seeing := [each for each in run("Finding what each thermal frame sees", _prepare, calls) if each]):
        return []
    middles = np.array([each.outline.mean(axis=0) for each in seeing])
    nearest = KDTree(middles).query(middles, k=range(1, min(_NEIGHBOURS, len(seeing)) + 1))[1]
    others = [[int(other) for other in row if other != own] for own, row in enumerate(nearest)]
    comparisons = [(own, [seeing[other] for other in row]) for own, row in zip(seeing, others, strict=True)]
    shared = {
        (own, other): samples
        for own, found in enumerate(run("Levelling the thermal frames", _compare, comparisons))
        for other, samples in zip(others[own], found, strict=True)
        if len(samples) >= _LEAST_SHARED
    }
    if not shared:
        return seeing
    gains, offsets, radial = _solve(len(seeing), np.array(list(shared)), list(shared.values()))
    return [
        replace(each, gain=float(gain), offset=float(offset), radial=radial)
        for each, gain, offset in zip(seeing, gains, offsets, strict=True)
    ]


def _squared(vectors: Array) -> Array:
    return np.einsum("...i,...i", vectors, vectors)


def _prepare(frame: Picture, chunks: list[Path], out: Path) -> Levelled | None:
    if not out.exists():
        with whole_file(out) as stream:
            np.save(stream, ranges_m(frame, chunks))
    xy = points_seen(frame, np.load(out), 4)[..., :2].reshape(-1, 2)
    xy = xy[np.isfinite(xy[:, 0])]
    return Levelled(frame, out, np.array([xy.min(axis=0), xy.max(axis=0)])) if len(xy) else None


def _compare(own: Levelled, others: list[Levelled]) -> list[Array]:
    """For each, rows of the two values of a spot, and of how far out it lies in the two frames."""
    step = max(own.frame.camera.width // _SAMPLES_ACROSS, 1)
    points = points_seen(own.frame, np.load(own.ranges), step)
    values, outwards, _ = own.look(points, step / 4)
    found = []
    for other in others:
        theirs, their_outwards, _ = other.look(points, step / 4)
        rows = np.dstack([values, theirs, outwards, their_outwards]).reshape(-1, 4)
        rows = rows[((rows[:, :2] > _CLIPPED[0]) & (rows[:, :2] < _CLIPPED[1])).all(axis=1)]
        found.append(rows[:: len(rows) // _KEPT_SHARED + 1])
    return found


def _solve(count: int, pairs: Array, samples: list[Array]) -> tuple[Array, Array, float]:
    unit = sparse.eye_array(count, format="csr")
    differences = unit[pairs[:, 0]] - unit[pairs[:, 1]]
    pair, rows = np.repeat(np.arange(len(pairs)), [len(each) for each in samples]), np.vstack(samples)
    matrix = sparse.hstack([differences[pair], sparse.csr_array(rows[:, 2:3] - rows[:, 3:])], format="csr")
    gains, radial = np.ones(count), 0.0
    for _ in range(3):
        flattened = (each[:, :2] + radial * each[:, 2:] / gains[two] for each, two in zip(samples, pairs, strict=True))
        ratios, weights = np.transpose([_contrast(each) for each in flattened])
        gains = np.exp(_robustly(differences, ratios, weights, 0.05))
        own, theirs = (gains[pairs[pair]] * rows[:, :2]).T
        *offsets, radial = _robustly(matrix, theirs - own, np.ones(len(rows)), 4.0).tolist()
    return gains, np.array(offsets), radial


def _contrast(values: Array) -> tuple[float, float]:
    """The logarithm of the second column's spread over the first's, and its weight. A regression would be biased."""
    spreads = np.maximum(values.std(axis=0), _LEAST_SPREAD)
    correlation = np.cov(values.T, bias=True)[0, 1] / spreads.prod()
    weight = len(values) / (1.01 - correlation**2) if correlation > _LEAST_CORRELATION else 0.0
    return float(np.log(spreads[1] / spreads[0])), weight


def _robustly(matrix: sparse.csr_array, targets: Array, weights: Array, usual: float) -> Array:
    """Least squares with a Cauchy loss. A faint pull to zero leaves the average frame as it was."""
    trust = weights
    for _ in range(5):
        weighted = matrix.T @ sparse.diags_array(trust)
        solution = spsolve((weighted @ matrix + 1e-3 * sparse.eye_array(matrix.shape[1])).tocsc(), weighted @ targets)
        trust = weights / (1 + ((matrix @ solution - targets) / usual) ** 2)
    return solution
