"""Contour lines of a whole map."""

import math
from typing import Any

import contourpy
import cv2
import numpy as np
import shapely

from processing.arrays import Array
from processing.geo.frame import SiteFrame
from processing.view.patch import Patch
from processing.view.relief import Relief, filled, round_step, smoothed

_MOST_LEVELS = 20
_LEAST_INTERVAL_M = 0.5
_SMOOTHING_M = 1.0
_SHORTEST_CELLS = 24
_MOST_LINES = 1500
_WIDEST_OBJECT_M, _LOWEST_OBJECT_M = 40.0, 1.5
_WALL_SLOPE, _WALL_SHARE = 1.6, 0.03
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def contours(relief: Relief, frame: SiteFrame) -> dict[str, Any]:
    """GeoJSON, with `interval_m`. Every fifth level is `major`."""
    overview = relief.overview
    heights = smoothed(_open_ground(overview), max(2.0, _SMOOTHING_M / overview.step_m))
    # A stray height far from the rest gets no lines of its own.
    lowest_m, highest_m = np.nanquantile(heights, [0.001, 0.999]).tolist()
    interval_m = round_step(max(_LEAST_INTERVAL_M, (highest_m - lowest_m) / _MOST_LEVELS))
    tracer = contourpy.contour_generator(z=np.pad(heights, 1, constant_values=np.nan), line_type="Separate")
    levels = range(math.ceil(lowest_m / interval_m), math.floor(highest_m / interval_m) + 1)
    lines = [(level, np.asarray(line) - 1) for level in levels for line in tracer.lines(level * interval_m)]
    features = []
    for level, cells in sorted(lines, key=lambda each: -len(each[1]))[:_MOST_LINES]:
        if len(cells) >= _SHORTEST_CELLS:
            corners = shapely.get_coordinates(
                shapely.simplify(shapely.LineString(cells), 0.15, preserve_topology=False)
            )
            geometry = {"type": "LineString", "coordinates": frame.lon_lat(overview.xy(corners)).round(7).tolist()}
            properties = {"height_m": level * interval_m, "major": level % 5 == 0}
            features.append({"type": "Feature", "properties": properties, "geometry": geometry})
    return {"type": "FeatureCollection", "interval_m": interval_m, "features": features}


def _open_ground(surface: Patch) -> Array:
    """Less what is narrow and has steep sides: a house or a tree would be a knot of lines. A heap stays."""
    known, heights = np.isfinite(surface.values), filled(surface.values)
    side = 2 * math.ceil(_WIDEST_OBJECT_M / 2 / surface.step_m) + 1
    rises = cv2.morphologyEx(heights, cv2.MORPH_TOPHAT, np.ones((side, side), np.uint8))
    count, objects = cv2.connectedComponents((rises > _LOWEST_OBJECT_M).view(np.uint8))
    walls = cv2.morphologyEx(heights, cv2.MORPH_GRADIENT, _NEIGHBOURS) > 2 * surface.step_m * _WALL_SLOPE
    walled = np.bincount(objects[walls], minlength=count) > _WALL_SHARE * np.bincount(objects.ravel())
    tall = walled[objects.astype(int)] & (objects > 0)
    standing = cv2.dilate(tall.view(np.uint8), _NEIGHBOURS, iterations=2) > 0
    if not (known & ~standing).any():
        return surface.values
    return np.where(known, filled(np.where(standing, np.nan, surface.values)), np.nan)
