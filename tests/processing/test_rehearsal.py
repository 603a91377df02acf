"""Sight, routes and landing areas, on fields whose answers are known."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import box

from processing.errors import OverflightError
from processing.rehearsal.going import Going
from processing.rehearsal.landing import landing_areas
from processing.rehearsal.route import described
from processing.rehearsal.sight import FOLIAGE, HIDDEN, SEEN, UNKNOWN, Watcher, joint_viewshed, line_of_sight, viewshed
from tests.fields import field_of, outdoors, town

MIDDLE = np.array([30.1, 30.1])
AROUND = field_of([box(40, 25, 42, 35)], hedges=[box(25, 40, 35, 42)], gaps=[box(15, 25, 20, 35)])


@pytest.mark.parametrize(
    ("xy", "verdict"),
    [((50, 30), HIDDEN), ((30, 50), FOLIAGE), ((30, 41), FOLIAGE), ((5, 30), UNKNOWN), ((30, 5), SEEN)],
)
def test_walls_foliage_and_unmapped_ground_are_told_apart(xy, verdict):
    watcher, xy = Watcher(MIDDLE, 1.7), np.array(xy, float)
    assert AROUND.at(viewshed(AROUND, watcher, 1.7), xy) == line_of_sight(AROUND, watcher, xy, 1.7)[0] == verdict


def test_unmapped_ground_is_unknown_even_behind_a_wall():
    field = field_of([box(40, 25, 42, 35)], gaps=[box(45, 0, 50, 60)])
    assert (viewshed(field, Watcher(MIDDLE, 1.7), 0)[np.isnan(field.ground)] == UNKNOWN).all()


def test_a_wall_s_shadow_is_as_long_as_similar_triangles_make_it():
    shed = viewshed(AROUND, Watcher(MIDDLE, 15), 0)
    end_m = 30.1 + 11.9 * 15 / 10
    assert [AROUND.at(shed, np.array([x, 30.1])) for x in (end_m - 0.6, end_m + 0.6)] == [HIDDEN, SEEN]


def test_what_any_watcher_sees_is_seen():
    shed = joint_viewshed(AROUND, [Watcher(MIDDLE, 1.7), Watcher(np.array([55.0, 30]), 1.7)], 1.7)
    assert AROUND.at(shed, np.array([(50.0, 30), (35, 30), (5, 30)])).tolist() == [SEEN, SEEN, UNKNOWN]


@pytest.mark.parametrize("seed", range(4))
def test_a_viewshed_agrees_with_its_lines_of_sight(seed):
    field = town(seed)
    eye, *ends = outdoors(field, (0, 0, 60, 60), 301, seed)
    shed = viewshed(field, watcher := Watcher(eye, 1.7 + 3 * seed), 1.0)
    assert np.mean([field.at(shed, xy) == line_of_sight(field, watcher, xy, 1.0)[0] for xy in ends]) > 0.97


@pytest.mark.parametrize("seed", range(4))
def test_no_route_touches_a_wall(seed):
    going, found = Going.of(field := town(seed)), 0
    shed = viewshed(field, Watcher(MIDDLE, 8), 1.7)
    for number, ends in enumerate(outdoors(field, (0, 0, 60, 60), 40, seed).reshape(-1, 2, 2)):
        try:
            corners = going.way_through(ends, shed if number % 2 else None)
        except OverflightError:
            continue
        found += 1
        assert not shapely.LineString(corners).intersects(field.buildings).any()
        assert np.linalg.norm(corners[[0, -1]] - ends, axis=1).max() < 1.2
        assert described(going, corners, None)["barred"] == []
    assert found >= 18


@pytest.mark.parametrize("east_m", [0.2, 0.45, 0.7])
def test_a_start_beside_a_wall_stays_on_its_own_side(east_m):
    """Its own side is a slot too narrow to stand in, so the nearest free cell is beyond the wall."""
    field = field_of([box(29.9, 10, 30, 50), box(30.9, 10, 40, 50)])
    with pytest.raises(OverflightError, match="cannot be stood on"):
        Going.of(field).way_through(np.array([(30 + east_m, 30), (10, 30)]))


def test_a_start_beside_a_fence_stays_on_its_own_side():
    going = Going.of(
        replace(field_of(), obstacles=np.array([fence := shapely.LineString([(20, 10), (33, 50)]).buffer(0.05)]))
    )
    for y in np.arange(15, 45, 1.1):
        start = np.array([20 + (y - 10) * 13 / 40 + 0.15, y])
        assert not shapely.LineString([start, *going.way_through(np.array([start, (5, 30)]))]).intersects(fence)


def test_a_hole_anywhere_in_a_sector_ends_its_map():
    field = field_of(gaps=[box(33, 53, 34, 54)], ponds=[box(0, 50, 60, 60), box(0, 0, 5, 50), box(55, 0, 60, 50)])
    assert landing_areas(field, 30, 7, 0)[0]["sectors"][0]["mapped_m"] == 13


def test_open_level_ground_is_one_leg_at_a_walking_pace():
    going = Going.of(field_of(roads=[box(0, 0, 60, 60)]))
    facts = described(going, corners := going.way_through(np.array([(5.0, 5), (45, 35)])), None)
    assert (len(corners), facts["length_m"], facts["seconds"]) == (2, 50, round(50 / 1.399))


def test_uphill_is_slower_and_a_road_is_worth_a_bend():
    hill = Going.of(field_of(relief=lambda xy: 0.2 * xy[..., 0]))
    up, down = (described(hill, np.array([(5.0, 30), (55, 30)])[::way], None) for way in (1, -1))
    assert (up["climb_m"], up["seconds"] / down["seconds"]) == pytest.approx((10, np.exp(0.35)), 0.03)
    corners = Going.of(field_of(roads=[box(0, 34, 60, 37)])).way_through(np.array([(3.0, 30), (57, 30)]))
    assert shapely.LineString(corners).intersection(box(0, 34, 60, 37)).length > 40


def test_the_least_visible_way_goes_behind_the_wall():
    going = Going.of(field := field_of([box(8, 34, 52, 35)]))
    shed, ends = viewshed(field, Watcher(np.array([30.0, 20]), 1.7), 1.7), np.array([(4.0, 33), (56, 33)])
    quick, hidden = (described(going, going.way_through(ends, each), shed) for each in (None, shed))
    assert [(each["from_m"], each["verdict"]) for each in quick["exposed"]] == [(0, "seen")]
    assert sum(each["seconds"] for each in hidden["exposed"]) < quick["seconds"] / 4


@pytest.mark.parametrize(
    ("ends", "told"),
    [
        ([(12, 12), (30, 30)], "The start is inside a building"),
        ([(30, 30), (55, 30)], "The end cannot be reached"),
        ([(30, 30), (30, 500)], "The end is off the map"),
        ([(30, 30), (5, 55), (20, 30)], "Point 2 is off the map"),
        ([(30, 30), (45, 30)], "for water"),
    ],
)
def test_a_route_that_cannot_be_says_why(ends, told):
    field = field_of([box(10, 10, 15, 15)], ponds=[box(40, 0, 50, 60)], gaps=[box(0, 50, 10, 60)])
    with pytest.raises(OverflightError, match=told):
        Going.of(field).way_through(np.array(ends, float))


def test_a_drawn_route_names_what_it_crosses():
    facts = described(Going.of(AROUND), np.array([(5.0, 30), (55, 30)]), None)
    assert [(each["by"], round(each["from_m"] / 5)) for each in facts["barred"]] == [
        ("unmapped ground", 2),
        ("a building", 7),
    ]
    assert [30.0 < along < 31 for along, height in facts["profile"] if height is None] == [False] * 10


@pytest.mark.parametrize("seed", range(3))
def test_landing_circles_are_clear_and_on_the_map(seed):
    areas = landing_areas(field := town(seed), 8, 15, 0)
    assert areas
    for area in areas:
        circle = shapely.Point(area["at"][:2]).buffer(3.85)
        assert box(0, 0, 60, 60).covers(circle)
        assert not field.grid.covered(circle)[field.classes == 6].any()


def test_a_landing_area_tells_its_obstacles_and_refuses_slopes():
    field = field_of([box(0, 50, 60, 60)], ponds=[box(0, 0, 5, 50), box(55, 0, 60, 50)])
    (area,) = landing_areas(field, 30, 7, 0)
    north, south = area["sectors"][0], area["sectors"][4]
    assert (north["height_m"], north["distance_m"], north["angle_deg"]) == pytest.approx((5, 10, 26.6), abs=0.7)
    assert (south["distance_m"], south["mapped_m"]) == (None, pytest.approx(10, abs=1))
    hill = field_of(relief=lambda xy: np.tan(np.radians(8)) * xy[..., 1])
    assert (landing_areas(hill, 20, 7, 0), landing_areas(hill, 20, 9, 0)[0]["slope_deg"]) == ([], 8)
