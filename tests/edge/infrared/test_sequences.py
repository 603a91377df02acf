"""overflight ir tiles, and the sequences of overflight ir render."""

import csv
import json
import shutil

import cv2
import numpy as np
import pytest
import rasterio
from click.testing import CliRunner
from PIL import Image

from edge.cli.main import main
from edge.site.folder import Site
from edge.site.placed import Placing, place
from mission.formats.gpx import format_gpx
from tests.hamlet import FRAME
from tests.tiles import meadow

NIGHT = "2026-06-21T03:00+02:00"


def ir(*words):
    return CliRunner().invoke(main, ["ir", *map(str, words)], catch_exceptions=False)


@pytest.fixture
def sample(tmp_path):
    """Its blue says what its material is."""
    colours, labels = meadow(96)
    colours[..., 2] = 40 + labels
    Image.fromarray(colours).save(tmp_path / "meadow.png")
    Image.fromarray(labels * 100).save(tmp_path / "map.png")
    return tmp_path / "meadow.png"


def test_tiles_are_named_by_their_corners_and_carry_their_materials(sample, tmp_path):
    out = tmp_path / "tiles"
    assert ir("tiles", sample, "--out", out, "--colours", 3).exit_code == 0
    done = ir("tiles", sample, "--out", out, "--colours", 2, "--materials", tmp_path / "map.png", "--json")
    assert json.loads(done.stdout)["size"] == 64 and len(list(out.glob("tile_*.png"))) == 16
    tiles = {path.stem[5:]: np.array(Image.open(path)) for path in out.glob("*.png")}
    for name, tile in tiles.items():
        assert (np.array(Image.open(out / "materials" / f"tile_{name}.png"))[..., 0] == 100 * (tile[..., 2] - 40)).all()
        for colour, at in zip(name, ((0, 0), (0, -1), (-1, -1), (-1, 0)), strict=True):
            assert (tile[at] == tiles[colour * 4][at]).all()


def test_a_map_s_unpainted_parts_are_a_material_apart_from_black_paint(sample, tmp_path):
    layer = np.zeros((96, 96, 4), np.uint8)
    layer[meadow(96)[1] == 1, 3] = 255
    Image.fromarray(layer).save(tmp_path / "layer.png")
    ir("tiles", sample, "--out", out := tmp_path / "tiles", "--colours", 2, "--materials", tmp_path / "layer.png")
    tile, painted = (np.array(Image.open(folder / "tile_0110.png")) for folder in (out, out / "materials"))
    assert painted[..., 3].any() and (painted[..., 3] == 255 * (tile[..., 2] == 41)).all()


@pytest.mark.parametrize(
    ("spoil", "more", "cause"),
    [
        (lambda image: image.crop((0, 0, 96, 20)), (), "too small: it is 96 x 20"),
        (lambda image: image, ("--size", 128), "choose tiles of 64"),
        (lambda image: image.crop((0, 0, 90, 96)), ("--materials", "map.png"), "Give a material map of the same size"),
        (lambda image: image, ("--materials", "meadow.png"), "over 64 colours"),
        (lambda image: image.resize((5000, 1)), (), "too narrow, at 5000 x 1"),
        (lambda image: Image.new("RGBA", (99, 99)), (), "transparent"),
        (None, (), "not a picture"),
    ],
)
def test_a_bad_sample_is_refused_with_its_cause(sample, monkeypatch, spoil, more, cause):
    monkeypatch.chdir(sample.parent)
    spoil(Image.open(sample)).save(sample) if spoil else sample.write_bytes(sample.read_bytes()[:300])
    done = ir("tiles", sample, "--out", "tiles", *more)
    assert (done.exit_code, cause in done.stderr, (sample.parent / "tiles").exists()) == (2, True, False)


@pytest.fixture
def hamlet(hamlet_site, site):
    return shutil.copytree(hamlet_site, site)


def test_sequences_go_along_a_route_and_through_the_hours(hamlet, tmp_path, opengl):
    def render(name, *more):
        done = ir(
            "render", hamlet, "--band", "lwir", "--time", NIGHT, "--size", "96x80", "--out", tmp_path / name, *more
        )
        assert done.exit_code == 0, done.stderr

    road = FRAME.lon_lat([(-30, -14.5), (30, -14.5)]).tolist()
    place(Site(hamlet), FRAME, "truck", Placing(kind="vehicle", points=road))
    render("drive.tif", "--until", "2026-06-21T03:00:10+02:00", "--frames", 5, "--kelvin")
    render("drive.tif", "--until", "2026-06-21T03:00:10+02:00", "--frames", 3, "--kelvin")
    easts = []
    for path in sorted(tmp_path.glob("drive_0*")):
        with rasterio.open(path) as raster:
            easts.append(raster.xy(*np.unravel_index(raster.read(1).argmax(), raster.shape))[0] - FRAME.east_m)
    assert easts == pytest.approx([-30, -5, 20], abs=3.5)

    (tmp_path / "walk.gpx").write_bytes(format_gpx("walk", road[::-1]))
    render("walk.png", "--along", tmp_path / "walk.gpx", "--speed", 2, "--frames", 4)
    *_, last = csv.DictReader((tmp_path / "walk_frames.csv").read_text().splitlines())
    assert (last["frame"], float(last["time"][17:23])) == ("4", pytest.approx(30, abs=0.01))
    assert [float(last[key]) for key in ("lon", "lat")] == pytest.approx(road[0], abs=1e-7)
    assert float(last["heading"]) == pytest.approx(270, abs=3)

    render("day.mp4", "--until", "2026-06-21T09:00+02:00")
    assert cv2.VideoCapture(tmp_path / "day.mp4").get(cv2.CAP_PROP_FRAME_COUNT) == 13


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (("--out", "a.mp4"), "A video is of a sequence"),
        (("--until", "2026-06-20T03:00Z"), "after --time"),
        (("--until", "2026-06-22T03:00Z", "--frames", 9999), "the limit is 5,000"),
        (("--along", "Red route"), "neither a GPX file nor a route"),
        (("--along", "", "--until", "2026-06-21T03:00Z", "--pitch", 3), "--along is empty"),
        (("--along", "far.gpx"), "route has no length, or goes over 3 km"),
        (("--until", "2026-06-21T03:00Z", "--band", "lwir,mwir", "--size", "4096x8", "--out", "a.mp4"), "8,190"),
        (("--frames", 3), "are for a sequence"),
        (("--cloud-base", 20), "200 to 6000"),
    ],
)
def test_a_bad_sequence_is_refused(hamlet_site, tmp_path, monkeypatch, more, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "far.gpx").write_bytes(format_gpx("far", FRAME.lon_lat([(0, 0), (4000, 0)]).tolist()))
    done = ir(
        "render", hamlet_site, "--band", "lwir", "--time", NIGHT, "--engine", "reference", "--out", "a.png", *more
    )
    assert (done.exit_code, cause in done.stderr, list(tmp_path.glob("a*"))) == (2, True, [])
