"""The items that we write: only those that both ArduCopter and PX4 accept, with the same meaning."""

import numpy as np

from mission.items import Command, Frame, Item, Pass
from mission.plan import Place
from mission.planning.shapes import to_places
from processing.arrays import Array
from processing.geo.frame import SiteFrame

_NO_YAW = (0, 0, 0, None)
"""PX4 reads a yaw of 0 as "face north", where NaN leaves it facing the way it flies."""


def take_off(home: Place, height_m: float) -> Item:
    return Item(Command.TAKEOFF, _NO_YAW, *home, round(float(height_m), 2), Frame.ABOVE_HOME)


def land(home: Place) -> Item:
    return Item(Command.LAND, _NO_YAW, *home, 0.0, Frame.ABOVE_HOME)


def waypoints(frame: SiteFrame, points: Array, part_of: Pass | None = None) -> list[Item]:
    if not len(points):
        return []
    return [
        Item(Command.WAYPOINT, _NO_YAW, *place, height_m, Frame.ABOVE_HOME, part_of)
        for place, height_m in zip(to_places(frame, points), np.round(points[:, 2], 2).tolist(), strict=True)
    ]


def speed(speed_m_s: float, part_of: Pass | None = None) -> Item:
    """Over the ground, with the throttle left as it is."""
    return Item(Command.CHANGE_SPEED, (1, speed_m_s, -1, 0), part_of=part_of)


def tilt(pitch_deg: float, part_of: Pass | None = None) -> Item:
    return Item(Command.GIMBAL, (pitch_deg, 0, 0, 0), part_of=part_of)


def look_at(frame: SiteFrame, point: Array, part_of: Pass | None = None) -> Item:
    place = to_places(frame, point)[0]
    return Item(Command.LOOK_AT, (0, 0, 0, 0), *place, round(float(point[2]), 2), Frame.ABOVE_HOME, part_of)


def trigger(spacing_m: float, part_of: Pass | None = None) -> Item:
    """With a photo at once. A spacing of 0 stops the camera, and its photo closes the line."""
    return Item(Command.TRIGGER_DISTANCE, (spacing_m, 0, 1, 0), part_of=part_of)
