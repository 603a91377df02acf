"""What the planner's own process is asked to do."""

import io
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import shapely

from edge.maps.entry import Dem
from edge.planning.draft import Draft, Shape, draft_of, request_of
from edge.planning.showing import shown
from edge.planning.wording import briefly
from mission.formats.areas import read_regions, read_targets
from mission.formats.plans import is_plan, read_plan, write_plan
from mission.formats.qgc import format_qgc
from mission.items import Command
from mission.plan import Plan, Region
from mission.planning.airspace import Airspace
from mission.planning.checks import check_surface
from mission.planning.ground import NO_HEIGHT
from mission.planning.planner import PlanRequest, make_plan
from mission.planning.request import MAX_ORBITS, MAX_ZONES
from mission.planning.shapes import to_xy
from mission.planning.terrain import read_dem
from processing.errors import OverflightError
from processing.files import Zip

Part = Literal["areas", "zones", "targets"]
_FLOWN_TO = Command.WAYPOINT, Command.SPLINE


@dataclass(frozen=True)
class Planned:
    file: bytes | None = None
    shown: dict[str, Any] = field(default_factory=dict)
    refusal: str | None = None
    dem: str | None = None


def plan_draft(draft: Draft, dems: Sequence[Dem]) -> Planned:
    """`dems` come finest first."""
    try:
        plan, dem = over_best_ground(request_of(draft), dems)
    except OverflightError as error:
        return Planned(refusal=briefly(str(error)))
    return Planned(format_qgc(plan), shown(plan), dem=dem)


def show_file(path: Path, whole: Path) -> tuple[Draft | None, dict[str, Any]]:
    """The draft is that of the whole survey, even if only its gaps are to be flown."""
    try:
        plan = read_plan(path)
        survey = plan if whole == path else read_plan(whole)
    except OverflightError as error:
        return None, {"refusal": str(error).replace(str(path), "The saved plan")}
    return draft_of(survey), shown(plan) | {"dem": "the plan's own DEM" if plan.terrain else None}


def export(path: Path, name: str) -> tuple[str, bytes]:
    """The plan as a file of that name, or as a ZIP archive where the format needs a file for each sortie."""
    with tempfile.TemporaryDirectory() as folder:
        files = write_plan(read_plan(path), Path(folder, name))
        if len(files) == 1:
            return name, files[0].read_bytes()
        with Zip(packed := io.BytesIO(), zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
    return f"{name}.zip", packed.getvalue()


def read_shapes(path: Path, name: str, part: Part) -> dict[str, Any]:
    """The parts of a draft that a user's file gives. A plan gives its area, zones, targets and home."""
    warnings: list[str] = []
    try:
        if is_plan(path):
            found = _drawn_in(read_plan(path), name, warnings)
        elif part == "targets":
            targets = read_targets(str(path), warnings.append)
            found = {part: [Shape.of(Region(ring, name=title)).model_dump() for title, ring in targets]}
        else:
            found = {part: [Shape.of(region).model_dump() for region in read_regions(path, warnings.append)]}
    except OverflightError as error:
        raise OverflightError(str(error).replace(str(path), name)) from None
    if len(found[part]) > (most := MAX_ORBITS if part == "targets" else MAX_ZONES):
        raise OverflightError(f"{name} has over {most} {part}. Save only what this flight needs.")
    return {"drawn": found, "warnings": [each.replace(path.name, name) for each in warnings]}


def _drawn_in(plan: Plan, name: str, warnings: list[str]) -> dict[str, Any]:
    if not plan.area:
        flown = [(item.lat, item.lon) for sortie in plan.sorties for item in sortie if item.command in _FLOWN_TO]
        hull = shapely.MultiPoint([place for place in flown if any(place)]).convex_hull
        if not hull.area:
            raise OverflightError(f"{name} is a route that encloses no area. Draw the area instead.")
        plan = replace(plan, area=(Region(tuple(hull.exterior.coords[:-1])),))
        warnings.append(f"{name} names no area, so its waypoints are outlined. The route is planned anew.")
    return draft_of(plan).model_dump(include={"areas", "zones", "targets", "home"})


def over_best_ground(request: PlanRequest, dems: Sequence[Dem]) -> tuple[Plan, str | None]:
    outlines = [area.outline for area in request.areas] + [target.outline for target in request.orbits]
    near = [dem for dem in dems if dem.touches([place for outline in outlines for place in outline])]
    for dem in near:
        try:
            return make_plan(replace(request, dem=dem.path)), dem.name
        except OverflightError as error:
            if NO_HEIGHT not in str(error):
                raise OverflightError(str(error).replace(str(dem.path), dem.name)) from None
    plan = make_plan(request)
    partial = [dem.name for dem in near if _checked_against(plan, dem)]
    notes = [f"{name} covers only part of the flight, so level ground is assumed." for name in partial[:1]]
    return replace(plan, notes=(*notes, *plan.notes)), None


def _checked_against(plan: Plan, dem: Dem) -> bool:
    """Whether it has any heights here. A level plan is refused if it flies into a hill that the DEM does show."""
    ground = Airspace.of(plan).ground
    fence = to_xy(ground.frame, plan.fence.keep_in[0])
    (west, south), (east, north) = fence.min(axis=0), fence.max(axis=0)
    terrain = read_dem(dem.path, ground.frame, (west, south, east, north))
    if np.isfinite(terrain.at(ground.home)) and (refusals := check_surface(plan, terrain)):
        raise OverflightError(refusals[0])
    return bool(np.isfinite(terrain.heights).any())
