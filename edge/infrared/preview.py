"""A site's stage, exposure and days: each made when first wanted, and kept in its cache."""

import hashlib
import math
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zipfile import BadZipFile

import numpy as np

from edge.appliance.space import require_room
from edge.infrared.request import Occasion, Viewpoint
from edge.mapper.workers import worker_count
from edge.refine.crew import OnProgress
from edge.site.folder import Site
from edge.site.lights import version_of_lights
from edge.site.map_state import placed_frame
from edge.site.placed import read_placings, version_of_placed
from edge.site.repaints import areas_of, stored_repaints
from processing import infrared
from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import stamp, whole_file
from processing.infrared.clouds import Layer
from processing.infrared.cover import Paint
from processing.infrared.day import Day, Days, forcing_until, simulate_day
from processing.infrared.exposure import Exposure, Lookout
from processing.infrared.fast.renderer import FastRenderer
from processing.infrared.heavens import Place
from processing.infrared.material import materials
from processing.infrared.moment import Frame, Instant, Moment
from processing.infrared.props.placing import Actor, instant_of
from processing.infrared.reference.renderer import render_reference
from processing.infrared.sky import broken_sky, sky_at
from processing.infrared.spectrum import ZERO_C, Band
from processing.infrared.stage import Stage
from processing.infrared.staging import stage_of
from processing.infrared.station import Station
from processing.infrared.view import View
from processing.infrared.waves import Waves
from processing.infrared.weather import Weather
from processing.tiling.tileset import chosen_tiles

_T = TypeVar("_T")
_KEPT = {"stage": 1, "exposure": 1, "day": 4}
_MAKERS = "cover", "day", "exposure", "heat", "material", "paving", "pieces", "stage", "staging", "station", "weather"
_OVERHEAD_M, _LEAST_CLOUD = 120.0, 0.005
_station = lru_cache(2)(lambda path, _: Station.read(path))


class _Date(NamedTuple):
    """All that a day's temperatures depend on."""

    midnight_s: float
    weather: Weather
    station: Station | None
    within_s: float


class NotReady(OverflightError):
    """Something slow has yet to be made."""


def version_of(site: Site) -> str:
    """It changes with anything of the site's that its pictures depend on."""
    if not (site.database.exists() and site.has_scene()):
        raise OverflightError(f"{site.root} has no scene. Make one: overflight scene {site.root}")
    own = [stamp(path) for path in (*site.materials, site.ground_tiles)]
    return _digest(_shape_of(site), own, stored_repaints(site, of_materials=True))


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
    def __init__(self, site: Site, progress: OnProgress | None) -> None:
        """With no `progress` it makes nothing slow, and raises `NotReady` instead."""
        self.site, self.version, self._progress = site, version_of(site), progress
        self.frame = placed_frame(site)
        self.place, self.materials = Place.of(self.frame), list(materials(site.materials).values())
        self._day, self._days = lru_cache(3)(self._day_of), lru_cache(3)(self._days_of)
        self._moment, self._actors = lru_cache(6)(self._moment_of), lru_cache(1)(self._actors_of)
        self._actor: dict[str, Actor] = {}

    @cached_property
    def stage(self) -> Stage:
        def make(progress: Callable[[float], None]) -> Stage:
            paints = [Paint(*each) for each in areas_of(stored_repaints(self.site, of_materials=True), self.frame)]
            return stage_of(
                self.site.products, self.frame, self.materials, paints, chosen_tiles(self.site.ground_tiles)
            )

        return self._kept(Stage, self.version, "Naming the materials", make)

    @cached_property
    def exposure(self) -> Exposure:
        stage, doing = self.stage, "Looking at the sky from every surface"
        return self._kept(
            Exposure, _shape_of(self.site), doing, lambda told: Lookout(stage).exposure(worker_count(), told)
        )

    def day(self, occasion: Occasion) -> Day:
        return self._day(self._date(occasion.minute))

    def moment(self, occasion: Occasion) -> Moment:
        return self._moment(occasion.minute)

    def instant(self, occasion: Occasion) -> Instant:
        actors, days = self._actors(version_of_placed(self.site)), self._days(self._date(occasion.minute))
        wind, time_s = occasion.weather.wind(self.place.north_deg), occasion.time.timestamp() + occasion.seconds
        return instant_of(actors, days, wind, occasion.minute.time.timestamp(), time_s, occasion.seconds)

    def render(self, occasion: Occasion, view: View, bands: Sequence[Band], engine: str, samples: int = 32) -> Frame:
        moment, instant = self.moment(occasion), self.instant(occasion)
        if engine == "reference":
            return render_reference(self.stage, moment, view, bands, samples, worker_count(), instant)
        return self._fast.render(moment, view, bands, instant)

    def from_above(self, box: Sequence[float] | Array, width: int, height: int) -> View:
        """The least view that holds a box."""
        west, south, east, north = map(float, box)
        level_m = max(self.stage.ground_m + _OVERHEAD_M, self.stage.top_m + 1)
        pixel_m = max((east - west) / width, (north - south) / height)
        return View(((west + east) / 2, (south + north) / 2, level_m), 0, -90, width, height, pixel_m, True)

    def reaches(self, xy: Array) -> bool:
        """Whether an eye may stand at all of those places."""
        return bool(np.abs(xy - np.clip(xy, self.stage.box[:2], self.stage.box[2:])).max() < 3000)

    def from_place(self, at: Viewpoint, width: int, height: int) -> View:
        """Its height is above the ground there, or the roof."""
        box, xy = self.stage.box, self.frame.xy(at.lat, at.lon)
        if not self.reaches(xy):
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

    def _date(self, occasion: Occasion) -> _Date:
        weather = occasion.weather.filled(self.place, occasion.time).for_heat
        if not occasion.station:
            return _Date(occasion.midnight_s, weather, None, 0)
        station = _station(occasion.station, stamp(occasion.station))
        return _Date(occasion.midnight_s, weather, station, sum(station.span_about(occasion.time.timestamp())) / 2)

    def _days_of(self, date: _Date) -> Days:
        forcing = forcing_until(date.midnight_s, self.place, date.weather, date.station, date.within_s)
        return Days(self.materials, forcing, date.weather.heated, self.stage.usual_kind)

    def _day_of(self, date: _Date) -> Day:
        stage, exposure = self.stage, self.exposure

        def make(progress: Callable[[float], None]) -> Day:
            return simulate_day(stage, exposure, self._days(date), worker_count(), progress)

        readings = date.station and hashlib.sha256(date.station.path.read_bytes()).digest()
        name = _digest(self.version, date.midnight_s, date.weather, readings, date.within_s)
        return self._kept(Day, name, "Working out three days' temperatures", make)

    def _moment_of(self, occasion: Occasion) -> Moment:
        day, time_s, weather = self.day(occasion), occasion.time.timestamp(), occasion.weather
        air_c, cloud = (float(np.interp(time_s, day.times_s, each)) for each in (day.air_c, day.cloud))
        given, wind = (
            (self.place, time_s, weather.air(float(day.vapour_kpa.mean())), air_c + ZERO_C),
            weather.wind(self.place.north_deg),
        )
        if weather.cloud_base_m and cloud > _LEAST_CLOUD:
            layer = Layer(cloud, self.stage.ground_m + weather.cloud_base_m, (wind[0], wind[1]))
            sky = broken_sky(*given, layer, self.stage.ground_m)
        else:
            sky = sky_at(*given, cloud)
        open_k = self._days(self._date(occasion)).open_k(time_s)
        return Moment(self.materials, day.kelvins(time_s), sky, open_k, Waves.under(wind))

    def _actors_of(self, _: str) -> list[Actor]:
        """One that has not changed keeps its shadows and its heat."""
        lights = version_of_lights(self.site)
        placings = {name + each.model_dump_json() + lights: each for name, each in read_placings(self.site).items()}
        self._actor = {
            key: self._actor.get(key) or Actor(each.prop(self.site, self.frame), self.stage, self.materials)
            for key, each in placings.items()
        }
        return list(self._actor.values())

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
