"""The light that falls on each probe from the sky and from other surfaces, by a few rounds of radiosity."""

import numpy as np

from processing.arrays import Array, kernel
from processing.infrared.exposure import Exposure
from processing.infrared.fast.spectra import Lights
from processing.infrared.moment import Moment
from processing.infrared.spectrum import KELVINS, Band
from processing.infrared.stage import Stage

_FAINT, _MOST_ROUNDS = 0.03, 5


def ambient(
    stage: Stage, exposure: Exposure, moment: Moment, band: Band, lights: Lights, beams: Array, lamplit: Array
) -> Array:
    """How much of each of the three lights, and a spare column. `beams` are the probes' shares of the beam,
    and `lamplit` the radiance that lamps give them.

    Both that and what surfaces emit count as the horizon's light, which in a thermal band is a black body's too.
    """
    usual = lights.reflectances[stage.probe_kinds[::101], 1].mean()
    rounds = int(np.clip(np.log(_FAINT) / np.log(usual.clip(0.01, 0.9)) + 0.3, 1, _MOST_ROUNDS))
    surfaces = (
        stage.probe_kinds,
        stage.probe_tones,
        moment.kelvins - np.float32(KELVINS[0]),
        beams * np.float32(lights.beam),
        lamplit,
    )
    reflectances, sky, black = (
        each.astype(np.float32) for each in (lights.reflectances, lights.rings, band.black_body)
    )
    return _bounce(
        *surfaces, reflectances, sky, black, lights.toning, exposure.rings, exposure.starts, exposure.links, rounds
    )


@kernel
def _bounce(
    kinds: Array,
    tones: Array,
    kelvins: Array,
    beams: Array,
    lamplit: Array,
    reflectances: Array,
    sky: Array,
    black: Array,
    toning: float,
    rings: Array,
    starts: Array,
    links: Array,
    rounds: int,
) -> Array:
    """At first each probe's surroundings are taken to be a black body as warm as itself."""
    falling, leaving = np.zeros((len(kinds), 4), np.float32), np.empty((len(kinds), 4), np.float32)
    zero, one = np.float32(0), np.float32(1)
    for turn in range(rounds + 1):
        for i in range(len(kinds)):
            zenith, horizon, beam, blocked = zero, zero, zero, one
            for ring in range(len(sky)):
                share = rings[i, ring]
                zenith, horizon, blocked = (
                    zenith + share * sky[ring, 0],
                    horizon + share * sky[ring, 1],
                    blocked - share,
                )
            if not turn:
                at = min(max(kelvins[i], zero), np.float32(len(black) - 2))
                falling[i, 3] = black[int(at)] + (at - np.floor(at)) * (black[int(at) + 1] - black[int(at)])
                horizon += blocked * falling[i, 3]
            elif starts[i + 1] > starts[i]:
                share = blocked / np.float32(starts[i + 1] - starts[i])
                for link in range(starts[i], starts[i + 1]):
                    other = np.uint32(links[link])
                    zenith, horizon = zenith + share * leaving[other, 0], horizon + share * leaving[other, 1]
                    beam += share * leaving[other, 2]
            falling[i, 0], falling[i, 1], falling[i, 2] = zenith, horizon, beam
        for i in range(len(kinds) * (turn < rounds)):
            kind, tone, glow = kinds[i], one + (tones[i] - one) * np.float32(toning), falling[i, 3]
            leaving[i, 0] = tone * reflectances[kind, 0] * falling[i, 0]
            leaving[i, 1] = tone * reflectances[kind, 1] * (falling[i, 1] - glow) + glow + tone * lamplit[i]
            leaving[i, 2] = tone * reflectances[kind, 2] * (falling[i, 2] + beams[i])
    return falling
