"""After each fault the aircraft lands inside its fence with its reserve, and the survey can be finished with no gap."""

import time

import pytest

from tests.flights import (
    DIALECTS,
    aircraft_for,
    assert_clear_of_the_zone,
    assert_landed_safely,
    assert_no_gap_and_no_strays,
    orders_heard,
    piloting,
    survey,
    xy,
)

pytestmark = pytest.mark.flight


@pytest.fixture(params=DIALECTS)
def flight(request):
    plan = survey()
    with aircraft_for(plan, request.param) as aircraft, piloting(aircraft, plan) as operator:
        yield plan, aircraft, operator


def assert_lands_and_resumes(plan, aircraft, operator):
    operator.until_landed()
    assert_landed_safely(aircraft, plan)
    assert operator.status.phase != "done"
    operator.fly_the_rest(aircraft)
    assert_finished(plan, aircraft)


def assert_finished(plan, aircraft):
    assert_landed_safely(aircraft, plan)
    assert_no_gap_and_no_strays(xy(aircraft.exposures), plan)


def test_link_cut(flight):
    plan, aircraft, operator = flight
    operator.until_phase("ready")
    aircraft.after_photo(6, lambda: (aircraft.cut_link(), setattr(aircraft, "speedup", 2)))
    operator.launch()
    operator.until(lambda: "RTL" in aircraft.mode)
    aircraft.speedup = 20
    operator.until(lambda: not aircraft.armed)
    assert "The link is lost" in operator.told
    aircraft.restore_link()
    assert_lands_and_resumes(plan, aircraft, operator)


@pytest.mark.slow
def test_a_tenth_of_the_packets_lost(flight):
    plan, aircraft, operator = flight
    aircraft.packet_loss = 0.1
    operator.launch()
    operator.until(lambda: aircraft.triggers >= 12)
    operator.order("return")
    assert_lands_and_resumes(plan, aircraft, operator)
    assert operator.status.photos == len(aircraft.exposures)


def test_low_battery(flight):
    plan, aircraft, operator = flight
    aircraft.after_photo(8, lambda: aircraft.set_battery(0.42))
    operator.launch()
    assert_lands_and_resumes(plan, aircraft, operator)
    assert "battery is down" in operator.told
    assert_clear_of_the_zone(aircraft.track)


def test_gps_lost(flight):
    plan, aircraft, operator = flight
    lost_s = []
    aircraft.after_photo(8, lambda: (aircraft.lose_gps(), lost_s.append(aircraft.time_s)))
    operator.launch()
    operator.until(lambda: "GPS is lost" in operator.told)
    operator.order("return")
    assert "Without GPS" in operator.told or not aircraft.armed
    operator.until_landed()
    assert not orders_heard(aircraft, lost_s[0])
    aircraft.restore_gps()
    assert_lands_and_resumes(plan, aircraft, operator)


def test_upload_refused(flight, monkeypatch):
    plan, aircraft, operator = flight
    aircraft.refuse_uploads(1000)
    assert "refused the mission" in operator.check("Mission", "failed").text
    operator.order("launch")
    assert "Not launched" in operator.told and not any(sample.armed for sample in aircraft.track)
    aircraft.refuse_uploads(0)
    monkeypatch.setattr("mission.flight.preflight._FAILED_UPLOAD_EVERY_S", 1)
    operator.launch()
    operator.until_phase("done")
    assert_finished(plan, aircraft)


def test_upload_of_the_way_home_refused(flight):
    plan, aircraft, operator = flight
    operator.launch()
    operator.until(lambda: aircraft.triggers >= 8)
    aircraft.refuse_uploads(1000)
    operator.order("return")
    assert "return in a straight line" in operator.told
    aircraft.refuse_uploads(0)
    assert_lands_and_resumes(plan, aircraft, operator)


def test_mode_taken_over(flight):
    plan, aircraft, operator = flight
    taken_s = []
    aircraft.after_photo(8, lambda: (aircraft.take_over(), taken_s.append(aircraft.time_s)))
    operator.launch()
    operator.until_phase("yielded")
    aircraft.set_battery(0.36)
    time.sleep(1.5)
    assert "The safety pilot took over" in operator.told
    aircraft.set_battery(0.6)
    aircraft.take_over("RTL")
    operator.until_landed()
    assert not orders_heard(aircraft, taken_s[0])
    assert_lands_and_resumes(plan, aircraft, operator)


@pytest.mark.parametrize("silent", [False, True], ids=["reported", "silent"])
def test_camera_stops(flight, silent):
    plan, aircraft, operator = flight
    aircraft.after_photo(8, lambda: aircraft.misfire(silent=silent))
    operator.launch()
    operator.until_landed()
    assert "camera has stopped" in operator.status.cut_short
    aircraft.misfire(())
    assert_lands_and_resumes(plan, aircraft, operator)


def test_one_misfire_is_told_of_and_the_flight_goes_on(flight):
    plan, aircraft, operator = flight
    aircraft.misfire([4])
    operator.launch()
    operator.until_phase("done")
    assert "missed 1 of its photos" in operator.told
    assert operator.status.photos == len(aircraft.exposures) == aircraft.triggers - 1
    assert_landed_safely(aircraft, plan)
