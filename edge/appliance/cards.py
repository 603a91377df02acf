"""Memory cards and USB disks that the system has mounted. They are only read, and a browser names them only by id."""

import hashlib
import os
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil

from edge.appliance.folder import Appliance
from edge.appliance.memo import Memo
from edge.ingest.companions import PICTURES, kind_of
from edge.ingest.source import PHOTOS_SUFFICE
from edge.site.folder import DATABASE
from processing.errors import OverflightError

MOUNTED_UNDER = (Path("/media"), Path("/run/media"), Path("/mnt"))
_MOST_FILES, _MOST_FOLDERS = 100_000, 30


@dataclass(frozen=True)
class Album:
    """A whole card, or one folder of it."""

    card: Path
    folder: Path
    photos: int
    size_bytes: int
    witness: Path
    """One of its photos. A path alone would not show that another card has taken this one's place."""
    witness_bytes: int
    videos: int = 0
    """That would be mapped."""

    @property
    def id(self) -> str:
        return hashlib.sha256(repr(self).encode(errors="replace")).hexdigest()[:16]


def albums(appliance: Appliance) -> dict[Path, list[Album] | None]:
    """For each card: the whole, and then its folders if it has several. None while it is being read."""
    found = {}
    for mount in sorted({Path(partition.mountpoint) for partition in psutil.disk_partitions()}):
        if any(map(mount.is_relative_to, MOUNTED_UNDER)) and not appliance.root.is_relative_to(mount):
            with suppress(OSError):
                stamp = shutil.disk_usage(mount), mount.stat().st_dev, mount.stat().st_mtime_ns
                found[mount] = _albums.latest(mount, stamp, patience_s=0.2)
    return found


def find_album(appliance: Appliance, album_id: str) -> Album:
    for album in (album for card in albums(appliance).values() for album in card or ()):
        if album.id == album_id:
            return album
    raise OverflightError("That card has been taken out, or has changed. Put it in, and choose it again.")


def files_under(folder: Path) -> Iterator[Path]:
    """Those that the mapper would look at, less the sites that a disk may hold."""
    for parent, folders, names in os.walk(folder):
        is_site = DATABASE in names
        folders[:] = [] if is_site else sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not is_site)


def _read_card(card: Path) -> list[Album]:
    """Of a disk with too many files to count, only the folders that were counted whole are offered."""
    files = list(islice(files_under(card), _MOST_FILES + 1))
    sizes: dict[Path, int] = {}
    for path in (path for path in files if kind_of(path.name) in PICTURES):
        with suppress(OSError):
            sizes[path] = path.stat().st_size
    within: dict[Path, list[Path]] = defaultdict(list)
    for path in sizes:
        for folder in path.parents[: len(path.parts) - len(card.parts)]:
            within[folder].append(path)
    folders = sorted({path.parent for path in sizes} - {card}, reverse=True)
    folders = [card, *[each for each in folders if len(within[each]) < len(sizes)][:_MOST_FOLDERS]]
    if len(files) > _MOST_FILES:
        folders = [folder for folder in folders if not files[-1].is_relative_to(folder)]
    return [_album(card, folder, within[folder], sizes) for folder in folders if within[folder]]


def _album(card: Path, folder: Path, pictures: list[Path], sizes: dict[Path, int]) -> Album:
    photos = [path for path in pictures if kind_of(path.name) == "photo"]
    used = photos if len(photos) >= PHOTOS_SUFFICE else pictures
    return Album(
        card, folder, len(photos), sum(map(sizes.__getitem__, used)), used[0], sizes[used[0]], len(used) - len(photos)
    )


_albums = Memo(_read_card, rest_s=1.0)
