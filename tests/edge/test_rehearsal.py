"""overflight viewshed, the flight's playback, and the squad."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rasterio
from click.testing import CliRunner

from edge.cli.main import main
from edge.rehearsal import answers, squad
from edge.rehearsal.squad import Call, Squad
from edge.site.folder import Site
from tests.hamlet import FRAME, ORIGIN, TREES, ground_m, save_plan

POSE = {"at": (9, 47, 400), "heading_deg": 0, "pitch_deg": 0, "stance": "standing"}
SHOW = {"time": "2026-06-21T03:00+02:00", "title": "One"}


def viewshed(site, xy, out, *more):
    lon, lat = FRAME.lon_lat(xy)
    return CliRunner().invoke(main, ["viewshed", str(site), "--from", f"{lat},{lon}", "--out", str(out), *more])


def test_a_viewshed_is_placed_and_coded(hamlet_site, tmp_path):
    result = viewshed(hamlet_site, (-10, -20), tmp_path / "seen.tif", "--json")
    assert sum(json.loads(result.stdout)["shares"].values()) == pytest.approx(1, abs=0.001)
    with rasterio.open(tmp_path / "seen.tif") as raster:
        spots = np.array([(-20, -14), (4, 8), (-6, -34), (-60, 0)]) + ORIGIN
        assert (raster.crs.to_epsg(), raster.nodata) == (FRAME.epsg, 255)
        assert [int(each[0]) for each in raster.sample(spots)] == [1, 0, 2, 255]


def test_a_map_with_no_scene_has_a_viewshed_too(hamlet_site, tmp_path):
    (site := shutil.copytree(hamlet_site, tmp_path / "site")).joinpath("products", "scene.glb").unlink()
    assert "trees count as solid" in viewshed(site, (-10, -20), tmp_path / "seen.tif").stdout


@pytest.mark.parametrize(
    ("xy", "more", "told"),
    [((500, 0), (), "off the map"), ((0, 0), ("--height", "nan"), "from 0 to"), ((0, 0), ("--from", "0,-81"), "off")],
)
def test_a_bad_viewpoint_is_refused(hamlet_site, tmp_path, xy, more, told):
    result = viewshed(hamlet_site, xy, tmp_path / "seen.tif", *more)
    assert (result.exit_code, told in result.stderr, list(tmp_path.glob("*.tif"))) == (2, True, [])


def test_a_flight_s_clearance_is_over_the_tallest_tree(hamlet_site, tmp_path):
    save_plan(Site(site := shutil.copytree(hamlet_site, tmp_path / "site")).plan)
    flight, (place, height_m, *_) = answers.flight(site), TREES["conifer"]
    above_m = 20 + ground_m(np.array([-10, -20])) - ground_m(np.array(place))
    assert min(filter(None, flight["clearance_m"])) == pytest.approx(above_m - height_m, abs=1)
    save_plan(Site(site).plan, home=TREES["summer"][0])
    assert min(filter(None, answers.flight(site)["clearance_m"])) < 0
    assert (np.diff(flight["seconds"]) >= 0).all()
    assert [each is None for each in flight["surface_m"]].count(True) > 10


def test_a_follower_waits_for_the_leader_and_a_silent_leader_is_dropped(monkeypatch):
    monkeypatch.setattr(squad, "_WAIT_S", 60)
    team = Squad()
    assert team.answer(Call(phone="a", name="Lead", pose=POSE, lead=True, show=SHOW))["leading"]
    first = team.answer(Call(phone="b", pose=POSE, following=True))
    assert (first["leader"]["name"], first["show"], first["leading"]) == ("Lead", SHOW, False)
    with ThreadPoolExecutor() as pool:
        again = Call(phone="b", pose=POSE, following=True, moved=first["moved"], shown=first["shown"])
        waiting = pool.submit(team.answer, again)
        time.sleep(0.1)
        assert not waiting.done()
        assert team.answer(Call(phone="a", pose=POSE | {"heading_deg": 90}))["others"][0]["name"] == "Phone 2"
        assert (waiting.result()["leader"]["pose"]["heading_deg"], waiting.result()["show"]) == (90, None)
    assert team.answer(Call(phone="b", pose=POSE, lead=False, show=SHOW | {"title": "Two"}))["show"] == SHOW
    monkeypatch.setattr(squad, "_GONE_S", 0)
    assert team.answer(again)["leader"] is None
