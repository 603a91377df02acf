"""One square of the plan while it is being filled: its ground cover, and what stands on it.

Places are metres from the lot's middle. `side` turns them by quarters, so that one rule serves all four sides: seen
from any side, its road runs along the bottom.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from mission.sim.village.buildings import Building
from mission.sim.village.furniture import Pole
from mission.sim.village.land import LOT_M, Land
from mission.sim.village.materials import Colour, Material
from mission.sim.village.mesh import Mesh, rectangle
from mission.sim.village.trees import SHAPES, Kind, Tree
from processing.arrays import Array

COVER_CELL_M = 0.5
COVER_CELLS = round(LOT_M / COVER_CELL_M)
EDGE_M = LOT_M / 2
_SOIL = (Material.MEADOW, Material.LAWN, Material.LITTER)
_TREES: dict[Kind, tuple[tuple[float, float], tuple[float, float], Colour]] = {
    "broadleaf": ((7, 16), (0.32, 0.44), (86, 120, 54)),
    "conifer": ((10, 20), (0.18, 0.24), (56, 90, 60)),
    "bush": ((1.4, 2.8), (0.8, 1.1), (76, 110, 52)),
}
"""The range of heights, that of radius over height, and the usual colour."""


@dataclass(eq=False)
class Lot:
    land: Land
    index: tuple[int, int]
    random: np.random.Generator
    cover: Array = field(default_factory=lambda: np.zeros((COVER_CELLS, COVER_CELLS), np.uint16))
    """Indices into `parcels`, with the south row first."""
    parcels: list[tuple[int, ...]] = field(default_factory=list)
    """Red, green, blue, material, and 1 where its rows run up the plan instead of across."""
    buildings: list[Building] = field(default_factory=list)
    trees: list[Tree] = field(default_factory=list)
    poles: list[Pole] = field(default_factory=list)
    furniture: list[Mesh] = field(default_factory=list)

    @property
    def away(self) -> int:
        """How many lots from the middle one."""
        return max(map(abs, self.index))

    def pick(self, options: tuple[Any, ...]) -> Any:
        return options[self.random.integers(len(options))]

    def vary(self, colour: Colour, by: float = 0.06) -> Colour:
        red, green, blue = np.clip(self.random.normal(1, by) * self.random.normal(1, by / 2, 3) * colour, 0, 255)
        return red, green, blue

    def paint(
        self, side: int, across: tuple[float, float], up: tuple[float, float], material: Material, colour: Colour
    ) -> None:
        columns, rows = (slice(*(round((end + EDGE_M) / COVER_CELL_M) for end in ends)) for ends in (across, up))
        np.rot90(self.cover, side)[rows, columns] = self._parcel(material, colour, side % 2)

    def paint_shape(self, outline: Array, material: Material, colour: Colour) -> None:
        cells = ((outline + EDGE_M) / COVER_CELL_M).astype(np.int32)
        cv2.fillPoly(self.cover, [cells], [self._parcel(material, colour, 0)])

    def on_ground(self, side: int, places: ArrayLike) -> Array:
        turned = np.asarray(places)[..., :2] @ [1, 1j] * 1j**side
        xy = self.land.from_plan(np.stack([turned.real, turned.imag], axis=-1) + np.multiply(self.index, LOT_M))
        return np.concatenate([xy, self.land.height_m(xy)[..., None]], axis=-1)

    def stance(self, side: int, at: tuple[float, float], length_m: float, width_m: float) -> tuple[Array, complex]:
        """Where a level rectangle stands clear of the ground, and its direction, which is the road's."""
        corners = self.on_ground(side, rectangle(length_m, width_m, 0, at))
        along = complex(*(corners[1] + corners[2] - corners[0] - corners[3])[:2])
        return np.append(corners[:, :2].mean(axis=0), corners[:, 2].max()), along / abs(along)

    def plant(self, side: int, places: ArrayLike, kind: Kind, colour: Colour | None = None) -> None:
        """Trees at those of the places that have soil, and room for a crown."""
        places = np.reshape(places, (-1, 2))
        if not len(places):
            return
        soil = np.isin([parcel[3] for parcel in self.parcels], _SOIL)[np.rot90(self.cover, side)]
        room_m = COVER_CELL_M * cv2.distanceTransform(soil.astype(np.uint8), cv2.DIST_L2, 3)
        columns, rows = ((places + EDGE_M) / COVER_CELL_M).astype(int).clip(0, COVER_CELLS - 1).T
        places = places[room_m[rows, columns] > (0.4 if kind == "bush" else 1.2)]
        heights_m, spreads, usual = _TREES[kind]
        for foot in self.on_ground(side, places):
            height_m, turn = self.random.uniform(*heights_m), complex(np.exp(1j * self.random.uniform(0, 7)))
            radius_m, shape = height_m * self.random.uniform(*spreads), int(self.random.integers(SHAPES))
            if all(_gap_m(building, foot) > radius_m for building in self.buildings):
                leaves = colour or self.vary(usual, 0.11)
                self.trees.append(Tree(foot, kind, height_m, radius_m, leaves, shape, turn, self.away <= 1))

    def clear(self, spot: Array, reach_m: float) -> None:
        """Take away whatever stands within reach of a spot."""
        self.buildings = [building for building in self.buildings if _gap_m(building, spot) > reach_m]
        self.trees = [tree for tree in self.trees if math.dist(tree.foot[:2], spot) > tree.radius_m + reach_m]
        near = [np.linalg.norm(mesh.triangles[..., :2] - spot, axis=-1).min() < reach_m for mesh in self.furniture]
        self.furniture = [mesh for mesh, gone in zip(self.furniture, near, strict=True) if not gone]
        self.poles = [pole for pole in self.poles if math.dist(pole.foot[:2], spot) > reach_m]

    def _parcel(self, material: Material, colour: Colour, upright: int) -> int:
        self.parcels.append((*map(round, colour), material, upright))
        return len(self.parcels) - 1


def _gap_m(building: Building, point: Array) -> float:
    offset = complex(*(point[:2] - building.floor[:2])) / building.turn
    return max(abs(offset.real) - building.length_m / 2, abs(offset.imag) - building.width_m / 2)
