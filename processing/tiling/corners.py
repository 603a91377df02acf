"""Which tile lies where. Each corner of a square grid has a colour, and a tile is named by the four at its corners.

The hash is repeated in `infrared/fast/tiles.glsl` and in the rehearsal's `tiles.js`, and tests hold them together.
"""

from functools import cache

import numpy as np

from processing.arrays import Array, inlined, kernel

_CYCLES = {2: "0011", 3: "001021122", 4: "0011021331203223"}
"""De Bruijn cycles: each holds every pair once. In the even ones a pair and its reverse are an even way apart."""


@cache
def torus(colours: int) -> Array:
    """The corners of an atlas that holds each tile once, with every neighbour matching, round its edges too.

    So an atlas is itself seamless, and a graphics card's own filtering and mipmaps are right across its tiles' edges.
    It is a de Bruijn torus: shifted columns for an odd count, and two interleaved cycles for an even one.
    """
    cycle, (rows, columns) = np.array(list(_CYCLES[colours]), int), np.indices((colours**2,) * 2)
    if colours % 2:
        return cycle[(rows + columns * (columns + 1) // 2) % colours**2]
    return np.where((rows + columns) % 2, cycle[columns], cycle[rows])


@cache
def slots(colours: int) -> Array:
    """The row and column in the atlas of each tile, indexed by its corners NW, NE, SE and SW."""
    first, found = torus(colours), np.empty((colours,) * 4 + (2,), np.int64)
    corners = tuple(np.roll(first, shift, (0, 1)) for shift in ((0, 0), (0, -1), (-1, -1), (-1, 0)))
    found[corners] = np.moveaxis(np.indices(first.shape), 0, -1)
    return found


@inlined
def _colour(column: int, row: int, colours: int) -> int:
    mixed = ((column & 0xFFFF) * 0x9E3779B1 ^ (row & 0xFFFF) * 0x85EBCA77) & 0xFFFFFFFF
    mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6D & 0xFFFFFFFF
    mixed = (mixed ^ mixed >> 12) * 0x297A2D39 & 0xFFFFFFFF
    return (mixed >> 16) * colours >> 16


def in_atlas(places: Array, colours: int) -> Array:
    """From places on the endless ground, in tiles east and south, to shares of the atlas's width and height."""
    return _in_atlas(np.ascontiguousarray(places, float).reshape(-1, 2), slots(colours)).reshape(places.shape)


@kernel
def _in_atlas(places: Array, slots: Array) -> Array:
    found, colours = np.empty(places.shape, np.float32), len(slots)
    for i in range(len(places)):
        x, y = int(np.floor(places[i, 0])), int(np.floor(places[i, 1]))
        a, b = _colour(x, y, colours), _colour(x + 1, y, colours)
        c, d = _colour(x + 1, y + 1, colours), _colour(x, y + 1, colours)
        found[i, 0] = (slots[a, b, c, d, 1] + places[i, 0] - x) / colours**2
        found[i, 1] = (slots[a, b, c, d, 0] + places[i, 1] - y) / colours**2
    return found
