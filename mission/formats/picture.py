"""A plan as KML, to look at in Google Earth or ATAK."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from mission.formats.kml import PLAN_ID
from mission.formats.outlines import tidy_name
from mission.plan import Plan, Region, Ring, Sortie
from mission.planning.airspace import Airspace
from mission.planning.estimate import photo_places
from mission.planning.track import trace
from processing.xml_text import kml_file

_COLOURS = {
    "area": "50c800",
    "zone": "2020ff",
    "fence": "00a5ff",
    "transit": "ffffff",
    "high": "ffc040",
    "nadir": "00ffff",
    "oblique": "ff60ff",
    "orbit": "a0ffa0",
}
"""Blue, green, red, as KML has them."""


def format_kml(plan: Plan) -> bytes:
    shapes = [
        *(_polygon("area", region, "Area") for region in plan.area),
        *(_polygon("zone", zone, "No-fly zone") for zone in plan.fence.keep_out + plan.far_zones),
        *(_polygon("fence", Region(ring), "Fence") for ring in plan.fence.keep_in),
    ]
    styles = [
        {
            "@id": name,
            "LineStyle": {"color": f"ff{colour}", "width": 2},
            "PolyStyle": {"color": f"40{colour}", "fill": int(name != "fence")},
        }
        for name, colour in _COLOURS.items()
    ]
    return kml_file(
        {
            "@id": PLAN_ID,
            "name": "Flight plan",
            "Style": styles,
            "Placemark": [{"name": "Home", "Point": {"coordinates": _coordinates([(*plan.home, 0)])}}, *shapes],
            "Folder": [_sortie(plan, sortie, number) for number, sortie in enumerate(plan.sorties, 1)],
        }
    )


def _sortie(plan: Plan, sortie: Sortie, number: int) -> dict[str, Any]:
    """Where home's height is unknown the ground is taken to be level, and so heights are drawn above the ground."""
    ground = Airspace.of(plan).ground
    track = trace(plan, ground, sortie)
    base_m = ground.home_alt_m if plan.terrain and plan.home_alt_m is None else plan.home_alt_m
    mode, base_m = ("relativeToGround", 0.0) if base_m is None else ("absolute", base_m)
    lon, lat = ground.frame.lon_lat(track.points).T
    points = list(zip(lat, lon, track.points[:, 2] + base_m, strict=True))
    parts = [sortie[track.number(leg) - 1].part_of or "transit" for leg in range(len(track.legs))]
    lines = []
    for part, run in groupby(range(len(parts)), parts.__getitem__):
        legs = list(run)
        line = {"altitudeMode": mode, "coordinates": _coordinates(points[legs[0] : legs[-1] + 2])}
        lines.append({"name": part.title() if plan.passes else "Route", "styleUrl": f"#{part}", "LineString": line})
    photos = [
        {"altitudeMode": mode, "coordinates": _coordinates([(photo.lat, photo.lon, photo.height_m + base_m)])}
        for photo in photo_places(plan, sortie)
    ]
    hidden = [{"name": "Photos", "visibility": 0, "MultiGeometry": {"Point": photos}}] if photos else []
    return {"name": f"Sortie {number}", "Placemark": lines + hidden}


def _polygon(style: str, region: Region, kind: str) -> dict[str, Any]:
    return {
        "name": tidy_name(f"{kind}: {region.name}" if region.name else kind),
        "styleUrl": f"#{style}",
        "Polygon": {
            "tessellate": 1,
            "outerBoundaryIs": _ring(region.outline),
            "innerBoundaryIs": [_ring(hole) for hole in region.holes],
        },
    }


def _ring(ring: Ring) -> dict[str, Any]:
    return {"LinearRing": {"coordinates": _coordinates((*corner, 0) for corner in (*ring, ring[0]))}}


def _coordinates(points: Iterable[tuple[float, float, float]]) -> str:
    return " ".join(f"{lon:.7f},{lat:.7f},{height_m:.1f}" for lat, lon, height_m in points)
