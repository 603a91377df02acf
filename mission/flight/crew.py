"""What the pilot needs of the appliance around it. None of it may keep the caller waiting."""

from concurrent.futures import Future
from typing import Literal, Protocol

from mission.flight.tally import Shot
from mission.link.telemetry import Telemetry
from mission.planning.terrain import Terrain


class Photos(Protocol):
    """The way by which photos reach the site in flight."""

    way: Literal["download", "wire", "card"]
    """A download also needs a MAVLink camera."""

    @property
    def pending(self) -> int: ...

    @property
    def trouble(self) -> str | None:
        """Why photos are not arriving just now."""

    def take(self, launch: int, shot: Shot) -> None: ...

    def abandon(self) -> None:
        """Stop waiting for those that are pending."""


def come_live(photos: Photos, telemetry: Telemetry) -> bool:
    return photos.way == "wire" or (photos.way == "download" and telemetry.camera is not None)


class Crew(Protocol):
    @property
    def photos(self) -> Photos: ...

    @property
    def free_mb(self) -> float: ...

    @property
    def trouble(self) -> str | None:
        """Why the log or the live map has stopped."""

    def surface(self) -> Future[Terrain | None]:
        """The mapped surface, once it holds the photos that have been taken so far."""
