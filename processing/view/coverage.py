"""How many photos have each spot in their frame, and where the map has holes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.ndimage import binary_fill_holes

from processing.arrays import Array
from processing.poses.camera import Camera, Pose
from processing.poses.neighbours import footprint
from processing.view.mosaic import Mosaic
from processing.view.patch import Box, Patch, present
from processing.view.sightings import LEAST_STEEPNESS

_CELLS = 384
RELATED_M = 2000
"""A planned area further than this from the map is some other flight's."""


@dataclass(frozen=True, eq=False)
class Coverage:
    photos: Patch
    holes: Patch
    """1 where there is no map, inside the planned area or with map all round."""
    planned_share: float | None
    """How much of the planned area is mapped."""

    @property
    def holes_m2(self) -> float:
        return float(self.holes.values.sum()) * self.holes.step_m**2


def coverage(
    ortho: Mosaic, ground: Patch, views: Iterable[tuple[Camera, Pose]], areas: Iterable[shapely.Polygon]
) -> Coverage:
    near = shapely.box(*ortho.box.grown(RELATED_M))
    areas = [area for area in areas if area.intersects(near)]
    box = Box.around(np.vstack([ortho.box.corners, *(Box(*area.bounds).corners for area in areas)]))
    grid = Patch.over(box.grown(box.longest_m / _CELLS), box.longest_m / _CELLS)
    xy, counts = grid.middles(), photo_counts(grid, ground, views)
    mapped, planned = present(ortho.on(grid).values), np.zeros(counts.shape, bool)
    for area in areas:
        planned |= shapely.contains_xy(area, xy[..., 0], xy[..., 1])
    holes = (planned | binary_fill_holes(mapped)) & ~mapped
    return Coverage(
        grid.holding(np.where(mapped, np.maximum(counts, 1), np.nan)),
        grid.holding(holes.astype(np.float32)),
        float(mapped[planned].mean()) if planned.any() else None,
    )


def photo_counts(
    grid: Patch, ground: Patch, views: Iterable[tuple[Camera, Pose]], least_steepness: float = LEAST_STEEPNESS
) -> Array:
    heights = ground.warped(grid.box.corners, grid.values.shape)
    points = np.dstack([grid.middles(), np.nan_to_num(heights, nan=float(ground.values[0, 0]))])
    counts, lowest_m = np.zeros(grid.values.shape, np.float32), float(ground.values.min())
    for camera, pose in views:
        outline = grid.cells(footprint(camera, pose, 1.05 * max(0, pose.centre[2] - lowest_m)))
        (left, top), (right, bottom) = (np.maximum([outline.min(0), outline.max(0) + 2], 0)).astype(int)
        rays = points[top:bottom, left:right] - pose.centre
        steep = rays[..., 2] < -least_steepness * np.sqrt(np.einsum("...i,...i", rays, rays))
        counts[top:bottom, left:right] += steep & camera.contains(camera.project(rays @ pose.rotation.T))
    return counts
