"""Driving the rehearsal screen. Places are metres east and north in the site frame."""

from tests.webui.browsing import wait_on


def rehearse(browser, site="hamlet", **options):
    page = browser.open(f"/sites/{site}/rehearse", **options)
    until(page, "document.getElementById('whereabouts').textContent")
    return page


def inside(page, code):
    """The value of some JavaScript about the screen's `stage`, `rig`, `marks` and `show`."""
    return page.locator("#scene").evaluate(f"({{ parts: {{ stage, rig, marks, show, squad, frame }} }}) => {code}")


def until(page, condition):
    wait_on(page, "#scene", f"({{ parts: {{ stage, rig, marks, show }} = {{}} }}) => stage && ({condition})")


def where(page):
    x, up, south = inside(page, "rig.pose.eye.toArray()")
    return x, -south, up


def stand(page, x, y, heading_deg):
    inside(page, f"rig.standAt(rig.pose.eye.set({x}, 0, {-y}))")
    inside(page, f"void (rig.pose = {{ ...rig.pose, headingDeg: {heading_deg}, pitchDeg: 0 }})")


def tap(page, x, y):
    across, down = inside(page, f"stage.pixelOf(marks.onGround(rig.pose.eye.set({x}, 0, {-y})))")
    page.locator("#scene").click(position={"x": across, "y": down})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
