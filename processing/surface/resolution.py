"""Choosing the size of the live map's pixels, and of its overview's if it has one."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from processing.poses.neighbours import closest_pass
from processing.poses.reconstruction import Shot
from processing.surface.grid import pixel_size_m
from processing.surface.overview import in_overview
from processing.surface.sources import ORTHO_SIDE_PX

_MOST_PIXELS_A_PHOTO = 4e6
_FEW_PHOTOS, _TOO_FINE = 16, 0.85
"""The first photos may see only treetops. While redrawing is cheap, a size that they made too fine is not kept."""


def choose_pixel_sizes(
    sides_px: Mapping[Shot, int], former_m: Sequence[float], coarse: bool, final: bool
) -> tuple[list[float], set[int]]:
    """One size or two, and the photos of the second. `sides_px` has the long side of each shot's photo.

    `former_m` are the two sizes as they stand, or 0. They are kept if they are near enough.
    """
    size_of = {
        shot: shot.depth / shot.camera.focal_px * int(shot.camera.size.max()) / min(ORTHO_SIDE_PX, side_px)
        for shot, side_px in sides_px.items()
    }
    shots, sizes_m = list(size_of), np.array(list(size_of.values()))
    close_m = float(np.median([size_of[shot] for shot in closest_pass(shots[:: len(shots) // 100 + 1])]))
    above = in_overview(sizes_m, np.array([shot.pose.looks_down for shot in shots]), close_m)
    close_m *= 1 + coarse
    if above.any():  # The products span the whole overview, however little of it was flown low.
        area_m2 = np.ptp([shot.pose.centre[:2] for shot in shots], axis=0).prod()
        least_m = math.sqrt(area_m2 / len(shots) / _MOST_PIXELS_A_PHOTO)
        if final:
            close_m = max(close_m, least_m)
        elif former_m[1] > former_m[0]:  # More photos may come, so it is made no coarser. If it was, it stays so.
            close_m = max(close_m, min(least_m, former_m[0]))
    kept = len(shots) > _FEW_PHOTOS or former_m[0] > _TOO_FINE * close_m
    own_m = pixel_size_m(close_m, former_m[0] if kept else None)
    if above.any() and (overview_m := pixel_size_m(float(np.median(sizes_m[above])), former_m[1])) > own_m:
        return [own_m, overview_m], {shot.id for shot in compress(shots, above)}
    return [own_m], set()
