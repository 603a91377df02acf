"""MAVLink mission items. A list of them never includes ArduPilot's home item: the link and the formats add that."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Pass = Literal["high", "nadir", "oblique", "orbit"]


class Command(IntEnum):
    """MAV_CMD numbers."""

    WAYPOINT = 16
    LOITER_FOR_EVER = 17
    LOITER_TURNS = 18
    LOITER_TIME = 19
    RETURN = 20
    LAND = 21
    TAKEOFF = 22
    LOITER_TO_HEIGHT = 31
    SPLINE = 82
    DELAY = 93
    JUMP = 177
    CHANGE_SPEED = 178
    LOOK_AT = 195
    LOOK_AHEAD = 197
    OLD_LOOK_AT = 201
    DIGICAM = 203
    MOUNT = 205
    TRIGGER_DISTANCE = 206
    GIMBAL = 1000
    START_PHOTOS = 2000
    STOP_PHOTOS = 2001


class Frame(IntEnum):
    """MAV_FRAME numbers."""

    ABOVE_SEA = 0
    NONE = 2
    ABOVE_HOME = 3
    ABOVE_TERRAIN = 10


@dataclass(frozen=True)
class Item:
    command: int
    params: tuple[float | None, float | None, float | None, float | None] = (0, 0, 0, 0)
    """None is MAVLink's NaN: leave as it is."""
    lat: float = 0.0
    lon: float = 0.0
    height_m: float = 0.0
    """With lat and lon, parameters 5 to 7. As in MAVLink, 0, 0 in a take-off or landing means "here"."""
    frame: int = Frame.NONE
    part_of: Pass | None = None
    """The pass whose photos this item serves. None on the way out and home, and in another program's plan."""
