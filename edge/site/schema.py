"""site.db. A released migration is never edited: a change of format is a new one."""

from pathlib import Path
from typing import Any

from sqlite_utils import Database, Migrations

from edge.database import open_database
from processing.geo.frame import SiteFrame

migrations = Migrations("site")

_FIRST_TABLES = (
    "CREATE TABLE site (name TEXT)",  # One row. With no name, the site goes by its folder's.
    """CREATE TABLE surveys (
        id INTEGER PRIMARY KEY,
        epsg INTEGER, east_m REAL, north_m REAL,   -- the site frame
        thermal INTEGER NOT NULL DEFAULT 0,        -- which kind of photo the map is made of
        pixel_m REAL,
        adjusted INTEGER NOT NULL DEFAULT 0,       -- the poses have had their last, whole adjustment
        finished INTEGER NOT NULL DEFAULT 0,       -- the products hold everything that has arrived
        revision INTEGER NOT NULL DEFAULT 0,       -- rises whenever the blocks change
        progress TEXT
    )""",
    """CREATE TABLE photos (
        id INTEGER PRIMARY KEY,
        survey INTEGER NOT NULL REFERENCES surveys,
        name TEXT NOT NULL,                        -- also its path in its survey's folder of photos
        origin TEXT NOT NULL,                      -- its path in the folder that it came from
        digest TEXT NOT NULL UNIQUE,
        tags TEXT NOT NULL,
        geo TEXT,                                  -- what geo.txt puts in place of the tags
        fault TEXT,                                -- why its picture cannot be used
        state TEXT NOT NULL DEFAULT 'waiting',     -- waiting, mapped or left out
        lon REAL, lat REAL,
        corners TEXT,                              -- where its tags put it, until it is on the map
        seconds_to_map REAL,
        UNIQUE (survey, name)
    )""",
    """CREATE TABLE arrivals (                     -- of the newest survey
        origin TEXT NOT NULL, size INTEGER NOT NULL, modified_ns INTEGER NOT NULL,
        photo INTEGER REFERENCES photos,
        refusal TEXT,
        PRIMARY KEY (origin, size, modified_ns)
    )""",
    """CREATE TABLE lenses (
        survey INTEGER NOT NULL REFERENCES surveys, key TEXT NOT NULL,
        tagged TEXT NOT NULL, camera TEXT NOT NULL, focal_known INTEGER NOT NULL,
        PRIMARY KEY (survey, key)
    )""",
    """CREATE TABLE poses (
        photo INTEGER PRIMARY KEY REFERENCES photos,
        piece INTEGER NOT NULL, rotation TEXT NOT NULL, centre TEXT NOT NULL
    )""",
    """CREATE TABLE points (                       -- control points and checkpoints
        label TEXT PRIMARY KEY, lat REAL NOT NULL, lon REAL NOT NULL, alt_m REAL,
        source TEXT NOT NULL,                      -- file, typed or basemap
        is_check INTEGER NOT NULL, surveyed INTEGER NOT NULL,
        horizontal_m REAL NOT NULL, vertical_m REAL NOT NULL,
        by_hand INTEGER NOT NULL DEFAULT 1,        -- it was entered, changed or marked in the app
        imported TEXT                              -- a digest of the rows that a file last gave it
    )""",
    """CREATE TABLE marks (
        survey INTEGER NOT NULL REFERENCES surveys,
        label TEXT NOT NULL REFERENCES points ON UPDATE CASCADE ON DELETE CASCADE,
        line INTEGER NOT NULL,                     -- of its file; 0 if it was made by hand
        photo TEXT NOT NULL,                       -- as the file names it: the photo may be yet to come
        photo_id INTEGER REFERENCES photos,        -- if it was made by hand
        pixel_x REAL NOT NULL, pixel_y REAL NOT NULL
    )""",
    """CREATE TABLE markers (
        id TEXT PRIMARY KEY,                       -- chosen by the phone, so that a repeated request adds nothing
        version INTEGER NOT NULL,                  -- rises with each change
        content TEXT                               -- null once deleted
    )""",
    """CREATE TABLE repaints (                     -- a later row overrules an earlier
        id TEXT PRIMARY KEY,                       -- chosen by the phone, as a marker's is
        paint TEXT NOT NULL, points TEXT NOT NULL
    )""",
    """CREATE TABLE blocks (
        survey INTEGER NOT NULL REFERENCES surveys,
        pixel_m REAL NOT NULL, row INTEGER NOT NULL, col INTEGER NOT NULL,
        revision INTEGER NOT NULL, record TEXT NOT NULL,
        PRIMARY KEY (survey, pixel_m, row, col)
    )""",
)


@migrations()
def first_tables(db: Database) -> None:
    for statement in _FIRST_TABLES:
        db.execute(statement)
    db.table("site").insert({"name": None})
    db.table("surveys").insert({"id": 1})


def connect(path: Path, migrate: bool) -> Database:
    """Open the database for this thread. Only the holder of the site's lock migrates."""
    db = open_database(path, migrations, migrate, f"Map {path.parent / 'photos'} into a new site.")
    if migrate:
        # In WAL mode a power cut can then lose the last commits, which are redone, but cannot corrupt.
        db.execute("PRAGMA synchronous = NORMAL")
    return db


def newest_survey(db: Database) -> dict[str, Any]:
    return next(db.query("SELECT * FROM surveys ORDER BY id DESC"))


def frame_of(survey: dict[str, Any]) -> SiteFrame | None:
    return SiteFrame(survey["epsg"], survey["east_m"], survey["north_m"]) if survey.get("epsg") else None
