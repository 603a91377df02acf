"""Fences that an autopilot can hold: a convex outline, and the zones within it, in few corners."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry, Polygon

from mission.plan import Region, Ring
from mission.planning.shapes import to_polygon, to_region
from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import SiteFrame

MAX_CORNERS = 70
"""ArduCopter's limit on a board with no SD storage."""
ROOM_M = 30.0
"""Between the flight and the outline: enough to stop in from full speed."""
MAX_GROWTH_M = 50.0
_OUTLINE_CORNERS = 8
_FAR_CORNERS = 12
_GROWTHS_M = (0.25, 0.5, 1, 2, 3, 5, 8, 12, 20, 30, MAX_GROWTH_M)


def outline(frame: SiteFrame, points: Array) -> Ring:
    """Convex, so that a straight return never leaves it."""
    hull = shapely.multipoints(points[:, :2]).convex_hull
    box = shapely.get_coordinates(shapely.oriented_envelope(hull.buffer(1, cap_style="square")))
    # The sides of the tightest box, and the four between them, each pushed out to the flight.
    angles = np.arctan2(*(box[1] - box[0])[::-1]) + np.arange(8) * np.pi / 4
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    reach_m = (shapely.get_coordinates(hull) @ normals.T).max(axis=0) + ROOM_M
    sides = np.stack([normals, np.roll(normals, -1, axis=0)], axis=1)
    corners = np.linalg.solve(sides, np.column_stack([reach_m, np.roll(reach_m, -1)])[..., None])[..., 0]
    return to_region(frame, Polygon(corners)).outline


def sort_zones(
    frame: SiteFrame, zones: Sequence[Region], around: Geometry
) -> tuple[tuple[Region, ...], tuple[Region, ...]]:
    """The zones that touch `around`, grown until their corners fit beside an outline, and the others."""
    shapes = [to_polygon(frame, Region(zone.outline), f"no-fly zone {zone.name}".strip()) for zone in zones]
    near = [(zone, shape) for zone, shape in zip(zones, shapes, strict=True) if shape.intersects(around)]
    far = tuple(zone for zone, shape in zip(zones, shapes, strict=True) if not shape.intersects(around))
    grown = [shape for _, shape in near]
    for growth_m in _GROWTHS_M:
        for number in sorted(range(len(near)), key=lambda each: -_corners(grown[each])):
            if sum(map(_corners, grown)) > MAX_CORNERS - _OUTLINE_CORNERS:
                grown[number] = min(grown[number], _simpler(near[number][1], growth_m), key=_corners)
    if sum(map(_corners, grown)) > MAX_CORNERS - _OUTLINE_CORNERS:
        raise OverflightError(
            f"The {len(near)} no-fly zones near the flight have more corners than the "
            f"{MAX_CORNERS - _OUTLINE_CORNERS} that a fence has room for. Draw fewer and plainer zones round them."
        )
    fenced = (
        Region(zone.outline, (), zone.name) if new is shape else to_region(frame, new, zone.name)
        for (zone, shape), new in zip(near, grown, strict=True)
    )
    return tuple(fenced), far


def plain(frame: SiteFrame, zone: Region) -> Region:
    """A zone that is not in the fence, with few enough corners to route round quickly."""
    simple = shape = to_polygon(frame, Region(zone.outline), "a no-fly zone")
    for growth_m in _GROWTHS_M:
        if _corners(simple) > _FAR_CORNERS:
            simple = _simpler(shape, growth_m)
    return Region(zone.outline, (), zone.name) if simple is shape else to_region(frame, simple, zone.name)


def _corners(shape: Polygon) -> int:
    return len(shape.exterior.coords) - 1


def _simpler(shape: Polygon, growth_m: float) -> Polygon:
    """Fewer corners, and never less ground."""
    simple = shape.simplify(growth_m)
    missed_m = shapely.distance(simple, shapely.points(shapely.get_coordinates(shape))).max()
    simple = Polygon(simple.buffer(missed_m + 0.05, join_style="mitre").exterior)
    return simple if simple.covers(shape) else Polygon(shape.buffer(1.1 * growth_m).exterior).simplify(growth_m)
