"""The UDP, TCP and serial ports that MAVLink bytes pass through. A port that breaks opens itself again."""

import re
import select
import socket
import time
from contextlib import suppress
from dataclasses import dataclass

import serial

from processing.errors import OverflightError

_NETWORK = re.compile(r"(udpin|udpout|udp|tcpout|tcp):(//)?([\w.-]*):(\d{1,5})/?", re.IGNORECASE)
_SERIAL = re.compile(r"(?:serial:(?://)?)?(/[^:,]+)(?:[:,](\d{3,7}))?", re.IGNORECASE)
_USUAL_BAUD = 57600
_REOPEN_EVERY_S = 1.0
_PEERS = 8


@dataclass(frozen=True)
class Address:
    kind: str
    """udpin, udpout, tcpout or serial."""
    place: str
    number: int
    """The port, or the baud rate."""

    @classmethod
    def parse(cls, url: str) -> "Address":
        """mavsdk's spellings, and MAVProxy's, whose `udp:HOST:PORT` listens."""
        if (found := _NETWORK.fullmatch(url.strip())) and 0 < int(found[4]) < 65536:
            kind, host = found[1].lower(), found[3] or "0.0.0.0"
            if kind == "udp":
                kind = "udpout" if found[2] and host != "0.0.0.0" else "udpin"
            return cls("tcpout" if kind == "tcp" else kind, host, int(found[4]))
        if found := _SERIAL.fullmatch(url.strip()):
            return cls("serial", found[1], int(found[2] or _USUAL_BAUD))
        raise OverflightError(
            f"{url[:80]!r} is not a link's address. Give udpin://0.0.0.0:14550, udpout://HOST:PORT, "
            "tcpout://HOST:PORT or serial:///dev/ttyUSB0:57600."
        )

    @property
    def host(self) -> str | None:
        """The far end, where the address names it."""
        return self.place if self.kind.endswith("out") else None


class Port:
    """One thread reads, and any may write. What cannot be sent at once is dropped, as a radio would drop it."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.trouble: str | None = None
        self._channel: socket.socket | serial.Serial | None = None
        self._peers: dict[tuple[str, int], None] = {}

    def read(self, timeout_s: float) -> bytes:
        try:
            channel = self._channel = self._channel or self._open()
            self.trouble = None
            if not select.select([channel], [], [], timeout_s)[0]:
                return b""
            if not isinstance(channel, socket.socket):
                return channel.read(4096)
            data, peer = channel.recvfrom(65536)
            if self.address.kind == "udpin":
                self._peers = dict.fromkeys([peer, *self._peers][:_PEERS])
            elif not data and self.address.kind == "tcpout":
                raise ConnectionResetError(0, "the other end closed the connection")
            return data
        except (OSError, ValueError) as error:
            self.trouble = getattr(error, "strerror", None) or str(error)
            if self.address.kind == "udpout" and isinstance(error, ConnectionRefusedError):
                return b""  # Nobody is listening yet.
            self.close()
            time.sleep(_REOPEN_EVERY_S)
            return b""

    def write(self, packet: bytes) -> None:
        with suppress(OSError):
            if isinstance(channel := self._channel, serial.Serial):
                channel.write(packet)
            elif channel and self.address.kind == "udpin":
                for peer in self._peers:
                    channel.sendto(packet, peer)
            elif channel:
                channel.send(packet)

    def close(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close()

    def _open(self) -> socket.socket | serial.Serial:
        kind, far_end = self.address.kind, (self.address.place, self.address.number)
        if kind == "serial":
            return serial.Serial(*far_end, timeout=0, write_timeout=0.2, exclusive=True)
        channel = socket.socket(type=socket.SOCK_STREAM if kind == "tcpout" else socket.SOCK_DGRAM)
        try:
            channel.settimeout(2)
            if kind == "tcpout":
                channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            (channel.bind if kind == "udpin" else channel.connect)(far_end)
        except OSError:
            channel.close()
            raise
        channel.setblocking(False)
        return channel
