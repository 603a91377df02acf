import threading
from contextlib import closing
from dataclasses import replace
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymavlink import mavutil
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight.progress import Progress, spacings_m
from mission.flight.tally import Tally
from mission.formats.plans import read_plan, write_plan
from mission.items import Command, Frame, Item
from mission.link.autopilots import ARDUCOPTER, PX4, Mode
from mission.link.link import Link
from mission.link.ports import Address
from mission.link.stored import difference, fence_items, from_raw, in_dialect, to_raw
from mission.link.telemetry import Telemetry
from mission.link.texts import Texts
from processing.errors import OverflightError
from tests.flights import HOME, aircraft_for, place, survey
from tests.surveys import wait_for

RECORDED = Path(__file__).parents[4] / "shared/data/flight/sitl_copter462_225m_grid.tlog"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("udpin://0.0.0.0:14550", ("udpin", "0.0.0.0", 14550)),
        ("udp://:14540", ("udpin", "0.0.0.0", 14540)),
        ("udp:127.0.0.1:14550", ("udpin", "127.0.0.1", 14550)),
        (" UDPOUT://drone.local:14555/ ", ("udpout", "drone.local", 14555)),
        ("tcp:127.0.0.1:5760", ("tcpout", "127.0.0.1", 5760)),
        ("serial:///dev/ttyTHS1:921600", ("serial", "/dev/ttyTHS1", 921600)),
        ("/dev/ttyUSB0,115200", ("serial", "/dev/ttyUSB0", 115200)),
        ("/dev/ttyUSB0", ("serial", "/dev/ttyUSB0", 57600)),
    ],
)
def test_addresses_as_ground_stations_spell_them(url, expected):
    assert Address.parse(url) == Address(*expected)


@given(
    st.lists(st.sampled_from(["udp", "in", "tcp", "serial", ":", "/", ",", "0", "70000", "a", "²", "\n"])).map("".join)
)
def test_any_text_is_an_address_or_is_refused(url):
    try:
        address = Address.parse(url)
    except OverflightError as error:
        assert "Give udpin" in str(error)
    else:
        assert address.place and (address.kind == "serial" or 0 < address.number < 65536)


@pytest.mark.parametrize("kind", [0, 1])
def test_items_come_back_from_the_wire_with_the_same_meaning(kind):
    items = fence_items(survey().fence) if kind else survey().sorties[0]
    assert difference(items, [from_raw(raw) for raw in to_raw(items, kind)]) is None


@pytest.mark.parametrize(
    ("command", "change", "expected"),
    [
        (Command.WAYPOINT, {"command": Command.LAND}, "another command"),
        (Command.WAYPOINT, {"lat": -35.0}, "another place"),
        (Command.WAYPOINT, {"height_m": 4.0}, "another height"),
        (Command.WAYPOINT, {"frame": 0}, "another height"),
        (Command.TAKEOFF, {"height_m": 4.0}, "another height"),
        (Command.TRIGGER_DISTANCE, {"params": (0, 0, 1, 0)}, "another value"),
        (Command.GIMBAL, {"params": (0, 0, 0, 0)}, "another value"),
    ],
)
def test_a_stored_mission_that_would_fly_otherwise_is_noticed(command, change, expected):
    sent = survey().sorties[0]
    index = next(i for i, item in enumerate(sent) if item.command == command)
    assert expected in difference(sent, [*sent[:index], replace(sent[index], **change), *sent[index + 1 :]])
    assert "instead of" in difference(sent, sent[:-1])


def test_the_place_in_the_survey_outlasts_arducopters_reset_on_disarming():
    sortie = survey().sorties[0]
    tally, moved = Tally(sortie, None, True), mavutil.mavlink.MAVLink_global_position_int_message(*[0] * 9)
    home = Telemetry(mode=Mode.MISSION, armed=True, place=HOME, gps_fix=True, navigating=True, index=len(sortie) - 1)
    tally.hear(moved, home)
    tally.hear(moved, replace(home, index=0))
    assert Progress(survey(), 1, tally.mark).sortie_done


@pytest.mark.parametrize("gap_s", [2, 20])
def test_a_gap_in_the_positions_is_no_gap_in_the_photos(gap_s):
    sortie = survey().sorties[0]
    index, spacing_m = next((i, m) for i, m in enumerate(spacings_m(sortie)) if m)
    tally, moved = Tally(sortie, None, True), mavlink.MAVLink_global_position_int_message(*[0] * 9)
    start = Telemetry(mode=Mode.MISSION, armed=True, place=HOME, gps_fix=True, navigating=True, index=index)
    start = replace(start, placed_s=0)
    tally.hear(moved, start)
    for number in range(1, 10):
        now = replace(start, place=place(number * spacing_m, 0), clock_s=gap_s)
        (trigger := mavlink.MAVLink_camera_trigger_message(0, number)).pack(mavlink.MAVLink(None, 1, 1))
        tally.hear(trigger, now)
        if number == 8:
            tally.hear(moved, now)
    assert len(tally.taken) == 9 and not tally.camera_stopped


def test_long_texts_are_joined_and_a_lost_chunk_loses_no_more():
    def hear(text, id_=0, chunk=0):
        return [text for text, _ in texts.hear(mavlink.MAVLink_statustext_message(4, text, id_, chunk), 0)]

    texts, start = Texts(), "a" * 50
    assert hear(start.encode()) == [start]
    assert hear(start.encode(), 1) + hear(b"end", 1, 1) == [f"{start}end"]
    assert hear(start.encode(), 2) + hear(b"next") == [start, "next"]
    assert hear(b"end", 3, 1) + hear(start.encode(), 4) + list(texts.overdue(0.1)) == []
    assert list(texts.overdue(1)) == [(start, 4)]


def test_a_text_is_utf_8_even_across_chunks():
    texts, data = Texts(), ("a" * 49 + "°C").encode()
    chunks = (mavlink.MAVLink_statustext_message(4, data[50 * n : 50 * n + 50], 1, n) for n in (0, 1))
    assert [text for chunk in chunks for text, _ in texts.hear(chunk, 0)] == [data.decode()]


def sent_by(component, message):
    message.pack(mavlink.MAVLink(None, 1, component))
    return message


def camera_beat(component):
    return sent_by(component, mavlink.MAVLink_heartbeat_message(mavlink.MAV_TYPE_CAMERA, 8, 0, 0, 4, 3))


def storage(status, free_mib, number=1, usage=0, component=100):
    fields = number, 2, getattr(mavlink, f"STORAGE_STATUS_{status}"), 0, 0, free_mib, 0, 0, 0, b"", usage
    return sent_by(component, mavlink.MAVLink_storage_information_message(0, *fields))


def after(*messages):
    return reduce(lambda known, message: known.hearing(message, PX4, 0), messages, Telemetry())


def test_a_camera_may_have_any_id_and_a_second_does_not_displace_it():
    assert after(camera_beat(42)).camera == 42
    assert after(camera_beat(101), camera_beat(100), camera_beat(101)).camera == 100


@pytest.mark.parametrize(
    ("messages", "free_mb"),
    [
        ([storage("READY", 1000)], 1048.576),
        ([storage("NOT_SUPPORTED", 0)], None),
        ([storage("EMPTY", 1000)], 0),
        ([storage("READY", 1000), storage("EMPTY", 0, 2)], 1048.576),
        ([storage("READY", 1000), storage("READY", 0)], 0),
        ([storage("READY", 0, usage=mavlink.STORAGE_USAGE_FLAG_PHOTO), storage("READY", 1000, 2)], 0),
        ([storage("READY", 1000, component=191)], None),
    ],
)
def test_only_the_cameras_ready_storage_has_room(messages, free_mb):
    assert after(camera_beat(100), *messages).camera_free_mb == pytest.approx(free_mb)


def test_a_generic_multirotor_is_flown():
    with closing(Link(Address("udpin", "127.0.0.1", 0))) as link:
        link._hear(sent_by(1, mavlink.MAVLink_heartbeat_message(43, mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA, 0, 0, 3, 3)))
        assert link.autopilot is ARDUCOPTER and not link.stranger


def test_parameters_are_read_rightly_when_a_cameras_heartbeat_comes_first(monkeypatch):
    hear = Link._hear

    def without_the_autopilots_heartbeats(link, message):
        if not (link._aircraft and (message.get_type(), message.get_srcComponent()) == ("HEARTBEAT", 1)):
            hear(link, message)

    monkeypatch.setattr(Link, "_hear", without_the_autopilots_heartbeats)
    with aircraft_for(survey()) as aircraft, closing(Link(Address.parse(aircraft.url))) as link:
        wait_for(link.connect)
        assert link.parameter("SYSID_MYGCS", int) == 255


@pytest.mark.parametrize(("onboard", "system", "kind"), [(False, 255, "GCS"), (True, 1, "ONBOARD_CONTROLLER")])
def test_a_heartbeat_is_sent_on_demand_in_our_role(onboard, system, kind):
    def heartbeats():
        return [(each.system, each.message.type) for each in aircraft.received if each.name == "HEARTBEAT"]

    with aircraft_for(survey()) as aircraft, closing(Link(Address.parse(aircraft.url), onboard)) as link:
        wait_for(link.connect)
        for _ in range(60):  # More than mavsdk sends by itself while we wait.
            link.beat()
        wait_for(lambda: len(heartbeats()) > 60, 20)
    assert set(heartbeats()) == {(system, getattr(mavlink, f"MAV_TYPE_{kind}"))}


def test_an_upload_outlasts_three_lost_requests():
    def heard(name):
        return sum(each.name == name for each in aircraft.received)

    plan = survey()
    with aircraft_for(plan) as aircraft, closing(Link(Address.parse(aircraft.url))) as link:
        wait_for(link.connect)
        restore = threading.Timer(3, aircraft.restore_link)
        aircraft.when(lambda: heard("MISSION_ITEM_INT"), lambda: (aircraft.cut_link(), restore.start()))
        link.store_mission(plan.sorties[0] * 4)
        assert restore.finished.is_set() and heard("MISSION_COUNT") == 1


@pytest.mark.skipif(not RECORDED.exists(), reason="the recorded flight is absent")
def test_a_recorded_flight_replays():
    log, telemetry, tally = (
        mavutil.mavlink_connection(str(RECORDED)),
        Telemetry(),
        Tally(survey().sorties[0], None, True),
    )
    modes, top_m = set(), 0
    while message := log.recv_match():
        if message.get_srcSystem() == 1:
            telemetry = telemetry.hearing(message, ARDUCOPTER, 0)
            tally.hear(message, telemetry)
            if telemetry.airborne and telemetry.height_m:
                modes.add(telemetry.mode)
                top_m = max(top_m, telemetry.height_m)
    assert (len(tally.taken), tally.misfires, telemetry.restarts) == (342, 0, 0)
    assert Mode.MISSION in modes and top_m == pytest.approx(15, abs=1)


def test_arducopter_gets_no_item_that_it_refuses():
    mode, timer = Item(530, (0, 2, None, None)), Item(Command.START_PHOTOS, (0, 2, 0, None))
    shoot = Item(Command.DIGICAM, lat=1, frame=Frame.ABOVE_HOME)
    shot = replace(shoot, frame=Frame.NONE)
    assert in_dialect((mode, timer, shoot), ARDUCOPTER) == (replace(timer, params=(0, 2, 0, 0)), shot)
    assert in_dialect((mode, timer, shoot), PX4) == (mode, timer, shot)
    assert in_dialect(survey().sorties[0], ARDUCOPTER) == survey().sorties[0]


def test_px4_takes_the_gimbal_once_and_the_logbook_keeps_that(tmp_path):
    sortie = in_dialect(survey().sorties[0], PX4)
    commands = [item.command for item in sortie]
    assert len(sortie) == len(survey().sorties[0]) + 1 and commands[commands.index(Command.GIMBAL) - 1] == 1001
    assert in_dialect(sortie, PX4) == sortie
    write_plan(replace(survey(), sorties=(sortie,)), tmp_path / "launch.plan")
    assert difference(sortie, read_plan(tmp_path / "launch.plan").sorties[0]) is None
