"""The pilot as a process of its own, behind `overflight fly`."""

import signal
import subprocess
from dataclasses import replace

import pytest
from pymavlink import mavutil

from mission.formats.plans import read_plan, write_plan
from mission.formats.tlog import read_triggers
from mission.planning.estimate import estimate
from tests.edge.pilot.commands import kill_pilot, terminal_for
from tests.flights import (
    DIALECTS,
    aircraft_for,
    assert_landed_safely,
    assert_no_gap_and_no_strays,
    box,
    settings_of,
    survey,
    xy,
)
from tests.surveys import OVERFLIGHT, wait_for

pytestmark = pytest.mark.flight


@pytest.fixture
def terminal(tmp_path):
    with terminal_for(tmp_path, survey()) as terminal:
        yield terminal


def connected(aircraft):
    return "--connect", aircraft.url, "--photos", "card"


def test_nothing_is_armed_or_changed_without_a_yes(terminal):
    with aircraft_for(survey()) as aircraft:
        before = settings_of(aircraft)
        terminal.fly(*connected(aircraft)).until_shown("Type yes to make the changes, arm and take off")
        terminal.type("no")
        terminal.outcome(2)
        assert "FS_GCS_ENABLE from 0 to 1, to return when the link is lost" in terminal.shown
        assert settings_of(aircraft) == before
        assert not any(sample.armed for sample in aircraft.track)


def test_a_typed_flight_is_logged_and_ctrl_c_brings_it_home(terminal):
    with aircraft_for(survey()) as aircraft:
        aircraft.after_photo(5, lambda: setattr(aircraft, "speedup", 2))
        terminal.fly(*connected(aircraft)).until_shown("Type yes")
        terminal.type(" YES")
        wait_for(lambda: aircraft.triggers >= 5)
        terminal.type("pause")
        terminal.until_shown("Paused")
        terminal.process.send_signal(signal.SIGINT)
        terminal.until_shown("Returning", 2)
        aircraft.speedup = 20
        assert "ordered a return" in terminal.outcome(1)["cut_short"]
    assert_landed_safely(aircraft, survey())
    (log,) = terminal.site.glob("surveys/1/*.tlog")
    assert len(read_triggers([log])[0].triggers) == aircraft.triggers
    other_reader, senders = mavutil.mavlink_connection(str(log)), set()
    while heartbeat := other_reader.recv_match(type="HEARTBEAT"):
        senders.add(heartbeat.get_srcSystem())
    assert senders == {1, 255}


@pytest.mark.parametrize("autopilot", DIALECTS)
def test_a_killed_pilot_leaves_the_aircraft_to_return_and_the_survey_goes_on(terminal, autopilot):
    with aircraft_for(survey(), autopilot) as aircraft:
        aircraft.after_photo(20, lambda: setattr(aircraft, "speedup", 1))
        terminal.fly(*connected(aircraft), "--yes")
        wait_for(lambda: aircraft.triggers >= 22)
        kill_pilot(terminal.site)
        aircraft.speedup = 20
        terminal.outcome(2)
        assert "will finish or return by itself" in terminal.shown
        wait_for(lambda: not aircraft.armed)
        assert_landed_safely(aircraft, survey())
        first = len(aircraft.exposures)
        aircraft.swap_battery()
        assert terminal.fly(*connected(aircraft), "--yes").outcome()["launches"] == 2
    assert_no_gap_and_no_strays(xy(aircraft.exposures), survey())
    assert len(aircraft.exposures) - first < estimate(survey(), survey().sorties[0]).photos - 10, (
        "it started again from the beginning"
    )


@pytest.mark.parametrize("autopilot", DIALECTS)
def test_on_board_it_joins_a_flight_in_progress_and_finishes_with_no_terminal(terminal, autopilot):
    with aircraft_for(survey(), autopilot) as aircraft:
        options = "--connect", aircraft.second_url, "--photos", "card", "--onboard", "--yes"
        aircraft.after_photo(4, lambda: setattr(aircraft, "speedup", 0.2))
        terminal.fly(*options)
        wait_for(lambda: aircraft.triggers >= 4)
        kill_pilot(terminal.site)
        terminal.outcome(2)
        aircraft.speedup = 1
        terminal.fly(*options).until_shown("Joined the flight in progress")
        terminal.process.kill()
        terminal.process.communicate()
        aircraft.speedup = 20
        wait_for(lambda: not aircraft.armed)
        outcome = terminal.fly(*options).outcome()
    assert (outcome["done"], outcome["launches"]) == (True, 1)
    assert_landed_safely(aircraft, survey())
    assert_no_gap_and_no_strays(xy(aircraft.exposures), survey())


@pytest.mark.slow
def test_a_dry_run_flies_each_sortie_in_turn(tmp_path):
    plan = survey(endurance_s=380)
    assert len(plan.sorties) == 2
    with terminal_for(tmp_path, plan) as terminal:
        outcome = terminal.fly("--simulate", "--photos", "card", "--speedup", "30", "--yes").outcome()
        assert (outcome["done"], outcome["launches"]) == (True, 2)
        assert len(read_plan(terminal.site / "surveys/1/launch-2.plan").sorties) == 1
        terminal.fly("--connect", tmp_path / "radio").outcome(2)
        assert "holds a dry run" in terminal.shown


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("good.plan", "either --connect URL or --simulate"),
        ("good.plan --simulate --connect /absent/radio", "either --connect URL or --simulate"),
        ("good.plan --connect COM3", "not a link's address"),
        ("good.plan --simulate --forward qgc", "not a link's address"),
        ("good.plan --simulate --speedup nan", "--speedup"),
        ("text.plan --simulate", "text.plan"),
        ("unsafe.plan --simulate", "cannot be flown safely"),
    ],
)
def test_bad_input_gets_one_plain_message_and_makes_no_site(tmp_path, arguments, expected):
    plan = survey()
    write_plan(plan, tmp_path / "good.plan")
    write_plan(replace(plan, fence=replace(plan.fence, keep_out=(box(120, -5, 150, 30),))), tmp_path / "unsafe.plan")
    (tmp_path / "text.plan").write_text("fly north")
    command = [OVERFLIGHT, "fly", *arguments.split(), "--out", "site"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 2
    (message,) = run.stderr.splitlines()
    assert expected in message
    assert not (tmp_path / "site").exists()
