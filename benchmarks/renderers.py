"""The infrared's renderers: against Planck, Mitsuba and each other, and how quick the fast one is."""

import json
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

import numpy as np

from edge.infrared.preview import Preview
from edge.infrared.request import Occasion, Viewpoint, zoned_time
from edge.site.folder import Site
from processing.infrared.fast.gl import context
from processing.infrared.material import materials
from processing.infrared.sky import Sky
from processing.infrared.spectrum import MIDDLES_UM, Band, planck
from processing.infrared.view import View
from processing.infrared.weather import Weather
from tests.stages import Panel, agreement, closed_box, even_sky, matt, rendered

_BANDS = [Band.named(name) for name in ("visible", "nir", "swir", "mwir", "lwir")]
_WEATHER = Weather(12, 26)
_TIMES = {"noon": "2026-06-14T13:00+02:00", "dusk": "2026-06-14T22:00+02:00", "03:00": "2026-06-14T03:00+02:00"}


def closed_forms(*_):
    figures, view = {}, View.through_lens(np.array([1, -2, 0.5]), 30, -20, 100, 64, 64)
    for engine in ("fast", "reference"):
        frame = rendered(engine, closed_box(matt(0.5), 300), even_sky(300, kind=Sky), view, _BANDS[3:])
        misses = np.abs(frame.radiances / np.array([1.86596, 38.5004])[:, None, None] - 1)
        figures[f"closed box, {engine}: worst pixel in mwir and lwir, %"] = (100 * misses.max(axis=(1, 2))).round(4)
    return figures | _against_mitsuba()


def _against_mitsuba():
    """A hot wall and a metal one on concrete, under a cold sky and a sun. It needs `pip install mitsuba`."""
    try:
        import mitsuba
    except ImportError:
        return {"Mitsuba": "not installed"}
    mitsuba.set_variant("scalar_spectral")
    known, size, figures = materials(), 48, {}
    panels = [
        Panel((0, 0, 0), (8, 0, 0), (0, 8, 0), known["concrete"], 290),
        Panel((0, 4, 3), (4, 0, 0), (0, 0, 3), known["brick"], 340),
        Panel((-4, 0, 3), (0, 4, 0), (0, 0, 3), known["aluminium"], 280),
    ]
    sky, view = (
        even_sky(250, (0.5, -0.4, 0.7), 8.0, 0.3),
        View.through_lens(np.array([5, -6, 5]), -40, -25, 40, size, size),
    )
    for band in _BANDS[2:]:
        ours = rendered("reference", panels, sky, view, [band], 512)
        theirs = _in_mitsuba(mitsuba, panels, sky, view, band)
        same = np.all(
            [np.roll(ours.kinds, shift, (0, 1)) == ours.kinds for shift in ((1, 1), (-1, -1), (1, -1), (-1, 1))], 0
        )
        sums = np.array(
            [[each[same & (ours.kinds == kind)].sum() for kind in range(3)] for each in (ours.radiances[0], theirs)]
        )
        figures[f"{band.name} against Mitsuba: floor, brick and metal, %"] = (100 * (sums[0] / sums[1] - 1)).round(2)
        figures[f"{band.name}: median pixel, %"] = 100 * np.median(np.abs(ours.radiances[0] / theirs - 1)[same])
    return figures


def _in_mitsuba(mitsuba, panels, sky, view, band):
    def spectrum(values):
        return {
            "type": "irregular",
            "wavelengths": ",".join(map(str, 1000 * MIDDLES_UM)),
            "values": ",".join(map(str, values)),
        }

    def placing(right, up, middle):
        normal = np.cross(right, up) / np.linalg.norm(np.cross(right, up))
        return mitsuba.ScalarTransform4f(
            np.vstack([np.column_stack([right, up, normal, middle]), (0, 0, 0, 1)]).tolist()
        )

    response = {
        "type": "regular",
        "wavelength_min": 1000 * band.um[0],
        "wavelength_max": 1000 * band.um[-1],
        "values": "1,1",
    }
    film = {
        "type": "specfilm",
        "width": view.width,
        "height": view.height,
        "rfilter": {"type": "box"},
        "band": response,
    }
    field_deg = np.degrees(2 * np.arctan(view.pixel * view.width / 2))
    scene = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": 20, "rr_depth": 20},
        "sensor": {
            "type": "perspective",
            "fov": field_deg,
            "to_world": placing(*-view.axes[:2], view.place),
            "film": film,
        },
        "sky": {"type": "constant", "radiance": spectrum(sky.radiances[0])},
        "sun": {"type": "directional", "direction": (-sky.towards).tolist(), "irradiance": spectrum(sky.direct)},
    }
    for number, each in enumerate(panels):
        scene[f"panel{number}"] = {
            "type": "rectangle",
            "to_world": placing(each.right, each.up, each.middle),
            "bsdf": {"type": "diffuse", "reflectance": spectrum(each.material.spectrum)},
            "emitter": {"type": "area", "radiance": spectrum((1 - each.material.spectrum) * planck(each.kelvin))},
        }
    return np.array(mitsuba.render(mitsuba.load_dict(scene), spp=4096))[..., 0] / 1000


def middle_building(preview):
    listed = json.loads((preview.site.products / "buildings.geojson").read_text())["features"]
    corners = np.array([preview.frame.xy(*each["geometry"]["coordinates"][0][0][::-1]) for each in listed])
    return corners[np.linalg.norm(corners - np.median(corners, axis=0), axis=1).argmin()]


def views_of(preview, width, height):
    """From 100 m up, outside the site's buildings; and at eye height, 35 m from the one in their middle."""
    middle = middle_building(preview)

    def seen_from(shift, **aim):
        lon, lat = preview.frame.lon_lat(middle + shift)
        return preview.from_place(Viewpoint(lat=lat, lon=lon, heading_deg=37, field_deg=50, **aim), width, height)

    return {"air": seen_from((-150, -200), height_m=100, pitch_deg=-22), "eye": seen_from((-21, -28), pitch_deg=0)}


def previews(site):
    shutil.rmtree(site / "cache" / "infrared", ignore_errors=True)
    preview, occasion, figures = (
        Preview(Site(site), lambda *_: None),
        Occasion(zoned_time(_TIMES["noon"]), _WEATHER),
        {},
    )

    def timed(label, work):
        started_s = time.perf_counter()
        work()
        figures[label] = time.perf_counter() - started_s

    timed("once for a scene: materials, s", lambda: preview.stage)
    timed("once for a scene: sky views, s", lambda: preview.exposure)
    timed("temperatures of a new date, s", lambda: preview.day(occasion))
    timed("the same for new weather, s", lambda: preview.day(replace(occasion, weather=Weather(5, 15, wind_m_s=5))))
    gl, stage, views = context(), preview.stage, views_of(preview, 640, 512)
    figures |= {
        "OpenGL": gl.glGetString(gl.GL_RENDERER).decode(),
        "probes": len(stage.probe_kinds),
        "triangles": len(stage.faces),
    }
    for band in _BANDS[::-1]:
        timed(
            f"first frame in {band.name}, s", lambda band=band: preview.render(occasion, views["air"], [band], "fast")
        )
    for name, view in views.items():
        clip = np.c_[stage.vertices[stage.faces[:, 0]] - view.place, np.ones(len(stage.faces))] @ view.projection().T
        figures[f"{name}: triangles in view"] = int((np.abs(clip[:, :3]) < clip[:, 3:]).all(axis=1).sum())
        for label, bands in (("lwir", _BANDS[4:]), ("mwir", _BANDS[3:4]), ("all five", _BANDS)):
            preview.render(occasion, view, bands, "fast")
            started_s = time.perf_counter()
            for step in range(30):
                preview.render(occasion, replace(view, heading_deg=view.heading_deg + (step + 1) / 10), bands, "fast")
            figures[f"{name}: frames a second in {label}"] = 30 / (time.perf_counter() - started_s)
    return figures | _agreements(preview) | _slider(site, views["air"], occasion)


def _agreements(preview):
    figures = {}
    for when, text in _TIMES.items():
        for name, view in views_of(preview, 320, 256).items():
            occasion = Occasion(zoned_time(text), _WEATHER)
            found, share = agreement(
                *(preview.render(occasion, view, _BANDS, each, 64) for each in ("fast", "reference")), _BANDS
            )
            found = {band: np.round(values, 3).tolist() for band, values in found.items()}
            figures[f"{when}, {name}, on {share:.0%} of the scene's pixels"] = found
    return figures


def _slider(site, view, occasion):
    """Three viewers move their sliders at once, each to an hour that nobody has seen, and fetch their pictures."""
    figures = {}
    with serving(site) as (ask, address):
        lon, lat = Preview(Site(site), None).frame.lon_lat(view.place).tolist()
        viewpoint = {"lat": lat, "lon": lon, "height_m": 100, "heading_deg": 37, "pitch_deg": -22, "field_deg": 50}

        def picture(band, half_hours):
            started_s, when = time.perf_counter(), occasion.time.replace(hour=0) + timedelta(minutes=30 * half_hours)
            order = {
                "time": when.isoformat(),
                "band": band,
                "weather": {"low_c": 12, "high_c": 26},
                "viewpoint": viewpoint | {"heading_deg": 36 + half_hours % 3},
            }
            ask(f"{address}/infrared/frames/{json.loads(ask(f'/api{address}/infrared/frames', order))['frame']}")
            return time.perf_counter() - started_s

        for band in ("lwir", "mwir", "intensifier"):
            picture(band, 47)
            with ThreadPoolExecutor(3) as pool:
                waits_s = [
                    s for start in range(0, 45, 3) for s in pool.map(picture, [band] * 3, range(start, start + 3))
                ]
            figures[f"slider to picture in {band}: median and 95th percentile, s"] = np.quantile(
                waits_s, (0.5, 0.95)
            ).round(2)
            figures[f"the same for one viewer in {band}, s"] = np.median([picture(band, at) for at in range(0, 45, 3)])
    return figures


@contextmanager
def serving(site):
    with TemporaryDirectory() as data:
        command = [
            Path(sys.executable).with_name("overflight"),
            "serve",
            site,
            "--port",
            "0",
            "--data",
            data,
            "--no-refine",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                root = re.search(r"http://[^/\s]+", server.stdout.readline())[0]

                def ask(path, body=None):
                    request = Request(root + path, body and json.dumps(body).encode(), {"X-Overflight": "1"})
                    with urlopen(request, timeout=60) as answer:
                        return answer.read()

                yield ask, f"/sites/{json.loads(ask('/api/sites'))['sites'][0]['id']}"
            finally:
                server.terminate()
