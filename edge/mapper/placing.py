"""Photos without GPS are given positions, from control points or from nothing, and are then mapped like any others."""

from dataclasses import replace

import numpy as np

from edge.mapper.marks import Marked, has_gps, placed_by
from edge.site.folder import Site
from edge.site.pictures import picture_of
from edge.site.store import Store
from processing.geo.frame import SiteFrame
from processing.poses.control import LEAST_CONTROL, fit_control, without_wrong_places
from processing.poses.neighbours import USUAL_HEIGHT_M
from processing.poses.placement import stand_alone
from processing.poses.reconstruction import Reconstruction
from processing.surface.exposure import Exposure

NOWHERE = SiteFrame.around(0.1, 0.1)
"""Open sea, far from anything that a map could be mistaken for."""
_NEAR_ENOUGH = 0.005
"""Of the flying height."""


class Placing:
    def __init__(self, site: Site, store: Store) -> None:
        self._site, self._store = site, store
        self._moved = False

    def place(self, reconstruction: Reconstruction) -> bool:
        """True if the photos have new positions, so that the map must be made again. That happens once in a run."""
        store, before = self._store, placed_by(self._store)
        if has_gps(store.photos.values()) or not reconstruction.pieces or (self._moved and before != "gps"):
            return False
        shots = reconstruction.pieces[0].shots
        height_m = next((above for shot in shots if (above := shot.hint.above_ground_m or 0) > 5), USUAL_HEIGHT_M)
        ground = np.concatenate([shot.ground for shot in shots])
        level = stand_alone([shot.pose for shot in shots], [shot.hint for shot in shots], ground, height_m)
        pictures = {
            shot.id: replace(
                picture_of(self._site, store.photos[shot.id], shot, Exposure()), pose=level.pose(shot.pose)
            )
            for shot in shots
        }
        centres = np.array([picture.pose.centre for picture in pictures.values()])
        frame, source, with_heights = NOWHERE, "nothing", False
        if marks := store.marks():
            middle = sorted(marks, key=lambda mark: (mark.lat, mark.lon))[len(marks) // 2]
            marked = Marked.of(store, surveyed := SiteFrame.around(middle.lat, middle.lon), pictures)
            if len(control := without_wrong_places(marked.sound, by_gps=False).control) >= LEAST_CONTROL:
                onto = fit_control(control, by_gps=False)
                frame, source, with_heights = surveyed, "control", marked.sea_heights
                centres, height_m = onto.points(centres), onto.scale * height_m
        lon, lat = frame.lon_lat(centres).T
        if (before, source) == ("unplaced", "nothing"):
            return False
        if before == source and store.frame:
            moves_m = np.column_stack([store.frame.xy(lat, lon), centres[:, 2]]) - [shot.pose.centre for shot in shots]
            if np.abs(moves_m[:, : 2 + with_heights]).max() < _NEAR_ENOUGH * height_m:
                return False
        places = {
            photo: {"lat": y, "lon": x, "alt_m": z if with_heights else None, "placed_by": source}
            for photo, x, y, z in zip(pictures, lon.tolist(), lat.tolist(), centres[:, 2].tolist(), strict=True)
        }
        store.forget_map()
        for photo in [photo for photo in store.photos.values() if photo.id in places or photo.tags.placed_by]:
            store.save_photo(replace(photo, geo=places.get(photo.id)))
        self._moved = True
        return True
