"""Where a picture is taken from: a pinhole, or straight down with parallel rays."""

import math
from dataclasses import dataclass, replace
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
    shift: tuple[float, float] = (0, 0)
    """Pixels right and down from its axis to the picture's middle."""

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

    @property
    def axis_px(self) -> Array:
        """The column and row that look straight ahead."""
        return np.array([self.width, self.height]) / 2 - self.shift

    def rays(self, pixels: Array | None = None) -> tuple[Array, Array]:
        """The origins and unit directions through columns and rows; or through the pixels' middles, row by row."""
        pixels = np.indices((self.height, self.width)).reshape(2, -1).T[:, ::-1] + 0.5 if pixels is None else pixels
        across = (pixels - self.axis_px) * self.pixel @ self.axes[:2]
        origins, ways = self.place + across * self.parallel, self.axes[2] + across * (not self.parallel)
        return origins, ways / np.linalg.norm(ways, axis=1, keepdims=True)

    def pixels(self, places: Array) -> tuple[Array, Array]:
        """Columns and rows; and metres ahead, which are negative behind it."""
        seen = (places - self.place) @ self.axes.T
        return seen[:, :2] / self.widths_m(seen[:, 2:].clip(1e-6)) + self.axis_px, seen[:, 2]

    def ranges_m(self, places: Array) -> Array:
        return (places - self.place) @ self.axes[2] if self.parallel else np.linalg.norm(places - self.place, axis=1)

    def widths_m(self, ranges_m: Array) -> Array:
        """Of its pixels, that far off."""
        return self.pixel * ranges_m ** (not self.parallel)

    def closer(self, corner: Array, side_px: float, count: int) -> "View":
        """Of a square of its picture, in `count` pixels each way."""
        right, down = ((corner + side_px / 2 - self.axis_px) * count / side_px).tolist()
        return replace(self, width=count, height=count, pixel=self.pixel * side_px / count, shift=(right, down))

    def projection(self, far_m: float = FAR_M) -> Array:
        """OpenGL's, from places less the view's own. The picture's top row comes first."""
        matrix, depth_m, halves = np.zeros((4, 4)), far_m - NEAR_M, np.array([[self.width], [self.height]]) / 2
        if self.parallel:
            matrix[2], matrix[3, 3] = (*self.axes[2] * 2 / far_m, -1), 1
        else:
            matrix[2] = *self.axes[2] * (far_m + NEAR_M) / depth_m, -2 * far_m * NEAR_M / depth_m
            matrix[3, :3] = self.axes[2]
        matrix[:2, :3] = self.axes[:2] / self.pixel / halves
        matrix[:2] -= np.outer(self.shift, matrix[3]) / halves
        return matrix
