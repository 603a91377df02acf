"""Measuring and marking, as a phone and a laptop do it."""

import re

import pytest
from playwright.sync_api import expect

from edge.appliance.sites import find_site
from edge.site.markers import markers
from tests.webui.browsing import LAPTOP, assert_usable, on_map

MARKUP = '<img src=x onerror="alert(1)">'


def press(page, name):
    page.locator("#tools").get_by_role("button", name=name, exact=True).click()


def tap(page, right=0, down=0):
    """From the map's centre."""
    box = page.locator("#map").bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down)


def await_tools(page):
    on_map(page, "new Promise(done => setInterval(() => map.getSource('sketch') && done(), 50))")


def test_a_viewer_measures_by_touch_and_by_keyboard(browser, mapped):
    browser.expect_refusals(422)
    page = browser.open(f"/sites/{mapped}/view", role="viewer")
    await_tools(page)
    page.wait_for_selector(".grid-labels span:text-matches('^[0-9]+ E$'):visible")
    tap(page)
    expect(page.locator("#place-height")).to_have_text(re.compile(r"\d m"))
    tapped, middle = (page.locator(each).text_content().split() for each in ("#place-grid", ".read-out strong"))
    assert tapped[:2] == middle[:2]
    assert [int(each) for each in tapped[2:4]] == pytest.approx([int(each) for each in middle[2:4]], abs=3)
    expect(page.locator("#place-mark")).to_have_count(0)
    press(page, "Close")
    press(page, "Grid")
    expect(page.locator(".grid-labels span:visible")).to_have_count(0)

    press(page, "Area")
    for corner in [(-50, -40), (50, -40), (-50, 40), (50, 40)]:
        tap(page, *corner)
    expect(page.locator("#measure-hint")).to_contain_text("crosses itself")
    press(page, "Undo")
    expect(page.locator("#area-above")).to_have_text(re.compile(r"\d m³"))
    expect(page.locator("#area-figures")).to_be_visible()
    assert_usable(page)
    press(page, "Done")

    press(page, "Distance")
    page.keyboard.press("Enter")
    on_map(page, "void map.panBy([90, 0], { animate: false })")
    page.keyboard.press("Enter")
    page.get_by_label("Bearings in").select_option("mils true")
    expect(page.locator("#line-bearing")).to_have_text("1600 mils T")
    assert page.locator("#map").bounding_box()["height"] > 0.6 * 664
    first, second = (page.get_by_label(f"Point {n}").bounding_box() for n in (1, 2))
    page.mouse.move(second["x"] + 26, second["y"] + 26)
    page.mouse.down()
    page.mouse.move(first["x"] + 26, first["y"] + 126, steps=3)
    page.mouse.up()
    expect(page.locator("#line-bearing")).to_have_text(re.compile(r"(31[89]|32[01])\d mils T"))
    press(page, "Profile")
    expect(page.locator("#line-profile .ground").first).to_be_attached()
    assert_usable(page)
    page.reload()
    expect(page.locator("#bearing-style")).to_have_value("mils true")


@pytest.mark.slow
def test_two_operators_and_a_bad_connection_lose_nothing(browser, appliance, mapped):
    browser.expect_refusals(409, "ERR_FAILED")
    site = find_site(appliance, mapped)
    phone, laptop = browser.open(f"/sites/{mapped}/view"), browser.open(f"/sites/{mapped}/view", LAPTOP)
    await_tools(phone)
    tap(phone)
    press(phone, "Mark")
    phone.get_by_label("Name", exact=True).fill(MARKUP)
    phone.get_by_label("Note", exact=True).fill("Locked")
    phone.route("**/markers/*", lambda route: route.abort(), times=1)
    press(phone, "Save")
    expect(phone.locator("#editor")).to_contain_text("No contact")
    assert_usable(phone)
    phone.reload()
    expect(phone.get_by_label("Note", exact=True)).to_have_value("Locked")
    press(phone, "Save")

    await_tools(laptop)
    press(laptop, "Markers")
    laptop.locator("#markers-list").get_by_text(MARKUP).click()
    press(laptop, "Edit")
    laptop.get_by_label("Note", exact=True).fill("Open")
    press(phone, "Markers")
    assert_usable(phone)
    phone.locator("#markers-list button").click()
    press(phone, "Edit")
    phone.get_by_label("Note", exact=True).fill("Mined")
    press(phone, "blue square")
    press(phone, "Save")
    expect(phone.locator("#editor")).to_be_hidden()
    press(laptop, "Save")
    expect(laptop.locator("#editor")).to_contain_text("Someone else has just changed the note")
    press(laptop, "Save")
    expect(laptop.locator("#editor")).to_be_hidden()
    assert [(each["name"], each["note"], each["colour"]) for each in markers(site)] == [(MARKUP, "Mined\nOpen", "blue")]

    press(phone, "Markers")
    phone.locator("#markers-list button").click()
    press(phone, "Delete")
    phone.locator("#confirm .danger").click()
    press(laptop, "Markers")
    expect(laptop.locator("#markers-none")).to_be_visible()
