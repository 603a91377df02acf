"""What textures need done to an image: sampling it, filling its gaps, and packing it."""

import cv2
import numpy as np
import simplejpeg

from processing.arrays import Array

_ROW = 256


def sample(image: Array, pixels: Array, border: int = cv2.BORDER_REPLICATE) -> Array:
    """Bilinear, at any array of pixels. Pixel (0, 0) is the image's corner."""
    count = pixels.size // 2
    width = max(_ROW, count // 30_000 + 1)  # OpenCV takes a map of at most 32,767 a side.
    where = np.zeros((count // width + 1, width, 2), np.float32)
    where.reshape(-1, 2)[:count] = pixels.reshape(-1, 2) - 0.5
    values = cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=border)
    return values.reshape(-1, *image.shape[2:])[:count].reshape(*pixels.shape[:-1], *image.shape[2:])


def filled(image: Array, known: Array) -> Array:
    """With its colours carried smoothly into the gaps, where filtering and JPEG's blocks would find black."""
    if known.all() or not known.any():
        return image
    mask, size = known.view(np.uint8), known.shape[::-1]
    half = (size[0] + 1) // 2, (size[1] + 1) // 2
    sums = cv2.resize(cv2.copyTo(image, mask), half, interpolation=cv2.INTER_AREA)
    shares = cv2.resize(mask * np.uint8(255), half, interpolation=cv2.INTER_AREA)
    coarse = filled(cv2.divide(sums, cv2.merge([shares] * 3), scale=255), shares > 0)
    return cv2.copyTo(image, mask, cv2.resize(coarse, size))


def to_jpeg(image: Array, quality: int, subsampling: str = "420") -> bytes:
    return simplejpeg.encode_jpeg(np.ascontiguousarray(image), quality, "RGB", subsampling, False)


def from_jpeg(data: bytes) -> Array:
    return simplejpeg.decode_jpeg(data)
