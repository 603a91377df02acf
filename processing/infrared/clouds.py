"""A level layer of broken cloud that drifts with the wind. `fast/sky.glsl` repeats the way that a ray meets it."""

from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from processing.arrays import Array
from processing.render.images import sample

PERIOD_M, _SIDE, _WIDEST_M = 16_000.0, 512, 2500
LOWEST, HIGHEST = 0.02, 0.12
"""Sines of heights. Towards the horizon the clouds run together into their mean."""
_EDGE, _ALOFT = 0.12, 2.0


@dataclass(frozen=True)
class Layer:
    cover: float
    level_m: float
    wind: tuple[float, float]
    """At the ground. It blows twice as hard up there."""


@dataclass(frozen=True, eq=False)
class Clouds:
    layer: Layer
    radiances: Array
    """By height: the clear sky; what a cloud changes by its own glow; and the daylight that it adds if it is white."""

    @property
    def picture(self) -> Array:
        """Seamless, with rows that go north: the opacity, and half of that times the whiteness."""
        return _picture(self.layer.cover)

    def shift_m(self, time_s: float) -> Array:
        return -_ALOFT * time_s * np.array(self.layer.wind) % PERIOD_M

    def met(self, origins: Array, ways: Array, time_s: float, reaches_m: Array | float = np.inf) -> Array:
        """For each ray, how much it takes of the second and of the third of `radiances`."""
        rises = np.where(ways[:, 2] < 0, -1, 1) * np.maximum(np.abs(ways[:, 2]), 1e-6)
        ranges_m = (self.layer.level_m - origins[:, 2]) / rises
        xy = (origins[:, :2] + ranges_m[:, None] * ways[:, :2] + self.shift_m(time_s)) % PERIOD_M
        seen = sample(self.picture, xy * (_SIDE / PERIOD_M), cv2.BORDER_WRAP)[:, :2] * (1 / 255, 2 / 255)
        sharp = ((np.abs(rises) - LOWEST) / (HIGHEST - LOWEST)).clip(0, 1)[:, None]
        return (seen * sharp + self.layer.cover * (1 - sharp)) * ((ranges_m > 0) & (ranges_m < reaches_m))[:, None]


@cache
def _ranks() -> Array:
    """Noise whose spectrum falls as turbulence's does, with each value replaced by its rank from 0 to 1."""
    per_m = np.hypot(*np.meshgrid(np.fft.rfftfreq(_SIDE), np.fft.fftfreq(_SIDE))) * _SIDE / PERIOD_M
    white = np.fft.rfft2(np.random.default_rng(0).standard_normal((_SIDE, _SIDE)))
    noise = np.fft.irfft2(white * (per_m**2 + _WIDEST_M**-2) ** -0.8)
    return noise.argsort(axis=None).argsort().reshape(noise.shape) / noise.size


@lru_cache(4)
def _picture(cover: float) -> Array:
    levels, ranks = np.linspace(0, 1 + _EDGE, 200), np.linspace(0, 1, 500)
    level = np.interp(cover, ((levels[:, None] - ranks) / _EDGE).clip(0, 1).mean(axis=1), levels)
    opacity = ((level - _ranks()) / _EDGE).clip(0, 1)
    white = opacity * (0.55 + 0.6 * _ranks() / level)  # A cloud's thick middle is darker underneath.
    white *= cover / max(white.mean(), 1e-9) / 2
    return np.round(255 * np.dstack([opacity, white, white, white]).clip(0, 1)).astype(np.uint8)
