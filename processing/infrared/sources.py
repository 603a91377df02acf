"""Lights that are seen directly: the stars, the sun, the moon and lamps. Both renderers add them last."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from processing.arrays import Array
from processing.infrared.atmosphere import MOST_HEIGHT_M, MOST_RANGE_M
from processing.infrared.heavens import SUN_K, Place
from processing.infrared.moment import Frame, Instant
from processing.infrared.optics import Optics
from processing.infrared.props.body import Obstacles
from processing.infrared.sky import MOON, beam_at
from processing.infrared.smoke import Veil
from processing.infrared.spectrum import MIDDLES_UM, planck
from processing.infrared.subpixel import add_points
from processing.infrared.view import NEAR_M, View

_ACROSS = 48
"""The fewest samples across a disc."""
_NOON_K, _NIGHT_K, _MOON_EMISSIVITY = 390, 100, 0.95
_VISUAL_UM = np.array([0.55])


class Sources:
    def __init__(self, frame: Frame, view: View, optics: Optics, instant: Instant, veil: Veil | None) -> None:
        self._frame, self._view, self._optics, self._instant, self._veil = frame, view, optics, instant, veil

    def add(self, hits: Obstacles) -> None:
        if (place := self._optics.sky.place) and not self._view.parallel:
            self._stars(place)
            self._discs(place)
        self._lamps(hits)

    def _stars(self, place: Place) -> None:
        """Each is the sun, made fainter and given its own colour."""
        ways, suns, kelvins = place.stars(self._instant.time_s)
        pixels, aheads = self._view.pixels(self._view.place + ways)
        size = self._view.width, self._view.height
        if not (up := (ways[:, 2] > 0) & (aheads > 0) & (np.abs(pixels / size - 0.5) < 0.6).all(axis=1)).any():
            return
        um, kelvins = MIDDLES_UM[self._optics.bins], kelvins[up]
        colours = planck(kelvins, um) / planck(kelvins, _VISUAL_UM) / (planck(SUN_K, um) / planck(SUN_K, _VISUAL_UM))
        spectra = beam_at(self._optics.sky.air, ways[up, 2])[:, self._optics.bins] * colours * suns[up, None]
        totals = (spectra * self._through(ways[up])) @ self._optics.weights
        self._add_to_sky(pixels[up], ways[up], totals / (self._view.pixel**2 * aheads[up, None] ** 3))

    def _discs(self, place: Place) -> None:
        time_s, air, bins = self._instant.time_s, self._optics.sky.air, self._optics.bins
        (sun, strength), (moon, share), (sun_radius, moon_radius) = (
            place.sun(time_s),
            place.moon(time_s),
            place.radii(time_s),
        )

        def sunshine(normals: Array) -> Array:
            totals = (beam_at(air, sun[2])[bins] * self._through(sun[None])) @ self._optics.weights
            return np.repeat(totals * strength / (np.pi * sun_radius**2), len(normals), axis=0)

        def moonshine(normals: Array) -> Array:
            """Sunlight by Lommel and Seeliger's law, scaled to the phase's magnitude; and its ground's glow."""
            pattern, through = partial(_lommel_seeliger, sun, moon), self._through(moon[None])
            mean = pattern(_disc_normals(moon)).mean() + 1e-12
            reflected = ((beam_at(air, moon[2]) * MOON)[bins] * through) @ self._optics.weights
            slant = air.transmission(min(MOST_HEIGHT_M / moon[2], MOST_RANGE_M), MOST_HEIGHT_M)[bins] * through
            heights = np.linspace(0, 1, 33)
            kelvins = np.maximum(_NOON_K * heights**0.25, _NIGHT_K)
            glows = (_MOON_EMISSIVITY * planck(kelvins, MIDDLES_UM[bins]) * slant) @ self._optics.weights
            glow = np.column_stack([np.interp(normals @ sun, heights, each) for each in glows.T])
            return glow + pattern(normals)[:, None] * reflected * share / (mean * np.pi * moon_radius**2)

        self._disc(sun, sun_radius, sunshine)
        self._disc(moon, moon_radius, moonshine)

    def _disc(self, way: Array, radius: float, radiances: Callable[[Array], Array]) -> None:
        """`radiances` is given the normals of the sphere where the samples meet it."""
        view = self._view
        (middle,), (ahead,) = view.pixels(view.place + way[None])
        if way[2] <= 0 or ahead < 0.1:
            return
        reach_px, parts = 1.1 * radius / view.pixel / ahead**2, math.ceil(_ACROSS * view.pixel * ahead / (2 * radius))
        low, high = np.maximum(middle - reach_px, -1), np.minimum(middle + reach_px, (view.width + 1, view.height + 1))
        if (low >= high).any():
            return
        steps = ((np.arange(np.floor(a * parts), b * parts) + 0.5) / parts for a, b in zip(low, high, strict=True))
        pixels = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2)
        ways = view.rays(pixels)[1]
        offsets = (ways - way) / radius
        on = (offsets**2).sum(axis=1) < 1
        normals = offsets[on] - way * np.sqrt(1 - (offsets[on] ** 2).sum(axis=1, keepdims=True))
        self._add_to_sky(pixels[on], ways[on], radiances(normals) / parts**2)

    def _add_to_sky(self, pixels: Array, ways: Array, values: Array) -> None:
        if (clouds := self._optics.sky.clouds) and len(ways):
            values = values * (1 - clouds.met(np.array([self._view.place]), ways, self._instant.time_s)[:, :1])
        add_points(self._frame.radiances, pixels, values * self._optics.sky.clear, self._frame.kinds < 0)

    def _through(self, ways: Array, origins: Array | None = None, ranges_m: Array | float = np.inf) -> Array:
        """The smoke."""
        origins = np.tile(self._view.place, (len(ways), 1)) if origins is None else origins
        return self._veil.along(origins, ways, 0 * ways[:, 0] + ranges_m)[0] if self._veil else np.ones((len(ways), 1))

    def _lamps(self, hits: Obstacles) -> None:
        view, optics = self._view, self._optics
        for lamp in (each for each in self._instant.lamps if each.shown):
            pixels, depths_m = view.pixels(lamp.place[None])
            if (
                depths_m[0] < NEAR_M
                or (np.abs(pixels - (view.width / 2, view.height / 2)) > (view.width, view.height)).any()
            ):
                continue
            origins, ways = view.rays(pixels)
            ranges_m = np.linalg.norm(lamp.place - origins, axis=1)
            shares = lamp.diagram.shares(-ways @ lamp.axes.T) * (hits(origins, ways) > ranges_m - lamp.radius_m)
            if clouds := optics.sky.clouds:
                shares *= 1 - clouds.met(origins, ways, self._instant.time_s, ranges_m)[:, 0]
            spectra = (
                shares * lamp.spectrum[optics.bins] * optics.path(ranges_m)[0] * self._through(ways, origins, ranges_m)
            )
            area_m2 = view.widths_m(depths_m) ** 2 * (ways @ view.axes[2])
            add_points(self._frame.radiances, pixels, spectra @ optics.weights / area_m2)


def _lommel_seeliger(sun: Array, way: Array, normals: Array) -> Array:
    lit = (normals @ sun).clip(0)
    return lit / (lit - normals @ way + 1e-9)


def _disc_normals(way: Array) -> Array:
    """Evenly over the disc of a sphere that lies that way."""
    across = np.linalg.svd(way[None])[2][1:]
    offsets = (np.indices((2 * _ACROSS,) * 2).reshape(2, -1).T + 0.5) / _ACROSS - 1
    offsets = offsets[(offsets**2).sum(axis=1) < 1]
    return offsets @ across - way * np.sqrt(1 - (offsets**2).sum(axis=1, keepdims=True))
