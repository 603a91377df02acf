"""What the ir commands write."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np
from rasterio.errors import NotGeoreferencedWarning
from rasterio.io import MemoryFile
from rasterio.transform import from_origin

from processing.arrays import Array
from processing.files import whole_file
from processing.geo.frame import SiteFrame
from processing.infrared.view import View


def write_tiff(
    planes: Sequence[Array], names: Sequence[str], unit: str, view: View, frame: SiteFrame, out: Path
) -> None:
    """A view from above is placed on the site's grid."""
    west, north = view.place[0] - view.width * view.pixel / 2, view.place[1] + view.height * view.pixel / 2
    placing = from_origin(frame.east_m + west, frame.north_m + north, view.pixel, view.pixel)
    profile = {"crs": f"EPSG:{frame.epsg}", "transform": placing} if view.parallel else {}
    with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning), MemoryFile() as memory:
        with memory.open(
            "GTiff", view.width, view.height, len(planes), dtype="float32", compress="deflate", **profile
        ) as raster:
            raster.write(np.array(planes, np.float32))
            raster.descriptions, raster.units = tuple(names), (unit,) * len(names)
            raster.update_tags(TIFFTAG_IMAGEDESCRIPTION="A prediction by Overflight, not a measurement")
        _write(memory.read(), out)


def write_png(pictures: Sequence[Array], out: Path) -> None:
    """Side by side."""
    _write(cv2.imencode(".png", np.hstack(pictures)[..., ::-1])[1].tobytes(), out)


def write_rows(heading: str, rows: Iterable[str], out: Path) -> None:
    _write("\n".join([heading, *rows, ""]).encode(), out)


def _write(data: bytes, out: Path) -> None:
    with whole_file(out) as stream:
        stream.write(data)
