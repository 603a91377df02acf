"""Keeping the depths that other pictures confirm. Water, sky and whatever moved match by chance, and so are lost."""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from processing.arrays import Array, kernel
from processing.depth.depthmap import DepthMap, lattice, range_at
from processing.poses.picture import Optics, sight

_AGREEMENT_DOUBTS, _AGREEMENT_NODES = 2.0, 0.5
_CLEARLY_BEYOND = 3.0
"""In tolerances. A picture that measured so far past a point saw through it."""
_LEAST_PATCH_NODES = (40, 6)
"""For what one other picture confirms, and for what several do."""


def check_depth(own: DepthMap, others: Sequence[DepthMap]) -> Array:
    """Its nodes, coloured, with no range where too few of the others agree or more of them see through it."""
    nodes, (origins, rays) = own.nodes().copy(), lattice(own.picture)
    points, doubts_m = origins[:, None] + rays * nodes["range"][..., None], nodes["doubt"] * nodes["range"]
    agreeing, refuting = count_votes(points, doubts_m, others)
    kept = (agreeing > 0) & (agreeing >= refuting)
    # Rounded so that neighbours on one surface differ by a few steps, whatever their range.
    steps = np.log(np.where(kept, nodes["range"], 1)) * own.picture.camera.focal_px
    steps = np.where(kept, (steps - steps[kept].min(initial=steps.max()) + 1).clip(1, 30_000), 0).astype(np.int16)
    large, small = (cv2.filterSpeckles(steps.copy(), 0, least, 6)[0] > 0 for least in _LEAST_PATCH_NODES)
    nodes["range"][~np.where(agreeing > 1, small, large)] = np.nan
    nodes["colour"] = own.picture.pixels()
    return nodes


def count_votes(
    points: Array, doubts_m: Array, others: Sequence[DepthMap], sift: Callable[[Array], Array] = lambda nodes: nodes
) -> Array:
    """For a lattice of points: how many of the maps agree with each, and how many see through it."""
    votes = np.zeros((2, *doubts_m.shape), np.uint8)
    for other in others:
        _vote(points, doubts_m, other.picture.optics, sift(other.nodes()), votes)
    return votes


@kernel
def _vote(points: Array, doubts_m: Array, optics: Optics, nodes: Array, votes: Array) -> None:
    for row in range(points.shape[0]):
        for column in range(points.shape[1]):
            if math.isnan(doubts_m[row, column]):
                continue
            u, v, distance = sight(optics, points[row, column, 0], points[row, column, 1], points[row, column, 2])
            if 0 <= u < optics.width and 0 <= v < optics.height:
                beyond = range_at(nodes, optics.lens[0], u, v) - distance
                doubt_m = math.sqrt(doubts_m[row, column] ** 2 + (nodes[int(v), int(u)]["doubt"] * distance) ** 2)
                tolerance = _AGREEMENT_DOUBTS * doubt_m + _AGREEMENT_NODES * distance / optics.lens[0]
                votes[0, row, column] += abs(beyond) < tolerance
                votes[1, row, column] += beyond > _CLEARLY_BEYOND * tolerance
