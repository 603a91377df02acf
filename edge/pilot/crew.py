"""The site as the control loop sees it. A thread of its own does whatever touches the disk."""

import math
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from queue import SimpleQueue

from edge.jobs.due import mark_flown
from edge.mapper.heights import mapped_heights, photos_dealt_with
from edge.mapper.process import MapperProcess
from edge.pilot.logbook import Logbook
from edge.pilot.threads import alongside
from edge.site.folder import Site
from mission.flight.crew import Photos
from mission.planning.terrain import Terrain
from processing.errors import OverflightError

_LOOK_EVERY_S = 0.25
_STALLED_S = 60.0
"""With no photo mapped for this long, the surface is given as it stands."""


class SiteCrew:
    def __init__(self, site: Site, photos: Photos, logbook: Logbook) -> None:
        self._site, self.photos, self._logbook = site, photos, logbook
        self._mapper = MapperProcess(site)
        self._asked: SimpleQueue[Future[Terrain | None]] = SimpleQueue()
        self._advance = -1, math.inf
        self.free_mb = self._free_mb()

    @property
    def trouble(self) -> str | None:
        return self._logbook.trouble or self._mapper.trouble

    def surface(self) -> Future[Terrain | None]:
        self._asked.put(future := Future[Terrain | None]())
        return future

    @contextmanager
    def working(self, photos_due: Callable[[], bool], flown: Callable[[], bool]) -> Iterator[None]:
        """The mapper goes on after the end, until it has caught up."""
        try:
            with alongside("crew", partial(self._work, photos_due, flown)):
                yield
        finally:
            self._release_mapper(flown() and photos_due())

    def _release_mapper(self, model_due: bool) -> None:
        if not self._mapper.released:
            self._mapper.release()
            if model_due:
                with suppress(OSError):
                    mark_flown(self._site)

    def _work(self, photos_due: Callable[[], bool], flown: Callable[[], bool], closing: threading.Event) -> None:
        while not closing.wait(_LOOK_EVERY_S):
            with suppress(OSError, sqlite3.Error, OverflightError):  # The logbook tells of a failing disk.
                self.free_mb = self._free_mb()
                if photos_due() and not self._mapper.released:
                    self._mapper.keep_running()
                    if flown() and not self.photos.pending:  # The model need not wait until the link is let go.
                        self._release_mapper(model_due=True)
                if asked := self._asked.qsize():
                    self._answer(asked)

    def _answer(self, asked: int) -> None:
        dealt_with = photos_dealt_with(self._site)
        if dealt_with != self._advance[0]:
            self._advance = dealt_with, time.monotonic()
        behind = self.photos.pending or dealt_with < len(list(self._site.photos.glob("[!.]*")))
        if self._mapper.running and behind and time.monotonic() - self._advance[1] < _STALLED_S:
            return
        surface, self._advance = mapped_heights(self._site), (-1, math.inf)
        for _ in range(asked):
            self._asked.get().set_result(surface)

    def _free_mb(self) -> float:
        return shutil.disk_usage(self._site.root).free / 1e6
