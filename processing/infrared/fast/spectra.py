"""A band's integrals, made beforehand with the three tools of Latger et al.

Pre-modulation: every integral is weighted by the sensor's response. Projection: any path's transmission is a blend of
four model spectra, so each integral is kept four times over. The split: what changes little across a band, such as a
texel's tone or the slant of a mirror, multiplies the integral as its mean.

All the light that falls on a surface is a blend of three spectra: the zenith's, the horizon's and the beam's.
"""

from dataclasses import dataclass

import numpy as np

from processing.arrays import Array
from processing.infrared.exposure import RINGS
from processing.infrared.moment import Moment
from processing.infrared.spectrum import KELVINS, MIDDLES_UM, TONING, Band, planck
from processing.infrared.view import FAR_M

MODELS = 4
RANGES_M = np.geomspace(0.1, 2 * FAR_M, 192)
RISES = np.linspace(0, 1, 128) ** 2
_USUAL_K = 240, 280, 320, 360, 600


@dataclass(frozen=True, eq=False)
class Lights:
    """The three spectra, each of unit radiance in the band, and what is made of them."""

    spectra: Array
    sky: Array
    """At each of `RISES`: how much of the first two, and the radiance."""
    rings: Array
    """The same two, for each ring of an exposure."""
    beam: float
    """The radiance of a white surface that faces it."""
    reflectances: Array
    """Of each material, for each of the three."""
    toning: float


@dataclass(frozen=True, eq=False)
class Projection:
    weights: Array
    """Of the model spectra, at each of `RANGES_M`."""
    path: Array
    """The air's own radiance there."""
    emitted: Array
    """By material, kelvin and model spectrum."""
    reflected: Array
    """By material, light and model spectrum."""
    models: Array
    """Each times the band's weights, so that a spectrum's product with them is its integrals."""


def lights_of(moment: Moment, band: Band) -> Lights:
    sky, weights = moment.sky, band.weights
    heights = sky.radiance(RISES)[:, band.bins]
    spectra = np.array([heights[-1], heights[0], sky.direct[band.bins] + 1e-12 * heights[0]])
    spectra /= (spectra @ weights)[:, None]
    # The blend of zenith and horizon that is nearest in shape, and exact in its total.
    totals, apart = heights @ weights, spectra[0] - spectra[1]
    fit = ((heights / totals[:, None] - spectra[1]) * apart) @ weights / (apart**2 @ weights + 1e-9 / weights.sum())
    blends = np.column_stack([fit.clip(0, 1), 1 - fit.clip(0, 1), np.ones(len(fit))]) * totals[:, None]
    owners = (np.searchsorted(RINGS, RISES) - 1).clip(0)
    rings = [np.average(blends[own, :2], 0, RISES[own] + 1e-6) for own in np.arange(len(RINGS) - 1)[:, None] == owners]
    beam, brightest = float(band.total(sky.direct)) / np.pi, spectra[1] * totals[0] + sky.direct[band.bins] / np.pi
    toning = float(np.average(TONING[band.bins], weights=brightest * weights))
    return Lights(
        spectra, blends, np.array(rings), beam, moment.reflectances[:, band.bins] @ (spectra * weights).T, toning
    )


def project(moment: Moment, band: Band, lights: Lights, height_m: float) -> Projection:
    """The model spectra are those blends of true transmissions that best keep the integrals of this scene's sources."""
    through, added = (each[:, band.bins] for each in moment.sky.path(RANGES_M, height_m))
    black, reflectances = planck(KELVINS, MIDDLES_UM[band.bins]), moment.reflectances[:, band.bins]
    glows = (1 - reflectances[:, None]) * black[np.searchsorted(KELVINS, _USUAL_K)] * band.weights
    lit = reflectances[:, None] * lights.spectra * band.weights
    sources = np.concatenate([glows * band.thermal, lit], axis=1)
    sources /= sources.sum(axis=2, keepdims=True) + 1e-300
    sources[:, len(_USUAL_K) :] *= 0.2  # In a thermal band, little is reflected.
    seen = through @ sources.reshape(-1, len(band.bins)).T
    weights = np.linalg.eigh(seen @ seen.T)[1][:, : -MODELS - 1 : -1]
    models = weights.T @ through
    emitted = black @ ((1 - reflectances[:, None]) * models * band.weights).transpose(0, 2, 1)
    return Projection(weights, added @ band.weights, emitted, lit @ models.T, models * band.weights)
