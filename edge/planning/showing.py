"""A plan as a screen shows it: its route as GeoJSON, its heights along the way, and its figures."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from edge.planning.wording import briefly, worth_saying
from mission.formats.plans import shortcomings
from mission.plan import Plan, Region
from mission.planning.airspace import Airspace
from mission.planning.checks import check
from mission.planning.ground import Ground
from mission.planning.shapes import along
from mission.planning.summary import summary
from mission.planning.track import Track, trace
from processing.arrays import Array

_PROFILE_POINTS = 1000


def shown(plan: Plan) -> dict[str, Any]:
    """The keys are those of GET /api/sites/{id}/plan."""
    findings = check(plan)
    if findings.refusals:
        return {"refusal": briefly(findings.refusals[0])}
    ground = Airspace.of(plan).ground
    tracks = [trace(plan, ground, sortie) for sortie in plan.sorties]
    by_dji = plan.aircraft.dji_drone is not None or plan.aircraft.name.startswith("dji-")
    warnings = [*findings.warnings, *(shortcomings(plan, Path("route.kmz")) if by_dji else ())]
    return {
        "route": _route(plan, ground, tracks),
        "profile": _profile(plan, ground, np.vstack([track.points for track in tracks])),
        "figures": _figures(plan),
        "warnings": [briefly(each) for each in warnings if worth_saying(each)],
        "by_dji": by_dji,
    }


def outlines(regions: Sequence[Region], near_lon: float) -> list[list[list[list[float]]]]:
    """The coordinates of a GeoJSON MultiPolygon."""
    return [
        [_unbroken(np.array([*ring, ring[0]])[:, ::-1], near_lon).tolist() for ring in (region.outline, *region.holes)]
        for region in regions
    ]


def _unbroken(lon_lat: Array, near_lon: float) -> Array:
    """Longitudes run on past 180 degrees."""
    return (lon_lat - np.outer(np.round((lon_lat[:, 0] - near_lon) / 360), (360, 0))).round(7)


def _figures(plan: Plan) -> dict[str, Any]:
    figures = summary(plan)
    passes = [
        {"name": each.design.name, "height_m": each.design.height_m, "gsd_cm": each.design.gsd_cm}
        | {"photos": each.photos, "seconds": each.seconds}
        for each in figures.passes
    ]
    totals = "seconds", "batteries", "photos", "distance_m", "storage_mb", "area_m2", "uncovered_m2"
    finest_cm = min((design.gsd_cm for design in plan.passes), default=None)
    return {name: getattr(figures, name) for name in totals} | {"gsd_cm": finest_cm, "passes": passes}


def _route(plan: Plan, ground: Ground, tracks: list[Track]) -> dict[str, Any]:
    def polygons(kind: str, regions: Sequence[Region]) -> Iterator[dict[str, Any]]:
        return (_feature("Polygon", rings, kind=kind) for rings in outlines(regions, plan.home[1]))

    features = [
        *polygons("area", plan.area),
        *polygons("zone", plan.fence.keep_out + plan.far_zones),
        *polygons("fence", [Region(ring) for ring in plan.fence.keep_in]),
        *polygons("uncovered", plan.uncovered),
        *polygons("gap", plan.fills),
        _feature("Point", list(plan.home[::-1]), kind="home"),
    ]
    paths = [_unbroken(ground.frame.lon_lat(track.points), plan.home[1]) for track in tracks]
    for number, (sortie, track, path) in enumerate(zip(plan.sorties, tracks, paths, strict=True), 1):
        kinds = [
            (sortie[track.number(index) - 1].part_of or "nadir") if leg.setup.shooting or not plan.passes else "transit"
            for index, leg in enumerate(track.legs)
        ]
        for kind, run in groupby(range(len(kinds)), kinds.__getitem__):
            legs = list(run)
            features.append(_feature("LineString", path[legs[0] : legs[-1] + 2].tolist(), kind=kind, sortie=number))
    flown = np.vstack(paths)
    bbox = [*flown.min(axis=0).tolist(), *flown.max(axis=0).tolist()]
    return {"type": "FeatureCollection", "bbox": bbox, "features": features}


def _feature(geometry: str, coordinates: list[Any], **properties: Any) -> dict[str, Any]:
    return {"type": "Feature", "properties": properties, "geometry": {"type": geometry, "coordinates": coordinates}}


def _profile(plan: Plan, ground: Ground, points: Array) -> dict[str, list[list[float | None]]]:
    """Metres along the sorties, end to end, and metres above home."""
    flown_m = along(points)
    even_m = np.linspace(0, flown_m[-1], _PROFILE_POINTS if plan.terrain else 2)
    below_m = ground.at(np.column_stack([np.interp(even_m, flown_m, points[:, axis]) for axis in (0, 1)]))
    return {
        "ground": _series(even_m, below_m),
        "flight": _series(flown_m, points[:, 2]),
        "ceiling": _series(even_m, below_m + plan.limits.ceiling_m),
    }


def _series(along_m: Array, heights_m: Array) -> list[list[float | None]]:
    pairs = np.column_stack([along_m, heights_m]).round(1).tolist()
    return [[at_m, None if np.isnan(height_m) else height_m] for at_m, height_m in pairs]
