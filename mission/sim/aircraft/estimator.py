"""Where the autopilot believes that it is: the truth, plus the GPS's drift, plus its own when the GPS is lost."""

import cmath
import math
import random
from typing import NamedTuple

from mission.sim.aircraft.airframe import Airframe, Drift

_COAST_M_S = 0.3
_BAROMETER_SHARE = 0.2
"""Of the GPS's error. A barometer holds the height in flight, while the GPS's whole error stays in its datum."""
_RECOVERY_S = 2.0


class Timing(NamedTuple):
    """Seconds from switching on to each stage, and for how long it navigates without GPS."""

    fix_s: float
    home_s: float
    position_s: float
    coast_s: float


class Estimator:
    def __init__(self, airframe: Airframe, timing: Timing, error_m: float, rng: random.Random) -> None:
        self._airframe, self._timing, self._error_m = airframe, timing, error_m
        self._drifts = [Drift(rng, 200, 1200) for _ in range(3)]
        self._datum_m = rng.gauss(0, error_m)
        self._coasting = cmath.rect(_COAST_M_S, rng.uniform(0, math.tau))
        self._error = self._coasted = 0j
        self._height_error_m = 0.0
        self._stale: complex | None = None
        self._heard_s = self._unheard_s = self._regained_s = 0.0
        self.has_fix = self.has_origin = self.valid = False

    @property
    def place(self) -> complex:
        return self._airframe.place + self._error + self._coasted if self._stale is None else self._stale

    @property
    def alt_m(self) -> float:
        return self._airframe.alt_m + self._height_error_m

    @property
    def velocity(self) -> complex:
        return self._airframe.velocity if self._stale is None else 0j

    def update(self, elapsed_s: float, signal: bool) -> None:
        north, east, up = (self._error_m * drift.at(self._airframe.time_s) for drift in self._drifts)
        self._error, self._height_error_m = complex(north, east), self._datum_m + _BAROMETER_SHARE * up
        if signal:
            self._heard_s += elapsed_s
            self._regained_s += elapsed_s
            self._unheard_s = 0.0
            self._coasted *= 1 - elapsed_s / _RECOVERY_S
        else:
            self._unheard_s += elapsed_s
            self._regained_s = 0.0
            self._coasted += self._coasting * elapsed_s
        self.has_fix = signal and self._heard_s >= self._timing.fix_s
        self.has_origin = self._heard_s >= self._timing.home_s
        if self.valid and self._unheard_s > self._timing.coast_s:
            self.valid, self._stale = False, self.place
        elif not self.valid and self._heard_s >= self._timing.position_s and self._regained_s > _RECOVERY_S:
            self.valid, self._stale, self._coasted = True, None, 0j
