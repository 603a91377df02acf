"""A survey's orthophoto and heights as they stand: from blocks while the map grows, and from products after."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from edge.site.folder import Site
from edge.site.viewing import SiteView
from processing.arrays import Array
from processing.files import stamp
from processing.surface.grid import Block
from processing.view.mosaic import Blocks, GeoTiff, Mosaic
from processing.view.surface import Surface

_Value = TypeVar("_Value")
_TRUSTED_S = 1.0
"""For so long, files that look the same are taken to be. A commit shows in the database just after it does on disk."""
_REST = 10
"""What is worked out from a whole map is kept for this many times as long as it took, even if the map has changed."""
_CROWD_LOOKS, _CROWD_S, _HELD_S = 120, 4.0, 8.0
"""So many looks in so short a time are a crowd. It sees a growing map change only so often, and so shares its tiles."""
_WATCHED_S = 1.5 * _HELD_S
"""A change found within so long of the last look is taken to be new. A crowd's looks must count."""


def heights_at(site: Site, lat: ArrayLike, lon: ArrayLike) -> Array:
    """On the newest survey's surface, and NaN where that is unknown."""
    lat, lon = np.broadcast_arrays(np.asarray(lat, float), np.asarray(lon, float))
    if (surface := lookout(site).surface()) is None or not lat.size:
        return np.full(lat.shape, np.nan)
    return surface.heights.at(surface.frame.xy(lat.ravel(), lon.ravel())).reshape(lat.shape)


@dataclass
class _Worked:
    lock: threading.Lock = field(default_factory=threading.Lock)
    basis: Hashable = None
    version: str | None = None
    rested_s: float = 0.0
    value: Any = None


class Lookout:
    """Watches one site for all threads, so that a tile costs no look at the database."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.changed_s: float | None = None
        """When the map was seen to change, by the steady clock."""
        self.settled = False
        self._files = site.database, site.database.with_name(f"{site.database.name}-wal"), site.products / "dsm.tif"
        self._lock = threading.Lock()
        self._stamps: list[tuple[int, ...]] = []
        self._looked_s = self._read_s = 0.0
        self._asked_s: deque[float] = deque(maxlen=_CROWD_LOOKS)
        self._state: tuple[Any, ...] = ()
        self._surface: Surface | None = None
        self._worked: dict[Hashable, _Worked] = {}

    def surface(self) -> Surface | None:
        self._asked_s.append(now_s := time.monotonic())
        crowded = len(self._asked_s) == _CROWD_LOOKS and now_s - self._asked_s[0] < _CROWD_S
        if crowded and not self.settled and now_s - self._read_s < _HELD_S:
            return self._surface
        stamps = [stamp(path) for path in self._files]
        with self._lock:
            if stamps != self._stamps or time.monotonic() - self._looked_s > _TRUSTED_S:
                self._look(stamps)
            return self._surface

    def worked_out(self, name: Hashable, version: str, work: Callable[[], _Value], basis: Hashable = None) -> _Value:
        """The last result of some work on the whole map. It may lag a `version` that grows, but never its `basis`."""
        worked, basis = self._worked.setdefault(name, _Worked()), (basis, self._state[:2])
        with worked.lock:
            due = self.settled or time.monotonic() > worked.rested_s
            if basis != worked.basis or (version != worked.version and due):
                started_s = time.monotonic()
                worked.value, worked.version, worked.basis = work(), version, basis
                worked.rested_s = time.monotonic() + _REST * (time.monotonic() - started_s)
            return worked.value

    def _look(self, stamps: list[tuple[int, ...]]) -> None:
        with closing(SiteView(self.site)) as view:
            survey = view.survey
            state = survey.get("id"), view.frame, survey.get("revision"), survey.get("finished"), stamps[-1]
            if state != self._state:
                self._surface, self._read_s = self._read(view), time.monotonic()
                watched = self._state and time.monotonic() - self._looked_s < _WATCHED_S
                self.changed_s = time.monotonic() if watched else None
        self.settled = not self.site.is_being_mapped() or bool(survey.get("finished"))
        self._state, self._stamps, self._looked_s = state, stamps, time.monotonic()

    def _read(self, view: SiteView) -> Surface | None:
        if view.frame is None:
            return None
        finished = Surface.finished(self.site.products, view.frame)
        if finished and view.survey["finished"]:
            return finished
        by_size: dict[float, dict[Block, tuple[Path, int]]] = {}
        for block, revision in view.revisions().items():
            by_size.setdefault(block.pixel_m, {})[block] = self.site.block(block.name), revision
        if not by_size:
            return None
        layers = [by_size[size] for size in sorted(by_size, key=lambda size: size == view.survey["pixel_m"])]
        ortho: list[Blocks | GeoTiff] = []
        heights: list[Blocks | GeoTiff] = []
        if finished and not all(path.exists() for files in layers for path, _ in files.values()):
            ortho, heights = finished.ortho.parts, finished.heights.parts  # They stand in for a deleted cache.
        identity = view.identity()
        ortho += [Blocks(files, True, identity) for files in layers]
        heights += [Blocks(files, False, identity) for files in layers]
        return Surface(view.frame, Mosaic(ortho, colour=True), Mosaic(heights, colour=False))


@lru_cache(maxsize=16)
def lookout(site: Site) -> Lookout:
    return Lookout(site)
