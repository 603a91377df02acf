"""The light that falls on a site at one moment: the sun or the moon, and the sky by its height."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from processing.arrays import Array
from processing.infrared.atmosphere import ATMOSPHERES, MOST_RANGE_M, Air, between, table
from processing.infrared.clouds import Clouds, Layer
from processing.infrared.exposure import even_ways
from processing.infrared.heavens import Place
from processing.infrared.spectrum import MIDDLES_UM, planck

_CLOUD_BASE_M = 1500
_TWILIGHT = (-90, -18, -12, -6, -3, 0, 1), np.log([1e-30, 1e-7, 6e-6, 3e-3, 0.06, 0.65, 1])
"""The sky's light by the sun's height in degrees, against that at 1 degree, from the usual lux of twilight."""
_NIGHT = (0.44, 0.55, 0.65, 0.8, 0.9, 1.25, 1.65, 2.2, 2.6), np.log([2.2, 3.2, 4.1, 5.3, 10, 53, 145, 27, 1e-3])
"""Starlight and airglow at a dark zenith, in um and uW/m2/sr/um, from observatories' sky brightnesses in B to K."""
MOON = np.interp(MIDDLES_UM, (0.4, 0.55, 1, 2.5), (0.75, 1, 1.5, 2.4))
"""It is redder than the sun."""


@dataclass(frozen=True, eq=False)
class Sky:
    air: Air
    air_k: float
    towards: Array
    """The sun if it is up, or else the moon."""
    direct: Array
    """Its irradiance, square to the beam."""
    rises: Array
    """Sines of heights above the horizon, from 0 to 1."""
    radiances: Array
    """The sky's at each. It is the same all round."""
    haze_light: Array
    """What an endless level path scatters to the eye."""
    place: Place | None = None
    """Without it there are no stars, and no discs of the sun and the moon."""
    clear: float = 1.0
    """The share of their light that an even cloud lets through."""
    clouds: Clouds | None = None
    """With a layer, `direct` is the beam between its clouds, and `radiances` are the means round each height."""

    def sunny(self, places: Array, time_s: float) -> Array:
        """The share of the beam that the clouds let reach each place."""
        return 1 - self.clouds.met(places, self.towards[None], time_s)[:, 0] if self.clouds else np.ones(len(places))

    def radiance(self, rise: ArrayLike) -> Array:
        return between(rise, self.rises, self.radiances)

    def path(self, range_m: ArrayLike, height_m: float) -> tuple[Array, Array]:
        """The transmission, and the radiance that the air adds."""
        through = self.air.transmission(range_m, height_m)
        return through, self.air.path_radiance(range_m, height_m, self.air_k) + (1 - through) * self.haze_light


def broken_sky(place: Place, time_s: float, air: Air, air_k: float, layer: Layer, ground_m: float) -> Sky:
    """Its clouds are as bright as they must be for the mean to be that of an even cloud."""
    base_m = layer.level_m - ground_m
    clear, even = (sky_at(place, time_s, air, air_k, each, base_m) for each in (0, layer.cover))
    glow = _thermal(air, air_k, clear.rises, 1, base_m)
    shine = ((even.radiances - (1 - layer.cover) * clear.radiances) / layer.cover - glow).clip(0)
    clouds = Clouds(layer, np.array([clear.radiances, glow - clear.radiances, shine]))
    ways = even_ways(4000)[:2000]
    near = between(ways[:, 2], clear.rises, np.eye(len(clear.rises))) + 1e-9
    shares = near.T @ clouds.met(np.array([(0, 0, ground_m)]), ways, time_s) / near.sum(axis=0)[:, None]
    radiances = clear.radiances + np.einsum("rc,crb->rb", shares, clouds.radiances[1:])
    return replace(clear, radiances=radiances, haze_light=even.haze_light, clouds=clouds)


def beam_at(air: Air, rises: Array | float) -> Array:
    """The sun's irradiance through cloudless air, if it stood at those sines of its height."""
    beam = np.exp(between(np.degrees(np.arccos(rises)), table("zeniths_deg"), air.logs("sun")))
    return beam * np.exp(-air.extra_depth.clip(0) / np.maximum(rises, 0.05)[..., None])


def sky_at(place: Place, time_s: float, air: Air, air_k: float, cloud: float, base_m: float = _CLOUD_BASE_M) -> Sky:
    """`cloud` is the share of the sky that it covers. It is spread evenly, so shadows pale."""
    rises = np.append(0, np.cos(np.radians(table("zeniths_deg")))[::-1])
    (sun, strength), (moon, share) = place.sun(time_s), place.moon(time_s)
    sunlight, moonlight = (
        _daylight(air, way[2], rises, cloud) * scale for way, scale in ((sun, strength), (moon, share * MOON))
    )
    towards, direct = (sun, sunlight[0]) if sun[2] > 0 else (moon, moonlight[0])
    # Airglow is a thin shell, and so is brighter towards the horizon.
    night = 1e-6 * np.exp(np.interp(MIDDLES_UM, *_NIGHT)) * (1.4 - 0.4 * rises[:, None]) * _under(cloud)
    scattered = sunlight[1:] + moonlight[1:] + night
    radiances = _thermal(air, air_k, rises, cloud, base_m) + scattered
    return Sky(air, air_k, towards, direct, rises, radiances, scattered[0], place, 1 - cloud)


def _under(cloud: float) -> float:
    """The share of daylight that reaches the ground, by Kasten and Czeplak's rule."""
    return 1 - 0.75 * cloud**3.4


def _thermal(air: Air, air_k: float, rises: Array, cloud: float, base_m: float) -> Array:
    standard_k, _, lapse_k = ATMOSPHERES[air.atmosphere]
    own, slants = planck(air_k), 1 / np.maximum(rises, 0.035)
    glow = np.where(MIDDLES_UM > 2, np.exp(air.logs("sky"))[::-1] / planck(standard_k), 0).clip(0, 1.05)
    clear = own * np.vstack([np.ones(len(own)), glow])
    through, reach_m = np.exp(-slants[:, None] * air.extra_depth.clip(0)), (slants * base_m).clip(0, MOST_RANGE_M)
    base = planck(air_k - lapse_k * base_m / 1000)
    overcast = own + (base - own) * air.transmission(reach_m, base_m)
    return (1 - cloud) * (own + (clear - own) * through) + cloud * overcast


def _daylight(air: Air, rise: float, rises: Array, cloud: float) -> Array:
    """The sun's beam at that height, and below it the sky's radiance at each of `rises`."""
    height_deg = np.degrees(np.arcsin(rise))
    beam = np.exp(between(90 - height_deg, table("zeniths_deg"), air.logs("sun"))) * (rise > 0)
    views = np.exp(between(90 - height_deg, table("scatter_suns_deg"), air.logs("scatter")))
    clear = between(np.degrees(np.arccos(rises)), table("scatter_views_deg"), views)
    clear = clear * np.exp(np.interp(height_deg, *_TWILIGHT))
    depth = air.extra_depth.clip(0)
    through = (1 - cloud) * np.exp(-depth / max(rise, 0.05))
    # What cloud and haze take from the beam and the blue sky comes down as an even glow, less what they send back up.
    whole = beam * max(rise, 0) / np.pi + np.trapezoid(2 * clear * rises[:, None], rises, axis=0)
    glow = whole * (_under(cloud) / (1 + 0.12 * depth) - through).clip(0)
    glow *= np.interp(MIDDLES_UM, (1.3, 2.5, 3), (1, 0.5, 0.15))  # Drops absorb the longer waves.
    return np.vstack([beam * through, clear * through + glow * (3 + 6 * rises[:, None]) / 7])
