"""The routes behind the View screen."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import morecantile
import numpy as np
import pytest
from PIL import Image

from edge.appliance.sites import create_site
from edge.site.folder import Site
from edge.site.surface import Lookout, heights_at
from edge.site.surveys import start_survey
from mission.formats.plans import write_plan
from mission.plan import Region
from mission.planning.equipment import find_camera
from mission.planning.planner import make_plan
from mission.planning.request import PlanRequest
from tests.surveys import CAPTURES, SURVEY, run_map
from tests.webui.revisit import MOUND, PIT

API, PAGES = "/api/sites/farm", "/sites/farm"
TILES = morecantile.tms.get("WebMercatorQuad")
LAYERS = ["ortho", "hillshade", "elevation", "slope", "coverage", "terrain"]


@pytest.fixture
def farm(appliance, mapped):
    return Site(appliance.sites / mapped)


def change(site, statement, *values):
    with closing(sqlite3.connect(site.database)) as db, db:
        db.execute(statement, values)


def tile_url(layer, xy=(0, 0), zoom=20, query=""):
    tile = TILES.tile(*SURVEY.frame.lon_lat(xy), zoom)
    return f"{PAGES}/tiles/{layer}/{tile.z}/{tile.x}/{tile.y}{query}"


def pixels(response):
    assert response.status_code == 200
    return np.asarray(Image.open(io.BytesIO(response.data)).convert("RGBA"), float)


def colour_at(client, layer, xy, query=""):
    lon_lat = SURVEY.frame.lon_lat(xy)
    within = TILES.tile(*lon_lat, 20)
    west, south, east, north = TILES.bounds(within)
    column, row = (256 * (lon_lat - (west, north)) / (east - west, south - north)).astype(int)
    return pixels(client.get(tile_url(layer, xy, query=query)))[row, column]


def key_at(client, layer, xy, query=""):
    """The label in the legend of the colour at a place, or beside it if a stripe lies there."""
    keys = client.get(f"{API}/layers/{layer}{query}").json["legend"]["keys"]
    labels = {tuple(bytes.fromhex(key["colour"][1:])): key["label"] for key in keys}
    found = (labels.get(tuple(colour_at(client, layer, np.add(xy, (step, 0)), query))) for step in (0, 0.4, 0.8))
    return next(filter(None, found), None)


def test_state(client, farm):
    state = client.get(f"{API}/map").json
    assert (state["finished"], state["running"], state["report"]["registered"]) == (True, False, 12)
    assert f"within about {state['report']['position_m']} m" in state["report"]["summary"]
    cameras = client.get(f"{API}/cameras").json
    assert [row[3] for row in cameras] == ["mapped"] * 12
    west, south, east, north = state["bounds"]
    assert all(west < lon < east and south < lat < north for _, lon, lat, _ in cameras)


def test_the_state_stays_small_with_a_whole_card_waiting(client, farm):
    change(
        farm,
        "WITH RECURSIVE more(n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM more WHERE n < 1599) "
        "INSERT INTO photos (id, survey, name, origin, digest, tags, lon, lat, corners) "
        "SELECT n, 1, n, n, n, tags, lon + (n = 100), lat, ? FROM more, photos WHERE id = 1",
        json.dumps([SURVEY.frame.lon_lat([9, 9]).tolist()] * 4),
    )
    response = client.get(f"{API}/map")
    assert response.json["waiting"]
    assert len(response.data) < 4000
    assert response.json["bounds"][2] - response.json["bounds"][0] < 0.01  # The stray is left out.
    assert len(client.get(f"{API}/cameras").json) == 12 + 1499


@pytest.mark.parametrize("layer", LAYERS)
def test_live_and_finished_tiles_agree_and_outlive_the_cache(client, farm, layer):
    finished = pixels(client.get(url := tile_url(layer, (20, 20), 19)))
    assert finished[..., :3].std(axis=(0, 1)).max() > 5
    change(farm, "UPDATE surveys SET finished = 0")
    assert np.abs(pixels(client.get(url)) - finished).mean() < 2
    shutil.rmtree(farm.cache)
    for done in (0, 1):
        change(farm, "UPDATE surveys SET finished = ?, revision = revision + 1", done)
        change(farm, "UPDATE blocks SET revision = revision + 1")
        assert np.abs(pixels(client.get(url)) - finished).mean() < 0.1


def test_a_run_after_the_cache_was_deleted_leaves_the_map_on_show(client, farm, clean_photos):
    shutil.rmtree(farm.cache)
    run_map(clean_photos, farm.root)
    assert pixels(client.get(tile_url("ortho")))[..., 3].all()


def test_a_tile_is_sent_again_only_once_it_has_changed(client, farm):
    change(farm, "UPDATE surveys SET finished = 0")
    url = tile_url("ortho", (20, 20), 22)
    known = {"If-None-Match": client.get(url).headers["ETag"]}
    for blocks, status in (("col < -1", 304), ("1", 200)):
        change(farm, f"UPDATE blocks SET revision = revision + 1 WHERE {blocks}")
        change(farm, "UPDATE surveys SET revision = revision + 1")
        assert client.get(url, headers=known).status_code == status


@pytest.mark.parametrize("finished", [0, 1])
def test_tiles_of_every_size_and_place(client, farm, finished):
    change(farm, "UPDATE surveys SET finished = ?", finished)
    for layer in LAYERS:
        for far in ("12/0/0", "10/280/512", "10/1023/1023"):
            assert not pixels(client.get(f"{PAGES}/tiles/{layer}/{far}")).any() or layer == "terrain"
        for zoom in (10, 14, 18, 24):
            assert pixels(client.get(tile_url(layer, zoom=zoom))).any() or zoom < 18


def test_a_layer_says_where_it_is_and_how_fine(client, farm):
    described, pixel_m = client.get(f"{API}/layers/ortho").json, farm.read_report()["ortho_m"]
    assert described["tiles"] == [f"http://localhost{PAGES}/tiles/ortho/{{z}}/{{x}}/{{y}}"]
    west, south, east, north = described["bounds"]
    assert all(west < each.tags.lon < east and south < each.tags.lat < north for each in CAPTURES)
    assert 0.5 < 156543 * np.cos(np.radians(south)) / 2 ** described["maxzoom"] / pixel_m < 1.15


@pytest.mark.parametrize("finished", [0, 1])
def test_heights_are_the_worlds(farm, finished):
    change(farm, "UPDATE surveys SET finished = ?", finished)
    xy = np.random.default_rng(0).uniform(-20, 20, (50, 40, 2))
    lon, lat = np.moveaxis(SURVEY.frame.lon_lat(xy), -1, 0)
    assert np.quantile(np.abs(heights_at(farm, lat, lon) - SURVEY.world.height_m(xy)), 0.95) < 1
    assert np.isnan(heights_at(farm, [0, np.nan, lat[0, 0] + 0.01], [100, 0, lon[0, 0]])).all()


def test_contours_lie_at_their_heights(client, farm):
    lines = client.get(f"{API}/contours").json
    assert 5 <= len({line["properties"]["height_m"] for line in lines["features"]}) <= 21
    misses_m = [
        heights_at(farm, *np.transpose(line["geometry"]["coordinates"])[::-1]) - line["properties"]["height_m"]
        for line in lines["features"]
    ]
    assert np.nanmedian(np.abs(np.concatenate(misses_m))) < lines["interval_m"] / 4


def test_coverage_counts_photos_and_marks_what_the_plan_still_lacks(client, farm):
    assert client.get(f"{API}/layers/coverage").json["legend"]["note"] == "No holes."
    assert [key_at(client, "coverage", xy) for xy in ((0, 0), (-50, -38), (100, 0))] == ["5+", "1 photo", None]
    ring = SURVEY.frame.lon_lat([(0, -20), (120, -20), (120, 20), (0, 20)])[:, ::-1].tolist()
    plan = make_plan(PlanRequest((Region(tuple(map(tuple, ring))),), find_camera("simulator"), passes=("nadir",)))
    write_plan(plan, farm.plan)
    assert key_at(client, "coverage", (100, 0)) == "Hole"
    note = client.get(f"{API}/layers/coverage").json["legend"]["note"]
    assert 42 < int(note.split("%")[0].split()[-1]) < 55, note
    write_plan(replace(plan, area=(Region(((0, 100), (0, 100.01), (0.01, 100))),)), farm.plan)
    assert client.get(f"{API}/layers/coverage").json["legend"]["note"] == "No holes."
    farm.plan.write_text("{")
    assert client.get(f"{API}/layers/coverage").json["legend"]["note"] == "No holes."


def test_the_source_photos_of_a_point_show_the_same_ground(client, farm):
    xy = np.array([6.0, -4.0])
    lon, lat = SURVEY.frame.lon_lat(xy)
    found = client.get(f"{API}/sightings?lat={lat}&lon={lon}").json
    point = np.append(xy, SURVEY.world.height_m(xy[None]))
    truth = {each.name: SURVEY.camera.project(each.pose.to_camera(point)) / SURVEY.camera.size for each in CAPTURES}
    inside = {name for name, at in truth.items() if 0.03 < at.min() < at.max() < 0.97}
    assert inside <= {seen["name"] for seen in found["photos"]}
    assert all(np.abs(truth[seen["name"]] - (seen["x"], seen["y"])).max() < 0.03 for seen in found["photos"])
    assert found["photos"][0]["tilt_deg"] < found["photos"][-1]["tilt_deg"]
    middles = [
        pixels(client.get("{}/photos/{photo}/crop?x={x}&y={y}&turn_deg={turn_deg}".format(PAGES, **seen)))
        for seen in found["photos"][:4]
    ]
    assert len({round(seen["turn_deg"] / 180) % 2 for seen in found["photos"][:4]}) == 2  # Flown both ways.
    coarse = [each[150:330, 150:330, 1].reshape(15, 12, 15, 12).mean(axis=(1, 3)).ravel() for each in middles]
    assert np.corrcoef(coarse).min() > 0.7
    assert client.get(f"{API}/sightings?lat=0&lon=100").json["photos"] == []
    assert client.get(f"{API}/sightings?lat={lat + 0.01}&lon={lon}").json["photos"] == []


def test_what_changed_between_two_surveys(client, revisited):
    shutil.rmtree(revisited.cache)
    assert [each["survey"] for each in client.get(f"{API}/map").json["earlier"]] == [1]
    drift = np.array([2.5, -1.5])
    found = [key_at(client, "change", drift + xy, "?survey=1") for xy in (MOUND, PIT, (0, -20), (15, 20))]
    assert found == ["2+ m higher", "2+ m lower", "Same", "Same"]
    words = client.get(f"{API}/layers/change?survey=1").json["legend"]["note"].split()
    assert (words[-5], words[-1]) == ("south-east", "up.")
    assert (float(words[-7]), float(words[-3])) == pytest.approx((np.hypot(*drift), 6), abs=0.4)
    newest, earlier = (pixels(client.get(tile_url(name, (0, -25), 21, "?survey=1"))) for name in ("ortho", "earlier"))
    assert np.corrcoef(newest[..., 1].ravel(), earlier[..., 1].ravel())[0, 1] > 0.9


def test_a_new_survey_starts_empty_and_the_old_one_can_still_be_seen(client, farm):
    before = client.get(tile_url("ortho"))
    start_survey(farm)
    after = client.get(tile_url("ortho"), headers={"If-None-Match": before.headers["ETag"]})
    assert not pixels(after).any()
    assert np.abs(pixels(client.get(tile_url("earlier", query="?survey=1"))) - pixels(before)).mean() < 1
    assert client.get(f"{API}/layers/change?survey=1").json["legend"] is None
    assert client.get(f"{API}/layers/earlier?survey=7").json["bounds"] == [0, 0, 0, 0]


def test_what_is_not_there_or_makes_no_sense(client, farm):
    (farm.photos / CAPTURES[1].name).unlink()
    (farm.photos / CAPTURES[2].name).write_bytes(b"not a photo")
    absent = ["tiles/ortho/99/0/0", "tiles/ortho/12/9999/0", "tiles/x/12/0/0", "products/..%2Fsite.db", "photos/2"]
    for path in (*absent, *(f"photos/{photo}/preview" for photo in (2, 3, 99))):
        assert client.get(f"{PAGES}/{path}").status_code == 404, path
    senseless = ["layers/change", "layers/change?survey=-1", "sightings?lat=nan&lon=0", "sightings?lat=91&lon=0"]
    for url in (*(f"{API}/{path}" for path in senseless), f"{PAGES}/photos/1/crop?x=2&y=0"):
        assert client.get(url).status_code == 400, url


def test_damaged_products_give_way_to_the_blocks(client, farm):
    (farm.products / "dsm.tif").write_bytes(b"II*\0")
    assert pixels(client.get(tile_url("elevation")))[..., 3].all()


def test_downloads_and_previews(client, farm):
    assert client.get(f"{PAGES}/products/cameras.csv").data == (farm.products / "cameras.csv").read_bytes()
    assert client.get(f"{PAGES}/photos/1").data == (farm.photos / CAPTURES[0].name).read_bytes()
    assert pixels(client.get(f"{PAGES}/photos/1/preview")).shape == (360, 480, 4)


@pytest.mark.parametrize("migrated", [False, True])
def test_a_site_with_no_map(client, appliance, migrated):
    if migrated:
        create_site(appliance, "Farm")
    else:  # Its mapper has only just started.
        (appliance.sites / "farm").mkdir()
        Site(appliance.sites / "farm").database.touch()
    state = client.get(f"{API}/map").json
    assert (state["waiting"], state["bounds"], state["finished"]) == ([], None, False)
    assert all(client.get(f"{API}/layers/{layer}").json["bounds"] == [0, 0, 0, 0] for layer in LAYERS)
    assert client.get(f"{API}/contours").json["features"] == []
    assert client.get(f"{API}/sightings?lat=47&lon=8").json["count"] == 0


def test_a_crowd_sees_a_growing_map_change_only_now_and_then(appliance, mapped, monkeypatch):
    site = Site(appliance.sites / mapped)
    with closing(sqlite3.connect(site.database, isolation_level=None)) as db:
        db.execute("UPDATE surveys SET finished = 0")
        monkeypatch.setattr(Site, "is_being_mapped", lambda _: True)
        watcher = Lookout(site)
        first = watcher.surface()
        db.execute("UPDATE surveys SET revision = revision + 1")
        assert watcher.surface() is not first
        held = [watcher.surface() for _ in range(200)][-1]
        db.execute("UPDATE surveys SET revision = revision + 1")
        assert watcher.surface() is held
        monkeypatch.setattr("edge.site.surface._HELD_S", 0)
        assert watcher.surface() is not held
