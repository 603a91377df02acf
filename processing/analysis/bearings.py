"""Bearings from true, magnetic and grid north, in degrees clockwise."""

import math
from dataclasses import dataclass
from datetime import date

from mgrs import MGRS
from pygeomag import GeoMag, decimal_year_from_date

from processing.analysis.shapes import Line
from processing.geo.frame import WGS84, transformer

_SHORTEST_LEG_M = 0.001
_POLAR_ZONE = 61


@dataclass(frozen=True)
class Leg:
    """Bearings are those at its start. A leg of no length has none."""

    length_m: float
    true_deg: float | None = None
    magnetic_deg: float | None = None
    grid_deg: float | None = None


@dataclass(frozen=True)
class Magnetism:
    declination_deg: float
    """How far east of true north a compass points."""
    date: str
    date_assumed: bool
    weak: bool
    """Near a magnetic pole, where a compass is not to be trusted."""


class Compass:
    """The World Magnetic Model on a day. It belongs to one thread."""

    def __init__(self, today: date) -> None:
        self._model = GeoMag()
        first, end = map(int, self._model.life_span)
        # A day before the model's is a clock that was never set, and the model's middle is then the least wrong.
        middle = date((first + end) // 2, 7, 1)
        self._day = middle if today.year < first else min(today, date(end - 1, 12, 31))
        self._assumed = self._day != today

    def at(self, lat: float, lon: float) -> Magnetism:
        field = self._model.calculate(lat, lon, 0, decimal_year_from_date(self._day))
        return Magnetism(field.d, self._day.isoformat(), self._assumed, field.in_blackout_zone or field.in_caution_zone)


def mgrs_epsg(lat: float, lon: float) -> int:
    """The place's own MGRS zone: Norway's, Svalbard's and the poles' too."""
    zone = MGRS().toMGRS(lat, lon, MGRSPrecision=0)[:2]
    return (32600 if lat >= 0 else 32700) + (int(zone) if zone.isdigit() else _POLAR_ZONE)


def grid_north_deg(lat: float, lon: float) -> float:
    """The true bearing of grid north."""
    epsg = mgrs_epsg(lat, lon)
    east, north = transformer(4326, epsg).transform(lon, lat)
    return WGS84.inv(lon, lat, *transformer(epsg, 4326).transform(east, north + 1))[0]


def legs_of(line: Line, compass: Compass) -> list[Leg]:
    def leg(lon: float, lat: float, true_deg: float, length_m: float) -> Leg:
        if length_m < _SHORTEST_LEG_M:
            return Leg(length_m)
        norths_deg = 0, compass.at(lat, lon).declination_deg, grid_north_deg(lat, lon)
        return Leg(length_m, *(math.fmod(true_deg - north_deg + 720, 360) for north_deg in norths_deg))

    return list(map(leg, *line.corners[:-1].T.tolist(), line.azimuths_deg.tolist(), line.legs_m.tolist()))
