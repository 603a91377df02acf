"""Laying a tile's triangles out on one picture.

The picture starts with the ground seen from above, which serves most faces. Those that are steep or hidden go below
it in charts: connected faces that look much the same way, each seen along its own normal.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from processing.arrays import Array
from processing.render.raster import Raster
from processing.surface.grid import BLOCK_PX
from processing.texture.ortho import from_above
from processing.texture.quadtree import Tile
from processing.texture.shapes import edges_of, normals_of, unit
from processing.texture.views import CELL_PX

RIM_PX = 8
TOP_PX = BLOCK_PX + 2 * RIM_PX
"""The side of the view from above, with a rim that filtering may reach into."""
MOST_PX = 4096
"""The longest side of a texture that every phone takes."""
_GAP_PX = 1.5
_WAYS = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, -1]], float)
_FAVOUR = np.array([1.6, 1, 1, 1, 1, 1])
"""The view from above costs nothing, so it takes slopes of up to 58 degrees."""
_LEAST_COSINE = 0.2
_SMOOTHINGS = 6
_LEAST_CHART_TEXELS = 100
_SLACK_TEXELS, _HIDDEN_TEXELS = 2.0, 2
_LAYERS = 3
_TURNS = np.linspace(0, np.pi, 12, endpoint=False)


@dataclass(frozen=True, eq=False)
class Atlas:
    pixels: Array
    """Each face's corners on the whole picture."""
    points: Array
    """The site point at each texel of the charts' part, or NaN. That part may have no rows."""
    facing: Array
    """The normal of the chart in each of its cells."""
    texel_m: float
    """Of the charts: coarser than was asked, if they would not fit otherwise."""


@dataclass(frozen=True, eq=False)
class _Sheet:
    corners: Array
    """Column, row and depth, in texels."""
    facing: Array
    texel_m: float

    def raster(self) -> Raster:
        raster = Raster(self.facing.shape[1] * CELL_PX, len(self.facing) * CELL_PX)
        raster.draw(self.corners)
        return raster


def unwrap(tile: Tile, vertices: Array, faces: Array, coarseness: int) -> Atlas:
    """The charts' texels are `coarseness` times as wide as the tile's."""
    corners, (west, _), (_, north) = vertices[faces].astype(float), *tile.bounds
    normals, pairs = normals_of(corners), _neighbours(faces)
    above, top = from_above(corners, west, north, tile.texel_m), Raster(BLOCK_PX, BLOCK_PX)
    top.draw(above)
    covered = top.hidden(above, _SLACK_TEXELS * tile.texel_m) > _HIDDEN_TEXELS
    kinds = _ways(normals, pairs)
    kinds[covered & (kinds == 0)] = len(_WAYS)
    groups, areas = _joined(pairs, kinds), np.linalg.norm(normals, axis=1) / tile.texel_m**2
    charted = (kinds > 0) & (np.bincount(groups, areas * np.where(covered, 4, 1)) > _LEAST_CHART_TEXELS)[groups]
    pixels = above[..., :2] + RIM_PX
    if not charted.any():
        return Atlas(pixels, np.empty((0, TOP_PX, 3), np.float32), np.empty((0, TOP_PX // CELL_PX, 3)), tile.texel_m)

    # A chart that folds over itself gives up what it hides to new ones.
    for layer in range(_LAYERS):
        charts = np.unique(_joined(pairs, kinds)[charted], return_inverse=True)[1]
        sheet = _lay_out(corners[charted], normals[charted], charts, coarseness * tile.texel_m)
        raster = sheet.raster()
        folded = raster.hidden(sheet.corners, _SLACK_TEXELS) > _LEAST_CHART_TEXELS / 4
        if not folded.any():
            break
        kinds[np.flatnonzero(charted)[folded]] += 2 * len(_WAYS) << layer
    points = raster.spread(sheet.corners, corners[charted])
    # The tip of a sliver covers no texel's centre.
    columns, rows = sheet.corners[..., :2].reshape(-1, 2).astype(int).T
    bare = raster.faces[rows, columns] < 0
    points[rows[bare], columns[bare]] = corners[charted].reshape(-1, 3)[bare]
    pixels[charted] = sheet.corners[..., :2] + (0, TOP_PX)
    return Atlas(pixels, points, sheet.facing, sheet.texel_m)


def _neighbours(faces: Array) -> Array:
    """Two rows of faces that share an edge."""
    edges = edges_of(faces).ravel()
    order = np.argsort(edges)
    same = edges[order[1:]] == edges[order[:-1]]
    return np.array([order[:-1][same], order[1:][same]]) // 3


def _links(pairs: Array, count: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(count, count))


def _joined(pairs: Array, kinds: Array) -> Array:
    """A number for each connected group of faces of one kind."""
    return connected_components(_links(pairs[:, kinds[pairs[0]] == kinds[pairs[1]]], len(kinds)), directed=False)[1]


def _ways(normals: Array, pairs: Array) -> Array:
    """Which way each face is seen from: that of its surroundings, so that charts are few, unless that is edge on."""
    links, around = _links(np.hstack([pairs, pairs[::-1]]), len(normals)), normals
    for _ in range(_SMOOTHINGS):
        around = around + links @ around
    usable = unit(normals) @ _WAYS.T > _LEAST_COSINE
    return np.where(usable, unit(around) @ _WAYS.T * _FAVOUR, -2).argmax(axis=1)


def _lay_out(corners: Array, normals: Array, charts: Array, texel_m: float) -> _Sheet:
    """Each chart is turned to its smallest rectangle, which takes whole cells."""
    facing = np.column_stack([np.bincount(charts, axis) for axis in normals.T])
    facing = unit(np.where(facing.any(axis=1, keepdims=True), facing, _WAYS[0]))
    across = unit(np.cross(np.where(np.abs(facing[:, 2:]) < 0.9, _WAYS[0], _WAYS[2]), facing))
    axes = np.stack([across, np.cross(across, facing), -facing], axis=2)
    flat = corners @ axes[charts]
    turned = flat[..., :2] @ np.array([np.cos(_TURNS), np.sin(_TURNS)])
    order = np.argsort(charts, kind="stable")
    firsts, each = 3 * np.searchsorted(charts[order], np.arange(len(facing))), turned[order].reshape(-1, len(_TURNS))
    lows = np.minimum.reduceat(each, firsts)
    spans = np.maximum.reduceat(each, firsts) - lows
    tall = np.roll(spans, len(_TURNS) // 2, axis=1)
    best = np.where(spans >= tall, (spans + texel_m) * (tall + texel_m), np.inf).argmin(axis=1)
    turns = np.column_stack([best, (best + len(_TURNS) // 2) % len(_TURNS)])
    lows, spans = np.take_along_axis(lows, turns, axis=1), np.take_along_axis(spans, turns, axis=1)
    flat[..., :2] = np.take_along_axis(turned, turns[charts][:, None], axis=2) - lows[charts][:, None]

    while True:
        sizes = np.ceil((spans / texel_m + 2 * _GAP_PX) / CELL_PX).astype(int)
        square = int(np.sqrt(sizes.prod(axis=1).sum()) * 0.6)
        width = max(TOP_PX // CELL_PX, int(sizes[:, 0].max()), square)
        places = pack(sizes, width)
        height = int((places + sizes)[:, 1].max())
        if max(width * CELL_PX, TOP_PX + height * CELL_PX) <= MOST_PX or sizes.max() == 1:
            break
        texel_m *= 1.25
    flat /= texel_m
    flat[..., :2] += (CELL_PX * (places + sizes / 2) - spans / texel_m / 2)[charts][:, None]
    cells = np.zeros((height, width, 3), np.float32)
    for (left, top), (wide, high), normal in zip(places.tolist(), sizes.tolist(), facing, strict=True):
        cells[top : top + high, left : left + wide] = normal
    return _Sheet(flat, cells, texel_m)


def pack(sizes: Array, width: int) -> Array:
    """The left and top of rectangles on a strip of this width: tallest first, each on the first shelf with room."""
    places, shelves, bottom = np.empty_like(sizes), list[list[int]](), 0
    for index in np.lexsort(-sizes.T).tolist():
        wide, high = sizes[index].tolist()
        shelf = next((shelf for shelf in shelves if shelf[0] + wide <= width), None)
        if shelf is None:
            shelves.append(shelf := [0, bottom])
            bottom += high
        places[index] = shelf
        shelf[0] += wide
        if shelf[0] == width:
            shelves.remove(shelf)
    return places
