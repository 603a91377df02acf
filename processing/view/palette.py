"""The colours of a layer, which are also its legend. The night theme shows only lightness and stripes."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from processing.arrays import Array
from processing.surface.tiles import TILE

_STRIPES = np.indices(TILE).sum(axis=0) % 16 < 6
_STRIPE = "#12161b"


@dataclass(frozen=True)
class Key:
    label: str
    colour: str
    striped: bool = False


@dataclass(frozen=True)
class Legend:
    keys: Sequence[Key]
    note: str
    smooth: bool = False
    """The keys are evenly spaced stops of a ramp, not classes."""


def _rgba(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:].ljust(8, "f")))


def paint_classes(classes: Array, keys: Sequence[Key]) -> Array:
    """A tile of indices into `keys` as RGBA. -1 is left clear."""
    colours = [key.colour for key in keys] + [_STRIPE if key.striped else key.colour for key in keys] + ["#00000000"]
    table = np.array([_rgba(colour) for colour in colours], np.uint8)
    return table.take(np.where(_STRIPES & (classes >= 0), classes + len(keys), classes), axis=0)


def paint_ramp(shares: Array, keys: Sequence[Key], light: Array | None = None) -> Array:
    """Shares of the ramp, from 0 to 1, as RGBA that is dimmed by `light`. NaN is left clear."""
    stops = np.array([_rgba(key.colour) for key in keys], np.uint8)
    along = np.linspace(0, len(keys) - 1, 255)
    table = np.zeros((256, 4), np.uint8)
    table[:255] = np.column_stack([np.interp(along, range(len(keys)), channel) for channel in stops.T])
    image = table.take(np.where(np.isnan(shares), 255, 254 * shares.clip(0, 1)).astype(np.uint8), axis=0)
    if light is None:
        return image
    return cv2.multiply(image, cv2.merge([light, light, light, np.ones_like(light)]), dtype=cv2.CV_8U)
