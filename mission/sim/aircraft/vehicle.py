"""The whole aircraft, with no thread, socket or clock of its own: messages and steps go in, and messages come out."""

import random
from collections.abc import Callable
from typing import NamedTuple

from mission.sim.aircraft.airframe import Airframe
from mission.sim.aircraft.ardupilot import tables as ardupilot_tables
from mission.sim.aircraft.ardupilot.copter import Copter
from mission.sim.aircraft.autopilot import Autopilot
from mission.sim.aircraft.camera import Camera
from mission.sim.aircraft.hardware import Hardware
from mission.sim.aircraft.parameters import Parameters
from mission.sim.aircraft.px4 import tables as px4_tables
from mission.sim.aircraft.px4.commander import Commander
from mission.sim.aircraft.settings import Exposure, Settings
from mission.sim.aircraft.transfer import Store
from mission.sim.aircraft.wire import AUTOPILOT, CAMERA, SYSTEM, Message, Order, Outgoing, Sender

_STEPS_A_SAMPLE = 10
_USUAL_PACK_MAH = 3300


class Sample(NamedTuple):
    """The truth at one moment."""

    time_s: float
    """Since the simulation began, through battery swaps."""
    lat: float
    lon: float
    alt_m: float
    above_ground_m: float
    speed_m_s: float
    mode: str
    armed: bool


class Vehicle:
    def __init__(self, settings: Settings, utc_s: float, keep: Callable[[Exposure], str] = lambda _: "") -> None:
        self.outbox: list[Outgoing] = []
        self.track: list[Sample] = []
        px4 = settings.autopilot == "px4"
        self._firmware: Callable[[Hardware], Autopilot] = Commander if px4 else Copter
        table = (px4_tables if px4 else ardupilot_tables).PARAMETERS
        parameters = Parameters(table, settings.parameters, bytewise=px4)
        pack_mah = parameters["BAT1_CAPACITY" if px4 else "BATT_CAPACITY"]
        rng = random.Random(settings.seed)
        airframe, send = Airframe(settings, rng), self.outbox.append
        camera, store = Camera(settings, rng, send, keep), Store(airframe.frame)
        self.hardware = Hardware(
            settings,
            rng,
            airframe,
            camera,
            parameters,
            store,
            send,
            pack_mah if pack_mah > 0 else _USUAL_PACK_MAH,
            utc_s,
        )
        self.autopilot: Autopilot = self._firmware(self.hardware)

    def swap_battery(self) -> None:
        self.hardware.airframe.battery = 1.0
        self.hardware.camera.switch_on()
        wall_s, self.autopilot = self.autopilot.wall_s, self._firmware(self.hardware)
        self.autopilot.wall_s = wall_s

    def step(self) -> None:
        autopilot, airframe = self.autopilot, self.hardware.airframe
        autopilot.step()
        state = autopilot.mode, autopilot.armed
        moving = autopilot.armed or not airframe.on_ground
        if not self.track or self.track[-1][-2:] != state or (moving and autopilot.steps % _STEPS_A_SAMPLE == 0):
            place = (*airframe.frame.lat_lon(airframe.place), airframe.alt_m, airframe.alt_m - airframe.ground_m)
            self.track.append(Sample(airframe.time_s, *place, abs(airframe.velocity), *state))

    def receive(self, message: Message, sender: Sender) -> None:
        if getattr(message, "target_system", 0) not in (0, SYSTEM):
            return
        component = getattr(message, "target_component", 0)
        if component in (0, AUTOPILOT):
            self.autopilot.receive(message, sender)
        elif component == CAMERA and message.get_type() in ("COMMAND_LONG", "COMMAND_INT"):
            self.hardware.camera.command(Order.read(message), sender, self.autopilot.time_s)
