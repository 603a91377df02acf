"""Telling a blurred frame from a sharp one of plain ground."""

import cv2
import numpy as np

from processing.arrays import Array

BLURRED_BELOW = 0.22
"""Real survey photos score from 0.38 to 1.2, and the same photos about 0.1 under a blur of three pixels."""
_TILES = 4
_NOISE = 0.3
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def sharpness(grey: Array) -> float:
    """Fine detail over coarse detail, in the photo's sharper parts and its most smeared direction.

    A ratio does not depend on contrast, so bare soil scores as high as a town. Taking the sharper parts leaves out
    sky and water; taking the worst direction catches motion blur.
    """
    # Halving first averages away the noise of the sensor and of JPEG, which a blurred frame has as well.
    fine = cv2.resize(grey.astype(np.float32), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    coarse = cv2.resize(fine, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    ratios = [(_curvature(fine, *step) - _NOISE) / (_curvature(coarse, *step) + _NOISE) for step in _DIRECTIONS]
    return float(np.percentile(np.min(ratios, axis=0), 80))


def _curvature(image: Array, down: int, right: int) -> Array:
    """The mean size of the second difference along one direction, per tile."""
    stencil = np.zeros((3, 3), np.float32)
    stencil[1, 1], stencil[1 + down, 1 + right], stencil[1 - down, 1 - right] = 2, -1, -1
    return cv2.resize(np.abs(cv2.filter2D(image, -1, stencil)), (_TILES, _TILES), interpolation=cv2.INTER_AREA)
