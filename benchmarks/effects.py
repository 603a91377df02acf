"""The infrared up close and far away: sub-pixel objects, each effect against the reference, and their frame rate."""

import time
from dataclasses import replace

import numpy as np

from benchmarks.renderers import middle_building, views_of
from edge.infrared.preview import Preview
from edge.infrared.request import Occasion, zoned_time
from edge.site.folder import PLACED, Site
from edge.site.placed import Placing, place
from processing.infrared.spectrum import Band
from processing.infrared.weather import Weather
from tests import yard

_BANDS = [Band.named(name) for name in ("visible", "nir", "swir", "mwir", "lwir")]
_SIZES_PX = 0.1, 0.3, 1, 3


def subpixel(*_):
    """A running vehicle drives across the pixels at each size, and another comes on from 0.1 to 3 pixels."""
    figures = {}
    for when, band in (("night", _BANDS[3]), ("night", _BANDS[4]), ("noon", _BANDS[1])):
        runs = {f"{size} px": np.full(12, size) for size in _SIZES_PX} | {"nearing": np.geomspace(0.1, 3, 24)}
        for name, sizes_px in runs.items():
            true = yard.intensities("reference", when, band, sizes_px)
            for label, flagged in (("with", True), ("without", False)):
                ratios = yard.intensities("fast", when, band, sizes_px, flagged) / true
                figures[f"{band.name}, {name}, {label} the method: worst error and flicker, %"] = (
                    round(100 * float(np.abs(ratios - 1).max()), 2),
                    round(100 * float(np.ptp(ratios) / 2), 2),
                )
    return figures


def effects(*_):
    """Kelvin in mwir and lwir, and per cent below: the mean of the pixels' differences, where the effect shows."""
    return {
        f"{name}, {when}": {band: np.round(values, 2).tolist() for band, values in found.items()}
        for name, (_, whens) in yard.EFFECTS.items()
        for when in whens
        for found in [yard.difference(name, when, _BANDS, 160, 256)]
    }


def furnish(preview):
    """Nine objects, four of them with lights and three with plumes, in the eye's view."""
    start = middle_building(preview) - (21, 28)

    def at(*spots):
        axes = np.array([(0.8, -0.6), (0.6, 0.8)])
        return preview.frame.lon_lat(start + np.array(spots) @ axes).tolist()

    placings = [
        Placing(kind="vehicle", points=at((-4, 18)), heading_deg=110),
        Placing(kind="vehicle", points=at((-12, 24), (30, 24)), headlamps=True, dusty=True),
        Placing(kind="vehicle", points=at((9, 28)), on=False),
        Placing(kind="generator", points=at((1, 13))),
        Placing(kind="tent", points=at((6, 19)), heading_deg=60),
        Placing(kind="fire", points=at((-2, 10))),
        Placing(kind="beacon", points=at((3, 11))),
        Placing(kind="lamp", points=at((-7, 21))),
        Placing(kind="smoke", points=at((-12, 34))),
    ]
    for number, each in enumerate(placings):
        place(preview.site, preview.frame, f"p{number}", each)


def frame_rates(site):
    """Against the same scene with no tiles, waves, stars or cloud layer, and with nothing placed."""
    preview, figures = Preview(Site(site), lambda *_: None), {}
    plain = yard.FastRenderer(replace(preview.stage, tiles=np.zeros(0)), preview.exposure)
    furnish(preview)
    for when, name in (("03:00", "lwir"), ("13:00", "mwir"), ("03:00", "intensifier"), ("13:00", "visible")):
        weather, bands = Weather(12, 26, cloud=40), [Band.named(name)]
        occasion = Occasion(zoned_time(f"2026-06-14T{when}+02:00"), replace(weather, cloud_base_m=1200))
        moment = preview.moment(replace(occasion, weather=weather))
        moment = replace(moment, waves=None, sky=replace(moment.sky, place=None))
        for label, view in views_of(preview, 640, 512).items():
            spent_s = []
            for step in range(16):
                turned, started_s = replace(view, heading_deg=view.heading_deg + step / 10), time.perf_counter()
                plain.render(moment, turned, bands)
                between_s = time.perf_counter()
                preview.render(replace(occasion, seconds=1 + step / 10), turned, bands, "fast")
                spent_s.append((between_s - started_s, time.perf_counter() - between_s))
            rates = 1 / np.mean(spent_s[1:], axis=0)
            figures[f"{name}, {label}: plain, with everything, and their ratio"] = np.r_[
                rates, rates[1] / rates[0]
            ].round(2)
    (site / PLACED).unlink()
    return figures
