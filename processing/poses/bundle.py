"""Sparse, robust bundle adjustment by Levenberg-Marquardt, with priors on camera centres and lenses."""

from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Priors:
    """What is known besides the photos. An observation counts as one pixel of noise against these."""

    free_views: Array
    centres: Array
    centre_sigmas: Array
    """Per view and axis; infinite where there is no prior."""
    lenses: Array
    lens_sigmas: Array
    """Per lens and parameter; 0 holds it where it starts."""


def adjust(
    state: State, seen: Sightings, priors: Priors, loss_px: float = 1.0, iterations: int = 15, tolerance: float = 1e-3
) -> State:
    """Minimise the Cauchy loss of the reprojection errors, until a step gains less than `tolerance` of it."""
    if not len(seen.views):
        return state
    problem = _Problem(seen, priors, loss_px)
    cost, damping = problem.cost(state), 1e-6
    rows = None
    for _ in range(iterations):
        if rows is None:
            rows = kernels.linearise(state, seen, float(loss_px))
        trial = problem.step(state, rows, damping)
        trial_cost = problem.cost(trial)
        # A domed strip unbends along a curved valley, which a long step leaves. A short one from there regains it.
        for _ in range(2):
            if trial_cost > cost * (1 + tolerance):
                trial = problem.step(trial, kernels.linearise(trial, seen, 4.0 * loss_px), max(damping, 1e-4))
                trial_cost = problem.cost(trial)
        if trial_cost < cost:
            gain = 1 - trial_cost / cost
            state, cost, damping, rows = trial, trial_cost, max(damping / 10, 1e-9), None
            if gain < tolerance:
                break
        elif trial_cost <= cost * (1 + tolerance / 10) or (damping := damping * 30) > 1e3:
            break
    return state


class _Problem:
    def __init__(self, seen: Sightings, priors: Priors, loss_px: float) -> None:
        self.seen, self.priors, self.loss_px = seen, priors, loss_px
        self.free = np.flatnonzero(priors.free_views)
        self.slot_of_view = np.where(priors.free_views, np.cumsum(priors.free_views) - 1, -1)
        self.pairs = np.nonzero(kernels.couple(seen, self.slot_of_view, len(self.free)))
        self.block_of = np.zeros((len(self.free),) * 2, np.int32)
        self.block_of[self.pairs] = np.arange(len(self.pairs[0]))
        self.free_lens = np.flatnonzero(priors.lens_sigmas > 0)
        self.lens_weights = priors.lens_sigmas.ravel()[self.free_lens] ** -2.0

    def cost(self, state: State) -> float:
        photos = self.loss_px**2 * np.log1p((kernels.errors_px(state, self.seen) / self.loss_px) ** 2).sum()
        gps = 2 * _GPS_LOSS_SIGMAS**2 * (np.hypot(1, self._centre_misfit(state) / _GPS_LOSS_SIGMAS) - 1).sum()
        return float(photos + gps + self.lens_weights @ self._lens_misfit(state) ** 2)

    def step(self, state: State, rows: Array, damping: float) -> State:
        matrix, gradient = self._equations(state, rows, damping)
        # Focal lengths and radians differ by orders of magnitude, so solve with a unit diagonal.
        scale = sparse.diags_array((np.abs(matrix.diagonal()) + 1e-9) ** -0.5)
        scaled = scale @ matrix @ scale + (damping + 1e-12) * sparse.eye_array(len(gradient))
        factors = splu(scaled.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
        step = np.nan_to_num(-(scale @ factors.solve(scale @ gradient)))

        pose_steps, lens_steps = np.zeros((len(state.centres), 6)), np.zeros_like(state.lenses)
        pose_steps[self.free] = step[: 6 * len(self.free)].reshape(-1, 6)
        lens_steps.flat[self.free_lens] = step[6 * len(self.free) :]
        return State(
            Rotation.from_rotvec(pose_steps[:, :3]).as_matrix() @ state.rotations,
            state.centres + pose_steps[:, 3:],
            state.lenses + lens_steps,
            state.points + kernels.point_steps(rows, self.seen, pose_steps, lens_steps, damping),
        )

    def _centre_misfit(self, state: State) -> Array:
        return ((state.centres - self.priors.centres) / self.priors.centre_sigmas)[self.free]

    def _lens_misfit(self, state: State) -> Array:
        return (state.lenses - self.priors.lenses).ravel()[self.free_lens]

    def _equations(self, state: State, rows: Array, damping: float) -> tuple[sparse.sparray, Array]:
        poses, lenses = len(self.free), len(state.lenses)
        normal = Normal(
            self.block_of,
            np.zeros((len(self.pairs[0]), 6, 6)),
            np.zeros((poses, 6, lenses, LENS_SIZE)),
            np.zeros((lenses, LENS_SIZE, lenses, LENS_SIZE)),
            np.zeros((poses, 6)),
            np.zeros((lenses, LENS_SIZE)),
        )
        kernels.reduce(rows, self.seen, self.slot_of_view, len(self.free_lens) > 0, damping, normal)

        misfit, sigmas = self._centre_misfit(state), self.priors.centre_sigmas[self.free]
        robust = 1 / np.hypot(1, misfit / _GPS_LOSS_SIGMAS)
        own = self.block_of.diagonal()
        normal.blocks[own[:, None], [3, 4, 5], [3, 4, 5]] += robust / sigmas**2
        normal.pose_gradient[:, 3:] += robust * misfit / sigmas

        normal.blocks[own] /= 2  # The transpose adds the other half.
        starts = np.searchsorted(self.pairs[0], np.arange(poses + 1))
        upper = sparse.bsr_array((normal.blocks, self.pairs[1], starts), shape=(6 * poses, 6 * poses))
        if not len(self.free_lens):
            return upper + upper.T, normal.pose_gradient.ravel()
        border = normal.pose_lens.reshape(6 * poses, lenses * LENS_SIZE)[:, self.free_lens]
        corner = normal.lens_lens.reshape(lenses * LENS_SIZE, -1)[np.ix_(self.free_lens, self.free_lens)]
        lens_gradient = normal.lens_gradient.ravel()[self.free_lens] + self.lens_weights * self._lens_misfit(state)
        matrix = sparse.block_array([[upper + upper.T, border], [border.T, corner + np.diag(self.lens_weights)]])
        return matrix, np.concatenate([normal.pose_gradient.ravel(), lens_gradient])
