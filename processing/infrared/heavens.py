"""Where the sun, the moon and the stars stand."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

import ephem
import ephem.stars
import numpy as np

from processing.arrays import Array
from processing.geo.frame import SiteFrame

_SUN_MAGNITUDE, SUN_K = -26.74, 5772
_CLASSES_K = {"O": 35_000, "B": 18_000, "A": 9000, "F": 6700, "G": 5400, "K": 4300, "M": 3400}


@cache
def _bright_bodies() -> list[tuple[ephem.Body, float]]:
    """The catalogue lists some stars under two names."""
    stars = {(each._ra, each._dec): each for each in ephem.stars.stars.values()}.values()
    planets = (ephem.Venus(), SUN_K), (ephem.Mars(), 3900), (ephem.Jupiter(), SUN_K), (ephem.Saturn(), 4800)
    return [*((each, _CLASSES_K.get(each._spect[0], SUN_K)) for each in stars), *planets]


@dataclass(frozen=True)
class Place:
    lat: float
    lon: float
    north_deg: float = 0.0
    """The grid bearing of true north."""

    @classmethod
    def of(cls, frame: SiteFrame) -> "Place":
        lon, lat = frame.lon_lat([0, 0]).tolist()
        return cls(lat, lon, frame.true_north_deg())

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

    def radii(self, time_s: float) -> tuple[float, float]:
        """Of the sun's disc and the moon's, in radians."""
        observer = self._observer(time_s)
        return float(ephem.Sun(observer).radius), float(ephem.Moon(observer).radius)

    def stars(self, time_s: float) -> tuple[Array, Array, Array]:
        """The bright stars and planets: the ways to them, their light in suns at 0.55 um, and their colours' kelvin."""
        observer, bodies = self._observer(time_s), [(each.copy(), kelvin) for each, kelvin in _bright_bodies()]
        for body, _ in bodies:
            body.compute(observer)
        suns = 10 ** (0.4 * (_SUN_MAGNITUDE - np.array([body.mag for body, _ in bodies])))
        return np.array([self._towards(body) for body, _ in bodies]), suns, np.array([each for _, each in bodies])

    def _observer(self, time_s: float) -> ephem.Observer:
        observer = ephem.Observer()
        observer.lat, observer.lon = math.radians(self.lat), math.radians(self.lon)
        observer.date = datetime.fromtimestamp(time_s, UTC).replace(tzinfo=None)
        return observer

    def _towards(self, body: ephem.Body) -> Array:
        bearing, level = body.az + math.radians(self.north_deg), math.cos(body.alt)
        return np.array([level * math.sin(bearing), level * math.cos(bearing), math.sin(body.alt)])
