"""A new site.db, from every row that can still be read of a damaged one."""

import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

from edge.site.folder import Site
from edge.site.schema import connect

_KEPT_TABLES = "site", "surveys", "photos", "points", "marks", "markers", "repaints"
"""The rest can be worked out again."""
_LONGEST_GAP = 5000
"""Of rows: the search for more ends after so many that cannot be read."""


def is_sound(path: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as db:
        has_survey = bool(db.execute("SELECT id FROM surveys").fetchall())
        return has_survey and db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return False


def salvage(site: Site) -> list[str]:
    """Returns the tables that lost rows. The old file is kept beside the new, as damaged-NUMBER-site.db."""
    prefix = next(f"damaged-{n}-" for n in count(1) if not (site.root / f"damaged-{n}-{site.database.name}").exists())
    for path in site.root.glob(f"{site.database.name}*"):
        shutil.copy(path, path.with_name(prefix + path.name))
    draft, lost = site.root / ".site-new.db", set()
    for path in site.root.glob(f"{draft.name}*"):
        path.unlink()
    with closing(connect(draft, migrate=True)) as new, closing(sqlite3.connect(site.database)) as old:
        new.execute("PRAGMA foreign_keys = OFF")
        with new.conn:
            new.conn.executemany("INSERT OR IGNORE INTO surveys (id) VALUES (?)", [(n,) for n in site.survey_numbers])
            for table in _KEPT_TABLES:
                columns, (rows, whole) = ["rowid", *new.table(table).columns_dict], _rows(old, table)
                statement = f"REPLACE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
                for row in rows:
                    try:
                        new.conn.execute(statement, row)
                    except sqlite3.DatabaseError:
                        whole = False
                lost |= set() if whole else {table}
            orphans = "label NOT IN (SELECT label FROM points) OR photo_id NOT IN (SELECT id FROM photos)"
            lost |= {"marks"} if new.conn.execute(f"DELETE FROM marks WHERE {orphans}").rowcount else set()
            new.conn.execute("UPDATE photos SET state = 'waiting' WHERE survey = ?", [site.survey_number])
    for path in site.root.glob(f"{site.database.name}-*"):
        path.unlink()
    shutil.rmtree(site.cache, ignore_errors=True)
    draft.replace(site.database)
    return sorted(lost - {"site"})


def _rows(db: sqlite3.Connection, table: str) -> tuple[list[Any], bool]:
    """And whether that is all. One at a time, so that a bad page loses only its own."""
    rows, after, misses, whole = [], 0, 0, True
    while misses < _LONGEST_GAP:
        try:
            row = db.execute(f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1", [after]).fetchone()
        except sqlite3.DatabaseError:
            after, misses, whole = after + 1, misses + 1, False
            continue
        if not row:
            break
        rows.append(row)
        after, misses = max(row[0], after + 1), 0
    return rows, whole
