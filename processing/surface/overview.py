"""Photos from far above the rest. They show many times the ground, which must not all be worked at the finest size."""

from collections.abc import Sequence

import numpy as np

from processing.arrays import Array
from processing.poses.neighbours import in_closest_pass
from processing.poses.picture import Picture

_FAR_ABOVE, _GAP = 2.5, 1.6
REACH_HEIGHTS = 1.35
"""Under an overview, the lower photos serve only so far to each side of their cameras: beyond, it shows more."""


def in_overview(sizes_m: Array, downward: Array, close_m: float) -> Array:
    """Which photos, by their pixels' sizes on the ground. They must stand apart: a slope has sizes of every kind."""
    steps = np.sort(np.append(sizes_m[downward], close_m))
    starts = steps[1:][(steps[1:] > _GAP * steps[:-1]) & (steps[1:] > _FAR_ABOVE * close_m)]
    return downward & (sizes_m >= starts.min(initial=np.inf))


def detail_and_overview(pictures: Sequence[Picture]) -> tuple[float, Array]:
    """The GSD of the closest pass, and which pictures are in an overview."""
    sizes_m = np.array([picture.gsd_m for picture in pictures])
    downward = np.array([picture.pose.looks_down for picture in pictures])
    close_m = float(np.median(sizes_m[in_closest_pass(sizes_m, downward)]))
    return close_m, in_overview(sizes_m, downward, close_m)
