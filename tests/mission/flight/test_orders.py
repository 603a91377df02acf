"""Flights in which nothing goes wrong: the operator's orders, both roles, and every kind of link."""

import socket
from contextlib import closing

import numpy as np
import pytest
from pymavlink import mavutil
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.link.link import Link
from mission.link.ports import Address
from mission.planning.estimate import estimate
from tests.flights import (
    DIALECTS,
    aircraft_for,
    assert_clear_of_the_zone,
    assert_landed_safely,
    assert_no_gap_and_no_strays,
    box,
    piloting,
    survey,
    xy,
)

pytestmark = pytest.mark.flight


def heartbeat_types(aircraft, port):
    return {heard.message.type for heard in aircraft.received if heard.name == "HEARTBEAT" and heard.port == port}


@pytest.mark.parametrize(("autopilot", "transport"), [("ardupilot", "serial"), ("px4", "tcp")])
def test_a_survey_with_a_pause(autopilot, transport):
    plan = survey(speed_m_s=5)
    with aircraft_for(plan, autopilot, transport=transport) as aircraft, piloting(aircraft, plan) as operator:
        operator.launch()
        operator.until(lambda: aircraft.triggers >= 5)
        operator.order("pause")
        operator.until(lambda: aircraft.track[-1].speed_m_s < 0.3)
        assert operator.status.phase == "paused"
        operator.order("resume")
        resumed_s = aircraft.time_s
        operator.until_phase("done")
        assert operator.status.photos == len(aircraft.exposures)
        assert heartbeat_types(aircraft, 0) == {mavlink.MAV_TYPE_GCS}
    photographing = [sample for sample in aircraft.track if resumed_s < sample.time_s < aircraft.exposures[-1].time_s]
    assert np.percentile([sample.speed_m_s for sample in photographing], 90) == pytest.approx(5, abs=0.5)
    planned = estimate(plan, plan.sorties[0]).photos
    again = 8 * (autopilot == "px4")  # After a pause it goes back to the start of the line.
    assert planned - 3 <= len(aircraft.exposures) <= planned + 3 + again
    assert all(abs(photo.attitude_deg[1]) < 5 for photo in aircraft.exposures)
    assert_landed_safely(aircraft, plan)
    assert_clear_of_the_zone(aircraft.track)
    assert_no_gap_and_no_strays(xy(aircraft.exposures), plan)


@pytest.mark.parametrize("autopilot", DIALECTS)
def test_an_orbit_looks_at_its_target_again_after_a_pause(autopilot):
    plan = survey(passes=("orbit",), areas=(box(-20, 60, 20, 100),), avoid=())
    with aircraft_for(plan, autopilot) as aircraft, piloting(aircraft, plan) as operator:
        aircraft.after_photo(4, lambda: setattr(aircraft, "speedup", 3))
        operator.launch()
        operator.until(lambda: aircraft.triggers >= 5)
        operator.order("pause")
        operator.until(lambda: aircraft.track[-1].speed_m_s < 0.3)
        operator.order("resume")
        aircraft.speedup, paused = 20, len(aircraft.exposures)
        operator.until(lambda: len(aircraft.exposures) > paused + 8)
    before, after = aircraft.exposures[3], aircraft.exposures[paused + 8]
    assert after.attitude_deg[1] == pytest.approx(before.attitude_deg[1], abs=5)


@pytest.mark.parametrize("autopilot", DIALECTS)
def test_return_in_mid_line_goes_round_the_zone_and_resuming_leaves_no_gap(autopilot):
    plan = survey()
    with aircraft_for(plan, autopilot, camera="trigger") as aircraft, piloting(aircraft, plan) as operator:
        operator.launch()
        operator.until(lambda: aircraft.triggers >= 4)
        operator.order("return")
        turned = len(aircraft.exposures)
        operator.until_landed()
        assert len(aircraft.exposures) == turned
        assert np.linalg.norm(xy(aircraft.track[-1:]) - xy(aircraft.track[:1])) < 4
        operator.fly_the_rest(aircraft)
    assert_clear_of_the_zone(aircraft.track)
    assert_no_gap_and_no_strays(xy(aircraft.exposures), plan)


@pytest.mark.parametrize("autopilot", DIALECTS)
def test_land_comes_down_on_the_spot(autopilot):
    plan = survey()
    with aircraft_for(plan, autopilot) as aircraft, piloting(aircraft, plan) as operator:
        operator.launch()
        operator.until(lambda: aircraft.triggers >= 4)
        operator.order("land")
        ordered = aircraft.track[-1:]
        operator.until_landed()
        assert "ordered a landing" in operator.status.cut_short
    assert np.linalg.norm(xy(aircraft.track[-1:]) - xy(ordered)) < 30
    assert_landed_safely(aircraft, plan)


@pytest.mark.parametrize("autopilot", DIALECTS)
def test_on_board_we_hide_no_lost_link(autopilot):
    """A ground station that falls silent sets off the failsafe, although we are still talking."""
    plan = survey()
    failsafe = {"FS_GCS_ENABLE": 1} if autopilot == "ardupilot" else {"NAV_DLL_ACT": 2, "COM_DL_LOSS_T": 5}
    with (
        aircraft_for(plan, autopilot, parameters=failsafe, speedup=5) as aircraft,
        piloting(aircraft, plan, url=aircraft.second_url, onboard=True) as operator,
    ):
        with closing(Link(Address.parse(aircraft.url))) as station:
            operator.until(station.connect)
            operator.launch()
        operator.until(lambda: "RTL" in aircraft.mode)
        aircraft.speedup = 20
        operator.until_landed()
        assert heartbeat_types(aircraft, 1) == {mavlink.MAV_TYPE_ONBOARD_CONTROLLER}
        assert "failsafe" in operator.status.cut_short


@pytest.mark.parametrize("onboard", [False, True])
def test_the_link_is_shared_with_another_ground_station(onboard):
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    plan, forward = survey(), Address("udpout", "127.0.0.1", port)
    with (
        closing(mavutil.mavlink_connection(f"udpin:127.0.0.1:{port}")) as station,
        aircraft_for(plan) as aircraft,
        piloting(aircraft, plan, onboard=onboard, forward=forward) as operator,
    ):
        operator.until_phase("ready")
        assert station.wait_heartbeat(timeout=30)

        def ask():  # Again and again, for its socket has filled up unread, and may drop the first answer.
            station.mav.param_request_read_send(1, 1, b"WPNAV_SPEED", -1)
            return station.recv_match(condition="PARAM_VALUE.param_id=='WPNAV_SPEED'", blocking=True, timeout=1)

        operator.until(ask, 15)
        assert station.messages["PARAM_VALUE"].param_value == aircraft.parameters["WPNAV_SPEED"]
