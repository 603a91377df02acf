"""What a pilot's process is started to do, and what it tells its clients."""

from dataclasses import dataclass
from pathlib import Path

from mission.flight.pilot import Order, Status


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


@dataclass(frozen=True)
class Request:
    order: Order | None = None
    checklist: int | None = None
    leave: bool = False
    """The client is going. A pilot that has nothing in the air ends at once."""


@dataclass(frozen=True)
class Reply:
    job: Job
    status: Status
    orders_open: int
    """Orders that the status does not show the outcome of yet."""
