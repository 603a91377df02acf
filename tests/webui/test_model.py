"""The finished model's files, and the screens that show it."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from edge.appliance.sites import find_site
from edge.jobs.table import move_job, read_jobs
from edge.site.viewing import SiteView
from tests.webui import modelling
from tests.webui.browsing import assert_usable, on_map, wait_on

TILES = "/sites/farm/products/tiles"


@pytest.fixture
def farm(appliance, mapped):
    return find_site(appliance, mapped)


def test_a_tile_is_kept_only_under_its_model_s_version(client, farm):
    def version():
        return client.get("/api/sites/farm/map").json["model"]["version"]

    assert client.get(f"{TILES}/tileset.json").status_code == 404
    modelling.refine(farm.root, "standard")
    with client.get(f"{TILES}/0.glb?v={(first := version())}") as tile:
        assert (tile.data[:4], tile.cache_control.immutable, tile.cache_control.private) == (b"glTF", True, True)
    with client.get(f"{TILES}/0.glb") as tile:
        assert tile.cache_control.no_cache
    modelling.refine(farm.root, "high")
    assert (version() != first, client.get(f"{TILES}/0.glb?v={first}").status_code) == (True, 404)


def test_a_copied_site_can_neither_run_scripts_nor_give_other_files_away(client, farm):
    modelling.refine(farm.root, "standard")
    (farm.products / "tiles" / "page.html").write_text("<script></script>")
    (farm.products / "tiles" / "linked.glb").symlink_to(farm.database)
    for name in ("../report.json", "..%2F..%2Fsite.db", "page.html", "linked.glb", "absent.glb", "%00.glb"):
        assert client.get(f"{TILES}/{name}").status_code == 404, name
    assert client.get("/sites/farm/products/tiles").status_code == 404
    with client.get("/sites/farm/products/report.html") as report:
        policy = report.content_security_policy
        assert (report.mimetype, policy.default_src, policy.script_src) == ("text/html", "'none'", None)
        assert "attachment" not in report.headers["Content-Disposition"]


def viewer(page, expression):
    return page.locator("#scene").evaluate(f"({{ viewer }}) => {expression}")


def settle(page):
    wait_on(page, "#scene", "({ viewer }) => viewer?.tiles?.busy === false")
    expect(page.locator("#loading")).to_be_hidden()


def spot(page, east_m, north_m):
    """Where a point of the slope is on the page."""
    x, y = modelling.MIDDLE[0] + east_m, modelling.MIDDLE[1] + north_m
    box = page.locator("#scene").bounding_box()
    pixel = viewer(page, f"viewer.pixelOf(viewer.camera.position.clone().set({x}, {modelling.height_m(x)}, {-y}))")
    return box["x"] + pixel[0], box["y"] + pixel[1]


def assert_colours(page):
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    seen = [picture.getpixel(spot(page, 15 * east, 15 * north)) for east, north in modelling.QUARTERS]
    assert np.abs(np.subtract(seen, [modelling.RED, *[modelling.GREEN] * 3])).max() < 12


def touch(page, *strokes):
    """Fingers that move together, each from one point to another."""
    session = page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        points = [dict(zip("xy", np.add(a, share * np.subtract(b, a)).tolist(), strict=True)) for a, b in strokes]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_model_is_ordered_shown_steered_and_read_on_a_phone(browser, appliance, farm):
    with farm.writing():  # So that the job waits.
        page = browser.open("/sites/farm/view")
        page.get_by_role("button", name="Live map").click()
        assert_usable(page)
        page.get_by_role("button", name="Make it at high quality").click()
        expect(page.locator("#model-news")).to_contain_text("at high quality. Waiting for this site's other mapper")
        with appliance.writing() as db:
            move_job(db, read_jobs(appliance)[0].id, ("queued",), "failed", "Too <b>few</b> photos.")
    expect(page.locator("#model-news")).to_contain_text("Too <b>few</b> photos.")
    modelling.refine(farm.root, "standard", placed="unplaced")
    expect(page.get_by_role("link", name="Read the report")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#unplaced")).to_be_visible()
    expect(page.locator(".read-out")).to_be_hidden()
    assert on_map(page, "map.getSource('grid').serialize().data.features") == []

    page.get_by_role("link", name="3D model").click()
    settle(page)
    assert_colours(page)
    assert_usable(page)
    page.touchscreen.tap(*spot(page, 20, 10))
    expect(page.locator("#point-grid")).to_have_text("No grid reference")

    modelling.refine(farm.root, "standard", placed="gps")
    expect(page.locator("#unplaced")).to_be_hidden()
    settle(page)
    page.touchscreen.tap(*spot(page, 20, 10))
    expect(page.locator("#point-height")).to_have_text("502.0 m")
    lat, lon = map(float, re.findall(r"[\d.]+", page.locator("#point-degrees").inner_text()))
    assert SiteView(farm).frame.xy(lat, lon) == pytest.approx([50, -10], abs=0.6)

    before = viewer(page, "viewer.camera.position.y")
    touch(page, ((170, 280), (60, 280)), ((220, 280), (320, 280)))
    touch(page, ((100, 250), (160, 250)))
    assert viewer(page, "viewer.camera.position.y") < before - 20
    assert abs(viewer(page, "viewer.steering.bearing")) > 10
    page.get_by_role("button", name="Whole model").click()

    viewer(page, "viewer.renderer.forceContextLoss()")
    expect(page.get_by_role("button", name="Show it again")).to_be_visible()
    viewer(page, "viewer.renderer.forceContextRestore()")
    expect(page.locator("#lost")).to_be_hidden()
    assert_colours(page)

    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.reload()
    expect(page.locator("#empty-title")).to_have_text("This browser cannot show 3D")
