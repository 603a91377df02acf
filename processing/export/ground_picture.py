"""The scene's picture of the ground, in one piece, which gives way to Wang tiles beyond the map."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage

from processing.arrays import Array
from processing.export.ground import Ground
from processing.export.placed import Placed
from processing.render.images import from_jpeg
from processing.scene.classes import Class
from processing.scene.grid import grown
from processing.tiling.samples import roomiest, tiles_of_clear_ground
from processing.tiling.tileset import TileSet, make_tiles
from processing.view.patch import Box, Patch

_MOST_PX = 8192
_FADE_M = 4.0
_COARSE = 128
_SAMPLE_PX, _TILE_PX, _TILE_M, _ALIKE = 1024, 128, 5.0, 30


class GroundPicture:
    def __init__(self, scene: Sequence[Placed], ground: Ground, chosen: TileSet | None = None) -> None:
        self._ground, self._chosen = ground, chosen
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

    @cached_property
    def tiles(self) -> TileSet:
        """Those that users chose; or else of the widest stretch of its usual open ground; or else of one colour."""
        if self._chosen:
            return self._chosen
        grid, step_m = self._grid, max(self.step_m, _TILE_M / _TILE_PX / 2)
        clear = grown(np.isin(self._ground.classes, (Class.GROUND, Class.LOW_VEGETATION)), -grid.cells(1))
        colours = cv2.blur(self._photo(Box(*grid.bounds), grid.cell_m, grid.shape), (3, 3))
        if clear.any():  # Only its commonest colour, so as to leave out shadows, paths and other fields.
            counts = np.histogramdd(colours[clear], 32, [(0, 256)] * 3)[0]
            commonest = 8 * np.array(np.unravel_index(ndimage.gaussian_filter(counts, 1).argmax(), counts.shape)) + 4
            clear &= grown(grown(np.linalg.norm(colours - commonest, axis=2) < _ALIKE, 1), -1)
        rows, columns = roomiest(clear, grid.cells(_SAMPLE_PX * step_m))
        west, north = grid.xy(np.array(rows.start), np.array(columns.start)).tolist()
        patch = Patch(np.empty((_SAMPLE_PX,) * 2), west, north, step_m)
        picture, clear = self._photo(patch.box, step_m, patch.values.shape), clear.ravel()[grid.keys(patch.middles())]
        found = tiles_of_clear_ground(picture, clear, step_m, 4, _TILE_PX)
        return found or make_tiles(np.full((48, 48, 3), self.usual, np.uint8), step_m, 2)

    def shares(self, box: Box, side: int) -> Array:
        """Of the photo in each pixel of a square. The rest is tiles."""
        coarse = Patch.over(box, box.longest_m / (max(_COARSE, side // 16) - 1e-6))
        return cv2.resize(self._grid.sample(self._shares, coarse.middles()), (side, side))

    def of(self, box: Box, side: int) -> Array:
        """RGB, of a square."""
        step_m, shares = box.longest_m / side, self.shares(box, side)
        image = self._photo(box, step_m, (side, side))
        if shares.min() == 1:
            return image
        beyond = self.tiles.paving.picture(box.west, box.north, step_m, (side, side))
        return cv2.blendLinear(image, beyond, shares, 1 - shares)

    def _photo(self, box: Box, step_m: float, shape: tuple[int, ...]) -> Array:
        scale = step_m / self.step_m
        left, top = self._patch.cells(box.corners[0]) + scale / 2
        placing, flags = np.array([[scale, 0, left], [0, scale, top]]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self._patch.values, placing, shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _square(block: Placed) -> tuple[Box, bytes]:
    """The square that its picture shows."""
    part = max(block.parts, key=lambda each: len(each.faces))
    assert part.uvs is not None and part.look.picture
    side_m = round(np.ptp(part.vertices[:, 0]) / np.ptp(part.uvs[:, 0]))
    west, north = np.round(part.vertices[0, :2] - part.uvs[0] * (side_m, -side_m)).tolist()
    return Box(west, north - side_m, west + side_m, north), part.look.picture
