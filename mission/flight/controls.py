"""Changing the aircraft's mode without ever fighting somebody else for it."""

import time

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.items import Command, Item
from mission.link.autopilots import Mode
from mission.link.link import Link, LinkError
from mission.plan import Sortie
from processing.errors import OverflightError

_TRIES = 3
_CONFIRM_S = 1.5
_STOPPING_S, _STOPPED_M_S = 6.0, 1.0


class Overruled(OverflightError):
    """The safety pilot, or one of the autopilot's failsafes, changed the mode while we were at work."""


class Controls:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.mode = link.telemetry.mode
        """The mode that we set, or last took note of."""

    def set_mode(self, mode: Mode) -> None:
        """The heartbeat is the proof: an acknowledgement can be lost, and PX4's can be wrong."""
        for _ in range(_TRIES):
            if self._reached(mode, 0):
                return
            numbers = self._link.autopilot.modes[mode]
            self._link.send(mavlink.MAV_CMD_DO_SET_MODE, mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED, *numbers)
            if self._reached(mode, _CONFIRM_S):
                return
        raise LinkError(f"The aircraft would not change to its {mode} mode.")

    def keep(self) -> None:
        """Call between the steps of a manoeuvre."""
        if self._link.telemetry.mode != self.mode:
            raise Overruled("Somebody else changed the aircraft's mode.")

    def launch(self) -> None:
        self.stop_camera()  # A sortie that was cut short leaves it running.
        self.set_mode(self._link.autopilot.arming_mode)
        if not self._link.command(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1) and not self._link.telemetry.armed:
            raise LinkError("The aircraft refused to arm.")
        for _ in range(_TRIES):
            self.keep()
            self._link.command(mavlink.MAV_CMD_MISSION_START)
            if self._reached(Mode.MISSION, _CONFIRM_S) and self._armed_soon():
                return
        self.disarm()
        raise LinkError("The aircraft would not start the mission.")

    def disarm(self) -> None:
        """Not forced, so the autopilot refuses it in the air."""
        if self._link.telemetry.landed:
            self._link.command(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 0)

    def stop(self) -> None:
        """Hold, and wait until the aircraft is at rest."""
        self.set_mode(Mode.HOLD)
        deadline = time.monotonic() + _STOPPING_S
        while self._link.telemetry.speed_m_s > _STOPPED_M_S and time.monotonic() < deadline:
            self.keep()
            time.sleep(0.05)

    def stop_camera(self) -> None:
        self._link.perform(Item(Command.TRIGGER_DISTANCE))

    def fly(self, items: Sortie) -> None:
        """Replace the mission of an aircraft that is holding."""
        self._link.store_mission(items, self.keep)
        self.set_mode(Mode.MISSION)

    def restore(self, items: list[Item]) -> None:
        for item in items if self._link.autopilot.forgets_on_pause else ():
            self.keep()
            self._link.perform(item)

    def _reached(self, mode: Mode, within_s: float) -> bool:
        deadline = time.monotonic() + within_s
        while (now := self._link.telemetry.mode) != mode:
            if now != self.mode:
                self.keep()
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.02)
        self.mode = mode
        return True

    def _armed_soon(self) -> bool:
        deadline = time.monotonic() + 2 * _CONFIRM_S
        while not self._link.telemetry.armed and time.monotonic() < deadline:
            time.sleep(0.02)
        return bool(self._link.telemetry.armed)
