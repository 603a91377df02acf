"""Finding a small patch of one photo in another, to a tenth of a pixel, when its place and shape are roughly known."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from processing.arrays import Array
from processing.files import whole_file
from processing.poses.picture import Picture

LEVELS = 4
_RADIUS, _SEARCH = 7, 4
_SIDE = 2 * _RADIUS + 1
_LEAST_STEP_PX = 0.75
_LEAST_LIKENESS = 0.75
_MOST_SHIFT, _MOST_RESHAPING = 1.5, 0.35
_SHAPE_SIGMA = 0.1
_BATCH = 1000


def _lattice(radius: int) -> Array:
    """Rows of x, y and 1, with a column per sample."""
    y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1].reshape(2, -1)
    return np.array([x, y, np.ones_like(x)], np.float32)


_PATCH, _WINDOW = _lattice(_RADIUS), _lattice(_RADIUS + _SEARCH)


@dataclass(frozen=True, eq=False)
class Wanted:
    """The patches to look for in one picture, sorted by the file that holds them."""

    files: list[Path]
    file_of: Array
    rows: Array
    warps: Array
    """Affine, from pixels about a patch's middle in its own photo to pixels of this one."""
    own_steps_px: Array
    """How many pixels of its own photo a patch's finest level steps by."""


class _Pyramid:
    """A photo's levels side by side, so that one call samples them all."""

    def __init__(self, picture: Picture, side_px: int) -> None:
        levels: list[Array] = [picture.shrunk(side_px).pixels("L").astype(np.float32)]
        while len(levels) <= LEVELS:
            half = levels[-1].shape[1] // 2, levels[-1].shape[0] // 2
            levels.append(cv2.resize(levels[-1], half, interpolation=cv2.INTER_AREA))
        sizes = np.array([level.shape[::-1] for level in levels])
        self._camera, self._scales = picture.camera, sizes / picture.camera.size
        self.step_px = 1 / self._scales[0, 0]
        self._corners = np.array([(0, 0), *((sizes[0, 0], top) for top in np.cumsum([0, *sizes[1:-1, 1]]))])
        self._sheet = np.zeros((sizes[0, 1], sizes[:2, 0].sum()), np.float32)
        for (left, top), (width, height), level in zip(self._corners, sizes, levels, strict=True):
            self._sheet[top : top + height, left : left + width] = cv2.GaussianBlur(level, (5, 5), 0.6)

    def level_for(self, warps: Array) -> Array:
        return np.log2(_scale(warps) / self.step_px).round().clip(0, LEVELS).astype(int)

    def sample(self, warps: Array, levels: Array, lattice: Array = _PATCH) -> Array:
        onto = warps * self._scales[levels, :, None]
        onto[:, :, 2] += self._corners[levels] - 0.5
        x, y = (np.nan_to_num(onto[:, axis]).astype(np.float32) @ lattice for axis in range(2))
        return cv2.remap(self._sheet, x, y, cv2.INTER_LINEAR)

    def holds(self, warps: Array) -> Array:
        reach = (_RADIUS + 1) * np.abs(warps[:, :, :2]).sum(axis=2)
        return self._camera.contains(warps[:, :, 2] - reach) & self._camera.contains(warps[:, :, 2] + reach)


def step_px(picture: Picture, side_px: int) -> float:
    return picture.camera.width / picture.shrunk(side_px).camera.width


def cut_patches(picture: Picture, side_px: int, pixels: Array, out: Path) -> None:
    """Write the patches about these pixels, at every level. One that crosses the photo's edge is blank."""
    if out.exists():
        return
    pyramid, levels = _Pyramid(picture, side_px), []
    for level in range(LEVELS):
        warps = np.dstack([np.broadcast_to(np.eye(2) * pyramid.step_px * 2**level, (len(pixels), 2, 2)), pixels])
        levels.append(pyramid.sample(warps, np.full(len(pixels), level)) * pyramid.holds(warps)[:, None])
    with whole_file(out) as stream:
        np.save(stream, np.stack(levels, axis=1).astype(np.float16))


def find_patches(picture: Picture, side_px: int, wanted: Wanted, out: Path) -> None:
    """Write each one's pixel and the relative uncertainty of that, or NaN."""
    if out.exists():
        return
    patches = np.concatenate([np.load(file)[wanted.rows[wanted.file_of == i]] for i, file in enumerate(wanted.files)])
    warps = wanted.warps * np.column_stack([wanted.own_steps_px] * 2 + [np.ones(len(patches))])[:, None]
    pyramid, batches = _Pyramid(picture, side_px), range(0, len(patches), _BATCH)
    found = [_find(pyramid, patches[first : first + _BATCH], warps[first : first + _BATCH]) for first in batches]
    with whole_file(out) as stream:
        np.save(stream, np.concatenate(found))


def _find(pyramid: _Pyramid, patches: Array, warps: Array) -> Array:
    """A search at one level, and then a fit of place and shape at the next finer one."""
    rows = np.arange(len(warps))
    fine = np.ceil(np.log2(_LEAST_STEP_PX * pyramid.step_px / _scale(warps))).clip(0, LEVELS - 1).astype(int)
    coarse = np.minimum(fine + 1, LEVELS - 1)
    warps = _search(pyramid, _levelled(patches[rows, coarse]), _stretched(warps, 2.0**coarse))
    guesses = _stretched(warps, 2.0 ** (fine - coarse))
    warps, likeness, doubt = _fit(pyramid, _levelled(patches[rows, fine]), guesses)
    change = np.linalg.solve(guesses[:, :, :2], warps - guesses)
    good = (likeness > _LEAST_LIKENESS) & pyramid.holds(warps)
    good &= np.abs(change[:, :, :2]).max(axis=(1, 2)) < _MOST_RESHAPING
    good &= np.abs(change[:, :, 2]).max(axis=1) < _MOST_SHIFT * 2.0 ** (coarse - fine)
    return np.where(good[:, None], np.column_stack([warps[:, :, 2], doubt * _scale(warps)]), np.nan)


def _search(pyramid: _Pyramid, patches: Array, warps: Array) -> Array:
    side = _SIDE + 2 * _SEARCH
    windows = _levelled(pyramid.sample(warps, pyramid.level_for(warps), _WINDOW)).reshape(-1, side, side)
    shifted = sliding_window_view(windows, (_SIDE, _SIDE), axis=(1, 2))
    products = np.einsum("nabij,nij->nab", shifted, patches.reshape(-1, _SIDE, _SIDE))
    sums, squares = (
        cv2.boxFilter(each.reshape(-1, side), -1, (_SIDE, _SIDE), normalize=False).reshape(each.shape)
        for each in (windows, windows**2)
    )
    spreads = (squares - sums**2 / _SIDE**2)[:, _RADIUS:-_RADIUS, _RADIUS:-_RADIUS]
    best = (products / np.sqrt(np.maximum(spreads, 1e-6))).reshape(len(warps), -1).argmax(axis=1)
    down, across = np.subtract(np.divmod(best, 2 * _SEARCH + 1), _SEARCH)
    return np.dstack([warps[:, :, :2], np.einsum("nij,jn->ni", warps, [across, down, np.ones(len(warps))])])


def _fit(pyramid: _Pyramid, patches: Array, warps: Array) -> tuple[Array, Array, Array]:
    """Inverse compositional Lucas-Kanade. Returns the warps, their correlations, and their doubts in samples."""
    down, across = (
        each.reshape(len(warps), 1, -1) for each in np.gradient(patches.reshape(-1, _SIDE, _SIDE), axis=(1, 2))
    )
    slopes = np.concatenate([across * _PATCH, down * _PATCH], axis=1)
    slopes -= slopes.mean(axis=2, keepdims=True)
    slopes -= (slopes @ patches[:, :, None]) * patches[:, None]
    damping = np.diag(np.tile([0.003 / _SHAPE_SIGMA**2] * 2 + [1e-6], 2))
    inverses = np.linalg.inv(slopes @ slopes.transpose(0, 2, 1) + damping)
    levels, last_row = pyramid.level_for(warps), np.broadcast_to([[0.0, 0, 1]], (len(warps), 1, 3))
    for _ in range(7):
        seen = _levelled(pyramid.sample(warps, levels))
        steps = (
            (inverses @ (slopes @ (seen - patches)[:, :, None])).reshape(-1, 2, 3).clip((-0.1, -0.1, -1), (0.1, 0.1, 1))
        )
        warps = warps @ np.concatenate([np.eye(2, 3) - steps, last_row], axis=1)
    likeness = (seen * patches).sum(axis=1)
    return warps, likeness, np.sqrt((inverses[:, 2, 2] + inverses[:, 5, 5]) * np.maximum(1.01 - likeness, 0))


def _levelled(patches: Array) -> Array:
    """Of mean 0 and length 1."""
    patches = patches.astype(np.float32)
    patches -= patches.mean(axis=1, keepdims=True)
    return patches / np.sqrt(np.einsum("ij,ij->i", patches, patches) + 1e-3)[:, None]


def _scale(warps: Array) -> Array:
    return np.sqrt(np.abs(warps[:, 0, 0] * warps[:, 1, 1] - warps[:, 0, 1] * warps[:, 1, 0])) + 1e-9


def _stretched(warps: Array, factors: Array) -> Array:
    return np.dstack([warps[:, :, :2] * factors[:, None, None], warps[:, :, 2]])
