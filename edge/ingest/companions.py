"""The files that may come with photos: their positions, surveyed points, telemetry logs and subtitles."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

from edge.ingest.source import JPEG_SUFFIXES, VIDEO_SUFFIXES
from processing.errors import OverflightError

Kind = Literal["photo", "video", "geo.txt", "gcp_list.txt", "log", "subtitles"]
PICTURES: tuple[Kind, ...] = ("photo", "video")


def kind_of(name: str) -> Kind | None:
    """None for a file that mapping has no use for."""
    path = PurePath(name.lower())
    if path.name.startswith("."):
        return None
    if path.suffix in JPEG_SUFFIXES:
        return "photo"
    if path.suffix in VIDEO_SUFFIXES:
        return "video"
    by_name: dict[str, Kind] = {"geo.txt": "geo.txt", "gcp_list.txt": "gcp_list.txt"}
    by_suffix: dict[str, Kind] = {".tlog": "log", ".srt": "subtitles"}
    return by_suffix.get(path.suffix) or by_name.get(path.name)


@dataclass(frozen=True)
class Companions:
    geo: Path | None
    gcp: Path | None
    logs: tuple[Path, ...]
    subtitles: tuple[Path, ...]

    @classmethod
    def among(cls, paths: Iterable[Path]) -> "Companions":
        kinds = {path: kind_of(path.name) for path in paths}
        geo, gcp, logs, subtitles = (
            sorted(path for path in kinds if kinds[path] == kind)
            for kind in ("geo.txt", "gcp_list.txt", "log", "subtitles")
        )
        for several in (geo, gcp):
            if len(several) > 1:
                raise OverflightError(
                    f"There are {len(several)} files called {several[0].name}. Add each one's folder by itself."
                )
        return cls(next(iter(geo), None), next(iter(gcp), None), tuple(logs), tuple(subtitles))
