"""Marking control points on a phone."""

import numpy as np
from playwright.sync_api import expect

from edge.appliance.sites import find_site
from edge.control.locating import read_control
from tests.webui.browsing import assert_usable
from tests.webui.targets import true_pixels, typed

MARKUP = "<img src=x>"


def test_a_point_is_typed_marked_and_deleted(browser, mapped):
    site = find_site(browser.server.appliance, mapped)
    page = browser.open(f"/sites/{mapped}/control#add")
    page.locator("#typed").fill(typed(["Post"], off_m=(3, 0)).replace("Post", MARKUP))
    page.locator("#add-typed").click()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("#hint")).to_contain_text("near the ring")
    expect(page.locator("#mark")).to_be_disabled()

    # North is up, so the true place lies left of the cross, by 3 m of the ring's 10. The view is 2.6 radii wide.
    box = page.locator("#photo").bounding_box()
    ring_px = min(box["width"], box["height"]) / 2.6
    page.touchscreen.tap(box["x"] + box["width"] / 2 - 0.3 * ring_px, box["y"] + box["height"] / 2)
    page.locator("#mark").click()
    expect(page.locator("#hint")).to_contain_text("along the line")
    page.locator("#photo").press("Enter")
    expect(page.locator("#standing")).to_contain_text("2 marks")
    marks = read_control(site)[1]
    assert max(np.linalg.norm(np.subtract(mark.pixel, true_pixels("Post")[mark.photo])) for mark in marks) < 6
    assert_usable(page)

    page.locator("#edit").click()
    page.locator("#delete").click()
    page.locator("#confirm .danger").click()
    expect(page.locator("#advice")).to_contain_text("Add at least 3")
    assert read_control(site) == ({}, [])
