"""The weather, from a few guessed numbers or from a station's file, as what it does to a surface."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.infrared.atmosphere import ATMOSPHERES, HAZES, USUAL_KM, Air, atmosphere_for
from processing.infrared.heavens import Place
from processing.infrared.spectrum import ZERO_C

STEFAN = 5.670374e-8
DAY_S = 86_400
LIMITS = {
    "low_c": ("The low", -60, 60, "\u00b0C"),
    "high_c": ("The high", -60, 60, "\u00b0C"),
    "cloud": ("Cloud", 0, 100, "%"),
    "wind_m_s": ("Wind", 0, 40, "m/s"),
    "humidity": ("Humidity", 1, 100, "%"),
    "rain_mm_h": ("Rain", 0, 100, "mm/h"),
    "visibility_km": ("Visibility", 0.02, 200, "km"),
    "wind_from_deg": ("The wind's bearing", 0, 360, "degrees"),
    "cloud_base_m": ("The cloud's base", 200, 6000, "m"),
}
_MOST_VAPOUR_KPA = 6.0
"""A dew point of 36 C, which is past any on record."""
_SOLAR = 1361.0


@dataclass(frozen=True)
class Weather:
    low_c: float | None = None
    high_c: float | None = None
    cloud: float = 10
    wind_m_s: float = 2
    humidity: float = 70
    """Relative, at the day's mean temperature."""
    rain_mm_h: float = 0
    visibility_km: float = USUAL_KM
    haze: str | None = None
    """By default it is fog below a visibility of 1 km, and rural above."""
    atmosphere: str | None = None
    heated: bool = True
    wind_from_deg: float = 270
    cloud_base_m: float | None = None
    """With this the cloud is a broken layer, that high above the ground. Without it, it is spread evenly."""

    def __post_init__(self) -> None:
        for name, (called, least, most, unit) in LIMITS.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise OverflightError(f"{called} cannot be {value:g} {unit}. Give {least:g} to {most:g}.")
            object.__setattr__(self, name, None if value is None else float(value))  # 10 and 10.0 share a cached day.
        for text, known in ((self.haze, HAZES), (self.atmosphere, ATMOSPHERES)):
            if text is not None and text not in known:
                raise OverflightError(f"{text[:40]!r} is not known. Give one of {', '.join(known)}.")
        if self.low_c is None or self.high_c is None:
            return
        if not 0 <= self.high_c - self.low_c <= 40:
            raise OverflightError("The high must be above the low, by no more than 40 degrees. Check them both.")
        if self.vapour_kpa > _MOST_VAPOUR_KPA:
            raise OverflightError(
                "No air on Earth is so hot and so humid. Lower the humidity, or give degrees Celsius."
            )

    def filled(self, place: Place, day: datetime) -> "Weather":
        """Absent temperatures are those that are usual for the latitude and the season, very roughly."""
        summer = math.cos(2 * math.pi * (day.timetuple().tm_yday - 200) / 365)
        usual_c = round(27 - 0.0075 * place.lat**2 + 0.2 * place.lat * summer)
        low_c = (
            self.low_c if self.low_c is not None else max(-60, usual_c - 5 if self.high_c is None else self.high_c - 10)
        )
        return replace(self, low_c=low_c, high_c=min(low_c + 10, 60) if self.high_c is None else self.high_c)

    @property
    def for_heat(self) -> "Weather":
        """Without what only changes the picture."""
        return replace(self, wind_from_deg=0, cloud_base_m=None)

    def wind(self, north_deg: float) -> Array:
        """Metres a second, east and north on a grid."""
        bearing = math.radians(self.wind_from_deg + north_deg)
        return -self.wind_m_s * np.array([math.sin(bearing), math.cos(bearing)])

    @property
    def vapour_kpa(self) -> float:
        assert self.low_c is not None and self.high_c is not None
        return float(self.humidity / 100 * saturation_kpa((self.low_c + self.high_c) / 2))

    def air(self, vapour_kpa: float) -> Air:
        haze = self.haze or ("fog" if self.visibility_km < 1 else "rural")
        return Air(self.atmosphere or atmosphere_for(vapour_kpa), haze, self.visibility_km, self.rain_mm_h)

    def readings(self, place: Place, times_s: Array) -> dict[str, Array]:
        """As a station's columns. The air is coldest at sunrise, and warmest at three in the afternoon."""
        assert self.low_c is not None and self.high_c is not None
        day_hours = 24 * np.mean([place.sun(times_s[-1] - 900 * step)[0][2] > 0 for step in range(96)])
        dawn = float(np.clip(12 - day_hours / 2, 3, 9))
        since = (times_s / 3600 + place.lon / 15 - dawn) % 24
        rising, falling = since / (15 - dawn), (since - 15 + dawn).clip(0) / (9 + dawn)
        warmth = np.where(rising < 1, np.sin(np.pi / 2 * rising) ** 2, np.cos(np.pi / 2 * falling**0.7) ** 2)
        air_c = self.low_c + (self.high_c - self.low_c) * warmth
        return {"t_air": air_c, "rh": 100 * self.vapour_kpa / saturation_kpa(air_c)}


def saturation_kpa(celsius: Array | float) -> Array:
    """Tetens' formula."""
    return 0.6108 * np.exp(17.27 * celsius / (celsius + 237.3))


@dataclass(frozen=True, eq=False)
class Forcing:
    """At even steps. Radiation is in W/m2: `direct` square to the beam, and the rest on level ground."""

    times_s: Array
    suns: Array
    air_c: Array
    vapour_kpa: Array
    pressure_kpa: Array
    wind_m_s: Array
    raining: Array
    cloud: Array
    direct: Array
    diffuse: Array
    longwave: Array

    @property
    def sunshine(self) -> Array:
        return self.direct * self.suns[:, 2].clip(0) + self.diffuse


def forcing_of(readings: Mapping[str, Array], times_s: Array, place: Place, weather: Weather) -> Forcing:
    """What the readings lack is taken from `weather`, or modelled."""

    def given(name: str, otherwise: float) -> Array:
        return readings.get(name, np.full(len(times_s), float(otherwise)))

    suns = np.array([place.sun(time_s)[0] for time_s in times_s.tolist()])
    air_c, top = readings["t_air"], _SOLAR * place.sun(float(times_s[-1]))[1]
    vapour_kpa = given("rh", weather.humidity).clip(0, 100) / 100 * saturation_kpa(air_c)
    raining = given("rain_mm", weather.rain_mm_h) > 0
    black, water = STEFAN * (air_c + ZERO_C) ** 4, 465 * vapour_kpa / (air_c + ZERO_C)
    clear = 1 - (1 + water) * np.exp(-np.sqrt(1.2 + 3 * water))  # The clear sky's emissivity, by Prata's formula.
    cloud = np.where(raining, 1, given("cloud", weather.cloud) / 100)
    depth = float(weather.air(1).extra_depth[45].clip(0))  # At 0.55 um.
    veil = 1 - (1 - 0.85 * cloud) * math.exp(-depth * (0.8 if weather.visibility_km < 1 else 0.1))
    longwave = readings.get("lw_down", black * (clear + (1 - clear) * veil)).clip(50)
    if "lw_down" in readings and "cloud" not in readings:
        cloud = ((longwave / black - clear) / (1 - clear) / 0.85).clip(0, 1)
    if "sw_down" in readings:
        direct, diffuse = _parted(readings["sw_down"].clip(0), readings.get("dhi"), suns[:, 2], top)
    else:
        direct, diffuse = _modelled(suns[:, 2].clip(0), top, cloud, depth)
    wind_m_s, pressure_kpa = given("wind", weather.wind_m_s), given("pressure", 1000) / 10
    return Forcing(times_s, suns, air_c, vapour_kpa, pressure_kpa, wind_m_s, raining, cloud, direct, diffuse, longwave)


def _parted(whole: Array, diffuse: Array | None, rises: Array, top: float) -> tuple[Array, Array]:
    """If only the whole was measured, by Erbs's curve of its clearness."""
    if diffuse is None:
        clearness = whole / (top * rises.clip(0.05))
        diffuse = whole * np.interp(clearness, (0, 0.22, 0.35, 0.5, 0.65, 0.8), (1, 0.98, 0.9, 0.66, 0.33, 0.165))
    direct = ((whole - diffuse) / rises.clip(0.05)).clip(0, 0.85 * top) * (rises > 0)
    return direct, (whole - direct * rises).clip(0)


def _modelled(rises: Array, top: float, cloud: Array, depth: float) -> tuple[Array, Array]:
    """Meinel's clear sky, under Kasten and Czeplak's cloud."""
    masses = 1 / (rises + 0.025 * np.exp(-11 * rises))
    beam = top * 0.7 ** (masses**0.678) * (rises > 0)
    whole = beam * (rises + 0.11) * (1 - 0.75 * cloud**3.4) / (1 + 0.12 * depth)
    direct = beam * (1 - cloud) * np.exp(-0.7 * depth * masses)
    return direct, (whole - direct * rises).clip(0)
