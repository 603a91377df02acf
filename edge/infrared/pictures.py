"""overflight ir render: a frame of a site, or a sequence of them, to files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from edge.appliance.space import require_room
from edge.infrared.preview import Preview
from edge.infrared.request import Occasion, Viewpoint
from edge.infrared.sequences import RATE, Course
from edge.infrared.writing import WIDEST_VIDEO_PX, write_png, write_rows, write_tiff, write_video
from edge.refine.crew import OnProgress
from edge.site.folder import Site
from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import sync
from processing.infrared.fast.gl import context
from processing.infrared.sensor import Sensor
from processing.infrared.spectrum import MOST_BANDS, Band, summed
from processing.infrared.view import View

_Shots = list[tuple[Occasion, Viewpoint | None]]
_FAR_ZONE_H = 3.5
"""Summer time and wide zones put a place's own clocks up to about 3 hours from its sun."""


@dataclass(frozen=True)
class Order:
    bands: tuple[Band, ...]
    aims: dict[str, float]
    """The fields of a viewpoint that were given. With none, the whole site from above."""
    size: tuple[int, int]
    engine: str
    sensor: Sensor
    course: Course | None = None
    add_up: bool = False
    kelvin: bool = False

    @property
    def written(self) -> tuple[Band, ...]:
        return (summed(self.bands),) if self.add_up else self.bands


def render_to_file(root: Path, occasion: Occasion, order: Order, out: Path, progress: OnProgress) -> dict[str, Any]:
    _check(Site(root), order, out)
    preview = Preview(Site(root), progress)
    if order.engine == "fast":
        context()
    one: _Shots = [(occasion, Viewpoint(**order.aims) if "lat" in order.aims else None)]
    shots = order.course.shots(preview, occasion, order.aims) if order.course else one
    film = _Film(preview, order, shots, progress)
    if out.suffix.lower() == ".mp4":
        write_video((film.picture(*each) for each in film.frames()), RATE, out)
        files = [out]
    elif order.course:
        files = film.write_numbered(out)
    else:
        film.write(*next(film.frames()), out)
        files = [out]
    weather = occasion.weather.filled(preview.place, occasion.time)
    notes = _zone_notes(occasion.time, preview.place.lon)
    if not occasion.station and weather != occasion.weather:
        notes.append(
            f"The air was taken to go from {weather.low_c:g} to {weather.high_c:g} C. --low and --high set that."
        )
    return {
        "file": str(files[0]),
        "files": list(map(str, files)),
        "frames": len(shots),
        "bands": [band.name for band in order.written],
        "atmosphere": preview.moment(shots[-1][0]).sky.air.atmosphere,
        "spans": film.spans,
        "notes": notes,
    }


def _zone_notes(time: datetime, lon: float) -> list[str]:
    """A time that is copied from an example can be night in its own zone, and day at the site."""
    ahead_h = (time.utcoffset() or timedelta()) / timedelta(hours=1) - lon / 15
    if abs((ahead_h + 12) % 24 - 12) <= _FAR_ZONE_H:
        return []
    zone = timezone(timedelta(hours=round(lon / 15)))
    meant = time.replace(tzinfo=zone).isoformat(timespec="minutes")
    return [f"At the site that is about {time.astimezone(zone):%H:%M}. For {time:%H:%M} there, give --time {meant}"]


def _check(site: Site, order: Order, out: Path) -> None:
    if (suffix := out.suffix.lower()) not in (".png", ".tif", ".tiff", ".mp4"):
        raise OverflightError(
            f"Give --out {out.stem}.tif for numbers, {out.stem}.png for a picture, or {out.stem}.mp4 for a video."
        )
    if suffix == ".mp4" and not order.course:
        raise OverflightError("A video is of a sequence. Add --along ROUTE, or --until TIME.")
    if suffix == ".mp4" and len(order.written) * order.size[0] > WIDEST_VIDEO_PX:
        raise OverflightError(
            f"A video is at most {WIDEST_VIDEO_PX:,} pixels wide, with its bands side by side. Give a smaller --size."
        )
    site.refuse_own(out)
    if len(order.bands) > MOST_BANDS:
        raise OverflightError(f"Give at most {MOST_BANDS} bands at a time.")
    if order.kelvin and not (suffix.startswith(".tif") and all(band.thermal for band in order.written)):
        raise OverflightError("--kelvin is for a .tif of thermal bands, such as mwir and lwir.")


class _Film:
    def __init__(self, preview: Preview, order: Order, shots: _Shots, progress: OnProgress) -> None:
        self._preview, self._order, self._shots, self._progress = preview, order, shots, progress
        self.spans: tuple[tuple[float, float], ...] | None = None
        """From black to white, in each band of the last picture."""

    def frames(self) -> Iterator[tuple[View, list[Array], Array]]:
        """Each one's view, what the sensor measures in each band, and where that is not sky."""
        preview, order, random = self._preview, self._order, np.random.default_rng(0)
        views = [
            preview.from_place(at, *order.size) if at else preview.from_above(preview.stage.box, *order.size)
            for _, at in self._shots
        ]
        for number, ((occasion, _), view) in enumerate(zip(self._shots, views, strict=True)):
            preview.moment(occasion)
            self._progress("Drawing", number / len(views))
            frame = preview.render(occasion, view, order.bands, order.engine)
            radiances = frame.radiances.sum(axis=0, keepdims=True) if order.add_up else frame.radiances
            yield (
                view,
                [order.sensor.measured(*pair, random) for pair in zip(radiances, order.written, strict=True)],
                frame.kinds >= 0,
            )

    def picture(self, _: View, measured: list[Array], ground: Array) -> Array:
        """Its bands, side by side."""
        pairs = zip(measured, self._order.written, strict=True)
        pictures, self.spans = zip(*(self._order.sensor.picture(*pair, ground) for pair in pairs), strict=True)
        return np.hstack(pictures)

    def write(self, view: View, measured: list[Array], ground: Array, out: Path) -> None:
        bands, kelvin = self._order.written, self._order.kelvin
        if out.suffix.lower() == ".png":
            return write_png(self.picture(view, measured, ground), out)
        planes = [band.apparent_k(each) if kelvin else each for each, band in zip(measured, bands, strict=True)]
        return write_tiff(
            planes, [band.name for band in bands], "K" if kelvin else "W/m2/sr", view, self._preview.frame, out
        )

    def write_numbered(self, out: Path) -> list[Path]:
        """And a table of when and where each was taken. They appear together, in place of an earlier run's."""
        out.parent.mkdir(parents=True, exist_ok=True)
        require_room(out.parent, 4 * len(self._shots) * len(self._order.written) * int(np.prod(self._order.size)))
        names, rows = [f"{out.stem}_{number:04}{out.suffix}" for number in range(1, len(self._shots) + 1)], []
        with TemporaryDirectory(prefix=".frames-", dir=out.parent) as work:
            for number, ((occasion, _), (view, measured, ground)) in enumerate(
                zip(self._shots, self.frames(), strict=True)
            ):
                self.write(view, measured, ground, Path(work) / names[number])
                (lon, lat), time = (
                    self._preview.frame.lon_lat(view.place[:2]),
                    occasion.time + timedelta(seconds=occasion.seconds),
                )
                aim = f"{(view.heading_deg - self._preview.place.north_deg) % 360:.2f},{view.pitch_deg:.2f}"
                rows.append(
                    f"{number + 1},{time.isoformat('T', 'milliseconds')},{lat:.8f},{lon:.8f},{view.place[2]:.2f},{aim}"
                )
            write_rows("frame,time,lat,lon,alt,heading,pitch", rows, Path(work) / (table := f"{out.stem}_frames.csv"))
            if (out.parent / table).exists():
                for old in out.parent.iterdir():
                    if re.fullmatch(re.escape(out.stem) + r"_\d{4}" + re.escape(out.suffix), old.name):
                        old.unlink()
            files = [(Path(work) / name).replace(out.parent / name) for name in (*names, table)]
        sync(out.parent)
        return files
