"""Straight legs from rest to rest with limited jerk. Two that overlap in time add up to a rounded corner."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from scipy.optimize import brentq

_JERK_RISE_S = 0.3
"""ArduCopter's jerk does not step either. This follows from its default attitude gains (AC_WPNav.cpp)."""
_OVERLAP_STEP_S = 0.05


class Point(NamedTuple):
    place: complex
    alt_m: float

    def distance_m(self, other: "Point") -> float:
        return math.hypot(abs(other.place - self.place), other.alt_m - self.alt_m)


@dataclass(frozen=True)
class Limits:
    speed_m_s: float
    climb_m_s: float
    descent_m_s: float
    acceleration_m_s2: float
    vertical_acceleration_m_s2: float
    jerk_m_s3: float
    corner_m: float


class Leg:
    def __init__(self, start: Point, end: Point, limits: Limits) -> None:
        self.start, self.end = start, end
        self.length_m = start.distance_m(end)
        self.along = (end.place - start.place) / self.length_m if self.length_m else 0j
        self.up = (end.alt_m - start.alt_m) / self.length_m if self.length_m else 0.0
        self.elapsed_s = 0.0
        self._shape(limits)

    @property
    def remaining_s(self) -> float:
        return self.duration_s - self.elapsed_s

    def motion(self, time_s: float) -> tuple[float, float, float]:
        """Distance, speed and acceleration along the leg."""
        if time_s >= self.duration_s:
            return self.length_m, 0.0, 0.0
        if time_s < self.ramp_s:
            return self._ramp(time_s)
        if time_s < self.duration_s - self.ramp_s:
            return self._top_m_s * (time_s - self.ramp_s / 2), self._top_m_s, 0.0
        distance, speed, acceleration = self._ramp(self.duration_s - time_s)
        return self.length_m - distance, speed, -acceleration

    def change_limits(self, limits: Limits) -> None:
        """Go on from the same spot."""
        done_m = self.motion(self.elapsed_s)[0]
        self._shape(limits)
        if self.length_m:
            self.elapsed_s = brentq(lambda time_s: self.motion(time_s)[0] - done_m, 0, self.duration_s)

    def overlap_s(self, following: "Leg") -> float:
        """How early the next leg may start, for a corner that is near enough, no faster than the legs, and gentle."""
        overlap_s = min(self.ramp_s, following.ramp_s)
        while overlap_s > 0:
            before, after = self._ramp(overlap_s / 2), following._ramp(overlap_s / 2)
            miss_m, speed, turn = (
                math.hypot(abs(b * following.along + a * self.along), b * following.up + a * self.up)
                for a, b in zip((-before[0], before[1], -before[2]), after, strict=True)
            )
            if (
                miss_m < self.limits.corner_m
                and speed < min(self._allowed_m_s, following._allowed_m_s)
                and turn < 2 * self.limits.acceleration_m_s2
            ):
                return overlap_s
            overlap_s -= _OVERLAP_STEP_S
        return 0.0

    def _shape(self, limits: Limits) -> None:
        self.limits = limits
        if not self.length_m:
            self.duration_s = self.ramp_s = 0.0
            return
        self._allowed_m_s = self._within(limits.speed_m_s, limits.climb_m_s if self.up > 0 else limits.descent_m_s)
        most = self._within(limits.acceleration_m_s2, limits.vertical_acceleration_m_s2)
        jerk = limits.jerk_m_s3

        def peak(speed: float) -> float:
            return min(most, jerk * (math.sqrt(_JERK_RISE_S**2 + 4 * speed / jerk) - _JERK_RISE_S) / 2)

        def ramp_s(speed: float) -> float:
            return speed / peak(speed) + peak(speed) / jerk + _JERK_RISE_S

        top = self._allowed_m_s
        if top * ramp_s(top) > self.length_m:
            top = (
                brentq(lambda speed: speed * ramp_s(speed) - self.length_m, 1e-9, top) if self.length_m > 1e-6 else 1e-6
            )
        self._top_m_s, self._peak_m_s2, self.ramp_s = top, peak(top), ramp_s(top)
        self._rise_s = self._peak_m_s2 / jerk + _JERK_RISE_S
        self.duration_s = self.length_m / top + self.ramp_s

    def _within(self, horizontal: float, vertical: float) -> float:
        """The most along the leg that keeps to both limits."""
        return 1 / max(abs(self.along) / horizontal, abs(self.up) / vertical)

    def _ramp(self, time_s: float) -> tuple[float, float, float]:
        """From rest to the top speed, with an acceleration that rises, holds and falls."""
        if time_s > self.ramp_s / 2:
            distance, speed, acceleration = self._ramp(self.ramp_s - time_s)
            return self._top_m_s * (time_s - self.ramp_s / 2) + distance, self._top_m_s - speed, acceleration
        peak, rise_s = self._peak_m_s2, self._rise_s
        if time_s < rise_s:
            return peak * time_s**3 / (6 * rise_s), peak * time_s**2 / (2 * rise_s), peak * time_s / rise_s
        since_s = time_s - rise_s / 2
        return peak * (since_s**2 / 2 + rise_s**2 / 24), peak * since_s, peak
