"""A thermal frame's values, and the part of the mesh that it sees."""

from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array
from processing.mesh.chunk import Chunk, Meshed
from processing.photos.pixels import read_pixels
from processing.poses.neighbours import footprint
from processing.poses.picture import Picture
from processing.render.distances import Distances
from processing.surface.grid import blocks_over

_SHADE_STEP = 8
_HUE_SCATTER = 12.0
"""JPEG moves the hue of one shade by a few levels. Two equally bright parts of a rainbow differ by a hundred."""


def read_values(frame: Picture) -> Array:
    """Its brightness, from 0 to 255, which a camera scales anew for each frame."""
    return frame.pixels("L").astype(np.float32)


def brightness_tells_heat(photo: Path) -> bool:
    """True of grey and of iron palettes. In a rainbow, one brightness stands for several temperatures."""
    shades, *hues = cv2.cvtColor(read_pixels(photo, 320), cv2.COLOR_RGB2YCrCb).reshape(-1, 3).T
    steps = shades.astype(int) // _SHADE_STEP
    counts = np.maximum(np.bincount(steps), 1)
    scatter = np.hypot(*(hue - (np.bincount(steps, hue) / counts)[steps] for hue in hues))
    return bool(np.quantile(scatter, 0.75) < _HUE_SCATTER)


def chunks_under(frame: Picture, meshed: Meshed) -> list[Path]:
    height_m = 1.3 * max(float(frame.pose.centre[2] - np.quantile(frame.ties[:, 2], 0.05)), 1.0)
    outline = np.vstack([footprint(frame.camera, frame.pose, height_m), frame.pose.centre[:2]])
    return [meshed[block] for block in blocks_over(outline, next(iter(meshed)).pixel_m) if block in meshed]


def ranges_m(frame: Picture, chunks: list[Path]) -> Array:
    """From each pixel to the mesh, or NaN."""
    distances = Distances(frame)
    for chunk in map(Chunk.load, chunks):
        if len(chunk.faces):
            distances.add(chunk.vertices, chunk.faces)
    metres = distances.metres
    return np.where(np.isfinite(metres), metres, np.nan).astype(np.float32)


def points_seen(frame: Picture, ranges: Array, step: int = 1) -> Array:
    """The site point of every `step`th pixel, or NaN."""
    rows, columns = np.mgrid[step // 2 : ranges.shape[0] : step, step // 2 : ranges.shape[1] : step]
    origins, directions = frame.rays(np.dstack([columns, rows]) + 0.5)
    return origins + directions * ranges[rows, columns, None]


def looked_up(image: Array, pixels: Array, interpolation: int = cv2.INTER_LINEAR) -> Array:
    """At a 2D array of pixels."""
    where = np.nan_to_num(pixels - 0.5).astype(np.float32)
    return cv2.remap(image, where[..., 0], where[..., 1], interpolation, borderMode=cv2.BORDER_REPLICATE)
