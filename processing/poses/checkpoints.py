"""Measuring the map against surveyed points."""

from collections.abc import Sequence

import numpy as np

from processing.arrays import Array
from processing.poses.reconstruction import Shot
from processing.poses.tracks import intersect


def locate_marks(marks: Sequence[tuple[Shot, Array]]) -> Array | None:
    """Where the map has a point marked in several solved photos, given as fractions of each photo's size."""
    if len(marks) < 2:
        return None
    origins = np.array([shot.pose.centre for shot, _ in marks])
    rays = np.array([shot.camera.rays(at * shot.camera.size) @ shot.pose.rotation for shot, at in marks])
    point = np.zeros(3)
    return point if intersect(origins, rays, np.ones(len(marks), bool), point) > 0.02 else None
