import json
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymavlink import mavwp

from mission.formats.areas import read_regions
from mission.formats.plans import is_plan, read_plan, shortcomings, write_plan
from mission.formats.sorties import MAX_ITEMS
from mission.items import Command, Frame, Item
from mission.plan import Plan, Wind
from mission.planning.airspace import Airspace
from mission.planning.checks import check
from mission.planning.equipment import find_aircraft, find_camera
from mission.planning.estimate import estimate
from mission.planning.planner import OrbitTarget, PlanRequest, make_plan
from mission.planning.shapes import along
from mission.planning.track import trace
from processing.errors import OverflightError
from processing.geo.frame import WGS84
from tests.plans import AREA, AWKWARD_NAME, FRAME, HOME, ZONE, box, place, save_slope

SAMPLES = Path(__file__).parents[4] / "shared" / "data" / "flight"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the real sample plans are absent")
KML = {"": "http://www.opengis.net/kml/2.2", "w": "http://www.dji.com/wpmz/1.0.2"}
WAYPOINTS = """QGC WPL 110
0\t1\t0\t16\t0\t0\t0\t0\t47.2\t9.0\t500.5\t1
1\t0\t3\t22\t0\t0\t0\t0\t0\t0\t60.0\t1
2\t0\t3\t16\t0\t0\t0\t0\t47.201\t9.001\t60.5\t1
3\t0\t3\t177\t2\t1\t0\t0\t0\t0\t0\t1
4\t0\t3\t20\t0\t0\t0\t0\t0\t0\t0\t1
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("plans")


@pytest.fixture(scope="module")
def plan(folder):
    request = PlanRequest(
        (AREA,),
        find_camera("dji-mavic-3e"),
        find_aircraft("dji-mavic-3e"),
        passes=("high", "nadir", "oblique"),
        orbits=(OrbitTarget((place(200, 250),)),),
        avoid=(ZONE, box(900, 900, 950, 950, "Far")),
        dem=save_slope(folder / "dem.tif"),
        home=HOME,
        endurance_s=1200,
        wind=Wind(3, 270),
    )
    plan = make_plan(request)
    assert len(plan.sorties) > 1
    return plan


def read_text(folder, text, name):
    (folder / name).write_text(text, encoding="utf-8", newline="")
    return read_plan(folder / name)


def as_json(plan, folder):
    return json.loads(write_plan(plan, folder / "ours.plan")[0].read_text())


def numbers(sortie):
    rows = [(item.command, item.frame, *item.params, item.lat, item.lon, item.height_m) for item in sortie]
    return np.nan_to_num(np.array(rows, float), nan=-1e9).round(7).tolist()


def test_a_plan_file_holds_the_whole_plan(plan, folder):
    (path,) = write_plan(plan, folder / "farm.PLAN")
    again = read_plan(path)
    assert replace(again, terrain=plan.terrain) == plan
    assert again.fence.keep_out[0].name == AWKWARD_NAME
    assert np.array_equal(again.terrain.heights, plan.terrain.heights, equal_nan=True)
    assert check(again) == check(plan)


def test_without_our_key_the_route_and_the_fence_remain(plan, folder):
    document = as_json(plan, folder)
    del document["overflight"]
    again = read_text(folder, json.dumps(document), "saved.plan")
    assert again.sorties == tuple(tuple(replace(item, part_of=None) for item in sortie) for sortie in plan.sorties)
    assert again.fence.keep_in == plan.fence.keep_in
    assert [zone.outline for zone in again.fence.keep_out] == [ZONE.outline]


def test_an_edited_waypoint_is_what_gets_checked(plan, folder):
    document = as_json(plan, folder)
    items = document["mission"]["items"]
    edited = next(item for item in items[8:] if item["command"] == Command.WAYPOINT)
    items.insert(items.index(edited), edited | {"params": [0, 0, 0, None, *place(115, 95), edited["params"][6]]})
    again = read_text(folder, json.dumps(document), "edited.plan")
    assert f"enters a no-fly zone ({AWKWARD_NAME})" in check(again).refusals[0]
    assert again.sorties[1:] == plan.sorties[1:]


def test_waypoints_files_read_the_same_here_and_in_pymavlink(plan, folder):
    paths = write_plan(plan, folder / "farm.waypoints")
    assert [path.name for path in paths[:1]] == [f"farm-1-of-{len(plan.sorties)}.waypoints"]
    for path, sortie in zip(paths, plan.sorties, strict=True):
        again, loader = read_plan(path), mavwp.MAVWPLoader()
        assert again.home == plan.home
        assert numbers(again.sorties[0]) == numbers(sortie)
        loader.load(str(path))
        theirs = [(each.command, each.x, each.y) for each in loader.wpoints]
        assert theirs == [(Command.WAYPOINT, *HOME), *((item.command, item.lat, item.lon) for item in sortie)]


amounts = st.none() | st.integers(-(10**6), 10**6).map(lambda number: number / 1000)
params = st.tuples(amounts, amounts, amounts, amounts)
degrees = st.integers(-899_999_999, 899_999_999).map(lambda number: number / 1e7)
items = st.builds(
    Item,
    st.sampled_from([Command.WAYPOINT, Command.SPLINE, Command.LOITER_TURNS, Command.LOOK_AT]),
    params,
    degrees,
    degrees.map(lambda lat: 2 * lat),
    st.integers(-400, 9000),
    st.sampled_from([Frame.ABOVE_SEA, Frame.ABOVE_HOME, Frame.ABOVE_TERRAIN]),
) | st.builds(Item, st.sampled_from([Command.CHANGE_SPEED, Command.TRIGGER_DISTANCE, Command.GIMBAL, 183]), params)


@given(st.lists(items, min_size=1, max_size=8), st.sampled_from([".plan", ".waypoints"]))
def test_any_items_survive_a_round_trip(folder, sortie, suffix):
    plan = Plan(HOME, (tuple(sortie),), find_aircraft(), home_alt_m=-12.5)
    assert read_plan(*write_plan(plan, folder / f"any{suffix}")) == plan


def test_jumps_keep_their_targets_in_a_file_of_several_sorties(folder):
    once = read_text(folder, WAYPOINTS, "jump.waypoints")
    twice = replace(once, sorties=once.sorties * 2)
    written = as_json(twice, folder)["mission"]["items"]
    assert [item["params"][0] for item in written if item["command"] == Command.JUMP] == [2, 6]
    assert read_plan(folder / "ours.plan") == twice


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + WAYPOINTS.replace("\n", "\r\n") + "\r\n",
        WAYPOINTS.replace("\t", "  "),
        WAYPOINTS.replace("\t", ","),
        WAYPOINTS.replace("\t", ";").replace(".", ","),
        WAYPOINTS.replace("\n2", "\n# the barn\n\n2"),
    ],
    ids=["windows", "spaces", "commas", "decimal commas", "comments"],
)
def test_waypoints_as_people_save_them(folder, text):
    plan = read_text(folder, text, "theirs.txt")
    assert is_plan(folder / "theirs.txt")
    assert plan == read_text(folder, WAYPOINTS, "clean.waypoints")
    assert (plan.home, plan.home_alt_m, plan.sorties[0][1].height_m) == (HOME, 500.5, 60.5)


REFUSED = {
    "is empty": "\n",
    "QGC WPL 110": WAYPOINTS[12:],
    "no mission items": "QGC WPL 110\n",
    "11 fields in line 4": WAYPOINTS.replace("\t60.5", ""),
    "'60m' in line 4": WAYPOINTS.replace("60.5", "60m"),
    "line 4, which is not a place on Earth": WAYPOINTS.replace("47.201", "147.201"),
    "no whole position in line 4": WAYPOINTS.replace("60.5", "nan"),
    "frame 1 in line 4": WAYPOINTS.replace("3\t16", "1\t16"),
    "command 7 in line 6": WAYPOINTS.replace("3\t20", "3\t7"),
    "jump to item 9": WAYPOINTS.replace("177\t2", "177\t9"),
    "limit of 50,000 items": WAYPOINTS + WAYPOINTS.splitlines(keepends=True)[3] * MAX_ITEMS,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_waypoints_are_refused_with_the_line(folder, cause):
    with pytest.raises(OverflightError, match=cause):
        read_text(folder, REFUSED[cause], "bad.waypoints")


@pytest.mark.parametrize(
    ("keys", "value", "cause"),
    [
        (("mission", "version"), 7, "7 for mission.version"),
        (("mission", "items", 2, "params"), [0], "1 params in item 3"),
        (("mission", "items", 0), {"type": "ComplexItem", "complexItemType": "fwLanding", "version": 2}, "fwLanding"),
        (("overflight", "version"), 2, "newer Overflight"),
        (("overflight", "limits", "reserve"), 25, "reserve of 25"),
        (("overflight", "terrain", "rows"), 3, "damaged terrain"),
        (("overflight", "terrain", "rows"), 10**6, "limit of 4,000,000 cells"),
    ],
)
def test_a_bad_plan_is_refused_with_the_key(plan, folder, keys, value, cause):
    document = node = as_json(plan, folder)
    for key in keys[:-1]:
        node = node[key]
    node[keys[-1]] = value
    with pytest.raises(OverflightError, match=cause):
        read_text(folder, json.dumps(document), "bad.plan")


def test_any_wrong_value_in_a_plan_gives_findings_or_one_message(folder):
    small = PlanRequest((AREA,), find_camera("gopro-hero3"), passes=("high",), avoid=(ZONE,), home=HOME)
    document, random = as_json(make_plan(small), folder), np.random.default_rng(0)
    values, outcomes = [None, 0, -1, 1e9, 1e300, "", "x", [], {}, [[]], True], set()
    for _ in range(300):
        holder, node = None, document
        while isinstance(node, dict | list) and node and (holder is None or random.random() < 0.9):
            keys = list(node) if isinstance(node, dict) else range(len(node))
            keys = ["mission", "geoFence", "overflight"] if node is document else keys
            holder, key = node, keys[random.integers(len(keys))]
            node = holder[key]
        holder[key] = values[random.integers(len(values))]
        try:
            outcomes.add("unsafe" if check(read_text(folder, json.dumps(document), "a.plan")).refusals else "safe")
        except OverflightError:
            outcomes.add("unreadable")
        holder[key] = node
    assert outcomes == {"safe", "unsafe", "unreadable"}


def test_a_structure_scan_and_a_round_fence_are_read(folder):
    scan = {
        "type": "ComplexItem",
        "complexItemType": "StructureScan",
        "version": 3,
        "polygon": ZONE.outline,
        "CameraCalc": {"DistanceToSurface": 20, "AdjustedFootprintFrontal": 10, "AdjustedFootprintSide": 5},
        "EntranceAltitude": 50,
        "ScanBottomAlt": 20,
        "StructureHeight": 40,
        "Layers": 2,
        "GimbalPitch": 0,
        "StartFromTop": True,
    }
    document = {
        "fileType": "Plan",
        "version": 1,
        "mission": {"version": 2, "plannedHomePosition": [*HOME, 500], "items": [scan]},
        "geoFence": {"version": 2, "circles": [{"inclusion": True, "circle": {"center": HOME, "radius": 300}}]},
    }
    plan = read_text(folder, json.dumps(document), "scan.plan")
    waypoints = [item for item in plan.sorties[0] if item.command == Command.WAYPOINT]
    assert [item.height_m for item in waypoints] == [50, *[35] * 5, *[25] * 5, 50]
    corners = np.array([(item.lat, item.lon) for item in waypoints[1:5]])
    assert corners == pytest.approx(np.array(box(80, 60, 150, 130).outline)[[0, 3, 2, 1]], abs=1e-6, rel=0)
    assert [round(WGS84.inv(*HOME[::-1], lon, lat)[2]) for lat, lon in plan.fence.keep_in[0]] == [300] * 24


def test_the_picture_shows_every_photo_and_keeps_names_as_text(plan, folder):
    (path,) = write_plan(plan, folder / "farm.kml")
    root = ElementTree.parse(path).getroot()
    names = {name.text for name in root.iterfind(".//Placemark/name", KML)}
    assert names >= {f"Area: {AWKWARD_NAME}", f"No-fly zone: {AWKWARD_NAME}", "Fence", "High", "Nadir", "Orbit"}
    for sortie, shown in zip(plan.sorties, root.iterfind(".//Folder", KML), strict=True):
        assert len(shown.findall(".//Point", KML)) == estimate(plan, sortie).photos
        start = shown.findtext(".//LineString/coordinates", namespaces=KML).split()[0]
        assert [*map(float, start.split(","))] == pytest.approx([*HOME[::-1], plan.home_alt_m], abs=0.05)
    with pytest.raises(OverflightError, match="picture of a plan"):
        read_regions(path)


def photo_runs(root):
    for group in root.iterfind(".//w:actionGroup", KML):
        if group.findtext(".//w:actionTriggerType", "", KML) == "multipleDistance":
            first, last = (int(group.findtext(f"w:actionGroup{end}Index", "", KML)) for end in ("Start", "End"))
            yield first, last, float(group.findtext(".//w:actionTriggerParam", "", KML))


def test_a_dji_route_has_the_waypoints_and_the_photo_runs(plan, folder):
    for path, sortie in zip(write_plan(plan, folder / "farm.kmz"), plan.sorties, strict=True):
        ours = np.array([(each.lon, each.lat, each.height_m) for each in sortie if each.command == Command.WAYPOINT])
        track = trace(plan, Airspace.of(plan).ground, sortie)
        spacings_m = np.array([leg.setup.spacing_m or np.inf for leg in track.legs])
        for name, height in (("template.kml", "w:height"), ("waylines.wpml", "w:executeHeight")):
            with zipfile.ZipFile(path) as archive:
                root = ElementTree.fromstring(archive.read(f"wpmz/{name}"))
            marks = root.findall(".//Placemark", KML)
            rows = [f"{each.findtext('.//coordinates', '', KML)},{each.findtext(height, '', KML)}" for each in marks]
            theirs = np.array([row.split(",") for row in rows], float)
            apart_m = np.linalg.norm((theirs[:, None] - ours) * (76_000, 111_000, 1), axis=2)
            assert max(apart_m.min(axis=0).max(), apart_m[1:].min(axis=1).max()) < 0.5
            assert [int(each.findtext("w:index", "", KML)) for each in marks] == list(range(len(marks)))
            along_m = along(FRAME.xy(theirs[:, 1], theirs[:, 0]))
            photos = sum((along_m[last] - along_m[first]) / every_m for first, last, every_m in photo_runs(root))
            assert photos == pytest.approx(sum(track.lengths_m / spacings_m), abs=0.2)
            assert int(root.findtext(".//w:droneEnumValue", "", KML)) == plan.aircraft.dji_drone
            assert float(root.findtext(".//w:globalRTHHeight", "", KML)) >= check(plan).return_height_m


def test_what_a_format_cannot_hold_is_said(plan):
    assert not list(shortcomings(plan, Path("a.plan")))
    assert "holds no fence" in " ".join(shortcomings(plan, Path("a.waypoints")))
    other = replace(plan, aircraft=find_aircraft(), sorties=((*plan.sorties[0], Item(183)),))
    assert all(words in " ".join(shortcomings(other, Path("a.kmz"))) for words in ("DJI Pilot 2", "command 183"))


def test_no_file_is_written_unless_all_can_be(plan, tmp_path):
    with pytest.raises(OverflightError, match="names no format"):
        write_plan(plan, tmp_path / "a.plan", tmp_path / "a.gpx")
    assert not list(tmp_path.iterdir())


@needs_samples
def test_real_plans_survive_conversion_and_the_invalid_ones_are_refused(folder):
    paths = [path for path in SAMPLES.iterdir() if path.suffix in (".plan", ".waypoints", ".txt")]
    assert paths
    for path in paths:
        if any(word in path.name for word in ("wrong", "missing", "without")):
            with pytest.raises(OverflightError, match=path.name):
                read_plan(path)
            continue
        plan = read_plan(path)
        for suffix in (".plan", ".waypoints"):
            again = read_plan(*write_plan(plan, folder / f"real{suffix}"))
            assert numbers(again.sorties[0]) == numbers(plan.sorties[0])


@needs_samples
@pytest.mark.parametrize("name", ["qgc_PolygonGood.kml", "dji_mapping3d.kmz"])
def test_real_outlines_are_read(name):
    (region,) = read_regions(SAMPLES / name)
    assert len(region.outline) >= 4
