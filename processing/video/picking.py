"""Picking the sharpest frame of each stretch of new ground."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.video.motion import Glimpse, Move
from processing.video.reel import Frame, Reel

_SOONEST, _LATEST, _TOO_LATE = 0.17, 0.3, 0.36
"""How much of a frame is new since the last one picked."""
_BLURRED = 0.75
"""Of the sharpness of the keyframes before it."""
_LONGEST_GAP_S, _LOST_S = 2.5, 1.5


@dataclass(frozen=True, eq=False)
class Picked:
    seconds: float
    cut_at_s: float | None
    steps: Array
    """Rows of a start and an end in seconds, and the `shift` and `turn_rad` of the picture between them."""


def pick_frames(path: Path, keep: Callable[[Frame], None], on_progress: Callable[[float], None]) -> Picked:
    picker, recent = _Picker(keep), deque[float](maxlen=9)
    with closing(Reel(path)) as reel:
        before: Glimpse | None = None
        was_blurred = False
        for glimpse in map(Glimpse, reel.keyframes()):
            time_s, move = glimpse.frame.time_s, picker.move_to(glimpse)
            blurred = bool(recent and glimpse.sharpness < _BLURRED * np.median(recent))
            if before and (
                time_s - before.frame.time_s > _LONGEST_GAP_S
                or (picker.is_too_far(move) if move else not (glimpse.blank and before.blank))
                or (move and (blurred or was_blurred))
            ):
                for frame in reel.between(before.frame.time_s, time_s):
                    picker.follow(Glimpse(frame))
                    on_progress(frame.time_s / max(reel.seconds, time_s))
                move = None
            picker.follow(glimpse, move)
            before, was_blurred = glimpse, blurred
            recent.append(glimpse.sharpness)
            on_progress(time_s / max(reel.seconds, time_s, 1))
        for frame in reel.between(before.frame.time_s if before else -1, math.inf):
            picker.follow(Glimpse(frame))
            on_progress(frame.time_s / max(reel.seconds, frame.time_s, 1))
        picker.end_stretch()
        return Picked(reel.seconds, reel.cut_at_s, np.reshape(picker.steps, (-1, 5)))


@dataclass
class _Choice:
    glimpse: Glimpse
    onward: Move | None = None
    """To the newest frame."""
    travelled: bool = False
    """On the way to it. Only the ends of such a step are kept, which leaves out the take-off and the landing."""

    def and_then(self, move: Move) -> Move:
        return self.onward.then(move) if self.onward else move


class _Picker:
    def __init__(self, keep: Callable[[Frame], None]) -> None:
        self._keep = keep
        self.steps: list[tuple[float, ...]] = []
        self._newest: Glimpse | None = None
        self._last: _Choice | None = None
        self._next: _Choice | None = None

    def move_to(self, glimpse: Glimpse) -> Move | None:
        return glimpse.move_from(self._newest) if self._newest else None

    def is_too_far(self, move: Move) -> bool:
        choice = self._next or self._last
        return choice is not None and choice.and_then(move).newness > _TOO_LATE

    def follow(self, glimpse: Glimpse, move: Move | None = None) -> None:
        time_s, move = glimpse.frame.time_s, move or self.move_to(glimpse)
        if not (move and self._newest and self._last):
            if not self._newest or time_s - self._newest.frame.time_s > _LOST_S:
                self.end_stretch()
                self._newest, self._last = (None, None) if glimpse.blank else (glimpse, _Choice(glimpse))
            return
        self.steps.append((self._newest.frame.time_s, time_s, *move.shift, move.turn_rad))
        self._newest, since = glimpse, self._last.and_then(move)
        if self._next and since.newness > _LATEST:
            self._last, self._next = self._settle(self._last, self._next), None
            since = self._last.and_then(move)
        self._last.onward = since
        if self._next:
            self._next.onward = self._next.and_then(move)
        if since.newness >= _SOONEST and (not self._next or glimpse.sharpness > self._next.glimpse.sharpness):
            self._next = _Choice(glimpse, travelled=since.travels)

    def end_stretch(self) -> None:
        if self._last and self._next:
            self._settle(self._last, self._next)
        self._last = self._next = None

    def _settle(self, last: _Choice, chosen: _Choice) -> _Choice:
        if chosen.travelled:
            if not last.travelled:
                self._keep(last.glimpse.frame)
            self._keep(chosen.glimpse.frame)
        return chosen
