"""The rehearsal screen and its routes."""

import re
import shutil
from base64 import b64decode

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from edge.export.archive import import_site
from edge.export.run import export_site
from edge.rehearsal.briefing import read_briefing
from edge.site.folder import Site
from processing.export.subject import Choices
from tests.hamlet import FRAME, TREES, ground_m, save_plan
from tests.webui.browsing import assert_usable
from tests.webui.rehearsing import inside, press, rehearse, stand, tap, until, where

API = "/api/sites/hamlet/rehearsal"
POSE = {"at": [9, 47, 400], "heading_deg": 0, "pitch_deg": 0, "stance": "prone"}
STEP = {"pose": POSE, "show": {"time": "2026-06-21T03:00+02:00", "title": "<b>"}}


@pytest.fixture
def hamlet(appliance, hamlet_site):
    return shutil.copytree(hamlet_site, appliance.sites / "hamlet")


def picture(page):
    """Of the scene alone."""
    frame = "new Promise((done) => { stage.watchers.push(() => done(stage.renderer.domElement.toDataURL())); "
    address = inside(page, frame + "stage.redraw(); }).finally(() => stage.watchers.pop())")
    return decoded(b64decode(address.partition(",")[2]))


def decoded(data):
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE).astype(float)


def set_time(page, time):
    page.evaluate("(time) => import('/static/rehearse/show.js').then(({ change }) => change({ time }))", time)


def test_walls_and_trunks_stop_a_walker_who_stays_on_the_ground(browser, hamlet):
    page = rehearse(browser)
    assert_usable(page)
    tap(page, 0, 0)
    expect(page.locator("#tab-view")).to_contain_text("inside a building")
    tap(page, -28, 4)
    expect(page.get_by_role("button", name="Standing")).to_have_attribute("aria-pressed", "true")
    page.locator("#scene").focus()
    page.keyboard.down("Shift")
    page.keyboard.down("ArrowUp")
    until(page, "-rig.pose.eye.z > 7.5")
    page.wait_for_timeout(700)
    page.keyboard.up("ArrowUp")
    x, y, up = where(page)
    assert (y, up) == pytest.approx((7.7, ground_m(np.array([x, y])) + 1.7), abs=0.1)

    press(page, "Prone")
    assert where(page)[2] == pytest.approx(up - 1.4, abs=0.01)
    press(page, "Standing")
    stand(page, 20, -5, 90)
    box = page.locator("#stick").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 2)
    page.mouse.down()
    until(page, "rig.pose.eye.x > 22")
    page.mouse.up()

    walk = "stage.world.terrain.walk(rig.pose.eye.set({}, 0, {}), rig.pose.eye.set({}, 0, {})).toArray()"
    trunk = inside(page, "fetch('/api/sites/hamlet/rehearsal').then((answer) => answer.json())")["plants"]
    east, north, _ = min(
        (each["at"] for each in trunk), key=lambda at: np.hypot(*np.subtract(at[:2], TREES["summer"][0]))
    )
    assert inside(page, walk.format(east - 5, -north, 10, 0))[0] < east - 0.3
    assert inside(page, walk.format(40, 5, 50, 0))[0] == pytest.approx(45, abs=0.6)
    for x, y, east, north in np.random.default_rng(0).uniform((-19, -8, -30, -30), (-10, 30, 30, 30), (40, 4)):
        assert not inside(page, f"stage.world.terrain.isIndoors({walk.format(x, -y, east, -north)[:-10]})")


def test_night_thermal_and_a_lost_context(browser, hamlet, opengl):
    page = rehearse(browser)
    stand(page, -10, -25, 30)
    set_time(page, "2026-06-14T13:00+02:00")
    expect(page.locator("#heavens")).to_contain_text("Sun 65° up")
    noon = picture(page)
    before = where(page)
    lose = "(window.losing ??= stage.renderer.getContext().getExtension('WEBGL_lose_context'))"
    inside(page, f"{lose}.loseContext()")
    expect(page.locator("#lost")).to_be_visible()
    inside(page, f"{lose}.restoreContext()")
    expect(page.locator("#lost")).to_be_hidden()
    assert np.abs(picture(page) - noon).mean() < 2
    set_time(page, "2026-06-14T01:00+02:00")
    expect(page.locator("#heavens")).to_contain_text("Sun down")
    assert picture(page).mean() < noon.mean() / 5

    with page.expect_response(re.compile(r"/sites/hamlet/infrared/frames/\w+$")) as fetched:
        page.get_by_label("Seen through").select_option("lwir")
    expect(page.locator("#sensing")).to_contain_text(re.compile(r"Prediction: black .* °C"))
    shown, drawn = picture(page), decoded(fetched.value.body())
    top, left = (round(side * (1 - 1 / 1.12) / 2) for side in drawn.shape)
    assert np.abs(cv2.resize(drawn[top:-top, left:-left], shown.shape[::-1]) - shown).mean() < 4
    # Its edges lie on those of the scene by day, which they would not if it were shifted.
    edges = [cv2.GaussianBlur(np.abs(cv2.Laplacian(cv2.blur(each, (3, 3)), -1)), (0, 0), 1.5) for each in (shown, noon)]
    assert np.abs(cv2.phaseCorrelate(*edges)[0]).max() < 2

    page.reload()
    expect(page.locator("#sensing")).to_contain_text("Prediction")
    assert where(page) == pytest.approx(before, abs=0.02)


def test_sight_routes_landing_and_the_flight(browser, hamlet):
    save_plan(Site(hamlet).plan)
    page = rehearse(browser)
    press(page, "Sight")
    tap(page, -25, -5)
    page.get_by_label("What a tap does").select_option("line")
    tap(page, 22, 2)
    expect(page.locator("#lines")).to_contain_text(re.compile(r"From W1, 4[78].\d m: hidden"))
    assert_usable(page)
    press(page, "Route")
    for xy in ((-14, -3), (22, 2)):
        tap(page, *xy)
    expect(page.locator("#route-exposed")).to_contain_text(" s")
    assert page.locator("#legs tr").count() > 1
    page.get_by_label("Route's name").fill("A & <b>")
    press(page, "Keep")
    expect(page.get_by_label("Open a route")).to_contain_text("A & <b>")
    with page.expect_download() as saving:
        press(page, "Save GPX")
    length = page.locator("#route-length").inner_text()
    page.get_by_label("Way", exact=True).select_option("drawn")
    expect(page.locator("#barred")).to_contain_text("a building")
    page.locator("#gpx-file").set_input_files(saving.value.path())
    expect(page.locator("#route-length")).to_have_text(length)
    assert_usable(page)
    press(page, "Land")
    page.get_by_label("Across, m").fill("15")
    press(page, "Find")
    expect(page.locator("#areas")).to_contain_text(re.compile(r"A: 32T.* m high at"))
    press(page, "Flight")
    expect(page.locator("#flight-verdict")).to_contain_text(re.compile(r"least clearance is [456] m.*unmapped"))
    page.get_by_label("On board").check()
    page.locator("#tab-flight").get_by_role("button", name="Play").click()
    until(page, "rig.pose.eye.x > 10 && rig.pose.eye.y > 418")


def test_a_phone_follows_a_briefing_and_then_walks_freely(browser, hamlet):
    leader = rehearse(browser)
    press(leader, "Brief")
    leader.get_by_label("Your name").fill("Lead")
    for count, (title, x, time) in enumerate((("Start", -30, "12:00"), ("<i>End", 30, "19:30")), 1):
        stand(leader, x, -8, 45)
        set_time(leader, f"2026-06-21T{time}+02:00")
        leader.get_by_label("Step's title").fill(title)
        leader.get_by_label("Seconds").fill("1")
        press(leader, "Add this view")
        expect(leader.locator("#steps li")).to_have_count(count)
    assert_usable(leader)
    with leader.expect_download() as saving:
        press(leader, "Save as video")
    film = cv2.VideoCapture(str(saving.value.path()))
    frames = []
    while (frame := film.read()[1]) is not None:
        frames.append(frame.astype(float))
    assert np.abs(frames[0] - frames[-1]).mean() > 10

    phone = rehearse(browser, role="viewer")
    leader.locator("#tab-brief").get_by_role("button", name="Play").click()
    expect(phone.locator("#words")).to_contain_text("<i>End")
    until(phone, "Math.abs(rig.pose.eye.x - 30) < 0.01 && rig.stance === 'standing'")
    expect(phone.locator("#clock")).to_have_text("19:30")

    browser.expect_refusals("ERR_INTERNET_DISCONNECTED")
    phone.context.set_offline(True)
    expect(phone.locator("#no-contact")).to_be_visible()
    press(leader, "1. Start")
    phone.context.set_offline(False)
    expect(phone.locator("#words")).to_contain_text("Start")
    press(phone, "Walk freely")
    stand(phone, 10, -20, 0)
    until(leader, "marks.sets.get('squad')?.pins.some(({ point }) => Math.abs(point.x - 10) < 0.01)")
    assert where(phone)[:2] == pytest.approx((10, -20), abs=0.01)
    press(phone, "Follow Lead")
    until(phone, "Math.abs(rig.pose.eye.x + 30) < 0.01")
    press(phone, "Walk freely")
    leader.locator("#tab-brief").get_by_role("button", name="Play").click()
    expect(phone.locator("#words")).to_contain_text("<i>End")


def test_a_briefing_is_versioned_and_travels_with_its_site(client, hamlet, tmp_path):
    saved = client.put(f"{API}/briefing", json={"steps": [STEP]}).json
    assert client.put(f"{API}/briefing", json={"steps": [STEP]}).json == saved == client.get(f"{API}/briefing").json
    assert client.put(f"{API}/briefing", json={"steps": []}).status_code == 409
    export_site(hamlet, "site", tmp_path / "site.zip", Choices())
    import_site(tmp_path / "site.zip", tmp_path / "copy")
    assert read_briefing(Site(tmp_path / "copy")).steps[0].show.title == "<b>"
    (hamlet / "briefing.json").write_text('{"format": 2}')
    assert "newer Overflight" in client.put(f"{API}/briefing", json={"steps": []}).json["error"]


def test_bad_questions_are_refused(client, hamlet, mapped):
    here, far = FRAME.lon_lat([(-20, -8), (900, 0)]).tolist()
    for path, body, told in [
        ("sight", {"watchers": [{"at": far}]}, "viewpoint is off the map"),
        ("sight", {"watchers": [{"at": here}], "to": [-81, 0]}, "far end is off the map"),
        ("sight", {"watchers": [{"at": here}] * 9}, "at most 8"),
        ("route", {"points": [FRAME.lon_lat((0, 0)).tolist(), here], "way": "quickest"}, "inside a building"),
        ("route", {"points": [here, here], "way": "hidden"}, "watcher"),
        ("route", {"points": [here, [0, 0]]}, "far from this site"),
        ("landing", {"diameter_m": 0}, "diameter_m"),
        ("gpx", {}, "not valid XML"),
        ("squad", {"phone": "a", "pose": POSE, "show": {"time": "2026-06-21T03:00"}}, "no time zone"),
    ]:
        assert told in client.post(f"{API}/{path}", json=body).json["error"]
    assert client.post(f"{API}/route", json={"points": [here, here], "way": "quickest"}).json["length_m"] == 0
    assert "gpx" not in client.post(f"{API}/route", json={"points": [here, here], "gpx": False}).json
    assert "no flight plan" in client.get(f"{API}/flight").json["error"]
    assert "clean scene" in client.get(f"/api/sites/{mapped}/rehearsal").json["error"]
