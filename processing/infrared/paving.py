"""Wang tiles as the renderers read them: on the map as detail for a near eye, and beyond it as the ground itself.

A texel holds its tone, and its shares of the second to the fourth material. All of those add up in a line, so a mipmap
is the mean of what it covers. `fast/tiles.glsl` repeats the reading.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from processing.arrays import Array
from processing.tiling.laying import Paving
from processing.tiling.tileset import TileSet

TONE = 100.0
ON_MAP, BEYOND = 200.0, 255.0
"""A texel of cover says how it is paved: 0 for not at all, up to the first for full detail, or the second."""
FULL_M, GONE_M = 0.03, 0.15
"""Pixels' widths. Detail fades as they near the photo's own, so that from the air the map is all that shows."""
TILE_GRAIN, SLANTING = 0.5, 0.75
"""A texel's grain for its darkness; and the power by which a slant widens a pixel, which is 1 along it and 0 across."""
_MATERIALS = 4


@dataclass(frozen=True, eq=False)
class GroundTiles:
    atlas: Array
    kinds: Array
    """The four commonest materials. Rarer ones count as the first."""
    figures: Array
    """The count of colours, and a texel's width beyond the map and on it."""

    @classmethod
    def of(cls, tiles: TileSet, kinds: Array, tones: Array) -> "GroundTiles":
        """Given the material and the tone of each texel of the sample."""
        kinds, tones = tiles.atlas(kinds), tiles.atlas(tones)
        counts = np.bincount(kinds.ravel(), minlength=_MATERIALS)
        commonest = np.argsort(-counts, kind="stable")[:_MATERIALS]
        planes = (tones * (TONE / tones.mean()) + 0.5).clip(0, 255), *(255 * (kinds == each) for each in commonest[1:])
        atlas = np.dstack([each.astype(np.uint8) for each in planes])
        return cls(atlas, commonest, np.array([tiles.colours, tiles.texel_m, tiles.detail_m]))

    @cached_property
    def pavings(self) -> tuple[Paving, Paving]:
        """Beyond the map, and on it."""
        colours, wide_m, fine_m = self.figures.tolist()
        return Paving(self.atlas, int(colours), wide_m), Paving(self.atlas, int(colours), fine_m)

    @property
    def close_up(self) -> bool:
        """Whether its detail is at its true size. If not, the map's own material stands, and only the tone changes."""
        return bool(self.figures[1] == self.figures[2])

    def at(self, paved: Array, kinds: Array, xy: Array, widths_m: Array, cosines: Array) -> tuple[Array, Array]:
        """The tone, and the shares of the four materials. The first share is of the cover's own."""
        widths_m, beyond = widths_m / np.maximum(cosines, 0.01) ** SLANTING, paved > (ON_MAP + BEYOND) / 2
        strengths = np.where(beyond, 1, paved / ON_MAP * ((GONE_M - widths_m) / (GONE_M - FULL_M)).clip(0, 1))
        texels = np.zeros((len(xy), 4))
        for paving, some in zip(self.pavings, (beyond, ~beyond & (strengths > 0)), strict=True):
            texels[some] = paving.at(xy[some], widths_m[some])
        shares = texels[:, 1:] / 255 * (strengths * (kinds == self.kinds[0]) * (beyond | self.close_up))[:, None]
        return 1 + strengths * (texels[:, 0] / TONE - 1), np.column_stack([1 - shares.sum(axis=1), shares])
