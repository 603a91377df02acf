"""Spectra, the air, the sky, materials and the heat balance."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import radiometry
from processing.errors import OverflightError
from processing.infrared.atmosphere import ATMOSPHERES, HAZES, Air, table
from processing.infrared.heat import Balance, Surfaces
from processing.infrared.heavens import Place
from processing.infrared.material import materials
from processing.infrared.sensor import Sensor
from processing.infrared.sky import sky_at
from processing.infrared.spectrum import EDGES_UM, WIDTHS_UM, Band, summed
from processing.infrared.weather import Weather, forcing_of
from tests.stages import matt

DATA = Path(__file__).parents[3] / "shared" / "data" / "infrared"
GREENWICH = Place(51.4769, 0)
quick = settings(max_examples=40, derandomize=True, deadline=None)


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def test_planck_in_a_band():
    assert table("edges_um") == pytest.approx(EDGES_UM)
    found = [Band.named(name).total_at([250, 300, 500]) for name in ("MWIR", " lwir", "8-14 um")]
    true = [[0.217035, 1.86596, 167.528], [14.5593, 38.5004, 289.833], [22.2923, 54.9335, 369.121]]
    assert np.array(found) == pytest.approx(np.array(true), rel=2e-4)


@quick
@given(st.floats(3, 13), st.floats(0.01, 1.2), st.floats(200, 900))
def test_a_band_gives_back_its_temperature_and_bands_add(start_um, width_um, kelvin):
    band, other = Band("any", (start_um, start_um + width_um), (1, 0.5)), Band.named("lwir")
    assert band.apparent_k(band.total_at(kelvin)) == pytest.approx(kelvin, abs=0.002)
    assert summed((band, other)).total_at(kelvin) == pytest.approx(band.total_at(kelvin) + other.total_at(kelvin), 1e-4)


@pytest.mark.parametrize(
    ("text", "told"),
    [("8-16", "14.28"), ("0.2-0.5", "0.4"), ("5-3", "rising"), ("800-900", "micrometres"), ("xray", "mwir")],
)
def test_a_band_outside_the_tables_is_refused(text, told):
    with pytest.raises(OverflightError, match=told):
        Band.named(text)


@quick
@given(st.sampled_from(list(ATMOSPHERES)), st.sampled_from(list(HAZES)), st.floats(0.05, 200), st.floats(0, 3000))
def test_less_gets_through_more_air(atmosphere, haze, visibility_km, height_m):
    through = Air(atmosphere, haze, visibility_km).transmission(height_m + np.geomspace(1, 30_000, 12), height_m)
    for band in map(Band.named, ("visible", "swir", "mwir", "lwir")):
        means = band.total(through) / band.weights.sum()
        assert means.min() >= 0 and means.max() <= 1 and np.diff(means).max() <= 1e-9


@pytest.mark.parametrize("haze", HAZES)
def test_at_the_visibility_two_percent_of_green_light_is_left(haze):
    green = Band.named("0.545-0.555")
    through = green.total(Air("us_standard", haze, 0.8).transmission(800)) / green.weights.sum()
    assert through == pytest.approx(0.02, rel=0.05)


@pytest.mark.skipif(not DATA.exists(), reason="the reference data is not beside the project")
def test_against_lowtran_and_measured_ground():
    figures = radiometry.air(DATA / "atmosphere", None) | radiometry.skin(DATA / "thermal", None)
    for kind in ("level", "slant", "haze, fog and rain"):
        assert figures[f"{kind}: worst error of five bands' transmission"].max() < 0.005
    assert max(value for key, value in figures.items() if key.startswith("model spectra")) < 0.1
    for name, most_k in (("payerne_2016-06-01_15", 1.7), ("bondville_1998_days01-15", 2.0)):
        grass_k, air_k = figures[f"{name}: RMSE of grass and of the air, K"]
        assert grass_k < min(most_k, air_k)


def lux(time, cloud=0):
    sky, eye = (
        sky_at(GREENWICH, at(time), Air("midlat_summer"), 290, cloud),
        Band("eye", (0.45, 0.555, 0.665), (0, 1, 0)),
    )
    diffuse = np.trapezoid(2 * np.pi * sky.rises * eye.total(sky.radiances), sky.rises)
    return 683 * (eye.total(sky.direct) * max(sky.towards[2], 0) + diffuse)


def test_the_sun_the_moon_and_the_night_are_as_bright_as_they_are():
    assert np.degrees(np.arcsin(GREENWICH.sun(at("2026-06-21T12:02"))[0][2])) == pytest.approx(61.97, abs=0.02)
    assert replace(GREENWICH, north_deg=2).sun(at("2026-06-21T12:02"))[0][0] < -0.01
    assert 80_000 < lux("2026-06-21T12:00") < 120_000
    assert 10_000 < lux("2026-06-21T12:00", cloud=1) < 35_000
    assert 1 < lux("2026-03-20T18:47") < 8  # The end of civil twilight.
    assert 0.15 < lux("2026-01-03T00:00") < 0.35  # A high full moon.
    assert 0.0005 < lux("2026-01-19T00:00") < 0.002


def test_a_clear_sky_is_coldest_overhead_and_cloud_warms_it():
    band, skies = Band.named("lwir"), [sky_at(GREENWICH, at("2026-01-19"), Air("us_standard"), 288, c) for c in (0, 1)]
    clear, overcast = (band.apparent_k(band.total(sky.radiances)) for sky in skies)
    assert (clear[0], np.diff(clear).max() < 0, clear[-1] < 235, overcast[-1] > 275) == (
        pytest.approx(288, abs=0.1),
        True,
        True,
        True,
    )


def summer(weather):
    times_s = at("2026-06-19") + 900 * (np.arange(288) + 0.5)
    return forcing_of(weather.readings(GREENWICH, times_s), times_s, GREENWICH, weather)


def days(weather, *names):
    forcing = summer(weather)
    return Balance([materials()[name] for name in names], forcing, weather.heated).in_the_open[-96:].T, forcing.air_c[
        -96:
    ]


def test_asphalt_stays_warm_after_dusk_and_water_hardly_moves():
    (asphalt, water, grass, roof), air = days(Weather(12, 26), "asphalt", "water", "grass", "roof_felt")
    dusk, night, noon = 4 * 21, 4 * 3, 4 * 13
    assert (air.min(), air.max()) == pytest.approx((12, 26), abs=0.05)
    assert asphalt[dusk] > grass[dusk] + 4 and asphalt[noon] > air[noon] + 12
    assert np.ptp(water) < 3 and water[night] > air[night] + 5
    assert max(grass[night], roof[night]) < air[night]
    (windy,), _ = days(Weather(12, 26, wind_m_s=10), "asphalt")
    (wet,), _ = days(Weather(12, 26, rain_mm_h=3), "asphalt")
    assert wet[noon] < windy[noon] < asphalt[noon] - 5


def test_a_heated_window_is_warm_in_winter():
    (heated,), _ = days(Weather(-8, -4, cloud=100), "glass")
    (cold,), _ = days(Weather(-8, -4, cloud=100, heated=False), "glass")
    assert heated[8] > cold[8] + 3


def test_a_shadow_lags():
    balance, suns = Balance([materials()["asphalt"]], summer(Weather(12, 26)), True), np.zeros(288, np.int64)
    suns[-52:-44] = 1  # One of two spots is shaded from 11:00 to 13:00.
    spots = Surfaces(
        np.zeros(2, int), np.float32([(0, 0, 1)] * 2), np.ones(2, np.float32), np.array([[1, 1], [1, 0]], bool)
    )
    cooler = -np.diff(balance.temperatures(spots, suns, np.array([235, 243, 247, 263])))[:, 0]
    assert cooler[0] == 0 and cooler[1] > 10 and 2 < cooler[2] < cooler[1] and 0 < cooler[3] < 2


def test_a_deep_slab_answers_a_daily_wave_as_the_heat_equation_says():
    forcing, turn = summer(Weather(15, 15, wind_m_s=0, humidity=1)), 2 * np.pi / 86_400
    wave = np.exp(1j * turn * forcing.times_s)
    forcing = replace(forcing, direct=0 * wave.real, diffuse=400 * wave.real)
    slab = matt(0.995, absorbs=1, convection=(150, 0)).model_copy(update={"layers": ((3.0, 30, 4),)})
    found = 2 * np.mean(Balance([slab], forcing, True).in_the_open[-96:, 0] * wave[-96:].conj())
    true = 400 / (150 + np.sqrt(1j * turn * 30 * 4e6))
    assert (abs(found), np.angle(found)) == (
        pytest.approx(abs(true), rel=0.04),
        pytest.approx(np.angle(true), abs=0.03),
    )


@pytest.mark.parametrize(
    ("numbers", "told"),
    [
        ({"low_c": 20, "high_c": 10}, "above the low"),
        ({"low_c": 290}, "-60 to 60"),
        ({"cloud": float("nan")}, "Cloud"),
        ({"wind_m_s": -1}, "Wind"),
        ({"low_c": 45, "high_c": 55, "humidity": 90}, "No air on Earth"),
        ({"atmosphere": "mars"}, "tropical"),
    ],
)
def test_impossible_weather_is_refused(numbers, told):
    with pytest.raises(OverflightError, match=told):
        Weather(**numbers)


def test_our_materials_have_sources_and_likely_figures():
    known = materials()
    assert len(known) >= 24 and all(each.source for each in known.values())
    assert 1 - known["grass"].absorptance == pytest.approx(0.22, abs=0.04)
    brick = [
        1 - band.total(known["brick"].spectrum) / band.total(0 * WIDTHS_UM + 1)
        for band in map(Band.named, ("mwir", "lwir"))
    ]
    assert brick == pytest.approx([0.73, 0.96], abs=0.02)


OWN = "[Thatch-Roof]\nUses = ['Roof']\num = [0.4, 14]\nreflectance = [0.3, 0.02]\nlayers = [[0.3, 0.07, 0.2]]\n"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("0.3, 0.02", "30, 2", "reflectance"),
        ("0.4, 14", "400, 14000", "micrometres"),
        ("um = [0.4, 14]\n", "", "17 values"),
        ("layers", "layer", "layers"),
        ("[Thatch-Roof]\n", "", "brackets"),
        ("'Roof'", "Roof", "not TOML"),
    ],
)
def test_a_user_s_material_is_read_or_refused_by_its_fault(tmp_path, old, new, told):
    (path := tmp_path / "own.toml").write_text(OWN)
    assert materials([path])["thatch_roof"].spectrum[0] == pytest.approx(0.3, abs=1e-3)
    path.write_text(OWN.replace(old, new))
    with pytest.raises(OverflightError, match=told):
        materials([path])


def test_a_sensor_s_noise_blur_gain_and_palette():
    band, random = Band.named("lwir"), np.random.default_rng(0)
    scene = np.float32(band.total_at(np.tile(np.repeat([290.0, 300], 100), (200, 1))))
    seen = band.apparent_k(Sensor(2, 0.05).measured(scene, band, random))
    assert (seen[:, 120:].std(), seen[:, 98].mean()) == (pytest.approx(0.05, rel=0.03), pytest.approx(292.3, abs=0.2))
    white, black = (Sensor(palette=name).picture(scene, band, scene > 0)[0] for name in ("white-hot", "black-hot"))
    assert white[0, 0, 0] < 30 and white[0, -1, 0] > 230 and (black == 255 - white).all()
    assert Sensor(span=(-100, 0)).picture(scene, band, scene > 0)[0].min() == 255
    tube = Band.named("intensifier")
    starlit, moonlit = (Sensor().measured(np.full((99, 99), each, np.float32), tube, random) for each in (5e-7, 1e-4))
    assert starlit.std() / 5e-7 > 0.2 > 0.03 > moonlit.std() / 1e-4
