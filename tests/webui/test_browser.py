"""The View screen in a browser."""

import io
import shutil
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from edge.appliance.sites import create_site
from edge.site.folder import Site
from edge.site.markers import save_marker
from tests.surveys import CAPTURES, OVERFLIGHT, wait_for
from tests.webui.browsing import LAPTOP, assert_usable, on_map

MARKUP = "<img src=x onerror=alert(1)>.jpg"
AGES = """async () => {
  const { ageOf } = await import("/static/view/age.js");
  const now = new Date("2026-06-01T12:00"), hourAgo = now / 1000 - 3600;
  return [
    { taken: "2026-06-01T09:30", written_s: hourAgo },
    { taken: "2026-06-01T09:30", written_s: 500 },
    { taken: "2026-06-01T16:00", written_s: hourAgo },
    { taken: "2000-01-01T00:10", written_s: hourAgo },
    { taken: null, written_s: 500, changed_s: 400 },
    { taken: "2031-01-01T00:00", written_s: 500 },
    { taken: null, written_s: hourAgo + 1e8 },
  ].map((state) => ageOf({ finished: true, ...state }, 1000, +now));
}"""


def picture(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot(clip=page.locator("#map").bounding_box()))), int)


def ground_share(page):
    """How much of the map shows green or brown ground, rather than the blue-grey background."""
    pixels = picture(page)
    return (pixels[..., 0] > pixels[..., 2] + 8).mean()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.slow
def test_the_map_grows_on_a_phone(browser, appliance, photos, tmp_path):
    site, inbox = appliance.sites / create_site(appliance, "Farm"), tmp_path / "inbox"
    inbox.mkdir()
    page = browser.open("/sites/farm/view")
    expect(page.get_by_role("link", name="Plan a flight")).to_be_visible()
    assert_usable(page)
    gate = {"kind": "point", "points": [[9.2, 47.2]], "name": "Gate", "note": "", "colour": "red"}
    save_marker(Site(site), "gate", 0, gate)
    press(page, "Markers")
    expect(page.locator("#markers-list")).to_contain_text("Gate")
    wait_for(lambda: on_map(page, "map.queryRenderedFeatures({ layers: ['markers-symbols'] }).length"))
    press(page, "Close")
    expect(page.get_by_role("link", name="Plan a flight")).to_be_in_viewport()
    assert page.locator("#empty").bounding_box()["y"] > page.locator("#map").bounding_box()["height"]
    assert_usable(page)
    assert page.evaluate(AGES) == [
        *["Flown 2 h 30 min ago"] * 2,
        *["Mapped 60 min ago"] * 2,
        "Mapped 10 min ago",
        *["Age unknown"] * 2,
    ]
    with subprocess.Popen([OVERFLIGHT, "map", inbox, "--out", site, "--quality", "live", "--watch"]) as mapper:
        try:
            expect(page.locator("#empty-title")).to_have_text("Waiting for photos")
            shutil.copy(photos / CAPTURES[0].name, inbox)
            wait_for(lambda: ground_share(page) > 0.1)
            expect(page.locator("#counts")).to_contain_text("0 of 1 photo")  # So what shows is the placeholder.

            for capture in CAPTURES[1:4]:
                shutil.copy(photos / capture.name, inbox)
            expect(page.locator("#status")).to_contain_text("Flown")
            on_map(page, "void map.zoomTo(map.getZoom() - 1, { duration: 0 }, { originalEvent: true })")
            wait_for(lambda: on_map(page, "map.areTilesLoaded()") and 0.02 < ground_share(page) < 0.3)
            one_line = ground_share(page)

            for capture in CAPTURES[4:8]:
                shutil.copy(photos / capture.name, inbox)
            (inbox / MARKUP).touch()
            mapper.send_signal(signal.SIGINT)
            mapper.wait()
        finally:
            mapper.kill()
    wait_for(lambda: ground_share(page) > 1.2 * one_line)
    assert page.locator("#map").bounding_box()["height"] > 0.66 * page.viewport_size["height"]
    page.click("#status")
    page.get_by_text("1 photo skipped").click()
    expect(page.locator("#skipped li")).to_have_text(f"{MARKUP}: the file is empty")
    assert_usable(page)
    press(page, "Close")
    press(page, "Layers")
    press(page, "Coverage")
    expect(page.locator("#legend")).to_contain_text("No holes.")
    assert_usable(page)


@pytest.mark.slow
def test_layers_source_photos_and_two_surveys_on_a_laptop(browser, revisited):
    page = browser.open("/sites/farm/view", LAPTOP, "viewer")
    expect(page.locator("#counts")).to_contain_text("Good · within")
    press(page, "Contours")
    press(page, "Cameras")
    for layer in ("contour-labels", "cameras"):
        wait_for(lambda layer=layer: on_map(page, f"map.queryRenderedFeatures({{ layers: ['{layer}'] }}).length"))
    press(page, "Contours")

    press(page, "Change")
    press(page, "Swipe")
    expect(page.locator("#legend")).to_contain_text("GPS offset taken out")

    def mound_shows():
        pixels = picture(page)[150:]
        return ((pixels[..., :2].min(axis=-1) > 220) & (pixels[..., 2] < 150)).sum() > 500

    for key, share, shows in (("Home", "0", True), ("End", "100", False)):
        page.get_by_role("slider").press(key)
        expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", share)
        wait_for(lambda shows=shows: mound_shows() == shows)
    page.get_by_role("slider").drag_to(page.locator(".stage"), target_position={"x": 246, "y": 400})
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "25")
    assert_usable(page)

    page.locator("#map canvas").press("Enter")
    press(page, "Photos")
    page.locator("#crops button").first.click()
    wait_for(lambda: page.locator("#whole-picture").evaluate("image => image.naturalWidth") == 480)
    assert_usable(page)
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")

    press(page, "3D")
    expect(page.get_by_role("slider")).to_be_hidden()
    wait_for(
        lambda: on_map(page, "map.getPitch() > 50 && !map.isMoving() && !!map.queryTerrainElevation(map.getCenter())")
    )
    on_map(page, "void map.setBearing(70)")
    press(page, "North up")
    wait_for(lambda: on_map(page, "map.getBearing() === 0"))
