"""Photos from far above the rest. They show many times the ground, which must not all be worked at the finest size."""

import numpy as np

from processing.arrays import Array

_FAR_ABOVE, _GAP = 2.5, 1.6
REACH_HEIGHTS = 1.35
"""Under an overview, the lower photos serve only so far to each side of their cameras: beyond, it shows more."""


def in_overview(sizes_m: Array, downward: Array, close_m: float) -> Array:
    """Which photos, by their pixels' sizes on the ground. They must stand apart: a slope has sizes of every kind."""
    steps = np.sort(np.append(sizes_m[downward], close_m))
    starts = steps[1:][(steps[1:] > _GAP * steps[:-1]) & (steps[1:] > _FAR_ABOVE * close_m)]
    return downward & (sizes_m >= starts.min(initial=np.inf))
