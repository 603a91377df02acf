"""The inner loops of bundle adjustment. Points are eliminated by the Schur complement, one track at a time.

A pose moves by six numbers: a small rotation applied on the camera's side, then a shift of its centre. With a rolling
shutter, three more change its travel.
"""

import math
from typing import NamedTuple

import numpy as np

from processing.arrays import Array, inlined, kernel
from processing.poses.lens import LENS_SIZE, differentiate, project

_BEHIND_PX = 1000.0


class State(NamedTuple):
    """The unknowns."""

    rotations: Array
    centres: Array
    lenses: Array
    points: Array
    travels: Array = np.zeros((0, 3))
    """Per view, how far it moved while its shutter rolled. Empty if that is not modelled."""
    extras: Array = np.zeros(0)
    """Unknowns that only `Priors.beliefs` knows."""


class Sightings(NamedTuple):
    """The observations, sorted by point: those of point p are rows `starts[p]` to `starts[p + 1]`."""

    starts: Array
    views: Array
    pixels: Array
    lens_of_view: Array
    fisheye: Array
    lateness: Array = np.zeros(0)
    """With travels: when each was exposed, from -0.5 in the top row to 0.5 in the bottom one."""


class Normal(NamedTuple):
    """The reduced normal equations. `blocks[block_of[i, j]]` couples the free poses i <= j."""

    axes: tuple[int, ...]
    """As long as a pose. A tuple's length is known when a kernel is compiled, so its loops unroll."""
    block_of: Array
    blocks: Array
    pose_lens: Array
    lens_lens: Array
    pose_gradient: Array
    lens_gradient: Array


@inlined
def _in_camera(state: State, seen: Sightings, row: int, point: int) -> tuple[float, float, float]:
    r, c, p, view = state.rotations, state.centres, state.points, seen.views[row]
    x, y, z = p[point, 0] - c[view, 0], p[point, 1] - c[view, 1], p[point, 2] - c[view, 2]
    if len(state.travels):
        t, late = state.travels, seen.lateness[row]
        x, y, z = x - late * t[view, 0], y - late * t[view, 1], z - late * t[view, 2]
    return (
        r[view, 0, 0] * x + r[view, 0, 1] * y + r[view, 0, 2] * z,
        r[view, 1, 0] * x + r[view, 1, 1] * y + r[view, 1, 2] * z,
        r[view, 2, 0] * x + r[view, 2, 1] * y + r[view, 2, 2] * z,
    )


@kernel
def errors_px(state: State, seen: Sightings) -> Array:
    errors = np.full(len(seen.views), _BEHIND_PX)
    for point in range(len(state.points)):
        for row in range(seen.starts[point], seen.starts[point + 1]):
            lens = seen.lens_of_view[seen.views[row]]
            x, y, z = _in_camera(state, seen, row, point)
            if z > 0:
                u, v = project(seen.fisheye[lens], state.lenses[lens], x, y, z)
                errors[row] = min(
                    _BEHIND_PX, math.sqrt((u - seen.pixels[row, 0]) ** 2 + (v - seen.pixels[row, 1]) ** 2)
                )
    return errors


@kernel
def linearise(state: State, seen: Sightings, losses_px: Array, weights: Array) -> Array:
    """Per observation, two rows of: the derivatives by pose, 8 by lens, and the residual; all Cauchy-weighted.

    The derivatives by the point are those by the pose's centre, negated.
    """
    size = 9 if len(state.travels) else 6
    rows = np.zeros((len(seen.views), 2, size + LENS_SIZE + 1))
    by_point, by_lens = np.empty((2, 3)), np.empty((2, LENS_SIZE))
    for point in range(len(state.points)):
        for row in range(seen.starts[point], seen.starts[point + 1]):
            view = seen.views[row]
            fisheye, lens = seen.fisheye[seen.lens_of_view[view]], state.lenses[seen.lens_of_view[view]]
            x, y, z = _in_camera(state, seen, row, point)
            if z <= 0:
                continue
            u, v = project(fisheye, lens, x, y, z)
            differentiate(fisheye, lens, x, y, z, by_point, by_lens)
            u, v = u - seen.pixels[row, 0], v - seen.pixels[row, 1]
            weight = weights[row] / math.sqrt(1 + (u * u + v * v) / losses_px[row] ** 2)
            for axis in range(2):
                a, b, c = weight * by_point[axis, 0], weight * by_point[axis, 1], weight * by_point[axis, 2]
                rows[row, axis, 0], rows[row, axis, 1], rows[row, axis, 2] = c * y - b * z, a * z - c * x, b * x - a * y
                for k in range(3):
                    rotation = state.rotations
                    rows[row, axis, 3 + k] = -(
                        a * rotation[view, 0, k] + b * rotation[view, 1, k] + c * rotation[view, 2, k]
                    )
                for k in range(6, size):
                    rows[row, axis, k] = seen.lateness[row] * rows[row, axis, k - 3]
                for k in range(LENS_SIZE):
                    rows[row, axis, size + k] = weight * by_lens[axis, k]
            rows[row, 0, -1], rows[row, 1, -1] = weight * u, weight * v
    return rows


@kernel
def _whiten(rows: Array, first: int, last: int, stiffness: Array, damping: float, root: Array) -> None:
    """Set `root` to the inverse Cholesky factor of one point's damped 3x3 block."""
    xy = xz = yz = 0.0
    xx, yy, zz = stiffness[0], stiffness[1], stiffness[2]
    for row in range(first, last):
        for axis in range(2):
            x, y, z = rows[row, axis, 3], rows[row, axis, 4], rows[row, axis, 5]
            xx, xy, xz, yy, yz, zz = xx + x * x, xy + x * y, xz + x * z, yy + y * y, yz + y * z, zz + z * z
    lift = (damping + 1e-10) * (xx + yy + zz) / 3 + 1e-30
    a = math.sqrt(xx + lift)
    b, d = xy / a, xz / a
    c = math.sqrt(yy + lift - b * b)
    e = (yz - b * d) / c
    f = math.sqrt(zz + lift - d * d - e * e)
    root[0, 0], root[1, 1], root[2, 2] = 1 / a, 1 / c, 1 / f
    root[1, 0], root[2, 1], root[2, 0] = -b / (a * c), -e / (c * f), (b * e - c * d) / (a * c * f)


@kernel
def couple(seen: Sightings, slot_of_view: Array, count: int) -> Array:
    """Which free poses i <= j share a point."""
    coupled = np.eye(count, dtype=np.bool_)
    for point in range(len(seen.starts) - 1):
        for a in range(seen.starts[point], seen.starts[point + 1]):
            for b in range(seen.starts[point], seen.starts[point + 1]):
                i, j = slot_of_view[seen.views[a]], slot_of_view[seen.views[b]]
                if 0 <= i < j:
                    coupled[i, j] = True
    return coupled


@kernel
def _add_own_terms(rows: Array, row: int, slot: int, lens: int, with_lens: bool, normal: Normal) -> None:
    """One observation's share of the normal equations, as if its point were fixed."""
    size = len(normal.axes)
    if slot >= 0:
        block = normal.block_of[slot, slot]
        for i in range(size):
            u, v = rows[row, 0, i], rows[row, 1, i]
            normal.pose_gradient[slot, i] += u * rows[row, 0, -1] + v * rows[row, 1, -1]
            for j in range(size):
                normal.blocks[block, i, j] += u * rows[row, 0, j] + v * rows[row, 1, j]
            for j in range(LENS_SIZE if with_lens else 0):
                normal.pose_lens[slot, i, lens, j] += u * rows[row, 0, size + j] + v * rows[row, 1, size + j]
    for i in range(LENS_SIZE if with_lens else 0):
        u, v = rows[row, 0, size + i], rows[row, 1, size + i]
        normal.lens_gradient[lens, i] += u * rows[row, 0, -1] + v * rows[row, 1, -1]
        for j in range(LENS_SIZE):
            normal.lens_lens[lens, i, lens, j] += u * rows[row, 0, size + j] + v * rows[row, 1, size + j]


@kernel
def _subtract_lens_terms(shared: Array, slots: Array, lenses: Array, pull: Array, normal: Normal) -> None:
    """Eliminate one point from the lenses' equations. `shared` has a row per observation of it."""
    size = len(normal.axes)
    for lens in range(len(normal.lens_gradient)):
        total = np.zeros((3, LENS_SIZE))
        used = False
        for a in range(len(slots)):
            if lenses[a] == lens:
                used = True
                for k in range(3):
                    for j in range(LENS_SIZE):
                        total[k, j] += shared[a, k, size + j]
        for a in range(len(slots) if used else 0):
            for i in range(0 if slots[a] >= 0 else size, size + LENS_SIZE):
                x, y, z = shared[a, 0, i], shared[a, 1, i], shared[a, 2, i]
                if i < size:
                    for j in range(LENS_SIZE):
                        normal.pose_lens[slots[a], i, lens, j] -= x * total[0, j] + y * total[1, j] + z * total[2, j]
                else:
                    for j in range(LENS_SIZE):
                        normal.lens_lens[lenses[a], i - size, lens, j] -= (
                            x * total[0, j] + y * total[1, j] + z * total[2, j]
                        )
        for j in range(LENS_SIZE):
            normal.lens_gradient[lens, j] -= total[0, j] * pull[0] + total[1, j] * pull[1] + total[2, j] * pull[2]


@kernel
def reduce(
    rows: Array, seen: Sightings, springs: Array, slot_of_view: Array, with_lens: bool, damping: float, normal: Normal
) -> None:
    """Add every track to `normal`, with its point eliminated. `springs` has each point's stiffness and pull by axis."""
    size = len(normal.axes)
    slots, lenses = slot_of_view[seen.views], seen.lens_of_view[seen.views]
    root, pull = np.zeros((3, 3)), np.zeros(3)
    shared = np.empty((np.diff(seen.starts).max(), 3, size + LENS_SIZE + 1))
    blocks, block_of, gradient = normal.blocks, normal.block_of, normal.pose_gradient
    for point in range(len(seen.starts) - 1):
        first, last = seen.starts[point], seen.starts[point + 1]
        _whiten(rows, first, last, springs[point, 0], damping, root)
        force = springs[point, 1]
        for k in range(3):
            pull[k] = root[k, 0] * force[0] + root[k, 1] * force[1] + root[k, 2] * force[2]
        for a in range(first, last):
            _add_own_terms(rows, a, slots[a], lenses[a], with_lens, normal)
            for k in range(3):
                u = root[k, 0] * rows[a, 0, 3] + root[k, 1] * rows[a, 0, 4] + root[k, 2] * rows[a, 0, 5]
                v = root[k, 0] * rows[a, 1, 3] + root[k, 1] * rows[a, 1, 4] + root[k, 2] * rows[a, 1, 5]
                for i in range(size + LENS_SIZE + 1):
                    shared[a - first, k, i] = u * rows[a, 0, i] + v * rows[a, 1, i]
                pull[k] += shared[a - first, k, -1]
        for a in range(last - first):
            slot = slots[first + a]
            if slot < 0:
                continue
            for i in range(size):
                gradient[slot, i] -= shared[a, 0, i] * pull[0] + shared[a, 1, i] * pull[1] + shared[a, 2, i] * pull[2]
            for b in range(last - first):
                if slots[first + b] >= slot:
                    block = block_of[slot, slots[first + b]]
                    for i in range(size):
                        x, y, z = shared[a, 0, i], shared[a, 1, i], shared[a, 2, i]
                        for j in range(size):
                            blocks[block, i, j] -= x * shared[b, 0, j] + y * shared[b, 1, j] + z * shared[b, 2, j]
        if with_lens:
            _subtract_lens_terms(shared, slots[first:last], lenses[first:last], pull, normal)


@kernel
def point_steps(
    rows: Array, seen: Sightings, springs: Array, pose_steps: Array, lens_steps: Array, damping: float
) -> Array:
    """Each point's step, given the steps of the poses and lenses."""
    steps, root, size = np.zeros((len(seen.starts) - 1, 3)), np.zeros((3, 3)), pose_steps.shape[1]
    for point in range(len(steps)):
        _whiten(rows, seen.starts[point], seen.starts[point + 1], springs[point, 0], damping, root)
        x, y, z = springs[point, 1, 0], springs[point, 1, 1], springs[point, 1, 2]
        for row in range(seen.starts[point], seen.starts[point + 1]):
            view = seen.views[row]
            for axis in range(2):
                left = rows[row, axis, -1]
                for k in range(size):
                    left += rows[row, axis, k] * pose_steps[view, k]
                for k in range(LENS_SIZE):
                    left += rows[row, axis, size + k] * lens_steps[seen.lens_of_view[view], k]
                x, y, z = x + rows[row, axis, 3] * left, y + rows[row, axis, 4] * left, z + rows[row, axis, 5] * left
        for i in range(3):
            whitened = root[i, 0] * x + root[i, 1] * y + root[i, 2] * z
            for k in range(3):
                steps[point, k] += root[i, k] * whitened
    return steps
