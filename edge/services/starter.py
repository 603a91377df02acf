"""Starting one of our modules inside a service, so that it has that service's priority, limits and lifetime.

A request is the module's name and arguments, with its standard input and output. The answers are an empty line when it
has started, and then its exit status. A byte back kills it; hanging up does not.
"""

import json
import os
import select
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from edge.sockets import is_ours, reach

Role = Literal["pilot", "mapper", "renderer"]
_MODULES: dict[Role, tuple[str, ...]] = {
    "pilot": ("edge.pilot",),
    "mapper": ("edge.mapper", "edge.pilot"),
    "renderer": ("edge.worker",),
}
"""A dry run's pilot is as heavy as a mapper, and no more urgent."""
_FAMILY = "OVERFLIGHT_SERVICES"
"""Services find those that have the same value of this variable."""
_LONGEST_REQUEST, _ANSWER_S, _KILLED = 65536, 10.0, -9


def _address(role: Role) -> str:
    return f"\0overflight-{os.environ.get(_FAMILY, 'service')}-{role}-{os.getuid()}"


def _command(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]


class Started:
    """As much of a `Popen`, and of a `Process`, as their users need."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self.returncode: int | None = None

    def poll(self) -> int | None:
        return self.wait(0)

    def wait(self, timeout: float | None = None) -> int | None:
        if self.returncode is None and select.select([self._connection], [], [], timeout)[0]:
            self.returncode = _KILLED
            with suppress(OSError, ValueError), self._connection:
                self.returncode = int(self._connection.recv(16))
        return self.returncode

    def is_alive(self) -> bool:
        return self.poll() is None

    def join(self) -> None:
        self.wait()

    def kill(self) -> None:
        with suppress(OSError):
            self._connection.send(b"x")


def _reach(role: Role) -> socket.socket | None:
    return reach(_address(role), _ANSWER_S, socket.SOCK_SEQPACKET)


def is_served(role: Role) -> bool:
    if connection := _reach(role):
        connection.close()
    return bool(connection)


def awaits(role: Role) -> bool:
    """The caller is a service, and that one is restarting. Heavy work must wait for it, and not run beside a pilot."""
    return _FAMILY in os.environ and not is_served(role)


def start_in(role: Role, module: str, *arguments: str, stdin: int, stdout: int) -> Started | None:
    """None unless both that and the caller are services. A terminal's paths may be hidden from one."""
    if _FAMILY in os.environ and (connection := _reach(role)):
        with suppress(OSError):
            socket.send_fds(connection, [json.dumps([module, *arguments]).encode()], [stdin, stdout])
            if connection.recv(16) == b"\n":
                return Started(connection)
        connection.close()
    return None


def start(role: Role, module: str, *arguments: str, stdin: int, stdout: int) -> "Started | subprocess.Popen[bytes]":
    """Or else as a child, in a session of its own that neither Ctrl-C nor a dropped terminal reaches."""
    return start_in(role, module, *arguments, stdin=stdin, stdout=stdout) or subprocess.Popen(
        _command(module, *arguments), stdin=stdin, stdout=stdout, stderr=stdout, start_new_session=True
    )


class Starter:
    def __init__(self, role: Role, environment: dict[str, str] | None = None) -> None:
        self._role, self._environment, self._children = role, environment or {}, set[subprocess.Popen[bytes]]()
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._listener.bind(_address(role))
        self._listener.listen()

    @property
    def busy(self) -> bool:
        return bool(self._children)

    def serve(self, each_turn: Callable[[], None] = lambda: None) -> None:
        """For ever."""
        while True:
            each_turn()
            if select.select([self._listener], [], [], 1)[0]:
                threading.Thread(target=self._attend, args=self._listener.accept()[:1], daemon=True).start()

    def _attend(self, connection: socket.socket) -> None:
        with connection, suppress(OSError, ValueError):
            if not is_ours(connection):
                return
            request, streams, *_ = socket.recv_fds(connection, _LONGEST_REQUEST, 2)
            try:
                (module, *arguments), (stdin, stdout) = json.loads(request), streams
                if module not in _MODULES[self._role]:
                    return
                environment = os.environ | self._environment
                child = subprocess.Popen(_command(module, *arguments), stdin=stdin, stdout=stdout, env=environment)
            finally:
                for stream in streams:
                    os.close(stream)
            if not self._watch(child, connection) and child.returncode:
                print(f"{module} ended with status {child.returncode}.", file=sys.stderr)
            connection.send(str(child.returncode).encode())

    def _watch(self, child: subprocess.Popen[bytes], connection: socket.socket) -> bool:
        """Whether it was killed on request."""
        self._children.add(child)
        asked = False
        with suppress(OSError):
            connection.send(b"\n")
            while child.poll() is None:
                if select.select([connection], [], [], 0.05)[0]:
                    if asked := bool(connection.recv(1)):
                        child.kill()
                    break
        child.wait()
        self._children.remove(child)
        return asked
