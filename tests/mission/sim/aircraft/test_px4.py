"""What PX4 does in its own way."""

import math
import struct

import pytest

from mission.sim.aircraft.wire import mav
from tests.mission.sim.aircraft.stations import (
    ACCEPTED,
    FENCE,
    LINE,
    RETURN,
    TAKEOFF,
    Bench,
    at,
    do,
    every,
    place_of,
    square,
)

PITCH = do(mav.MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW, -90)
TAKE_GIMBAL = do(mav.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE, -2, -2, -1, -1)
MOUNT = do(mav.MAV_CMD_DO_MOUNT_CONTROL, -90, 0, 0, 0, 0, 0, mav.MAV_MOUNT_MODE_MAVLINK_TARGETING)


@pytest.fixture
def px4():
    return Bench("px4", camera="trigger")


def looks_down(px4):
    return px4.hardware.camera.exposures[-1].reported_attitude_deg[1] == pytest.approx(0, abs=1)


def test_it_streams_unasked_but_gives_no_position_before_it_has_one(px4):
    px4.wait(10)
    assert {"SYS_STATUS", "GPS_RAW_INT", "ATTITUDE"} <= set(px4.last)
    assert "GLOBAL_POSITION_INT" not in px4.last
    assert px4.arm() == mav.MAV_RESULT_TEMPORARILY_REJECTED
    assert px4.said("Arming denied")
    px4.next("GLOBAL_POSITION_INT")


def test_integers_travel_as_their_bytes_and_a_wrong_type_is_ignored(px4):
    assert struct.pack("<f", px4.read("COM_DL_LOSS_T").param_value) == struct.pack("<i", 10)
    px4.out.param_set_send(1, 1, b"NAV_DLL_ACT", 2.0, mav.MAV_PARAM_TYPE_REAL32)
    px4.wait(1)
    assert px4.hardware.parameters["NAV_DLL_ACT"] == 0
    px4.set(NAV_DLL_ACT=2)
    assert px4.hardware.parameters["NAV_DLL_ACT"] == 2


def test_item_0_is_real_500_fit_and_a_failed_upload_leaves_the_old_mission(px4):
    assert px4.upload([at(5, 5)] * 500) == 0
    assert px4.upload(LINE) == 0
    assert px4.upload([at(5, 5)] * 501) == mav.MAV_MISSION_NO_SPACE
    assert px4.upload([TAKEOFF, at(5, 5, frame=10)]) == mav.MAV_MISSION_UNSUPPORTED_FRAME
    assert px4.upload([TAKEOFF, at(5, 5, command=mav.MAV_CMD_NAV_LOITER_TURNS)]) == mav.MAV_MISSION_UNSUPPORTED
    assert px4.upload([TAKEOFF, at(0, 0, command=RETURN.command)]) == mav.MAV_MISSION_UNSUPPORTED
    assert px4.upload([at(5, 5)] * 9, stop_after=3) == mav.MAV_MISSION_OPERATION_CANCELLED
    assert [item.command for item in px4.download()] == [item.command for item in LINE]


@pytest.mark.parametrize(
    ("items", "words"),
    [
        ([at(950, 0)], "too far away"),
        ([at(5, 0), TAKEOFF], "takeoff not first"),
        ([at(0, 0, 0, TAKEOFF.command)], "below home"),
        ([at(0, 0, 0, mav.MAV_CMD_NAV_LAND)], "starts with landing"),
        ([TAKEOFF, at(0, 50)], "Geofence violation for waypoint 2"),
    ],
)
def test_a_mission_that_it_will_not_fly_is_accepted_and_then_does_not_start(px4, items, words):
    px4.prepare().send_items(square(-30, -30, 1000, 30), FENCE)
    assert px4.upload(items) == 0
    assert px4.command(mav.MAV_CMD_MISSION_START) == mav.MAV_RESULT_DENIED
    assert px4.said(words)
    assert not px4.armed


def test_starting_arms_by_itself(px4):
    px4.prepare().upload(LINE)
    assert px4.command(mav.MAV_CMD_MISSION_START, math.nan) == mav.MAV_RESULT_DENIED
    assert px4.command(mav.MAV_CMD_MISSION_START) == ACCEPTED
    px4.until(lambda: px4.armed and px4.height_m > 10)


def test_photos_count_from_0_in_two_messages_with_no_height_above_home(px4):
    px4.launch().finish()
    assert [photo.image_index for photo in px4.photos] == [m.seq for m in px4.all("CAMERA_TRIGGER")] == list(range(10))
    assert {(photo.file_url, photo.relative_alt) for photo in px4.photos} == {("", -1000)}
    assert px4.photos[0].alt / 1e3 == pytest.approx(599, abs=0.5)
    assert not px4.all("CAMERA_FEEDBACK")


@pytest.mark.parametrize(
    ("aiming", "at_first", "after_a_pause"),
    [
        ([PITCH], False, False),
        ([TAKE_GIMBAL, PITCH], True, True),
        ([MOUNT], True, False),
        ([do(mav.MAV_CMD_DO_MOUNT_CONTROL, -90)], False, False),
    ],
)
def test_the_gimbal_obeys_only_its_owner_and_a_pause_loses_a_mount_control(px4, aiming, at_first, after_a_pause):
    px4.to_mid_line([TAKEOFF, *aiming, *LINE[1:]]).switch("hold")
    assert looks_down(px4) == at_first
    px4.switch("mission")
    px4.until(lambda: px4.place.real > 100)
    assert looks_down(px4) == after_a_pause


def test_after_a_pause_it_flies_the_line_again_at_its_speed_with_no_photos_on_the_way_back(px4):
    px4.set(MPC_XY_CRUISE=9)
    px4.to_mid_line().switch("hold")
    taken = len(px4.photos)
    px4.wait(5)
    px4.switch("mission")
    px4.until(lambda: px4.place.real > 80)
    assert px4.speed_m_s == pytest.approx(5, abs=0.3)
    assert place_of(px4.photos[taken]).real == pytest.approx(20, abs=3)


def test_it_keeps_its_item_through_a_return_a_new_battery_and_the_same_upload(px4):
    px4.to_mid_line().switch("return")
    taken = len(px4.photos)
    assert len(px4.finish().photos) == taken
    px4.vehicle.swap_battery()
    px4.prepare().upload(LINE)
    assert px4.next("MISSION_CURRENT").seq == 4
    px4.upload([*LINE[:3], every(5), *LINE[4:]])
    assert px4.next("MISSION_CURRENT").seq == 0


def test_a_finished_mission_flies_again_from_its_start(px4):
    px4.launch([TAKEOFF, at(20, 0), RETURN]).finish()
    assert px4.arm() == ACCEPTED
    px4.until(lambda: px4.place.real > 15, 60)


def test_any_ground_station_counts_and_a_lost_one_brings_a_hold_and_then_a_lasting_return(px4):
    px4.out.srcSystem = 245
    px4.set(NAV_DLL_ACT=2)
    px4.launch().until(lambda: px4.place.real > 25)
    px4.beating, cut_s = False, px4.time_s
    px4.until(lambda: px4.mode == "hold")
    assert px4.time_s - cut_s == pytest.approx(10, abs=1.2)
    px4.until(lambda: px4.mode == "return")
    assert px4.time_s - cut_s == pytest.approx(15, abs=1.2)
    px4.beating = True
    px4.wait(3)
    assert px4.mode == "return"
    px4.switch("mission")
    px4.wait(1)
    assert px4.mode == "mission"


def test_a_hold_for_a_lost_link_ends_with_its_cause(px4):
    px4.set(NAV_DLL_ACT=1)
    px4.launch().beating = False
    px4.until(lambda: px4.mode == "hold")
    px4.beating = True
    px4.until(lambda: px4.mode == "mission", 3)


def test_a_companion_is_no_ground_station(px4):
    px4.kind = mav.MAV_TYPE_ONBOARD_CONTROLLER
    px4.prepare().set(NAV_DLL_ACT=2)
    assert px4.arm() == mav.MAV_RESULT_TEMPORARILY_REJECTED
    assert px4.said("No connection to the ground control station"[:30])


@pytest.mark.parametrize(("action", "modes"), [(0, ["mission"] * 3), (3, ["mission", "return", "land"])])
def test_low_critical_and_flat_batteries(px4, action, modes):
    px4.set(COM_LOW_BAT_ACT=action)
    px4.launch().until(lambda: px4.place.real > 20)
    for share, mode in zip((0.14, 0.068, 0.04), modes, strict=True):
        px4.airframe.battery = share
        px4.wait(6)
        assert px4.mode == mode
    assert px4.finish().arm() == mav.MAV_RESULT_TEMPORARILY_REJECTED


@pytest.mark.parametrize(("action", "mode"), [(2, "hold"), (3, "return")])
def test_a_fence_is_in_force_at_once_but_only_waypoints_are_checked_against_it(px4, action, mode):
    px4.prepare().send_items(square(60, -20, 80, 20, mav.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_EXCLUSION), FENCE)
    px4.set(GF_ACTION=action)
    px4.launch().until(lambda: px4.mode == "hold")
    assert px4.place.real == pytest.approx(60, abs=2)
    px4.wait(8)
    assert px4.mode == mode


@pytest.mark.parametrize(("away_m", "height_m"), [(8, 8), (15, 30)])
def test_it_returns_at_its_height_in_metres_unless_it_is_very_near_home(px4, away_m, height_m):
    px4.launch([at(0, 0, 5, TAKEOFF.command), at(away_m, 0, 5)]).until(lambda: px4.said("Mission finished"))
    px4.wait(5)
    px4.switch("return")
    px4.finish()
    assert max(sample.above_ground_m for sample in px4.vehicle.track) == pytest.approx(height_m, abs=1)
