"""What the two autopilots have in common, from one switching on to the next."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar

from mission.sim.aircraft.airframe import STEP_S
from mission.sim.aircraft.camera import Shot
from mission.sim.aircraft.estimator import Estimator, Timing
from mission.sim.aircraft.guidance import Guidance, Manoeuvre
from mission.sim.aircraft.hardware import PORTS, Hardware
from mission.sim.aircraft.legs import Point
from mission.sim.aircraft.payload import Gimbal, Trigger
from mission.sim.aircraft.streams import Streams
from mission.sim.aircraft.transfer import MISSION, Rules, Transfers
from mission.sim.aircraft.wire import Message, Order, Outgoing, Sender, acknowledgement, mav, whole

SUPERVISION_S = 0.1
_TRANSFER = {f"MISSION_{name}" for name in ("COUNT", "ITEM_INT", "REQUEST_LIST", "REQUEST", "REQUEST_INT", "ACK")}
_ABOVE_SEA = (mav.MAV_FRAME_GLOBAL, mav.MAV_FRAME_GLOBAL_INT)


class Autopilot(ABC):
    timing: ClassVar[Timing]
    rules: ClassVar[Rules]
    default_streams_s: ClassVar[Mapping[int, float]]
    gimbal_rest_deg: ClassVar[float]
    modes: ClassVar[Mapping[str, int]]
    """Each name's custom_mode."""
    pilot_mode: ClassVar[str]
    """The one to which a safety pilot would switch."""
    home_items: ClassVar[int]

    mode: str
    messages: Mapping[int, Callable[[], Message | None]]
    """By id, what it can stream or be asked for. None is nothing to say yet."""

    def __init__(self, hardware: Hardware) -> None:
        self.hardware = hardware
        self.airframe, self.parameters = hardware.airframe, hardware.parameters
        self.items = hardware.store.items[MISSION]
        self.estimator = Estimator(self.airframe, self.timing, hardware.settings.gps_error_m, hardware.rng)
        self.guidance = Guidance(self.airframe, self.estimator)
        self.gimbal = Gimbal(self.airframe, self.estimator, self.gimbal_rest_deg)
        self.trigger = Trigger(self.estimator, self._shoot)
        self.streams = Streams(self.default_streams_s, PORTS)
        self.transfers = Transfers(hardware.store, self.rules, hardware.send, self._stored)
        self.steps = 0
        self.wall_s = 0.0
        self.armed = False
        self.home: Point | None = None
        self.station_heard_s: float | None = None
        """By the wall clock."""
        self._manoeuvre: Manoeuvre = iter(())
        self._announced: tuple[str, bool] | None = None
        self._beat_s = -math.inf

    @property
    def time_s(self) -> float:
        return self.steps * STEP_S

    @property
    def utc_s(self) -> float:
        return self.hardware.first_utc_s + self.airframe.time_s

    @property
    def home_alt_m(self) -> float:
        return self.home.alt_m if self.home else self.estimator.alt_m

    @property
    def height_m(self) -> float:
        return self.estimator.alt_m - self.home_alt_m

    @property
    def unhurried(self) -> bool:
        """It is waiting on a person or on the link, so its clock should keep to theirs."""
        return self.time_s > self.timing.position_s + 1 and (self.transfers.busy or not self._under_way())

    @property
    def station_silent_s(self) -> float | None:
        """By the wall clock. None if no ground station was ever heard."""
        return None if self.station_heard_s is None else self.wall_s - self.station_heard_s

    def missing_station(self, overdue_s: float) -> bool:
        """The ground station has been silent for so long, and the failsafe is yet to act."""
        silent_s = self.station_silent_s
        return silent_s is not None and overdue_s < silent_s <= self._link_timeout_s()

    def step(self) -> None:
        if self.steps % round(SUPERVISION_S / STEP_S) == 0:
            self.airframe.feel_wind()
            self.estimator.update(SUPERVISION_S, self.hardware.gps_signal)
            if self.estimator.has_origin and not self.home:
                self._set_home()
            self._supervise()
        self.steps += 1
        next(self._manoeuvre, None)
        self.airframe.step(self.guidance.demand(self._max_lean_deg()))
        self._step_trigger()
        if self._announced != (self.mode, self.armed):
            self._beat()

    def tick(self, wall_s: float) -> None:
        """Do what runs by the wall clock, and stream."""
        self.wall_s = wall_s
        if wall_s - self._beat_s >= 1:
            self._beat_s = wall_s
            self._beat()
            self.hardware.camera.beat()
        self.transfers.tick(wall_s)
        for port, id_ in self.streams.due(self.time_s, wall_s):
            self.report(id_, port)

    def receive(self, message: Message, sender: Sender) -> None:
        name = message.get_type()
        if name == "HEARTBEAT" and self._is_station(message):
            self.station_heard_s = self.wall_s
        elif name in ("COMMAND_LONG", "COMMAND_INT"):
            self._answer(Order.read(message), sender)
        elif name in ("PARAM_REQUEST_READ", "PARAM_REQUEST_LIST", "PARAM_SET"):
            for answer in self.parameters.receive(message, sender):
                self.hardware.send(answer)
        elif name in _TRANSFER or name == "MISSION_CLEAR_ALL":
            self._transfer(message, sender)
        elif name == "MISSION_SET_CURRENT" and self._set_current(message.seq):
            self.report(mav.MAVLINK_MSG_ID_MISSION_CURRENT, sender.port)
        elif name == "SET_MODE":
            self._ask_for_mode(message.custom_mode)

    def begin(self, manoeuvre: Manoeuvre) -> None:
        self.guidance.abandon()
        self._manoeuvre = manoeuvre

    def point(self, order: Order) -> Point:
        place = self.airframe.frame.place(order.lat, order.lon)
        return Point(place, order.height_m + (0 if order.frame in _ABOVE_SEA else self.home_alt_m))

    def send(self, message: Message) -> None:
        self.hardware.send(Outgoing(message))

    def say(self, severity: int, text: str) -> None:
        """A long text goes in chunks, the last of which is short."""
        data = text.encode()
        id_ = 0 if len(data) <= 50 else self.steps % 0xFFFF + 1
        for chunk in range(len(data) // 50 + 1 if id_ else 1):
            self.send(mav.MAVLink_statustext_message(severity, data[50 * chunk : 50 * chunk + 50], id_, chunk))

    def report(self, id_: int, port: int | None = None) -> None:
        if message := self.messages[id_]():
            self.hardware.send(Outgoing(message, port))

    @abstractmethod
    def take_over(self, mode: str) -> None:
        """The safety pilot moves the mode switch."""

    def _answer(self, order: Order, sender: Sender) -> None:
        id_ = whole(order.params[0])
        requested = order.command == mav.MAV_CMD_REQUEST_MESSAGE
        if not requested and order.command != mav.MAV_CMD_SET_MESSAGE_INTERVAL:
            result = self._command(order, sender)
        elif id_ not in self.messages:
            result = self._no_such_message(order.command)
        else:
            result = mav.MAV_RESULT_ACCEPTED
            if not requested:
                self.streams.set(sender.port, id_, whole(order.params[1]) / 1e6)
        self.hardware.send(acknowledgement(order.command, result, sender))
        if requested and result == mav.MAV_RESULT_ACCEPTED:
            self.report(id_, sender.port)

    def _transfer(self, message: Message, sender: Sender) -> None:
        self.transfers.receive(message, sender, self.wall_s)

    def _set_home(self) -> None:
        self.home = self.guidance.here
        self.report(mav.MAVLINK_MSG_ID_HOME_POSITION)
        self.report(mav.MAVLINK_MSG_ID_GPS_GLOBAL_ORIGIN)

    def _beat(self) -> None:
        self._announced = self.mode, self.armed
        self.report(mav.MAVLINK_MSG_ID_HEARTBEAT)

    def _shoot(self) -> None:
        frame = self.airframe.frame
        place = (*frame.lat_lon(self.estimator.place), self.estimator.alt_m, self.height_m)
        shot = Shot(self.time_s, self.utc_s, *place, *self.gimbal.yaw_pitch_deg)
        self._report_shot(shot)
        self.trigger.count += 1
        self.hardware.camera.shoot(shot, *frame.lat_lon(self.airframe.place), self.airframe.alt_m)

    @abstractmethod
    def _under_way(self) -> bool:
        """It is flying by itself, or about to."""

    @abstractmethod
    def _supervise(self) -> None: ...

    @abstractmethod
    def _link_timeout_s(self) -> float:
        """Zero if a lost link is ignored."""

    @abstractmethod
    def _max_lean_deg(self) -> float: ...

    @abstractmethod
    def _step_trigger(self) -> None: ...

    @abstractmethod
    def _report_shot(self, shot: Shot) -> None: ...

    @abstractmethod
    def _is_station(self, heartbeat: Message) -> bool: ...

    @abstractmethod
    def _command(self, order: Order, sender: Sender) -> int:
        """Carry it out, and give the MAV_RESULT."""

    @abstractmethod
    def _no_such_message(self, command: int) -> int: ...

    @abstractmethod
    def _ask_for_mode(self, custom_mode: int) -> int: ...

    @abstractmethod
    def _set_current(self, index: int) -> bool: ...

    @abstractmethod
    def _stored(self, kind: int, changed: bool, current: int | None) -> None: ...
