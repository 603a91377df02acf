"""LAS files, as their specification means them."""

import laspy
import numpy as np
import pytest
from laspy.vlrs.known import GeoKeyDirectoryVlr, GeoKeyEntryStruct

from processing.export.cloud import write_points
from processing.scene.cloud_file import CloudFile
from processing.scene.heap import Heap
from tests.hamlet import FRAME, save_cloud

POINTS = np.random.default_rng(0).uniform(0, 20, (200, 3))


@pytest.mark.parametrize("version", ["1.2", "1.4"])
def test_withheld_points_are_left_out(tmp_path, version):
    cloud = laspy.read(save_cloud(path := tmp_path / "in.las", POINTS, version=version))
    cloud.withheld = np.arange(200) % 2
    cloud.write(path)
    kept = np.concatenate([each["index"] for each in Heap.of(CloudFile.open(path).parts(), tmp_path).each()])
    assert sorted(kept) == list(range(0, 200, 2))


def test_a_grid_of_its_own_is_not_taken_for_degrees(tmp_path):
    cloud, keys = (
        laspy.read(save_cloud(path := tmp_path / "in.las", POINTS, crs=None, version="1.2")),
        GeoKeyDirectoryVlr(),
    )
    projected_on_nad83_in_feet = {1024: 1, 2048: 4269, 3072: 32767, 3076: 9002}
    keys.geo_keys = [GeoKeyEntryStruct(key, 0, 1, value) for key, value in projected_on_nad83_in_feet.items()]
    keys.geo_keys_header.number_of_keys = 4
    cloud.vlrs.append(keys)
    cloud.write(path)
    opened = CloudFile.open(path)
    assert (opened.crs, opened.unit_m) == (None, 0.3048) and "--crs" in opened.notes[0]


def test_our_return_numbers_are_marked_as_made_up(tmp_path):
    write_points(FRAME, [(POINTS, np.zeros((200, 3), np.uint8))], tmp_path / "out.laz")
    assert laspy.read(tmp_path / "out.laz").header.global_encoding.value == 0b11000
