"""Points, and where the pictures see them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from processing.arrays import Array


@dataclass(frozen=True, eq=False)
class Ties:
    """One row per sighting, sorted by point. A view is an index into a list of pictures."""

    points: Array
    point_of: Array
    views: Array
    pixels: Array
    sigmas_px: Array

    @classmethod
    def joined(cls, parts: Sequence["Ties"]) -> "Ties":
        firsts = np.cumsum([0, *(len(part.points) for part in parts)])
        return cls(
            np.concatenate([part.points for part in parts]),
            np.concatenate([part.point_of + first for part, first in zip(parts, firsts, strict=False)]),
            *(np.concatenate([getattr(part, name) for part in parts]) for name in ("views", "pixels", "sigmas_px")),
        )

    @property
    def starts(self) -> Array:
        return np.searchsorted(self.point_of, np.arange(len(self.points) + 1))

    @property
    def lengths(self) -> Array:
        """How many sightings each point has."""
        return np.bincount(self.point_of, minlength=len(self.points))

    def only(self, rows: Array) -> "Ties":
        """Keep the marked sightings, and the points that still have two."""
        alive = np.bincount(self.point_of[rows], minlength=len(self.points)) >= 2
        rows = rows & alive[self.point_of]
        point_of = (np.cumsum(alive) - 1)[self.point_of[rows]]
        return Ties(self.points[alive], point_of, self.views[rows], self.pixels[rows], self.sigmas_px[rows])
