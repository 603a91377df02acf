"""The wind's waves, as slopes of level water. `fast/waves.glsl` repeats them.

Their mean square slope is Cox and Munk's. Waves that are wider than a few pixels tilt the surface, and the rest make
it rough: a Gaussian spread of facets, each a mirror with Fresnel's reflectance.
"""

from dataclasses import dataclass

import numpy as np

from processing.arrays import Array

COUNT = 20
_GRAVITY, _FETCH_M, _SHORTEST_M, _IN_WAVES = 9.81, 300.0, 0.06, 0.65
_GLASSY = 3e-4
"""The mean square slope of a pond with no wind. The sea's swell keeps it at ten times that."""


@dataclass(frozen=True, eq=False)
class Waves:
    numbers: Array
    """Each one's radians a metre, east and north."""
    steepness: float
    ripples: float
    """The mean square slope of what is finer than any of them."""
    phases: Array

    @classmethod
    def under(cls, wind: Array) -> "Waves":
        speed, random = float(np.hypot(*wind)), np.random.default_rng(0)
        square = _GLASSY + 0.0027 * min(speed, 1) + 0.00512 * speed
        peak = 22 * (_GRAVITY**2 / max(speed, 0.5) / _FETCH_M) ** (1 / 3)  # JONSWAP's frequency, in radians a second.
        sizes = np.geomspace(0.7 * peak**2 / _GRAVITY, 2 * np.pi / _SHORTEST_M, COUNT)
        bearings = np.arctan2(*wind) + random.normal(0, np.linspace(0.45, 1.1, COUNT))
        numbers = sizes[:, None] * np.column_stack([np.sin(bearings), np.cos(bearings)])
        return cls(
            numbers, (2 * _IN_WAVES * square / COUNT) ** 0.5, (1 - _IN_WAVES) * square, random.uniform(0, 7, COUNT)
        )

    def phases_at(self, xy: Array, time_s: float) -> Array:
        rates = np.sqrt(_GRAVITY * np.linalg.norm(self.numbers, axis=1))
        return (xy @ self.numbers.T - rates * time_s + self.phases) % (2 * np.pi)

    def surface(self, places: Array, ways: Array, widths_m: Array, time_s: float) -> tuple[Array, Array]:
        """For each pixel: the normal, with a z of 1, and the deviation of its facets' slopes along any one axis."""
        sizes = np.linalg.norm(self.numbers, axis=1)
        turns = widths_m[:, None] * (sizes + np.abs(ways[:, :2] @ self.numbers.T) / np.abs(ways[:, 2:]).clip(0.01))
        shown = (2 - turns * 2 / np.pi).clip(0, 1)
        slopes = (
            self.steepness * (shown * np.cos(self.phases_at(places[:, :2], time_s))) @ (self.numbers / sizes[:, None])
        )
        left = self.ripples + self.steepness**2 / 2 * (1 - shown**2).sum(axis=1)
        return np.column_stack([slopes, np.ones(len(slopes))]), np.sqrt(left / 2)


def fresnel(straight_on: Array, cosine: Array) -> Array:
    """With the real refractive index that gives the reflectance straight on."""
    index = (1 + np.sqrt(straight_on)) / (1 - np.sqrt(straight_on))
    inside = np.sqrt(index * index - 1 + cosine * cosine) + 1e-9
    across, along = (cosine - inside) / (cosine + inside), (index**2 * cosine - inside) / (index**2 * cosine + inside)
    return (across * across + along * along) / 2


def glint(normals: Array, spreads: Array, ways: Array, towards: Array) -> tuple[Array, Array]:
    """The radiance of rough mirrors in a beam of unit irradiance; and the cosine at the facets that give it."""
    halves = towards - ways
    halves /= np.linalg.norm(halves, axis=1, keepdims=True)
    ups = halves[:, 2].clip(1e-3)
    apart = ((halves[:, :2] / ups[:, None] - normals[:, :2]) ** 2).sum(axis=1) / (2 * spreads**2)
    facing = -(ways * normals).sum(axis=1)
    seen = (facing + np.sqrt(facing**2 + 0.64 * spreads**2)) / 2  # At a graze, the facets that lean this way show.
    radiances = np.exp(-apart) / (2 * np.pi * spreads**2) / (4 * seen * ups**4) * (towards[..., 2] > 0)
    return radiances, -(ways * halves).sum(axis=1)
