"""Where a sample comes from: a user's picture, with its map of materials; or the clear ground of a site."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from processing.arrays import Array
from processing.errors import OverflightError
from processing.photos.pixels import fitted_size, shrink
from processing.render.images import filled
from processing.tiling.quilting import Quilter, free_places, patch_side
from processing.tiling.tileset import ROOM, SIZES, TileSet

MOST_BYTES, MOST_PIXELS, MOST_MATERIALS, LONGEST_PX = 60_000_000, 52_000_000, 64, 2048
_CLEAR_TILES, _LEAST_ROOM, _SMALLEST = 5, 0.75, 16
_TWELVE_BITS = 4095


def read_sample(path: Path, materials: Path | None = None) -> tuple[Array, Array | None, Array | None]:
    """RGB; each texel's material as a number; and each material's colour on its map. A large sample is shrunk."""
    image = _opened(path)
    if image.has_transparency_data and np.asarray(image.convert("RGBA"))[..., 3].min() < 255:
        raise OverflightError(f"{path.name} has transparent parts. Crop it to where it is solid.")
    if max(image.size) > LONGEST_PX and min(fitted_size(*image.size, LONGEST_PX)) < ROOM * SIZES[0]:
        raise OverflightError(
            f"{path.name} is too narrow, at {image.width} x {image.height} pixels. Give one that is nearer a square."
        )
    sample = shrink(np.asarray(_in_bytes(image).convert("RGB")), LONGEST_PX)
    if not materials:
        return sample, None, None
    if (drawn := _opened(materials)).size != image.size:
        raise OverflightError(
            f"{materials.name} is {drawn.width} x {drawn.height} pixels, and the sample is "
            f"{image.width} x {image.height}. Give a material map of the same size."
        )
    values = np.array(drawn.resize(fitted_size(*drawn.size, LONGEST_PX), Image.Resampling.NEAREST).convert("RGBA"))
    unpainted = values[..., 3] < 128  # That is one material, and black paint is another.
    values[..., 3], values[unpainted] = 255, 0
    keys, labels = np.unique(values.view(">u4")[..., 0], return_inverse=True)
    if len(keys) > MOST_MATERIALS or drawn.mode.startswith(("I", "F")):
        raise OverflightError(
            f"{materials.name} has over {MOST_MATERIALS} colours, or more than 8 bits. Paint each "
            "material in one flat colour with hard edges, and save it as an 8-bit PNG."
        )
    colours = (keys[:, None] >> np.array([24, 16, 8, 0])).astype(np.uint8)
    solid = colours[:, 3].min() == 255
    return sample, labels.reshape(values.shape[:2]).astype(np.uint8), colours[:, :3] if solid else colours


def _in_bytes(image: Image.Image) -> Image.Image:
    """Pillow would clip deeper greys. They are only scaled, never shifted, for their contrast is the ground's own."""
    if not image.mode.startswith(("I", "F")):
        return image
    greys = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
    white = 65535 if image.mode.startswith("I;16") and greys.max() > _TWELVE_BITS else greys.max() or 1
    return Image.fromarray(np.rint(greys / white * 255).astype(np.uint8))


def _opened(path: Path) -> Image.Image:
    too_large = OverflightError(
        f"{path.name} is past the limit of {MOST_BYTES // 10**6} MB or {MOST_PIXELS // 10**6} megapixels. Crop it."
    )
    if path.stat().st_size > MOST_BYTES:
        raise too_large
    try:
        formats = "PNG", "JPEG", "TIFF", "BMP", "WEBP"
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            return ImageOps.exif_transpose(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError, TypeError, EOFError) as error:
        raise OverflightError(
            f"{path.name} is not a picture of a kind that can be read, or is damaged. Save it again as PNG or JPEG."
        ) from error


def tiles_of_clear_ground(picture: Array, clear: Array, texel_m: float, colours: int, size: int) -> TileSet | None:
    """From the part of a picture with most room, less its broad changes of colour. None if there is too little room."""
    while (free := free_places(clear, size)).sum() < (_LEAST_ROOM * size) ** 2:
        if (size := size // 2) < _SMALLEST:
            return None
    window = roomiest(free, _CLEAR_TILES * size - patch_side(size))
    window = np.s_[
        window[0].start : window[0].stop + patch_side(size), window[1].start : window[1].stop + patch_side(size)
    ]
    usable = np.ascontiguousarray(clear[window])
    sample, labels = (
        evened(filled(np.ascontiguousarray(picture[window]), usable), size),
        np.zeros(usable.shape, np.uint8),
    )
    return TileSet(sample, labels, (), Quilter(sample, labels, size, 0, usable).atlas(colours), colours, texel_m)


def roomiest(mask: Array, side: int) -> tuple[slice, slice]:
    """The square that holds most of it."""
    counts = cv2.boxFilter(mask.view(np.uint8), cv2.CV_32F, (side, side), anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
    top, left = map(int, np.unravel_index(counts.argmax(), counts.shape))
    return np.s_[top : top + side, left : left + side]


def evened(sample: Array, size: int, labels: Array | None = None) -> Array:
    """Changes that are broader than a patch cannot be quilted, and would show as a chequer.

    With `labels`, each material keeps its own colour: a wide patch of soil is not taken for a change of light.
    """

    def small(image: Array) -> Array:
        return cv2.resize(image, None, fx=1 / 4, fy=1 / 4, interpolation=cv2.INTER_AREA).astype(np.float32)

    def broad(image: Array) -> Array:
        return cv2.resize(cv2.GaussianBlur(small(image), (0, 0), size / 16), sample.shape[1::-1]) + 1

    if labels is None:
        usual = np.median(small(sample), axis=(0, 1)) + 1
    else:
        usual = broad(usual_colours(sample, labels)[labels])
    return (sample * usual / broad(sample)).clip(0, 255).astype(np.uint8)


def usual_colours(sample: Array, labels: Array) -> Array:
    """Of each material."""
    return np.array([np.median(sample[labels == each], axis=0) for each in range(labels.max() + 1)], np.uint8)
