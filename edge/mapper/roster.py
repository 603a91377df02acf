"""Which of a site's photos go into its map, and the frame and kind of photo that the map is made in."""

from dataclasses import replace

import numpy as np

from edge.ingest.screening import at_launch_height, central_place, maps_thermal, on_sphere, on_the_ground
from edge.mapper.marks import has_gps
from edge.site.folder import Site
from edge.site.store import STRAY_M, Photo, Store
from processing.geo.frame import SiteFrame

GROUNDED = "taken on the ground, before take-off or after landing"
_MISSING = "no longer in the site's photos folder: map the card again to bring it back"
_THERMAL = "a thermal frame, kept apart from the colour map for the thermal layer, which comes with the 3D model"
_COLOUR = "a colour photo, kept apart from the thermal map: map these in a site of their own"
_ANOTHER_PLACE_M = 50_000


class StartOver(Exception):
    """What the poses were built on has changed, so they must be worked out again."""


class Roster:
    """Until a site has products, most photos decide its place and kind. After that, the wrong card cannot."""

    def __init__(self, site: Site, store: Store) -> None:
        self._site, self._store = site, store
        self.left_out: dict[int, str] = {}
        self._posed = set(store.poses())
        self._here = [store.photos[photo] for photo in store.mapped()]

    def settle(self) -> bool:
        """Choose the kind of photo and the frame, or raise `StartOver`. True if the frame is new."""
        photos, frame = self._store.photos.values(), self._store.frame
        if has_gps(photos) and (made_up := [photo for photo in photos if photo.tags.placed_by]):
            for photo in made_up:
                self._store.save_photo(replace(photo, geo=None))
            raise StartOver
        if self._established:
            return False
        if (thermal := maps_thermal(photos)) != self._store.survey["thermal"]:
            self._store.forget_map()
            self._store.update_survey(thermal=int(thermal))
            raise StartOver
        if (place := central_place(photos)) is None:
            return False
        if frame is None:
            frame = SiteFrame.around(*place)
            self._store.update_survey(epsg=frame.epsg, east_m=frame.east_m, north_m=frame.north_m)
            return True
        if not np.linalg.norm(frame.xy(*place)) < _ANOTHER_PLACE_M:
            raise StartOver
        return False

    def accept(self, photo: Photo) -> bool:
        self.left_out.pop(photo.id, None)
        if reason := self._objection(photo):
            self.left_out[photo.id] = reason
            self._store.show_photos({photo.id: {"state": "left out"}})
        elif photo.id not in self._posed:
            self._here.append(photo)
        return reason is None

    def to_reconsider(self, arrived: Photo) -> list[Photo]:
        """The photos left out that may belong after all, now that this one has come, or come again."""
        doubtful = [photo for photo, reason in self.left_out.items() if reason == GROUNDED]
        doubtful = doubtful if at_launch_height(arrived.tags) else []
        doubtful += [arrived.id] if self.left_out.get(arrived.id) == _MISSING else []
        return [self._store.photos[photo] for photo in doubtful]

    @property
    def _established(self) -> bool:
        return self._store.frame is not None and self._site.products.exists()

    def _objection(self, photo: Photo) -> str | None:
        if photo.fault:
            return photo.fault
        if not (self._site.photos / photo.name).exists():
            return _MISSING
        if photo.tags.thermal != self._store.survey["thermal"]:
            return _THERMAL if photo.tags.thermal else _COLOUR
        if on_the_ground(photo, self._store.photos.values()):
            return GROUNDED
        if self._established and photo.id not in self._posed:
            gaps_m = np.linalg.norm(on_sphere(other.tags for other in self._here) - on_sphere([photo.tags]), axis=1)
            if (gaps_m > STRAY_M).any() and (gap_m := np.nanmin(gaps_m)) > STRAY_M:
                return f"tagged {gap_m / 1000:,.0f} km from this site: map another place in a site of its own"
        return None
