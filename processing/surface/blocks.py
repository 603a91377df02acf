"""The per-block task, and the file that it writes."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

import cv2
import numpy as np

from processing.arrays import Array
from processing.depth.stereo import View, triangulate
from processing.files import whole_file
from processing.surface.fusion import close_gaps, drape, fuse
from processing.surface.grid import BLOCK_CELLS, BLOCK_PX, INNER, MARGIN_CELLS, PADDED_CELLS, Block
from processing.surface.ortho import draw
from processing.surface.sources import Source

PROBE_CELLS = np.arange(-BLOCK_CELLS // 4, BLOCK_CELLS * 5 // 4 + 1, BLOCK_CELLS // 8)
"""A lattice over a block and its margin, shared with its neighbours, at which the ground's height is guessed."""
THUMBNAIL_PX = 32
_KEPT_CLOUDS = 24
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


@dataclass(frozen=True, eq=False)
class Pair:
    first: View
    second: View
    matches: Path


@dataclass(frozen=True, eq=False)
class BlockJob:
    block: Block
    sources: Sequence[Source]
    pairs: Sequence[Pair]
    guess: Array
    """Heights at `PROBE_CELLS`, from the tie points."""
    out: Path


def make_blocks(jobs: Sequence[BlockJob]) -> None:
    for job in jobs:
        measured = fuse(job.block, map(_cloud, job.pairs))
        colour, shown = draw(job.block, drape(measured, _spread(job.guess)), job.sources)
        with whole_file(job.out) as stream:
            np.savez(
                stream,
                jpeg=cv2.imencode(".jpg", cv2.cvtColor(colour, cv2.COLOR_RGB2BGR), _JPEG)[1],
                thumbnail=cv2.resize(colour, (THUMBNAIL_PX,) * 2, interpolation=cv2.INTER_AREA),
                shown=shown,
                heights=np.where(shown, close_gaps(measured)[INNER], np.nan),
                measured=np.isfinite(measured[INNER]) & shown,
            )


def read_colour(path: Path, side_px: int = BLOCK_PX) -> tuple[Array, Array]:
    """A block's RGB pixels and which of them are on the map, at a side that is a power of two."""
    flags = {
        1: cv2.IMREAD_COLOR,
        2: cv2.IMREAD_REDUCED_COLOR_2,
        4: cv2.IMREAD_REDUCED_COLOR_4,
        8: cv2.IMREAD_REDUCED_COLOR_8,
    }
    with np.load(path) as stored:
        if side_px <= THUMBNAIL_PX:
            colour = cv2.resize(stored["thumbnail"], (side_px, side_px), interpolation=cv2.INTER_AREA)
        elif (decoded := cv2.imdecode(stored["jpeg"], flags[BLOCK_PX // side_px])) is not None:
            colour = cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB)
        shown = cv2.resize(stored["shown"].astype(np.float32), (side_px, side_px), interpolation=cv2.INTER_AREA) > 0.999
    return colour, shown


def read_heights(path: Path) -> tuple[Array, Array]:
    """A block's heights with small gaps closed, and which of them were measured."""
    with np.load(path) as stored:
        return stored["heights"], stored["measured"]


def _spread(guess: Array) -> Array:
    cells = np.arange(PADDED_CELLS) + 0.5 - MARGIN_CELLS
    weights = np.array([np.interp(cells, PROBE_CELLS, unit) for unit in np.eye(len(PROBE_CELLS))])
    return (weights.T @ guess @ weights).astype(np.float32)


_clouds: OrderedDict[tuple[object, ...], Array] = OrderedDict()
_clouds_lock = Lock()


def _cloud(pair: Pair) -> Array:
    """Neighbouring blocks use the same pairs, so a worker keeps the last few for as long as their poses stand."""
    views = [
        (view.camera, view.pose.rotation.tobytes(), view.pose.centre.tobytes()) for view in (pair.first, pair.second)
    ]
    key = (pair.matches, *views)
    with _clouds_lock:
        _clouds[key] = cloud = (
            _clouds.pop(key) if key in _clouds else triangulate(pair.first, pair.second, pair.matches)
        )
        if len(_clouds) > _KEPT_CLOUDS:
            _clouds.popitem(last=False)
    return cloud
