"""The Unix socket between a site's pilot and its clients: a line of JSON each way for each request.

The socket has an abstract name, so it vanishes with its process, and binding it is the lock on being the site's pilot.
"""

import hashlib
import os
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from edge.pilot.job import Reply, Request
from edge.sockets import is_ours
from processing.errors import OverflightError

_REQUEST, _REPLY = TypeAdapter(Request), TypeAdapter(Reply)
_LONGEST_REQUEST = 1024
_ANSWER_S = 20.0


class PilotGone(OverflightError):
    pass


@contextmanager
def serving(site: Path, answer: Callable[[Request], Reply]) -> Iterator[None]:
    """`answer` raises PilotGone to hang up."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            with suppress(OSError, ValidationError, PilotGone):
                while is_ours(self.connection) and (line := self.rfile.readline(_LONGEST_REQUEST)):
                    self.wfile.write(_REPLY.dump_json(answer(_REQUEST.validate_json(line))) + b"\n")

    try:
        server = socketserver.ThreadingUnixStreamServer(_address(site), Handler)
    except OSError as error:
        raise OverflightError(f"{site} has a pilot already. Run the same command to join it.") from error
    server.daemon_threads = True
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), name="channel", daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class Client:
    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._replies = connection, connection.makefile("rb")

    @classmethod
    def of(cls, site: Path) -> "Client | None":
        """None if the site has no pilot."""
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(_ANSWER_S)
        if connection.connect_ex(_address(site)) == 0 and is_ours(connection):
            return cls(connection)
        connection.close()
        return None

    def ask(self, request: Request | None = None) -> Reply:
        with suppress(OSError):
            self._connection.sendall(_REQUEST.dump_json(request or Request()) + b"\n")
            if (line := self._replies.readline()).endswith(b"\n"):
                return _REPLY.validate_json(line)
        raise PilotGone(
            "The pilot's process has stopped. An aircraft in the air will finish or return by itself. "
            "Run the same command to join it again."
        )

    def close(self) -> None:
        self._replies.close()
        self._connection.close()


def _address(site: Path) -> str:
    return f"\0overflight-pilot-{os.getuid()}-{hashlib.sha256(os.fsencode(site.resolve())).hexdigest()[:32]}"
