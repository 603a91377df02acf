"""Writing one set of products, from the map as it stands."""

import json
from collections.abc import Sequence
from functools import partial

from edge.mapper.report import Report
from edge.mapper.workers import Workers
from edge.site.folder import Site
from edge.site.pictures import CALIBRATION, write_pictures
from processing.errors import OverflightError
from processing.export.cameras import write_cameras
from processing.export.cloud import write_cloud
from processing.export.rasters import write_dsm, write_ortho
from processing.geo.frame import SiteFrame
from processing.poses.picture import Picture
from processing.surface.grid import Block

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
        self._unwritten = set(_WRITERS)
        write_cameras(frame, {picture.name: picture.pose for picture in pictures}, self._draft / "cameras.csv")
        write_pictures(pictures, self._draft / CALIBRATION)
        files = {block: site.block(block.name) for block in blocks}
        for name, writer in _WRITERS.items():
            workers.submit(partial(self._written, name), writer, frame, files, self._draft / name)

    @property
    def published(self) -> bool:
        return not self._unwritten

    def _written(self, name: str, error: Exception | None) -> None:
        if error:
            raise OverflightError(
                f"{name} could not be written ({error}). Check the free space and run again."
            ) from error
        self._unwritten.remove(name)
        if self.published:
            text = json.dumps(self._report, indent=2, ensure_ascii=False, allow_nan=False)
            (self._draft / "report.json").write_text(text + "\n", encoding="utf-8")
            self._site.publish_products(self._draft)
