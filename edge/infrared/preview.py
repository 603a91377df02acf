"""A site's stage, exposure and days: each made when first wanted, and kept in its cache."""

import hashlib
import math
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from edge.appliance.space import require_room
from edge.infrared.request import Occasion, Viewpoint
from edge.mapper.workers import worker_count
from edge.site.folder import Site
from edge.site.map_state import placed_frame
from edge.site.repaints import areas_of, stored_repaints
from edge.site.surface import stamp
from processing import infrared
from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import whole_file
from processing.infrared.cover import Paint
from processing.infrared.day import Day, forcing_until, simulate_day
from processing.infrared.exposure import Exposure, Lookout
from processing.infrared.fast.renderer import FastRenderer
from processing.infrared.heavens import Place
from processing.infrared.material import materials
from processing.infrared.moment import Frame, Moment
from processing.infrared.reference import render_reference
from processing.infrared.sky import sky_at
from processing.infrared.spectrum import ZERO_C, Band
from processing.infrared.stage import Stage
from processing.infrared.staging import stage_of
from processing.infrared.station import Station
from processing.infrared.view import View
from processing.infrared.weather import Weather

_T = TypeVar("_T")
_KEPT = {"stage": 1, "exposure": 1, "day": 4}
_MAKERS = "cover", "day", "exposure", "heat", "material", "pieces", "stage", "staging", "station", "weather"
_OVERHEAD_M = 120.0
Progress = Callable[[str, float], None]


class NotReady(OverflightError):
    """Something slow has yet to be made."""


def version_of(site: Site) -> str:
    """It changes with anything of the site's that its pictures depend on."""
    if not (site.database.exists() and (site.products / "scene.glb").exists()):
        raise OverflightError(f"{site.root} has no scene. Make one: overflight scene {site.root}")
    return _digest(_shape_of(site), [stamp(path) for path in site.materials], stored_repaints(site, of_materials=True))


def _shape_of(site: Site) -> str:
    return _digest(_code(), stamp(site.products / "scene.glb"))


@lru_cache(1)
def _code() -> str:
    """What another release has cached is not trusted."""
    paths = sorted(Path(infrared.__file__).parent.glob("materials/*.toml"))
    paths += [Path(infrared.__file__).with_name(f"{name}.py") for name in _MAKERS]
    return _digest([path.read_bytes() for path in paths])


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Preview:
    def __init__(self, site: Site, progress: Progress | None) -> None:
        """With no `progress` it makes nothing slow, and raises `NotReady` instead."""
        self.site, self.version, self._progress = site, version_of(site), progress
        self.frame = frame = placed_frame(site)
        lon, lat = frame.lon_lat([0, 0]).tolist()
        self.place, self.materials = Place(lat, lon, frame.true_north_deg()), list(materials(site.materials).values())
        self._day, self.moment = lru_cache(3)(self._day_of), lru_cache(6)(self._moment)

    @cached_property
    def stage(self) -> Stage:
        def make(progress: Callable[[float], None]) -> Stage:
            paints = [Paint(*each) for each in areas_of(stored_repaints(self.site, of_materials=True), self.frame)]
            return stage_of(self.site.products, self.frame, self.materials, paints)

        return self._kept(Stage, self.version, "Naming the materials", make)

    @cached_property
    def exposure(self) -> Exposure:
        stage, doing = self.stage, "Looking at the sky from every surface"
        return self._kept(
            Exposure, _shape_of(self.site), doing, lambda told: Lookout(stage).exposure(worker_count(), told)
        )

    def day(self, occasion: Occasion) -> Day:
        weather = occasion.weather.filled(self.place, occasion.time)
        if not occasion.station:
            return self._day(occasion.midnight_s, weather, None, 0)
        station = Station.read(occasion.station)
        return self._day(occasion.midnight_s, weather, station, np.mean(station.span_about(occasion.time.timestamp())))

    def render(self, occasion: Occasion, view: View, bands: Sequence[Band], engine: str, samples: int = 32) -> Frame:
        moment = self.moment(occasion)
        if engine == "reference":
            return render_reference(self.stage, moment, view, bands, samples, worker_count())
        return self._fast.render(moment, view, bands)

    def from_above(self, box: Sequence[float] | Array, width: int, height: int) -> View:
        """The least view that holds a box."""
        west, south, east, north = map(float, box)
        level_m = max(self.stage.ground_m + _OVERHEAD_M, self.stage.top_m + 1)
        pixel_m = max((east - west) / width, (north - south) / height)
        return View(((west + east) / 2, (south + north) / 2, level_m), 0, -90, width, height, pixel_m, True)

    def from_place(self, at: Viewpoint, width: int, height: int) -> View:
        """Its height is above the ground there, or the roof."""
        box, xy = self.stage.box, self.frame.xy(at.lat, at.lon)
        if not np.abs(xy - np.clip(xy, box[:2], box[2:])).max() < 3000:
            raise OverflightError("That place is over 3 km from the site. Choose one nearer, with its latitude first.")
        east, north = (box[:2] + box[2:]) / 2 - xy
        inward_deg = math.degrees(math.atan2(east, north))
        downward_deg = -math.degrees(math.atan2(max(at.height_m - 1.7, 0), math.hypot(east, north)))
        heading_deg = inward_deg if at.heading_deg is None else at.heading_deg + self.place.north_deg
        pitch_deg = downward_deg if at.pitch_deg is None else at.pitch_deg
        eye = np.append(xy, self.stage.floor_m(xy) + at.height_m if at.alt_m is None else at.alt_m)
        return View.through_lens(eye, heading_deg, pitch_deg, at.field_deg, width, height)

    @cached_property
    def _fast(self) -> FastRenderer:
        return FastRenderer(self.stage, self.exposure)

    def _day_of(self, midnight_s: float, weather: Weather, station: Station | None, within_s: float) -> Day:
        stage, exposure = self.stage, self.exposure

        def make(progress: Callable[[float], None]) -> Day:
            forcing = forcing_until(midnight_s, self.place, weather, station, within_s)
            return simulate_day(stage, exposure, self.materials, forcing, weather.heated, worker_count(), progress)

        name = _digest(
            self.version, midnight_s, weather, station and hashlib.sha256(station.path.read_bytes()).digest(), within_s
        )
        return self._kept(Day, name, "Working out three days' temperatures", make)

    def _moment(self, occasion: Occasion) -> Moment:
        day, time_s = self.day(occasion), occasion.time.timestamp()
        air_c, cloud = (float(np.interp(time_s, day.times_s, each)) for each in (day.air_c, day.cloud))
        sky = sky_at(self.place, time_s, occasion.weather.air(float(day.vapour_kpa.mean())), air_c + ZERO_C, cloud)
        return Moment(self.materials, day.kelvins(time_s), sky)

    def _kept(self, kind: type[_T], name: str, doing: str, make: Callable[[Callable[[float], None]], _T]) -> _T:
        folder, called = self.site.cache / "infrared", kind.__name__.lower()
        with (
            suppress(OSError, BadZipFile, ValueError, EOFError),
            np.load(path := folder / f"{called}-{name}.npz") as stored,
        ):
            return kind(**stored)
        if not (progress := self._progress):
            raise NotReady(doing)
        progress(doing, 0)
        made: Any = make(lambda share: progress(doing, share))
        arrays = {each.name: getattr(made, each.name) for each in fields(made)}
        for old in sorted(folder.glob(f"{called}-*"), key=os.path.getmtime, reverse=True)[_KEPT[called] - 1 :]:
            old.unlink(missing_ok=True)
        require_room(self.site.root, sum(each.nbytes for each in arrays.values()))
        with whole_file(path) as stream:
            np.savez(stream, **arrays)
        return made
