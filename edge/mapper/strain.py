"""When a flight's mapper gives up resolution. It does so once, and for the rest of its run."""

import math

from edge.health.machine import hottest_c
from edge.settings import settings_or_defaults

_BACKLOG, _FOR_S, _LOOK_EVERY_S = 20, 20.0, 2.0


class Strain:
    def __init__(self) -> None:
        self.cause: str | None = None
        self._hot_c, self._due_s, self._since_s = settings_or_defaults().hot_c, 0.0, math.inf

    def note(self, backlog: int, now_s: float) -> None:
        if self.cause or now_s < self._due_s:
            return
        cause = "is hot" if (hottest_c() or 0) >= self._hot_c else "fell behind" if backlog >= _BACKLOG else None
        self._due_s, self._since_s = now_s + _LOOK_EVERY_S, min(self._since_s, now_s) if cause else math.inf
        if now_s - self._since_s >= _FOR_S:
            self.cause = cause
