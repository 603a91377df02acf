"""The pose of one photo relative to another, from their matches alone."""

from dataclasses import dataclass

import cv2
import numpy as np

from processing.arrays import Array
from processing.poses import bundle
from processing.poses.bundle_kernels import Sightings, State
from processing.poses.camera import Camera, Pose

_TOLERANCE_PX = 3.0
_MAX_MATCHES = 250


@dataclass(frozen=True, eq=False)
class TwoView:
    """In the first camera's frame, with a baseline of 1."""

    pose: Pose
    points: Array
    rows: Array
    """Which matches the points belong to."""

    @property
    def parallax_deg(self) -> float:
        return float(
            np.degrees(
                np.median(np.linalg.norm(np.cross(_units(self.points), _units(self.points - self.pose.centre)), axis=1))
            )
        )


def relative_pose(rays_1: Array, rays_2: Array, focal_px: float, up: Array) -> TwoView | None:
    """`up` is roughly the vertical in the first camera's frame.

    Flat ground has two solutions that fit equally well. In the false one the ground stands on edge.
    """
    rows = np.flatnonzero((rays_1[:, 2] > 0.2) & (rays_2[:, 2] > 0.2))
    rows = np.random.default_rng(0).permutation(rows)[:_MAX_MATCHES]
    if len(rows) < 10:
        return None
    rays_1, rays_2, tolerance = rays_1[rows], rays_2[rows], _TOLERANCE_PX / focal_px
    solutions = []
    for pose in _candidates(rays_1[:, :2] / rays_1[:, 2:], rays_2[:, :2] / rays_2[:, 2:], tolerance):
        points, good = _triangulate(pose, rays_1, rays_2, 4 * tolerance)
        if good.sum() >= max(10, len(rows) / 2):
            pose = _refine(pose, points[good], rays_1[good], rays_2[good], focal_px)
            points, good = _triangulate(pose, rays_1, rays_2, tolerance)
            if good.sum() >= 10:
                solutions.append(TwoView(pose, points[good], rows[good]))
    most = max((len(solution.rows) for solution in solutions), default=0)
    contenders = [solution for solution in solutions if len(solution.rows) > 0.85 * most]
    return max(contenders, key=lambda solution: _levelness(solution, up) + len(solution.rows) / most, default=None)


def _units(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)


def _levelness(solution: TwoView, up: Array) -> float:
    """High if the ground faces up and the aircraft moved along it."""
    normal = np.linalg.eigh(np.cov(solution.points.T))[1][:, 0]
    return float(abs(normal @ up) - abs(solution.pose.centre @ up))


def _candidates(flat_1: Array, flat_2: Array, tolerance: float) -> list[Pose]:
    motions = []
    essential, _ = cv2.findEssentialMat(flat_1, flat_2, np.eye(3), cv2.RANSAC, 0.999, tolerance / 2, 200)
    if essential is not None and len(essential) >= 3:
        motions.append(cv2.recoverPose(essential[:3], flat_1, flat_2)[1:3])
    homography, _ = cv2.findHomography(flat_1, flat_2, cv2.RANSAC, 2 * tolerance, maxIters=200)
    if homography is not None:
        motions += zip(*cv2.decomposeHomographyMat(homography, np.eye(3))[1:3], strict=True)
    return [
        Pose(rotation, _units(-rotation.T @ shift.ravel()))
        for rotation, shift in motions
        if np.isfinite(rotation).all() and np.linalg.norm(shift) > 1e-6
    ]


def ray_gaps(first: Pose, second: Pose, rays_1: Array, rays_2: Array) -> tuple[Array, Array]:
    """Where pairs of rays come closest, and the angle by which they miss there: infinite if behind a camera."""
    rays_1, rays_2, baseline = rays_1 @ first.rotation, rays_2 @ second.rotation, second.centre - first.centre
    cosines, along_1, along_2 = (rays_1 * rays_2).sum(axis=1), rays_1 @ baseline, rays_2 @ baseline
    sines_squared = np.maximum(1 - cosines**2, 1e-12)
    range_1, range_2 = (along_1 - cosines * along_2) / sines_squared, (cosines * along_1 - along_2) / sines_squared
    near_1, near_2 = rays_1 * range_1[:, None], baseline + rays_2 * range_2[:, None]
    gaps = np.linalg.norm(near_1 - near_2, axis=1) / np.maximum(range_1 + range_2, 1e-12)
    return first.centre + (near_1 + near_2) / 2, np.where((range_1 > 0) & (range_2 > 0), gaps, np.inf)


def _triangulate(pose: Pose, rays_1: Array, rays_2: Array, tolerance: float) -> tuple[Array, Array]:
    points, gaps = ray_gaps(Pose(np.eye(3), np.zeros(3)), pose, rays_1, rays_2)
    return points, (gaps < tolerance) & (np.linalg.norm(points, axis=1) < 200)


def _refine(pose: Pose, points: Array, rays_1: Array, rays_2: Array, focal_px: float) -> Pose:
    lenses = np.array([Camera.ideal(0, 0, focal_px).lens], float)
    rays = np.stack([rays_1, rays_2], axis=1).reshape(-1, 3)
    state = State(np.array([np.eye(3), pose.rotation]), np.array([np.zeros(3), pose.centre]), lenses, points)
    views, pixels = np.tile([0, 1], len(points)), focal_px * rays[:, :2] / rays[:, 2:]
    seen = Sightings(2 * np.arange(len(points) + 1), views, pixels, np.zeros(2, int), np.zeros(1, bool))
    priors = bundle.Priors(np.array([False, True]), state.centres, np.ones((2, 3)), lenses, 0 * lenses)
    state = bundle.adjust(state, seen, priors, iterations=8, tolerance=0.01)
    return Pose(state.rotations[1], _units(state.centres[1]))
