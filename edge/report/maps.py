"""The page's maps: a picture each, and where things lie on it."""

import base64
import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from edge.report.evidence import Evidence
from edge.report.spelling import round_length
from processing.analysis.gaps import Gaps
from processing.arrays import Array
from processing.view.palette import Key, paint_ramp
from processing.view.patch import Box, Patch
from processing.view.relief import Relief, round_step

WIDTH = 600
"""Of every drawing, in its own units."""
HEIGHT_KEYS = tuple(Key("", colour) for colour in ("#30508c", "#2a9d9a", "#8cc665", "#f2dd7c", "#d98a4a", "#f7ece6"))
OVERLAP_KEYS = (
    Key("1", "#b3201a"),
    Key("2", "#ee8a2b"),
    Key("3-4", "#f3df6b"),
    Key("5-8", "#8fce91"),
    Key("9+", "#3a9a86"),
)
_OVERLAP_STEPS = 0.5, 1.5, 2.5, 4.5, 8.5
_ORTHO_PX, _HEIGHTS_PX = 1200, 720
_SHAPES = 0.5, 1.0
"""The least and the most height of a map, over its width."""
_PAPER = 244
_LONGEST_ARROW = 60


@dataclass(frozen=True)
class Sheet:
    """The ground that every map of the page shows, with grid north up."""

    box: Box

    @classmethod
    def of(cls, evidence: Evidence) -> "Sheet":
        shown = [evidence.surface.ortho.extent().corners, evidence.centres[:, :2]]
        if evidence.gaps:
            shown.append(shapely.get_coordinates(evidence.gaps.area))
        box = Box.around(np.vstack(shown))
        corners = box.grown(0.04 * box.longest_m).corners
        (across, down), middle = np.ptp(corners, axis=0), corners.mean(axis=0)
        half = np.array([max(across, down / _SHAPES[1]), max(down, across * _SHAPES[0])]) / 2
        return cls(Box.around(np.array([middle - half, middle + half])))

    @property
    def units_per_m(self) -> float:
        return WIDTH / (self.box.east - self.box.west)

    @property
    def height(self) -> float:
        return round((self.box.north - self.box.south) * self.units_per_m, 1)

    @property
    def scale_bar(self) -> tuple[float, str]:
        metres = round_step(WIDTH / 8 / self.units_per_m)
        return round(metres * self.units_per_m, 1), round_length(metres)

    def shape(self, width_px: int) -> tuple[int, int]:
        return round(width_px * self.height / WIDTH), width_px

    def at(self, xy: Array) -> Array:
        return ((xy[..., :2] - (self.box.west, self.box.north)) * (self.units_per_m, -self.units_per_m)).round(1)

    def outline(self, shapes: Sequence[shapely.Geometry] | shapely.Geometry) -> str:
        rings = shapely.get_rings(shapely.get_parts(shapes))
        return "".join(path(self.at(shapely.get_coordinates(ring))) + "Z" for ring in rings)

    def dots(self, xy: Array) -> str:
        return "".join(f"M{x:g} {y:g}h0" for x, y in self.at(xy))

    def arrows(self, xy: Array, errors_m: Array) -> tuple[str, float, str]:
        """Lines for errors too small to see at the map's scale, with the length and label of their own scale."""
        sizes_m = np.hypot(*errors_m[:, :2].T)
        unit_m = round_step(max(float(np.quantile(sizes_m, 0.9)) / 2, 0.001))
        per_m, starts = _LONGEST_ARROW / 2 / unit_m, self.at(xy)
        ends = starts + errors_m[:, :2] * (per_m, -per_m) / np.maximum(1, sizes_m * per_m / WIDTH)[:, None]
        return "".join(map(path, np.stack([starts, ends], axis=1))), unit_m * per_m, round_length(unit_m)


def path(points: Array) -> str:
    return "M" + "L".join(f"{x:g} {y:g}" for x, y in np.round(points, 1))


def ortho_picture(evidence: Evidence, sheet: Sheet) -> str:
    ortho = evidence.surface.ortho
    width_px = min(_ORTHO_PX, math.ceil(WIDTH / sheet.units_per_m / ortho.step_m))
    return _jpeg(ortho.warped(sheet.box.corners, sheet.shape(width_px)))


def heights_picture(evidence: Evidence, relief: Relief, sheet: Sheet) -> str:
    """Lit from the north-west."""
    heights = evidence.surface.heights.warped(sheet.box.corners, sheet.shape(_HEIGHTS_PX))
    south, east = np.nan_to_num(np.gradient(heights, WIDTH / sheet.units_per_m / _HEIGHTS_PX))
    light = ((0.5**0.5 + (east + south) / 2) / np.sqrt(1 + east**2 + south**2)).clip(0, 1)
    shares = (heights - relief.low_m) / (relief.high_m - relief.low_m)
    return _jpeg(paint_ramp(shares, HEIGHT_KEYS, (0.5 + 0.65 * light).astype(np.float32)))


def overlap_picture(gaps: Gaps, sheet: Sheet) -> str:
    classes: Patch = gaps.views.holding(np.digitize(gaps.views.values, _OVERLAP_STEPS).astype(np.float32))
    shown = np.rint(np.nan_to_num(classes.warped(sheet.box.corners, sheet.shape(WIDTH)))).astype(int)
    colours = np.array([(_PAPER,) * 3, *(tuple(bytes.fromhex(key.colour[1:]))[::-1] for key in OVERLAP_KEYS)], np.uint8)
    return _address("png", cv2.imencode(".png", colours[shown], [cv2.IMWRITE_PNG_COMPRESSION, 6])[1])


def _jpeg(rgba: Array) -> str:
    pixels = cv2.cvtColor(rgba, cv2.COLOR_RGBA2BGR)
    pixels[rgba[..., 3] == 0] = _PAPER
    return _address("jpeg", cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 82])[1])


def _address(kind: str, encoded: Array) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(encoded.tobytes()).decode()}"
