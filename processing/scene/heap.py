"""A cloud's points, sorted onto the disk by place, so that a block can be read without the rest."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.scene.classes import from_infrared, infrared_cues, is_infrared
from processing.scene.grid import Bounds, Grid

MOST_SIDE_M = 4000
POINT = np.dtype([("place", "f4", 3), ("colour", "u2", 3), ("index", "u4")])
_BUCKET_M = 64.0
_MOST_BUCKETS = 5000
_STRAYS = 20
"""So few points, far from any more, are a fault of the scanner or the file."""
_FURTHEST_M = 1e6
_TOO_WIDE = f"The cloud is over {MOST_SIDE_M / 1000:g} km across. Cut it into smaller parts, or check its units."

Key = tuple[int, int]


@dataclass(frozen=True)
class Heap:
    folder: Path
    buckets: frozenset[Key]
    bounds: Bounds
    spacing_m: float
    """The usual distance between points, as seen from above."""
    colour_bits: int
    """8 or 16, and 0 if the points have no colour."""
    infrared: bool

    @classmethod
    def of(cls, parts: Iterable[tuple[Array, Array]], folder: Path) -> "Heap":
        counts: Counter[Key] = Counter()
        first, brightest, coloured, cues = 0, 0, False, np.zeros(3, int)
        for places, colours in parts:
            points = np.empty(len(places), POINT)
            points["place"], points["colour"], points["index"] = places, colours, first + np.arange(len(places))
            first, brightest = first + len(places), max(brightest, int(colours.max(initial=0)))
            # Greys are a scanner's intensities, and one colour all over is none.
            coloured = coloured or bool(np.ptp(colours[:, 1].astype(int) - colours[:, 0]))
            cues += infrared_cues(colours[::7])
            for key, some in _by_bucket(points[(np.abs(places) < _FURTHEST_M).all(axis=1)]):
                counts[key] += len(some)
                if len(counts) > _MOST_BUCKETS:
                    raise OverflightError(_TOO_WIDE)
                with _path(folder, key).open("ab") as stream:
                    some.tofile(stream)
        kept = [key for key in counts if sum(counts[near] for near in _around(key)) > _STRAYS]
        if not kept:
            raise OverflightError("The cloud has too few points, or they lie too far apart. Check its units.")
        lows, highs, spacings_m = zip(*(_survey(np.fromfile(_path(folder, key), POINT)) for key in kept), strict=True)
        low, high = np.min(lows, axis=0), np.max(highs, axis=0)
        if (high - low).max() > MOST_SIDE_M:
            raise OverflightError(_TOO_WIDE)
        spacing_m = float(np.quantile(spacings_m, 0.5, weights=[counts[key] for key in kept], method="inverted_cdf"))
        bits = (16 if brightest > 255 else 8) if coloured else 0
        return cls(folder, frozenset(kept), (*low.tolist(), *high.tolist()), spacing_m, bits, is_infrared(cues))

    def each(self) -> Iterator[Array]:
        return (np.fromfile(_path(self.folder, key), POINT) for key in sorted(self.buckets))

    def under(self, grid: Grid) -> list[Key]:
        west, south, east, north = grid.bounds
        over = Grid.over((west, south + 1e-3, east - 1e-3, north), _BUCKET_M)
        rows, columns = (range(at, at + size) for at, size in zip((over.row, over.column), over.shape, strict=True))
        return [key for key in product(rows, columns) if key in self.buckets]

    def on(self, grid: Grid) -> Array:
        buckets = (np.fromfile(_path(self.folder, key), POINT) for key in self.under(grid))
        return np.concatenate([np.empty(0, POINT), *(each[grid.holds(each["place"])] for each in buckets)])

    def rgb(self, points: Array) -> Array:
        colours = (points["colour"] >> max(self.colour_bits - 8, 0)).astype(np.uint8)
        return from_infrared(colours) if self.infrared else colours


def _path(folder: Path, key: Key) -> Path:
    return folder / f"{key[0]}_{key[1]}.points"


def _around(key: Key) -> Iterator[Key]:
    return ((key[0] + down, key[1] + across) for down, across in product((-1, 0, 1), repeat=2))


def _by_bucket(points: Array) -> Iterator[tuple[Key, Array]]:
    cells = np.ascontiguousarray(np.floor(points["place"][:, 1::-1] / (-_BUCKET_M, _BUCKET_M)), np.int32)
    order = np.argsort(keys := cells.view(np.int64)[:, 0], kind="stable")
    for some in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
        yield (int(cells[some[0], 0]), int(cells[some[0], 1])), points[some]


def _survey(points: Array) -> tuple[Array, Array, float]:
    """Its corners, and its spacing by the usual count in squares of 4 m."""
    xy = points["place"][:, :2]
    low, high = np.array([[axis.min(), axis.max()] for axis in xy.T]).T
    squares = Grid.over((*low, *high), 4.0)
    counts = squares.count(squares.keys(xy))
    return low, high, squares.cell_m / float(np.median(counts[counts > 0])) ** 0.5
