"""Exports and the horizon for the web app: each is made in a process of its own, and kept in the site's cache."""

import hashlib
import shutil
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from edge.appliance.folder import Appliance
from edge.appliance.space import require_room
from edge.export.catalogue import FORMATS
from edge.maps.library import dems
from edge.site.folder import Site
from edge.site.viewing import SiteView
from edge.worker import Worker
from processing.errors import OverflightError
from processing.files import stamp

_LIMIT_S, _NICENESS = 1800.0, 10
_turn = threading.Lock()
_MAKER = "edge.export.making"


def dem_for(appliance: Appliance, site: Site) -> Path | None:
    """The finest that reaches a kilometre beyond the site on every side, or else the finest that is under it."""
    with closing(SiteView(site)) as view:
        frame = view.frame
    if not (frame and site.has_scene()) or site.is_unplaced():
        return None
    for reach_m in (1000, 0):
        places = frame.lon_lat([(-reach_m, -reach_m), (reach_m, reach_m)])[:, ::-1].tolist()
        for dem in dems(appliance):
            if all(dem.touches([place]) for place in places):
                return dem.path
    return None


def prepare(appliance: Appliance, site: Site, name: str, mesh: bool, tile_url: str | None) -> tuple[Path, list[str]]:
    """The file, and its notes. Only the newest of each format is kept."""
    form = FORMATS[name]
    choices = {"mesh": mesh, "dem": dem_for(appliance, site), "tile_url": tile_url}
    choices = {key: value for key, value in choices.items() if key in form.options}
    kept = (site.root / each for each in (("products", "photos", "surveys") if name == "site" else ("products",)))
    require_room(site.root, 2 * sum(path.stat().st_size for each in kept for path in each.rglob("*") if path.is_file()))
    return _made(site, name, lambda worker, folder: worker.call(_LIMIT_S, "export", site.root, name, folder, choices))


def horizon_file(appliance: Appliance, site: Site) -> Path | None:
    if not (dem := dem_for(appliance, site)):
        return None
    version = hashlib.sha256(repr((stamp(site.products / "dtm.tif"), dem)).encode()).hexdigest()[:12]
    path = site.cache / "exports" / "horizon" / f"{version}.glb"
    if not path.exists():
        _made(site, "horizon", lambda worker, _: worker.call(_LIMIT_S, "horizon", site.root, dem, path), path)
    return path


def _made(site: Site, name: str, make: Callable[[Worker, Path], Any], unless: Path | None = None) -> Any:
    if not _turn.acquire(timeout=20):
        raise OverflightError("Another export is being made. Try again in a minute.")
    try:
        if unless and unless.exists():
            return None
        shutil.rmtree(folder := site.cache / "exports" / name, ignore_errors=True)
        folder.mkdir(parents=True)
        with closing(Worker(_MAKER, _NICENESS)) as worker:
            return make(worker, folder)
    finally:
        _turn.release()
