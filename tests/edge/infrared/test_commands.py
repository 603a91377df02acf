"""overflight ir, as users type it."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
import rasterio
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from edge.cli.main import main
from edge.infrared.preview import Preview
from edge.infrared.request import Occasion, Viewpoint, zoned_time
from edge.site.folder import Site
from edge.site.repaints import MATERIAL, save_repaint, stored_repaints
from processing.errors import OverflightError
from processing.infrared.spectrum import Band
from processing.infrared.station import Station
from processing.infrared.weather import Weather
from tests.hamlet import FRAME, ORIGIN
from tests.stages import agreement

NIGHT, NOON = "2026-06-21T03:00+02:00", "2026-06-21T13:30+02:00"
SPOTS = {"lawn": (-10, -36), "road": (0, -14.5), "pond": (26, -29), "roof": (-32, 12), "shade": (-24, 17)}


def ir(*words):
    return CliRunner().invoke(main, ["ir", *map(str, words)], catch_exceptions=False)


@pytest.fixture
def hamlet(hamlet_site, site):
    return shutil.copytree(hamlet_site, site)


def render(hamlet, name, *more, time=NIGHT, band="lwir"):
    out = hamlet.parent / name
    run = ir("render", hamlet, "--out", out, "--band", band, "--time", time, "--size", "160x128", *more)
    assert run.exit_code == 0, run.output
    return out


def at_spots(path):
    with rasterio.open(path) as raster:
        return {name: next(raster.sample([ORIGIN + xy]))[0] for name, xy in SPOTS.items()}


def test_the_site_from_above_by_night_and_by_day(hamlet, engine):
    options = "--kelvin", "--low", 12, "--high", 26, "--engine", engine
    night, noon = (at_spots(render(hamlet, "k.tif", *options, time=time)) for time in (NIGHT, NOON))
    assert night["pond"] > night["road"] + 3 > night["lawn"] + 4 > night["roof"] + 4
    assert noon["roof"] > noon["road"] > noon["lawn"] + 5 > noon["shade"] + 9
    assert 0 < noon["pond"] - night["pond"] < 3


def test_a_time_in_a_far_zone_is_told_in_the_site_s_own(hamlet, opengl):
    def told(time):
        out = hamlet.parent / "a.png"
        return ir("render", hamlet, "--out", out, "--band", "lwir", "--time", time, "--size", "16x16").stderr

    assert "about 13:00. For 03:00 there, give --time 2026-06-21T03:00+01:00" in told("2026-06-21T03:00-09:00")
    assert "At the site" not in told(NIGHT)


def test_bands_come_apart_or_summed_and_as_pictures(hamlet, opengl):
    with rasterio.open(render(hamlet, "a.tif", band="MWIR,lwir")) as apart:
        assert (apart.descriptions, apart.dtypes[0], apart.units[0]) == (("mwir", "lwir"), "float32", "W/m2/sr")
        planes = apart.read()
    with rasterio.open(render(hamlet, "s.tif", "--sum", band="mwir,lwir")) as both:
        assert both.read(1) == pytest.approx(planes.sum(axis=0), rel=1e-6)
    (curve := hamlet.parent / "half.csv").write_text("My camera\nUM;Response\n8;0,5\n\n12;0,5\n")
    with rasterio.open(render(hamlet, "h.tif", band=curve)) as half:
        assert half.read(1) == pytest.approx(planes[1] / 2, rel=1e-3)
    lon, lat = FRAME.lon_lat([0, -25])
    picture = cv2.imread(render(hamlet, "p.png", "--from", f"{lat},{lon}", "--heading", 0, band="lwir,intensifier"))
    assert picture.shape == (128, 320, 3)
    assert np.median(picture[:8, :160]) < 20 < 60 < picture[58:62, 70:90].min()  # The cold sky, and the house.
    assert picture[:, 160:, 1].mean() > 1.3 * picture[:, 160:, 2].mean()


def test_the_fast_renderer_is_held_to_the_reference(hamlet, opengl):
    preview, bands = (
        Preview(Site(hamlet), lambda *_: None),
        [Band.named(name) for name in ("visible", "swir", "mwir", "lwir")],
    )
    lon, lat = FRAME.lon_lat([-50, -70])
    view = preview.from_place(Viewpoint(lat=lat, lon=lon, height_m=40, field_deg=50), 100, 80)
    for time in (NIGHT, NOON):
        frames = [
            preview.render(Occasion(zoned_time(time), Weather()), view, bands, each) for each in ("fast", "reference")
        ]
        found, share = agreement(*frames, bands)
        assert share > 0.7 and max(found["visible"][0], found["swir"][0]) < 0.03
        assert max(found["mwir"][0], found["lwir"][0]) < 0.3 and min(found["mwir"][1], found["lwir"][1]) > 0.99


def test_materials_come_from_classes_and_colours_and_can_be_repainted_with_a_user_s_own(hamlet):
    def materials_seen():
        preview = Preview(Site(hamlet), lambda *_: None)
        origins = np.c_[[*SPOTS.values(), (0, -2)], np.full(6, 450.0)]
        distances, faces = preview.stage.first_hits(origins, ways := np.tile([0, 0, -1.0], (6, 1)))
        met = preview.stage.met(faces, origins + distances[:, None] * ways, distances, preview.stage.probe_tones, 0)
        return preview.stage.names[met.kinds].tolist()

    assert materials_seen() == ["grass", "asphalt", "water", "roof_painted", "grass", "roof_tile"]
    (hamlet / "materials").mkdir()
    (hamlet / "materials" / "own.toml").write_text(
        "[thatch]\nuses = ['roof']\num = [0.4, 14]\nreflectance = [0.3, 0.02]\nlayers = [[0.3, 0.07, 0.2]]\n"
    )
    west = FRAME.lon_lat([(-44, -39), (-8, -39), (-8, 30), (-44, 30)]).tolist()
    for paint in ("thatch", "sand", "gone"):
        save_repaint(Site(hamlet), MATERIAL + paint, MATERIAL + paint, west)
    assert materials_seen() == ["sand", "asphalt", "water", "thatch", "sand", "roof_tile"]
    assert stored_repaints(Site(hamlet)) == []
    CliRunner().invoke(main, ["export", str(hamlet), "--format", "site", "--out", str(hamlet.parent / "all.zip")])
    assert "materials/own.toml" in ZipFile(hamlet.parent / "all.zip").namelist()


def test_a_broken_cache_is_made_again(hamlet):
    first = at_spots(render(hamlet, "a.tif", "--engine", "reference"))
    for number, path in enumerate(sorted(hamlet.glob("cache/infrared/*.npz"))):
        path.write_bytes(path.read_bytes()[: 4000 * number])
    assert at_spots(render(hamlet, "a.tif", "--engine", "reference")) == first


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (("--time", "2026-06-21T03:00"), "has no time zone"),
        (("--time", "tonight"), "Write it as"),
        (("--band", "8-20"), "14.28"),
        (("--low", 30, "--high", 10), "above the low"),
        (("--heading", 90), "--from"),
        (("--from", "8.2,47.3"), "latitude first"),
        (("--size", "99999x2"), "4096"),
        (("--span", "30,10"), "low end first"),
        (("--kelvin", "--band", "nir"), "thermal bands"),
        (("--out", "x.jpg"), "x.png"),
    ],
)
def test_bad_input_gets_one_message(hamlet, words, told):
    run = ir(
        "render",
        hamlet,
        "--out",
        out := hamlet.parent / "x.tif",
        "--band",
        "lwir",
        "--time",
        NIGHT,
        "--engine",
        "reference",
        *words,
    )
    assert (run.exit_code, told in run.stderr, out.exists()) == (2, True, False), run.stderr


def test_a_missing_scene_or_opengl_says_what_to_do(hamlet, tmp_path):
    words = ["render", hamlet, "--out", tmp_path / "x.tif", "--band", "lwir", "--time", NIGHT]
    no_drivers = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    run = subprocess.run(
        [Path(sys.executable).with_name("overflight"), "ir", *words], env=no_drivers, capture_output=True, text=True
    )
    assert (run.returncode, "libgl1-mesa-dri" in run.stderr, "--engine reference" in run.stderr) == (2, True, True)
    (hamlet / "products" / "scene.glb").unlink()
    assert "overflight scene" in ir(*words).stderr


def station(hours=range(72), spelling="%Y-%m-%dT%H:%MZ"):
    start, rows = datetime(2026, 6, 19, 1), ["time_end_utc,t_air,rh,wind,sw_down"]
    for hour in hours:
        wave = np.sin((hour % 24 - 5) / 24 * 2 * np.pi)
        rows.append(f"{start + timedelta(hours=hour):{spelling}},{4.5 + 6 * wave:.2f},60,1.5,{max(0, 800 * wave):.1f}")
    return "\n".join(rows) + "\n"


def skin(tmp_path, text):
    (path := tmp_path / "weather.csv").write_text(text)
    run = ir("temperature", path, "--material", "Grass", "--at", "47.3,8.2", "--out", out := tmp_path / "skin.csv")
    return run, out.read_text() if out.exists() else None


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy station, June\n\n" + station().upper().replace("\n", "\r\n,,,,\r\n"),
        station().replace(",", ";").replace(".", ","),
        station(spelling="%d.%m.%Y %H:%M").replace(",", "\t"),
        station(spelling="%m/%d/%Y %I:%M %p"),
        station(spelling="%Y-%m-%d %H:%M:%S+00:00").replace("time_end_utc", '"Time end UTC"'),
        station().replace("sw_down", "sw_down\n,°C,%,m/s,W/m2"),
        station([*range(71, -1, -1), 5]),
    ],
)
def test_a_weather_file_as_people_save_it(tmp_path, text):
    clean = skin(tmp_path, station())[1]
    assert clean.startswith("time_end_utc,t_skin\n2026-06-19T01:00Z,") and len(clean.splitlines()) == 73
    (tmp_path / "skin.csv").unlink()
    assert skin(tmp_path, text)[1] == clean


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (station().replace("t_air", "temp"), "t_air"),
        (station().replace(",60,", ",wet,", 1), "Line 2"),
        (station().replace(",60,", ",600,", 1), "0 to 110 %"),
        (station().replace(".", ","), "commas"),
        (station(spelling="%m/06/%Y %H:%M").replace("06/06", "05/06"), "day first or month first"),
        (station(spelling="%H:%M"), "for its time"),
        (station(range(0, 200, 24)), "every 3 hours"),
        ("", "headings"),
    ],
)
def test_a_bad_weather_file_names_its_fault(tmp_path, text, told):
    run, written = skin(tmp_path, text)
    assert (run.exit_code, told in run.stderr, written) == (2, True, None), run.stderr


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 300), st.integers(0, 30), st.text(max_size=8))
def test_any_damage_to_a_weather_file_is_read_or_refused(tmp_path_factory, start, length, damage):
    text, path = station(range(8)), tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_text(text[:start] + damage + text[start + length :])
    try:
        assert (np.diff(Station.read(path).ends_s) > 0).all()
    except OverflightError as error:
        assert path.name in str(error)


def test_a_long_gap_is_named(hamlet, tmp_path):
    run, written = skin(tmp_path, station([*range(45), *range(55, 72)]))
    assert "gap from 2026-06-20T21:00Z to 2026-06-21T08:00Z" in run.stderr and len(written.splitlines()) == 63
    options = "--weather", tmp_path / "weather.csv", "--engine", "reference", "--kelvin"
    run = ir("render", hamlet, "--out", tmp_path / "x.tif", "--band", "lwir", "--time", NIGHT, *options)
    assert (run.exit_code, "has a gap at 2026-06-21T01:00Z" in run.stderr) == (2, True)
    assert 265 < at_spots(render(hamlet, "x.tif", *options, time="2026-06-20T01:00Z"))["lawn"] < 273


def test_transmission(tmp_path):
    def means(*more):
        run = ir("transmission", "--atmosphere", "Midlat summer", "--out", tmp_path / "t.csv", "--json", *more)
        return json.loads(run.stdout)["bands"] if not run.exit_code else run.stderr

    level, slant, fog = (
        means("--range", 2000),
        means("--range", 2000, "--height", 900),
        means("--range", 2000, "--visibility", 0.9),
    )
    assert fog["lwir"] < level["lwir"] < slant["lwir"] and fog["visible"] < 1e-3 < fog["lwir"]
    table = np.genfromtxt(tmp_path / "t.csv", delimiter=",", names=True)
    assert (table.dtype.names, len(table), table["um_lo"][0]) == (("um_lo", "um_hi", "tau"), 535, 0.4)
    assert "cannot reach the ground" in means("--range", 100, "--height", 200)
