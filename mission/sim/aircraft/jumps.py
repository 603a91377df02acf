"""The order in which a mission's items run, given its DO_JUMP items."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mission.sim.aircraft.wire import Order, mav, whole

_MOST_STEPS = 2000
"""Jumps that go round for this long are taken to have no way out, and the mission ends."""


class Jumps:
    def __init__(self, items: Sequence[Order]) -> None:
        self._items = items
        self._made: Counter[int] = Counter()

    def reset(self) -> None:
        self._made.clear()

    def follow(self, start: int) -> Iterator[tuple[int, Order]]:
        """The other items from an index on, with their indices. Each jump on the way uses up one of its repeats."""
        return self._walk(start, self._made)

    def foresee(self, start: int) -> Iterator[tuple[int, Order]]:
        """The same, but it uses up none."""
        return self._walk(start, self._made.copy())

    def _walk(self, index: int, made: Counter[int]) -> Iterator[tuple[int, Order]]:
        for _ in range(_MOST_STEPS):
            if not 0 <= index < len(self._items):
                return
            item = self._items[index]
            if item.command != mav.MAV_CMD_DO_JUMP:
                yield index, item
            elif (repeats := whole(item.params[1])) < 0 or made[index] < repeats:
                made[index] += 1
                index = whole(item.params[0])
                continue
            index += 1
