"""The surface along a line."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from processing.analysis.shapes import Heights, Line
from processing.arrays import Array

_STEP_M = 0.25
_MOST_STEPS = 2000
_NOISE_M = 0.2
"""Smaller bumps are not counted, or a flat field would add up to a climb."""
_SLOPE_RUN_M = 2.0


@dataclass(frozen=True)
class Profile:
    points: list[tuple[float, float | None]]
    """Distance and height, which is None where unmapped."""
    ground_m: float
    """Up and down the surface, with unmapped stretches taken as level."""
    climb_m: float
    descent_m: float
    steepest_deg: float | None
    unmapped_share: float


def profile_along(line: Line, heights: Heights) -> Profile | None:
    """None if no stretch of the line is mapped."""
    steps = min(max(math.ceil(line.length_m / _STEP_M), 1), _MOST_STEPS)
    along_m, step_m = np.linspace(0, line.length_m, steps + 1, retstep=True)
    lon, lat = line.at(along_m).T
    height_m = np.asarray(heights(lat, lon), float)
    if not step_m or not (stretches := _mapped_stretches(np.column_stack([along_m, height_m]))):
        return None
    smoothed = [shapely.get_coordinates(shapely.LineString(each).simplify(_NOISE_M)) for each in stretches]
    run_m, rise_m = np.vstack([np.diff(each, axis=0) for each in smoothed]).T
    stride = min(math.ceil(_SLOPE_RUN_M / step_m), steps)
    grades = np.concatenate([abs(each[stride:, 1] - each[:-stride, 1]) for each in stretches]) / (stride * step_m)
    return Profile(
        points=[
            (round(x, 2), None if math.isnan(z) else round(z, 2))
            for x, z in zip(along_m.tolist(), height_m.tolist(), strict=True)
        ],
        ground_m=line.length_m + float((np.hypot(run_m, rise_m) - run_m).sum()),
        climb_m=float(rise_m[rise_m > 0].sum()),
        descent_m=float(abs(rise_m[rise_m < 0]).sum()),
        steepest_deg=math.degrees(math.atan(grades.max())) if len(grades) else None,
        unmapped_share=float(np.isnan(height_m).mean()),
    )


def _mapped_stretches(points: Array) -> list[Array]:
    runs = np.ma.clump_unmasked(np.ma.masked_invalid(points[:, 1]))
    return [points[run] for run in runs if run.stop - run.start > 1]
