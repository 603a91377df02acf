"""Wavelengths, Planck's law, and a sensor's bands. A spectrum is a mean for each narrow bin, per micrometre."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from processing.arrays import Array
from processing.errors import OverflightError
from processing.infrared.columns import Columns

EDGES_UM = 1e4 / np.r_[25_000:10_000:-150, 10_000:3400:-40, 3400:699:-10]
MIDDLES_UM, WIDTHS_UM = (EDGES_UM[1:] + EDGES_UM[:-1]) / 2, np.diff(EDGES_UM)
ZERO_C = 273.15
KELVINS = np.arange(150.0, 1174)
"""Those of tables of radiance."""
MOST_BANDS = 8
BANDS = {
    "visible": ((0.4, 0.7), (1, 1)),
    "nir": ((0.7, 0.9), (1, 1)),
    "swir": ((0.9, 1.7), (1, 1)),
    "mwir": ((3, 5), (1, 1)),
    "lwir": ((8, 12), (1, 1)),
    "intensifier": ((0.48, 0.56, 0.62, 0.83, 0.87, 0.91), (0, 0.6, 0.9, 1, 0.7, 0)),
}
"""Micrometres and response. The intensifier's is the usual shape of a gallium arsenide photocathode's."""
TONING = np.interp(MIDDLES_UM, (0.7, 0.75, 2.4, 2.9), (1, 0.5, 0.5, 0))
"""How much of a photo's light and dark holds at each wavelength."""
_FIRST, _SECOND = 1.191042972e8, 14387.76877


def planck(kelvin: ArrayLike, um: Array = MIDDLES_UM) -> Array:
    """W/m2/sr/um, along a new last axis."""
    return _FIRST / um**5 / np.expm1(_SECOND / (um * np.asarray(kelvin, float)[..., None]))


@dataclass(frozen=True)
class Band:
    name: str
    um: tuple[float, ...]
    response: tuple[float, ...]

    @classmethod
    def named(cls, text: str) -> "Band":
        """By its name, its limits in micrometres, or a CSV of its response."""
        if (name := text.strip().lower()) in BANDS:
            return cls(name, *BANDS[name])
        if found := re.fullmatch(r"(\d+\.?\d*|\.\d+) *[-\u2013] *(\d+\.?\d*|\.\d+) *(?:[u\u00b5]m)?", name):
            return cls(name, (float(found[1]), float(found[2])), (1, 1))
        if name.endswith((".csv", ".tsv", ".txt")):
            table = Columns(Path(text.strip()), ("um", "response"))
            um, response = table.numbers("um"), table.numbers("response")
            for row in np.flatnonzero(np.isnan(um + response))[:1]:
                raise table.refusal(table.lines[row], "needs both um and response. Fill it in, or remove it.")
            order = np.argsort(um, kind="stable")
            return cls(table.path.stem, tuple(um[order].tolist()), tuple(response[order].tolist()))
        raise OverflightError(
            f"There is no band {text[:40]!r}. Give one of {', '.join(BANDS)}, limits such as 8-14, or a .csv."
        )

    def __post_init__(self) -> None:
        um, response = np.array(self.um), np.array(self.response)
        if len(um) < 2 or um[-1] <= um[0] or response.min() < 0 or not response.any():
            raise OverflightError(f"The band {self.name} needs rising wavelengths, and a response that is above 0.")
        felt = um[response > 0]
        if felt[0] < EDGES_UM[0] or felt[-1] > EDGES_UM[-1]:
            raise OverflightError(
                f"The band {self.name} runs from {felt[0]:g} to {felt[-1]:g} um, and the tables from 0.4 to 14.28. "
                "Give one within them, in micrometres."
            )

    @cached_property
    def _all_weights(self) -> Array:
        um = np.union1d(self.um, EDGES_UM.clip(self.um[0], self.um[-1]))
        response = np.interp(um, self.um, self.response)
        areas = np.append(0, np.cumsum(np.diff(um) * (response[1:] + response[:-1]) / 2))
        return np.diff(np.interp(EDGES_UM, um, areas))

    @cached_property
    def bins(self) -> Array:
        return np.flatnonzero(self._all_weights > 0)

    @property
    def weights(self) -> Array:
        """Of its bins: the response times the width."""
        return self._all_weights[self.bins]

    @property
    def thermal(self) -> bool:
        return bool(np.average(MIDDLES_UM[self.bins], weights=self.weights) > 2.8)

    def total(self, spectra: Array) -> Array:
        return spectra[..., self.bins] @ self.weights

    def total_at(self, kelvin: ArrayLike) -> Array:
        """A black body's radiance, in W/m2/sr."""
        return planck(np.clip(kelvin, KELVINS[0], KELVINS[-1]), MIDDLES_UM[self.bins]) @ self.weights

    @cached_property
    def black_body(self) -> Array:
        return self.total_at(KELVINS)

    def apparent_k(self, radiance: ArrayLike) -> Array:
        """The temperature of a black body that is as bright."""
        return 1 / np.interp(np.log(np.maximum(radiance, 1e-37)), np.log(self.black_body), 1 / KELVINS)


def summed(bands: tuple[Band, ...]) -> Band:
    """One that responds as they all do together."""
    edges = np.concatenate([np.add.outer(band.um, (-1e-7, 1e-7)).ravel() for band in bands])
    um = np.unique(edges.clip(EDGES_UM[0], EDGES_UM[-1]))
    response = np.sum([np.interp(um, band.um, band.response, 0, 0) for band in bands], axis=0)
    return Band("+".join(band.name for band in bands), tuple(um.tolist()), tuple(response.tolist()))
