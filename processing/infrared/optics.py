"""The narrow bins that some bands need, and what the air does to each on its way to a sensor."""

from functools import cached_property, lru_cache

import numpy as np

from processing.arrays import Array
from processing.infrared.atmosphere import between
from processing.infrared.sky import Sky
from processing.infrared.spectrum import MIDDLES_UM, Band
from processing.infrared.stage import Stage
from processing.infrared.view import FAR_M, View

_RANGES = np.linspace(np.log(0.1), np.log(2 * FAR_M), 400)


def sensor_height_m(stage: Stage, view: View) -> float:
    return float(max(0, round(view.place[2] - stage.ground_m, -1)))


class Optics:
    def __init__(self, sky: Sky, bands: tuple[Band, ...], height_m: float) -> None:
        self.sky, self._height_m, self.bins = sky, height_m, np.unique(np.concatenate([band.bins for band in bands]))
        self.weights = np.column_stack([band.total(np.eye(len(MIDDLES_UM))[self.bins]) for band in bands])
        """From a spectrum on its bins to each band's total."""

    def path(self, ranges_m: Array) -> tuple[Array, Array]:
        """The transmission, and the radiance that the air adds."""
        logs = np.log(np.maximum(ranges_m, 0.1))
        return between(logs, _RANGES, self._paths[0]), between(logs, _RANGES, self._paths[1])

    @cached_property
    def _paths(self) -> list[Array]:
        return [each[:, self.bins] for each in self.sky.path(np.exp(_RANGES), self._height_m)]


optics_of = lru_cache(4)(Optics)
