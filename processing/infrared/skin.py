"""One material's temperature, level and in the open, through a station's weather."""

import math
from itertools import pairwise

import numpy as np

from processing.arrays import Array
from processing.infrared.heat import Balance
from processing.infrared.heavens import Place
from processing.infrared.material import Material
from processing.infrared.station import Station, spelt_time
from processing.infrared.weather import Forcing, Weather, forcing_of

_STEP_S = 600


def skin_temperatures(station: Station, material: Material, place: Place) -> tuple[Array, list[str]]:
    """Celsius, as the mean of each row's interval, or NaN in a long gap; and a note on each such gap."""
    celsius, stretches = np.full(len(station.ends_s), np.nan), list(station.stretches())
    for rows in stretches:
        celsius[rows] = _over_rows(station, rows, material, _forcing_over(station, rows, place))
    gaps = [map(spelt_time, station.ends_s[[before[-1], after[0]]]) for before, after in pairwise(stretches)]
    notes = [f"There is a gap from {start} to {end}, so the model starts afresh." for start, end in gaps]
    if missing := int(np.isnan(celsius).sum()):
        notes.append(f"{missing:,} rows lie in gaps of their readings, and have no temperature.")
    return celsius, notes


def _forcing_over(station: Station, rows: Array, place: Place) -> Forcing:
    """Each interval's weather holds through it."""
    step_s, start_s = station.step_s, station.ends_s[rows[0]] - station.step_s
    parts, count = max(2, math.ceil(step_s / _STEP_S)), math.ceil((station.ends_s[rows[-1]] - start_s) / step_s)
    readings = station.readings((start_s + (np.arange(count) + 0.5) * step_s).repeat(parts))
    return forcing_of(readings, start_s + (np.arange(count * parts) + 0.5) * step_s / parts, place, Weather())


def _over_rows(station: Station, rows: Array, material: Material, forcing: Forcing) -> Array:
    parts = round(station.step_s / (forcing.times_s[1] - forcing.times_s[0]))
    ends = Balance([material], forcing, heated=True).in_the_open.reshape(-1, parts).mean(axis=1)
    middles_s = forcing.times_s.reshape(-1, parts).mean(axis=1)
    return np.interp(station.ends_s[rows] - station.step_s / 2, middles_s, ends)
