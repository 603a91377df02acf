"""The flight round one building, whose walls the survey saw poorly."""

import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edge.mapper.heights import mapped_heights
from edge.maps.entry import Dem
from edge.planning.draft import Draft
from edge.planning.refill import Offer, home_alt_m, offer_of, survey_of
from edge.planning.work import over_best_ground
from edge.site.folder import Site
from edge.site.gaps import findings_of
from edge.site.plans import launched_plans
from mission.plan import Region
from mission.planning.checks import check, check_surface
from mission.planning.request import OrbitTarget, PlanRequest
from processing.errors import OverflightError

_RISE_M = 8.0


def offer(site: Site, draft: Draft, dems: Sequence[Dem], number: int) -> Offer:
    """It rises until it clears what the map shows."""
    building = _building(site, number)
    outline = tuple((lat, lon) for lon, lat in building["geometry"]["coordinates"][0][:-1])
    survey = survey_of(found := findings_of(site), draft, dems)
    assert survey.camera
    zones, tops = survey.fence.keep_out + survey.far_zones, mapped_heights(site)
    request = PlanRequest(
        (),
        survey.camera,
        survey.aircraft,
        passes=(),
        avoid=zones,
        home=survey.home,
        wind=survey.wind,
        limits=survey.limits,
    )
    # The count of launches makes a second orbit of the same building a new plan to the logbook.
    note = f"This flight only circles building {number}, after launch {len(launched_plans(site))}."
    for top_m in np.arange(building["properties"]["height_m"], survey.limits.ceiling_m, _RISE_M).tolist():
        target = OrbitTarget(outline, top_m, name=f"building {number}")
        plan = over_best_ground(replace(request, orbits=(target,)), dems)[0]
        plan = replace(plan, area=survey.area, fills=(Region(outline),), notes=(note,))
        if survey.fence.keep_in and not survey.passes:  # Another program's fence is not ours to redraw.
            plan = replace(plan, fence=survey.fence, passes=())
        if refusals := check(plan).refusals:
            raise OverflightError(refusals[0])
        if not (tops and check_surface(replace(plan, home_alt_m=home_alt_m(found, survey)), tops)):
            return offer_of(site, plan, survey)
    raise OverflightError("No orbit under the ceiling clears what the map shows round that building.")


def _building(site: Site, number: int) -> dict:
    path = site.products / "buildings.geojson"
    features = json.loads(path.read_text(encoding="utf-8"))["features"] if path.exists() else []
    if not 0 < number <= len(features):
        raise OverflightError("The scene has no such building. It may have been made again: choose it afresh.")
    return features[number - 1]
