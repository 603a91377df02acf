"""What lies above and below a base plane through an outline."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from processing.analysis.shapes import Heights, Outline, flattened
from processing.arrays import Array

_SAMPLES, _RIM_SAMPLES = 60_000, 1000
_LEAST_RIM_SHARE = 1 / 3
_LEAST_SPREAD = 0.25
"""Of the mapped part of the rim against the whole, in any direction. Along one side only, it fixes no plane."""
_NOISE_M = 0.05
_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Volume:
    above_m3: float
    below_m3: float
    unmapped_share: float
    """Of the area. It adds nothing to either volume."""


def volume_within(outline: Outline, heights: Heights) -> Volume | None:
    """None if too little of the rim is mapped to fix the base."""
    rim = outline.rim.at(np.linspace(0, outline.rim.length_m, _RIM_SAMPLES, endpoint=False))
    plane = _base_plane(flattened(rim, outline.rim.corners[0]), heights(rim[:, 1], rim[:, 0]))
    if plane is None:
        return None
    xy = _spread_over(outline.polygon)
    lon, lat = outline.places(xy).T
    over_m = heights(lat, lon) - xy @ plane[:2] - plane[2]
    each_m2 = outline.area_m2 / _SAMPLES
    return Volume(
        above_m3=float(over_m[over_m > 0].sum() * each_m2),
        below_m3=float(abs(over_m[over_m < 0]).sum() * each_m2),
        unmapped_share=float(np.isnan(over_m).mean()),
    )


def _base_plane(xy: Array, height_m: Array) -> Array | None:
    """a, b and c of z = ax + by + c. By least absolute misfit, so that a tree on the rim does not lift it."""
    known = np.isfinite(height_m)
    if known.mean() < _LEAST_RIM_SHARE:
        return None
    variances = np.linalg.eigvals(np.linalg.pinv(np.cov(xy.T)) @ np.cov(xy[known].T)).real
    if variances.min() < _LEAST_SPREAD**2:
        return None
    terms, height_m, weights = np.column_stack([xy, np.ones(len(xy))])[known], height_m[known], np.ones(known.sum())
    for _ in range(20):
        plane = np.linalg.lstsq(terms * weights[:, None], height_m * weights)[0]
        weights = np.maximum(abs(terms @ plane - height_m), _NOISE_M) ** -0.5
    return plane


def _spread_over(polygon: shapely.Polygon) -> Array:
    """Points that each stand for the same area, however thin the shape: a Fibonacci lattice laid on its triangles."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(polygon))
    areas = shapely.area(triangles)
    ends = np.cumsum(areas)
    swept = (np.arange(_SAMPLES) + 0.5) / _SAMPLES * ends[-1]
    which = np.searchsorted(ends, swept)
    out = np.sqrt((ends[which] - swept) / areas[which])[:, None]
    across = (np.arange(_SAMPLES) * _GOLDEN % 1)[:, None]
    a, b, c, _ = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[which].transpose(1, 0, 2)
    return a + out * (b - a + across * (c - b))
