"""Areas whose class or material an operator has put right. They belong to the site, and hold for all its scenes."""

import hashlib
import json
from contextlib import closing
from typing import Any

import numpy as np
import shapely

from edge.database import transaction
from edge.site.folder import Site
from edge.site.schema import connect
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame
from processing.scene.classes import Class, Repaint

MOST_REPAINTS = 500
PAINTS = {
    "ground": Class.GROUND,
    "road": Class.ROAD,
    "water": Class.WATER,
    "vegetation": Class.HIGH_VEGETATION,
    "building": Class.BUILDING,
    "other": Class.OTHER,
}
MATERIAL = "material:"
"""What a repaint's id and paint start with, if it is not of a class."""
_FURTHEST_M = 1e5

Stored = dict[str, Any]


def stored_repaints(site: Site, of_materials: bool = False) -> list[Stored]:
    """Oldest first. Each has an `id`, a `paint`, and `points` with longitude first."""
    with closing(connect(site.database, migrate=False)) as db:
        rows = db.execute("SELECT * FROM repaints ORDER BY rowid").fetchall() if db.table("repaints").exists() else []
    return [
        {"id": name.removeprefix(MATERIAL), "paint": paint.removeprefix(MATERIAL), "points": json.loads(points)}
        for name, paint, points in rows
        if paint.startswith(MATERIAL) == of_materials
    ]


def save_repaint(site: Site, name: str, paint: str, points: list[tuple[float, float]]) -> None:
    with closing(connect(site.database, migrate=False)) as db, transaction(db):
        db.execute("DELETE FROM repaints WHERE id = ?", [name])
        if db.table("repaints").count >= MOST_REPAINTS:
            raise OverflightError(f"A site holds {MOST_REPAINTS} repaints at most. Delete one first.")
        db.execute("INSERT INTO repaints VALUES (?, ?, ?)", [name, paint, json.dumps(points)])


def delete_repaint(site: Site, name: str) -> None:
    with closing(connect(site.database, migrate=False)) as db, transaction(db):
        db.execute("DELETE FROM repaints WHERE id = ?", [name])


def digest_of(repaints: list[Stored]) -> str:
    return hashlib.sha256(json.dumps(repaints).encode()).hexdigest()[:12]


def on_site(repaints: list[Stored], frame: SiteFrame) -> list[Repaint]:
    return [Repaint(area, PAINTS[paint]) for area, paint in areas_of(repaints, frame)]


def areas_of(repaints: list[Stored], frame: SiteFrame) -> list[tuple[shapely.Geometry, str]]:
    """Those that are anywhere near the site, with their paints."""
    rings = [(frame.xy_of(each["points"]), each["paint"]) for each in repaints]
    return [(shapely.Polygon(xy).buffer(0), paint) for xy, paint in rings if (np.abs(xy) < _FURTHEST_M).all()]
