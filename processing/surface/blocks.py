"""The per-block task."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from processing.arrays import Array
from processing.cache import Cache
from processing.depth.stereo import View, spacing_m
from processing.depth.triangulation import triangulate
from processing.surface.block_file import write_block
from processing.surface.fusion import close_gaps, drape, fuse
from processing.surface.grid import BLOCK_CELLS, INNER, MARGIN_CELLS, PADDED_CELLS, Block
from processing.surface.ortho import draw
from processing.surface.sources import Source

PROBE_CELLS = np.arange(-BLOCK_CELLS // 4, BLOCK_CELLS * 5 // 4 + 1, BLOCK_CELLS // 8)
"""A lattice over a block and its margin, shared with its neighbours, at which the ground's height is guessed."""
_LEAST_STEEPNESS = 0.45, 0.6
"""Of sharp and of rough matches. Further out in an oblique photo, many matches are false."""
_clouds = Cache[tuple[Array, Array]](80 << 20, lambda cloud: cloud[0].nbytes + cloud[1].nbytes)


class Pair(NamedTuple):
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
        middle = np.append(job.block.xy(np.array([BLOCK_CELLS / 2])), job.guess.mean())
        spacings_m = [spacing_m(pair.first, middle) for pair in job.pairs]
        measured, solid = fuse(job.block, [_cloud(pair) for pair in job.pairs], spacings_m)
        colour, shown = draw(job.block, drape(solid, _spread(job.guess)), job.sources)
        write_block(job.out, colour, shown, close_gaps(measured)[INNER], np.isfinite(measured[INNER]))


def _spread(guess: Array) -> Array:
    cells = np.arange(PADDED_CELLS) + 0.5 - MARGIN_CELLS
    weights = np.array([np.interp(cells, PROBE_CELLS, unit) for unit in np.eye(len(PROBE_CELLS))])
    return (weights.T @ guess @ weights).astype(np.float32)


def _cloud(pair: Pair) -> tuple[Array, Array]:
    """Neighbouring blocks use the same pairs, so a worker keeps the last few for as long as their poses stand."""
    views = [
        (view.camera, view.pose.rotation.tobytes(), view.pose.centre.tobytes()) for view in (pair.first, pair.second)
    ]
    return _clouds.get((pair.matches, *views), lambda: triangulate(*pair, _LEAST_STEEPNESS))
