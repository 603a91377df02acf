"""All of the aircraft that outlasts a change of battery."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from mission.sim.aircraft.airframe import Airframe
from mission.sim.aircraft.camera import Camera
from mission.sim.aircraft.parameters import Parameters
from mission.sim.aircraft.settings import Settings
from mission.sim.aircraft.transfer import Store
from mission.sim.aircraft.wire import Outgoing

PORTS = 2


@dataclass
class Hardware:
    settings: Settings
    rng: Random
    airframe: Airframe
    camera: Camera
    parameters: Parameters
    store: Store
    send: Callable[[Outgoing], None]
    pack_mah: float
    first_utc_s: float
    """When the airframe's clock read zero."""
    gps_signal: bool = True
