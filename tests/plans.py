"""A small farm on a slope, with a no-fly zone in it."""

import numpy as np
import rasterio

from mission.plan import Region
from processing.geo.frame import SiteFrame

HOME = 47.2, 9.0
FRAME = SiteFrame.around(*HOME)
AWKWARD_NAME = 'Höfli <b>"A&B"</b> ]]> 農'


def place(east_m, north_m):
    lon, lat = FRAME.lon_lat(FRAME.xy(*HOME) + np.array([east_m, north_m])).reshape(2).round(7).tolist()
    return lat, lon


def box(west_m, south_m, east_m, north_m, name=""):
    corners = (west_m, south_m), (east_m, south_m), (east_m, north_m), (west_m, north_m)
    return Region(tuple(place(*corner) for corner in corners), (), name)


AREA = box(20, 20, 220, 170, AWKWARD_NAME)
ZONE = box(100, 80, 130, 110, AWKWARD_NAME)


def save_slope(path, rise=0.1):
    """500 m at home, and rising to the east."""
    west_m, north_m = FRAME.xy(*HOME) + np.array([FRAME.east_m - 800, FRAME.north_m + 800])
    placing = {"crs": f"EPSG:{FRAME.epsg}", "transform": rasterio.Affine(20, 0, west_m, 0, -20, north_m)}
    with rasterio.open(path, "w", "GTiff", 80, 80, 1, dtype="float32", **placing) as dem:
        dem.write(np.tile(500 + rise * np.arange(-790, 800, 20), (80, 1)), 1)
    return path
