"""Routes on foot as GPX 1.1. Places are longitudes and latitudes."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from mission.formats.documents import Unreadable, as_xml, within_size
from processing.analysis.shapes import flattened
from processing.arrays import Array
from processing.xml_text import xml_file

_MOST_ROUTES, _MOST_POINTS, _LONGEST_NAME = 50, 50_000, 60


def format_gpx(name: str, places: Sequence[Sequence[float]]) -> bytes:
    points = [
        {"@lat": f"{lat:.8f}", "@lon": f"{lon:.8f}", "name": str(number)} for number, (lon, lat) in enumerate(places, 1)
    ]
    heading = {"@xmlns": "http://www.topografix.com/GPX/1/1", "@version": "1.1", "@creator": "Overflight"}
    return xml_file("gpx", heading | {"rte": {"name": name, "rtept": points}})


def parse_gpx(data: bytes, most_corners: int) -> list[tuple[str, list[list[float]]]]:
    """Its routes and tracks, thinned to `most_corners`. If it has neither, its waypoints in their order."""
    try:
        if not data.strip():
            raise Unreadable("is empty. Save it again")
        if (root := as_xml(within_size(data))).tag != "gpx":
            raise Unreadable("is not GPX. Save the route again as GPX")
        lines = [
            ((each.findtext("name") or "").strip(), points)
            for each in root
            if each.tag in ("rte", "trk") and len(points := list(each.iter(f"{each.tag}pt"))) > 1
        ] or [("", root.findall("wpt"))]
        if len(lines[0][1]) < 2:
            raise Unreadable("has no route, track or pair of waypoints. Save one in it")
        if len(lines) > _MOST_ROUTES or sum(len(points) for _, points in lines) > _MOST_POINTS:
            raise Unreadable(f"has over {_MOST_ROUTES} routes or {_MOST_POINTS:,} points. Save only those you need")
        return [
            (name[:_LONGEST_NAME] or f"Route {number}", _thinned(np.array(list(map(_place, points))), most_corners))
            for number, (name, points) in enumerate(lines, 1)
        ]
    except Unreadable as fault:
        raise fault.of("That file") from fault


def _place(point: Element) -> tuple[float, float]:
    given = {key.lower(): value.replace(",", ".") for key, value in point.attrib.items()}
    try:
        lon, lat = float(given["lon"]), float(given["lat"])
    except (KeyError, ValueError):
        raise Unreadable("has a point without a lat and a lon in degrees. Mend it, or save it again") from None
    if not (abs(lat) <= 90 and abs(lon) <= 180):
        raise Unreadable(f"has a point at lat {lat:g}, lon {lon:g}, which is not on the Earth. Mend it")
    return lon, lat


def _thinned(places: Array, most: int) -> list[list[float]]:
    line, tolerance_m = shapely.LineString(np.c_[flattened(places, places[0]), np.arange(len(places))]), 0.25
    kept = line
    while len(kept.coords) > most:
        kept, tolerance_m = line.simplify(tolerance_m, preserve_topology=False), 1.5 * tolerance_m
    return places[np.array(kept.coords)[:, 2].astype(int)].tolist()
