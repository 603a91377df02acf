"""A roof as sections, each under one plane. The outline is cut along ridges and steps until each piece has one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely

from processing.arrays import Array
from processing.scene.grid import Grid, opened, patches
from processing.scene.planes import find_planes
from processing.scene.standing import plane_tolerance_m

_LEAST_PLANE_M2, _LEAST_GAIN_M2 = 1.5, 0.6
_STEEPEST = 0.3
"""The upward part of a roof's normal."""
_LEVEL = 0.03
_RIDGE_FAVOUR = 1.15
_MOST_CUTS = 14


@dataclass(frozen=True, eq=False)
class Section:
    area: shapely.Polygon
    plane: Array
    """Its height is this times x, y and 1."""
    top_m: float
    """A plane that runs on past its points is cut off level here."""

    def heights(self, xy: Array) -> Array:
        return np.minimum(xy[:, :2] @ self.plane[:2] + self.plane[2], self.top_m)


def roof_sections(outline: shapely.Polygon, bearing: float, grid: Grid, places: Array, tops: Array) -> list[Section]:
    """`tops` are the indices of the highest of `places` in each cell."""
    planes, labels = _planes(grid, places, tops)
    points, pieces = places[tops], defaultdict(list)
    ways = [np.array([np.cos(angle), np.sin(angle)]) for angle in _directions(outline, bearing)]
    for piece, inside in _cut(outline, np.arange(len(points)), _Cutter(points, labels, planes, ways, grid.cell_m), 0):
        candidates = np.unique(labels[inside][labels[inside] >= 0])
        candidates = candidates if len(candidates) else np.arange(len(planes))
        errors_m = points[inside, :2] @ planes[candidates, :2].T + planes[candidates, 2] - points[inside, 2:]
        pieces[candidates[np.abs(errors_m).clip(0, 1).sum(axis=0).argmin()]].append(piece)
    sections = []
    for label, some in pieces.items():
        # Grown, so that neighbours overlap and never merely touch.
        joined = shapely.union_all(shapely.buffer(some, 0.01 + 0.0013 * (label % 7), join_style="mitre")).simplify(
            0.004
        )
        top_m = float(points[labels == label, 2].max()) + 0.3 + grid.cell_m
        sections += [Section(part, planes[label], top_m) for part in shapely.get_parts(joined)]
    return sections


def roof_heights(sections: list[Section], xy: Array) -> Array:
    heights = np.full(len(xy), np.nan)
    for section in sections:
        inside = shapely.contains_xy(section.area, xy[:, :2])
        heights[inside] = np.fmax(heights[inside], section.heights(xy[inside]))
    return heights


def _planes(grid: Grid, places: Array, tops: Array) -> tuple[Array, Array]:
    """Planes, and the one that each top is on, or -1. A rough patch gets a level one."""
    found = find_planes(places, plane_tolerance_m(grid.cell_m), 4 * grid.cell_m)
    points, labels, planes = places[tops], np.full(len(tops), -1), list[Array]()
    pieces, sizes = np.unique(found.labels[tops], return_counts=True)
    for size, piece in sorted(zip(sizes, pieces, strict=True), reverse=True):
        if piece >= 0 and size * grid.cell_m**2 >= _LEAST_PLANE_M2 and found.normals[piece, 2] > _STEEPEST:
            slope, own = -found.normals[piece, :2] / found.normals[piece, 2], found.labels[tops] == piece
            slope *= np.hypot(*slope) * np.ptp(points[own, :2], axis=0).max() > 0.15 or np.hypot(*slope) > _LEVEL
            misses_m = [np.abs(points[own, :2] @ each[:2] + each[2] - points[own, 2]).mean() for each in planes]
            if misses_m and min(misses_m) < 0.6 * plane_tolerance_m(grid.cell_m):
                labels[own] = np.argmin(misses_m)
            else:
                labels[own] = len(planes)
                planes.append(np.append(slope, found.middles[piece, 2] - slope @ found.middles[piece, :2]))
    keys = grid.keys(points)
    rough = patches(opened(grid.count(keys[labels < 0]) > 0, max(1, grid.cells(0.5))))[0].ravel()[keys]
    for own in [rough == patch for patch in np.unique(rough[rough > 0])] or ([] if planes else [labels < 0]):
        labels[own] = len(planes)
        planes.append(np.array([0, 0, np.median(points[own, 2])]))
    return np.array(planes), labels


def _directions(outline: shapely.Polygon, bearing: float) -> list[float]:
    """Of the main walls, and of other long ones."""
    sides, angles = np.diff(outline.exterior.coords, axis=0), [bearing]
    for x, y in sorted(sides[np.hypot(*sides.T) > 6].tolist(), key=lambda side: -np.hypot(*side)):
        if len(angles) < 4 and all(abs(np.sin(2 * (np.arctan2(y, x) - angle))) > 0.2 for angle in angles):
            angles.append(np.arctan2(y, x))
    return [angle + turn for angle in angles for turn in (0, np.pi / 2)]


@dataclass(frozen=True, eq=False)
class _Cutter:
    points: Array
    labels: Array
    planes: Array
    ways: list[Array]
    cell_m: float

    def line(self, inside: Array) -> tuple[Array, float] | None:
        """The normal and offset of the line that best parts the planes, by Gini's impurity, if it is worth a cut."""
        inside = inside[self.labels[inside] >= 0]
        present, labels, counts = np.unique(self.labels[inside], return_inverse=True, return_counts=True)
        if len(present) < 2:
            return None

        def gains(left: Array) -> Array:
            sides = [np.square(side).sum(axis=-1) / np.maximum(side.sum(axis=-1), 1) for side in (left, counts - left)]
            return sides[0] + sides[1] - np.square(counts).sum() / len(labels)

        xy, step_m, lines = self.points[inside, :2], self.cell_m / 2, []
        for way in self.ways:
            bins = ((along := xy @ way) - along.min()) // step_m
            table = np.bincount(bins.astype(int) * len(present) + labels, minlength=int(bins.max() + 1) * len(present))
            scores = gains(table.reshape(-1, len(present)).cumsum(axis=0))
            lines.append((scores.max(), way, along.min() + (scores.argmax() + 1) * step_m))
        for first, second in combinations(self.planes[present[np.argsort(-counts)[:6]]], 2):
            if (size := np.hypot(*(apart := first - second)[:2])) > 0.15:
                left = np.bincount(labels[xy @ apart[:2] < -apart[2]], minlength=len(present))
                lines.append((_RIDGE_FAVOUR * gains(left), apart[:2] / size, -apart[2] / size))
        gain, normal, offset = max(lines, key=lambda line: line[0])
        return (normal, offset) if gain * self.cell_m**2 > _LEAST_GAIN_M2 else None


def _cut(
    area: shapely.Geometry, inside: Array, cutter: _Cutter, depth: int
) -> Iterator[tuple[shapely.Geometry, Array]]:
    if depth == _MOST_CUTS or not (line := cutter.line(inside)):
        yield area, inside
        return
    normal, offset = line
    middle, reach_m = shapely.get_coordinates(area.envelope.centroid)[0], area.envelope.length
    foot, along = middle + normal * (offset - middle @ normal), reach_m * np.array([-normal[1], normal[0]])
    beyond = cutter.points[inside, :2] @ normal >= offset
    for side, out in ((beyond, reach_m * normal), (~beyond, -reach_m * normal)):
        half = area.intersection(shapely.Polygon([foot - along, foot + along, foot + along + out, foot - along + out]))
        if half.area:
            yield from _cut(half, inside[side], cutter, depth + 1)
