"""A picture's ranges, on a lattice of nodes that are the pixels of a shrunk copy of it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from processing.arrays import Array, inlined
from processing.files import whole_file
from processing.poses.picture import Picture

NODE = np.dtype([("range", np.float32), ("doubt", np.float32), ("facing", np.uint8), ("colour", np.uint8, 3)])
"""Metres along the ray, or NaN; the likely error as a share of that; 255 for a surface square to the ray; and RGB."""
_ONE_SURFACE = 4.0
"""Neighbouring nodes lie on one surface if their ranges differ by less than so many times the gap between them."""


@dataclass(frozen=True, eq=False)
class DepthMap:
    picture: Picture
    """Shrunk to one pixel a node."""
    path: Path

    def save(self, nodes: Array) -> None:
        with whole_file(self.path) as stream:
            np.save(stream, nodes)

    def nodes(self) -> Array:
        """Mapped, so that only the part that is used is read."""
        return np.asarray(np.load(self.path, mmap_mode="r"))


def lattice(picture: Picture, extra: int = 0) -> tuple[Array, Array]:
    """Where the rays of each row of pixels start, and the direction of each. `extra` rows and columns follow."""
    columns, rows = (np.arange(count + extra) + 0.5 for count in picture.camera.size)
    origins, rays = picture.rays(np.stack(np.meshgrid(columns, rows), axis=-1))
    return np.ascontiguousarray(origins[:, 0]), rays.astype(np.float32)


@inlined
def range_at(nodes: Array, focal_px: float, u: float, v: float) -> float:
    """Between nodes that lie on one surface, else at the nearest. The pixel must be inside the map."""
    nearest = nodes[int(v), int(u)]["range"]
    left, top = min(max(int(u - 0.5), 0), nodes.shape[1] - 2), min(max(int(v - 0.5), 0), nodes.shape[0] - 2)
    a, b = nodes[top, left]["range"], nodes[top, left + 1]["range"]
    c, d = nodes[top + 1, left]["range"], nodes[top + 1, left + 1]["range"]
    if not abs(a - d) + abs(b - c) < 2 * _ONE_SURFACE * nearest / focal_px:
        return nearest
    upper, lower = a + (u - 0.5 - left) * (b - a), c + (u - 0.5 - left) * (d - c)
    return upper + (v - 0.5 - top) * (lower - upper)
