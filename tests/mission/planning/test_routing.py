"""Ways round seeded zones."""

import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from mission.planning.routing import ZONE_MARGIN_M, Router
from tests.mission.planning.sites import blob

BOUNDS = shapely.box(-500, -500, 500, 500)


@given(st.integers(0, 10_000))
def test_a_route_keeps_its_distance_and_is_as_long_both_ways(seed):
    random = np.random.default_rng(seed)
    zones = shapely.union_all([blob(random, random.uniform(-150, 150, 2), 70, 7) for _ in range(4)])
    start, end = np.array([-300, random.uniform(-150, 150)]), random.uniform(-250, 250, 2)
    assume(shapely.Point(end).distance(zones.convex_hull) > 2 * ZONE_MARGIN_M)
    router = Router(zones, BOUNDS)
    there, back = shapely.LineString(router.route(start, end)), shapely.LineString(router.route(end, start))
    assert there.distance(zones) >= ZONE_MARGIN_M - 0.01
    assert there.length == pytest.approx(back.length)


def test_the_way_round_a_square_is_the_shortest():
    way = Router(shapely.box(-50, -30, 50, 70), BOUNDS).route(np.array([-100.0, 0]), np.array([100.0, 0]))
    assert way == pytest.approx(np.array([(-100, 0), (-60, -40), (60, -40), (100, 0)]), abs=0.2)


def test_there_is_no_way_through_a_wall():
    assert Router(shapely.box(-5, -600, 5, 600), BOUNDS).route(np.array([-100.0, 0]), np.array([100.0, 0])) is None
