"""Transmission and the air's own radiance, from the tables that scripts/make_atmospheres.py makes with LOWTRAN 7.

The tables hold rural haze at a visibility of 23 km. Any other haze, fog or rain is a difference from that, by Beer's
law, which the gases do not follow: their optical depth is interpolated in range.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from processing.arrays import Array
from processing.errors import OverflightError
from processing.infrared.spectrum import planck

ATMOSPHERES = {
    "tropical": (299.7, 2.63, 6.0),
    "midlat_summer": (294.2, 1.90, 4.5),
    "midlat_winter": (272.2, 0.44, 3.5),
    "subarctic_summer": (287.2, 1.21, 5.5),
    "subarctic_winter": (257.2, 0.14, 0.0),
    "us_standard": (288.2, 0.79, 6.5),
}
"""At the ground, kelvin and kPa of vapour; and the kelvin lost in each of the lowest kilometres."""
HAZES = {"rural": 2100, "urban": 2100, "maritime": 2100, "sea-fog": 150, "fog": 150}
"""The metres in which each thins by e."""
MOST_RANGE_M, MOST_HEIGHT_M = 45_000, 6000
USUAL_KM = 23.0
_RAIN_DEPTH_M, _VAPOUR_M = 1500, 1700


@cache
def table(name: str) -> Array:
    with np.load(Path(__file__).with_name("atmospheres.npz")) as tables:
        values = tables[name]
    return values / np.float32(1000) - 10 if values.dtype == np.int16 else values


def between(at: ArrayLike, nodes: Array, rows: Array, beyond: bool = False) -> Array:
    """Rows, interpolated at each of `at`. `nodes` rise. With `beyond`, the ends carry on in a line."""
    index = (np.searchsorted(nodes, at) - 1).clip(0, len(nodes) - 2)
    share = (at - nodes[index]) / (nodes[index + 1] - nodes[index])
    share = np.reshape(share if beyond else share.clip(0, 1), np.shape(at) + (1,) * (rows.ndim - 1))
    return rows[index] * (1 - share) + rows[index + 1] * share


def atmosphere_for(vapour_kpa: float) -> str:
    """Water vapour decides most of what the infrared loses."""
    return min(ATMOSPHERES, key=lambda name: abs(np.log(ATMOSPHERES[name][1] / max(vapour_kpa, 0.01))))


def _extinction_per_m(visibility_km: float) -> float:
    """Of haze at 0.55 um: Koschmieder's law, less the molecules' own scattering."""
    return (3.912 / visibility_km - 0.01159) / 1000


@dataclass(frozen=True)
class Air:
    atmosphere: str
    haze: str = "rural"
    visibility_km: float = USUAL_KM
    rain_mm_h: float = 0.0

    def logs(self, name: str) -> Array:
        """The natural logarithms of one of its tables."""
        return table(name)[table("names").tolist().index(self.atmosphere)]

    def transmission(self, range_m: ArrayLike, height_m: float = 0) -> Array:
        """From a sensor at a height to the ground; or along the ground."""
        range_m = np.maximum(range_m, 1e-3)
        if range_m.max() > MOST_RANGE_M or height_m > MOST_HEIGHT_M:
            raise OverflightError(f"The tables reach {MOST_RANGE_M:,} m, from up to {MOST_HEIGHT_M:,} m. Come closer.")
        logs = between(height_m, table("heights_m"), self.logs("depths"))
        logs = logs + self.logs("saturated") * bool(self.rain_mm_h)
        usual = np.exp(between(np.log(range_m), np.log(table("ranges_m")), logs, beyond=True))
        thinned = [-np.expm1(-(up := max(height_m, 1e-3) / scale_m)) / up for scale_m in self._scales_m]
        return np.exp(-np.maximum(usual + range_m[..., None] * (thinned @ self._extra_per_m), 0))

    def path_radiance(self, range_m: ArrayLike, height_m: float, air_k: float) -> Array:
        """What the air emits along that path, given its temperature at the ground."""
        through = self.transmission(range_m, height_m)
        depth = -np.log(through.clip(1e-12, 1 - 1e-4))
        reach = 1 / depth - 1 / np.expm1(depth)  # The share of the absorbing air that the mean photon crosses.
        up = max(height_m, 1e-3) / _VAPOUR_M
        reach = np.log1p(reach * np.expm1(up)) / up  # The same as a share of the way, for most of that air is low.
        cooler_k = ATMOSPHERES[self.atmosphere][2] * height_m / 1000
        low, high = planck([air_k, air_k - cooler_k])
        return (1 - through) * high * (low / high) ** reach

    @property
    def extra_depth(self) -> Array:
        """The optical depth straight up, beyond that of the tables."""
        return np.array(self._scales_m) @ self._extra_per_m

    @property
    def _scales_m(self) -> tuple[float, float, float]:
        return HAZES[self.haze], HAZES["rural"], _RAIN_DEPTH_M

    @cached_property
    def _extra_per_m(self) -> Array:
        """Its haze, the tables' haze taken away, and its rain (Marshall and Palmer's drops, as LOWTRAN has them)."""
        hazes = dict(zip(table("haze_names").tolist(), np.exp(self.logs("hazes")), strict=True))
        own, usual = hazes[self.haze] * _extinction_per_m(self.visibility_km), hazes["rural"] * _extinction_per_m(23)
        return np.array([own, -usual, 0 * usual + 0.365e-3 * self.rain_mm_h**0.63])
