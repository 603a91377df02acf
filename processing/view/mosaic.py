"""A map's colours or heights, read alike from the blocks of a growing map and from a finished GeoTIFF."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import cv2
import numpy as np
import rasterio
from rasterio.windows import Window

from processing.arrays import Array
from processing.cache import Cache
from processing.geo.frame import SiteFrame
from processing.surface.block_file import read_colour, read_heights
from processing.surface.grid import BLOCK_CELLS, BLOCK_PX, Block
from processing.view.patch import Box, Patch, blank, present, shrunk

_CHUNK_PX = 512
"""The side of a cloud-optimised GeoTIFF's own tiles."""
_WINDOW_CELLS = 1024
_EXTENT_PX = 128
_decoded: Cache[Array] = Cache(96 * 2**20, lambda pixels: pixels.nbytes)


def _coarsening(step_m: float, wanted_m: float) -> int:
    """The greatest power of two that loses next to no detail, and divides a block."""
    return min(BLOCK_CELLS, 2 ** max(0, math.floor(math.log2(1.1 * wanted_m / step_m))))


def _joined(box: Box, pieces: Iterable[Patch], colour: bool) -> Patch | None:
    """Pieces of one lattice, cut to the box and a cell more."""
    whole = None
    for piece in pieces:
        if whole is None:
            first, last = np.floor(piece.cells(box.corners[::2])).astype(int) + np.array([[0], [2]])
            west, north = piece.xy(first - 0.5)
            whole = Patch(blank(tuple((last - first)[::-1]), colour), float(west), float(north), piece.step_m)
        top, left = round((whole.north - piece.north) / piece.step_m), round((piece.west - whole.west) / piece.step_m)
        rows, columns = piece.values.shape[:2]
        target = whole.values[max(0, top) : max(0, top + rows), max(0, left) : max(0, left + columns)]
        target[:] = piece.values[max(0, -top) :, max(0, -left) :][: target.shape[0], : target.shape[1]]
    return whole


class Blocks:
    """Those of one pixel size, each with its file and revision. `identity` tells one map's files from another's."""

    def __init__(self, files: Mapping[Block, tuple[Path, int]], colour: bool, identity: str) -> None:
        self._blocks, self._files = list(files), list(files.values())
        self._colour, self._identity = colour, identity
        self._side_m = self._blocks[0].side_m
        self._wests, self._norths = np.array([(block.west, block.north) for block in files]).T
        self._revisions = np.array([revision for _, revision in self._files])
        self.step_m = self._side_m / (BLOCK_PX if colour else BLOCK_CELLS)
        corners = np.column_stack([self._wests, self._norths])
        self.box = Box.around(np.vstack([corners, corners + np.array([self._side_m, -self._side_m])]))

    def version(self, box: Box) -> str:
        revisions = self._revisions[self._under(box)]
        return f"{self._identity}.{len(revisions)}.{revisions.sum()}"

    def patch(self, box: Box, wanted_m: float) -> Patch | None:
        factor, pieces = _coarsening(self.step_m, wanted_m), []
        for index in self._under(box.grown(factor * self.step_m)):
            block, (path, revision) = self._blocks[index], self._files[index]
            with suppress(FileNotFoundError):  # The cache may be deleted at any time.
                key = path, self._identity, revision, self._colour, factor
                pixels = _decoded.get(key, partial(self._read, path, factor))
                pieces.append(Patch(pixels, block.west, block.north, factor * self.step_m))
        return _joined(box, pieces, self._colour)

    def _under(self, box: Box) -> Array:
        across = (self._wests < box.east) & (self._wests > box.west - self._side_m)
        return np.flatnonzero(across & (self._norths > box.south) & (self._norths < box.north + self._side_m))

    def _read(self, path: Path, factor: int) -> Array:
        if not self._colour:
            return shrunk(read_heights(path)[0], (BLOCK_CELLS // factor,) * 2)
        colour, shown = read_colour(path, BLOCK_PX // factor)
        return cv2.merge([colour, shown * np.uint8(255)])


class GeoTiff:
    """ortho.tif or dsm.tif. The file is open only while it is read, so its disk can be unplugged."""

    def __init__(self, path: Path, frame: SiteFrame) -> None:
        self._path, status = path, path.stat()
        self._version = f"{status.st_mtime_ns:x}.{status.st_size:x}"
        with rasterio.open(path) as raster:
            self._colour, self._shape, self.step_m = raster.count > 1, raster.shape, float(raster.res[0])
            self.box = Box(*np.subtract(raster.bounds, (frame.east_m, frame.north_m) * 2).tolist())

    def version(self, box: Box) -> str:
        return self._version

    def patch(self, box: Box, wanted_m: float) -> Patch | None:
        factor, pieces = _coarsening(self.step_m, wanted_m), []
        step_m, side = factor * self.step_m, factor * _CHUNK_PX
        reach = (box.grown(step_m).corners[::2] - (self.box.west, self.box.north)) / (self.step_m, -self.step_m)
        (left, top), (right, bottom) = np.clip(reach, 0, np.subtract(self._shape[::-1], 1)).astype(int) // side * side
        for row in range(top, bottom + 1, side):
            for column in range(left, right + 1, side):
                window = Window(column, row, min(side, self._shape[1] - column), min(side, self._shape[0] - row))
                with suppress(rasterio.RasterioIOError):  # Products are switched, and moved, while they are on show.
                    key = self._path, self._version, factor, row, column
                    pixels = _decoded.get(key, partial(self._read, window, factor))
                    west, north = self.box.west + column * self.step_m, self.box.north - row * self.step_m
                    pieces.append(Patch(pixels, west, north, step_m))
        return _joined(box, pieces, self._colour)

    def _read(self, window: Window, factor: int) -> Array:
        shape = math.ceil(window.height / factor), math.ceil(window.width / factor)
        with rasterio.open(self._path, georef_sources="INTERNAL") as raster:
            bands, nodata = raster.read(window=window, out_shape=(raster.count, *shape)), raster.nodata
        if self._colour:
            return cv2.merge([*bands[:3], bands.any(axis=0) * np.uint8(255)])
        return np.where(bands[0] == nodata, np.nan, bands[0]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Mosaic:
    """Later parts lie on top."""

    parts: list[Blocks | GeoTiff]
    colour: bool

    @cached_property
    def box(self) -> Box:
        return Box.around(np.vstack([part.box.corners for part in self.parts]))

    @property
    def step_m(self) -> float:
        return min(part.step_m for part in self.parts)

    def version(self, box: Box) -> str:
        """Changes when anything in the box does."""
        return "-".join(part.version(box) for part in self.parts)

    def warped(self, corners: Array, shape: tuple[int, ...]) -> Array:
        wanted_m, image = math.dist(corners[0], corners[1]) / shape[1], None
        for part in self.parts:
            if (box := Box.around(corners).within(part.box)) and (patch := part.patch(box, wanted_m)):
                top = patch.warped(corners, shape)
                image = top if image is None else cv2.copyTo(top, present(top).view(np.uint8), image)
        return blank(shape, self.colour) if image is None else image

    def on(self, grid: Patch) -> Patch:
        return grid.holding(self.warped(grid.box.corners, grid.values.shape[:2]))

    def extent(self) -> Box:
        """Round what there is, more tightly than `box`."""
        coarse = self.on(Patch.over(self.box, self.box.longest_m / _EXTENT_PX))
        cells = np.argwhere(present(coarse.values))[:, ::-1]
        return Box.around(coarse.xy(cells)).grown(2 * coarse.step_m) if len(cells) else self.box

    def at(self, xy: Array) -> Array:
        """Heights at full detail, of points in rows. One window at a time is in memory."""
        heights = np.full(len(xy), np.nan)
        for part in self.parts:
            inside = np.flatnonzero(((xy >= part.box[:2]) & (xy <= part.box[2:])).all(axis=1))
            windows = ((xy[inside] - part.box[:2]) / (_WINDOW_CELLS * part.step_m)).astype(np.int32) @ (1, 2**15)
            for window in np.unique(windows):
                these = inside[windows == window]
                if patch := part.patch(Box.around(xy[these]), part.step_m):
                    found = patch.at(xy[these])
                    heights[these] = np.where(np.isnan(found), heights[these], found)
        return heights
