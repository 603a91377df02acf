"""A survey's photos and its map, as marking needs them."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import KDTree

from edge.control.sighting import Sighted, sight_mark
from edge.site.folder import Site
from edge.site.pictures import CALIBRATION, site_pictures
from edge.site.schema import connect, frame_of, newest_survey
from edge.site.store import Photo, photo_of
from mission.plan import Place
from processing.arrays import Array
from processing.files import stamp
from processing.geo.frame import SiteFrame
from processing.geo.textfiles import Mark
from processing.poses.picture import Picture
from processing.view.surface import Surface

_NEAREST_TIES = 5


@dataclass(eq=False)
class Mapped:
    site: Site
    photos: dict[int, Photo]
    pictures: dict[int, Picture]
    frame: SiteFrame | None
    placed: bool
    _sighted: dict[Mark, Sighted] = field(default_factory=dict)

    @cached_property
    def gps(self) -> list[Place]:
        """The photos' own places. A site that control points have placed is only as right as they were."""
        tags = (photo.tags for photo in self.photos.values() if not photo.tags.placed_by)
        return [(each.lat, each.lon) for each in tags if each.lat is not None and each.lon is not None]

    @property
    def by_gps(self) -> bool:
        return self.placed and bool(self.gps)

    @cached_property
    def ties(self) -> Array:
        return np.concatenate([picture.ties.reshape(-1, 3) for picture in self.pictures.values()])

    @cached_property
    def middle(self) -> Place | None:
        if not (self.placed and self.frame):
            return sorted(self.gps)[len(self.gps) // 2] if self.gps else None
        lon, lat = self.frame.lon_lat(np.median(self.ties, axis=0)).tolist()
        return lat, lon

    @cached_property
    def reach_m(self) -> float:
        """From the middle to the furthest ground that the photos share."""
        return float(np.quantile(np.linalg.norm(self.ties - np.median(self.ties, axis=0), axis=1), 0.99))

    @cached_property
    def usual_range_m(self) -> float:
        """From a camera to the ground. On an unplaced map, it is all that a length can be judged by."""
        return float(np.median([picture.gsd_m * picture.camera.focal_px for picture in self.pictures.values()]))

    @cached_property
    def _surface(self) -> Surface | None:
        return Surface.finished(self.site.products, self.frame)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.ties[:, :2])

    def heights_at(self, xy: Array) -> Array:
        """Where the surface has a hole, those of the nearest tie points."""
        heights = self._surface.heights.at(xy) if self._surface else np.full(len(xy), np.nan)
        if (holes := np.isnan(heights)).any():
            heights[holes] = np.median(self.ties[self._tree.query(xy[holes], _NEAREST_TIES)[1], 2], axis=1)
        return heights

    def sighted(self, mark: Mark) -> Sighted:
        """Kept, for finding a photo by its name takes a look at them all."""
        if mark not in self._sighted:
            self._sighted[mark] = sight_mark(mark, self.photos, self.pictures)
        return replace(self._sighted[mark])


def mapped_of(site: Site) -> Mapped:
    with closing(connect(site.database, migrate=False)) as db:
        survey = newest_survey(db)
        (count,) = db.execute("SELECT COUNT(*) FROM photos").fetchone()
    return _read(site, survey["id"], frame_of(survey), (count, stamp(site.products / CALIBRATION)))


@lru_cache(maxsize=2)
def _read(site: Site, survey: int, frame: SiteFrame | None, _version: object) -> Mapped:
    with closing(connect(site.database, migrate=False)) as db:
        photos = {row["id"]: photo_of(row) for row in db.query("SELECT * FROM photos WHERE survey = ?", [survey])}
    pictures = {picture.id: picture for picture in site_pictures(site) if frame and picture.id in photos}
    placed = bool(pictures) and not site.is_unplaced()
    return Mapped(site, photos, pictures, frame, placed)
