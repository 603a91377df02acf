"""Features of one photo: RootSIFT, spread over the whole frame."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array
from processing.errors import BadPhoto
from processing.files import whole_file
from processing.photos.contrast import even_contrast
from processing.photos.pixels import read_pixels, shrink
from processing.photos.sharpness import BLURRED_BELOW, sharpness

FEATURE_SIDE_PX = 1280
"""Features, cameras and every threshold of the solver are in pixels of the photo shrunk to this long side."""
PREVIEW_SIDE_PX = 512
_MAX_FEATURES = 4000
_MIN_FEATURES = 50


@dataclass(frozen=True, eq=False)
class Features:
    pixels: Array
    angles_deg: Array
    colours: Array
    """The mean colour round each feature, for levelling exposure."""


def extract_features(photo: Path, out: Path, preview: Path) -> None:
    """Write a photo's features and a small preview of it, or raise `BadPhoto`."""
    colour = read_pixels(photo, FEATURE_SIDE_PX)
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    if grey.std() < 1:
        raise BadPhoto("blank: a lens cap, cloud or darkness")
    if sharpness(grey) < BLURRED_BELOW:
        raise BadPhoto("blurred")
    small = shrink(colour, PREVIEW_SIDE_PX)
    with whole_file(preview) as stream:
        stream.write(cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes())

    sift = cv2.SIFT.create(_MAX_FEATURES, contrastThreshold=0.02, enable_precise_upscale=True)
    keypoints, descriptors = sift.detectAndCompute(even_contrast(grey), None)
    if len(keypoints) < _MIN_FEATURES:
        raise BadPhoto("too little detail: water, sky or blur")
    pixels = np.array([keypoint.pt for keypoint in keypoints], np.float32) + 0.5
    roots = np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1))
    columns, rows = (pixels * (small.shape[1] / grey.shape[1])).astype(int).T
    with whole_file(out) as stream:
        np.savez(
            stream,
            pixels=pixels,
            angles_deg=np.array([keypoint.angle for keypoint in keypoints], np.float16),
            colours=cv2.blur(small, (5, 5))[rows.clip(max=len(small) - 1), columns.clip(max=small.shape[1] - 1)],
            descriptors=np.minimum(roots * 512 + 0.5, 255).astype(np.uint8),
        )


def load_features(path: Path) -> Features:
    with np.load(path) as stored:
        return Features(stored["pixels"], stored["angles_deg"], stored["colours"])


def load_descriptors(path: Path) -> Array:
    """Unit vectors, so that one matrix product compares all with all."""
    with np.load(path) as stored:
        descriptors = stored["descriptors"].astype(np.float32)
    return descriptors / np.maximum(np.linalg.norm(descriptors, axis=1, keepdims=True), 1)
