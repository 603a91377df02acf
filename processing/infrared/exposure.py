"""What each probe sees: how much sky, at what heights; which other probes; and when the sun."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from processing.arrays import Array, kernel
from processing.infrared.stage import Stage
from processing.render.bvh import Bvh

RINGS = np.array([0, 0.15, 0.35, 0.65, 1])
"""The sky is cut at these sines of its height."""
CHUNK = 1 << 14
_WAYS, _MOST_LINKS = 128, 16
_LIFT_M, _CLEAR_M = 0.08, 0.05
_T = TypeVar("_T")


@dataclass(frozen=True, eq=False)
class Exposure:
    rings: Array
    """The share of each probe's view, weighted by the cosine, that is sky in each ring."""
    starts: Array
    links: Array
    """From `starts[i]` to `starts[i + 1]`: probes that stand equally for the rest of probe i's view."""


def even_ways(count: int) -> Array:
    """Over the sphere, on a Fibonacci spiral from the top."""
    rises, turns = 1 - (2 * np.arange(count) + 1) / count, np.pi * (3 - 5**0.5) * np.arange(count)
    return np.column_stack([np.sqrt(1 - rises**2) * np.cos(turns), np.sqrt(1 - rises**2) * np.sin(turns), rises])


def in_chunks(count: int, work: Callable[[slice], _T], threads: int) -> Iterable[_T]:
    """The kernels let go of the interpreter's lock."""
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, [slice(start, start + CHUNK) for start in range(0, count, CHUNK)])


class Lookout:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._bvh = stage, Bvh(stage.shrunk[stage.faces])
        self._places = stage.probe_places + _LIFT_M * stage.probe_normals

    def lit(self, some: slice, suns: Array) -> Array:
        """For each way to the sun, whether it reaches each probe."""
        places = self._places[some].astype(float)
        return np.array([~self._bvh.any_hits(places + _CLEAR_M * way, way, coherent=True) for way in suns])

    def exposure(self, threads: int, progress: Callable[[float], None]) -> Exposure:
        parts = []
        for part in in_chunks(len(self._places), self._look_round, threads):
            parts.append(part)
            progress(min(1, len(parts) * CHUNK / len(self._places)))
        rings, counts, links = map(np.concatenate, zip(*parts, strict=True))
        return Exposure(rings, np.append(0, np.cumsum(counts)).astype(np.int32), links)

    def _look_round(self, some: slice) -> tuple[Array, Array, Array]:
        """Every probe looks the same ways, so that their rays go in packets."""
        ways, places, normals = even_ways(_WAYS), self._places[some].astype(float), self._stage.probe_normals[some]
        weights = np.where(normals.any(axis=1), (ways @ normals.T - 0.01).clip(0), 1).astype(np.float32)
        seen = np.full(weights.shape, -1, np.int32)
        for way, row, weight in zip(ways, seen, weights, strict=True):
            origins = places[looking := np.flatnonzero(weight)] + _CLEAR_M * way
            distances, faces = self._bvh.first_hits(origins, way, coherent=True)
            hit = faces >= 0
            row[looking[hit]] = self._stage.probes_at(faces[hit], origins[hit] + distances[hit, None] * way)
        rings = (np.searchsorted(RINGS, ways[:, 2]) - 1).clip(0)
        return _tally(seen.T.copy(), (weights / weights.sum(axis=0)).T.copy(), rings, len(RINGS) - 1)


@kernel
def _tally(seen: Array, weights: Array, rings: Array, ring_count: int) -> tuple[Array, Array, Array]:
    """Links are drawn at even steps through the blocked weight."""
    sky, counts = np.zeros((len(seen), ring_count), np.float32), np.zeros(len(seen), np.int32)
    links, used = np.empty(len(seen) * (_MOST_LINKS + 1), np.int32), 0
    for probe in range(len(seen)):
        blocked = 0.0
        for way in range(len(rings)):
            if seen[probe, way] < 0:
                sky[probe, rings[way]] += weights[probe, way]
            else:
                blocked += weights[probe, way]
        step = blocked / max(1.0, np.ceil(blocked * _MOST_LINKS - 1e-3))
        due = step * (0.02 + 0.96 * (probe * 0.618034 % 1))
        for way in range(len(rings)):
            if seen[probe, way] >= 0:
                due -= weights[probe, way]
                while due < 0:
                    links[used], used, due = seen[probe, way], used + 1, due + step
                    counts[probe] += 1
    return sky, counts, links[:used].copy()
