"""Entering control points and marking them, through the API, against the simulator's truth."""

import io
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from edge.appliance.sites import find_site
from edge.site.control import marks_digest
from edge.site.store import Store
from tests.surveys import SURVEY
from tests.webui import mapfiles
from tests.webui.targets import FAR_AWAY, TARGETS, change_report, gcp_list, true_pixels, typed, unplace


class Screen:
    def __init__(self, client, site_id, site):
        self.client, self.site, self.path = client, site, f"/api/sites/{site_id}/control"

    @property
    def points(self):
        return {point["label"]: point for point in self.client.get(self.path).json["points"]}

    @property
    def advice(self):
        return " ".join(each["text"] for each in self.client.get(self.path).json["advice"])

    @property
    def stored(self):
        with closing(Store(self.site)) as store:
            return store.marks()

    def add(self, text="", **options):
        return self.client.post(f"{self.path}/points", json={"text": text, **options})

    def load(self, text, **query):
        return self.client.post(f"{self.path}/file", data=text, query_string=query)

    def change(self, label, **changes):
        return self.client.patch(f"{self.path}/points", json={"label": label, **changes})

    def photos(self, label, **query):
        found = self.client.get(f"{self.path}/marks", query_string={"label": label, **query}).json
        return found["basis"], {photo["name"]: photo for photo in found["photos"]}

    def mark(self, label, name, pixel):
        photo = self.photos(label, every=True)[1][name]["id"]
        return self.client.put(f"{self.path}/marks", json={"label": label, "photo": photo, "pixel": pixel})

    def mark_truly(self, label, count):
        for name, pixel in list(true_pixels(label).items())[:count]:
            assert self.mark(label, name, pixel).status_code == 200

    def miss_px(self, label):
        """What the guesses rest on, and the worst of them."""
        (basis, photos), truth = self.photos(label), true_pixels(label)
        shared = [name for name in truth if photos.get(name, {}).get("guess")]
        assert len(shared) >= len(truth) - 1 >= 3
        return basis, max(np.linalg.norm(np.subtract(photos[name]["guess"], truth[name])) for name in shared)


@pytest.fixture
def screen(client, appliance, mapped):
    return Screen(client, mapped, find_site(appliance, mapped))


def test_guesses_get_better_with_each_mark_and_carry_to_the_other_points(screen):
    assert screen.add(typed(off_m=(3, -2)), surveyed=True).json["labels"] == list(TARGETS)
    basis, miss_px = screen.miss_px("Gate")
    assert basis == "place"
    assert 10 < miss_px < min(photo["doubt_px"] for photo in screen.photos("Gate")[1].values())
    screen.mark_truly("Gate", 1)
    assert screen.miss_px("Gate") == ("mark", pytest.approx(0, abs=3))
    screen.mark_truly("Gate", 2)
    assert screen.miss_px("Gate") == ("marks", pytest.approx(0, abs=1.5))
    assert screen.miss_px("Post") == ("points", pytest.approx(0, abs=4))
    assert screen.points["Gate"]["offset_m"] == pytest.approx(3.6, abs=0.7)
    assert [mark.pixel for mark in screen.stored] == [tuple(each) for each in true_pixels("Gate").values()][:2]


def test_an_unplaced_site_is_marked_from_a_tap_a_ray_and_two_points(screen):
    unplace(screen.site)
    rows = gcp_list(frame=FAR_AWAY, moved=lambda at: at * 0.4j).splitlines()
    text = "\n".join([rows[0], *{f"{row.split()[-1]} {' '.join(row.split()[:3])}" for row in rows[1:]}])
    assert screen.add(text, surveyed=True).status_code == 200
    basis, photos = screen.photos("Gate")
    assert (basis, len(photos), screen.points["Gate"]["shown_at"]) == (None, 12, None)
    assert "Not placed" in screen.advice

    lon, lat = SURVEY.frame.lon_lat(TARGETS["Gate"])
    basis, photos = screen.photos("Gate", lat=lat, lon=lon)
    assert basis == "tap"
    assert next(iter(photos)) in true_pixels("Gate")

    screen.mark_truly("Gate", 1)
    name, pixel = list(true_pixels("Gate").items())[1]
    ray = np.array(screen.photos("Gate")[1][name]["ray"]) @ [1, 1j]
    along = (complex(*pixel) - ray[0]) / (ray[-1] - ray[0])
    assert 0 < along.real < 1
    assert abs(along.imag * (ray[-1] - ray[0])) < 2
    screen.mark_truly("Gate", 2)
    screen.mark_truly("Mast", 2)
    assert screen.miss_px("Well") == ("points", pytest.approx(0, abs=4))
    assert screen.points["Gate"]["offset_m"] is None


def test_a_mark_on_the_wrong_thing_is_named_at_once(screen):
    screen.load(gcp_list())
    assert "Ready to apply" in screen.advice
    name, (x, y) = next(iter(true_pixels("Post").items()))
    screen.mark("Post", name, [x + 20, y - 20])
    (fault,) = screen.points["Post"]["faults"]
    assert f"{name} disagrees with the others by 28 pixels" in fault
    screen.mark("Post", name, None)
    assert [point["faults"] for point in screen.points.values()] == [[]] * 5


def test_a_mistyped_place_is_outvoted(screen):
    screen.load(gcp_list())
    screen.add(typed(["Well"], off_m=(20, 0)), surveyed=True, replace=True)
    faults = {label: point["faults"] for label, point in screen.points.items() if point["faults"]}
    assert faults == {"Well": ["It is marked 20 m from where the other points put it. Check its place and marks."]}


def test_the_errors_of_a_refinement_are_shown_and_then_go_stale(screen):
    screen.load(gcp_list())
    name = next(iter(true_pixels("Gate")))
    change_report(
        screen.site,
        marks_digest=marks_digest(screen.stored),
        control=[{"name": "Gate", "error_m": [0.01, 0.02, None], "marks": 4}],
        wrong_marks=[{"name": "Gate", "photo": name, "reason": "it is 9 pixels off"}],
    )
    assert screen.client.get(screen.path).json["applied"]
    assert screen.points["Gate"]["error_m"] == [0.01, 0.02, None]
    assert screen.points["Gate"]["faults"] == [f"The mark in {name} was left out: it is 9 pixels off."]
    screen.change("Post", check=True)
    assert not screen.client.get(screen.path).json["applied"]
    assert "at the last Apply" in screen.photos("Gate")[1][name]["fault"]


def test_swapped_axes_are_refused_by_the_photos_gps(screen):
    swapped = "\n".join(f"{label} {lon} {lat}" for label, lat, lon, _ in map(str.split, typed().splitlines()))
    assert "Latitude and longitude are swapped" in screen.add(swapped).json["error"]
    assert screen.points == {}


def test_mirrored_points_are_named_on_an_unplaced_site(screen):
    unplace(screen.site)
    screen.load(gcp_list(frame=FAR_AWAY, moved=lambda at: 1j * at.conjugate()))
    assert "axes are swapped" in screen.advice
    assert "Ready" not in screen.advice


def test_nothing_is_replaced_unasked_and_a_renamed_point_keeps_its_marks(screen):
    screen.load(gcp_list())
    before = screen.stored
    assert screen.load(gcp_list()).status_code == 200
    assert screen.add(typed(["Gate"], off_m=(1, 0))).status_code == 409
    assert screen.change("Gate", name="Well").status_code == 422
    assert screen.change("Gate", name="Yett", height="tall").status_code == 422
    assert screen.mark("Gate", before[0].photo, [9999, 1]).status_code == 422
    assert screen.stored == before
    screen.change("Gate", name="Tor #1, Süd", height="100 ft")
    assert [screen.points["Tor #1, Süd"][key] for key in ("alt_m", "marks")] == [30.48, len(true_pixels("Gate"))]
    screen.client.delete(f"{screen.path}/points", query_string={"label": "Tor #1, Süd"})
    assert screen.stored == [mark for mark in before if mark.label != "Gate"]


def test_a_saved_list_loads_as_it_was(screen, mapped):
    screen.add(typed(["Gate"]).replace("Gate", "Old gate"), check=True)
    for name, pixel in true_pixels("Gate").items():
        screen.mark("Old gate", name, pixel)
    before = screen.points["Old gate"]
    assert screen.load(screen.client.get(f"/sites/{mapped}/gcp_list.txt").text, replace="true").status_code == 200
    after = screen.points["Old gate"]
    assert after["source"] == "file"
    for key in ("lat", "lon", "alt_m", "check", "marks", "sigmas_m"):
        assert after[key] == pytest.approx(before[key], abs=1e-8 if key in ("lat", "lon") else 1e-3)


@pytest.mark.usefixtures("one_cutter")
def test_a_point_picked_on_a_basemap_has_the_dem_s_height(screen, tmp_path):
    lon, lat = SURVEY.frame.lon_lat([12, 5])
    picked = {"lat": lat, "lon": lon}
    assert "No basemap" in screen.add(picked=picked).json["error"]
    mapfiles.load(screen.client, mapfiles.geotiff(tmp_path / "air.tif", mapfiles.quarters(), 1, frame=SURVEY.frame))
    mapfiles.load(screen.client, mapfiles.slope(tmp_path / "dem.tif", 30, frame=SURVEY.frame))
    assert screen.add(picked=picked).json == {"labels": ["P1"]}
    assert screen.points["P1"]["alt_m"] == pytest.approx(501.2, abs=0.01)
    assert screen.points["P1"]["sigmas_m"] == pytest.approx([1, 5], rel=0.05)


def test_a_tile_is_that_part_of_the_photo(screen, mapped):
    screen.add(typed(["Gate"]))
    name, photo = next(iter(screen.photos("Gate")[1].items()))
    tiles = f"/sites/{mapped}/photos/{photo['id']}/tiles"
    tile = np.array(Image.open(io.BytesIO(screen.client.get(f"{tiles}/0/0").data)), int)
    assert np.abs(tile - np.array(Image.open(screen.site.photos / name))[:512, :512]).mean() < 3
    assert screen.client.get(f"{tiles}/1/0").status_code == 404


def test_points_may_be_entered_before_there_are_photos(client, appliance):
    site_id = client.post("/api/sites", json={}).json["id"]
    screen = Screen(client, site_id, find_site(appliance, site_id))
    assert screen.load(gcp_list()).status_code == 200
    assert "once the photos are mapped" in screen.advice
    assert screen.photos("Gate") == (None, {})
