"""Where the sun and the moon stand."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime

import ephem
import numpy as np

from processing.arrays import Array

_SUN_MAGNITUDE = -26.74


@dataclass(frozen=True)
class Place:
    lat: float
    lon: float
    north_deg: float = 0.0
    """The grid bearing of true north."""

    def sun(self, time_s: float) -> tuple[Array, float]:
        """The way to it, in the site frame, and its strength against that at 1 AU."""
        sun = ephem.Sun(self._observer(time_s))
        return self._towards(sun), sun.earth_distance**-2

    def moon(self, time_s: float) -> tuple[Array, float]:
        """The same. Its magnitude follows Allen's phase law."""
        moon = ephem.Moon(self._observer(time_s))
        phase_deg = 180 - abs(math.degrees(moon.elong))
        magnitude = -12.73 + 0.026 * phase_deg + 4e-9 * phase_deg**4
        return self._towards(moon), 10 ** (0.4 * (_SUN_MAGNITUDE - magnitude)) * (0.00257 / moon.earth_distance) ** 2

    def _observer(self, time_s: float) -> ephem.Observer:
        observer = ephem.Observer()
        observer.lat, observer.lon = math.radians(self.lat), math.radians(self.lon)
        observer.date = datetime.fromtimestamp(time_s, UTC).replace(tzinfo=None)
        return observer

    def _towards(self, body: ephem.Body) -> Array:
        bearing, level = body.az + math.radians(self.north_deg), math.cos(body.alt)
        return np.array([level * math.sin(bearing), level * math.cos(bearing), math.sin(body.alt)])
