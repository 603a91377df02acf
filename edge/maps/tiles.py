"""A map's own tiles: one SQLite table of pictures, with rows counted from the north, at every zoom down to 0."""

import io
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from mission.formats.documents import Unreadable
from processing.arrays import Array
from processing.files import sync
from processing.surface.tiles import TILE_PX, encode_tile

Tile = tuple[int, int, int, bytes]
"""Zoom, column, row and picture."""
_FIND = "SELECT picture FROM tiles WHERE zoom = ? AND x = ? AND y = ?"
_MEDIA_TYPES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"RIFF": "image/webp"}
_EMPTY = encode_tile(np.zeros((TILE_PX, TILE_PX, 4), np.uint8))[0]
_MOST_ENLARGED = 8


def media_type(picture: bytes) -> str | None:
    return next((name for start, name in _MEDIA_TYPES.items() if picture.startswith(start)), None)


def write_tiles(path: Path, tiles: Iterable[Tile]) -> None:
    """Each tile that lacks a parent gets one."""
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = OFF")  # An unfinished file is begun again.
        db.execute("CREATE TABLE tiles (zoom INTEGER, x INTEGER, y INTEGER, picture BLOB, PRIMARY KEY (zoom, x, y))")
        db.executemany("INSERT OR REPLACE INTO tiles VALUES (?, ?, ?, ?)", tiles)
        if (top := db.execute("SELECT MAX(zoom) FROM tiles").fetchone()[0]) is None:
            raise Unreadable("has nothing in it: every pixel is blank. Export it again")
        orphaned = "SELECT x / 2, y / 2 FROM tiles WHERE zoom = ? EXCEPT SELECT x, y FROM tiles WHERE zoom = ?"
        for zoom in reversed(range(top)):
            for x, y in db.execute(orphaned, (zoom + 1, zoom)).fetchall():
                db.execute("INSERT INTO tiles VALUES (?, ?, ?, ?)", (zoom, x, y, _from_children(db, zoom, x, y)))
    sync(path)


def read_tile(path: Path, zoom: int, x: int, y: int) -> bytes:
    """Where a map has no tile so fine, part of a coarser one is enlarged."""
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        for up in range(min(zoom, _MOST_ENLARGED) + 1):
            if row := db.execute(_FIND, (zoom - up, x >> up, y >> up)).fetchone():
                return _enlarged(row[0], 2**up, x, y) if up else row[0]
    return _EMPTY


def _enlarged(picture: bytes, times: int, x: int, y: int) -> bytes:
    side = TILE_PX // times
    part = _pixels(picture)[y % times * side :, x % times * side :][:side, :side]
    if not part[..., 3].any():
        return _EMPTY
    return encode_tile(cv2.resize(part, (TILE_PX, TILE_PX), interpolation=cv2.INTER_LINEAR))[0]


def _from_children(db: sqlite3.Connection, zoom: int, x: int, y: int) -> bytes:
    sheet = np.zeros((2 * TILE_PX, 2 * TILE_PX, 4), np.uint8)
    for down, across in np.ndindex(2, 2):
        if row := db.execute(_FIND, (zoom + 1, 2 * x + across, 2 * y + down)).fetchone():
            sheet[down * TILE_PX :, across * TILE_PX :][:TILE_PX, :TILE_PX] = _pixels(row[0])
    # Weighted by opacity, or blank pixels would darken the edge.
    halved = cv2.resize(cv2.cvtColor(sheet, cv2.COLOR_RGBA2mRGBA), (TILE_PX, TILE_PX), interpolation=cv2.INTER_AREA)
    return encode_tile(cv2.cvtColor(halved, cv2.COLOR_mRGBA2RGBA))[0]


def _pixels(picture: bytes) -> Array:
    with Image.open(io.BytesIO(picture), formats=("PNG", "JPEG", "WEBP")) as image:
        return np.asarray(image.convert("RGBA").resize((TILE_PX, TILE_PX), Image.Resampling.BILINEAR))
