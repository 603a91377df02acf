import re
import time
from pathlib import Path

import cv2
import psutil
import pytest
from playwright.sync_api import expect

from edge.appliance.access import codes
from edge.appliance.folder import Appliance
from tests.webui.browsing import LAPTOP, assert_usable, serving
from tests.webui.phones import Phone
from webui.app import create_app

API = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.fixture
def app(appliance):
    return create_app(appliance, names=["field.test"])


def routes(app):
    """Each with a path that reaches it, and its view."""
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule)
        path = re.sub(r"<(int|float)[^>]*>", "1", path)
        for method in rule.methods - {"HEAD", "OPTIONS"} if rule.endpoint != "static" else ():
            yield method, re.sub(r"<[^>]*>", "x", path), rule, app.view_functions[rule.endpoint]


def test_every_route_checks_the_role_the_origin_and_the_size(app):
    stranger, viewer, operator = Phone(app), Phone(app, "viewer"), Phone(app, "operator")
    for method, path, _, view in routes(app):
        if path not in ("/join", "/api/join"):
            assert stranger.ask(method, path).status_code == 401, path
        if view.rule.role == "operator":
            assert viewer.ask(method, path).status_code == 403, path
        if method != "GET":
            assert operator.ask(method, path, headers={"Origin": "http://other.test"}).status_code == 403, path
            assert operator.ask(method, path, data=bytes(view.rule.most_bytes + 1)).status_code == 413, path
            assert app.test_client().open(path, method=method).status_code == 403, path


def test_a_viewer_changes_nothing(app):
    open_to_viewers = {
        rule.rule for method, _, rule, view in routes(app) if method != "GET" and view.rule.role != "operator"
    }
    questions = [f"rehearsal/{each}" for each in ("sight", "route", "gpx", "landing", "squad")]
    questions += ["measure", "exports/<name>", "infrared/frames"]
    assert open_to_viewers == {"/api/join", *(f"/api/sites/<site_id>/{each}" for each in questions)}


def test_a_route_that_names_no_role_is_shut(app):
    app.add_url_rule("/forgotten", "forgotten", lambda: "secret")
    assert app.test_client().get("/forgotten").status_code == 403


def test_every_route_of_the_api_is_documented(app):
    documented = {re.sub(r"\{.*?\}", "*", found) for found in re.findall(r"`([A-Z]+ /[^`?]*)", API)}
    used = {f"{method} {re.sub('<.*?>', '*', rule.rule)}" for method, _, rule, _ in routes(app) if "/api/" in rule.rule}
    assert used == {route for route in documented if "/api/" in route}


@pytest.mark.parametrize(
    ("host", "address", "headers", "status"),
    [
        ("localhost:8080", "127.0.0.1", {}, 200),
        ("[::1]:8080", "::1", {}, 200),
        ("rebound.test:8080", "127.0.0.1", {}, 421),
        ("field.test", "127.0.0.1", {}, 401),
        ("localhost", "192.168.4.20", {}, 401),
        ("192.168.4.1:8080", "192.168.4.20", {}, 401),
        ("localhost", "127.0.0.1", {"X-Forwarded-For": "192.168.4.20"}, 401),
        ("localhost", "127.0.0.1", {"Forwarded": "for=192.168.4.20"}, 401),
        ("localhost", "127.0.0.1", {"X-Real-IP": "192.168.4.20"}, 401),
    ],
)
def test_only_this_computer_needs_no_code(app, host, address, headers, status):
    answer = Phone(app, address=address).ask("GET", "/api/codes", base_url=f"http://{host}", headers=headers)
    assert answer.status_code == status
    policy = answer.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';") and "unsafe" not in policy


def test_a_code_as_a_tired_person_types_it(app, appliance):
    with appliance.writing() as db:
        db.execute("INSERT INTO codes VALUES ('10ABCDEF', 'viewer')")
    assert Phone(app).join(" lO ab-cdef\n").status_code == 200


def test_revoking_shuts_out_the_others_and_a_restart_shuts_out_nobody(app, appliance):
    viewer, first, second = Phone(app, "viewer"), Phone(app, "operator"), Phone(app, "operator")
    old = codes(appliance)["operator"][0]
    name = first.ask("GET", "/api/live").json["you"]
    assert [first.join("wrong").status_code for _ in range(6)][-1] == 429  # Guessing is a reason to revoke.
    assert first.ask("DELETE", "/api/codes/operator").json["operator"]["code"] != old
    assert first.ask("GET", "/api/live").json["you"] == name
    viewer._client.application = create_app(Appliance.open(appliance.root), names=["field.test"])
    assert [each.ask("GET", "/api/live").status_code for each in (viewer, first, second)] == [200, 200, 401]
    assert "revoked" in Phone(app, address="192.168.4.21").join(old).json["error"]
    assert "has been revoked" in second.ask("GET", "/join").text
    assert "has been revoked" not in Phone(app).ask("GET", "/join").text
    first.ask("DELETE", "/api/codes/viewer")
    assert [each.ask("GET", "/api/codes").status_code for each in (viewer, first)] == [401, 200]
    assert appliance.database.stat().st_mode & 0o077 == 0


def test_guesses_are_limited_for_each_device_and_for_all(app, appliance, monkeypatch):
    right, guesser = codes(appliance)["viewer"][0], Phone(app)
    assert [guesser.join("wrong").status_code for _ in range(6)] == [422] * 5 + [429]
    assert guesser.join(right).status_code == 429
    assert Phone(app, address="192.168.4.21").join(right).status_code == 200
    answers = [Phone(app, address=f"192.168.5.{number}").join("wrong").status_code for number in range(70)]
    assert answers == [422] * 55 + [429] * 15
    later_s = time.monotonic() + 61
    monkeypatch.setattr(time, "monotonic", lambda: later_s)
    assert guesser.join(right).status_code == 200


def test_it_listens_on_loopback_unless_told_otherwise(appliance):
    with serving(appliance) as server:
        listening = [each.laddr.ip for each in psutil.Process(server.process.pid).net_connections()]
    assert listening == ["127.0.0.1"]


def test_a_phone_joins_by_the_qr_code_and_another_by_typing(browser, tmp_path):
    operator = browser.open("/access", LAPTOP)
    assert_usable(operator)
    operator.get_by_alt_text("QR code for viewers").screenshot(path=tmp_path / "qr.png")
    scanned = browser.open(cv2.QRCodeDetector().detectAndDecode(cv2.imread(tmp_path / "qr.png"))[0], role=None)
    expect(scanned.locator("body")).to_have_attribute("data-role", "viewer")

    browser.expect_refusals(401, 422)
    typed = browser.open("/", role=None)
    typed.get_by_label("Access code").fill("nonsense")
    typed.keyboard.press("Enter")
    expect(typed.get_by_role("alert").filter(has_text="That code is wrong")).to_be_visible()
    assert_usable(typed)
    typed.get_by_label("Access code").fill(operator.locator("#viewer-code").inner_text().lower())
    typed.keyboard.press("Enter")
    expect(typed.locator("body")).to_have_attribute("data-role", "viewer")
    expect(typed.get_by_role("link", name="Enter a code")).to_be_visible()

    operator.get_by_role("button", name="Revoke").first.click()
    operator.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(scanned.get_by_label("Access code")).to_be_visible()
