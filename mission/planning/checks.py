"""Whether a plan can be flown safely, whoever made it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from mission.items import Command
from mission.plan import Limits, Plan
from mission.planning.airspace import MAX_RANGE_M, SAFE_HEIGHT_M, Airspace
from mission.planning.estimate import shots
from mission.planning.ground import SIDEWAYS_M, Ground
from mission.planning.motion import Motion
from mission.planning.program import MOVES
from mission.planning.shapes import sampled, spell
from mission.planning.terrain import Terrain
from mission.planning.track import TERRAIN_FRAMES, Track, trace
from processing.arrays import Array
from processing.errors import OverflightError

_ROUNDING_M = 0.1
_SUBCELL_BITS = 4
_TREES_M = 30.0
_NEAR_HOME_M = (5, 15, 50)
"""Circles in which to look for the mapped ground at home."""


@dataclass(frozen=True)
class Findings:
    refusals: tuple[str, ...]
    warnings: tuple[str, ...]
    return_height_m: float
    """Above home. At it the autopilot's straight return clears the ground from every point, and tall trees too if
    the plan flies so high."""
    zones_crossed: tuple[str, ...]
    """By such a return."""
    top_m: float
    """The highest point above home, the return included."""


def require_sound(limits: Limits) -> None:
    if not 0 < limits.clearance_m < limits.ceiling_m <= 5000:
        raise OverflightError("Give a clearance above 0 m, and a ceiling above it of at most 5000 m.")
    if not 0 < limits.range_m <= MAX_RANGE_M:
        raise OverflightError(f"Give a range above 0 m and of at most {MAX_RANGE_M:.0f} m.")
    if not 0 <= limits.reserve <= 0.9:
        raise OverflightError("Give a battery reserve from 0 to 90%.")


def check(plan: Plan) -> Findings:
    try:
        require_sound(plan.limits)
        space = Airspace.of(plan)
        motion = Motion(plan.aircraft, plan.wind, space.frame)
    except OverflightError as error:
        return Findings((str(error),), (), 0.0, (), 0.0)
    refusals = [] if plan.sorties else ["The plan has nothing to fly."]
    warnings, tracks = list(plan.notes), []
    for number, sortie in enumerate(plan.sorties, 1):
        prefix = f"Sortie {number}: " if len(plan.sorties) > 1 else ""
        try:
            track = trace(plan, space.ground, sortie)
            faults = [*_out_of_bounds(space, track), *_too_high_or_low(space, track)]
            refusals += [prefix + fault for fault in (*faults, *_too_long(plan, len(sortie), track, motion))]
            warnings += _doubts(plan, space, track, motion)
            tracks.append(track)
        except OverflightError as error:
            refusals.append(f"{prefix}{error}")
    if not tracks:
        return Findings(tuple(refusals), tuple(warnings), 0.0, (), 0.0)

    points = np.vstack([track.points for track in tracks])
    lowest_m, highest_m, void = _under_returns(space.ground, points)
    if void is not None and not refusals:
        refusals.append(str(space.ground.void(void, "the autopilot's straight way home")))
    flown_m = float(points[:, 2].max())
    over_trees_m = math.floor(min(highest_m + _TREES_M, flown_m))
    return_height_m = float(max(math.ceil(highest_m + plan.limits.clearance_m), over_trees_m))
    top_m = max(flown_m, return_height_m)
    if top_m - lowest_m > plan.limits.ceiling_m + _ROUNDING_M and not refusals:
        warnings.append(
            f"The autopilot's own return does not follow the ground, and may pass up to {top_m - lowest_m:.0f} m "
            f"above it, over the ceiling of {plan.limits.ceiling_m:g} m."
        )
    fans = shapely.convex_hull(shapely.multipoints(_fans(space.ground.home, points)))
    if space.keep_in is not None and not refusals and not shapely.covers(space.keep_in, fans).all():
        warnings.append("The autopilot's own return is a straight line, and may leave the fence.")
    tree = shapely.STRtree(fans)
    crossed = tuple(dict.fromkeys(name for name, zone in space.zones if len(tree.query(zone, "dwithin", SIDEWAYS_M))))
    if crossed:
        warnings.append(f"The autopilot's own return is a straight line, and may cross {'; '.join(crossed)}.")
    if not plan.terrain:
        warnings += _level_ground(tracks)
    return Findings(tuple(refusals), tuple(dict.fromkeys(warnings)), return_height_m, crossed, top_m)


def check_surface(plan: Plan, surface: Terrain) -> tuple[str, ...]:
    """A refusal for each sortie that comes within the clearance of what has been mapped, at its worst place."""
    ground = Airspace.of(plan).ground
    home_alt_m = _mapped_home_m(surface, surface.frame.xy(*plan.home), plan.home_alt_m)
    if home_alt_m is None:
        return ("The map does not reach home, so its heights cannot be compared with the plan's. Launch nearer.",)
    tops, refusals = surface.highest(SIDEWAYS_M, unknown=-math.inf), []
    for number, sortie in enumerate(plan.sorties, 1):
        track = trace(plan, ground, sortie)
        points, legs = _flown(track, max(surface.cell_m / 2, 0.5), track.of_kind("fly", "curve", "return"))
        lon, lat = ground.frame.lon_lat(points).T
        gaps = np.nan_to_num(points[:, 2] + home_alt_m - surface.look_up(tops, surface.frame.xy(lat, lon)), nan=np.inf)
        if len(near := np.unique(legs[gaps < plan.limits.clearance_m])):
            worst = int(gaps.argmin())
            refusals.append(
                f"Sortie {number}: on the way to item {track.number(legs[worst])} it passes {_gap(gaps[worst])} "
                f"what is mapped at {spell(ground.frame, points[worst])}; {len(near)} of its legs come too near. "
                f"Plan again {math.ceil(plan.limits.clearance_m - gaps[worst])} m higher, or make that a no-fly zone."
            )
    return tuple(refusals)


def _mapped_home_m(surface: Terrain, home: Array, stated_m: float | None) -> float | None:
    """The map's own ground at home cancels the error of its datum. Its lower parts are neither roof nor tree."""
    for radius_m in _NEAR_HOME_M:
        offsets = np.linspace(-radius_m, radius_m, 21)
        heights = surface.look_up(surface.heights, home + np.stack(np.meshgrid(offsets, offsets), axis=-1))
        if np.isfinite(heights).any():
            return float(np.nanpercentile(heights, 10))
        if stated_m is not None:
            break
    return stated_m


def _flown(track: Track, step_m: float, wanted: Array) -> tuple[Array, Array]:
    """Points along the wanted legs, both ends of each included, and the leg of each point."""
    points, own = sampled(track.points, step_m)
    legs = np.repeat(np.arange(len(track.legs)), np.diff(own))
    points, legs = np.vstack([points[:-1], track.points[1:]]), np.append(legs, np.arange(len(track.legs)))
    return points[wanted[legs]], legs[wanted[legs]]


def _gap(gap_m: float) -> str:
    return f"{gap_m:.1f} m above" if gap_m >= 0 else f"{-gap_m:.1f} m below the top of"


def _lines(track: Track) -> Array:
    ends = np.stack([track.points[:-1, :2], track.points[1:, :2]], axis=1)
    return np.where(track.lengths_m > 0, shapely.linestrings(ends), shapely.points(ends[:, 0]))


def _out_of_bounds(space: Airspace, track: Track) -> Iterator[str]:
    lines = _lines(track)
    for name, zone in space.zones:
        if (inside := shapely.intersects(zone, lines)).any():
            leg = int(inside.argmax())
            place = spell(space.frame, shapely.get_coordinates(zone.intersection(lines[leg]))[0])
            what = "Home is in" if leg == 0 else f"The way to item {track.number(leg)} enters"
            yield f"{what} a no-fly zone ({name}) at {place}. Move it clear."
    if space.keep_in is not None and not (inside := shapely.covers(space.keep_in, lines)).all():
        leg = int(inside.argmin())
        place = spell(space.frame, shapely.get_coordinates(lines[leg].difference(space.keep_in))[0])
        what = "Home is outside" if leg == 0 else f"The way to item {track.number(leg)} leaves"
        yield f"{what} the fence at {place}. Move it, or widen the fence."
    distances = np.hypot(*(track.points[:, :2] - space.ground.home).T)
    if distances.max() > space.limits.range_m:
        yield (
            f"It flies {math.ceil(distances.max())} m from home, at "
            f"{spell(space.frame, track.points[distances.argmax()])}, and the range is {space.limits.range_m:g} m. "
            "Move home nearer, or allow a longer range."
        )


def _too_high_or_low(space: Airspace, track: Track) -> Iterator[str]:
    limits = space.limits
    points, legs = _flown(track, space.ground.step_m / 2, track.of_kind("fly", "curve"))
    # The top of the take-off counts too.
    points, legs = np.vstack([track.points[1], points]), np.append(0, legs)
    lowest, highest = space.ground.extremes(points)
    if np.isnan(highest).any():
        yield str(space.ground.void(points[np.isnan(highest).argmax()], "the flight"))
        return
    gaps, heights = points[:, 2] - highest, points[:, 2] - lowest
    gaps[0] = np.inf
    if gaps[worst := gaps.argmin()] < limits.clearance_m - _ROUNDING_M:
        yield (
            f"On the way to item {track.number(legs[worst])} it passes {_gap(gaps[worst])} the ground at "
            f"{spell(space.frame, points[worst])}, and must clear it by {limits.clearance_m:g} m. Fly higher."
        )
    if heights[worst := heights.argmax()] > limits.ceiling_m + _ROUNDING_M:
        yield (
            f"On the way to item {track.number(legs[worst])} it is {heights[worst]:.1f} m above the ground at "
            f"{spell(space.frame, points[worst])}, over the ceiling of {limits.ceiling_m:g} m. Fly lower."
        )


def _too_long(plan: Plan, items: int, track: Track, motion: Motion) -> Iterator[str]:
    aircraft, reserve = plan.aircraft, plan.limits.reserve
    seconds, usable_s = track.seconds(motion).sum(), aircraft.endurance_s * (1 - reserve)
    if seconds > usable_s:
        yield (
            f"It takes {seconds / 60:.1f} minutes, and a battery of {aircraft.name} gives {usable_s / 60:.1f} with "
            f"{reserve:.0%} in reserve. Split it, or plan again from this home."
        )
    if items + 1 > aircraft.max_items:
        yield f"It has {items + 1} items with home, and {aircraft.name} holds {aircraft.max_items}. Split it."


def _doubts(plan: Plan, space: Airspace, track: Track, motion: Motion) -> Iterator[str]:
    moves = [item for _, item in track.steps if item.command in MOVES]
    if moves[0].command != Command.TAKEOFF:
        yield "The plan has no take-off. It is checked as if it climbed straight up to its first waypoint's height."
    if moves[-1].command not in (Command.RETURN, Command.LAND):
        yield "The plan ends in the air. It is checked as if it then returned home."
    if any(item.frame in TERRAIN_FRAMES for item in moves):
        yield "Some heights are above the terrain. ArduPilot will not arm for these without terrain data of its own."
    if track.legs[-1].setup.shooting and not track.legs[-1].setup.series:
        yield "The camera is never stopped, and will take photos all the way home."
    path = shapely.multilinestrings(np.stack([track.points[:-1, :2], track.points[1:, :2]], axis=1))
    for name, zone in space.zones:
        if 0 < (gap_m := zone.distance(path)) < SIDEWAYS_M:
            yield f"It passes {gap_m:.1f} m from a no-fly zone ({name}), which is within the error of GPS."
    if not shots(track, track.seconds(motion)):
        yield "The plan triggers no photos. Set the camera to take them by itself."
    gaps_s = [leg.setup.interval_s or (leg.setup.spacing_m or math.inf) / leg.speed_m_s for leg in track.legs]
    if plan.camera and min(gaps_s) < plan.camera.min_interval_s:
        yield (
            f"Photos are asked for every {min(gaps_s):.1f} s, and {plan.camera.name} needs "
            f"{plan.camera.min_interval_s:g} s. Some will be missed."
        )


def _level_ground(tracks: list[Track]) -> Iterator[str]:
    yield "There is no DEM, so the ground is taken to be level with home. Hills, trees and masts are not allowed for."
    lowest_m = min(float(track.points[1:-1, 2].min()) for track in tracks)
    if lowest_m < SAFE_HEIGHT_M - _ROUNDING_M:
        yield (
            f"It flies as low as {lowest_m:.0f} m, and without a DEM anything under {SAFE_HEIGHT_M:.0f} m is a "
            "risk. Make sure that nothing there stands so high above home."
        )


def _fans(home: Array, points: Array) -> Array:
    """The straight returns from a leg sweep the triangle between it and home."""
    return np.stack(np.broadcast_arrays(home, points[:-1, :2], points[1:, :2]), axis=1)


def _under_returns(ground: Ground, points: Array) -> tuple[float, float, Array | None]:
    """The lowest and highest known ground under any straight return, and a place where it is unknown."""
    if not (terrain := ground.terrain):
        return 0.0, 0.0, None
    swept = np.zeros(terrain.heights.shape, np.uint8)
    for fan in np.rint(terrain.columns_rows(_fans(ground.home, points)) * 2**_SUBCELL_BITS).astype(np.int32):
        cv2.fillConvexPoly(swept, fan, 1, cv2.LINE_4, _SUBCELL_BITS)
    under = swept > 0
    voids = terrain.centres()[under & np.isnan(ground.highest)]
    lowest_m = np.nanmin(terrain.lowest[under], initial=ground.home_alt_m) - ground.home_alt_m
    highest_m = np.nanmax(ground.highest[under], initial=ground.home_alt_m) - ground.home_alt_m
    return float(lowest_m), float(highest_m), voids[len(voids) // 2] if len(voids) else None
