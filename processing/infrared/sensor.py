"""From radiance to what a sight shows: blur, noise, gain and a palette."""

from dataclasses import dataclass

import cv2
import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.infrared.spectrum import MIDDLES_UM, ZERO_C, Band

_LEAST_SPAN_K, _CLIPPED = 4.0, 0.005
_USUAL = 0.85
"""What is far brighter than this share of a picture, such as a fire, burns out, so that the rest can be seen."""
_GATHERING = 3.8e-4 * 0.05 * 0.25
"""A night sight's aperture in m2, the seconds over which an eye adds light, and the share of photons counted."""
_PHOTON_J_UM, _USUAL_PIXEL = 1.986e-19, 1.1e-3
_READ_NOISE = {"intensifier": 0.5}
_USUAL_READ_NOISE = 8.0
"""In electrons."""


@dataclass(frozen=True)
class Sensor:
    blur_px: float = 0.7
    """The optics' Gaussian sigma."""
    noise_k: float = 0.04
    """In a thermal band, the NETD at 300 K. Other bands have the noise of their photons, unless it is 0."""
    span: tuple[float, float] | None = None
    """From black to white: Celsius in a thermal band, or else W/m2/sr. By default, as the picture needs."""
    palette: str | None = None
    """By default green for the intensifier, and white-hot for the rest."""

    def __post_init__(self) -> None:
        if not (0 <= self.blur_px <= 20 and 0 <= self.noise_k <= 10):
            raise OverflightError("Give a blur of 0 to 20 pixels, and noise of 0 to 10 K.")
        if self.span and not -np.inf < self.span[0] < self.span[1] < np.inf:
            raise OverflightError("Give the span's low end first, as in 5,25.")

    def measured(self, radiance: Array, band: Band, random: np.random.Generator) -> Array:
        """Still in W/m2/sr."""
        blurred = cv2.GaussianBlur(radiance, (0, 0), self.blur_px) if self.blur_px else radiance
        if not self.noise_k:
            return blurred
        if band.thermal:
            sigma = self.noise_k * np.diff(band.total_at([299.5, 300.5]))[0]
        else:
            electrons = (
                _GATHERING * _USUAL_PIXEL**2 * np.average(MIDDLES_UM[band.bins], weights=band.weights) / _PHOTON_J_UM
            )
            sigma = np.sqrt(blurred * electrons + _READ_NOISE.get(band.name, _USUAL_READ_NOISE) ** 2) / electrons
        return (blurred + sigma * random.standard_normal(radiance.shape, np.float32)).astype(np.float32)

    def picture(self, measured: Array, band: Band, ground: Array) -> tuple[Array, tuple[float, float]]:
        """RGB, and its span. The gain is set by the pixels of `ground`, so that a cold sky does not flatten them."""
        some = measured[::3, ::3][ground[::3, ::3] if ground.mean() > 0.05 else ...]
        ends = np.quantile(some, (_CLIPPED, _USUAL, 1 - _CLIPPED)).astype(float)
        if band.thermal:
            low, usual, high = band.apparent_k(ends) - ZERO_C
            high = min(high, usual + max(usual - low, 2 * _LEAST_SPAN_K))
            margin = max(0.08 * (high - low), (_LEAST_SPAN_K - high + low) / 2)
            low, high = self.span or (low - margin, high + margin / 2)
            black, white = band.total_at(np.add((low, high), ZERO_C))
            levels = (measured - np.float32(black)) * np.float32(255 / max(white - black, 1e-30))
        else:
            low, high = self.span or (0, max(1.3 * min(ends[2], 3 * ends[1]), 1e-30))
            levels = 255 * ((measured - np.float32(low)) / np.float32(high - low)).clip(0) ** np.float32(0.6)
        return cv2.applyColorMap(levels.clip(0, 255).astype(np.uint8), self.colours(band)), (float(low), float(high))

    def colours(self, band: Band) -> Array:
        """256 of RGB, in a column."""
        name, ramp = (
            self.palette or ("green" if band.name == "intensifier" else "white-hot"),
            np.arange(256, dtype=np.uint8),
        )
        if name in ("iron", "rainbow"):
            return cv2.applyColorMap(ramp, cv2.COLORMAP_INFERNO if name == "iron" else cv2.COLORMAP_TURBO)[
                ..., ::-1
            ].copy()
        powers = (2.0, 0.85, 2.4) if name == "green" else (1, 1, 1)
        return np.round(255 * ((ramp[::-1] if name == "black-hot" else ramp)[:, None, None] / 255) ** powers).astype(
            np.uint8
        )
