"""How much of a plan has been photographed, and what a sortie's items have set at any point of it."""

from dataclasses import dataclass, replace
from itertools import accumulate

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.items import Command, Item
from mission.plan import Mark, Plan, Sortie
from mission.planning.program import Setup, is_still
from mission.planning.replan import remainder

_LASTING = (
    {Command.CHANGE_SPEED},
    {Command.GIMBAL, mavlink.MAV_CMD_DO_MOUNT_CONTROL},
    {Command.LOOK_AT, Command.LOOK_AHEAD, mavlink.MAV_CMD_DO_SET_ROI},
)
"""Each kind of item holds until the next of its kind."""


@dataclass(frozen=True)
class Progress:
    plan: Plan
    """What was left at the last launch. Its first sortie is the one that was uploaded."""
    launches: int = 0
    mark: Mark | None = None
    first_photo: int | None = None
    """A MAVLink camera's count at the launch."""
    homeward: bool = False
    """The aircraft's mission has been replaced by the way home."""

    @property
    def sortie_done(self) -> bool:
        return self.mark is not None and self.mark.index > last_work(self.plan.sorties[0])

    @property
    def sorties_left(self) -> int:
        return len(self.plan.sorties) - self.sortie_done

    def remaining(self) -> Plan:
        if self.sortie_done:
            return replace(self.plan, sorties=self.plan.sorties[1:])
        return remainder(self.plan, self.mark.index, self.mark.place) if self.mark else self.plan


def spacings_m(sortie: Sortie) -> list[float]:
    """The distance between photos while each item is current: 0 with the camera off."""
    spacings, spacing_m = [], 0.0
    for item in sortie:
        spacings.append(spacing_m)
        if item.command == Command.TRIGGER_DISTANCE:
            spacing_m = item.params[0] or 0.0
    return spacings


def last_work(sortie: Sortie) -> int:
    """The last item that photographs, or in a sortie without photos the last waypoint."""
    flown = [i for i, item in enumerate(sortie) if item.command not in (Command.RETURN, Command.LAND)]
    setups = list(accumulate(sortie, Setup.after, initial=Setup()))
    photographing = [i for i in flown if setups[i].shooting or is_still(sortie[i])]
    return max(photographing or flown or [0])


def lasting_items(sortie: Sortie, index: int) -> list[Item]:
    """The speed, gimbal and region of interest that hold at `index`, in the order in which they were set."""
    latest = (
        max((i for i, item in enumerate(sortie[:index]) if item.command in kind), default=-1) for kind in _LASTING
    )
    return [sortie[i] for i in sorted(latest) if i >= 0 and sortie[i].command != Command.LOOK_AHEAD]
