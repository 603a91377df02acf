"""geo.txt and gcp_list.txt, as OpenDroneMap defines them and as people save them.

Both name a CRS on their first line. Fields are split by spaces, tabs, commas or semicolons.
"""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from processing.errors import OverflightError
from processing.geo.attitude import Angles
from processing.geo.frame import apart_m, transformer
from processing.geo.systems import named_system

MAX_BYTES = 20_000_000
_MAX_LINE = 2000
_TITLE_LINES = 5
_PHOTO = re.compile(r"\.(jpe?g|tiff?|png|dng)$", re.IGNORECASE)
_ACCURACY = re.compile(r"accuracy=(\d{1,4}(?:\.\d+)?)/(\d{1,4}(?:\.\d+)?)")
_SAME_PLACE_M = 0.02
COMMENT = re.compile(r'[\s"]*#(?!N/A|[A-Z/0]+[!?])')
"""A spreadsheet's errors begin with # too, and their rows must not pass unseen."""
ABSENT = {"", "nan", "na", "n/a", "null", "none", "-"}
_CRS_HELP = "Start it with a line such as EPSG:4326, WGS84, WGS84 UTM 17N or a PROJ string."


@dataclass(frozen=True)
class GeoRow:
    line: int
    photo: str
    lat: float
    lon: float
    alt_m: float | None = None
    attitude_deg: Angles | None = None
    horizontal_sigma_m: float | None = None
    vertical_sigma_m: float | None = None


@dataclass(frozen=True)
class Mark:
    """One sighting of a control point. The pixel counts from the corner of the photo as it is stored."""

    line: int
    photo: str
    label: str
    lat: float
    lon: float
    alt_m: float | None
    pixel: tuple[float, float]
    check: bool = False
    """The point only measures the map, and does not move it."""
    sigmas_m: tuple[float, float] | None = None
    """Horizontal and vertical, for a point that is known to be rough. None is taken as surveyed."""
    photo_id: int | None = None
    """Of a mark made by hand, whose line is 0. Two cards may use one name, so this is surer than `photo`."""


def read_geo(path: Path) -> list[GeoRow]:
    """Rows of: photo, X, Y, then optional Z, yaw, pitch, roll, horizontal and vertical accuracy."""
    table = _Table(path, "a photo's name, X (longitude or easting), Y (latitude or northing) and, if known, Z")
    rows = []
    for line, fields in table.rows():
        end = next((i for i, field in enumerate(fields) if _PHOTO.search(field)), 0) + 1
        numbers = [table.number(line, field) for field in fields[end : end + 8]]
        x, y, z, yaw, pitch, roll, horizontal, vertical = numbers + [None] * (8 - len(numbers))
        # Exporters write three zeros for "unknown" far more often than for a nadir photo facing due north.
        attitude = (yaw, pitch, roll) if yaw is not None and pitch is not None and roll is not None else None
        sigmas = (sigma if sigma and sigma > 0 else None for sigma in (horizontal, vertical))
        place = table.place(line, x, y, z)
        rows.append(GeoRow(line, " ".join(fields[:end]), *place, attitude if any(attitude or ()) else None, *sigmas))
    return rows


def read_marks(path: Path) -> list[Mark]:
    """Rows of: X, Y, Z, pixel column, pixel row, photo, optional label. Without labels, equal coordinates link rows.

    After the label, `check` makes a checkpoint, and `accuracy=H/V` gives a rough point's standard errors in metres.
    """
    table = _Table(path, "X, Y, Z, the pixel's column and row, and a photo's name")
    marks, labels, firsts = [], dict[tuple[float | None, ...], str](), dict[str, Mark]()
    for line, fields in table.rows():
        if len(fields) < 6:
            raise table.refusal(line, f"has too few fields. It needs {table.layout}")
        x, y, z, column, row = (table.number(line, field) for field in fields[:5])
        if column is None or row is None:
            raise table.refusal(line, f"has no pixel. It needs {table.layout}")
        if x is not None and y is not None and (misfit := table.system.misfit(x, y)):
            raise table.refusal(line, misfit)
        end = next((i for i in range(5, len(fields)) if _PHOTO.search(fields[i])), 5) + 1
        label = " ".join(fields[end : end + 1]) or labels.setdefault((x, y, z), f"point{len(labels) + 1}")
        extras = [field.lower() for field in fields[end + 1 :]]
        accuracy = next(filter(None, map(_ACCURACY.fullmatch, extras)), None)
        mark = Mark(
            *(line, " ".join(fields[5:end]), label, *table.place(line, x, y, z), (column, row)),
            check="check" in extras or "checkpoint" in extras,
            sigmas_m=(float(accuracy[1]), float(accuracy[2])) if accuracy else None,
        )
        first = firsts.setdefault(label, mark)
        if not _same_place(first, mark):
            raise table.refusal(
                line, f"gives {label[:40]!r} another place than line {first.line}. Give each point a label of its own"
            )
        marks.append(replace(first, line=line, photo=mark.photo, pixel=mark.pixel))
    return marks


def marks_text(marks: Sequence[Mark], epsg: int) -> str:
    """A gcp_list.txt on a grid in metres, which `read_marks` reads back."""
    stream = io.StringIO()
    rows = csv.writer(stream, delimiter="\t", lineterminator="\n")
    rows.writerow([f"EPSG:{epsg}"])
    for mark in marks:
        place = *transformer(4326, epsg).transform(mark.lon, mark.lat), math.nan if mark.alt_m is None else mark.alt_m
        numbers = [*(f"{metres:.4f}" for metres in place), *(f"{px:.2f}" for px in mark.pixel)]
        accuracy = ["accuracy={:.3f}/{:.3f}".format(*mark.sigmas_m)] if mark.sigmas_m else []
        rows.writerow([*numbers, mark.photo, mark.label, *["check"] * mark.check, *accuracy])
    return stream.getvalue()


def names_photo(text: str) -> bool:
    return any(_PHOTO.search(word) for word in re.split(r'[\s,;"]+', text))


def _same_place(first: Mark, second: Mark) -> bool:
    rise_m = (first.alt_m or 0) - (second.alt_m or 0)
    return math.hypot(apart_m((first.lat, first.lon), (second.lat, second.lon)), rise_m) < _SAME_PLACE_M


class _Table:
    def __init__(self, path: Path, layout: str) -> None:
        self.path, self.layout = path, layout
        if path.stat().st_size > MAX_BYTES:
            raise OverflightError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB. Is it the right file?")
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise OverflightError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
        self.lines = []
        for line, content in enumerate(text.splitlines(), 1):
            if len(content) > _MAX_LINE or "\0" in content:
                raise self.refusal(line, f"is not a line of text of at most {_MAX_LINE} characters. Save it as UTF-8")
            if content.strip(' \t\xa0,;"') and not COMMENT.match(content):
                self.lines.append((line, content.strip()))
        for index, (_, content) in enumerate(self.lines[:_TITLE_LINES]):
            if system := named_system(content):
                self.system, self.lines = system, self.lines[index + 1 :]
                break
        else:
            raise OverflightError(f"{path} does not name its coordinate system. {_CRS_HELP}")

    def refusal(self, line: int, reason: str) -> OverflightError:
        return OverflightError(f"Line {line} of {self.path} {reason}.")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        rows = [(line, _split(content)) for line, content in self.lines]
        if rows and not any(re.match(r"[-+]?\d", field) or _PHOTO.search(field) for field in rows[0][1]):
            rows = rows[1:]  # Column headings.
        if not rows:
            raise OverflightError(f"{self.path} has no rows. Each needs {self.layout}.")
        yield from rows

    def number(self, line: int, field: str) -> float | None:
        if field.lower() in ABSENT:
            return None
        try:
            value = float(field.replace(",", ".").replace("\u2212", "-"))
        except ValueError:
            value = math.inf
        if not math.isfinite(value):
            raise self.refusal(line, f"has {field[:40]!r} where a number belongs. It needs {self.layout}")
        return value

    def place(self, line: int, x: float | None, y: float | None, z: float | None) -> tuple[float, float, float | None]:
        if x is None or y is None:
            raise self.refusal(line, f"has no position. It needs {self.layout}")
        if not (place := self.system.place(x, y)):
            raise self.refusal(line, str(self.system.misfit(x, y)))
        return *place, None if z is None else z * self.system.height_unit_m


def _split(content: str) -> list[str]:
    """A comma splits fields only where nothing else does, for otherwise it is a decimal comma."""
    content = content.replace("\xa0", " ")
    if re.fullmatch(r"(?:[^\t ,;]+\t){5}[^\t]+(?:\t[^\t]+)+", content) and names_photo(content.split("\t")[5]):
        delimiter = "\t"  # A whole row of marks, whose photo and label may hold anything.
    elif ";" in content:
        delimiter = ";"
    elif "," in content and re.search(r"[^\d\s],|,[^\d]", re.sub(r'"[^"]*"', "q", content)):
        delimiter = ","
    else:
        delimiter, content = " ", content.replace("\t\t", "\tnan\t").replace("\t", " ")
    return [field.strip() for field in next(csv.reader([content], delimiter=delimiter, skipinitialspace=True))]
