"""What the renderer's process, and the one that prepares its days, do for the web app."""

import colorsys
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from edge.infrared.preview import NotReady, Preview, version_of
from edge.infrared.request import Ask, Occasion, Shot, progress_file
from edge.site.folder import Site
from processing.arrays import Array
from processing.files import whole_file
from processing.infrared.fast.gl import context
from processing.infrared.moment import Frame
from processing.infrared.sensor import Sensor
from processing.infrared.spectrum import ZERO_C, Band
from processing.infrared.view import View
from processing.render.images import to_jpeg

_CURVES, _LEAST_PROBES = 8, 20
_SLOW_SAMPLES, _SLOW_SHRINKING = 4, 2
_band = lru_cache(8)(Band.named)


@lru_cache(2)
def _preview(root: Path, version: str) -> Preview:
    return Preview(Site(root), None)


def renderer_name() -> str:
    return (gl := context()).glGetString(gl.GL_RENDERER).decode()


def prepare(root: Path, occasion: Occasion) -> None:
    def tell(doing: str, share: float) -> None:
        with whole_file(progress_file(Site(root))) as stream:
            stream.write(f"{share:.2f} {doing}".encode())

    Preview(Site(root), tell).day(occasion)


def draw(root: Path, ask: Ask) -> Shot | None:
    """None until its day has been prepared."""
    preview, occasion = _preview(root, version_of(Site(root))), ask.occasion
    try:
        moment = preview.moment(occasion)
    except NotReady:
        return None
    shrinking = _SLOW_SHRINKING if ask.engine == "reference" else 1
    view, facts = _view(preview, ask, ask.width // shrinking, ask.height // shrinking)
    band = _band("lwir" if ask.band == "materials" else ask.band)
    frame = preview.render(occasion, view, [band], ask.engine, _SLOW_SAMPLES)
    picture, legend = _materials(preview, frame) if ask.band == "materials" else _as_seen(frame, band, ask.palette)
    weather = occasion.weather.filled(preview.place, occasion.time)
    facts |= {"legend": legend, "air_c": round(moment.sky.air_k - ZERO_C, 1), "day": _day(preview, occasion)}
    facts |= {"low_c": weather.low_c, "high_c": weather.high_c, "atmosphere": moment.sky.air.atmosphere}
    scale = band.black_body if band.thermal else None
    names = preview.stage.names.tolist()
    return Shot(
        to_jpeg(picture, 88), facts, frame.radiances[0], frame.kinds, frame.kelvins, frame.ranges_m, names, scale
    )


def _view(preview: Preview, ask: Ask, width: int, height: int) -> tuple[View, dict[str, Any]]:
    if ask.viewpoint:
        view = preview.from_place(ask.viewpoint, width, height)
        return view, {"heading_deg": (view.heading_deg - preview.place.north_deg) % 360, "pitch_deg": view.pitch_deg}
    box = preview.stage.box
    if ask.bounds:
        west, south, east, north = ask.bounds
        xy = np.nan_to_num(preview.frame.xy([south, south, north, north], [west, east, east, west]))
        wanted = np.r_[np.maximum(xy.min(axis=0), box[:2]), np.minimum(xy.max(axis=0), box[2:])]
        box = wanted if east - west < 1 and (wanted[2:] - wanted[:2] > 1).all() else box
    sides_m = box[2:] - box[:2]
    width, height = (sides_m * np.sqrt(width * height / sides_m.prod())).clip(16, 2048).astype(int).tolist()
    view = preview.from_above(box, width, height)
    corners = view.place[:2] + np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) * (width, height) * view.pixel / 2
    return view, {"corners": preview.frame.lon_lat(corners).tolist()}


def _as_seen(frame: Frame, band: Band, palette: str | None) -> tuple[Array, dict[str, Any] | None]:
    sensor = Sensor(palette=palette)
    measured = sensor.measured(frame.radiances[0], band, np.random.default_rng())
    picture, span = sensor.picture(measured, band, frame.kinds >= 0)
    colours = ["#" + each.tobytes().hex() for each in sensor.colours(band)[::17]]
    return picture, {"span_c": np.round(span, 1).tolist(), "colours": colours} if band.thermal else None


def _materials(preview: Preview, frame: Frame) -> tuple[Array, dict[str, Any]]:
    hues = [(kind * 0.618 % 1, 0.4 + 0.15 * (kind % 3), 0.65) for kind in range(len(preview.materials))]
    colours = (255 * np.array([*(colorsys.hls_to_rgb(*each) for each in hues), (0, 0, 0)])).astype(np.uint8)
    counts = np.bincount(frame.kinds[frame.kinds >= 0], minlength=1)
    shown = [kind for kind in np.argsort(-counts)[:10] if counts[kind]]
    keys = [{"name": preview.materials[kind].name, "colour": "#" + colours[kind].tobytes().hex()} for kind in shown]
    return colours[frame.kinds], {"keys": keys}


def _day(preview: Preview, occasion: Occasion) -> dict[str, Any]:
    day = preview.day(occasion)
    kinds = [kind for kind in np.argsort(-day.counts)[:_CURVES] if day.counts[kind] >= _LEAST_PROBES]
    curves = [
        {"name": each.name, "use": each.uses[0], "celsius": day.curves_c[:, kind].round(1).tolist()}
        for kind in kinds
        for each in [preview.materials[kind]]
    ]
    sunny = [bool(preview.place.sun(time_s)[0][2] > 0) for time_s in day.times_s.tolist()]
    return {"curves": curves, "air_c": day.air_c.round(1).tolist(), "sun_up": sunny}
