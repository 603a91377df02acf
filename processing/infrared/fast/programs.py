"""The shaders, each compiled when first wanted, with the constants that they share with Python."""

from functools import cache

import numpy as np

from processing.arrays import Array
from processing.infrared import clouds, paving, stage, waves
from processing.infrared.fast.gl import Program
from processing.infrared.fast.spectra import RANGES_M, RISES
from processing.infrared.spectrum import KELVINS
from processing.infrared.view import NEAR_M, View

PER_K, REACH_M = 50.0, 4000.0
"""A probe's steps to the kelvin, and the range at which a lamp's light ends."""
SORTS = {"SKY": 0, "MATT": 1, "PAVED": 2, "MIRROR": 3}
"""Of pixel. Each is shaded by a pass of its own."""
_SHARED = {
    stage: ("GRAIN", "OPAQUE", "GRAIN_M", "GRAIN_SHARE", "GRAIN_K", "STRANGER"),
    paving: ("TONE", "ON_MAP", "BEYOND", "FULL_M", "GONE_M", "TILE_GRAIN", "SLANTING"),
    clouds: ("PERIOD_M", "LOWEST", "HIGHEST"),
}
_CONSTANTS = {name: getattr(module, name) for module, names in _SHARED.items() for name in names} | {
    **SORTS,
    "PI": np.pi,
    "PER_K": PER_K,
    "REACH_M": REACH_M,
    "WAVE_COUNT": waves.COUNT,
    "COLDEST_K": float(KELVINS[0]),
    "KELVINS": float(len(KELVINS)),
    "RISES": float(len(RISES)),
    "RANGES": float(len(RANGES_M)),
    "NEAREST_M": float(RANGES_M[0]),
    "PER_LOG": float(1 / np.log(RANGES_M[1] / RANGES_M[0])),
}
_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T


@cache
def program(vertex: str, fragment: str, **constants: int) -> Program:
    return Program(
        f"{vertex}.vert", f"{fragment}.frag", _CONSTANTS | {key: int(each) for key, each in constants.items()}
    )


def pixels_round(view: View, low: Array, high: Array) -> list[int] | None:
    """The left, top, right and bottom of the pixels that may show a box of the site. None if none does."""
    corners = np.where(_CORNERS, high, low)
    depths_m = view.pixels(corners)[1] - NEAR_M
    # Where it reaches behind the eye, it is cut off at the near plane.
    ahead, behind = np.nonzero((depths_m[:, None] > 0) & (depths_m <= 0))
    shares = (depths_m[ahead] / (depths_m[ahead] - depths_m[behind]))[:, None]
    seen = np.vstack([corners[depths_m > 0], corners[ahead] + shares * (corners[behind] - corners[ahead])])
    if not len(seen):
        return None
    pixels = view.pixels(seen)[0].clip(0, (view.width, view.height))
    first, last = np.floor(pixels.min(axis=0)), np.ceil(pixels.max(axis=0))
    return np.r_[first, last].astype(int).tolist() if (last > first).all() else None
