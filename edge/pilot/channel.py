"""The Unix socket between a site's pilot and its clients: a line of JSON each way for each request."""

import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from edge.pilot.address import call_pilot, pilot_address
from edge.pilot.job import Reply, Request
from edge.sockets import is_ours
from processing.errors import OverflightError

_REQUEST, _REPLY = TypeAdapter(Request), TypeAdapter(Reply)
_LONGEST_REQUEST = 1024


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
        server = socketserver.ThreadingUnixStreamServer(pilot_address(site), Handler)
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
        return cls(connection) if (connection := call_pilot(site)) else None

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


def ask_once(site: Path, request: Request) -> Reply | None:
    """None if the site has no pilot, or it ends before it answers."""
    if client := Client.of(site):
        with closing(client), suppress(PilotGone):
            return client.ask(request)
    return None
