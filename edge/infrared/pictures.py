"""overflight ir render: one frame of a site, to a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from edge.infrared.preview import Preview, Progress
from edge.infrared.request import Occasion, Viewpoint
from edge.infrared.writing import write_png, write_tiff
from edge.site.folder import Site
from processing.errors import OverflightError
from processing.infrared.fast.gl import context
from processing.infrared.sensor import Sensor
from processing.infrared.spectrum import MOST_BANDS, Band, summed


@dataclass(frozen=True)
class Order:
    bands: tuple[Band, ...]
    viewpoint: Viewpoint | None
    size: tuple[int, int]
    engine: str
    sensor: Sensor
    add_up: bool = False
    kelvin: bool = False


def render_to_file(root: Path, occasion: Occasion, order: Order, out: Path, progress: Progress) -> dict[str, Any]:
    as_png, bands = out.suffix.lower() == ".png", (summed(order.bands),) if order.add_up else order.bands
    if not (as_png or out.suffix.lower() in (".tif", ".tiff")):
        raise OverflightError(f"Give --out {out.stem}.tif for numbers, or {out.stem}.png for a picture.")
    if out.resolve().is_relative_to(root.resolve() / "products"):
        raise OverflightError(f"{out} is among the site's own files. Give another place.")
    if len(order.bands) > MOST_BANDS:
        raise OverflightError(f"Give at most {MOST_BANDS} bands at a time.")
    if order.kelvin and (as_png or not all(band.thermal for band in bands)):
        raise OverflightError("--kelvin is for a .tif of thermal bands, such as mwir and lwir.")
    preview = Preview(Site(root), progress)
    if order.engine == "fast":
        context()
    weather, air = occasion.weather.filled(preview.place, occasion.time), preview.moment(occasion).sky.air
    view = (
        preview.from_place(order.viewpoint, *order.size)
        if order.viewpoint
        else preview.from_above(preview.stage.box, *order.size)
    )
    progress("Drawing", 0)
    frame, random = preview.render(occasion, view, order.bands, order.engine), np.random.default_rng(0)
    radiances = frame.radiances.sum(axis=0, keepdims=True) if order.add_up else frame.radiances
    pairs = [(order.sensor.measured(each, band, random), band) for each, band in zip(radiances, bands, strict=True)]
    notes, spans = [], None
    if as_png:
        pictures, spans = zip(*(order.sensor.picture(*pair, frame.kinds >= 0) for pair in pairs), strict=True)
        write_png(pictures, out)
    else:
        planes = [band.apparent_k(each) if order.kelvin else each for each, band in pairs]
        write_tiff(planes, [band.name for band in bands], "K" if order.kelvin else "W/m2/sr", view, preview.frame, out)
    if not occasion.station and weather != occasion.weather:
        notes.append(
            f"The air was taken to go from {weather.low_c:g} to {weather.high_c:g} C. --low and --high set that."
        )
    return {
        "file": str(out),
        "bands": [band.name for band in bands],
        "atmosphere": air.atmosphere,
        "spans": spans,
        "notes": notes,
    }
