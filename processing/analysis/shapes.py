"""Lines and outlines on WGS 84. Corners are rows of longitude and latitude, joined by geodesics."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike

from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import WGS84

MOST_CORNERS = 200
FURTHEST_M = 200_000
"""From the first corner. Within it, the plane of `Outline` is true to 0.02%."""
_LEAST_AREA_M2 = 0.01

Heights = Callable[[Array, Array], Array]
"""The surface at latitudes and longitudes, with NaN where it is unknown."""


def flattened(corners: Array, origin: Array) -> Array:
    """Metres east and north of an origin, in its azimuthal equidistant projection, which has no seam at 180 degrees."""
    azimuth_deg, _, metres = WGS84.inv(*np.broadcast_to(origin, corners.shape).T, *corners.T)
    return np.column_stack([np.sin(np.radians(azimuth_deg)), np.cos(np.radians(azimuth_deg))]) * metres[:, None]


@dataclass(frozen=True)
class Line:
    corners: Array
    azimuths_deg: Array
    """Of each leg at its start, from true north."""
    legs_m: Array

    @classmethod
    def through(cls, places: ArrayLike) -> "Line":
        corners = np.asarray(places, float)
        if len(corners) < 2:
            raise OverflightError("A line needs two points.")
        if np.hypot(*flattened(corners, corners[0]).T).max() > FURTHEST_M:
            raise OverflightError(f"That is too large. Keep within {FURTHEST_M // 1000} km of the first point.")
        azimuths_deg, _, legs_m = WGS84.inv(*corners[:-1].T, *corners[1:].T)
        return cls(corners, azimuths_deg, legs_m)

    @property
    def length_m(self) -> float:
        return float(self.legs_m.sum())

    def at(self, along_m: Array) -> Array:
        """The places at some distances from the start."""
        starts_m = np.concatenate([[0], np.cumsum(self.legs_m[:-1])])
        leg = np.searchsorted(starts_m, along_m, side="right") - 1
        return _reached(self.corners[leg], self.azimuths_deg[leg], along_m - starts_m[leg])


@dataclass(frozen=True)
class Outline:
    rim: Line
    polygon: shapely.Polygon
    """Flattened about the first corner."""

    @classmethod
    def through(cls, places: ArrayLike) -> "Outline":
        """The last corner is joined to the first."""
        corners = np.asarray(places, float)
        if len(corners) < 3:
            raise OverflightError("An area needs three corners.")
        rim = Line.through(np.vstack([corners, corners[0]]))
        polygon = shapely.Polygon(flattened(rim.corners, corners[0]))
        if polygon.convex_hull.area < _LEAST_AREA_M2:
            raise OverflightError("The corners are in a line. Spread them out.")
        if not polygon.is_valid:
            raise OverflightError("The outline crosses itself. Drag a corner, or undo.")
        return cls(rim, polygon)

    @property
    def area_m2(self) -> float:
        return abs(WGS84.polygon_area_perimeter(*self.rim.corners.T)[0])

    def places(self, xy: Array) -> Array:
        """The reverse of flattening."""
        origin = np.broadcast_to(self.rim.corners[0], xy.shape)
        return _reached(origin, np.degrees(np.arctan2(*xy.T)), np.hypot(*xy.T))


def _reached(starts: Array, azimuths_deg: Array, metres: Array) -> Array:
    return np.column_stack(WGS84.fwd(starts[:, 0], starts[:, 1], azimuths_deg, metres)[:2])
