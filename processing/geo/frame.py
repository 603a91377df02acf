"""The site frame: x east and y north on one UTM grid, from a nearby origin; z in metres above the EGM96 geoid."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from pyproj import Geod, Transformer

from processing.arrays import Array

WGS84 = Geod(ellps="WGS84")
_FAR_M = 1e8


@cache
def transformer(source_epsg: int, target_epsg: int) -> Transformer:
    return Transformer.from_crs(source_epsg, target_epsg, always_xy=True)


def utm_epsg(lat: float, lon: float) -> int:
    """The UTM zone of a place, or the polar grid where UTM ends."""
    zone = 61 if lat > 84 or lat < -80 else int((lon + 180) // 6) % 60 + 1
    return (32600 if lat >= 0 else 32700) + zone


@dataclass(frozen=True)
class SiteFrame:
    epsg: int
    east_m: float
    north_m: float

    @classmethod
    def around(cls, lat: float, lon: float) -> "SiteFrame":
        epsg = utm_epsg(lat, lon)
        east, north = transformer(4326, epsg).transform(lon, lat)
        return cls(epsg, round(east, -2), round(north, -2))

    def xy(self, lat: ArrayLike, lon: ArrayLike) -> Array:
        east, north = transformer(4326, self.epsg).transform(lon, lat)
        return np.stack([np.subtract(east, self.east_m), np.subtract(north, self.north_m)], axis=-1)

    def xy_of(self, lon_lat: ArrayLike) -> Array:
        """The reverse of `lon_lat`. What the grid cannot reach is put far off any map, and stays finite."""
        places = np.asarray(lon_lat, float)
        return np.nan_to_num(self.xy(places[..., 1], places[..., 0]), nan=_FAR_M).clip(-_FAR_M, _FAR_M)

    def lon_lat(self, xy: ArrayLike) -> Array:
        """Longitude and latitude, in that order, of points whose first two coordinates are x and y."""
        xy = np.asarray(xy, float)
        lon, lat = transformer(self.epsg, 4326).transform(xy[..., 0] + self.east_m, xy[..., 1] + self.north_m)
        return np.stack([lon, lat], axis=-1)

    def true_north_deg(self) -> float:
        """The grid bearing of true north: add it to a true bearing to get a grid bearing."""
        lon, lat = self.lon_lat([0, 0])
        x, y = self.xy(lat + 1e-5, lon)
        return math.degrees(math.atan2(x, y))


def apart_m(first: tuple[float, float], second: tuple[float, float]) -> float:
    """Along the ground, between two places given as latitude and longitude."""
    return WGS84.inv(first[1], first[0], second[1], second[0])[2]
