"""Poles, fences, and boxes for vehicles and whatever else stands about."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely
from scipy import ndimage

from processing.arrays import Array
from processing.export.gltf import Look, Part
from processing.scene.classes import Class
from processing.scene.grid import Grid, closed, grown, opened, patches
from processing.scene.sheets import Sheets

_MARGIN_M = 10.0
_LEAST_M, _POLE_M, _TALLEST_BOX_M = 0.6, 3.0, 4.5
_POLE_WIDTH_M, _FENCE_WIDTH_M = 0.22, 0.08
_LEAST_FENCE_M, _FENCE_GAP_M = 2.5, 1.5
_PLAIN = 150, 144, 134


@dataclass(frozen=True, eq=False)
class Thing:
    kind: Literal["pole", "fence", "box"]
    feet: Array
    """Its four corners on the ground, anticlockwise."""
    height_m: float
    colour: tuple[int, int, int]

    def part(self) -> Part:
        low, high = self.feet - (0, 0, 0.2), self.feet + np.array([0, 0, self.height_m])
        quads = np.concatenate([np.stack([low, np.roll(low, -1, 0), np.roll(high, -1, 0), high], axis=1), high[None]])
        normals = np.cross(quads[:, 1] - quads[:, 0], quads[:, 2] - quads[:, 0]).repeat(4, axis=0)
        faces = 4 * np.arange(5)[:, None, None] + np.array([[0, 1, 2], [0, 2, 3]])
        return Part(quads.reshape(-1, 3), faces.reshape(-1, 3), normals, Look(self.kind, self.colour))


def find_things(block: Grid, sheets: Sheets) -> list[Thing]:
    """Those whose middles are on the block. A fence is cut at its edge."""
    grid = block.widened(block.cells(_MARGIN_M))
    voxels = sheets.voxels(grid)
    beside_wall = grown(sheets.cells(grid)["kind"] == Class.BUILDING, max(1, grid.cells(0.75)))
    voxels = voxels[(voxels["kind"] == Class.OTHER) & (voxels["height"] > 0.3)]
    voxels = voxels[~beside_wall.ravel()[grid.keys(voxels["place"])]]
    keys = grid.keys(voxels["place"])
    mask = closed(grid.count(keys) > 0, 1)
    thick = grown(opened(mask, max(1, grid.cells(0.5))), 1) & mask
    things = []

    def thing(kind: Literal["pole", "fence", "box"], outline: shapely.Geometry, some: Array, share: float) -> Thing:
        xy = shapely.get_coordinates(shapely.orient_polygons(outline))[:4]
        nearest = np.linalg.norm(some["place"][:, None, :2] - xy, axis=-1).argmin(axis=0)
        feet = np.column_stack([xy, some["place"][nearest, 2] - some["height"][nearest]])
        red, green, blue = (np.median(some["colour"], axis=0).astype(int) | 15).tolist() if sheets.coloured else _PLAIN
        return Thing(kind, feet, float(np.quantile(some["height"], share)), (red, green, blue))

    for some in _groups(voxels, patches(grown(mask, 1))[0].ravel()[keys]):
        upper = some[some["height"] > 0.6 * _POLE_M]
        if len(upper) >= 4 and upper["height"].max() > _POLE_M and np.ptp(upper["place"][:, :2], axis=0).max() < 2.5:
            foot = shapely.Point(np.median(upper["place"][:, :2], axis=0))
            if np.ptp(upper["height"]) > 1.2 and not thick.ravel()[grid.keys(upper["place"])].all():
                things.append(thing("pole", foot.buffer(_POLE_WIDTH_M / 2, cap_style="square"), upper, 1))
    for some in _groups(voxels, patches(thick)[0].ravel()[keys]):
        box = shapely.multipoints(some["place"][:, :2]).oriented_envelope
        solid = len(np.unique(grid.keys(some["place"]))) * grid.cell_m**2 > 0.5 * box.area
        if solid and 1 < box.area < 60 and _LEAST_M < np.quantile(some["height"], 0.85) < _TALLEST_BOX_M:
            things.append(thing("box", box, some, 0.85))
    things = [each for each in things if block.holds(each.feet.mean(axis=0))]
    thin = voxels[~thick.ravel()[keys] & block.holds(voxels["place"]) & (voxels["height"] < _POLE_M)]
    for some in _groups(thin, patches(grown(mask, grid.cells(_FENCE_GAP_M / 2)))[0].ravel()[grid.keys(thin["place"])]):
        for line, run in _runs(some, grid.cell_m):
            if np.quantile(run["height"], 0.9) > _LEAST_M:
                things.append(thing("fence", line.buffer(_FENCE_WIDTH_M / 2, cap_style="flat"), run, 0.9))
    return things


def _groups(voxels: Array, labels: Array) -> list[Array]:
    return [voxels[some] for some in ndimage.value_indices(labels, ignore_value=0).values()] if len(voxels) else []


def _runs(voxels: Array, cell_m: float) -> Iterator[tuple[shapely.LineString, Array]]:
    """Straight runs, longest first, by a Hough transform."""
    angles = np.radians(np.arange(0, 180, 1.5))
    while len(voxels) > _LEAST_FENCE_M / cell_m:
        xy = voxels["place"][:, :2].astype(float)
        across = (xy - xy[0]) @ [-np.sin(angles), np.cos(angles)]
        bins = ((across - across.min()) / cell_m).astype(int)
        votes = np.bincount((bins * len(angles) + np.arange(len(angles))).ravel())
        offset, angle = divmod(int(votes.argmax()), len(angles))
        on, way = np.abs(bins[:, angle] - offset) <= 1, np.array([np.cos(angles[angle]), np.sin(angles[angle])])
        if votes.max() < _LEAST_FENCE_M / cell_m:
            return
        order = np.flatnonzero(on)[np.argsort(xy[on] @ way)]
        for run in np.split(order, np.flatnonzero(np.diff(xy[order] @ way) > _FENCE_GAP_M) + 1):
            along = (xy[run] - (middle := xy[run].mean(axis=0))) @ way
            if np.ptp(along) > _LEAST_FENCE_M and len(run) > np.ptp(along) / cell_m:
                yield shapely.LineString(middle + along[[0, -1], None] * way), voxels[run]
        voxels = voxels[~on]
