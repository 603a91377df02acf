"""What the ir commands write."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from rasterio.errors import NotGeoreferencedWarning
from rasterio.io import MemoryFile
from rasterio.transform import from_origin

from processing.arrays import Array
from processing.errors import OverflightError
from processing.files import sync, whole_file
from processing.geo.frame import SiteFrame
from processing.infrared.view import View

WIDEST_VIDEO_PX = 8190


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


def write_png(picture: Array, out: Path) -> None:
    """RGB, or RGBA."""
    _write(cv2.imencode(".png", picture[..., (2, 1, 0, 3)[: picture.shape[2]]])[1].tobytes(), out)


def write_video(pictures: Iterable[Array], rate: int, out: Path) -> None:
    """MPEG-4, which needs even sides."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".video-", dir=out.parent) as work:
        video, draft, count = None, Path(work) / "draft.mp4", 0
        for count, picture in enumerate(pictures, 1):  # noqa: B007
            even = np.pad(picture[..., ::-1], [(0, side % 2) for side in picture.shape[:2]] + [(0, 0)], "edge")
            video = video or cv2.VideoWriter(draft, cv2.VideoWriter.fourcc(*"mp4v"), rate, even.shape[1::-1])
            video.write(even)
        if video:
            video.release()
        if cv2.VideoCapture(draft).get(cv2.CAP_PROP_FRAME_COUNT) != count:
            raise OverflightError(f"{out} could not be written. Check the free space, or give a smaller --size.")
        sync(draft)
        draft.replace(out)


def write_rows(heading: str, rows: Iterable[str], out: Path) -> None:
    _write("\n".join([heading, *rows, ""]).encode(), out)


def _write(data: bytes, out: Path) -> None:
    with whole_file(out) as stream:
        stream.write(data)
