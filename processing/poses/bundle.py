"""Sparse, robust bundle adjustment by Levenberg-Marquardt, with priors on cameras, lenses and points."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial.transform import Rotation

from processing.arrays import Array
from processing.poses import bundle_kernels as kernels
from processing.poses.bundle_kernels import Normal, Sightings, State
from processing.poses.lens import LENS_SIZE

_GPS_LOSS_SIGMAS = 3.0
"""Beyond this a prior pulls no harder, but it never lets go: it is what straightens a bent model."""


class Beliefs(Protocol):
    def __call__(self, state: State) -> tuple[Array, sparse.sparray]:
        """Misfits in standard deviations, and their derivatives by every view's pose and then by the extras."""


@dataclass(frozen=True, eq=False)
class Priors:
    """What is known besides the photos. An observation of weight 1 counts as one pixel of noise against these."""

    free_views: Array
    centres: Array
    centre_sigmas: Array
    """Per view and axis; infinite where there is no prior."""
    lenses: Array
    lens_sigmas: Array
    """Per lens and parameter; 0 holds it where it starts."""
    weights: Array | float = 1.0
    """Per observation."""
    anchors: Array = field(default_factory=lambda: np.zeros((0, 3)))
    anchor_sigmas: Array = field(default_factory=lambda: np.zeros((0, 3)))
    """Where the first few points were surveyed, and how well along each axis."""
    beliefs: Beliefs | None = None
    """Every view must then be free."""


def adjust(
    state: State,
    seen: Sightings,
    priors: Priors,
    loss_px: Array | float = 1.0,
    iterations: int = 15,
    tolerance: float = 1e-3,
) -> State:
    """Minimise the Cauchy loss of the reprojection errors, until a step gains less than `tolerance` of it."""
    if not len(seen.views):
        return state
    problem = _Problem(seen, priors, loss_px, 9 if len(state.travels) else 6)
    cost, damping = problem.cost(state), 1e-6
    rows = None
    for _ in range(iterations):
        if rows is None:
            rows = problem.linearise(state)
        trial = problem.step(state, rows, damping)
        trial_cost = problem.cost(trial)
        # A domed strip unbends along a curved valley, which a long step leaves. A short one from there regains it.
        for _ in range(2):
            if trial_cost > cost * (1 + tolerance):
                trial = problem.step(trial, problem.linearise(trial, leniency=4), max(damping, 1e-4))
                trial_cost = problem.cost(trial)
        if trial_cost < cost:
            gain = 1 - trial_cost / cost
            state, cost, damping, rows = trial, trial_cost, max(damping / 10, 1e-9), None
            if gain < tolerance:
                break
        elif trial_cost <= cost * (1 + tolerance / 10) or (damping := damping * 30) > 1e3:
            break
    return state


def _solve(matrix: sparse.csc_array, gradient: Array, damping: float) -> Array:
    """Focal lengths and radians differ by orders of magnitude, so it is solved with a unit diagonal."""
    scale = (np.abs(matrix.diagonal()) + 1e-9) ** -0.5
    matrix.data *= scale[matrix.indices] * scale.repeat(np.diff(matrix.indptr))
    matrix.setdiag(matrix.diagonal() + damping)
    factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return scale * factors.solve(scale * gradient)


class _Problem:
    def __init__(self, seen: Sightings, priors: Priors, loss_px: Array | float, pose_size: int) -> None:
        self.seen, self.priors, self.size = seen, priors, pose_size
        self.losses_px, self.weights = (np.full(len(seen.views), each, float) for each in (loss_px, priors.weights))
        self.free = np.flatnonzero(priors.free_views)
        self.slot_of_view = np.where(priors.free_views, np.cumsum(priors.free_views) - 1, -1)
        self.pairs = np.nonzero(kernels.couple(seen, self.slot_of_view, len(self.free)))
        self.block_of = np.zeros((len(self.free),) * 2, np.int32)
        self.block_of[self.pairs] = np.arange(len(self.pairs[0]))
        self.free_lens = np.flatnonzero(priors.lens_sigmas > 0)
        self.lens_weights = priors.lens_sigmas.ravel()[self.free_lens] ** -2.0
        self.places = self._places()

    def _places(self) -> tuple[Array, Array]:
        """The row and column in the matrix of each number of the poses' blocks, then of the lenses' columns."""
        poses, lenses = self.size * len(self.free), len(self.free_lens)
        blocks = self.size * np.array(self.pairs, np.int32)[..., None] + np.indices((self.size,) * 2).reshape(2, 1, -1)
        border = np.indices((poses + lenses, lenses)).reshape(2, -1) + np.array([[0], [poses]])
        rows, columns = np.hstack([blocks.reshape(2, -1), border], dtype=np.int32)
        return np.r_[rows, columns], np.r_[columns, rows]

    def cost(self, state: State) -> float:
        errors = kernels.errors_px(state, self.seen) / self.losses_px
        photos = (self.weights * self.losses_px) ** 2 @ np.log1p(errors**2)
        misfits = np.append(self._centre_misfit(state), self.priors.beliefs(state)[0] if self.priors.beliefs else [])
        gps = 2 * _GPS_LOSS_SIGMAS**2 * (np.hypot(1, misfits / _GPS_LOSS_SIGMAS) - 1).sum()
        anchors = (self._anchor_misfit(state) ** 2).sum()
        return float(photos + gps + anchors + self.lens_weights @ self._lens_misfit(state) ** 2)

    def linearise(self, state: State, leniency: float = 1.0) -> Array:
        return kernels.linearise(state, self.seen, leniency * self.losses_px, self.weights)

    def step(self, state: State, rows: Array, damping: float) -> State:
        sigmas, springs = self.priors.anchor_sigmas, np.zeros((len(state.points), 2, 3))
        springs[: len(sigmas), 0], springs[: len(sigmas), 1] = sigmas**-2.0, -self._anchor_misfit(state) / sigmas
        matrix, gradient = self._with_beliefs(state, *self._equations(state, rows, springs, damping))
        step = np.nan_to_num(-_solve(matrix.tocsc(), gradient, damping + 1e-12))

        pose_steps, lens_steps = np.zeros((len(state.centres), self.size)), np.zeros_like(state.lenses)
        of_poses, of_lenses, of_extras = np.split(step, np.cumsum([self.size * len(self.free), len(self.free_lens)]))
        pose_steps[self.free], lens_steps.flat[self.free_lens] = of_poses.reshape(-1, self.size), of_lenses
        return State(
            Rotation.from_rotvec(pose_steps[:, :3]).as_matrix() @ state.rotations,
            state.centres + pose_steps[:, 3:6],
            state.lenses + lens_steps,
            state.points + kernels.point_steps(rows, self.seen, springs, pose_steps, lens_steps, damping),
            state.travels + pose_steps[:, 6:].reshape(-1, 3),
            state.extras + of_extras,
        )

    def _anchor_misfit(self, state: State) -> Array:
        return (state.points[: len(self.priors.anchors)] - self.priors.anchors) / self.priors.anchor_sigmas

    def _centre_misfit(self, state: State) -> Array:
        return ((state.centres - self.priors.centres) / self.priors.centre_sigmas)[self.free]

    def _lens_misfit(self, state: State) -> Array:
        return (state.lenses - self.priors.lenses).ravel()[self.free_lens]

    def _with_beliefs(self, state: State, matrix: sparse.sparray, gradient: Array) -> tuple[sparse.sparray, Array]:
        if not self.priors.beliefs:
            return matrix, gradient
        misfits, slopes = self.priors.beliefs(state)
        poses, extras = self.size * len(self.free), len(state.extras)
        columns = sparse.csc_array(slopes)
        slopes = sparse.hstack(
            [columns[:, :poses], sparse.csc_array((len(misfits), len(self.free_lens))), columns[:, poses:]]
        )
        weighted = slopes.T @ sparse.diags_array(1 / np.hypot(1, misfits / _GPS_LOSS_SIGMAS))
        matrix = sparse.block_diag([matrix, sparse.csc_array((extras, extras))])
        return matrix + weighted @ slopes, np.pad(gradient, (0, extras)) + weighted @ misfits

    def _equations(self, state: State, rows: Array, springs: Array, damping: float) -> tuple[sparse.sparray, Array]:
        poses, lenses, size = len(self.free), len(state.lenses), self.size
        normal = Normal(
            tuple(range(size)),
            self.block_of,
            np.zeros((len(self.pairs[0]), size, size)),
            np.zeros((poses, size, lenses, LENS_SIZE)),
            np.zeros((lenses, LENS_SIZE, lenses, LENS_SIZE)),
            np.zeros((poses, size)),
            np.zeros((lenses, LENS_SIZE)),
        )
        kernels.reduce(rows, self.seen, springs, self.slot_of_view, len(self.free_lens) > 0, damping, normal)

        misfit, sigmas = self._centre_misfit(state), self.priors.centre_sigmas[self.free]
        robust = 1 / np.hypot(1, misfit / _GPS_LOSS_SIGMAS)
        own = self.block_of.diagonal()
        normal.blocks[own[:, None], [3, 4, 5], [3, 4, 5]] += robust / sigmas**2
        normal.pose_gradient[:, 3:6] += robust * misfit / sigmas

        border = normal.pose_lens.reshape(size * poses, lenses * LENS_SIZE)[:, self.free_lens]
        corner = normal.lens_lens.reshape(lenses * LENS_SIZE, -1)[np.ix_(self.free_lens, self.free_lens)]
        lens_gradient = normal.lens_gradient.ravel()[self.free_lens] + self.lens_weights * self._lens_misfit(state)
        normal.blocks[own] /= 2  # The transpose adds the other half, as it does of the corner.
        upper = np.concatenate([normal.blocks, border, (corner + np.diag(self.lens_weights)) / 2], axis=None)
        gradient = np.concatenate([normal.pose_gradient.ravel(), lens_gradient])
        return sparse.coo_array((np.tile(upper, 2), self.places), shape=(len(gradient),) * 2), gradient
