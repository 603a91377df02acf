"""The voxels of a block. Rows run south and columns east, as in a raster, and level 0 is at height 0."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np

from processing.arrays import Array
from processing.surface.grid import BLOCK_PX, Block

SIDE = 256
"""Voxels along a block."""
_Value = TypeVar("_Value")


def block_of(voxel_m: float, row: int, column: int) -> Block:
    return Block(voxel_m * SIDE / BLOCK_PX, row, column)


def voxel_of(block: Block) -> float:
    return block.side_m / SIDE


def to_voxels(points: Array, voxel_m: float) -> Array:
    """Site points as a row, column and level of the whole site. A voxel's middle lies at halves."""
    return points[..., [1, 0, 2]] / np.array([-voxel_m, voxel_m, voxel_m])


def to_site(places: Array, voxel_m: float) -> Array:
    return places[..., [1, 0, 2]] * np.array([voxel_m, -voxel_m, voxel_m])


def corner(block: Block) -> Array:
    return np.array([block.row * SIDE, block.column * SIDE, 0])


def around(block: Block, values: Mapping[Block, _Value]) -> dict[Block, _Value]:
    """Those of the block and its eight neighbours."""
    steps = (-1, 0, 1)
    near = (Block(block.pixel_m, block.row + down, block.column + right) for down in steps for right in steps)
    return {each: values[each] for each in near if each in values}


def overlaps(
    block: Block, margin: int, near: Mapping[Block, _Value]
) -> Iterator[tuple[_Value, tuple[slice, ...], tuple[slice, ...]]]:
    """For each of `around`: its value, the part of it that lies in the block or its margin, and where that is."""
    for other, value in near.items():
        shifts = (corner(other) - corner(block))[:2] + margin
        source = tuple(slice(max(0, -shift), min(SIDE, SIDE + 2 * margin - shift)) for shift in shifts)
        target = tuple(slice(part.start + shift, part.stop + shift) for part, shift in zip(source, shifts, strict=True))
        yield value, source, target
