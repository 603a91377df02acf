"""Decoding photos."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from processing.arrays import Array
from processing.errors import BadPhoto

MAX_PIXELS = 150_000_000
MIN_SIDE_PX = 100


@contextmanager
def open_photo(source: Path | BinaryIO) -> Iterator[Image.Image]:
    """Open a JPEG, and turn whatever is wrong with its content into `BadPhoto`."""
    too_large = BadPhoto(f"larger than the limit of {MAX_PIXELS // 10**6} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(source, formats=["JPEG"]) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            if min(image.size) < MIN_SIDE_PX or max(image.size) > 4 * min(image.size):
                raise BadPhoto(f"{image.width}x{image.height} pixels: a thumbnail or panorama, not a survey photo")
            yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise BadPhoto("not a JPEG photo, or its header is damaged") from error
    except (OSError, SyntaxError, struct.error) as error:
        if isinstance(error, OSError) and error.errno is not None:
            raise  # The disk's fault, not the photo's.
        raise BadPhoto("the file is damaged: copy it from the card again") from error


def quarter_turns(image: Image.Image) -> int:
    """The EXIF orientation is only a hint for viewers, unless an editor has stood the pixels on end."""
    if image.width >= image.height:
        return 0
    return {6: 3, 8: 1}.get(image.getexif().get(ExifTags.Base.Orientation, 1), 0)


def fitted_size(width: int, height: int, long_side_px: int) -> tuple[int, int]:
    scale = min(1, long_side_px / max(width, height))
    return round(width * scale), round(height * scale)


def shrink(pixels: Array, long_side_px: int) -> Array:
    size = fitted_size(pixels.shape[1], pixels.shape[0], long_side_px)
    return pixels if size == pixels.shape[1::-1] else cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def read_pixels(path: Path, long_side_px: int, mode: str = "RGB") -> Array:
    """The photo in Pillow's mode `RGB` or `L`, shrunk to `long_side_px` if it is larger."""
    with open_photo(path) as image:
        turns, size = quarter_turns(image), fitted_size(*image.size, long_side_px)
        image.draft(mode, size)
        pixels = np.asarray(image if image.mode == mode else image.convert(mode))
    if pixels.shape[1::-1] != size:
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(np.rot90(pixels, turns))
