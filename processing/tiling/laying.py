"""An atlas of tiles, laid over the endless ground."""

import cv2
import numpy as np

from processing.arrays import Array
from processing.render.images import sample
from processing.tiling.corners import in_atlas

_ROWS = 512


class Paving:
    """Tile 0, 0 has its north-west corner at the origin."""

    def __init__(self, atlas: Array, colours: int, texel_m: float) -> None:
        self.colours, self.texel_m, self.tile_m = colours, texel_m, texel_m * len(atlas) / colours**2
        self.levels = [atlas]
        """Its mipmaps."""
        while (side := len(self.levels[-1]) // 2) > 0:
            self.levels.append(cv2.resize(self.levels[-1], (side, side), interpolation=cv2.INTER_AREA))

    def at(self, xy: Array, widths_m: Array) -> Array:
        """What pixels of those widths see, between the two nearest mipmaps."""
        levels = np.log2(np.maximum(widths_m / self.texel_m, 1)).clip(0, len(self.levels) - 1)
        shares = in_atlas(xy * (1, -1) / self.tile_m, self.colours)
        found = np.zeros((len(xy), self.levels[0].shape[2]), np.float32)
        for level, image in enumerate(self.levels):
            if len(near := np.flatnonzero(np.abs(levels - level) < 1)):
                seen = sample(image, shares[near] * len(image), cv2.BORDER_WRAP)
                found[near] += seen * (1 - np.abs(levels[near, None] - level))
        return found

    def picture(self, west: float, north: float, step_m: float, shape: tuple[int, ...]) -> Array:
        image = self.levels[int(np.clip(np.log2(step_m / self.texel_m) + 0.5, 0, len(self.levels) - 1))]
        easts, souths = (
            (start + (np.arange(count) + 0.5) * step_m) / self.tile_m
            for start, count in ((west, shape[1]), (-north, shape[0]))
        )
        places = (np.stack(np.meshgrid(easts, souths[top : top + _ROWS]), -1) for top in range(0, shape[0], _ROWS))
        return np.vstack([sample(image, in_atlas(each, self.colours) * len(image), cv2.BORDER_WRAP) for each in places])
