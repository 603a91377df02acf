from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from processing.errors import OverflightError
from processing.geo.textfiles import read_geo, read_marks

GEO = "WGS84 UTM 17N\na.jpg 500000.5 4500000.25 250.5 10 1 2 0.5 1.5\nb.jpg 500010 4500000 251\n"
MARKS = "EPSG:32617\n500000.5 4500000.25 180.5 100.5 200 a.jpg gate\n500010 4500000 181 5 6 b.jpg\n"
SAVED_AS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "trailing tab": lambda text: text.replace("\n", "\t\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "commas": lambda text: text.replace(" ", ","),
    "commas and spaces": lambda text: text.replace(" ", ", "),
    "padded by a spreadsheet": lambda text: text.replace(" ", ",").replace("\n", ",,\n"),
    "decimal commas": lambda text: text.replace(".5", ",5").replace(".25", ",25"),
    "semicolons": lambda text: text.replace(" ", ";").replace(".5", ",5"),
    "empty rows and comments": lambda text: text.replace("\n", "\n\n# note\n;;\n"),
    "title": lambda text: "Survey of the north field\n" + text,
    "headings": lambda text: text.replace("\n", "\nname east north height\n", 1),
    "lower case": str.lower,
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "file.txt"

    def read(reader, content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [replace(row, line=0) for row in reader(path)]

    return read


def test_geo_values(read):
    first, second = read(read_geo, GEO)
    assert (first.lat, first.lon) == pytest.approx((40.650859, -80.999994), abs=1e-6)
    assert (first.alt_m, first.attitude_deg, first.horizontal_sigma_m, first.vertical_sigma_m) == (
        250.5,
        (10, 1, 2),
        0.5,
        1.5,
    )
    assert (second.photo, second.attitude_deg, second.horizontal_sigma_m) == ("b.jpg", None, None)


def test_equal_coordinates_link_unlabelled_marks(read):
    marks = read(read_marks, MARKS + "500010 4500000 181 7 8 my photo.jpg\n")
    assert [(mark.label, mark.photo, mark.pixel) for mark in marks] == [
        ("gate", "a.jpg", (100.5, 200)),
        ("point1", "b.jpg", (5, 6)),
        ("point1", "my photo.jpg", (7, 8)),
    ]


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(("reader", "text"), [(read_geo, GEO), (read_marks, MARKS)], ids=["geo", "marks"])
def test_the_way_it_was_saved_changes_nothing(read, reader, text, save):
    assert read(reader, save(text)) == read(reader, text)


def test_a_proj_string_and_feet(read):
    (row,) = read(read_geo, "+proj=utm +zone=17 +datum=WGS84 +units=ft\na.jpg 1640419.9475 14763779.5276 1000")
    assert (row.lon, row.alt_m) == pytest.approx((-81, 304.8))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "coordinate system"),
        ("a.jpg 8 47", "coordinate system"),
        ("EPSG:999999\na.jpg 8 47", "coordinate system"),
        ("WGS84\n", "no rows"),
        ("WGS84\na.jpg 8", "Line 2 .* no position"),
        ("WGS84\na.jpg 8 47\nb.jpg 8 4x7", "Line 3 .*'4x7'"),
        ("WGS84\na.jpg -35.3 149", "longitude or easting comes first"),
        ("WGS84\na.jpg 500000 4500000", "Check the coordinate system"),
        ("WGS84\na.jpg 8 47".encode("utf-16"), "UTF-8"),
        ("WGS84\n" + "9" * 5000, "at most 2000"),
    ],
)
def test_refusals_name_the_cause(read, content, expected):
    with pytest.raises(OverflightError, match=expected):
        read(read_geo, content)


@given(
    st.floats(-90, 90),
    st.floats(-180, 180),
    st.sampled_from([" ", "\t", ",", ";", "  "]),
    st.from_regex(r"[a-zé_]+( [0-9]+)?\.jpg", fullmatch=True),
)
def test_any_position_round_trips(read, lat, lon, separator, name):
    (row,) = read(read_geo, "EPSG:4326\n" + separator.join([name, repr(lon), repr(lat)]))
    assert (row.photo, row.lat, row.lon) == (name, lat, lon)


@given(st.text('ab.jpg 0159e-,;"\t\n\r#', max_size=80))
def test_any_text_gives_places_or_a_refusal(read, text):
    for reader in (read_geo, read_marks):
        with suppress(OverflightError):
            assert all(abs(row.lat) <= 90 and abs(row.lon) <= 180 for row in read(reader, "WGS84\n" + text))


@pytest.mark.parametrize(
    ("system", "place", "cause"),
    [
        ("WGS84 UTM 11N", "3811198.1 235269.9", "swapped"),
        ("EPSG:2229", "1900000 6400000", "swapped"),
        ("WGS84", "34.4 -119.9", "swapped"),
        ("WGS84", "235269.9 3811198.1", "looks like metres"),
        ("+proj=utm +zone=11 +datum=WGS84", "-119.9 34.4", "looks like degrees"),
        ("EPSG:27700", "576688 5188153", "outside the area"),
        ("WGS84", "#REF! 34.4", "where a number belongs"),
    ],
)
def test_marks_that_cannot_be_on_their_grid_are_refused_with_the_cause(read, system, place, cause):
    with pytest.raises(OverflightError, match=f"Line 2 .*{cause}"):
        read(read_marks, f"{system}\n{place} 0 10 20 a.jpg gate")
