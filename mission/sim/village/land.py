"""The lie of the land, which has no edge: hills, ponds, and the plan that roads and fields are laid out on.

On the plan, everything is a rectangle within a square lot. A turn and two gentle shears bend the plan onto the ground.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d, map_coordinates

from processing.arrays import Array

LOT_M = 96.0
LATTICE_M = 4.0
"""The ground is flat triangles between points this far apart on the plan."""
BEND_STEP_M = 2.0
BEND_STEPS = 4096
_HILLS = ((431.0, 9.0), (113.0, 6.0), (37.0, 0.9))
"""Each layer's distance between knots, and their standard deviation. No distance divides another."""
_KNOTS = 251
_RELIEF_M = ((300.0, 1500.0), (6.5, 12.0))
"""How far the hills may rise or fall from the launch spot, by distance from it."""
_VILLAGE_POND = (19.0, -19.0, 10.0)
_POND_SHARE = 0.04
_SHORE_M, _BANK_M = 6.0, 13.0
_STEEPEST_POND = 0.15


@dataclass(frozen=True, eq=False)
class Land:
    seed: int
    base_m: float
    ground: Callable[[Array], Array] | None
    launch: Array

    @cached_property
    def turn(self) -> complex:
        return complex(np.exp(1j * np.random.default_rng([self.seed, 10]).uniform(0.15, 0.6)))

    @cached_property
    def bends(self) -> Array:
        """Two tables that wrap round: the shear along each axis of the plan, by distance along the other."""
        noise = np.random.default_rng([self.seed, 11]).standard_normal((2, BEND_STEPS))
        bends = gaussian_filter1d(noise, 55 / BEND_STEP_M, mode="wrap")
        return 9 * (bends - bends[:, :1]) / bends.std()

    def to_plan(self, xy: ArrayLike) -> Array:
        turned = (np.asarray(xy, float)[..., :2] @ [1, 1j]) / self.turn
        u = turned.real + self._bend(0, turned.imag)
        return np.stack([u, turned.imag + self._bend(1, u)], axis=-1)

    def from_plan(self, uv: ArrayLike) -> Array:
        u, v = np.moveaxis(np.asarray(uv, float), -1, 0)
        y = v - self._bend(1, u)
        xy = (u - self._bend(0, y) + 1j * y) * self.turn
        return np.stack([xy.real, xy.imag], axis=-1)

    def height_m(self, xy: ArrayLike) -> Array:
        cells = self.to_plan(xy) / LATTICE_M
        corner = np.floor(cells)
        part = cells - corner
        more, less = part.max(axis=-1), part.min(axis=-1)
        beside = corner + np.where(part[..., :1] > part[..., 1:], [1, 0], [0, 1])
        corners = np.stack([corner, beside, corner + 1]) @ [1, 1j]
        distinct, which = np.unique(corners, return_inverse=True)
        first, second, third = self.points(np.column_stack([distinct.real, distinct.imag]) * LATTICE_M)[which, 2]
        return (1 - more) * first + (more - less) * second + less * third

    def points(self, uv: Array) -> Array:
        """x, y and z of points of the lattice."""
        xy, (centres, radii_m) = self.from_plan(uv), self.ponds(np.round(uv / LOT_M).astype(int))
        heights = self._hills(xy)
        bank = (np.linalg.norm(uv - centres, axis=-1) - radii_m - _SHORE_M) / _BANK_M
        if (wet := bank < 1).any():
            level = self._hills(self.from_plan(centres[wet])) - 0.8
            heights[wet] += (level - heights[wet]) * (1 + np.cos(np.pi * bank[wet].clip(0))) / 2
        return np.concatenate([xy, heights[..., None]], axis=-1)

    def ponds(self, lots: Array) -> tuple[Array, Array]:
        """The middle of each lot's pond on the plan, and a radius that the water keeps within; NaN if it has none."""
        chance = self._chances[lots[..., 0] % _KNOTS, lots[..., 1] % _KNOTS] / _POND_SHARE
        away = np.abs(lots).max(axis=-1)
        radii_m = np.where((chance < 1) & (away > 1), 16 + 13 * chance, np.nan)
        centres = np.where(away[..., None] == 0, _VILLAGE_POND[:2], lots * LOT_M)
        radii_m = np.where(away == 0, _VILLAGE_POND[2], radii_m)
        radii_m[np.linalg.norm(centres - self.to_plan(self.launch), axis=-1) < radii_m + _SHORE_M] = np.nan
        if self.ground and (wet := np.isfinite(radii_m)).any():  # Levelling a hillside would falsify the given ground.
            reach_m = radii_m[wet] + _SHORE_M
            rim = centres[wet] + np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (0, 0)])[:, None] * reach_m[:, None]
            steep = np.ptp(self._hills(self.from_plan(rim)), axis=0) > _STEEPEST_POND * reach_m
            radii_m[wet] = np.where(steep, np.nan, radii_m[wet])
        return centres, radii_m

    def _bend(self, axis: int, along_m: Array) -> Array:
        steps = np.floor(along_m / BEND_STEP_M).astype(int)
        before, after = self.bends[axis, steps % BEND_STEPS], self.bends[axis, (steps + 1) % BEND_STEPS]
        return before + (along_m / BEND_STEP_M - steps) * (after - before)

    def _hills(self, xy: Array) -> Array:
        flat = xy.reshape(-1, 2)
        if self.ground:
            return np.array(self.ground(flat), float).reshape(xy.shape[:-1])
        rise_m = self._waves(flat) - self._waves(self.launch[None])
        limit_m = np.interp(np.linalg.norm(flat - self.launch, axis=1), *_RELIEF_M)
        return (self.base_m + limit_m * np.tanh(rise_m / limit_m)).reshape(xy.shape[:-1])

    def _waves(self, xy: Array) -> Array:
        layers = [
            height_m * map_coordinates(knots, xy.T / apart_m, mode="grid-wrap", prefilter=False)
            for knots, (apart_m, height_m) in zip(self._knots, _HILLS, strict=True)
        ]
        return np.sum(layers, axis=0)

    @cached_property
    def _knots(self) -> Array:
        return np.random.default_rng([self.seed, 12]).standard_normal((len(_HILLS), _KNOTS, _KNOTS))

    @cached_property
    def _chances(self) -> Array:
        return np.random.default_rng([self.seed, 13]).random((_KNOTS, _KNOTS))
