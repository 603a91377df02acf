"""One place as people type it: MGRS, or latitude and longitude in degrees, with or without minutes and seconds."""

import re
import warnings
from dataclasses import dataclass, field
from itertools import takewhile

from mgrs import MGRS
from mgrs.core import MGRSError

from mission.formats.documents import Unreadable
from mission.plan import Place

MAX_LETTERS = 2000
LATITUDE, LONGITUDE = ("lat", "latitude"), ("lon", "long", "lng", "longitude")
_EXAMPLES = "Write it as 46.84261, -91.99456 or 46 50.557 N 91 59.674 W or 15T WM 76663 88164"
_ONE_SIDE = "names one hemisphere and not the other. Give both letters, or signs alone"
_GRID = re.compile(r"(?<![\w.])(\d{1,2} ?[A-Z]|[ABYZ])[ ,;]*([A-Z]{2})[ ,;]*(\d+)(?:([ ,;]+)(\d+))?(?![\w.])")
_BANDS = "CDEFGHJKLMNPQRSTUVWX"
_SIDES = {word: side[0] for side in ("north", "south", "east", "west") for word in (side, side[0])}
_SIDES |= dict.fromkeys(LATITUDE, "y") | dict.fromkeys(LONGITUDE, "x")
"""A hemisphere's letter; or x and y, which name an axis and leave the sign to the number."""
_FULL_WIDTH = 0xFEE0
_PLAIN = str.maketrans(
    dict.fromkeys("\u2212\u2013\u2014", "-")
    | dict.fromkeys("\u00ba\u02da*", "°")
    | dict.fromkeys("\u2032\u2033\u2018\u2019\u201c\u201d\u00b4`'\"\xa0\u202f()[]=", " ")
    | dict.fromkeys("\t|/", ";")
    | {chr(ord(letter) + _FULL_WIDTH): letter for letter in "0123456789.,;+-"}
)
_TOKEN = re.compile(
    r"(?P<number>[-+]?(?:\d+(?:\.\d+(?:e[-+]\d+)?)?|\.\d+))(?P<mark> *°|:(?=\d)|\.(?= ))?"
    r"|(?P<word>[nsew](?![^\W\d])|[^\W\d]\w*(?:-[^\W\d]\w*)*)\.?|(?P<gap>[,;:#])|(?P<other>\S)"
)


class _Unclear(Exception):
    """Why some text is not a place, worded to follow it."""


@dataclass
class _Angle:
    parts: list[str] = field(default_factory=list)
    marked: bool = False

    @property
    def precise(self) -> bool:
        """A bare whole number beside these is a corner's number, or a height."""
        return self.marked or len(self.parts) > 1 or "." in self.parts[0] or len(self.parts[0]) > 4


def looks_like_place(text: str) -> bool:
    """Tells a corner, however badly typed, from a title."""
    text = re.sub(r"\d+([-./])\d+\1\d\d+(?![\d.]|\s*[nsew]\b)(.\d+:[\d:.]+)?", "", text.translate(_PLAIN).lower())
    if not re.search(r"[^\W\d]", text):
        return bool(re.search(r"\d", text))
    sides = re.search(r"\d[ ,;]*[ns](?![a-z]).*\d[ ,;]*[ew]\b|\b[ns] ?\d.*\b[ew] ?\d|\d ?(°|deg|d ?\d)", text)
    return bool(sides or re.search(r"\d[.,]\d{3}|\d[.,]\d.*\d[.,]\d|\b\d\d? ?[a-z][ ,;]*[a-z]{2}[ ,;]*\d{2}", text))


def parse_place(text: str, where: str = "", longitude_first: bool = False) -> Place:
    """A name or number may stand before the place, and a height after it. `where` is such as " in line 3"."""
    try:
        if len(text) > MAX_LETTERS:
            raise _Unclear(f"is longer than the limit of {MAX_LETTERS} letters. Give one place to a line")
        if re.search(r"\( *\d+[.,]\d{3,} *\)", text):
            raise _Unclear("has a number in brackets, as spreadsheets show one below zero. Write it with its sign")
        plain = " ".join(text.translate(_PLAIN).upper().split())
        if (grid := _GRID.search(plain)) and plain.count("DEG") < 2:
            return _from_grid(grid)
        if re.fullmatch(r"[SW] ?\d+[.,]\d[^A-Z-]*", plain):
            raise _Unclear(_ONE_SIDE)
        return _from_degrees(_tokens(text), longitude_first)
    except _Unclear as fault:
        raise Unreadable(f"has {text.strip()[:60]!r}{where}, which {fault}") from None


def in_band(lat: float, band: str) -> bool:
    """Of MGRS and UTM. A square may straddle the edge by as much as its own size."""
    south = 8 * _BANDS.index(band) - 80
    return south - 0.01 <= lat <= south + (12 if band == "X" else 8) + 0.01


def _from_grid(grid: re.Match[str]) -> Place:
    zone, square, east, gap, north = grid[1].replace(" ", ""), *grid.groups("")[1:]
    # After a whole reference and a comma comes another column.
    digits = east if len(east) > 5 and (gap.strip() or len(east) != len(north)) else east + north
    if len(digits) not in (6, 8, 10) or (digits != east and len(east) != len(north)):
        raise _Unclear("needs 3, 4 or 5 digits of easting and as many of northing. Check it for a lost digit")
    try:
        with warnings.catch_warnings(action="ignore"):
            lat, lon = MGRS().toLatLon(zone + square + digits)
    except MGRSError:
        raise _Unclear("names no square of the MGRS grid. Check its zone and its letters") from None
    if zone[0].isdigit() and not in_band(lat, zone[-1]):  # The library lets a square lie in the wrong band.
        raise _Unclear(f"lies outside its own zone {zone}. Check its zone and its letters")
    return lat, lon


def _with_points(text: str) -> str:
    """A comma splits numbers only where nothing else does, for otherwise it is a decimal comma."""
    if ";" in text:
        text = re.sub(r"(?<![\d.,])(\d+),(\d+)(?![\d.,])", r"\1.\2", text)
    runs = re.findall(r"\d[\d,]*\d|\d", text)
    if re.search(r"\d\.\d", text) or len(runs) < 2 or any(run.count(",") > 1 for run in runs):
        return text
    return re.sub(r"(?<=\d),(?=\d)", ".", text)


def _tokens(text: str) -> list[_Angle | str]:
    """Angles, the letters of `_SIDES`, and "?" for any other word."""
    text = _with_points(text.translate(_PLAIN).lower())
    text = re.sub(r"(?<=\d) ?(?:degrees|deg|d)(?![a-z])", "°", text)
    text = re.sub(r"(° *\d+) ?m(?:in)? *([\d.]+) ?s(?:ec)?(?= *[nsew]\b)", r"\1 \2", text)
    text = re.sub(r"(?<=\d) ?(?:m|min|sec|ft)\b", " ", text)
    text = re.sub(r"(?<![\d.])(\d+)-(\d\d)(?:-(?=\d))?(?=[\d.]* ?[nsew]\b)", _undashed, text)
    if slip := re.search(r"\d\.\d+(?:\.\d|(?![nsew](?![a-z])|north|south|east|west|e[-+])[^\W\d])", text):
        raise _Unclear(f"has a slip of the finger at {slip[0]!r}. Mend it")
    tokens: list[_Angle | str] = []
    angle: _Angle | None = None
    for found in _TOKEN.finditer(text):
        if found["other"]:
            advice = "Put a minus sign right against its number" if found["other"] == "-" else _EXAMPLES
            raise _Unclear(f"has a stray {found['other']!r}. {advice}")
        if number := found["number"]:
            mark = (found["mark"] or "").strip()
            if angle is None or number[0] in "+-" or mark == "°" or "." in angle.parts[-1] or len(angle.parts) == 3:
                tokens.append(angle := _Angle(marked=mark in ("°", ":")))
            angle.parts.append(number)
            angle = None if mark == "." else angle
        else:
            tokens += [_SIDES.get(found["word"], "?")] if found["word"] else []
            angle = None
    return tokens


def _undashed(found: re.Match[str]) -> str:
    return f"{found[1]}°{found[2]}{' ' if found[0].endswith('-') else ''}"


def _from_degrees(tokens: list[_Angle | str], longitude_first: bool) -> Place:
    first, second = _with_sides(tokens) or _without_sides(tokens, longitude_first)
    if len(first[0].parts) != len(second[0].parts) and not (first[0].marked and second[0].marked):
        raise _Unclear(f"can be read in more than one way. {_EXAMPLES}")
    lat, lon = (_degrees(*each) for each in ((first, second) if first[1] in "nsy" else (second, first)))
    if abs(lat) > 90 or abs(lon) > 180:
        advice = "Put latitude first" if abs(lat) <= 180 and abs(lon) <= 90 else _EXAMPLES
        raise _Unclear(f"is not a place on Earth. {advice}")
    return lat, lon


def _with_sides(tokens: list[_Angle | str]) -> list[tuple[_Angle, str]]:
    """Two angles that each have a hemisphere after them, or each before. A corner may itself be called E, and a
    height may follow, so of two readings as good, the one with the letters after wins.
    """
    readings = []
    for start in range(len(tokens) - 3):
        a, b, c, d = tokens[start : start + 4]
        for one, side, other, other_side in ((a, b, c, d), (b, a, d, c)):
            if not (isinstance(one, _Angle) and isinstance(other, _Angle)):
                continue
            if isinstance(side, str) and isinstance(other_side, str):
                axes = {"y" if each in "nsy" else "x" if each in "ewx" else "?" for each in (side, other_side)}
                rank = one.precise + other.precise, one is a, start
                readings += [(rank, [(one, side), (other, other_side)])] if axes == {"x", "y"} else []
    best = max(readings, key=lambda reading: reading[0])[1] if readings else []
    if best and sum(isinstance(token, _Angle) and token.precise for token in tokens) > 3:
        raise _Unclear("holds more than one place. Give one to a line")
    return best


def _without_sides(tokens: list[_Angle | str], longitude_first: bool) -> list[tuple[_Angle, str]]:
    while tokens and isinstance(tokens[0], str):
        tokens = tokens[1:]
    angles = [token for token in tokens if isinstance(token, _Angle)]
    if sum(len(angle.parts) for angle in angles) <= 3 and not any(angle.marked for angle in angles):
        # Too few numbers for minutes.
        tokens = [
            each
            for token in tokens
            for each in ([token] if isinstance(token, str) else [_Angle([part]) for part in token.parts])
        ]
    if any(isinstance(token, _Angle) and token.precise for token in tokens[2:]):
        while isinstance(tokens[0], str) or (not tokens[0].precise and len(tokens) > 2):
            tokens = tokens[1:]
    angles = [
        token for token in takewhile(lambda token: isinstance(token, _Angle), tokens) if isinstance(token, _Angle)
    ]
    if len(angles) > 3:
        raise _Unclear("has too many numbers. Give one place to a line, with points for decimals")
    if len(angles) < 2:
        raise _Unclear(f"is not a latitude and a longitude. {_EXAMPLES}")
    if len(angles) == 2 and tokens[2:] in (["s"], ["w"]):
        raise _Unclear(_ONE_SIDE)
    return list(zip(angles[:2], "xy" if longitude_first else "yx", strict=True))


def _degrees(angle: _Angle, side: str) -> float:
    parts, negative = [part.lstrip("+-") for part in angle.parts], angle.parts[0][0] == "-"
    if negative and side in "ne":
        raise _Unclear(f"has both a minus sign and {side.upper()}. Keep the one that is right")
    # Notices to airmen and GPS receivers run them together: 465033N, 09159.674W.
    joined = re.fullmatch(rf"(\d{{{2 if side in 'ns' else 3}}})(\d\d)?(\d\d(?:\.\d+)?)", parts[0])
    if joined and len(parts) == 1 and side in "nsew":
        parts = [part for part in joined.groups() if part]
    if any(float(part) >= 60 for part in parts[1:]):
        raise _Unclear(f"has minutes or seconds of 60 or more. {_EXAMPLES}")
    degrees = sum(float(part) / 60**place for place, part in enumerate(parts))
    return -degrees if negative or side in "sw" else degrees
