"""Every probe's temperature through one day, after the two days before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from processing.arrays import Array
from processing.infrared.atmosphere import between
from processing.infrared.exposure import CHUNK, Exposure, Lookout, in_chunks
from processing.infrared.heat import Balance, Surfaces
from processing.infrared.heavens import Place
from processing.infrared.material import Material
from processing.infrared.spectrum import ZERO_C
from processing.infrared.stage import Stage
from processing.infrared.station import Station
from processing.infrared.weather import DAY_S, Forcing, Weather, forcing_of

_STEP_S, _DAYS, _KEPT_EVERY = 900, 3, 2
_STEPS = DAY_S // _STEP_S
_KEPT = np.arange((_DAYS - 1) * _STEPS - 1, _DAYS * _STEPS, _KEPT_EVERY)
_PER_K = 100
_IN_VIEW = 0.5
"""A material's curve is of its probes that see this share of the sky that they would in the open."""


@dataclass(frozen=True, eq=False)
class Day:
    """At each half hour, from its midnight to the next."""

    times_s: Array
    probes: Array
    """In hundredths of a degree Celsius."""
    air_c: Array
    cloud: Array
    vapour_kpa: Array
    curves_c: Array
    counts: Array
    """Each material's mean, and of how many probes."""

    def kelvins(self, time_s: float) -> Array:
        at = float(np.interp(time_s, self.times_s, np.arange(len(self.times_s))))
        row, share = int(at), np.float32(at % 1)
        celsius = self.probes[row] if not share else self.probes[row] * (1 - share) + self.probes[row + 1] * share
        return celsius * np.float32(1 / _PER_K) + np.float32(ZERO_C)


def forcing_until(start_s: float, place: Place, weather: Weather, station: Station | None, time_s: float) -> Forcing:
    """Where a station's unbroken readings about `time_s` start late or end early, its nearest day is repeated."""
    times_s = start_s + DAY_S + (np.arange(-_DAYS * _STEPS, 0) + 0.5) * _STEP_S
    if not station:
        return forcing_of(weather.readings(place, times_s), times_s, place, weather)
    first_s, last_s = station.span_about(time_s)
    days = np.ceil((first_s - times_s).clip(0) / DAY_S) - np.ceil((times_s - last_s).clip(0) / DAY_S)
    return forcing_of(station.readings((times_s + DAY_S * days).clip(first_s, last_s)), times_s, place, weather)


class Days:
    """The three days of a forcing, for any surfaces. The first two take the last one's shadows."""

    def __init__(self, materials: Sequence[Material], forcing: Forcing, heated: bool, ground: int) -> None:
        self._balance, self.forcing, self._given = (
            Balance(materials, forcing, heated, ground),
            forcing,
            (heated, ground),
        )
        self._materials, shining = materials, (forcing.direct.reshape(_DAYS, -1) > 5).any(axis=0)
        self._rows = np.tile(np.where(shining, np.cumsum(shining), 0), _DAYS)
        self.suns = forcing.suns[-_STEPS:][shining]
        """The ways to the sun, for which surfaces say whether they are lit."""
        self.times_s = forcing.times_s[_KEPT] + _STEP_S / 2

    def celsius(self, surfaces: Surfaces) -> Array:
        """At each of `times_s`."""
        lit = np.vstack([np.zeros(len(surfaces.sky), bool), *surfaces.lit])
        return self._balance.temperatures(replace(surfaces, lit=lit), self._rows, _KEPT)

    def open_k(self, time_s: float) -> Array:
        """Of each material, level and in the open."""
        return between(time_s, self.times_s, self._balance.in_the_open[_KEPT]) + ZERO_C

    def moving(self, speed_m_s: float) -> "Days":
        forcing = replace(self.forcing, wind_m_s=np.hypot(self.forcing.wind_m_s, speed_m_s))
        return Days(self._materials, forcing, *self._given)


def simulate_day(
    stage: Stage,
    exposure: Exposure,
    days: Days,
    threads: int = 1,
    progress: Callable[[float], None] = lambda _: None,
) -> Day:
    lookout, sky, forcing, materials = Lookout(stage), exposure.rings.sum(axis=1), days.forcing, stage.names
    probes = np.empty((len(_KEPT), len(sky)), np.int16)

    def work(some: slice) -> None:
        surfaces = Surfaces(stage.probe_kinds[some], stage.probe_normals[some], sky[some], lookout.lit(some, days.suns))
        probes[:, some] = np.round(days.celsius(surfaces) * _PER_K).clip(-32_000, 32_000)

    for done, _ in enumerate(in_chunks(len(sky), work, threads), 1):
        progress(min(1, done * CHUNK / len(sky)))
    kinds = stage.probe_kinds[in_view := sky > _IN_VIEW * (1.05 + stage.probe_normals[:, 2]) / 2].astype(np.int64)
    counts = np.bincount(kinds, minlength=len(materials))
    curves_c = np.array([np.bincount(kinds, row[in_view], len(materials)) for row in probes]) / counts.clip(1) / _PER_K
    weather = forcing.air_c[_KEPT], forcing.cloud[_KEPT], forcing.vapour_kpa[_KEPT]
    return Day(days.times_s, probes, *weather, curves_c, counts)
