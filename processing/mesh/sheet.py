"""A sheet over everything that was measured, with its holes closed. What no picture saw beneath it counts as solid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from processing.arrays import Array, kernel
from processing.depth.company import reach_m
from processing.errors import OverflightError
from processing.mesh.samples import read_reach
from processing.mesh.voxels import SIDE, block_of, overlaps, to_site, voxel_of
from processing.poses.picture import Picture
from processing.surface.grid import Block

CELL = 16
"""Voxels along one cell of the site's rough sheet, and the margin round a block's fine one."""
_CELLS = SIDE // CELL
_KNOWN_SHARE = 0.15
_LEAST_ISLAND_CELLS = 12
_STEEP_SINE = 0.65
"""Ground that gave no depth is closed only where pictures look down on it at least this steeply."""
_ROUGH_SWEEPS, _FINE_SWEEPS = 60, 4
_NEAR_VOXELS = (3.0, 10.0)
"""Between these distances from a measurement, the fine sheet gives way to the rough one."""


@dataclass(frozen=True, eq=False)
class Rough:
    """A block's part of the rough sheet, with a margin of one cell."""

    levels: Array
    meshed: Array
    """Where there is to be a surface."""
    enclosed: Array
    """Where that surface is measured, or lies among measurements."""


def spread(cells: Array) -> Array:
    """Cells of a `Rough`, interpolated at the block's columns and a margin of `CELL`."""
    return cv2.resize(cells.astype(np.float32), None, fx=CELL, fy=CELL, interpolation=cv2.INTER_LINEAR)


def covered(cells: Array) -> Array:
    """A mask of a `Rough`, at the block's own columns."""
    return spread(cells)[CELL:-CELL, CELL:-CELL] >= 0.5


def summarise(samples: Path) -> Array:
    """A level for each cell of a block, or NaN. Beside a hole it is that of the rim: of a blank roof, not the yard."""
    tops = read_reach(samples)[1]
    known = np.isfinite(tops)
    distances, nearest = ndimage.distance_transform_edt(~known, return_indices=True)
    known, holes, levels = (
        each.reshape(_CELLS, CELL, _CELLS, CELL).swapaxes(1, 2).reshape(_CELLS, _CELLS, -1)
        for each in (known, distances > 2, tops[*nearest])
    )
    counted = holes | ~holes.any(axis=2, keepdims=True)
    ranked = np.sort(np.where(counted, levels, np.inf), axis=2)
    middles = np.take_along_axis(ranked, counted.sum(axis=2, keepdims=True) // 2, axis=2)[..., 0]
    return np.where(known.mean(axis=2) > _KNOWN_SHARE, middles, np.float32(np.nan))


def lay_out(summaries: Mapping[Block, Array], pictures: Sequence[Picture]) -> dict[Block, Rough]:
    """The blocks to mesh: those with measurements, and those that two pictures look down on, such as a lake's."""
    summaries = {block: cells for block, cells in summaries.items() if np.isfinite(cells).any()}
    if not summaries:
        raise OverflightError(
            "No two photos agree on the shape of the ground. Fly again with more overlap, over ground with more detail."
        )
    voxel_m, places = voxel_of(next(iter(summaries))), np.array([(each.row, each.column) for each in summaries])
    first, last = places.min(axis=0) - 3, places.max(axis=0) + 3
    levels = np.full((last - first + 1) * _CELLS, np.nan, np.float32)
    for (row, column), cells in zip((places - first) * _CELLS, summaries.values(), strict=True):
        levels[row : row + _CELLS, column : column + _CELLS] = cells
    levels[~_without_islands(np.isfinite(levels))] = np.nan
    known = np.isfinite(levels)
    enclosed = ndimage.binary_fill_holes(ndimage.binary_closing(known, iterations=2))
    levels = close_holes(levels, CELL, _ROUGH_SWEEPS)
    meshed = ndimage.binary_fill_holes(enclosed | _overlooked(levels, first * _CELLS, voxel_m, pictures))
    meshed = ndimage.binary_propagation(known, mask=meshed)
    meshed &= np.pad(np.ones(np.subtract(meshed.shape, 2 * _CELLS + 4), bool), _CELLS + 2)
    wanted = np.unique(np.argwhere(ndimage.binary_dilation(meshed, np.ones((3, 3)))) // _CELLS, axis=0)
    parts = {}
    for place in wanted:
        window = tuple(slice(each * _CELLS - 1, (each + 1) * _CELLS + 1) for each in place)
        parts[block_of(voxel_m, *(place + first).tolist())] = Rough(levels[window], meshed[window], enclosed[window])
    return parts


def _without_islands(known: Array) -> Array:
    labels = ndimage.label(ndimage.binary_dilation(known))[0] * known
    sizes = np.bincount(labels.ravel())
    return known & (sizes[labels] >= min(_LEAST_ISLAND_CELLS, sizes[1:].max()))


def _overlooked(levels: Array, first: Array, voxel_m: float, pictures: Sequence[Picture]) -> Array:
    counts, cell_m = np.zeros(levels.shape, np.uint16), CELL * voxel_m
    for picture in pictures:
        (east, north, _), far_m = picture.pose.centre, reach_m(picture)
        bounds = (np.array([-north, east]) + np.array([[-far_m], [far_m]])) / cell_m - first
        window = tuple(slice(*each) for each in bounds.clip(0, levels.shape).astype(int).T)
        cells = np.moveaxis(np.mgrid[window], 0, -1) + first + 0.5
        points = to_site(np.dstack([cells * CELL, levels[window]]), voxel_m)
        offsets = picture.pose.centre - points
        steep = offsets[..., 2] > _STEEP_SINE * np.linalg.norm(offsets, axis=2)
        counts[window] += steep & picture.camera.contains(picture.project(points))
    return counts > 1


def fine_sheet(block: Block, rough: Rough, samples: Mapping[Block, Path]) -> tuple[Array, Array, Array]:
    """For a block and a margin of `CELL`: the sheet's level, and the lowest and highest that anything reaches."""
    lows, tops = reach = np.full((2, SIDE + 2 * CELL, SIDE + 2 * CELL), np.nan, np.float32)
    for path, source, target in overlaps(block, CELL, samples):
        reach[:, *target] = read_reach(path)[:, *source]
    sheet = spread(rough.levels)
    if np.isfinite(tops).any():
        distances = cv2.distanceTransform(np.isnan(tops).astype(np.uint8), cv2.DIST_L2, 3)
        share = np.interp(distances, _NEAR_VOXELS, (1, 0)).astype(np.float32)
        sheet = cv2.medianBlur(sheet + share * (close_holes(tops, 1, _FINE_SWEEPS) - sheet), 5)
    return sheet, np.fmin(lows, sheet), np.fmax(tops, sheet)


def close_holes(levels: Array, step: float, sweeps: int) -> Array:
    """Smoothly from their rims, but not up cliffs of over `step` a cell: a lake lies by its shore, not by its trees."""
    distances = cv2.distanceTransform(np.isnan(levels).astype(np.uint8), cv2.DIST_L2, 3)
    holes, closed = np.argwhere(distances > 0), np.pad(levels, 1, constant_values=np.nan)
    _relax(closed, holes[np.argsort(distances[distances > 0], kind="stable")] + 1, float(step), sweeps)
    return closed[1:-1, 1:-1]


@kernel
def _relax(levels: Array, holes: Array, step: float, sweeps: int) -> None:
    for sweep in range(sweeps):
        for count in range(len(holes)):
            hole = len(holes) - 1 - count if sweep % 2 else count
            row, column, lowest, total, weights = holes[hole, 0], holes[hole, 1], np.inf, 0.0, 0.0
            for near in range(9):
                if levels[row + near // 3 - 1, column + near % 3 - 1] < lowest:
                    lowest = levels[row + near // 3 - 1, column + near % 3 - 1]
            for near in range(9):
                rise = levels[row + near // 3 - 1, column + near % 3 - 1] - lowest
                if rise >= 0 and near != 4:
                    weight = 1 / (1 + (rise / (2 * step)) ** 4)
                    total, weights = total + weight * rise, weights + weight
            levels[row, column] = lowest + total / weights
