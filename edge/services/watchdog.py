"""Telling systemd that a service is ready, and that its working loop still turns. Without systemd, nothing is sent."""

import os
import socket
import time
from contextlib import suppress

_EVERY_S = 2.0


class Watchdog:
    def __init__(self) -> None:
        """It takes the address out of the environment, so that no child can vouch for this process."""
        self.address, self._due_s = os.environ.pop("NOTIFY_SOCKET", ""), 0.0

    def ready(self) -> None:
        self._send(b"READY=1")

    def feed(self) -> None:
        """As often as the loop likes. It never waits."""
        if self.address and time.monotonic() > self._due_s:
            self._due_s = time.monotonic() + _EVERY_S
            self._send(b"WATCHDOG=1")

    def _send(self, message: bytes) -> None:
        if self.address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(message, socket.MSG_DONTWAIT, self.address.replace("@", "\0", 1))
