"""The second half of mapping: dense matches for each solved photo, then the blocks under it."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from edge.mapper.workers import Workers
from edge.site.folder import Site
from edge.site.pictures import picture_of
from edge.site.store import Store
from processing.arrays import Array
from processing.depth.partners import choose_partners
from processing.depth.stereo import View, match_densely
from processing.poses.neighbours import on_site
from processing.poses.picture import Picture
from processing.poses.reconstruction import Reconstruction, Shot
from processing.surface.blocks import BlockJob, Pair, make_blocks
from processing.surface.exposure import Exposure, level_all, level_one
from processing.surface.grid import Block
from processing.surface.overview import REACH_HEIGHTS
from processing.surface.planning import Need, PairKey, Planner, Recipe, Record
from processing.surface.resolution import choose_pixel_sizes
from processing.surface.sources import USUAL_REACH_HEIGHTS, Source

_BLOCKS_PER_TASK = 6
_LEAST_SHARE = 0.25
"""Of one worker's time, with its waits: enough that the map is seen to grow while photos queue up."""
_GROWTH_BETWEEN_LEVELLINGS = 1.25
_LOOSE_PIECE_TRUST = 0.3
_OBLIQUE_TRUST = 0.4
"""Walls smear over the ground behind them, which is worse than a high photo's coarser pixels."""

log = logging.getLogger(__name__)


class Drawing:
    def __init__(
        self, site: Site, store: Store, workers: Workers, reconstruction: Reconstruction, on_map: Callable[[int], None]
    ) -> None:
        self._site, self._store, self._workers = site, store, workers
        self._reconstruction, self._on_map = reconstruction, on_map
        # A block whose file is gone keeps its row, by which viewers find that part of the map in ortho.tif.
        self._records = {
            block: record if site.block(block.name).exists() else None for block, record in store.blocks().items()
        }
        self.shots: dict[int, Shot] = {}
        self.failures, self.coarse = 0, False
        self._rested_s = 0.0
        pixel_m = store.survey["pixel_m"] or 0.0
        self._planners = {pixel_m: Planner(pixel_m)}
        """By their pixel's size: the map's own, and perhaps an overview's."""
        self._in_overview: set[int] = set()
        self._exposures: dict[int, Exposure] = {}
        self._size_when_levelled = 0

        self._pairs_of: dict[int, set[PairKey]] = defaultdict(set)
        self._partners: dict[int, set[int]] = defaultdict(set)
        self._pairs_wanted: dict[PairKey, tuple[View, View, Array]] = {}
        self._pairs_running: set[PairKey] = set()
        for first, second in site.depth_pairs():
            self._pair_up(first, second)
            self._pairs_of[first].add((first, second))

        self._gained: dict[Block, None] = {}
        self._shifted: set[Block] = set(self._records)
        """Blocks to look at again: under a new photo or pair, in order of arrival; and under a changed one."""
        self._blocks_running: set[Block] = set()
        self._owed: dict[int, set[Block]] = {}

    @property
    def pending(self) -> int:
        return (
            len(self._gained.keys() | self._shifted | self._blocks_running)
            + len(self._pairs_wanted)
            + len(self._pairs_running)
        )

    @property
    def is_due(self) -> bool:
        """Since its last batch began, it has had no more than its least share of the time."""
        return not self._blocks_running and time.monotonic() > self._rested_s

    @property
    def drawn(self) -> list[Block]:
        return [block for block, record in self._records.items() if record]

    def pictures(self) -> list[Picture]:
        return [
            picture_of(self._site, self._store.photos[photo], shot, self._exposures[photo])
            for photo, shot in self.shots.items()
        ]

    def follow_poses(self, final: bool = False) -> None:
        """Catch up with the solver."""
        earlier, self.shots = self.shots, {shot.id: shot for shot in on_site(self._reconstruction)}
        for photo in earlier.keys() - self.shots.keys():
            for planner in self._planners.values():
                self._shifted |= planner.drop(photo)
            self._owed.pop(photo, None)
        if not self.shots:
            return
        if final or len(self.shots) >= _GROWTH_BETWEEN_LEVELLINGS * self._size_when_levelled:
            self._exposures = level_all(self._reconstruction, list(self.shots.values()))
            self._size_when_levelled = len(self.shots)
        for photo, shot in self.shots.items():
            if photo not in self._exposures:
                self._exposures[photo] = level_one(self._reconstruction, shot, self._exposures)
            new = photo not in earlier and not self._pairs_of[photo]
            if new or final:
                taken = [self.shots[other] for other in self._partners[photo] if other in self.shots]
                for partner in choose_partners(self._reconstruction, shot, taken, thorough=not new):
                    self._pair_up(photo, partner.id)
                    ties = np.vstack([shot.ground, partner.ground])
                    self._pairs_wanted[photo, partner.id] = self._view(shot), self._view(partner), ties
        self._choose_pixel_sizes(final)
        self._update_planner()

    def start_depth(self) -> bool:
        if not self._pairs_wanted:
            return False
        arguments = self._pairs_wanted.pop(pair := next(iter(self._pairs_wanted)))
        if set(pair) <= self.shots.keys():
            self._pairs_running.add(pair)
            self._workers.submit(partial(self._pair_matched, pair), match_densely, *arguments, self._site.depth(*pair))
        else:
            self._update_planner()
        return True

    def start_blocks(self, also_moved: bool) -> bool:
        """Start a batch of blocks that have gained a photo or, failing those and if asked, that have moved."""
        batch = self._batch(list(self._gained), Need.NEW_PHOTO)
        if not batch and also_moved:
            # Squares of blocks share photos, which a worker then has in memory.
            batch = self._batch(
                sorted(self._shifted, key=lambda b: (b.row // 3, b.column * (-1) ** (b.row // 3), b.row)), Need.MOVED
            )
        if batch:
            self._blocks_running |= batch.keys()
            records = {block: recipe.record(self._planners[block.pixel_m].sources) for block, recipe in batch.items()}
            jobs = [self._job(block, recipe) for block, recipe in batch.items()]
            self._workers.submit(partial(self._drawn, records, list(self._owed), time.monotonic()), make_blocks, jobs)
        return bool(batch)

    def _pair_up(self, first: int, second: int) -> None:
        self._partners[first].add(second)
        self._partners[second].add(first)

    def _view(self, shot: Shot) -> View:
        return View(self._site.prepared(shot.id).grey, shot.camera, shot.pose)

    def _pair_matched(self, pair: PairKey, error: Exception | None) -> None:
        self._pairs_running.remove(pair)
        if error:
            log.warning("%s gave no depth: %r", self._store.photos[pair[0]].name, error)
        else:
            self._pairs_of[pair[0]].add(pair)
            for planner in self._planners.values():
                first, second = (planner.blocks_of.get(photo, set()) for photo in pair)
                self._shifted |= first & second
        self._update_planner()

    def _choose_pixel_sizes(self, final: bool) -> None:
        former_m, photos = list(self._planners), self._store.photos
        sides_px = {shot: max(photos[n].tags.width, photos[n].tags.height) for n, shot in self.shots.items()}
        overview_m = former_m[1:] or [max((block.pixel_m for block in self._records), default=0)]
        wanted_m, self._in_overview = choose_pixel_sizes(sides_px, [former_m[0], *overview_m], self.coarse, final)
        if wanted_m != former_m:
            self._planners = {size: self._planners.get(size) or Planner(size) for size in wanted_m}
            self._store.update_survey(pixel_m=wanted_m[0])
            self._gained = {block: None for block in self._gained if block.pixel_m in self._planners}
            self._shifted = set(self._records)

    def _update_planner(self) -> None:
        without_depth = {photo for pair in (*self._pairs_wanted, *self._pairs_running) for photo in pair}
        main, planners = next(iter(self._reconstruction.pieces), None), list(self._planners.values())
        for photo, shot in self.shots.items():
            planner, exposure, down = planners[photo in self._in_overview], self._exposures[photo], shot.pose.looks_down
            for other in (each for each in planners if each is not planner and photo in each.sources):
                self._shifted |= other.drop(photo)
            trust = (1.0 if shot.piece is main else _LOOSE_PIECE_TRUST) * (1.0 if down else _OBLIQUE_TRUST)
            reach = REACH_HEIGHTS if down and planner is not planners[-1] else USUAL_REACH_HEIGHTS
            known = planner.sources.get(photo)
            then = known and (known.view.pose, known.view.camera, known.exposure, known.trust, known.reach_heights)
            same = then == (shot.pose, shot.camera, exposure, trust, reach)
            if same or not shot.solved or (not known and photo in without_depth):
                continue
            files = self._site.prepared(photo)
            source = Source(photo, self._view(shot), files.tiles, files.tone, exposure, trust, reach)
            touched = planner.put(source, shot.ground)
            if known:
                self._shifted |= touched
            else:
                self._gained |= dict.fromkeys(sorted(touched))
                self._owed[photo] = set(touched)

    def _batch(self, blocks: Iterable[Block], least: Need) -> dict[Block, Recipe]:
        batch: dict[Block, Recipe] = {}
        settled, gone = set(), []
        for block in blocks:
            planner = self._planners.get(block.pixel_m)
            # Blocks of a former size stay on show until the new ones are all drawn.
            if block in self._blocks_running or (not planner and (self._gained or self._blocks_running)):
                continue
            self._gained.pop(block, None)
            recipe = planner.recipe(block, self._pairs_of) if planner else None
            need = recipe.need(block, self._records.get(block), planner.sources) if planner and recipe else None
            if recipe and need is not None and need <= least:
                batch[block] = recipe
            else:
                settled.add(block)
                gone += [block] if recipe is None and block in self._records else []
            if need is not None and need > least:
                self._shifted.add(block)
            else:
                self._shifted.discard(block)
            if len(batch) == _BLOCKS_PER_TASK:
                break
        if gone:
            self._store.save_blocks(dict.fromkeys(gone))
        for block in gone:
            del self._records[block]
            self._site.block(block.name).unlink(missing_ok=True)
        self._pay(settled, list(self._owed))
        return batch

    def _job(self, block: Block, recipe: Recipe) -> BlockJob:
        sources = self._planners[block.pixel_m].sources
        pairs = [
            Pair(sources[first].view, sources[second].view, self._site.depth(first, second))
            for first, second in recipe.pairs
        ]
        return BlockJob(block, recipe.sources, pairs, recipe.probes[..., 2], self._site.block(block.name))

    def _drawn(
        self, records: dict[Block, Record], photos: list[int], started_s: float, error: Exception | None
    ) -> None:
        self._blocks_running -= records.keys()
        self._rested_s = started_s + (time.monotonic() - started_s) / _LEAST_SHARE
        if error:
            log.warning("Part of the map could not be drawn: %r", error)
            self.failures += 1
        else:
            self._records |= records
            self._store.save_blocks(records)
            self._shifted |= {block for block in records if block.pixel_m not in self._planners}
        self._pay(set(records), photos)

    def _pay(self, blocks: set[Block], photos: list[int]) -> None:
        """A photo is on the map once every block under it has been drawn with it, or has no use for it."""
        for photo in photos:
            if photo in self._owed:
                self._owed[photo] -= blocks
                if not self._owed[photo]:
                    del self._owed[photo]
                    self._on_map(photo)
