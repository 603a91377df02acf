"""One state of one survey's map."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import rasterio

from processing.geo.frame import SiteFrame
from processing.view.mosaic import GeoTiff, Mosaic


@dataclass(frozen=True, eq=False)
class Surface:
    frame: SiteFrame
    ortho: Mosaic
    heights: Mosaic

    @classmethod
    def finished(cls, products: Path, frame: SiteFrame | None = None) -> "Surface | None":
        """In a frame of its own, unless one is given. None if the products are absent or damaged."""
        with suppress(OSError):
            if frame is None:
                with rasterio.open(products / "dsm.tif") as raster:
                    frame = SiteFrame(raster.crs.to_epsg(), raster.bounds.left, raster.bounds.top)
            ortho, heights = (GeoTiff(products / name, frame) for name in ("ortho.tif", "dsm.tif"))
            return cls(frame, Mosaic([ortho], colour=True), Mosaic([heights], colour=False))
        return None

    @cached_property
    def version(self) -> str:
        return self.ortho.version(self.ortho.box)
