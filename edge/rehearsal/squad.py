"""Who is rehearsing on a site, where each stands, and what the leader shows. None of it is stored."""

import secrets
import threading
import time
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from edge.rehearsal.request import Pose, Show
from edge.strict import Strict
from processing.errors import OverflightError

_GONE_S, _WAIT_S = 8.0, 0.5
_MOST_PHONES = 40
_waiting = threading.Semaphore(14)
"""A follower's call is held until the leader moves. Most of the server's threads must stay free of that."""


class Call(Strict):
    phone: Annotated[str, Field(min_length=1, max_length=40)]
    """Any text that nobody else knows."""
    name: Annotated[str, Field(max_length=24)] = ""
    pose: Pose
    lead: bool | None = None
    """True takes the lead, and False gives it up."""
    show: Show | None = None
    """From the leader, when it has changed."""
    moved: str = ""
    shown: str = ""
    """As in the last answer."""
    following: bool = False


@dataclass
class _Phone:
    number: int
    call: Call
    heard_s: float

    def told(self) -> dict[str, Any]:
        name = self.call.name.strip() or f"Phone {self.number}"
        return {"number": self.number, "name": name, "pose": self.call.pose.model_dump()}


class Squad:
    def __init__(self) -> None:
        self._news, self._phones, self._count = threading.Condition(), dict[str, _Phone](), 0
        self._leader: str | None = None
        self._show: dict[str, Any] | None = None
        self._moved = self._shown = self._called = ""

    def answer(self, call: Call) -> dict[str, Any]:
        with self._news:
            self._hear(call)
            if call.following and self._leader and call.moved == self._moved and _waiting.acquire(blocking=False):
                self._news.wait(_WAIT_S)
                _waiting.release()
            leader = self._phones.get(self._leader or "")
            return {
                "leading": self._leader == call.phone,
                "leader": leader and leader.told(),
                "others": [phone.told() for key, phone in self._phones.items() if key != call.phone],
                "called": self._called,
                "moved": self._moved,
                "shown": self._shown,
                "show": self._show if leader and call.shown != self._shown else None,
            }

    def _hear(self, call: Call) -> None:
        now_s, leader = time.monotonic(), self._leader
        self._phones = {key: phone for key, phone in self._phones.items() if now_s - phone.heard_s < _GONE_S}
        if not (known := self._phones.get(call.phone)):
            if len(self._phones) >= _MOST_PHONES:
                raise OverflightError(f"{_MOST_PHONES} phones are already here, so yours cannot follow or be seen.")
            self._count += 1
        self._phones[call.phone] = _Phone(known.number if known else self._count, call, now_s)
        if call.lead:
            self._leader, self._called = call.phone, secrets.token_hex(4)
        elif leader not in self._phones or (call.lead is False and leader == call.phone):
            self._leader = None
        leads = self._leader == call.phone
        if leader != self._leader or (leads and call.show):
            self._show = call.show.model_dump(exclude_unset=True) if leads and call.show else None
            self._shown = secrets.token_hex(4)
        elif not (leads and known and known.call.pose != call.pose):
            return
        self._moved = secrets.token_hex(4)
        self._news.notify_all()
