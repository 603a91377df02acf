"""The checks, on plans as other programs write them."""

from dataclasses import replace

import numpy as np
import pytest
from shapely import box

from mission.items import Command, Frame, Item
from mission.plan import Fence
from mission.planning.checks import check, check_surface
from mission.planning.summary import summary
from mission.planning.terrain import Terrain
from processing.geo.frame import SiteFrame
from tests.mission.planning.sites import FIELD, foreign, waypoint

ACROSS = waypoint(0, 0), waypoint(200, 0)
LAP = *ACROSS, waypoint(200, 200)


def surface(heights):
    """A map of 2 m cells, 600 m square round the field's origin."""
    frame = SiteFrame.around(*FIELD.origin)
    west_m, north_m = frame.xy(*FIELD.origin) + np.array([-300, 300])
    x, y = np.meshgrid(np.arange(-299, 300, 2), np.arange(299, -300, -2))
    return Terrain(frame, west_m, north_m, 2.0, heights(x, y).astype(np.float32))


def zoned(*shapes):
    return Fence(keep_out=tuple(FIELD.region(shape, "mast") for shape in shapes))


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        (foreign(*ACROSS, fence=zoned(box(90, -5, 110, 5))), "item 2 enters a no-fly zone (mast)"),
        (foreign(*LAP, fence=zoned(box(90, 90, 110, 110))), "enters a no-fly zone"),
        (foreign(*ACROSS, fence=Fence((FIELD.region(box(-50, -50, 150, 50)).outline,))), "leaves the fence"),
        (foreign(*ACROSS, terrain=surface(lambda x, y: 45.0 * (abs(x - 100) < 4))), "5.0 m above the ground"),
        (foreign(*ACROSS, terrain=surface(lambda x, y: -80.0 * (abs(x - 100) < 20))), "over the ceiling"),
        (foreign(*LAP, terrain=surface(lambda x, y: np.where(np.hypot(x - 140, y - 70) < 9, np.nan, 0))), "way home"),
        (foreign(waypoint(0, 0, 130)), "over the ceiling"),
        (foreign(waypoint(0, 0), waypoint(50, 0, 4)), "must clear it by 10 m"),
        (foreign(waypoint(1600, 0)), "the range is 1500 m"),
        (foreign(*LAP, Item(Command.JUMP, (1, 30, 0, 0))), "25% in reserve"),
        (foreign(*LAP, Item(Command.JUMP, (1, -1, 0, 0))), "repeats for ever"),
        (foreign(*LAP, Item(Command.JUMP, (9, 1, 0, 0))), "there is none"),
        (foreign(*[waypoint(0, 0)] * 650), "holds 650"),
        (foreign(waypoint(0, 0, command=Command.LOITER_FOR_EVER)), "hovers for ever"),
        (foreign(*ACROSS, Item(185)), "command 185"),
        (foreign(replace(waypoint(0, 0), frame=Frame.ABOVE_SEA)), "home's height is unknown"),
        (foreign(*ACROSS, waypoint(200, 0, 0, Command.LAND), waypoint(0, 0)), "after the landing"),
        (foreign(Item(Command.DIGICAM)), "flies nowhere"),
    ],
)
def test_an_unsafe_plan_is_refused(plan, reason):
    assert reason in " ".join(check(plan).refusals)


ELBOW = Fence((FIELD.region(box(-50, -50, 250, 250) - box(-50, 50, 150, 250)).outline,))


@pytest.mark.parametrize(
    ("plan", "doubt"),
    [
        (foreign(*ACROSS), "no take-off"),
        (foreign(*ACROSS), "ends in the air"),
        (foreign(*ACROSS), "triggers no photos"),
        (foreign(*ACROSS), "as low as 50 m"),
        (foreign(ACROSS[0], Item(Command.TRIGGER_DISTANCE, (20, 0, 1, 0)), ACROSS[1]), "never stopped"),
        (foreign(*ACROSS, fence=zoned(box(90, 3, 110, 20))), "3.0 m from a no-fly zone"),
        (foreign(*LAP, fence=zoned(box(130, 60, 150, 80))), "may cross mast"),
        (foreign(*LAP, waypoint(200, 0), fence=ELBOW), "may leave the fence"),
    ],
)
def test_a_doubtful_plan_gets_a_warning(plan, doubt):
    findings = check(plan)
    assert not findings.refusals
    assert doubt in " ".join(findings.warnings)


def test_heights_above_the_sea_count_from_homes():
    plan = foreign(replace(waypoint(0, 0, 470), frame=Frame.ABOVE_SEA), home_alt_m=400)
    assert check(plan).top_m == 70
    assert check(replace(plan, home_alt_m=420)).top_m == 50


def test_the_return_height_clears_a_hill_that_no_leg_crosses():
    hill = surface(lambda x, y: 400 + 70.0 * (np.hypot(x - 140, y - 70) < 15))
    findings = check(foreign(*LAP, terrain=hill))
    assert (findings.refusals, findings.return_height_m, findings.top_m) == ((), 80, 80)


@pytest.mark.parametrize(("height_m", "return_height_m"), [(15, 15), (50, 30)])
def test_the_return_height_allows_for_trees_if_the_plan_flies_so_high(height_m, return_height_m):
    assert check(foreign(waypoint(0, 0, height_m))).return_height_m == return_height_m


def test_a_timed_series_is_counted():
    plan = foreign(ACROSS[0], Item(Command.START_PHOTOS, (0, 2, 5, 0)), ACROSS[1])
    assert summary(plan).photos == 5


@pytest.mark.parametrize("datum_m", [0, 37])
def test_the_low_pass_is_checked_against_the_mapped_surface_whatever_its_datum(datum_m):
    plan = FIELD.plan(height_m=30)
    low, tall = (surface(lambda x, y, top=top: datum_m + top * (np.hypot(x - 90, y - 90) < 12)) for top in (15, 26))
    assert check_surface(plan, low) == ()
    (refusal,) = check_surface(plan, tall)
    assert "4.0 m above what is mapped at 47.000" in refusal
    assert "6 m higher" in refusal
