"""What the appliance remembers from one site to the next: the squad's camera and aircraft, and where it is."""

from contextlib import suppress
from statistics import fmean

import numpy as np

from edge.appliance.folder import Appliance
from edge.maps.library import entries
from edge.planning.draft import Draft
from edge.site.folder import Site
from edge.site.map_state import map_state
from mission.formats.plans import read_plan
from mission.plan import Place
from processing.errors import OverflightError
from processing.geo.frame import apart_m
from processing.surface.tiles import bounds_of

_EQUIPMENT = {"camera", "aircraft"}
_SAME_PLACE_M = 100.0


def blank_draft(appliance: Appliance) -> Draft:
    return Draft.model_validate(appliance.setting("equipment") or {})


def remember(appliance: Appliance, before: Draft, draft: Draft) -> None:
    """Only a choice counts: redrawing an old site does not bring its old camera back."""
    if (equipment := draft.model_dump(include=_EQUIPMENT)) != before.model_dump(include=_EQUIPMENT):
        appliance.save_setting("equipment", equipment)
    if points := draft.shapes[0].outline if draft.shapes else [draft.home] if draft.home else []:
        lons, lats = zip(*points, strict=True)
        remember_place(appliance, (fmean(lats), fmean(np.unwrap(lons, period=360))))


def remember_place(appliance: Appliance, place: Place) -> None:
    last = appliance.setting("place")
    if not last or apart_m(last, place) > _SAME_PLACE_M:
        appliance.save_setting("place", place)


def opening_bounds(appliance: Appliance, site: Site) -> list[float] | None:
    """West, south, east and north of where to open a site's map. It does not wait for the planner to start."""
    with suppress(OverflightError):  # No plan, or one whose fault the screen will tell of.
        plan = read_plan(site.plan)
        stops = [(item.lon, item.lat) for sortie in plan.sorties for item in sortie if item.lat or item.lon]
        return bounds_of(np.array([plan.home[::-1], *stops]))
    if bounds := map_state(site)["bounds"]:
        return bounds
    if place := appliance.setting("place"):
        return [place[1], place[0]] * 2
    usable = [entry for entry in entries(appliance) if not entry.error]
    best = min(usable, key=lambda entry: (entry.kind == "dem", entry.pixel_m), default=None)
    return list(best.bounds) if best else None
