"""The finished model of a simulated survey, against the truth."""

import json
import shutil
import struct

import numpy as np
import pytest
import rasterio
from rio_cogeo import cog_validate

from edge.refine import run
from edge.refine.run import refine_site
from processing.errors import OverflightError
from tests.surveys import CAPTURES, SURVEY, InlineExecutor, Mapped, retag, run_map

SPOTS = {"a": (-22, -18), "b": (20, -16), "c": (18, 17), "d": (-19, 15), "e": (2, -3), "f": (-8, 9), "g": (11, 4)}
CHECKS = "e", "f", "g"


def write_marks(path, spots=SPOTS, spoil=lambda label, east, north: (east, north), wrong=None):
    rows = ["WGS84 UTM 32N"]
    for label, xy in spots.items():
        point = np.array([*xy, SURVEY.world.height_m(np.array([xy]))[0]])
        east, north = spoil(label, xy[0] + SURVEY.frame.east_m, xy[1] + SURVEY.frame.north_m)
        for capture in CAPTURES:
            pixel = SURVEY.camera.project(capture.pose.to_camera(point))
            if SURVEY.camera.contains(pixel):
                column, row = pixel + 25 * ((label, capture.name) == wrong)
                rows.append(f"{east} {north} {point[2]} {column} {row} {capture.name} {label}")
    path.write_text("\n".join(rows))
    return path


def refine(site, **options):
    pool = InlineExecutor()
    refine_site(site, "standard", make_pool=lambda: pool, **options)
    return Mapped(site, pool.ran)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def live(clean_map, site):
    return Mapped(shutil.copytree(clean_map.site, site))


def test_a_model_is_fitted_to_its_control_after_a_failure_that_left_the_live_map(live, tmp_path, monkeypatch):
    wrong = "b", CAPTURES[8].name
    run_map(live.site / "photos", live.site, gcp=write_marks(tmp_path / "gcp.txt", wrong=wrong), check=CHECKS)
    before, shares = contents(live.products), []
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(run, "build_looks", lambda *_: 1 / 0)
        refine(live.site, on_progress=lambda _, share: shares.append(share))
    assert contents(live.products) == before
    assert shares == sorted(shares) and 0.5 < shares[-1] < 1

    model = refine(live.site)
    report = model.report
    assert "_match" not in model.tasks  # The depths outlasted the failure.
    assert (report["quality"], report["placed"], report["registered"]) == ("standard", "control", 12)
    assert [(each["name"], each["photo"]) for each in report["wrong_marks"]] == [wrong]
    assert [each["name"] for each in report["checkpoints"]] == list(CHECKS)
    # A pixel is 15 cm, and the GPS is 30 cm out.
    assert np.abs([each["error_m"] for each in report["checkpoints"]]).max() < 0.05
    assert np.median(np.abs(model.height_errors_m())) < 0.08
    assert report["ortho_m"] == pytest.approx(report["gsd_m"], rel=0.15)
    assert_orthophoto_is_true(model.products / "ortho.tif")
    assert_mesh_is_true(model.products)
    page = (model.products / "report.html").read_text(encoding="utf-8")
    assert wrong[1] in page and "<script" not in page
    assert not refine(live.site).tasks


def assert_orthophoto_is_true(path):
    assert cog_validate(path, quiet=True)[0]
    with rasterio.open(path) as raster:
        x, y = raster.transform * np.meshgrid(np.arange(raster.width) + 0.5, np.arange(raster.height) + 0.5)
        green, xy = raster.read(2), np.dstack([x - SURVEY.frame.east_m, y - SURVEY.frame.north_m])
    inner = np.abs(xy).max(axis=-1) < 25
    assert green[inner].all()
    assert np.corrcoef(green[inner], SURVEY.world.colour(xy)[inner][:, 1])[0, 1] > 0.9


def assert_mesh_is_true(products):
    data = (products / "mesh.glb").read_bytes()
    magic, _, size, text_size = struct.unpack_from("<4sIII", data)
    assert (magic, size) == (b"glTF", len(data))
    model, vertices = json.loads(data[20 : 20 + text_size]), []
    for mesh in model["meshes"]:
        accessor = model["accessors"][mesh["primitives"][0]["attributes"]["POSITION"]]
        start = 28 + text_size + model["bufferViews"][accessor["bufferView"]]["byteOffset"]
        vertices.append(np.frombuffer(data, "<f4", 3 * accessor["count"], start).reshape(-1, 3))
    (east, up, south), origin = np.vstack(vertices).T, model["asset"]["extras"]["origin"]
    xy = np.column_stack([east + origin[0] - SURVEY.frame.east_m, origin[1] - SURVEY.frame.north_m - south])
    assert np.median(np.abs(up - SURVEY.world.height_m(xy))) < 0.1

    def depth(tile):
        assert (products / "tiles" / tile["content"]["uri"]).read_bytes()[:4] == b"glTF"
        assert all(child["geometricError"] < tile["geometricError"] for child in tile.get("children", ()))
        return 1 + max(map(depth, tile.get("children", ())), default=0)

    assert depth(json.loads((products / "tiles" / "tileset.json").read_text())["root"]) > 1


def test_points_with_swapped_axes_are_refused_with_the_cause(live, tmp_path):
    def mirrored(_, east, north):
        return north - SURVEY.frame.north_m + SURVEY.frame.east_m, east - SURVEY.frame.east_m + SURVEY.frame.north_m

    run_map(live.site / "photos", live.site, gcp=write_marks(tmp_path / "gcp.txt", spoil=mirrored))
    with pytest.raises(OverflightError, match="axes are swapped"):
        refine(live.site)
    assert live.report["quality"] == "live"


def test_photos_without_gps_are_placed_by_points_that_are_not_in_a_line(photos, site, tmp_path):
    retag(photos, range(len(CAPTURES)), lat=None, lon=None, alt_m=None, above_launch_m=None)
    for capture in CAPTURES[8:]:
        (photos / capture.name).unlink()
    line = write_marks(tmp_path / "line.txt", {"a": (-20, -10), "b": (-12, 0), "c": (-4, 10)})
    unplaced = run_map(photos, site, gcp=line)
    assert (unplaced.report["placed"], unplaced.report["verdict"]) == ("unplaced", "poor")
    assert "in a line" in unplaced.warnings
    placed = run_map(photos, site, gcp=write_marks(tmp_path / "gcp.txt"))
    assert placed.report["placed"] == "control"
    placed.assert_true_to_the_world(count=8)
