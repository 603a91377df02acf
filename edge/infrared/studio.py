"""The web server's side of the previews. One process holds the OpenGL context; another prepares days, one at a time."""

import secrets
import threading
from collections import OrderedDict
from contextlib import closing, suppress
from typing import Any

from edge.infrared.request import Ask, Occasion, Shot, progress_file
from edge.site.folder import Site
from edge.worker import Worker
from processing.errors import OverflightError

_MODULE = "edge.infrared.drawing"
_DRAWING_S, _PREPARING_S, _IDLE_S = 120.0, 900.0, 600.0
_NICENESS = 5, 10
_KEPT_SHOTS = 16


class Studio:
    def __init__(self) -> None:
        self._renderer, self._lock = Worker(_MODULE, _NICENESS[0], _IDLE_S, "renderer"), threading.Lock()
        self._shots: OrderedDict[tuple[Site, str], Shot] = OrderedDict()
        self._preparing: Site | None = None
        self._failure: tuple[tuple[Site, Occasion], Exception] | None = None

    def draw(self, site: Site, ask: Ask) -> dict[str, Any]:
        """The `frame`'s id and its facts; or, while it must wait, what is being done and what `share` of that."""
        occasion = ask.occasion.minute
        shot: Shot | None = self._renderer.call(_DRAWING_S, "draw", site.root, ask)
        if not shot:
            return self._prepare(site, occasion)
        with self._lock:
            self._shots[site, name := secrets.token_hex(8)] = shot
            if len(self._shots) > _KEPT_SHOTS:
                self._shots.popitem(last=False)
        return {"frame": name, **shot.facts}

    def shot(self, site: Site, name: str) -> Shot | None:
        return self._shots.get((site, name))

    def _prepare(self, site: Site, occasion: Occasion) -> dict[str, Any]:
        with self._lock:
            if self._failure and self._failure[0] == (site, occasion):
                (_, error), self._failure = self._failure, None
                raise error
            if not self._preparing:
                progress_file(site).unlink(missing_ok=True)
                self._preparing = site
                threading.Thread(target=self._work, args=(site, occasion), daemon=True).start()
            ours = self._preparing == site
        share, doing = "0", "Starting" if ours else "Waiting for another site's preview"
        with suppress(OSError, ValueError):
            share, doing = progress_file(site).read_text().split(" ", 1) if ours else (share, doing)
        return {"frame": None, "doing": doing, "share": float(share)}

    def _work(self, site: Site, occasion: Occasion) -> None:
        try:
            with closing(Worker(_MODULE, _NICENESS[1], role="renderer")) as worker:
                worker.call(_PREPARING_S, "prepare", site.root, occasion)
        except (OverflightError, OSError) as error:
            self._failure = (site, occasion), error
        finally:
            self._preparing = None
