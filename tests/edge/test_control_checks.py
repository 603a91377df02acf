import cmath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.control.checks import control_faults
from edge.control.sighting import as_stored, sight_mark
from edge.site.control import Point
from edge.site.store import Photo
from processing.geo.frame import SiteFrame
from processing.geo.textfiles import Mark
from processing.photos.tags import Tags

FRAME = SiteFrame.around(46.84, 11.99)
GPS = [(46.84, 11.99), (46.841, 11.991), (0.0, 0.0)]
PLACES = np.array([0, 60, 55 + 40j, -5 + 45j, 25 + 20j])


def points_at(places, frame=FRAME, change=lambda lat, lon: (lat, lon)):
    return [
        Point(f"P{number}", *change(*frame.lon_lat([at.real, at.imag])[::-1].tolist()), 100.0, "typed")
        for number, at in enumerate(np.array(places, complex))
    ]


def marked_at(places):
    return {f"P{number}": np.array([at.real, at.imag, 0]) for number, at in enumerate(places)}


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (points_at(PLACES, change=lambda lat, lon: (lon, lat)), "Latitude and longitude are swapped"),
        (points_at(PLACES, change=lambda lat, lon: (lat, -lon)), "west is negative"),
        (points_at(PLACES, change=lambda lat, lon: (-lat, lon)), "south is negative"),
        (points_at(PLACES, SiteFrame(32632, FRAME.north_m, FRAME.east_m)), "Easting and northing are swapped"),
        (points_at(PLACES, SiteFrame(32633, FRAME.east_m, FRAME.north_m)), "zone 32 north"),
        (points_at(PLACES, SiteFrame(32732, FRAME.east_m, FRAME.north_m)), "zone 32 north"),
        (points_at(PLACES + 20_000), "coordinate system"),
    ],
)
def test_points_far_from_the_photos_are_refused_with_the_cause(points, cause):
    (fault,) = control_faults(points, GPS)
    assert cause in fault.text
    assert (fault.grave, len(fault.labels)) == (True, 5)


def test_without_gps_a_stray_point_is_judged_by_the_others():
    (fault,) = control_faults(points_at([*PLACES, 100_000j]))
    assert fault.labels == ("P5",)


def test_a_line_is_grave_only_without_gps():
    line = points_at([0, 30 + 31j, 60 + 60j])
    assert [("in a line" in fault.text, fault.grave) for fault in control_faults(line)] == [(True, True)]
    assert [fault.grave for fault in control_faults(line, GPS)] == [False]


def test_another_datum_shows_as_a_common_shift():
    (fault,) = control_faults(points_at(PLACES + 80 + 60j), GPS, marked_at(PLACES), FRAME)
    assert ("100 m" in fault.text, "datum" in fault.text, fault.grave) == (True, True, False)
    assert control_faults(points_at(PLACES + 8), GPS, marked_at(PLACES), FRAME) == []


@given(st.floats(0.01, 100), st.floats(-np.pi, np.pi), st.integers(3, 5))
def test_a_mirror_image_is_found_whatever_the_map_s_scale_and_north(scale, turn, count):
    marked = marked_at(PLACES[:count] * cmath.rect(scale, turn))
    assert control_faults(points_at(PLACES[:count]), marked=marked) == []
    (fault,) = control_faults(points_at(PLACES[:count], change=lambda lat, lon: (lon, lat)), marked=marked)
    assert "swapped" in fault.text


@pytest.mark.parametrize("turns", [0, 1, 3])
def test_a_mark_finds_its_pixel_in_a_photo_that_was_stood_on_end(turns):
    photo = Photo(7, "a.jpg", "100/a.jpg", "", Tags(8, 6, quarter_turns=turns), None, None)
    (upright := np.zeros((6, 8)))[1, 2] = 1
    row, column = np.argwhere(np.rot90(upright, -turns))[0] + 0.5
    assert as_stored(photo.tags, (2.5, 1.5)) == (column, row)
    assert sight_mark(Mark(2, "A.JPG", "P", 0, 0, 0, (column, row)), {7: photo}, {7}).pixel.tolist() == [2.5, 1.5]


def test_a_name_on_two_cards_is_not_guessed_at():
    photos = {card: Photo(card, f"{card}.jpg", f"{card}/a.jpg", "", Tags(8, 6), None, None) for card in (1, 2)}
    assert "several" in sight_mark(Mark(2, "a.jpg", "P", 0, 0, 0, (1, 1)), photos, photos).fault
    assert sight_mark(Mark(0, "a.jpg", "P", 0, 0, 0, (1, 1), photo_id=2), photos, photos).photo.id == 2
