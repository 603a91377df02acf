"""Features of one photo: RootSIFT, spread over the whole frame."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array
from processing.errors import BadPhoto
from processing.files import whole_file
from processing.photos.contrast import even_contrast
from processing.photos.pixels import shrink
from processing.photos.sharpness import BLURRED_BELOW, sharpness
from processing.poses.sift import sift

FEATURE_SIDE_PX = 1280
"""Features, cameras and every threshold of the solver are in pixels of the photo shrunk to this long side."""
COLOURS_SIDE_PX = 500
_MIN_FEATURES = 50


@dataclass(frozen=True, eq=False)
class Features:
    pixels: Array
    angles_deg: Array
    colours: Array
    """The mean colour round each feature, for levelling exposure."""


def extract_features(grey: Array, colour: Array, out: Path) -> None:
    """Write a photo's features, or raise `BadPhoto`. `colour` may be as small as `COLOURS_SIDE_PX`."""
    grey = shrink(grey, FEATURE_SIDE_PX)
    if grey.std() < 1:
        raise BadPhoto("blank: a lens cap, cloud or darkness")
    if sharpness(grey) < BLURRED_BELOW:
        raise BadPhoto("blurred")
    pixels, angles_deg, descriptors = sift(even_contrast(grey))
    if len(pixels) < _MIN_FEATURES:
        raise BadPhoto("too little detail: water, sky or blur")
    save_features(pixels, angles_deg, descriptors, colour, grey.shape[1], out)


def save_features(pixels: Array, angles_deg: Array, descriptors: Array, colour: Array, width: int, out: Path) -> None:
    """The pixels are of `colour` when it is `width` wide."""
    small = shrink(colour, COLOURS_SIDE_PX)
    roots = np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1e-9))
    columns, rows = (pixels * (small.shape[1] / width)).astype(int).T
    with whole_file(out) as stream:
        np.savez(
            stream,
            pixels=pixels,
            angles_deg=angles_deg,
            colours=cv2.blur(small, (5, 5))[rows.clip(max=len(small) - 1), columns.clip(max=small.shape[1] - 1)],
            descriptors=np.minimum(roots * 512 + 0.5, 255).astype(np.uint8),
        )


def load_features(path: Path) -> Features:
    with np.load(path) as stored:
        return Features(stored["pixels"], stored["angles_deg"], stored["colours"])


def load_descriptors(path: Path) -> Array:
    with np.load(path) as stored:
        return stored["descriptors"].astype(np.float32)
