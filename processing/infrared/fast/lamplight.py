"""Lamps add their light in passes of a few each, so that there may be any number. Their shadows are cast by rays."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from processing.arrays import Array
from processing.infrared.fast.gl import Texture
from processing.infrared.fast.lit import Lit, table
from processing.infrared.fast.programs import REACH_M, pixels_round
from processing.infrared.ies import Diagram
from processing.infrared.lamps import Lamp, facing
from processing.infrared.optics import sensor_height_m
from processing.infrared.props.body import Body, Obstacles
from processing.infrared.spectrum import Band
from processing.infrared.stage import Stage
from processing.infrared.view import View

_TOGETHER, _WIDE, _KEPT = 4, 0.25, 128
_STILL_PX, _MOVING_PX, _SHARES_PX = 512, 256, 512
_FAINT, _BOUNCED_M = 0.005, 40.0
"""A lamp's light ends where it is this share of the horizon's. Within the second, what it lights lights the rest."""


class Batch(NamedTuple):
    lamps: int
    uniforms: dict[str, Any]
    """Those of lamps.glsl."""
    box: list[int]
    """Of the pixels that they may light."""


class Lamplight:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.on_probes, self._still_ranges = lru_cache(_KEPT)(self._on_probes), lru_cache(_KEPT)(self._ranges)

    def batches(self, lamps: Sequence[Lamp], bodies: Sequence[Body], lit: Lit, view: View) -> Iterator[Batch]:
        """First some that light much of the view, or none; then the rest. A still one is not shaded by what moves."""
        reaches_m = {lamp: reach_of(lamp, lit.bands, lit.moment.sky.radiances[0]) for lamp in lamps}
        boxes = {lamp: pixels_round(view, lamp.place - each, lamp.place + each) for lamp, each in reaches_m.items()}
        areas = {lamp: (box[2] - box[0]) * (box[3] - box[1]) for lamp, box in boxes.items() if box}
        wide = [lamp for lamp, area in areas.items() if area > _WIDE * view.width * view.height]
        groups = [wide[start : start + _TOGETHER] for start in range(0, len(wide), _TOGETHER)]
        if not wide:
            yield Batch(0, {}, [])
        still = tuple(each for each in bodies if not each.moving)
        pairs = list(zip(lit.bands, lit.projections(sensor_height_m(self._stage, view)), strict=True))
        for some in groups + [[lamp] for lamp in areas if lamp not in wide]:
            ranges = [self._ranges(each, bodies) if each.moving else self._still_ranges(each, still) for each in some]
            reflected = lit.moment.reflectances[:, None] * np.array([lamp.spectrum for lamp in some])
            uniforms = {
                **{f"shares{number}": _shares(lamp.diagram) for number, lamp in enumerate(some)},
                **{f"ranges{number}": each for number, each in enumerate(ranges)},
                "lamplit": table(np.vstack([reflected[..., band.bins] @ made.models.T for band, made in pairs])),
                "places": [(*lamp.place - view.place, lamp.radius_m) for lamp in some],
                "turns": np.vstack([lamp.axes for lamp in some]),
                "texel_angles": [[4 / each.shape[0]] for each in ranges],
            }
            corners = np.array([boxes[lamp] for lamp in some])
            yield Batch(len(some), uniforms, [*corners.min(axis=0)[:2].tolist(), *corners.max(axis=0)[2:].tolist()])

    def _on_probes(self, lamp: Lamp) -> tuple[Array, Array, Array]:
        stage = self._stage
        near = np.flatnonzero((np.abs(stage.probe_places - lamp.place.astype(np.float32)) < _BOUNCED_M).all(axis=1))
        normals = stage.probe_normals[near]
        shares, towards = lamp.reaching(stage.probe_places[near] + 0.05 * normals, normals, Obstacles(stage, ()))
        return near[shares > 0], (shares * facing(normals, towards))[shares > 0], lamp.spectrum

    def _ranges(self, lamp: Lamp, bodies: Sequence[Body]) -> Texture:
        side = _MOVING_PX if lamp.moving else _STILL_PX
        texels, ways = _lit_ways(lamp.diagram, side)
        ways, ranges = ways @ lamp.axes, np.ones(side * side, np.float32)
        found_m = Obstacles(self._stage, bodies).first_hits(lamp.place + lamp.radius_m * ways, ways, True)[0]
        ranges[texels] = np.minimum((found_m + lamp.radius_m) / REACH_M, 1)
        return Texture(ranges.reshape(side, side, 1))


def reach_of(lamp: Lamp, bands: Sequence[Band], horizon: Array) -> float:
    """In metres, given the spectrum of the horizon."""
    brighter = max(band.total(lamp.spectrum) / (np.pi * band.total(horizon) + 1e-30) for band in bands)
    return min(float(np.sqrt(brighter / _FAINT)), REACH_M / 2)


@cache
def _ways(side: int) -> Array:
    """Of the texels of an octahedral map, whose middle is down the beam."""
    flat = (np.indices((side, side)).reshape(2, -1).T[:, ::-1] + 0.5) * 2 / side - 1
    ups = np.abs(flat).sum(axis=1, keepdims=True) - 1
    ways = np.hstack([np.where(ups > 0, (1 - np.abs(flat[:, ::-1])) * np.sign(flat), flat), ups])
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


@lru_cache(16)
def _shares(diagram: Diagram) -> Texture:
    return Texture(diagram.shares(_ways(_SHARES_PX)).reshape(_SHARES_PX, -1, 1).astype(np.float16))


@lru_cache(16)
def _lit_ways(diagram: Diagram, side: int) -> tuple[Array, Array]:
    """The texels that it lights, in squares of 8 x 8 so that their rays go in packets."""
    squares = np.arange(side * side).reshape(side // 8, 8, -1, 8).swapaxes(1, 2).reshape(-1, 64)
    texels = squares[(diagram.shares(_ways(side))[squares] > 0).any(axis=1)].ravel()
    return texels, _ways(side)[texels]
