"""A photo as a source of colour for the map, and how well it shows each spot of ground."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from processing.arrays import Array, kernel
from processing.depth.stereo import View
from processing.poses.lens import project
from processing.surface.exposure import Exposure

ORTHO_SIDE_PX = 2000
"""The live orthophoto is drawn from photos of this long side: half of a 12 MP photo's."""
TONE_SIDE_PX = 100
CONTENDER = 0.6
"""Photos with this share of the best one's quality at a spot have a say in its brightness."""
_EDGE_FADE = 0.1
USUAL_REACH_HEIGHTS = 2.68


@dataclass(frozen=True, eq=False)
class Source:
    id: int
    view: View
    tiles: Path
    tone: Path
    exposure: Exposure
    trust: float
    """Scales its quality, so that the main piece wins over a loose one, and a downward photo over an oblique."""
    reach_heights: float = USUAL_REACH_HEIGHTS
    """It shows nothing further to the side of its camera."""

    def look(self, points: Array) -> tuple[Array, Array]:
        """The pixel of each point, and the quality there: high from close and straight above, 0 outside the frame."""
        camera, pose = self.view.camera, self.view.pose
        flat = np.ascontiguousarray(points.reshape(-1, 3), float)
        lens, rotation = np.array(camera.lens), np.ascontiguousarray(pose.rotation)
        least = 1 / math.hypot(1, self.reach_heights)
        pixels, quality = _look(
            camera.fisheye, lens, camera.size, camera.min_cosine, rotation, pose.centre, least, flat
        )
        return pixels.reshape(*points.shape[:-1], 2), self.trust * quality.reshape(points.shape[:-1])


@kernel
def _look(
    fisheye: bool,
    lens: Array,
    size: Array,
    min_cosine: float,
    rotation: Array,
    centre: Array,
    least: float,
    points: Array,
) -> tuple[Array, Array]:
    pixels, quality = np.zeros((len(points), 2), np.float32), np.zeros(len(points), np.float32)
    for i in range(len(points)):
        east, north, up = points[i, 0] - centre[0], points[i, 1] - centre[1], points[i, 2] - centre[2]
        x = rotation[0, 0] * east + rotation[0, 1] * north + rotation[0, 2] * up
        y = rotation[1, 0] * east + rotation[1, 1] * north + rotation[1, 2] * up
        z = rotation[2, 0] * east + rotation[2, 1] * north + rotation[2, 2] * up
        distance = math.sqrt(x * x + y * y + z * z)
        if z > min_cosine * distance:
            u, v = project(fisheye, lens, x, y, z)
            pixels[i, 0], pixels[i, 1] = u, v
            inside = min(u, v, size[0] - u, size[1] - v) / (_EDGE_FADE * size[1]) - 0.05
            steepness = -up / distance
            if inside > 0 and steepness > least:
                quality[i] = min(1.0, inside) * steepness**3 * lens[0] / distance
    return pixels, quality
