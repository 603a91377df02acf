"""Outlines from GeoJSON (RFC 7946), and from the older kind with a "crs" that QGIS still writes."""

import math
import re
from typing import Any

from pyproj.exceptions import ProjError

from mission.formats.documents import Unreadable, as_json
from mission.formats.outlines import Drawing, called, circle, limit_corners, on_earth, tidy_name
from mission.plan import Place
from processing.geo.frame import transformer

_NAMES = ("name", "title", "label")


def parse_geojson(text: str) -> Drawing:
    document = as_json(text)
    reader = _Reader(_epsg(_members(document).get("crs")) if isinstance(document, dict) else None)
    for node in document if isinstance(document, list) else [document]:
        reader.feature(node)
    return reader.drawing


class _Reader:
    def __init__(self, epsg: int | None) -> None:
        self.drawing = Drawing()
        try:
            self._to_degrees = transformer(epsg, 4326) if epsg else None
        except ProjError as error:
            raise Unreadable(f"is in EPSG:{epsg}, which is not known. Export it in WGS 84") from error

    def feature(self, node: Any) -> None:
        members = _members(node)
        if _kind(members) == "featurecollection":
            for each in _list(members.get("features"), "a list of features"):
                self.feature(each)
            return
        properties = _members(members["properties"]) if isinstance(members.get("properties"), dict) else {}
        name = tidy_name(next((str(properties[key]) for key in _NAMES if properties.get(key) is not None), ""))
        geometry, before = members.get("geometry") if _kind(members) == "feature" else node, len(self.drawing.regions)
        if geometry is not None:
            self._geometry(_members(geometry), name, properties.get("radius"))
        if len(self.drawing.regions) == before:
            kind = "" if geometry is None else _kind(_members(geometry))
            what = "a point" if "point" in kind else "a line" if "line" in kind else "an empty feature"
            self.drawing.passed_over.append(called(what, name))

    def _geometry(self, members: dict[str, Any], name: str, radius_m: Any) -> None:
        kind, coordinates = _kind(members), members.get("coordinates")
        if kind == "geometrycollection":
            for each in _list(members.get("geometries"), "a list of geometries"):
                self._geometry(_members(each), name, radius_m)
            return
        if kind.removeprefix("multi") not in ("polygon", "linestring", "point"):
            raise Unreadable(f"is not GeoJSON: it has {kind[:40]!r} for a type. Export it as GeoJSON or KML")
        for part in _list(coordinates, "a list of shapes") if kind.startswith("multi") else [coordinates]:
            if kind.endswith("polygon"):
                self.drawing.add([self._places(ring) for ring in _list(part, "a list of rings")], name)
            elif kind.endswith("linestring"):
                self.drawing.add_line(self._places(part), name)
            elif radius_m is not None:  # How web maps save a circle.
                self.drawing.add([circle(self._places([part])[0], _number(radius_m))], name)
            elif part:
                self.drawing.points.append((name, self._places([part])[0]))

    def _places(self, positions: Any) -> list[Place]:
        limit_corners(len(_list(positions, "a list of corners")))
        places = []
        for position in positions:
            if len(_list(position, "a [longitude, latitude] pair")) < 2:
                raise _misplaced(position, "a [longitude, latitude] pair")
            x, y = map(_number, position[:2])
            lon, lat = self._to_degrees.transform(x, y) if self._to_degrees else (x, y)
            places.append(on_earth(lat, lon))
        return places


def _epsg(crs: Any) -> int | None:
    if crs is None or "CRS84" in str(crs).upper():
        return None
    if not (code := re.search(r"EPSG\D*(?:\d\.[\d.]*:|0/)?(\d{4,6})\b", str(crs), re.IGNORECASE)):
        raise Unreadable("names a coordinate system that has no EPSG code. Export it in WGS 84")
    return None if code[1] == "4326" else int(code[1])


def _members(node: Any) -> dict[str, Any]:
    if not isinstance(node, dict):
        raise _misplaced(node, "a feature or a geometry")
    return {key.strip().lower(): value for key, value in node.items()}


def _kind(members: dict[str, Any]) -> str:
    return str(members.get("type", "")).strip().lower()


def _list(node: Any, what: str) -> list[Any]:
    if not isinstance(node, list):
        raise _misplaced(node, what)
    return node


def _number(node: Any) -> float:
    try:
        number = math.nan if isinstance(node, bool) else float(node)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise _misplaced(node, "a number")
    return number


def _misplaced(node: Any, what: str) -> Unreadable:
    return Unreadable(f"has {repr(node)[:40]} where GeoJSON has {what}. Mend it, or export it again")
