"""overflight plan"""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from edge.cli.main import main
from mission.formats.plans import read_plan
from mission.plan import Limits, Wind
from tests.plans import AREA, AWKWARD_NAME, HOME, ZONE, box, place, save_slope

FARM = "farm.txt --camera gopro-hero3"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, region in {"farm.txt": AREA, "zone.txt": ZONE, "aside.txt": box(150, -20, 180, 30)}.items():
        corners = "\n".join(f"{lat}, {lon}" for lat, lon in region.outline)
        Path(name).write_text(f"{region.name}\x1b[2J\n{corners}", encoding="utf-8")
    rows = [(0, 16, *HOME, 0), (3, 22, 0, 0, 30), (3, 16, *place(0, 95), 30), (3, 16, *place(300, 95), 30)]
    lines = ("{} 0 {} {} 0 0 0 0 {} {} {} 1\n".format(number, *row) for number, row in enumerate(rows))
    Path("theirs.waypoints").write_text("QGC WPL 110\n" + "".join(lines))
    save_slope("steep.tif")
    save_slope("gentle.tif", 0.02)


def run(arguments):
    return CliRunner().invoke(main, ["plan", *shlex.split(arguments)], catch_exceptions=False)


def figures(arguments):
    result = run(f"{arguments} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_the_summary_gives_the_figures_and_the_next_step():
    report, said = figures(f"{FARM} --gsd 2"), run(f"{FARM} --gsd 2 --avoid zone.txt --out 'my farm.plan'").stdout
    assert [each["name"] for each in report["passes"]] == ["high", "nadir"]
    assert report["passes"][1]["gsd_cm"] == pytest.approx(2, abs=0.02)
    assert report["photos"] == sum(each["photos"] for each in report["sorties"]) > 0
    assert not report["files"]
    assert said.startswith("3.00 ha: ")
    assert "taken to be level" in said
    assert AWKWARD_NAME in said and "\x1b" not in said
    assert "overflight fly 'my farm.plan'" in said


def test_every_option_reaches_the_plan():
    report = figures(
        f"{FARM} --out a.plan --out b.kml --out c.kmz --out d.waypoints --height 50 --passes 'Nadir, oblique' "
        "--overlap 80%,70% --speed 4 --bearing 30 --orbit {},{} --orbit-top 25 --avoid zone.txt --dem steep.tif "
        "--home '47.2N 9.0E' --aircraft px4-quad --endurance 90 --wind 3,270 --ceiling 100 --clearance 15 "
        "--range 900 --reserve 30".format(*place(200, 250))
    )
    assert report["files"] == ["a.plan", "b.kml", "c.kmz", "d.waypoints"]
    plan = read_plan(Path("a.plan"))
    assert (plan.home, plan.wind, plan.limits) == (HOME, Wind(3, 270), Limits(100, 15, 900, 0.3))
    assert (plan.aircraft.name, plan.aircraft.endurance_s) == ("px4-quad", 5400)
    assert plan.home_alt_m == pytest.approx(500, abs=0.5)
    assert plan.fence.keep_out[0].outline == ZONE.outline
    nadir, *others = plan.passes
    assert (nadir.height_m, nadir.front_overlap, nadir.side_overlap) == (50, 0.8, 0.7)
    assert (nadir.speed_m_s, nadir.bearing_deg) == (4, 30)
    assert {each.name for each in others} == {"oblique", "orbit"}
    assert figures("a.plan")["sorties"] == report["sorties"]


def test_another_programs_plan_takes_on_the_ground_and_the_zones_but_keeps_its_items():
    report = figures("theirs.waypoints --dem gentle.tif --avoid aside.txt --camera gopro-hero3 --out a.plan")
    plan = read_plan(Path("a.plan"))
    assert plan.sorties == read_plan(Path("theirs.waypoints")).sorties
    assert plan.home_alt_m == pytest.approx(500, abs=0.5)
    assert len(plan.fence.keep_out) == 1
    assert not any("no DEM" in warning for warning in report["warnings"])


def test_a_home_that_was_left_elsewhere_is_mended_with_home():
    path = Path("theirs.waypoints")
    path.write_text(path.read_text().replace("47.2 9.0 0", "-35.36 149.16 584"))
    assert "km from home" in run("theirs.waypoints").stderr
    assert figures("theirs.waypoints --home 47.2,9.0 --dem gentle.tif")["home"] == list(HOME)


def test_our_own_plan_is_rerouted_for_another_home():
    assert "No home was given" in run(f"{FARM} --out a.plan").stdout
    moved = run("a.plan --home 47.199,9.0 --out b.plan").stdout
    assert "from home at 47.19900, 9.00000" in moved and "No home was given" not in moved
    assert figures("b.plan")["photos"] == figures("a.plan")["photos"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("absent.kml", "does not exist"),
        ("farm.txt", "--camera: dji-"),
        ("farm.txt --camera gopro", "Did you mean gopro-hero3"),
        ("steep.tif --camera gopro-hero3", "not a kind of file that holds areas"),
        (f"{FARM} --out a.gpx", "names no format"),
        (f"{FARM} --gsd 2 --height 50", "not both"),
        (f"{FARM} --gsd 2,5", "like 2.5"),
        (f"{FARM} --height nan", "--height"),
        (f"{FARM} --height 200ft", "no unit"),
        (f"{FARM} --height 150", "ceiling"),
        (f"{FARM} --passes nadir,sideways", "Choose the passes"),
        (f"{FARM} --overlap 0.8,0.7", "50 to 95%"),
        (f"{FARM} --wind 5", "like 5,270"),
        (f"{FARM} --wind 5,400", "--wind"),
        (f"{FARM} --wind 270,5", "wind"),
        (f"{FARM} --reserve 0.3", "give 30"),
        (f"{FARM} --endurance 0", "--endurance"),
        (f"{FARM} --home 47.2", "--home has"),
        (f"{FARM} --home 9.0,47.2", "latitude comes first"),
        (f"{FARM} --orbit-top 20", "--orbit"),
        (f"{FARM} --dem zone.txt", "cannot be read as a DEM"),
        ("theirs.waypoints --height 50", "--height cannot change its route"),
        ("theirs.waypoints --out ./theirs.waypoints", "would overwrite"),
        ("theirs.waypoints --dem steep.tif", "must clear it by 10 m"),
        ("theirs.waypoints --avoid zone.txt", "enters a no-fly zone"),
        ("theirs.waypoints --ceiling 25", "over the ceiling"),
        ("theirs.waypoints --endurance 2", "a battery"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(arguments, expected):
    result = run(f"{arguments} --out out.plan")
    assert result.exit_code == 2
    (message,) = result.stderr.splitlines()
    assert expected in message
    assert not Path("out.plan").exists()
