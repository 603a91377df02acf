"""Coloured triangles, and the few solids that everything in the village is put together from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mission.sim.village.materials import Material
from processing.arrays import Array

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2


@dataclass(frozen=True, eq=False)
class Mesh:
    triangles: Array
    paints: Array
    """Four bytes for each: red, green, blue and material."""

    def placed(self, at: ArrayLike, turn: complex, scale: ArrayLike = 1.0) -> "Mesh":
        """Scaled, turned about the vertical so that its x axis lies along `turn`, and moved."""
        matrix = np.array([[turn.real, turn.imag, 0], [-turn.imag, turn.real, 0], [0, 0, 1]])
        corners = self.triangles.reshape(-1, 3) @ (np.reshape(scale, (-1, 1)) * matrix) + at
        return replace(self, triangles=corners.astype(np.float32).reshape(-1, 3, 3))


def joined(meshes: Iterable[Mesh]) -> Mesh:
    parts = list(meshes)
    return Mesh(np.concatenate([part.triangles for part in parts]), np.concatenate([part.paints for part in parts]))


def faces(polygons: ArrayLike, material: Material, colour: ArrayLike) -> Mesh:
    """Flat convex polygons with equally many corners, in one colour or one each."""
    corners = np.asarray(polygons, np.float32)
    corners = corners.reshape(-1, *corners.shape[-2:])
    fan = [(0, corner, corner + 1) for corner in range(1, corners.shape[1] - 1)]
    paints = np.full((len(corners), len(fan), 4), material, np.uint8)
    paints[..., :3] = np.clip(colour, 0, 255).reshape(-1, 1, 3)
    return Mesh(corners[:, fan].reshape(-1, 3, 3), paints.reshape(-1, 4))


def rectangle(length_m: float, width_m: float, z: float, at: ArrayLike = (0, 0)) -> Array:
    """Level corners, anticlockwise from the least x and y."""
    return np.column_stack([_SQUARE * (length_m, width_m) + at, np.full(4, z)])


def band(lower: Array, upper: Array) -> Array:
    """The four-sided faces between two rings of corners."""
    return np.stack([lower, np.roll(lower, -1, axis=-2), np.roll(upper, -1, axis=-2), upper], axis=-2)


def box(base: Array, height_m: float, material: Material, colour: ArrayLike) -> Mesh:
    """The sides and top over four corners, or over each of several sets of four."""
    top = base + np.array([0, 0, height_m])
    return faces(np.concatenate([band(base, top), top[..., None, :, :]], axis=-3), material, colour)
