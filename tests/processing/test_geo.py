import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import floats

from processing.geo.attitude import angles_deg, camera_from_site, from_gimbal
from processing.geo.frame import SiteFrame, utm_epsg
from processing.geo.geoid import geoid_height_m


@pytest.mark.parametrize(
    ("lat", "lon", "expected"),  # The test points published with EGM96.
    [
        (38.6281550, -90.2208450, -31.628),
        (-14.6212170, -54.9788860, -2.969),
        (46.8743190, 102.4487290, -43.575),
        (38.6254730, -0.0005, 50.066),
    ],
)
def test_geoid(lat, lon, expected):
    assert geoid_height_m(lat, lon) == pytest.approx(expected, abs=0.1)


def test_the_geoid_is_continuous_across_180():
    assert geoid_height_m(-17, 179.999) == pytest.approx(geoid_height_m(-17, -179.999), abs=0.01)


def test_zones():
    places = [(-35.3, 149), (61, -152), (0, -180), (0, 180), (85, 0), (-85, 0)]
    assert [utm_epsg(*place) for place in places] == [32755, 32605, 32601, 32601, 32661, 32761]


@given(floats(-89, 89), floats(-180, 180), floats(-3000, 3000), floats(-3000, 3000))
def test_the_site_frame_round_trips(lat, lon, x, y):
    frame = SiteFrame.around(lat, lon)
    assert np.abs(frame.xy(lat, lon)).max() <= 50
    assert frame.xy(*frame.lon_lat([x, y])[::-1]) == pytest.approx([x, y], abs=1e-3)


def test_true_north_leans_towards_the_central_meridian():
    assert SiteFrame.around(60, 11.9).true_north_deg() == pytest.approx(-2.9 * np.sin(np.radians(60)), abs=0.01)


@given(floats(0.1, 359.9), floats(-89, 89), floats(-179, 179))
def test_angles_round_trip(yaw, pitch, roll):
    assert angles_deg(camera_from_site(yaw, pitch, roll)) == pytest.approx((yaw, pitch, roll), abs=1e-6)


def test_the_angles_mean_what_they_say():
    assert camera_from_site(0, 0, 0) == pytest.approx(np.diag([1, -1, -1]))
    assert -camera_from_site(90, 0, 0)[1] == pytest.approx([1, 0, 0])  # The top of the photo is east.
    assert camera_from_site(90, 90, 0)[2] == pytest.approx([1, 0, 0])
    assert from_gimbal(30, -45, 0) == pytest.approx((30, 45, 0))
    assert from_gimbal(-91, -90, 180) == pytest.approx((89, 0, 0))
