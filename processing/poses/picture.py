"""A solved photo with all that is known of how it was taken: what the finished model is built from."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from processing.arrays import Array, inlined, kernel
from processing.photos.pixels import fitted_size, read_pixels
from processing.poses.camera import Camera, Pose
from processing.poses.lens import project
from processing.surface.exposure import Exposure

Quality = Literal["standard", "high"]
_SETTLED_PX = 0.02


class Optics(NamedTuple):
    """A picture's geometry, in the form that kernels take. Unlike arrays, tuples stay in registers."""

    fisheye: bool
    lens: tuple[float, ...]
    width: float
    height: float
    min_cosine: float
    rotation: tuple[float, ...]
    """Row by row."""
    centre: tuple[float, ...]
    travel: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Picture:
    id: int
    name: str
    photo: Path
    camera: Camera
    """In pixels of the whole photo, unless `shrunk`."""
    pose: Pose
    """As the middle row was exposed."""
    ties: Array
    """Site points that it is known to see."""
    travel: Array = field(default_factory=lambda: np.zeros(3))
    """How far the camera moved, in the site, while a rolling shutter ran from the top row to the bottom one."""
    exposure: Exposure = field(default_factory=Exposure)

    @property
    def optics(self) -> Optics:
        camera, arrays = self.camera, (self.camera.lens, self.pose.rotation, self.pose.centre, self.travel)
        lens, *placing = (tuple(np.ravel(each).astype(float).tolist()) for each in arrays)
        return Optics(camera.fisheye, lens, float(camera.width), float(camera.height), camera.min_cosine, *placing)

    @property
    def gsd_m(self) -> float:
        """The usual size of its pixel on what it sees."""
        return float(np.median(self.pose.to_camera(self.ties)[:, 2])) / self.camera.focal_px

    @property
    def height_m(self) -> float:
        """Above what it sees."""
        return max(1.0, float(self.pose.centre[2] - np.median(self.ties[:, 2])))

    def shrunk(self, long_side_px: int) -> "Picture":
        size = fitted_size(self.camera.width, self.camera.height, long_side_px)
        return replace(self, camera=self.camera.resized(*size))

    def pixels(self, mode: str = "RGB") -> Array:
        """At the size of `camera`."""
        return read_pixels(self.photo, max(self.camera.width, self.camera.height), mode)

    def project(self, points: Array) -> Array:
        """The pixels of site points, and NaN for those well outside the view."""
        flat = np.ascontiguousarray(points, float).reshape(-1, 3)
        return _sight_all(self.optics, flat).reshape(*points.shape[:-1], 2)

    def rays(self, pixels: Array) -> tuple[Array, Array]:
        """Where in the site each pixel's ray starts, and its unit direction."""
        lateness = pixels[..., 1:] / self.camera.height - 0.5
        return self.pose.centre + lateness * self.travel, self.camera.rays(pixels) @ self.pose.rotation


@inlined
def sight(optics: Optics, east: float, north: float, up: float, lateness: float = 0.0) -> tuple[float, float, float]:
    """A site point's pixel, or NaN, and its distance.

    The row sets where the camera was, so it takes passes. A guess at its `lateness`, from -0.5 to 0.5, saves some.
    """
    r, centre, travel = optics.rotation, optics.centre, optics.travel
    reach = optics.lens[0] * (abs(travel[0]) + abs(travel[1]) + abs(travel[2]))
    u = v = distance = 0.0
    for _ in range(3):
        a = east - centre[0] - lateness * travel[0]
        b = north - centre[1] - lateness * travel[1]
        c = up - centre[2] - lateness * travel[2]
        x, y, z = r[0] * a + r[1] * b + r[2] * c, r[3] * a + r[4] * b + r[5] * c, r[6] * a + r[7] * b + r[8] * c
        distance = math.sqrt(x * x + y * y + z * z)
        if z <= optics.min_cosine * distance:
            return np.nan, np.nan, distance
        u, v = project(optics.fisheye, optics.lens, x, y, z)  # type: ignore[arg-type]
        guessed, lateness = lateness, v / optics.height - 0.5
        if abs(lateness - guessed) * reach <= _SETTLED_PX * z:
            break
    return u, v, distance


@kernel
def _sight_all(optics: Optics, points: Array) -> Array:
    pixels = np.empty((len(points), 2))
    for i in range(len(points)):
        pixels[i, 0], pixels[i, 1], _ = sight(optics, points[i, 0], points[i, 1], points[i, 2])
    return pixels
