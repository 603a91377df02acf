"""Smoke and dust, as puffs that leave a source in turn, rise, drift with the wind, and spread."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from processing.arrays import Array
from processing.infrared.spectrum import MIDDLES_UM

_PUFFS = 72
_UM = 0.4, 0.55, 1.06, 1.6, 2.5, 3.4, 4, 5, 8, 9.5, 12, 14.3
_WANDERING = np.random.default_rng(0).standard_normal((1021, 4)).clip(-2, 2)


@dataclass(frozen=True, eq=False)
class Stuff:
    """The optical figures are round ones for its kind, at `_UM`. Real smokes differ by a factor of two."""

    extinction_m2_g: tuple[float, ...]
    albedo: tuple[float, ...]
    length_m: float
    grams_s: float
    rise_m_s: float
    radius_m: float
    warmer_k: float
    """The last three are at the source."""

    @cached_property
    def spectra(self) -> Array:
        """Extinction, albedo and the mean cosine of scattering."""
        extinctions = np.exp(np.interp(np.log(MIDDLES_UM), np.log(_UM), np.log(self.extinction_m2_g)))
        albedos = np.interp(MIDDLES_UM, _UM, self.albedo)
        return np.array([extinctions, albedos, 0.65 * albedos])


SCREENING = Stuff(
    (5.2, 4.6, 2.3, 1.0, 0.4, 0.35, 0.15, 0.08, 0.04, 0.03, 0.025, 0.02),
    (0.98, 0.98, 0.98, 0.96, 0.9, 0.3, 0.7, 0.6, 0.3, 0.2, 0.15, 0.1),
    *(80, 14, 0.6, 0.7, 40),
)
"""A fog of oil: white to the eye, and nearly clear to a thermal sight."""
WOOD = Stuff(
    (7, 4.5, 1.4, 0.65, 0.3, 0.3, 0.17, 0.13, 0.1, 0.11, 0.07, 0.06),
    (0.85, 0.82, 0.72, 0.6, 0.4, 0.2, 0.2, 0.15, 0.05, 0.04, 0.03, 0.03),
    *(30, 0.3, 2.0, 0.45, 250),
)
DUST = Stuff(
    (0.33, 0.33, 0.32, 0.31, 0.29, 0.28, 0.26, 0.24, 0.16, 0.3, 0.2, 0.17),
    (0.7, 0.82, 0.9, 0.9, 0.88, 0.75, 0.85, 0.8, 0.35, 0.45, 0.5, 0.45),
    *(90, 120, 0.3, 1.3, 2),
)
"""Grains as large as the waves, which hide in every band; quartz makes a peak at 9.5 um."""


@dataclass(frozen=True, eq=False)
class Plume:
    stuff: Stuff
    middles: Array
    radii_m: Array
    grams: Array
    warmer_k: Array
    """Than the air."""


def plume_of(stuff: Stuff, source: Callable[[Array], Array], wind: Array, seconds: float, seed: int) -> Plume:
    """`source` gives its places at some seconds. It has been going for ever, so the plume is whole at 0."""
    speed_m_s = float(np.hypot(*wind)) + stuff.rise_m_s / 2 + 1
    life_s = stuff.length_m / speed_m_s
    numbers = int(np.floor(seconds / life_s * _PUFFS)) - np.arange(_PUFFS)
    ages_s = seconds - numbers * life_s / _PUFFS
    wandering = _WANDERING[(numbers + 211 * seed) % len(_WANDERING)]
    radii_m = stuff.radius_m + (0.11 * speed_m_s * ages_s + 0.15 * stuff.rise_m_s * ages_s) * (
        1 + 0.12 * wandering[:, 3]
    )
    rises_m = stuff.rise_m_s * 1.5 * ((1 + ages_s) ** (2 / 3) - 1)  # A bent-over plume's two-thirds law.
    drifts_m = np.column_stack([ages_s[:, None] * wind, rises_m + 0.3 * radii_m])
    drifts_m += wandering[:, :3] * (radii_m - stuff.radius_m)[:, None] * (0.4, 0.4, 0.2)
    # The newest swells from nothing and the oldest fade, so that none pops.
    shown = np.minimum(ages_s / life_s * _PUFFS, 3 * (1 - ages_s / life_s)).clip(0, 1)
    grams, warmer_k = stuff.grams_s * life_s / _PUFFS * shown, stuff.warmer_k * (stuff.radius_m / radii_m) ** 2
    return Plume(stuff, source(seconds - ages_s) + drifts_m, radii_m, grams, warmer_k)
