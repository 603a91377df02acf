"""What mission items mean, whoever wrote them: the order in which they run, and the settings that they change."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from mission.items import Command, Item
from mission.plan import Sortie
from processing.errors import OverflightError

MAX_STEPS = 70_000
MOVES = frozenset(
    {Command.TAKEOFF, Command.WAYPOINT, Command.SPLINE, Command.RETURN, Command.LAND}
    | {Command.LOITER_TURNS, Command.LOITER_TIME, Command.LOITER_TO_HEIGHT}
)
LOOKS = frozenset({Command.LOOK_AT, Command.OLD_LOOK_AT})
_CAMERA_SETTINGS = {115, 196, 198, 202, 204, 530, 531, 532, 534, 1001}
"""Yaw, other regions of interest, and the set-up of mount, camera, zoom and focus."""
SETTINGS = LOOKS | _CAMERA_SETTINGS | {Command.CHANGE_SPEED, Command.LOOK_AHEAD, Command.MOUNT, Command.GIMBAL}
"""Items that stay in force, and take no photo."""
_SHUTTER = {Command.TRIGGER_DISTANCE, Command.DIGICAM, Command.START_PHOTOS, Command.STOP_PHOTOS}
_AIMS = LOOKS | {Command.LOOK_AHEAD, Command.MOUNT, Command.GIMBAL}
_OUTPUTS = {181, 183}
"""A relay or a servo, by its number."""
_VIDEO = {2500, 2501}
_LASTING = SETTINGS | _VIDEO | _SHUTTER
_HARMLESS = _OUTPUTS | _VIDEO | {112, 114, 182, 184, 189}
"""Conditions on later items, relays and servos, the mark of a landing, and video: none moves the aircraft."""
_KNOWN = MOVES | SETTINGS | _SHUTTER | _HARMLESS | {Command.DELAY, Command.JUMP}
_MIN_SPACING_M = 0.2
_MIN_INTERVAL_S = 0.05
_MIN_SPEED_M_S = 0.1


@dataclass(frozen=True)
class Setup:
    speed_m_s: float | None = None
    spacing_m: float | None = None
    interval_s: float | None = None
    series: int | None = None
    """How many photos are to be taken at that interval. None is until told to stop."""
    pitch_deg: float = -90.0
    yaw_deg: float = 0.0
    """Of the gimbal, from the aircraft's nose."""
    look_at: Item | None = None

    @property
    def shooting(self) -> bool:
        return bool(self.spacing_m or self.interval_s)

    def after(self, item: Item) -> "Setup":
        if item.command in MOVES:
            return self
        first, second, third, _ = (value or 0.0 for value in item.params)
        match item.command:
            case Command.CHANGE_SPEED if first in (0, 1) and second > 0:
                return replace(self, speed_m_s=max(second, _MIN_SPEED_M_S))
            case Command.TRIGGER_DISTANCE:
                return replace(self, spacing_m=max(first, _MIN_SPACING_M) if first > 0 else None)
            case Command.START_PHOTOS if not is_still(item):
                return replace(self, interval_s=max(second, _MIN_INTERVAL_S), series=int(third) if third > 0 else None)
            case Command.STOP_PHOTOS:
                return replace(self, interval_s=None, series=None)
            case Command.GIMBAL | Command.MOUNT if item.params[0] is not None:
                yaw_deg = second if item.command == Command.GIMBAL else third
                return replace(self, pitch_deg=first, yaw_deg=yaw_deg, look_at=None)
            case Command.LOOK_AT | Command.OLD_LOOK_AT:
                return replace(self, look_at=item if item.lat or item.lon else None)
            case Command.LOOK_AHEAD:
                return replace(self, look_at=None)
        return self


def is_still(item: Item) -> bool:
    """Whether an item asks for a single photo."""
    if item.command == Command.START_PHOTOS:
        return item.params[2] == 1 or not item.params[1]
    # The order to shoot is the fifth parameter, which programs scale in different ways.
    return item.command == Command.DIGICAM and bool(item.lat)


def in_force(items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """The items that bring back the state that these leave: first the settings, then those that start the camera."""
    latest: dict[object, Item] = {}
    for item in items:
        if item.command in MOVES:
            continue
        if item.command in _AIMS:
            key: object = "aim"
        elif item.command in _OUTPUTS:
            key = item.command, item.params[0]
        elif item.command in _LASTING and not is_still(item):
            key = item.command, item.command == Command.CHANGE_SPEED and (item.params[0] or 0) > 1 and item.params[0]
        else:
            continue
        latest.pop(key, None)
        latest[key] = item
    setup = reduce(Setup.after, items, Setup())
    shutter = []
    if setup.spacing_m:
        trigger = latest[Command.TRIGGER_DISTANCE, False]
        shutter.append(replace(trigger, params=(*trigger.params[:2], 1, trigger.params[3])))
    if setup.interval_s:
        shutter.append(latest[Command.START_PHOTOS, False])
    return [item for item in latest.values() if item.command not in _SHUTTER], shutter


def unrolled(sortie: Sortie) -> list[tuple[int, Item]]:
    """The items in the order in which they run, each with its index, with jumps followed and left out."""
    if len(sortie) > MAX_STEPS:
        raise OverflightError(f"It has over {MAX_STEPS:,} items. Split it.")
    steps: list[tuple[int, Item]] = []
    jumped: dict[int, int] = {}
    index = 0
    for _ in range(MAX_STEPS + 1):
        if index >= len(sortie):
            return steps
        item = sortie[index]
        _require_understood(index + 1, item)
        index += 1
        if item.command != Command.JUMP:
            steps.append((index - 1, item))
            continue
        target, repeats = (int(value or 0) for value in item.params[:2])
        if repeats < 0:
            raise OverflightError(f"Item {index} repeats for ever, so the flight has no end. Give it a count.")
        if not 1 <= target <= len(sortie):
            raise OverflightError(f"Item {index} jumps to item {target}, and there is none. Mend or remove it.")
        if jumped.get(index, 0) < repeats:
            jumped[index] = jumped.get(index, 0) + 1
            # Jumps count from 1, because item 0 is home.
            index = target - 1
    raise OverflightError(f"Its jumps repeat over {MAX_STEPS:,} items. Give them lower counts.")


def _require_understood(number: int, item: Item) -> None:
    if item.command == Command.LOITER_FOR_EVER:
        raise OverflightError(f"Item {number} hovers for ever, so the flight has no end. Give it a time.")
    if item.command not in _KNOWN:
        raise OverflightError(f"Item {number} is command {item.command}, whose effect cannot be checked. Remove it.")
    if item.command == Command.DELAY and (item.params[0] or 0) < 0:
        raise OverflightError(f"Item {number} waits for a time of day, which cannot be checked. Give it seconds.")
    if not all(value is None or math.isfinite(value) for value in item.params):
        raise OverflightError(f"Item {number} has a parameter that is not a number. Mend or remove it.")
