"""What is worked out from a whole map, once for all who ask."""

import math
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import shapely

from edge.site.folder import Site
from edge.site.surface import lookout
from edge.site.viewing import SiteView
from mission.formats.plans import read_plan
from mission.plan import Region
from processing.errors import OverflightError
from processing.files import stamp
from processing.geo.frame import SiteFrame
from processing.poses.camera import Camera, Pose
from processing.view.change import Comparison, compare
from processing.view.coverage import Coverage, coverage
from processing.view.patch import Patch
from processing.view.relief import Relief
from processing.view.surface import Surface


def relief_of(site: Site, surface: Surface) -> tuple[Relief | None, str]:
    """With the version of the map that it was made from, as the others are."""
    return lookout(site).worked_out("relief", surface.version, lambda: (Relief.of(surface.heights), surface.version))


def solved_photos(site: Site, surface: Surface) -> dict[int, tuple[Camera, Pose]]:
    def read() -> dict[int, tuple[Camera, Pose]]:
        with closing(SiteView(site)) as view:
            return view.solved()

    return lookout(site).worked_out("solved", surface.version, read)


def ground_of(site: Site, surface: Surface) -> Patch | None:
    """Heights with no holes. None until some height is known."""
    relief, _ = relief_of(site, surface)
    return relief.ground if relief else None


def coverage_of(site: Site, surface: Surface) -> tuple[Coverage, str] | None:
    if (ground := ground_of(site, surface)) is None:
        return None
    plan = site.plan
    planned = stamp(plan)

    def work() -> tuple[Coverage, str]:
        areas = [area for region in _planned(plan, planned) if (area := _polygon(surface.frame, region))]
        views = solved_photos(site, surface).values()
        return coverage(surface.ortho, ground, views, areas), f"{surface.version}{planned}"

    return lookout(site).worked_out("coverage", surface.version, work, basis=planned)


def earlier_surface(site: Site, survey: int) -> Surface | None:
    products = site.survey_folder(survey) / "products"
    return _finished(products, stamp(products / "ortho.tif"))


def comparison_of(site: Site, surface: Surface, survey: int, older: Surface) -> Comparison:
    return lookout(site).worked_out(survey, surface.version, lambda: compare(surface, older), basis=older.version)


@lru_cache(maxsize=32)
def _finished(products: Path, _stamp: tuple[int, ...]) -> Surface | None:
    return Surface.finished(products)


@lru_cache(maxsize=8)
def _planned(plan: Path, _stamp: tuple[int, ...]) -> tuple[Region, ...]:
    """A plan that is absent or damaged is the Plan screen's to speak of."""
    with suppress(OverflightError):
        return read_plan(plan).area
    return ()


def _polygon(frame: SiteFrame, region: Region) -> shapely.Polygon | None:
    outline, *holes = (frame.xy(*np.transpose(ring)) for ring in (region.outline, *region.holes))
    return shapely.Polygon(outline, holes) if math.isfinite(outline.sum()) else None
