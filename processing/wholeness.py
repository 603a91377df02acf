"""Whether a file that we wrote can still be read to its end."""

import json
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

import laspy
import numpy as np
import rasterio

from processing.photos.tiles import has_every_tile
from processing.photos.wholeness import picture_digest
from processing.surface.block_file import read_colour


def _zip(path: Path) -> bool:
    with ZipFile(path) as archive:
        return not archive.testzip()


def _raster(path: Path) -> bool:
    with rasterio.open(path) as raster:
        return all(raster.read(window=window).size for _, window in raster.block_windows())


def _cloud(path: Path) -> bool:
    with laspy.open(path) as cloud:
        return sum(map(len, cloud.chunk_iterator(1_000_000))) == cloud.header.point_count


def _glb(path: Path) -> bool:
    with path.open("rb") as stream:
        magic, _, size, length, _ = np.frombuffer(stream.read(20), "<u4").tolist()
        return (magic, size) == (0x46546C67, path.stat().st_size) and bool(json.loads(stream.read(length)))


_TESTS: dict[str, Callable[[Path], object]] = {
    ".npz": _zip,
    ".zip": _zip,
    ".npy": lambda path: np.load(path, mmap_mode="r") is not None,
    ".jpg": lambda path: picture_digest(path.read_bytes()),
    ".block": lambda path: read_colour(path, 64) and path.read_bytes().endswith(b"\xff\xd9"),
    ".tiles": has_every_tile,
    ".tif": _raster,
    ".laz": _cloud,
    ".glb": _glb,
    **dict.fromkeys((".json", ".geojson"), lambda path: json.loads(path.read_bytes()) is not None),
    **dict.fromkeys((".csv", ".html"), lambda path: path.read_bytes().rstrip(b" ").endswith((b"\n", b"</html>"))),
}


def is_whole(path: Path) -> bool:
    """A folder is if all in it is. A kind of file that we cannot test is taken to be."""
    if path.is_dir():
        return all(map(is_whole, path.iterdir()))
    try:
        return bool(_TESTS.get(path.suffix, lambda path: path.stat())(path))
    except Exception:  # Each reader has errors of its own for a damaged file.
        return False
