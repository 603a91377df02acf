"""The passes, their design, the sorties, and what is refused."""

import math
from itertools import groupby

import numpy as np
import pytest
import shapely
from shapely import box

from mission.items import Command
from mission.plan import Limits, Region, Wind
from mission.planning.checks import check
from mission.planning.equipment import find_aircraft, find_camera, known
from mission.planning.estimate import photo_places
from mission.planning.planner import OrbitTarget
from mission.planning.summary import summary
from processing.errors import OverflightError
from tests.mission.planning.judge import fly, judge
from tests.mission.planning.sites import FIELD, Scene

HOUSE = OrbitTarget(FIELD.region(box(90, 90, 110, 110)).outline, 12)


def photos_of(plan):
    return [photo for sortie in plan.sorties for photo in photo_places(plan, sortie)]


def test_by_default_the_high_pass_comes_first_and_the_rest_is_at_60_m():
    plan = FIELD.plan()
    assert [(each.name, each.height_m) for each in plan.passes] == [("high", 118), ("nadir", 60)]
    assert summary(plan).passes[0].seconds < 180
    assert any("level with home" in warning for warning in check(plan).warnings)


def test_the_four_passes_are_flown_in_their_own_order():
    plan = FIELD.plan(passes=("orbit", "oblique", "nadir", "high"), orbits=(HOUSE,))
    photos, figures = photos_of(plan), summary(plan)
    assert [name for name, _ in groupby(photo.part_of for photo in photos)] == ["high", "nadir", "oblique", "orbit"]
    assert sum(each.photos for each in figures.passes) == figures.photos == len(photos) == len(fly(FIELD, plan).photos)
    assert figures.storage_mb == pytest.approx(0.8 * len(photos))
    assert figures.area_m2 == pytest.approx(40_000, rel=0.002)


def test_the_oblique_grid_looks_at_the_area_from_four_sides():
    photos = photos_of(FIELD.plan(passes=("oblique",)))
    assert {photo.pitch_deg for photo in photos} == {-45}
    assert {round(photo.yaw_deg / 90) % 4 for photo in photos} == {0, 1, 2, 3}
    yaws = np.radians([photo.yaw_deg for photo in photos])
    middles = FIELD.xy([(each.lat, each.lon) for each in photos]) + 60 * np.column_stack([np.sin(yaws), np.cos(yaws)])
    assert shapely.contains_xy(FIELD.area.buffer(30), *middles.T).all()


@pytest.mark.parametrize("target", [HOUSE, OrbitTarget((FIELD.place(100, 100),), 12, radius_m=35)])
def test_an_orbit_faces_its_target_from_all_round(target):
    photos = photos_of(FIELD.plan(areas=(), passes=("orbit",), orbits=(target,), height_m=40))
    east, north = (100 - FIELD.xy([(photo.lat, photo.lon) for photo in photos])).T
    yaws = np.array([photo.yaw_deg for photo in photos])
    assert np.abs((np.degrees(np.arctan2(east, north)) - yaws + 180) % 360 - 180).max() < 1
    assert np.diff(np.sort(yaws)).max() < 11
    assert np.hypot(east, north) == pytest.approx(target.radius_m or 34, abs=0.5)


def test_an_orbit_stops_at_a_zone_and_says_so():
    scene = Scene(FIELD.area, (box(130, 60, 200, 140),))
    plan = scene.plan(passes=("nadir",), orbits=(HOUSE,))
    assert judge(scene, plan).from_zones_m >= 10
    assert any("of the orbit" in note for note in plan.notes)


def test_a_steep_area_can_be_circled(tmp_path):
    plan = Scene(FIELD.area, ground=lambda x, y: 0.8 * np.clip(x, 0, 200)).plan(tmp_path, passes=("nadir", "orbit"))
    assert summary(plan).passes[1].photos >= 36


def test_a_gsd_sets_the_height_and_the_spacings():
    nadir = FIELD.plan(camera=find_camera("panasonic-gh3"), gsd_cm=2, passes=("nadir",)).passes[0]
    assert nadir.height_m == pytest.approx(0.02 * 4608 * 12 / 17.3, abs=0.01)
    assert nadir.photo_spacing_m == pytest.approx(0.02 * 3456 * 0.25, abs=0.02)
    assert nadir.line_spacing_m == pytest.approx(200 / math.ceil(200 / (0.02 * 4608 * 0.35)), abs=0.02)


@pytest.mark.parametrize(
    ("changes", "speed_m_s", "cause"),
    [({}, 10, "top speed"), ({"min_interval_s": 4}, 3.6, "interval"), ({"exposure_s": 0.01}, 5.2, "blur")],
)
def test_the_slowest_limit_sets_the_speed(changes, speed_m_s, cause):
    nadir = FIELD.plan(camera=find_camera("simulator").model_copy(update=changes), passes=("nadir",)).passes[0]
    assert nadir.speed_m_s == speed_m_s
    assert cause in nadir.speed_limit


@pytest.mark.parametrize("camera", known("cameras"))
def test_every_camera_keeps_up_with_its_plan(camera):
    plan = Scene(box(0, 0, 60, 60)).plan(camera=find_camera(camera), passes=("nadir",))
    assert plan.passes[0].photo_spacing_m / plan.passes[0].speed_m_s > plan.camera.min_interval_s


def test_lines_run_along_a_long_field():
    assert Scene(shapely.affinity.rotate(box(0, 0, 100, 600), -37)).plan().passes[1].bearing_deg == pytest.approx(37)


@pytest.mark.parametrize("from_deg", [0, 90])
def test_lines_run_across_a_strong_wind_and_no_other_bearing_is_quicker(from_deg):
    asked = {"passes": ("nadir",), "wind": Wind(7, from_deg)}
    plan = FIELD.plan(**asked)
    assert plan.passes[0].bearing_deg == pytest.approx(90 - from_deg, abs=0.2)
    others_s = [summary(FIELD.plan(bearing_deg=bearing, **asked)).seconds for bearing in range(0, 180, 30)]
    assert summary(plan).seconds <= 1.01 * min(others_s)


@pytest.mark.parametrize("endurance_s", [300, 480])
def test_sorties_keep_the_reserve_and_leave_no_gap(endurance_s):
    plan = FIELD.plan(endurance_s=endurance_s)
    assert len(plan.sorties) > 2
    assert max(each.battery for each in summary(plan).sorties) <= 0.75
    assert {(each[0].command, each[-1].command) for each in plan.sorties} == {(Command.TAKEOFF, Command.RETURN)}
    assert judge(FIELD, plan).overlapped.all()


def test_sorties_fit_the_aircrafts_memory():
    plan = FIELD.plan(aircraft=find_aircraft().model_copy(update={"max_items": 30}))
    assert len(plan.sorties) > 1
    assert max(map(len, plan.sorties)) < 30
    assert judge(FIELD, plan).overlapped.all()


def test_a_low_ceiling_leaves_the_high_pass_out_and_says_so():
    plan = FIELD.plan(limits=Limits(ceiling_m=45))
    assert judge(FIELD, plan).highest_m == 45
    assert "high pass is left out" in plan.notes[0]


def test_without_a_home_one_is_chosen_clear_of_the_zones():
    scene = Scene(FIELD.area, (box(80, 80, 120, 120),))
    plan = scene.plan(home=None)
    assert scene.zones[0].distance(shapely.Point(scene.xy(plan.home)[0])) > 19
    assert "No home was given" in plan.notes[0]


def test_round_zones_are_grown_until_their_corners_fit_a_fence():
    scene = Scene(FIELD.area, tuple(shapely.Point(x, 100).buffer(12, quad_segs=64) for x in (40, 100, 160)))
    fence = scene.plan().fence
    assert len(fence.keep_in[0]) + sum(len(zone.outline) for zone in fence.keep_out) <= 70
    assert scene.shape(fence.keep_out).buffer(0.02).covers(shapely.union_all(scene.zones))


BOW_TIE = Region(tuple(FIELD.place(*corner) for corner in ((0, 0), (200, 200), (200, 0), (0, 200))))
MANY_ZONES = tuple(FIELD.region(box(x, y, x + 5, y + 5)) for x in range(0, 200, 40) for y in range(20, 200, 40))


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ({"areas": (BOW_TIE,)}, r"crosses itself at 47\.00090, 8\.0013"),
        ({"areas": ()}, "nothing to survey"),
        ({"areas": (FIELD.region(box(0, 0, 1, 1)),)}, "under 4 m2"),
        ({"home": (8.0, 47.0)}, "latitude comes first"),
        ({"home": (147.0, 8.0)}, "not on Earth"),
        ({"home": FIELD.place(-1400, 0)}, "the range is 1,500 m"),
        ({"height_m": 121}, "over the ceiling"),
        ({"gsd_cm": 0.1}, "under the clearance"),
        ({"gsd_cm": 3, "height_m": 50}, "not both"),
        ({"height_m": math.nan}, "height above 0"),
        ({"front_overlap": 75}, "front overlap from 50"),
        ({"passes": ("nadri",)}, "Choose the passes"),
        ({"wind": Wind(9, 0)}, "too strong"),
        ({"endurance_s": 100}, "cannot reach"),
        ({"speed_m_s": 0.1}, "would crawl"),
        ({"height_m": 10, "front_overlap": 0.95, "side_overlap": 0.95}, "over 50,000 photos"),
        ({"limits": Limits(reserve=25)}, "reserve from 0"),
        ({"avoid": (FIELD.region(box(-30, -30, 0, 0), "camp"),)}, r"Home is in a no-fly zone \(camp\)"),
        ({"avoid": MANY_ZONES}, "fewer and plainer zones"),
        ({"orbits": (OrbitTarget(HOUSE.outline, 115),)}, "too tall"),
        ({"orbits": (OrbitTarget(HOUSE.outline, 80),)}, "too low over the orbit's target"),
    ],
)
def test_what_cannot_be_flown_is_refused_with_the_reason(asked, reason):
    with pytest.raises(OverflightError, match=reason):
        FIELD.plan(**asked)
