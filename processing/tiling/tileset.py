"""A set of tiles, and the one file that stores it."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as BadStream

import cv2
import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import whole_file
from processing.tiling.corners import slots
from processing.tiling.laying import Paving
from processing.tiling.quilting import Quilter

SIZES = 32, 64, 128, 256
DETAIL_M = 0.012
"""Tiles with wider texels are shrunk to this when they serve as detail at eye height."""
ROOM = 1.5
"""A sample is at least this many tiles each way."""
_USUAL_SIZE = 128
_FORMAT = 1
Corners = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class TileSet:
    sample: Array
    labels: Array
    """Each texel's material, as a number."""
    names: tuple[str, ...]
    """Of those materials, if they are known."""
    sources: Array
    """The atlas, as flat indices of the sample: so a texel's material goes wherever its colour does."""
    colours: int
    texel_m: float

    @property
    def size(self) -> int:
        return len(self.sources) // self.colours**2

    def atlas(self, values: Array) -> Array:
        """Of anything that is known for each texel of the sample."""
        return values.reshape(-1, *values.shape[2:])[self.sources]

    def window(self, corners: Corners) -> tuple[slice, slice]:
        """Of one tile in the atlas."""
        top, left = (slots(self.colours)[corners] * self.size).tolist()
        return np.s_[top : top + self.size, left : left + self.size]

    @cached_property
    def paving(self) -> Paving:
        return Paving(self.atlas(self.sample), self.colours, self.texel_m)

    @cached_property
    def detail(self) -> Paving:
        """Its light and dark alone, with a mean of 128, at the scale for eye height."""
        grey = cv2.cvtColor(self.paving.levels[0], cv2.COLOR_RGB2GRAY)
        return Paving(cv2.convertScaleAbs(grey, alpha=128 / (grey.mean() + 1e-6)), self.colours, self.detail_m)

    @property
    def detail_m(self) -> float:
        return min(self.texel_m, DETAIL_M)

    def remade(self, corners: Corners, seed: int) -> "TileSet":
        sources, window = self.sources.copy(), self.window(corners)
        sources[window] = Quilter(self.sample, self.labels, self.size, seed).remade(sources[window])
        return replace(self, sources=sources)

    def save(self, path: Path) -> None:
        with whole_file(path) as stream:
            arrays: dict[str, Any] = {each.name: getattr(self, each.name) for each in fields(self)}
            arrays["sources"] = np.diff(self.sources, prepend=np.int32(0))  # They mostly rise by one, which packs well.
            np.savez_compressed(stream, format=_FORMAT, **arrays)

    @classmethod
    def load(cls, path: Path) -> "TileSet":
        try:
            with np.load(path) as stored:
                if stored["format"] != _FORMAT:
                    raise OverflightError(f"{path} is from a newer Overflight. Update this one, or make new tiles.")
                sources, names = stored["sources"].cumsum(axis=1, dtype=np.int32), tuple(stored["names"].tolist())
                figures = int(stored["colours"]), float(stored["texel_m"])
                return cls(stored["sample"], stored["labels"], names, sources, *figures)
        except (BadZipFile, BadStream, ValueError, KeyError, EOFError) as error:
            raise OverflightError(f"{path} is damaged. Make the ground's tiles again, or move it away.") from error


def chosen_tiles(path: Path) -> TileSet | None:
    """Those that a site's users chose, if they have."""
    return TileSet.load(path) if path.exists() else None


def size_for(sample: Array, size: int | None) -> int:
    """The size that was asked for, or else the usual one or the largest that the sample has room for."""
    height, width = sample.shape[:2]
    fitting = [each for each in SIZES if ROOM * each <= min(height, width)]
    if not fitting or (size and size not in fitting):
        least = size or SIZES[0]
        raise OverflightError(
            f"The sample is too small: it is {width} x {height} pixels, and tiles of {least} need {ROOM * least:.0f} "
            f"each way. Give a larger sample{f', or choose tiles of {fitting[-1]}' if fitting else ''}."
        )
    return size or min(fitting[-1], _USUAL_SIZE)


def make_tiles(
    sample: Array,
    texel_m: float,
    colours: int = 4,
    size: int | None = None,
    labels: Array | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> TileSet:
    labels = np.zeros(sample.shape[:2], np.uint8) if labels is None else labels
    sources = Quilter(sample, labels, size_for(sample, size), 0).atlas(colours, progress)
    return TileSet(sample, labels, (), sources, colours, texel_m)
