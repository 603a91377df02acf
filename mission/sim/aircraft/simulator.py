"""A simulated aircraft in a thread of its own, with its truth and its faults. Any thread may call any method."""

import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import NamedTuple, Self, TypeVar

from mission.sim.aircraft.airframe import STEP_S
from mission.sim.aircraft.card import Card
from mission.sim.aircraft.ports import PORTS, UdpPort
from mission.sim.aircraft.router import Router
from mission.sim.aircraft.settings import Exposure, Settings
from mission.sim.aircraft.transfer import FENCE
from mission.sim.aircraft.vehicle import Sample, Vehicle
from mission.sim.aircraft.wire import Message, Order
from processing.errors import OverflightError

_T = TypeVar("_T")
_TURN_S = 0.01
_MOST_OWED_S = 0.05
"""Wall time beyond this that went by without steps is written off, so that the aircraft slows and does not leap."""
_OVERDUE_S = 1.5
"""Since a heartbeat that comes every second."""


class Received(NamedTuple):
    """A message that reached the aircraft, whomever it addressed."""

    time_s: float
    """As in the track."""
    port: int
    """0 for `url`, and 1 for `second_url`."""
    system: int
    component: int
    message: Message
    """As pymavlink reads it."""

    @property
    def name(self) -> str:
        return self.message.get_type()


class SimulatedAircraft:
    url: str
    second_url: str
    """Always UDP."""

    def __init__(self, settings: Settings, expose: Callable[[Exposure], bytes] | None = None) -> None:
        """`expose` makes a photo's JPEG. It has a thread to itself, and a sped-up aircraft waits for it."""
        self.settings, self._expose = settings, expose
        self._card: Card | None = None
        self._vehicle = Vehicle(settings, time.time(), lambda photo: self._card.keep(photo) if self._card else "")
        self._hardware = self._vehicle.hardware
        self._speedup = settings.speedup
        self._received: list[Received] = []
        self._scheduled: list[tuple[Callable[[], object], Callable[[], object]]] = []
        self._lock = threading.RLock()
        self._stopping = threading.Event()
        self._failure: Exception | None = None

    def __enter__(self) -> Self:
        settings, served = self.settings, self.settings.camera == "mavlink"
        with ExitStack() as stack:
            ports = [stack.enter_context(closing(make())) for make in (PORTS[settings.transport], UdpPort)]
            self.url, self.second_url = (port.url for port in ports)
            self._router = Router(ports, settings.seed)
            if self._expose and (served or settings.card):
                self._card = Card(self._expose, settings.card, served)
            self._ports = stack.pop_all()
        self._thread = threading.Thread(target=self._run, name="simulated aircraft", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        self._ports.close()
        if self._card:
            self._card.close(hurry=kind is not None)
        if self._failure:
            raise self._failure

    # The truth.

    @property
    def time_s(self) -> float:
        return self._hardware.airframe.time_s

    @property
    def ready(self) -> bool:
        """It knows where it is."""
        return self._vehicle.autopilot.estimator.valid

    @property
    def armed(self) -> bool:
        return self._vehicle.autopilot.armed

    @property
    def mode(self) -> str:
        return self._vehicle.autopilot.mode

    @property
    def on_ground(self) -> bool:
        return self._hardware.airframe.on_ground

    @property
    def crashed(self) -> bool:
        return self._hardware.airframe.crashed

    @property
    def battery(self) -> float:
        """The share that is left."""
        return self._hardware.airframe.battery

    @property
    def track(self) -> list[Sample]:
        """Five samples a second while it is armed, and one at each change of mode."""
        return self._vehicle.track.copy()

    @property
    def exposures(self) -> list[Exposure]:
        """The photos that were taken: a misfire is not among them."""
        return self._hardware.camera.exposures.copy()

    @property
    def triggers(self) -> int:
        return self._hardware.camera.triggers

    @property
    def received(self) -> list[Received]:
        return self._received.copy()

    @property
    def parameters(self) -> dict[str, float]:
        return self._hardware.parameters.values.copy()

    @property
    def mission(self) -> list[Order]:
        """As it is stored, but without ArduPilot's home item."""
        autopilot = self._vehicle.autopilot
        return autopilot.items[autopilot.home_items :]

    @property
    def fence(self) -> list[Order]:
        return self._hardware.store.items[FENCE].copy()

    def wait_until(self, predicate: Callable[[], _T], timeout_s: float = 60.0) -> _T:
        """Poll in the caller's thread until the predicate gives something true, and give that."""
        deadline_s = time.monotonic() + timeout_s
        while not (answer := predicate()):
            if self._failure:
                raise self._failure
            if time.monotonic() > deadline_s:
                raise TimeoutError(f"Still waiting after {timeout_s:g} s. The aircraft: {self.track[-1:]}")
            time.sleep(_TURN_S)
        return answer

    def wait_for_photos(self) -> None:
        """Until all that were taken so far are rendered."""
        if self._card:
            self._card.finish()

    # Faults.

    def when(self, condition: Callable[[], object], action: Callable[[], object]) -> None:
        """Act once, on the aircraft's own thread, after the first step at which the condition holds."""
        with self._lock:
            self._scheduled.append((condition, action))

    def after_photo(self, count: int, action: Callable[[], object]) -> None:
        """Act as soon as the camera has been triggered so many times in all."""
        self.when(lambda: self.triggers >= count, action)

    @property
    def speedup(self) -> float:
        return self._speedup

    @speedup.setter
    def speedup(self, speedup: float) -> None:
        self._speedup = replace(self.settings, speedup=speedup).speedup

    @property
    def packet_loss(self) -> float:
        """The share lost each way, on both ports."""
        return self._router.loss

    @packet_loss.setter
    def packet_loss(self, share: float) -> None:
        self._router.loss = share

    def cut_link(self) -> None:
        """On the first port."""
        with self._lock:
            self._router.write(self._vehicle.outbox)
            self._vehicle.outbox.clear()
            self._router.cut = True

    def restore_link(self) -> None:
        self._router.cut = False

    def set_battery(self, share: float) -> None:
        with self._lock:
            self._hardware.airframe.battery = max(0.0, min(1.0, share))

    def swap_battery(self) -> None:
        """Switch it off, and on again with a full battery. The mission, the fence and the parameters stay."""
        with self._lock:
            if not self.on_ground:
                raise OverflightError("The simulated aircraft is in the air. Land it before swapping its battery.")
            self._vehicle.swap_battery()

    def lose_gps(self) -> None:
        self._hardware.gps_signal = False

    def restore_gps(self) -> None:
        self._hardware.gps_signal = True

    def refuse_uploads(self, count: int) -> None:
        """Of missions. ArduPilot loses its stored one each time."""
        with self._lock:
            self._hardware.store.refusals = count

    def take_over(self, mode: str | None = None) -> None:
        """The safety pilot switches to a mode, by default LOITER or POSCTL, and holds the sticks still."""
        with self._lock:
            autopilot = self._vehicle.autopilot
            if mode is not None and mode not in autopilot.modes:
                raise OverflightError(f"There is no mode {mode}. Choose from {', '.join(autopilot.modes)}.")
            autopilot.take_over(mode or autopilot.pilot_mode)

    def misfire(self, indices: Iterable[int] | None = None, silent: bool = False) -> None:
        """These triggers, as `Exposure.index` counts them, or all from now on, take no photo.

        A MAVLink camera reports the failure, unless it is `silent`. Each call replaces the last.
        """
        with self._lock:
            camera = self._hardware.camera
            camera.misfires = range(camera.triggers, sys.maxsize) if indices is None else set(indices)
            camera.silent = silent

    def _run(self) -> None:
        stepped_s = time.monotonic()
        try:
            while not self._stopping.is_set():
                self._router.wait(_TURN_S)
                with self._lock:
                    stepped_s = self._turn(stepped_s, time.monotonic())
        except Exception as error:
            self._failure = error

    def _turn(self, stepped_s: float, now_s: float) -> float:
        """Listen, step from one wall time towards another, and speak. Give the wall time reached."""
        vehicle = self._vehicle
        vehicle.autopilot.wall_s = now_s
        for message, sender in self._router.read():
            self._received.append(Received(self.time_s, *sender, message))
            vehicle.receive(message, sender)
        stepped_s = max(stepped_s, now_s - _MOST_OWED_S)
        while stepped_s < now_s and time.monotonic() < now_s + _MOST_OWED_S:
            if self._speedup > 1 and self._card and self._card.behind:
                stepped_s = now_s
                break
            vehicle.step()
            stepped_s += STEP_S / (min(1.0, self._speedup) if self._waiting_on_others() else self._speedup)
            for scheduled in [scheduled for scheduled in self._scheduled if scheduled[0]()]:
                self._scheduled.remove(scheduled)
                scheduled[1]()
        vehicle.autopilot.tick(now_s)
        self._router.write(vehicle.outbox)
        vehicle.outbox.clear()
        return stepped_s

    def _waiting_on_others(self) -> bool:
        """A lost link is timed by the wall, so the aircraft must fly no further in that time than a real one would."""
        autopilot = self._vehicle.autopilot
        return autopilot.unhurried or autopilot.missing_station(0.0 if self._router.cut else _OVERDUE_S)
