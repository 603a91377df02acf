"""Where each thing lives in the data folder."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from edge.appliance.schema import migrations
from edge.database import open_database, transaction

_reader = threading.local()


@dataclass(frozen=True)
class Appliance:
    root: Path

    @classmethod
    def open(cls, root: Path) -> "Appliance":
        """Make the folder, or bring it up to date."""
        appliance = cls(root.resolve())
        appliance.sites.mkdir(parents=True, exist_ok=True)
        appliance.database.touch(mode=0o600)  # It holds the access codes.
        remedy = "Move it away: the sites are not in it."
        open_database(appliance.database, migrations, migrate=True, remedy=remedy).close()
        return appliance

    @property
    def database(self) -> Path:
        return self.root / "appliance.db"

    @property
    def sites(self) -> Path:
        return self.root / "sites"

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """Each thread keeps its connection, for opening one costs more than the rest of a tile's request."""
        if getattr(_reader, "root", None) != self.root:
            _reader.db, _reader.root = self._connect(), self.root
        yield _reader.db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction."""
        with closing(self._connect()) as db:
            db.execute("PRAGMA foreign_keys = ON")
            with transaction(db):
                yield db

    def setting(self, name: str) -> Any:
        with self.reading() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def save_setting(self, name: str, value: Any) -> None:
        with self.writing() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])

    def _connect(self) -> Database:
        return Database(sqlite3.connect(self.database, timeout=30), execute_plugins=False)
