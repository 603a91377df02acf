"""The page's own arithmetic, run by deno, against mgrs and pyproj."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from mgrs import MGRS

import webui
from processing.geo.frame import transformer

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:mgrs")
STATIC = Path(webui.__file__).with_name("static")


def call(module, function, calls):
    script = f"""import {{ {function} as f }} from "{(STATIC / module).as_uri()}";
        console.log(JSON.stringify((await new Response(Deno.stdin.readable).json()).map((each) => f(...each))));"""
    command = [Path(sys.executable).with_name("deno"), "eval", "--no-config", script]
    return json.loads(
        subprocess.run(command, input=json.dumps(calls), text=True, stdout=subprocess.PIPE, check=True).stdout
    )


def zone_of(lon, lat):
    """By mgrs, which lets UTM run a metre past its ends."""
    lon = (lon + 180) % 360 - 180
    return MGRS().toMGRS(lat, lon)[:2] if -80 <= lat < 84 else ("west" if lon < 0 else "east")


def projected(lon, lat):
    number = int(zone) if (zone := zone_of(lon, lat)).isdigit() else 61
    return transformer(4326, (32600 if lat >= 0 else 32700) + number).transform(lon, lat)


def test_references_truncate_and_keep_their_zeros():
    lat, lon = MGRS().toLatLon("02WMR7750397182")
    places = [[36.2361322, -115.0820944], [51.412979931, 0.005702242], [lat + 4e-6, lon + 1e-5], [0, 180], [0, 540, 3]]
    assert lat == pytest.approx(64.00078, abs=1e-5)
    assert call("lib/mgrs.js", "toMgrs", places) == [
        "11S PA 72349 11844",
        "31U BT 91783 00006",
        "02W MR 77503 97182",
        "01N AA 66021 00000",
        "01N AA 660 000",
    ]


def test_references_agree_with_mgrs_all_over_the_world():
    random = np.random.default_rng(4)
    regions = [((-90, -180), (90, 180)), ((55, -1), (65, 13)), ((71, -1), (85, 43)), ((-0.01, 179.9), (0.01, 180))]
    places = np.vstack([random.uniform(*region, (1000, 2)) for region in regions]).tolist()
    # The two may differ within a few millimetres of a metre's edge.
    places = [(lat, lon) for lat, lon in places if all(0.01 < metres % 1 < 0.99 for metres in projected(lon, lat))]
    assert len(places) > 3500
    found = [reference.replace(" ", "") for reference in call("lib/mgrs.js", "toMgrs", places)]
    assert found == [MGRS().toMGRS(*place) for place in places]


CORNERS = {"plain": (9.3, 47.2), "zones": (12, 48), "equator": (180, 0), "Norway": (3, 60), "Svalbard": (21, 78)}
CORNERS |= {"north": (0, 84), "south": (-180, -80)}


@pytest.mark.parametrize("spacing", [10, 1000, 50000])
def test_lines_lie_on_their_labels_and_none_is_missing(spacing):
    reach = 4 * spacing / 111_000
    boxes = [[lon - 2 * reach, lat - reach, lon + 2 * reach, lat + reach] for lon, lat in CORNERS.values()]
    random = np.random.default_rng(spacing)
    for box, grid in zip(
        boxes, call("map/grid-lines.js", "gridWithin", [[box, spacing] for box in boxes]), strict=True
    ):
        drawn = set()
        for line in (line for line in grid["lines"] if "label" in line):
            digits, axis = line["label"][:-2], "EN".index(line["label"][-1])
            for place in np.add(line["points"][1:], line["points"][:-1]) / 2:
                # A line may lie on its zone's very edge, as the equator does.
                sides = [projected(*place + nudge)[axis] for nudge in (-1e-9, 1e-9)]
                off_m, metres = min((abs((each - int(digits.ljust(5, "0")) + 5e4) % 1e5 - 5e4), each) for each in sides)
                assert off_m < spacing / 200
                drawn.add((axis, round(metres / spacing)))
        # A line passes between any two near places that are in different squares of one zone.
        for place in random.uniform(box[:2], np.subtract(box[2:], reach / 20), (200, 2)):
            here, there = (np.array(projected(*each)) / spacing for each in (place, place + reach / 20))
            if abs(here - there).max() < 1 and zone_of(*place) == zone_of(*place + reach / 20):
                crossed = np.flatnonzero(here // 1 != there // 1)
                assert {(axis, max(here[axis], there[axis]) // 1) for axis in crossed} <= drawn


def test_names_are_those_of_the_places_that_they_stand_on():
    calls = [
        [[lon - 9, lat - 3, lon + 9, lat + 3], spacing] for lon, lat in CORNERS.values() for spacing in (1e5, "zones")
    ]
    for grid in call("map/grid-lines.js", "gridWithin", calls):
        assert grid["names"]
        for name in grid["names"]:
            lon, lat = name["place"]
            assert MGRS().toMGRS(lat, (lon + 180) % 360 - 180).startswith(name["label"].replace(" ", ""))


def test_a_bearing_is_marked_and_never_a_whole_circle():
    leg = {"true_deg": 359.99, "magnetic_deg": 45.0, "grid_deg": None}
    styles = ["degrees true", "mils true", "degrees magnetic", "mils magnetic", "mils grid"]
    said = call("tools/wording.js", "bearing", [[leg, style] for style in styles])
    assert said == ["000° T", "0000 mils T", "045° M", "0800 mils M", "\N{EN DASH}"]


def test_two_operators_changes_are_joined_or_named():
    base = {"version": 1, "name": "Gate", "note": "", "colour": "red", "points": [[9, 47]]}
    mine, moved = base | {"note": "Locked"}, base | {"version": 2, "points": [[9, 48]]}
    noted = base | {"version": 2, "note": "Lock"}
    calls = [[base, mine, moved, []], [base, mine, noted, []], [base, mine, noted, [noted]]]
    assert call("tools/merge.js", "merge", calls) == [
        {"merged": moved | {"note": "Locked"}, "clashes": []},
        {"merged": mine | {"version": 2}, "clashes": ["note"]},
        {"merged": mine | {"version": 2}, "clashes": []},  # It was my own try, whose answer was lost.
    ]
