"""Markers, lines and areas with notes. A change names the version that it was made to, so none is lost unseen."""

import json
from contextlib import closing
from typing import Any

from sqlite_utils import Database

from edge.database import transaction
from edge.site.folder import Site
from edge.site.schema import connect
from processing.errors import OverflightError

MOST_MARKERS = 500

Marker = dict[str, Any]


class ChangedMeanwhile(OverflightError):
    pass


def revision(site: Site) -> int:
    """Rises with every change."""
    return sum(total or 0 for (total,) in _read(site, "SELECT SUM(version) FROM markers"))


def markers(site: Site) -> list[Marker]:
    """Oldest first."""
    rows = _read(site, "SELECT id, version, content FROM markers WHERE content IS NOT NULL ORDER BY rowid")
    return [{"id": marker_id, "version": version, **json.loads(content)} for marker_id, version, content in rows]


def save_marker(site: Site, marker_id: str, version: int, content: Marker) -> Marker:
    """`version` is 0 for a new marker."""
    saved = _change(site, marker_id, version, json.dumps(content, sort_keys=True))
    return {"id": marker_id, "version": saved, **content}


def delete_marker(site: Site, marker_id: str, version: int) -> None:
    """Its row stays, so that a late copy of the request that made it cannot bring it back."""
    _change(site, marker_id, version, None)


def _read(site: Site, query: str) -> list[tuple[Any, ...]]:
    with closing(connect(site.database, migrate=False)) as db:
        return db.execute(query).fetchall() if db.table("markers").exists() else []


def _change(site: Site, marker_id: str, version: int, content: str | None) -> int:
    with closing(connect(site.database, migrate=False)) as db, transaction(db):
        row = db.execute("SELECT version, content FROM markers WHERE id = ?", [marker_id]).fetchone()
        stored_version, stored = row or (0, None)
        if content == stored:  # A request that is repeated because its answer was lost.
            return stored_version
        if version != stored_version:
            raise ChangedMeanwhile(f"Someone else has just {'changed' if stored else 'deleted'} this marker.")
        if stored is None:
            _need_room(db)
        db.execute(
            "INSERT INTO markers VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET version = excluded.version, content = excluded.content",
            [marker_id, version + 1, content],
        )
        return version + 1


def _need_room(db: Database) -> None:
    if db.table("markers").count_where("content IS NOT NULL") >= MOST_MARKERS:
        raise OverflightError(f"A site holds {MOST_MARKERS} markers at most. Delete one first.")
