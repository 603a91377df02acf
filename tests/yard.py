"""A level field with a wall and a pond, under the real sky of one summer's day: a stage for each effect on its own."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy import ndimage

from edge.infrared.request import zoned_time
from processing.infrared.atmosphere import Air
from processing.infrared.clouds import Layer
from processing.infrared.cover import Palette
from processing.infrared.day import Days, forcing_until
from processing.infrared.exposure import Lookout
from processing.infrared.fast.renderer import FastRenderer
from processing.infrared.heavens import Place
from processing.infrared.lamps import DIAGRAMS, SPECTRA, of_candelas
from processing.infrared.material import materials
from processing.infrared.moment import Instant, Moment
from processing.infrared.paving import BEYOND, ON_MAP
from processing.infrared.props.placing import Actor, Prop, instant_of
from processing.infrared.reference.renderer import render_reference
from processing.infrared.sky import broken_sky, sky_at
from processing.infrared.staging import assembled
from processing.infrared.view import View
from processing.infrared.waves import Waves
from processing.infrared.weather import Weather
from processing.tiling.tileset import make_tiles
from tests.stages import Panel, plain_pixels
from tests.tiles import meadow

PLACE, WIND = Place(47.3, 8.2), np.array([3.0, 0.5])
TIMES = {
    name: zoned_time(f"2026-06-{text}+02:00").timestamp()
    for name, text in {"noon": "24T13:00", "evening": "24T19:30", "night": "24T23:45"}.items()
}
"""The night has a gibbous moon in the south-west."""
MATERIALS = list(materials().values())
NAMES = [each.name for each in MATERIALS]
AIR, AIR_K = Air("midlat_summer"), {"noon": 297.0, "evening": 295.0, "night": 289.0}


@cache
def days():
    weather, midnight_s = Weather(12, 26, wind_m_s=3), zoned_time("2026-06-24T00:00+02:00").timestamp()
    return Days(MATERIALS, forcing_until(midnight_s, PLACE, weather, None, 0), True, NAMES.index("grass"))


@cache
def stage(paved=False):
    """The field is 80 m square, the pond lies north of it, and the plain goes on for 20 km."""
    known, tiles = materials(), None
    panels = [
        Panel((0, 0, 0), (40, 0, 0), (0, 40, 0), known["grass"], 0, ON_MAP, 160),
        Panel((0, 0, -0.05), (2e4, 0, 0), (0, 2e4, 0), known["grass"], 0, BEYOND),
        Panel((0, 140, 0), (100, 0, 0), (0, 100, 0), known["water"], 0),
        Panel((-12, 14, 2), (5, 0, 0), (0, 0, 2), known["brick"], 0),
        Panel((-12, 14.3, 2), (-5, 0, 0), (0, 0, 2), known["brick"], 0),
    ]
    if paved:
        sample, labels = meadow()
        tiles = replace(make_tiles(sample, 0.012, 3, 64, labels), names=("grass", "soil", "rock"))
        tiles = Palette(MATERIALS, ()).of_tiles(tiles)
    pieces = [each.piece(NAMES.index(each.material.name)) for each in panels]
    built = assembled(pieces, NAMES, (-40, -40, 40, 40), tiles)
    # The plain's probes would make the shadow map too coarse, so all stand at one open spot, as a site's do.
    built.probe_places[np.abs(built.probe_places[:, 2] + 0.05) < 0.01] = 35, -35, 0
    return built


@cache
def moment(when, cloud=0.0, waves=False):
    time_s = TIMES[when]
    given, open_k = (PLACE, time_s, AIR, AIR_K[when]), days().open_k(time_s)
    sky = broken_sky(*given, Layer(cloud, 900, tuple(WIND)), 0) if cloud else sky_at(*given, 0)
    return Moment(
        MATERIALS, open_k[stage().probe_kinds].astype("f4"), sky, open_k, Waves.under(WIND) if waves else None
    )


@cache
def _fast(paved):
    return FastRenderer(stage(paved), Lookout(stage(paved)).exposure(1, lambda _: None))


def instant(when, props=(), seconds=0.0):
    return instant_of(list(map(_actor, props)), days(), WIND, TIMES[when], TIMES[when] + seconds, seconds)


@cache
def _actor(prop):
    return Actor(prop, stage(), MATERIALS)


def drawn(engine, now, view, bands, then=None, paved=False, samples=16):
    if engine == "fast":
        return _fast(paved).render(now, view, bands, then)
    return render_reference(stage(paved), now, view, bands, samples, 2, then)


def looking(place, heading_deg=0, pitch_deg=0, field_deg=50, width=64):
    return View.through_lens(np.array(place), heading_deg, pitch_deg, field_deg, width, width * 3 // 4)


def prop(kind, *path, diagram=None, spectrum="white", **more):
    light = diagram and (DIAGRAMS[diagram], of_candelas(SPECTRA[spectrum], DIAGRAMS[diagram].peak))
    return Prop(kind, np.array(path, float), light=light, **more)


_CAMP = (
    prop("vehicle", (-3.5, 2), heading_deg=120),
    prop("vehicle", (5, 8), heading_deg=250, on=False),
    prop("generator", (1, -3)),
    prop("tent", (0, 12), heading_deg=30),
)
_LIGHTS = (
    prop("lamp", (-9, 6), diagram="street", spectrum="halogen", height_m=5),
    prop("lamp", (8, 0), diagram="flood", spectrum="sodium", height_m=3, tilt_deg=65, heading_deg=320),
    prop("beacon", (0, -2), diagram="all round", spectrum="infrared", height_m=1.5),
    prop("vehicle", (6, 14), (-30, -10), diagram="headlamps", spectrum="halogen"),
    prop("lamp", (14, 20), diagram="street", height_m=6),
)
EFFECTS = {
    "tiles": ({"paved": True, "aim": ((0, -39, 1.7), 100, -22)}, ("noon", "night")),
    "objects": ({"props": _CAMP, "aim": ((0, -14, 3), 0, -8)}, ("noon", "night")),
    "fire": ({"props": (prop("fire", (-11, 11)),), "aim": ((-10, 3, 1.7), -5, -5)}, ("night",)),
    "lights": ({"props": _LIGHTS, "aim": ((0, -22, 8), -5, -17)}, ("night",)),
    "moon and stars": ({"dome": True, "aim": ((0, 0, 2), 222, 22, 35)}, ("night",)),
    "clouds": ({"cloud": 0.45, "aim": ((0, 0, 300), 140, 0, 80)}, ("noon", "night")),
    "water": ({"waves": True, "aim": ((90, 120, 6), 283, -12)}, ("noon", "evening", "night")),
    "smoke": ({"props": (prop("smoke", (-14, 5)),), "aim": ((0, -35, 3), 0, 2)}, ("noon", "night")),
    "dust": ({"props": (prop("dust", (-14, 5)),), "aim": ((0, -35, 3), 0, 2)}, ("noon", "night")),
}
"""What each adds to the yard and where it is seen from; and when."""


def pictures(name, when, bands, width, samples):
    """With the effect by the fast renderer and by the reference, and without it by the fast one."""
    effect, bare = EFFECTS[name][0], moment(when)
    view, then = looking(*effect["aim"], width=width), instant(when, effect.get("props", ()), 1.5)
    now = moment(when, effect.get("cloud", 0), effect.get("waves", False))
    bare = replace(bare, sky=replace(bare.sky, place=None)) if effect.get("dome") else bare
    both = (drawn(each, now, view, bands, then, effect.get("paved", False), samples) for each in ("fast", "reference"))
    return *both, drawn("fast", bare, view, bands, Instant(then.time_s))


def difference(name, when, bands, width, samples):
    """For each band, over the pixels that the effect changes by 0.1 K or 1%, away from silhouettes.

    The mean of the differences' sizes and the difference of the means, in kelvin or as per cent of the mean.
    """
    (fast, true, bare), found = pictures(name, when, bands, width, samples), {}
    plain = plain_pixels(true) | ndimage.binary_erosion(true.kinds < 0, border_value=1)
    for band, *planes in zip(bands, fast.radiances, true.radiances, bare.radiances, strict=True):
        ours, theirs, without = band.apparent_k(planes) if band.thermal else np.array(planes, float)
        if (shown := plain & (np.abs(ours - without) > (0.1 if band.thermal else 0.01 * without))).any():
            errors = (ours - theirs)[shown] * (1 if band.thermal else 100 / theirs[shown].mean())
            found[band.name] = float(np.abs(errors).mean()), float(errors.mean())
    return found


def intensities(engine, when, band, sizes_px, flagged=True):
    """Of a vehicle against its ground, in W/sr: a frame for each size, each at another place among the pixels."""
    vehicle, found = replace(_DRIVING, flagged=flagged), []
    for number, size_px in enumerate(sizes_px):
        then, range_m = instant(when, [vehicle], 0.3 + number / 10), 900 / size_px
        (body,) = then.bodies
        place = body.box[0] + range_m * np.array([0.2, -0.95, 0.24])
        pixel, aside = 5 / size_px / range_m, np.degrees(5 / 900) * (np.array([0.37, 0.23]) * number % 1)
        view = View(tuple(place), -11.89 + aside[0], -13.89 + aside[1], 12, 12, pixel)
        seen, empty = (drawn(engine, moment(when), view, [band], each, samples=32) for each in (then, None))
        found.append((seen.radiances - empty.radiances.astype(float)).sum() * (pixel * range_m) ** 2)
    return np.array(found)


_DRIVING = prop("vehicle", (0, -500), (30, -500))


def ies_file(up=(0, 90), across=(0,), rows=((1000, 0),), system=1, multiplier=1, ballast=1):
    lines = [(1, -1, multiplier, len(up), len(across), system, 2, 0, 0, 0), (ballast, 1, 20), up, across, *rows]
    return "IESNA:LM-63-2002\n[TEST] made up\nTILT=NONE\n" + "".join(" ".join(map(str, each)) + "\n" for each in lines)
