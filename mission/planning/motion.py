"""How long a multirotor takes over a path.

ArduCopter flies each leg as a jerk-limited S-curve from rest to rest, and starts the next leg while the last one is
still slowing, as early as the waypoint's radius allows (AP_Math/SCurve.cpp). PX4 and DJI differ in detail.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mission.plan import Wind
from mission.planning.equipment import Aircraft
from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

SPOOL_UP_S = 2.5
"""ArduCopter's ARMING_DELAY_SEC and MOT_SPOOL_TIME."""
RETURN_HOVER_S = 5.0
"""RTL_LOIT_TIME."""
_SLOW_BELOW_M = 10.0
"""LAND_ALT_LOW."""
_DISARM_S = 2.0
_EASING_S = 0.3
"""The jerk itself builds up over twice the attitude controller's time constant."""
_MIN_HEADWAY_M_S = 1.0


class Motion:
    def __init__(self, aircraft: Aircraft, wind: Wind, frame: SiteFrame) -> None:
        if not (wind.speed_m_s >= 0 and math.isfinite(wind.from_deg)):
            raise OverflightError("Give the wind as a speed of 0 m/s or more, and the bearing that it blows from.")
        limit = max(0.0, min(aircraft.max_wind_m_s, aircraft.max_speed_m_s - _MIN_HEADWAY_M_S))
        if wind.speed_m_s > limit:
            raise OverflightError(
                f"A wind of {wind.speed_m_s:g} m/s is too strong for {aircraft.name}, which flies at "
                f"{aircraft.max_speed_m_s:g} m/s and can work in {limit:g} m/s. Wait for less wind."
            )
        self.aircraft = aircraft
        bearing = math.radians(wind.from_deg + frame.true_north_deg())
        self.wind = -wind.speed_m_s * np.array([math.sin(bearing), math.cos(bearing)])

    def seconds(
        self, points: Array, speed_m_s: ArrayLike, stops: ArrayLike = False, curved: ArrayLike = False
    ) -> Array:
        """For each leg. It halts at the end of those that `stops` marks, and holds its speed through `curved` ones."""
        craft, legs = self.aircraft, np.diff(points, axis=0)
        lengths = np.maximum(np.linalg.norm(legs, axis=1), 1e-6)
        units = legs / lengths[:, None]
        level, steep = np.maximum(np.hypot(*units[:, :2].T), 1e-9), np.maximum(np.abs(units[:, 2]), 1e-9)

        # It holds the asked speed over the ground until that takes more than its top speed through the air.
        tailwind = units[:, :2] @ self.wind / level
        possible = tailwind + np.sqrt(craft.max_speed_m_s**2 - self.wind @ self.wind + tailwind**2)
        vertical = np.where(units[:, 2] > 0, craft.climb_m_s, craft.descent_m_s)
        speed = np.minimum(np.minimum(speed_m_s, possible) / level, vertical / steep)
        push = np.minimum(craft.acceleration_m_s2 / level, craft.vertical_acceleration_m_s2 / steep)

        # A short leg peaks at the speed whose two ramps just fill it.
        jerk = craft.jerk_m_s3
        knee, gentle = push**2 / jerk, np.cbrt(lengths**2 * jerk / 4)
        peak = np.minimum(speed, np.where(gentle < knee, gentle, (np.sqrt(knee**2 + 4 * push * lengths) - knee) / 2))
        ramps = np.where(peak < knee, 2 * np.sqrt(peak / jerk), peak / push + push / jerk) + _EASING_S
        ramps = np.where(curved, 0, ramps)
        seconds = lengths / np.where(curved, speed, peak) + ramps

        # Half way through a turn each leg is jerk * t^3 / 6 from the waypoint.
        turn = np.maximum(np.linalg.norm(np.diff(units, axis=0), axis=1), 1e-9)
        allowed = 2 * np.cbrt(6 * craft.corner_m / turn / jerk) + _EASING_S
        shared = np.minimum(allowed, np.minimum(ramps[:-1], ramps[1:])) * ~np.broadcast_to(stops, len(legs))[:-1]
        seconds[:-1] -= shared / 2
        seconds[1:] -= shared / 2
        return seconds

    def landing_s(self, height_m: float) -> float:
        fast_m, slow_m = max(height_m - _SLOW_BELOW_M, 0), min(max(height_m, 0), _SLOW_BELOW_M)
        return fast_m / self.aircraft.descent_m_s + slow_m / self.aircraft.landing_m_s + _DISARM_S
