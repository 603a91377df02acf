"""The radiance of a placed object's vertices, from rays that each casts at the probes, the sky and itself."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from processing.arrays import Array
from processing.infrared.atmosphere import between
from processing.infrared.exposure import even_ways
from processing.infrared.fast.lit import Lit
from processing.infrared.fast.spectra import MODELS, RANGES_M, RISES
from processing.infrared.lamps import Lamp, facing
from processing.infrared.moment import Instant
from processing.infrared.optics import sensor_height_m
from processing.infrared.props.body import ALIGHT_K, Body, Obstacles
from processing.infrared.spectrum import MIDDLES_UM, planck
from processing.infrared.stage import Stage
from processing.infrared.view import View

_STILL_WAYS, _MOVING_WAYS, _LIFT_M, _INSET_M, _ROUNDS = 192, 96, 0.015, 0.03, 3
_KEPT = 128


class Surroundings:
    """What each vertex of a body sees, as shares of its view."""

    def __init__(self, body: Body, stage: Stage) -> None:
        self._body, count, places = body, len(body.vertices), _lookouts(body)
        ways = even_ways(_MOVING_WAYS if body.moving else _STILL_WAYS)
        weights = (ways @ body.normals.T).clip(0)
        looks, rows = np.nonzero(weights)
        weights = (weights / weights.sum(axis=0))[looks, rows]
        ranges_m, faces, owners = Obstacles(stage, [body]).first_hits(places[rows], ways[looks], True)
        sky, own = faces < 0, owners >= 0
        ground = ~sky & ~own
        # A vertex that is buried in another part would darken the faces that come out of it. Its neighbours stand in.
        inside = own & ((body.normals[body.faces[faces * own, 0]] * ways[looks]).sum(axis=1) > 0)
        shown = np.bincount(rows, weights * inside, count) < 0.5
        pairs = body.faces[:, [0, 0, 0, 1, 1, 1, 2, 2, 2]].ravel(), np.tile(body.faces, 3).ravel()
        links = np.where(pairs[0] == pairs[1], 1e-6 + shown[pairs[0]], shown[pairs[1]] & ~shown[pairs[0]])
        self.mending = csr_array((links / np.bincount(pairs[0], links, count)[pairs[0]], pairs), (count, count))
        self._met = places[rows[ground]] + ranges_m[ground, None] * ways[looks[ground]]
        self._probes, self._rises, met = stage.probes_at(faces[ground], self._met), ways[:, 2], len(self._met)
        self._of_sky = csr_array((weights[sky], (rows[sky], looks[sky])), (count, len(ways)))
        self._of_stage = csr_array((weights[ground], (rows[ground], np.arange(met))), (count, met))
        corners = weights[own].repeat(3) / 3, (rows[own].repeat(3), body.faces[faces[own]].ravel())
        self.of_itself, self.lights = csr_array(corners, (count, count)), lru_cache(1)(self._lights)

    def _lights(self, lit: Lit) -> list[Array]:
        """Each band's three, from the sky and the stage."""
        shaded = bool(lit.shadows) and self._body.bvh.any_hits(self._met, lit.moment.sky.towards, coherent=True)
        return [
            self._of_sky @ between(self._rises, RISES, lights.sky * (1, 1, 0))
            + self._of_stage @ lit.leaving(band, self._probes, shaded)
            for band, lights in enumerate(lit.lights)
        ]


class Glow:
    """What does not change while a body stands still is kept. It is then not shaded by what moves."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._surroundings = stage, lru_cache(_KEPT)(lambda body: Surroundings(body, stage))
        self._kept: dict[Body, tuple[Any, list[Array]]] = {}

    def radiances(self, body: Body, instant: Instant, lit: Lit, view: View, lamps: Sequence[Lamp]) -> Array:
        """By vertex and band, at the sensor."""
        height_m, bodies = sensor_height_m(self._stage, view), tuple(instant.bodies)
        still = tuple(each for each in bodies if body.moving or not each.moving)
        steady, passing = (tuple(each for each in lamps if (body.moving or not each.moving) == way) for way in (1, 0))
        self._kept = {each: kept for each, kept in self._kept.items() if each in instant.bodies}
        given = lit, height_m, steady, still
        if self._kept.get(body, [None])[0] != (key := (*given, instant.bodies[body].tobytes())):
            self._kept[body] = key, self._leaving(body, instant.bodies[body], *given)
        ranges_m = view.ranges_m(body.vertices)
        logs, sunny = (
            (np.log(ranges_m.clip(0.1)), np.log(RANGES_M)),
            lit.moment.sky.sunny(body.vertices[:1], instant.time_s),
        )
        lamplit, found = self._lamplit(body, passing, bodies, lit, height_m), []
        for (rest, sunlit), more, made in zip(self._kept[body][1], lamplit, lit.projections(height_m), strict=True):
            models = rest + sunny * sunlit + more[:, :-1]
            found.append((models * between(*logs, made.weights)).sum(axis=1) + between(*logs, made.path))
        return np.column_stack(found)

    def _leaving(
        self, body: Body, kelvins: Array, lit: Lit, height_m: float, lamps: Sequence[Lamp], bodies: Sequence[Body]
    ) -> list[Array]:
        """For each band, by vertex and model spectrum: all that does not come of the beam, and all that does."""
        moment, around, found = lit.moment, self._surroundings(body.landmark or body), []
        beams, lamplit = (body.normals @ moment.sky.towards).clip(0), self._lamplit(body, lamps, bodies, lit, height_m)
        if lit.shadows:
            beams *= np.isinf(
                Obstacles(self._stage, bodies)(_lookouts(body), np.tile(moment.sky.towards, (len(beams), 1)), True)
            )
        for number, (band, lights, made) in enumerate(
            zip(lit.bands, lit.lights, lit.projections(height_m), strict=True)
        ):
            own, black = lights.reflectances[body.kinds], planck(kelvins, MIDDLES_UM[band.bins])
            glow = lit.glow(number, np.where(kelvins > ALIGHT_K, moment.sky.air_k, kelvins))
            sent = np.outer((1 - own[:, 1]) * glow + lamplit[number][:, -1], (0, 1, 0))
            falling = first = around.lights(lit)[number] + np.outer(beams, (0, 0, lights.beam))
            for _ in range(_ROUNDS):
                falling = first + around.of_itself @ (own * falling + sent)
            reflected = (around.mending @ falling)[..., None] * made.reflected[body.kinds]
            emitted = ((1 - moment.reflectances[:, band.bins])[body.kinds] * black) @ made.models.T
            found.append(np.array([emitted + lamplit[number][:, :-1] + reflected[:, :2].sum(axis=1), reflected[:, 2]]))
        return found

    def _lamplit(
        self, body: Body, lamps: Sequence[Lamp], bodies: Sequence[Body], lit: Lit, height_m: float
    ) -> list[Array]:
        """For each band, by vertex: what it reflects of some lamps in each model spectrum, and then in all."""
        found, obstacles = [np.zeros((len(body.kinds), MODELS + 1)) for _ in lit.bands], Obstacles(self._stage, bodies)
        for lamp in lamps:
            shares, towards = lamp.reaching(_lookouts(body), body.normals, obstacles, True)
            shares *= facing(body.normals, towards)
            for total, band, made in zip(found, lit.bands, lit.projections(height_m), strict=True):
                reflected = (lit.moment.reflectances * lamp.spectrum)[:, band.bins] @ np.vstack(
                    [made.models, band.weights]
                ).T
                total += shares[:, None] * reflected[body.kinds]
        return found


@lru_cache(_KEPT)
def _lookouts(body: Body) -> Array:
    """A vertex is on an edge, or in another part. So it looks from a little way into its own faces."""
    corners = body.vertices[body.faces]
    offsets = (corners.mean(axis=1, keepdims=True) - corners).reshape(-1, 3)
    inward = np.column_stack([np.bincount(body.faces.ravel(), each, len(body.vertices)) for each in offsets.T])
    inward *= _INSET_M / np.linalg.norm(inward, axis=1, keepdims=True).clip(_INSET_M)
    return body.vertices + inward + _LIFT_M * body.normals
