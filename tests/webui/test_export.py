"""The export screen, importing, the map source and the horizon."""

import shutil
from urllib.parse import urlsplit
from xml.etree import ElementTree

import morecantile
import pytest
from playwright.sync_api import expect

from edge.appliance.access import revoke
from edge.maps.library import add_map, listing
from edge.planning.desk import planner
from tests.hamlet import FRAME, save_dem
from tests.surveys import wait_for
from tests.webui.browsing import assert_usable, wait_on
from tests.webui.phones import Phone
from webui.app import create_app


@pytest.fixture
def hamlet(appliance, hamlet_site):
    return shutil.copytree(hamlet_site, appliance.sites / "hamlet")


def test_a_map_source_opens_one_site_s_map_until_the_viewers_code_is_revoked(appliance, hamlet, mapped, client):
    assert "--host 0.0.0.0" in client.post("/api/sites/hamlet/exports/mapsource").json["error"]
    app = create_app(appliance, names=["field.test"])
    viewer, atak = Phone(app, "viewer"), Phone(app)
    with viewer.ask("GET", viewer.ask("POST", "/api/sites/hamlet/exports/mapsource").json["url"]) as source:
        url = ElementTree.fromstring(source.data).findtext("url")
    x, y, z = morecantile.tms.get("WebMercatorQuad").tile(*FRAME.lon_lat([0, 0]), 19)
    path = urlsplit(url).path.replace("$", "").format(x=x, y=y, z=z)
    assert (urlsplit(url).hostname, len(atak.ask("GET", path).data) > 2000) == ("field.test", True)
    assert atak.ask("GET", path.replace("hamlet", mapped)).status_code == 401
    revoke(appliance, "viewer")
    assert atak.ask("GET", path).status_code == 401


def test_only_an_operator_takes_the_whole_site(appliance, hamlet):
    viewer = Phone(create_app(appliance, names=["field.test"]), "viewer")
    assert viewer.ask("POST", "/api/sites/hamlet/exports/site").status_code == 403
    assert viewer.ask("GET", "/sites/hamlet/exports/site").status_code == 403
    assert viewer.ask("POST", "/api/sites/hamlet/exports/nothing").status_code == 404


def test_one_tap_exports_a_site_which_can_be_imported(browser, mapped, tmp_path):
    page = browser.open("/")
    page.locator(".site button").tap()
    page.get_by_role("link", name="Export").tap()
    expect(page.locator("[data-format=unity]")).to_be_disabled()
    expect(page.locator("[data-format=unity]")).to_contain_text("needs the clean scene")
    with page.expect_download() as download:
        page.get_by_role("button", name="The whole site").tap()
    assert download.value.suggested_filename == "farm-site.zip"
    download.value.save_as(tmp_path / "farm.zip")
    assert_usable(page)
    page.goto("/")
    page.locator("#archive").set_input_files(tmp_path / "farm.zip")
    page.wait_for_url("**/sites/farm-2/view")
    expect(page.locator("#stage")).not_to_contain_text("stopped")


@pytest.mark.slow
def test_a_loaded_dem_gives_the_3d_view_a_horizon(browser, appliance, client, hamlet, tmp_path, one_cutter):
    assert client.get("/sites/hamlet/horizon.glb").status_code == 204
    add_map(appliance, save_dem(tmp_path / "hills.tif"), "hills.tif", planner)
    wait_for(lambda: listing(appliance)[0]["ready"])
    page = browser.open("/sites/hamlet/model")
    wait_on(page, "#scene", "({ viewer }) => viewer?.horizon?.reachM > 5000")
    assert client.get("/api/sites/hamlet/exports").json["has_dem"]
