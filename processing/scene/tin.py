"""Few triangles that keep close to a raster of heights."""

import numpy as np
from scipy.spatial import Delaunay

from processing.arrays import Array
from processing.render.raster import Raster
from processing.scene.grid import Grid

_MOST_ROUNDS = 30


def triangulate(
    grid: Grid, heights: Array, wanted: Array, fixed: Array, tolerance_m: float, most_points: int
) -> tuple[Array, Array]:
    """Vertices, and faces that look up. `fixed` are x and y that must be among them, and that bound the whole.

    Each round, every triangle gains its worst cell of those that are `wanted`.
    """
    vertices = np.column_stack([fixed, grid.sample(heights, fixed)])
    corner, free = np.array(grid.bounds)[[0, 3]], wanted.copy()
    for round_ in range(_MOST_ROUNDS + 1):
        faces = Delaunay(vertices[:, :2] - corner).simplices
        raster, pixels = Raster(*grid.shape[::-1]), (vertices[:, :2] - corner) / (grid.cell_m, -grid.cell_m)
        raster.draw(np.column_stack([pixels, vertices[:, 2]])[faces])
        errors_m = np.abs(raster.depths - heights)
        bad = np.flatnonzero(free & (raster.faces >= 0) & (errors_m > tolerance_m))
        if not len(bad) or len(vertices) >= most_points or round_ == _MOST_ROUNDS:
            break
        bad = bad[np.argsort(-errors_m.ravel()[bad], kind="stable")]
        worst = bad[np.sort(np.unique(raster.faces.ravel()[bad], return_index=True)[1])]
        worst = worst[: min(most_points - len(vertices), max(8, len(vertices) // 2))]
        free.ravel()[worst] = False
        added = np.column_stack([grid.xy(*np.unravel_index(worst, grid.shape)), heights.ravel()[worst]])
        vertices = np.vstack([vertices, added])
    return vertices, faces
