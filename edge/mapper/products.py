"""Writing one set of products, from the map as it stands."""

import json
import logging
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from edge.mapper.report import Report
from edge.mapper.workers import Workers
from edge.site.folder import Site
from edge.site.pictures import CALIBRATION, write_pictures
from edge.site.store import Store
from processing.errors import OverflightError
from processing.export.cameras import write_cameras
from processing.files import whole_file
from processing.geo.frame import SiteFrame
from processing.poses.picture import Picture
from processing.surface.grid import Block
from processing.surface.layers import Layers, write_cloud, write_dsm, write_ortho

_WRITERS = {"ortho.tif": write_ortho, "cloud.laz": write_cloud, "dsm.tif": write_dsm}


class Products:
    """The large files are written by workers, so that a photo which arrives meanwhile is not kept waiting."""

    def __init__(
        self,
        site: Site,
        workers: Workers,
        frame: SiteFrame,
        blocks: list[Block],
        pictures: Sequence[Picture],
        report: Report,
    ) -> None:
        self._site, self._draft, self._report = site, site.draft_products(), report
        self._workers, self._unwritten, self.published = workers, set(_WRITERS), False
        write_cameras(frame, {picture.name: picture.pose for picture in pictures}, self._draft / "cameras.csv")
        write_pictures(pictures, self._draft / CALIBRATION)
        cameras = np.array([picture.pose.centre[:2] for picture in pictures])
        layers = Layers({block: site.block(block.name) for block in blocks}, cameras)
        for name, writer in _WRITERS.items():
            workers.submit(partial(self._written, name), writer, frame, layers, self._draft / name)

    def _written(self, name: str, error: Exception | None) -> None:
        if error:
            raise OverflightError(
                f"{name} could not be written ({error}). Check the free space and run again."
            ) from error
        self._unwritten.remove(name)
        if not self._unwritten:
            write_report(self._report, self._draft)
            self._workers.submit(self._publish, write_live_page, self._site, self._draft)

    def _publish(self, _: Exception | None) -> None:
        self._site.publish_products(self._draft)
        self.published = True


def write_report(report: Report, folder: Path) -> None:
    with whole_file(folder / "report.json") as stream:
        stream.write(json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False).encode() + b"\n")


def write_live_page(site: Site, draft: Path) -> None:
    """The map is whole without its page, so no fault here may stop it."""
    try:
        from edge.report.page import write_page  # Not at the top, where the first photo would wait for it.

        with closing(Store(site)) as store:
            write_page(site, store, draft)
    except Exception as error:
        logging.getLogger(__name__).warning("report.html could not be written (%r). The map is unharmed.", error)
