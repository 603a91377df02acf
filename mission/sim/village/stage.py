"""The part of the land round the camera, as triangles ready for rays. Another is built when the camera moves on."""

from dataclasses import dataclass

import numpy as np

from mission.sim.village.land import LATTICE_M, LOT_M, Land
from mission.sim.village.layout import lay_out
from mission.sim.village.lot import Lot
from mission.sim.village.materials import Material
from mission.sim.village.mesh import Mesh, faces, joined
from processing.arrays import Array
from processing.render.bvh import Bvh

LOTS_BETWEEN_STAGES = 4
_NEAR_LOTS, _FAR_LOTS = 5, 32
"""Each way from the middle lot: those laid out in full, and those that have bare hills, for the horizon."""


@dataclass(frozen=True, eq=False)
class Stage:
    lots: list[Lot]
    mesh: Mesh
    bvh: Bvh
    corner: Array
    """Where on the plan `cover` begins."""
    cover: Array
    parcels: Array
    """These two are the lots' own, joined."""


def build_stage(land: Land, middle: tuple[int, int]) -> Stage:
    steps = range(-_NEAR_LOTS, _NEAR_LOTS + 1)
    lots = [lay_out(land, (middle[0] + east, middle[1] + north)) for north in steps for east in steps]
    firsts = np.cumsum([0] + [len(lot.parcels) for lot in lots[:-1]]).astype(np.uint16)
    covers = [lot.cover + first for lot, first in zip(lots, firsts, strict=True)]
    cover = np.block([covers[row : row + len(steps)] for row in range(0, len(lots), len(steps))])
    parcels = np.array([parcel for lot in lots for parcel in lot.parcels], np.uint8)
    standing = [thing.mesh() for lot in lots for things in (lot.buildings, lot.trees, lot.poles) for thing in things]
    mesh = joined([_ground(land, middle), *standing, *(part for lot in lots for part in lot.furniture)])
    return Stage(lots, mesh, Bvh(mesh.triangles), (np.array(middle) - _NEAR_LOTS - 0.5) * LOT_M, cover, parcels)


def _ground(land: Land, middle: tuple[int, int]) -> Mesh:
    def lattice(lots: int, step_m: float) -> Array:
        steps = np.arange(-(lots + 0.5) * LOT_M, (lots + 0.5) * LOT_M + 1, step_m)
        return land.points(np.stack(np.meshgrid(steps, steps), axis=-1) + np.multiply(middle, LOT_M))

    near, far = lattice(_NEAR_LOTS, LATTICE_M), lattice(_FAR_LOTS, LOT_M)
    # The rim of the near ground follows the far ground's straight edges, so that no crack opens.
    steps = np.arange(len(near))
    knots = steps[:: round(LOT_M / LATTICE_M)]
    for rim in (near[0], near[-1], near[:, 0], near[:, -1]):
        rim[:] = np.column_stack([np.interp(steps, knots, values) for values in rim[knots].T])
    outside = np.pad(np.zeros((2 * _NEAR_LOTS + 1,) * 2, bool), _FAR_LOTS - _NEAR_LOTS, constant_values=True)
    return faces(np.concatenate([_squares(near).reshape(-1, 4, 3), _squares(far)[outside]]), Material.GROUND, (0, 0, 0))


def _squares(points: Array) -> Array:
    return np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], axis=2)
