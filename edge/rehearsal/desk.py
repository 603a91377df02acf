"""The web server's side of a rehearsal. A process of its own does the work."""

import hashlib
import json
import threading
from collections import defaultdict
from datetime import date
from pathlib import Path
from typing import Any

from edge.appliance.folder import Appliance
from edge.export.serving import dem_for
from edge.rehearsal.squad import Squad
from edge.site.folder import Site
from edge.site.map_state import placed_frame, require_scene
from edge.worker import Worker
from processing.analysis.bearings import Compass
from processing.files import stamp

_LIMIT_S, _PACKING_S, _IDLE_S = 60.0, 600.0, 900.0
_PACK_FORMAT = 2
"""Raised whenever a pack's content changes, so that no older one is used."""


class Desk:
    def __init__(self) -> None:
        self.squads: dict[Site, Squad] = defaultdict(Squad)
        self._worker, self._packing = Worker("edge.rehearsal.answers", 5, _IDLE_S), threading.Lock()

    def ask(self, question: str, *arguments: Any) -> dict[str, Any]:
        return self._worker.call(_LIMIT_S, question, *arguments)

    def index(self, appliance: Appliance, site: Site) -> dict[str, Any] | None:
        """That of its pack, which is made if need be. None while another phone's request is making one."""
        require_scene(site)
        frame, dem = placed_frame(site), dem_for(appliance, site)
        sources = _PACK_FORMAT, stamp(site.products / "scene.glb"), stamp(site.ground_tiles), dem
        version = hashlib.sha256(repr(sources).encode()).hexdigest()[:12]
        self._worker.warm()
        if not (folder := packs_of(site) / version).exists():
            if not self._packing.acquire(blocking=False):
                return None
            try:
                self._worker.call(_PACKING_S, "pack", site.root, dem, folder)
            finally:
                self._packing.release()
        lon, lat = frame.lon_lat([0, 0]).tolist()
        norths = {"north_deg": frame.true_north_deg(), "magnetism": vars(Compass(date.today()).at(lat, lon))}
        return json.loads((folder / "index.json").read_bytes()) | {"version": version} | vars(frame) | norths


def packs_of(site: Site) -> Path:
    return site.cache / "rehearsal"
