"""Resuming, launching from somewhere else, and coming home."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree
from shapely import box

from mission.items import Command, Frame, Item
from mission.plan import Fence
from mission.planning.checks import check
from mission.planning.estimate import photo_places
from mission.planning.replan import launched_from, remainder, seconds_home, way_home
from tests.mission.planning.judge import fly, judge, margins
from tests.mission.planning.sites import Scene, foreign, waypoint

SCENE = Scene(box(0, 0, 200, 200), (box(60, 60, 110, 110),), ground=lambda x, y: 0.15 * x + 10 * np.sin(y / 60))


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    return SCENE.plan(tmp_path_factory.mktemp("dem"), passes=("high", "nadir", "orbit"), endurance_s=2400)


@settings(max_examples=12)
@given(st.data())
def test_a_return_in_mid_line_takes_no_photos_and_the_rest_leaves_no_gap(plan, data):
    sortie = plan.sorties[0]
    last = data.draw(st.sampled_from(photo_places(plan, sortie)[:-1]))
    here = Item(Command.WAYPOINT, (0, 0, 0, None), last.lat, last.lon, last.height_m, Frame.ABOVE_HOME, last.part_of)
    flown, homeward = (*sortie[: last.index], here), way_home(plan, (last.lat, last.lon), last.height_m)
    assert len(fly(SCENE, plan, [flown + homeward]).photos) == len(fly(SCENE, plan, [flown]).photos)

    rest = launched_from(remainder(plan, last.index, (last.lat, last.lon)), plan.home)
    assert not check(rest).refusals
    sorties = [flown + homeward, *rest.sorties]
    verdict = judge(SCENE, plan, 400, sorties)
    assert verdict.overlapped[verdict.open].all()
    assert verdict.from_zones_m >= 10
    assert 40 < verdict.lowest_m < verdict.highest_m <= 120
    planned, taken = fly(SCENE, plan), fly(SCENE, plan, sorties)
    assert len(taken.photos) <= len(planned.photos) + 3
    for design in plan.passes:
        ours, theirs = (flight.photos[flight.passes == design.name, :2] for flight in (taken, planned))
        assert KDTree(ours).query(theirs)[0].max() < 0.7 * design.photo_spacing_m


def test_a_resumed_orbit_still_faces_its_target(plan):
    last = photo_places(plan, plan.sorties[0])[-10]
    rest = remainder(plan, last.index, (last.lat, last.lon))
    assert max(abs(photo.pitch_deg - last.pitch_deg) for photo in photo_places(rest, rest.sorties[0])) < 15


def test_all_is_left_before_the_first_photo_and_nothing_after_the_last(plan):
    assert remainder(plan, 0, plan.home) == plan
    assert remainder(plan, len(plan.sorties[0]) - 1, plan.home).sorties == ()


@pytest.mark.parametrize("xy", [(-20, -20), (-17, -22), (130, 130), (-150, 100)])
def test_a_moved_home_changes_the_ways_and_not_the_photos(plan, xy):
    moved = launched_from(plan, SCENE.place(*xy))
    assert moved == launched_from(plan, SCENE.place(*xy))
    assert not check(moved).refusals
    flight = fly(SCENE, moved)
    assert flight.photos[:, :3] == pytest.approx(fly(SCENE, plan).photos[:, :3], abs=0.3)
    assert flight.path[[0, -1], :2] == pytest.approx(np.array([xy, xy]), abs=0.05)
    assert margins(SCENE, flight)[0] >= 10
    assert shapely.Polygon(SCENE.xy(moved.fence.keep_in[0])).contains(shapely.Point(xy).buffer(14))


def test_a_sortie_that_a_moved_home_makes_too_long_is_split():
    scene = Scene(box(0, 0, 200, 200))
    plan = scene.plan(endurance_s=800)
    moved = launched_from(plan, scene.place(-450, -20))
    assert len(moved.sorties) > len(plan.sorties)
    assert not check(moved).refusals
    assert judge(scene, moved).overlapped.all()


@pytest.mark.parametrize(
    "items",
    [
        (waypoint(0, 0), waypoint(100, 0)),
        (waypoint(0, 0),),
        (waypoint(-20, -20, command=Command.TAKEOFF), waypoint(0, 0), waypoint(100, 0), Item(Command.RETURN)),
        (waypoint(0, 0), waypoint(100, 0), waypoint(-20, -20, 0, Command.LAND)),
        (waypoint(0, 0), waypoint(100, 0), Item(Command.JUMP, (1, 2, 0, 0))),
        (waypoint(0, 0, command=Command.SPLINE), waypoint(100, 0, command=Command.SPLINE), waypoint(50, 80)),
        (replace(waypoint(50, 50, command=Command.LOITER_TURNS), params=(1, 0, 20, 0)),),
        (waypoint(-20, -20, command=Command.TAKEOFF), Item(Command.RETURN)),
        (waypoint(-20, -20, command=Command.TAKEOFF), Item(Command.LAND, frame=Frame.ABOVE_HOME)),
    ],
)
def test_another_programs_plan_gains_a_fence_a_take_off_and_a_return_once(items):
    home = SCENE.place(-25, -10)
    launched = launched_from(foreign(*items), home)
    (sortie,) = launched.sorties
    assert (sortie[0].command, sortie[-1].command, len(launched.fence.keep_in)) == (Command.TAKEOFF, Command.RETURN, 1)
    assert all(item in sortie for item in items if item.command in (Command.WAYPOINT, Command.SPLINE))
    assert not check(launched).refusals
    assert len(launched_from(launched, home).sorties[0]) == len(sortie)


def test_another_programs_fence_is_never_widened():
    fence = Fence((SCENE.region(box(-50, -50, 150, 50)).outline,))
    launched = launched_from(replace(foreign(waypoint(0, 0), waypoint(100, 0)), fence=fence), SCENE.place(-70, 0))
    assert launched.fence == fence
    assert "Home is outside the fence" in check(launched).refusals[0]


def test_the_time_home_counts_the_detour_and_the_landing():
    zone, place = box(60, -100, 110, 200), SCENE.place(180, 50)
    direct, around = (Scene(SCENE.area, zones, home=(-20, 50)).plan() for zones in ((), (zone,)))
    assert seconds_home(direct, place, 60) == pytest.approx(200 / 10 + 50 / 1.5 + 10 / 0.5, abs=10)
    assert seconds_home(around, place, 60) > seconds_home(direct, place, 60) + 15


@given(st.floats(-3000, 3000), st.floats(-3000, 3000), st.floats(-5, 200))
def test_there_is_a_time_home_from_anywhere(plan, x, y, height_m):
    assert np.hypot(x + 20, y + 20) / 10.1 < seconds_home(plan, SCENE.place(x, y), height_m) < 2000


def test_just_above_home_it_lands_without_climbing(plan):
    place = SCENE.place(-18, -21)
    assert max(item.height_m for item in way_home(plan, place, 6)) == 6
    assert seconds_home(plan, place, 6) < 20


def test_the_way_home_from_inside_a_zone_leaves_it_by_the_nearest_side(plan):
    first = way_home(plan, SCENE.place(105, 85), 100)[3]
    assert SCENE.xy((first.lat, first.lon))[0] == pytest.approx((120.1, 85), abs=0.2)
