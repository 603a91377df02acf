"""An autopilot's parameters, and the protocol that reads and sets them."""

import math
import struct
from collections.abc import Mapping

from mission.sim.aircraft.wire import Message, Outgoing, Sender, mav
from processing.errors import OverflightError

INT8, INT16, INT32 = mav.MAV_PARAM_TYPE_INT8, mav.MAV_PARAM_TYPE_INT16, mav.MAV_PARAM_TYPE_INT32
REAL = mav.MAV_PARAM_TYPE_REAL32
Table = Mapping[str, tuple[int, float]]
"""Each name's type and default."""

_BITS = {INT8: 8, INT16: 16, INT32: 32}


class Parameters:
    def __init__(self, table: Table, overrides: Mapping[str, float], bytewise: bool) -> None:
        """PX4 is `bytewise`: it sends an integer's own four bytes in the float's place. ArduPilot sends its value."""
        self._table, self._bytewise = table, bytewise
        self.values = {name: default for name, (_, default) in table.items()}
        for name, value in overrides.items():
            if name not in table or not math.isfinite(value):
                raise OverflightError(f"The simulated autopilot cannot take {name} = {value}. Leave it out.")
            self._set(name, value)

    def __getitem__(self, name: str) -> float:
        return self.values[name]

    def bits(self, name: str, mask: int) -> bool:
        return bool(int(self.values[name]) & mask)

    def report(self, name: str, listed: bool = False) -> Message:
        kind, value = self._table[name][0], self.values[name]
        if self._bytewise and kind != REAL:
            (value,) = struct.unpack("<f", struct.pack("<i", value))
        index = list(self._table).index(name) if listed or self._bytewise else 0xFFFF
        return mav.MAVLink_param_value_message(name.encode(), value, kind, len(self._table), index)

    def receive(self, message: Message, sender: Sender) -> list[Outgoing]:
        """A name that it does not know gets no answer."""
        if message.get_type() == "PARAM_REQUEST_LIST":
            return [Outgoing(self.report(name, listed=True), sender.port) for name in self._table]
        name = message.param_id
        if message.get_type() == "PARAM_REQUEST_READ":
            if 0 <= message.param_index < len(self._table):
                return [Outgoing(self.report(list(self._table)[message.param_index], listed=True), sender.port)]
            return [Outgoing(self.report(name), sender.port)] if name in self._table else []
        if name not in self._table or (self._bytewise and message.param_type != self._table[name][0]):
            return []
        value = message.param_value
        if self._bytewise and message.param_type != REAL:
            (value,) = struct.unpack("<i", struct.pack("<f", value))
        if math.isfinite(value):
            self._set(name, value)
        return [Outgoing(self.report(name))]

    def _set(self, name: str, value: float) -> None:
        if bits := _BITS.get(self._table[name][0]):
            value = max(-(2 ** (bits - 1)), min(2 ** (bits - 1) - 1, int(value)))
        self.values[name] = value
