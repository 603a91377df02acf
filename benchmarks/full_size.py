"""The two missions of McAlinden et al. at their full size, over the simulated village."""

from benchmarks import village
from mission.plan import Region
from mission.planning.equipment import find_camera
from mission.planning.planner import PlanRequest, make_plan

PAPER_HALF_SIDE_M, IRWIN_HALF_SIDE_M = 112.5, 220


def _plan(half_side_m):
    square = tuple(village.place(half_side_m * x, half_side_m * y) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    flying = {"height_m": 15, "speed_m_s": 5, "front_overlap": 0.58, "side_overlap": 0.64}
    return make_plan(PlanRequest((Region(square),), find_camera("gopro-hero3"), **flying))


def paper_photos():
    return village.rendered("paper", _plan(PAPER_HALF_SIDE_M), most_pixels=12_000_000)


def irwin_photos():
    return village.rendered("irwin", _plan(IRWIN_HALF_SIDE_M), 1268, most_pixels=2_000_000)
