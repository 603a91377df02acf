"""One moment in some bands: the light on every probe, and the tables that the shaders read."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.infrared.atmosphere import between
from processing.infrared.exposure import Exposure
from processing.infrared.fast.ambient import ambient
from processing.infrared.fast.geometry import Geometry, Shadows
from processing.infrared.fast.gl import Texture
from processing.infrared.fast.programs import PER_K
from processing.infrared.fast.spectra import RISES, Lights, Projection, lights_of, project
from processing.infrared.moment import Moment
from processing.infrared.spectrum import KELVINS, MIDDLES_UM, Band, planck
from processing.infrared.stage import Stage

_SLIGHT = 0.02
"""A beam that is under this share of the horizon's light casts no shadows."""


class Lit:
    def __init__(
        self,
        geometry: Geometry,
        exposure: Exposure,
        moment: Moment,
        bands: tuple[Band, ...],
        lamplight: Sequence[tuple[Array, Array, Array]],
    ) -> None:
        """`lamplight` is, for each lamp that stands still: some probes, their shares of it, and its spectrum."""
        self.stage = stage = geometry.stage
        self.moment, self.bands, self.lights = moment, bands, [lights_of(moment, band) for band in bands]
        self.shadows, self.projections, self.tables = None, lru_cache(4)(self._projections), lru_cache(4)(self._tables)
        self._beams, towards = np.zeros(len(stage.probe_kinds), np.float32), moment.sky.towards
        if any(each.beam > _SLIGHT * each.sky[0, 2] for each in self.lights):
            self.shadows, normals, way = Shadows.of(geometry, towards), stage.probe_normals, towards.astype(np.float32)
            self._beams = (normals @ way).clip(0) + (1 - np.einsum("ij,ij->i", normals, normals)) / 4
            self._beams *= self.shadows.lit(stage.probe_places + 2 * self.shadows.view.pixel * (normals + way))
        self._falling, self._lamplit, pictures = [], np.zeros((len(bands), len(self._beams)), np.float32), []
        for band, lights, lamplit in zip(bands, self.lights, self._lamplit, strict=True):
            for probes, shares, spectrum in lamplight:
                lamplit[probes] += shares * band.total(moment.reflectances * spectrum)[stage.probe_kinds[probes]]
            self._falling.append(falling := ambient(stage, exposure, moment, band, lights, self._beams, lamplit))
            falling[:, 3] = _skylines(stage, exposure)
            pictures.append(falling.take(stage.slots, axis=0))
        probes = stage.probe_kinds.astype(np.uint32) << 16 | (moment.kelvins * PER_K + 0.5).astype(np.uint32)
        self.uniforms: dict[str, Any] = self._of_tiles() | {
            "probes": Texture(probes.take(stage.slots)[..., None]),
            "ambient": Texture(np.vstack(pictures) if len(bands) > 1 else pictures[0]),
            "sky": table(list(map(self._sky, bands, self.lights))),
            "lighting": [(each.beam, each.toning, self._standing(at)) for at, each in enumerate(self.lights)],
            "towards": towards,
            "slots": stage.slots.shape[::-1],
            "air_k": moment.sky.air_k,
            "materials": len(moment.materials),
        }
        if clouds := moment.sky.clouds:
            self.uniforms["clouds"] = Texture(clouds.picture, repeats=True)

    def leaving(self, band: int, probes: Array, shaded: Array | bool = False) -> Array:
        """Of each of the three lights, as `ambient` counts it. Those that are `shaded` lose the beam."""
        stage, lights, light = self.stage, self.lights[band], self._falling[band][probes, :3]
        tones = 1 + (stage.probe_tones[probes] - 1) * lights.toning
        own, glow = (
            lights.reflectances[stage.probe_kinds[probes]] * tones[:, None],
            self.glow(band, self.moment.kelvins[probes]),
        )
        light[:, 2] += self._beams[probes] * lights.beam * np.logical_not(shaded)
        light *= own
        light[:, 1] += (1 - own[:, 1]) * glow + tones * self._lamplit[band, probes]
        return light

    def glow(self, band: int, kelvins: Array) -> Array:
        return np.interp(kelvins, KELVINS, self.bands[band].black_body)

    def _standing(self, band: int) -> float:
        """The mean radiance of walls and plants: what a mirror shows below the skyline, and an object shows."""
        some = 37 * np.flatnonzero(self.stage.probe_normals[::37, 2] < 0.5)
        return float(self.leaving(band, some if len(some) else np.arange(1)).sum(axis=1).mean())

    def _sky(self, band: Band, lights: Lights) -> Array:
        sky, rows = self.moment.sky, np.zeros((len(RISES), 4))
        rows[:, 0], rows[:, 1] = lights.sky[:, 0] / lights.sky[:, 2], lights.sky[:, 2]
        if sky.clouds:
            rows[:, 1:] = between(RISES, sky.rises, band.total(sky.clouds.radiances).T)
        return rows

    def _of_tiles(self) -> dict[str, Any]:
        """How their other materials differ from the first, each in the open at its own temperature."""
        if not (tiles := self.stage.ground_tiles):
            return {}
        moment, warmer_k = self.moment, self.moment.warmer_k(tiles.kinds)
        kelvins = warmer_k + (moment.sky.air_k if moment.open_k is None else moment.open_k[tiles.kinds[0]])
        own = moment.reflectances[tiles.kinds]
        falling = moment.sky.radiance(0.6) + moment.sky.direct * max(moment.sky.towards[2], 0) / np.pi
        glows, reflected = (
            np.array([band.total(spectra) for band in self.bands]) + 1e-300
            for spectra in ((1 - own) * planck(kelvins, MIDDLES_UM), own * falling)
        )
        return {
            "tile_kelvins": warmer_k[1:],
            "tile_glows": (glows[:, 1:] / glows[:, :1] - 1).clip(-1, 1e3),
            "tile_reflectances": (reflected[:, 1:] / reflected[:, :1] - 1).clip(-1, 1e3),
        }

    def _projections(self, height_m: float) -> list[Projection]:
        return [project(self.moment, *pair, height_m) for pair in zip(self.bands, self.lights, strict=True)]

    def _tables(self, height_m: float) -> dict[str, Texture]:
        paths, emitted, reflected, smoothness = [], [], [], 1.0 * self.moment.smooth + self.moment.wavy
        for made, lights in zip(self.projections(height_m), self.lights, strict=True):
            traits = np.column_stack([smoothness, lights.reflectances[:, 1:].clip(1e-4), 0 * smoothness])
            paths += [made.weights, made.path[:, None].repeat(4, axis=1)]
            emitted.append(made.emitted)
            reflected.append(np.concatenate([made.reflected, traits[:, None]], axis=1))
        return {"paths": table(paths), "emitted": table(np.vstack(emitted)), "reflected": table(np.vstack(reflected))}


def table(rows: Sequence[Array] | Array) -> Texture:
    return Texture(np.array(rows, np.float32))


@lru_cache(1)
def _skylines(stage: Stage, exposure: Exposure) -> Array:
    """For each probe, the sine of the height below which a level skyline would hide as much of its sky."""
    whole = (1 + stage.probe_normals[:, 2]) / 2
    hidden = (1 - exposure.rings.sum(axis=1) / whole.clip(0.01)).clip(0, 1)
    return hidden ** (1 - whole / 2)
