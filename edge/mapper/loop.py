"""The mapper's loop: take in what has arrived, give the workers what matters most, finish when all is quiet."""

import math
import time
from collections import deque

import numpy as np

from edge.ingest.geo import GeoOverrides, geo_warnings
from edge.ingest.intake import admit
from edge.ingest.source import Source
from edge.mapper.drawing import Drawing
from edge.mapper.marks import live_grounding
from edge.mapper.placeholders import placeholder
from edge.mapper.placing import Placing
from edge.mapper.posing import Posing
from edge.mapper.products import Products
from edge.mapper.progress import Progress, Stage
from edge.mapper.report import build_report, refusal
from edge.mapper.roster import Roster, StartOver
from edge.mapper.strain import Strain
from edge.mapper.workers import Workers
from edge.site.folder import Site
from edge.site.store import Photo, Store
from processing.errors import OverflightError
from processing.poses.hints import hint_from
from processing.poses.neighbours import guessed_height_m
from processing.surface.block_file import measured_share

_QUIET_S = (5.0, 12.0)
"""A watched folder's products are written once no photo has come for two usual intervals, within these limits."""
_BEHIND = 3
_ARRIVALS_PER_TURN = 8
_COARSER = "The computer {}, so this map has half its usual resolution. The finished model has it all."


class Loop:
    def __init__(
        self,
        site: Site,
        store: Store,
        workers: Workers,
        source: Source,
        geo: GeoOverrides,
        placing: Placing,
        strain: Strain | None,
    ) -> None:
        self._site, self._store, self._workers, self._source = site, store, workers, source
        self._geo, self._placing, self._strain = geo, placing, strain
        self._posing = Posing(site, store, workers, source.watch or source.paced)
        self._drawing = Drawing(site, store, workers, self._posing.reconstruction, self._on_map)
        self._roster = Roster(site, store)
        self._retagged = False
        self._arrived_s: dict[int, float] = {}
        self._mapped = store.mapped()
        self._arrivals_s: deque[float] = deque(maxlen=8)
        self._concluded = False
        self._products: Products | None = None
        self._products_current = False
        self.refusal: OverflightError | None = None
        self._roster.settle()
        for photo in list(store.photos.values()):
            self._enqueue(photo)

    @property
    def up_to_date(self) -> bool:
        """Everything that has arrived is in the products, or cannot be made into any."""
        return self.refusal is not None or bool(self._store.survey["finished"] and not self._products)

    def progress(self) -> Progress:
        photos, refused = self._store.photos, len(self._store.refusals())
        stage: Stage = "resuming" if self._posing.restoring else "finishing" if self._concluded else "mapping"
        if self.up_to_date or not photos:
            stage = "watching" if self._source.watch else "done" if photos else "mapping"
        unusable = sum(photo.id in self._roster.left_out or photo.fault is not None for photo in photos.values())
        return Progress(
            stage,
            expected=len(photos) + refused + self._source.waiting,
            arrived=len(photos) + refused,
            solved=len(self._mapped if self._posing.restoring else self._drawing.shots),
            mapped=len(self._mapped if self._posing.restoring else self._mapped & self._drawing.shots.keys()),
            skipped=refused + (len(photos) - len(self._drawing.shots) if self._concluded else unusable),
            backlog=self._posing.backlog,
            message=str(self.refusal) if self.refusal and photos else None,
            undrawn=self._drawing.pending,
            strain=self._strain.cause if self._strain else None,
        )

    def turn(self) -> None:
        if self._strain and not (self._concluded or self._posing.restoring):
            self._strain.note(self._posing.backlog, time.monotonic())
            self._drawing.coarse = bool(self._strain.cause)
        for _ in range(_ARRIVALS_PER_TURN):
            self._take_arrival()
        if self._retagged:
            if self._source.overdue:  # The whole card may have been retagged.
                return
            raise StartOver
        self._fill_workers()
        if solved := self._posing.solve():
            if not self._posing.restoring:
                self._drawing.follow_poses()
        elif self._quiet() and self._posing.idle and not self.up_to_date:
            self._finish()
        self._fill_workers()
        self._workers.collect(0 if solved or self._source.overdue else 0.03)
        if self._products and self._products.published:
            self._store.update_survey(finished=int(self._products_current))
            self._products = None

    def _quiet(self) -> bool:
        if self._source.waiting or self._source.exhausted or not self._arrivals_s:
            return not self._source.waiting
        usual_s = np.median(np.diff(self._arrivals_s)) if len(self._arrivals_s) > 1 else math.inf
        return bool(time.monotonic() - self._arrivals_s[-1] > np.clip(2 * usual_s, *_QUIET_S))

    def _take_arrival(self) -> None:
        if (arrival := self._source.take()) is None:
            return
        earlier = dict(self._store.photos)
        photo = admit(self._site, self._store, self._geo, arrival)
        self._arrivals_s.append(time.monotonic())
        self._products_current, self.refusal = False, None
        if photo is None:
            return
        known = earlier.get(photo.id)
        if known and photo.tags != known.tags and not self._retagged:
            self._retagged = True
            self._store.forget_map()
        if known is None:
            self._arrived_s[photo.id] = arrival.arrived_s
            if self._roster.settle():
                self._posing.refresh_hints()
        for candidate in self._roster.to_reconsider(photo) + ([] if known else [photo]):
            self._enqueue(candidate)

    def _enqueue(self, photo: Photo) -> None:
        if not self._roster.accept(photo):
            return
        self._concluded = False
        self._posing.add(photo)
        if photo.id not in self._mapped and not self._store.survey["finished"]:
            previous = self._store.photos.get(photo.id - 1)
            height_m = guessed_height_m(self._posing.reconstruction, hint_from(photo.tags, None))
            shown = placeholder(photo.tags, previous.tags if previous else None, height_m)
            self._store.show_photos({photo.id: {"state": "waiting", **shown}})

    def _on_map(self, photo: int) -> None:
        arrived_s = self._arrived_s.pop(photo, None)
        self._mapped.add(photo)
        timing = {} if arrived_s is None else {"seconds_to_map": time.monotonic() - arrived_s}
        self._store.show_photos({photo: {"state": "mapped", **timing}})

    def _fill_workers(self) -> None:
        """New photos come first. When they queue up, drawing gets a small share, since most of it would be redone."""
        while self._workers.have_room:
            behind = self._posing.backlog >= _BEHIND
            # Blocks must hold still while the products are read from them, and until stored poses are back.
            may_draw = not self._posing.restoring and not self._products
            about_to_move = self._source.exhausted and not self._concluded and not self._source.paced
            if not (
                self._drawing.start_depth()
                or (may_draw and behind and self._drawing.is_due and self._drawing.start_blocks(False))
                or self._posing.start_task()
                or (may_draw and not behind and not about_to_move and self._drawing.start_blocks(self._may_redraw()))
            ):
                return

    def _may_redraw(self) -> bool:
        """Moved blocks get spare workers only, and leave one free for the next photo."""
        return self._concluded or (self._posing.idle and not self._workers.busy)

    def _finish(self) -> None:
        reconstruction = self._posing.reconstruction
        if not self._concluded:
            self._posing.conclude()
            if self._placing.place(reconstruction):
                raise StartOver
            self._drawing.follow_poses(final=True)
            self._concluded = True
            unsolved = reconstruction.shots.keys() - self._drawing.shots.keys()
            self._store.show_photos({photo: {"state": "left out"} for photo in unsolved})
        elif self._drawing.pending or self._products:
            return
        elif not self._drawing.shots or not (frame := self._store.frame):
            self.refusal = refusal(self._store, reconstruction, self._roster.left_out)
        elif not self._drawing.drawn:
            self.refusal = OverflightError(
                "The photos fit together but none looks down at the ground. Point the camera down."
            )
        else:
            warnings = geo_warnings(self._geo, self._source, self._store)
            if self._strain and self._strain.cause:
                warnings.append(_COARSER.format(self._strain.cause))
            if self._drawing.failures:
                warnings.append("Part of the map could not be drawn, and is missing or out of date. Run again.")
            mapped = self._drawing.shots
            share = measured_share(self._site.block(block.name) for block in self._drawing.drawn)
            pictures = self._drawing.pictures()
            grounding = live_grounding(self._store, frame, pictures)
            report = build_report(
                self._store, reconstruction, mapped, self._roster.left_out, warnings, share, grounding
            )
            self._products = Products(self._site, self._workers, frame, self._drawing.drawn, pictures, report)
            self._products_current = True
