"""Where a site's map has each point, by its marks or by the other points."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from edge.control.photos import Mapped, mapped_of
from edge.control.sighting import Sighted
from edge.site.control import Point, by_label, marks_digest, read_points, stored_marks
from edge.site.folder import Site
from edge.site.schema import connect, newest_survey
from processing.arrays import Array
from processing.geo.frame import SiteFrame
from processing.geo.textfiles import Mark
from processing.poses.marking import Offset, fit_offset, meet, on_surface

_GPS_DOUBT_M = 6.0
_MOST_OFFSET_M = 100.0
_LEAST_DOUBT = 0.01
"""Of the usual range from a camera to the ground."""

Basis = Literal["marks", "mark", "tap", "points", "place"]
"""What a guess rests on, from the best to the worst."""


@dataclass
class Guess:
    xyz: Array
    doubt_m: float
    basis: Basis
    seen_from: Array | None = None
    """The camera of a lone mark, along whose ray the point must lie."""


@dataclass
class Located:
    point: Point
    marks: list[Sighted]
    xyz: Array | None
    met: bool
    """Two or more marks fix it."""
    seen_from: Array | None = None

    @property
    def sigma_m(self) -> float:
        return (self.point.sigmas_m or (0.0, 0.0))[0]


def read_control(site: Site) -> tuple[dict[str, Point], list[Mark]]:
    with closing(connect(site.database, migrate=False)) as db:
        db.execute("BEGIN")
        return read_points(db), stored_marks(db, newest_survey(db)["id"])


class Network:
    """A site's points and marks at one moment, set against the map on show."""

    def __init__(self, site: Site) -> None:
        self.mapped = mapped_of(site)
        points, self.marks = read_control(site)
        marks = by_label(self.marks)
        self.located = {label: _locate(self.mapped, point, marks.get(label, [])) for label, point in points.items()}
        report = site.read_report() or {}
        refined = report if "marks_digest" in report else {}
        self.applied = refined.get("marks_digest") == marks_digest(self.marks)
        measured = (*refined.get("control", ()), *refined.get("checkpoints", ()))
        self.errors_m = {each["name"]: each["error_m"] for each in measured}
        was = "was left out" if self.applied else "was left out at the last Apply"
        self.left_out = {
            (each["name"], each["photo"]): f"{was}: {each['reason'].rstrip('.')}"
            for each in refined.get("wrong_marks", ())
        }
        for label, located in self.located.items():
            for each in located.marks:
                each.fault = self.left_out.get((label, each.photo.name if each.photo else ""), each.fault)

    @cached_property
    def _frame(self) -> SiteFrame:
        if self.mapped.placed and self.mapped.frame:
            return self.mapped.frame
        points = sorted((each.point for each in self.located.values()), key=lambda point: (point.lon, point.lat))
        return SiteFrame.around(points[len(points) // 2].lat, points[len(points) // 2].lon)

    def given(self, point: Point) -> complex:
        return complex(*self._frame.xy(point.lat, point.lon))

    def offset_of(self, located: Located) -> complex | None:
        """From its given place to where its marks put it on a placed map."""
        if located.xyz is None or not self.mapped.placed:
            return None
        return offset if np.isfinite(offset := complex(*located.xyz[:2]) - self.given(located.point)) else None

    @cached_property
    def _fit(self) -> tuple[list[Located], Offset | None]:
        by_gps = self.mapped.by_gps
        known = [
            each
            for each in self.located.values()
            if each.xyz is not None
            and np.isfinite(self.given(each.point))
            and not (by_gps and abs(self.offset_of(each) or 0) > _MOST_OFFSET_M + 3 * each.sigma_m)
        ]
        given = np.array([self.given(each.point) for each in known])
        on_map = np.array([complex(*each.xyz[:2]) for each in known if each.xyz is not None])
        return known, fit_offset(given, on_map, np.array([each.sigma_m for each in known]), by_gps)

    def stray_m(self, located: Located) -> float | None:
        """How far it is marked from where the other points put it, if they are enough to outvote it."""
        known, offset = self._fit
        if not (offset and located.met and located.xyz is not None) or offset.agreeing.sum() < 3 - self.mapped.by_gps:
            return None
        if any(each is located and agrees for each, agrees in zip(known, offset.agreeing, strict=True)):
            return None
        miss_m = abs((complex(*located.xyz[:2]) - offset(self.given(located.point))) / offset.factor)
        return miss_m if np.isfinite(miss_m) else None

    def guess(self, located: Located) -> Guess | None:
        if not self.mapped.pictures:
            return None
        least_m = _LEAST_DOUBT * self.mapped.usual_range_m
        if located.met and located.xyz is not None:
            return Guess(located.xyz, least_m, "marks")
        if located.xyz is not None:
            return Guess(located.xyz, 2 * least_m, "mark", located.seen_from)
        given, (known, offset) = self.given(located.point), self._fit
        if offset:
            given_m = np.hypot(located.sigma_m, min(each.sigma_m for each in known))
            return self.on_ground(offset(given), 4 * least_m + 2 * abs(offset.factor) * given_m, "points")
        return self.on_ground(given, _GPS_DOUBT_M + 2 * located.sigma_m, "place") if self.mapped.placed else None

    def on_ground(self, xy: complex, doubt_m: float, basis: Basis) -> Guess | None:
        if not np.isfinite(xy):
            return None
        (height_m,) = self.mapped.heights_at(np.array([[xy.real, xy.imag]]))
        return Guess(np.array([xy.real, xy.imag, height_m]), doubt_m, basis)

    def shown_at(self, located: Located) -> list[float] | None:
        """Longitude and latitude on the map on show, which for an unplaced map are made up."""
        if self.mapped.placed or not (self.mapped.pictures and self.mapped.frame):
            return [located.point.lon, located.point.lat]
        guess = self.guess(located)
        return self.mapped.frame.lon_lat(guess.xyz).tolist() if guess else None


def _locate(mapped: Mapped, point: Point, marks: list[Mark]) -> Located:
    sighted = [mapped.sighted(mark) for mark in marks]
    usable = [each for each in sighted if not each.fault]
    seen = [(mapped.pictures[each.photo.id], each.pixel) for each in usable if each.photo and each.pixel is not None]
    meeting = meet(seen)
    for each, agrees, miss_px in zip(usable, meeting.agreeing, meeting.misses_px, strict=True):
        if not agrees:
            by = f" by {miss_px:,.0f} pixels" if meeting.point is not None and np.isfinite(miss_px) else ""
            each.fault = f"disagrees with the {'other' if len(usable) == 2 else 'others'}{by}"
    if meeting.point is not None:
        return Located(point, sighted, meeting.point, met=True)
    if not seen:
        return Located(point, sighted, None, met=False)
    return Located(point, sighted, on_surface(*seen[0], mapped.heights_at), False, seen[0][0].pose.centre)
