"""A block on disk: one record of fixed size, then its colours as a JPEG, which also decodes quickly at a fraction."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array
from processing.files import whole_file
from processing.surface.grid import BLOCK_CELLS, BLOCK_PX

_THUMBNAIL_PX = 32
_CELLS = (BLOCK_CELLS, BLOCK_CELLS)
_RECORD = np.dtype(
    [
        ("thumbnail", "u1", (_THUMBNAIL_PX, _THUMBNAIL_PX, 3)),
        ("shown", "?", _CELLS),
        ("measured", "?", _CELLS),
        ("heights", "<f4", _CELLS),
    ]
)
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
_DECODE = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}


def write_block(path: Path, colour: Array, shown: Array, heights: Array, measured: Array) -> None:
    thumbnail = cv2.resize(colour, (_THUMBNAIL_PX, _THUMBNAIL_PX), interpolation=cv2.INTER_AREA)
    record = np.array((thumbnail, shown, measured & shown, np.where(shown, heights, np.nan)), _RECORD)
    with whole_file(path) as stream:
        stream.write(record.tobytes())
        stream.write(cv2.imencode(".jpg", cv2.cvtColor(colour, cv2.COLOR_RGB2BGR), _JPEG)[1].tobytes())


def read_colour(path: Path, side_px: int = BLOCK_PX) -> tuple[Array, Array]:
    """A block's RGB pixels and which of them are on the map, at a side that is a power of two."""
    data, size = path.read_bytes(), (side_px, side_px)
    record = np.frombuffer(data, _RECORD, count=1)[0]
    if side_px <= _THUMBNAIL_PX:
        colour = cv2.resize(record["thumbnail"], size, interpolation=cv2.INTER_AREA)
    else:
        decoded = cv2.imdecode(np.frombuffer(data, np.uint8, offset=_RECORD.itemsize), _DECODE[BLOCK_PX // side_px])
        colour = cv2.cvtColor(np.asarray(decoded), cv2.COLOR_BGR2RGB)
    return colour, cv2.resize(record["shown"].astype(np.float32), size, interpolation=cv2.INTER_AREA) > 0.999


def read_heights(path: Path) -> tuple[Array, Array]:
    """A block's heights with small gaps closed, and which of them were measured."""
    record = np.fromfile(path, _RECORD, count=1)[0]
    return record["heights"], record["measured"]


def measured_share(paths: Iterable[Path]) -> float:
    """How much of the map has a measured height."""
    records = (np.fromfile(path, _RECORD, count=1)[0] for path in paths)
    measured, shown = np.sum([(record["measured"].sum(), record["shown"].sum()) for record in records], axis=0)
    return float(measured / max(1, shown))
