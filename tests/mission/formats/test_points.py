from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mgrs import MGRS

from mission.formats.documents import Unreadable
from mission.formats.points import read_rows
from processing.geo.frame import apart_m
from processing.geo.geoid import geoid_height_m

SITE = 46.8426, -91.994
GATE = 46.8425047, -91.9942287
"""576688.5 E, 5188153.5 N in zone 15."""
ABOVE_ELLIPSOID = f"{160.5 + geoid_height_m(*GATE):.3f}"


@pytest.mark.parametrize(
    "text",
    [
        "Gate 15T WM 76688 88153 160.5",
        "Gate 15twm7668888153 160.5m",
        "Gate 76688 88153 160,5",
        "Gate 15T 576688.5 5188153.5 526.575 ft",
        "Gate,5188153.50,576688.50,160.5,nail",
        "Gate 46.8425047, -91.9942287 160.5",
        "Gate 46°50'33.017\"N 91°59'39.223\"W 160.5",
        "Gate 46.8425047N 91.9942287W 160.5",
        "Gate N46.8425047 W91.9942287 160.5",
        "EPSG:32615\nGate 576688.5 5188153.5 160.5",
        "\ufeffSurvey\r\nPoint;Northing;Easting;Elevation\r\n;;;\r\nGate;5.188.153,50;576.688,50;160,50\r\n",
        "Lon\tLat\tName\tHeight (ft)\n-91.9942287\t46.8425047\tGate\t526.575",
        "Name,Easting,Northing,Elevation,Antenna height,Longitude,Latitude,Ellipsoidal height\n"
        f"Gate,,,,2.1,-91.9942287,46.8425047,{ABOVE_ELLIPSOID}",
    ],
)
def test_one_point_as_people_write_it(text):
    (row,) = read_rows(text, SITE)
    assert (row.label, row.alt_m) == ("Gate", pytest.approx(160.5, abs=0.001))
    assert apart_m(row.place, GATE) < 0.03


def test_the_digits_say_how_fine_a_place_is():
    rows = read_rows("15T WM 7668 8815\n15T 576688.51 5188153.5 check", None)
    assert [(row.step_m, row.alt_m, row.check) for row in rows] == [(10, None, None), (0.01, None, True)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no point"),
        ("Gate 15T WM 76688 8815", "lost digit"),
        ("Gate 576688.5 5188153.5", "which grid"),
        ("Gate 76688 88153", "zone and square"),
        ("Gate 15S 576688.5 4188153.5", "north or south"),
        ("Gate 15T WM 76688 88153 99999", "not on Earth|as many digits"),
        ("EPSG:32615\nGate 5188153.5 576688.5", "swapped"),
        ("EPSG:32615\nGate -91.99422 46.84250", "degrees"),
        ("Lat,Lon\n46.84250,-91.99422\n#REF!,-91.99422", "line 3"),
        ("15T WM 76688 88153\n" * 600, "limit"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_rows(text, None)


@given(st.floats(-79, 83), st.floats(-179.9, 179.9), st.integers(3, 5))
def test_any_grid_reference_is_read_as_the_middle_of_its_square(lat, lon, digits):
    (row,) = read_rows(f"P1 {MGRS().toMGRS(lat, lon, MGRSPrecision=digits)} 12", None)
    assert apart_m(row.place, (lat, lon)) < 0.75 * 10 ** (5 - digits)


@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "15T",
                    "WM",
                    "76688",
                    "5188153.5",
                    "46.8425",
                    "-91.9942",
                    "N",
                    "ft",
                    "Lat",
                    "Lon",
                    "X",
                    "Y",
                    ",",
                    ";",
                    '"',
                    "°",
                    "0",
                ],
                "\n",
            ]
        )
    )
)
def test_any_text_gives_places_or_a_refusal(words):
    with suppress(Unreadable):
        assert all(abs(row.place[0]) <= 90 and abs(row.place[1]) <= 180 for row in read_rows(" ".join(words), SITE))
