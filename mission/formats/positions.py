"""A control point's place within a line of text, with how finely it was written: MGRS, a map grid, or degrees."""

import re
from contextlib import suppress
from dataclasses import dataclass

from mgrs import MGRS

from mission.formats.documents import Unreadable
from mission.formats.places import in_band, parse_place
from mission.plan import Place
from processing.geo.frame import apart_m, transformer, utm_epsg
from processing.geo.systems import System

NEAR_M = 10_000
"""What leaves out its zone or its square must lie so near the site."""
_DEGREE_M = 111_320
_SQUARE_M = 100_000
_START, _END = r"(?<!\S)", r"(?!\S)"
_MGRS = re.compile(rf"{_START}(\d\d? ?[C-X]|[ABYZ]) ?([A-Z]{{2}}) ?(\d{{3,}})(?: (\d+))?{_END}", re.I)
_SHORT = re.compile(rf"{_START}(?:(\d{{5}}) ?(\d{{5}})|(\d{{4}}) ?(\d{{4}})){_END}")
_ZONE = r"(?:(?:UTM )?(?:ZONE )?(?P<zone>\d\d?) ?(?P<band>NORTH|SOUTH|[C-HJ-NP-X]) )?"
_METRES = r"(?:[EN] )?(?P<{}>\d{{6,7}}(?:\.\d+)?)(?: ?M)?(?: ?[EN])?"
_UTM = re.compile(f"{_START}{_ZONE}{_METRES.format('x')} {_METRES.format('y')}{_END}", re.I)
_DECIMALS = re.compile(rf"{_START}[-+]?\d{{1,3}}\.\d{{4,}}°? [-+]?\d{{1,3}}\.\d{{4,}}°?{_END}(?! [NSEW]{_END})")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_EXAMPLES = "Write it as 15T WM 76663 88164, or 15T 576663.2 5188164.7, or 46.842610, -91.994560"


@dataclass(frozen=True)
class Position:
    place: Place
    step_m: float
    """What its last digit is worth."""
    before: str
    after: str


def find_position(text: str, where: str, site: Place | None) -> Position:
    """`text` has single spaces between its fields and points for decimals. `where` is such as " in line 3"."""
    if found := _MGRS.search(text):
        return _from_mgrs(found, where)
    if found := _UTM.search(text):
        return _from_utm(found, where, site)
    if found := _DECIMALS.search(text):
        return _around(found, parse_place(found[0], where), _DEGREE_M * step_of(*_NUMBER.findall(found[0])))
    if found := _SHORT.search(text):
        return _from_short(found, where, site)
    return _from_degrees(text, where)


def on_named_grid(system: System, x: str, y: str, where: str) -> Position:
    """Two numbers in a coordinate system that has been named: easting or longitude first."""
    if not (_NUMBER.fullmatch(x) and _NUMBER.fullmatch(y)):
        raise Unreadable(f"has {f'{x} {y}'[:60]!r}{where}, where two numbers belong")
    if (misfit := system.misfit(float(x), float(y))) or not (place := system.place(float(x), float(y))):
        raise Unreadable(f"has {f'{x} {y}'[:60]!r}{where}, which {misfit}")
    return Position(place, (system.unit_m or _DEGREE_M) * step_of(x, y), "", "")


def step_of(*numbers: str) -> float:
    """Of the finest, for spreadsheets drop the zeros at a number's end."""
    return 10.0 ** -max(len(number.partition(".")[2]) for number in numbers)


def _around(found: re.Match[str], place: Place, step_m: float, end: int | None = None) -> Position:
    text = found.string
    return Position(place, step_m, text[: found.start()].strip(), text[end or found.end() :].strip())


def _unclear(found: re.Match[str], where: str, fault: str) -> Unreadable:
    return Unreadable(f"has {found[0][:60]!r}{where}, which {fault}")


def _from_mgrs(found: re.Match[str], where: str) -> Position:
    """A reference names a square by its corner, and the best guess is its middle. Six or seven digits go below 1 m."""
    east, north, end = found[3], found[4] or "", None
    if len(east) != len(north) and len(east) in (6, 8, 10, 12, 14) and len(north) < 5:
        east, north, end = east[: len(east) // 2], east[len(east) // 2 :], found.end(3)
    if len(east) != len(north) or len(east) > 7:
        raise _unclear(found, where, "needs as many digits of easting as of northing. Check it for a lost digit")
    corner = parse_place(f"{found[1]} {found[2]} {east[:5]} {north[:5]}", where)
    zone = int(found[1][:-1] or 61)
    epsg, step_m = (32700 if found[1][-1].upper() < "N" else 32600) + zone, 10.0 ** (5 - len(east))
    x, y = transformer(4326, epsg).transform(*corner[::-1])
    side_m = max(step_m, 1)  # The library's answer may lie anywhere in the square.
    x, y = (
        (metres + 0.01) // side_m * side_m + (int(digits[5:] or 0) + 0.5) * step_m
        for metres, digits in ((x, east), (y, north))
    )
    return _around(found, _place(epsg, x, y), step_m, end)


def _from_short(found: re.Match[str], where: str, site: Place | None) -> Position:
    """A grid as it is spoken, without its zone and perhaps without its square."""
    if site is None:
        raise _unclear(found, where, f"needs its zone and square, for this site has no place yet. {_EXAMPLES}")
    own = MGRS().toMGRS(*site, MGRSPrecision=0)
    epsg = (32600 if site[0] >= 0 else 32700) + (int(own[:2]) if own[0].isdigit() else 61)
    digits = [each for each in found.groups() if each]
    step_m = 10.0 ** (5 - len(digits[0]))
    x, y = (
        metres + ((int(each) + 0.5) * step_m - metres + _SQUARE_M / 2) % _SQUARE_M - _SQUARE_M / 2
        for metres, each in zip(transformer(4326, epsg).transform(*site[::-1]), digits, strict=True)
    )
    if apart_m(place := _place(epsg, x, y), site) > NEAR_M:
        raise _unclear(found, where, "is not near this site. Check its digits, and that the easting comes first")
    position = _around(found, place, step_m)
    square = MGRS().toMGRS(*place, MGRSPrecision=0)[-2:]
    return Position(place, step_m, re.sub(rf"(?i)(^| ){square}$", "", position.before), position.after)


def _from_utm(found: re.Match[str], where: str, site: Place | None) -> Position:
    x, y, step_m = float(found["x"]), float(found["y"]), step_of(found["x"], found["y"])
    if x >= 10**6 > y:  # No easting has seven digits: surveyors often put the northing first.
        x, y = y, x
    if not found["zone"]:
        if site is None or not apart_m(place := _place(utm_epsg(*site), x, y), site) < NEAR_M:
            advice = "Put its UTM zone before it, such as 15T, or start with a line such as EPSG:26915"
            raise _unclear(found, where, f"does not say which grid it is on. {advice}")
        return _around(found, place, step_m)
    zone, band = int(found["zone"]), found["band"].upper()
    if not (1 <= zone <= 60 and x < 10**6):
        raise _unclear(found, where, f"is not on the UTM grid. {_EXAMPLES}")
    north, south = (_place(first + zone, x, y) for first in (32600, 32700))
    # S is a band in the north as well as the southern hemisphere.
    if band == "S" and in_band(north[0], band):
        if site is None:
            raise _unclear(found, where, f"may be north or south of the equator. Write {zone} north or {zone} south")
        return _around(found, min(north, south, key=lambda place: apart_m(place, site)), step_m)
    place = south if band in ("S", "SOUTH") or band < "N" else north
    if band not in ("N", "S", "NORTH", "SOUTH") and not in_band(place[0], band):
        raise _unclear(found, where, f"lies outside its own zone {zone}{band}. Check the zone and the northing")
    return _around(found, place, step_m)


def _from_degrees(text: str, where: str) -> Position:
    """In any spelling that `parse_place` takes: the place is the fewest words that mean what the whole line does."""
    words = text.split()
    if not (len(_NUMBER.findall(text)) > 1 and re.search(r"\d[.°º]|\d ?[NS]\b|\b[NS] ?\d", text, re.I)):
        raise Unreadable(f"has {text[:60]!r}{where}, which is not a place. {_EXAMPLES}")
    place, start, end = parse_place(text, where), 0, len(words)

    def means_the_same(part: list[str]) -> bool:
        with suppress(Unreadable):
            return parse_place(" ".join(part)) == place
        return False

    while means_the_same(words[start + 1 : end]):
        start += 1
    while means_the_same(words[start : end - 1]):
        end -= 1
    numbers = _NUMBER.findall(" ".join(words[start:end]))
    # Degrees, minutes and seconds may be run together, and then each two more digits are a part.
    parts = max(len(numbers) // 2, (len(numbers[0].lstrip("+-").partition(".")[0])) // 2)
    step_m = _DEGREE_M * step_of(*numbers) / 60 ** (parts - 1)
    return Position(place, step_m, " ".join(words[:start]), " ".join(words[end:]))


def _place(epsg: int, x: float, y: float) -> Place:
    lon, lat = transformer(epsg, 4326).transform(x, y)
    return lat, lon
