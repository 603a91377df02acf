"""A process that does one call at a time for the web server, whose own interpreter must stay free for the aircraft."""

import importlib
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

import cv2
from threadpoolctl import threadpool_limits

from edge.services.starter import Role, Started, start_in
from processing.errors import OverflightError

_T = TypeVar("_T")
_START_S = 120.0
_QUEUE_S = 20.0


class Unfinished(OverflightError):
    """The call gave no answer, which says nothing about what it was given."""


class Worker:
    """It starts when it is first wanted, is replaced if it dies or overruns, and ends with this process."""

    def __init__(self, module: str, niceness: int = 0, idle_s: float | None = None, role: Role | None = None) -> None:
        """After `idle_s` with no call it ends, to free its memory. It runs in the service `role`, if that is there."""
        self._module, self._niceness, self._idle_s = module, niceness, idle_s
        self._role = role
        self._rest: threading.Timer | None = None
        self._turn = threading.Lock()
        self._running: tuple[BaseProcess | Started, Connection] | None = None
        self._ready = False

    def warm(self) -> None:
        """Start it importing its module, and do not wait."""
        if self._turn.acquire(blocking=False):
            try:
                self._connection()
            finally:
                self._turn.release()

    def call(self, limit_s: float, function: Callable[..., _T] | str, *arguments: Any) -> _T:
        """A function of its module may be given by name, so that the caller need not import it."""
        if not self._turn.acquire(timeout=_QUEUE_S):
            raise Unfinished("Overflight is busy with another plan or file. Try again.")
        try:
            connection = self._connection()
            if not self._ready:
                self._ready = self._receive(connection, _START_S)
            with suppress(ConnectionError):  # Its death is reported below.
                connection.send((function, arguments))
            answer, error = self._receive(connection, limit_s)
        finally:
            self._turn.release()
        if error:
            raise error
        return answer

    def close(self) -> None:
        if self._running:
            process, connection = self._running
            process.kill()
            process.join()
            connection.close()
        self._running, self._ready = None, False

    def _close_if_free(self) -> None:
        if self._turn.acquire(blocking=False):
            self.close()
            self._turn.release()

    def _connection(self) -> Connection:
        if self._rest:
            self._rest.cancel()
        if self._idle_s:
            self._rest = threading.Timer(self._idle_s, self._close_if_free)
            self._rest.daemon = True
            self._rest.start()
        if not (self._running and self._running[0].is_alive()):
            self.close()
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            arguments, stream = (self._module, str(self._niceness)), theirs.fileno()
            process: BaseProcess | Started | None
            if not (
                process := start_in(self._role, __name__, *arguments, stdin=stream, stdout=1) if self._role else None
            ):
                process = context.Process(target=_serve, args=(theirs, self._module, self._niceness), daemon=True)
                process.start()
            theirs.close()
            self._running = process, ours
        return self._running[1]

    def _receive(self, connection: Connection, limit_s: float) -> Any:
        try:
            if connection.poll(limit_s):
                return connection.recv()
            trouble = f"That took over {limit_s:g} s, and was stopped."
        except (EOFError, ConnectionError):
            trouble = "That stopped short, perhaps for want of memory."
        self.close()
        raise Unfinished(f"{trouble} Try something smaller or simpler.")


def _serve(connection: Connection, module: str, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    own = importlib.import_module(module)
    cv2.setNumThreads(1)
    threadpool_limits(1)
    with suppress(EOFError, ConnectionError):
        connection.send(True)
        while True:
            function, arguments = connection.recv()
            connection.send(_outcome(getattr(own, function) if isinstance(function, str) else function, arguments))


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except (OverflightError, OSError) as error:
        return None, error
    except Exception as error:
        traceback.print_exc()
        return None, Unfinished(f"That met a fault in Overflight ({type(error).__name__}). Change it a little.")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


if __name__ == "__main__":
    # As `edge.worker`, so that its errors are of classes that the caller knows.
    importlib.import_module("edge.worker")._serve(Connection(os.dup(0)), sys.argv[1], int(sys.argv[2]))
