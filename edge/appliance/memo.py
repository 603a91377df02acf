"""Answers that are too slow to find during a request."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

_T = TypeVar("_T")


@dataclass
class _Entry(Generic[_T]):
    stamp: object
    finding: Future[_T]
    begun_s: float
    value: _T | None


class Memo(Generic[_T]):
    """Finds something out about a folder in the background, and again when its stamp changes, but `rest_s` apart."""

    def __init__(self, find: Callable[[Path], _T], rest_s: float) -> None:
        self._find, self._rest_s = find, rest_s
        self._entries: dict[Path, _Entry[_T]] = {}
        self._thread = ThreadPoolExecutor(1, find.__name__)

    def latest(self, folder: Path, stamp: object, patience_s: float = 0.0) -> _T | None:
        """None until it is first known, and if the folder cannot be read."""
        entry, now_s = self._entries.get(folder), time.monotonic()
        if entry is None or (stamp != entry.stamp and entry.finding.done() and now_s - entry.begun_s >= self._rest_s):
            former = entry.value if entry else None
            entry = self._entries[folder] = _Entry(stamp, self._thread.submit(self._find, folder), now_s, former)
            wait([entry.finding], patience_s)
        if entry.finding.done():
            entry.value = None if isinstance(entry.finding.exception(), OSError) else entry.finding.result()
        return entry.value
