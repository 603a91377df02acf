"""The first pass: what each pixel of a view sees of the stage; and the same from the sun, for its shadows."""

from typing import Any

import numpy as np

from processing.arrays import Array
from processing.infrared.fast.gl import Mesh, Target, Texture, reversed_depths
from processing.infrared.fast.programs import program
from processing.infrared.stage import Stage
from processing.infrared.view import View
from processing.tiling.corners import slots

_KEPT_VIEWS = 4
_SHADOW_M, _MOST_SHADOW_TEXELS = 0.1, 6e6
_SHADOW_MARGINS_M = np.array([3, 3, 30])


class Geometry:
    def __init__(self, stage: Stage) -> None:
        self.stage, faces = stage, stage.faces[np.argsort(stage.cut_out, kind="stable")]
        self._mesh = Mesh([stage.vertices, stage.normals, np.hstack([stage.cover_uvs, stage.probe_uvs])], faces)
        self._cover = {"detail": Texture(stage.detail), "per_texel": 1 / np.array(stage.kinds.shape[::-1])}
        self._cover |= {"kinds": Texture(stage.kinds[..., None])}
        if tiles := stage.ground_tiles:
            (atlas, *mipmaps), (colours, *texels_m) = tiles.pavings[0].levels, tiles.figures
            self._cover |= {
                "tiles": Texture(atlas, repeats=True, mipmaps=mipmaps),
                "tile_slots": Texture((slots(int(colours)) @ (256, 1)).reshape(int(colours**2), -1, 1).astype("u2")),
                "tile_figures": (colours, len(atlas) / colours**2, *texels_m),
                "tile_kinds": tiles.kinds,
            }
        self._seen: dict[View, Target] = {}

    def seen(self, view: View) -> dict[str, Any]:
        """The uniforms of surface.glsl and tiles.glsl. The last few are kept, for a viewer who only moves the hour."""
        if not (target := self._seen.pop(view, None)):
            oldest = next(iter(self._seen)) if len(self._seen) == _KEPT_VIEWS else None
            target = self._seen.pop(oldest) if oldest else None
            if not (target and oldest and (oldest.width, oldest.height) == (view.width, view.height)):
                target = Target(view.width, view.height, 2, depth=True)
            target.begin(depth=0)
            with reversed_depths(view.projection()) as projection:
                self.draw(view, projection, False)
        self._seen[view] = target
        return self._cover | {
            "seen_texels": target.pictures[0],
            "seen_facing": target.pictures[1],
            "axes": view.axes * np.array([[view.pixel], [view.pixel], [1]]),
            "eye": view.place,
            "middle": view.axis_px,
            "parallel": view.parallel,
            "pixel": view.pixel,
        }

    def draw(self, view: View, projection: Array, shadow: bool) -> None:
        cut = int(self.stage.cut_out.sum())
        for cut_out, first, count in ((0, 0, len(self.stage.faces) - cut), (1, len(self.stage.faces) - cut, cut)):
            drawing = program("surfaces", "surfaces", CUT_OUT=cut_out, SHADOW=shadow)
            drawing.use(clip_from_site=projection, eye=view.place, ahead=view.axes[2], **self._cover)
            self._mesh.draw(first, count)


class Shadows:
    """The depth of all that a beam meets, over the box that holds some places. It is made empty."""

    def __init__(self, towards: Array, places: Array, margins_m: Array, texel_m: float) -> None:
        bearing, pitch = np.degrees(np.arctan2(*-towards[:2])), -np.degrees(np.arcsin(towards[2]))
        axes = View((0, 0, 0), bearing, pitch, 1, 1, 1).axes
        seen = places @ axes.T
        low, high = seen.min(axis=0) - margins_m, seen.max(axis=0) + margins_m
        texel_m = max(texel_m, float(np.sqrt((high - low)[:2].prod() / _MOST_SHADOW_TEXELS)))
        width, height = np.ceil((high - low)[:2] / texel_m).astype(int).tolist()
        x, y, z = np.append((low + high)[:2] / 2, low[2]) @ axes
        self.view = View((x, y, z), bearing, pitch, width, height, texel_m, parallel=True)
        self.projection, self.target = self.view.projection(high[2] - low[2]), Target(width, height, 0, depth=True)

    @classmethod
    def of(cls, geometry: Geometry, towards: Array) -> "Shadows":
        shadows = cls(towards, geometry.stage.probe_places[::23], _SHADOW_MARGINS_M, _SHADOW_M)
        shadows.target.begin()
        geometry.draw(shadows.view, shadows.projection, True)
        return shadows

    def uniforms(self, view: View) -> dict[str, Any]:
        shift = np.eye(4)
        shift[:3, 3] = np.subtract(view.place, self.view.place)
        return {
            "shadows": self.target.depths[0],
            "shadow_from_site": self.projection @ shift,
            "shadow_m": self.view.pixel,
        }

    def lit(self, places: Array) -> Array:
        at = (places - np.array(self.view.place, np.float32)) @ self.projection[:3, :3].T.astype(np.float32)
        columns, rows = (
            ((at[:, axis] + 1) * (side / 2)).astype(np.int32)
            for axis, side in enumerate((self.view.width, self.view.height))
        )
        return at[:, 2] / 2 <= self.target.depths[0].read().take(rows * self.view.width + columns, mode="clip")
