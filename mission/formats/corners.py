"""A typed list of corners, or a spreadsheet's: one place to a line, with a line of words above each outline."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from mission.formats.documents import Unreadable
from mission.formats.outlines import MAX_CORNERS, Drawing, limit_corners, region_from
from mission.formats.places import LATITUDE, LONGITUDE, MAX_LETTERS, looks_like_place, parse_place
from mission.plan import Place
from processing.geo.frame import WGS84

_MAX_LINES = 5 * MAX_CORNERS
_STRAY_M = 200_000
_HOLE = re.compile(r"\W*holes?\b", re.IGNORECASE)
_NO_VALUE = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)|(\b(n/a|nan|null)\b\W*){2}", re.IGNORECASE)
"""What spreadsheets and scripts write for a lost corner, which must not pass for a comment or a title."""
_NAMES = ("area", "zone", "polygon", "outline", "name")
_PADDING = ' \t\xa0,;|"'


@dataclass(frozen=True)
class _Corner:
    line: int
    place: Place
    name: str = ""
    """From a table's column, which may name the corner or its outline."""
    after_gap: bool = False


@dataclass
class _Block:
    heading: str = ""
    corners: list[_Corner] = field(default_factory=list)


@dataclass(frozen=True)
class _Header:
    """Without a delimiter, it gives only the order of latitude and longitude."""

    delimiter: str | None = None
    width: int = 0
    place_columns: tuple[int, ...] = ()
    name_column: int | None = None
    longitude_first: bool = False

    @staticmethod
    def of(line: str) -> "_Header | None":
        delimiter = next((each for each in "\t;|," if each in line), None)
        cells = _cells(line, delimiter) if delimiter else []
        words = [re.findall(r"[a-z]+", cell.lower()) for cell in cells]
        if columns := _place_columns(words):
            name = next(
                (n for n, cell in enumerate(words) if cell[:1] and cell[0] in _NAMES and n not in columns), None
            )
            return _Header(delimiter, len(cells), columns, name, columns[0] > columns[-1])
        columns = _place_columns([[word] for word in re.findall(r"[a-z]+", line.lower())])
        return _Header(longitude_first=columns[0] > columns[1]) if len(columns) == 2 else None

    def cells(self, line: str) -> list[str] | None:
        """None for a line that is not laid out as the header is."""
        if not self.delimiter or self.delimiter not in line:
            return None
        cells = _cells(line, self.delimiter)
        return cells + [""] * (self.width - len(cells))

    def corner(self, line: str, number: int, after_gap: bool) -> _Corner:
        where, cells = f" in line {number}", self.cells(line)
        if cells is None:
            return _Corner(number, parse_place(line, where, self.longitude_first), "", after_gap)
        if any(cells[self.width :]):
            raise Unreadable(
                f"has more fields{where} than in its header. Write decimals with points, or split fields by semicolons"
            )
        place = parse_place("; ".join(cells[column] for column in self.place_columns), where)
        return _Corner(number, place, "" if self.name_column is None else cells[self.name_column], after_gap)


def parse_corners(text: str) -> Drawing:
    outlines: list[tuple[str, list[list[Place]]]] = []
    for block in _blocks(text):
        for name, corners in _outlines(block):
            _refuse_strays(corners)
            if len(corners) < 3:
                raise Unreadable(
                    f"has an outline from line {corners[0].line} with only {len(corners)} of the 3 corners that an "
                    "area needs. Add corners, or delete any line of words among them"
                )
            places = [corner.place for corner in corners]
            if outlines and _HOLE.match(name):
                outlines[-1][1].append(places)
            else:
                outlines.append((name, [places]))
    drawing = Drawing()
    for name, rings in outlines:
        drawing.add(rings, name)
    return drawing


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _place_columns(cells: list[list[str]]) -> tuple[int, ...]:
    """Latitude's column and then longitude's, or that of MGRS. X and Y are as QGIS writes them."""
    for names in ((LATITUDE, LONGITUDE), (("mgrs",),), (("y",), ("x",))):
        found = [next((n for n, words in enumerate(cells) if set(words) & set(each)), None) for each in names]
        if len(columns := tuple(dict.fromkeys(n for n in found if n is not None))) == len(names):
            return columns
    return ()


def _blocks(text: str) -> list[_Block]:
    lines = text.splitlines()
    if len(lines) > _MAX_LINES:
        raise Unreadable(f"has more than the limit of {_MAX_LINES:,} lines. Is it the right file?")
    blocks, header, after_gap, count = [_Block()], _Header(), False, 0
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LETTERS or "\0" in line:
            raise Unreadable(f"is not a list of corners, to judge by line {number}. Save it as UTF-8, a place a line")
        bare = re.sub(r"(^|\s)#(?!\d).*", "", line.strip(_PADDING))
        if _NO_VALUE.search(line) or looks_like_place(bare):
            limit_corners(count := count + 1)
            blocks[-1].corners.append(header.corner(re.sub(r"\s#\s.*", "", line), number, after_gap))
            after_gap = False
        elif not bare:
            after_gap = True
        elif found := _Header.of(line):
            # A title names the page. Under a header that has been seen before, words name an outline.
            blocks += [] if count else [_Block()]
            header, after_gap = found, True
        else:
            blocks.append(_Block(bare.strip(" :")))
    return [block for block in blocks if block.corners]


def _outlines(block: _Block) -> Iterator[tuple[str, list[_Corner]]]:
    runs = [(name, list(run)) for name, run in groupby(block.corners, lambda corner: corner.name)]
    for name, run in runs if all(len(run) >= 3 for _, run in runs) else [("", block.corners)]:
        for ring in _closed_rings(run):
            for corners in _split_at_gaps(ring):
                yield name or block.heading, corners


def _closed_rings(corners: list[_Corner]) -> list[list[_Corner]]:
    """Coming back to the first corner ends an outline."""
    rings: list[list[_Corner]] = [[]]
    for corner in corners:
        if len(rings[-1]) > 2 and corner.place == rings[-1][0].place:
            rings.append([])
        elif rings[-1] or len(rings) == 1 or corner.place != rings[-2][0].place:
            rings[-1].append(corner)
    return [ring for ring in rings if ring]


def _split_at_gaps(corners: list[_Corner]) -> list[list[_Corner]]:
    """An empty line may part two outlines, or mean nothing."""
    starts = [index for index, corner in enumerate(corners) if index == 0 or corner.after_gap]
    groups = [corners[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    if len(groups) == 1 or not all(map(_is_outline, groups)):
        return [corners]
    if _is_outline(corners):
        raise Unreadable(
            f"has a gap before line {groups[1][0].line}, and its corners may be one outline or {len(groups)}. "
            "Delete the gap, or put a name on a line above each outline"
        )
    return groups


def _is_outline(corners: list[_Corner]) -> bool:
    try:
        region_from([corner.place for corner in corners])
    except Unreadable:
        return False
    return True


def _refuse_strays(corners: list[_Corner]) -> None:
    lat, lon = sorted(corner.place for corner in corners)[len(corners) // 2]
    far = [(WGS84.inv(lon, lat, corner.place[1], corner.place[0])[2], corner) for corner in corners]
    if strays := [(apart_m, corner) for apart_m, corner in far if apart_m > _STRAY_M]:
        apart_m, stray = strays[0]
        if len(strays) == len(corners) - 1:  # The middle one is itself the stray.
            stray = min(far, key=lambda each: each[0])[1]
        raise Unreadable(
            f"has a corner in line {stray.line} that is {apart_m / 1000:,.0f} km from the others. "
            "Check it for a lost sign or digit, and that latitude comes first"
        )
