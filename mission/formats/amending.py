"""Adding to a plan that has been read what its file did not know: the true home, no-fly zones and the ground."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import shapely
from shapely import Geometry

from mission.items import Command, Frame
from mission.plan import Place, Plan, Region
from mission.planning import fence
from mission.planning.airspace import MAX_RANGE_M
from mission.planning.ground import Ground
from mission.planning.replan import launched_from
from mission.planning.shapes import distances_m, to_xy
from mission.planning.terrain import read_dem
from processing.geo.frame import SiteFrame

_ROOM_M = 150.0
"""Of terrain round the flight, for curves and for a home that moves."""


def amended(plan: Plan, home: Place | None, avoid: Sequence[Region], dem: Path | None) -> Plan:
    """Our own plan gets new ways to and from a new home. Another program's items are never changed."""
    if home and not plan.passes:
        plan = replace(plan, home=home, home_alt_m=None)
    frame = SiteFrame.around(*plan.home)
    flown = _flown(plan, frame, home or plan.home)
    if dem:
        terrain = read_dem(dem, frame, flown.buffer(_ROOM_M).bounds)
        plan = replace(plan, terrain=terrain, home_alt_m=Ground(plan.home, terrain).home_alt_m)
    if avoid:
        zones = tuple(dict.fromkeys((*plan.fence.keep_out, *(replace(zone, holes=()) for zone in avoid))))
        near, far = fence.sort_zones(frame, zones, flown.buffer(2 * fence.ROOM_M))
        kept = tuple(zone for zone in far if zone in plan.fence.keep_out)
        added = tuple(fence.plain(frame, zone) for zone in far if zone not in kept)
        plan = replace(plan, fence=replace(plan.fence, keep_out=near + kept), far_zones=plan.far_zones + added)
    if not (home and plan.passes):
        return plan
    old_home = "{:.5f}, {:.5f}".format(*plan.home)
    return launched_from(replace(plan, notes=tuple(note for note in plan.notes if old_home not in note)), home)


def _flown(plan: Plan, frame: SiteFrame, home: Place) -> Geometry:
    """Round every leg and every straight return. An item beyond any range is left for the checks to name."""
    placed = [item for sortie in plan.sorties for item in sortie if item.frame != Frame.NONE]
    places = [plan.home, home, *((item.lat, item.lon) for item in placed if item.lat or item.lon)]
    near = [place for place, far_m in zip(places, distances_m(plan.home, places), strict=True) if far_m < MAX_RANGE_M]
    radius_m = max((abs(item.params[2] or 0) for item in placed if item.command == Command.LOITER_TURNS), default=0)
    return shapely.multipoints(to_xy(frame, near)).convex_hull.buffer(min(radius_m, MAX_RANGE_M) + 1)
