"""thermal.tif: each spot on top of the mesh takes its value from the frame that shows it best."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.export.rasters import write_heights
from processing.files import whole_file
from processing.geo.frame import SiteFrame
from processing.mesh.chunk import Chunk, Meshed
from processing.render.raster import Raster
from processing.surface.grid import BLOCK_PX, PX_PER_CELL, Block, blocks_over, pixel_size_m
from processing.tasks import Run
from processing.thermal.levels import Levelled

_MIDDLE_FIRST, _NEAREST_FIRST = 100.0, 30.0
"""So steep that frames mix only along a seam. A wide blend would average away someone who walked between frames."""
_MOST_FRAMES = 12
"""For one square, unless some of it is still unseen."""


def write_mosaic(frames: Sequence[Levelled], meshed: Meshed, site: SiteFrame, cache: Path, out: Path, run: Run) -> None:
    pixel_m = pixel_size_m(float(np.quantile([each.frame.gsd_m for each in frames], 0.3)), None)
    over: dict[Block, list[Levelled]] = defaultdict(list)
    for each in frames:
        for square in blocks_over(each.outline, pixel_m):
            over[square].append(each)
    paths = {square: cache / f"{square.name}.npy" for square in sorted(over)}
    calls = [(square, _chunks_in(square, meshed), over[square], path) for square, path in paths.items()]
    run("Drawing the thermal layer", _draw, calls)
    run("Writing the thermal layer", _write, [(site, paths, out)])


def _chunks_in(square: Block, meshed: Meshed) -> list[Path]:
    corners = np.array([square.west, square.north]) + np.array([[0, 0], [square.side_m, -square.side_m]])
    return [meshed[block] for block in blocks_over(corners, next(iter(meshed)).pixel_m) if block in meshed]


def _draw(square: Block, chunks: list[Path], frames: list[Levelled], out: Path) -> None:
    if out.exists():
        return
    points = _top(square, chunks)
    total, weight = np.zeros((2, BLOCK_PX, BLOCK_PX))
    middle = points[BLOCK_PX // 2, BLOCK_PX // 2, :2]
    for number, each in enumerate(sorted(frames, key=lambda each: np.linalg.norm(each.outline.mean(axis=0) - middle))):
        if number >= _MOST_FRAMES and (weight > 0)[np.isfinite(points[..., 2])].all():
            break
        values, outwards, sizes = each.look(points)
        merit = np.exp(-_MIDDLE_FIRST * outwards - _NEAREST_FIRST * np.log(sizes / square.pixel_m))
        seen = np.isfinite(values)
        np.add(total, merit * values, out=total, where=seen)
        np.add(weight, merit, out=weight, where=seen)
    with whole_file(out) as stream:
        np.save(stream, (total / np.where(weight > 0, weight, np.nan)).astype(np.float32))


def _top(square: Block, chunks: list[Path]) -> Array:
    raster = Raster(BLOCK_PX, BLOCK_PX)
    corner, steps = np.array([square.west, square.north, 0]), np.array([square.pixel_m, -square.pixel_m, -1])
    for chunk in map(Chunk.load, chunks):
        raster.draw(((chunk.vertices - corner) / steps)[chunk.faces])
    heights = np.where(raster.faces < 0, np.nan, -raster.depths)
    return np.dstack([square.xy((np.arange(BLOCK_PX) + 0.5) / PX_PER_CELL), heights])


def _write(site: SiteFrame, squares: dict[Block, Path], out: Path) -> None:
    write_heights(site, squares, lambda square: np.load(squares[square]), out, BLOCK_PX)
