"""Draw, plan, fly, view and measure, with no terminal."""

import re

import pytest
from playwright.sync_api import expect

from mission.sim.photographer import Photographer
from tests.flights import aircraft_for, box, survey
from tests.webui.browsing import LAPTOP, PHONE, assert_usable, on_map, wait_on
from tests.webui.drawing import tap_map
from tests.webui.flying import hold_to_launch, linked
from tests.webui.journey import draw_a_site, effort

_FLIGHT_MS = 600_000


def view_and_measure(page):
    expect(page.get_by_alt_text("The latest photo")).to_be_visible(timeout=_FLIGHT_MS)
    expect(page.get_by_role("button", name="Return")).to_be_in_viewport()
    page.get_by_role("link", name="View the map").click(timeout=_FLIGHT_MS)
    expect(page.get_by_role("button", name="Distance")).to_be_visible()
    wait_on(page, "#map", "({ map }) => map?.getLayer('ortho')")
    page.get_by_role("button", name="Distance").click()
    size = on_map(page, "[map.resize().getCanvas().clientWidth, map.getCanvas().clientHeight]")
    ends = [[size[0] / 2 + dx, size[1] / 2] for dx in (-40, 40)]
    true_m = on_map(page, f"map.unproject({ends[0]}).distanceTo(map.unproject({ends[1]}))")
    for end in ends:
        tap_map(page, *end)
    expect(page.locator("#line-ground")).to_have_text(re.compile(r"\d m"))
    assert float(page.locator("#line-length").inner_text().split()[0]) == pytest.approx(true_m, rel=0.03)
    assert_usable(page)


def test_from_a_phone_with_an_aircraft(appliance, browser):
    photographer = Photographer(survey(areas=(box(-30, -30, 30, 30),), avoid=()), most_pixels=200_000)
    aircraft = aircraft_for(survey(), expose=photographer.expose, ground=photographer.ground)
    with linked(appliance, aircraft, photos=None):
        page = browser.open("/", PHONE)
        draw_a_site(page, 60)
        page.get_by_role("button", name="Fly", exact=True).click()
        expect(page.get_by_text("Photos come live")).to_be_in_viewport()
        hold_to_launch(page)
        taps, typed = effort(page)
        assert taps <= 8 and not typed
        view_and_measure(page)
        assert not aircraft.armed and not aircraft.crashed


@pytest.mark.slow
def test_from_a_laptop_as_a_dry_run(appliance, browser):
    with linked(appliance, aircraft_for(survey())) as aircraft:
        page = browser.open("/", LAPTOP)
        draw_a_site(page, 50)
        page.get_by_role("button", name="Quick look").click()
        page.get_by_role("button", name="Dry run").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("(dry run)")
        view_and_measure(page)
        page.get_by_role("link", name="Fly", exact=True).click()
        expect(page.get_by_text("For a real flight, go back to Sites")).to_be_in_viewport()
        assert not any(sample.armed for sample in aircraft.track)
