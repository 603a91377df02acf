"""What a pilot's process is started to do, and what it tells its clients."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mission.flight.orders import Order
from mission.flight.pilot import Status
from mission.plan import Place


@dataclass(frozen=True)
class Job:
    plan: Path
    site: Path
    connect: str | None
    """None flies the simulated aircraft."""
    onboard: bool = False
    forward: str | None = None
    photos: str | None = None
    speedup: float = 1.0
    launches_itself: bool = False
    """Only a dry run may."""


@dataclass(frozen=True)
class Request:
    order: Order | None = None
    checklist: int | None = None
    given_s: float | None = None
    presence: Literal["attending", "glancing", "leaving", "dismissing"] = "attending"
    """A pilot ends when it is unattended or dismissed, but never with a real aircraft in the air."""
    wants_track: bool = False


@dataclass(frozen=True)
class Reply:
    job: Job
    status: Status
    orders_open: int
    """Orders that the status does not show the outcome of yet."""
    ticket: int | None
    """The number of the request's order."""
    outcomes: dict[int, str | None]
    plan_sha256: str
    track: list[Place]
