"""The ground as triangles that keep within a centimetre or so of dtm.tif: a right-triangulated irregular network."""

import cv2
import numpy as np

from processing.arrays import Array
from processing.export.gltf import Look, Part
from processing.export.ground import Ground
from processing.export.ground_picture import GroundPicture
from processing.export.placed import Placed
from processing.render.images import to_jpeg
from processing.scene.classes import Class
from processing.scene.grid import Grid, grown
from processing.scene.terrain import SURFACES
from processing.view.patch import Box

_SIDE, _DETAIL_GREY = 256, 220
_TOLERANCE_M, _MOST_VERTICES = 0.018, 1_500_000


def exact_ground(ground: Ground, picture: GroundPicture) -> tuple[list[Placed], float]:
    """Also how far they may be from it, which is more on a site that would otherwise need too many."""
    cell_m, tight = ground.grid.cell_m, Grid.over(ground.box, ground.grid.cell_m).widened(1)
    rows, columns = (-(-size // _SIDE) * _SIDE + 1 for size in tight.shape)
    grid = Grid(cell_m, tight.row, tight.column, (rows, columns))
    heights, cover = ground.heights(grid.middles()), ground.cover.ravel()[ground.grid.keys(grid.middles())]
    shown = grown(cover > 0, 1)
    errors_m = _errors(heights, shown, cover)
    tolerance_m = max(_TOLERANCE_M, float(np.quantile(errors_m, max(0, 1 - _MOST_VERTICES / errors_m.size))))
    south, east = np.gradient(cv2.blur(heights, (5, 5)), cell_m)
    side, blocks = min(2048, round(_SIDE * cell_m / picture.step_m)), list[Placed]()
    grey = picture.tiles.detail.levels[0]  # Occlusion only darkens, so its mean is put just under white.
    detail = cv2.imencode(".jpg", cv2.convertScaleAbs(grey, alpha=_DETAIL_GREY / 128))[1].tobytes()
    details = {Class.GROUND: (detail, len(grey) * picture.tiles.detail_m)}
    for top in range(0, rows - 1, _SIDE):
        for left in range(0, columns - 1, _SIDE):
            corners = _triangles(errors_m, tolerance_m, top, left)
            corners = corners[shown[corners[..., 0], corners[..., 1]].any(axis=1)]
            if not len(corners):
                continue
            used, faces = np.unique(corners @ (columns, 1), return_inverse=True)
            at, (west, north) = (
                np.unravel_index(used.astype(int), grid.shape),
                grid.xy(np.array(top), np.array(left)).tolist(),
            )
            vertices = np.column_stack([grid.xy(*at), heights[at]])
            normals = np.column_stack([-east[at], south[at], np.ones(len(used))])
            uvs = (np.column_stack(at[::-1]) - (left, top)) / _SIDE
            jpeg = to_jpeg(picture.of(Box(west, north - _SIDE * cell_m, west + _SIDE * cell_m, north), side), 88)
            kinds = np.maximum(cover[tuple(corners.mean(axis=1).round().astype(int).T)], min(SURFACES))
            parts = [
                Part(
                    vertices, faces[kinds == kind], normals, Look(surface, picture=jpeg, detail=details.get(kind)), uvs
                ).compact()
                for kind, surface in SURFACES.items()
                if (kinds == kind).any()
            ]
            blocks.append(Placed("ground", f"ground_{len(blocks) + 1}", parts))
    return blocks, tolerance_m


def _errors(heights: Array, shown: Array, cover: Array) -> Array:
    """For each vertex, a bound on the error of leaving out it and all below it. So neighbours never crack apart.

    Borders between covers count as errors, and so get small triangles.
    """
    errors = np.zeros(heights.shape, np.float32)
    errors[::2, ::2] = 1e3 * (grown(cover, 1) != grown(cover, -1))[::2, ::2]
    for step in 2 ** np.arange(_SIDE.bit_length() - 1):
        z, own, wanted = heights[::step, ::step], errors[::step, ::step], shown[::step, ::step]
        below = np.pad(errors[step // 2 :: step, step // 2 :: step], 1) * (step > 1)
        below = np.max([below[:-1, :-1], below[1:, :-1], below[:-1, 1:], below[1:, 1:]], axis=0) if step > 1 else 0 * z
        for h, e, w, b in ((z, own, wanted, below), (z.T, own.T, wanted.T, below.T)):
            misses = np.abs(h[::2, 1::2] - (h[::2, :-1:2] + h[::2, 2::2]) / 2)
            e[::2, 1::2] += misses * (w[::2, 1::2] | (b[::2, 1::2] > 0)) + b[::2, 1::2]
        falling = np.indices(own[1::2, 1::2].shape).sum(axis=0) % 2 == 0
        across = np.where(falling, z[:-1:2, :-1:2] + z[2::2, 2::2], z[:-1:2, 2::2] + z[2::2, :-1:2]) / 2
        below = np.max([own[:-1:2, 1::2], own[2::2, 1::2], own[1::2, :-1:2], own[1::2, 2::2]], axis=0)
        own[1::2, 1::2] += np.abs(z[1::2, 1::2] - across) * (wanted[1::2, 1::2] | (below > 0)) + below
    return errors


def _triangles(errors: Array, tolerance_m: float, top: int, left: int) -> Array:
    """The rows and columns of one block's corners, anticlockwise. The first two end the longest side."""
    ring = np.roll([(0, 0), (_SIDE, 0), (_SIDE, _SIDE), (0, _SIDE)], (top + left) // _SIDE % 2, axis=0)
    ring += top, left
    triangles, done = ring[[[2, 0, 1], [0, 2, 3]]], []
    while len(triangles):
        ends = triangles[:, 0] + triangles[:, 1]
        split = (ends % 2 == 0).all(axis=1) & (errors[tuple(ends.T // 2)] > tolerance_m)
        done.append(triangles[~split])
        (a, b, c), middle = triangles[split].transpose(1, 0, 2), ends[split] // 2
        triangles = np.concatenate([np.stack([c, a, middle], axis=1), np.stack([b, c, middle], axis=1)])
    return np.concatenate(done)
