"""Levelling contrast within a photo, before it is matched."""

import cv2
import numpy as np

from processing.arrays import Array


def even_contrast(grey: Array) -> Array:
    """Give bare fields the contrast of hedges, or the strongest features all crowd into the hedge."""
    image = grey.astype(np.float32)
    detail = image - _wide_blur(image)
    spread = np.sqrt(_wide_blur(detail * detail))
    return (128 + 40 * detail / (spread + 2)).clip(0, 255).astype(np.uint8)


def _wide_blur(image: Array) -> Array:
    small = cv2.resize(image, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), 3), image.shape[::-1])
