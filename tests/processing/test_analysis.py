"""Measurements against closed forms, on surfaces given as functions of metres east and north."""

import math
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Proj
from shapely.geometry import shape

from processing.analysis.bearings import Compass, grid_north_deg, legs_of
from processing.analysis.geojson import geometry_of
from processing.analysis.profile import profile_along
from processing.analysis.shapes import Line, Outline
from processing.analysis.volume import volume_within
from processing.errors import OverflightError

ORIGINS = [(47.2, 9.0), (0.0, 180.0), (-77.8, 166.7), (89.99, 0.0)]
SQUARE = [(-30, -30), (30, -30), (30, 30), (-30, 30)]
COMPASS = Compass(date(2026, 1, 1))


class Ground:
    def __init__(self, lat=47.2, lon=9.0):
        self._plane = Proj(proj="aeqd", lat_0=lat, lon_0=lon, ellps="WGS84")

    def places(self, xy):
        return np.column_stack(self._plane(*np.array(xy, float).T, inverse=True))

    def heights(self, surface):
        return lambda lat, lon: surface(*self._plane(lon, lat))

    def volume(self, xy, surface):
        return volume_within(Outline.through(self.places(xy)), self.heights(surface))

    def profile(self, xy, surface):
        return profile_along(Line.through(self.places(xy)), self.heights(surface))


def cone(x, y, radius=12, height=8):
    return height * np.maximum(1 - np.hypot(x, y) / radius, 0)


@pytest.mark.parametrize("origin", ORIGINS)
def test_a_heap_and_a_pit_on_a_slope_have_a_cones_volume(origin):
    volume = Ground(*origin).volume(
        SQUARE, lambda x, y: 500 + 0.2 * x - 0.1 * y + cone(x - 14, y) - cone(x + 14, y) / 2
    )
    assert volume.above_m3 == pytest.approx(math.pi * 12**2 * 8 / 3, rel=0.002)
    assert volume.below_m3 == pytest.approx(math.pi * 12**2 * 4 / 3, rel=0.002)
    assert volume.unmapped_share == 0


def test_a_tree_on_the_outline_does_not_lift_the_base():
    volume = Ground().volume(SQUARE, lambda x, y: cone(x, y) + 15.0 * ((x > 29.99) & (abs(y) < 8)))
    assert volume.above_m3 == pytest.approx(math.pi * 12**2 * 8 / 3, rel=0.015)


def test_unmapped_ground_is_stated_and_adds_nothing():
    volume = Ground().volume(SQUARE, lambda x, y: np.where(x > 0, np.nan, cone(x, y)))
    assert volume.unmapped_share == pytest.approx(0.5, abs=0.002)
    assert volume.above_m3 == pytest.approx(math.pi * 12**2 * 8 / 6, rel=0.005)


def test_one_mapped_side_fixes_no_base():
    assert Ground().volume([(0, 0), (100, 0), (50, 10)], lambda x, y: np.where(y < 0.01, 0, np.nan)) is None
    assert Ground().volume(SQUARE, lambda x, y: x * np.nan) is None


def test_a_long_thin_bent_ditch_is_sampled_as_well_as_a_square():
    bend = [(0, 0), (2000, 0), (2000, 1), (1, 1), (1, 2000), (0, 2000)]
    volume = Ground().volume(bend, lambda x, y: -np.minimum(np.minimum(x, y), 1 - np.minimum(x, y)).clip(0) * 4)
    assert volume.below_m3 == pytest.approx(3999, rel=0.01)


@given(
    radii=st.lists(st.floats(5, 5000), min_size=3, max_size=30),
    lat=st.floats(-89, 89),
    lon=st.sampled_from([-180, 0, 179.999]) | st.floats(-180, 180),
    first=st.integers(0, 30),
    way=st.sampled_from([1, -1]),
)
def test_a_stars_area_and_perimeter_are_those_on_paper(radii, lat, lon, first, way):
    angle = 2 * math.pi / len(radii)
    xy = np.array([(r * math.cos(k * angle), r * math.sin(k * angle)) for k, r in enumerate(radii)])
    outline = Outline.through(np.roll(Ground(lat, lon).places(xy), first, axis=0)[::way])
    assert outline.area_m2 == pytest.approx(np.dot(radii, np.roll(radii, 1)) * math.sin(angle) / 2, rel=1e-4)
    assert outline.rim.length_m == pytest.approx(np.hypot(*(xy - np.roll(xy, 1, axis=0)).T).sum(), rel=1e-5)


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=6))
def test_any_scribble_is_measured_or_refused(xy):
    try:
        volume = Ground().volume(xy, lambda x, y: 3 + x / 2)
    except OverflightError:
        return
    assert (volume.above_m3, volume.below_m3) == pytest.approx((0, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("corners", "message"),
    [
        ([(9, 47), (9.001, 47.001), (9.001, 47), (9, 47.001)], "crosses itself"),
        ([(9, 47), (9, 47.001), (9, 47.002)], "in a line"),
        (np.random.default_rng(0).uniform(9, 9.01, (200, 2)), "crosses itself"),
        ([(9, 47)] * 3, "in a line"),
        ([(9, 47), (9, 47.001)], "three corners"),
        ([(0, 0), (180, 0), (90, 60)], "within 200 km"),
    ],
)
def test_a_bad_outline_says_what_is_wrong(corners, message):
    with pytest.raises(OverflightError, match=message):
        Outline.through(corners)


@pytest.mark.parametrize("origin", ORIGINS)
def test_up_and_down_a_ramp(origin):
    profile = Ground(*origin).profile([(0, 0), (40, 0), (40, 0), (20, 0), (20, 10)], lambda x, y: 0.75 * x)
    assert (profile.ground_m, profile.climb_m, profile.descent_m) == pytest.approx((85, 30, 15), abs=0.2)
    assert profile.steepest_deg == pytest.approx(math.degrees(math.atan(0.75)), abs=0.01)
    assert profile.points[-1] == (70, 15)


def test_noise_is_no_climb():
    noise = np.random.default_rng(1)
    profile = Ground().profile([(0, 0), (200, 0)], lambda x, y: noise.normal(0, 0.03, len(x)))
    assert profile.climb_m < 0.2
    assert profile.ground_m == pytest.approx(200, abs=0.01)


def test_a_gap_is_a_gap_and_no_cliff():
    profile = Ground().profile([(0, 0), (100, 0)], lambda x, y: np.select([x < 40, x > 60], [0, 50], np.nan))
    assert (profile.climb_m, profile.steepest_deg, profile.ground_m) == pytest.approx((0, 0, 100))
    assert profile.unmapped_share == pytest.approx(0.2, abs=0.01)
    assert all((height is None) == (40 < x < 60) for x, height in profile.points if abs(abs(x - 50) - 10) > 0.1)
    assert Ground().profile([(0, 0), (100, 0)], lambda x, y: x * np.nan) is None


def test_a_leg_across_the_180th_meridian_goes_the_short_way():
    east, still = legs_of(Line.through([(179.5, 0), (-179.5, 0), (-179.5, 0)]), COMPASS)
    assert (east.length_m, east.true_deg, east.grid_deg) == pytest.approx((6378137 * math.pi / 180, 90, 90))
    assert (still.length_m, still.true_deg) == (0, None)


@pytest.mark.parametrize(
    ("lat", "lon", "meridian"), [(47, 11, 9), (-34, 151, 153), (60, 4, 9), (78, 8, 3), (78, 10, 15), (5, -179, -177)]
)
def test_grid_north_is_that_of_the_mgrs_zone(lat, lon, meridian):
    on_a_sphere = math.atan(math.tan(math.radians(lon - meridian)) * math.sin(math.radians(lat)))
    assert grid_north_deg(lat, lon) == pytest.approx(math.degrees(on_a_sphere), abs=0.001)


def test_grid_north_at_the_poles_is_along_the_prime_meridian():
    assert (grid_north_deg(86, 40), grid_north_deg(-85, 40)) == pytest.approx((40, -40), abs=0.001)


def test_east_of_true_means_a_smaller_bearing():
    """In Las Vegas a compass points about 11 degrees east, and grid north is 1.1 degrees east."""
    [leg] = legs_of(Line.through([(-115.08, 36.23), (-115.08, 36.24)]), COMPASS)
    assert (leg.true_deg, leg.grid_deg) == pytest.approx((0, 358.87), abs=0.01)
    assert leg.magnetic_deg == pytest.approx(349, abs=0.5)


@pytest.mark.parametrize(
    ("today", "used"), [("1970-01-01", "2027-07-01"), ("2025-01-01", "2025-01-01"), ("2040-02-29", "2029-12-31")]
)
def test_any_date_gives_a_declination_and_says_if_it_was_assumed(today, used):
    magnetism = Compass(date.fromisoformat(today)).at(36.23, -115.08)
    assert (magnetism.date, magnetism.date_assumed, magnetism.weak) == (used, today != used, False)
    assert magnetism.declination_deg == pytest.approx(11, abs=0.6)
    assert COMPASS.at(86, 140).weak


def test_geojson_is_cut_at_180_degrees_and_runs_anticlockwise():
    corners = [(179.9, 0), (179.9, 1), (-179.8, 1), (-179.8, 0)]
    parts = shape(geometry_of("area", corners)).geoms
    assert sorted(part.area for part in parts) == pytest.approx([0.1, 0.2])
    assert all(part.exterior.is_ccw for part in parts)
    assert shape(geometry_of("area", [(0, 89), (120, 89), (-120, 89)])).area == pytest.approx(360)
    assert shape(geometry_of("line", corners)).length == pytest.approx(2.3)
    assert shape(geometry_of("area", [(0, 0), (0, 1), (1, 1)])).exterior.is_ccw
