"""The photos that show a point, and the part of each that does."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from processing.arrays import Array
from processing.poses.camera import Camera, Pose

LEAST_STEEPNESS = 0.2
"""The sine of the flattest angle at which a photo still shows the ground."""
_MOST_TRIED = 200
_SIGHT_LINE_M = np.geomspace(1.0, 120.0, 96)
_NOISE_M = 0.7
_CROP_PX = 480
_CROP_SHARE = 0.16
"""Of a photo's long side."""


@dataclass(frozen=True)
class Sighting:
    photo: int
    x: float
    y: float
    """Shares of the photo's width and height, from its top left."""
    turn_deg: float
    """Anticlockwise, to put north at the top; or the sky, in a photo that looks sideways."""
    tilt_deg: float
    """Of the line of sight, from the vertical."""
    range_m: float


def sightings(
    point: Array, views: Mapping[int, tuple[Camera, Pose]], surface_at: Callable[[Array], Array]
) -> list[Sighting]:
    """Best first: in fine detail, from above, and clear of the frame's edge. None that the surface hides it from."""
    found = []
    for photo, (camera, pose) in views.items():
        ray = pose.centre - point
        range_m = float(np.linalg.norm(ray))
        if not ray[2] > LEAST_STEEPNESS * range_m:
            continue
        upward = (0, 1, 0) if -pose.rotation[2, 2] > math.cos(math.radians(25)) else (0, 0, 1)
        pixel, above = camera.project(pose.to_camera(np.array([point, point + np.multiply(upward, range_m / 1000)])))
        if camera.contains(pixel) and np.isfinite(above).all():
            (x, y), steepness = (pixel / camera.size).tolist(), float(ray[2] / range_m)
            room = min(1.0, 0.3 + min(x, y, 1 - x, 1 - y) / _CROP_SHARE)
            turn_deg = math.degrees(math.atan2(above[0] - pixel[0], pixel[1] - above[1]))
            seen = Sighting(photo, x, y, turn_deg, math.degrees(math.acos(steepness)), range_m)
            found.append((room * steepness * camera.focal_px / range_m, seen))
    ranked = [seen for _, seen in sorted(found, key=lambda each: -each[0])[:_MOST_TRIED]]
    if not ranked:
        return []
    rays = np.array([(views[seen.photo][1].centre - point) / seen.range_m for seen in ranked])
    lines = point + rays[:, None] * np.minimum(_SIGHT_LINE_M, [[seen.range_m] for seen in ranked])[..., None]
    hidden = surface_at(lines[..., :2].reshape(-1, 2)).reshape(lines.shape[:2]) > lines[..., 2] + _NOISE_M
    return [seen for seen, blocked in zip(ranked, hidden.sum(axis=1) > 1, strict=True) if not blocked]


def crop(pixels: Array, x: float, y: float, turn_deg: float) -> Array:
    """A square with the point at its very middle."""
    height, width = pixels.shape[:2]
    point = x * width - 0.5, y * height - 0.5
    matrix = cv2.getRotationMatrix2D(point, turn_deg, _CROP_PX / max(_CROP_PX / 3, _CROP_SHARE * max(width, height)))
    matrix[:, 2] += (_CROP_PX - 1) / 2 - np.array(point)
    return cv2.warpAffine(pixels, matrix, (_CROP_PX, _CROP_PX), flags=cv2.INTER_CUBIC)
