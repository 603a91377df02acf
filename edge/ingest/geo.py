"""Applying the rows of geo.txt to the photos that they name, and a log's positions to the rest."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path, PurePosixPath

from edge.ingest.geotags import Geotags
from edge.ingest.source import Source
from edge.site.store import Photo, Store
from processing.errors import OverflightError
from processing.geo.frame import apart_m
from processing.geo.textfiles import GeoRow, read_geo

_FAR_M = 5000


def _parts(name: str) -> tuple[str, ...]:
    """Letter case, Windows separators and the photo's suffix are all things that users type differently."""
    path = PurePosixPath(unicodedata.normalize("NFC", name).casefold().replace("\\", "/"))
    return (*path.parent.parts, path.stem if path.suffix in (".jpg", ".jpeg") else path.name)


def photos_named(name: str, photos: Iterable[Photo]) -> list[Photo]:
    """The photos that a row's name can mean: it and their path must agree for as far back as both go."""
    wanted = _parts(name)[::-1]
    return [photo for photo in photos if all(a == b for a, b in zip(wanted, _parts(photo.origin)[::-1], strict=False))]


def find_geo_file(photos: Path) -> Path | None:
    """geo.txt among the photos, or beside a folder called images, where OpenDroneMap has it."""
    if photos.is_file():
        return None
    folders = [photos, photos.resolve().parent] if photos.resolve().name.lower() == "images" else [photos]
    return next(
        (path for folder in folders for path in sorted(folder.iterdir()) if path.name.lower() == "geo.txt"), None
    )


class GeoOverrides:
    def __init__(self, path: Path | None) -> None:
        self.path, self._file = path, path.name if path else ""
        self.logged = Geotags()
        self.notes: list[str] = []
        """Warnings about the videos."""
        self._rows: dict[str, list[GeoRow]] = defaultdict(list)
        for row in read_geo(path) if path else []:
            namesakes = self._rows[_parts(row.photo)[-1]]
            twin = next((other for other in namesakes if _parts(other.photo) == _parts(row.photo)), None)
            if twin and replace(twin, line=row.line, photo=row.photo) != row:
                raise OverflightError(
                    f"Lines {twin.line} and {row.line} of {path} give different positions for {row.photo}. "
                    "Delete one, or put each photo's folder before its name."
                )
            namesakes += [] if twin else [row]

    def names(self, origin: str) -> bool:
        return _parts(origin)[-1] in self._rows

    def applied_to(self, photo: Photo) -> Photo:
        """A photo that no row names keeps what an earlier file gave it. A made-up place gives way to a real tag."""
        rows = [row for row in self._rows.get(_parts(photo.origin)[-1], []) if photos_named(row.photo, [photo])]
        if not rows or (rows[0].lat, rows[0].lon) == (0, 0):
            outdated = photo.tags.placed_by and photo.own_tags.lat is not None
            return replace(photo, geo=self.logged.of(photo) or (None if outdated else photo.geo))
        row = max(rows, key=lambda row: len(_parts(row.photo)))
        if _apart_m(photo, row.lat, row.lon) > _FAR_M > _apart_m(photo, row.lon, row.lat):
            raise OverflightError(
                f"Line {row.line} of {self.path} has latitude before longitude, to judge by the GPS tag of "
                f"{photo.name}. Swap the two columns: longitude comes first."
            )
        given = asdict(replace(row, alt_m=row.alt_m or None))
        # The camera's claim of accuracy was for its own position, not for this one.
        keep = [key for key in given if key not in ("line", "photo") and (given[key] is not None or "sigma" in key)]
        return replace(photo, geo={key: given[key] for key in keep})

    def warnings(self, photos: Iterable[Photo]) -> Iterator[str]:
        by_name = defaultdict(list)
        for photo in photos:
            by_name[_parts(photo.origin)[-1]].append(photo)
        absent, zeros, far = [], [], []
        for name, rows in self._rows.items():
            for row in rows:
                named = photos_named(row.photo, by_name[name])
                zeros += [photo.name for photo in named if row.alt_m == 0]
                far += [photo.name for photo in named if row.lat and _apart_m(photo, row.lat, row.lon) > _FAR_M]
                if not named:
                    absent.append(f"{row.photo} (line {row.line})")
                elif (row.lat, row.lon) == (0, 0):
                    yield f"Line {row.line} of {self._file} puts {row.photo} at 0, 0, and was set aside."
                elif len(named) > 1 and len(rows) == 1:
                    origins = " and ".join(photo.origin for photo in named)
                    yield f"Line {row.line} of {self._file} fits {origins}. Put the folder before the name."
        if zeros:
            yield f"An altitude of 0 in {self._file} was set aside: {', '.join(zeros)}."
        if far:
            yield (
                f"{self._file} puts {len(far)} of the photos, such as {far[0]}, over {_FAR_M / 1000:.0f} km "
                "from their own GPS tags. Check its coordinate system and the order of its columns."
            )
        if absent:
            yield f"{self._file} names photos that are not here: {', '.join(absent)}."


def geo_warnings(geo: GeoOverrides, source: Source, store: Store) -> list[str]:
    """A geo.txt speaks only of the photos that it came with: another card may use the same names."""
    unread = [] if geo.path else sorted(path.relative_to(source.folder) for path in source.geo_files)
    return [
        *geo.warnings(store.photos_among(source.present)),
        *geo.logged.warnings,
        *dict.fromkeys(geo.notes),
        *(f"{path} was not read. To use it, give it with --geo." for path in unread),
    ]


def _apart_m(photo: Photo, lat: float, lon: float) -> float:
    """From the photo's own tag; NaN if it has none."""
    tags = photo.own_tags
    return math.nan if tags.lat is None or tags.lon is None else apart_m((tags.lat, tags.lon), (lat, lon))
