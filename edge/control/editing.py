"""Changing points and marks by hand. Each change is whole or not made, and may be repeated if its answer is lost.

None of them touches the map: that waits for the next refinement.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from sqlite_utils import Database

from edge.control.checks import far_off, listed
from edge.control.entering import ROUNDING, Entered, from_text
from edge.control.photos import mapped_of
from edge.control.sighting import as_stored
from edge.database import transaction
from edge.site import control
from edge.site.control import HANDHELD_SIGMAS_M, Point
from edge.site.folder import Site
from edge.site.schema import connect, newest_survey
from mission.formats.documents import Unreadable
from mission.formats.points import MOST_ROWS, read_height
from processing.errors import OverflightError
from processing.geo.textfiles import Mark

LONGEST_LABEL = 40
MOST_MARKS = 5000


class WouldReplace(OverflightError):
    """Points of these names are here already, and nobody has said that they may go."""


@dataclass(frozen=True)
class Change:
    """None leaves a thing as it is. The place and the height are as they were typed."""

    name: str | None = None
    place: str | None = None
    height: str | None = None
    check: bool | None = None
    surveyed: bool | None = None


def add_points(site: Site, entered: Sequence[Entered], may_replace: bool) -> list[str]:
    """Returns their labels. A typed point that replaces another keeps its marks."""
    if len(entered) > MOST_ROWS or sum(len(marks or ()) for _, marks in entered) > MOST_MARKS:
        raise OverflightError(f"The limit is {MOST_ROWS} points with {MOST_MARKS:,} marks. Leave some out.")
    _refuse_slips(site, [point for point, _ in entered])
    with _editing(site) as (db, survey):
        stored, marked = control.read_points(db), control.by_label(control.stored_marks(db, survey))
        labels = _labels([point for point, _ in entered], stored)
        named = [
            (replace(point, label=label), [replace(mark, label=label) for mark in marks or ()])
            for (point, marks), label in zip(entered, labels, strict=True)
        ]
        changed = [
            point.label
            for point, marks in named
            if stored.get(point.label, point) != point or (marks and marked.get(point.label, marks) != marks)
        ]
        if changed and not may_replace:
            raise WouldReplace(f"This site has {listed(changed)} already.")
        if len(stored.keys() | labels) > MOST_ROWS:
            raise OverflightError(f"A site holds {MOST_ROWS} points at most. Delete some first.")
        for point, marks in named:
            if marks:
                control.replace_point(db, survey, marks, by_hand=True)
            else:
                control.save_point(db, point)
    return labels


def change_point(site: Site, label: str, change: Change) -> str:
    """Returns its label."""
    name = label if change.name in (None, label) else _tidy(change.name or "")
    moved = None if change.place is None else _one_place(site, change.place)
    with _editing(site) as (db, _):
        points = control.read_points(db)
        if name != label and name in points:
            if label in points:
                raise OverflightError(f"There is a point called {name} already. Choose another name.")
            return name
        point = _found(points, label)
        if moved:
            point = replace(point, lat=moved.lat, lon=moved.lon, horizontal_m=moved.horizontal_m, source="typed")
            if moved.alt_m is not None:
                point = replace(point, alt_m=moved.alt_m, vertical_m=moved.vertical_m)
        if change.height is not None:
            point = _at_height(point, change.height)
        flags = {key: value for key in ("check", "surveyed") if (value := getattr(change, key)) is not None}
        db.execute("UPDATE points SET label = ? WHERE label = ?", [name, label])
        control.save_point(db, replace(point, label=name, **flags))
    return name


def remove_point(site: Site, label: str) -> None:
    with _editing(site) as (db, _):
        control.delete_point(db, label)


def set_mark(site: Site, label: str, photo_id: int, pixel: tuple[float, float] | None) -> None:
    """The pixel is of the photo the sensor's way up. None removes the mark."""
    mapped = mapped_of(site)
    if not (photo := mapped.photos.get(photo_id)):
        raise OverflightError("There is no such photo in this survey. Choose the point again.")
    if pixel and not (0 <= pixel[0] <= photo.tags.width and 0 <= pixel[1] <= photo.tags.height):
        raise OverflightError(f"That is outside {photo.name}. Drag the point under the cross.")
    with _editing(site) as (db, survey):
        point = _found(control.read_points(db), label)
        marks = control.stored_marks(db, survey)
        gone = [mark for mark in marks if mark.label == label and mapped.sighted(mark).photo == photo]
        place = point.lat, point.lon, point.alt_m
        new = Mark(0, photo.origin, label, *place, as_stored(photo.tags, pixel), photo_id=photo.id) if pixel else None
        control.change_marks(db, survey, label, gone, new)


@contextmanager
def _editing(site: Site) -> Iterator[tuple[Database, int]]:
    with closing(connect(site.database, migrate=False)) as db, transaction(db):
        yield db, newest_survey(db)["id"]


def _found(points: dict[str, Point], label: str) -> Point:
    if label not in points:
        raise OverflightError(f"There is no point called {label[:LONGEST_LABEL]}. Someone may have just changed it.")
    return points[label]


def _tidy(label: str) -> str:
    tidy = " ".join("".join(letter if letter.isprintable() else " " for letter in label).split())
    if not 0 < len(tidy) <= LONGEST_LABEL:
        raise OverflightError(f"A point's name has 1 to {LONGEST_LABEL} letters, which {tidy[:60]!r} has not.")
    return tidy


def _labels(points: Sequence[Point], stored: dict[str, Point]) -> list[str]:
    """A point with no name is the stored one at its place, or else gets the first free number."""
    given = [point.label and _tidy(point.label) for point in points]
    at = {(point.lat, point.lon): label for label, point in stored.items() if label not in given}
    free = (label for number in itertools.count(1) if (label := f"P{number}") not in stored and label not in given)
    labels = [label or at.pop((p.lat, p.lon), "") or next(free) for p, label in zip(points, given, strict=True)]
    if twice := [label for label, count in Counter(labels).items() if count > 1]:
        raise OverflightError(f"Two rows are called {twice[0]}. Give each point a name of its own.")
    return labels


def _refuse_slips(site: Site, points: Sequence[Point]) -> None:
    """Only by the photos' GPS: without it, there is no telling which of two groups of points is the wrong one."""
    names = [point.label[:LONGEST_LABEL] or f"Point {number}" for number, point in enumerate(points, 1)]
    places = {name: (point.lat, point.lon) for name, point in zip(names, points, strict=True)}
    faults = list(far_off(places, gps)) if (gps := mapped_of(site).gps) else []
    if sum(len(fault.labels) for fault in faults) == len(places):  # A good list may hold a distant base station.
        raise OverflightError(faults[0].text)


def _one_place(site: Site, text: str) -> Point:
    (point, _), *others = from_text(site, text, surveyed=False, check=False, source="The place")
    if others or point.label:
        raise OverflightError("Give one place and nothing else, such as 15T WM 76663 88164.")
    _refuse_slips(site, [point])
    return point


def _at_height(point: Point, text: str) -> Point:
    try:
        alt_m, step_m = read_height(text.strip())
    except Unreadable as fault:
        raise fault.of("The entry") from None
    typed_m = HANDHELD_SIGMAS_M[1] if point.source == "basemap" else 0
    return replace(point, alt_m=alt_m, vertical_m=max(ROUNDING * step_m, typed_m))
