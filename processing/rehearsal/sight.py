"""Viewsheds and lines of sight. Foliage is taken to reach the ground, since photos do not see under it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from processing.arrays import Array, kernel
from processing.rehearsal.field import Field

HIDDEN, SEEN, FOLIAGE, UNKNOWN = 0, 1, 2, 255
VERDICTS = {HIDDEN: "hidden", SEEN: "seen", FOLIAGE: "foliage", UNKNOWN: "unknown"}
_PARTED_M = 2.0
"""A watcher looks out through the leaves that are this near."""
_DROP_PER_M2 = 0.87 / (2 * 6.371e6)
"""The Earth's curve, less refraction."""
_RAYS_A_CELL = 2


@dataclass(frozen=True)
class Watcher:
    xy: Array
    height_m: float
    """Above the ground there, or the roof."""

    def eye_m(self, field: Field) -> float:
        field.require_mapped(self.xy, "The viewpoint")
        return float(field.at(field.solid, self.xy)) + self.height_m


def viewshed(field: Field, watcher: Watcher, target_m: float) -> Array:
    """Of a point `target_m` above each cell. One that could be seen only across unmapped ground is unknown."""
    eye_m, grid = watcher.eye_m(field), field.grid
    row, column = -watcher.xy[1] / grid.cell_m - grid.row - 0.5, watcher.xy[0] / grid.cell_m - grid.column - 0.5
    out = np.full(grid.shape, UNKNOWN, np.uint8)
    facts = eye_m, target_m, grid.cell_m
    _sweep(field.solid, field.screen, row, column, *facts, out)
    _sweep(
        np.ascontiguousarray(field.solid.T),
        np.ascontiguousarray(field.screen.T),
        column,
        row,
        *facts,
        turned := out.T.copy(),
    )
    out = turned.T.copy()
    out.ravel()[grid.keys(watcher.xy)] = SEEN
    return out


def joint_viewshed(field: Field, watchers: Sequence[Watcher], target_m: float) -> Array:
    """The worst for whoever wants to hide: seen by any, or else unknown to any, or else only behind foliage."""
    each, out = (
        [viewshed(field, watcher, target_m) for watcher in watchers],
        np.full(field.grid.shape, HIDDEN, np.uint8),
    )
    for verdict in (FOLIAGE, UNKNOWN, SEEN):
        for shed in each:
            out[shed == verdict] = verdict
    return out


def line_of_sight(field: Field, watcher: Watcher, xy: Array, target_m: float) -> tuple[int, float | None, Array]:
    """The verdict; how far along lies its cause; and the line's two ends."""
    eye_m, length_m = watcher.eye_m(field), float(np.linalg.norm(xy - watcher.xy))
    field.require_mapped(xy, "The far end")
    end_m = float(field.at(field.solid, xy)) + target_m
    along_m = np.arange(field.grid.cell_m, length_m - field.grid.cell_m, field.grid.cell_m / 2)
    places = watcher.xy + along_m[:, None] / max(length_m, 1e-9) * (xy - watcher.xy)
    ray_m = eye_m + (end_m - eye_m) * along_m / max(length_m, 1e-9) - _DROP_PER_M2 * along_m * (length_m - along_m)
    solid, ends = field.at(field.solid, places), np.array([(*watcher.xy, eye_m), (*xy, end_m)])
    leafy = (field.at(field.screen, places) > ray_m) & (along_m > _PARTED_M)
    for verdict, causes in ((HIDDEN, solid > ray_m), (UNKNOWN, np.isnan(solid)), (FOLIAGE, leafy)):
        if causes.any():
            return verdict, float(along_m[causes.argmax()]), ends
    return SEEN, None, ends


@kernel
def _sweep(
    solid: Array, screen: Array, row: float, column: float, eye_m: float, target_m: float, cell_m: float, out: Array
) -> None:
    """The quarters to the left and the right. Rays carry their horizons outward, and each cell asks the nearest ray."""
    rows, columns = solid.shape
    for way in (-1, 1):
        first = int(np.floor(column + 0.5)) + way
        count = columns - first if way > 0 else first + 1
        half = _RAYS_A_CELL * (count + 2)
        hard, soft, lost = (
            np.full(2 * half + 1, -np.inf),
            np.full(2 * half + 1, -np.inf),
            np.zeros(2 * half + 1, np.bool_),
        )
        for at in range(first, first + way * count, way):
            out_cells = abs(at - column)
            top, foot = max(0, int(np.ceil(row - out_cells - 1))), min(rows - 1, int(row + out_cells + 1))
            for cell in range(top, foot + 1):
                ray = min(max(int((cell - row) / out_cells * half + half + 0.5), 0), 2 * half)
                range_m = cell_m * np.hypot(cell - row, out_cells)
                slope = (solid[cell, at] + target_m - eye_m) / range_m - _DROP_PER_M2 * range_m
                if abs(cell - row) > out_cells + 1e-9 or np.isnan(slope):
                    continue
                within = screen[cell, at] > solid[cell, at] + target_m and range_m > _PARTED_M
                verdict = FOLIAGE if slope < soft[ray] or within else SEEN
                out[cell, at] = HIDDEN if slope < hard[ray] else UNKNOWN if lost[ray] else verdict
            for ray in range(2 * half + 1):
                slant = (ray - half) / half
                across = row + slant * out_cells
                if not -0.5 <= across < rows - 0.5:
                    continue
                near, low = int(across + 0.5), min(max(int(across), 0), rows - 2)
                height_m = solid[low, at] + (across - low) * (solid[low + 1, at] - solid[low, at])
                if not abs(solid[low + 1, at] - solid[low, at]) < cell_m:  # A wall is not a slope.
                    height_m = solid[near, at]
                range_m = cell_m * out_cells * np.sqrt(1 + slant * slant)
                if np.isnan(height_m):
                    lost[ray] = True
                    continue
                hard[ray] = max(hard[ray], (height_m - eye_m) / range_m - _DROP_PER_M2 * range_m)
                if range_m > _PARTED_M and screen[near, at] > solid[near, at]:
                    soft[ray] = max(soft[ray], (screen[near, at] - eye_m) / range_m - _DROP_PER_M2 * range_m)
