"""The EGM96 geoid. The grid ships here because pyproj has none, and then leaves heights unchanged without a word."""

from functools import cache
from pathlib import Path

import rasterio
from scipy.ndimage import map_coordinates

from processing.arrays import Array

_NODES_PER_DEGREE = 4


@cache
def _grid_cm() -> Array:
    with rasterio.open(Path(__file__).with_name("egm96_15.tif")) as grid:
        return grid.read(1)


def geoid_height_m(lat: float, lon: float) -> float:
    """The geoid's height above the WGS 84 ellipsoid: subtract it from an ellipsoidal height."""
    row, column = (90 - lat) * _NODES_PER_DEGREE, (lon + 180) * _NODES_PER_DEGREE
    return float(map_coordinates(_grid_cm(), [[row], [column]], float, order=1, mode="grid-wrap")[0]) / 100
