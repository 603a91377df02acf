"""The infrared screen and its routes."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from edge.demo import end_in_infrared
from tests.hamlet import FRAME
from tests.surveys import wait_for
from tests.webui.browsing import assert_usable, on_map

FRAMES, ASK = "/api/sites/hamlet/infrared/frames", {"time": "2026-06-21T03:00+02:00", "width": 64, "height": 64}


@pytest.fixture
def hamlet(appliance, hamlet_site):
    return shutil.copytree(hamlet_site, appliance.sites / "hamlet")


def tap(page, xy):
    place = on_map(page, f"map.project({FRAME.lon_lat(xy).tolist()})")
    page.locator("#map canvas").first.tap(position=place)


def celsius(page):
    return float(re.search(r", (\S+) °C", page.locator("#reading strong").inner_text())[1].replace("\u2212", "-"))


@pytest.mark.slow
def test_the_day_plays_until_it_is_stopped(browser, hamlet, opengl):
    page = browser.open("/sites/hamlet/infrared")
    expect(page.locator("#caption")).to_contain_text("Prediction")
    page.get_by_label("Play the day").tap()
    expect(page.locator("#aim")).to_contain_text(re.compile("0[4-9]:"))
    page.get_by_label("Play the day").tap()
    stopped = page.get_by_label("Time of day").input_value()
    page.wait_for_timeout(1500)
    assert page.get_by_label("Time of day").input_value() == stopped


@pytest.mark.slow
def test_a_night_on_the_map_and_from_a_point(browser, hamlet, opengl):
    page = browser.open(end_in_infrared(hamlet, "/sites/hamlet/fly"))
    expect(page.locator("#caption")).to_contain_text("Prediction")
    page.get_by_text("Date and weather").tap()
    for label, value in {"Date": "2026-06-21", "Low, °C": "12", "High, °C": "26"}.items():
        page.get_by_label(label, exact=True).fill(value)
    page.get_by_role("button", name="Use this weather").tap()
    expect(page.locator("#outlook")).to_contain_text("12 to 26 °C")
    tap(page, (0, -14.5))
    expect(page.locator("#reading")).to_contain_text("Asphalt")
    night_c = celsius(page)
    page.get_by_label("Time of day").fill("26")
    expect(page.locator("#aim")).to_contain_text("13:00")
    wait_for(lambda: celsius(page) > night_c + 15 or page.wait_for_timeout(50))
    page.get_by_text("Through the day").tap()
    page.get_by_label("Against").select_option("water")
    expect(page.locator("#crossover")).to_contain_text(re.compile(r"alike: 0[5-8]:\d0.*, 1[6-8]:"))  # In UTC.
    assert_usable(page)
    page.get_by_role("button", name="Look from here").tap()
    expect(page.locator("#aim")).to_contain_text("facing")
    page.locator("#sight").press("Enter")
    expect(page.locator("#reading")).to_contain_text(re.compile(r"Plaster.* (9|10|11) m away"))
    for _ in range(4):
        page.locator("#sight").press("ArrowUp")
    expect(page.locator("#reading")).to_contain_text("Sky")
    page.get_by_role("button", name="Back to the map").tap()

    page.get_by_label("Band").select_option("materials")
    expect(page.locator("#keys")).to_contain_text("Grass")
    page.get_by_role("button", name="Repaint").tap()
    expect(page.locator("#repaint")).to_be_visible()
    page.wait_for_timeout(300)
    for xy in ((-40, -35), (0, -35), (-20, 0)):
        tap(page, xy)
    page.get_by_label("Material", exact=True).select_option("sand")
    page.get_by_role("button", name="Paint it").tap()
    expect(page.locator("#keys")).to_contain_text("Sand")


def test_without_opengl_it_says_what_to_install_and_the_reference_works(client, hamlet, monkeypatch, tmp_path):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "none.json"))
    wait_for(lambda: client.post(FRAMES, json=ASK).status_code != 202)
    refusal = client.post(FRAMES, json=ASK)
    assert (refusal.status_code, "libegl1" in refusal.json["error"]) == (503, True)
    name = client.post(FRAMES, json=ASK | {"engine": "reference"}).json["frame"]
    assert client.get(f"/sites/hamlet/infrared/frames/{name}").data[:2] == b"\xff\xd8"
    assert client.get(f"{FRAMES}/{name}/spot?x=0&y=1").json["material"] == "grass"
    assert [client.get(f"{FRAMES}/{end}").status_code for end in (f"{name}/spot?x=nan&y=0", "0/spot?x=0&y=0")] == [
        400,
        404,
    ]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"time": "2026-06-21T03:00"}, "no time zone"),
        ({"weather": {"low_c": 30, "high_c": 3}}, "above the low"),
        ({"weather": {"snow": 1}}, "snow"),
        ({"band": "/tmp/curve.csv"}, "band"),
        ({"width": 9000}, "width"),
    ],
)
def test_bad_orders_are_refused(client, hamlet, change, told):
    answer = client.post(FRAMES, json=ASK | change)
    assert (answer.status_code in (400, 422), told in answer.json["error"]) == (True, True), answer.json


def test_a_site_with_no_scene_says_so(client, mapped):
    assert "clean scene" in client.post(f"/api/sites/{mapped}/infrared/frames", json=ASK).json["error"]
