"""DEMs as they come."""

import numpy as np
import pytest
import rasterio
import rasterio.shutil

from mission.planning.terrain import read_dem
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

FRAME = SiteFrame.around(47.5, 8.5)
BOUNDS = -200, -200, 200, 200
METRE_GRID = rasterio.Affine(1, 0, FRAME.east_m - 300, 0, -1, FRAME.north_m + 300)


def write(path, heights, crs=f"EPSG:{FRAME.epsg}", placing=METRE_GRID, unit=None):
    bands = np.reshape(heights, (-1, *heights.shape[-2:]))
    with rasterio.open(path, "w", "GTiff", *bands.shape[:0:-1], len(bands), crs, placing, bands.dtype) as dem:
        dem.write(bands)
        if unit:
            dem.units = [unit]
    return path


@pytest.mark.parametrize("name", ["n47.tif", "N47.DT1"])
def test_a_coarse_slope_is_read_from_a_geotiff_or_dted_without_stairs(name, tmp_path):
    step = 1 / 1200
    placing = rasterio.Affine(step, 0, 8 - step / 2, 0, -step, 48 + step / 2)
    path = write(tmp_path / "n47.tif", np.tile(5 * np.arange(1201, dtype=np.int16), (1201, 1)), "EPSG:4326", placing)
    if name != path.name:
        rasterio.shutil.copy(path, tmp_path / name, driver="DTED")
    xy = np.random.default_rng(0).uniform(-180, 180, (50, 2))
    expected = 5 * (FRAME.lon_lat(xy)[:, 0] - 8) / step
    assert read_dem(tmp_path / name, FRAME, BOUNDS).at(xy) == pytest.approx(expected, abs=0.1)


def test_a_mast_of_one_pixel_is_kept(tmp_path):
    heights = np.full((600, 600), 400, np.float32)
    heights[250, 350] = 445
    terrain = read_dem(write(tmp_path / "dsm.tif", heights), FRAME, BOUNDS)
    assert terrain.look_up(terrain.heights, np.array([50.5, 49.5])) == 445


@pytest.mark.parametrize("mark", [-9999, -32768, np.nan, 3.4e38])
def test_a_void_that_the_file_does_not_declare_is_unknown(mark, tmp_path):
    heights = np.full((600, 600), 400, np.float32)
    heights[250, 350] = mark
    terrain = read_dem(write(tmp_path / "dem.tif", heights), FRAME, BOUNDS)
    assert terrain.at(np.array([(50.5, 49.5), (0, 0)])) == pytest.approx([np.nan, 400], nan_ok=True)


def test_feet_become_metres(tmp_path):
    path = write(tmp_path / "dem.tif", np.full((600, 600), 1000, np.int16), unit="ft")
    assert read_dem(path, FRAME, BOUNDS).heights == pytest.approx(304.8)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: None, "There is no DEM"),
        (lambda path: path.write_text("heights"), "cannot be read as a DEM"),
        (lambda path: write(path, np.zeros((3, 600, 600), np.uint8)), "a picture of 3 bands"),
        (lambda path: write(path, np.zeros((600, 600), np.int16), crs=None), "where on Earth"),
        (lambda path: path.write_bytes(write(path, np.ones((600, 600))).read_bytes()[:9000]), "whole GeoTIFF"),
    ],
)
def test_what_is_not_a_dem_is_refused(make, reason, tmp_path):
    make(tmp_path / "dem.tif")
    with pytest.raises(OverflightError, match=reason):
        read_dem(tmp_path / "dem.tif", FRAME, BOUNDS)
