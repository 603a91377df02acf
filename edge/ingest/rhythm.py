"""Pairing photos with triggers by the gaps between their times, whatever the camera's clock was set to.

Every offset between the two clocks is a story of what happened. A survey repeats itself, so many stories pair most of
the photos, and the one that pairs most need not be true. They are judged by their mishaps instead: photos that no
trigger explains, and photos or triggers left over at the ends. Misfires in between are common, and are not held against
a story. The best is believed only where every story with fewer than `_LEAD` more mishaps agrees with it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numba import njit

from processing.arrays import Array

_STEP_S = 0.1
_JITTER_S = 0.25
"""Either way: the shutter's uneven lag, and what the steps of offset and drift leave over."""
_DRIFT = 100e-6
_LEAD = 2
_CONTENDER = 0.75
"""A story is heard only if it pairs this share of the most that any does."""
_NEAR_GAPS = 4
_BREAK_S, _LONGEST_S = 3600.0, 6 * 3600.0


@dataclass(frozen=True, eq=False)
class Beats:
    """Triggers on one clock."""

    times_s: Array
    lost: Array
    """How many are known to be missing just before each."""
    heard_s: Array
    """The start and end, in turn, of the times in which the aircraft flew and the log was listening."""


@dataclass(frozen=True)
class Timing:
    """A photo's moment in one of the logs."""

    log: int
    time_s: float
    trigger: int | None
    """None where its own trigger was lost, or cannot be told from the next."""


@dataclass(frozen=True)
class Pairing:
    timings: dict[tuple[int, int], Timing]
    """By the number of a camera's clock, and the photo's place among that clock's times."""
    ambiguous: bool
    """More photos fit the logs, but in several ways."""
    assumed: bool
    """Some are only part of a flight, and are put at its start or end although they would fit its middle too."""


@dataclass(frozen=True, eq=False)
class _Piece:
    """Some of the photos of one clock, or of the triggers of one log."""

    owner: int
    indices: Array
    times_s: Array

    def outside(self, start_s: float, end_s: float) -> list["_Piece"]:
        sides = self.times_s < start_s, self.times_s > end_s
        return [_Piece(self.owner, self.indices[side], self.times_s[side]) for side in sides if side.sum() > 2]


@dataclass(frozen=True, eq=False)
class _Story:
    photos: _Piece
    triggers: _Piece
    rate: float
    offset_s: float
    paired: int
    strays: int
    mishaps: int

    @property
    def moments_s(self) -> Array:
        """Of the photos, on the triggers' clock."""
        return _elapsed_s(self.photos, self.rate) + self.offset_s

    def pairs(self, reach_s: float) -> Iterator[Array]:
        """Each photo's trigger or -1: the earliest that is possible, and then the latest."""
        moments_s, times_s = self.moments_s, self.triggers.times_s
        yield _pair(moments_s, times_s, reach_s)
        backwards = _pair(-moments_s[::-1], -times_s[::-1], reach_s)[::-1]
        yield np.where(backwards < 0, -1, len(times_s) - 1 - backwards)


def pair_by_gaps(clocks: Sequence[Array], logs: Sequence[Beats]) -> Pairing:
    """`clocks` are the photos' times, in order: one array, or one for each time that the camera's clock was reset."""
    whole_seconds = not any((times_s % 1).any() for times_s in clocks)
    reach_s = _JITTER_S + 0.5 * whole_seconds
    photos = [piece for owner, times_s in enumerate(clocks) for piece in _pieces(owner, times_s)]
    triggers = [piece for owner, log in enumerate(logs) for piece in _pieces(owner, log.times_s)]
    timings: dict[tuple[int, int], Timing] = {}
    told: dict[tuple[_Piece, _Piece], list[_Story]] = {}
    assumed = False
    while True:
        told = {
            pair: told[pair] if pair in told else _stories(*pair, logs[pair[1].owner], reach_s)
            for pair in product(photos, triggers)
        }
        stories = [story for each in told.values() for story in each]
        most = max((story.paired for story in stories if _credible(story, reach_s)), default=0)
        if not most:
            return Pairing(timings, False, assumed)
        stories = [story for story in stories if story.paired >= _CONTENDER * most]
        best = min((each for each in stories if _credible(each, reach_s)), key=lambda it: (it.mishaps, -it.paired))
        rivals = [story for story in stories if story.mishaps < best.mishaps + _LEAD]
        if (agreed := _agreed(best, rivals, reach_s)) is None:
            return Pairing(timings, True, assumed)
        if best.mishaps >= _LEAD:
            runners_up = [story for story in stories if story.mishaps <= best.mishaps + _LEAD]
            assumed |= _agreed(best, runners_up, reach_s) is None
        sure, times_s = agreed >= 0, best.triggers.times_s
        best = replace(best, offset_s=best.offset_s + np.mean(times_s[agreed[sure]] - best.moments_s[sure]))
        # From the aircraft's taking off for the first of them to its landing after the last.
        heard_s, ends_s = logs[best.triggers.owner].heard_s, times_s[agreed[sure][[0, -1]]]
        edges = np.searchsorted(heard_s, ends_s)
        start_s = (heard_s[edges[0] - 1] if edges[0] % 2 else ends_s[0]) - reach_s
        end_s = (heard_s[edges[1]] if edges[1] % 2 else ends_s[1]) + reach_s
        within = (best.moments_s >= start_s) & (best.moments_s <= end_s) | sure
        for photo, moment_s, own in zip(
            best.photos.indices[within], best.moments_s[within], agreed[within], strict=True
        ):
            trigger = None if own < 0 else int(best.triggers.indices[own])
            timings[best.photos.owner, int(photo)] = Timing(best.triggers.owner, float(moment_s), trigger)
        photos = [each for each in photos if each is not best.photos]
        photos += best.photos.outside(*best.photos.times_s[within][[0, -1]])
        triggers = [each for each in triggers if each is not best.triggers] + best.triggers.outside(*ends_s)


def _pieces(owner: int, times_s: Array) -> Iterator[_Piece]:
    for visit in np.split(np.arange(len(times_s)), np.flatnonzero(np.diff(times_s) > _BREAK_S) + 1):
        shifts = (times_s[visit] - times_s[visit[:1]]) // _LONGEST_S
        for indices in np.split(visit, np.flatnonzero(np.diff(shifts)) + 1):
            if len(indices) > 2:
                yield _Piece(owner, indices, times_s[indices])


def _elapsed_s(photos: _Piece, rate: float) -> Array:
    return (photos.times_s - photos.times_s[0]) * (1 + rate)


def _stories(photos: _Piece, triggers: _Piece, log: Beats, reach_s: float) -> list[_Story]:
    times_s, lost = triggers.times_s, log.lost[triggers.indices]
    near_s = _NEAR_GAPS * float(np.median(np.diff(times_s)))
    # Enough rates that the nearest is out by under a step at either end.
    rates = round(_DRIFT * min(np.ptp(photos.times_s), np.ptp(times_s)) / (2 * _STEP_S))
    scored = []
    for rate in np.arange(-rates, rates + 1) * _DRIFT / max(rates, 1):
        elapsed_s = _elapsed_s(photos, rate)
        offsets_s, bounds = _most_pairs(elapsed_s, times_s, reach_s)
        reached = (_pair(elapsed_s + offsets_s[bounds.argmax()], times_s, reach_s) >= 0).sum()
        offsets_s = offsets_s[bounds >= _CONTENDER * reached]
        scores = _score(elapsed_s, offsets_s, times_s, lost, log.heard_s, reach_s, near_s)
        scored.append(np.column_stack([np.full(len(offsets_s), rate), offsets_s, scores]))
    table = np.vstack(scored)
    table = table[table[:, 2] >= _CONTENDER * table[:, 2].max()]
    table = table[table[:, 4] < table[:, 4].min() + 2 * _LEAD]
    return [_Story(photos, triggers, rate, offset_s, *map(int, counts)) for rate, offset_s, *counts in table.tolist()]


def _most_pairs(elapsed_s: Array, times_s: Array, reach_s: float) -> tuple[Array, Array]:
    """Every offset, and how many photos then have a trigger near them: a quick bound on how many it pairs."""
    from scipy.signal import fftconvolve  # A quarter of every process's start, and seldom needed.

    margin = round(reach_s / _STEP_S) + 1
    photos = np.bincount(np.rint(elapsed_s / _STEP_S).astype(int))
    triggers = np.bincount(np.rint((times_s - times_s[0]) / _STEP_S).astype(int))
    bounds = np.rint(fftconvolve(np.convolve(triggers, np.ones(2 * margin + 1)).clip(max=1), photos[::-1]))
    return times_s[0] + (np.arange(len(bounds)) - margin - len(photos) + 1) * _STEP_S, bounds


def _credible(story: _Story, reach_s: float) -> bool:
    """Chance pairs about half of any photos with any triggers, and all of a few with some of many."""
    if story.strays > 1 + story.paired / 10 or story.paired < 3 + 2 * story.mishaps:
        return False
    start, end = np.searchsorted(story.triggers.times_s, story.moments_s[[0, -1]] + (-reach_s, reach_s))
    return story.paired > (end - start) / 3


def _agreed(best: _Story, rivals: list[_Story], reach_s: float) -> Array | None:
    """Each photo's trigger where no rival says otherwise, or None if one of them is another story altogether."""
    agreed = next(best.pairs(reach_s))
    used = np.zeros(len(best.triggers.indices) + 1, bool)
    used[agreed[agreed >= 0]] = True
    disputed = np.zeros(len(agreed), bool)
    for rival in rivals:
        same_photos, same_triggers = rival.photos is best.photos, rival.triggers is best.triggers
        for pairs in rival.pairs(reach_s) if same_photos or same_triggers else ():
            both = (pairs >= 0) & (agreed >= 0) if same_photos else np.zeros(0, bool)
            if same_photos and same_triggers and abs(rival.offset_s - best.offset_s) <= 2 * reach_s + _JITTER_S:
                disputed |= both & (pairs != agreed)
            elif both.any() or (same_triggers and used[pairs].any()):
                return None
    return np.where(disputed, -1, agreed) if 2 * disputed.sum() < best.paired else None


@njit(cache=True)
def _pair(moments_s: Array, times_s: Array, reach_s: float) -> Array:
    pairs, free = np.full(len(moments_s), -1), 0
    for photo, moment_s in enumerate(moments_s):
        while free < len(times_s) and times_s[free] < moment_s - reach_s:
            free += 1
        if free < len(times_s) and times_s[free] <= moment_s + reach_s:
            pairs[photo], free = free, free + 1
    return pairs


@njit(cache=True)
def _score(
    elapsed_s: Array, offsets_s: Array, times_s: Array, lost: Array, heard_s: Array, reach_s: float, near_s: float
) -> Array:
    """For each offset: the photos that are paired, those that the log denies, and all the mishaps."""
    scores = np.zeros((len(offsets_s), 3))
    for row, offset_s in enumerate(offsets_s):
        moments_s = elapsed_s + offset_s
        pairs = _pair(moments_s, times_s, reach_s)
        strays, ends = _unpaired(moments_s[pairs < 0], times_s, lost, heard_s, near_s)
        used = pairs[pairs >= 0]
        if len(used):
            first, last = used[0], used[-1]
            ends += min(first - np.searchsorted(times_s, times_s[first] - near_s), 2)
            ends += min(np.searchsorted(times_s, times_s[last] + near_s) - last - 1, 2)
        scores[row] = len(used), strays, strays + ends
    return scores


@njit(cache=True)
def _unpaired(moments_s: Array, times_s: Array, lost: Array, heard_s: Array, near_s: float) -> tuple[int, int]:
    """Count the photos that the log denies, and the places at which photos go on where the log breaks off."""
    strays, ends, gap, spare, counted = 0, 0, 0, 0, False
    for moment_s in moments_s:
        while gap < len(times_s) and times_s[gap] < moment_s:
            gap += 1
            spare, counted = lost[gap] if gap < len(times_s) else 0, False
        since_s = moment_s - times_s[gap - 1] if gap else np.inf
        until_s = times_s[gap] - moment_s if gap < len(times_s) else np.inf
        if spare:
            spare -= 1
        elif since_s + until_s < near_s or np.searchsorted(heard_s, moment_s) % 2:
            strays += 1
        elif min(since_s, until_s) < near_s and not counted:
            ends, counted = ends + 1, True
    return strays, ends
