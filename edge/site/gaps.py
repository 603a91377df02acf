"""The gaps in a site's products, judged against its plan and all the photos that were taken."""

import json
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

import numpy as np
import shapely

from edge.site.folder import Site
from edge.site.pictures import site_pictures
from edge.site.plans import launched_plans, whole_plan
from edge.site.schema import connect
from edge.site.viewing import SiteView
from mission.formats.plans import read_plan
from mission.plan import Plan
from mission.planning.shapes import distances_m, polygons, to_places, united
from processing.analysis.gaps import Gaps, Miss, find_gaps
from processing.errors import OverflightError
from processing.poses.picture import Picture
from processing.view.coverage import RELATED_M
from processing.view.patch import Patch
from processing.view.relief import Relief
from processing.view.surface import Surface

BLURRED = "blurred"
_BLURRED_WEIGHT = 1 / 3
"""Calm water looks blurred too, but only ground that does so on every flight is given up."""


class NothingToJudge(OverflightError):
    pass


@dataclass(frozen=True, eq=False)
class Findings:
    site: Site
    surface: Surface
    plan: Plan | None
    pictures: Sequence[Picture]
    """Those that count: see `working_pictures`."""
    gaps: Gaps


def findings_of(site: Site) -> Findings:
    """In the products as they stand."""
    if not (report := site.read_report()) or not site.database.exists():
        raise NothingToJudge(f"{site.root} has no map, and so no gaps to fill. Give an area's file, or a mapped site.")
    if report.get("placed") == "unplaced":
        raise NothingToJudge("Nothing places this map on the Earth, so it cannot be flown. Mark three control points.")
    with closing(SiteView(site)) as view:
        surface, pictures = Surface.finished(site.products, view.frame), site_pictures(site)
    if not (surface and pictures and (relief := Relief.of(surface.heights))):
        raise NothingToJudge("The map has no heights or no calibration to find its gaps by. Map the photos again.")
    plan = related_plan(site, surface)
    gaps = gaps_in(site, surface, relief.ground, pictures, plan)
    return Findings(site, surface, plan, working_pictures(pictures, plan), gaps)


def related_plan(site: Site, surface: Surface) -> Plan | None:
    """The site's own, or else the last that a command flew. None if it is absent, damaged or of some other place."""
    path = whole_plan(site) if site.plan.exists() else [site.plan, *launched_plans(site)][-1]
    with suppress(OverflightError):
        plan, box = read_plan(path), surface.ortho.box
        places = [plan.home, *(corner for region in plan.area for corner in region.outline)]
        middle = to_places(surface.frame, box.corners.mean(axis=0))[0]
        if distances_m(middle, places).min() < box.longest_m + RELATED_M:
            return plan
    return None


def gaps_in(site: Site, surface: Surface, ground: Patch, pictures: Sequence[Picture], plan: Plan | None) -> Gaps:
    misses = _misses(site, surface, {picture.id for picture in pictures})
    return find_gaps(surface, ground, working_pictures(pictures, plan), misses, _wanted(surface, plan))


def working_pictures(pictures: Sequence[Picture], plan: Plan | None) -> Sequence[Picture]:
    """Without those of the high pass, which see everything but in too little detail."""
    heights_m = {design.name: design.height_m for design in plan.passes} if plan else {}
    if not (plan and {"high", "nadir"} <= heights_m.keys()):
        return pictures
    levels_m = np.array([each.height_m if plan.terrain else each.pose.centre[2] for each in pictures])
    low = levels_m < levels_m.max() - (heights_m["high"] - heights_m["nadir"]) / 2
    return [picture for picture, is_low in zip(pictures, low, strict=True) if is_low] or pictures


def _wanted(surface: Surface, plan: Plan | None) -> shapely.Geometry | None:
    """The plan's area, less what no flight may cover."""
    with suppress(OverflightError):
        if plan and plan.area:
            barred = united(surface.frame, plan.uncovered + plan.fence.keep_out, "a no-fly zone")
            parts = polygons(united(surface.frame, plan.area, "the area").difference(barred))
            return shapely.union_all(parts) if parts else None
    return None


def _misses(site: Site, surface: Surface, mapped: set[int]) -> list[Miss]:
    query = "SELECT id, corners, fault FROM photos WHERE survey = ? AND corners IS NOT NULL"
    with closing(connect(site.database, migrate=False)) as db:
        rows = [row for row in db.execute(query, [site.survey_number]) if row[0] not in mapped]
    misses = [
        Miss(surface.frame.xy(*np.transpose(json.loads(corners))[::-1]), _BLURRED_WEIGHT if fault == BLURRED else 1)
        for _, corners, fault in rows
    ]
    return [miss for miss in misses if np.isfinite(miss.corners).all()]
