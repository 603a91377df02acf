"""Which photos and stereo pairs each block should be made from, and whether the one on disk still will do."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.poses.neighbours import footprint
from processing.surface.blocks import PROBE_CELLS
from processing.surface.grid import BLOCK_CELLS, Block, blocks_over
from processing.surface.sources import CONTENDER, Source

PairKey = tuple[int, int]
Record = dict[str, list]
"""What a block was made from, in a form that JSON keeps."""

_ON_BLOCK = (slice(2, -2),) * 2
_CORNERS = np.s_[2 : -2 : BLOCK_CELLS // 16, 2 : -2 : BLOCK_CELLS // 16]
_PAIRS_PER_SPOT = 3
_TIES_PER_PROBE = 16
_GAIN_TOLERANCE = 0.03


class Need(IntEnum):
    NEW_PHOTO = 0
    MOVED = 1


@dataclass(frozen=True, eq=False)
class Recipe:
    sources: list[Source]
    pairs: list[PairKey]
    probes: Array
    """The lattice of `PROBE_CELLS` on the guessed ground."""
    leaders: set[int | PairKey]
    """The photos and pairs that are the best at some spot. The others only blend or vote, and can wait."""

    def record(self, sources: Mapping[int, Source]) -> Record:
        """Enough to tell later how far the block would move: its corners as each photo has them."""
        corners, rows = self.probes[_CORNERS].reshape(-1, 3), []
        for photo in sorted({source.id for source in self.sources}.union(*self.pairs)):
            view, exposure = sources[photo].view, sources[photo].exposure
            in_camera = view.pose.to_camera(corners)
            pixels = view.camera.project(in_camera)
            seen = view.camera.contains(pixels)
            held = np.column_stack([corners, in_camera, np.where(seen[:, None], pixels, -1)])
            rows.append([photo, held.round(4).tolist(), exposure.terms.round(3).tolist()])
        return {
            "photos": [source.id for source in self.sources],
            "pairs": [list(pair) for pair in self.pairs],
            "views": rows,
        }

    def need(self, block: Block, record: Record | None, sources: Mapping[int, Source]) -> Need | None:
        """Why the block made as `record` says must be redone, if it must."""
        if record is None:
            return Need.NEW_PHOTO
        wanted = {source.id for source in self.sources} | set[int | PairKey](self.pairs)
        if lacking := wanted - {*record["photos"], *map(tuple, record["pairs"])}:
            return Need.NEW_PHOTO if lacking & self.leaders else Need.MOVED
        for photo, held, levels in record["views"]:
            if (source := sources.get(photo)) is None or _movement_m(source, np.array(held)) > block.pixel_m:
                return Need.MOVED
            if np.abs(source.exposure.terms - levels).max() > _GAIN_TOLERANCE:
                return Need.MOVED
        return None


def _movement_m(source: Source, held: Array) -> float:
    corners, in_camera, pixels = held[:, :3], held[:, 3:6], held[:, 6:]
    by_lens = source.view.camera.rays(pixels) * np.linalg.norm(in_camera, axis=1, keepdims=True)
    moved = source.view.pose.to_site(np.where(pixels[:, :1] >= 0, by_lens, in_camera))
    return float(np.linalg.norm(moved - corners, axis=1).max())


class Planner:
    """Keeps which photos lie over which blocks, so that a change costs only the blocks under it."""

    def __init__(self, pixel_m: float) -> None:
        self.pixel_m = pixel_m
        self.sources: dict[int, Source] = {}
        self.blocks_of: dict[int, set[Block]] = {}
        self._photos_over: dict[Block, set[int]] = defaultdict(set)
        self._grounds: dict[int, Array] = {}
        self._ties: tuple[KDTree, Array] | None = None

    def put(self, source: Source, ground: Array) -> set[Block]:
        """Add or update a photo, and return the blocks that this touches."""
        touched = self.drop(source.id)
        camera, pose = source.view.camera, source.view.pose
        drops = 1.03 * (pose.centre[2] - np.quantile(ground[:, 2], [0.05, 0.95])).clip(0)
        bounds = pose.centre[:2] + source.reach_heights * drops[0] * np.array([[-1], [1]])
        outlines = [footprint(camera, pose, drop).clip(*bounds) for drop in drops]
        self.sources[source.id], self._grounds[source.id] = source, ground
        self.blocks_of[source.id] = set(blocks_over(np.concatenate(outlines), self.pixel_m))
        for block in self.blocks_of[source.id]:
            self._photos_over[block].add(source.id)
        return touched | self.blocks_of[source.id]

    def drop(self, photo: int) -> set[Block]:
        self._ties = None
        self.sources.pop(photo, None)
        self._grounds.pop(photo, None)
        touched = self.blocks_of.pop(photo, set())
        for block in touched:
            self._photos_over[block].discard(photo)
        return touched

    def recipe(self, block: Block, pairs_of: Mapping[int, Iterable[PairKey]]) -> Recipe | None:
        """None if no photo shows the block."""
        photos = sorted(self._photos_over.get(block, ()))
        if not photos:
            return None
        probes = self._on_ground(block.xy(PROBE_CELLS))
        spots = probes[_ON_BLOCK].reshape(-1, 3)
        quality = {photo: self.sources[photo].look(spots)[1] for photo in photos}
        best = np.max(list(quality.values()), axis=0)
        sources = [self.sources[photo] for photo in photos if (quality[photo] > CONTENDER * best).any()]
        if not sources:
            return None
        leaders = set[int | PairKey](photo for photo in photos if ((quality[photo] == best) & (best > 0)).any())
        pairs = sorted({pair for photo in photos for pair in pairs_of.get(photo, ()) if set(pair) <= quality.keys()})
        if pairs:
            merits = np.array([np.minimum(quality[first], quality[second]) for first, second in pairs])
            least = np.sort(merits, axis=0)[-min(_PAIRS_PER_SPOT, len(pairs))]
            leaders |= {pairs[row] for row in merits.argmax(axis=0)[merits.any(axis=0)]}
            pairs = [pair for pair, merit in zip(pairs, merits, strict=True) if ((merit >= least) & (merit > 0)).any()]
        return Recipe(sources, pairs, probes, leaders)

    def _on_ground(self, xy: Array) -> Array:
        if self._ties is None:
            points = np.concatenate(list(self._grounds.values()))
            self._ties = KDTree(points[:, :2], balanced_tree=False), points[:, 2]
        tree, heights = self._ties
        count = min(_TIES_PER_PROBE, len(heights))
        nearest = np.sort(heights[tree.query(xy, k=range(1, count + 1))[1]], axis=-1)
        return np.dstack([xy, nearest[..., count // 4 : count - count // 4].mean(axis=-1)])
