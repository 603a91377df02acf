"""Posing thermal frames against solved colour photos.

Warm things may be light or dark to the eye, but their edges lie in the same places. So the colour photo is drawn as the
frame should see it, and patches of the two are matched by the direction of their edges, whichever side is brighter.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from processing.arrays import Array
from processing.files import whole_file
from processing.mesh.chunk import Meshed
from processing.poses.camera import Pose
from processing.poses.picture import Picture
from processing.tasks import Run
from processing.thermal.frames import chunks_under, looked_up, points_seen, ranges_m, read_values

_ROUNDS = ((320, 28), (640, 8))
"""The frame's long side, and how far a patch is looked for, in pixels."""
_PATCH_PX, _PATCHES_ACROSS = 24, 8
"""From a patch's middle to its edge."""
_LEAST_LIKENESS = 0.2
_FIT_PX, _LEAST_TIES, _LEAST_SHARE = 2.0, 6, 0.3
_RIG_FRAMES = 30
_RIG_SIGMAS = np.array([0.05, 0.05, 0.05, 0, 0, 0, 0.2, 0.1, 0.2])
_OWN_SIGMAS = np.array([0.02, 0.02, 0.02, 0.3, 0.3, 0.3, 0, 0, 0])
"""Of a turn in radians, a move in metres, the lag in seconds, the focal length's logarithm, and radial distortion."""


@dataclass(frozen=True, eq=False)
class Companion:
    frame: Picture
    """Posed as well as is known so far."""
    colour: Picture
    velocity: Array

    def changed(self, by: Array) -> "Companion":
        pose, camera = self.frame.pose, self.frame.camera
        rotation = Rotation.from_rotvec(by[:3]).as_matrix() @ pose.rotation
        focal, x, y, radial, *rest = camera.lens
        camera = replace(camera, lens=(focal * float(np.exp(by[7])), x, y, radial + float(by[8]), *rest))
        pose = Pose(rotation, pose.centre + by[3:6] + by[6] * self.velocity)
        return replace(self, frame=replace(self.frame, camera=camera, pose=pose))


def align(companions: Sequence[Companion], meshed: Meshed, cache: Path, run: Run) -> tuple[list[Picture], bool]:
    """The frames of one camera, and whether their pictures confirmed the poses. If not, the poses are as given."""
    confirmed = False
    for side_px, reach_px in _ROUNDS:
        calls = [
            (each, chunks_under(each.frame, meshed), side_px, reach_px, cache / f"{each.frame.id}.{side_px}.npy")
            for each in companions
        ]
        ties = run("Lining up the thermal frames", _find_ties, calls)
        tied = [index for index, each in enumerate(ties) if len(each) >= _LEAST_TIES]
        chosen = tied[:: len(tied) // _RIG_FRAMES + 1]
        rig = _fit([companions[i] for i in chosen], [ties[i] for i in chosen], _RIG_SIGMAS, side_px)
        if rig is None:
            break
        companions, confirmed = [each.changed(rig) for each in companions], True
        for index in tied:
            if (own := _fit([companions[index]], [ties[index]], _OWN_SIGMAS, side_px)) is not None:
                companions[index] = companions[index].changed(own)
    return [each.frame for each in companions], confirmed


def _fit(companions: list[Companion], ties: list[Array], sigmas: Array, side_px: int) -> Array | None:
    """The one change that suits them all, or None if too few ties agree on any."""
    if not companions:
        return None
    free = np.flatnonzero(sigmas)
    to_change = np.diag(sigmas)[:, free]

    def misses(steps: Array) -> Array:
        frames = (each.changed(to_change @ steps).frame.shrunk(side_px) for each in companions)
        found = [frame.project(tie[:, 2:]) - tie[:, :2] for frame, tie in zip(frames, ties, strict=True)]
        return np.nan_to_num(np.vstack(found), nan=side_px)

    steps = np.zeros(len(free))
    for scale_px in (12.0, 3.0, 1.0):
        steps = least_squares(
            lambda steps: np.append(misses(steps), steps), steps, loss="cauchy", f_scale=scale_px, ftol=1e-3
        ).x
    fitting = np.linalg.norm(misses(steps), axis=1) < _FIT_PX
    return to_change @ steps if fitting.sum() >= _LEAST_TIES and fitting.mean() >= _LEAST_SHARE else None


def _find_ties(companion: Companion, chunks: list[Path], side_px: int, reach_px: int, out: Path) -> Array:
    """Rows of a pixel of the shrunken frame, and the site point that it shows."""
    if not out.exists():
        frame, colour = companion.frame.shrunk(side_px), companion.colour
        points = points_seen(frame, ranges_m(frame, chunks))
        colour = colour.shrunk(round(max(colour.camera.size) * frame.camera.focal_px / colour.camera.focal_px))
        pixels = colour.project(points)
        expected, seen = _edges(looked_up(read_values(colour), pixels)), _edges(read_values(frame))
        rows = [
            (*at, *points[row, column])
            for row, column in _spots(colour.camera.contains(pixels))
            if (at := _found(expected, seen, row, column, reach_px))
        ]
        with whole_file(out) as stream:
            np.save(stream, np.reshape(rows, (-1, 5)))
    return np.load(out)


def _edges(grey: Array) -> Array:
    """The gradient with its angle doubled, so that an edge and its negative are alike. Strong ones count no more."""
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.8)
    x, y = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    energy = x * x + y * y
    energy += energy.mean() + 1e-3
    return cv2.GaussianBlur(cv2.merge([(x * x - y * y) / energy, 2 * x * y / energy]), (0, 0), 1.0)


def _spots(shown: Array) -> list[tuple[int, int]]:
    margin = 1.5 * _PATCH_PX
    rows, columns = (np.linspace(margin, side - margin, _PATCHES_ACROSS, dtype=int) for side in shown.shape)
    whole = cv2.erode(shown.view(np.uint8), np.ones((2 * _PATCH_PX + 1,) * 2, np.uint8))
    return [(row, column) for row in rows for column in columns if whole[row, column]]


def _found(expected: Array, seen: Array, row: int, column: int, reach_px: int) -> tuple[float, float] | None:
    patch = expected[row - _PATCH_PX : row + _PATCH_PX + 1, column - _PATCH_PX : column + _PATCH_PX + 1]
    far = _PATCH_PX + reach_px
    top, left = max(row - far, 0), max(column - far, 0)
    likeness = cv2.matchTemplate(seen[top : row + far + 1, left : column + far + 1], patch, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(likeness)
    if best < _LEAST_LIKENESS or not (0 < x < likeness.shape[1] - 1 and 0 < y < likeness.shape[0] - 1):
        return None
    across, down = (
        (after - before) / (4 * best - 2 * before - 2 * after + 1e-9)
        for before, _, after in (likeness[y, x - 1 : x + 2], likeness[y - 1 : y + 2, x])
    )
    return left + x + across + _PATCH_PX + 0.5, top + y + down + _PATCH_PX + 0.5
