"""Points, lines and outlines as GeoJSON geometries, to RFC 7946."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.affinity import translate
from shapely.geometry import mapping

MARKER_COLOURS = {"red": "#ff6b61", "yellow": "#ffc247", "green": "#4cd38a", "blue": "#5cc0ff", "violet": "#d2a1ff"}


def geometry_of(kind: str, places: ArrayLike) -> dict[str, Any]:
    """Of a "point", "line" or "area". Outlines run anticlockwise, and what crosses 180 degrees is cut there."""
    corners = np.array(places, float)
    if kind == "point":
        return mapping(shapely.Point(corners[0]))
    if kind == "area":
        corners = np.vstack([corners, corners[0]])
    corners[:, 0] = np.unwrap(corners[:, 0], period=360)
    if kind == "area" and abs(corners[-1, 0] - corners[0, 0]) > 180:  # It goes round a pole.
        pole = np.copysign(90, corners[0, 1])
        corners = np.vstack([corners, [corners[-1, 0], pole], [corners[0, 0], pole]])
    shape = shapely.LineString(corners) if kind == "line" else shapely.Polygon(corners)
    if abs(corners[:, 0]).max() > 180:
        turned = [translate(shape, turn) for turn in (-360, 0, 360)]
        parts = shapely.get_parts(shapely.clip_by_rect(turned, -180, -91, 180, 91))
        kept = [part for part in parts if part.geom_type == shape.geom_type and not part.is_empty]
        shape = shapely.MultiLineString(kept) if kind == "line" else shapely.MultiPolygon(kept)
    return mapping(shapely.orient_polygons(shape))
