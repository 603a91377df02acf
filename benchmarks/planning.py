"""The planner's figures: against recorded flights, against a second opinion on seeded areas, and its speed."""

import math
import time
from collections import Counter

import numpy as np
import shapely

from benchmarks.aircraft import LOGS, flights, read_log
from mission.items import Item
from mission.plan import Plan
from mission.planning.equipment import find_aircraft, find_camera
from mission.planning.planner import make_plan
from mission.planning.replan import seconds_home
from mission.planning.summary import summary
from processing.errors import OverflightError
from tests.mission.planning.judge import judge
from tests.mission.planning.sites import Scene, hills, papers_grid, seeded

_AREAS = 200
_REPEATS = 5


def recorded_flights(data, work):
    """The estimate for the very items that ArduCopter flew, and for our own plan of the paper's grid."""
    figures = {}
    for name in ("grid", "survey"):
        log = read_log(data / f"sitl_copter462_{LOGS[name]}.tlog")
        flown, plans = flights(log)[0], {f"{name}, its own items": _uploaded(log)}
        if name == "grid":
            plans["grid, planned from the area"] = papers_grid().plan()
        figures[f"{name}, recorded"] = f"{flown.seconds:.0f} s, {len(flown.photos)} photos"
        for label, plan in plans.items():
            ours = summary(plan)
            figures[label] = (
                f"{ours.seconds:.0f} s ({ours.seconds / flown.seconds - 1:+.1%}), "
                f"{ours.photos} photos ({ours.photos / len(flown.photos) - 1:+.1%})"
            )
    return figures


def _uploaded(log):
    """The last mission that the aircraft was sent."""
    rows = {each.seq: each for _, each in log if each.get_type() == "MISSION_ITEM_INT" and each.get_srcSystem() != 1}
    home, *items = (
        Item(row.command, (row.param1, row.param2, row.param3, row.param4), row.x / 1e7, row.y / 1e7, row.z, row.frame)
        for _, row in sorted(rows.items())
    )
    return Plan((home.lat, home.lon), (tuple(items),), find_aircraft("arducopter-quad"))


def seeded_areas(data, work):
    counts, extremes = Counter(), []
    for seed in range(_AREAS):
        scene = seeded(seed)
        try:
            plan = scene.plan(work)
        except OverflightError as error:
            print(f"  area {seed} is refused: {error}")
            continue
        verdict = judge(scene, plan)
        short = ~verdict.overlapped
        counts.update(
            {
                "areas planned": 1,
                "points judged": len(short),
                "points that may be flown over": int(verdict.open.sum()),
                "of those, short of the overlap": int((short & verdict.open).sum()),
                "points in or by a zone that are short of it": int((short & ~verdict.open).sum()),
                "points short of it and not reported": int((short & ~verdict.reported).sum()),
                "points reported that do get it": int((~short & verdict.reported).sum()),
            }
        )
        extremes.append((verdict.from_zones_m, verdict.lowest_m, -verdict.highest_m, verdict.views[verdict.open].min()))
    zone_m, lowest_m, highest_m, views = np.min(extremes, axis=0)
    return dict(counts) | {
        "fewest photos of a point that may be flown over": int(views),
        "nearest to a zone, m": zone_m,
        "lowest above the ground, m (clearance 10)": lowest_m,
        "highest above the ground, m (ceiling 120)": -highest_m,
    }


def planning_time(data, work):
    """The median CPU time of a plan and its summary, the DEM's reading included. Each repeat has a new home."""
    square = shapely.box(-500, -500, 500, 500)
    zones = shapely.Point(-200, 100).buffer(60), shapely.box(100, -300, 220, -200), shapely.box(-400, -400, -350, -300)
    rough = Scene(square - shapely.box(100, 100, 200, 250), zones, ground=hills(np.random.default_rng(1), 0.15))
    dem, every = rough.write_dem(work / "dem.tif", reach_m=1000), ("high", "nadir", "oblique", "orbit")
    cases = {
        "4 ha, level": (Scene(shapely.box(0, 0, 200, 200)), {}),
        "1 km2, level": (Scene(square), {}),
        "1 km2, level, GoPro at 15 m": (Scene(square), {"camera": find_camera("gopro-hero3"), "height_m": 15}),
        "1 km2, hills, a hole and three zones": (rough, {"dem": dem}),
        "the same with all four passes": (rough, {"dem": dem, "passes": every}),
    }
    figures = {}
    for label, (scene, asked) in cases.items():
        spent_s = []
        for repeat in range(_REPEATS):
            request, start_s = scene.request(home=scene.place(repeat, 0), **asked), time.process_time()
            summary(plan := make_plan(request))
            spent_s.append(time.process_time() - start_s)
        figures[f"{label}, CPU-s"] = np.median(spent_s)
    places = [rough.place(450 * math.sin(turn), 450 * math.cos(turn)) for turn in range(200)]
    start_s = time.process_time()
    for place in places:
        seconds_home(plan, place, 80)
    return figures | {"the time to get home in that last plan, CPU-ms": 1e3 * (time.process_time() - start_s) / 200}
