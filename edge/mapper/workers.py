"""The pool that runs per-photo and per-block tasks, and outlives the death of a worker."""

import ctypes
import gc
import importlib
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

from threadpoolctl import threadpool_limits

_MOST_WORKERS = 8
_TASK_MODULES = ("processing.poses.matching", "processing.prepare", "processing.surface.blocks")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

Done = Callable[[Exception | None], None]
"""Called in the mapper's thread when a task ends, with what it raised. A task's result is the file that it writes."""


class _Process(SpawnProcess):
    def terminate(self) -> None:
        """Workers ignore SIGTERM, and those of a broken pool may wait for ever on a lock that the dead one held."""
        self.kill()


class _Spawning(SpawnContext):
    Process = _Process


def worker_count() -> int:
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)


def process_pool() -> Executor:
    pool = ProcessPoolExecutor(worker_count(), _Spawning(), _start_worker)
    # Workers inherit the mask, so a Ctrl-C cannot reach them before they have set it aside.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    for _ in range(worker_count()):  # Workers start on demand, and the first photo should not wait for that.
        pool.submit(int)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return pool


@contextmanager
def loading() -> Iterator[None]:
    """For a process's first imports: searching them for garbage, then and ever after, is a third of their cost."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def use_one_thread() -> None:
    """Tasks already fill the cores, and threads within them only spin."""
    import cv2

    cv2.setNumThreads(1)
    threadpool_limits(1)


def width_of(pool: Executor) -> int:
    """How many tasks it runs at once. A cluster says; any other pool has this computer's cores."""
    return getattr(pool, "width", 0) or worker_count()


def tune_worker() -> None:
    # By default glibc returns each large array to the system, and faulting it in again is a third of SIFT's time.
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
    libc.mallopt(_M_TRIM_THRESHOLD, 200 << 20)
    with loading():
        from processing.poses.camera import Camera

        for module in _TASK_MODULES:
            importlib.import_module(module)
        Camera.ideal(2, 2, 1).rays([0, 0])  # The first kernel to be loaded also starts numba, which is slow.
    use_one_thread()


def _start_worker() -> None:
    os.nice(5)  # The mapper's own thread, and the web server, come first.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    tune_worker()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@dataclass(eq=False)
class _Task:
    call: tuple[Any, ...]
    done: Done
    suspect: bool = False


class Workers:
    def __init__(
        self, make_pool: Callable[[], Executor], on_failure: Callable[[], None] = lambda: None, at_once: bool = True
    ) -> None:
        """Unless they start `at_once`, the first task starts them."""
        self._make_pool, self._pool, self._on_failure = make_pool, make_pool() if at_once else None, on_failure
        self._running: dict[Future[Any], _Task] = {}
        self._suspects: deque[_Task] = deque()

    @property
    def width(self) -> int:
        return width_of(self._pool) if self._pool else 1

    @property
    def busy(self) -> int:
        return len(self._running) + len(self._suspects)

    @property
    def have_room(self) -> bool:
        """One task may wait in the pool, so that no core idles while the mapper's thread is solving."""
        alone = self._suspects or any(task.suspect for task in self._running.values())
        return not alone and len(self._running) <= self.width

    def submit(self, done: Done, function: Callable[..., Any], *arguments: Any) -> None:
        self._start(_Task((function, *arguments), done))

    def collect(self, timeout_s: float) -> None:
        """Wait a little for tasks to end, and make their calls."""
        if self._suspects and not self._running:
            self._start(self._suspects.popleft())
        if not self._running:
            time.sleep(timeout_s)
        for future in wait(self._running, timeout_s, FIRST_COMPLETED).done:
            task, error = self._running.pop(future), future.exception()
            if isinstance(error, BrokenExecutor) and not task.suspect:
                # One death fails every task in the pool. Each is run again alone, so only the cause fails twice.
                task.suspect = True
                self._suspects.append(task)
            elif isinstance(error, Exception) and not isinstance(error, OSError):
                self._on_failure()
                task.done(error)
            elif error:
                raise error  # The disk's fault, not the task's.
            else:
                task.done(None)

    def abandon(self) -> None:
        """Let running tasks end, and ignore what they give."""
        wait(self._running)
        self._running.clear()
        self._suspects.clear()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _start(self, task: _Task) -> None:
        self._pool = self._pool or self._make_pool()
        try:
            self._running[self._pool.submit(*task.call)] = task
        except BrokenExecutor:
            self._pool.shutdown(wait=False)
            self._pool = self._make_pool()
            self._running[self._pool.submit(*task.call)] = task
