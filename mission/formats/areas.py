"""Areas and no-fly zones from a user's file, and single places from typed text."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from mission.formats.corners import parse_corners
from mission.formats.documents import Unreadable, as_text, read_bytes
from mission.formats.geojson import parse_geojson
from mission.formats.kml import parse_kml, parse_kmz
from mission.formats.outlines import Drawing, called
from mission.formats.places import parse_place
from mission.plan import Place, Region, Ring

_LISTED = 5
_FORMATS = "GeoJSON, KML, KMZ or a list of corners, one to a line"


def read_regions(path: Path, warn: Callable[[str], None] = lambda _: None) -> tuple[Region, ...]:
    """Every outline in a file, whose content tells its format. `warn` hears of the shapes that are not outlines."""
    drawing = _read(path)
    _require(path, bool(drawing.regions), drawing.passed_over, warn)
    return tuple(dict.fromkeys(drawing.regions))


def read_targets(text: str, warn: Callable[[str], None] = lambda _: None) -> list[tuple[str, Ring]]:
    """A typed place, or the outlines and points of the file that the text names. Each comes after its name."""
    if not re.search(r"\.[a-zA-Z]{3,}$", text) and not Path(text).is_file():
        return [("", (read_place(text, "The target"),))]
    drawing = _read(path := Path(text))
    targets = [(each.name, each.outline) for each in drawing.regions]
    targets += [(name, (place,)) for name, place in drawing.points]
    points = {called("a point", name) for name, _ in drawing.points}
    _require(path, bool(targets), [each for each in drawing.passed_over if each not in points], warn)
    return list(dict.fromkeys(targets))


def read_place(text: str, source: str = "The place") -> Place:
    """`source` starts the message of a refusal."""
    try:
        return parse_place(text)
    except Unreadable as fault:
        raise fault.of(source) from fault


def _read(path: Path) -> Drawing:
    try:
        return _parse(read_bytes(path), path.suffix.lower())
    except Unreadable as fault:
        raise fault.of(path) from fault


def _require(path: Path, found: bool, passed_over: list[str], warn: Callable[[str], None]) -> None:
    kinds = [f"{kind} ({count} times)" if count > 1 else kind for kind, count in Counter(passed_over).items()]
    others = ", ".join(kinds[:_LISTED]) + (" and more" if kinds[_LISTED:] else "")
    if not found:
        advice = f", only {others}. Draw a polygon round the place" if others else f". Give {_FORMATS}"
        raise Unreadable(f"has no outline in it{advice}").of(path)
    if others:
        warn(f"Only the outlines in {path.name} count. Left out: {others}.")


def _parse(data: bytes, suffix: str) -> Drawing:
    start = data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
    if data.startswith(b"PK\3\4"):
        return parse_kmz(data)
    if start == b"<" or (start and suffix == ".kml"):
        return parse_kml(data)
    if suffix in (".shp", ".gpkg", ".xls", ".tif", ".tiff", ".jpg", ".png", ".pdf"):
        raise Unreadable(f"is not a kind of file that holds areas here. Export it as {_FORMATS}")
    text = as_text(data)
    is_json = start in (b"{", b"[") or (start and suffix in (".json", ".geojson"))
    return parse_geojson(text) if is_json else parse_corners(text)
