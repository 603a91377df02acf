import io
import shutil
import sqlite3
from contextlib import closing

import morecantile
import numpy as np
import pytest
from PIL import Image

from edge.site.folder import Site
from tests.surveys import SURVEY, run_map
from webui.app import create_app

TILE = morecantile.tms.get("WebMercatorQuad").tile(*SURVEY.frame.lon_lat([0, 0]), 20)
TILE_URL = f"/tiles/ortho/{TILE.z}/{TILE.x}/{TILE.y}"


@pytest.fixture
def client(clean_map, site):
    shutil.copytree(clean_map.site, site)
    return create_app(Site(site)).test_client()


def change(site, statement):
    with closing(sqlite3.connect(site / "site.db")) as db, db:
        db.execute(statement)


def pixels(response):
    assert response.status_code == 200
    return np.asarray(Image.open(io.BytesIO(response.data)).convert("RGBA"), float)


def test_state(client):
    state = client.get("/api/state").json
    assert (state["finished"], state["running"], state["report"]["registered"]) == (True, False, 12)
    assert [photo["state"] for photo in state["photos"]] == ["mapped"] * 12
    west, south, east, north = state["bounds"]
    assert all(west < photo["lon"] < east and south < photo["lat"] < north for photo in state["photos"])


def test_live_and_finished_tiles_agree_and_outlive_the_cache(client, site):
    finished = pixels(client.get(TILE_URL))
    assert finished[..., :3].std() > 10
    change(site, "UPDATE surveys SET finished = 0")
    live = pixels(client.get(TILE_URL))
    assert np.corrcoef(live[..., 1].ravel(), finished[..., 1].ravel())[0, 1] > 0.97
    shutil.rmtree(site / "cache")
    assert (pixels(client.get(TILE_URL)) == finished).all()


def test_a_run_after_the_cache_was_deleted_leaves_the_map_on_show(client, site, clean_photos):
    shutil.rmtree(site / "cache")
    run_map(clean_photos, site)
    assert pixels(client.get(TILE_URL))[..., 3].all()


def test_a_tile_is_sent_again_only_once_it_has_changed(client, site):
    known = {"If-None-Match": client.get(TILE_URL).headers["ETag"]}
    assert client.get(TILE_URL, headers=known).status_code == 304
    change(site, "UPDATE blocks SET revision = revision + 1")
    assert client.get(TILE_URL, headers=known).status_code == 200


@pytest.mark.parametrize("finished", [0, 1])
def test_tiles_of_every_size_and_place(client, site, finished):
    change(site, f"UPDATE surveys SET finished = {finished}")
    assert not pixels(client.get("/tiles/ortho/12/0/0")).any()
    for zoom in (10, 14, 18, 24):
        tile = morecantile.tms.get("WebMercatorQuad").tile(*SURVEY.frame.lon_lat([0, 0]), zoom)
        assert pixels(client.get(f"/tiles/ortho/{zoom}/{tile.x}/{tile.y}")).any() or zoom == 10


@pytest.mark.parametrize(
    "url", ["/tiles/ortho/99/0/0", "/tiles/ortho/12/9999/0", "/photos/99/preview", "/products/..%2Fsite.db"]
)
def test_what_is_not_there(client, url):
    assert client.get(url).status_code == 404


def test_downloads_and_previews(client, site):
    assert client.get("/products/cameras.csv").data == (site / "products" / "cameras.csv").read_bytes()
    assert pixels(client.get("/photos/1/preview")).shape == (360, 480, 4)


def test_a_site_whose_mapper_has_only_just_started(site):
    site.mkdir()
    (site / "site.db").touch()
    state = create_app(Site(site)).test_client().get("/api/state").json
    assert (state["photos"], state["bounds"], state["finished"]) == ([], None, False)
