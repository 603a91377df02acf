"""Paths from a surface to whatever lights it.

A surface is matt, foliage, or a mirror with Fresnel's reflectance. A path ends once it could add under a hundredth; the
rest is taken as black, and as warm as its last surface. Tiles and waves count only at the surface that is seen.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from processing.arrays import Array, inlined, kernel
from processing.infrared.atmosphere import between
from processing.infrared.lamps import facing
from processing.infrared.moment import Instant, Moment
from processing.infrared.optics import Optics
from processing.infrared.props.body import ALIGHT_K, Obstacles
from processing.infrared.spectrum import MIDDLES_UM, TONING, planck
from processing.infrared.stage import Met
from processing.infrared.waves import fresnel, glint

_MOST_BOUNCES, _FAINT, _LIFT_M = 14, 0.01, 0.01
_RISES, _HOTTEST_K = 1024, 1500
_GOLDEN = (5**0.5 - 1) / 2
_fresnel = inlined(fresnel)


class Tracer:
    def __init__(self, moment: Moment, instant: Instant, optics: Optics) -> None:
        self._moment, self._instant, sky, bins = moment, instant, moment.sky, optics.bins
        skies = sky.clouds.radiances if sky.clouds else sky.radiances[None]
        self._skies = between(np.linspace(0, 1, _RISES), sky.rises, skies[..., bins].swapaxes(0, 1)).astype(np.float32)
        self._lamps = [lamp for lamp in instant.lamps if lamp.spectrum[bins].any()]
        direct = np.array([sky.direct, *(lamp.spectrum for lamp in self._lamps)])
        black = planck(np.arange(150, _HOTTEST_K, 0.25), MIDDLES_UM[bins])
        spectra = moment.reflectances[:, bins], black, TONING[bins], direct[:, bins]
        reflectances, black, toning, direct = (np.ascontiguousarray(each, np.float32) for each in spectra)
        self._tables = reflectances, black, toning, direct
        self._shining = sky.towards[2] > 0 and sky.direct[bins].any()
        self._brightest = (reflectances @ optics.weights / optics.weights.sum(axis=0)).max(axis=1)

    def met(self, obstacles: Obstacles, faces: Array, owners: Array, places: Array, widths_m: Array) -> Met:
        moment = self._moment
        met = obstacles.stage.met(np.where(owners < 0, faces, 0), places, widths_m, moment.kelvins, moment.sky.air_k)
        for number in np.unique(owners[owners >= 0]):
            body, own = obstacles.bodies[number], owners == number
            for whole, part in zip(met, body.met(faces[own], places[own], self._instant.bodies[body]), strict=True):
                whole[own] = part
        return met

    def skies(self, origins: Array, ways: Array) -> Array:
        """How much each ray takes of each of the sky's tables."""
        clouds, ones = self._moment.sky.clouds, np.ones((len(ways), 1))
        return np.hstack([ones, clouds.met(origins, ways, self._instant.time_s)]) if clouds else ones

    def leaving(
        self,
        obstacles: Obstacles,
        first: Met,
        choices: tuple[Array, Array] | None,
        places: Array,
        ways: Array,
        widths_m: Array,
        samples: int,
        random: np.random.Generator,
    ) -> Array:
        """The spectrum that goes back along each way. `choices` are the tiles' materials, and their shares there."""
        count, moment = len(places), self._moment
        sums, pixels = np.zeros((count, self._skies.shape[2])), np.arange(count).repeat(samples)
        shares = np.full((len(pixels), sums.shape[1]), 1 / samples, np.float32)
        # The first bounce is a lattice, shifted for each pixel.
        lattice = (np.arange(samples)[:, None] * (1 / samples, _GOLDEN, 2**0.5)).reshape(1, -1, 3)
        draws = ((lattice + random.uniform(size=(count, 1, 3))) % 1).reshape(-1, 3)
        lights, met = list(self._lights(obstacles, first, places)), Met(*(each[pixels] for each in first))
        beams = _beams(first, lights)[pixels]
        if choices:
            chosen = (draws[:, 2:] > choices[1].cumsum(axis=1)[pixels, :-1]).sum(axis=1)
            met.kinds[chosen > 0] = choices[0][chosen[chosen > 0]]
            met.kelvins[:] += moment.warmer_k(choices[0])[chosen]
        if len(wet := np.flatnonzero(moment.wavy[first.kinds] & (first.normals[:, 2] > 0))):
            assert moment.waves
            normals, spreads = moment.waves.surface(places[wet], ways[wet], widths_m[wet], self._instant.time_s)
            for (reaching, towards), spectrum in zip(lights, self._tables[3], strict=True):
                radiances, cosines = glint(normals, spreads, ways[wet], towards[wet])
                reflected = fresnel(self._tables[0][first.kinds[wet]], cosines[:, None])
                sums[wet] += (reaching[wet] * radiances)[:, None] * reflected * spectrum
            rays = wet[:, None] * samples + np.arange(samples)
            slopes = spreads[:, None, None] * ndtri(draws[rays].clip(1e-6, 1 - 1e-6)) * (1, 1, 0)
            seen = -((facets := normals[:, None] + slopes) * ways[wet, None]).sum(axis=2).clip(max=-1e-9)
            met.normals[rays] = facets / np.linalg.norm(facets, axis=2, keepdims=True)
            shares[rays] = (seen / seen.sum(axis=1, keepdims=True))[..., None]
        self._follow(obstacles, met, places[pixels], ways[pixels], beams, draws, random, pixels, shares, sums)
        return sums

    def _follow(
        self,
        obstacles: Obstacles,
        met: Met,
        places: Array,
        ways: Array,
        beams: Array,
        draws: Array,
        random: np.random.Generator,
        *tally: Array,
    ) -> None:
        """`tally` is each path's pixel, the share of each bin that it still carries, and the pixels' sums."""
        rows: Array = np.arange(len(places))
        strengths: Array = np.ones(len(places))
        for bounce in range(_MOST_BOUNCES):
            mirror = self._moment.smooth[met.kinds] & met.normals.any(axis=1)
            cosines = np.where(mirror, np.abs((ways * met.normals).sum(axis=1)), -1).astype(np.float32)
            strengths *= np.maximum(self._brightest[met.kinds], np.where(mirror, 1 - cosines, 0))
            last = (strengths < _FAINT) & (bounce > 0) | (bounce == _MOST_BOUNCES - 1)
            facts = met.kinds, met.tones, met.kelvins, cosines, (beams * ~mirror[:, None]).astype(np.float32), last
            _scatter(*self._tables, *facts, rows, *tally)
            ways = np.where(mirror[:, None], _mirrored(ways, met.normals), _scattered(met.normals, draws))
            places = places + _LIFT_M * np.where(met.normals.any(axis=1, keepdims=True), met.normals, ways)
            rows, strengths, places, ways = (each[~last] for each in (rows, strengths, places, ways))
            distances, faces, owners = obstacles.first_hits(places, ways)
            hit = faces >= 0
            _escape(self._skies, self.skies(places[~hit], ways[~hit]), ways[~hit, 2].clip(0, 1), rows[~hit], *tally)
            if not hit.any():
                break
            rows, strengths, ways = rows[hit], strengths[hit], ways[hit]
            places = places[hit] + distances[hit, None] * ways
            met = self.met(obstacles, faces[hit], owners[hit], places, np.full(len(rows), np.inf))
            met.kelvins[(met.kelvins > ALIGHT_K) & (owners[hit] >= 0)] = self._moment.sky.air_k
            beams, draws = _beams(met, list(self._lights(obstacles, met, places))), random.uniform(size=(len(rows), 2))

    def _lights(self, obstacles: Obstacles, met: Met, places: Array) -> Iterator[tuple[Array, Array]]:
        """For the beam and then each lamp: the share of its spectrum that reaches each place, and the way to it."""
        sky = self._moment.sky
        towards, reaching = np.broadcast_to(sky.towards, places.shape), np.zeros(len(places))
        lit = np.flatnonzero((facing(met.normals, towards) > 0) & self._shining)
        origins = places[lit] + _LIFT_M * (met.normals[lit] + sky.towards)
        reaching[lit] = np.isinf(obstacles(origins, towards[lit])) * sky.sunny(origins, self._instant.time_s)
        yield reaching, towards
        for lamp in self._lamps:
            yield lamp.reaching(places, met.normals, obstacles)


def _beams(met: Met, lights: list[tuple[Array, Array]]) -> Array:
    return np.column_stack([reaching * facing(met.normals, towards) for reaching, towards in lights])


def _mirrored(ways: Array, normals: Array) -> Array:
    return ways - 2 * (ways * normals).sum(axis=1, keepdims=True) * normals


def _scattered(normals: Array, draws: Array) -> Array:
    """A point on the unit sphere, added to a normal, gives the cosine law; and added to none, every way alike."""
    rises, turns = 1 - 2 * draws[:, 0], 2 * np.pi * draws[:, 1]
    level = np.sqrt(1 - rises**2)
    ways = normals + 0.9999 * np.column_stack([level * np.cos(turns), level * np.sin(turns), rises])
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


@kernel
def _scatter(
    reflectances: Array,
    black: Array,
    toning: Array,
    direct: Array,
    kinds: Array,
    tones: Array,
    kelvins: Array,
    cosines: Array,
    beams: Array,
    last: Array,
    rows: Array,
    pixels: Array,
    shares: Array,
    sums: Array,
) -> None:
    """Adds what each surface emits, and reflects of the beams; and dims its path. A mirror's cosine is 0 or more."""
    own, light = np.empty(len(toning), np.float32), np.empty(len(toning), np.float32)
    for ray in range(len(rows)):
        share, total, base = shares[rows[ray]], sums[pixels[rows[ray]]], reflectances[kinds[ray]]
        at = min(max(4 * (kelvins[ray] - 150.0), 0.0), len(black) - 1.001)
        cooler, warmer, part = black[int(at)], black[int(at) + 1], np.float32(at % 1)
        shade, open_, light[:] = tones[ray] - np.float32(1), np.float32(not last[ray]), 0
        for source in range(len(direct)):
            for i in range(len(own) * (beams[ray, source] > 0)):
                light[i] += beams[ray, source] * direct[source, i]
        if cosines[ray] >= 0:
            for i in range(len(own)):
                own[i] = _fresnel(base[i], cosines[ray])
        else:
            for i in range(len(own)):
                own[i] = base[i] * (np.float32(1) + shade * toning[i])
        for i in range(len(own)):
            glow = cooler[i] + part * (warmer[i] - cooler[i])
            total[i] += share[i] * (glow + own[i] * (light[i] - open_ * glow))
            share[i] *= own[i]


@kernel
def _escape(skies: Array, takes: Array, rises: Array, rows: Array, pixels: Array, shares: Array, sums: Array) -> None:
    for ray in range(len(rows)):
        share, total, lights = shares[rows[ray]], sums[pixels[rows[ray]]], skies[round(rises[ray] * (len(skies) - 1))]
        for table in range(len(lights)):
            for i in range(len(total)):
                total[i] += share[i] * takes[ray, table] * lights[table, i]
