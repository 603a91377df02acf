"""A picture's depth, from coarse to fine, by matching it with several others at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from processing.arrays import Array
from processing.cache import Cache
from processing.depth.company import guessed_ranges, reach_m
from processing.depth.depthmap import NODE, lattice
from processing.depth.patches import pack
from processing.depth.patchmatch import Nodes, sweep
from processing.files import stamp
from processing.poses.picture import Picture

_COARSEST_NODES = 6000
_SAMPLE_PX = 1.15
"""Not whole, so that a patch meets pixels at every phase and no depth is favoured."""
_FIRST_SWEEPS, _LATER_SWEEPS = 6, 2
_GOOD_LIKENESS = 0.55
_HOPELESS, _SETTLED = 0.35, 0.8
"""At the finest level, which is most of the work, nodes beyond these likenesses hardly ever gain by another sweep."""
_LEAST_SINE = 0.03
_STAND_IN_LEVELS = 2
_MATCH_PX = 0.3
_greys = Cache[Array](50 << 20, lambda grey: grey.nbytes)


@dataclass(frozen=True)
class Effort:
    pixels: float
    """Photos are shrunk to about so many."""
    nodes: float
    partners: int

    def image_side(self, picture: Picture) -> int:
        return _side(picture, self.pixels)

    def node_side(self, picture: Picture) -> int:
        return min(_side(picture, self.nodes), self.image_side(picture) // 2)


def _side(picture: Picture, count: float) -> int:
    """The long side that gives about `count` pixels. JPEG decodes fastest at a half or a quarter, so those win."""
    size = picture.camera.size
    halvings = max(0.0, math.log2(size.prod() / count) / 2)
    return round(size.max() / 2 ** (round(halvings) if abs(halvings - round(halvings)) < 0.2 else halvings))


def estimate_depth(picture: Picture, partners: Sequence[Picture], effort: Effort) -> Array:
    """A `NODE` for each ray of the picture's lattice, with no colour yet, and not yet checked against other maps.

    Leaves and blank walls match only when blurred, so where a fine level finds nothing, a coarser one stands in.
    """
    side, node_side = effort.image_side(picture), effort.node_side(picture)
    if not partners:
        return np.full(lattice(picture.shrunk(node_side))[1].shape[:2], np.nan, np.float32).astype(NODE)
    pyramid = [[_grey(picture, side), *(_grey_like(picture, side, each) for each in partners)]]
    while picture.shrunk(node_side >> len(pyramid)).camera.size.prod() > _COARSEST_NODES / 2:
        pyramid.append([_halved(grey) for grey in pyramid[-1]])
    nodes, found, ages = None, np.zeros((1, 1), NODE), np.full((1, 1), _STAND_IN_LEVELS)
    for level in reversed(range(len(pyramid))):
        views, pixels = pack([picture, *partners], pyramid.pop())
        sweeps, sparing = (_LATER_SWEEPS, not level) if nodes else (_FIRST_SWEEPS, False)
        nodes = _start(picture.shrunk(node_side >> level), nodes, _SAMPLE_PX * node_side / side)
        inherited = nodes.planes[..., 3].copy()
        for number in range(sweeps):
            limits = (_HOPELESS, _SETTLED if number else math.inf) if sparing else (-math.inf, math.inf)
            sweep(views, pixels, nodes, number + _FIRST_SWEEPS * level, *limits)
        fresh = _judged(nodes, picture.shrunk(side >> level).camera.focal_px)
        found, ages = _enlarged(found, fresh.shape), _enlarged(ages, fresh.shape) + 1
        found["range"] = np.where(ages <= _STAND_IN_LEVELS, inherited, np.nan)
        good = np.isfinite(fresh["range"])
        found[good], ages[good] = fresh[good], 0
        nodes.planes[..., 3] = np.where(np.isfinite(found["range"]), found["range"], nodes.planes[..., 3])
    found["range"][found["range"] > reach_m(picture)] = np.nan
    return found


def _grey_like(picture: Picture, side: int, partner: Picture) -> Array:
    """The partner's pixels, no finer than the picture's own, or its samples would alias."""
    middle = np.median(picture.ties, axis=0)
    ranges = [np.linalg.norm(each.pose.centre - middle) for each in (picture, partner)]
    scale = picture.shrunk(side).camera.focal_px / partner.camera.focal_px * ranges[1] / ranges[0]
    wanted = scale * partner.camera.size.max()
    return _grey(partner, side if wanted > 0.75 * side else round(max(wanted, side / 4)))


def _grey(picture: Picture, side: int) -> Array:
    """One picture's partners are mostly the next one's too."""
    return _greys.get((picture.photo, stamp(picture.photo), side), lambda: picture.shrunk(side).pixels("L"))


def _halved(grey: Array) -> Array:
    size = max(1, grey.shape[1] // 2), max(1, grey.shape[0] // 2)
    return cv2.resize(cv2.GaussianBlur(grey, (3, 3), 0.7), size, interpolation=cv2.INTER_LINEAR)


def _enlarged(values: Array, shape: tuple[int, ...]) -> Array:
    rows, columns = (
        ((np.arange(new) + 0.5) * old / new).astype(int) for new, old in zip(shape, values.shape[:2], strict=False)
    )
    return values.take(rows, axis=0).take(columns, axis=1)


def _start(picture: Picture, coarser: Nodes | None, step: float) -> Nodes:
    origins, rays = lattice(picture, extra=1)
    own = rays[:-1, :-1]
    planes, nearest_m = np.empty((*own.shape[:2], 4), np.float32), 0.0
    marks = np.zeros((*own.shape[:2], 2), np.float32)
    if coarser is None:
        planes[..., :3] = np.where(own[..., 2:] < -0.25, (0, 0, 1), -own)
        planes[..., 3] = guessed_ranges(picture, own)
        nearest_m = 0.4 * float(np.quantile(planes[..., 3], 0.05))
    else:
        planes[:], marks[..., 0] = _enlarged(coarser.planes, own.shape), _enlarged(coarser.marks[..., 0], own.shape)
        before = np.einsum("ijk,ijk->ij", _enlarged(coarser.rays[:-1, :-1], own.shape), planes[..., :3])
        planes[..., 3] *= np.abs(before) / np.maximum(-np.einsum("ijk,ijk->ij", own, planes[..., :3]), 0.05)
    return Nodes(origins, rays, planes, marks, step, nearest_m)


def _judged(nodes: Nodes, focal_px: float) -> Array:
    alike, sine, ranges = nodes.marks[..., 0], nodes.marks[..., 1], nodes.planes[..., 3]
    found = np.zeros(alike.shape, NODE)
    found["range"] = np.where((alike > _GOOD_LIKENESS) & (sine > _LEAST_SINE), ranges, np.nan)
    found["doubt"] = _MATCH_PX * (2 - alike) ** 2 / focal_px / np.maximum(sine, _LEAST_SINE)
    found["facing"] = np.abs(np.einsum("ijk,ijk->ij", nodes.rays[:-1, :-1], nodes.planes[..., :3])) * 255
    return found
