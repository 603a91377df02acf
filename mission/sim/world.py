"""Seeded ground: hills, fields, stones and straight roads, with the true height and colour of every spot.

Positions are metres east and north of the world's middle; heights are metres above the EGM96 geoid.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from processing.arrays import Array
from processing.render.heightfield import first_hits

_HEIGHT_CELL_M = 0.5
_COLOUR_CELL_M = 0.2
_GRAIN_PX = 1024
_GRAIN_CELLS_M = (0.131, 0.037)
"""Two tilings of fine detail, whose periods do not divide, so that no patch of ground repeats."""
_COVERS = np.array([(84, 122, 58), (150, 140, 84), (128, 98, 70), (62, 98, 52)], np.float32)
_ASPHALT, _PAINT = (105, 105, 110), (235, 235, 225)


@dataclass(frozen=True)
class World:
    seed: int = 0
    side_m: float = 300.0
    relief_m: float = 2.0
    """The standard deviation of the hills."""
    base_m: float = 120.0

    def height_m(self, xy: Array) -> Array:
        cells = (np.asarray(xy) + self.side_m / 2) / _HEIGHT_CELL_M
        return map_coordinates(self._heights, [cells[..., 1], cells[..., 0]], order=1, mode="nearest")

    def cast(self, eye: Array, rays: Array) -> Array:
        """The x and y at which rays meet the ground; NaN for sky."""
        per_metre = np.array([1 / _HEIGHT_CELL_M, 1 / _HEIGHT_CELL_M, 1])
        start = (eye + np.array([self.side_m / 2, self.side_m / 2, 0])) * per_metre
        return eye[:2] + first_hits(self._heights, start, rays * per_metre)[..., None] * rays[..., :2]

    def colour(self, xy: Array) -> Array:
        """RGB from 0 to 255, for an image of positions."""
        xy = xy.astype(np.float32)
        grain = sum(_look_up(self._grain, xy / cell_m, cv2.BORDER_WRAP) for cell_m in _GRAIN_CELLS_M)
        return _look_up(self._colours, (xy + self.side_m / 2) / _COLOUR_CELL_M, cv2.BORDER_REFLECT) * (
            1 + 0.11 * np.atleast_3d(grain)
        )

    @cached_property
    def _heights(self) -> Array:
        random, cells = np.random.default_rng([self.seed, 1]), int(self.side_m / _HEIGHT_CELL_M) + 1
        hills = sum(
            weight * _noise(random, cells, wave_m / _HEIGHT_CELL_M)
            for wave_m, weight in ((45, 1), (15, 0.25), (5, 0.04))
        )
        return self.base_m + self.relief_m * np.asarray(hills, float)

    @cached_property
    def _colours(self) -> Array:
        random, cells = np.random.default_rng([self.seed, 2]), int(self.side_m / _COLOUR_CELL_M)
        colours = _COVERS[np.argmax([_noise(random, cells, 25 / _COLOUR_CELL_M) for _ in _COVERS], axis=0)]
        for _ in range(int(self.side_m**2 / 25)):
            shade = random.uniform(40, 190) * random.uniform(0.85, 1.15, 3)
            axes = random.integers(1, 5, 2).tolist()
            cv2.ellipse(
                colours,
                random.integers(cells, size=2).tolist(),
                axes,
                random.uniform(0, 180),
                0,
                360,
                shade.tolist(),
                -1,
            )
        for angle in random.uniform(0, np.pi / 3, 3) + np.arange(3) * np.pi / 3:
            middle, along = cells * random.uniform(0.4, 0.6, 2), cells * np.array([np.cos(angle), np.sin(angle)])
            ends = (middle - along).astype(int).tolist(), (middle + along).astype(int).tolist()
            cv2.line(colours, *ends, _ASPHALT, int(5 / _COLOUR_CELL_M))
            cv2.line(colours, *ends, _PAINT, 1)
        mottle = sum(_noise(random, cells, wave_m / _COLOUR_CELL_M) for wave_m in (6, 2, 0.7))
        return cv2.GaussianBlur(colours, (0, 0), 0.7) * (1 + 0.06 * np.atleast_3d(mottle))

    @cached_property
    def _grain(self) -> Array:
        random = np.random.default_rng([self.seed, 3])
        return _noise(random, _GRAIN_PX, 2) * np.float32(0.7) + _noise(random, _GRAIN_PX, 4) * np.float32(0.7)


def _noise(random: np.random.Generator, cells: int, wave_cells: float) -> Array:
    knots = random.standard_normal((int(cells / wave_cells) + 2,) * 2, np.float32)
    return cv2.resize(knots, (cells, cells), interpolation=cv2.INTER_CUBIC)


def _look_up(image: Array, cells: Array, border: int) -> Array:
    return cv2.remap(image, cells[..., 0], cells[..., 1], cv2.INTER_LINEAR, borderMode=border)
