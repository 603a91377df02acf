"""Buildings: level boxes with windows and a door, under flat, gabled or hipped roofs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mission.sim.village.materials import Colour, Material
from mission.sim.village.mesh import Mesh, band, box, faces, joined, rectangle
from processing.arrays import Array

Roof = Literal["flat", "gabled", "hipped"]
STOREY_M = 2.8
_OVERHANG_M = 0.4
_PARAPET_M = 0.3
_FOOTING_M = 4.0
_BAY_M = 2.7
_FRAME, _GLASS, _DOOR, _STONE = (236, 234, 226), (38, 48, 60), (96, 58, 40), (138, 134, 126)


@dataclass(frozen=True, eq=False)
class Building:
    floor: Array
    """x, y and z of the middle of its floor."""
    turn: complex
    """The direction of its length and of any ridge. The door is in the wall to the right of that."""
    length_m: float
    width_m: float
    storeys: int
    roof: Roof
    rise_m: float
    """From the top of the walls to the ridge."""
    walls: tuple[Material, Colour]
    roofing: tuple[Material, Colour]

    @property
    def eaves_m(self) -> float:
        return self.storeys * STOREY_M + 0.3

    @property
    def footprint(self) -> Array:
        corners = rectangle(self.length_m, self.width_m, 0) @ [1, 1j, 0] * self.turn
        return self.floor[:2] + np.column_stack([corners.real, corners.imag])

    def mesh(self) -> Mesh:
        outline = rectangle(self.length_m, self.width_m, 0)
        parts = [
            faces(band(outline - [0, 0, _FOOTING_M], outline), Material.PLASTER, _STONE),
            faces(band(outline, self._ring(0, self.eaves_m)), *self.walls),
            *self._openings(outline),
            *(self._flat_roof() if self.roof == "flat" else self._pitched_roof()),
        ]
        return joined(parts).placed(self.floor, self.turn)

    def _ring(self, out_m: float, z: float) -> Array:
        return rectangle(self.length_m + 2 * out_m, self.width_m + 2 * out_m, z)

    def _flat_roof(self) -> Iterator[Mesh]:
        deck_m, inner = self.eaves_m - _PARAPET_M, self._ring(-0.3, self.eaves_m)
        yield faces(self._ring(-0.3, deck_m), *self.roofing)
        yield faces(
            [band(self._ring(0, self.eaves_m), inner), band(inner, self._ring(-0.3, deck_m))], Material.PLASTER, _FRAME
        )
        yield box(
            rectangle(1.3, 0.9, deck_m, (self.length_m / 4, self.width_m / 6)), 0.7, Material.SHEET, (190, 194, 196)
        )
        yield box(rectangle(1.0, 1.0, deck_m, (-self.length_m / 5, -self.width_m / 7)), 0.2, Material.GLAZING, _GLASS)

    def _pitched_roof(self) -> Iterator[Mesh]:
        top_m = self.eaves_m + self.rise_m
        eaves = self._ring(_OVERHANG_M, self.eaves_m - _OVERHANG_M * self.rise_m / (self.width_m / 2))
        ridge_m = self.length_m + (2 * _OVERHANG_M if self.roof == "gabled" else -self.width_m)
        slopes = band(eaves, rectangle(ridge_m, 0, top_m))
        yield faces(slopes[::2] if self.roof == "gabled" else slopes, *self.roofing)
        if self.roof == "gabled":
            yield faces(band(self._ring(0, self.eaves_m), rectangle(self.length_m, 0, top_m))[1::2, :3], *self.walls)
        if ridge_m:
            yield box(rectangle(ridge_m, 0.3, top_m - 0.1), 0.12, Material.PLASTER, np.multiply(self.roofing[1], 0.8))
            stack = rectangle(0.7, 0.55, self.eaves_m, (ridge_m / 4, self.width_m / 7))
            yield box(stack, self.rise_m + 0.4, Material.BRICK, (150, 84, 64))

    def _openings(self, outline: Array) -> Iterator[Mesh]:
        for side, (start, end) in enumerate(zip(outline, np.roll(outline, -1, axis=0), strict=True)):
            bays = int(np.linalg.norm(end - start) / _BAY_M)
            along = (end - start) / np.linalg.norm(end - start)
            sills = np.array(
                [
                    start + (end - start) * (bay + 0.5) / bays + [0, 0, storey * STOREY_M + 0.9]
                    for storey in range(self.storeys)
                    for bay in range(bays)
                ]
            )
            if side == 0:
                step, sills = sills[bays // 2] * [1, 1, 0], np.delete(sills, bays // 2, axis=0)
                yield faces(_panels(step, along, (-0.65, 0.65), (0, 2.25), 0.02), Material.PLASTER, _FRAME)
                yield faces(_panels(step, along, (-0.52, 0.52), (0, 2.12), 0.04), Material.SHEET, _DOOR)
            yield faces(_panels(sills, along, (-0.65, 0.65), (0, 1.35), 0.02), Material.PLASTER, _FRAME)
            for pane in ((-0.55, -0.04), (0.04, 0.55)):
                yield faces(_panels(sills, along, pane, (0.1, 1.25), 0.04), Material.GLAZING, _GLASS)


def _panels(at: Array, along: Array, across_m: tuple[float, float], up_m: tuple[float, float], proud_m: float) -> Array:
    """Upright rectangles that stand just clear of a wall."""
    (left, right), (bottom, top) = across_m, up_m
    corners = np.array([(left, bottom, proud_m), (right, bottom, proud_m), (right, top, proud_m), (left, top, proud_m)])
    return at[..., None, :] + corners @ np.array([along, (0, 0, 1), (along[1], -along[0], 0)])
