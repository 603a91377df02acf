"""What the two MAVLink formats share: from rows of numbers to items, sorties and a home."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pymavlink.dialects.v20.ardupilotmega import enums

from mission.formats.documents import Unreadable
from mission.items import Command, Frame, Item
from mission.plan import Place, Sortie

MAX_ITEMS = 50_000
_FRAMES = {
    0: Frame.ABOVE_SEA,
    3: Frame.ABOVE_HOME,
    10: Frame.ABOVE_TERRAIN,
    # MAVLink's _INT frames mean the same.
    5: Frame.ABOVE_SEA,
    6: Frame.ABOVE_HOME,
    11: Frame.ABOVE_TERRAIN,
}
_LAST_NAVIGATION_COMMAND = 95


def item_from(command: int, frame: int, values: Sequence[float | None], where: str) -> Item:
    """`values` are MAVLink's seven parameters."""
    first, second, third, fourth, lat, lon, height_m = values
    known = enums["MAV_CMD"].get(command)
    if known is None:
        raise Unreadable(f"has command {command} in {where}, which MAVLink does not define. Delete that item")
    if not getattr(known, "has_location", False):
        # Mission Planner gives every row a frame, but PX4 refuses one on a command that has no place.
        frame = Frame.NONE
    elif frame in _FRAMES:
        frame = _FRAMES[frame]
        if abs(lat or 0) > 90 or abs(lon or 0) > 180:
            raise Unreadable(f"has {lat}, {lon} in {where}, which is not a place on Earth. Latitude comes first")
        if (lat is None) != (lon is None) or (height_m is None and command != Command.LAND):
            raise Unreadable(f"has no whole position in {where}. Give it a latitude, a longitude and a height")
    elif frame != Frame.NONE or command <= _LAST_NAVIGATION_COMMAND:
        raise Unreadable(f"has frame {frame} in {where}. Give its height above home (frame 3) or above the sea (0)")
    return Item(command, (first, second, third, fourth), lat or 0.0, lon or 0.0, height_m or 0.0, frame)


def limit_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise Unreadable(f"has more than the limit of {MAX_ITEMS:,} items. Split the survey")


def split_sorties(items: Sequence[Item], labels: Sequence[int | None]) -> tuple[Sortie, ...]:
    """A sortie ends with a return or a landing that another take-off follows. Jumps name items by their `labels`."""
    if not items:
        raise Unreadable("has no mission items. Draw a route and save it again")
    starts, landed = [0], None
    for index, item in enumerate(items):
        if item.command in (Command.RETURN, Command.LAND):
            landed = index + 1
        elif item.command == Command.TAKEOFF and landed:
            starts.append(landed)
            landed = None
    return tuple(_sortie(items[start:end], labels[start:end]) for start, end in pairwise([*starts, len(items)]))


def jumping_to(jump: Item, target: float) -> Item:
    return replace(jump, params=(target, *jump.params[1:]))


def _sortie(items: Sequence[Item], labels: Sequence[int | None]) -> Sortie:
    """Within a sortie, jumps count its own items from 1."""
    numbers: dict[float | None, int] = {}
    for number, label in enumerate(labels, 1):
        if label is not None:
            numbers.setdefault(label, number)
    for item in items:
        if item.command == Command.JUMP and item.params[0] not in numbers:
            raise Unreadable(f"has a jump to item {item.params[0] or 0:g}, which is not in the same flight. Mend it")
    return tuple(jumping_to(item, numbers[item.params[0]]) if item.command == Command.JUMP else item for item in items)


def home_of(stated: Place, items: Sequence[Item]) -> Place:
    """Programs write 0, 0 when no home is set. The first place that is flown to stands in for it."""
    flown = (item for item in items if item.command <= _LAST_NAVIGATION_COMMAND and item.frame != Frame.NONE)
    return stated if any(stated) else next(((item.lat, item.lon) for item in flown if item.lat or item.lon), stated)
