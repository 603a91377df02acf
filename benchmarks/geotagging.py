"""Cards made up from the triggers of recorded ArduCopter flights, and geotagged from those logs."""

from collections import Counter
from itertools import permutations

import numpy as np

from edge.ingest.geotags import PART_OF_A_FLIGHT, geotag
from edge.site.store import Photo
from mission.formats.tlog import read_triggers
from processing.photos.tags import Tags

_SEEDS = 20
_DRIFT, _LAG_S = 80e-6, 0.15


def _part(count, random):
    start = random.integers(1, count // 3)
    return np.arange(start, start + count // 2)


_CARDS = {
    "every photo": lambda count, _: np.arange(count),
    "10% misfires": lambda count, random: np.flatnonzero(random.random(count) > 0.1),
    "the camera stops early": lambda count, random: np.arange(random.integers(count // 2, count)),
    "only the middle of a flight": _part,
}


def _outcomes(triggers, log, random):
    """The camera's clock is wrong by days, drifts, and shows whole seconds; its shutter lags unevenly."""
    times_s = np.array([trigger.time_s for trigger in triggers])
    times_s = (times_s - times_s[0]) * (1 + random.uniform(-_DRIFT, _DRIFT)) + random.uniform(0, _LAG_S, len(times_s))
    times_s = np.floor(times_s + 1.4e9 + random.uniform(0, 1e6)).tolist()
    card = {(f"{n:04}.JPG", n, 0): Tags(400, 300, taken_s=time_s) for n, time_s in enumerate(times_s)}
    found = geotag(card, [log], named=True)
    for ((name, *_), tags), trigger in zip(card.items(), triggers, strict=True):
        if not (place := found.of(Photo(0, name, name, name, tags, None, None))):
            yield "no position"
        elif place["horizontal_sigma_m"]:
            yield "from the track"
        elif (place["lat"], place["lon"]) == (trigger.fix.lat, trigger.fix.lon):
            yield "own trigger"
        else:
            yield "wrong, with a warning" if PART_OF_A_FLIGHT in found.warnings else "wrong"


def cards_from_logs(data, _):
    flights = {log: read_triggers([log])[0].triggers for log in sorted(data.glob("*.tlog"))}
    figures = {label: Counter() for label in (*_CARDS, "another flight's log")}
    for random in map(np.random.default_rng, range(_SEEDS)):
        for label, kept in _CARDS.items():
            for log, triggers in flights.items():
                figures[label].update(_outcomes([triggers[n] for n in kept(len(triggers), random)], log, random))
        for own, other in permutations(flights, 2):
            figures["another flight's log"].update(_outcomes(flights[own], other, random))
    return {f"{label}, photos": dict(counts) for label, counts in figures.items()}
