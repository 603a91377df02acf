"""The appliance's maps: adding, listing and deleting them, and seeing that each gets cut."""

import re
import secrets
import shutil
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from edge.appliance.folder import Appliance
from edge.maps import preparing
from edge.maps.entry import Dem, Entry, MapFolder
from edge.worker import Worker
from mission.formats.outlines import tidy_name
from processing.errors import OverflightError
from processing.files import sync

MOST_MAPS = 50
_LOOK_S, _CUT_S = 30.0, 3 * 3600.0
_queued: set[MapFolder] = set()
_queue_lock, _cutting = threading.Lock(), threading.Lock()


def add_map(appliance: Appliance, file: Path, name: str, worker: Worker) -> Entry:
    """Takes the file away, whether or not it is a map. `worker` is where GDAL first opens it."""
    name, map_id = tidy_name(name) or "The file", secrets.token_hex(6)
    staged = MapFolder(_root(appliance) / f".{map_id}")
    try:
        if len(entries(appliance)) >= MOST_MAPS:
            raise OverflightError(f"{MOST_MAPS} maps are loaded already. Delete one first.")
        staged.root.mkdir(parents=True)
        # Alone in its folder and under our name, it has no neighbours for GDAL to open.
        source = staged.source(kind := preparing.source_kind(file, name))
        shutil.move(file, source)
        entry = worker.call(_LOOK_S, preparing.look_at, source, kind, name)
        sync(source)
        staged.write(entry := entry.model_copy(update={"id": map_id, "name": name}))
        staged.root.rename(_root(appliance) / map_id)
    finally:
        file.unlink(missing_ok=True)
        shutil.rmtree(staged.root, ignore_errors=True)
    _queue(MapFolder(_root(appliance) / map_id))
    return entry


def delete_map(folder: MapFolder) -> None:
    """A cutter that is at work on it stops when it next reports its progress."""
    shutil.rmtree(folder.root.rename(folder.root.with_name(f".{folder.root.name}")))


def find_map(appliance: Appliance, map_id: str) -> MapFolder | None:
    path = _root(appliance) / map_id
    return MapFolder(path) if re.fullmatch(r"[0-9a-f]{12}", map_id) and path.is_dir() else None


def entries(appliance: Appliance) -> list[Entry]:
    """In the order in which they are drawn: DEMs under basemaps, and fine ones over coarse."""
    found = []
    for path in _root(appliance).glob("[!.]*"):
        with suppress(FileNotFoundError, NotADirectoryError, ValidationError):
            found.append(MapFolder(path).read())
    return sorted(found, key=lambda entry: (entry.kind == "basemap", -entry.pixel_m, entry.id))


def listing(appliance: Appliance) -> list[dict[str, Any]]:
    """Also takes up any cutting that a restart broke off."""
    rows = []
    for entry in entries(appliance):
        folder, progress, size = MapFolder(_root(appliance) / entry.id), 0.0, 0
        if not (entry.ready or entry.error):
            _queue(folder)
            with suppress(FileNotFoundError, ValueError):
                progress = float(folder.progress.read_text())
        with suppress(FileNotFoundError):
            size = sum(path.stat().st_size for path in folder.root.iterdir())
        rows.append(entry.model_dump(exclude={"format"}) | {"progress": 1 if entry.ready else progress, "bytes": size})
    return rows


def dems(appliance: Appliance) -> list[Dem]:
    """Finest first."""
    found = []
    for entry in reversed(entries(appliance)):
        if entry.kind == "dem" and entry.ready:
            folder = MapFolder(_root(appliance) / entry.id)
            path = folder.coarse if folder.coarse.exists() else folder.source(entry.source)
            found.append(Dem(entry.id, entry.name, path, entry.bounds))
    return found


def _root(appliance: Appliance) -> Path:
    return appliance.root / "maps"


def _queue(folder: MapFolder) -> None:
    with _queue_lock:
        if folder not in _queued:
            _queued.add(folder)
            threading.Thread(target=_cut, args=(folder,), name="cutter", daemon=True).start()


def _cut(folder: MapFolder) -> None:
    with _cutting, closing(Worker(preparing.__name__, niceness=10)) as worker, suppress(OSError):
        entry, error = folder.read(), None
        try:
            worker.call(_CUT_S, preparing.prepare, folder, entry)
        except OverflightError as refusal:
            error = str(refusal)
        except OSError as trouble:
            error = f"The disk failed ({trouble.strerror or trouble}). Make room, and load it again."
        if not folder.root.exists():
            return
        if error:
            folder.tiles.unlink(missing_ok=True)
            folder.source(entry.source).unlink(missing_ok=True)
        folder.write(entry.model_copy(update={"ready": not error, "error": error}))
        folder.progress.unlink(missing_ok=True)
        if entry.kind == "basemap":
            folder.source(entry.source).unlink(missing_ok=True)
