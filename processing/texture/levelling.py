"""Levelling photos against each other on the mesh, so that a change of photo does not show.

Each photo gets a smooth field of gains that brings it to the blend of all that see the same spots. The blend fades
each photo out at its frame, so it has no steps; and the gains belong to the photo, so squares and tiles agree.
"""

import cv2
import numpy as np

from processing.arrays import Array, kernel
from processing.poses.picture import Optics, sight
from processing.texture.views import View, clearness, inside, metres

_SIDE_PX = 120
_SMOOTHING_PX = 2.5
_USUAL_MISFIT = 0.15
_MOST_LOG_GAIN = 0.7


def level_view(view: View, others: list[View]) -> None:
    """Keep its `gains`: a small image of factors that spans the photo."""
    if view.file("gains").exists():
        return
    small, camera = view.picture.shrunk(_SIDE_PX).camera, view.picture.camera
    shares = np.dstack(np.meshgrid(np.arange(small.width) + 0.5, np.arange(small.height) + 0.5)) / small.size
    distances = view.array("distances")
    columns, rows = np.moveaxis((shares * distances.shape[::-1]).astype(int), -1, 0)
    pixels = shares * camera.size
    origins, directions = view.picture.rays(pixels)
    points = origins + directions * metres(distances[rows, columns])[..., None]

    own, total = _log_colours(view, points)
    differences = np.zeros_like(own)
    for other in others:
        theirs, weights = _log_colours(other, points)
        differences += weights[..., None] * (theirs - own)
        total += weights
    differences /= np.maximum(total, 1e-20)[..., None]
    # Parallax and moving things make large differences that are no matter of exposure.
    weights = known = (total > 0).astype(np.float32)
    for _ in range(3):
        smooth = _blurred(differences * weights[..., None]) / (_blurred(weights)[..., None] + 1e-3)
        weights = known / (1 + ((differences - smooth) ** 2).mean(axis=-1) / _USUAL_MISFIT**2)
    log_gains = smooth.clip(-_MOST_LOG_GAIN, _MOST_LOG_GAIN) - view.picture.exposure.excess(camera, pixels)
    view.keep("gains", np.exp(log_gains).astype(np.float32))


def _blurred(values: Array) -> Array:
    return cv2.GaussianBlur(values, (0, 0), _SMOOTHING_PX)


def _log_colours(view: View, points: Array) -> tuple[Array, Array]:
    """With the photo's known exposure taken out, and the say that it has at each point."""
    picture = view.picture
    pixels, weights = _look(picture.optics, view.array("distances"), view.reach_m, points)
    colours = view.sample(cv2.blur(view.array("preview"), (3, 3)), pixels)
    return np.log(colours + np.float32(4)) - picture.exposure.excess(picture.camera, pixels), weights


@kernel
def _look(optics: Optics, distances: Array, reach_m: float, points: Array) -> tuple[Array, Array]:
    height, width = points.shape[:2]
    pixels, weights = np.zeros((height, width, 2), np.float32), np.zeros((height, width), np.float32)
    for row in range(height):
        for column in range(width):
            u, v, range_m = sight(optics, points[row, column, 0], points[row, column, 1], points[row, column, 2])
            fade = inside(optics, u, v)
            if fade > 0 and range_m < reach_m:
                pixels[row, column, 0], pixels[row, column, 1] = u, v
                sharpness = optics.lens[0] / range_m
                weights[row, column] = (fade * sharpness) ** 2 * clearness(optics, distances, u, v, range_m, 0.4)
    return pixels, weights
