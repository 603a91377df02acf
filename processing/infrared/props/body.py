"""A placed object's triangles, where they stand at one instant."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from processing.arrays import Array
from processing.infrared.stage import Met, Stage
from processing.render.bvh import Bvh

ALIGHT_K = 700
"""What is hotter lights its surroundings through its fire's lamp, and so must not be counted again as a surface."""


@dataclass(frozen=True, eq=False)
class Body:
    vertices: Array
    normals: Array
    faces: Array
    kinds: Array
    """Of each vertex."""
    axes: Array
    """Its own right, ahead and up."""
    moving: bool = False
    flagged: bool = True
    """For sub-pixel drawing."""
    landmark: "Body | None" = None
    """Itself, at a spot near by on its route. The light from its surroundings is found only at those spots."""

    @cached_property
    def area_m2(self) -> float:
        a, b, c = self.vertices[self.faces].swapaxes(0, 1)
        return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)

    @cached_property
    def bvh(self) -> Bvh:
        return Bvh(self.vertices[self.faces])

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        return self.vertices.min(axis=0), self.vertices.max(axis=0)

    @cached_property
    def box(self) -> tuple[Array, Array]:
        """The middle, and half the sides along its own axes."""
        own = self.vertices @ self.axes.T
        return (own.min(axis=0) + own.max(axis=0)) / 2 @ self.axes, np.ptp(own, axis=0) / 2

    def met(self, faces: Array, places: Array, kelvins: Array) -> Met:
        corners = self.vertices[numbers := self.faces[faces]] - places[:, None]
        shares = np.linalg.norm(np.cross(corners[:, [1, 2, 0]], corners[:, [2, 0, 1]]), axis=2) + 1e-12
        shares /= shares.sum(axis=1, keepdims=True)
        normals, ones = np.einsum("ij,ijk->ik", shares, self.normals[numbers]), np.ones(len(faces))
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        return Met(self.kinds[numbers[:, 0]], ones, (shares * kelvins[numbers]).sum(axis=1), normals, 0 * ones)


class Obstacles:
    """A stage, and some bodies on it."""

    def __init__(self, stage: Stage, bodies: Iterable[Body]) -> None:
        self.stage, self.bodies = stage, list(bodies)

    def first_hits(self, origins: Array, ways: Array, coherent: bool = False) -> tuple[Array, Array, Array]:
        """The distances, the faces, and whose they are: a body's number, or -1 for the stage."""
        distances, faces = self.stage.first_hits(origins, ways, coherent)
        owners = np.full(len(faces), -1)
        for numbers, (bvh, firsts) in self._groups:
            nearer_m, found = bvh.first_hits(origins, ways, distances, coherent)
            hit = np.flatnonzero(found >= 0)
            among = np.searchsorted(firsts, found[hit], "right") - 1
            distances[hit], faces[hit], owners[hit] = nearer_m[hit], found[hit] - firsts[among], numbers[among]
        return distances, faces, owners

    def __call__(self, origins: Array, ways: Array, coherent: bool = False) -> Array:
        return self.first_hits(origins, ways, coherent)[0]

    @cached_property
    def _groups(self) -> list[tuple[Array, tuple[Bvh, Array]]]:
        """Those that stand still share one tree, which is kept from frame to frame."""
        still = [number for number, body in enumerate(self.bodies) if not body.moving]
        groups = [(np.array([at]), (body.bvh, np.zeros(1, int))) for at, body in enumerate(self.bodies) if body.moving]
        return groups + ([(np.array(still), _merged(tuple(self.bodies[at] for at in still)))] if still else [])


@lru_cache(8)
def _merged(bodies: tuple[Body, ...]) -> tuple[Bvh, Array]:
    """With the number of each one's first face."""
    firsts = np.cumsum([0, *(len(body.faces) for body in bodies[:-1])])
    return Bvh(np.vstack([body.vertices[body.faces] for body in bodies])), firsts
