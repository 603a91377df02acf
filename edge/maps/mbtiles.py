"""A user's MBTiles file, read as the SQLite database that it is."""

import io
import math
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import morecantile
from PIL import Image

from edge.maps.entry import MOST_TILES, Bounds, Entry
from edge.maps.tiles import Tile, media_type
from mission.formats.documents import Unreadable
from processing.surface.tiles import MAX_ZOOM, TILE_PX

_GRID = morecantile.tms.get("WebMercatorQuad")
_LARGEST_PX, _LARGEST_BYTES = 1024, 5_000_000
_REPORT_EVERY = 200


def look_at(path: Path) -> Entry:
    with _opened(path) as db:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'tiles' COLLATE NOCASE").fetchone():
            raise Unreadable("is a database, but not MBTiles. Export it as raster MBTiles or a GeoTIFF")
        if not 0 < _count(db) <= MOST_TILES:
            raise Unreadable(f"has no tiles, or over {MOST_TILES:,}. Export just the area that you need")
        _require_picture(db.execute("SELECT tile_data FROM tiles").fetchone()[0])
        lowest, top = db.execute("SELECT MIN(zoom_level), MAX(zoom_level) FROM tiles").fetchone()
        bounds, reach = _bounds(db, top), _bounds(db, lowest)
    pixel_m = _GRID.matrix(top).cellSize * math.cos(math.radians((bounds[1] + bounds[3]) / 2))
    return Entry(kind="basemap", source="MBTiles", bounds=bounds, reach=reach, top_zoom=top, pixel_m=pixel_m)


def tiles(path: Path, report: Callable[[float], None]) -> Iterator[Tile]:
    with _opened(path) as db:
        count = _count(db)
        rows = db.execute("SELECT zoom_level, tile_column, tile_row, tile_data FROM tiles LIMIT ?", [count])
        for number, (zoom, x, row, picture) in enumerate(rows):
            if number % _REPORT_EVERY == 0:
                report(number / count)
            _require_on_grid(zoom, x, row)
            _require_picture(picture)
            yield zoom, x, 2**zoom - 1 - row, picture


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_BYTES)
        db.execute("PRAGMA trusted_schema = OFF")
        yield db


def _count(db: sqlite3.Connection) -> int:
    """`tiles` may be a view, and a view may have no end."""
    return db.execute("SELECT COUNT(*) FROM (SELECT 1 FROM tiles LIMIT ?)", [MOST_TILES + 1]).fetchone()[0]


def _bounds(db: sqlite3.Connection, zoom: int) -> Bounds:
    """From the tiles themselves, for the stated bounds are often missing or wrong."""
    query = "SELECT MIN(tile_column), MIN(tile_row), MAX(tile_column), MAX(tile_row) FROM tiles WHERE zoom_level = ?"
    left, bottom, right, top = db.execute(query, [zoom]).fetchone()
    _require_on_grid(zoom, left, bottom, right, top)
    first, last = (
        _GRID.bounds(morecantile.Tile(x, 2**zoom - 1 - row, zoom)) for x, row in ((left, bottom), (right, top))
    )
    return first.left, first.bottom, last.right, last.top


def _require_on_grid(zoom: object, *places: object) -> None:
    side = 2**zoom if isinstance(zoom, int) and 0 <= zoom <= MAX_ZOOM else 0
    if not all(isinstance(place, int) and 0 <= place < side for place in places):
        raise Unreadable("has tiles that are not on the web map's grid. Export it in Web Mercator (EPSG:3857)")


def _require_picture(picture: object) -> None:
    if not (isinstance(picture, bytes) and media_type(picture)):
        raise Unreadable("holds vector tiles, or others that are not pictures. Export it as raster MBTiles")
    try:
        with Image.open(io.BytesIO(picture), formats=("PNG", "JPEG", "WEBP")) as image:
            if max(image.size) > _LARGEST_PX:
                raise Unreadable(f"has tiles of over {_LARGEST_PX} pixels. Export it with tiles of {TILE_PX}")
            image.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise Unreadable("has a damaged tile. Copy it again, and load the new copy") from error
