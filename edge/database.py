"""Opening an SQLite database that several processes share."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database, Migrations

from processing.errors import OverflightError


def open_database(path: Path, migrations: Migrations, migrate: bool, remedy: str) -> Database:
    """For this thread. `remedy` is what to do about a damaged file."""
    try:
        db = Database(sqlite3.connect(path, timeout=30), execute_plugins=False)
        db.execute("PRAGMA foreign_keys = ON")
        if migrate:
            db.enable_wal()
        known = {migration.name for migration in migrations.pending(Database(memory=True, execute_plugins=False))}
        if any(applied.name not in known for applied in migrations.applied(db)):
            raise OverflightError(f"{path.parent} was made by a newer Overflight. Update this one to open it.")
        if migrate:
            migrations.apply(db)
    except sqlite3.DatabaseError as error:
        raise OverflightError(f"{path} cannot be opened ({error}). {remedy}") from error
    return db


@contextmanager
def transaction(db: Database) -> Iterator[Database]:
    """Takes the write lock first: one that reads and then writes would fail if another process wrote between."""
    if db.conn.in_transaction:
        with db.atomic():
            yield db
    else:
        with db.conn:
            db.conn.execute("BEGIN IMMEDIATE")
            yield db
