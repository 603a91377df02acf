"""Making the tiles: a patch for each corner's colour, then for each pair of corners, then for each tile's middle.

Each patch is the one that best matches those that it overlaps, and is joined to them along the cut of least error
(Efros and Freeman's quilting). A texel is only ever copied, so what is made is a map of places in the sample.
"""

import itertools
from collections.abc import Callable

import cv2
import numpy as np

from processing.arrays import Array, kernel
from processing.errors import OverflightError
from processing.tiling.corners import slots

_SEARCHED = 4
"""Patches' widths: a search is of a window that wide, at a random place, which is quick and keeps the tiles unalike."""
_OTHER_MATERIAL = 40.0
"""Two texels of different materials are this many grey levels further apart."""
_STEERING, _LOOKS, _SHUNNING, _CORNER_TRIES = 0.5, 0.4, 0.7, 300


def patch_side(size: int) -> int:
    return size // 2 + 2 * (size // 12)


def free_places(usable: Array, size: int) -> Array:
    """For each place of a patch's top left, whether all of the patch is usable."""
    side = patch_side(size)
    free = cv2.erode(usable.view(np.uint8), np.ones((side, side), np.uint8), anchor=(0, 0))
    return free[: max(0, len(usable) - side + 1), : max(0, usable.shape[1] - side + 1)] > 0


class Quilter:
    def __init__(self, sample: Array, labels: Array, size: int, seed: int, usable: Array | None = None) -> None:
        """`labels` number the materials. Only texels that are `usable` are copied."""
        usable = np.ones(labels.shape, bool) if usable is None else usable
        self._size, self._side, self._random = size, patch_side(size), np.random.default_rng(seed)
        self._overlap, self._free = self._side - size // 2, free_places(usable, size)
        if not self._free.any():
            raise OverflightError("The sample has no clear patch that is large enough. Choose smaller tiles.")
        self._starts = np.argwhere(self._free)
        self._pixels, self._labels = sample.astype(np.float32) - sample.mean(axis=(0, 1), dtype="f4"), labels
        self._squares = np.einsum("ijk,ijk->ij", self._pixels, self._pixels)
        self._places = np.arange(labels.size, dtype=np.int32).reshape(labels.shape)
        self._used = np.zeros(self._free.shape, np.float32)
        # Smooth patches match best, and would take over. So each sort of texel is steered to its share of the sample.
        self._sorts = labels, 256 + _looks(sample, usable, size)
        self._shares = self._shares_in(usable)
        self._owed = np.zeros_like(self._shares)

    def atlas(self, colours: int, progress: Callable[[float], None] = lambda _: None) -> Array:
        """For each texel of the atlas, its flat index in the sample."""
        size, half, corners = self._size, self._side // 2, self._corners(colours)
        pairs = list(itertools.product(range(colours), repeat=2))
        level = {(a, b): self._edge(corners[a], corners[b], False, colours) for a, b in pairs}
        upright = {(a, b): self._edge(corners[a], corners[b], True, colours) for a, b in pairs}
        atlas = np.empty((colours**2 * size,) * 2, np.int32)
        for done, (nw, ne, se, sw) in enumerate(itertools.product(range(colours), repeat=4), 1):
            top, left = slots(colours)[nw, ne, se, sw] * size
            tile, flanks = atlas[top : top + size, left : left + size], np.zeros((size, size), np.int32)
            tile[:], joined = 0, np.zeros((size, size), bool)
            tile[:half], tile[-half:] = level[nw, ne][0][half:], level[sw, se][0][:half]
            flanks[:, :half], flanks[:, -half:] = upright[nw, sw][0][:, half:], upright[ne, se][0][:, :half]
            joined[:, :half], joined[:, -half:] = upright[nw, sw][1][:, half:], upright[ne, se][1][:, :half]
            joined[half:-half] = True
            tile[joined] = flanks[joined]
            self._fill(tile, 0.25 / colours**4)
            progress(done / colours**4)
        return atlas

    def remade(self, tile: Array) -> Array:
        """With another middle. Its edges stay, so it still fits its neighbours."""
        tile, middle = tile.copy(), np.unravel_index(tile[self._size // 2, self._size // 2], self._labels.shape)
        self._shun(int(middle[0]) - self._side // 2, int(middle[1]) - self._side // 2, 100)
        self._fill(tile, 1)
        return tile

    def _corners(self, colours: int) -> list[Array]:
        """Of many random sets, the one that is most like the whole sample, and whose patches are most alike in that."""
        tops = self._starts[self._random.integers(len(self._starts), size=_CORNER_TRIES)]
        errors = np.array([self._shares_in(self._window(*top)) for top in tops]) - self._shares
        sets = self._random.integers(len(tops), size=(10 * _CORNER_TRIES, colours))
        apart = np.abs(tops[sets][:, None] - tops[sets][:, :, None]).max(axis=3) + self._side * np.eye(colours)
        misfits = (errors[sets].mean(axis=1) ** 2).sum(axis=1) + 0.2 * (errors**2).sum(axis=1)[sets].mean(axis=1)
        best = sets[np.argmin(misfits + (1 - apart.min(axis=(1, 2)) / (self._side / 3)).clip(0))]
        self._owed -= 0.25 * errors[best].mean(axis=0)
        for top in tops[best]:
            self._shun(*top)
        return [self._places[self._window(*top)] for top in tops[best]]

    def _edge(self, first: Array, second: Array, upright: bool, colours: int) -> tuple[Array, Array]:
        """The strip from the middle of one corner's patch to the other's, and where in it the new patch shows."""
        turn, half = (np.transpose if upright else np.asarray), self._side // 2
        gap = np.zeros((self._side, self._size - self._side), np.int32)
        strip = np.hstack([turn(first)[:, half:], gap, turn(second)[:, :half]])
        inner = np.s_[:, self._size // 2 - half : self._size // 2 + half]
        shown, sides = np.zeros(strip.shape, bool), (1, 3) if upright else (0, 2)
        turn(shown[inner])[:] = self._patch(turn(strip[inner]), sides, 0.25 / colours**2)
        return turn(strip), turn(shown)

    def _fill(self, tile: Array, weight: float) -> None:
        margin = (self._size - self._side) // 2
        self._patch(tile[margin:-margin, margin:-margin], (0, 1, 2, 3), weight)

    def _patch(self, under: Array, sides: tuple[int, ...], weight: float) -> Array:
        """Lays the best patch over `under`, and returns where it shows.

        `sides` are the quarter turns that bring each overlapped one to the left. `weight` is its share of the ground.
        """
        known = np.zeros(under.shape, np.float32)
        for turns in sides:
            np.rot90(known, turns)[:, : self._overlap] = 1
        old = self._pixels.reshape(-1, 3)[under]
        top, left = self._best(old * known[..., None], known, weight)
        window, shown = self._window(top, left), np.ones(under.shape, bool)
        errors = np.linalg.norm(self._pixels[window] - old, axis=2)
        errors += _OTHER_MATERIAL * (self._labels[window] != self._labels.ravel()[under])
        for turns in sides:
            cut = _cut(np.rot90(errors, turns)[:, : self._overlap].astype(np.float64, order="C") ** 2)
            np.rot90(shown, turns)[np.arange(self._side) < cut[:, None]] = False
        under[shown] = self._places[window][shown]
        self._owed -= weight * (self._shares_in(np.unravel_index(under[shown], self._labels.shape)) - self._shares)
        self._shun(top, left)
        return shown

    def _best(self, template: Array, known: Array, weight: float) -> tuple[int, int]:
        side, reach = self._side, round((_SEARCHED - 1) * self._side)
        top, left = (self._starts[self._random.integers(len(self._starts))] - reach // 2).clip(0).tolist()
        starts = np.s_[top : top + reach + 1, left : left + reach + 1]
        window = np.s_[top : top + reach + side, left : left + reach + side]
        errors = cv2.matchTemplate(self._squares[window], known, cv2.TM_CCORR) + np.square(template).sum()
        errors -= 2 * cv2.matchTemplate(self._pixels[window], template, cv2.TM_CCORR)
        wanted = (self._owed / max(weight, np.abs(self._owed).max() / 4)).astype(np.float32)
        wanted[256:] *= _LOOKS
        core = (side - self._overlap,) * 2
        gains = cv2.blur(np.add(*(wanted[each[window]] for each in self._sorts)), core)[side // 2 :, side // 2 :]
        costs = np.log(errors.clip(0) / known.sum() + 4) + _SHUNNING * self._used[starts]
        costs -= _STEERING * gains[: len(costs), : costs.shape[1]]
        row, column = np.unravel_index(np.where(self._free[starts], costs, np.inf).argmin(), costs.shape)
        return top + int(row), left + int(column)

    def _shun(self, top: int, left: int, much: float = 1) -> None:
        """A patch that is used twice would show as a pattern."""
        near = self._side // 8
        self._used[max(0, top - near) : max(0, top + near + 1), max(0, left - near) : max(0, left + near + 1)] += much

    def _window(self, top: int, left: int) -> tuple[slice, slice]:
        return np.s_[top : top + self._side, left : left + self._side]

    def _shares_in(self, where: Array | tuple[slice, ...] | tuple[Array, ...]) -> Array:
        counts = np.add(*(np.bincount(each[where].ravel(), minlength=256 + 9) for each in self._sorts))
        return len(self._sorts) * counts / np.sum(counts)


def _looks(sample: Array, usable: Array, size: int) -> Array:
    """Nine sorts of neighbourhood, from dark to light and from smooth to rough."""
    grey, sigma = cv2.cvtColor(sample, cv2.COLOR_RGB2GRAY).astype(np.float32), size / 32
    light = cv2.GaussianBlur(grey, (0, 0), sigma)
    rough = cv2.GaussianBlur(np.abs(grey - light), (0, 0), sigma)
    lighter, rougher = (np.digitize(each, np.quantile(each[usable], (0.25, 0.75))) for each in (light, rough))
    return 3 * lighter + rougher


@kernel
def _cut(errors: Array) -> Array:
    """The path from top to bottom whose errors add up to least: a column for each row."""
    rows, columns = errors.shape
    for row in range(1, rows):
        for at in range(columns):
            above = errors[row - 1]
            errors[row, at] += min(above[max(at - 1, 0)], above[at], above[min(at + 1, columns - 1)])
    path, low, high = np.empty(rows, np.int64), 0, columns
    for row in range(rows - 1, -1, -1):
        path[row] = low + np.argmin(errors[row, low:high])
        low, high = max(path[row] - 1, 0), min(path[row] + 2, columns)
    return path
