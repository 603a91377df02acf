"""From a site's map to the flight over its gaps."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from pydantic import ValidationError

from edge.mapper.heights import mapped_heights
from edge.maps.entry import Dem
from edge.planning.draft import Draft, request_of
from edge.planning.showing import shown
from edge.planning.work import over_best_ground
from edge.site.folder import Site
from edge.site.gaps import Findings, findings_of
from edge.site.plans import launched_plans, whole_plan
from edge.site.store import Store
from mission.formats.amending import amended
from mission.formats.plans import read_plan
from mission.formats.qgc import format_qgc
from mission.plan import Plan
from mission.planning.checks import check_surface
from mission.planning.design import UNDER_CEILING_M
from mission.planning.equipment import SurveyCamera
from mission.planning.refill import Aim, gap_flight, survey_height_m
from mission.planning.shapes import to_places, to_regions
from processing.errors import OverflightError
from processing.photos.tags import Tags

_RISE_M = 10.0
_FULL_FRAME_MM = 36.0
_INTERVAL_S = 2.0
"""Between photos: nearly any camera keeps up with it."""


@dataclass(frozen=True)
class Offer:
    file: bytes
    whole: bytes
    """The survey's own plan."""
    shown: dict[str, Any]


def offer(site: Site, draft: Draft, dems: Sequence[Dem]) -> Offer | None:
    if not (found := findings_of(site)).gaps.shapes:
        return None
    survey = survey_of(found, draft, dems)
    return offer_of(site, flight_over(found, survey), survey)


def offer_of(site: Site, plan: Plan, survey: Plan) -> Offer:
    whole = whole_plan(site)
    return Offer(format_qgc(plan), whole.read_bytes() if whole.exists() else format_qgc(survey), shown(plan))


def survey_of(found: Findings, draft: Draft, dems: Sequence[Dem] = ()) -> Plan:
    """The plan that was flown, with what it lacks taken from the photos. If there was none, one that might have been.

    The draft counts only if it has made no plan: it may still hold no-fly zones, and it names the aircraft.
    """
    site, plan = found.site, found.plan
    if site.plan.exists() and not plan:
        read_plan(site.plan)
        raise OverflightError("This site's plan is for another place than its map. Draw this area on the Plan screen.")
    if draft.has_work and not site.plan.exists():
        raise OverflightError("What is drawn on the Plan screen cannot be flown. Mend that first.")
    area = to_regions(found.surface.frame, found.gaps.area)
    if plan:
        plan = replace(plan, area=plan.area or area, camera=plan.camera or _camera(found, _tags(found)))
        return plan if site.plan.exists() else amended(plan, None, request_of(draft).avoid, None)
    request, tags = request_of(draft), _tags(found)
    flown_m = [np.median([picture.height_m for picture in found.pictures])]
    if above_launch_m := [each.above_launch_m for each in tags if each.above_launch_m is not None]:
        flown_m.append(np.median(above_launch_m))
    safe_m = float(np.clip(max(flown_m), request.limits.clearance_m, request.limits.ceiling_m - UNDER_CEILING_M))
    request = replace(request, areas=area, camera=_camera(found, tags), passes=("nadir",))
    return over_best_ground(replace(request, height_m=round(safe_m, 1), gsd_cm=None), dems)[0]


def flight_over(found: Findings, survey: Plan) -> Plan:
    """At the survey's height, unless the map shows something in the way there."""
    frame, pictures, usual_m = found.surface.frame, found.pictures, survey_height_m(survey)
    gaps = to_regions(frame, shapely.union_all(found.gaps.shapes))
    places = to_places(frame, [np.median(picture.ties, axis=0) for picture in pictures])
    aims = [Aim(place, picture.height_m) for place, picture in zip(places, pictures, strict=True)]
    tops = mapped_heights(found.site)
    room_m = survey.limits.ceiling_m - UNDER_CEILING_M - usual_m
    for rise_m in np.arange(0, max(room_m, 0) + _RISE_M, _RISE_M).clip(0, max(room_m, 0)).tolist():
        plan = gap_flight(survey, gaps, aims, rise_m)
        if not (tops and check_surface(replace(plan, home_alt_m=home_alt_m(found, survey)), tops)):
            return replace(plan, notes=_notes(found, rise_m))
    raise OverflightError(
        f"Even at the ceiling, a flight over the gaps passes within {survey.limits.clearance_m:g} m of what the map "
        "shows. Make the tall things no-fly zones, or take off from higher ground."
    )


def home_alt_m(found: Findings, survey: Plan) -> float:
    """On the map's own heights."""
    flown_alt_m = float(np.median([each.pose.centre[2] for each in found.pictures]))
    return (
        survey.home_alt_m if survey.terrain and survey.home_alt_m is not None else flown_alt_m - survey_height_m(survey)
    )


def _notes(found: Findings, rise_m: float) -> tuple[str, ...]:
    """The count of launches makes this a new plan to the logbook, even if the last one was over the very same gaps."""
    launches = len(launched_plans(found.site))
    notes = [f"This flight fills only the map's gaps{f', as they were after launch {launches}' if launches else ''}."]
    if rise_m:
        notes.append(f"It flies {rise_m:.0f} m higher than the survey, to clear what the map shows.")
    if not found.plan:
        notes.append("The survey had no plan, so the camera and height are its photos'. Check for no-fly zones.")
    return tuple(notes)


def _tags(found: Findings) -> list[Tags]:
    with closing(Store(found.site)) as store:
        return [store.photos[picture.id].tags for picture in found.pictures]


def _camera(found: Findings, tags: Sequence[Tags]) -> SurveyCamera:
    """The one that took the last photo, with the lens that the map found."""
    picture, name = found.pictures[-1], re.sub(r"\W+", "-", (tags[-1].camera or "").lower())[:80].strip("-")
    short_px, long_px = sorted((picture.camera.width, picture.camera.height))
    try:
        return SurveyCamera(
            name=name or "camera",
            source="The survey's own photos.",
            width_px=long_px,
            height_px=short_px,
            sensor_width_mm=_FULL_FRAME_MM,
            focal_mm=round(_FULL_FRAME_MM * picture.camera.focal_px / long_px, 2),
            fisheye=picture.camera.fisheye,
            min_interval_s=_INTERVAL_S,
            photo_mb=picture.photo.stat().st_size / 1e6,
        )
    except (ValidationError, OSError) as error:
        raise OverflightError("The photos do not tell enough of their camera. Plan this area, and name it.") from error
