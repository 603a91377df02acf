"""A frame of the fast renderer. A moment's tables are made when first wanted, and the last few are kept."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import lru_cache
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.infrared.clouds import PERIOD_M
from processing.infrared.exposure import Exposure
from processing.infrared.fast.bodies import draw_body, draw_shade, sprite_picture
from processing.infrared.fast.geometry import Geometry
from processing.infrared.fast.gl import Target, Texture, blending, fill_screen
from processing.infrared.fast.glow import Glow
from processing.infrared.fast.lamplight import Lamplight, reach_of
from processing.infrared.fast.lit import Lit
from processing.infrared.fast.programs import SORTS, pixels_round, program
from processing.infrared.fast.puffs import draw_puffs
from processing.infrared.lamps import Lamp
from processing.infrared.moment import Frame, Instant, Moment
from processing.infrared.optics import Optics, optics_of, sensor_height_m
from processing.infrared.props.body import Body, Obstacles
from processing.infrared.smoke import Veil
from processing.infrared.sources import Sources
from processing.infrared.spectrum import Band
from processing.infrared.stage import Stage
from processing.infrared.subpixel import Sprite, sprites_of
from processing.infrared.view import View

_LEAST_REACH_M = 0.5


@lru_cache(4)
def _targets(width: int, height: int, bands: int) -> tuple[Target, Target]:
    """For the radiances, and for the placed objects' shade."""
    return Target(width, height, (bands + 6) // 4, depth=True), Target(width, height, 1, depth=False, kind=np.uint8)


class FastRenderer:
    def __init__(self, stage: Stage, exposure: Exposure) -> None:
        self.stage, self._geometry, self._lamplight = stage, Geometry(stage), Lamplight(stage)
        self._exposure, self._lit = exposure, lru_cache(4)(self._lit_in)
        self._glow, self._helper = Glow(stage), ThreadPoolExecutor(1)
        self._sorts = lru_cache(1)(self._sorts_of)

    def render(self, moment: Moment, view: View, bands: Sequence[Band], instant: Instant | None = None) -> Frame:
        now, height_m = instant or Instant(), sensor_height_m(self.stage, view)
        lamps = [each for each in now.lamps if reach_of(each, bands, moment.sky.radiances[0]) > _LEAST_REACH_M]
        lit, bodies = (
            self._lit(moment, tuple(bands), tuple(each for each in lamps if not each.moving)),
            list(now.bodies),
        )
        sprites, everything = {each.body: each for each in sprites_of(bodies, view)}, Obstacles(self.stage, bodies)
        large = [body for body in bodies if body not in sprites and pixels_round(view, *body.bounds)]
        optics, tables = optics_of(moment.sky, tuple(bands), height_m), lit.tables(height_m)
        # These need no OpenGL, and so can be worked out while it draws.
        glows = {
            body: self._helper.submit(self._glow.radiances, body, now, lit, view, lamps) for body in (*large, *sprites)
        }
        veiling = self._helper.submit(lambda: Veil(moment, now, view, optics, everything) if now.plumes else None)

        uniforms = self._geometry.seen(view) | lit.uniforms | tables | _moving_sky(lit.moment, view, now.time_s)
        target = self._shade(
            lit, view, uniforms, lamps, [body for body in bodies if body not in sprites or sprites[body].shades]
        )
        for body in large:
            draw_body(body, now.bodies[body], glows[body].result(), view, uniforms)
        frame, veil = _frame_of(target, len(bands)), veiling.result()
        if veil:
            draw_puffs(frame, veil, view, optics, self._helper)
        for body, sprite in sprites.items():
            radiances = _veiled(glows[body].result(), sprite, view, optics, veil, now.time_s)
            sprite.blend(frame, *sprite_picture(sprite, now.bodies[body], radiances, view, everything))
        Sources(frame, view, optics, now, veil).add(everything)
        return frame

    def _sorts_of(self, smooth: bytes) -> Texture:
        mirrors = np.frombuffer(smooth, bool) * np.uint16(256)
        return Texture((mirrors[self.stage.kinds] | self.stage.detail[..., 3])[..., None])

    def _lit_in(self, moment: Moment, bands: tuple[Band, ...], lamps: tuple[Lamp, ...]) -> Lit:
        return Lit(self._geometry, self._exposure, moment, bands, list(map(self._lamplight.on_probes, lamps)))

    def _shade(
        self, lit: Lit, view: View, uniforms: dict[str, Any], lamps: Sequence[Lamp], shading: Sequence[Body]
    ) -> Target:
        """The stage, by `shading` bodies' shade. The target is left ready for them."""
        (target, shade), sky = _targets(view.width, view.height, len(lit.bands)), lit.moment.sky
        if shading:
            shade.begin(1)
        for body in shading:
            draw_shade(body, sky.towards if lit.shadows else None, shade, view, uniforms)
        uniforms = uniforms | {"shade": shade.pictures[0]} | (lit.shadows.uniforms(view) if lit.shadows else {})
        first, *others = self._lamplight.batches(lamps, shading, lit, view)
        sorts = [sort for name, sort in SORTS.items() if name != "SKY" and (name != "PAVED" or self.stage.ground_tiles)]
        kinds = {"BANDS": len(lit.bands), "CLOUDS": bool(sky.clouds)}
        target.begin(None)
        program("screen", "sorting", TILES=bool(self.stage.ground_tiles)).use(
            **uniforms, sorts=self._sorts(lit.moment.smooth.tobytes())
        )
        fill_screen(colours=False)
        program("screen", "sky", **kinds, SORT=SORTS["SKY"]).use(**uniforms)
        fill_screen("EQUAL")
        kinds |= {"SHADOWS": bool(lit.shadows), "SHADE": bool(shading), "WAVES": "waves" in uniforms}
        kinds["ALOFT"] = bool(
            sky.clouds
            and min(sky.clouds.layer.level_m - view.place[2], sky.clouds.layer.level_m - self.stage.top_m) < 0
        )
        for batch in (first, *others):
            with nullcontext() if batch is first else blending(batch.box):
                for sort in sorts:
                    shader = program("screen", "radiance", **kinds, SORT=sort, BASE=batch is first, LAMPS=batch.lamps)
                    shader.use(**uniforms, **batch.uniforms)
                    fill_screen("EQUAL")
        if shading:
            target.begin(None, depth=0)
        return target


def _moving_sky(moment: Moment, view: View, time_s: float) -> dict[str, Any]:
    """The uniforms of the clouds and the waves."""
    uniforms: dict[str, Any] = {}
    if clouds := moment.sky.clouds:
        shift = (clouds.shift_m(time_s) + view.place[:2]) / PERIOD_M % 1
        uniforms["layer"] = *shift, clouds.layer.level_m - view.place[2], clouds.layer.cover
    if (waves := moment.waves) and moment.wavy.any():
        sizes, phases = np.linalg.norm(waves.numbers, axis=1), waves.phases_at(np.array(view.place[:2]), time_s)
        uniforms["waves"] = np.column_stack([waves.numbers / sizes[:, None], sizes, phases])
        uniforms["sea"] = waves.steepness, waves.ripples
    return uniforms


def _frame_of(target: Target, bands: int) -> Frame:
    kinds, kelvins, ranges_m, *radiances = target.planes()
    sky = kinds < 0
    facts = np.rint(kinds).astype(np.int32), np.where(sky, np.nan, kelvins), np.where(sky, np.inf, ranges_m)
    return Frame(np.array(radiances[:bands]), *facts)


def _veiled(radiances: Array, sprite: Sprite, view: View, optics: Optics, veil: Veil | None, time_s: float) -> Array:
    """As they are seen through the cloud and the smoke on the way to a sprite's middle."""
    origins, ways = view.rays(sprite.corner[None] + sprite.side_px / 2)
    ranges_m = np.linalg.norm(sprite.body.box[0] - origins, axis=1)
    if clouds := optics.sky.clouds:
        (hidden, white), (clear, glow, shine) = (
            clouds.met(origins, ways, time_s, ranges_m)[0],
            clouds.radiances[:, -1, optics.bins] @ optics.weights,
        )
        radiances = radiances + hidden * (clear + glow - radiances) + white * shine
    if veil:
        (through, added), behind = (
            veil.along(origins, ways, ranges_m),
            optics.path(ranges_m)[0] * optics.sky.radiances[0, optics.bins],
        )
        radiances = (
            radiances * ((through * behind) @ optics.weights) / (behind @ optics.weights + 1e-300)
            + added @ optics.weights
        )
    return radiances
