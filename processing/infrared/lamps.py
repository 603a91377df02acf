"""Lights: a point with a spectrum and an intensity diagram."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.infrared.columns import Columns
from processing.infrared.ies import Diagram
from processing.infrared.props.body import Obstacles
from processing.infrared.spectrum import EDGES_UM, MIDDLES_UM, WIDTHS_UM, planck

_LEAST_EFFICACY = 3.0
"""Lumens a watt. A spectrum that the eye hardly sees is scaled as if it had a white light's."""
_WHITE_EFFICACY, _LIFT_M = 300.0, 0.02
_EYE = 683 * 1.019 * np.exp(-285.4 * (MIDDLES_UM - 0.559) ** 2)
"""Lumens a watt by daylight: a Gaussian fit of the CIE's curve."""


def _bumps(*bumps: tuple[float, float, float]) -> Array:
    """Each has a wavelength, a deviation and a share of the power."""
    return np.sum([share / width * np.exp(-(((MIDDLES_UM - um) / width) ** 2) / 2) for um, width, share in bumps], 0)


SPECTRA = {
    "white": _bumps((0.45, 0.01, 0.2), (0.54, 0.04, 0.4), (0.61, 0.045, 0.4)),
    "halogen": planck(3000) * np.interp(MIDDLES_UM, (2.5, 4.5), (1, 0)),
    "sodium": _bumps(
        (0.5, 0.01, 0.04), (0.569, 0.005, 0.1), (0.595, 0.02, 0.52), (0.68, 0.05, 0.14), (0.819, 0.01, 0.2)
    ),
    "red": _bumps((0.63, 0.009, 1)),
    "infrared": _bumps((0.85, 0.016, 1)),
}
"""The usual shapes: of LEDs, of a filament behind glass, and of sodium at high pressure."""
DIAGRAMS = {
    "all round": Diagram.round((0, 180), (30, 30)),
    "street": Diagram.round((0, 30, 60, 70, 80, 90), (1500, 1900, 3000, 2200, 400, 0)),
    "flood": Diagram.round((0, 15, 30, 45, 60, 80), (12_000, 10_500, 6500, 2200, 400, 0)),
    "spot": Diagram.round((0, 3, 6, 12, 30, 60), (60_000, 45_000, 12_000, 1200, 200, 0)),
    "headlamps": Diagram(
        "A",
        np.array([-60, -35, -12, 0, 12, 35, 60]),
        np.array([-25, -8, -3, -1, 0.5, 4, 15]),
        np.outer([0, 0.06, 0.5, 1, 0.5, 0.06, 0], [0, 4000, 20_000, 30_000, 1500, 400, 0]),
    ),
}


def read_spectrum(path: Path) -> Array:
    """From a table of `um` and `power`. Each bin takes its mean, so that narrow lines keep their share."""
    table = Columns(path, ("um", "power"))
    um, power = table.numbers("um"), table.numbers("power")
    for row in np.flatnonzero(~(um + power >= um))[:1]:
        raise table.refusal(table.lines[row], "needs an um, and a power of 0 or more. Mend it, or remove it.")
    um, power = um[order := np.argsort(um, kind="stable")], power[order] / (power.max() or 1)
    nodes = np.union1d(um, EDGES_UM.clip(um[0], um[-1]))
    values = np.interp(nodes, um, power)
    areas = np.append(0, np.cumsum(np.diff(nodes) * (values[1:] + values[:-1]) / 2))
    if not (spectrum := np.diff(np.interp(EDGES_UM, nodes, areas)) / WIDTHS_UM).any():
        raise OverflightError(f"{path.name} has no power from 0.4 to 14.28 um. Give its wavelengths in micrometres.")
    return spectrum


def of_candelas(spectrum: Array, candelas: float) -> Array:
    """W/sr/um."""
    lumens, watts = spectrum @ (_EYE * WIDTHS_UM), spectrum @ WIDTHS_UM
    return spectrum * candelas / (lumens if lumens > _LEAST_EFFICACY * watts else _WHITE_EFFICACY * watts)


@dataclass(frozen=True, eq=False)
class Lamp:
    place: Array
    axes: Array
    """Its own x, y and z."""
    diagram: Diagram
    spectrum: Array
    """W/sr/um, at the diagram's peak."""
    radius_m: float = 0.12
    """Nothing nearer than this shades it, or is lit more brightly."""
    moving: bool = False
    shown: bool = True
    """Whether it is drawn as a point. A fire's flames are drawn instead."""

    def reaching(
        self, places: Array, normals: Array, obstacles: Obstacles, coherent: bool = False
    ) -> tuple[Array, Array]:
        """The share of its spectrum that falls square to its rays at each place; and the ways to it."""
        offsets = self.place - places
        ranges_m = np.linalg.norm(offsets, axis=1).clip(1e-6)
        towards = offsets / ranges_m[:, None]
        shares = self.diagram.shares(-towards @ self.axes.T) / ranges_m.clip(self.radius_m) ** 2
        shares *= (towards * normals).sum(axis=1) >= 0
        if not len(lit := np.flatnonzero(shares)):
            return shares, towards
        origins = places[lit] + _LIFT_M * (normals[lit] + towards[lit])
        offsets = self.place - origins
        ranges_m = np.linalg.norm(offsets, axis=1).clip(1e-6)
        shares[lit] *= obstacles(origins, offsets / ranges_m[:, None], coherent) > ranges_m - self.radius_m
        return shares, towards


def facing(normals: Array, towards: Array) -> Array:
    """The radiance of a white surface in a beam of unit irradiance. Foliage, which has no normal, faces every way."""
    return np.where(normals.any(axis=1), (normals * towards).sum(axis=1).clip(0), 1 / 4) / np.pi
