"""The small and thin things, which a mapper finds hardest: poles, fences and parked cars."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mission.sim.village.materials import Material
from mission.sim.village.mesh import Mesh, band, box, faces, joined, rectangle
from processing.arrays import Array

POLE_M = 9.0
_WOOD = (128, 108, 86)


@dataclass(frozen=True, eq=False)
class Pole:
    foot: Array
    turn: complex

    def mesh(self) -> Mesh:
        shaft = box(rectangle(0.26, 0.26, -0.5), POLE_M + 0.5, Material.TIMBER, _WOOD)
        arm = box(rectangle(0.14, 1.9, POLE_M - 0.7), 0.14, Material.TIMBER, _WOOD)
        return joined([shaft, arm]).placed(self.foot, self.turn)


def fence(feet: Array, colour: ArrayLike) -> Mesh:
    """A post at each of these points, and three boards from each to the next."""
    posts = box(feet[:, None] + rectangle(0.13, 0.13, -0.2), 1.5, Material.TIMBER, colour)
    boards = [band(feet + np.array([0, 0, z]), feet + np.array([0, 0, z + 0.2]))[:-1] for z in (0.25, 0.6, 0.95)]
    return joined([posts, faces(boards, Material.TIMBER, colour)])


def car(colour: ArrayLike) -> Mesh:
    roof = rectangle(1.7, 1.35, 1.45, (-0.4, 0))
    return joined(
        [
            box(rectangle(3.3, 1.7, -0.2), 0.5, Material.PAINT, (28, 28, 30)),
            box(rectangle(4.2, 1.75, 0.3), 0.6, Material.PAINT, colour),
            faces(band(rectangle(2.9, 1.65, 0.9, (-0.35, 0)), roof), Material.PAINT, (40, 52, 64)),
            faces(roof, Material.PAINT, colour),
        ]
    )
