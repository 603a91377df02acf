"""What a renderer is given besides the stage, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from processing.arrays import Array
from processing.infrared.lamps import Lamp
from processing.infrared.material import Material
from processing.infrared.props.body import Body
from processing.infrared.props.plumes import Plume
from processing.infrared.sky import Sky
from processing.infrared.waves import Waves


@dataclass(frozen=True, eq=False)
class Moment:
    materials: Sequence[Material]
    """In the order of the stage's names."""
    kelvins: Array
    """Of each probe."""
    sky: Sky
    open_k: Array | None = None
    """Of each material, level and in the open. It says how much warmer a tile's stones are than its grass."""
    waves: Waves | None = None

    @cached_property
    def reflectances(self) -> Array:
        return np.array([each.spectrum for each in self.materials])

    @cached_property
    def smooth(self) -> Array:
        return np.array([each.smooth for each in self.materials])

    @cached_property
    def wavy(self) -> Array:
        return np.array([each.smooth and each.waves and bool(self.waves) for each in self.materials])

    def warmer_k(self, kinds: Array) -> Array:
        """Than the first of them."""
        return 0.0 * kinds if self.open_k is None else self.open_k[kinds] - self.open_k[kinds[0]]


@dataclass(frozen=True, eq=False)
class Instant:
    """What changes from one frame to the next, while the light and the temperatures stay."""

    time_s: float = 0.0
    bodies: Mapping[Body, Array] = field(default_factory=dict)
    """With the kelvin at each vertex."""
    lamps: tuple[Lamp, ...] = ()
    plumes: tuple[Plume, ...] = ()


class Frame(NamedTuple):
    radiances: Array
    """W/m2/sr: a picture for each band."""
    kinds: Array
    """The material at each pixel, or -1 for the sky."""
    kelvins: Array
    ranges_m: Array
