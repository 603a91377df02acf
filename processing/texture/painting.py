"""Painting a canvas, which is any image whose texels are points on the mesh: the ground from above, or an atlas.

Each cell takes one photo, so that nothing is doubled. Between the middles of four cells lies a patch, over which their
photos fade into each other, each only on the surface that it was chosen for.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array, kernel
from processing.photos.tiles import sample_photo
from processing.poses.picture import Optics, sight
from processing.texture.candidates import Cells, gather
from processing.texture.seams import choose
from processing.texture.views import CELL_PX, View

_UNSEEN, _EMPTY = -1, -2
_HALF = CELL_PX // 2
_LENDERS = 12


def paint(
    views: Sequence[View], points: Array, facing: Array, texel_m: float, fallback: Array, margin_px: int = 0
) -> tuple[Array, Array]:
    """The canvas's RGB texels, and which of its cells lie in any photo's frame.

    `points` is float32, NaN off the mesh, and a whole number of cells each way. `facing` is the direction from which
    each cell is best seen. `fallback` is the colour if no photo sees any of it. The margin only has a say in the seams.
    """
    facing = np.broadcast_to(facing, (len(points) // CELL_PX, points.shape[1] // CELL_PX, 3)).astype(np.float32, "C")
    cells = Cells(*_anchors(points, facing), facing)
    found = gather(views, cells, texel_m)
    places = choose(found, cells.points, CELL_PX * texel_m)[..., None]
    labels = np.take_along_axis(found.views, places, axis=2)[..., 0]
    labels[np.isnan(cells.points[..., 0])] = _EMPTY
    tones = np.take_along_axis(found.colours, places[..., None], axis=2)[:, :, 0]

    # With a rim of cells, the patches reach the canvas's edge.
    margin = margin_px // CELL_PX
    rimmed, anchors = np.pad(labels, 1, constant_values=_EMPTY), np.pad(cells.points, ((1, 1), (1, 1), (0, 0)))
    wanted = np.zeros((labels.shape[0] + 1, labels.shape[1] + 1), bool)
    wanted[margin : len(wanted) - margin, margin : wanted.shape[1] - margin] = True
    canvas = np.zeros(points.shape, np.float32)
    for label in np.unique(labels[labels != _EMPTY]).tolist():
        has = rimmed == label
        patches = np.ascontiguousarray(
            np.argwhere((has[:-1, :-1] | has[1:, :-1] | has[:-1, 1:] | has[1:, 1:]) & wanted)
        )
        if not len(patches):
            continue
        if label == _UNSEEN:
            colours = np.zeros((len(patches), CELL_PX**2, 3), np.uint8) + 1
            gains = _borrowed(cells.points, labels >= 0, tones, _middles(anchors, has, patches), fallback)
        else:
            colours, gains = _from_photo(views[label], points, patches, _middles(anchors, has, patches), texel_m)
        _add(canvas, points, anchors, rimmed, label, CELL_PX * texel_m, patches, colours, gains)
    height, width = labels.shape
    framed = found.framed[margin : height - margin, margin : width - margin]
    return cv2.convertScaleAbs(
        canvas[margin_px : len(canvas) - margin_px, margin_px : width * CELL_PX - margin_px]
    ), framed


def _middles(anchors: Array, has: Array, patches: Array) -> Array:
    """For each patch, the point of a cell at one of its corners that has the label."""
    corners = patches[:, None] + [[0, 0], [0, 1], [1, 0], [1, 1]]
    rows, columns = corners[np.arange(len(patches)), has[corners[..., 0], corners[..., 1]].argmax(axis=1)].T
    return anchors[rows, columns]


def _from_photo(view: View, points: Array, patches: Array, middles: Array, texel_m: float) -> tuple[Array, Array]:
    """Each patch's texels, and its gain."""
    picture = view.picture
    at = picture.project(middles)
    pixels_per_texel = (
        picture.camera.focal_px * texel_m / np.median(np.linalg.norm(middles - picture.pose.centre, axis=1))
    )
    shrink = 2 ** min(3, max(0, math.floor(math.log2(pixels_per_texel))))
    colours = sample_photo(view.file("tiles"), _aim(picture.optics, points, patches, at), shrink)
    return colours, view.sample(view.array("gains"), at)


def _borrowed(points: Array, seen: Array, tones: Array, unseen: Array, fallback: Array) -> Array:
    """Colours for points that no photo sees, from the nearest in space that one does."""
    if not seen.any():
        return np.tile(np.asarray(fallback, np.float32), (len(unseen), 1))
    ranks = range(1, min(_LENDERS, int(seen.sum())) + 1)
    nearest = KDTree(points[seen], balanced_tree=False).query(unseen, k=ranks, eps=0.5)[1]
    return tones[seen][nearest].mean(axis=1)


@kernel
def _anchors(points: Array, facing: Array) -> tuple[Array, Array]:
    """The point nearest the middle of each cell, and the surface's normal there, on the side that it is seen from."""
    anchors, normals = np.empty_like(facing), facing.copy()
    for row in range(facing.shape[0]):
        for column in range(facing.shape[1]):
            least, y, x = np.inf, row * CELL_PX + _HALF, column * CELL_PX + _HALF
            for i in range(CELL_PX if np.isnan(points[y, x, 0]) else 0):
                for j in range(CELL_PX):
                    gap = (i - _HALF) ** 2 + (j - _HALF) ** 2
                    if gap < least and not np.isnan(points[row * CELL_PX + i, column * CELL_PX + j, 0]):
                        least, y, x = gap, row * CELL_PX + i, column * CELL_PX + j
            below, beside = y + 1 - 2 * (y % 2), x + 1 - 2 * (x % 2)
            length = along = 0.0
            for axis in range(3):
                a, b = (axis + 1) % 3, (axis + 2) % 3
                part = (points[below, x, a] - points[y, x, a]) * (points[y, beside, b] - points[y, x, b])
                part -= (points[below, x, b] - points[y, x, b]) * (points[y, beside, a] - points[y, x, a])
                anchors[row, column, axis], normals[row, column, axis] = points[y, x, axis], part
                length, along = length + part * part, along + part * facing[row, column, axis]
            for axis in range(3):
                if length > 0:
                    normals[row, column, axis] /= math.copysign(math.sqrt(length), along)
                else:
                    normals[row, column, axis] = facing[row, column, axis]
    return anchors, normals


@kernel
def _aim(optics: Optics, points: Array, patches: Array, otherwise: Array) -> Array:
    """The photo's pixel for each texel of each patch."""
    pixels = np.empty((len(patches), CELL_PX**2, 2), np.float32)
    for patch in range(len(patches)):
        lateness = otherwise[patch, 1] / optics.height - 0.5
        for texel in range(CELL_PX**2):
            y = patches[patch, 0] * CELL_PX - _HALF + texel // CELL_PX
            x = patches[patch, 1] * CELL_PX - _HALF + texel % CELL_PX
            u = v = np.nan
            if 0 <= y < points.shape[0] and 0 <= x < points.shape[1] and not np.isnan(points[y, x, 0]):
                u, v, _ = sight(optics, points[y, x, 0], points[y, x, 1], points[y, x, 2], lateness)
            if np.isnan(u):
                u, v = otherwise[patch, 0], otherwise[patch, 1]
            pixels[patch, texel, 0], pixels[patch, texel, 1] = u, v
    return pixels


@kernel
def _add(
    canvas: Array,
    points: Array,
    anchors: Array,
    labels: Array,
    label: int,
    cell_m: float,
    patches: Array,
    colours: Array,
    gains: Array,
) -> None:
    """Add one label's share of each texel: that of its cells among the four, by nearness on the canvas and in space."""
    for patch in range(len(patches)):
        row, column, alone = patches[patch, 0], patches[patch, 1], True
        for corner in range(4):
            other = labels[row + corner // 2, column + corner % 2]
            alone &= other in (label, _EMPTY)
        for i in range(CELL_PX):
            for j in range(CELL_PX):
                y, x = row * CELL_PX - _HALF + i, column * CELL_PX - _HALF + j
                if not (0 <= y < points.shape[0] and 0 <= x < points.shape[1]) or np.isnan(points[y, x, 0]):
                    continue
                mine = total = 1.0 if alone else 0.0
                for corner in range(0 if alone else 4):
                    r, c, squared = row + corner // 2, column + corner % 2, 0.0
                    if labels[r, c] != _EMPTY:
                        for axis in range(3):
                            squared += (points[y, x, axis] - anchors[r, c, axis]) ** 2
                        weight = (i + 0.5 if r > row else CELL_PX - 0.5 - i) / (1 + (squared / (4 * cell_m**2)) ** 3)
                        weight *= j + 0.5 if c > column else CELL_PX - 0.5 - j
                        mine, total = mine + weight * (labels[r, c] == label), total + weight
                for band in range(3):
                    canvas[y, x, band] += mine / total * gains[patch, band] * colours[patch, i * CELL_PX + j, band]
