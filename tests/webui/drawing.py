"""Drawing on the plan screen as a user does. Places are pixels from the map's top left corner."""

from playwright.sync_api import expect

from tests.webui.browsing import on_map


def tap_map(page, x, y):
    box = page.locator("#map").bounding_box()
    tap = page.touchscreen.tap if page.evaluate("navigator.maxTouchPoints") else page.mouse.click
    tap(box["x"] + x, box["y"] + y)


def draw_outline(page, corners_px):
    """Once the screen asks for corners. They must be over 22 px apart, and not under a button."""
    finish = page.get_by_role("button", name="Finish")
    expect(finish).to_be_visible()
    on_map(page, "void map.resize()")  # The sheet has just changed its height, and a person is never so quick.
    for corner in corners_px:
        tap_map(page, *corner)
    finish.click()


def draw_area(page, corners_px):
    """On a site with no area, when the map is at the site. It takes one tap besides the corners, and ends planned."""
    draw_outline(page, corners_px)
    expect(page.get_by_role("button", name="Dry run")).to_be_enabled()


def drag(page, name, dx, dy, release=True):
    """Drag the handle of that name, by touch if the device has it."""
    box = page.get_by_role("button", name=name, exact=True).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    way = [(x + dx * step / 4, y + dy * step / 4) for step in range(5)]
    if page.evaluate("navigator.maxTouchPoints"):
        device = page.context.new_cdp_session(page)
        for kind, (x, y) in zip(["touchStart", *["touchMove"] * 4], way, strict=True):
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})

        def let_go():
            device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(*way[-1], steps=4)
        let_go = page.mouse.up
    return let_go() if release else let_go
