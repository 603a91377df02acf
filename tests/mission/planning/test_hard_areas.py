"""Inputs that broke other planners, and seeded areas, judged without the planner's own geometry."""

import numpy as np
import pytest
import shapely
from shapely import box

from mission.planning.checks import check
from mission.planning.replan import way_home
from mission.planning.summary import summary
from processing.errors import OverflightError
from tests.mission.planning.judge import fly, judge, margins
from tests.mission.planning.sites import Scene, U, papers_grid, seeded

SQUARE = box(0, 0, 200, 200)
NOTCH = box(60, 60, 140, 200)


def ramp(x, y):
    return 0.3 * np.clip(x, 0, 200)


@pytest.mark.parametrize("bearing_deg", [None, 0, 90, 30])
def test_no_photos_are_taken_in_the_notch_of_a_u(bearing_deg):
    scene = Scene(U)
    plan = scene.plan(height_m=40, bearing_deg=bearing_deg)
    assert not shapely.contains_xy(NOTCH, *fly(scene, plan).photos[:, :2].T).any()
    assert judge(scene, plan).overlapped.all()


def test_a_notch_that_is_to_be_avoided_is_never_flown_through():
    scene = Scene(U, (NOTCH,), home=(30, 220))
    plan = scene.plan(height_m=40, bearing_deg=90, passes=("high", "nadir", "oblique"))
    verdict = judge(scene, plan)
    assert verdict.from_zones_m >= 10
    assert verdict.overlapped.all()


def test_both_edges_are_covered_of_a_strip_just_under_three_spacings_wide():
    scene = Scene(box(0, 0, 59.5, 200))
    plan = scene.plan(height_m=40, passes=("nadir",))  # 57.1 m across a photo, so 20 m between lines.
    eastings = np.unique(fly(scene, plan).photos[:, 0].round(1))
    assert eastings == pytest.approx([0, 19.8, 39.7, 59.5], abs=0.15)
    assert judge(scene, plan).overlapped.all()


@pytest.mark.parametrize("origin", [(0, 30), (-17, 180), (0, 0), (47, 6), (89.999, 0)])
def test_a_square_across_a_seam_of_the_map_gets_an_ordinary_plan(origin, tmp_path):
    area, home = box(-100, -100, 100, 100), (-120, -120)
    usual, scene = summary(Scene(area, home=home).plan()), Scene(area, home=home, origin=origin)
    plan = scene.plan(tmp_path if abs(origin[0]) < 80 else None)
    assert summary(plan).photos == pytest.approx(usual.photos, rel=0.1)
    assert summary(plan).seconds == pytest.approx(usual.seconds, rel=0.1)
    assert judge(scene, plan).overlapped.all()


def test_the_leg_between_two_fields_and_the_way_home_go_round_a_zone():
    scene = Scene(box(0, 0, 60, 60) | box(300, 0, 360, 60), (box(130, -70, 230, 130),), home=(-20, 30))
    plan = scene.plan()
    verdict, findings = judge(scene, plan), check(plan)
    assert verdict.from_zones_m >= 10
    assert verdict.overlapped.all()
    assert findings.zones_crossed == ("zone 1",)
    assert scene.shape(plan.fence.keep_out).buffer(0.01).covers(scene.zones[0])
    places = [scene.place(330, 30), *((item.lat, item.lon) for item in way_home(plan, scene.place(330, 30), 60)[3:])]
    assert shapely.LineString(scene.xy(places)).distance(scene.zones[0]) >= 10
    assert places[-1] == plan.home


@pytest.mark.parametrize(
    ("void", "under"), [(box(90, 40, 110, 60), "the area"), (box(-160, -500, -140, 500), "flight")]
)
def test_a_void_in_the_dem_is_refused_with_its_place(void, under, tmp_path):
    scene = Scene(SQUARE, home=(-300, 50), ground=lambda x, y: np.where(shapely.contains_xy(void, x, y), np.nan, 0))
    with pytest.raises(OverflightError, match=f"no height at .*{under}") as refusal:
        scene.plan(tmp_path)
    place = [float(part) for part in str(refusal.value).split(" at ")[1].split(", ")[:2]]
    assert void.distance(shapely.Point(scene.xy(place)[0])) < 25


def test_a_dem_that_stops_short_is_refused(tmp_path):
    scene = Scene(SQUARE)
    with pytest.raises(OverflightError, match=r"no height at 47\.00"):
        scene.plan(dem=scene.write_dem(tmp_path / "part.tif", reach_m=120))


@pytest.mark.parametrize("bearing_deg", [0, 90])
def test_the_overlap_holds_up_a_ramp_of_60_m(bearing_deg, tmp_path):
    scene = Scene(SQUARE, ground=ramp)
    verdict = judge(scene, scene.plan(tmp_path, bearing_deg=bearing_deg))
    assert verdict.overlapped.all()
    assert 55 < verdict.lowest_m < verdict.highest_m <= 120


def test_the_judge_sees_the_overlap_fail_up_a_ramp_that_the_planner_was_not_shown():
    scene = Scene(SQUARE, ground=ramp)
    verdict = judge(scene, scene.plan())
    assert not verdict.overlapped[verdict.xy[:, 0] > 60].any()
    assert verdict.lowest_m < 1


def test_a_ridge_between_home_and_the_area_is_cleared_by_us_and_by_the_autopilot(tmp_path):
    scene = Scene(SQUARE, home=(-400, 100), ground=lambda x, y: 150 * np.exp(-(((x + 200) / 80) ** 2)))
    plan = scene.plan(tmp_path)
    _, lowest_m, highest_m = margins(scene, fly(scene, plan))
    assert 40 < lowest_m < highest_m <= 120
    assert 160 <= check(plan).return_height_m <= 185
    assert any("over the ceiling" in warning for warning in check(plan).warnings)


def test_a_cliff_too_high_to_clear_under_the_ceiling_is_refused(tmp_path):
    with pytest.raises(OverflightError, match=r"8\.001.* is too steep"):
        Scene(SQUARE, ground=lambda x, y: 160.0 * (x > 100)).plan(tmp_path)


def test_ground_that_a_zone_cuts_off_is_reported():
    scene = Scene(SQUARE, (box(90, -5000, 110, 5000),))
    plan = scene.plan()
    verdict = judge(scene, plan)
    assert verdict.reported[verdict.xy[:, 0] > 130].all()
    assert not verdict.reported[verdict.open].any()
    assert any("does not get the overlap" in warning for warning in check(plan).warnings)


def test_the_papers_grid_takes_as_long_as_arducopter_took():
    figures = summary(papers_grid().plan())
    assert figures.seconds == pytest.approx(17 * 60 + 14, rel=0.05)
    assert figures.photos == pytest.approx(342, rel=0.03)
    assert figures.passes[0].design.gsd_cm == pytest.approx(0.80, abs=0.01)


@pytest.mark.parametrize("seed", range(1000, 1012))
def test_a_seeded_area_is_covered_or_reported_and_flown_safely(seed, tmp_path):
    scene = seeded(seed)
    plan = scene.plan(tmp_path)
    verdict = judge(scene, plan, count=800)
    assert verdict.overlapped[verdict.open | ~verdict.reported].all()
    assert verdict.from_zones_m >= 10
    assert 10 <= verdict.lowest_m < verdict.highest_m <= 120
    fence = shapely.Polygon(scene.xy(plan.fence.keep_in[0]))
    assert shapely.contains_xy(fence.buffer(-25), *fly(scene, plan).path[:, :2].T).all()
