"""What the village's surfaces are made of. Each is a blend of its own colour and its material's, roughened by grain."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import cv2
import numpy as np
from scipy import fft

from processing.arrays import Array

PATTERN_LEVELS, GRAIN_LEVELS = 8, 10
"""A texture is two to this power in pixels across, and is followed by its halvings."""
Colour = tuple[float, float, float]


class Material(IntEnum):
    GROUND = 0
    """Stands for whatever the plan has at that spot."""
    MEADOW = 1
    LAWN = 2
    CROP = 3
    STUBBLE = 4
    PLOUGH = 5
    LITTER = 6
    GRAVEL = 7
    PAVING = 8
    TRACK = 9
    ASPHALT = 10
    HIGHWAY = 11
    WATER = 12
    PLASTER = 13
    BRICK = 14
    TILES = 15
    SHEET = 16
    FELT = 17
    GLAZING = 18
    LEAVES = 19
    BARK = 20
    TIMBER = 21
    PAINT = 22


@dataclass(frozen=True)
class _Look:
    asprs: int
    second: Colour
    patches: float
    """How much of the second colour comes in patches of some metres."""
    grain: float
    repeat_m: float = 1.0
    pattern: Callable[[Array, Array], Array] = lambda x, y: 0 * x
    """The share of the second colour, over one repeat."""


def _lines(at: Array, count: int, width: float) -> Array:
    return np.clip(1.5 - np.abs((at * count + 0.5) % 1 - 0.5) / (width / 2), 0, 1)


def _courses(x: Array, y: Array, across: int, up: int, joint: float, mottle: float) -> Array:
    """Bricks, slabs or tiles, each row set half a piece along."""
    rows = (y * up).astype(int)
    x = (x + rows / across / 2) % 1
    shades = np.random.default_rng(0).random((up, across))[rows, (x * across).astype(int)]
    return np.maximum(np.maximum(_lines(y, up, joint), 0.6 * _lines(x, across, joint * across / up)), mottle * shades)


def _markings(x: Array, y: Array) -> Array:
    off_m = 8 * np.abs((y + 0.5) % 1 - 0.5)
    return 0.85 * (((off_m < 0.08) & (x < 0.4)) | (np.abs(off_m - 2.65) < 0.06))


_LOOKS = {
    Material.GROUND: _Look(2, (0, 0, 0), 0, 0),
    Material.MEADOW: _Look(2, (158, 152, 96), 0.3, 0.1),
    Material.LAWN: _Look(2, (140, 146, 84), 0.22, 0.085, 4, lambda x, y: 0.1 * _lines(y, 2, 0.4)),
    Material.CROP: _Look(2, (122, 102, 76), 0.2, 0.11, 12, lambda x, y: 0.5 * _lines(y, 16, 0.3) + _tramlines(y)),
    Material.STUBBLE: _Look(2, (140, 122, 80), 0.25, 0.075, 12, lambda x, y: 0.35 * _lines(y, 4, 0.3) + _tramlines(y)),
    Material.PLOUGH: _Look(2, (84, 66, 52), 0.3, 0.1, 8, lambda x, y: 0.45 * _lines(y, 12, 0.35)),
    Material.LITTER: _Look(2, (112, 88, 56), 0.4, 0.14),
    Material.GRAVEL: _Look(2, (122, 114, 92), 0.3, 0.08),
    Material.PAVING: _Look(2, (104, 100, 92), 0.15, 0.045, 4, lambda x, y: 0.7 * _courses(x, y, 6, 8, 0.1, 0.5)),
    Material.TRACK: _Look(11, (104, 124, 68), 0.2, 0.08, 8, lambda x, y: 0.9 * _lines(y, 1, 0.07)),
    Material.ASPHALT: _Look(11, (150, 146, 138), 0.2, 0.04),
    Material.HIGHWAY: _Look(11, (240, 240, 232), 0.035, 0.04, 8, _markings),
    Material.WATER: _Look(9, (84, 112, 112), 0.12, 0.004),
    Material.PLASTER: _Look(6, (150, 142, 126), 0.15, 0.022),
    Material.BRICK: _Look(6, (196, 186, 170), 0.08, 0.05, 2, lambda x, y: 0.7 * _courses(x, y, 8, 20, 0.16, 0.35)),
    Material.TILES: _Look(6, (56, 48, 44), 0.14, 0.05, 4, lambda x, y: 0.55 * _courses(x, y, 16, 12, 0.2, 0.5)),
    Material.SHEET: _Look(6, (70, 70, 62), 0.16, 0.04, 4, lambda x, y: 0.45 * _lines(x, 8, 0.14)),
    Material.FELT: _Look(6, (84, 84, 78), 0.3, 0.06, 8, lambda x, y: 0.25 * _courses(x, y, 2, 6, 0.05, 0.8)),
    Material.GLAZING: _Look(6, (130, 150, 172), 0.3, 0.02),
    Material.LEAVES: _Look(5, (44, 58, 30), 0.12, 0.17),
    Material.BARK: _Look(5, (52, 46, 38), 0.2, 0.12),
    Material.TIMBER: _Look(1, (70, 60, 50), 0.15, 0.06, 1, lambda x, y: 0.6 * _lines(x, 6, 0.15)),
    Material.PAINT: _Look(1, (120, 120, 120), 0.02, 0.01),
}
ASPRS = np.array([_LOOKS[material].asprs for material in Material], np.uint8)
TRAITS = np.array(
    [
        (*look.second, look.patches, look.grain, 2**PATTERN_LEVELS / look.repeat_m)
        for look in map(_LOOKS.get, Material)
        if look
    ],
    np.float32,
)
"""Per material: the second colour, patches, grain, and the pattern's pixels to a metre."""


def _tramlines(y: Array) -> Array:
    return 0.4 * (_lines(y - 0.25, 1, 0.03) + _lines(y - 0.4, 1, 0.03))


@cache
def patterns() -> Array:
    """A row of bytes for each material."""
    x, y = np.meshgrid(*[(np.arange(2**PATTERN_LEVELS) + 0.5) / 2**PATTERN_LEVELS] * 2)
    return np.array([_with_halvings(255 * _LOOKS[material].pattern(x, y)) for material in Material])


def grain(seed: int) -> Array:
    """One row of noise that tiles, with tufts and stones in it: 128 on average, and 32 to a standard deviation."""
    random, side = np.random.default_rng([seed, 14]), 2**GRAIN_LEVELS
    frequency = np.hypot(fft.fftfreq(side)[:, None], fft.rfftfreq(side))
    spectrum = fft.rfft2(random.standard_normal((side, side))) * np.exp(-((frequency / 0.4) ** 2))
    noise = fft.irfft2(spectrum / np.hypot(frequency, 0.03))
    spots = np.zeros((side, side), np.float32)
    for x, y, length, width, angle, shade in random.uniform(0, [side, side, 5, 3, 180, 1], (5000, 6)).tolist():
        cv2.ellipse(spots, ((x, y), (length + 2, width + 1), angle), [6 * shade - 3.2], -1)
    return _with_halvings(128 + 32 * (0.9 * noise / noise.std() + cv2.GaussianBlur(spots, (0, 0), 0.7)))[None]


def _with_halvings(image: Array) -> Array:
    levels: list[Array] = [image.astype(np.float32)]
    while len(levels[-1]) > 1:
        levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return np.concatenate([level.ravel() for level in levels]).round().clip(0, 255).astype(np.uint8)
