"""A ragged outline made into straight walls, square to each other wherever they nearly are."""

from itertools import pairwise

import numpy as np
import shapely

from processing.arrays import Array

_MOST_POINTS = 1200
_LEAST_YARD_M2 = 10.0
_PARALLEL = 0.3
"""The sine of the angle below which two walls meet too far away to make a corner."""
_WALL_BAND_M = 0.12


def regular(outline: shapely.Polygon, cell_m: float) -> tuple[shapely.Polygon, float]:
    """Also the bearing of its main walls, in radians from east."""
    rings = [outline.exterior, *(ring for ring in outline.interiors if shapely.Polygon(ring).area > _LEAST_YARD_M2)]
    traced = [_traced(ring, cell_m) for ring in rings]
    bearing = _bearing(traced, cell_m)
    outer, *yards = (_straightened(points, bearing, cell_m) for points in traced)
    result = largest(outer.difference(shapely.union_all(yards)))
    if result.intersection(outline).area < 0.6 * result.union(outline).area:
        result = outline.oriented_envelope if outline.area > 0.6 * outline.oriented_envelope.area else outline
    return largest(result.buffer(-0.05, join_style="mitre").buffer(0.05, join_style="mitre").simplify(0.02)), bearing


def largest(shape: shapely.Geometry) -> shapely.Polygon:
    parts = shapely.get_parts(shapely.make_valid(shape, method="structure", keep_collapsed=False))
    return max(parts, key=lambda part: part.area, default=shapely.Polygon())


def onto_walls(outline: shapely.Polygon, places: Array, cell_m: float) -> tuple[shapely.Polygon, float]:
    """Each side is moved to where `places` under the eaves show its wall. Also how far in that usually is."""
    rings = [np.array(ring.coords) for ring in shapely.get_rings(shapely.orient_polygons(outline))]
    found = [[_wall(start, end, places, cell_m) for start, end in pairwise(ring)] for ring in rings]
    seen = [each for ring in found for each in ring if each]
    if not seen:
        return outline, 0.0
    usual_m = float(np.median([inward_m for _, _, inward_m in seen]))
    moved = []
    for ring, walls in zip(rings, found, strict=True):
        ways = np.diff(ring, axis=0) / np.linalg.norm(np.diff(ring, axis=0), axis=1)[:, None]
        plain = zip(ring[:-1] + usual_m * ways[:, ::-1] * (-1, 1), ways, strict=True)
        moved.append(_ring([wall[:2] if wall else side for wall, side in zip(walls, plain, strict=True)], ring[:-1]))
    result = largest(moved[0].difference(shapely.union_all(moved[1:])).simplify(0.02))
    return (result, max(usual_m, 0.0)) if result.area > 0.6 * outline.area else (outline, 0.0)


def _wall(start: Array, end: Array, places: Array, cell_m: float) -> tuple[Array, Array, float] | None:
    """A point of it, its direction, and how far it lies inside the side. The inside is to the left."""
    way = (end - start) / (length_m := float(np.linalg.norm(end - start)))
    inward = np.array([-way[1], way[0]])
    along, across = (places[:, :2] - start) @ way, (places[:, :2] - start) @ inward
    near = (along > 0.3) & (along < length_m - 0.3) & (across > -0.4) & (across < 1.3)
    along, across, tries = along[near] - length_m / 2, across[near], np.arange(-0.3, 1.2, 0.05)
    on = max((np.abs(across - each) < _WALL_BAND_M for each in tries), key=np.count_nonzero)
    if on.sum() * cell_m**2 < max(1.5, 0.5 * length_m) or np.ptp(along[on]) < 0.4 * length_m:
        return None
    slant, inward_m = np.polyfit(along[on], across[on], 1)
    way = way + slant * inward if length_m > 4 else way
    return (start + end) / 2 + inward_m * inward, way / np.linalg.norm(way), float(inward_m)


def _traced(ring: shapely.LinearRing, cell_m: float) -> Array:
    """Evenly spaced points, starting from the one furthest out, which is a corner."""
    count = int(np.clip(ring.length / cell_m, 12, _MOST_POINTS))
    points = shapely.get_coordinates(shapely.line_interpolate_point(ring, np.arange(count) / count, normalized=True))
    return np.roll(points, -np.linalg.norm(points - points.mean(axis=0), axis=1).argmax(), axis=0)


def _bearing(traced: list[Array], cell_m: float) -> float:
    """That on which the outline's points pile up most, both ways."""
    points, angles = np.vstack(traced) - traced[0][0], np.radians(np.arange(0, 90, 0.5))

    def piling(angle: float) -> float:
        bins = np.floor(points @ [np.cos(angle), np.sin(angle)] / (cell_m / 4)).astype(int)
        return float(np.square(np.convolve(np.bincount(bins - bins.min()), np.bartlett(15))).sum())

    return float(max(angles, key=lambda angle: piling(angle) + piling(angle + np.pi / 2)))


def _straightened(points: Array, bearing: float, cell_m: float) -> shapely.Polygon:
    """The cheapest cutting into lines, by dynamic programming. A line off the two main directions costs double."""
    axes = np.array([[np.cos(bearing), np.sin(bearing)], [-np.sin(bearing), np.cos(bearing)]])
    x, y = axes @ (points - points[0]).T
    sums = np.pad(np.cumsum([np.ones(len(x)), x, y, x * x, y * y, x * y], axis=1), ((0, 0), (1, 0)))
    price = (0.25 + 0.9 * cell_m) ** 3 / np.hypot(np.diff(x), np.diff(y)).mean() * 4

    def moments(starts: Array | int, end: int) -> Array:
        n, sx, sy, xx, yy, xy = (sums[:, end] - sums[:, starts].T).T
        return np.array([xx - sx * sx / n, yy - sy * sy / n, xy - sx * sy / n])

    best, choices = np.zeros(len(x) + 1), [(0, 0)]
    for end in range(1, len(x) + 1):
        xx, yy, xy = moments(np.arange(end), end)
        costs = best[:end] + price + np.array([yy, xx, (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy) + 1.5 * price])
        kind, start = np.unravel_index(costs.argmin(), costs.shape)
        best[end] = costs[kind, start]
        choices.append((int(start), int(kind)))
    lines, joints, end = [], [], len(x)
    while end:
        first, sort = choices[end]
        xx, yy, xy = moments(first, end)
        angle = bearing + (0, np.pi / 2, np.arctan2(2 * xy, xx - yy) / 2)[sort]
        lines.append((points[first:end].mean(axis=0), np.array([np.cos(angle), np.sin(angle)])))
        joints.append(points[first])
        end = first
    return _ring(lines[::-1], np.array(joints[::-1]))


def _ring(lines: list[tuple[Array, Array]], joints: Array) -> shapely.Polygon:
    """Each line is a point and a direction, and follows on from the last near its joint."""
    corners = []
    for (p, u), (q, v), joint in zip(lines[-1:] + lines[:-1], lines, joints, strict=True):
        meeting = p + u * _cross(q - p, v) / _cross(u, v) if abs(_cross(u, v)) > _PARALLEL else None
        if meeting is not None and np.linalg.norm(meeting - joint) < 3:
            corners.append(meeting)
        else:
            corners += [p + u * ((joint - p) @ u), q + v * ((joint - q) @ v)]
    return largest(shapely.Polygon(corners)) if len(corners) > 2 else shapely.Polygon()


def _cross(a: Array, b: Array) -> float:
    return a[0] * b[1] - a[1] * b[0]
