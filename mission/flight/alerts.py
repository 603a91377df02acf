"""What the operator is told during a flight."""

from collections import deque
from dataclasses import dataclass

_KEPT = 100


@dataclass(frozen=True)
class Alert:
    number: int
    text: str
    urgent: bool


class Alerts:
    def __init__(self) -> None:
        self._told: deque[Alert] = deque(maxlen=_KEPT)
        self._standing: set[str] = set()

    @property
    def recent(self) -> tuple[Alert, ...]:
        return tuple(self._told)

    def tell(self, text: str, urgent: bool = False) -> None:
        self._told.append(Alert(self._told[-1].number + 1 if self._told else 1, text, urgent))

    def watch(self, trouble: str, present: bool, over: str | None = None) -> bool:
        """Tell of a trouble once when it starts, and once when it ends. Returns `present`."""
        if present and trouble not in self._standing:
            self._standing.add(trouble)
            self.tell(trouble, urgent=True)
        elif not present and trouble in self._standing:
            self._standing.remove(trouble)
            if over:
                self.tell(over)
        return present
