"""Running a stage's tasks in the pool, and saying how far the whole work has come."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from edge.mapper.workers import width_of
from processing.errors import OverflightError

OnProgress = Callable[[str, float], None]
"""Gets the stage and the share of the whole that is done. It may raise, to stop the work."""
_Result = TypeVar("_Result")
_REPORT_EVERY_S = 0.25
_SHARES = {
    "Choosing tie points": (0.03, 0.05),
    "Tying the photos": (0.05, 0.1),
    "Measuring depth": (0.13, 0.52),
    "Checking depth": (0.52, 0.54),
    "Finding trees": (0.54, 0.55),
    "Gathering depths": (0.55, 0.58),
    "Fusing depths": (0.58, 0.65),
    "Making the mesh": (0.65, 0.72),
    "Finding what each photo sees": (0.75, 0.8),
    "Drawing the orthophoto": (0.81, 0.86),
    "Texturing the model": (0.86, 0.91),
    "Writing the orthophoto and the model": (0.95, 0.98),
}
"""Where the long stages usually start and end."""


class Crew:
    """A `processing.tasks.Run`."""

    def __init__(
        self,
        make_pool: Callable[[], Executor],
        on_progress: OnProgress,
        shares: Mapping[str, tuple[float, float]] = _SHARES,
    ) -> None:
        self._make_pool, self._pool, self._on_progress = make_pool, make_pool(), on_progress
        self._share, self._shares = 0.0, shares
        self.seconds: dict[str, float] = defaultdict(float)

    def __call__(self, stage: str, task: Callable[..., _Result], calls: Sequence[tuple[Any, ...]]) -> list[_Result]:
        results: dict[int, _Result] = {}
        # One death fails every task in the pool. The likely cause is memory, so the rest then run one at a time.
        for at_once in (2 * width_of(self._pool), 1):
            try:
                self._run(stage, task, calls, at_once, results)
                return [results[index] for index in range(len(calls))]
            except BrokenExecutor:
                self._pool.shutdown(wait=False)
                self._pool = self._make_pool()
        raise OverflightError(f"{stage} failed, perhaps for want of memory. Close other programs, and run again.")

    def tell(self, stage: str, done: float = 0.0) -> None:
        start, end = self._shares.get(stage, (0, 0))
        self._share = max(self._share, start + done * (end - start))
        self._on_progress(stage, self._share)

    @contextmanager
    def timing(self, part: str) -> Iterator[None]:
        started_s = time.monotonic()
        yield
        self.seconds[part] += time.monotonic() - started_s

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _run(
        self,
        stage: str,
        task: Callable[..., _Result],
        calls: Sequence[tuple[Any, ...]],
        at_once: int,
        results: dict[int, _Result],
    ) -> None:
        waiting = [index for index in reversed(range(len(calls))) if index not in results]
        running: dict[Future[_Result], int] = {}
        while waiting or running:
            self.tell(stage, len(results) / len(calls))
            while waiting and len(running) < at_once:
                running[self._pool.submit(task, *calls[waiting[-1]])] = waiting[-1]
                waiting.pop()
            for future in wait(running, _REPORT_EVERY_S, FIRST_COMPLETED).done:
                if future.exception():
                    wait(running)  # Or they would go on writing while the failure is handled.
                results[running.pop(future)] = future.result()
