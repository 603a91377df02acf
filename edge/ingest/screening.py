"""What a survey's photos, taken together, say about which of them belong in the map, and where it is."""

from collections.abc import Collection, Iterable

import numpy as np
from scipy.spatial import KDTree

from edge.site.store import STRAY_M, Photo
from processing.arrays import Array
from processing.photos.tags import Tags

_EARTH_RADIUS_M = 6_371_000
_ON_THE_GROUND_M = 2.0


def maps_thermal(photos: Collection[Photo]) -> bool:
    """Colour makes the map, unless it is only a few stray photos in a thermal survey."""
    thermal = sum(photo.tags.thermal for photo in photos)
    return thermal > 3 * (len(photos) - thermal)


def on_the_ground(photo: Photo, photos: Iterable[Photo]) -> bool:
    """Launched from a hilltop, an aircraft may survey at the height of its launch, but then it moves between photos."""
    if not at_launch_height(photo.tags):
        return False
    low = on_sphere(other.tags for other in photos if at_launch_height(other.tags))
    apart_m = np.linalg.norm(low - on_sphere([photo.tags]), axis=1)
    return not ((apart_m > 8) & (apart_m < 200)).any()


def at_launch_height(tags: Tags) -> bool:
    return tags.above_launch_m is not None and abs(tags.above_launch_m) < _ON_THE_GROUND_M


def on_sphere(tags: Iterable[Tags]) -> Array:
    """Positions in metres from the Earth's centre, or NaN. Distances between them are right across 180 degrees too."""
    lat, lon = np.radians(np.array([(each.lat, each.lon) for each in tags], float).reshape(-1, 2)).T
    return _EARTH_RADIUS_M * np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def central_place(photos: Collection[Photo]) -> tuple[float, float] | None:
    """The latitude and longitude of a photo amid the others, once a second photo bears it out."""
    tags = [photo.tags for photo in photos if photo.tags.lat is not None]
    if len(tags) < 2:
        return None
    points = on_sphere(tags)
    middle = int(np.linalg.norm(points - np.median(points, axis=0), axis=1).argmin())
    lat, lon = tags[middle].lat, tags[middle].lon
    supported = (np.linalg.norm(points - points[middle], axis=1) < STRAY_M).sum() > 1
    return (lat, lon) if supported and lat is not None and lon is not None else None


def strays_m(photos: Collection[Photo]) -> dict[int, float]:
    """The photos tagged far from every other, and how far."""
    tagged = [photo for photo in photos if photo.tags.lat is not None]
    if len(tagged) < 3:
        return {}
    points = on_sphere(photo.tags for photo in tagged)
    nearest_m = KDTree(points).query(points, k=2)[0][:, 1]
    return {photo.id: float(gap) for photo, gap in zip(tagged, nearest_m, strict=True) if gap > STRAY_M}
