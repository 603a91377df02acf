"""Where a picture is taken from: a pinhole, or straight down with parallel rays."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from processing.arrays import Array

NEAR_M, FAR_M = 0.2, 20_000.0


@dataclass(frozen=True)
class View:
    place: tuple[float, float, float]
    heading_deg: float
    """From grid north."""
    pitch_deg: float
    """0 is level, and -90 straight down."""
    width: int
    height: int
    pixel: float
    """A pixel's width: in metres if the rays are parallel, or else at a metre's distance."""
    parallel: bool = False

    @classmethod
    def through_lens(
        cls, place: Array, heading_deg: float, pitch_deg: float, field_deg: float, width: int, height: int
    ) -> "View":
        """`field_deg` is across the picture."""
        x, y, z = map(float, place)
        return cls((x, y, z), heading_deg, pitch_deg, width, height, 2 * math.tan(math.radians(field_deg) / 2) / width)

    @cached_property
    def axes(self) -> Array:
        """Right, down and ahead."""
        heading, pitch = math.radians(self.heading_deg), math.radians(self.pitch_deg)
        right = np.array([math.cos(heading), -math.sin(heading), 0])
        ahead = np.array([math.sin(heading) * math.cos(pitch), math.cos(heading) * math.cos(pitch), math.sin(pitch)])
        return np.array([right, np.cross(ahead, right), ahead])

    def rays(self) -> tuple[Array, Array]:
        """The origins and unit directions of the pixels' middles, row by row."""
        rows, columns = np.indices((self.height, self.width)).reshape(2, -1) + 0.5
        across = np.column_stack([columns - self.width / 2, rows - self.height / 2]) * self.pixel @ self.axes[:2]
        origins, ways = self.place + across * self.parallel, self.axes[2] + across * (not self.parallel)
        return origins, ways / np.linalg.norm(ways, axis=1, keepdims=True)

    def projection(self, far_m: float = FAR_M) -> Array:
        """OpenGL's, from places less the view's own. The picture's top row comes first."""
        matrix, depth_m = np.zeros((4, 4)), far_m - NEAR_M
        matrix[:2, :3] = self.axes[:2] * 2 / self.pixel / np.array([[self.width], [self.height]])
        if self.parallel:
            matrix[2], matrix[3, 3] = (*self.axes[2] * 2 / far_m, -1), 1
        else:
            matrix[2], matrix[3, :3] = (
                (*self.axes[2] * (far_m + NEAR_M) / depth_m, -2 * far_m * NEAR_M / depth_m),
                self.axes[2],
            )
        return matrix
