"""Missions and fences as an autopilot stores them, and comparing what it reads back by meaning."""

import math
from collections.abc import Sequence
from dataclasses import replace

from mavsdk.plugins.mission_raw import MissionItem
from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.items import Command, Frame, Item
from mission.link.autopilots import ARDUCOPTER, Autopilot
from mission.plan import Fence, Sortie
from mission.planning.program import LOOKS, MOVES

_PLAIN_FRAMES = {5: Frame.ABOVE_SEA, 6: Frame.ABOVE_HOME, 11: Frame.ABOVE_TERRAIN}
"""MAVLink's *_INT frames mean the same as the plain ones."""
_KEEP_IN, _KEEP_OUT = (
    mavlink.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_INCLUSION,
    mavlink.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_EXCLUSION,
)
_TELLING_PARAMETER = {
    Command.CHANGE_SPEED: 1,
    Command.TRIGGER_DISTANCE: 0,
    Command.GIMBAL: 0,
    _KEEP_IN: 0,
    _KEEP_OUT: 0,
}
"""Autopilots round, drop or refill the other parameters."""
_PLACED = MOVES | LOOKS | {_KEEP_IN, _KEEP_OUT}
_UNKNOWN_TO_ARDUCOPTER = {
    mavlink.MAV_CMD_SET_CAMERA_MODE,
    mavlink.MAV_CMD_DO_MOUNT_CONFIGURE,
    mavlink.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE,
    mavlink.MAV_CMD_DO_SET_ROI_WPNEXT_OFFSET,
    mavlink.MAV_CMD_DO_SET_ROI_SYSID,
}
"""They only set up the camera, and one of them makes it refuse the whole mission."""
_TAKE_GIMBAL = Item(mavlink.MAV_CMD_DO_GIMBAL_MANAGER_CONFIGURE, (-2, -2, -1, -1))
"""Until a mission has done so, PX4 ignores its tilts, and the camera looks at the horizon."""


def in_dialect(sortie: Sortie, autopilot: Autopilot) -> Sortie:
    """The items as this autopilot takes them. It adds and leaves out some, so there must be no jumps."""
    items, steering = [], False
    for item in sortie:
        if item.command == Command.DIGICAM and item.lat:  # Its order to shoot is a 1, and no latitude.
            item = replace(item, lat=1, lon=0, frame=Frame.NONE)
        if autopilot is ARDUCOPTER:
            aimless = item.command in (Command.GIMBAL, Command.MOUNT) and item.params[0] is None
            if aimless or item.command in _UNKNOWN_TO_ARDUCOPTER:
                continue
            first, second, third, fourth = (value or 0 for value in item.params)
            yawless = item.command in (Command.WAYPOINT, Command.TAKEOFF, Command.LAND)  # It takes no other NaN.
            item = replace(item, params=(first, second, third, item.params[3] if yawless else fourth))
        elif item.command == _TAKE_GIMBAL.command:
            steering = item.params[0] == _TAKE_GIMBAL.params[0]
        elif item.command == Command.GIMBAL and not steering:
            items.append(replace(_TAKE_GIMBAL, part_of=item.part_of))
            steering = True
        items.append(item)
    return tuple(items)


def fence_items(fence: Fence) -> list[Item]:
    rings = [(_KEEP_IN, ring) for ring in fence.keep_in] + [(_KEEP_OUT, zone.outline) for zone in fence.keep_out]
    return [
        Item(command, (len(ring), 0, 0, 0), *corner, frame=Frame.ABOVE_SEA)
        for command, ring in rings
        for corner in ring
    ]


def to_raw(items: Sequence[Item], mission_type: int) -> list[MissionItem]:
    return [
        MissionItem(
            seq,
            item.frame,
            item.command,
            int(seq == 0),
            1,
            *(math.nan if value is None else value for value in item.params),
            *(round(degrees * _scale(item.frame)) for degrees in (item.lat, item.lon)),
            item.height_m,
            mission_type,
        )
        for seq, item in enumerate(items)
    ]


def from_raw(raw: MissionItem) -> Item:
    first, second, third, fourth = (
        None if math.isnan(value) else value for value in (raw.param1, raw.param2, raw.param3, raw.param4)
    )
    lat, lon = (number / _scale(raw.frame) for number in (raw.x, raw.y))
    return Item(raw.command, (first, second, third, fourth), lat, lon, raw.z, _PLAIN_FRAMES.get(raw.frame, raw.frame))


def difference(sent: Sequence[Item], stored: Sequence[Item]) -> str | None:
    """The first way in which the stored items would fly differently."""
    if len(sent) != len(stored):
        return f"it holds {len(stored)} items instead of {len(sent)}"
    for number, (ours, theirs) in enumerate(zip(sent, stored, strict=True), 1):
        if ours.command != theirs.command:
            return f"item {number} has another command"
        if (which := _TELLING_PARAMETER.get(ours.command)) is not None and not math.isclose(
            ours.params[which] or 0,
            theirs.params[which] or 0,
            rel_tol=1e-3,
            abs_tol=1 if ours.command == Command.GIMBAL else 0.02,
        ):
            return f"item {number} has another value"
        placed = ours.command in _PLACED and ours.frame != Frame.NONE and (ours.lat or ours.lon)
        if placed and max(abs(ours.lat - theirs.lat), abs(ours.lon - theirs.lon)) > 5e-7:
            return f"item {number} is in another place"
        raised = (placed or ours.command == Command.TAKEOFF) and ours.command not in (Command.LAND, _KEEP_IN, _KEEP_OUT)
        if raised and (
            abs(ours.height_m - theirs.height_m) > 0.05 or _PLAIN_FRAMES.get(ours.frame, ours.frame) != theirs.frame
        ):
            return f"item {number} is at another height"
    return None


def _scale(frame: int) -> float:
    return 1 if frame == Frame.NONE else 1e7
