import io
import json
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from edge.appliance.sites import create_site, find_site
from edge.demo import write_demo_plan
from edge.planning import desk
from edge.planning.draft import Draft, draft_of, request_of
from edge.planning.habits import opening_bounds
from edge.planning.work import plan_draft
from mission.formats.plans import read_plan
from mission.planning.checks import check
from mission.planning.planner import make_plan
from mission.planning.summary import summary
from processing.geo.frame import SiteFrame
from tests.webui.mapfiles import geotiff, load, lon_lat, quarters, slope, uploaded

pytestmark = pytest.mark.usefixtures("one_cutter")
URL = "/api/sites/farm/plan"


def box(west, south, east, north):
    return {"outline": lon_lat((west, south), (east, south), (east, north), (west, north))}


FIELD = {"areas": [box(-100, -60, 100, 60)], "home": lon_lat((-90, -80))[0]}


@pytest.fixture
def farm(appliance):
    return find_site(appliance, create_site(appliance, "Farm"))


def put(client, **changes):
    response = client.put(URL, json=FIELD | changes)
    assert response.status_code == 200, response.json
    return response.json


def kinds(answer):
    return {feature["properties"]["kind"] for feature in answer["route"]["features"]}


def test_the_figures_are_those_of_the_saved_plan_and_outlast_a_restart(client, farm):
    assert client.get(URL).json["route"] is None
    answer, plan = put(client), read_plan(farm.plan)
    assert check(plan).refusals == () and plan.home == approx(FIELD["home"][::-1])
    assert (answer["figures"]["photos"], answer["figures"]["batteries"]) == (summary(plan).photos, 1)
    assert answer["figures"]["area_m2"] == approx(24_000, rel=0.01)
    assert kinds(answer) == {"area", "fence", "home", "transit", "high", "nadir"}
    assert answer["profile"]["flight"][-1] == approx([answer["figures"]["distance_m"], 0], abs=0.1)
    assert (answer["warnings"], answer["dem"], answer["outdated"]) == ([], None, False)
    desk._shown.clear()
    again = client.get(URL).json
    assert (again["draft"], again["version"], kinds(again)) == (answer["draft"], answer["version"], kinds(answer))


def test_each_purpose_takes_longer_than_the_last(client, farm):
    quick, usual, walls = (put(client, purpose=purpose) for purpose in ("quick", "map", "3d"))
    assert quick["figures"]["seconds"] < usual["figures"]["seconds"] < walls["figures"]["seconds"]
    assert "oblique" in kinds(walls) - kinds(usual)
    assert put(client, purpose="quick", ceiling_m=70)["figures"]["passes"][0]["height_m"] == 68
    assert put(client, gsd_cm=2)["figures"]["gsd_cm"] == approx(2)
    assert "orbit" in kinds(put(client, areas=[], targets=[{"outline": lon_lat((0, 0))}]))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"areas": [{"outline": lon_lat((0, 0), (99, 99), (99, 0), (0, 99))}]}, "The area crosses itself. Drag"),
        ({"zones": [{"outline": lon_lat((0, 0), (9, 9))}]}, "A no-fly zone encloses nothing."),
        ({"zones": [box(-99, -99, -70, -70)]}, "Home is too near a no-fly zone."),
        ({"range_m": 100}, "A corner is 236 m from home"),
        ({"height_m": 500}, "over the ceiling"),
        ({"wind_m_s": -3}, "Give a wind"),
        ({"wind_m_s": 1e300}, "wind"),
        ({"endurance_min": 0}, "Give an endurance"),
        ({"camera": "brownie"}, "no camera named"),
    ],
)
def test_a_refused_draft_is_kept_and_leaves_no_plan_to_fly(client, farm, changes, words):
    put(client)
    answer = put(client, **changes)
    assert words in answer["refusal"] and answer["route"] is None and not farm.plan.exists()
    assert client.get(URL).json == answer
    assert client.get("/sites/farm/plan.plan").status_code == 422


@pytest.mark.parametrize(
    "changes", [{"camera": "../mine"}, {"aircraft": "mine.toml"}, {"home": [9, 91]}, {"zones": [{"outline": []}]}]
)
def test_a_malformed_draft_changes_nothing(client, farm, changes):
    saved = put(client)
    assert client.put(URL, json=FIELD | changes).status_code == 400
    assert client.get(URL).json == saved


def test_warnings_are_brief_and_the_gap_is_on_the_map(client, farm):
    answer = put(client, zones=[box(-50, -45, 70, 45)], height_m=30)
    assert {"zone", "uncovered"} <= kinds(answer)
    assert len(answer["warnings"]) == 3 and max(map(len, answer["warnings"])) < 70


def test_the_same_draft_gives_the_same_file(client, farm):
    """A survey that is half flown is known by its plan's digest."""
    version, file = put(client)["version"], farm.plan.read_bytes()
    assert put(client)["version"] == version != put(client, purpose="quick")["version"]
    put(client)
    assert farm.plan.read_bytes() == file


def test_planning_that_overruns_leaves_no_plan_and_is_tried_again(client, farm, monkeypatch):
    put(client)
    with monkeypatch.context() as hurried:
        hurried.setattr(desk, "LIMIT_S", 0)
        answer = put(client, areas=[box(-400, -400, 400, 400)])
    assert "was stopped" in answer["refusal"] and answer["outdated"] and not farm.plan.exists()


def test_a_plan_is_not_changed_in_flight(client, farm, monkeypatch):
    saved = put(client)
    flying = SimpleNamespace(ask=lambda request: SimpleNamespace(status=SimpleNamespace(busy=True)), close=lambda: None)
    monkeypatch.setattr("edge.pilot.channel.Client.of", lambda root: flying)
    assert "being flown" in client.put(URL, json=FIELD | {"purpose": "3d"}).json["error"]
    assert put(client) == saved


def test_a_plan_from_a_command_is_shown_and_left_alone(client, farm):
    put(client)
    farm.plan.unlink()
    assert client.get(URL).json["outdated"]
    file = write_demo_plan(farm.root).read_bytes()
    answer = client.get(URL).json
    assert (answer["draft"]["purpose"], answer["draft"]["camera"], answer["outdated"]) == ("3d", "simulator", False)
    assert client.put(URL, json=answer["draft"]).json == answer and farm.plan.read_bytes() == file
    farm.plan.write_text("{")
    assert client.get(URL).json["refusal"].startswith("The saved plan is not valid JSON")


def test_the_finest_dem_that_covers_the_flight_is_used(client, farm, tmp_path):
    put(client)
    load(client, slope(tmp_path / "coarse.tif", 30))
    assert client.get(URL).json["outdated"]
    assert put(client)["dem"] == "coarse.tif"
    fine = load(client, slope(tmp_path / "fine.tif", 0.8, side_m=600))
    load(client, slope(tmp_path / "small.tif", 0.5, side_m=100))
    load(client, slope(tmp_path / "far.tif", 0.5, side_m=100, middle=(9000, 0)))
    answer = put(client)
    assert answer["dem"] == "fine.tif" and read_plan(farm.plan).home_alt_m == approx(491, abs=0.5)
    assert max(height for _, height in answer["profile"]["ground"]) == approx(20, abs=5)
    client.delete(f"/api/maps/{fine['id']}")
    assert put(client)["dem"] == "coarse.tif"


def test_a_dem_of_part_of_the_flight_is_not_flown_into(client, farm, tmp_path):
    gentle = load(client, slope(tmp_path / "part.tif", 5, side_m=200, middle=(-40, 0)))
    answer = put(client)
    assert answer["dem"] is None and answer["warnings"][0].startswith("part.tif covers only part")
    client.delete(f"/api/maps/{gentle['id']}")
    load(client, slope(tmp_path / "steep.tif", 5, side_m=200, middle=(-40, 0), rise=0.5))
    assert put(client)["refusal"].startswith("The flight comes too near the ground.")


def test_a_new_site_starts_with_the_last_equipment_and_place(client, appliance, farm, tmp_path):
    other = find_site(appliance, create_site(appliance, "Other"))
    assert opening_bounds(appliance, other) is None
    basemap = load(client, geotiff(tmp_path / "town.tif", quarters(), 1))
    assert opening_bounds(appliance, other) == basemap["bounds"]
    assert client.post("/api/places", json={"text": "11S PA 72349 11844"}).json["lat"] == approx(36.2361, abs=1e-4)
    assert opening_bounds(appliance, other)[:2] == approx([-115.0821, 36.2361], abs=1e-4)
    assert client.post("/api/places", json={"text": "the barn"}).status_code == 422

    assert put(client, camera="dji-mavic-3e", aircraft="dji-mavic-3e")["by_dji"]
    assert opening_bounds(appliance, other)[:2] == approx(lon_lat((0, 0))[0])
    assert client.get("/api/sites/other/plan").json["draft"]["aircraft"] == "dji-mavic-3e"
    assert opening_bounds(appliance, farm) == approx(client.get(URL).json["route"]["bbox"], abs=1e-6)
    other.plan.parent.mkdir(parents=True, exist_ok=True)
    other.plan.write_text("{ half a plan")
    put(client, areas=[{"outline": [[179.999, -16.8], [-179.999, -16.8], [180, -16.801]]}], home=None)
    assert opening_bounds(appliance, other)[0] == approx(180)


def test_downloads(client, farm):
    put(client)
    files = {suffix: client.get(f"/sites/farm/plan.{suffix}") for suffix in ("plan", "waypoints", "kml", "kmz")}
    assert json.loads(files["plan"].data)["mission"] == json.loads(farm.plan.read_bytes())["mission"]
    assert files["waypoints"].data.startswith(b"QGC WPL") and b"<kml" in files["kml"].data
    assert "wpmz/waylines.wpml" in zipfile.ZipFile(io.BytesIO(files["kmz"].data)).namelist()
    count = put(client, endurance_min=7)["figures"]["batteries"]
    several = client.get("/sites/farm/plan.kmz")
    assert "farm.kmz.zip" in several.headers["Content-Disposition"]
    assert zipfile.ZipFile(io.BytesIO(several.data)).namelist()[-1] == f"farm-{count}-of-{count}.kmz"


def test_outlines_come_from_any_file_that_the_command_reads(client, appliance, farm, tmp_path):
    def imported(name, content, part="areas"):
        (path := tmp_path / name).write_bytes(content)
        return client.post("/api/outlines", json={"upload": uploaded(client, path), "part": part}).json

    corners = "\n".join(f"{lat}, {lon}" for lon, lat in FIELD["areas"][0]["outline"]).encode()
    assert imported("a.txt", corners, "zones")["drawn"]["zones"][0]["outline"] == FIELD["areas"][0]["outline"]
    mast = imported("b.geojson", b'{"type": "Point", "coordinates": [9.2, 47.2]}', "targets")
    assert mast["drawn"]["targets"][0]["outline"] == [[9.2, 47.2]]
    assert imported("c.kml", b"<kml>")["error"].startswith("c.kml is not valid XML")

    draft = put(client, zones=[box(0, 0, 20, 20)])["draft"]
    ours = imported("d.plan", farm.plan.read_bytes())["drawn"]
    assert (ours["areas"], len(ours["zones"]), ours["home"]) == (draft["areas"], 1, approx(draft["home"]))
    theirs = imported("e.waypoints", client.get("/sites/farm/plan.waypoints").data)
    outline = shapely.Polygon(theirs["drawn"]["areas"][0]["outline"])
    assert outline.contains(shapely.Point(lon_lat((50, 30)))) and "planned anew" in theirs["warnings"][0]
    assert list(appliance.root.glob("uploads/*/[!.]*")) == []


@settings(max_examples=10)
@given(st.floats(-75, 75), st.sampled_from([-180, 179.9995, 0, 77.7]), st.sampled_from(["quick", "map", "3d"]))
def test_anywhere_the_route_is_unbroken_and_the_plan_gives_its_draft_back(lat, lon, purpose):
    outline = SiteFrame.around(lat, lon).lon_lat([(-90, -60), (90, -60), (0, 90)]).tolist()
    draft = Draft(areas=[{"outline": outline}], home=outline[0], purpose=purpose, wind_m_s=3, range_m=900)
    west, south, east, north = plan_draft(draft, []).shown["route"]["bbox"]
    assert 0 < east - west < 0.02 and 0 < north - south < 0.005
    again = draft_of(make_plan(request_of(draft)))
    assert again.model_dump(exclude={"areas"}) == draft.model_dump(exclude={"areas"})
    assert np.allclose(again.areas[0].outline, outline)
