"""Small objects are drawn apart, finely, and filtered into the frame: so they keep their intensity wherever they fall.

The filter is a tent, which keeps the sum, and also lets the middle of the light move smoothly from pixel to pixel.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from processing.arrays import Array
from processing.infrared.moment import Frame
from processing.infrared.props.body import Body
from processing.infrared.view import NEAR_M, View

SMALL_PX = 64
"""A flagged object whose box is wider is drawn with the scene."""
_SHADING_PX = 4
"""A narrower one casts no shadow, for that would fall between the scene's pixels and flicker."""


@dataclass(frozen=True, eq=False)
class Sprite:
    """The square of a view that holds a small body."""

    body: Body
    corner: Array
    side_px: float
    range_m: float

    @property
    def shades(self) -> bool:
        return self.side_px > _SHADING_PX

    def blend(self, frame: Frame, fine: Frame, cover: Array) -> None:
        """`fine` is a picture of the square, whose radiances are already multiplied by `cover`."""
        edges = self.corner[::-1, None] + np.linspace(0, self.side_px, len(cover) + 1)
        rows, columns = (
            np.arange(max(0, int(each[0] - 1)), min(side, int(each[-1] + 2)))
            for each, side in zip(edges, frame.kinds.shape, strict=True)
        )
        down, across = _tents(rows, edges[0]), _tents(columns, edges[1])
        at, covered = np.ix_(rows, columns), down @ cover @ across.T
        for whole, part in zip(frame.radiances, fine.radiances, strict=True):
            whole[at] = whole[at] * (1 - covered) + down @ part @ across.T
        # A tap reads whatever is at the pixel's middle.
        nearest = np.ix_(down.argmax(axis=1), across.argmax(axis=1))
        mostly = (covered > 0.3) & (cover[nearest] > 0.5) & (fine.kinds[nearest] >= 0)
        for whole, part in zip(frame[1:], fine[1:], strict=True):
            whole[at] = np.where(mostly, part[nearest], whole[at])


def _tents(pixels: Array, edges: Array) -> Array:
    """The area of each pixel's tent over each cell."""
    offsets = (edges - pixels[:, None] - 0.5).clip(-1, 1)
    return np.diff(offsets - offsets * np.abs(offsets) / 2)


def sprites_of(bodies: Iterable[Body], view: View) -> list[Sprite]:
    """The furthest first."""
    found = []
    for body in (each for each in bodies if each.flagged):
        pixels, depths_m = view.pixels(body.vertices)
        low, high = pixels.min(axis=0), pixels.max(axis=0)
        side_px, shown = (
            1.04 * float((high - low).max()),
            (high > -1).all() and (low - 1 < (view.width, view.height)).all(),
        )
        if shown and depths_m.min() > NEAR_M and side_px < SMALL_PX:
            found.append(Sprite(body, (low + high - side_px) / 2, side_px, float(depths_m.mean())))
    return sorted(found, key=lambda each: -each.range_m)


def add_points(radiances: Array, pixels: Array, values: Array, where: Array | None = None) -> None:
    """`values` are each point's radiances if it filled one pixel. They go only to the pixels of `where`."""
    first, shares = np.divmod(pixels - 0.5, 1)
    for step in np.indices((2, 2)).reshape(2, -1).T:
        on = np.flatnonzero(((first + step >= 0) & (first + step < radiances.shape[:0:-1])).all(axis=1))
        columns, rows = (first[on] + step).astype(int).T
        weights = np.where(step, shares[on], 1 - shares[on]).prod(axis=1) * (
            1 if where is None else where[rows, columns]
        )
        np.add.at(radiances.transpose(1, 2, 0), (rows, columns), values[on] * weights[:, None])
