"""The slow renderer: a path tracer that carries every narrow bin, and multiplies spectra before it integrates them.

A surface is matt, foliage, or a mirror with Fresnel's reflectance. The air counts only between the sensor and the first
surface. A path ends once it could add under a hundredth; the rest is taken as black, and as warm as its last surface.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from processing.arrays import Array, inlined, kernel
from processing.infrared.atmosphere import between
from processing.infrared.moment import Frame, Moment
from processing.infrared.spectrum import KELVINS, MIDDLES_UM, TONING, Band, planck
from processing.infrared.stage import Met, Stage
from processing.infrared.view import FAR_M, View

_RAYS, _MOST_BOUNCES, _FAINT = 1 << 15, 14, 0.01
_LIFT_M = 0.01
_RANGES = np.linspace(np.log(0.1), np.log(2 * FAR_M), 400)
_RISES = 1024
_GOLDEN = (5**0.5 - 1) / 2


def render_reference(
    stage: Stage, moment: Moment, view: View, bands: Sequence[Band], samples: int = 32, threads: int = 1
) -> Frame:
    """`samples` paths leave the surface at the middle of each pixel."""
    origins, ways = view.rays()
    distances, faces = stage.first_hits(origins, ways, coherent=True)
    tracer, hit = _Tracer(stage, moment, bands, samples), np.flatnonzero(faces >= 0)
    places, widths_m = (
        origins[hit] + distances[hit, None] * ways[hit],
        view.pixel * distances[hit] ** (not view.parallel),
    )
    first = stage.met(faces[hit], places, widths_m, moment.kelvins, moment.sky.air_k)
    through, added = (each[:, tracer.bins] for each in moment.sky.path(np.exp(_RANGES), sensor_height_m(stage, view)))
    radiances = between(ways[:, 2], moment.sky.rises, moment.sky.radiances[:, tracer.bins] @ tracer.weights)

    def work(start: int) -> None:
        some = slice(start, start + max(1, _RAYS // samples))
        random, logs = np.random.default_rng(start), np.log(distances[hit[some]])
        leaving = tracer.leaving(Met(*(each[some] for each in first)), places[some], ways[hit[some]], random)
        radiances[hit[some]] = (
            leaving * between(logs, _RANGES, through) + between(logs, _RANGES, added)
        ) @ tracer.weights

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(0, len(hit), max(1, _RAYS // samples))))
    kinds, kelvins, shape = np.full(len(faces), -1), np.full(len(faces), np.nan), (view.height, view.width)
    kinds[hit], kelvins[hit] = first.kinds, first.kelvins
    pictures = radiances.T.reshape(-1, *shape).astype(np.float32)
    return Frame(pictures, kinds.reshape(shape), kelvins.reshape(shape), distances.reshape(shape))


def sensor_height_m(stage: Stage, view: View) -> float:
    return float(max(0, round(view.place[2] - stage.ground_m, -1)))


class _Tracer:
    def __init__(self, stage: Stage, moment: Moment, bands: Sequence[Band], samples: int) -> None:
        self._stage, self._moment, self._samples = stage, moment, samples
        self.bins = np.unique(np.concatenate([band.bins for band in bands]))
        self.weights = np.column_stack([band.total(np.eye(len(MIDDLES_UM))[self.bins]) for band in bands])
        sky = moment.sky
        self._sky = sky.radiance(np.linspace(0, 1, _RISES))[:, self.bins].astype(np.float32)
        spectra = moment.reflectances, planck(np.arange(KELVINS[0], KELVINS[-1], 0.25)), TONING, sky.direct
        reflectances, black, toning, direct = (
            np.ascontiguousarray(each[..., self.bins], np.float32) for each in spectra
        )
        self._tables = reflectances, black, toning, direct
        self._shining = sky.towards[2] > 0 and sky.direct[self.bins].any()
        means = moment.reflectances[:, self.bins] @ self.weights / self.weights.sum(axis=0)
        self._brightest = means.max(axis=1)

    def leaving(self, met: Met, places: Array, ways: Array, random: np.random.Generator) -> Array:
        """The spectrum that goes back along each way."""
        count, moment = len(places), self._moment
        sums, pixels = np.zeros((count, len(self.bins))), np.arange(count).repeat(self._samples)
        shares = np.full((len(pixels), len(self.bins)), 1 / self._samples, np.float32)
        beams = self._beams(met, places)[pixels]
        met, places, ways = Met(*(each[pixels] for each in met)), places[pixels], ways[pixels]
        rows: Array = np.arange(len(pixels))
        strengths: Array = np.ones(len(pixels))
        # The first bounce is a lattice, shifted for each pixel.
        lattice = (np.arange(self._samples)[:, None] * (1 / self._samples, _GOLDEN)).reshape(1, -1, 2)
        draws = ((lattice + random.uniform(size=(count, 1, 2))) % 1).reshape(-1, 2)
        for bounce in range(_MOST_BOUNCES):
            mirror = moment.smooth[met.kinds] & met.normals.any(axis=1)
            cosines = np.where(mirror, np.abs((ways * met.normals).sum(axis=1)), -1).astype(np.float32)
            strengths *= np.maximum(self._brightest[met.kinds], np.where(mirror, 1 - cosines, 0))
            last = (strengths < _FAINT) & (bounce > 0) | (bounce == _MOST_BOUNCES - 1)
            facts = met.kinds, met.tones, met.kelvins, cosines, (beams * ~mirror).astype(np.float32), last
            _scatter(*self._tables, *facts, rows, pixels, shares, sums)
            ways = np.where(mirror[:, None], _mirrored(ways, met.normals), _scattered(met.normals, draws))
            places = places + _LIFT_M * np.where(met.normals.any(axis=1, keepdims=True), met.normals, ways)
            rows, strengths, places, ways = (each[~last] for each in (rows, strengths, places, ways))
            distances, faces = self._stage.first_hits(places, ways)
            hit = faces >= 0
            _escape(self._sky, ways[~hit, 2].clip(0, 1), rows[~hit], pixels, shares, sums)
            if not hit.any():
                break
            rows, strengths, ways = rows[hit], strengths[hit], ways[hit]
            places = places[hit] + distances[hit, None] * ways
            met = self._stage.met(faces[hit], places, np.full(len(rows), np.inf), moment.kelvins, moment.sky.air_k)
            beams, draws = self._beams(met, places), random.uniform(size=(len(rows), 2))
        return sums

    def _beams(self, met: Met, places: Array) -> Array:
        """The radiance that a white surface there would have from a beam of unit irradiance."""
        towards, leafy = self._moment.sky.towards, ~met.normals.any(axis=1)
        beams = np.where(leafy, 1 / 4, (met.normals @ towards).clip(0)) / np.pi * self._shining
        facing = np.flatnonzero(beams)
        origins = places[facing] + _LIFT_M * (met.normals[facing] + towards)
        beams[facing] *= self._stage.first_hits(origins, np.tile(towards, (len(facing), 1)))[1] < 0
        return beams


def _mirrored(ways: Array, normals: Array) -> Array:
    return ways - 2 * (ways * normals).sum(axis=1, keepdims=True) * normals


def _scattered(normals: Array, draws: Array) -> Array:
    """A point on the unit sphere, added to a normal, gives the cosine law; and added to none, every way alike."""
    rises, turns = 1 - 2 * draws[:, 0], 2 * np.pi * draws[:, 1]
    level = np.sqrt(1 - rises**2)
    ways = normals + 0.9999 * np.column_stack([level * np.cos(turns), level * np.sin(turns), rises])
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


@inlined
def _fresnel(straight_on: float, cosine: float) -> float:
    """With the real refractive index that gives the reflectance straight on."""
    index = (1 + np.sqrt(straight_on)) / (1 - np.sqrt(straight_on))
    inside = np.sqrt(index * index - 1 + cosine * cosine) + 1e-9
    across, along = (cosine - inside) / (cosine + inside), (index**2 * cosine - inside) / (index**2 * cosine + inside)
    return (across * across + along * along) / 2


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
    """Adds what each surface emits, and reflects of the beam; and dims its path. A mirror has a cosine of 0 or more."""
    own = np.empty(len(toning), np.float32)
    for ray in range(len(rows)):
        share, total, base = shares[rows[ray]], sums[pixels[rows[ray]]], reflectances[kinds[ray]]
        at = min(max(4 * (kelvins[ray] - 150.0), 0.0), len(black) - 1.001)
        cooler, warmer, part = black[int(at)], black[int(at) + 1], np.float32(at % 1)
        shade, beam, open_ = tones[ray] - np.float32(1), beams[ray], np.float32(not last[ray])
        if cosines[ray] >= 0:
            for i in range(len(own)):
                own[i] = _fresnel(base[i], cosines[ray])
        else:
            for i in range(len(own)):
                own[i] = base[i] * (np.float32(1) + shade * toning[i])
        for i in range(len(own)):
            glow = cooler[i] + part * (warmer[i] - cooler[i])
            total[i] += share[i] * (glow + own[i] * (beam * direct[i] - open_ * glow))
            share[i] *= own[i]


@kernel
def _escape(sky: Array, rises: Array, rows: Array, pixels: Array, shares: Array, sums: Array) -> None:
    for ray in range(len(rows)):
        share, total, light = shares[rows[ray]], sums[pixels[rows[ray]]], sky[round(rises[ray] * (len(sky) - 1))]
        for i in range(len(light)):
            total[i] += share[i] * light[i]
