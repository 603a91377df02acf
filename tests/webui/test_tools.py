"""The routes that measure and mark."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
import rasterio

from edge.appliance.access import codes
from edge.appliance.sites import create_site, find_site
from edge.database import transaction
from edge.site import markers
from edge.site.folder import Site
from edge.site.schema import connect
from processing.geo.frame import transformer

GATE = {"kind": "point", "points": [[9.0, 47.2]], "name": "Gate", "note": "<b>Locked</b> 🔒", "colour": "blue"}
FIELD = [[9.0, 47.2], [9.0, 47.201], [9.001, 47.201], [9.001, 47.2]]
MARKERS, MEASURE = "/api/sites/yard/markers", "/api/sites/yard/measure"


@pytest.fixture
def yard(appliance):
    """A site with no map."""
    return find_site(appliance, create_site(appliance, "Yard"))


def test_measurements_are_of_the_sites_surface(client, appliance, mapped):
    with rasterio.open(appliance.sites / mapped / "products" / "dsm.tif") as dsm:
        row, column = dsm.height // 2, dsm.width // 2
        height_m, (x, y) = dsm.read(1)[row, column], dsm.xy(row, column)
        place = transformer(dsm.crs.to_epsg(), 4326).transform

    def measure(kind, *steps):
        points = [place(x + east, y + north) for east, north in steps]
        return client.post(f"/api/sites/{mapped}/measure", json={"kind": kind, "points": points}).json

    assert measure("point", (0, 0))["height_m"] == pytest.approx(height_m, abs=0.02)
    line = measure("line", (0, 0), (600, 600))
    assert line["legs"][0]["grid_deg"] == pytest.approx(45, abs=0.001)
    assert line["profile"]["points"][0][1] == pytest.approx(height_m, abs=0.02)
    assert line["profile"]["points"][-1] == [pytest.approx(line["length_m"], abs=0.01), None]
    area = measure("area", (-5, -5), (5, -5), (5, 5), (-5, 5))
    assert (area["area_m2"], area["perimeter_m"]) == pytest.approx((100, 40), rel=0.002)
    assert area["volume"]["unmapped_share"] < 0.1


def test_with_no_map_there_are_still_lengths_and_areas(client, yard):
    assert client.post(MEASURE, json={"kind": "point", "points": FIELD[:1]}).json == {"height_m": None}
    line, area = (client.post(MEASURE, json={"kind": kind, "points": FIELD}).json for kind in ("line", "area"))
    assert (line["legs"][0]["length_m"], line["profile"]) == (pytest.approx(111.17, abs=0.01), None)
    assert (area["area_m2"], area["volume"]) == (pytest.approx(8424, rel=0.001), None)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"points": []}, 400),
        ({"points": [[9, 91]]}, 400),
        ({"points": [[9, 47, 1]]}, 400),
        ({"points": FIELD}, 422),
        ({"kind": "line"}, 422),
        ({"kind": "line", "points": FIELD * 51}, 400),
        ({"kind": "line", "points": [[0, 0], [180, 0]]}, 422),
        ({"kind": "area", "points": np.take(FIELD, [0, 2, 1, 3], axis=0).tolist()}, 422),
        ({"name": "  "}, 400),
        ({"name": "x" * 61}, 400),
        ({"name": "\ud800"}, 400),
        ({"note": "x" * 2001}, 400),
        ({"colour": "url(x)"}, 400),
        ({"version": 10**30}, 400),
    ],
)
def test_a_bad_marker_is_refused_with_a_message(client, yard, change, status):
    answer = client.put(f"{MARKERS}/a", json=GATE | change)
    assert (answer.status_code, bool(answer.json["error"]), markers.markers(yard)) == (status, True, [])


def test_markers_move_with_the_site(client, yard, tmp_path):
    saved = client.put(f"{MARKERS}/a", json=GATE).json
    assert saved == {"id": "a", "version": 1, **GATE}
    assert client.get(MARKERS).json == {"markers": [saved]}
    assert markers.markers(Site(shutil.move(yard.root, tmp_path / "elsewhere"))) == [saved]


def test_a_repeated_request_changes_nothing(client, yard):
    for _ in range(2):
        assert client.put(f"{MARKERS}/a", json=GATE).json["version"] == 1
    for _ in range(2):
        assert client.delete(f"{MARKERS}/a?version=1").status_code == 200
    assert client.put(f"{MARKERS}/a", json=GATE).status_code == 409
    assert (markers.markers(yard), markers.revision(yard)) == ([], 2)


def test_of_changes_at_once_one_is_kept_and_the_rest_are_told(client, yard):
    client.put(f"{MARKERS}/a", json=GATE)

    def change(note):
        own = client.application.test_client()
        return own.put(f"{MARKERS}/a", json=GATE | {"version": 1, "note": note}, headers={"X-Overflight": "1"})

    with ThreadPoolExecutor(6) as pool, closing(connect(yard.database, migrate=True)) as mapper:
        with transaction(mapper):  # They arrive while the mapper is writing.
            mapper.execute("UPDATE surveys SET revision = 7")
            answers = pool.map(change, "abcdef")
            assert client.get(MARKERS).json["markers"][0]["version"] == 1
        answers = sorted(answers, key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [200] + [409] * 5
    assert client.delete(f"{MARKERS}/a?version=1").status_code == 409
    assert markers.markers(yard) == [answers[0].json]


def test_a_full_site_takes_changes_but_no_more(client, yard, monkeypatch):
    monkeypatch.setattr(markers, "MOST_MARKERS", 1)
    client.put(f"{MARKERS}/a", json=GATE)
    assert "Delete one" in client.put(f"{MARKERS}/b", json=GATE).json["error"]
    assert client.put(f"{MARKERS}/a", json=GATE | {"version": 1, "name": "Door"}).status_code == 200
    client.delete(f"{MARKERS}/a?version=2")
    assert client.put(f"{MARKERS}/b", json=GATE).status_code == 200


def test_a_viewer_measures_and_downloads_but_does_not_mark(client, appliance, yard):
    client.put(f"{MARKERS}/a", json=GATE)
    client.put(f"{MARKERS}/b", json=GATE | {"kind": "area", "points": FIELD})
    client.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    client.post("/api/join", json={"code": codes(appliance)["viewer"][0]})
    assert client.post(MEASURE, json={"kind": "line", "points": FIELD}).status_code == 200
    assert client.put(f"{MARKERS}/c", json=GATE).status_code == 403
    assert client.delete(f"{MARKERS}/a?version=1").status_code == 403
    gate, field = client.get("/sites/yard/markers.geojson").json["features"]
    assert (gate["geometry"], gate["properties"]["note"]) == ({"type": "Point", "coordinates": [9, 47.2]}, GATE["note"])
    assert field["geometry"] == {"type": "Polygon", "coordinates": [[FIELD[0], *FIELD[::-1]]]}
