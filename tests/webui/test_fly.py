import re
import sqlite3
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from edge.appliance.sites import create_site, find_site
from edge.pilot.job import Job
from edge.pilot.start import reach_pilot
from mission.formats.plans import write_plan
from tests.flights import (
    HOME,
    aircraft_for,
    assert_landed_safely,
    assert_no_gap_and_no_strays,
    orders_heard,
    survey,
    xy,
)
from tests.surveys import wait_for
from tests.webui.browsing import LAPTOP, assert_usable, on_map
from tests.webui.flying import hold_to_launch, linked, planned_site
from tests.webui.phones import Phone
from webui.app import create_app

pytestmark = pytest.mark.flight
SPY = """window.rung = { vibrations: 0, tones: 0 };
    navigator.vibrate = () => rung.vibrations++;
    OscillatorNode.prototype.start = () => rung.tones++;
    OscillatorNode.prototype.stop = () => {};"""


class Operator(Phone):
    def __init__(self, app, site):
        super().__init__(app, "operator")
        self._site = site

    def until(self, *phases):
        def reached():
            topics = self.ask("GET", f"/api/live?site={self._site}&flight=&track=").json["topics"]
            return (flight := topics["flight"]["value"]) and flight["phase"] in phases and flight

        return wait_for(reached)

    def order(self, order, age_s=0, checklist=None):
        command = {"order": order, "clock_s": self.ask("GET", "/api/live").json["clock_s"] - age_s}
        return self.ask("POST", f"/api/sites/{self._site}/orders", json=command | {"checklist": checklist}).json


def test_one_operator_holds_the_aircraft_any_sends_it_home_and_late_orders_are_dropped(appliance):
    app, site = create_app(appliance, names=["field.test"]), planned_site(appliance, survey())
    first, second = Operator(app, site), Operator(app, site)
    with linked(appliance, aircraft_for(survey())) as aircraft:
        wait_for(lambda: aircraft.ready)
        assert tuple(first.ask("POST", "/api/aircraft/locate").json.values()) == pytest.approx(HOME, abs=1e-4)
        assert first.ask("POST", "/api/flight", json={"site": site}).json == {"site": site}
        checklist = first.until("ready")["checklist"]
        assert "Device 1 holds the aircraft" in second.order("launch", checklist=checklist)["error"]
        assert "list has changed" in first.order("launch", checklist=checklist - 1)["error"]
        write_plan(survey(height_m=45), plan_file := find_site(appliance, site).plan)
        assert "plan has changed" in first.order("launch", checklist=checklist)["error"]
        write_plan(survey(), plan_file)
        aircraft.after_photo(2, lambda: setattr(aircraft, "speedup", 1))
        assert first.order("launch", checklist=first.until("ready")["checklist"]) == {}
        wait_for(lambda: first.until("flying")["photos"] >= 2)

        began_s = aircraft.time_s
        assert "holds the aircraft" in second.order("land")["error"]
        assert "took too long" in first.order("land", age_s=6)["error"]
        assert "is flying at Farm" in first.ask("DELETE", "/api/flight").json["error"]
        assert "is flying" in first.ask("POST", "/api/flight", json={"site": site, "simulate": True}).json["error"]
        assert not orders_heard(aircraft, began_s)
        assert first.ask("DELETE", f"/api/sites/{site}/holder").json == {}
        assert second.order("pause") == {}
        assert first.order("return") == {}
        aircraft.speedup = 20
        assert "ordered a return" in first.until("preflight", "ready")["cut_short"]
        assert_landed_safely(aircraft, survey())
    log = [
        (row["member"][-1], row["command"], row["outcome"][:10])
        for row in first.ask("GET", "/api/orders").json["orders"]
    ]
    assert log[:4] == [
        ("1", "return", "done"),
        ("2", "pause", "done"),
        ("1", "land", "That order"),
        ("2", "land", "Device 1 h"),
    ]


def test_a_terminals_flight_is_neither_ended_nor_launched_unseen(appliance, client, tmp_path):
    site = planned_site(appliance, survey())
    write_plan(survey(height_m=45), other := tmp_path / "other.plan")
    with linked(appliance, aircraft_for(survey())) as aircraft:
        job = Job(other, find_site(appliance, site).root, aircraft.url)
        with closing(reach_pilot(job)) as terminal:
            client.post("/api/flight", json={"site": site})
            command = {"order": "launch", "clock_s": time.monotonic(), "checklist": terminal.ask().status.checklist}
            assert "started at a terminal" in client.post(f"/api/sites/{site}/orders", json=command).json["error"]


def test_what_cannot_be_flown_is_refused(appliance, client):
    site = create_site(appliance, "Farm")
    assert "no plan yet" in client.post("/api/flight", json={"site": site}).json["error"]
    command = {"order": "return", "clock_s": time.monotonic()}
    assert "nothing was sent" in client.post(f"/api/sites/{site}/orders", json=command).json["error"]
    assert "not a link's address" in client.put("/api/aircraft", json={"connect": "COM3"}).json["error"]
    assert client.get("/api/aircraft").json["connect"] is None


def test_a_deleted_or_damaged_site_does_not_hide_the_flight(appliance, client, monkeypatch, caplog):
    def damaged(_site):
        raise sqlite3.DatabaseError("database disk image is malformed")

    site = create_site(appliance, "Farm")
    assert client.get(f"/api/live?site={site}&flight=&markers=").json["fault"] is None
    monkeypatch.setattr("webui.view.map_state", damaged)
    for site_id, fault in (("gone", "no such site"), (site, "DatabaseError"), (site, "DatabaseError")):
        news = client.get(f"/api/live?site={site_id}&flight=&map=").json
        assert fault in news["fault"] and news["topics"].keys() == {"flight"}
    assert caplog.text.count("The topic map failed") == 1


def test_two_batteries_from_a_phone_with_a_viewer_watching(appliance, browser):
    plan = survey(endurance_s=380)
    site = planned_site(appliance, plan, "<b>Farm</b>")
    with linked(appliance, aircraft_for(plan)) as aircraft:
        page = browser.open(f"/sites/{create_site(appliance, 'Unplanned')}/fly")
        expect(page.get_by_text("No plan yet")).to_be_visible()
        page.get_by_text("More").tap()
        expect(page.get_by_label("Link to the aircraft")).to_be_in_viewport()
        page.get_by_role("button", name="Save", exact=True).tap()
        expect(page.get_by_label("Link to the aircraft")).to_be_hidden()

        held = []
        page.route("**/api/sites/*/plan", lambda route: held.append(route), times=1)
        page.goto(f"/sites/{site}/fly")
        assert on_map(page, f"map.getZoom() > 15 && map.getBounds().contains({list(HOME[::-1])})")
        wait_for(lambda: page.wait_for_timeout(50) or held)[0].continue_()
        launch = page.get_by_role("button", name="Hold to launch")
        expect(launch).to_be_enabled()
        write_plan(plan := survey(endurance_s=379), find_site(appliance, site).plan)
        expect(page.get_by_text("The plan has changed")).to_be_visible()
        page.get_by_role("button", name="Connect", exact=True).tap()
        expect(launch).to_be_enabled()
        expect(page.get_by_text("Photos come by card")).to_be_in_viewport()
        assert_usable(page)
        launch.tap()
        page.wait_for_timeout(2000)
        assert not aircraft.armed

        page.evaluate(SPY)
        aircraft.after_photo(3, lambda: setattr(aircraft, "speedup", 0.02))
        hold_to_launch(page)
        wait_for(lambda: aircraft.triggers >= 3)
        aircraft.speedup = 1
        page.get_by_role("button", name="Pause").tap()
        expect(page.get_by_role("button", name="Resume")).to_be_in_viewport()
        expect(page.get_by_role("img", name="The aircraft")).to_be_in_viewport()
        assert_usable(page)

        page.get_by_text("More").tap()
        page.get_by_role("button", name="Land here").tap()
        expect(page.get_by_role("dialog").get_by_role("button", name="Return")).to_be_in_viewport()
        page.get_by_role("button", name="Cancel").tap()
        page.get_by_text("More").tap()

        viewer = browser.open("/", LAPTOP, "viewer")
        expect(viewer.locator("#flight-bar")).to_contain_text("Paused")
        expect(viewer.get_by_role("button", name="Return")).to_have_count(0)
        viewer.close()

        browser.expect_refusals("ERR_FAILED")
        page.route("**/api/live?*", lambda route: route.abort())
        expect(page.locator("#link-figure")).not_to_contain_text("s")
        page.unroute("**/api/live?*")
        expect(page.locator("#link-figure")).to_contain_text("s")

        aircraft.speedup = 0.02
        aircraft.cut_link()
        expect(page.locator("#flight-bar")).to_contain_text("No link for")
        expect(page.locator("#telemetry")).to_have_class(re.compile("stale"))
        expect(page.locator("#alert")).to_contain_text("The link is lost")
        assert all(page.evaluate("rung").values())
        aircraft.restore_link()
        aircraft.speedup = 20
        expect(page.locator("#flight-bar")).not_to_contain_text("No link")
        expect(page.locator("#alert.urgent")).to_contain_text(re.compile("Since then: The link is back|failsafe"))
        page.locator("#alert").tap()
        if aircraft.mode == "BRAKE":  # On a slow machine the autopilot's failsafe has come first.
            page.get_by_role("button", name="Return").tap()
        aircraft.set_battery(0.6)

        expect(page.locator("#swap [aria-current]")).to_contain_text("Fit a full battery")
        assert_usable(page)
        while page.locator("#swap").is_visible():
            aircraft.swap_battery()
            hold_to_launch(page)
            expect(page.locator("#headline")).to_have_text(re.compile("plan is flown|Change the battery"))
            wait_for(lambda: "Landed" not in page.locator("#headline").inner_text() and not aircraft.armed)
            expect(page.locator("#swap [aria-current]:visible").filter(has_not_text="Fit a full")).to_have_count(0)
        expect(page.get_by_role("link", name="Add the card's photos")).to_be_visible()
        assert_no_gap_and_no_strays(xy(aircraft.exposures), plan)
