"""The height of the ground, from a user's DEM or from the map."""

from dataclasses import dataclass

from processing.arrays import Array
from processing.geo.frame import SiteFrame


@dataclass(frozen=True, eq=False)
class Terrain:
    frame: SiteFrame
    west_m: float
    north_m: float
    cell_m: float
    heights: Array
    """Metres above sea level, north row first. NaN is unknown."""
