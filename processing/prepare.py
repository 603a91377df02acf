"""The per-photo task: all that the live map wants of a photo, from one decoding."""

from pathlib import Path

import cv2
import numpy as np
import simplejpeg

from processing.depth.stereo import STEREO_SIDE_PX
from processing.files import whole_file
from processing.photos.pixels import read_pixels, shrink
from processing.photos.prepared import Prepared
from processing.photos.tiles import write_photo_tiles
from processing.poses.features import COLOURS_SIDE_PX, extract_features
from processing.surface.sources import ORTHO_SIDE_PX, TONE_SIDE_PX

_GREY_QUALITY = 98
"""Stereo stretches the contrast of bare ground, and any loss with it."""


def prepare_photo(photo: Path, out: Prepared) -> None:
    """Raises `BadPhoto` if it is of no use."""
    colour = read_pixels(photo, ORTHO_SIDE_PX)
    grey, small = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY), shrink(colour, COLOURS_SIDE_PX)
    extract_features(grey, small, out.features)
    write_photo_tiles(out.tiles, colour)
    with whole_file(out.grey) as stream:
        stream.write(simplejpeg.encode_jpeg(shrink(grey, STEREO_SIDE_PX)[..., None], _GREY_QUALITY, "GRAY"))
    with whole_file(out.tone) as stream:
        np.save(stream, cv2.GaussianBlur(shrink(small, TONE_SIDE_PX).astype(np.float32), (0, 0), 2.5))
