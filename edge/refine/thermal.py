"""thermal.tif, from a survey's thermal frames, whether they made its map or came with the colour photos that did."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from edge.ingest.screening import on_the_ground
from edge.site.folder import Site
from edge.site.store import Photo, Store
from processing.arrays import Array
from processing.geo.frame import SiteFrame
from processing.mesh.chunk import Meshed
from processing.photos.tags import Tags
from processing.poses.camera import Camera, Pose
from processing.poses.hints import hint_from
from processing.poses.picture import Picture
from processing.tasks import Run
from processing.thermal.frames import brightness_tells_heat
from processing.thermal.levels import level
from processing.thermal.mosaic import write_mosaic
from processing.thermal.rig import Companion, align

_TOGETHER_S = 1.0
"""Tags may show only whole seconds."""
_USUAL_SPEED, _UNRELATED_S = 5.0, 10.0
_USUAL_FOCAL_RATIO = 1.2


def write_thermal(
    site: Site, store: Store, pictures: Sequence[Picture], meshed: Meshed, cache: Path, draft: Path, run: Run
) -> list[str]:
    """Returns warnings for the report."""
    photos = [
        photo
        for photo in store.photos.values()
        if photo.tags.thermal and not photo.fault and (site.photos / photo.name).exists()
    ]
    if not (photos and meshed and store.frame):
        return []
    cache /= f"thermal-{zlib.crc32(repr(photos).encode()):x}"
    readable = run("Reading the thermal frames", brightness_tells_heat, [(site.photos / each.name,) for each in photos])
    # One frame of even ground shows too little of its palette, so most of them decide.
    if np.mean(readable) < 0.5:
        return ["There is no thermal layer: the frames are in rainbow colours. Set the camera's palette to white hot."]
    if store.survey["thermal"]:
        frames, warnings = list(pictures), list[str]()
    else:
        aloft = [photo for photo in photos if not on_the_ground(photo, store.photos.values())]
        frames, warnings = _posed(site, store, store.frame, aloft, pictures, meshed, cache, run)
    if not (levelled := level(frames, meshed, cache, run)):
        return [*warnings, "There is no thermal layer: no thermal frame could be placed over the map."]
    write_mosaic(levelled, meshed, store.frame, cache, draft / "thermal.tif", run)
    return warnings


def _posed(
    site: Site,
    store: Store,
    frame: SiteFrame,
    photos: list[Photo],
    pictures: Sequence[Picture],
    meshed: Meshed,
    cache: Path,
    run: Run,
) -> tuple[list[Picture], list[str]]:
    colour = _Colour(pictures, [store.photos[picture.id].tags for picture in pictures], frame)
    cameras: dict[tuple[str, Camera], list[Companion]] = defaultdict(list)
    lost, frames, warnings = [], [], []
    for photo in photos:
        if companion := colour.companion(photo, site.photos / photo.name):
            cameras[photo.tags.camera, companion.frame.camera].append(companion)
        else:
            lost.append(photo.name)
    if lost:
        warnings.append(
            f"{len(lost)} of the thermal frames, such as {lost[0]}, are not in the thermal layer: no mapped colour "
            "photo was taken with them, and their tags lack a position or the camera's angles."
        )
    for companions in cameras.values():
        aligned, confirmed = align(companions, meshed, cache, run)
        frames += aligned
        if not confirmed:
            warnings.append(
                f"Thermal frames such as {aligned[0].name} could not be lined up with the colour photos, "
                "so the thermal layer may be a few metres out."
            )
    return frames, warnings


class _Colour:
    """The solved photos, by when and where their tags say that they were taken."""

    def __init__(self, pictures: Sequence[Picture], tags: Sequence[Tags], frame: SiteFrame) -> None:
        self._pictures, self._frame = pictures, frame
        self._times_s = np.array([each.taken_s for each in tags], float)
        self._places = np.array([self._place(each) for each in tags])

    def companion(self, photo: Photo, path: Path) -> Companion | None:
        """A frame lies from the nearest photo as their tags do. Taken with it, on one gimbal, it also looks its way."""
        tags = photo.tags
        apart_s, moves = np.abs(self._times_s - (tags.taken_s or np.nan)), self._place(tags) - self._places
        apart_m = np.linalg.norm(np.nan_to_num(moves), axis=1)
        nearest = int((apart_m + _USUAL_SPEED * np.fmin(apart_s, _UNRELATED_S)).argmin())
        colour, rotation = self._pictures[nearest], hint_from(tags, self._frame).rotation
        if apart_s[nearest] <= _TOGETHER_S:
            rotation = colour.pose.rotation
        elif rotation is None or np.isnan(moves[nearest, 0]):
            return None
        pose = Pose(rotation, colour.pose.centre + np.nan_to_num(moves[nearest]))
        focal_px = (tags.focal_ratio or _USUAL_FOCAL_RATIO) * max(tags.width, tags.height)
        camera = Camera.ideal(tags.width, tags.height, focal_px)
        return Companion(
            Picture(photo.id, photo.name, path, camera, pose, colour.ties), colour, self._velocity(nearest)
        )

    def _place(self, tags: Tags) -> Array:
        hint = hint_from(tags, self._frame)
        return np.full(3, np.nan) if hint.xy is None or tags.placed_by else np.array([*hint.xy, hint.z], float)

    def _velocity(self, index: int) -> Array:
        later_s = self._times_s - self._times_s[index]
        gaps_s = np.where(np.abs(later_s) > _TOGETHER_S / 2, np.abs(later_s), np.inf)
        if gaps_s[other := int(gaps_s.argmin())] > _UNRELATED_S:
            return np.zeros(3)
        return (self._pictures[other].pose.centre - self._pictures[index].pose.centre) / later_s[other]
