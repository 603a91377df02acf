"""Control points and their marks in site.db. A point is the site's, and serves every survey; a mark is one survey's."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Literal

from sqlite_utils import Database

from edge.database import transaction
from processing.geo.textfiles import Mark

HANDHELD_SIGMAS_M = (2.0, 4.0)
"""Horizontal and vertical, of a place that was written down but not surveyed."""
_SURVEYED_SIGMA_M = 0.005


@dataclass(frozen=True)
class Point:
    label: str
    lat: float
    lon: float
    alt_m: float | None
    source: Literal["file", "typed", "basemap"]
    check: bool = False
    surveyed: bool = False
    horizontal_m: float = 0.0
    vertical_m: float = 0.0
    """The standard errors that its source leaves however well it was measured: lost digits, or a map's cells."""

    @property
    def sigmas_m(self) -> tuple[float, float] | None:
        """None for a point that is as good as a survey."""
        floors = (0, 0) if self.surveyed or self.source == "basemap" else HANDHELD_SIGMAS_M
        sigmas = math.hypot(self.horizontal_m, floors[0]), math.hypot(self.vertical_m, floors[1])
        if max(sigmas) <= _SURVEYED_SIGMA_M:
            return None
        return max(sigmas[0], _SURVEYED_SIGMA_M), max(sigmas[1], _SURVEYED_SIGMA_M)


def read_points(db: Database) -> dict[str, Point]:
    """By label, oldest first."""
    rows = db.execute(
        "SELECT label, lat, lon, alt_m, source, is_check, surveyed, horizontal_m, vertical_m FROM points ORDER BY rowid"
    )
    return {row[0]: replace(Point(*row), check=bool(row[5]), surveyed=bool(row[6])) for row in rows}


def stored_marks(db: Database, survey: int) -> list[Mark]:
    """Those of files in the order of their lines, and then those made by hand."""
    rows = list(db.query("SELECT * FROM marks WHERE survey = ? ORDER BY line = 0, line, label, photo", [survey]))
    points = read_points(db) if rows else {}
    return [
        Mark(
            *(row["line"], row["photo"], point.label, point.lat, point.lon, point.alt_m),
            pixel=(row["pixel_x"], row["pixel_y"]),
            check=point.check,
            sigmas_m=point.sigmas_m,
            photo_id=row["photo_id"],
        )
        for row in rows
        if (point := points.get(row["label"]))
    ]


def import_marks(db: Database, survey: int, marks: Iterable[Mark]) -> bool:
    """Take a file as the successor of earlier files, and say whether anything changed.

    Whatever was done by hand outlasts the same file given again, and a file that does not name its point.
    """
    given = by_label(marks)
    with transaction(db):
        stored = by_label(stored_marks(db, survey))
        imported = dict(db.execute("SELECT label, imported FROM points"))
        fresh = [
            rows
            for label, rows in given.items()
            if rows != stored.get(label) and imported.get(label) != _digest(survey, rows)
        ]
        untouched = {label for (label,) in db.execute("SELECT label FROM points WHERE NOT by_hand")}
        dropped = (untouched & stored.keys()) - given.keys()
        for label in dropped:
            delete_point(db, label)
        for rows in fresh:
            replace_point(db, survey, rows, by_hand=False)
        return stored != by_label(stored_marks(db, survey))


def by_label(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    grouped: dict[str, list[Mark]] = {}
    for mark in marks:
        grouped.setdefault(mark.label, []).append(mark)
    return grouped


def point_of(mark: Mark) -> Point:
    """As a file gives it."""
    return Point(mark.label, mark.lat, mark.lon, mark.alt_m, "file", mark.check, True, *mark.sigmas_m or (0, 0))


def replace_point(db: Database, survey: int, rows: Sequence[Mark], by_hand: bool) -> None:
    """With a file's rows for one label."""
    save_point(db, point := point_of(rows[0]))
    db.execute(
        "UPDATE points SET by_hand = ?, imported = ? WHERE label = ?", [by_hand, _digest(survey, rows), point.label]
    )
    db.execute("DELETE FROM marks WHERE survey = ? AND label = ?", [survey, point.label])
    for mark in rows:
        _add_mark(db, survey, mark)


def save_point(db: Database, point: Point) -> None:
    """One of the same label gives way, and leaves it its marks."""
    columns = ("label", "lat", "lon", "alt_m", "source", "is_check", "surveyed", "horizontal_m", "vertical_m")
    db.execute(
        f"INSERT INTO points ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) ON CONFLICT (label) "
        f"DO UPDATE SET by_hand = 1, {', '.join(f'{column} = excluded.{column}' for column in columns)}",
        astuple(point),
    )


def delete_point(db: Database, label: str) -> None:
    db.execute("DELETE FROM points WHERE label = ?", [label])


def change_marks(db: Database, survey: int, label: str, gone: Iterable[Mark], new: Mark | None) -> None:
    """By hand."""
    for mark in gone:
        db.execute(
            "DELETE FROM marks WHERE survey = ? AND label = ? AND photo = ? AND photo_id IS ?",
            [survey, label, mark.photo, mark.photo_id],
        )
    if new:
        _add_mark(db, survey, new)
    db.execute("UPDATE points SET by_hand = 1 WHERE label = ?", [label])


def _add_mark(db: Database, survey: int, mark: Mark) -> None:
    row = [survey, mark.label, mark.line, mark.photo, mark.photo_id, *mark.pixel]
    db.execute("INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def marks_digest(marks: Iterable[Mark]) -> str:
    """Changes when they do, but not when they only move about in their file."""
    return hashlib.sha256(repr(sorted(repr(replace(mark, line=0)) for mark in marks)).encode()).hexdigest()[:16]


def _digest(survey: int, rows: Sequence[Mark]) -> str:
    return f"{survey}.{marks_digest(rows)}"
