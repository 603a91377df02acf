"""Coordinate systems as users name them, and the numbers that cannot be on one."""

import re
from functools import lru_cache

from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

_EASTINGS_M = (-200_000, 1_200_000)
"""Some countries stretch one UTM zone across all their land."""
_MARGIN_DEG = 3
_SWAPPED = "has its axes swapped: longitude or easting comes first"


def named_crs(content: str) -> CRS | None:
    text = content.strip(' \t\xa0,;"')
    words = " ".join(re.split(r'[\s,;"]+', text)).upper().replace("WGS 84", "WGS84")
    if words == "WGS84":
        return CRS(4326)
    if zone := re.fullmatch(r"WGS84 (?:/ )?UTM (?:ZONE )?0?([1-9]|[1-5]\d|60) ?([NS])", words):
        return CRS((32600 if zone[2] == "N" else 32700) + int(zone[1]))
    crs: CRS | None
    try:
        if words.startswith("EPSG"):
            crs = CRS("EPSG:" + words[4:].replace(" ", "").lstrip(":"))
        else:
            crs = CRS(re.sub(r'[\s,;"]+\+', " +", text)) if text.startswith("+") else None
    except ProjError:
        return None
    return crs if crs and (crs.is_projected or crs.is_geographic) else None


class System:
    def __init__(self, crs: CRS) -> None:
        flat = crs.to_2d()
        self._to_wgs84 = Transformer.from_crs(flat, 4326, always_xy=True)
        self._utm, self._area = bool(flat.utm_zone), flat.area_of_use
        self.unit_m: float | None = crs.axis_info[0].unit_conversion_factor if crs.is_projected else None
        """None for degrees."""
        # Heights follow the CRS's own vertical unit, or else the unit of its grid: feet beside feet.
        self.height_unit_m = crs.axis_info[2].unit_conversion_factor if len(crs.axis_info) > 2 else self.unit_m or 1.0

    def place(self, x: float, y: float) -> tuple[float, float] | None:
        """Latitude and longitude, if it is on Earth."""
        lon, lat = self._to_wgs84.transform(x, y)
        return (lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 else None

    def misfit(self, x: float, y: float) -> str | None:
        """Why these numbers are not of this system, worded to follow a row's name."""
        holds = self._holds(x, y)
        if self.unit_m and abs(x) <= 180 and abs(y) <= 180 and (self._utm or not holds):
            return "looks like degrees, but the coordinate system is a grid. For degrees, name WGS84"
        if holds:
            return None
        if self._holds(y, x):
            return _SWAPPED
        if not self.unit_m and max(abs(x), abs(y)) > 360:
            return "looks like metres, not degrees. Check the coordinate system: name the grid, as in WGS84 UTM 17N"
        return "lies outside the area of its coordinate system. Check the coordinate system, and the digits"

    def _holds(self, x: float, y: float) -> bool:
        if not (place := self.place(x, y)):
            return False
        if self._utm and self.unit_m:
            return _EASTINGS_M[0] < x * self.unit_m < _EASTINGS_M[1] and abs(y * self.unit_m) < 11e6
        if not self._area:
            return True
        west, south, east, north = self._area.bounds
        across = (east - west) % 360 or 360
        within = (place[1] - west + _MARGIN_DEG) % 360 <= across + 2 * _MARGIN_DEG
        return within and south - _MARGIN_DEG <= place[0] <= north + _MARGIN_DEG


@lru_cache(maxsize=8)
def named_system(content: str) -> System | None:
    try:
        return System(crs) if (crs := named_crs(content)) else None
    except ProjError:  # Such as that of another planet.
        return None
