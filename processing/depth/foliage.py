"""Rough depths for the holes that trees leave in a checked depth map.

No patch of leaves looks alike from two sides. Semi-global matching, which trades detail for smoothness, still finds the
crown, and the live map has done that already.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from processing.arrays import Array
from processing.depth.checking import count_votes
from processing.depth.company import reach_m
from processing.depth.depthmap import DepthMap, lattice
from processing.depth.stereo import read_matches
from processing.poses.picture import Picture

_CELL_NODES = 3
_KNOWN_SHARE = 0.45
_ONE_CROWN = 0.04
"""Neighbouring cells whose drops differ by less than this share lie on one thing."""
_LEAST_CROWN_CELLS = 25
_LEAST_STEEPNESS = 0.6
"""The sine of a ray's dip. Flatter ones meet walls and sky."""
_LOWEST_TIES = 0.02
"""Below this share of the tie points, a rough match is water or plain false."""
_DOUBT_NODES = 5.0
_SLIVER = np.ones((5, 5), np.uint8)
_PIT = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))
"""In cells. What is narrower, and unmatched or deeper than all round it, is bridged."""


class PicturePair(NamedTuple):
    first: Picture
    second: Picture
    matches: Path
    """As `match_densely` wrote them."""


def with_foliage(own: DepthMap, pairs: Sequence[PicturePair], others: Sequence[DepthMap]) -> Array:
    """Its nodes, with wide holes filled wherever no other picture sees through what would fill them."""
    nodes, (origins, rays) = own.nodes().copy(), lattice(own.picture)
    holes = _opened(~_opened(np.isfinite(nodes["range"]))) & (rays[..., 2] < -_LEAST_STEEPNESS)
    if not (pairs and holes.any()):
        return nodes
    drops = _rough_drops(own.picture, pairs)
    standing = own.picture.pose.centre[2] - drops > np.quantile(own.picture.ties[:, 2], _LOWEST_TIES)
    ranges = drops / np.where(holes & standing, -rays[..., 2], np.float32(np.nan))
    doubt = _DOUBT_NODES / own.picture.camera.focal_px
    points = origins[:, None] + rays * ranges[..., None]
    refuting = count_votes(points, ranges * np.float32(doubt / 4), others, _without_specks)[1]
    filled = _opened(np.isfinite(ranges) & (refuting == 0)) & ~(nodes["range"] < ranges * (1 + doubt))
    nodes["range"][filled], nodes["doubt"][filled], nodes["facing"][filled] = ranges[filled], doubt, 255
    return nodes


def _opened(mask: Array) -> Array:
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, _SLIVER, borderValue=0) > 0


def _without_specks(nodes: Array) -> Array:
    """Among leaves they are chance matches, or gaps too small to matter."""
    nodes = nodes.copy()
    nodes["range"][~_opened(np.isfinite(nodes["range"]))] = np.nan
    return nodes


def _rough_drops(picture: Picture, pairs: Sequence[PicturePair]) -> Array:
    """How far below the camera each node lies: smooth within a crown, and NaN where the pairs found too little."""
    width, height = picture.camera.width, picture.camera.height
    size = np.maximum([width // _CELL_NODES, height // _CELL_NODES], 1)
    cells = np.full(size[::-1], np.inf, np.float32)
    for pair in pairs:
        fractions, drops = _drops(picture, pair)
        usable = (drops > 0) & (drops < reach_m(picture))
        columns, rows = (fractions[usable] * size).astype(int).T
        np.minimum.at(cells, (rows, columns), drops[usable].astype(np.float32))
    steps = np.where(np.isfinite(cells), 4 * np.log1p(cells) / _ONE_CROWN + 1, 0).astype(np.int16)
    cells[cv2.filterSpeckles(steps, 0, _LEAST_CROWN_CELLS, 4)[0] == 0] = 2 * reach_m(picture)
    cells = cv2.morphologyEx(cells, cv2.MORPH_OPEN, _PIT)
    known = cells < reach_m(picture)
    sums = cv2.GaussianBlur(np.dstack([np.where(known, cells, 0), known]).astype(np.float32), (0, 0), 1.5)
    total, weight = cv2.split(cv2.resize(sums, (width, height), interpolation=cv2.INTER_LINEAR))
    return total / np.where(weight > _KNOWN_SHARE, weight, np.float32(np.nan))


def _drops(picture: Picture, pair: PicturePair) -> tuple[Array, Array]:
    """Where each match lies in the picture, as a share of its size, and how far below the camera its two rays meet."""
    sides = list(zip((pair.first, pair.second), read_matches(pair.matches, every=3), strict=True))
    (own, fractions), (other, theirs) = sides if pair.first.id == picture.id else sides[::-1]
    (start, ray), (other_start, other_ray) = (
        own.rays(fractions * own.camera.size),
        other.rays(theirs * other.camera.size),
    )
    cosine = np.einsum("ij,ij->i", ray, other_ray)
    along = np.einsum("ij,ij->i", other_start - start, ray - cosine[:, None] * other_ray)
    return fractions, -ray[:, 2] * along / np.maximum(1 - cosine**2, 1e-9)
