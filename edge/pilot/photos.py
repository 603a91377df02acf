"""Choosing the way by which photos reach the site in flight."""

import re
from pathlib import Path
from typing import Literal

from edge.pilot.downloads import Downloads
from edge.pilot.wired import WiredCamera
from mission.flight.tally import Shot
from mission.planning.equipment import SurveyCamera
from processing.errors import OverflightError

_HOST = re.compile(r"(?:http://)?([\w.-]+)(?::(\d{1,5}))?/?", re.IGNORECASE)


class Card:
    """They stay on the camera."""

    way: Literal["download", "wire", "card"] = "card"
    pending = 0
    trouble: str | None = None

    def take(self, launch: int, shot: Shot) -> None:
        """The telemetry log has all that geotagging the card needs."""

    def abandon(self) -> None:
        """None is ever pending."""

    def close(self) -> None:
        """Nothing is open."""


def open_photos(source: str | None, folder: Path, camera: SurveyCamera | None) -> Card | Downloads | WiredCamera:
    """`source` is a camera's host, with or without a port; a video device; or "card"."""
    if source is None or source.lower() == "card":
        return Card()
    if (device := Path(source)).is_char_device() or device.is_fifo():
        return WiredCamera(device, folder, camera)
    if found := _HOST.fullmatch(source.strip()):
        return Downloads(found[1].lower(), int(found[2]) if found[2] else None, folder)
    raise OverflightError(
        f"{source[:80]!r} is no source of photos. Give a MAVLink camera's host, as in http://192.168.144.25, "
        "a camera that is plugged in, as in /dev/video0, or card."
    )
