"""The truth: a multirotor in wind, with a battery, over the ground.

Throughout the aircraft, a horizontal vector is a complex number, north + east * 1j, so that its phase is its bearing.
Places are metres from where it first stood, and altitudes are above sea level.
"""

import cmath
import math
import random
from typing import NamedTuple

import numpy as np
from pyproj import Geod

from mission.sim.aircraft.settings import Settings

STEP_S = 0.02
GRAVITY_M_S2 = 9.81

_DRAG_PER_S = 0.4
"""The recorded aircraft leans 11.6 degrees at 5 m/s."""
_VELOCITY_GAIN, _TRIM_GAIN, _CLIMB_GAIN = 2.0, 1.0, 5.0
"""ArduCopter's PSC_VELXY_P, PSC_VELXY_I and PSC_VELZ_P."""
_LEAN_LAG_S = 0.15
_GUST_SHARE = 0.12
_CLIMB_POWER_S_M = 0.04
_HARD_LANDING_M_S = 3.0
_SCRAPE_M_S = 2.0
_VOLTS_BY_SHARE = ((0, 0.05, 0.15, 0.5, 1), (9.6, 10.5, 11.0, 11.5, 12.6))
"""Three lithium polymer cells, which ArduCopter's default BATT_LOW_VOLT assumes."""


class Demand(NamedTuple):
    """What the autopilot asks of the motors."""

    velocity: complex | None
    """None holds it level, to drift with the wind."""
    acceleration: complex
    climb_m_s: float
    yaw_deg: float
    max_lean_deg: float


class Drift:
    """A smooth, seeded wander with a standard deviation of one."""

    def __init__(self, rng: random.Random, shortest_s: float, longest_s: float) -> None:
        self._waves = [(math.tau / rng.uniform(shortest_s, longest_s), rng.uniform(0, math.tau)) for _ in range(3)]

    def at(self, time_s: float) -> float:
        return math.sqrt(2 / 3) * sum(math.sin(rate * time_s + phase) for rate, phase in self._waves)


class LocalFrame:
    """A tangent plane, which is good to centimetres over the few kilometres of a flight."""

    def __init__(self, lat: float, lon: float) -> None:
        self._lat, self._lon = lat, lon
        earth = Geod(ellps="WGS84")
        self._north_m_deg = earth.inv(lon, lat - 0.005, lon, lat + 0.005)[2] * 100
        self._east_m_deg = earth.inv(-0.005, lat, 0.005, lat)[2] * 100

    def place(self, lat: float, lon: float) -> complex:
        return complex((lat - self._lat) * self._north_m_deg, half_turn(lon - self._lon) * self._east_m_deg)

    def lat_lon(self, place: complex) -> tuple[float, float]:
        return self._lat + place.real / self._north_m_deg, half_turn(self._lon + place.imag / self._east_m_deg)


def half_turn(angle_deg: float) -> float:
    """The same direction, from -180 to 180."""
    return (angle_deg + 180) % 360 - 180


def bearing_deg(vector: complex) -> float:
    return math.degrees(cmath.phase(vector)) % 360


def at_most(vector: complex, length: float) -> complex:
    size = abs(vector)
    return vector if size <= length else vector * (length / size)


class Airframe:
    def __init__(self, settings: Settings, rng: random.Random) -> None:
        self._settings = settings
        self.frame = LocalFrame(settings.lat, settings.lon)
        self.time_s = 0.0
        self.place = self.velocity = self._thrust = self._trim = self._wind = self._sounded = 0j
        self.alt_m = self.ground_m = self._ground_below()
        self.climb_m_s = self.yaw_deg = 0.0
        self.on_ground = True
        self.crashed = False
        self.battery = 1.0
        self.load = 0.0
        """Power, as a share of that for hovering."""
        self._gusts = Drift(rng, 5, 40), Drift(rng, 5, 40)

    @property
    def volts(self) -> float:
        return float(np.interp(self.battery, *_VOLTS_BY_SHARE))

    @property
    def roll_pitch_deg(self) -> tuple[float, float]:
        lean = self._thrust * cmath.rect(1 / GRAVITY_M_S2, -math.radians(self.yaw_deg))
        return math.degrees(math.atan(lean.imag)), -math.degrees(math.atan(lean.real))

    def feel_wind(self) -> None:
        gust = complex(*(drift.at(self.time_s) for drift in self._gusts))
        mean = -cmath.rect(self._settings.wind_m_s, math.radians(self._settings.wind_from_deg))
        self._wind = mean * (1 + _GUST_SHARE * gust)

    def step(self, demand: Demand | None) -> None:
        """Without a demand, the motors give no lift."""
        self.time_s += STEP_S
        if demand and self.battery > 0 and not self.crashed:
            self._drive(demand)
        else:
            self._thrust = self._trim = 0j
            self.load = 0.0
            self.climb_m_s -= (GRAVITY_M_S2 + _DRAG_PER_S * self.climb_m_s) * STEP_S
        if self.on_ground and self.climb_m_s <= 0:
            self.climb_m_s = 0.0
            self._thrust = self._trim = 0j
            return
        self.velocity += (self._thrust + _DRAG_PER_S * (self._wind - self.velocity)) * STEP_S
        self.place += self.velocity * STEP_S
        self.alt_m += self.climb_m_s * STEP_S
        self._meet_ground(steered=bool(demand and demand.velocity is not None))

    def _drive(self, demand: Demand) -> None:
        wanted = 0j
        if demand.velocity is not None:
            most = GRAVITY_M_S2 * math.tan(math.radians(demand.max_lean_deg))
            error = demand.velocity - self.velocity
            self._trim = at_most(self._trim + _TRIM_GAIN * error * STEP_S, most)
            wanted = at_most(demand.acceleration + _VELOCITY_GAIN * error + self._trim, most)
        self._thrust += (wanted - self._thrust) * (STEP_S / _LEAN_LAG_S)
        self.climb_m_s += _CLIMB_GAIN * (demand.climb_m_s - self.climb_m_s) * STEP_S
        self.yaw_deg = demand.yaw_deg
        self.load = math.hypot(1, abs(self._thrust) / GRAVITY_M_S2) + _CLIMB_POWER_S_M * self.climb_m_s
        self.battery = max(0.0, self.battery - self.load * STEP_S / self._settings.endurance_s)

    def _meet_ground(self, steered: bool) -> None:
        # The ground may be costly to ask, so it is asked less often from higher up.
        if abs(self.place - self._sounded) > max(0.2, (self.alt_m - self.ground_m) / 10):
            self._sounded, self.ground_m = self.place, self._ground_below()
        self.on_ground = self.alt_m <= self.ground_m
        if self.on_ground:
            self.crashed |= self.climb_m_s < -_HARD_LANDING_M_S or (steered and abs(self.velocity) > _SCRAPE_M_S)
            self.alt_m, self.velocity, self.climb_m_s = self.ground_m, 0j, 0.0

    def _ground_below(self) -> float:
        ground = self._settings.ground
        return float(ground(*self.frame.lat_lon(self.place))) if ground else self._settings.alt_m
