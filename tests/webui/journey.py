"""A new user's way from the first screen to a launch."""

from playwright.sync_api import expect

from tests.webui.browsing import on_map, wait_on
from tests.webui.drawing import draw_area

_COUNT_TAPS = """addEventListener("pointerdown", ({ target }) => {
    if (!target.closest("canvas")) sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1;
}, true);
addEventListener("keydown", () => sessionStorage.typed = "yes", true);"""


def draw_a_site(page, side_m):
    """From the list of sites to a planned square round the aircraft."""
    page.add_init_script(_COUNT_TAPS)
    page.reload()
    page.get_by_role("button", name="New site").click()
    page.locator("#locate").click()
    expect(page.get_by_role("button", name="Finish")).to_be_visible()
    wait_on(page, "#map", "({ map }) => map && !map.isMoving()")
    metres_a_pixel = on_map(page, "map.unproject([0, 0]).distanceTo(map.unproject([1, 0]))")
    box, half = page.locator("#map").bounding_box(), side_m / metres_a_pixel / 2
    x, y = box["width"] / 2, box["height"] / 2
    draw_area(page, [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)])


def effort(page):
    """The taps off the map since `draw_a_site` began, and whether anything was typed."""
    return page.evaluate("[Number(sessionStorage.taps), 'typed' in sessionStorage]")
