"""A placed object as a phone draws it for the naked eye."""

from functools import lru_cache
from typing import Any

import numpy as np

from processing.infrared.material import materials
from processing.infrared.props.shapes import shape_of
from processing.infrared.spectrum import MIDDLES_UM

_PRIMARIES_UM, _ALIGHT = (0.63, 0.55, 0.46), (2, 1.2, 0.3)


@lru_cache(64)
def likeness_of(kind: str, on: bool, height_m: float) -> dict[str, Any] | None:
    """Flat lists, with x to its right, y up and z behind. A red of 2 means that it burns, at half those colours."""
    if not (shape := shape_of(kind, on, False, height_m)):
        return None
    names, numbers = np.unique(shape.materials, return_inverse=True)
    colours = np.array([np.interp(_PRIMARIES_UM, MIDDLES_UM, materials()[name].spectrum) for name in names]) ** (
        1 / 2.2
    )
    arrays = {
        name: each[:, [0, 2, 1]] * (1, 1, -1)
        for name, each in (("position", shape.vertices), ("normal", shape.normals))
    }
    arrays["color"] = np.where(shape.burning_k[:, None] > 0, _ALIGHT, colours[numbers])
    return {name: each.round(2).ravel().tolist() for name, each in arrays.items()} | {
        "faces": shape.faces.ravel().tolist()
    }
