"""A Dask cluster in place of the pool of workers. Its computers all see the site at one path."""

import logging
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from uuid import uuid4

from edge.mapper.workers import tune_worker
from processing.errors import OverflightError

try:
    import distributed
except ImportError as error:
    raise OverflightError(
        "--scheduler needs Dask. Install it on each computer: scripts/setup requirements-dask.txt"
    ) from error

PATIENCE_S = 60.0
"""For a worker to join a cluster that has none."""
_CONNECT_S, _LOOK_EVERY_S = 10, 1.0
_GO_ON = "Start it again, or leave out --scheduler, and run the same command: nothing is lost."


class ClusterLost(OverflightError, ConnectionError):
    """Like a disk's fault, it is no task's."""


class Cluster(Executor):
    """Only the tasks of `processing` go out. The rest may open the site's database, which one computer must own."""

    def __init__(self, address: str, site: Path) -> None:
        self._address, self._site, self._vetted = address, site.resolve(), set[str]()
        self._pending: dict[Future[Any], distributed.Future] = {}
        self._here, self._closing = ThreadPoolExecutor(1), threading.Event()
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(
                address if "://" in address else f"tcp://{address}", timeout=_CONNECT_S, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise OverflightError(
                f"No Dask scheduler answers at {address}. Start `dask scheduler`, and give the address that it prints."
            ) from error
        self.width = 0
        """How many tasks it can run at once."""
        try:
            self._await_workers()
        except BaseException:
            self._client.close()
            raise
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        if not function.__module__.startswith("processing."):
            return self._here.submit(function, *arguments, **keywords)
        # Pickled here, or Dask would search the arguments for its own keys and tasks.
        call, future = pickle.dumps(partial(function, *arguments, **keywords)), Future[Any]()
        try:
            remote = self._client.submit(_run, call, key=f"{function.__name__}-{uuid4().hex}")
        except Exception as error:  # Dask has several for a client that has lost its scheduler.
            raise self._scheduler_lost from error
        self._pending[future] = remote
        remote.add_done_callback(partial(self._ended, future))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closing.set()
        self._here.shutdown(wait, cancel_futures=cancel_futures)
        self._fail_all(BrokenExecutor())
        with suppress(OSError):
            self._client.close(_CONNECT_S)

    @property
    def _scheduler_lost(self) -> ClusterLost:
        return ClusterLost(f"The Dask scheduler at {self._address} has stopped answering. {_GO_ON}")

    def _ended(self, future: Future[Any], remote: "distributed.Future") -> None:
        if self._pending.pop(future, None) is None:
            return
        try:
            failed, result = pickle.loads(remote.result())
        except distributed.KilledWorker as error:  # Dask has tried it on other workers already.
            failed, result = True, BrokenExecutor(error)
        except BaseException:  # Also a cancellation, which is how Dask tells of a lost scheduler.
            failed, result = True, self._scheduler_lost
        future.set_exception(result) if failed else future.set_result(result)

    def _fail_all(self, error: Exception) -> None:
        for future in list(self._pending):
            if self._pending.pop(future, None) is not None:
                future.set_exception(error)

    def _watch(self) -> None:
        while not self._closing.wait(_LOOK_EVERY_S):
            try:
                self._await_workers()
            except Exception as error:
                self._fail_all(error if isinstance(error, ClusterLost) else self._scheduler_lost)

    def _await_workers(self) -> None:
        deadline_s = time.monotonic() + PATIENCE_S
        while not (threads := self._client.nthreads()) and not self._closing.wait(0.2):
            if time.monotonic() > deadline_s:
                raise ClusterLost(f"The Dask cluster at {self._address} has no worker. {_GO_ON}")
        if new := sorted(threads.keys() - self._vetted):
            self._vet(new)
        self.width = sum(threads.values())

    def _vet(self, workers: list[str]) -> None:
        with NamedTemporaryFile(prefix=".shared-", dir=self._site) as probe:
            answers = self._client.run(_greet, probe.name, workers=workers, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, OSError):  # It has died since it was listed.
                continue
            if answer != (wanted := version("overflight"), True):
                raise ClusterLost(
                    f"The Dask worker {worker} cannot write in {self._site}. Share that folder, at that very path."
                    if answer == (wanted, False)
                    else f"The Dask worker {worker} does not run Overflight {wanted}. Install that on every computer."
                )
            self._vetted.add(worker)


def _greet(probe: str) -> tuple[str, bool]:
    tune_worker()
    with suppress(OSError), Path(probe).open("r+b"):
        return version("overflight"), True
    return version("overflight"), False


def _run(call: bytes) -> bytes:
    """Whether it failed, and its error or its result: so a task's own errors are told from the cluster's."""
    try:
        return pickle.dumps((False, pickle.loads(call)()))
    except Exception as error:
        return pickle.dumps((True, error))
