"""What holds for both autopilots: the physics, the camera, and bad input."""

import math

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pyproj import Geod

from mission.sim.aircraft.airframe import LocalFrame
from mission.sim.aircraft.legs import Leg, Limits, Point
from mission.sim.aircraft.settings import Settings
from mission.sim.aircraft.wire import CAMERA, Order, mav
from processing.errors import OverflightError
from processing.geo.attitude import camera_from_site
from tests.mission.sim.aircraft.stations import (
    DIALECTS,
    FENCE,
    FRAME,
    LINE,
    RETURN,
    TAKEOFF,
    Bench,
    at,
    do,
    every,
    place_of,
    speed,
    square,
)

both = pytest.mark.parametrize("dialect", DIALECTS)
DOWN = do(mav.MAV_CMD_DO_MOUNT_CONTROL, -90, 0, 0, 0, 0, 0, mav.MAV_MOUNT_MODE_MAVLINK_TARGETING)


@both
def test_it_flies_a_line_in_a_crosswind_takes_its_photos_and_lands_at_home(dialect):
    bench = Bench(dialect, wind_m_s=6, wind_from_deg=90).launch([TAKEOFF, DOWN, *LINE[1:]]).finish()
    photos = bench.hardware.camera.exposures
    places = np.array([place_of(photo) for photo in photos])
    assert len(photos) == len(bench.photos) == 10
    assert np.allclose(np.diff(places.real), 10, atol=0.3)
    assert abs(places.imag).max() < 1
    assert all(camera_from_site(*photo.attitude_deg)[2, 2] < -0.99 for photo in photos)
    assert abs(bench.airframe.place) < 1
    assert bench.airframe.on_ground and not bench.airframe.crashed


@both
def test_a_ring_with_a_region_of_interest_looks_at_it(dialect):
    centre = 50
    ring = [at(centre - 25 * math.cos(angle), 25 * math.sin(angle)) for angle in np.linspace(0, math.tau, 13)]
    look = at(centre, 0, 0, mav.MAV_CMD_DO_SET_ROI_LOCATION, (0, 0, 0, 0))
    bench = Bench(dialect).launch([TAKEOFF, ring[0], look, every(15), *ring[1:], every(0), RETURN]).finish()
    assert len(bench.photos) >= 10
    for photo in bench.hardware.camera.exposures:
        offset = centre - place_of(photo)
        towards = np.array([offset.imag, offset.real, 584 - photo.alt_m])
        assert camera_from_site(*photo.attitude_deg)[2] @ towards / np.linalg.norm(towards) > math.cos(math.radians(3))


def test_wind_costs_battery_and_a_gale_holds_it_back():
    left, made_good_m = [], []
    for wind_m_s in (0, 12):
        bench = Bench(wind_m_s=wind_m_s).launch([TAKEOFF, speed(10), at(2000, 0)])
        bench.wait(60)
        left.append(bench.airframe.battery)
        made_good_m.append(bench.place.real)
    assert left[1] < left[0] == pytest.approx(1 - 60 / Settings.endurance_s, abs=0.005)
    assert made_good_m[1] < made_good_m[0] / 2


@both
def test_a_flat_battery_brings_it_down(dialect):
    bench = Bench(dialect).to_mid_line()
    bench.airframe.battery = 0
    assert bench.finish().airframe.crashed


def test_it_hits_a_hill_that_the_mission_ignores():
    bench = Bench(ground=lambda lat, lon: 584 + max(0, FRAME.place(lat, lon).real - 50)).launch().finish()
    assert bench.airframe.crashed
    assert bench.airframe.place.real == pytest.approx(65, abs=2)


def test_gps_error_is_seeded_and_of_the_size_asked_for():
    def error(seed):
        bench = Bench(gps_error_m=2, seed=seed)
        bench.wait(1)
        return bench.vehicle.autopilot.estimator.place

    errors = np.array([error(seed) for seed in range(60)])
    assert np.std([errors.real, errors.imag]) == pytest.approx(2, rel=0.2)
    assert error(3) == errors[3]


@both
def test_without_gps_it_comes_down_with_the_wind_and_refuses_to_return(dialect):
    bench = Bench(dialect, wind_m_s=3, wind_from_deg=270).to_mid_line()
    bench.stream("GPS_RAW_INT")
    bench.hardware.gps_signal = False
    bench.until(lambda: bench.mode == "land", 12)
    assert bench.last["GPS_RAW_INT"].fix_type < mav.GPS_FIX_TYPE_2D_FIX
    assert bench.switch("return") != mav.MAV_RESULT_ACCEPTED
    assert bench.finish().airframe.place.imag > 20


@both
def test_it_repeats_a_jump_and_survives_one_that_never_ends(dialect):
    first = int(dialect == "ardupilot") + 1
    bench = Bench(dialect).launch([TAKEOFF, at(20, 0), at(20, 20), do(mav.MAV_CMD_DO_JUMP, first, 2), RETURN]).finish()
    assert [message.seq for message in bench.all("MISSION_ITEM_REACHED")].count(first) == 3
    for target in (first, first + 1):
        bench = Bench(dialect).launch([TAKEOFF, speed(5), do(mav.MAV_CMD_DO_JUMP, target, -1), RETURN])
        bench.wait(25)
        assert bench.height_m == pytest.approx(15, abs=1)


@both
def test_the_mavlink_camera_reports_misfires_and_repeats_what_was_missed(dialect):
    bench = Bench(dialect, storage_mb=40)
    assert bench.ask("STORAGE_INFORMATION", component=CAMERA).total_capacity == pytest.approx(40e6 / 2**20)
    bench.hardware.camera.misfires = {3}
    bench.launch().finish()
    reports = bench.all("CAMERA_IMAGE_CAPTURED", CAMERA)
    assert [report.capture_result for report in reports] == [1, 1, 1, 0, 1, 1, 1, 1, 1, 0]
    assert bench.ask("CAMERA_IMAGE_CAPTURED", 5, component=CAMERA).lat == reports[5].lat
    assert bench.ask("STORAGE_INFORMATION", component=CAMERA).available_capacity == 0
    assert bench.ask("CAMERA_CAPTURE_STATUS", component=CAMERA).image_count == 10


@both
def test_a_bare_trigger_reports_a_misfire_as_a_photo(dialect):
    bench = Bench(dialect, camera="trigger")
    bench.hardware.camera.misfires = {3}
    assert len(bench.launch().finish().photos) == 10
    assert [photo.index for photo in bench.hardware.camera.exposures] == [0, 1, 2, 4, 5, 6, 7, 8, 9]
    assert {message.get_srcComponent() for message in bench.heard} == {1}


@both
def test_a_fence_with_a_corner_missing_is_refused_and_the_old_one_stays(dialect):
    bench = Bench(dialect)
    assert bench.send_items(square(-9, -9, 9, 9), FENCE) == 0
    assert bench.send_items(square(-5, -5, 5, 5)[:3], FENCE) != 0
    assert len(bench.download(FENCE)) == 4


_NUMBERS = st.sampled_from([0, 1, -1, 2, 0.5, 1e-30, 30, -1e30, 1e30, math.nan, math.inf, -math.inf])
_COMMANDS = [16, 17, 18, 19, 20, 21, 22, 31, 82, 93, 112, 115, 176, 177, 178, 195, 197, 201, 203, 205, 206, 224, 300]
_ORDERS = st.builds(
    Order,
    st.sampled_from([*_COMMANDS, 400, 511, 512, 1000, 1001, 2000, 2001]),
    st.tuples(*[_NUMBERS] * 4),
    st.sampled_from([0, 1, TAKEOFF.x, 2**31 - 1]),
    st.sampled_from([0, TAKEOFF.y, -(2**31)]),
    _NUMBERS,
    st.sampled_from([0, 2, 3]),
)


@both
def test_no_item_command_or_parameter_stops_the_simulation(dialect):
    names = sorted(Bench(dialect).hardware.parameters.values)

    @settings(max_examples=30, phases=[Phase.generate])  # Each example is a flight, so shrinking takes minutes.
    @given(st.lists(_ORDERS, min_size=8, max_size=8), st.lists(st.tuples(st.sampled_from(names), _NUMBERS), max_size=4))
    def check(orders, changes):
        bench = Bench(dialect)
        bench.vehicle.autopilot.estimator.update(60, signal=True)
        bench.vehicle.autopilot.steps = 3000
        bench.launch([at(0, 0, 2, TAKEOFF.command)]).wait(5)
        for name, value in changes:
            bench.out.param_set_send(1, 1, name.encode(), value, bench.read(name).param_type)
        for order in orders:
            bench.upload([order, every(1), at(5, 5), RETURN])
            bench.out.mission_set_current_send(1, 1, 0)
            bench.wait(0.3)
            bench.command(order.command, *order.params, order.lat, order.lon, order.height_m)
        assert bench.next("HEARTBEAT")
        assert math.isfinite(abs(bench.airframe.place) + bench.airframe.alt_m)

    check()


@pytest.mark.parametrize(
    "changes",
    [{"speedup": 0}, {"lat": math.nan}, {"transport": "can"}, {"wind_m_s": -1}, {"parameters": {"NAV_DLL_ACT": 2}}],
)
def test_bad_settings_are_refused_by_name(changes):
    with pytest.raises(OverflightError, match=f"{next(iter(changes))}|NAV_DLL_ACT"):
        Bench(**changes)


@given(st.complex_numbers(max_magnitude=3000), st.floats(-100, 100), st.floats(0.5, 20), st.floats(0.5, 5))
def test_a_leg_arrives_smoothly_and_within_its_limits(offset, rise_m, speed_m_s, jerk_m_s3):
    leg = Leg(Point(0j, 0), Point(offset, rise_m), Limits(speed_m_s, 2.5, 1.5, 2.5, 1, jerk_m_s3, 2))
    times_s = np.linspace(0, leg.duration_s, 200)
    distance, pace, gain = np.array([leg.motion(time_s) for time_s in times_s]).T
    assert distance[-1] == pytest.approx(math.hypot(abs(offset), rise_m))
    assert np.allclose(
        np.diff(distance), np.diff(times_s) * (pace[1:] + pace[:-1]) / 2, atol=0.003 * distance[-1] + 1e-6
    )
    assert (pace * abs(leg.along)).max() <= speed_m_s + 1e-9
    assert (pace * leg.up).min() >= -1.5 - 1e-9 and (pace * leg.up).max() <= 2.5 + 1e-9
    assert abs(gain * abs(leg.along)).max() <= 2.5 + 1e-9


@given(st.floats(-70, 70), st.sampled_from([-180, -3, 179.999]), st.complex_numbers(max_magnitude=1000))
def test_the_local_frame_keeps_distances_anywhere(lat, lon, place):
    frame = LocalFrame(lat, lon)
    far_lat, far_lon = frame.lat_lon(place)
    assert Geod(ellps="WGS84").inv(lon, lat, far_lon, far_lat)[2] == pytest.approx(abs(place), abs=0.2)
    assert abs(frame.place(far_lat, far_lon) - place) < 1e-6
