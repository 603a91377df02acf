"""MAVLink as the parts of the aircraft see it: messages, ids, and commands in one form."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from pymavlink.dialects.v20 import ardupilotmega

mav: Any = ardupilotmega
Message = Any

SYSTEM = 1
AUTOPILOT = 1
CAMERA = 100

_WITH_PLACE = {mav.MAV_CMD_DO_SET_ROI_LOCATION, mav.MAV_CMD_DO_SET_ROI}


class Sender(NamedTuple):
    port: int
    system: int
    component: int


class Outgoing(NamedTuple):
    message: Message
    port: int | None = None
    """None is every port."""
    component: int = AUTOPILOT


@dataclass(frozen=True)
class Order:
    """A mission item or a command, with its numbers as they were sent."""

    command: int
    params: tuple[float, ...] = (0, 0, 0, 0)
    x: int = 0
    y: int = 0
    height_m: float = 0.0
    frame: int = 0

    @classmethod
    def read(cls, message: Message) -> "Order":
        """From MISSION_ITEM_INT, COMMAND_INT or COMMAND_LONG."""
        params = (message.param1, message.param2, message.param3, message.param4)
        if message.get_type() != "COMMAND_LONG":
            return cls(message.command, params, message.x, message.y, message.z, message.frame)
        scale = 1e7 if message.command in _WITH_PLACE else 1
        x, y = (whole(value * scale) for value in (message.param5, message.param6))
        return cls(message.command, params, x, y, message.param7, mav.MAV_FRAME_GLOBAL_RELATIVE_ALT)

    @property
    def lat(self) -> float:
        return self.x / 1e7

    @property
    def lon(self) -> float:
        return self.y / 1e7


def whole(value: float) -> int:
    """A parameter that is meant as an integer. NaN, for "not given", is 0."""
    return round(value) if math.isfinite(value) else 0


def acknowledgement(command: int, result: int, sender: Sender, component: int = AUTOPILOT) -> Outgoing:
    message = mav.MAVLink_command_ack_message(command, result, 0, 0, sender.system, sender.component)
    return Outgoing(message, sender.port, component)
