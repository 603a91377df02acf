"""Clear, gentle circles of ground, and what stands round them. It is an aid, not a clearance: wires are not mapped."""

from typing import Any

import cv2
import numpy as np

from processing.arrays import Array
from processing.rehearsal.field import Field
from processing.scene.classes import Class
from processing.scene.grid import Grid, nearest
from processing.scene.ground import steepness

_MOST, _LOWEST_M, _SLOPE_OVER_M = 10, 0.45, 3.0
_AROUND_M, _SECTORS = 100.0, 8


def landing_areas(field: Field, diameter_m: float, slope_deg: float, north_deg: float) -> list[dict[str, Any]]:
    """The roomiest first. `north_deg` is the grid bearing of true north, from which sectors run clockwise."""
    grid, mapped = field.grid, np.isfinite(field.ground)
    size = grid.cells(_SLOPE_OVER_M) | 1
    slopes = np.degrees(np.arctan(steepness(cv2.blur(nearest(field.ground, mapped), (size, size)), grid.cell_m)))
    clear = mapped & (field.tallest < field.ground + _LOWEST_M) & (field.classes != Class.WATER) & (slopes <= slope_deg)
    distances = cv2.distanceTransform(np.pad(clear, 1).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]
    rooms_m, found = 2 * grid.cell_m * (distances - 1), list[dict[str, Any]]()
    while len(found) < _MOST and (room_m := float(rooms_m.max())) >= diameter_m:
        at = np.unravel_index(rooms_m.argmax(), grid.shape)
        xy, ground_m = grid.xy(*map(np.array, at)), float(field.ground[at])
        part = Grid.over((*(xy - room_m - _AROUND_M), *(xy + room_m + _AROUND_M)), grid.cell_m)
        window, offsets = grid.window(inner := part.within(grid)), inner.middles() - xy
        ranges_m = np.linalg.norm(offsets, axis=-1)
        rooms_m[window][ranges_m < room_m / 2 + diameter_m] = 0
        figures = {"clear_m": room_m, "slope_deg": slopes[window][ranges_m <= max(diameter_m / 2, grid.cell_m)].max()}
        sectors = _sectors(field, xy, ground_m, diameter_m / 2, north_deg, offsets, window)
        found.append(
            {"at": np.append(xy, ground_m), "sectors": sectors} | {k: round(float(v), 1) for k, v in figures.items()}
        )
    return found


def _sectors(
    field: Field,
    xy: Array,
    ground_m: float,
    radius_m: float,
    north_deg: float,
    offsets: Array,
    window: tuple[slice, slice],
) -> list[dict[str, Any]]:
    """In each, whatever rises most steeply from the circle's rim, and how far out the map goes."""
    beyond_m, rises_m = np.linalg.norm(offsets, axis=-1) - radius_m, field.tallest[window] - ground_m
    owners = (
        np.round((np.degrees(np.arctan2(offsets[..., 0], offsets[..., 1])) - north_deg) * _SECTORS / 360) % _SECTORS
    )
    counted, found = (beyond_m > 0) & (beyond_m < _AROUND_M) & (rises_m > _LOWEST_M), []
    for sector in range(_SECTORS):
        some, bearing_deg = counted & (owners == sector), sector * 360 // _SECTORS
        rises, ranges = np.append(0, rises_m[some]), np.append(_AROUND_M, beyond_m[some])
        worst, turns = (rises / ranges).argmax(), np.radians(bearing_deg + north_deg + np.array([-15, 0, 15]))
        out_m = np.arange(0, _AROUND_M + 1)
        places = xy + (radius_m + out_m)[:, None, None] * np.column_stack([np.sin(turns), np.cos(turns)])
        lost_m = out_m[np.isnan(field.at(field.ground, places)).any(axis=1)]
        holes_m = beyond_m[(owners == sector) & (beyond_m > 0) & np.isnan(rises_m)]
        found.append(
            {
                "true_deg": bearing_deg,
                "height_m": round(float(rises[worst]), 1),
                "distance_m": round(float(ranges[worst]), 1) if worst else None,
                "angle_deg": round(float(np.degrees(np.arctan2(rises[worst], ranges[worst]))), 1),
                "mapped_m": int(np.append(lost_m, holes_m).min(initial=_AROUND_M)),
            }
        )
    return found
