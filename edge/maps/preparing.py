"""Telling what a user's map is, and cutting it. Both read the whole of a stranger's file, and so run in a worker."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyproj.exceptions import ProjError
from rasterio._err import CPLE_BaseError
from rasterio.errors import CRSError, RasterioError

from edge.appliance.space import require_room
from edge.maps import mbtiles, rasters
from edge.maps.entry import Entry, MapFolder, Source
from edge.maps.tiles import write_tiles
from mission.formats.documents import Unreadable
from processing.errors import OverflightError

_BETWEEN_REPORTS_BYTES = 50_000_000
_STARTS: dict[tuple[bytes, ...], Source] = {
    (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"): "GTiff",
    (b"UHL1", b"VOL1", b"HDR1"): "DTED",
    (b"SQLite format 3\0",): "MBTiles",
}
_WRONG_STARTS = {
    (b"PK\3\4", b"\x1f\x8b"): "is an archive. Unpack it, and load the map that is inside",
    (b"\xff\xd8\xff", b"\x89PNG", b"%PDF"): "is a plain picture. Export it with its coordinates, as a GeoTIFF",
}


def source_kind(path: Path, name: str) -> Source:
    with path.open("rb") as stream:
        start = stream.read(16)
    for starts, kind in _STARTS.items():
        if start.startswith(starts):
            return kind
    usual = "is not a GeoTIFF, MBTiles or DTED file. Export it as one of those" if start else "is empty"
    raise Unreadable(next((why for starts, why in _WRONG_STARTS.items() if start.startswith(starts)), usual)).of(name)


def look_at(path: Path, kind: Source, name: str) -> Entry:
    with _explained(name):
        return mbtiles.look_at(path) if kind == "MBTiles" else rasters.look_at(path, kind)


def prepare(folder: MapFolder, entry: Entry) -> None:
    path = folder.source(entry.source)

    def report(share: float) -> None:
        folder.progress.write_text(f"{share:.2f}")
        require_room(folder.root, _BETWEEN_REPORTS_BYTES)

    with _explained(entry.name):
        tiles = mbtiles.tiles(path, report) if entry.source == "MBTiles" else rasters.tiles(path, entry, report)
        write_tiles(folder.tiles, tiles)
        if entry.kind == "dem":
            rasters.thin(path, entry, folder.coarse)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as fault:
        raise fault.of(name) from None
    except (CRSError, ProjError):
        raise OverflightError(f"{name} has coordinates that are not on Earth. Export it in WGS 84 or UTM.") from None
    except (RasterioError, CPLE_BaseError, sqlite3.DatabaseError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise OverflightError(f"The disk has no room for {name}. Make room, and load it again.") from None
        raise OverflightError(f"{name} is damaged or cut short. Copy it again, and load the new copy.") from None
