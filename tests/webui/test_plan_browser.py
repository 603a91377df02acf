import json
from contextlib import closing
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect
from pytest import approx

from edge.appliance.sites import create_site, find_site
from mission.formats.plans import read_plan
from tests.surveys import wait_for
from tests.webui.browsing import LAPTOP, PHONE, assert_usable, on_map
from tests.webui.drawing import drag, draw_area, draw_outline, tap_map
from tests.webui.mapfiles import geotiff, lon_lat, quarters


@pytest.fixture
def farm(appliance):
    return find_site(appliance, create_site(appliance, "Farm"))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def another_operator(browser, method, draft=None):
    with closing(HTTPConnection("127.0.0.1", browser.server.port)) as connection:
        connection.request(method, "/api/sites/farm/plan", draft and json.dumps(draft), {"X-Overflight": "1"})
        return json.load(connection.getresponse())


@pytest.mark.slow
def test_a_phone_draws_drags_and_goes_on_to_fly(browser, farm):
    page = browser.open("/sites/farm/plan")
    page.route("**/api/aircraft/locate", lambda route: route.fulfill(json={"lat": 47.2, "lon": 9.2}))
    button(page, "Go to the aircraft").tap()
    draw_area(page, [(70, 100), (270, 100), (270, 270), (70, 270)])
    assert page.locator("#map").bounding_box()["height"] > PHONE["height"] / 2
    expect(page.get_by_text("Level ground assumed")).to_be_visible()
    assert_usable(page)

    photos = page.locator("#photos")
    expect(page.locator("#ground")).to_contain_text("2.2")  # Hectares, once the fourth corner is planned.
    before = photos.inner_text()
    let_go = drag(page, "Area 1, corner 1", 70, 60, release=False)
    expect(photos).not_to_have_text(before)
    let_go()
    drag(page, "Area 1, corner 1", 170, 20)
    expect(page.get_by_text("The area crosses itself.")).to_be_visible()
    expect(button(page, "Fly")).to_be_disabled()
    assert not farm.plan.exists()
    button(page, "Undo").tap()
    button(page, "Undo").tap()
    expect(photos).to_have_text(before)

    drag(page, "Area 1, add a corner after 3", 0, 30)
    button(page, "Draw").tap()
    button(page, "No-fly zone").tap()
    draw_outline(page, [(90, 130), (140, 130), (110, 170)])
    button(page, "Draw").tap()
    button(page, "Orbit target").tap()
    tap_map(page, 250, 230)
    button(page, "Target 1").tap()
    button(page, "Delete target").tap()

    browser.expect_refusals("ERR_FAILED")
    page.route("**/api/sites/farm/plan", lambda route: route.abort())
    button(page, "Quick look").tap()
    expect(page.get_by_text("Not saved yet.")).to_be_visible()
    expect(button(page, "Fly")).to_be_disabled()
    page.unroute("**/api/sites/farm/plan")
    page.route("**/sites/farm/fly", lambda route: route.fulfill(body="The Fly screen"))
    button(page, "Fly").tap()
    page.wait_for_url("**/fly")
    plan = read_plan(farm.plan)
    assert (plan.home, [design.name for design in plan.passes]) == (approx((47.2, 9.2)), ["nadir"])
    assert (len(plan.area[0].outline), len(plan.fence.keep_out)) == (5, 1)


@pytest.mark.slow
def test_a_laptop_loads_a_map_and_plans_by_keyboard_in_step_with_another_operator(browser, farm, tmp_path):
    browser.expect_refusals(422)
    (wrong := tmp_path / "notes.tif").write_text("not a map")
    page = browser.open("/maps", LAPTOP)
    page.get_by_label("Files to load").set_input_files([wrong, geotiff(tmp_path / "town.tif", quarters(), 2)])
    expect(page.get_by_role("alert").filter(has_text="notes.tif is not a GeoTIFF")).to_be_visible()
    expect(page.locator(".thumbnail img").first).to_be_visible()
    assert_usable(page)

    with page.expect_response(lambda response: "/maps/" in response.url and response.ok):
        page.goto("/sites/farm/plan")
    expect(button(page, "Finish")).to_be_disabled()
    page.emulate_media(reduced_motion="reduce")  # The map then moves at once.
    page.locator("#map canvas").focus()
    for key in (
        "Enter",
        "ArrowRight",
        "Enter",
        "ArrowUp",
        "Enter",
        "Backspace",
        "ArrowDown",
        "ArrowDown",
        "Enter",
        "f",
    ):
        page.keyboard.press(key)
    button(page, "Area 1, corner 1").press("Shift+ArrowLeft")
    button(page, "More").press("Enter")
    page.get_by_role("combobox", name="Aircraft").select_option("dji-mavic-3e")
    page.get_by_label("or GSD").fill("2")
    expect(page.locator("#gsd")).to_have_text("2.0 cm")
    with page.expect_download() as download:
        button(page, "Download .kmz").click()
    assert download.value.suggested_filename == "farm.kmz"
    corners = on_map(page, f"{json.dumps(read_plan(farm.plan).area[0].outline)}.map(at => map.project(at.reverse()))")
    offsets = [corner[axis] - corners[1][axis] for corner in corners for axis in "xy"]
    assert offsets == approx([-140, 0, 0, 0, 0, 100], abs=1)
    button(page, "Night theme").click()
    assert_usable(page)

    (zone := tmp_path / "mast.txt").write_text("\n".join(f"{y}, {x}" for x, y in lon_lat((0, 90), (30, 90), (0, 120))))
    button(page, "Draw").click()
    button(page, "No-fly zone").click()
    page.get_by_label("File to import").set_input_files(zone)
    expect(button(page, "No-fly zone 1, corner 3")).to_be_visible()
    with page.expect_download():
        button(page, "KML").click()
    draft = another_operator(browser, "GET")["draft"]
    assert another_operator(browser, "PUT", draft | {"purpose": "3d"})["refusal"] is None
    expect(button(page, "3D rehearsal")).to_have_attribute("aria-pressed", "true")
    assert (len(draft["zones"]), draft["camera"]) == (1, "dji-mavic-3e")

    (west, south), (east, north) = on_map(page, "[0.4, 0.6].map(at => map.unproject([900 * at, 700 * at]).toArray())")
    bow_tie = {"outline": [[west, south], [east, north], [east, south], [west, north]]}
    another_operator(browser, "PUT", draft | {"areas": [bow_tie], "zones": []})
    expect(page.get_by_text("The area crosses itself.")).to_be_visible()
    drawn = "map.queryRenderedFeatures([450, 350], { layers: ['drawn-line'] }).length"
    wait_for(lambda: on_map(page, drawn))
