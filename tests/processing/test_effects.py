"""Placed objects, lights, the sky, water and smoke: against closed forms, and one renderer against the other."""

from dataclasses import replace

import numpy as np
import pytest

from processing.infrared.lamps import DIAGRAMS, Lamp
from processing.infrared.moment import Instant
from processing.infrared.props.plumes import Plume, Stuff
from processing.infrared.sky import MOON, beam_at
from processing.infrared.spectrum import MIDDLES_UM, Band
from processing.infrared.view import View
from processing.infrared.waves import Waves, glint
from tests import yard
from tests.stages import Panel, even_sky, matt, rendered

VISIBLE, NIR, LWIR = map(Band.named, ("visible", "nir", "lwir"))
FLAT = np.ones(len(MIDDLES_UM))


def floor(reflectance=0.5, kelvin=150):
    return Panel((0, 0, 0), (20, 0, 0), (0, 20, 0), matt(reflectance), kelvin)


def test_many_lamps_each_light_the_floor_by_the_inverse_square_and_are_shaded(engine):
    places = np.array([(x, 3, 2) for x in range(-5, 6, 2)], float)
    lamps = tuple(Lamp(each, np.eye(3), DIAGRAMS["all round"], 7 * FLAT, shown=False) for each in places)
    screen, view = Panel((0, -3, 2), (20, 0, 0), (0, 0, 2), matt(0.0), 150), View((0, 0, 9), 0, -90, 1, 3, 4, True)
    frame = rendered(engine, [floor(), screen], even_sky(150), view, [NIR], instant=Instant(lamps=lamps))
    ranges_m = np.linalg.norm(places - np.array([(0, 4, 0), (0, 0, 0)])[:, None], axis=2)
    true = 0.2 * 7 * 0.5 / np.pi * (2 / ranges_m**3).sum(axis=1)
    assert frame.radiances[0, :, 0] == pytest.approx([*true, 0], rel=0.01, abs=1e-5)


@pytest.mark.parametrize(("x", "seen"), [(0.013, 1), (0.4, 1), (-3, 0)])
def test_a_far_lamp_keeps_its_intensity_wherever_it_falls_unless_it_is_hidden(engine, x, seen):
    lamp = Lamp(np.array([x, 500, 30]), np.eye(3), DIAGRAMS["all round"], FLAT)
    wall, view = Panel((-6, 400, 30), (5, 0, 0), (0, 0, 9), matt(0.0), 150), View((0, 0, 30), 0, 0, 16, 16, 1e-3)
    frame = rendered(engine, [wall], even_sky(150), view, [NIR], instant=Instant(lamps=(lamp,)))
    assert frame.radiances.sum() * 0.5**2 == pytest.approx(0.2 * seen, abs=1e-4)


def test_a_puff_dims_by_beer_s_law_and_glows_at_its_own_temperature(engine):
    """Through the middle of a ball of 10 g and 2 m there are 5 x 10 / (2 pi 4) g/m2; and half, if it is half sunk."""
    soot, view = Stuff((0.5,) * 12, (0,) * 12, 1, 1, 1, 1, 0), View((0, 0, 50), 0, -90, 1, 1, 0.01, True)
    for height_m, grams_m2 in ((9, 1.989), (0, 0.995)):
        plume = Plume(soot, np.array([(0, 0, height_m)], float), *np.array([[2.0], [10], [50]]))
        frame = rendered(engine, [floor(0.0, 300)], even_sky(300), view, [LWIR], instant=Instant(plumes=(plume,)))
        warm, hot = LWIR.total_at([300, 350])
        assert (hot - frame.radiances.item()) / (hot - warm) == pytest.approx(np.exp(-0.5 * grams_m2), rel=0.02)


@pytest.mark.parametrize("wind_m_s", [1, 8])
def test_waves_have_cox_and_munk_s_slopes_and_their_glint_keeps_the_beam_s_energy(wind_m_s):
    waves, down = Waves.under(np.array([wind_m_s, 0.0])), np.tile([0, 0, -1.0], (4000, 1))
    normals, spreads = waves.surface(np.random.default_rng(0).uniform(0, 90, (4000, 3)), down, np.full(4000, 0.1), 3)
    assert (normals[:, :2] ** 2).sum(axis=1).mean() + 2 * spreads[0] ** 2 == pytest.approx(
        0.003 + 0.00512 * wind_m_s, rel=0.05
    )
    angles = (np.arange(4000) + 0.5) * np.pi / 8000
    ways = -np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])
    radiances = glint(-down, spreads, ways, -down)[0]
    assert (radiances * np.pi * np.sin(2 * angles)).sum() * np.pi / 8000 == pytest.approx(1, abs=0.02)


def towards(way, field_deg, width):
    return yard.looking((0, 0, 9), np.degrees(np.arctan2(*way[:2])), np.degrees(np.arcsin(way[2])), field_deg, width)


def in_the_sky(engine, view, band):
    now, then = yard.moment("night"), Instant(yard.TIMES["night"])
    bare = replace(now, sky=replace(now.sky, place=None))
    return np.subtract(*(yard.drawn(engine, each, view, [band], then).radiances[0] for each in (now, bare)))


def test_the_moon_has_its_phase_and_its_light_however_small_it_is(engine):
    (moon, share), sun = yard.PLACE.moon(yard.TIMES["night"]), yard.PLACE.sun(yard.TIMES["night"])[0]
    for field_deg in (60, 1):
        disc = in_the_sky(engine, view := towards(moon, field_deg, 128), VISIBLE)
        assert disc.sum() * view.pixel**2 == pytest.approx(
            VISIBLE.total(beam_at(yard.AIR, moon[2]) * MOON) * share, rel=0.02
        )
    whole = np.pi * (yard.PLACE.radii(yard.TIMES["night"])[1] / view.pixel) ** 2
    assert (disc > 0.03 * disc.max()).sum() / whole == pytest.approx((1 - sun @ moon) / 2, abs=0.06)
    assert disc[:, 64:].sum() > 1.3 * disc[:, :64].sum()  # The sun has set to its right.


def test_the_pole_star_stands_at_the_latitude_with_its_magnitude(engine):
    """A star of magnitude 2 gives 1.7e-9 W/m2 in the visible, of which the air takes about two fifths."""
    seen = in_the_sky(engine, view := yard.looking((0, 0, 9), 0, 47.3, 4, 64), VISIBLE)
    assert np.hypot(*np.subtract(np.unravel_index(seen.argmax(), seen.shape), (23.5, 31.5))) / 16 == pytest.approx(
        0.63, abs=0.1
    )
    assert seen.sum() * view.pixel**2 == pytest.approx(1.0e-9, rel=0.25)


def test_clouds_cover_their_share_and_shade_the_ground_under_them(engine):
    now, then = yard.moment("noon", 0.45), Instant(yard.TIMES["noon"])
    view = View((0, -6000, 100), 0, -90, 48, 48, 200, True)
    (lit,), (clear,) = (yard.drawn(engine, each, view, [NIR], then).radiances for each in (now, yard.moment("noon")))
    places = view.rays()[0] * (1, 1, 0)
    sunny = now.sky.sunny(places, then.time_s).reshape(lit.shape)
    assert sunny.mean() == pytest.approx(0.55, abs=0.1) and np.corrcoef(sunny.ravel(), lit.ravel())[0, 1] > 0.95
    assert lit[sunny < 0.01].mean() < 0.6 * clear.mean() < 0.6 * lit[sunny > 0.99].mean()


def test_an_engine_is_hot_only_while_it_runs_and_a_route_goes_there_and_back():
    cold, running, driving = yard.instant(
        "night",
        [yard.prop("vehicle", (0, 0), on=on) for on in (False, True)] + [yard.prop("vehicle", (0, 0), (20, 0))],
        6,
    ).bodies.items()
    bonnet = np.linalg.norm(cold[0].vertices - (0, 1.9, 1.15), axis=1).argmin()
    assert abs(cold[1] - yard.AIR_K["night"]).max() < 6 and 20 < running[1][bonnet] - cold[1][bonnet] < 50
    assert (driving[0].box[0][0], driving[0].axes[1, 0]) == pytest.approx((10, -1), abs=0.1)


def test_a_sub_pixel_vehicle_keeps_its_intensity_as_it_nears_only_with_the_method(opengl):
    sizes_px = np.geomspace(0.1, 3, 5)
    true = yard.intensities("reference", "night", LWIR, sizes_px)
    assert yard.intensities("fast", "night", LWIR, sizes_px) == pytest.approx(true, rel=0.03)
    assert np.ptp(yard.intensities("fast", "night", LWIR, sizes_px, flagged=False) / true) > 0.5


def test_a_sub_pixel_tent_is_hidden_by_just_the_part_of_a_wall_that_is_before_it(engine):
    """The wall's east end is at -7, and the pixels are 4 m wide."""
    view, found = View((-7, -400, 1.5), 0, 0, 8, 8, 0.01), []
    for x in (-2, -7, -12):
        then = yard.instant("night", [yard.prop("tent", (x, 20))])
        shots = [
            replace(then, bodies={body: 0 * each + kelvin for body, each in then.bodies.items()})
            for kelvin in (400, 300)
        ]
        found.append(
            np.subtract(
                *(yard.drawn(engine, yard.moment("night"), view, [LWIR], each).radiances.sum() for each in shots)
            )
        )
    assert np.divide(found, found[0]) == pytest.approx([1, 0.5, 0], abs=0.03)


@pytest.mark.parametrize("name", yard.EFFECTS)
def test_each_effect_is_alike_in_both_renderers(opengl, name):
    found = yard.difference(name, yard.EFFECTS[name][1][0], [NIR, LWIR], 80, 64)
    assert found["nir"][0] < 5 and found["lwir"][0] < 0.5
