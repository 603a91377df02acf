"""What plumes do to the light that crosses them: Beer's law in each bin, their own glow, and what they scatter.

A puff is a ball whose density falls as a parabola to its rim, so the mass along any stretch of a ray has a closed form.
Its light is worked out once, at its middle.
"""

import numpy as np

from processing.arrays import Array, kernel
from processing.infrared.moment import Instant, Moment
from processing.infrared.optics import Optics
from processing.infrared.props.body import Obstacles
from processing.infrared.spectrum import MIDDLES_UM, planck
from processing.infrared.view import View

_LEAST_PX = 2.0
"""A smaller puff is spread to this radius, so that it cannot fall between the pixels."""
_DIFFUSED = 0.2
"""Light that the smoke itself has scattered goes on through it, with this share of the extinction."""
_RAYS = 2048


class Veil:
    """All the puffs of an instant, the nearest first."""

    def __init__(self, moment: Moment, instant: Instant, view: View, optics: Optics, hits: Obstacles) -> None:
        plumes, sky, bins = instant.plumes, moment.sky, optics.bins
        middles = np.vstack([each.middles for each in plumes])
        origins = view.rays(view.pixels(middles)[0])[0]
        ranges_m = np.linalg.norm(middles - origins, axis=1).clip(0.01)
        order = np.argsort(ranges_m)

        def gathered(name: str) -> Array:
            return np.concatenate([getattr(each, name) for each in plumes])[order]

        self.middles, self.grams, self.radii_m = middles[order], gathered("grams"), gathered("radii_m")
        self.ranges_m, ways = ranges_m[order], (middles - origins)[order] / ranges_m[order, None]
        stuffs = np.repeat(np.arange(len(plumes)), [len(each.grams) for each in plumes])[order]
        self.extinctions, albedos, forwards = np.array([each.stuff.spectra[:, bins] for each in plumes])[
            stuffs
        ].swapaxes(0, 1)

        def scattered(towards: Array) -> Array:
            """Henyey and Greenstein's phase function."""
            base = 1 + forwards**2 - 2 * forwards * (ways * towards).sum(axis=1, keepdims=True)
            return (1 - forwards**2) / (4 * np.pi * base * np.sqrt(base))

        rises = (np.arange(8) + 0.5) / 8
        above, direct = (
            sky.radiance(rises)[:, bins],
            sky.direct[bins] * sky.sunny(self.middles, instant.time_s)[:, None],
        )
        falling, black = (
            2 * rises @ above / len(rises) + direct * max(sky.towards[2], 0) / np.pi,
            planck(sky.air_k, MIDDLES_UM[bins]),
        )
        light = (above.mean(axis=0) + black + moment.reflectances[hits.stage.usual_kind, bins] * (falling - black)) / 2
        if direct.any():
            towards = np.tile(sky.towards, (len(ways), 1))
            depths = self.columns(self.middles, towards, np.inf) @ self.extinctions
            straight, diffused = np.exp(-depths), np.exp(-depths * (1 - albedos * (1 - _DIFFUSED)))
            lit = np.isinf(hits(self.middles, towards, True))[:, None]
            light += direct * lit * (straight * scattered(towards) + (diffused - straight) / (4 * np.pi))
        for lamp in (each for each in instant.lamps if each.spectrum[bins].any()):
            shares, towards = lamp.reaching(self.middles, 0 * ways, hits, True)
            near = (
                np.linalg.norm(self.middles - lamp.place, axis=1) / self.radii_m
            )  # A point within a puff lights it less.
            light += (shares * np.minimum(1, 2 * near**2))[:, None] * lamp.spectrum[bins] * scattered(towards)
        glow = planck(sky.air_k + gathered("warmer_k"), MIDDLES_UM[bins])
        through, added = optics.path(self.ranges_m)
        self.radiances = through * (glow + albedos * (light - glow)) + added
        """What the sensor would get from each if it were opaque."""
        self.radii_m = np.maximum(self.radii_m, _LEAST_PX * view.widths_m(self.ranges_m))

    @property
    def densities(self) -> Array:
        """Grams a cubic metre, for each square metre of the radius squared less the distance squared."""
        return self.grams * 15 / (8 * np.pi * self.radii_m**5)

    def columns(self, origins: Array, ways: Array, ranges_m: Array | float) -> Array:
        """Grams a square metre, by ray and puff."""
        starts, middles = origins - origins[0], self.middles - origins[0]
        nearest = ways @ middles.T - (ways * starts).sum(axis=1, keepdims=True)
        squares = (middles**2).sum(axis=1) - 2 * starts @ middles.T + (starts**2).sum(axis=1, keepdims=True)
        halves = np.sqrt((self.radii_m**2 - squares + nearest**2).clip(0))
        enter, leave = ((each - nearest).clip(-halves, halves) for each in (0, np.reshape(ranges_m, (-1, 1))))
        return self.densities * (leave - enter) * (halves**2 - (leave**2 + leave * enter + enter**2) / 3)

    def along(self, origins: Array, ways: Array, ranges_m: Array) -> tuple[Array, Array]:
        """The transmission, and the radiance that is added, in each bin."""
        through, added = np.ones((len(ways), self.radiances.shape[1])), np.zeros((len(ways), self.radiances.shape[1]))
        for some in (slice(start, start + _RAYS) for start in range(0, len(ways), _RAYS)):
            columns = self.columns(origins[some], ways[some], ranges_m[some])
            _cross(columns, np.ascontiguousarray(self.extinctions), self.radiances, through[some], added[some])
        return through, added


@kernel
def _cross(columns: Array, extinctions: Array, radiances: Array, through: Array, added: Array) -> None:
    for ray in range(len(columns)):
        for puff in range(columns.shape[1]):
            for i in range(through.shape[1] * (columns[ray, puff] > 1e-7)):
                stopped = through[ray, i] * (1 - np.exp(-columns[ray, puff] * extinctions[puff, i]))
                added[ray, i] += stopped * radiances[puff, i]
                through[ray, i] -= stopped
