"""The parameters with which the aircraft looks after itself when we cannot, and what they must be for one plan."""

import math
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from mission.link.autopilots import PX4, Autopilot

Read = Callable[[str, type], float | None]
_LONGEST_SILENCE_S = 30
_FENCE_ROOM_M = (5, 10, 30)
"""Above the flight's top: the least that will do, what we set, and the most that we leave alone."""
_FAILSAFE_SHARE = 0.8
"""Of the reserve. We turn home first, so that the autopilot's straight return is only a backstop."""
_POLYGON_AND_CEILING, _CIRCLE = 0b101, 0b010


@dataclass(frozen=True)
class Needs:
    return_height_m: float
    top_m: float
    reach_m: float
    """From home to the fence's furthest corner."""
    reserve: float
    onboard: bool


@dataclass(frozen=True)
class Setting:
    check: str
    """The line of the preflight list that it belongs to."""
    name: str
    now: float | None
    wanted: float
    """An int for an integer parameter."""
    fits: bool
    purpose: str


@dataclass(frozen=True)
class _Between:
    low: float
    high: float = math.inf

    def __contains__(self, value: object) -> bool:
        return isinstance(value, int | float) and self.low - 1e-3 <= value <= self.high + 1e-3


_Rule = tuple[str, str, float, Container[float], str]
"""Check, parameter, what to set, what will do, and purpose."""


def settings(autopilot: Autopilot, needs: Needs, read: Read) -> list[Setting]:
    found = []
    for check, name, wanted, good, purpose in (_px4 if autopilot is PX4 else _arducopter)(needs, read):
        now = read(name, type(wanted))
        found.append(Setting(check, name, now, wanted, now is not None and now in good, purpose))
    return found


def _arducopter(needs: Needs, read: Read) -> Iterator[_Rule]:
    yield "Fence", "FENCE_ALT_MAX", *_ceiling(needs)
    shapes = int(read("FENCE_TYPE", int) or 0) | _POLYGON_AND_CEILING
    yield "Fence", "FENCE_TYPE", shapes, {shapes}, "heed the outline, the zones and the ceiling"
    if shapes & _CIRCLE:
        yield "Fence", "FENCE_RADIUS", *_circle(needs)
    yield "Fence", "FENCE_ACTION", 1, {1, 3}, "return at a breach"
    yield "Fence", "FENCE_ENABLE", 1, {1}, "switch the fence on"

    metres, good, purpose = _return_height(needs)
    if read("RTL_ALT", int) is None:  # From 4.7 the names end in _M, and the unit is metres.
        yield "Return height", "RTL_ALT_M", metres, good, purpose
        yield "Return height", "RTL_ALT_FINAL_M", 0.0, {0}, "land at the end of a return"
    else:
        yield "Return height", "RTL_ALT", round(100 * metres), _Between(100 * good.low, 100 * good.high), purpose
        yield "Return height", "RTL_ALT_FINAL", 0, {0}, "land at the end of a return"

    if not needs.onboard:
        yield "Link loss", "FS_GCS_ENABLE", 1, {1, 2, 3, 6}, "return when the link is lost"
        yield "Link loss", "FS_GCS_TIMEOUT", 5.0, _Between(2, _LONGEST_SILENCE_S), "notice a lost link soon"

    if low_mah := round(_FAILSAFE_SHARE * needs.reserve * (read("BATT_CAPACITY", int) or 0), -1):
        yield "Battery failsafe", "BATT_LOW_MAH", low_mah, _Between(0.9 * low_mah), "count the battery as low in time"
        yield "Battery failsafe", "BATT_CRT_MAH", low_mah / 4, _Between(1), "count it as critical before it is flat"
    yield "Battery failsafe", "BATT_FS_LOW_ACT", 2, {2, 3, 6}, "return on a low battery"
    yield "Battery failsafe", "BATT_FS_CRT_ACT", 1, {1, 2, 3, 4, 6, 7}, "land on a critical one"

    yield "Camera", "CAM_AUTO_ONLY", 1, {1}, "take no photos on the way home"
    yield "Mission", "WP_YAW_BEHAVIOR", 2, {1, 2, 3}, "face along each line"
    yield "Mission", "MIS_RESTART", 0, {0}, "go on from a pause instead of starting again"


def _px4(needs: Needs, read: Read) -> Iterator[_Rule]:
    yield "Fence", "GF_MAX_VER_DIST", *_ceiling(needs)
    if read("GF_MAX_HOR_DIST", float):
        yield "Fence", "GF_MAX_HOR_DIST", *_circle(needs)
    yield "Fence", "GF_ACTION", 3, {3}, "return at a breach"

    yield "Return height", "RTL_RETURN_ALT", *_return_height(needs)
    yield "Return height", "RTL_CONE_ANG", 0, {0, 25}, "keep that height near home too"

    if not needs.onboard:
        yield "Link loss", "NAV_DLL_ACT", 2, {2}, "return when the link is lost"
        yield "Link loss", "COM_DL_LOSS_T", 10, _Between(2, _LONGEST_SILENCE_S), "notice a lost link soon"

    critical = round(min(max(_FAILSAFE_SHARE * needs.reserve, 0.07), 0.25), 2)
    yield "Battery failsafe", "BAT_LOW_THR", critical + 0.05, _Between(critical + 0.01), "warn of a low battery first"
    yield "Battery failsafe", "BAT_CRIT_THR", critical, _Between(0.9 * critical), "count it as critical in time"
    yield "Battery failsafe", "COM_LOW_BAT_ACT", 3, {3}, "return on a critical battery, and land on a flat one"


def _ceiling(needs: Needs) -> tuple[float, _Between, str]:
    least, usual, most = (math.ceil(needs.top_m) + float(room_m) for room_m in _FENCE_ROOM_M)
    return usual, _Between(least, most), "put its ceiling just above the flight"


def _circle(needs: Needs) -> tuple[float, _Between, str]:
    return float(math.ceil(needs.reach_m / 10) * 10), _Between(needs.reach_m), "let its circle hold the flight"


def _return_height(needs: Needs) -> tuple[float, _Between, str]:
    height_m = float(math.ceil(needs.return_height_m))
    return height_m, _Between(needs.return_height_m, max(height_m, needs.top_m)), f"return at {height_m:.0f} m"
