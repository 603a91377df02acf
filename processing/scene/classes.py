"""The classes, in ASPRS codes, and what colour alone says of them."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import shapely

from processing.arrays import Array


class Class(IntEnum):
    NONE = 0
    OTHER = 1
    GROUND = 2
    LOW_VEGETATION = 3
    MEDIUM_VEGETATION = 4
    HIGH_VEGETATION = 5
    BUILDING = 6
    NOISE = 7
    WATER = 9
    ROAD = 11


BARE = Class.GROUND, Class.WATER, Class.ROAD
VEGETATION = Class.LOW_VEGETATION, Class.MEDIUM_VEGETATION, Class.HIGH_VEGETATION
COLOURS = {
    Class.OTHER: (240, 228, 66),
    Class.GROUND: (205, 184, 146),
    Class.LOW_VEGETATION: (166, 217, 150),
    Class.MEDIUM_VEGETATION: (84, 178, 104),
    Class.HIGH_VEGETATION: (0, 118, 78),
    Class.BUILDING: (213, 74, 30),
    Class.WATER: (56, 150, 225),
    Class.ROAD: (78, 78, 88),
}
_VEGETATION_M = 0.5, 3.0


class Repaint(NamedTuple):
    """An operator's word on what an area is. A later one overrules an earlier."""

    area: shapely.Geometry
    kind: Class


def vegetation(heights_m: Array) -> Array:
    return (Class.LOW_VEGETATION + np.digitize(heights_m, _VEGETATION_M)).astype(np.uint8)


def green_by_the_paper(colours: Array) -> Array:
    """McAlinden et al.: nearer to pure green than to red or blue, and neither a highlight nor a shadow."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    return (green > red) & (green > blue) & (blue <= 126) & ~((red < 50) & (blue < 50) & (green < 25))


def excess_green(colours: Array) -> Array:
    """0 for any grey, and about 0.1 to 0.4 for leaves."""
    red, green, blue = np.moveaxis(colours.astype(np.float32), -1, 0)
    return (2 * green - red - blue) / (red + green + blue + 10)


def infrared_cues(colours: Array) -> Array:
    """How many there are; how many are bluer than green; and how many of those are plainly red."""
    red, green, blue = colours.T.astype(np.int32)
    return np.array([len(red), np.sum(blue > green), np.sum((blue > green) & (4 * red > 5 * green))])


def is_infrared(cues: Array) -> bool:
    """A camera that puts the near infrared in its red band shows leaves crimson. Red earth is not bluer than green."""
    return bool(cues[1] > 0.9 * cues[0] and cues[2] > 0.03 * cues[0])


def from_infrared(colours: Array) -> Array:
    """Roughly as an eye would see them."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    return np.stack([green, np.maximum(red, green), blue - blue // 6], axis=-1)


def leafy(colours: Array) -> Array:
    """The paper's rule takes near greys for leaves and misses yellow ones, so excess green has a say."""
    return excess_green(colours) > np.where(green_by_the_paper(colours), 0.02, 0.08)
