"""Between places on Earth and shapes in a site's frame."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import Geometry, Polygon

from mission.plan import Place, Region, Ring
from processing.arrays import Array
from processing.errors import OverflightError
from processing.geo.frame import WGS84, SiteFrame

_SNAP_M = 0.2


def require_on_earth(points: Sequence[Place], what: str) -> None:
    if not (np.abs(np.reshape(points, (-1, 2))) <= (90, 180)).all():
        raise OverflightError(f"{what} is not on Earth. Give latitude, then longitude, in degrees.")


def distances_m(origin: Place, points: Sequence[Place]) -> Array:
    """Along the ellipsoid, so they hold at any distance, as a site's frame does not."""
    lat, lon = np.reshape(points, (-1, 2)).T
    return np.asarray(WGS84.inv([origin[1]] * len(lat), [origin[0]] * len(lat), lon.tolist(), lat.tolist())[2])


def to_xy(frame: SiteFrame, points: Sequence[Place]) -> Array:
    lat, lon = np.reshape(points, (-1, 2)).T
    return frame.xy(lat.tolist(), lon.tolist())


def to_places(frame: SiteFrame, xy: ArrayLike) -> Ring:
    """Rounded as MAVLink carries them."""
    return tuple((lat, lon) for lon, lat in frame.lon_lat(xy).reshape(-1, 2).round(7).tolist())


def spell(frame: SiteFrame, xy: ArrayLike) -> str:
    return "{:.5f}, {:.5f}".format(*to_places(frame, xy)[0])


def to_polygon(frame: SiteFrame, region: Region, what: str) -> Polygon:
    rings = region.outline, *region.holes
    for ring in rings:
        require_on_earth(ring, f"A corner of {what}")
        if len(set(ring)) < 3:
            raise OverflightError(f"An outline of {what} has fewer than three corners. Draw it again.")
    outline, *holes = (to_xy(frame, ring) for ring in rings)
    if not all(np.isfinite(ring).all() for ring in (outline, *holes)):
        raise OverflightError(f"A corner of {what} is on the far side of the Earth. Check its coordinates.")
    polygon = Polygon(outline, holes)
    if fault := re.fullmatch(r"(.*)\[(\S+) (\S+)\]", shapely.is_valid_reason(polygon)):
        problem = "crosses itself" if "intersection" in fault[1] else f"is not sound ({fault[1].lower()})"
        place = spell(frame, (float(fault[2]), float(fault[3])))
        raise OverflightError(f"The outline of {what} {problem} at {place}. Draw it again.")
    return polygon


def to_region(frame: SiteFrame, polygon: Polygon, name: str = "") -> Region:
    outline, *holes = (to_places(frame, ring.coords[:-1]) for ring in (polygon.exterior, *polygon.interiors))
    return Region(outline, tuple(holes), name)


def to_regions(frame: SiteFrame, shape: Geometry) -> tuple[Region, ...]:
    """Of a traced shape, snapped to a grid so that rounding its corners cannot make it cross itself."""
    return tuple(to_region(frame, part) for part in polygons(shapely.set_precision(shape, _SNAP_M)))


def united(frame: SiteFrame, regions: Iterable[Region], what: str) -> Geometry:
    return shapely.union_all([to_polygon(frame, region, what) for region in regions])


def polygons(shape: Geometry) -> list[Polygon]:
    return [part for part in shapely.get_parts(shape) if isinstance(part, Polygon) and not part.is_empty]


def paths(shape: Geometry) -> list[Array]:
    """The lines in a shape, joined where they meet."""
    return [shapely.get_coordinates(line) for line in shapely.get_parts(shapely.line_merge(shape))]


def along(path: Array) -> Array:
    """The distance over the ground from a path's start to each of its points."""
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(path[:, :2], axis=0).T))])


def sampled(path: Array, step_m: float) -> tuple[Array, Array]:
    """Points along a path at most a step apart, its own among them, and the indices of its own."""
    counts = np.maximum(np.ceil(np.diff(along(path)) / step_m), 1).astype(int)
    own = np.concatenate([[0], np.cumsum(counts)])
    return np.column_stack([np.interp(np.arange(own[-1] + 1), own, values) for values in path.T]), own
