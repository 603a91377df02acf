"""MBTiles 1.3, with no column that ATAK would refuse. Tiles are JPEG, and PNG along the map's edge."""

import sqlite3
from contextlib import closing
from pathlib import Path

import morecantile

from processing.export.subject import Subject
from processing.surface.tiles import MIN_ZOOM, TILE, bounds_of, deepest_zoom, encode_tile, tile_corners

_TABLES = """
CREATE TABLE metadata (name TEXT, value TEXT);
CREATE TABLE tiles (zoom_level INTEGER, tile_column INTEGER, tile_row INTEGER, tile_data BLOB);
CREATE UNIQUE INDEX tile_index ON tiles (zoom_level, tile_column, tile_row);
"""
_TILES = morecantile.tms.get("WebMercatorQuad")
_MOST_ZOOM = 22
"""Most viewers go no deeper."""


def write(subject: Subject, folder: Path, stem: str) -> None:
    ortho = subject.raster("ortho.tif")
    west, south, east, north = bounds_of(subject.frame.lon_lat(ortho.extent().corners))
    deepest, east = min(deepest_zoom(ortho.step_m, south), _MOST_ZOOM), (east + 180) % 360 - 180
    tiles = _TILES.tiles(west, south, east, north, range(MIN_ZOOM, deepest + 1))
    with closing(sqlite3.connect(folder / f"{stem}.mbtiles")) as db, db:
        db.executescript(_TABLES)
        # Near neighbours in turn, so that each piece of the orthophoto is decoded once.
        for x, y, zoom in sorted(tiles, key=lambda tile: (tile.z, tile.y // 8, tile.x)):
            if (image := ortho.warped(tile_corners(subject.frame, zoom, x, y), TILE))[..., 3].any():
                db.execute("INSERT INTO tiles VALUES (?, ?, ?, ?)", [zoom, x, 2**zoom - 1 - y, encode_tile(image)[0]])
        # On the tiles' own edges, or GDAL shifts the map by up to half a pixel.
        west, _, _, north = _TILES.bounds(_TILES.tile(west, north, deepest))
        _, south, east, _ = _TILES.bounds(_TILES.tile(east, south, deepest))
        (least,) = db.execute("SELECT MIN(zoom_level) FROM tiles").fetchone()
        bounds = ",".join(
            f"{each:.12f}" for each in ((west, south, east, north) if west < east else (-180, south, 180, north))
        )
        facts = {"name": subject.name, "format": "jpg", "type": "overlay", "bounds": bounds}
        db.executemany("INSERT INTO metadata VALUES (?, ?)", (facts | {"minzoom": least, "maxzoom": deepest}).items())
