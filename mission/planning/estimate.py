"""How long a sortie takes, and where it takes its photos. The sortie may be anybody's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mission.items import Pass
from mission.plan import Plan, Sortie
from mission.planning.airspace import Airspace
from mission.planning.motion import Motion
from mission.planning.track import Track, trace
from processing.arrays import Array
from processing.errors import OverflightError

_MAX_PHOTOS = 200_000


@dataclass(frozen=True)
class Estimate:
    seconds: float
    """From arming to disarming."""
    photos: int
    distance_m: float
    """Over the ground."""
    battery: float
    """The share of a full one."""
    storage_mb: float | None

    @classmethod
    def of(cls, plan: Plan, track: Track, seconds: float, photos: int) -> "Estimate":
        storage_mb = photos * plan.camera.photo_mb if plan.camera else None
        return cls(seconds, photos, float(track.lengths_m.sum()), seconds / plan.aircraft.endurance_s, storage_mb)


@dataclass(frozen=True)
class PhotoPlace:
    lat: float
    lon: float
    height_m: float
    """Above home."""
    yaw_deg: float
    """From true north."""
    pitch_deg: float
    """As a gimbal counts it: -90 looks down."""
    index: int
    """Of the item that is current."""
    part_of: Pass | None


@dataclass(frozen=True, eq=False)
class Shot:
    point: Array
    leg: int
    """The leg that it serves: for the photo that closes a line, the line's last."""


def estimate(plan: Plan, sortie: Sortie) -> Estimate:
    ground = Airspace.of(plan).ground
    track = trace(plan, ground, sortie)
    seconds = track.seconds(Motion(plan.aircraft, plan.wind, ground.frame))
    return Estimate.of(plan, track, float(seconds.sum()), len(shots(track, seconds)))


def photo_places(plan: Plan, sortie: Sortie) -> tuple[PhotoPlace, ...]:
    ground = Airspace.of(plan).ground
    track = trace(plan, ground, sortie)
    taken = shots(track, track.seconds(Motion(plan.aircraft, plan.wind, ground.frame)))
    lon_lat = ground.frame.lon_lat(np.reshape([shot.point for shot in taken], (-1, 3))).tolist()
    north_deg = ground.frame.true_north_deg()
    places = []
    for shot, (lon, lat) in zip(taken, lon_lat, strict=True):
        yaw_deg, pitch_deg = _aim(track, shot)
        index, item = track.steps[min(track.legs[shot.leg].step, len(track.steps) - 1)]
        height_m = float(shot.point[2])
        places.append(PhotoPlace(lat, lon, height_m, (yaw_deg - north_deg) % 360, pitch_deg, index, item.part_of))
    return tuple(places)


def shots(track: Track, seconds: Array) -> list[Shot]:
    """As AP_Camera fires: at a straight-line distance from the last photo, unless a timed series is running."""
    taken: list[Shot] = []
    last: Array | None = None
    due_s, left = 0.0, 0.0
    for number, leg in enumerate(track.legs):
        start, end, setup = track.points[number], track.points[number + 1], leg.setup
        before = track.legs[number - 1].setup
        served = number - 1 if before.spacing_m and not setup.spacing_m else number
        taken += [Shot(start, served)] * leg.switched + [Shot(start, number)] * leg.stills
        if last is None or leg.switched or leg.stills or not before.spacing_m:
            last = start
        if (setup.interval_s, setup.series) != (before.interval_s, before.series):
            due_s, left = 0.0, setup.series or math.inf
        if setup.interval_s and left:
            count = int(min(left, max(0, math.ceil((seconds[number] - due_s) / setup.interval_s)), _MAX_PHOTOS))
            shares = list((due_s + setup.interval_s * np.arange(count)) / seconds[number])
            due_s, left = due_s + count * setup.interval_s - seconds[number], left - count
        else:
            shares = list(_every(setup.spacing_m, last, start, end)) if setup.spacing_m else []
        if shares:
            taken += [Shot(point, number) for point in start + np.outer(shares, end - start)]
            last = taken[-1].point
        if len(taken) > _MAX_PHOTOS:
            raise OverflightError(f"It takes over {_MAX_PHOTOS:,} photos. Space them more widely.")
    return taken


def _every(spacing_m: float, last: Array, start: Array, end: Array) -> Iterator[float]:
    """The shares of a leg at which it leaves a circle round the last photo, and every spacing after that."""
    length_m = math.dist(start[:2], end[:2])
    if length_m > 0:
        behind = (start - last)[:2]
        ahead_m = float(behind @ (end - start)[:2]) / length_m
        first_m = max(math.sqrt(max(ahead_m**2 + spacing_m**2 - behind @ behind, 0)) - ahead_m, 0)
        yield from np.arange(first_m, length_m, spacing_m) / length_m


def _aim(track: Track, shot: Shot) -> tuple[float, float]:
    setup = track.legs[shot.leg].setup
    if setup.look_at:
        east, north, up = track.targets[setup.look_at] - shot.point
        return math.degrees(math.atan2(east, north)), math.degrees(math.atan2(up, math.hypot(east, north)))
    east, north, _ = track.points[shot.leg + 1] - track.points[shot.leg]
    return math.degrees(math.atan2(east, north)) + setup.yaw_deg, setup.pitch_deg
