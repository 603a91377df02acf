"""Line charts, laid out for inline SVG."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from edge.report.maps import WIDTH, path
from processing.arrays import Array
from processing.poses.camera import Camera
from processing.view.relief import round_step

HEIGHT = 240
LEFT, RIGHT, TOP, BOTTOM = 64, WIDTH - 24, 14, HEIGHT - 34
_TICKS = 4
_RADII = 40


@dataclass(frozen=True)
class Chart:
    lines: dict[str, str]
    """SVG paths, by name."""
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]

    @classmethod
    def of(cls, x: Array, series: Mapping[str, Array], least_y: float) -> "Chart":
        """The y axis takes in 0 and spans at least `least_y`. A line breaks at each NaN."""
        values = np.concatenate([[0.0], *series.values()])
        low, high = np.nanmin(values), np.nanmax(values)
        step = round_step(max(high - low, least_y) / _TICKS)
        levels = step * np.arange(math.floor(low / step), max(math.ceil(high / step), math.floor(low / step) + 1) + 1)
        x_step = round_step(max(1, np.ptp(x) / _TICKS))
        marks = x_step * np.arange(math.ceil(x[0] / x_step), math.floor(x[-1] / x_step) + 1)

        def across(at: Array) -> Array:
            return np.interp(at, x[[0, -1]], (LEFT, RIGHT)).round(1)

        def down(at: Array) -> Array:
            return np.interp(at, levels[[0, -1]], (BOTTOM, TOP)).round(1)

        def line(y: Array) -> str:
            points = np.column_stack([across(x), down(y)])
            return "".join(path(points[run]) + "h0" for run in np.ma.clump_unmasked(np.ma.masked_invalid(y)))

        lines = {name: line(y) for name, y in series.items() if np.isfinite(y).any()}
        return cls(lines, _labelled(across(marks), marks), _labelled(down(levels), levels))


def distortion_chart(lens: Mapping[str, Any]) -> Chart:
    """How far the lens moves a point outwards from where an ideal one of its kind would put it, out to a corner."""
    focal_px, size = lens["focal_px"], (lens["width"], lens["height"])
    camera = Camera(*size, (focal_px, *lens["centre_px"], *lens["distortion"]), lens["fisheye"])
    pixels = np.linspace(lens["centre_px"], size, _RADII)
    radii, rays = np.hypot(*(pixels - pixels[0]).T), camera.rays(pixels)
    angles = np.arctan2(np.hypot(rays[:, 0], rays[:, 1]), rays[:, 2])
    return Chart.of(radii, {"distortion": radii - focal_px * (angles if camera.fisheye else np.tan(angles))}, 2.0)


def gps_chart(errors_m: Array) -> Chart:
    """A tag that is far out leaves a break, so that it does not flatten the rest."""
    limit_m = 5 * np.nanquantile(np.abs(errors_m), 0.9)
    shown = np.where(np.abs(errors_m) <= limit_m, errors_m, np.nan)
    return Chart.of(np.arange(1, len(shown) + 1), dict(zip(("east", "north", "up"), shown.T, strict=True)), 0.04)


def _labelled(places: Array, values: Array) -> list[tuple[float, str]]:
    return [(at, f"{value + 0:g}".replace("-", "\N{MINUS SIGN}")) for at, value in zip(places, values, strict=True)]
