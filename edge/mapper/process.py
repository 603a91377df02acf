"""The mapper as a process beside the pilot's, on the photos that arrive in the site's own folder."""

import os
import subprocess
import time

from edge.services.starter import Started, awaits, start
from edge.site.folder import Site

_STARTS = 3
_STARTING_S = 30.0


class MapperProcess:
    def __init__(self, site: Site) -> None:
        self._site, self._starts = site, 0
        self._process: Started | subprocess.Popen[bytes] | None = None
        self._hold: int | None = None
        self.trouble: str | None = None
        self.released = False

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def keep_running(self) -> None:
        if self.running or awaits("mapper"):
            return
        if self._starts == _STARTS:
            self.trouble = "The live map has stopped. The photos are kept: after landing, Finish the map under Photos."
            return
        self._starts += 1
        self._let_go()
        held, self._hold = os.pipe()
        try:
            self._process = start("mapper", "edge.mapper", str(self._site.root.absolute()), stdin=held, stdout=1)
        finally:
            os.close(held)

    def release(self) -> None:
        """Let it finish alone. From now until it has, `Site.is_mapped_live` is true."""
        self.released = True
        deadline = time.monotonic() + _STARTING_S
        while self.running and not self._site.is_mapped_live() and time.monotonic() < deadline:
            time.sleep(0.05)
        self._let_go()

    def _let_go(self) -> None:
        if self._hold is not None:
            os.close(self._hold)
        self._hold = None
