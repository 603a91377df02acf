"""Finding new files in a folder or on a card, and deciding when each is due."""

import math
import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from edge.site.folder import DATABASE
from edge.site.store import FileKey
from processing.errors import BadPhoto
from processing.photos.tags import Tags, read_tags

JPEG_SUFFIXES = {".jpg", ".jpeg", ".jpe"}
VIDEO_SUFFIXES = {".mp4", ".mov", ".m4v", ".mkv", ".avi", ".ts", ".mts"}
OTHER_PICTURES = {".dng", ".tif", ".tiff", ".png", ".heic", ".raw", ".cr2", ".arw", ".nef", *VIDEO_SUFFIXES}
PHOTOS_SUFFICE = 10
"""So many photos are a survey, which a video would only blunt: its frames are smaller, softer and less well placed."""
PASSED_OVER = "a video among photos, which make the better map: to add it, map the video by itself"
_SCAN_EVERY_S = 0.25


@dataclass(frozen=True)
class Arrival:
    path: Path
    key: FileKey
    arrived_s: float
    """On the monotonic clock."""


class Source:
    """Hands out each file once, in the order taken. A watched file is handed out only once it has stopped changing."""

    def __init__(self, folder: Path, seen: Iterable[FileKey], watch: bool = False, pace_s: float | None = None) -> None:
        """`folder` may also be one file."""
        self._only = folder.name if folder.is_file() else None
        self.folder, self.watch, self._pace_s = folder.parent if self._only else folder, watch, pace_s or 0.0
        self._seen = set(seen)
        self.present: set[FileKey] = set()
        self.geo_files: set[Path] = set()
        self._settling: dict[FileKey, float] = {}
        self._queue: deque[Arrival] = deque()
        self._last_due_s = -math.inf
        self._scan()

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @property
    def paced(self) -> bool:
        return self._pace_s > 0

    @property
    def overdue(self) -> bool:
        return bool(self._queue) and self._queue[0].arrived_s <= time.monotonic()

    @property
    def exhausted(self) -> bool:
        return not self.watch and not self._queue

    def stop_watching(self) -> None:
        self.watch = False
        self._scan()

    def take(self) -> Arrival | None:
        if self.watch and time.monotonic() - self._scanned_s > _SCAN_EVERY_S:
            self._scan()
        return self._queue.popleft() if self.overdue else None

    @property
    def photo_count(self) -> int:
        return sum(
            Path(origin).suffix.lower() in JPEG_SUFFIXES and _is_shown(origin) for (origin, *_), _ in self._files()
        )

    def take_videos(self) -> dict[FileKey, Path]:
        """Those that are there now, new or not. `take` will not hand them out."""
        files = sorted(self._files())
        videos = {key: path for key, path in files if path.suffix.lower() in VIDEO_SUFFIXES and _is_shown(key[0])}
        self.present |= videos.keys()
        self._seen |= videos.keys()
        self._queue = deque(arrival for arrival in self._queue if arrival.key not in videos)
        return videos

    def tags(self) -> dict[FileKey, Tags]:
        """Of every readable photo that is there now, new or not."""
        return {key: tags for key, path in self._files() if (tags := _tags(path))}

    def _scan(self) -> None:
        now = time.monotonic()
        files = dict(self._files())
        self.present |= files.keys()
        new = {key: path for key, path in files.items() if key not in self._seen}
        ready = [key for key in new if not self.watch or key in self._settling]
        self._settling = dict.fromkeys(new, now) | {key: self._settling[key] for key in new.keys() & self._settling}
        # Shorter names first puts IMG_9 before IMG_10, and a photo before its copy.
        for key in sorted(ready, key=lambda key: (_taken_s(new[key]), len(key[0]), key)):
            self._seen.add(key)
            self._last_due_s = max(self._settling[key], self._last_due_s + self._pace_s)
            self._queue.append(Arrival(new[key], key, self._last_due_s))
        self._scanned_s = time.monotonic()

    def _files(self) -> Iterator[tuple[FileKey, Path]]:
        for parent, folders, names in [(str(self.folder), [], [self._only])] if self._only else os.walk(self.folder):
            folders[:] = [name for name in folders if name[0] != "." and not Path(parent, name, DATABASE).exists()]
            if DATABASE in names:  # A site, whose cache holds copies of photos.
                folders[:] = [name for name in folders if name not in ("cache", "products")]
            paths = [Path(parent, name) for name in names]
            self.geo_files |= {path for path in paths if path.name.lower() == "geo.txt"}
            jpegs = {path.stem for path in paths if path.suffix.lower() in JPEG_SUFFIXES}
            for path in paths:
                suffix = path.suffix.lower()
                if suffix in JPEG_SUFFIXES or (suffix in OTHER_PICTURES and path.stem not in jpegs):
                    try:
                        status = path.stat()
                    except OSError:
                        continue  # Renamed since the listing.
                    if path.is_file():
                        origin = os.fsencode(path.relative_to(self.folder)).decode(errors="replace")
                        yield (origin, status.st_size, status.st_mtime_ns), path


def _is_shown(origin: str) -> bool:
    return not Path(origin).name.startswith(".")


def _tags(path: Path) -> Tags | None:
    try:
        return read_tags(path)
    except (BadPhoto, OSError):
        return None


def _taken_s(path: Path) -> float:
    return ((tags := _tags(path)) and tags.taken_s) or math.inf


def holds_photos(folder: Path) -> bool:
    """Or videos. `folder` may be one file."""
    names = [folder.name] if folder.is_file() else (name for _, _, names in os.walk(folder) for name in names)
    return any(Path(name).suffix.lower() in JPEG_SUFFIXES | OTHER_PICTURES for name in names)
