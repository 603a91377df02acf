"""ArduCopter's quirks, judged by its messages alone.

With OVERFLIGHT_COMPARE_WITH naming ArduCopter's own simulator, these tests fly that instead, one at a time.
"""

import math
import os
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from mission.sim.aircraft.ardupilot.tables import PARAMETERS
from mission.sim.aircraft.wire import mav
from tests.mission.sim.aircraft.stations import (
    ACCEPTED,
    FAILED,
    FENCE,
    LINE,
    RETURN,
    TAKEOFF,
    Bench,
    Remote,
    at,
    do,
    every,
    place_of,
    speed,
    square,
)

_FITTED = "CAM1_TYPE 1\nMNT1_TYPE 1\nFENCE_RADIUS 300\n"
"""A camera and a gimbal, and the firmware's own default in place of its simulator's."""


@pytest.fixture
def copter(tmp_path):
    if not (binary := os.environ.get("OVERFLIGHT_COMPARE_WITH")):
        yield Bench(camera="trigger")
        return
    (tmp_path / "fitted.parm").write_text(_FITTED)
    defaults = f"{Path(binary).parents[3]}/Tools/autotest/default_params/copter.parm,fitted.parm"
    options = ["-I", "5", "--model", "quad", "--speedup", "4", "--defaults", defaults]
    with subprocess.Popen([binary, *options], cwd=tmp_path, stdout=subprocess.DEVNULL) as firmware:
        try:
            with closing(Remote("tcpout://127.0.0.1:5810")) as station:
                yield station
        finally:
            firmware.kill()


def test_parameters_have_the_firmwares_types_and_defaults(copter):
    copter.prepare()
    found = {name: (answer.param_type, answer.param_value) for name in PARAMETERS for answer in [copter.read(name)]}
    assert found == PARAMETERS
    assert [found[name][1] for name in ("FS_GCS_ENABLE", "BATT_FS_LOW_ACT", "BATT_FS_CRT_ACT")] == [0, 0, 0]
    assert found["RTL_ALT"][1] == 1500


def test_it_sends_no_position_until_asked_and_is_healthy_long_before_it_uses_gps(copter):
    copter.until(lambda: len(copter.all("HEARTBEAT")) > 3)
    assert not {"GLOBAL_POSITION_INT", "SYS_STATUS", "GPS_RAW_INT"} & set(copter.last)
    copter.stream("GLOBAL_POSITION_INT", "SYS_STATUS")
    copter.next("SYS_STATUS")
    copter.until(lambda: copter.last["SYS_STATUS"].onboard_control_sensors_health & mav.MAV_SYS_STATUS_PREARM_CHECK)
    assert 18 < copter.last["GLOBAL_POSITION_INT"].time_boot_ms / 1e3 < 30
    copter.switch("guided")
    assert copter.arm() == FAILED
    copter.until(lambda: copter.said("Arm: Need Position Estimate"), 5)
    copter.until(lambda: copter.said("is using GPS"))
    assert copter.last["GLOBAL_POSITION_INT"].time_boot_ms / 1e3 == pytest.approx(41, abs=3)


def test_item_0_becomes_home_and_frames_read_back_changed(copter):
    assert copter.prepare().send_items([TAKEOFF, at(50, 0, frame=6), speed(5)]) == 0
    home, waypoint, change = copter.download()
    assert (home.command, home.frame) == (mav.MAV_CMD_NAV_WAYPOINT, 0)
    assert home.height_m == pytest.approx(584, abs=1)
    assert (waypoint.frame, waypoint.params[3], change.frame) == (3, 0, 0)
    copter.switch("guided")
    assert copter.arm() == ACCEPTED
    assert copter.command(mav.MAV_CMD_MISSION_START) == FAILED
    copter.until(lambda: copter.said("Missing Takeoff Cmd"), 5)


def test_a_rejected_upload_destroys_the_stored_mission(copter):
    assert copter.prepare().upload(LINE) == 0
    assert copter.upload([at(5, 5), do(mav.MAV_CMD_SET_CAMERA_MODE), RETURN]) == mav.MAV_MISSION_UNSUPPORTED
    stored = copter.download()[1:]
    assert len(stored) < len(LINE)
    assert stored[0].command == mav.MAV_CMD_NAV_WAYPOINT


def test_it_holds_650_items(copter):
    assert copter.prepare().send_items([at(5, 5)] * 700) == mav.MAV_MISSION_NO_SPACE
    assert copter.send_items([at(5, 5)] * 650) == 0


def test_the_items_that_it_takes_and_refuses(copter):
    copter.prepare()
    taken = [
        every(10),
        do(mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW, -90),
        do(mav.MAV_CMD_DO_MOUNT_CONTROL, -90, 0, 0, 0, 0, 0, 2),
        at(5, 5, 0, mav.MAV_CMD_DO_SET_ROI_LOCATION, (0, 0, 0, 0)),
        do(mav.MAV_CMD_DO_SET_ROI_NONE),
        do(mav.MAV_CMD_IMAGE_START_CAPTURE, 0, 2),
        do(mav.MAV_CMD_DO_DIGICAM_CONTROL, 0, 0, 0, 0, 1),
        at(5, 5, 15, mav.MAV_CMD_NAV_LOITER_TURNS, (1, 0, 20, 0)),
    ]
    assert copter.upload(taken) == 0
    assert [item.command for item in copter.download()[1:]] == [item.command for item in taken]
    orbit = 34
    for command in (mav.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE, mav.MAV_CMD_SET_CAMERA_MODE, orbit, 260):
        assert copter.upload([do(command)]) == mav.MAV_MISSION_UNSUPPORTED
    unset = do(mav.MAV_CMD_DO_SET_CAM_TRIGG_DIST, 10, 0, 1, math.nan)
    assert copter.upload([unset]) == mav.MAV_MISSION_INVALID_PARAM4


def test_starting_succeeds_while_disarmed_and_then_it_will_not_arm(copter):
    copter.prepare().upload(LINE)
    assert copter.command(mav.MAV_CMD_MISSION_START) == ACCEPTED
    assert copter.arm() == FAILED
    copter.until(lambda: copter.said("mode not armable"), 5)
    assert not copter.armed


def test_it_disarms_if_it_is_not_flown(copter):
    copter.prepare().switch("guided")
    assert copter.arm() == ACCEPTED
    copter.until(lambda: copter.armed)
    armed_s = copter.time_s
    assert copter.finish().time_s - armed_s == pytest.approx(10, abs=2)


def test_a_terrain_frame_mission_does_not_arm(copter):
    assert copter.prepare().upload([TAKEOFF, at(50, 0, frame=10)]) == 0
    copter.switch("guided")
    copter.wait(2)
    assert copter.arm() == FAILED
    copter.until(lambda: copter.said("waiting for terrain data"), 5)


def test_photos_count_from_1_with_the_airframes_attitude_and_stop_short_of_the_end(copter):
    down = do(mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW, -90)
    copter.launch([TAKEOFF, down, *LINE[1:]]).until(lambda: copter.said("RTL"))
    assert [photo.img_idx for photo in copter.photos] == list(range(1, 11))
    assert all(abs(photo.pitch) < 25 for photo in copter.photos)
    assert 4 < 118 - place_of(copter.photos[-1]).real < 10
    assert not copter.all("CAMERA_IMAGE_CAPTURED") + copter.all("CAMERA_TRIGGER")


@pytest.mark.parametrize("auto_only", [0, 1])
def test_the_trigger_fires_on_the_way_home_unless_it_is_for_auto_only(copter, auto_only):
    copter.prepare().set(CAM_AUTO_ONLY=auto_only)
    copter.to_mid_line().switch("return")
    taken = len(copter.photos)
    copter.until(lambda: abs(copter.place) < 2)
    assert len(copter.photos) == taken if auto_only else len(copter.photos) >= taken + 4


def test_after_a_return_it_forgets_its_item_and_arms_only_in_guided(copter):
    copter.to_mid_line().switch("return")
    assert copter.next("MISSION_CURRENT").seq == 5
    copter.finish().wait(2)
    assert abs(copter.place) < 2
    assert copter.last["MISSION_CURRENT"].seq <= 1
    assert copter.arm() == FAILED
    copter.switch("guided")
    assert copter.arm() == ACCEPTED


def test_a_pause_loses_the_speed(copter):
    copter.to_mid_line([TAKEOFF, speed(4), at(20, 0), at(220, 0), RETURN]).switch("hold")
    copter.wait(5)
    assert copter.speed_m_s < 0.5
    copter.switch("mission")
    copter.until(lambda: copter.speed_m_s > 9, 15)


@pytest.mark.parametrize(("system", "enabled", "mode"), [(255, 1, "return"), (245, 1, "mission"), (255, 0, "mission")])
def test_a_lost_link_counts_only_if_enabled_and_from_its_own_station(copter, system, enabled, mode):
    copter.out.srcSystem = system
    copter.prepare().set(FS_GCS_ENABLE=enabled)
    copter.launch().until(lambda: copter.place.real > 25)
    copter.beating = False
    copter.wait(3)
    assert copter.mode == "mission"
    copter.wait(5)
    assert copter.mode == mode
    copter.beating = True
    copter.wait(3)
    assert copter.mode == mode


def test_an_uploaded_fence_does_nothing_until_it_is_enabled(copter):
    assert copter.prepare().send_items(square(-30, -30, 40, 30), FENCE) == 0
    copter.to_mid_line()
    assert copter.mode == "mission"
    copter.set(FENCE_ENABLE=1)
    copter.until(lambda: copter.mode == "return", 3)


def test_a_mission_that_leaves_the_fence_starts_and_is_turned_back(copter):
    keep_out = square(60, -20, 80, 20, mav.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_EXCLUSION)
    copter.prepare().send_items(square(-30, -30, 200, 30) + keep_out, FENCE)
    copter.set(FENCE_ENABLE=1)
    copter.launch().until(lambda: copter.mode == "return")
    assert 59 < copter.place.real < 68
    copter.until(lambda: copter.said("Polygon fence breached"), 3)


@pytest.mark.parametrize(("target", "words"), [(at(10, 0, 120), "Max Alt fence"), (at(350, 0), "Circle fence")])
def test_enabling_the_fence_adds_a_ceiling_and_a_circle(copter, target, words):
    copter.prepare().set(FENCE_ENABLE=1)
    copter.launch([TAKEOFF, target, RETURN]).until(lambda: copter.mode == "return")
    copter.until(lambda: copter.said(words), 3)
    assert max(copter.height_m / 100, abs(copter.place) / 300) == pytest.approx(1, abs=0.06)


def test_a_low_battery_returns_a_critical_one_lands_and_then_it_will_not_arm(copter):
    copter.prepare().set(BATT_FS_LOW_ACT=2, BATT_FS_CRT_ACT=1)
    copter.to_mid_line().set(BATT_LOW_MAH=3290)
    copter.until(lambda: copter.mode == "return", 3)
    copter.set(BATT_CRT_MAH=3280)
    copter.until(lambda: copter.mode == "land", 3)
    assert copter.finish().place.real > 40
    copter.set(BATT_LOW_MAH=0, BATT_CRT_MAH=0)
    copter.switch("guided")
    assert copter.arm() == FAILED


def test_it_returns_straight_at_rtl_alt_in_centimetres(copter):
    copter.prepare().set(RTL_ALT=2500)
    copter.to_mid_line().switch("return")
    copter.until(lambda: copter.place.real < 30)
    assert copter.height_m == pytest.approx(25, abs=1)
    assert abs(copter.place.imag) < 1


def test_an_upload_in_flight_keeps_the_index(copter):
    copter.to_mid_line().switch("hold")
    assert copter.upload([at(50, 5 * number) for number in range(8)]) == 0
    assert copter.next("MISSION_CURRENT").seq == 5
    assert copter.command(mav.MAV_CMD_DO_SET_MISSION_CURRENT, 1) == ACCEPTED
    copter.switch("mission")
    copter.until(lambda: abs(copter.place - (50 + 35j)) < 1)
    copter.wait(3)
    assert [message.seq for message in copter.all("MISSION_ITEM_REACHED")][-8:] == list(range(1, 9))


def test_it_follows_a_jump_as_often_as_it_says(copter):
    copter.launch([TAKEOFF, at(20, 0), at(20, 20), do(mav.MAV_CMD_DO_JUMP, 2, 1), RETURN])
    copter.until(lambda: copter.said("RTL"))
    assert [text[-1] for text in copter.texts if text.startswith("Reached command")] == list("2323")


def test_it_circles_no_faster_than_half_its_acceleration_allows(copter):
    copter.launch([TAKEOFF, at(40, 0, 15, mav.MAV_CMD_NAV_LOITER_TURNS, (1, 0, 20, 0)), RETURN])
    copter.until(lambda: copter.place.real > 55)
    assert np.allclose([abs(copter.place - 40), copter.speed_m_s * 4], 20, rtol=0.1)
