"""The aircraft's ends of a link, on loopback or a pseudo-terminal. None waits, and what cannot be sent is lost."""

import os
import socket
import termios
import time
import tty
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

_HOST = "127.0.0.1"
_CHUNK = 65_536
_PEER_LASTS_S = 10.0
_READER_LASTS_S = 2.0


class Port(Protocol):
    url: str

    def descriptors(self) -> list[int]: ...

    def read(self) -> bytes: ...

    def write(self, packets: Sequence[bytes]) -> None: ...

    def close(self) -> None: ...


class UdpPort:
    """It answers whoever has spoken lately, and always the last to speak."""

    def __init__(self) -> None:
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind((_HOST, 0))
        self._socket.setblocking(False)
        self._heard_s: dict[tuple[str, int], float] = {}
        self.url = f"udpout://{_HOST}:{self._socket.getsockname()[1]}"

    def descriptors(self) -> list[int]:
        return [self._socket.fileno()]

    def read(self) -> bytes:
        data = b""
        with suppress(BlockingIOError):
            while len(data) < _CHUNK:
                datagram, peer = self._socket.recvfrom(_CHUNK)
                data += datagram
                now_s = time.monotonic()
                self._heard_s = {p: s for p, s in self._heard_s.items() if now_s - s < _PEER_LASTS_S} | {peer: now_s}
        return data

    def write(self, packets: Sequence[bytes]) -> None:
        for peer in self._heard_s:
            with suppress(OSError):
                for packet in packets:
                    self._socket.sendto(packet, peer)

    def close(self) -> None:
        self._socket.close()


class TcpPort:
    """A new client takes the place of the old."""

    def __init__(self) -> None:
        self._listener = socket.create_server((_HOST, 0))
        self._listener.setblocking(False)
        self._client: socket.socket | None = None
        self.url = f"tcpout://{_HOST}:{self._listener.getsockname()[1]}"

    def descriptors(self) -> list[int]:
        return [end.fileno() for end in (self._listener, self._client) if end]

    def read(self) -> bytes:
        with suppress(BlockingIOError, ConnectionError):
            client = self._listener.accept()[0]
            client.setblocking(False)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._hang_up()
            self._client = client
        with suppress(BlockingIOError):
            with suppress(ConnectionError):
                if self._client and (data := self._client.recv(_CHUNK)):
                    return data
            self._hang_up()
        return b""

    def write(self, packets: Sequence[bytes]) -> None:
        if self._client:
            with suppress(OSError):
                self._client.send(b"".join(packets))

    def close(self) -> None:
        self._hang_up()
        self._listener.close()

    def _hang_up(self) -> None:
        if self._client:
            self._client.close()
        self._client = None


class SerialPort:
    def __init__(self) -> None:
        # Holding the far end open too lets clients come and go.
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        self._heard_s = -_READER_LASTS_S
        self.url = f"serial://{os.ttyname(self._far)}:57600"

    def descriptors(self) -> list[int]:
        return [self._near]

    def read(self) -> bytes:
        with suppress(BlockingIOError):
            data = os.read(self._near, _CHUNK)
            self._heard_s = time.monotonic()
            return data
        return b""

    def write(self, packets: Sequence[bytes]) -> None:
        # A real wire does not keep old telemetry for the next client to read.
        if time.monotonic() - self._heard_s > _READER_LASTS_S:
            termios.tcflush(self._far, termios.TCIFLUSH)
        with suppress(BlockingIOError):
            os.write(self._near, b"".join(packets))

    def close(self) -> None:
        os.close(self._near)
        os.close(self._far)


PORTS: dict[str, type[Port]] = {"udp": UdpPort, "tcp": TcpPort, "serial": SerialPort}
