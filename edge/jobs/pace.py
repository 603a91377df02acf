"""How far a run of the mapper has got, and how long the rest will take."""

from edge.mapper.progress import Progress

_SOLVING, _DRAWING = 0.7, 0.25
"""Their usual shares of a run's time. Writing the products takes the rest."""
_ENOUGH_SHARE, _ENOUGH_S = 0.04, 15.0
"""To judge by: the first few photos come in a burst."""
_SMOOTHING_S = 5.0


class Pace:
    def __init__(self) -> None:
        self.stage, self.share = "Starting", 0.0
        self.left_s: float | None = None
        self._first: tuple[float, float] | None = None
        self._last_s = 0.0
        self._most_undrawn = 1

    def note(self, progress: Progress, promised: int, now_s: float) -> None:
        """`promised` counts the photos that are still on their way."""
        total = max(progress.expected + promised, 1)
        if progress.stage == "reading":
            self.stage = f"Picking frames from the video: {progress.read_share:.0%}"
            return
        if progress.stage == "resuming":
            self.stage, self._first = "Picking up where it stopped", None
            return
        if progress.stage == "mapping" or promised:
            taken = max(progress.arrived - progress.backlog, 0)
            self.stage, share = f"Mapping: {taken} of {total}", _SOLVING * taken / total
        else:
            self._most_undrawn = max(self._most_undrawn, progress.undrawn)
            self.stage = "Drawing the map" if progress.undrawn else "Writing the files"
            share = _SOLVING + _DRAWING * (1 - progress.undrawn / self._most_undrawn)
        self.share = share if promised else max(self.share, share)
        self._estimate(now_s)

    def _estimate(self, now_s: float) -> None:
        """From the mean rate since this run's first step, eased so that it counts down and does not leap."""
        if self._first is None or self.share <= self._first[1]:
            self._first = now_s, self.share
        elif (gained := self.share - self._first[1]) >= _ENOUGH_SHARE and now_s - self._first[0] >= _ENOUGH_S:
            left_s, step_s = (now_s - self._first[0]) * (1 - self.share) / gained, now_s - self._last_s
            expected_s = left_s if self.left_s is None else max(self.left_s - step_s, 0)
            self.left_s = expected_s + (left_s - expected_s) * min(step_s / _SMOOTHING_S, 1)
        self._last_s = now_s
