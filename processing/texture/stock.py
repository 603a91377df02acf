"""All that painting draws on: the mesh's chunks and the levelled photos, and which of them bear on a square."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.mesh.chunk import Chunk, Meshed
from processing.poses.picture import Picture
from processing.surface.grid import Block
from processing.tasks import Run
from processing.texture.levelling import level_view
from processing.texture.views import View, prepare_view

_LEVELLED_AGAINST = 24


@dataclass(frozen=True, eq=False)
class Stock:
    chunks: list[Path]
    boxes: Array
    """Each chunk's low and high corner."""
    views: list[View]
    views_of: list[list[int]]
    """For each chunk, the views that have some of it in their frame."""

    def near(self, square: Block, margin_m: float = 0.0) -> tuple[list[Path], list[View]]:
        low = np.array([square.west, square.north - square.side_m]) - margin_m
        high = low + square.side_m + 2 * margin_m
        under = np.flatnonzero(((self.boxes[:, 0, :2] < high) & (self.boxes[:, 1, :2] > low)).all(axis=1)).tolist()
        views = sorted({view for chunk in under for view in self.views_of[chunk]})
        return [self.chunks[chunk] for chunk in under], [self.views[view] for view in views]


def take_stock(pictures: Sequence[Picture], meshed: Meshed, cache: Path, run: Run) -> Stock:
    measured = {path: _box(path) for _, path in sorted(meshed.items())}
    chunks = [path for path, box in measured.items() if box is not None]
    boxes = np.array([measured[path] for path in chunks], float).reshape(-1, 2, 3)
    views = [View(picture, cache / "views") for picture in pictures]
    faced = [np.flatnonzero(view.faces(boxes)).tolist() for view in views]
    calls = [(view, [chunks[chunk] for chunk in each]) for view, each in zip(views, faced, strict=True)]
    framed = [list(each) for each in map(compress, faced, run("Finding what each photo sees", prepare_view, calls))]
    if not any(framed):
        raise OverflightError("No photo shows the model's surface. Fly again with more overlap between photos.")
    views_of: list[list[int]] = [[] for _ in chunks]
    for index, each in enumerate(framed):
        for chunk in each:
            views_of[chunk].append(index)
    rivals = [[views[other] for other in _overlapping(index, framed, views_of)] for index in range(len(views))]
    run("Levelling colours", level_view, list(zip(views, rivals, strict=True)))
    return Stock(chunks, boxes, views, views_of)


def _box(path: Path) -> Array | None:
    chunk = Chunk.load(path)
    return np.array([chunk.vertices.min(axis=0), chunk.vertices.max(axis=0)]) if len(chunk.faces) else None


def _overlapping(view: int, framed: list[list[int]], views_of: list[list[int]]) -> list[int]:
    """The views whose ground is most nearly its own."""
    shared = Counter(other for chunk in framed[view] for other in views_of[chunk] if other != view)
    likeness = {other: count / (len(framed[view]) + len(framed[other]) - count) for other, count in shared.items()}
    return sorted(likeness, key=lambda other: -likeness[other])[:_LEVELLED_AGAINST]
