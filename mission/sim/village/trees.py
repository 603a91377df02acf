"""Trees. Each is one of a few shapes of its kind, turned, stretched and tinted."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from scipy.spatial import ConvexHull

from mission.sim.village.materials import Colour, Material
from mission.sim.village.mesh import Mesh, band, faces, joined, rectangle
from processing.arrays import Array

Kind = Literal["broadleaf", "conifer", "bush"]
SHAPES = 12
_BARK = (92, 76, 60)
_PLAIN = 128
"""The shade of a shape's leaves that takes the tree's own colour unchanged."""


@dataclass(frozen=True, eq=False)
class Tree:
    foot: Array
    kind: Kind
    height_m: float
    radius_m: float
    colour: Colour
    shape: int
    turn: complex
    fine: bool
    """With many small sprays of leaves. The countryside has fewer and larger ones, to bound its memory."""

    def mesh(self) -> Mesh:
        shape = _shape(self.kind, self.shape, self.fine)
        paints, leaves = shape.paints.copy(), shape.paints[:, 3] == Material.LEAVES
        paints[leaves, :3] = np.minimum(paints[leaves, :3] * np.divide(self.colour, _PLAIN), 255)
        return Mesh(shape.triangles, paints).placed(self.foot, self.turn, (self.radius_m, self.radius_m, self.height_m))


@cache
def _shape(kind: Kind, number: int, fine: bool) -> Mesh:
    """One unit in height and in radius."""
    random = np.random.default_rng([number, *kind.encode()])
    if kind == "conifer":
        crown = _boughs(random, *((16, 11) if fine else (7, 7)))
    else:
        lobes, sprays = ((12, 700) if fine else (4, 60)) if kind == "broadleaf" else (2, 50 if fine else 10)
        crown = _lobes(random, lobes, sprays)
        bottom = 0.22 if kind == "broadleaf" else -0.15
        crown[..., 2] = bottom + (1 - bottom) * (crown[..., 2] - crown[..., 2].min()) / np.ptp(crown[..., 2])
    crown /= [*[np.linalg.norm(crown[..., :2], axis=-1).max()] * 2, crown[..., 2].max()]
    # Less of the sky reaches the lower leaves.
    shades = (0.72 + 0.42 * crown[..., 2].mean(axis=1)) * random.normal(1, 0.07, len(crown))
    leaves = faces(crown, Material.LEAVES, _PLAIN * shades[:, None] * random.normal(1, 0.025, (len(crown), 3)))
    trunk = faces(band(rectangle(0.13, 0.13, -0.05), rectangle(0.06, 0.06, 0.6)), Material.BARK, _BARK)
    return leaves if kind == "bush" else joined([leaves, trunk])


def _lobes(random: np.random.Generator, count: int, sprays: int) -> Array:
    """Lumps round a middle one, with loose sprays of leaves over them."""
    centres = 0.6 * _spread(count) + random.normal(0, 0.09, (count, 3))
    radii = random.uniform(0.36, 0.5, count) * (12 / count) ** 0.25
    centres[-1], radii[-1] = 0, 0.7
    ball = _spread(12)
    lumps = centres[:, None] + radii[:, None, None] * (ball + random.normal(0, 0.1, (count, *ball.shape)))
    owners, outward = random.integers(count, size=sprays), random.permutation(_spread(sprays))
    middles = centres[owners] + outward * (radii[owners] * random.uniform(0.9, 1.12, sprays))[:, None]
    corners = random.normal(0, 0.36 / sprays**0.25, (sprays, 3, 3))
    corners -= 0.6 * (corners @ outward[..., None]) * outward[:, None]
    return np.concatenate([lumps[:, ConvexHull(ball).simplices].reshape(-1, 3, 3), middles[:, None] + corners])


def _boughs(random: np.random.Generator, tiers: int, round_: int) -> Array:
    """Tiers of drooping boughs, each a ridge of two triangles from the trunk to its tip."""
    level = np.repeat(np.arange(tiers) / tiers, round_)
    angles = 2.4 * np.arange(len(level)) + random.normal(0, 0.2, len(level))
    reach = (1 - 0.94 * level) * random.uniform(0.75, 1.1, len(level))
    z = 0.12 + 0.8 * level + random.normal(0, 0.012, len(level))

    def at(turn: float, share: float, lift: float) -> Array:
        return np.column_stack([share * reach * np.cos(angles + turn), share * reach * np.sin(angles + turn), z + lift])

    root, tip = at(0, 0, 0.16), at(0, 1, 0)
    return np.concatenate([np.stack([root, at(turn / round_, 0.72, 0), tip], axis=1) for turn in (-3.6, 3.6)])


def _spread(count: int) -> Array:
    """Directions spread evenly over a sphere, from the top down, on a Fibonacci spiral."""
    z, angles = 1 - (2 * np.arange(count) + 1) / count, 2.39996 * np.arange(count)
    return np.column_stack([np.sqrt(1 - z * z) * np.cos(angles), np.sqrt(1 - z * z) * np.sin(angles), z])
