"""What stops a launch, and the check of the low passes in flight."""

import numpy as np
import pytest

from mission.flight.controls import Controls
from mission.planning.terrain import Terrain
from mission.sim.aircraft.settings import Settings
from tests.flights import (
    DIALECTS,
    FRAME,
    Crew,
    aircraft_for,
    assert_landed_safely,
    box,
    piloting,
    place,
    settings_of,
    survey,
    xy,
)

pytestmark = pytest.mark.flight


@pytest.mark.parametrize(
    ("changes", "name", "reason"),
    [
        ({"lat": place(0, 3000)[0]}, "Home", "3.0 km from the plan's home"),
        ({"lon": place(45, 0)[1]}, "Plan", "Home is in a no-fly zone"),
        ({"storage_mb": 10}, "Storage", "card has 10 MB free"),
    ],
)
def test_a_launch_is_refused_with_the_reason(changes, name, reason):
    with aircraft_for(survey(), **changes) as aircraft, piloting(aircraft, survey()) as operator:
        assert reason in operator.check(name, "failed").text
        operator.order("launch")
        assert not aircraft.armed and "Not launched" in operator.told


def test_what_is_mended_on_the_spot_clears_and_an_old_yes_is_void():
    with aircraft_for(survey()) as aircraft, piloting(aircraft, survey()) as operator:
        operator.until_phase("ready")
        old = operator.status.checklist
        aircraft.set_battery(0.35)
        assert "Fit a full battery" in operator.check("Battery", "failed").text
        aircraft.set_battery(1)
        operator.crew.free_mb = 20
        assert "Make room" in operator.check("Storage", "failed").text
        operator.crew.free_mb = 1e6
        aircraft.lose_gps()
        operator.check("GPS", "waiting")
        aircraft.restore_gps()
        operator.until_phase("ready")
        operator.pilot.orders.give("launch", old)
        operator.until(lambda: "Not launched" in operator.told)
        assert not aircraft.armed


@pytest.mark.parametrize("autopilot", DIALECTS)
def test_a_yes_makes_exactly_the_changes_that_were_listed(autopilot):
    with aircraft_for(survey(), autopilot) as aircraft, piloting(aircraft, survey()) as operator:
        before = settings_of(aircraft)
        operator.until_phase("ready")
        assert settings_of(aircraft) == before
        listed = {check.text.split()[0]: check.name for check in operator.status.checks if check.state == "change"}
        operator.launch()
        assert {name for name, value in settings_of(aircraft).items() if value != before[name]} == set(listed)
        assert {"Fence", "Link loss", "Battery failsafe"} <= set(listed.values())


def test_px4_is_launched_although_it_has_heard_no_heartbeat_since_it_started(monkeypatch):
    set_mode = Controls.set_mode

    def and_forget_us(controls, mode):
        set_mode(controls, mode)
        aircraft._vehicle.autopilot.station_heard_s = None

    monkeypatch.setattr(Controls, "set_mode", and_forget_us)
    with aircraft_for(survey(), "px4") as aircraft, piloting(aircraft, survey()) as operator:
        operator.launch()
        assert aircraft.armed and aircraft.parameters["NAV_DLL_ACT"]


@pytest.mark.parametrize("autopilot", DIALECTS)
@pytest.mark.parametrize("mast_m", [15, 38])
def test_with_no_dem_the_low_pass_is_checked_against_the_high_pass(autopilot, mast_m):
    plan = survey(passes=("high", "nadir"), areas=(box(100, -20, 150, 20),))
    heights = np.full((100, 150), Settings.alt_m + 7, np.float32)  # The map's datum is 7 m out.
    heights[40:60, 85:90] += mast_m
    crew = Crew("download", Terrain(FRAME, -50, 100, 2, heights))
    with aircraft_for(plan, autopilot) as aircraft, piloting(aircraft, plan, crew) as operator:
        operator.launch()
        operator.until_landed()
        if mast_m < 30:
            operator.until_phase("done")
            assert "clear everything that the map shows" in operator.told
        else:
            assert "m higher, or make that a no-fly zone" in operator.status.cut_short
            operator.check("Surface", "failed")
            away = [sample for sample, at in zip(aircraft.track, xy(aircraft.track), strict=True) if at[0] > 100]
            assert min(sample.above_ground_m for sample in away) > mast_m + plan.limits.clearance_m
    assert_landed_safely(aircraft, plan)
