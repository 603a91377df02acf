"""Points from a file or from typed rows, and the same as a file again."""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

from edge.control.locating import read_control
from edge.control.photos import mapped_of
from edge.site.control import Point, by_label, point_of
from edge.site.folder import Site
from mission.formats.documents import Unreadable, as_text
from mission.formats.points import read_rows
from processing.errors import OverflightError
from processing.geo.frame import utm_epsg
from processing.geo.textfiles import Mark, marks_text, names_photo, read_marks

Entered = tuple[Point, list[Mark] | None]
"""With its marks, if it comes from a gcp_list.txt."""
ROUNDING = 1 / math.sqrt(12)
"""The standard error that rounding leaves, in steps."""


def from_text(site: Site, text: str, surveyed: bool, check: bool, source: str = "The entry") -> list[Entered]:
    """A point that is given no name has an empty label."""
    if names_photo(text):
        return [(point_of(rows[0]), rows) for rows in by_label(_marks_in(text, source)).values()]
    try:
        rows = read_rows(text, mapped_of(site).middle)
    except Unreadable as fault:
        raise fault.of(source) from None
    return [
        (
            Point(
                *(row.label or "", *row.place, row.alt_m, "typed"),
                check=check if row.check is None else row.check,
                surveyed=surveyed,
                horizontal_m=ROUNDING * row.step_m,
                vertical_m=ROUNDING * row.alt_step_m,
            ),
            None,
        )
        for row in rows
    ]


def from_file(site: Site, data: bytes) -> list[Entered]:
    """A gcp_list.txt, or a surveyor's table of points."""
    try:
        return from_text(site, as_text(data), surveyed=True, check=False, source="The file")
    except Unreadable as fault:
        raise fault.of("The file") from None


def as_gcp_list(site: Site) -> str:
    """The format has no row for a point without marks, so those are comments."""
    points, marks = read_control(site)
    if not points:
        raise OverflightError("This site has no control points yet. Add some.")
    first, marked = next(iter(points.values())), by_label(marks)
    epsg = utm_epsg(*mapped_of(site).middle or (first.lat, first.lon))
    return marks_text(marks, epsg) + _comments([point for point in points.values() if point.label not in marked])


def _comments(points: Sequence[Point]) -> str:
    return "".join(
        f"# Not marked: {point.label} {point.lat:.9f} {point.lon:.9f}"
        + ("\n" if point.alt_m is None else f" {point.alt_m:.4f}\n")
        for point in points
    )


def _marks_in(text: str, source: str) -> list[Mark]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "gcp_list.txt").write_text(text, encoding="utf-8", newline="")
        try:
            return read_marks(path)
        except OverflightError as error:
            message = str(error).replace(f"of {path}", f"of {source.lower()}").replace(str(path), source)
            raise OverflightError(message) from None
