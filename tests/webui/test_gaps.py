"""A map's gaps, and the flight that fills them."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect

from edge.appliance.sites import find_site
from mission.formats.plans import read_plan
from mission.formats.qgc import format_qgc
from mission.plan import Region
from mission.planning.equipment import find_camera
from mission.planning.estimate import photo_places
from mission.planning.planner import PlanRequest, make_plan
from tests.surveys import SURVEY
from tests.webui.browsing import assert_usable, on_map

GAPS = "/api/sites/farm/gaps"


@pytest.fixture
def short_of_its_plan(appliance, mapped):
    """The plan runs on for 80 m to the east of the photos."""
    corners = SURVEY.frame.lon_lat(shapely.box(-20, -15, 130, 15).exterior.coords[:-1])
    request = PlanRequest((Region(tuple(map(tuple, corners[:, ::-1].tolist()))),), find_camera("simulator"))
    plan = make_plan(replace(request, height_m=SURVEY.height_m, passes=("nadir",)))
    (site := find_site(appliance, mapped)).plan.parent.mkdir(parents=True, exist_ok=True)
    site.plan.write_bytes(format_qgc(plan))
    return site


def eastings_m(plan):
    return np.array([SURVEY.frame.xy(at.lat, at.lon)[0] for each in plan.sorties for at in photo_places(plan, each)])


def test_a_whole_map_has_no_gaps_to_fly(client, mapped):
    assert (client.get(GAPS).json["outlines"], client.get(GAPS).json["flight"]) == ([], None)
    assert "no gaps" in client.post(GAPS).json["error"]


def test_one_tap_plans_a_flight_over_just_what_is_missing(browser, short_of_its_plan):
    whole = eastings_m(read_plan(short_of_its_plan.plan))
    page = browser.open("/sites/farm/view")
    expect(page.locator("#gaps")).to_contain_text("fills them")
    assert (
        on_map(page, "map.getSource('gaps').getData().then(data => data.features[0].geometry.coordinates.length)") == 1
    )
    assert_usable(page)
    page.get_by_role("button", name="Fill the gaps").tap()
    page.wait_for_url("**/fly")
    filling = eastings_m(read_plan(short_of_its_plan.plan))
    assert len(filling) < len(whole) and filling.min() > 0 and filling.max() > 120
