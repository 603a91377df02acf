"""A seeded village in endless farmland, and photos of it.

Positions are metres east and north of its middle, which is open grass; heights are metres above the EGM96 geoid.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from mission.sim.camera import SENSOR_NOISE, vignette
from mission.sim.village import truth
from mission.sim.village.land import LOT_M, Land
from mission.sim.village.materials import grain
from mission.sim.village.shading import shade
from mission.sim.village.stage import LOTS_BETWEEN_STAGES, build_stage
from processing.arrays import Array
from processing.geo.frame import SiteFrame
from processing.poses.camera import Camera, Pose

_TILE_PX = 8
_SMALL_PHOTO_PX = 500_000
"""Up to this size, a photo gets four rays a pixel."""
_LENS_BLUR_PX = 0.6
_NOISE = np.rint(SENSOR_NOISE * ndtri((np.arange(256) + 0.5) / 256)).astype(np.int8)
"""Turns random bytes into normal noise."""


class Village:
    """`launch` is a spot that is kept open and dry, and `base_m` its height, near which the hills stay.

    `ground`, if given, replaces the hills: it takes rows of x and y, anywhere, and returns their heights.
    """

    def __init__(
        self,
        seed: int = 0,
        base_m: float = 120.0,
        ground: Callable[[Array], Array] | None = None,
        launch: ArrayLike = (0, 0),
    ) -> None:
        self._land, self._grain = Land(seed, base_m, ground, np.array(launch, float)), grain(seed)
        self._stage = lru_cache(maxsize=2)(partial(build_stage, self._land))

    def height_m(self, xy: ArrayLike) -> Array:
        """Of the bare ground, or of the water."""
        return self._land.height_m(xy)

    def look_down(self, xy: ArrayLike) -> truth.Overhead:
        """The truth at points within 300 m of the middle."""
        return truth.look_down(self._land, self._stage((0, 0)), np.asarray(xy, float))

    def save_truth(self, frame: SiteFrame, folder: Path, reach_m: float) -> None:
        """For a square that reaches so far each way from the middle, 300 m at most. `frame` starts at the middle."""
        truth.save_truth(self._land, self._stage((0, 0)), frame, folder, min(reach_m, truth.MOST_REACH_M))

    def things(self, reach_m: float) -> dict[str, list[dict[str, Any]]]:
        """The buildings, trees and poles in such a square, as `save_truth` lists them."""
        return truth.things(self._stage((0, 0)), reach_m)

    def hidden(self, points: Array, eye: Array) -> Array:
        """Which points near the middle cannot be seen from `eye`."""
        distances = np.linalg.norm(points - eye, axis=-1)
        return self._stage((0, 0)).bvh.any_hits(eye, (points - eye) / distances[..., None], distances - 0.05)

    def photograph(
        self, camera: Camera, pose: Pose, random: np.random.Generator, gain: float = 1.0, travel: ArrayLike = (0, 0, 0)
    ) -> Array:
        """RGB pixels, with the lens's blur and vignette and the sensor's noise.

        `travel` is how far the camera moves while a rolling shutter runs from the top row to the bottom one.
        """
        steps = np.round(self._land.to_plan(pose.centre) / LOT_M / LOTS_BETWEEN_STAGES).astype(int)
        stage = self._stage(tuple((steps * LOTS_BETWEEN_STAGES).tolist()))
        fineness = 2 if camera.width * camera.height <= _SMALL_PHOTO_PX else 1
        strips: list[Array] = []
        pixel_rad = 1 / fineness / camera.focal_px
        for rays, passed in _rays(camera, fineness):
            lateness = (len(strips) + 0.5) * _TILE_PX / fineness / camera.height - 0.5
            eye = pose.centre + lateness * np.asarray(travel, float)
            colours = shade(self._land, stage, self._grain, eye, rays @ pose.rotation, pixel_rad, gain * passed)
            tiles = cv2.convertScaleAbs(colours).reshape(-1, _TILE_PX, 3 * _TILE_PX)
            strips.append(tiles.swapaxes(0, 1).reshape(_TILE_PX, -1, 3))
        sharp = np.vstack(strips)[: fineness * camera.height, : fineness * camera.width]
        blurred = cv2.GaussianBlur(sharp, (0, 0), _LENS_BLUR_PX * fineness**0.5)
        pixels = cv2.resize(blurred, (camera.width, camera.height), interpolation=cv2.INTER_AREA)
        noise = cv2.LUT(random.integers(256, size=pixels.shape[:2], dtype=np.uint8), _NOISE)
        return cv2.add(pixels, cv2.merge([noise] * 3), dtype=cv2.CV_8U)


@lru_cache(maxsize=1)
def _rays(camera: Camera, fineness: int) -> list[tuple[Array, Array]]:
    """Each strip's rays and their vignette, one square tile after another: a tile is a packet for the BVH."""
    columns = np.arange(-(-camera.width * fineness // _TILE_PX) * _TILE_PX).reshape(-1, 1, _TILE_PX)
    first = np.stack(np.broadcast_arrays(columns, np.arange(_TILE_PX)[:, None]), axis=-1).reshape(-1, 2) + 0.5
    tops = range(0, camera.height * fineness, _TILE_PX)
    strips = [camera.rays((first + np.array([0, top])) / fineness).astype(np.float32) for top in tops]
    return [(rays, vignette(rays)) for rays in strips]
