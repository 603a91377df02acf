"""The scene's picture of the ground, in one piece, and fading to its usual colour beyond the map."""

from collections.abc import Sequence

import cv2
import numpy as np

from processing.arrays import Array
from processing.export.ground import Ground
from processing.export.placed import Placed
from processing.render.images import from_jpeg
from processing.view.patch import Box, Patch

_MOST_PX = 8192
_FADE_M = 4.0
_COARSE = 128


class GroundPicture:
    def __init__(self, scene: Sequence[Placed], ground: Ground) -> None:
        squares = [_square(each) for each in scene if each.group == "ground"]
        whole, (first, jpeg) = Box.around(np.vstack([box.corners for box, _ in squares])), squares[0]
        side = min(len(from_jpeg(jpeg)), int(_MOST_PX * first.longest_m / whole.longest_m))
        self.step_m = first.longest_m / side
        shape = round((whole.north - whole.south) / self.step_m), round((whole.east - whole.west) / self.step_m)
        self._patch = Patch(np.zeros((*shape, 3), np.uint8), whole.west, whole.north, self.step_m)
        for box, jpeg in squares:
            left, top = np.round(self._patch.cells(box.corners[0]) + 0.5).astype(int)
            picture = cv2.resize(from_jpeg(jpeg), (side, side), interpolation=cv2.INTER_AREA)
            self._patch.values[top : top + side, left : left + side] = picture
        mapped = ground.grid.xy(*np.nonzero(ground.mapped))
        columns, rows = self._patch.cells(mapped[:: len(mapped) // 10_000 + 1]).astype(int).T
        self.usual = np.median(self._patch.values[rows, columns], axis=0)
        self._patch.values[~cv2.cvtColor(self._patch.values, cv2.COLOR_RGB2GRAY).astype(bool)] = self.usual
        away_m = cv2.distanceTransform((~ground.mapped).astype(np.uint8), cv2.DIST_L2, 5) * ground.grid.cell_m
        self._grid, self._shares = ground.grid, np.clip(1.25 - away_m / _FADE_M, 0, 1)

    def of(self, box: Box, side: int) -> Array:
        """RGB, of a square."""
        scale = box.longest_m / side / self.step_m
        left, top = self._patch.cells(box.corners[0]) + scale / 2
        placing, flags = np.array([[scale, 0, left], [0, scale, top]]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        image = cv2.warpAffine(self._patch.values, placing, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        shares = self._grid.sample(self._shares, Patch.over(box, box.longest_m / (_COARSE - 1e-6)).middles())
        if shares.min() == 1:
            return image
        shares, plain = cv2.resize(shares, (side, side)), np.full_like(image, self.usual)
        return cv2.blendLinear(image, plain, shares, 1 - shares)


def _square(block: Placed) -> tuple[Box, bytes]:
    """The square that its picture shows."""
    part = max(block.parts, key=lambda each: len(each.faces))
    assert part.uvs is not None and part.look.picture
    side_m = round(np.ptp(part.vertices[:, 0]) / np.ptp(part.uvs[:, 0]))
    west, north = np.round(part.vertices[0, :2] - part.uvs[0] * (side_m, -side_m)).tolist()
    return Box(west, north - side_m, west + side_m, north), part.look.picture
