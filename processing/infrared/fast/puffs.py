"""Smoke over a finished frame, a band at a time, from the nearest puff to the furthest.

Smoke stops some of a band sooner than the rest, so what is left gets through more easily. Its extinctions are taken to
be spread as a gamma distribution, for which that has a closed form.
"""

from concurrent.futures import Executor

import numpy as np

from processing.arrays import Array, kernel
from processing.infrared.moment import Frame
from processing.infrared.optics import Optics
from processing.infrared.smoke import Veil
from processing.infrared.view import View

_f = np.float32


def draw_puffs(frame: Frame, veil: Veil, view: View, optics: Optics, helper: Executor) -> None:
    """`helper` does every other row."""
    middles, radii_m = (veil.middles - view.place) @ view.axes.T, veil.radii_m[:, None]
    # The tangents to a ball bound its picture, unless it reaches behind the eye.
    across, ahead = middles[:, :2], middles[:, 2:]
    if view.parallel:
        ends = [across - radii_m, across + radii_m]
    else:
        clear, reach = ahead**2 - radii_m**2, radii_m * np.sqrt((across**2 + ahead**2 - radii_m**2).clip(0))
        ends = [np.where(clear > 0, (across * ahead + way * reach) / clear.clip(1e-9), way * np.inf) for way in (-1, 1)]
    boxes = np.hstack([(each / view.pixel + view.axis_px + 0.5).clip(0, (view.width, view.height)) for each in ends])
    boxes[(ahead < -radii_m)[:, 0]] = 0
    # What is behind is taken to have the horizon's spectrum, as the air there lets it through.
    behind = optics.path(veil.ranges_m)[0] * optics.sky.radiances[0, optics.bins]
    total, first, second = ((behind * veil.extinctions**power) @ optics.weights + 1e-300 for power in range(3))
    means, spreads = first / total, (second / first * total / first - 1).clip(0)
    own = np.stack([means, spreads, veil.radiances @ optics.weights], axis=-1).astype(_f)
    puffs = np.column_stack([middles, radii_m**2, veil.densities]).astype(_f)
    xs, ys = (
        ((np.arange(side) + 0.5 - axis) * view.pixel).astype(_f)
        for side, axis in zip((view.width, view.height), view.axis_px, strict=True)
    )
    given = frame.radiances, frame.ranges_m, xs, ys, _f(not view.parallel), puffs, boxes.astype(np.int64), own
    odd = helper.submit(_over, 1, *given)
    _over(0, *given)
    odd.result()


@kernel
def _over(
    first: int,
    radiances: Array,
    ranges_m: Array,
    xs: Array,
    ys: Array,
    lens: np.float32,
    puffs: Array,
    boxes: Array,
    own: Array,
) -> None:
    """A row at a time, so that all its sums stay in the processor's cache."""
    bands, width = len(radiances), len(xs)
    per_length, columns, sums = np.empty(width, _f), np.empty(width, _f), np.empty((bands, 3, width), _f)
    for row in range(first, len(ys), 2):
        for i in range(width):
            per_length[i] = _f(1) / np.sqrt(_f(1) + lens * (xs[i] * xs[i] + ys[row] * ys[row]))
        sums[:, 0], sums[:, 1:] = 1, 0
        for puff in range(len(puffs)):
            left, top, right, bottom = boxes[puff]
            if top <= row < bottom:
                _columns(
                    puffs[puff],
                    xs[left:right],
                    ys[row],
                    lens,
                    per_length[left:right],
                    ranges_m[row, left:right],
                    columns,
                )
                for band in range(bands):
                    _absorb(
                        own[puff, band],
                        columns,
                        sums[band, 0, left:right],
                        sums[band, 1, left:right],
                        sums[band, 2, left:right],
                    )
        for band in range(bands):
            for i in range(width):
                radiances[band, row, i] = radiances[band, row, i] * sums[band, 0, i] + sums[band, 2, i]


@kernel
def _columns(
    puff: Array, xs: Array, y: float, lens: np.float32, per_length: Array, ranges_m: Array, columns: Array
) -> None:
    """As `Veil.columns`, in the view's own frame."""
    px, py, pz, square, density = puff
    for i in range(len(xs)):
        dx, dy, dz = xs[i] * lens * per_length[i], y * lens * per_length[i], per_length[i]
        cx, cy = px - xs[i] * (_f(1) - lens), py - y * (_f(1) - lens)
        nearest = cx * dx + cy * dy + pz * dz
        cx, cy, cz = cx - nearest * dx, cy - nearest * dy, pz - nearest * dz
        inside = square - cx * cx - cy * cy - cz * cz
        half = np.sqrt(inside if inside > 0 else _f(0))
        enter, leave = -nearest if -nearest > -half else -half, ranges_m[i] - nearest
        leave = leave if leave < half else half
        chord = leave - enter if leave > enter else _f(0)
        leave = enter + chord
        columns[i] = density * chord * (inside - (leave * leave + leave * enter + enter * enter) / _f(3))


@kernel
def _absorb(own: Array, columns: Array, through: Array, depths: Array, added: Array) -> None:
    extinction, spread, radiance = own
    for i in range(len(through)):
        plain = extinction * columns[i]
        depth = plain / (_f(1) + spread * (depths[i] + _f(0.5) * plain))
        left = through[i] / (
            _f(1) + depth * (_f(1) + depth * (_f(0.5) + depth * _f(0.2)))
        )  # Near enough e to the minus.
        left = left if left > _f(1e-12) else _f(0)
        added[i], through[i], depths[i] = added[i] + (through[i] - left) * radiance, left, depths[i] + plain
