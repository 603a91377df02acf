"""A small picture of a whole orthophoto."""

from pathlib import Path

import cv2
import numpy as np
import rasterio
from rasterio.enums import Resampling

_LONGEST_PX = 560


def thumbnail_webp(ortho: Path) -> bytes:
    """Read from the overviews, and clear where there is no map."""
    with rasterio.open(ortho) as raster:
        scale = min(_LONGEST_PX / max(raster.shape), 1.0)
        shape = [max(round(side * scale), 1) for side in raster.shape]
        bgr = raster.read([3, 2, 1], out_shape=(3, *shape), resampling=Resampling.average)
    pixels = np.dstack([*bgr, np.where(bgr.any(axis=0), 255, 0).astype(np.uint8)])
    return cv2.imencode(".webp", pixels, [cv2.IMWRITE_WEBP_QUALITY, 80])[1].tobytes()
