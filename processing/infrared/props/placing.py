"""From what a user has placed to what stands on the stage at an instant: bodies with their heat, lamps and plumes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from processing.arrays import Array
from processing.infrared.atmosphere import between
from processing.infrared.day import Days
from processing.infrared.exposure import even_ways
from processing.infrared.heat import Surfaces
from processing.infrared.ies import Diagram
from processing.infrared.lamps import DIAGRAMS, Lamp
from processing.infrared.material import Material
from processing.infrared.moment import Instant
from processing.infrared.props.body import Body, Obstacles
from processing.infrared.props.plumes import DUST, SCREENING, WOOD, Plume, plume_of
from processing.infrared.props.shapes import shape_of
from processing.infrared.spectrum import ZERO_C, planck
from processing.infrared.stage import Stage

_STEP_M, _MOST_STEPS, _WHEELBASE_M, _LIFT_M = 0.5, 20_000, 1.5, 0.02
_HEADLAMPS, _FLAMES = (0, 2.62, 0.85), (0, 0, 0.45)
_LANDMARKS_M = 2.5
_SKY_WAYS = even_ways(64)


@dataclass(frozen=True, eq=False)
class Prop:
    kind: str
    path: Array
    """One place, or a route that it follows there and back."""
    heading_deg: float = 0
    """From grid north, if it stands still."""
    speed_m_s: float = 5
    on: bool = True
    light: tuple[Diagram, Array] | None = None
    """With its spectrum, in W/sr/um at the peak."""
    height_m: float = 0
    tilt_deg: float = 0
    """Of its light: above the ground, and from straight down towards its heading."""
    dusty: bool = False
    flagged: bool = True


class Actor:
    """One prop on one stage."""

    def __init__(self, prop: Prop, stage: Stage, materials: Sequence[Material]) -> None:
        self.prop, self._stage, self._materials = prop, stage, materials
        along_m = np.append(0, np.cumsum(np.linalg.norm(np.diff(prop.path, axis=0), axis=1)))
        self.moving = bool(along_m[-1] > 0)
        self._along_m = np.linspace(0, max(along_m[-1], 1e-6), min(_MOST_STEPS, 2 + int(along_m[-1] / _STEP_M)))
        xy = np.column_stack([np.interp(self._along_m, along_m, each) for each in prop.path.T])
        self._track = np.column_stack([xy, stage.earth_m(xy)])
        self._shape = shape_of(prop.kind, prop.on, self.moving, prop.height_m)
        self._apart_m = self._along_m[-1] / math.ceil(self._along_m[-1] / _LANDMARKS_M)
        self._landmark = lru_cache(4)(lambda count: self._pose((count + 0.5) * self._apart_m / prop.speed_m_s)[0])
        self._celsius = lru_cache(3)(self._celsius_of)

    def places(self, seconds: Array) -> Array:
        return self._on_track(self._metres(seconds)[0])

    def pose(self, seconds: float) -> tuple[Body | None, Lamp | None]:
        if not self.moving:
            return self._still
        body, lamp = self._pose(seconds)
        return body and replace(body, landmark=self._landmark(seconds * self.prop.speed_m_s // self._apart_m)), lamp

    def kelvins(self, days: Days, time_s: float) -> Array:
        assert self._shape
        kelvins = between(time_s, days.times_s, self._celsius(days)) + ZERO_C
        return np.where(self._shape.burning_k, self._shape.burning_k, kelvins)

    def plumes(self, wind: Array, seconds: float, seed: int) -> list[Plume]:
        prop = self.prop
        stuffs = [{"fire": WOOD, "smoke": SCREENING, "dust": DUST}.get(prop.kind)] * prop.on
        stuffs += [DUST] * (prop.dusty and self.moving and prop.kind == "vehicle")
        lift = 0, 0, 0.8 * (prop.kind == "fire")
        return [plume_of(each, lambda at: self.places(at) + lift, wind, seconds, seed) for each in stuffs if each]

    def _metres(self, seconds: Array) -> tuple[Array, Array]:
        """Along its route, and 1 on the way there or -1 on the way back."""
        gone_m = (seconds * self.prop.speed_m_s) % (2 * self._along_m[-1]) - self._along_m[-1]
        return self._along_m[-1] - np.abs(gone_m), np.where(gone_m < 0, 1, -1)

    def _on_track(self, along_m: Array) -> Array:
        return between(along_m, self._along_m, self._track)

    @cached_property
    def _still(self) -> tuple[Body | None, Lamp | None]:
        return self._pose(0)

    @cached_property
    def _kinds(self) -> Array:
        assert self._shape
        numbers = {each.name: number for number, each in enumerate(self._materials)}
        return np.array([numbers[name] for name in self._shape.materials])

    def _pose(self, seconds: float) -> tuple[Body | None, Lamp | None]:
        if not (shape := self._shape):
            return None, None
        (along_m, way), prop = self._metres(np.array(seconds)), self.prop
        behind, place, before = self._on_track(along_m + way * _WHEELBASE_M * np.array([-1, 0, 1]))
        heading = math.atan2(*(before - behind)[:2]) if self.moving else math.radians(prop.heading_deg)
        level = np.array([(math.cos(heading), -math.sin(heading)), (math.sin(heading), math.cos(heading))])
        up = np.array([0, 0, 1.0])
        if prop.kind not in ("beacon", "lamp"):  # The rest lean with the ground.
            heights_m = self._stage.earth_m(place[:2] + np.vstack([level, -level]))
            up[:2] = ((heights_m[2:] - heights_m[:2]) / 2).clip(-0.6, 0.6) @ level
        right = np.cross(np.append(level[1], 0), up)
        axes = np.array([right, np.cross(up, right), up])
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
        mesh = shape.vertices @ axes + place, shape.normals @ axes, shape.faces
        return Body(*mesh, self._kinds, axes, self.moving, prop.flagged), self._lamp(place, axes)

    def _lamp(self, place: Array, axes: Array) -> Lamp | None:
        prop = self.prop
        if prop.kind == "fire" and prop.on:
            return Lamp(place + _FLAMES @ axes, axes, DIAGRAMS["all round"], self._firelight, 0.5, self.moving, False)
        if not prop.light:
            return None
        driven = prop.kind == "vehicle"
        cos, sin = (function(math.radians(90 if driven else prop.tilt_deg)) for function in (math.cos, math.sin))
        tilted = np.array([(1, 0, 0), (0, cos, sin), (0, -sin, cos)]) @ axes
        offset, radius_m = (_HEADLAMPS, 0.06) if driven else ((0, 0, prop.height_m), 0.25)
        return Lamp(place + np.array(offset) @ axes, tilted, *prop.light, radius_m, self.moving)

    @cached_property
    def _firelight(self) -> Array:
        """All that burns shows a quarter of its area from any side, and about half of that is hidden by the rest."""
        shape = self._shape
        assert shape
        faces = shape.faces[shape.burning_k[shape.faces[:, 0]] > 0]
        a, b, c = shape.vertices[faces].swapaxes(0, 1)
        emissivities = 1 - np.array([each.spectrum for each in self._materials])[self._kinds[faces[:, 0]]]
        areas_m2 = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
        return areas_m2 @ (emissivities * planck(shape.burning_k[faces].mean(axis=1))) / 4 / 2

    def _celsius_of(self, days: Days) -> Array:
        """One that stands still has been there for days. One that moves is in the open, and faces every way."""
        shape, body = self._shape, self.pose(0)[0]
        assert shape and body
        if self.moving:
            normals, lit = shape.normals * (0, 0, 1), np.ones((len(days.suns), len(shape.heat)), bool)
            return days.moving(self.prop.speed_m_s).celsius(
                Surfaces(body.kinds, normals, (1 + normals[:, 2]) / 2, lit, shape.heat)
            )
        obstacles, origins = Obstacles(self._stage, [body]), body.vertices + _LIFT_M * body.normals

        def clear(ways: Array) -> Array:
            found = obstacles.first_hits(np.tile(origins, (len(ways), 1)), ways.repeat(len(origins), axis=0), True)[1]
            return found.reshape(len(ways), len(origins)) < 0

        weights = (_SKY_WAYS @ body.normals.T).clip(0)
        sky = (weights * clear(_SKY_WAYS)).sum(axis=0) / weights.sum(axis=0)
        return days.celsius(Surfaces(body.kinds, body.normals, sky, clear(days.suns), shape.heat))


def instant_of(
    actors: Sequence[Actor], days: Days, wind: Array, moment_s: float, time_s: float, seconds: float
) -> Instant:
    """Temperatures are those of `moment_s`, and routes began `seconds` before `time_s`."""
    poses = [(actor, *actor.pose(seconds)) for actor in actors]
    bodies = {body: actor.kelvins(days, moment_s) for actor, body, _ in poses if body}
    plumes = (plume for seed, actor in enumerate(actors) for plume in actor.plumes(wind, seconds, seed))
    return Instant(time_s, bodies, tuple(lamp for _, _, lamp in poses if lamp), tuple(plumes))
