"""What a survey remembers of each video, so that it is decoded and sent only once, and can be placed later."""

import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path, PurePath

from edge.site.folder import Site
from processing.files import whole_file

_END_BYTES = 32 * 1024


@dataclass(frozen=True)
class Film:
    identity: tuple[int, int]
    """The file's size and checksum."""
    name: str
    seconds: float
    cut_at_s: float | None
    started_s: float
    """A guess from the file's time."""
    frames: list[tuple[float, str]]
    """Each one's time, and its photo's digest."""
    steps: list[list[float]]
    """As `Picked.steps`."""

    def origin(self, time_s: float) -> str:
        minutes, seconds = divmod(round(time_s, 1), 60)
        return f"{self.name}/{PurePath(self.name).stem}_{minutes:02.0f}m{seconds:04.1f}s.jpg"

    def save(self, site: Site) -> None:
        with whole_file(_path(site, site.survey_number, self.identity)) as stream:
            stream.write(json.dumps(asdict(self)).encode())


def checksum_of(path: Path) -> int:
    """The CRC-32 of the first and the last 32 KiB, as static/lib/upload.js has it."""
    with path.open("rb") as stream:
        head = stream.read(_END_BYTES)
        stream.seek(max(path.stat().st_size - _END_BYTES, 0))
        return zlib.crc32(head + stream.read())


def identity_of(video: Path) -> tuple[int, int]:
    return video.stat().st_size, checksum_of(video)


def films_of(site: Site) -> dict[tuple[int, int], Film]:
    """The newest survey's."""
    films = (_read(path) for path in sorted((site.survey / "videos").glob("*.json")))
    return {film.identity: film for film in films}


def survey_with_film(site: Site, identity: tuple[int, int]) -> int | None:
    """One that could not be read to its end does not count, for the cause may have been the card reader."""
    paths = {number: _path(site, number, identity) for number in site.survey_numbers}
    return next((number for number, path in paths.items() if path.exists() and _read(path).cut_at_s is None), None)


def _path(site: Site, survey: int, identity: tuple[int, int]) -> Path:
    return site.survey_folder(survey) / "videos" / f"{identity[0]}-{identity[1]:08x}.json"


def _read(path: Path) -> Film:
    stored = json.loads(path.read_bytes())
    return Film(**stored | {"identity": tuple(stored["identity"])})
