"""Water gives no points, or blue or featureless ones. So may a tree or a shadow, but not below a level shore."""

import cv2
import numpy as np
from scipy import ndimage

from processing.arrays import Array
from processing.scene.grid import Grid, closed, grown, larger_than, opened, patches

_LEAST_M2 = 50
_SHORE_M, _BANK_M, _STILL_M = 0.4, 0.12, 0.05


def watery(colours: Array) -> tuple[Array, Array]:
    """Where it is blue, and where murky. A lawn is as even, but is a brighter green. Asphalt is grey."""
    red, green, blue = np.moveaxis(colours.astype(np.float32), -1, 0)
    even = cv2.medianBlur(np.abs(green - cv2.blur(green, (3, 3))), 3) < 1.5
    murky = (green < 100) & (green > 1.03 * red) & (green < 1.45 * blue)
    return (blue > 1.15 * red + 5) & (green > red), even & murky


def find_ponds(grid: Grid, heights: Array, ground: Array, wet: Array, blue: Array, mapped: Array) -> Array:
    """Each pond's `heights` are made level. One that is plainly `blue` needs no banks."""
    water = np.zeros(grid.shape, bool)
    labels = patches(larger_than(opened(closed(wet, 1), 1), _LEAST_M2 / grid.cell_m**2))[0]
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        window = tuple(slice(max(0, side.start - 8), side.stop + 8) for side in box)
        pond, near, seen = labels[window] == label, heights[window], ground[window]
        rim = grown(pond, 1) & ~pond & mapped[window]
        shore, bank = near[rim & seen], near[grown(pond, grid.cells(6)) & ~grown(pond, grid.cells(3)) & seen]
        if len(shore) > 0.4 * rim.sum() and len(bank):
            measured = seen[pond].mean() > 0.5
            low, level, high = np.quantile(near[pond] if measured else shore, (0.15, 0.4, 0.8))
            # A pale shadow is blue too, but has something tall beside it.
            brimming = blue[window][pond].mean() > 0.8 and high - low < _STILL_M and len(shore) > 0.9 * rim.sum()
            if brimming or (high - low < _SHORE_M and np.mean(bank > level + _BANK_M) > 0.7):
                near[pond] = level if measured else low
                water[window] |= pond
    return water
