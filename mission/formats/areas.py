"""Areas and no-fly zones from a user's file, and single places from typed text."""

from collections.abc import Callable
from pathlib import Path

from mission.formats.corners import parse_corners
from mission.formats.documents import Unreadable, as_text, read_bytes
from mission.formats.geojson import parse_geojson
from mission.formats.kml import parse_kml, parse_kmz
from mission.formats.outlines import Drawing
from mission.formats.places import parse_place
from mission.plan import Place, Region

_LISTED = 5
_FORMATS = "GeoJSON, KML, KMZ or a list of corners, one to a line"


def read_regions(path: Path, warn: Callable[[str], None] = lambda _: None) -> tuple[Region, ...]:
    """Every outline in a file, whose content tells its format. `warn` hears of the shapes that are not outlines."""
    try:
        drawing = _parse(read_bytes(path), path.suffix.lower())
        others = ", ".join(drawing.passed_over[:_LISTED]) + (" and more" if drawing.passed_over[_LISTED:] else "")
        if not drawing.regions:
            advice = f", only {others}. Draw a polygon round the place" if others else f". Give {_FORMATS}"
            raise Unreadable(f"has no outline in it{advice}")
    except Unreadable as fault:
        raise fault.of(path) from fault
    if others:
        warn(f"Only the outlines in {path.name} count. Left out: {others}.")
    return tuple(dict.fromkeys(drawing.regions))


def read_place(text: str, source: str = "The place") -> Place:
    """`source` starts the message of a refusal."""
    try:
        return parse_place(text)
    except Unreadable as fault:
        raise fault.of(source) from fault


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
