"""The objects' shapes and their heat. Each stands at the origin, with x to its right and y ahead.

They are plain builds of usual sizes, and the watts are round guesses: they give a running engine's bonnet some 30 K
over the air, and its exhaust some 200.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from processing.arrays import Array

_CELL_M, _SIDES = 0.35, 12
_TONGUE_M = 0.08, 0.1, 0.11, 0.105, 0.09, 0.075, 0.055, 0.03, 0
Point = Sequence[float]


class Shape(NamedTuple):
    vertices: Array
    normals: Array
    faces: Array
    materials: Array
    """A name for each vertex."""
    heat: Array
    """W/m2 from within."""
    burning_k: Array
    """0 where it does not burn."""


def _sheet(places: Array, normals: Array, material: str, heat: float = 0, burning_k: Array | float = 0) -> Shape:
    """From a grid of places."""
    numbers = np.arange(places.size // 3).reshape(places.shape[:2])
    a, b, c, d = numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, 1:], numbers[1:, :-1]
    faces = np.concatenate([np.stack([a, b, c], -1), np.stack([a, c, d], -1)]).reshape(-1, 3)
    ones, normals = np.ones(numbers.shape), normals / np.linalg.norm(normals, axis=-1, keepdims=True) + 0 * places
    facts = np.full(numbers.size, material), (heat * ones).ravel(), (burning_k * ones).ravel()
    return Shape(places.reshape(-1, 3), normals.reshape(-1, 3), faces, *facts)


def _block(
    low: Point, high: Point, material: str, heat: float = 0, inset: Point = (0, 0), top: str = ""
) -> list[Shape]:
    """A box, whose top is narrower by `inset` on each side."""
    corners = np.where(np.indices((2, 2, 2)).transpose(1, 2, 3, 0), high, low).astype(float)
    corners[:, :, 1, :2] += np.indices((2, 2)).transpose(1, 2, 0) * -2 * np.array(inset) + inset
    sheets = []
    for axis, side in np.ndindex(3, 2):
        (a, b), (c, d) = corners.take(side, axis)
        v, u = (np.linspace(0, 1, 2 + int(np.linalg.norm(each - a) / _CELL_M)) for each in (c, b))
        u, v = u[None, :, None], v[:, None, None]
        places, normal = (1 - v) * (a + u * (b - a)) + v * (c + u * (d - c)), np.cross(d - a, c - b)
        if normal.any():
            normal *= np.sign(normal @ (places.mean(axis=(0, 1)) - corners.mean(axis=(0, 1, 2))))
            sheets.append(_sheet(places, normal, top if top and (axis, side) == (2, 1) else material, heat))
    return sheets


def _round(
    start: Point, end: Point, radii_m: Point, material: str, heat: float = 0, burning_k: Point = (0,)
) -> list[Shape]:
    """About an axis, with its radii and its kelvin at even steps along that, and closed at both ends."""
    along, turns = np.subtract(end, start), np.linspace(0, 2 * np.pi, _SIDES + 1)[:, None]
    first, second = np.linalg.svd(along[None])[2][1:]
    out, steps = np.cos(turns) * first + np.sin(turns) * second, np.linspace(0, 1, len(radii_m))
    rings = start + steps[:, None, None] * along + np.array(radii_m)[:, None, None] * out
    normals = out - np.gradient(radii_m, steps)[:, None, None] * along / (along @ along)
    kelvins = np.interp(steps, np.linspace(0, 1, len(burning_k)), burning_k)[:, None]
    ends = [
        _sheet(np.array([rings[at], 0 * out + middle]), along * way, material, heat, kelvins[at])
        for at, middle, way in ((0, start, -1), (-1, end, 1))
        if radii_m[at]
    ]
    return [_sheet(rings, normals, material, heat, kelvins), *ends]


def _joined(parts: Sequence[Shape], spots: Sequence[tuple[Point, float, float]] = ()) -> Shape:
    """Each spot of heat has a middle, a radius and its W/m2."""
    firsts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    moved = (part._replace(faces=part.faces + first) for part, first in zip(parts, firsts, strict=False))
    shape = Shape(*map(np.concatenate, zip(*moved, strict=True)))
    for middle, radius_m, heat in spots:
        shape.heat[:] += heat * np.exp(-((shape.vertices - middle) ** 2).sum(axis=1) / radius_m**2)
    return shape


def _vehicle(on: bool, moving: bool) -> Shape:
    wheels = [
        _round((0.68 * side, ahead, 0.4), (0.97 * side, ahead, 0.4), (0.4, 0.4), "rubber", 900 * moving)
        for side in (-1, 1)
        for ahead in (-1.5, 1.55)
    ]
    parts = [
        *_block((-0.9, -2.5, 0.5), (0.9, 2.5, 1.15), "paint_olive"),
        *_block((-0.88, -0.45, 1.15), (0.88, 1.25, 1.8), "paint_black", 40 * on, (0.1, 0.25), "paint_olive"),
        *_block((-0.88, -2.45, 1.15), (0.88, -0.55, 2.0), "canvas", inset=(0.1, 0)),
        *_block((-0.5, 2.5, 0.65), (0.5, 2.53, 1.05), "paint_black", 700 * on),
        *_round((0.45, 1.2, 0.42), (0.45, -2.6, 0.42), (0.04,) * 6, "steel", 8000 * on),
        *(part for wheel in wheels for part in wheel),
    ]
    return _joined(parts, [((0, 1.9, 0.85), 0.85, 1100 * on * (1 + moving))])


def _generator(on: bool) -> Shape:
    parts = [
        *_block((-0.4, -0.7, 0.12), (0.4, 0.7, 0.95), "paint_olive", 150 * on),
        *_block((-0.3, 0.7, 0.3), (0.3, 0.72, 0.8), "paint_black", 1200 * on),
        *_round((0.2, -0.4, 0.95), (0.2, -0.4, 1.35), (0.06, 0.06, 0.03), "steel", 9000 * on),
        *(part for x in (-0.35, 0.25) for part in _block((x, -0.7, 0), (x + 0.1, 0.7, 0.12), "steel")),
    ]
    return _joined(parts, [((0, -0.25, 0.7), 0.55, 900 * on)])


def _tent(on: bool) -> Shape:
    walls = _block((-2, -2.5, 0), (2, 2.5, 1.3), "canvas", 90 * on)
    return _joined([*walls, *_block((-2, -2.5, 1.3), (2, 2.5, 2.6), "canvas", 170 * on, (2, 0))])


def _fire(on: bool) -> Shape:
    ways = [np.array([np.cos(turn), np.sin(turn), 0]) for turn in np.arange(5) * 2 * np.pi / 5]
    parts = _round((0, 0, -0.03), (0, 0, 0.04), (0.75, 0.55, 0.3), "soil_dark", 2500 * on)
    for way in ways:
        parts += _round(0.55 * way + (0, 0, 0.08), 0.1 * way + (0, 0, 0.22), (0.05, 0.05), "wood", 3000 * on)
    if on:
        parts += _round((0, 0, 0.04), (0, 0, 0.12), (0.3, 0.2), "paint_black", burning_k=(850, 1000))
        for way, top_m in zip([0 * ways[0], *ways[:4]], (0.95, 0.55, 0.7, 0.5, 0.6), strict=True):
            base, tip = 0.14 * way + (0, 0, 0.12), 0.1 * way + (0, 0, top_m)
            parts += _round(base, tip, _TONGUE_M, "flame", burning_k=(1300, 1250, 1050))
    return _joined(parts)


def _mast(on: bool, height_m: float, heat: float) -> Shape:
    """Its head stands behind the light, which is at that height over the origin."""
    head = _block((-0.1, -0.1, height_m - 0.07), (0.1, -0.02, height_m + 0.07), "paint_black", heat * on)
    return _joined([*head, *_round((0, -0.16, 0), (0, -0.16, height_m + 0.07), (0.03, 0.025), "steel")])


@cache
def shape_of(kind: str, on: bool, moving: bool, height_m: float) -> Shape | None:
    """Dust has none."""
    if kind == "vehicle":
        return _vehicle(on or moving, moving)
    if kind in ("beacon", "lamp"):
        return _mast(on, height_m, 1500 if kind == "beacon" else 600)
    if kind == "smoke":
        return _joined(_round((0, 0, 0), (0, 0, 0.3), (0.12, 0.12), "paint_olive", 4000 * on))
    return {"generator": _generator, "tent": _tent, "fire": _fire}[kind](on) if kind != "dust" else None
