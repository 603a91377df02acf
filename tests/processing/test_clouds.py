"""LAS files, as their specification means them."""

import laspy
import numpy as np
import pytest
from laspy.vlrs.known import GeoKeyDirectoryVlr, GeoKeyEntryStruct
from pyproj import CRS, Transformer

from processing.export.cloud import write_points
from processing.scene.cloud_file import CloudFile
from processing.scene.heap import Heap
from tests.hamlet import FRAME, save_cloud

POINTS = np.random.default_rng(0).uniform(0, 20, (200, 3))
US_FOOT_M = 1200 / 3937


@pytest.mark.parametrize("version", ["1.2", "1.4"])
def test_withheld_points_are_left_out(tmp_path, version):
    cloud = laspy.read(save_cloud(path := tmp_path / "in.las", POINTS, version=version))
    cloud.withheld = np.arange(200) % 2
    cloud.write(path)
    kept = np.concatenate([each["index"] for each in Heap.of(CloudFile.open(path).parts(), tmp_path).each()])
    assert sorted(kept) == list(range(0, 200, 2))


def with_keys(path, values, places=POINTS):
    cloud, keys = laspy.create(point_format=0, file_version="1.2"), GeoKeyDirectoryVlr()
    cloud.header.offsets = places.min(axis=0).round()
    cloud.x, cloud.y, cloud.z = places.T
    keys.geo_keys = [GeoKeyEntryStruct(key, 0, 1, value) for key, value in values.items()]
    keys.geo_keys_header.number_of_keys = len(values)
    cloud.vlrs.append(keys)
    cloud.write(path)
    return CloudFile.open(path)


@pytest.mark.parametrize(
    ("keys", "unit_m", "height_unit_m"),
    [
        pytest.param({3072: 32610, 3076: 9002}, 0.3048, 0.3048, id="its own UTM zone in feet"),
        pytest.param({3072: 26910, 3076: 9003}, US_FOOT_M, US_FOOT_M, id="a grid of metres in feet"),
        pytest.param({3072: 2227, 3076: 9001}, 1, 1, id="a grid of feet in metres"),
        pytest.param({3072: 26910, 4096: 6360}, 1, US_FOOT_M, id="heights in feet"),
        pytest.param({3072: 2227, 4096: 5703}, US_FOOT_M, 1, id="heights in metres"),
        pytest.param({3072: 2227, 4096: 5703, 4099: 9003}, US_FOOT_M, US_FOOT_M, id="a datum and a unit"),
        pytest.param({3072: 2227, 4096: 5103}, US_FOOT_M, US_FOOT_M, id="only a datum"),
        pytest.param({3072: 2227, 4096: 5105}, US_FOOT_M, US_FOOT_M, id="an old code that is now a grid's"),
    ],
)
def test_geotiff_s_keys_give_the_units(tmp_path, keys, unit_m, height_unit_m):
    lon, lat, grid = -122.0, 37.4, CRS(keys[3072])
    xy = np.array(Transformer.from_crs(4326, grid, always_xy=True).transform(lon, lat))
    places_m = POINTS - POINTS[0] + (*xy * grid.axis_info[0].unit_conversion_factor, 100)
    opened = with_keys(tmp_path / "in.las", {1024: 1} | keys, places_m / (unit_m, unit_m, height_unit_m))
    ((places, _),) = opened.parts()
    assert places[0] == pytest.approx([*opened.frame.xy(lat, lon), 100], abs=0.02)
    assert opened.frame.epsg == 32610


def test_a_grid_of_its_own_is_not_taken_for_degrees(tmp_path):
    projected_on_nad83_in_feet = {1024: 1, 2048: 4269, 3072: 32767, 3076: 9002}
    opened = with_keys(tmp_path / "in.las", projected_on_nad83_in_feet)
    assert (opened.crs, opened.unit_m) == (None, 0.3048) and "--crs" in opened.notes[0]


def test_our_return_numbers_are_marked_as_made_up(tmp_path):
    write_points(FRAME, [(POINTS, np.zeros((200, 3), np.uint8))], tmp_path / "out.laz")
    assert laspy.read(tmp_path / "out.laz").header.global_encoding.value == 0b11000
