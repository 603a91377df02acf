"""A photo kept as small JPEG tiles, so that a square of ground decodes only the part that it shows."""

from itertools import product
from pathlib import Path

import cv2
import numpy as np
import simplejpeg

from processing.arrays import Array
from processing.files import whole_file

_TILE_PX = 128
"""A multiple of JPEG's own blocks, so that compressing again loses next to nothing."""
_REACH_PX = 3
_MOST_ROWS = 30_000
"""OpenCV's limit on a map's side is 32,767."""


def write_photo_tiles(path: Path, pixels: Array) -> None:
    """The file holds the height and width, where each tile ends, and the tiles."""
    height, width = pixels.shape[:2]
    padded = cv2.copyMakeBorder(pixels, 0, -height % _TILE_PX, 0, -width % _TILE_PX, cv2.BORDER_REPLICATE)
    tops, lefts = range(0, height, _TILE_PX), range(0, width, _TILE_PX)
    tiles = [
        simplejpeg.encode_jpeg(padded[top : top + _TILE_PX, left : left + _TILE_PX].copy(), 95, "RGB", "422", False)
        for top, left in product(tops, lefts)
    ]
    with whole_file(path) as stream:
        stream.write(np.array([height, width, 0, *np.cumsum([len(tile) for tile in tiles])], "<i8").tobytes())
        stream.writelines(tiles)


def tiled_size(path: Path) -> Array:
    """The photo's width and height."""
    return np.fromfile(path, "<i8", 2)[::-1]


def has_every_tile(path: Path) -> bool:
    return bool(_index(data := np.fromfile(path, np.uint8))[2][-1] == len(data) and data[-2:].tobytes() == b"\xff\xd9")


def read_window(path: Path, lows: Array, highs: Array, shrink: int = 1) -> tuple[Array, Array]:
    """A picture that holds some boxes of the photo, and the matrix from the photo's pixels to its own, for OpenCV.

    `shrink` is 1, 2, 4 or 8.
    """
    data = np.memmap(path, np.uint8, "r").view(np.ndarray)
    rows, columns, ends = _index(data)
    boxes = np.hstack([lows - _REACH_PX * shrink, highs + _REACH_PX * shrink])
    spans = (boxes // _TILE_PX).astype(int).clip(0, [columns - 1, rows - 1] * 2)
    wanted = np.zeros((rows, columns), bool)
    for left, top, right, bottom in set(map(tuple, spans.tolist())):
        wanted[top : bottom + 1, left : right + 1] = True
    left, top, width, height = cv2.boundingRect(wanted.view(np.uint8))
    side = _TILE_PX // shrink
    window = np.zeros((height, side, width, side, 3), np.uint8)
    for row, column in np.argwhere(wanted).tolist():
        tile = data[ends[row * columns + column] : ends[row * columns + column + 1]]
        window[row - top, :, column - left] = simplejpeg.decode_jpeg(tile, min_height=side, min_width=side)
    matrix = np.array([[1 / shrink, 0, -left * side - 0.5], [0, 1 / shrink, -top * side - 0.5]])
    return window.reshape(height * side, width * side, 3), matrix


def sample_photo(path: Path, pixels: Array, shrink: int = 1) -> Array:
    """The colours at rows of pixels, float32, each row of which keeps close together."""
    across, down = pixels[..., 0], pixels[..., 1]
    lows = np.column_stack([across.min(axis=1), down.min(axis=1)])
    image, matrix = read_window(path, lows, np.column_stack([across.max(axis=1), down.max(axis=1)]), shrink)
    where = cv2.transform(pixels, matrix)
    batches = (where[first : first + _MOST_ROWS] for first in range(0, len(where), _MOST_ROWS))
    return np.vstack([cv2.remap(image, at, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE) for at in batches])


def _index(data: Array) -> tuple[int, int, Array]:
    rows, columns = (-(-data[:16].view("<i8") // _TILE_PX)).tolist()
    start = 8 * (3 + rows * columns)
    return rows, columns, start + data[16:start].view("<i8")
