"""Which photo a mark is in, and where."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

import numpy as np

from edge.ingest.geo import photos_named
from edge.site.store import Photo
from processing.arrays import Array
from processing.geo.textfiles import Mark
from processing.photos.tags import Tags


@dataclass
class Sighted:
    mark: Mark
    photo: Photo | None
    pixel: Array | None
    """Of the whole photo, the sensor's way up, as a `Picture` has it."""
    fault: str | None
    """Why it cannot be used, worded to follow "The mark in PHOTO"."""


def sight_mark(mark: Mark, photos: Mapping[int, Photo], solved: Container[int]) -> Sighted:
    own = photos.get(mark.photo_id or 0)
    named = [own] if own else photos_named(mark.photo, photos.values())
    if len(named) != 1:
        fault = "fits several photos of that name" if named else "waits for its photo, which is not in this survey"
        return Sighted(mark, None, None, fault)
    photo, pixel = named[0], _upright(named[0].tags, mark.pixel)
    if (pixel < 0).any() or (pixel > (photo.tags.width, photo.tags.height)).any():
        return Sighted(mark, photo, pixel, "lies outside the photo, which may have been resized since")
    return Sighted(mark, photo, pixel, None if photo.id in solved else "is in a photo that is not on the map")


def as_stored(tags: Tags, pixel: tuple[float, float]) -> tuple[float, float]:
    """A pixel of the photo the sensor's way up, as a mark has it."""
    x, y = pixel
    return {0: (x, y), 1: (tags.height - y, x), 3: (y, tags.width - x)}[tags.quarter_turns]


def _upright(tags: Tags, stored: tuple[float, float]) -> Array:
    x, y = stored
    return np.array({0: (x, y), 1: (y, tags.height - x), 3: (tags.width - y, x)}[tags.quarter_turns], float)
