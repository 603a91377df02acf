"""The aircraft in its own thread, on real ports, with each fault."""

import threading
import time
import urllib.error
import urllib.request
from contextlib import closing, contextmanager

import pytest

from mission.sim.aircraft.settings import Settings
from mission.sim.aircraft.simulator import SimulatedAircraft
from mission.sim.aircraft.wire import CAMERA, mav
from processing.errors import OverflightError
from tests.mission.sim.aircraft.stations import DIALECTS, LINE, RETURN, TAKEOFF, Remote, at, every, place_of

both = pytest.mark.parametrize("dialect", DIALECTS)
RETURNS_UNLINKED = {
    "ardupilot": {"FS_GCS_ENABLE": 1, "FS_GCS_TIMEOUT": 3},
    "px4": {"NAV_DLL_ACT": 2, "COM_DL_LOSS_T": 3},
}


@contextmanager
def linked(dialect="ardupilot", expose=None, **changes):
    with (
        SimulatedAircraft(Settings(dialect, **{"speedup": 200} | changes), expose) as aircraft,
        closing(Remote(aircraft.url, dialect)) as station,
    ):
        yield aircraft, station


def fly(aircraft, station, items=LINE):
    """Without waiting to hear of it: it may be over before the next message."""
    assert station.prepare().upload(items) == 0
    station.switch("hold" if station.dialect == "px4" else "guided")
    assert station.arm() == mav.MAV_RESULT_ACCEPTED
    station.out.command_long_send(1, 1, mav.MAV_CMD_MISSION_START, 0, *[0] * 7)
    aircraft.wait_until(lambda: any(sample.mode in ("AUTO", "MISSION") for sample in aircraft.track))


def land(aircraft, station):
    aircraft.wait_until(lambda: station.listen() or not aircraft.armed)
    station.next("HEARTBEAT")


@pytest.mark.parametrize(("dialect", "transport"), [("ardupilot", "udp"), ("px4", "tcp"), ("ardupilot", "serial")])
def test_it_flies_over_each_transport_and_serves_its_photos(dialect, transport, tmp_path):
    with linked(dialect, lambda photo: photo.name.encode(), transport=transport, card=tmp_path) as (aircraft, station):
        assert aircraft.url.startswith("serial:///dev/" if transport == "serial" else f"{transport}out://127.0.0.1:")
        fly(aircraft, station)
        land(aircraft, station)
        urls = [report.file_url for report in station.all("CAMERA_IMAGE_CAPTURED", CAMERA)]
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        names = [photo.name for photo in aircraft.exposures]
        assert [fetch(url).read().decode() for url in urls] == names
        with pytest.raises(urllib.error.HTTPError, match="404"):
            fetch(urls[0].replace("IMG_0000", "../IMG_0000"))
    assert sorted(path.name for path in tmp_path.iterdir()) == names
    assert len(names) == 10
    assert abs(place_of(aircraft.track[-1])) < 3


@both
def test_a_cut_link_is_missed_within_a_real_aircrafts_distance_and_spares_the_second_port(dialect):
    with (
        linked(dialect, parameters=RETURNS_UNLINKED[dialect]) as (aircraft, station),
        closing(Remote(aircraft.second_url, dialect)) as companion,
    ):
        companion.out.srcSystem, companion.kind = 1, mav.MAV_TYPE_ONBOARD_CONTROLLER
        aircraft.after_photo(2, aircraft.cut_link)
        station.next("HEARTBEAT")
        fly(aircraft, station)
        aircraft.wait_until(lambda: station.listen() or companion.listen() or not aircraft.armed)
        assert max(place_of(sample).real for sample in aircraft.track) < 75
        companion.until(lambda: not companion.armed, 10)
        assert station.armed
        aircraft.restore_link()
        station.until(lambda: not station.armed)


def test_each_port_hears_the_other_and_the_aircraft_records_both():
    with linked() as (aircraft, station), closing(Remote(aircraft.second_url)) as companion:
        companion.out.srcSystem, companion.out.srcComponent = 1, 191
        station.next("HEARTBEAT")
        aircraft.wait_until(lambda: companion.listen() or station.listen() or station.all("HEARTBEAT", 191))
        assert {(each.port, each.component) for each in aircraft.received} == {(0, 190), (1, 191)}


def test_packets_are_lost_both_ways():
    with linked() as (aircraft, station):
        station.next("HEARTBEAT")
        aircraft.packet_loss = 0.3
        for _ in range(300):
            station.out.param_request_read_send(1, 1, b"RTL_ALT", -1)
            station.listen()
        aircraft.packet_loss = 0
        station.read("RTL_SPEED")
        arrived = sum(each.name == "PARAM_REQUEST_READ" for each in aircraft.received)
        assert 170 < arrived < 250
        assert 0.55 < len(station.all("PARAM_VALUE")) / arrived < 0.85


@both
def test_refused_uploads(dialect):
    with linked(dialect) as (aircraft, station):
        station.upload(LINE)
        aircraft.refuse_uploads(1)
        assert station.upload([TAKEOFF, RETURN]) == mav.MAV_MISSION_ERROR
        assert len(aircraft.mission) == (len(LINE) if dialect == "px4" else 0)
        assert station.upload([TAKEOFF, RETURN]) == 0


@both
def test_a_low_battery_brings_it_home_and_a_new_one_restarts_it(dialect):
    failsafe = (
        {"COM_LOW_BAT_ACT": 3, "BAT_CRIT_THR": 0.14}
        if dialect == "px4"
        else {"BATT_FS_LOW_ACT": 2, "BATT_LOW_MAH": 500}
    )
    with linked(dialect, parameters=failsafe) as (aircraft, station):
        aircraft.after_photo(3, lambda: aircraft.set_battery(0.13))
        fly(aircraft, station)
        land(aircraft, station)
        assert max(place_of(sample).real for sample in aircraft.track) < 60
        assert station.arm() != mav.MAV_RESULT_ACCEPTED
        flown_ms = station.ask("SYSTEM_TIME").time_boot_ms
        aircraft.swap_battery()
        assert station.ask("SYSTEM_TIME").time_boot_ms < flown_ms
        assert (aircraft.battery, len(aircraft.mission)) == (1, len(LINE))
        assert failsafe.items() <= aircraft.parameters.items()
        assert station.prepare().arm() == mav.MAV_RESULT_ACCEPTED


@both
def test_lost_gps_lands_it_where_it_is(dialect):
    with linked(dialect) as (aircraft, station):
        aircraft.after_photo(2, aircraft.lose_gps)
        fly(aircraft, station)
        land(aircraft, station)
        assert place_of(aircraft.track[-1]).real > 40
        assert not aircraft.ready
        aircraft.restore_gps()
        aircraft.wait_until(lambda: aircraft.ready)


@both
def test_the_safety_pilot_takes_over_and_time_keeps_to_the_walls(dialect):
    with linked(dialect) as (aircraft, station):
        aircraft.after_photo(3, aircraft.take_over)
        fly(aircraft, station)
        station.until(lambda: station.mode == "sticks")
        began = time.monotonic(), aircraft.time_s
        station.wait(0.5)
        assert aircraft.time_s - began[1] < time.monotonic() - began[0] + 0.2
        with pytest.raises(OverflightError, match="in the air"):
            aircraft.swap_battery()
        with pytest.raises(OverflightError, match="no mode"):
            aircraft.take_over("HOVER")


@pytest.mark.parametrize(("dialect", "silent"), [("ardupilot", False), ("px4", True)])
def test_a_camera_that_dies(dialect, silent):
    with linked(dialect) as (aircraft, station):
        aircraft.after_photo(4, lambda: aircraft.misfire(silent=silent))
        fly(aircraft, station)
        land(aircraft, station)
        assert (len(aircraft.exposures), aircraft.triggers) == (4, 10)
        results = [report.capture_result for report in station.all("CAMERA_IMAGE_CAPTURED", CAMERA)]
        assert results == [1] * 4 + [0] * 6 * (not silent)


def test_sped_up_it_waits_for_a_slow_renderer_and_goes_on_talking():
    may_render = threading.Event()
    with linked(expose=lambda _: bytes(may_render.wait(60))) as (aircraft, station):
        fly(aircraft, station, [TAKEOFF, at(5, 0), every(5), at(100, 0), every(0), RETURN])
        aircraft.wait_until(lambda: aircraft.triggers >= 3)
        station.next("HEARTBEAT")
        times_ms = {station.next("GLOBAL_POSITION_INT").time_boot_ms for _ in range(3)}
        waiting = aircraft.triggers
        may_render.set()
        assert (waiting, max(times_ms)) == (3, pytest.approx(aircraft.exposures[2].time_s * 1e3, abs=25))
        land(aircraft, station)
        assert aircraft.triggers >= 18


def test_a_failure_in_a_scheduled_action_is_raised():
    with pytest.raises(ZeroDivisionError), SimulatedAircraft(Settings()) as aircraft:
        aircraft.when(lambda: True, lambda: 1 / 0)
        aircraft.wait_until(lambda: False)


def test_noise_on_the_link_is_passed_over():
    with linked(transport="tcp") as (_, station):
        station.write(bytes(range(256)) * 4 + bytes(300))
        assert station.read("RTL_ALT").param_value == 1500
