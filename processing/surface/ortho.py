"""Colouring one block: each spot from the photo that shows it best, rectified on the surface.

Detail comes from one photo, so that nothing is doubled, and changes photo over a few pixels. Brightness is a wide
blend of all the good photos, so that the change does not show.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from processing.arrays import Array
from processing.photos.tiles import read_window, tiled_size
from processing.render.heightfield import hidden_from
from processing.surface.grid import BLOCK_CELLS, BLOCK_PX, MARGIN_CELLS, PX_PER_CELL, Block
from processing.surface.sources import CONTENDER, Source

_RIM_CELLS = 4
_RIM = (slice(MARGIN_CELLS - _RIM_CELLS, _RIM_CELLS - MARGIN_CELLS),) * 2
_SEAM_CELLS = 1.0


def draw(block: Block, surface: Array, sources: Sequence[Source]) -> tuple[Array, Array]:
    """The block's RGB pixels, and which of its cells any photo shows. `surface` includes the margin."""
    points = np.dstack([block.xy(np.arange(-_RIM_CELLS, BLOCK_CELLS + _RIM_CELLS) + 0.5), surface[_RIM]])
    looks = [source.look(points) for source in sources]
    pixels, quality = [look[0] for look in looks], np.array([look[1] for look in looks])
    best = quality.max(axis=0)
    shares = np.maximum(quality / np.maximum(best, 1e-9) - CONTENDER, 0) ** 2
    gains = [
        np.exp(-source.exposure.excess(source.view.camera, at)) for source, at in zip(sources, pixels, strict=True)
    ]
    tones = [_tones(source, at) * gain for source, at, gain in zip(sources, pixels, gains, strict=True)]
    common = np.einsum("nij,nijc->ijc", shares, tones) / np.maximum(shares.sum(axis=0), 1e-9)[..., None]

    weights = _seams(block, surface, sources, quality)
    canvas = np.zeros((len(points) * PX_PER_CELL,) * 2 + (3,), np.float32)
    for i in np.flatnonzero(weights.any(axis=(1, 2))).tolist():
        factor = weights[i, ..., None] * gains[i] * (common / np.maximum(tones[i], 1)).clip(0.7, 1.4)
        _paint(canvas, sources[i], pixels[i], factor)
    rim = _RIM_CELLS * PX_PER_CELL
    shown = best[_RIM_CELLS:-_RIM_CELLS, _RIM_CELLS:-_RIM_CELLS] > 0
    return cv2.convertScaleAbs(canvas[rim : rim + BLOCK_PX, rim : rim + BLOCK_PX]), shown


def _seams(block: Block, surface: Array, sources: Sequence[Source], quality: Array) -> Array:
    """Each photo's weight per cell: that of the best one which really sees the cell, softened."""
    merit = quality.copy()
    for i in np.flatnonzero((quality > CONTENDER * quality.max(axis=0)).any(axis=(1, 2))).tolist():
        x, y, z = sources[i].view.pose.centre
        eye = ((x - block.west) / block.cell_m + MARGIN_CELLS, (block.north - y) / block.cell_m + MARGIN_CELLS, z)
        hidden = hidden_from(surface, eye, MARGIN_CELLS - _RIM_CELLS, 3 * block.cell_m)
        merit[i] *= 1 - 0.5 * cv2.blur(hidden, (3, 3))
    winners = merit.argmax(axis=0)
    weights = np.zeros_like(quality)
    seen = quality.max(axis=0) > 0
    for i in np.unique(winners[seen]):
        won = cv2.GaussianBlur(((winners == i) & seen).astype(np.float32), (5, 5), _SEAM_CELLS)
        # Past the edge of the map a photo carries on, so that the last cells are not blended with black.
        weights[i] = won * ((quality[i] > 0) | ~seen)
    return weights / np.maximum(weights.sum(axis=0), 1e-9)


def _paint(canvas: Array, source: Source, pixels: Array, factor: Array) -> None:
    painted = cv2.dilate((factor[..., 0] > 0).astype(np.uint8), np.ones((3, 3)))
    x, y, width, height = cv2.boundingRect(painted)
    cells = np.s_[y : y + height, x : x + width]
    size = (width * PX_PER_CELL, height * PX_PER_CELL)
    scale = tiled_size(source.tiles) / source.view.camera.size
    spots = pixels.reshape(-1, 2).compress(painted.ravel() > 0, axis=0).T.copy()
    image, matrix = read_window(source.tiles, spots.min(axis=1)[None] * scale, spots.max(axis=1)[None] * scale)
    where = cv2.resize(cv2.transform(pixels[cells], matrix * (*scale, 1)), size)
    colour = cv2.remap(image, where, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    area = canvas[y * PX_PER_CELL : y * PX_PER_CELL + size[1], x * PX_PER_CELL : x * PX_PER_CELL + size[0]]
    area += colour * cv2.resize(factor[cells], size)


def _tones(source: Source, pixels: Array) -> Array:
    image = np.load(source.tone)
    across, down = image.shape[1::-1] / source.view.camera.size
    where = cv2.transform(pixels, np.array([[across, 0, -0.5], [0, down, -0.5]]))
    return cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
