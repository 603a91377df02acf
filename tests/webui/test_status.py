"""The status page, and a phone's own position."""

from playwright.sync_api import expect

from tests.webui.browsing import assert_usable, on_map, wait_on

AS_OVER_HTTPS = """Object.defineProperty(window, 'isSecureContext', { value: true });
    const coords = { longitude: 8.2, latitude: 47.3, accuracy: 4.2 };
    navigator.geolocation.watchPosition = (told) => told({ coords }) ?? 1;
"""


def test_status_lists_its_checks_and_saves_a_bundle(browser):
    page = browser.open("/")
    page.get_by_role("link", name="Status").tap()
    expect(page.locator("#checks")).to_contain_text("Link: not known")
    assert_usable(page)
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save a support bundle").tap()
    assert saving.value.path().read_bytes()[:2] == b"PK"


def test_a_phone_shows_its_position_only_where_it_may(browser, mapped):
    page = browser.open(f"/sites/{mapped}/view")
    on_map(page, "true")
    expect(page.get_by_label("Where I am")).to_be_hidden()
    page.add_init_script(AS_OVER_HTTPS)
    page.reload()
    page.get_by_label("Where I am").tap()
    expect(page.locator("#legend")).to_contain_text("You: 32T MT 39")
    wait_on(page, "#map", "({ map }) => map?.queryRenderedFeatures({ layers: ['here'] }).length")
    page.get_by_label("Where I am").tap()
    expect(page.locator("#legend-here")).to_be_hidden()
