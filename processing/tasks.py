"""How a stage of work has its per-photo or per-block tasks run, without knowing where."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

_Result = TypeVar("_Result")


class Run(Protocol):
    def __call__(self, stage: str, task: Callable[..., _Result], calls: Sequence[tuple[Any, ...]]) -> list[_Result]:
        """Each call's result, in order. Calls may run in other processes. Users see `stage` beside the progress."""


def run_here(stage: str, task: Callable[..., _Result], calls: Sequence[tuple[Any, ...]]) -> list[_Result]:
    return [task(*call) for call in calls]


def side_by_side(run: Run, stage: str, *tasks: Callable[[], object]) -> None:
    """Unlike tasks as one stage, so that no worker stands idle. The longest should come first."""
    run(stage, _call, [(task,) for task in tasks])


def _call(task: Callable[[], object]) -> None:
    """Not `operator.call`, for only this package's functions are sent to a cluster."""
    task()
