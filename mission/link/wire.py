"""Passing whole packets between the aircraft, ourselves and a second ground station.

mavsdk speaks through this, by its raw:// connection, because its own ports show nobody the bytes that a log needs.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.link.ports import Address, Port
from mission.link.signing import Signer, without_signature

Message = Any
"""One of pymavlink's."""
_KNOCKER_ID = 254
_DROPPED = {"BAD_DATA", "SETUP_SIGNING"}
"""The second holds a signing key in the clear, so MAVLink forbids passing it on to another link or into a log."""
_UNSIGNED = "An aircraft is heard, but does not sign with our key. Give it the signing passphrase, or unset ours."


class Wire:
    def __init__(
        self,
        aircraft: Address,
        forward: Address | None,
        on_message: Callable[[Message], None],
        record: Callable[[bytes], None],
        signing_key: bytes | None = None,
    ) -> None:
        """The callbacks run on the wire's threads, and must not wait."""
        self.aircraft, self.forward = Port(aircraft), Port(forward) if forward else None
        self._on_message, self._record = on_message, record
        self._signer, self._sending = Signer(signing_key) if signing_key else None, threading.Lock()
        self.unsigned: str | None = None
        """Why the aircraft is ignored, if it is for its signature."""
        self._closed = threading.Event()
        self._threads = [
            threading.Thread(target=self._listen, args=(port, deliver), name="wire", daemon=True)
            for port, deliver in ((self.aircraft, self._from_aircraft), (self.forward, self._from_station))
            if port
        ]
        for thread in self._threads:
            thread.start()

    def send(self, packet: bytes) -> None:
        with self._sending:
            self._pass_on(self._signer.signed(packet) if self._signer else packet)

    def close(self) -> None:
        self._closed.set()
        for thread in self._threads:
            thread.join()

    def _pass_on(self, packet: bytes) -> None:
        self.aircraft.write(packet)
        self._record(without_signature(packet))

    def _listen(self, port: Port, deliver: Callable[[Message], None]) -> None:
        parser = mavlink.MAVLink(None, _KNOCKER_ID, mavlink.MAV_COMP_ID_UDP_BRIDGE)
        parser.robust_parsing = True
        heard_s = 0.0
        while not self._closed.is_set():
            if data := port.read(0.2):
                heard_s = time.monotonic()
                for message in parser.parse_buffer(data) or ():
                    if message.get_type() not in _DROPPED:
                        deliver(message)
            elif port is self.aircraft and time.monotonic() - heard_s > 1:
                # A UDP server learns our address only from a packet. Not a heartbeat: that would claim a role.
                port.write(parser.ping_encode(0, 0, 0, 0).pack(parser))
                heard_s = time.monotonic()
        port.close()

    def _from_aircraft(self, message: Message) -> None:
        packet = bytes(message.get_msgbuf())
        if self._signer and message.get_type() != "RADIO_STATUS":  # A radio has no key, and only tells its strength.
            trusted = self._signer.accepts(packet)
            if message.get_type() == "HEARTBEAT" and message.get_srcComponent() == mavlink.MAV_COMP_ID_AUTOPILOT1:
                self.unsigned = None if trusted else _UNSIGNED
            if not trusted:
                return
        self._record(without_signature(packet))
        if self.forward:
            self.forward.write(packet)
        self._on_message(message)

    def _from_station(self, message: Message) -> None:
        """It must sign for itself, or anybody who reached its port would have our key."""
        self._pass_on(bytes(message.get_msgbuf()))
