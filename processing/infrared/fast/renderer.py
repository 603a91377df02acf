"""Draws a stage in two passes. A moment's and a band's tables are made when first wanted, and the last few are kept."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

import numpy as np

from processing.arrays import Array
from processing.infrared import stage as shared
from processing.infrared.exposure import Exposure
from processing.infrared.fast.ambient import ambient
from processing.infrared.fast.gl import Mesh, Program, Target, Texture
from processing.infrared.fast.spectra import RANGES_M, RISES, lights_of, project
from processing.infrared.moment import Frame, Moment
from processing.infrared.reference import sensor_height_m
from processing.infrared.spectrum import KELVINS, Band
from processing.infrared.stage import Stage
from processing.infrared.view import View

_PER_K, _KEPT_VIEWS = 50.0, 4
_CONSTANTS = {
    name: getattr(shared, name) for name in ("TONE", "GRAIN", "OPAQUE", "GRAIN_M", "GRAIN_SHARE", "GRAIN_K", "STRANGER")
} | {
    "PER_K": _PER_K,
    "COLDEST_K": float(KELVINS[0]),
    "KELVINS": float(len(KELVINS)),
    "RISES": float(len(RISES)),
    "RANGES": float(len(RANGES_M)),
    "NEAREST_M": float(RANGES_M[0]),
    "PER_LOG": float(1 / np.log(RANGES_M[1] / RANGES_M[0])),
}
_SHADOW_M, _MOST_SHADOW_TEXELS = 0.1, 6e6
_SHADOW_MARGINS_M = np.array([3, 3, 30])
_SLIGHT = 0.02
"""A beam that is under this share of the horizon's light casts no shadows."""


@cache
def _program(vertex: str, fragment: str, **constants: int) -> Program:
    return Program(f"{vertex}.vert", f"{fragment}.frag", _CONSTANTS | constants)


@lru_cache(4)
def _shaded(width: int, height: int, bands: int) -> Target:
    return Target(width, height, (bands + 6) // 4, depth=False)


class FastRenderer:
    def __init__(self, stage: Stage, exposure: Exposure) -> None:
        self.stage, self.exposure = stage, exposure
        faces = stage.faces[np.argsort(stage.cut_out, kind="stable")]
        self._mesh = Mesh([stage.vertices, stage.normals, np.hstack([stage.cover_uvs, stage.probe_uvs])], faces)
        self._screen = Mesh([np.array([(-1, -1), (3, -1), (-1, 3)])], np.array([(0, 1, 2)]))
        self._cover = {"detail": Texture(stage.detail), "per_texel": 1 / np.array(stage.kinds.shape[::-1])}
        self._kinds = Texture(stage.kinds[..., None])
        self._lit = lru_cache(4)(lambda moment, bands: _Lit(self, moment, bands))
        self._seen: dict[View, Target] = {}

    def render(self, moment: Moment, view: View, bands: Sequence[Band]) -> Frame:
        lit, shaded = self._lit(moment, tuple(bands)), _shaded(view.width, view.height, len(bands))
        uniforms = lit.uniforms | lit.tables(sensor_height_m(self.stage, view))
        seen = self._surfaces(view)
        shaded.begin()
        if shadows := lit.shadows:
            shift = np.eye(4)
            shift[:3, 3] = np.subtract(view.place, shadows.view.place)
            uniforms |= {"shadows": shadows.depths, "shadow_from_site": shadows.projection @ shift}
        _program("screen", "radiance", BANDS=len(bands), SHADOWS=int(bool(shadows))).use(
            **uniforms,
            **self._cover,
            kinds=self._kinds,
            seen_texels=seen.pictures[0],
            seen_facing=seen.pictures[1],
            axes=view.axes * np.array([[view.pixel], [view.pixel], [1]]),
            middle=(view.width / 2, view.height / 2),
            parallel=view.parallel,
            pixel=view.pixel,
            shadow_m=shadows.view.pixel if shadows else 0,
        )
        self._screen.draw(0, 1)
        kinds, kelvins, ranges_m, *radiances = (
            plane for each in shaded.pictures for plane in each.read().transpose(2, 0, 1)
        )
        sky = kinds < 0
        facts = kinds.astype(np.int32), np.where(sky, np.nan, kelvins), np.where(sky, np.inf, ranges_m)
        return Frame(np.array(radiances[: len(bands)]), *facts)

    def _surfaces(self, view: View) -> Target:
        """What each pixel sees. The last few views' are kept, for a viewer who only moves the hour."""
        if not (target := self._seen.pop(view, None)):
            oldest = next(iter(self._seen)) if len(self._seen) == _KEPT_VIEWS else None
            target = self._seen.pop(oldest) if oldest else None
            if not (target and oldest and (oldest.width, oldest.height) == (view.width, view.height)):
                target = Target(view.width, view.height, 2, depth=True)
            self.draw(target, view, view.projection())
        self._seen[view] = target
        return target

    def draw(self, target: Target, view: View, projection: Array) -> None:
        target.begin()
        cut = int(self.stage.cut_out.sum())
        for cut_out, first, count in ((0, 0, len(self.stage.faces) - cut), (1, len(self.stage.faces) - cut, cut)):
            program = _program("surfaces", "surfaces", CUT_OUT=cut_out, SHADOW=int(not target.pictures))
            program.use(clip_from_site=projection, eye=view.place, ahead=view.axes[2], **self._cover)
            self._mesh.draw(first, count)

    @cached_property
    def skylines(self) -> Array:
        """For each probe, the sine of the height below which a level skyline would hide as much of its sky."""
        whole = (1 + self.stage.probe_normals[:, 2]) / 2
        hidden = (1 - self.exposure.rings.sum(axis=1) / whole.clip(0.01)).clip(0, 1)
        return hidden ** (1 - whole / 2)


class _Shadows:
    """The depth of all that the beam meets, over the stage's box."""

    def __init__(self, renderer: FastRenderer, towards: Array) -> None:
        stage = renderer.stage
        bearing, pitch = np.degrees(np.arctan2(*-towards[:2])), -np.degrees(np.arcsin(towards[2]))
        axes, some = View((0, 0, 0), bearing, pitch, 1, 1, 1).axes, stage.probe_places[::23]
        seen = some @ axes.T
        low, high = seen.min(axis=0) - _SHADOW_MARGINS_M, seen.max(axis=0) + _SHADOW_MARGINS_M
        texel_m = max(_SHADOW_M, float(np.sqrt((high - low)[:2].prod() / _MOST_SHADOW_TEXELS)))
        width, height = np.ceil((high - low)[:2] / texel_m).astype(int).tolist()
        x, y, z = np.append((low + high)[:2] / 2, low[2]) @ axes
        self.view = View((x, y, z), bearing, pitch, width, height, texel_m, parallel=True)
        self.projection, target = self.view.projection(high[2] - low[2]), Target(width, height, 0, depth=True)
        renderer.draw(target, self.view, self.projection)
        (self.depths,) = target.depths

    def lit(self, places: Array) -> Array:
        at = (places - np.array(self.view.place, np.float32)) @ self.projection[:3, :3].T.astype(np.float32)
        columns, rows = (
            ((at[:, axis] + 1) * (side / 2)).astype(np.int32) for axis, side in enumerate(self.depths.shape[1::-1])
        )
        return at[:, 2] / 2 <= self.depths.read().take(rows * self.view.width + columns, mode="clip")


class _Lit:
    """One moment in some bands."""

    def __init__(self, renderer: FastRenderer, moment: Moment, bands: tuple[Band, ...]) -> None:
        stage, towards = renderer.stage, moment.sky.towards
        self._moment, self._bands, self._lights = moment, bands, [lights_of(moment, band) for band in bands]
        self.shadows, self.tables = None, lru_cache(4)(self._tables)
        beams = np.zeros(len(stage.probe_kinds), np.float32)
        if any(each.beam > _SLIGHT * each.sky[0, 2] for each in self._lights):
            self.shadows, normals, way = _Shadows(renderer, towards), stage.probe_normals, towards.astype(np.float32)
            beams = (normals @ way).clip(0) + (1 - np.einsum("ij,ij->i", normals, normals)) / 4
            beams *= self.shadows.lit(stage.probe_places + 2 * self.shadows.view.pixel * (normals + way))
        pictures, lighting = [], []
        for band, lights in zip(bands, self._lights, strict=True):
            falling = ambient(stage, renderer.exposure, moment, band, lights, beams)
            lighting.append(
                (lights.beam, lights.toning, self._standing(stage, lights.reflectances, falling, beams * lights.beam))
            )
            falling[:, 3] = renderer.skylines
            pictures.append(falling.take(stage.slots, axis=0))
        probes = stage.probe_kinds.astype(np.uint32) << 16 | (moment.kelvins * _PER_K + 0.5).astype(np.uint32)
        self.uniforms = {
            "probes": Texture(probes.take(stage.slots)[..., None]),
            "ambient": Texture(np.vstack(pictures) if len(bands) > 1 else pictures[0]),
            "sky": _table([np.pad(each.sky, ((0, 0), (0, 1))) for each in self._lights]),
            "lighting": lighting,
            "towards": towards,
            "slots": stage.slots.shape[::-1],
            "air_k": moment.sky.air_k,
            "materials": len(moment.materials),
        }

    @staticmethod
    def _standing(stage: Stage, reflectances: Array, falling: Array, beams: Array) -> float:
        """The mean radiance of walls and plants, which is what a mirror shows below the skyline."""
        some = 37 * np.flatnonzero(stage.probe_normals[::37, 2] < 0.5)
        own, (*light, glow) = reflectances[stage.probe_kinds[some], 1], falling[some].T
        return float(np.mean(own * (sum(light) + beams[some] - glow) + glow)) if len(some) else 0.0

    def _tables(self, height_m: float) -> dict[str, Texture]:
        paths, emitted, reflected = [], [], []
        for band, lights in zip(self._bands, self._lights, strict=True):
            made, usual = project(self._moment, band, lights, height_m), lights.reflectances[:, 1].clip(1e-4)
            traits = np.column_stack([self._moment.smooth, usual, 0 * usual, 0 * usual])
            paths += [made.weights, made.path[:, None].repeat(4, axis=1)]
            emitted.append(made.emitted)
            reflected.append(np.concatenate([made.reflected, traits[:, None]], axis=1))
        return {
            "paths": _table(paths),
            "emitted": _table(np.vstack(emitted)),
            "reflected": _table(np.vstack(reflected)),
        }


def _table(rows: Sequence[Array] | Array) -> Texture:
    return Texture(np.array(rows, np.float32))
