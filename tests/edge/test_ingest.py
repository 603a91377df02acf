import json
import time

import numpy as np
import pytest

from edge.ingest.geo import GeoOverrides
from edge.ingest.screening import on_the_ground
from edge.ingest.source import Source
from edge.mapper.placeholders import placeholder
from edge.site.store import Photo
from processing.errors import OverflightError
from processing.photos.tags import Tags
from tests.surveys import CAPTURES, SURVEY


def photo(origin, number=1, **tags):
    return Photo(number, origin, origin, origin, Tags(400, 300, **tags), None, None)


def test_a_replay_hands_out_photos_in_the_order_taken_at_its_pace(photos, monkeypatch):
    (photos / CAPTURES[1].name).rename(photos / "A.JPG")
    now = 100.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    source, taken = Source(photos, (), pace_s=2.5), []
    while now < 106:
        if arrival := source.take():
            taken.append((arrival.path.name, now))
        now += 0.5
    assert taken == [("SIM_0001.JPG", 100), ("A.JPG", 102.5), ("SIM_0003.JPG", 105)]


def test_rows_find_their_photos_by_folder(tmp_path):
    (tmp_path / "geo.txt").write_text("WGS84\n100MEDIA\\a.jpg 1 2\nDCIM/101MEDIA/A 3 4\nb.jpg 5 6")
    geo = GeoOverrides(tmp_path / "geo.txt")
    photos = [photo(origin) for origin in ("DCIM/100MEDIA/A.JPG", "101MEDIA/A.JPG", "x/B.JPG", "y/B.JPG")]
    assert [geo.applied_to(each).tags.lon for each in photos[:2]] == [1, 3]
    assert list(geo.warnings(photos)) == ["Line 4 of geo.txt fits x/B.JPG and y/B.JPG. Put the folder before the name."]


def test_two_positions_for_one_photo_are_refused(tmp_path):
    (tmp_path / "geo.txt").write_text("WGS84\na.jpg 1 2\nA.JPG 3 4")
    with pytest.raises(OverflightError, match="Lines 2 and 3"):
        GeoOverrides(tmp_path / "geo.txt")


def test_a_survey_at_the_height_of_a_hilltop_launch_is_not_on_the_ground():
    first, moved, still = (
        photo("a", n, lat=47 + north, lon=8.0, above_launch_m=0.5) for n, north in ((1, 0), (2, 2e-4), (2, 0))
    )
    assert not on_the_ground(moved, [first, moved])
    assert on_the_ground(still, [first, still])


def test_a_placeholder_lies_about_where_the_photo_does():
    capture = CAPTURES[5]
    lon, lat = np.array(json.loads(placeholder(capture.tags, None, SURVEY.height_m)["corners"])).T
    truth = SURVEY.world.cast(capture.pose.centre, SURVEY.camera.outline_rays[::2] @ capture.pose.rotation)
    assert np.linalg.norm(SURVEY.frame.xy(lat, lon) - truth, axis=1).max() < 8
