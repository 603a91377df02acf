"""The parts of a plan's area that do not get the overlap asked for.

A point gets it when it is in two photos running that overlap enough at its own level, and in a third, to the side of
those two, that overlaps them enough sideways. Under 50% side overlap no third is asked for.
"""

import math

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely import Geometry

from mission.plan import PassDesign, Plan, Region
from mission.planning.airspace import Airspace
from mission.planning.estimate import shots
from mission.planning.motion import Motion
from mission.planning.routing import ZONE_MARGIN_M
from mission.planning.shapes import polygons, to_region, united
from mission.planning.track import trace
from processing.arrays import Array

_SAMPLES = 12_000
_FINEST_M = 1.0
_BESIDE_M = 2.0
"""A photo that stands less far to the side is on the same line."""
_ROUNDING = 1.003
_FEW_NEIGHBOURS, _MAX_NEIGHBOURS = 6, 64


def uncovered(plan: Plan) -> tuple[Region, ...]:
    """By the lowest pass that looks straight down. It errs on the large side, by the step between its samples."""
    design = next((each for name in ("nadir", "high") for each in plan.passes if each.name == name), None)
    if not (design and plan.camera and plan.area):
        return ()
    space = Airspace.of(plan)
    area, photos = united(space.frame, plan.area, "the area"), _photos(plan, space, design)
    zones = shapely.union_all([shape for _, shape in space.zones])
    # Gaps are likeliest by the zones, so the ground there is looked at more closely.
    by_zones = area & zones.buffer(2 * ZONE_MARGIN_M)
    gaps = []
    for part in (area.difference(by_zones), by_zones):
        if part.area > 0:
            step_m = max(math.sqrt(part.area / _SAMPLES), math.sqrt(part.envelope.area / _SAMPLES / 50), _FINEST_M)
            xy = _samples(part, step_m)
            points = np.column_stack([xy, space.ground.top(xy)])
            # The nearest few photos settle most points, and only the rest are held against more.
            for neighbours in (_FEW_NEIGHBOURS, _MAX_NEIGHBOURS):
                points = points[~_overlapped(points, photos, neighbours, design, plan.camera.half_view)]
            gaps.append(_patches(points[:, :2], step_m))
    return tuple(to_region(space.frame, gap) for gap in polygons(shapely.union_all(gaps) & area) if gap.area > 1)


def _photos(plan: Plan, space: Airspace, design: PassDesign) -> Array:
    """Rows of x, y, z, the heading's east and north, and the distance to the next photo of the same line."""
    rows, motion = [], Motion(plan.aircraft, plan.wind, space.frame)
    for sortie in plan.sorties:
        track = trace(plan, space.ground, sortie)
        line = np.cumsum([not leg.setup.shooting for leg in track.legs])
        headings = np.diff(track.points[:, :2], axis=0) / np.maximum(track.lengths_m, 1e-9)[:, None]
        taken = [
            shot
            for shot in shots(track, track.seconds(motion))
            if track.steps[min(track.legs[shot.leg].step, len(track.steps) - 1)][1].part_of == design.name
        ]
        if taken:
            points, legs = np.array([shot.point for shot in taken]), np.array([shot.leg for shot in taken])
            steps_m = np.where(np.diff(line[legs]) == 0, np.hypot(*np.diff(points[:, :2], axis=0).T), np.inf)
            rows.append(np.column_stack([points, headings[legs], np.append(steps_m, np.inf)]))
    return np.vstack([np.empty((0, 6)), *rows])


def _samples(shape: Geometry, step_m: float) -> Array:
    west, south, east, north = shape.bounds
    x, y = np.meshgrid(np.arange(west, east, step_m), np.arange(south, north, step_m))
    inside = shapely.contains_xy(shape, x, y)
    return np.vstack([np.column_stack([x[inside], y[inside]]), shapely.get_coordinates(shape.segmentize(step_m))])


def _overlapped(points: Array, photos: Array, most: int, design: PassDesign, half_view: tuple[float, float]) -> Array:
    done = np.zeros(len(points), bool)
    if len(photos) < 2 or not len(points):
        return done
    assert design.front_overlap and design.side_overlap and design.line_spacing_m
    across, along = np.multiply(half_view, _ROUNDING)

    def view(point: Array, photo: Array) -> tuple[Array, Array]:
        east, north, depth_m = (
            point[..., 0] - photo[..., 0],
            point[..., 1] - photo[..., 1],
            photo[..., 2] - point[..., 2],
        )
        ahead, aside = east * photo[..., 3] + north * photo[..., 4], east * photo[..., 4] - north * photo[..., 3]
        return (np.abs(ahead) <= along * depth_m) & (np.abs(aside) <= across * depth_m), depth_m

    wanted = 12 + math.ceil(4 * design.line_spacing_m / design.photo_spacing_m)
    nearest = KDTree(photos[:, :2]).query(points[:, :2], min(wanted, most, len(photos)))[1]
    seen, depths_m = view(points[:, None], photos[nearest])
    for rank in range(nearest.shape[1]):
        if not len(left := np.flatnonzero(~done & seen[:, rank])):
            continue
        first = photos[nearest[left, rank]]
        again, depth_m = view(points[left], photos[(nearest[left, rank] + 1) % len(photos)])
        depth_m = np.minimum(depth_m, depths_m[left, rank])
        good = again & (first[:, 5] <= 2 * along * depth_m * (1 - design.front_overlap))
        if design.side_overlap >= 0.5:
            offsets = photos[nearest[left], :2] - first[:, None, :2]
            aside_m = np.abs(offsets[..., 0] * first[:, None, 4] - offsets[..., 1] * first[:, None, 3])
            most_m = 2 * across * np.minimum(depth_m[:, None], depths_m[left]) * (1 - design.side_overlap)
            third = seen[left] & (nearest[left] != nearest[left, rank, None] + 1)
            good &= (third & (aside_m >= min(_BESIDE_M, design.line_spacing_m / 2)) & (aside_m <= most_m)).any(axis=1)
        done[left[good]] = True
    return done


def _patches(xy: Array, step_m: float) -> Geometry:
    """The ground within a step of some points, joined row by row first, as a union of single cells is slow."""
    if not len(xy):
        return shapely.Polygon()
    origin = xy[0]
    rows, columns = np.unique(np.rint((xy - origin)[:, ::-1] / step_m), axis=0).T
    starts = np.append(True, (np.diff(rows) != 0) | (np.diff(columns) > 2))
    ends = np.append(starts[1:], True)
    boxes = shapely.box(columns[starts] - 1.25, rows[starts] - 1.25, columns[ends] + 1.25, rows[ends] + 1.25)
    return shapely.transform(shapely.union_all(boxes).simplify(0), lambda cells: cells * step_m + origin)
