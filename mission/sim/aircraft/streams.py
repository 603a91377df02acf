"""When each message is due on each port."""

import math
from collections.abc import Iterator, Mapping

_FASTEST_WALL_S = 0.05


class Streams:
    def __init__(self, defaults_s: Mapping[int, float], ports: int) -> None:
        self._defaults_s = defaults_s
        self._intervals_s = {(port, id_): seconds for port in range(ports) for id_, seconds in defaults_s.items()}
        self._next: dict[tuple[int, int], tuple[float, float]] = {}
        """When it is due by the aircraft's clock, and when it last went by the wall's."""

    def set(self, port: int, id_: int, interval_s: float) -> None:
        """As in SET_MESSAGE_INTERVAL, 0 is the default and less is never."""
        interval_s = interval_s or self._defaults_s.get(id_, -1)
        self._next.pop((port, id_), None)
        if interval_s > 0:
            self._intervals_s[port, id_] = interval_s
        else:
            self._intervals_s.pop((port, id_), None)

    def due(self, time_s: float, wall_s: float) -> Iterator[tuple[int, int]]:
        """Ports and message ids. Intervals are by the aircraft's clock, unless that would flood or starve a client."""
        for key, interval_s in self._intervals_s.items():
            due_s, sent_s = self._next.get(key, (time_s, -math.inf))
            if wall_s - sent_s >= (_FASTEST_WALL_S if time_s >= due_s else interval_s + _FASTEST_WALL_S):
                on_time = 0 <= time_s - due_s < interval_s
                self._next[key] = (due_s if on_time else time_s) + interval_s, wall_s
                yield key
