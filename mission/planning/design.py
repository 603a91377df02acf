"""From a camera and a wanted detail to each pass's height, spacings and speed."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from shapely import Geometry

from mission.items import Pass
from mission.plan import PassDesign
from mission.planning.airspace import SAFE_HEIGHT_M, Airspace
from mission.planning.request import PlanRequest
from processing.arrays import Array
from processing.errors import OverflightError

OBLIQUE_DEG = 45.0
UNDER_CEILING_M = 2.0
"""For the error of a barometer."""
_HIGH_M = 120.0
_HIGH_OVERLAP = (0.75, 0.6)
_BATTERY_FOR_CLIMBING = 0.35
"""The most of a battery that the high pass spends on going up and coming down."""
_BLUR_PX = 1.0
_INTERVAL_USED = 0.9
"""A camera that is driven at its very limit drops photos."""
_MIN_SPEED_M_S = 0.3
MIN_DEPTH = 0.5
"""Of the height. To space photos for nearer ground than this would cost over four times as many."""


@dataclass(frozen=True)
class Spacing:
    """Of a grid's photos. They overlap as asked on any ground that lies `depth_m` or more below them."""

    depth_m: float
    half_view: tuple[float, float]
    front: float
    side: float

    @property
    def photo_m(self) -> float:
        return math.floor(200 * self.depth_m * self.half_view[1] * (1 - self.front)) / 100

    @property
    def line_m(self) -> float:
        return 2 * self.depth_m * self.half_view[0] * (1 - self.side)

    @property
    def overshoot_m(self) -> float:
        """How far a line runs past the area, for its edge to be in as many of the line's photos as its middle.

        Under two thirds of overlap it is negative: the line may stop that far short.
        """
        views = math.floor(1 / (1 - self.front) + 1e-6)
        return (views - 1) * self.photo_m - self.depth_m * self.half_view[1]

    @property
    def reach_m(self) -> tuple[float, float]:
        """The ground that one photo answers for: to its side, and ahead."""
        across, along = self.half_view
        return min(1.1 * self.line_m, self.depth_m * across), min(2 * self.photo_m, self.depth_m * along)


def working_height_m(request: PlanRequest) -> float:
    limits, focal_px = request.limits, request.camera.focal_px
    if request.gsd_cm is not None:
        height_m = request.gsd_cm / 100 * focal_px
    elif request.height_m is not None:
        height_m = request.height_m
    else:
        height_m = min(max(SAFE_HEIGHT_M, limits.clearance_m), limits.ceiling_m)
    if not limits.clearance_m <= height_m <= limits.ceiling_m:
        low, high = (100 * metres / focal_px for metres in (limits.clearance_m, limits.ceiling_m))
        limit = "over the ceiling" if height_m > limits.ceiling_m else "under the clearance"
        raise OverflightError(
            f"A height of {height_m:.1f} m is {limit}. Fly from {limits.clearance_m:g} to {limits.ceiling_m:g} m, "
            f"which with {request.camera.name} gives {math.ceil(low * 100) / 100:g} to "
            f"{math.floor(high * 100) / 100:g} cm a pixel."
        )
    return height_m


def high_height_m(request: PlanRequest, working_m: float) -> float:
    craft, limits = request.aircraft, request.limits
    top_m = min(limits.ceiling_m, max(_HIGH_M, 2 * working_m)) - UNDER_CEILING_M
    climbing_s = _BATTERY_FOR_CLIMBING * craft.endurance_s * (1 - limits.reserve)
    return max(min(top_m, math.floor(climbing_s / (1 / craft.climb_m_s + 1 / craft.descent_m_s))), working_m)


def spacing_for(request: PlanRequest, name: Pass, height_m: float, space: Airspace, area: Geometry) -> Spacing:
    """On a slope a photo's uphill side is nearer, so the photos close up.

    They are spaced for the area's middling slope, and the aircraft rises over steeper ones. Where the ceiling would
    stop it rising, they are spaced for the worst.
    """
    front, side, view = request.front_overlap, request.side_overlap, request.camera.half_view
    if name == "high":
        front, side = min(front, _HIGH_OVERLAP[0]), min(side, _HIGH_OVERLAP[1])
    if name == "oblique":
        return Spacing(height_m / math.sin(math.radians(OBLIQUE_DEG)), view, front, side)
    spacing, ground = Spacing(height_m, view, front, side), space.ground
    if not ground.terrain:
        return spacing
    leeway_m = space.leeway_m(height_m)
    flown = ground.terrain.centres()[ground.terrain.within(area.buffer(max(spacing.reach_m) + ground.step_m))]
    below, roof = ground.at(flown), ground.extremes_within_a_step(flown)[0] + space.limits.ceiling_m
    # The first round shrinks the reach, and the second may only lower the depth, so that its reach still holds.
    for most_m in (height_m, None):
        tops = ground.look_up(tops_in_reach(space, area, spacing), flown)
        known = np.isfinite(tops + below + roof)
        usual_m = height_m - leeway_m / 2 - np.median((tops - below)[known])
        allowed_m = np.min((roof - leeway_m - tops)[known])
        depth_m = np.clip(min(usual_m, allowed_m), MIN_DEPTH * height_m, most_m or spacing.depth_m)
        spacing = Spacing(float(depth_m), view, front, side)
    return spacing


def tops_in_reach(space: Airspace, area: Geometry, spacing: Spacing) -> Array:
    """For each cell of the terrain, the highest of the area's ground that a photo from there answers for."""
    terrain = space.ground.terrain
    assert terrain
    wanted = terrain.within(area.buffer(terrain.cell_m))
    heights = np.where(wanted & np.isfinite(terrain.heights), terrain.heights, -np.inf).astype(np.float32)
    radius = math.hypot(*spacing.reach_m) / terrain.cell_m + 1.5
    offsets = np.arange(-int(radius), int(radius) + 1)
    return cv2.dilate(heights, (np.hypot(*np.meshgrid(offsets, offsets)) <= radius).astype(np.uint8))


def designed(request: PlanRequest, name: Pass, height_m: float, range_m: float, photo_m: float) -> PassDesign:
    """`range_m` is from the camera to the middle of its photo."""
    camera, gsd_m = request.camera, range_m / request.camera.focal_px
    limits = {
        "the aircraft's top speed": request.aircraft.max_speed_m_s,
        f"the camera's interval of {camera.min_interval_s:g} s": _INTERVAL_USED * photo_m / camera.min_interval_s,
        f"blur at 1/{1 / camera.exposure_s:.0f} s": _BLUR_PX * gsd_m / camera.exposure_s,
        "the speed asked for": request.speed_m_s or math.inf,
    }
    limit = min(limits, key=limits.__getitem__)
    if limits[limit] < _MIN_SPEED_M_S:
        raise OverflightError(
            f"The {name} pass would crawl at {limits[limit]:.2f} m/s because of {limit}. "
            "Fly higher or faster, or ask for less overlap."
        )
    speed_m_s = math.floor(limits[limit] * 10 + 1e-9) / 10
    return PassDesign(name, round(height_m, 2), round(100 * gsd_m, 3), photo_m, speed_m_s, limit)
