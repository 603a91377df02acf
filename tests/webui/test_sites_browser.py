"""The home page and the Photos screen in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.surveys import CAPTURES, wait_for
from tests.webui.browsing import LAPTOP, assert_usable, serving

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.mark.slow
def test_photos_reach_a_map_through_a_reload_and_a_restart(browser, server, appliance, clean_photos):
    def sieve(route):
        if len(pieces) < allowed:
            pieces.append(route.request.url)
            route.continue_()
        else:
            route.abort()

    browser.expect_refusals("net::ERR_")
    files = [clean_photos / CAPTURES[index].name for index in (0, 1, 6, 7)]
    pieces, allowed = [], 1
    page = browser.open("/")
    expect(page.get_by_text("No sites yet")).to_be_visible()
    assert_usable(page)
    page.get_by_role("button", name="From photos").tap()
    expect(page.locator("#no-card")).to_be_visible()
    page.route("**/api/uploads/*", sieve)
    page.on("dialog", lambda leaving: leaving.accept())

    page.evaluate(DROP, ["<i>.png", [1, 2, 3]])
    expect(page.locator("#told")).to_contain_text("<i>.png was left out: not a JPEG")
    page.set_input_files("#files", files)
    expect(page.get_by_text("Sending: 1 of 4")).to_be_visible()
    assert_usable(page)

    page.reload()
    expect(page.get_by_text("3 files have not arrived")).to_be_visible()
    page.set_input_files("#files", files)
    expect(page.get_by_text("Sending: 0 of 3")).to_be_visible()
    server.process.kill()
    server.process.wait()
    with serving(appliance, "--port", str(server.port)):
        allowed = 99
        expect(page.locator("#outcome")).to_contain_text("4 of 4 photos are on the map")
        assert len(pieces) == len(set(pieces)) == 4
        expect(page.get_by_role("link", name="View map")).to_be_in_viewport(ratio=1)
        page.close()


def test_a_site_is_made_in_one_tap_and_others_see_it_renamed_and_deleted(browser, appliance, mapped):
    viewer, page = browser.open("/", role="viewer"), browser.open("/", LAPTOP)
    expect(viewer.get_by_role("link", name=mapped)).to_have_attribute("href", f"/sites/{mapped}/view")
    expect(viewer.locator("main button")).to_have_count(0)

    page.get_by_role("button", name=f"Rename or delete {mapped}").press("Enter")
    page.get_by_label("Name", exact=True).fill("<b>Ridge</b>")
    assert_usable(page)
    page.keyboard.press("Enter")
    expect(viewer.get_by_role("link", name="<b>Ridge</b>")).to_be_visible()
    viewer.locator("#theme").tap()
    assert_usable(viewer)

    page.get_by_role("button", name="Rename or delete").click()
    page.locator("#delete").click()
    expect(page.locator("#confirm")).to_contain_text("12 photos")
    page.locator("#confirm .danger").click()
    expect(viewer.get_by_text("No sites yet")).to_be_visible()
    wait_for(lambda: not any(appliance.sites.iterdir()))

    page.route("**/plan", lambda route: route.fulfill(body="The Plan screen has tests of its own."))
    page.get_by_role("button", name="New site").click()
    expect(page).to_have_url(re.compile("/sites/site-1/plan$"))
    expect(viewer.get_by_role("link", name="Site 1")).to_be_visible()
