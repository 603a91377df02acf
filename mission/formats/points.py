"""Control points as they are typed, or pasted from a spreadsheet: a name, a place and perhaps a height to a row."""

import csv
import re
import unicodedata
from dataclasses import dataclass, replace

from pyproj import CRS

from mission.formats.documents import Unreadable
from mission.formats.places import LATITUDE, LONGITUDE, looks_like_place
from mission.formats.positions import Position, find_position, on_named_grid, step_of
from mission.plan import Place
from processing.geo.dem import ON_EARTH_M
from processing.geo.geoid import geoid_height_m
from processing.geo.systems import System, named_system
from processing.geo.textfiles import ABSENT, COMMENT

MOST_ROWS = 500
_LONGEST_ROW = 1000
_TITLE_LINES = 5
_FOOT_M = 0.3048
_HEADINGS = {
    "place": ("grid", "mgrs", "utm", "gr", "position", "location", "coordinates", "place"),
    "lat": LATITUDE,
    "lon": LONGITUDE,
    "x": ("x", "e", "east", "easting", "eastings"),
    "y": ("y", "n", "north", "northing", "northings"),
    "ellipsoid": ("ellipsoid", "ellipsoidal", "hae"),
    "height": ("z", "h", "height", "elev", "elevation", "alt", "altitude"),
    "zone": ("zone",),
    "role": ("role", "type", "use"),
    "label": ("name", "label", "id", "point", "p", "pt", "gcp", "station"),
}
_OF_THE_RECEIVER = {"antenna", "base", "rms", "sd", "accuracy", "precision"}
_ROLES = {"check": True, "checkpoint": True, "chk": True, "control": False, "gcp": False}
_HEIGHT = re.compile(r"([-+]?\d+(?:\.\d+)?) ?(m|ft|feet)?(?: |$)(?![-+\d])", re.I)
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Row:
    label: str | None
    place: Place
    step_m: float
    alt_m: float | None
    alt_step_m: float
    """The steps are what the last digits are worth."""
    check: bool | None


@dataclass
class _Layout:
    """What the lines above the rows have said."""

    system: System | None = None
    columns: dict[str, int] | None = None
    height_unit_m: float = 1.0


def read_rows(text: str, site: Place | None) -> list[Row]:
    """`site` fills in a zone or a square that a row leaves out."""
    text = unicodedata.normalize("NFC", text).replace("\u2212", "-").replace("\ufeff", "")
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if re.search(r'[^\s,;"]', line) and (not COMMENT.match(line) or re.match(r'[\s"]*#\d', line))
    ]
    if len(lines) > MOST_ROWS + _TITLE_LINES or any(len(line) > _LONGEST_ROW for _, line in lines):
        raise Unreadable(f"is beyond the limit of {MOST_ROWS} rows of {_LONGEST_ROW} letters. Give one point to a line")
    layout, first = _layout([line for _, line in lines[:_TITLE_LINES]])
    rows = [_row(line, f" in line {number}" * (len(lines) > 1), layout, site) for number, line in lines[first:]]
    if not rows:
        raise Unreadable("holds no point. Give a name, a place and a height, such as: Gate 15T WM 76663 88164 183")
    finest_m = min((row.alt_step_m for row in rows if row.alt_m is not None), default=0)
    return [replace(row, alt_step_m=finest_m) for row in rows]


def read_height(text: str, where: str = "", unit_m: float = 1.0) -> tuple[float | None, float]:
    """In metres, with what its last digit is worth. Words may follow it."""
    if text.lower() in ABSENT:
        return None, 0
    if not (found := _HEIGHT.match(text)):
        raise Unreadable(f"has {text[:40]!r}{where} where a height belongs. Write it as 183.25, or as 601.2 ft")
    unit_m = {"": unit_m, "m": 1.0}.get((found[2] or "").lower(), _FOOT_M)
    if not ON_EARTH_M[0] <= (alt_m := float(found[1]) * unit_m) <= ON_EARTH_M[1]:
        raise Unreadable(f"has a height of {found[1][:20]}{where}, which is not on Earth. Give metres above sea level")
    return alt_m, step_of(found[1]) * unit_m


def _layout(lines: list[str]) -> tuple[_Layout, int]:
    """With the index of the first row. A title is only passed over above a heading, for it may be a mistyped row."""
    layout, first = _Layout(), 0
    for index, line in enumerate(lines):
        cells = [] if re.search(r"\d{4}", line) else _cells(line, "")
        if system := named_system(line):
            layout.system, layout.height_unit_m, first = system, system.height_unit_m, index + 1
        elif columns := _columns(cells):
            layout.columns, first = columns, index + 1
            heading = cells[at].lower() if (at := columns.get("height", columns.get("ellipsoid"))) is not None else ""
            if unit := re.search(r"(?<![a-z])(?:(ft|feet)|m)(?![a-z])", heading):
                layout.height_unit_m = _FOOT_M if unit[1] else 1.0
        elif first or looks_like_place(line):
            break
    return layout, first


def _columns(cells: list[str]) -> dict[str, int] | None:
    columns: dict[str, int] = {}
    for index, cell in enumerate(cells):
        words = re.findall("[a-z]+", cell.lower())
        if _OF_THE_RECEIVER & set(words):
            continue
        # "Grid easting" is an easting, and "UTM zone" a zone.
        kinds = [kind for kind, names in _HEADINGS.items() if set(words) & set(names)]
        if kind := next((kind for kind in kinds if kind != "place"), next(iter(kinds), None)):
            columns.setdefault(kind, index)
    placed = any(columns.keys() >= needed for needed in ({"place"}, {"lat", "lon"}, {"x", "y"}))
    return columns if placed and len(columns) > 1 and not any(re.search(r"\d\d\d", cell) for cell in cells) else None


def _cells(line: str, where: str) -> list[str]:
    """With points for decimals. A comma splits cells only where nothing else does."""
    line = re.sub(r"[^\S\t]", " ", line)
    splitting = re.search(r"[^\d\s],|,[^\d]|\.\d+,|,\d+\.", re.sub(r'"[^"]*"', "q", line))
    delimiter = "\t" if "\t" in line.rstrip() else ";" if ";" in line else "," if splitting else " "
    cells = [cell.strip() for cell in next(csv.reader([line.lstrip(" ")], delimiter=delimiter, skipinitialspace=True))]
    pointed = any(re.search(r"\d\.\d+$", cell) for cell in cells)
    decimal_commas = any(re.fullmatch(r"[-+]?[\d. ]+,(\d\d?|\d{4,})", cell) for cell in cells) or any(
        re.fullmatch(r"[-+]?\d{4,},\d+", cell) for cell in cells
    )
    for index, cell in enumerate(cells):
        if re.fullmatch(r"[-+]?\d{1,3}(,\d{3})+(\.\d+)?", cell) and not decimal_commas:
            if not pointed and cell.count(",") == 1 and len(cell.lstrip("+-")) == 5:
                raise Unreadable(
                    f"has {cell!r}{where}, which can be read in two ways. Write it with a point or no comma"
                )
            thousands = pointed or cell.count(",") > 1 or any(each.count(",") > 1 for each in cells)
            cells[index] = cell.replace(",", "" if thousands else ".")
        elif re.fullmatch(r"[-+]?\d{1,3}([. ']\d{3})+,\d+|[-+]?\d{1,3}([ ']\d{3})+\.\d+", cell):
            cells[index] = re.sub(r"[ ']|\.(?=.*,)", "", cell).replace(",", ".")
        else:
            cells[index] = re.sub(r"(?<![\d.,])(\d+),(\d+)(?![\d.,])", r"\1.\2", cell)
    return cells


def _row(line: str, where: str, layout: _Layout, site: Place | None) -> Row:
    cells, geoid_m = _cells(line, where), 0.0
    if layout.columns:
        named = {kind: cells[index] if index < len(cells) else "" for kind, index in layout.columns.items()}
        position = _of_columns(named, where, layout.system, site)
        if position.before or position.after:
            raise Unreadable(f"has columns{where} that do not match the headings. Paste it again with all its columns")
        label, height, words = named.get("label"), named.get("height", ""), named.get("role", "").split()
        if height.lower() in ABSENT and "ellipsoid" in named:
            height, geoid_m = named["ellipsoid"], geoid_height_m(*position.place)
    else:
        text = " ".join(" ".join(cells).replace(",", " ").split())
        position = _of_numbers(text, where, layout.system) if layout.system else find_position(text, where, site)
        height = position.after if re.match(r"[-+]?\d", position.after) else ""
        words = [word for word in _HEIGHT.sub("", position.after, bool(height)).split() if word.lower() not in ABSENT]
        label = position.before or " ".join(word for word in words if word.lower() not in _ROLES)
    check = next((_ROLES[word.lower()] for word in words if word.lower() in _ROLES), None)
    alt_m, alt_step_m = read_height(height, where, layout.height_unit_m)
    alt_m = None if alt_m is None else alt_m - geoid_m
    return Row(label or None, position.place, position.step_m, alt_m, alt_step_m, check)


def _of_columns(named: dict[str, str], where: str, system: System | None, site: Place | None) -> Position:
    """Degrees are preferred to a grid beside them that nothing names."""
    if "x" in named and "y" in named and not (named.get("lat") and named.get("lon") and not (system and named["x"])):
        if system or all(re.fullmatch(r"[-+]?\d{1,3}\.\d+", named[axis]) for axis in "xy"):
            return on_named_grid(system or System(CRS(4326)), named["x"], named["y"], where)
        text = f"{named.get('zone', named.get('place', ''))} {named['x']} {named['y']}"
    else:
        text = f"{named['lat']} {named['lon']}" if "lat" in named and "lon" in named else named["place"]
    return find_position(" ".join(text.replace(",", " ").split()), where, site)


def _of_numbers(text: str, where: str, system: System) -> Position:
    """The place is the first two numbers together that are too long to be a point's number."""
    words = text.split()
    long = [bool(_NUMBER.fullmatch(word)) and (len(word) > 4 or "." in word) for word in words]
    if (at := next((index for index in range(len(words) - 1) if long[index] and long[index + 1]), None)) is None:
        raise Unreadable(f"has {text[:60]!r}{where}, which lacks an easting and a northing")
    position = on_named_grid(system, words[at], words[at + 1], where)
    return replace(position, before=" ".join(words[:at]), after=" ".join(words[at + 2 :]))
