"""A frame of the slow renderer. The air and the smoke count only between the sensor and the first surface."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from processing.arrays import Array
from processing.infrared.atmosphere import between
from processing.infrared.moment import Frame, Instant, Moment
from processing.infrared.optics import optics_of, sensor_height_m
from processing.infrared.paving import TILE_GRAIN
from processing.infrared.props.body import Obstacles
from processing.infrared.reference.paths import Tracer
from processing.infrared.smoke import Veil
from processing.infrared.sources import Sources
from processing.infrared.spectrum import Band
from processing.infrared.stage import GRAIN_K, GRAIN_SHARE, Met, Stage
from processing.infrared.subpixel import Sprite, sprites_of
from processing.infrared.view import View

_RAYS, _SPRITE_PX = 1 << 15, 192
_GOLDEN, _CLOSE_M = (5**0.5 - 1) / 2, 20.0


def render_reference(
    stage: Stage,
    moment: Moment,
    view: View,
    bands: Sequence[Band],
    samples: int = 32,
    threads: int = 1,
    instant: Instant | None = None,
) -> Frame:
    """`samples` paths leave the surface at the middle of each pixel."""
    instant = instant or Instant()
    everything, sprites = Obstacles(stage, instant.bodies), sprites_of(instant.bodies, view)
    camera = _Camera(everything, moment, instant, view, tuple(bands), threads)
    seen = Obstacles(stage, (each for each in instant.bodies if each not in {sprite.body for sprite in sprites}))
    shading = Obstacles(stage, [*seen.bodies, *(sprite.body for sprite in sprites if sprite.shades)])
    origins, ways = view.rays()
    frame = _shaped(camera.shade(view, origins, ways, seen.first_hits(origins, ways, True), shading, samples), view)
    for sprite in sprites:
        camera.add_sprite(frame, sprite, max(2, samples // 4))
    Sources(frame, view, camera.optics, instant, camera.veil).add(everything)
    return frame


def _shaped(flat: Frame, view: View) -> Frame:
    return Frame(*(each.reshape(*each.shape[:-1], view.height, view.width) for each in flat))


class _Camera:
    def __init__(
        self, everything: Obstacles, moment: Moment, instant: Instant, view: View, bands: tuple[Band, ...], threads: int
    ) -> None:
        self._everything, self._moment, self._instant, self._view, self._threads = (
            everything,
            moment,
            instant,
            view,
            threads,
        )
        self.optics = optics_of(moment.sky, bands, sensor_height_m(everything.stage, view))
        self.veil = Veil(moment, instant, view, self.optics, everything) if instant.plumes else None
        self._tracer = Tracer(moment, instant, self.optics)

    def add_sprite(self, frame: Frame, sprite: Sprite, samples: int) -> None:
        """By rays through all of its square, of which those count that meet it first."""
        view, everything = self._view.closer(sprite.corner, sprite.side_px, _SPRITE_PX), self._everything
        # Each row and column is staggered, so that a level pipe or an edge is not missed or met all along.
        cells = np.indices((_SPRITE_PX,) * 2).reshape(2, -1).T
        origins, ways = view.rays(cells[:, ::-1] + (cells * _GOLDEN + 0.5) % 1)
        # From far off, rays are too coarse for its small triangles: so they meet it from close by.
        skipped_m = max(0, sprite.range_m - _CLOSE_M)
        ranges_m, faces = sprite.body.bvh.first_hits(origins + skipped_m * ways, ways, coherent=True)
        hits = ranges_m + np.float64(skipped_m), faces, np.full(len(faces), everything.bodies.index(sprite.body))
        first_m, _, owners = everything.first_hits(origins, ways, True)
        own = (faces >= 0) & ((owners == hits[2]) | (first_m > hits[0]))
        part = self.shade(view, origins[own], ways[own], tuple(each[own] for each in hits), everything, samples)
        fine = Frame(*(np.zeros((*each.shape[:-1], len(own)), each.dtype) for each in part))
        for whole, some in zip(fine, part, strict=True):
            whole[..., own] = some
        sprite.blend(frame, _shaped(fine, view), own.reshape(view.height, view.width).astype(float))

    def shade(
        self, view: View, origins: Array, ways: Array, hits: tuple[Array, ...], obstacles: Obstacles, samples: int
    ) -> Frame:
        """A frame of one row. The owners of `hits` are numbered as the bodies of `obstacles` are."""
        (distances, faces, owners), count = hits, len(ways)
        radiances = np.empty((self.optics.weights.shape[1], count), np.float32)
        frame = Frame(radiances, np.full(count, -1), np.full(count, np.nan), distances)

        def work(start: int) -> None:
            some = np.arange(start, min(start + max(1, _RAYS // samples), count))
            spectra, hit = self._sky(origins[some], ways[some]), faces[some] >= 0
            if len(at := some[hit]):
                places, widths_m = origins[at] + distances[at, None] * ways[at], view.widths_m(distances[at])
                met = self._tracer.met(obstacles, faces[at], owners[at], places, widths_m)
                frame.kinds[at], frame.kelvins[at], choices = self._pave(met, places, ways[at], widths_m)
                given = places, ways[at], widths_m, samples, np.random.default_rng(start)
                through, added = self.optics.path(distances[at])
                spectra[hit] = self._tracer.leaving(obstacles, met, choices, *given) * through + added
                spectra[hit] = self._under_cloud(spectra[hit], origins[at], ways[at], distances[at])
            if self.veil:
                through, added = self.veil.along(origins[some], ways[some], distances[some])
                spectra = spectra * through + added
            radiances[:, some] = (spectra @ self.optics.weights).T

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(work, range(0, count, max(1, _RAYS // samples))))
        return frame

    def _sky(self, origins: Array, ways: Array) -> Array:
        sky = self._moment.sky
        tables = (sky.clouds.radiances if sky.clouds else sky.radiances[None])[..., self.optics.bins].swapaxes(0, 1)
        return np.einsum("rt,rtb->rb", self._tracer.skies(origins, ways), between(ways[:, 2], sky.rises, tables))

    def _under_cloud(self, spectra: Array, origins: Array, ways: Array, ranges_m: Array) -> Array:
        """From above the layer, a cloud's top is taken to be as bright as its base."""
        if not (clouds := self._moment.sky.clouds):
            return spectra
        takes, (clear, glow, shine) = (
            clouds.met(origins, ways, self._instant.time_s, ranges_m),
            clouds.radiances[:, -1, self.optics.bins],
        )
        return spectra + takes[:, :1] * (clear + glow - spectra) + takes[:, 1:] * shine

    def _pave(
        self, met: Met, places: Array, ways: Array, widths_m: Array
    ) -> tuple[Array, Array, tuple[Array, Array] | None]:
        """Gives `met` the tiles' tone and grain. Returns the main material, the mean kelvin, and the choices."""
        if not (tiles := self._everything.stage.ground_tiles):
            return met.kinds, met.kelvins, None
        tones, shares = tiles.at(
            met.paved, met.kinds, places[:, :2], widths_m, np.abs((ways * met.normals).sum(axis=1))
        )
        met.tones[:] *= tones
        met.kelvins[:] += (
            TILE_GRAIN * (1 - tones) * (GRAIN_SHARE * np.abs(met.kelvins - self._moment.sky.air_k) + GRAIN_K)
        )
        kinds = np.where(shares.argmax(axis=1) > 0, tiles.kinds[shares.argmax(axis=1)], met.kinds)
        return kinds, met.kelvins + shares @ self._moment.warmer_k(tiles.kinds), (tiles.kinds, shares)
