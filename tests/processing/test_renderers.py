"""Both renderers, on scenes whose answer is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processing.infrared.material import materials
from processing.infrared.sky import Sky
from processing.infrared.spectrum import Band
from processing.infrared.view import View
from tests.stages import Panel, closed_box, even_sky, matt, rendered

MWIR, LWIR, NIR = map(Band.named, ("mwir", "lwir", "nir"))
DOWN = View((0, 0, 50), 0, -90, 16, 16, 0.5, parallel=True)


def floor(material, kelvin=300, half_m=4):
    return Panel((0, 0, 0), (half_m, 0, 0), (0, half_m, 0), material, kelvin)


def test_a_closed_box_is_a_black_body(engine):
    view = View.through_lens(np.array([1, -2, 0.5]), 30, -20, 100, 24, 24)
    frame = rendered(engine, closed_box(matt(0.5), 300), even_sky(300, kind=Sky), view, [MWIR, LWIR])
    assert pytest.approx(np.tile([1.86596, 38.5004], (576, 1)), rel=1e-3) == frame.radiances.reshape(2, -1).T


def test_an_open_floor_emits_and_reflects_the_sky_and_the_sun(engine):
    frame = rendered(engine, [floor(matt(0.3))], even_sky(250, (0.6, 0, 0.8), 10), DOWN, [MWIR, NIR])
    sunlit = 0.3 * 10 * 0.8 / np.pi
    true = [0.7 * 1.86596 + 0.3 * 0.217035 + 2 * sunlit, 0.2 * sunlit]
    assert frame.radiances[:, 8, 8] == pytest.approx(true, rel=1e-3)
    assert (frame.kelvins[8, 8], frame.ranges_m[8, 8], frame.kinds[8, 8]) == pytest.approx((300, 50, 0), abs=0.02)


def test_a_shadow_falls_away_from_the_sun_and_north_is_up(engine):
    roof = Panel((2, 2, 4), (1, 0, 0), (0, 1, 0), matt(0.0), 200)
    (picture,) = rendered(engine, [floor(matt(0.3), 200), roof], even_sky(150, (1, 0, 1), 10), DOWN, [NIR]).radiances
    dark = np.zeros((16, 16), bool)
    dark[2:6, 2:6] = dark[2:6, 10:14] = True
    assert ((picture < 0.2 * picture.max()) == dark).all()


def test_a_hot_plate_is_seen_in_the_floor_by_its_form_factor(engine):
    """A point under the middle of a square that is twice as wide as it is high sees it with 0.554 of its view.

    One of a probe's rays stands for up to 0.03 of that.
    """
    plate, view = Panel((0, 0, 2), (0, 2, 0), (2, 0, 0), matt(0.0), 400), View((0, 0, 1), 0, -90, 8, 8, 0.02, True)
    frame = rendered(engine, [floor(matt(0.5), 200), plate], even_sky(200), view, [LWIR], 256)
    cold, hot = LWIR.total_at([200, 400])
    assert (frame.radiances.mean() - cold) / (hot - cold) / 0.5 == pytest.approx(
        0.554, abs=0.025 if engine == "fast" else 0.005
    )


@pytest.mark.parametrize(("pitch_deg", "emissivity"), [(-90, 0.987), (-10, 0.69)])
def test_water_mirrors_the_sky_at_a_slant(engine, pitch_deg, emissivity):
    view = View.through_lens(np.array([0, 0, 1]), 0, pitch_deg, 1, 9, 9)
    frame = rendered(engine, [floor(materials()["water"], half_m=50)], even_sky(150), view, [LWIR])
    assert frame.radiances[0, 4, 4] / 38.5004 == pytest.approx(emissivity, abs=0.012)


def test_the_air_dims_a_far_wall_by_the_whole_spectrum(engine):
    wall, sky = Panel((0, 3000, 0), (50, 0, 0), (0, 0, 50), matt(0.0), 330), even_sky(290, kind=Sky)
    frame = rendered(engine, [wall], sky, View.through_lens(np.zeros(3), 0, 0, 0.1, 8, 8), [MWIR, LWIR])
    through, added = sky.path(3000, 0)
    for band, found in zip((MWIR, LWIR), frame.radiances[:, 4, 4], strict=True):
        true = band.total(through * even_sky(330).radiances[0] + added)
        assert band.apparent_k(found) == pytest.approx(band.apparent_k(true), abs=0.05)


def test_hundreds_of_materials_each_keep_their_own_figures(engine):
    shares = np.linspace(0, 0.9, 300)
    tiles = [Panel((x + 0.5, 0, 0), (0.5, 0, 0), (0, 9, 0), matt(float(each)), 300) for x, each in enumerate(shares)]
    frame = rendered(engine, tiles, even_sky(150), View((150, 0, 9), 0, -90, 300, 2, 1, True), [MWIR], 2)
    assert frame.radiances[0, 0] / 1.86596 == pytest.approx(1 - shares, abs=1e-3)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.floats(-360, 360), st.floats(-90, 90), st.floats(1e-4, 0.2), st.booleans())
def test_a_view_s_rays_go_through_its_pixels(heading_deg, pitch_deg, pixel, parallel):
    origins, ways = (view := View((3, 4, 5), heading_deg, pitch_deg, 5, 3, pixel, parallel)).rays()
    clip = np.c_[origins + 40 * ways - view.place, np.ones(15)] @ view.projection().T
    assert (clip[:, :2] / clip[:, 3:] + 1) / 2 * (5, 3) == pytest.approx(
        np.indices((3, 5)).reshape(2, -1).T[:, ::-1] + 0.5
    )
