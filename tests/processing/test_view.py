import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from rasterio.transform import from_origin

from processing.cache import Cache
from processing.geo.attitude import camera_from_site
from processing.geo.frame import SiteFrame
from processing.poses.camera import Camera, Pose
from processing.surface.tiles import TILE, bounds_of
from processing.view.change import compare
from processing.view.contours import contours
from processing.view.coverage import coverage
from processing.view.patch import Box, Patch
from processing.view.relief import Relief, shaded_tile, slope_tile, terrain_tile, terrarium
from processing.view.sightings import sightings
from processing.view.surface import Surface

FRAME = SiteFrame.around(47.3, 8.2)
GRID = Patch.over(Box(-150, -150, 150, 150), 0.5)
X, Y = np.moveaxis(GRID.middles(), -1, 0)
LENS = Camera.ideal(400, 300, 400)


def texture(seed):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=X.shape), (0, 0), 2)
    return (128 + 300 * noise).clip(1, 255)


def surface(folder, heights, picture=None):
    folder.mkdir(exist_ok=True)
    picture = np.where(np.isnan(heights), 0, texture(0) if picture is None else picture)
    place = from_origin(FRAME.east_m + GRID.west, FRAME.north_m + GRID.north, GRID.step_m, GRID.step_m)
    for name, bands, nodata in (
        ("dsm.tif", np.nan_to_num(heights, nan=-9999)[None].astype("float32"), -9999),
        ("ortho.tif", np.stack([picture] * 3).astype("uint8"), 0),
    ):
        with rasterio.open(
            folder / name, "w", "GTiff", *X.shape, len(bands), FRAME.epsg, place, bands.dtype, nodata
        ) as raster:
            raster.write(bands)
    return Surface.finished(folder, FRAME)


def house(east, north, half_m=5):
    return (np.abs(X - east) < half_m) & (np.abs(Y - north) < half_m)


@pytest.fixture(scope="module")
def ramp(tmp_path_factory):
    return surface(tmp_path_factory.mktemp("ramp"), 500 + 0.3 * X - 0.4 * Y)


@given(st.floats(-40, 40), st.floats(-40, 120), st.floats(3, 200), st.floats(-0.2, 0.2))
def test_a_plane_is_read_true_at_any_place_size_and_turn(ramp, east, north, side_m, turn):
    square = Patch.over(Box(0, 0, 256, 256), 1)
    matrix = side_m / 256 * np.array([(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])
    corners, xy = ((each - 128) @ matrix + (east, north) for each in (square.box.corners, square.middles()))
    inside, truth = (np.abs(xy) < 145).all(axis=-1), 500 + xy @ (0.3, -0.4)
    assert np.abs(ramp.heights.warped(corners, TILE) - truth)[inside].max() < 0.02
    assert ramp.heights.at(xy[inside][::97]) == pytest.approx(truth[inside][::97], abs=1e-3)


def test_slope_and_light(ramp, tmp_path):
    corners = Box(-64, -64, 64, 64).corners
    assert slope_tile(ramp.heights, corners) == pytest.approx(np.degrees(np.arctan(0.5)), abs=0.1)
    facing_the_sun = surface(tmp_path, (X - Y) / 2**0.5)
    assert shaded_tile(facing_the_sun.heights, corners)[1] == pytest.approx(1, abs=1e-3)


def test_terrain_has_no_cliff_at_holes_edges_or_seams_and_no_spike(tmp_path):
    heights = np.where(house(20, 0, 25) | (X + Y > 120), np.nan, 2500 + 0.2 * X)
    heights[300, 200] += 80
    mosaic = surface(tmp_path, heights).heights
    relief = Relief.of(mosaic)
    strip = np.hstack([terrain_tile(mosaic, relief, Box(x, -64, x + 128, 64).corners) for x in range(-384, 384, 128)])
    assert max(np.abs(np.diff(strip, axis=axis)).max() for axis in (0, 1)) < 0.3  # In half a metre.
    assert not strip[:, [0, -1]].any()
    assert strip[128, 2 * 256 + 56] + relief.base_m == pytest.approx(2500 - 0.2 * 99.75, abs=0.01)
    red, green, blue, _ = np.moveaxis(terrarium(strip).astype(float), -1, 0)
    assert 256 * red + green + blue / 256 - 32768 == pytest.approx(strip, abs=0.02)


def test_contours_pass_under_a_house_and_ring_a_heap(tmp_path):
    heap = 4 * np.exp(-((X - 60) ** 2 + Y**2) / 9**2)
    lines = contours(Relief.of(surface(tmp_path, 100 + 0.02 * Y + heap + 7 * house(-60, 0)).heights), FRAME)
    assert lines["interval_m"] == 0.5
    rings = []
    for line in lines["features"]:
        xy = FRAME.xy(*np.transpose(line["geometry"]["coordinates"])[::-1])
        rings += [xy.mean(axis=0)] if np.allclose(xy[0], xy[-1]) else []
    assert len(rings) >= 5
    assert np.abs(np.subtract(rings, (60, 0))).max() < 5


def looking_down(east, north):
    return LENS, Pose(camera_from_site(0, 0, 0), np.array([east, north, 60.0]))


def test_a_photo_from_behind_a_house_does_not_show_the_point(tmp_path):
    heights = surface(tmp_path, 12.0 * house(7, 0)).heights
    views = {1: looking_down(-25, 0), 2: looking_down(25, 0), 3: looking_down(-2, 0), 4: looking_down(-40, 0)}
    assert [seen.photo for seen in sightings(np.zeros(3), views, heights.at)] == [3, 1]


def test_coverage_counts_frames_and_measures_a_hole(tmp_path):
    mapped = surface(tmp_path, np.where(house(100, 100, 20), np.nan, 0))
    views = [looking_down(east, 0) for east in (0, 20, 40)]
    found = coverage(mapped.ortho, Relief.of(mapped.heights).ground, views, [])
    assert found.photos.at(np.array([(-20, 0), (0, 0), (20, 20), (20, 25)])).tolist() == [1, 2, 3, 1]
    assert found.holes_m2 == pytest.approx(1600, rel=0.1)


def test_a_shift_turn_and_tilt_between_surveys_are_taken_out(tmp_path):
    ground, picture = 100 + texture(1) / 100 + 8 * house(-50, 50), texture(2)
    warp = cv2.getRotationMatrix2D((299.5, 299.5), 0.5, 1.005) + np.array([(0, 0, 24), (0, 0, 10)])
    moved = [cv2.warpAffine(each, warp, X.shape, borderValue=np.nan) for each in (ground, picture)]
    older = surface(tmp_path / "older", moved[0] - 30 + 0.01 * X, np.nan_to_num(moved[1]) * 0.6)
    comparison = compare(surface(tmp_path / "newer", ground + 3 * house(40, -40), picture), older)
    assert comparison.shift_m == pytest.approx((-12, 5), abs=0.2)
    assert comparison.rise[0] == pytest.approx(30, abs=0.2)
    tile = Patch.over(Box(-96, -96, 96, 96), 0.75)
    change = tile.holding(comparison.change_tile(tile.box.corners))
    assert change.at(np.array([40, -40])) == pytest.approx(3, abs=0.2)
    assert np.count_nonzero(change.values) * 0.75**2 == pytest.approx(100, rel=0.3)


def test_surveys_that_look_nothing_alike_are_not_moved(tmp_path):
    newer, older = (surface(tmp_path / str(seed), 0 * X + seed, texture(seed)) for seed in (5, 3))
    comparison = compare(newer, older)
    assert (comparison.shift_m, comparison.rise[0]) == (None, pytest.approx(2))


def test_bounds_across_the_180th_meridian():
    assert bounds_of(np.array([(179.9, 1), (-179.9, 2)])) == [179.9, 1, 180.1, 2]


def test_a_cache_makes_a_value_once_for_all_who_wait_and_stays_in_bounds():
    cache, made, go = Cache(25_000, len), [], threading.Event()

    def get(key):
        return cache.get(key, lambda: made.append(key) or (go.wait() and bytes(10_000)))

    with ThreadPoolExecutor(8) as pool:
        asked = [pool.submit(get, "a") for _ in range(8)]
        go.set()
    assert {len(each.result()) for each in asked} == {10_000}
    for key in "bacab":
        get(key)
    assert made == list("abcb")
    with pytest.raises(ZeroDivisionError):
        cache.get("d", lambda: 1 / 0)
    assert cache.get("d", bytes) == b""
