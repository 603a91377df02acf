import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mission.formats.gpx import format_gpx, parse_gpx
from processing.errors import OverflightError

_PLACES = st.lists(st.tuples(st.floats(-180, 180), st.floats(-90, 90)), min_size=2, max_size=20)
_POINTS = '<{0} lat="47.2" lon="9"><name>x</name></{0}><{0} lat="47.3" lon="9.1"><ele>4</ele></{0}>'
_TRACK = f"<gpx><trk><trkseg>{_POINTS.format('trkpt')}</trkseg><trkseg/></trk></gpx>"


@given(_PLACES)
def test_a_route_comes_back_as_it_went(places):
    ((name, found),) = parse_gpx(format_gpx('=<b> & "c"', places), 200)
    assert (name, np.abs(np.subtract(found, places)).max() < 1e-8) == ('=<b> & "c"', True)


@pytest.mark.parametrize(
    "data",
    [
        _TRACK.encode(),
        _TRACK.upper().encode(),
        _TRACK.replace(".", ",").encode("utf-8-sig"),
        f'<?xml version="1.0" encoding="UTF-16"?>{_TRACK}'.encode("utf-16"),
        f'\r\n<gpx xmlns="http://www.topografix.com/GPX/1/0"><rte>{_POINTS.format("rtept")}</rte></gpx>'.encode(),
        f"<gpx>{_POINTS.format('wpt')}<rte/></gpx>".encode(),
    ],
)
def test_tracks_routes_and_waypoints_read_alike(data):
    assert parse_gpx(data, 200) == [("Route 1", [[9, 47.2], [9.1, 47.3]])]


def test_a_long_track_keeps_its_corner_and_its_ends():
    places = [(9 + min(n, 700) * 1e-5, 47 + max(n - 700, 0) * 1e-5) for n in range(1500)]
    assert parse_gpx(format_gpx("", places), 200)[0][1] == pytest.approx(np.array(places)[[0, 700, -1]])


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "is empty"),
        (_TRACK[:60], "not valid XML"),
        ("<kml/>", "is not GPX"),
        ("<gpx/>", "has no route"),
        (_TRACK.replace("47.3", "147.3"), "not on the Earth"),
        (_TRACK.replace("47.3", "nan"), "not on the Earth"),
        (_TRACK.replace('lon="9"', ""), "without a lat and a lon"),
        (f"<gpx>{_TRACK[5:-6] * 51}</gpx>", "over 50 routes"),
    ],
)
def test_a_bad_file_says_why(text, told):
    with pytest.raises(OverflightError, match=told):
        parse_gpx(text.encode(), 200)
