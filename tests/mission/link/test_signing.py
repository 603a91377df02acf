"""MAVLink 2 signing, against pymavlink's."""

import select
import socket
import threading
from contextlib import closing, contextmanager

import pytest
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.link.ports import Address, Port
from mission.link.signing import Signer
from mission.link.wire import Wire
from tests.flights import aircraft_for, piloting, survey
from tests.surveys import wait_for

KEY, NOW = bytes(range(32)), 37 * 10**12


def peer(key=KEY):
    link = mavlink.MAVLink(None, 1, 1)
    link.signing.secret_key, link.signing.sign_outgoing, link.signing.timestamp = key, bool(key), NOW
    return link


def heartbeat(link):
    return bytes(link.heartbeat_encode(2, 3, 0, 0, 4).pack(link))


def test_only_fresh_packets_with_our_key_are_accepted():
    signer, aircraft = Signer(KEY), peer()
    first, second = heartbeat(aircraft), heartbeat(aircraft)
    changed = second[:12] + b"\x01" + second[13:]
    packets = [first, first, changed, heartbeat(peer(bytes(32))), heartbeat(peer(None)), second]
    assert list(map(signer.accepts, packets)) == [True, False, False, False, False, True]
    (stale := peer()).signing.timestamp, stale.signing.link_id = NOW - 61 * 100_000, 5
    assert not signer.accepts(heartbeat(stale))


def test_ours_are_signed_in_the_aircraft_s_time():
    signer, aircraft = Signer(KEY), peer()
    signer.accepts(heartbeat(aircraft))
    assert [aircraft.decode(bytearray(signer.signed(heartbeat(peer(None))))).get_signed() for _ in "ab"] == [True] * 2
    assert NOW < aircraft.signing.timestamp < NOW + 60 * 100_000


@contextmanager
def signing_radio(aircraft, key):
    """It stands for an autopilot that signs, and that hears nothing else."""
    port, near, stop = Port(Address.parse(aircraft.url)), socket.socket(type=socket.SOCK_DGRAM), threading.Event()
    near.bind(("127.0.0.1", 0))
    up, down, station = peer(key), mavlink.MAVLink(None), []

    def from_station():
        up.robust_parsing = True
        while not stop.is_set():
            if select.select([near], [], [], 0.1)[0]:
                data, station[:] = (got := near.recvfrom(9999))[0], got[1:]
                for message in up.parse_buffer(data) or ():
                    if message.get_type() != "BAD_DATA":
                        port.write(bytes(message.get_msgbuf()))

    def from_aircraft():
        out = peer(key)
        while not stop.is_set():
            if not (data := port.read(0.1)):
                port.write(down.ping_encode(0, 0, 0, 0).pack(down))
            for message in (down.parse_buffer(data) or ()) if station else ():
                out.srcSystem, out.srcComponent = message.get_srcSystem(), message.get_srcComponent()
                near.sendto(message.pack(out), station[0])

    threads = [threading.Thread(target=each) for each in (from_station, from_aircraft)]
    for thread in threads:
        thread.start()
    try:
        yield f"udpout://127.0.0.1:{near.getsockname()[1]}"
    finally:
        stop.set()
        for thread in threads:
            thread.join()
        near.close()
        port.close()


@pytest.mark.flight
def test_a_survey_is_launched_over_a_signed_link_and_a_wrong_key_is_named():
    with aircraft_for(plan := survey()) as aircraft, signing_radio(aircraft, KEY) as url:
        with piloting(aircraft, plan, url=url, signing_key=bytes(32)) as operator:
            assert "does not sign with our key" in operator.until(
                lambda: "sign" in (now := operator.status.trouble or "") and now
            )
        with piloting(aircraft, plan, url=url, signing_key=KEY) as operator:
            operator.launch()
            operator.until_phase("flying")
            assert aircraft.armed


def test_the_log_gets_no_signatures():
    logged, signer = [], Signer(KEY)
    with closing(Wire(Address("udpin", "127.0.0.1", 0), None, lambda _: None, logged.append, KEY)) as wire:
        wire.send(plain := heartbeat(peer(None)))
        wire._from_aircraft(mavlink.MAVLink(None).decode(bytearray(signer.signed(plain))))
    assert logged == [plain, plain]


def test_a_key_is_neither_forwarded_nor_logged():
    with socket.socket(type=socket.SOCK_DGRAM) as aircraft, socket.socket(type=socket.SOCK_DGRAM) as station:
        for end in (aircraft, station):
            end.bind(("127.0.0.1", 0))
            end.settimeout(10)
        logged, sender = [], peer(None)
        ends = (Address("udpout", *end.getsockname()) for end in (aircraft, station))
        with closing(Wire(*ends, lambda _: None, logged.append)) as wire:
            wait_for(lambda: wire.aircraft._channel and wire.forward._channel)
            key = sender.setup_signing_encode(1, 1, KEY, NOW).pack(sender)
            station.sendto(key + heartbeat(sender), wire.forward._channel.getsockname())
            heard = []
            while heartbeat(sender) not in heard:
                heard.append(aircraft.recv(999))
    assert key not in heard and logged == [heartbeat(sender)]
