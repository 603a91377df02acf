"""The operator's orders, from their arrival on any thread to their outcome."""

import itertools
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal

Order = Literal["launch", "pause", "resume", "return", "land"]
EXPIRY_S = 5.0
"""An order that has not been begun so long after it was given is dropped: the aircraft has moved on.

An order to stop need only arrive in that time. What keeps it waiting is our own work, with the aircraft at rest.
"""
EXPIRED = "That order took too long to reach the aircraft, so it was dropped. Give it again."
_STOPS = ("pause", "return", "land")
_KEPT = 20


@dataclass(frozen=True)
class Ticket:
    number: int
    order: Order
    checklist: int | None
    given_s: float
    """On the monotonic clock, which a computer's processes share."""
    arrived_s: float

    @property
    def expired(self) -> bool:
        return (self.arrived_s if self.order in _STOPS else time.monotonic()) - self.given_s > EXPIRY_S


class Orders:
    def __init__(self) -> None:
        self._numbers, self._open = itertools.count(1), deque[Ticket]()
        self.outcomes: dict[int, str | None] = {}
        """Of the latest, by number: why it was not carried out, or None if it was."""

    def __len__(self) -> int:
        return len(self._open)

    def give(self, order: Order, checklist: int | None = None, given_s: float | None = None) -> int:
        now_s = time.monotonic()
        self._open.append(ticket := Ticket(next(self._numbers), order, checklist, given_s or now_s, now_s))
        return ticket.number

    @property
    def first(self) -> Ticket | None:
        return self._open[0] if self._open else None

    def waiting(self, *orders: Order) -> bool:
        return any(ticket.order in orders and not ticket.expired for ticket in list(self._open))

    def settle(self, refusal: str | None) -> None:
        self.outcomes = dict(list(self.outcomes.items())[-_KEPT:]) | {self._open[0].number: refusal}
        self._open.popleft()
