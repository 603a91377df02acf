"""Changing the aircraft's mode without ever fighting somebody else for it."""

import time
from collections.abc import Callable
from dataclasses import replace

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from mission.flight.orders import Orders
from mission.items import Command, Frame, Item
from mission.link.autopilots import Mode
from mission.link.link import Link, LinkError
from mission.plan import Sortie
from mission.planning.program import LOOKS
from processing.errors import OverflightError
from processing.geo.frame import apart_m

_TRIES = 3
_CONFIRM_S, _ARM_AGAIN_S = 1.5, 1.0
_STOPPING_S, _STOPPED_M_S = 6.0, 1.0
_AT_HOME_M = 10.0


class Overruled(OverflightError):
    """While we were at work, the safety pilot or a failsafe changed the mode, or the operator ordered a stop."""


class Controls:
    def __init__(self, link: Link, orders: Orders) -> None:
        self._link, self._orders = link, orders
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
        try:
            self._arm()
            self._start_mission()
        except LinkError:
            self.disarm()
            self._soon(lambda: not self._link.telemetry.armed)
            raise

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

        def go_on() -> None:
            self.keep()
            if self._orders.waiting("pause", "land"):
                raise Overruled("A later order took its place.")

        self._link.store_mission(items, go_on)
        self.set_mode(Mode.MISSION)

    def restore(self, items: list[Item]) -> None:
        home_alt_m = self._link.telemetry.home_alt_m
        for item in items:
            if item.command in self._link.autopilot.restores:
                continue
            if item.command in LOOKS and item.frame == Frame.ABOVE_HOME and home_alt_m is not None:
                # Outside a mission PX4 takes any height as above the sea.
                item = replace(item, height_m=item.height_m + home_alt_m, frame=Frame.ABOVE_SEA)
            self.keep()
            self._link.perform(item)

    def _arm(self) -> None:
        """PX4 says "not now" until its checks have taken in a heartbeat of ours, so that answer is not the last."""
        for tries_left in reversed(range(_TRIES)):
            self.keep()
            self._still_wanted()
            self._link.beat()
            answer = self._link.answer_to(mavlink.MAV_CMD_COMPONENT_ARM_DISARM, 1)
            if answer == mavlink.MAV_RESULT_ACCEPTED or self._link.telemetry.armed:
                return
            if not tries_left or answer not in (None, mavlink.MAV_RESULT_TEMPORARILY_REJECTED):
                raise LinkError("The aircraft refused to arm.")
            time.sleep(_ARM_AGAIN_S)

    def _start_mission(self) -> None:
        if not any(self._home_is_here() for _ in range(_TRIES)):
            raise LinkError("The aircraft's home is set elsewhere, and it would return there. Restart it.")
        for _ in range(_TRIES):
            self.keep()
            self._still_wanted()
            self._link.command(mavlink.MAV_CMD_MISSION_START)
            if self._reached(Mode.MISSION, _CONFIRM_S) and self._soon(lambda: self._link.telemetry.armed):
                return
        raise LinkError("The aircraft would not start the mission.")

    def _still_wanted(self) -> None:
        if self._orders.waiting("pause", "return", "land"):
            raise LinkError("The launch was called off.")

    def _home_is_here(self) -> bool:
        """Arming moves home to the aircraft, unless a ground station has pinned it."""

        def here() -> bool:
            now = self._link.telemetry
            return bool(now.home and now.place and apart_m(now.home, now.place) < _AT_HOME_M)

        if not here():
            self._link.send(mavlink.MAV_CMD_REQUEST_MESSAGE, mavlink.MAVLINK_MSG_ID_HOME_POSITION)
        return self._soon(here, _CONFIRM_S)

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

    @staticmethod
    def _soon(condition: Callable[[], object], within_s: float = 2 * _CONFIRM_S) -> bool:
        deadline = time.monotonic() + within_s
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.02)
        return bool(condition())
