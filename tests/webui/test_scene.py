"""The clean scene's job, routes and screens."""

import json
import shutil

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from edge.appliance.sites import find_site
from edge.jobs.due import NO_REFINE
from edge.jobs.table import read_jobs
from edge.jobs.unasked import follow_model
from edge.site.folder import SCENE_PRODUCTS
from mission.formats.plans import read_plan
from mission.planning.estimate import photo_places
from tests.hamlet import FRAME, GABLED
from tests.webui.browsing import LAPTOP, assert_usable, on_map, wait_on
from tests.webui.sending import run_next_job

API = "/api/sites/hamlet"
ROUND_THE_HOUSE = FRAME.lon_lat(shapely.box(-10, -9, 10, 9).exterior.coords[:-1]).tolist()


@pytest.fixture
def hamlet(appliance, hamlet_site):
    return find_site(appliance, shutil.copytree(hamlet_site, appliance.sites / "hamlet").name)


@pytest.fixture
def poorly_seen(appliance, mapped, hamlet_site):
    """The farm, with the hamlet's scene laid over it and the walls of its second building unseen."""
    products = find_site(appliance, mapped).products
    for name in set(SCENE_PRODUCTS) - {"assets"}:
        shutil.copy(hamlet_site / "products" / name, products)
    layer = json.loads((products / "buildings.geojson").read_text())
    layer["features"][1]["properties"] |= {"walls_seen": 0.1, "poorly_seen": True}
    (products / "buildings.geojson").write_text(json.dumps(layer))
    return find_site(appliance, mapped)


def tap_ground(page, xy):
    x, y = on_map(page, f"(({{ x, y }}) => [x, y])(map.project({FRAME.lon_lat(xy).tolist()}))")
    page.locator("#map").click(position={"x": x, "y": y})


def show_classes(page):
    if page.viewport_size != LAPTOP:
        page.get_by_role("button", name="Layers").click()
    page.get_by_role("button", name="Classes").click()
    wait_on(page, "#map", "({ map }) => map?.queryRenderedFeatures({ layers: ['scene-roofs'] }).length")


def test_a_repaint_rebuilds_the_scene_by_one_job(client, appliance, hamlet):
    before = client.get(f"{API}/map").json["scene"]
    jobs = {
        client.put(f"{API}/repaints/{name}", json={"paint": "ground", "points": ROUND_THE_HOUSE}).json["job"]
        for name in ("a", "b", "a")
    }
    assert (len(jobs), [each["id"] for each in client.get(f"{API}/repaints").json["repaints"]]) == (1, ["b", "a"])
    assert run_next_job(appliance).message == "The scene is ready."
    after = client.get(f"{API}/map").json["scene"]
    assert (before["buildings"], after["buildings"], before["version"] != after["version"]) == (2, 1, True)


@pytest.mark.parametrize(
    "repaint",
    [
        {"paint": "lava", "points": ROUND_THE_HOUSE},
        {"paint": "road", "points": ROUND_THE_HOUSE[:2]},
        {"paint": "road", "points": [ROUND_THE_HOUSE[index] for index in (0, 2, 1, 3)]},
    ],
)
def test_a_bad_repaint_is_refused(client, hamlet, repaint):
    assert client.put(f"{API}/repaints/a", json=repaint).status_code in (400, 422)
    assert client.get(f"{API}/repaints").json == {"repaints": []}


def test_a_scene_follows_the_model_unless_that_is_switched_off(appliance, mapped, monkeypatch):
    follow_model(appliance, mapped)
    assert not read_jobs(appliance, "kind = 'scene'")
    monkeypatch.delenv(NO_REFINE)
    follow_model(appliance, mapped)
    assert [job.state for job in read_jobs(appliance, "kind = 'scene'")] == ["queued"]


def test_a_cloud_s_site_says_what_it_cannot_do(client, hamlet):
    assert [site["state"] for site in client.get("/api/sites").json["sites"]] == ["mapped"]
    assert client.get(f"{API}/gaps").json["outlines"] == []
    assert "photos" in client.post(f"{API}/jobs", json={"kind": "model"}).json["error"]
    assert "photos" in client.post(f"{API}/buildings/1/orbit").json["error"]
    assert "no such building" in client.post(f"{API}/buildings/3/orbit").json["error"]


@pytest.mark.slow
def test_an_operator_repaints_a_house_away_and_sees_the_scene(browser, hamlet):
    page = browser.open("/sites/hamlet/view", LAPTOP)
    show_classes(page)
    tap_ground(page, (0, 0))
    expect(page.locator("#building-about")).to_contain_text("pitched roof")
    expect(page.locator("#orbit-building")).to_be_hidden()
    assert_usable(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Repaint").click()
    for corner in ((-10, -9), (10, -9), (10, 9), (-10, 9)):
        tap_ground(page, corner)
    assert_usable(page)
    page.locator("[data-paint=ground]").click()
    expect(page.locator("#repaint-hint")).to_contain_text("1 repaint kept")
    expect(page.locator("#scene-about")).to_contain_text("has 1 building and 3 trees")
    page.goto("/sites/hamlet/model")
    wait_on(page, "#scene", "({ viewer }) => viewer?.tiles?.busy === false")
    assert page.locator("#scene").evaluate("({ viewer }) => viewer.tiles.box.max.y") == pytest.approx(414, abs=1)


@pytest.mark.slow
def test_one_tap_plans_an_orbit_round_a_poorly_seen_building(browser, poorly_seen):
    page = browser.open("/sites/farm/view")
    show_classes(page)
    tap_ground(page, (0, 0))
    expect(page.locator("#building-seen")).to_have_text("10%")
    assert_usable(page)
    page.get_by_role("button", name="Fly round it").tap()
    page.wait_for_url("**/fly")
    plan = read_plan(poorly_seen.plan)
    xy = np.array([FRAME.xy(at.lat, at.lon) for sortie in plan.sorties for at in photo_places(plan, sortie)])
    assert shapely.multipoints(xy).convex_hull.contains(GABLED.buffer(5))
    assert np.linalg.norm(xy.mean(axis=0)) < 5
