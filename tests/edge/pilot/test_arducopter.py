"""`overflight fly` against ArduCopter's own simulator, whose binary OVERFLIGHT_ARDUCOPTER names."""

import os
import select
import socket
import subprocess
import threading
from contextlib import closing

import numpy as np
import pytest
import shapely
from pymavlink import mavutil

from mission.formats.tlog import read_triggers
from mission.planning.estimate import estimate
from tests.edge.pilot.commands import terminal_for
from tests.flights import FRAME, HOME, ZONE, assert_no_gap_and_no_strays, polygon, survey, xy
from tests.surveys import wait_for

BINARY = os.environ.get("OVERFLIGHT_ARDUCOPTER")
pytestmark = [pytest.mark.flight, pytest.mark.skipif(not BINARY, reason="OVERFLIGHT_ARDUCOPTER is not set")]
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
        self._folder, self.cut, self._closed = folder, False, threading.Event()
        self._air, self._ground = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
        for end in (self._air, self._ground):
            end.bind(("127.0.0.1", 0))
        self.url = f"udpout://127.0.0.1:{self._ground.getsockname()[1]}"
        self._parser = mavutil.mavlink.MAVLink(None)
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
            "home": f"{HOME[0]},{HOME[1]},584,0",
            "rc-in-port": 20_000 + self._air.getsockname()[1] % 10_000,
            "serial0": f"udpclient:127.0.0.1:{self._air.getsockname()[1]}",
        } | {f"serial{number}": "none" for number in (1, 2, 5, 6, 7, 8)}
        command = [BINARY, *(f"--{name}={value}" for name, value in options.items())]
        self._process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)

    def _switch_off(self):
        self._process.kill()
        self._process.wait()

    def _relay(self):
        peers = {}
        while not self._closed.is_set():
            for end in select.select([self._air, self._ground], [], [], 0.1)[0]:
                packet, peers[end] = end.recvfrom(65536)
                other = self._ground if end is self._air else self._air
                if other in peers and not self.cut:
                    other.sendto(packet, peers[other])
                for message in (end is self._air and self._parser.parse_buffer(packet)) or ():
                    self._overhear(message)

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
