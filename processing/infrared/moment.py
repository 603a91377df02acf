"""What a renderer is given besides the stage, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from processing.arrays import Array
from processing.infrared.material import Material
from processing.infrared.sky import Sky


@dataclass(frozen=True, eq=False)
class Moment:
    materials: Sequence[Material]
    """In the order of the stage's names."""
    kelvins: Array
    """Of each probe."""
    sky: Sky

    @cached_property
    def reflectances(self) -> Array:
        return np.array([each.spectrum for each in self.materials])

    @cached_property
    def smooth(self) -> Array:
        return np.array([each.smooth for each in self.materials])


class Frame(NamedTuple):
    radiances: Array
    """W/m2/sr: a picture for each band."""
    kinds: Array
    """The material at each pixel, or -1 for the sky."""
    kelvins: Array
    ranges_m: Array
