"""The mapper as a process beside the pilot's, on the photos that arrive in the site's own folder."""

import subprocess
import sys
import time

from edge.site.folder import Site

_STARTS = 3
_STARTING_S = 30.0


class MapperProcess:
    def __init__(self, site: Site) -> None:
        self._site, self._starts = site, 0
        self._process: subprocess.Popen[bytes] | None = None
        self.trouble: str | None = None
        self.released = False

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def keep_running(self) -> None:
        if self.running:
            return
        if self._starts == _STARTS:
            self.trouble = "The live map has stopped. The photos are kept: map the site's photos folder after landing."
            return
        self._starts += 1
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "edge.mapper", self._site.root], stdin=subprocess.PIPE
        )

    def release(self) -> None:
        """Let it finish alone. From now until it has, `Site.is_mapped_live` is true."""
        self.released = True
        deadline = time.monotonic() + _STARTING_S
        while self.running and not self._site.is_mapped_live() and time.monotonic() < deadline:
            time.sleep(0.05)
        if self._process and self._process.stdin:
            self._process.stdin.close()
