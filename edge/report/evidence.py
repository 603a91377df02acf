"""What the page is drawn from: a set of products, and the tags of its photos."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from edge.site.folder import Site
from edge.site.gaps import gaps_in, related_plan
from edge.site.pictures import CALIBRATION, read_pictures
from edge.site.store import Store
from mission.plan import Plan
from processing.analysis.gaps import Gaps
from processing.arrays import Array
from processing.errors import OverflightError
from processing.photos.tags import Tags
from processing.poses.picture import Picture
from processing.view.relief import Relief
from processing.view.surface import Surface


@dataclass(frozen=True, eq=False)
class Evidence:
    report: dict[str, Any]
    surface: Surface
    relief: Relief | None
    """None if no height was measured. Then there are no `gaps` either."""
    pictures: list[Picture]
    """In the order in which they were taken."""
    tags: dict[int, Tags]
    points: dict[str, Array]
    """Where each surveyed point lies: x and y."""
    plan: Plan | None
    gaps: Gaps | None

    @classmethod
    def of(cls, site: Site, store: Store, products: Path) -> "Evidence":
        if (surface := Surface.finished(products, store.frame)) is None:
            raise OverflightError(f"{products} has no readable ortho.tif and dsm.tif. Map the photos again.")
        report = json.loads((products / "report.json").read_text(encoding="utf-8"))
        pictures = read_pictures(products / CALIBRATION, site.photos)
        tags = {picture.id: store.photos[picture.id].tags for picture in pictures}
        pictures.sort(key=lambda picture: (tags[picture.id].taken_s or 0, picture.id))
        relief, plan = Relief.of(surface.heights), related_plan(site, surface)
        points = {mark.label: surface.frame.xy(mark.lat, mark.lon) for mark in store.marks()}
        gaps = gaps_in(site, surface, relief.ground, pictures, plan) if relief else None
        return cls(report, surface, relief, pictures, tags, points, plan, gaps)

    @property
    def unplaced(self) -> bool:
        return self.report.get("placed") == "unplaced"

    @cached_property
    def centres(self) -> Array:
        return np.array([picture.pose.centre for picture in self.pictures])

    @cached_property
    def gps_errors_m(self) -> Array:
        """Each photo's tag less its solved place: east, north and up, with NaN for what it lacks."""
        tags = (self.tags[picture.id] for picture in self.pictures)
        lat, lon, alt_m = np.array([(each.lat, each.lon, each.alt_m) for each in tags], float).T
        errors = np.column_stack([self.surface.frame.xy(lat, lon), alt_m]) - self.centres
        return np.where(np.isfinite(errors) & (not self.unplaced), errors, np.nan)

    @cached_property
    def lenses(self) -> list[dict[str, Any]]:
        """As a refined report.json lists them. A live one does not, but its calibration holds them."""
        if "lenses" in self.report:
            return self.report["lenses"]
        found: dict[Any, dict[str, Any]] = {}
        for picture in self.pictures:
            camera, tags = picture.camera, self.tags[picture.id]
            lens = {
                "camera": tags.camera,
                "photos": 0,
                "fisheye": camera.fisheye,
                "width": camera.width,
                "height": camera.height,
                "focal_px": camera.focal_px,
                "tagged_focal_px": tags.focal_ratio and tags.focal_ratio * max(camera.width, camera.height),
                "centre_px": camera.lens[1:3],
                "distortion": camera.lens[3:],
                "readout_ms": None,
            }
            found.setdefault(camera, lens)["photos"] += 1
        return list(found.values())


def rmse_m(points: list[dict[str, Any]]) -> dict[str, float | None]:
    """Of control points or checkpoints. A point without a height counts only horizontally."""
    errors = np.array([point["error_m"] for point in points], float).reshape(-1, 3)
    east, north, up = errors.T
    parts = {"east": east, "north": north, "horizontal": np.hypot(east, north), "up": up[np.isfinite(up)]}
    return {name: float(np.sqrt(np.mean(each**2))) if len(each) else None for name, each in parts.items()}
