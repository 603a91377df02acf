"""Every probe's temperature through one day, after the two days before it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from processing.arrays import Array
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


def simulate_day(
    stage: Stage,
    exposure: Exposure,
    materials: Sequence[Material],
    forcing: Forcing,
    heated: bool,
    threads: int = 1,
    progress: Callable[[float], None] = lambda _: None,
) -> Day:
    """The days before take the last one's shadows."""
    ground = int(np.bincount(stage.probe_kinds[stage.probe_normals[:, 2] > 0.9], minlength=1).argmax())
    balance, lookout, sky = Balance(materials, forcing, heated, ground), Lookout(stage), exposure.rings.sum(axis=1)
    ways, shining = forcing.suns[-_STEPS:], (forcing.direct.reshape(_DAYS, -1) > 5).any(axis=0)
    suns = np.tile(np.where(shining, np.cumsum(shining), 0), _DAYS)
    kept = np.arange((_DAYS - 1) * _STEPS - 1, _DAYS * _STEPS, _KEPT_EVERY)
    probes = np.empty((len(kept), len(sky)), np.int16)

    def work(some: slice) -> None:
        lit = np.vstack([np.zeros(len(sky[some]), bool), *lookout.lit(some, ways[shining])])
        surfaces = Surfaces(stage.probe_kinds[some], stage.probe_normals[some], sky[some], lit)
        probes[:, some] = np.round(balance.temperatures(surfaces, suns, kept) * _PER_K).clip(-32_000, 32_000)

    for done, _ in enumerate(in_chunks(len(sky), work, threads), 1):
        progress(min(1, done * CHUNK / len(sky)))
    kinds = stage.probe_kinds[in_view := sky > _IN_VIEW * (1.05 + stage.probe_normals[:, 2]) / 2].astype(np.int64)
    counts = np.bincount(kinds, minlength=len(materials))
    curves_c = np.array([np.bincount(kinds, row[in_view], len(materials)) for row in probes]) / counts.clip(1) / _PER_K
    weather = forcing.air_c[kept], forcing.cloud[kept], forcing.vapour_kpa[kept]
    return Day(forcing.times_s[kept] + _STEP_S / 2, probes, *weather, curves_c, counts)
