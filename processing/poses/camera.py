"""Cameras, poses and the similarities that move them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from processing.arrays import Array
from processing.poses.lens import LENS_SIZE, project_all, unproject_all

_DOWNWARD_COSINE = 0.85


@dataclass(frozen=True)
class Camera:
    """A lens and the size of image that its numbers refer to. `processing.poses.lens` lists the numbers."""

    width: int
    height: int
    lens: tuple[float, ...]
    fisheye: bool = False

    @classmethod
    def ideal(cls, width: int, height: int, focal_px: float, fisheye: bool = False) -> "Camera":
        return cls(width, height, (focal_px, width / 2, height / 2) + (0.0,) * (LENS_SIZE - 3), fisheye)

    @property
    def focal_px(self) -> float:
        return self.lens[0]

    @property
    def size(self) -> Array:
        return np.array([self.width, self.height])

    @cached_property
    def outline_rays(self) -> Array:
        """Rays through the image's corners and the middles of its sides, clockwise from the top left."""
        outline = [(0, 0), (0.5, 0), (1, 0), (1, 0.5), (1, 1), (0.5, 1), (0, 1), (0, 0.5)]
        return self.rays(outline * self.size)

    @cached_property
    def min_cosine(self) -> float:
        return math.cos(min(math.acos(self.outline_rays[:, 2].min()) + 0.05, 1.55))

    def resized(self, width: int, height: int) -> "Camera":
        """The same lens, in pixels of the photo at another size."""
        focal, x, y, *distortion = self.lens
        across, down = width / self.width, height / self.height
        scale = across if width >= height else down
        return Camera(width, height, (focal * scale, x * across, y * down, *distortion), self.fisheye)

    def project(self, points: ArrayLike) -> Array:
        """Pixels of points in the camera's frame, and NaN for those well outside its view."""
        points = np.ascontiguousarray(points, float)
        pixels = project_all(self.fisheye, np.array(self.lens), points.reshape(-1, 3), self.min_cosine)
        return pixels.reshape(*points.shape[:-1], 2)

    def rays(self, pixels: ArrayLike) -> Array:
        pixels = np.ascontiguousarray(pixels, float)
        return unproject_all(self.fisheye, np.array(self.lens), pixels.reshape(-1, 2)).reshape(*pixels.shape[:-1], 3)

    def contains(self, pixels: Array) -> Array:
        x, y = pixels[..., 0], pixels[..., 1]
        return (x >= 0) & (y >= 0) & (x <= self.width) & (y <= self.height)


@dataclass(frozen=True, eq=False)
class Pose:
    """`rotation` is camera_from_site, with camera axes x right, y down, z along the view; `centre` is in the site."""

    rotation: Array
    centre: Array

    @property
    def looks_down(self) -> bool:
        return bool(-self.rotation[2, 2] > _DOWNWARD_COSINE)

    def to_camera(self, points: Array) -> Array:
        return (points - self.centre) @ self.rotation.T

    def to_site(self, points: Array) -> Array:
        return points @ self.rotation + self.centre


@dataclass(frozen=True, eq=False)
class Similarity:
    """x becomes scale * rotation @ x + shift."""

    scale: float
    rotation: Array
    shift: Array

    @classmethod
    def taking(cls, source: Pose, target: Pose, scale: float) -> "Similarity":
        rotation = target.rotation.T @ source.rotation
        return cls(scale, rotation, target.centre - scale * rotation @ source.centre)

    def points(self, points: Array) -> Array:
        return self.scale * points @ self.rotation.T + self.shift

    def pose(self, pose: Pose) -> Pose:
        return Pose(pose.rotation @ self.rotation.T, self.points(pose.centre))
