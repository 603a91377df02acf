"""`overflight fly` against ArduCopter's own simulator, whose binary OVERFLIGHT_ARDUCOPTER names."""

import math
import os
import select
import shutil
import socket
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import shapely
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.formats.plans import read_plan
from mission.formats.tlog import read_triggers
from mission.planning.estimate import estimate
from tests.edge.pilot.commands import kill_pilot, terminal_for
from tests.flights import FRAME, ZONE, assert_no_gap_and_no_strays, box, polygon, survey, xy
from tests.surveys import wait_for

BINARY = os.environ.get("OVERFLIGHT_ARDUCOPTER")
pytestmark = [pytest.mark.flight, pytest.mark.skipif(not BINARY, reason="OVERFLIGHT_ARDUCOPTER is not set")]
SAMPLE = Path(__file__).parents[4] / "shared/data/flight/qgroundcontrol_sample_with_survey.plan"
SPEEDUP, HOVER_A, RTL = 4, 29, 6
CALIBRATED = {
    f"INS_ACC{sensor}{kind}_{axis}": value
    for sensor in ("", "2")
    for kind, value in (("OFFS", 0.001), ("SCAL", 1.001))
    for axis in "XYZ"
}
QUAD_WITH_A_CAMERA = {"FRAME_CLASS": 1, "FRAME_TYPE": 0, "MOT_THST_HOVER": 0.39, "BATT_MONITOR": 4} | {
    "CAM1_TYPE": 1,
    "MNT1_TYPE": 1,
    "SERVO9_FUNCTION": 7,
    "SERVO10_FUNCTION": 10,
    "FS_GCS_TIMEOUT": 20,  # Our heartbeat keeps to the wall clock.
}


class ArduCopter:
    """Behind a radio that can be cut."""

    def __init__(self, folder, plan):
        self._folder, self._home, self.cut, self._closed = folder, plan.home, False, threading.Event()
        self._peers, self.heartbeats, self.tilts_deg, self._tilt_us = {}, set(), [], 0
        self._air, self._ground = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
        for end in (self._air, self._ground):
            end.bind(("127.0.0.1", 0))
        self.url = f"udpout://127.0.0.1:{self._ground.getsockname()[1]}"
        self._parser = mavlink.MAVLink(None, 250)
        self._parser.robust_parsing = True
        self.armed, self.mode, self.battery, self.track, self.photos = False, None, None, [], []
        parameters = (
            CALIBRATED | QUAD_WITH_A_CAMERA | {"BATT_CAPACITY": round(HOVER_A * plan.aircraft.endurance_s / 3.6)}
        )
        (folder / "quad.parm").write_text("".join(f"{name} {value}\n" for name, value in parameters.items()))
        self._switch_on()
        self._radio = threading.Thread(target=self._relay)
        self._radio.start()

    def swap_battery(self):
        self._switch_off()
        self._switch_on()

    def command(self, command, *params):
        message = self._parser.command_long_encode(1, 1, command, 0, *params, *[0] * (7 - len(params)))
        self._air.sendto(message.pack(self._parser), self._peers[self._air])

    def close(self):
        self._closed.set()
        self._radio.join()
        self._switch_off()
        self._air.close()
        self._ground.close()

    def _switch_on(self):
        options = {
            "model": "quad",
            "speedup": SPEEDUP,
            "defaults": "quad.parm",
            "home": f"{self._home[0]},{self._home[1]},584,0",
            "rc-in-port": 20_000 + self._air.getsockname()[1] % 10_000,
            "serial0": f"udpclient:127.0.0.1:{self._air.getsockname()[1]}",
        } | {f"serial{number}": "none" for number in (1, 2, 5, 6, 7, 8)}
        command = [BINARY, *(f"--{name}={value}" for name, value in options.items())]
        self._process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)

    def _switch_off(self):
        self._process.kill()
        self._process.wait()

    def _relay(self):
        peers = self._peers
        while not self._closed.is_set():
            for end in select.select([self._air, self._ground], [], [], 0.1)[0]:
                packet, peers[end] = end.recvfrom(65536)
                other = self._ground if end is self._air else self._air
                if other in peers and not self.cut:
                    other.sendto(packet, peers[other])
                for message in self._parser.parse_buffer(packet) or ():
                    if end is self._air:
                        self._overhear(message)
                    elif message.get_type() == "HEARTBEAT":
                        self.heartbeats.add(message.type)

    def _overhear(self, message):
        match message.get_type():
            case "HEARTBEAT":
                self.armed, self.mode = bool(message.base_mode & 128), message.custom_mode
            case "SYS_STATUS":
                self.battery = message.battery_remaining / 100
            case "GLOBAL_POSITION_INT" if self.armed:
                self.track.append((message.time_boot_ms / 1000, *FRAME.xy(message.lat / 1e7, message.lon / 1e7)))
            case "CAMERA_FEEDBACK":
                self.photos.append(FRAME.xy(message.lat / 1e7, message.lng / 1e7))
                self.tilts_deg.append(np.interp(self._tilt_us, (1100, 1900), (-90, 20)) + message.pitch)
            case "SERVO_OUTPUT_RAW":
                self._tilt_us = message.servo9_raw


def assert_home_with_its_reserve(aircraft, plan):
    assert not aircraft.armed and aircraft.battery >= plan.limits.reserve
    assert np.hypot(*aircraft.track[-1][1:]) < 3


def assert_clear_of_the_zone(aircraft):
    assert not shapely.LineString(np.array(aircraft.track)[:, 1:]).intersects(polygon(ZONE.outline))


def test_a_survey_with_a_pause(tmp_path):
    plan = survey()
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        terminal.fly("--connect", aircraft.url, "--yes").until_shown("Flying")
        wait_for(lambda: len(aircraft.photos) >= 5)
        terminal.type("pause")
        terminal.until_shown("Paused")
        terminal.type("resume")
        assert terminal.outcome()["photos"] == len(aircraft.photos)
    assert_home_with_its_reserve(aircraft, plan)
    assert_clear_of_the_zone(aircraft)
    assert_no_gap_and_no_strays(np.array(aircraft.photos), plan)
    planned = estimate(plan, plan.sorties[0])
    # On each of five lines, the closing photo may fall together with the one before it.
    assert planned.photos - 5 <= len(aircraft.photos) <= planned.photos
    assert aircraft.track[-1][0] - aircraft.track[0][0] == pytest.approx(planned.seconds, rel=0.1)
    (logged,) = read_triggers(terminal.site.glob("surveys/1/*.tlog"))
    assert xy([trigger.fix for trigger in logged.triggers]) == pytest.approx(np.array(aircraft.photos), abs=0.1)


def test_a_cut_link(tmp_path):
    plan = survey()
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        terminal.fly("--connect", aircraft.url, "--yes").until_shown("Flying")
        wait_for(lambda: len(aircraft.photos) >= 15)
        aircraft.cut = True
        wait_for(lambda: aircraft.mode == RTL)
        wait_for(lambda: not aircraft.armed)
        assert_home_with_its_reserve(aircraft, plan)
        aircraft.cut = False
        assert not terminal.outcome(1)["done"]
        assert "The link is lost" in terminal.shown
        assert terminal.fly("--connect", aircraft.url, "--yes").outcome()["launches"] == 2
    assert_home_with_its_reserve(aircraft, plan)
    assert_no_gap_and_no_strays(np.array(aircraft.photos), plan)


def test_a_second_sortie(tmp_path):
    plan = survey(endurance_s=380)
    assert len(plan.sorties) == 2
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        terminal.fly("--connect", aircraft.url, "--yes").until_shown("Fit a full battery")
        assert_home_with_its_reserve(aircraft, plan)
        aircraft.swap_battery()
        assert terminal.outcome()["launches"] == 2
    assert_home_with_its_reserve(aircraft, plan)
    assert_clear_of_the_zone(aircraft)
    assert_no_gap_and_no_strays(np.array(aircraft.photos), plan)


def test_a_return_goes_round_the_zone_and_the_survey_goes_on(tmp_path):
    plan = survey()
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        terminal.fly("--connect", aircraft.url, "--yes").until_shown("Flying")
        wait_for(lambda: len(aircraft.photos) >= 30)
        terminal.type("return")
        assert "ordered a return" in terminal.outcome(1)["cut_short"]
        assert "will return in a straight line" not in terminal.shown
        assert_home_with_its_reserve(aircraft, plan)
        terminal.fly("--connect", aircraft.url, "--yes").outcome()
    assert_clear_of_the_zone(aircraft)
    assert_no_gap_and_no_strays(np.array(aircraft.photos), plan)


def fly(terminal, aircraft, *options):
    return terminal.fly("--connect", aircraft.url, "--yes", "--photos", "card", *options)


@pytest.mark.skipif(not SAMPLE.exists(), reason="QGroundControl's sample is absent")
def test_a_survey_that_qgroundcontrol_planned_for_px4(tmp_path):
    plan = read_plan(SAMPLE)
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        shutil.copy(SAMPLE, terminal.plan_file)
        assert fly(terminal, aircraft).outcome()["photos"] == len(aircraft.photos) >= 6
    assert math.dist(aircraft.track[0][1:], aircraft.track[-1][1:]) < 3


def test_the_tilt_outlasts_a_pause_in_an_oblique_pass(tmp_path):
    plan = survey(passes=("oblique",), areas=(box(130, -20, 170, 20),))
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        fly(terminal, aircraft).until_shown("Flying")
        aircraft.command(mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, mavlink.MAVLINK_MSG_ID_SERVO_OUTPUT_RAW, 50_000)
        wait_for(lambda: len(aircraft.photos) >= 2, 400)
        terminal.type("pause")
        terminal.until_shown("Paused")
        terminal.type("resume")
        wait_for(lambda: len(aircraft.photos) >= 10)
    assert aircraft.tilts_deg[:10] == pytest.approx([-45] * 10, abs=10)


def test_a_launch_from_where_it_was_set_down(tmp_path):
    """ArduCopter goes on reporting its old home until it is armed again."""
    plan = survey()
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        fly(terminal, aircraft).until_shown("Flying")
        wait_for(lambda: len(aircraft.photos) >= 30, 400)
        terminal.type("land")
        terminal.outcome(1)
        spot = aircraft.track[-1][1:]
        fly(terminal, aircraft).until_shown("Flying")
        assert "The ways out and home now start here" in terminal.shown
        terminal.outcome()
    assert math.dist(aircraft.track[-1][1:], spot) < 3
    assert_clear_of_the_zone(aircraft)
    assert_no_gap_and_no_strays(np.array(aircraft.photos), plan)


def test_a_killed_pilot_rejoins_a_failsafe_return(tmp_path):
    plan = survey()
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        fly(terminal, aircraft).until_shown("Flying")
        wait_for(lambda: len(aircraft.photos) >= 3, 400)
        kill_pilot(terminal.site)
        terminal.outcome(2)
        wait_for(lambda: aircraft.mode == RTL)
        fly(terminal, aircraft).until_shown("Joined the flight")
        terminal.type("resume")
        terminal.until_shown("has left its route")
        terminal.outcome(1)
        assert_home_with_its_reserve(aircraft, plan)
        fly(terminal, aircraft).outcome()
    assert_no_gap_and_no_strays(np.array(aircraft.photos), plan)


def test_on_board_a_killed_pilot_rejoins_and_turns_back_on_a_low_battery(tmp_path):
    plan = survey(speed_m_s=3)
    with closing(ArduCopter(tmp_path, plan)) as aircraft, terminal_for(tmp_path, plan) as terminal:
        fly(terminal, aircraft, "--onboard").until_shown("Flying")
        wait_for(lambda: len(aircraft.photos) >= 2, 400)
        kill_pilot(terminal.site)
        terminal.outcome(2)
        fly(terminal, aircraft, "--onboard").until_shown("Joined the flight")
        aircraft.command(mavlink.MAV_CMD_BATTERY_RESET, 1, 36)
        terminal.until_shown("The battery is down")
        terminal.until_shown("Fit a full battery")
        assert_home_with_its_reserve(aircraft, plan)
        aircraft.swap_battery()
        assert terminal.outcome()["launches"] == 2
    assert aircraft.heartbeats == {mavlink.MAV_TYPE_ONBOARD_CONTROLLER}
    assert_clear_of_the_zone(aircraft)
    assert_no_gap_and_no_strays(np.array(aircraft.photos), plan)
