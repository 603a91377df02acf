"""A second opinion on a plan. It reads only the items, and shares no geometry with the planner.

The ground is the scene's own function, not the DEM, and distances are true ones, not those of a UTM grid.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from mission.items import Command

_ROUNDING = 0.005
"""Of an overlap. A UTM metre is up to 0.1% from a true one, and MAVLink's places are rounded to a centimetre."""
_OPEN_M = 15.0
"""From a zone: the margin of 10 m, at its widest round a sharp corner."""
_BESIDE_M = 1.0


@dataclass(frozen=True)
class Flight:
    path: np.ndarray
    """Every half metre from the top of the take-off to above the landing: x, y and the scene's height."""
    photos: np.ndarray
    """Rows of x, y, height, the heading's east and north, and the number of the line."""
    passes: np.ndarray


def fly(scene, plan, sorties=None):
    """The camera fires when it is switched on or off, and at each spacing from its last photo, as the crow flies."""
    home = scene.xy(plan.home)[0]
    home_m, path, photos, passes, line = float(scene.ground(*home)), [], [], [], 0
    for sortie in plan.sorties if sorties is None else sorties:
        here, spacing_m, due, heading, last = None, 0.0, False, (0.0, 1.0), None

        def shoot(point, heading, line, name):
            photos.append((*point, *heading, line))
            passes.append(name)
            return point

        for item, xy in zip(sortie, scene.xy([(item.lat, item.lon) for item in sortie]), strict=True):
            if item.command == Command.TAKEOFF:
                here = np.append(home, home_m + item.height_m)
            elif item.command == Command.TRIGGER_DISTANCE:
                if spacing_m and not item.params[0] and item.params[2]:
                    shoot(here, heading, line, item.part_of)
                spacing_m, due, line, last = item.params[0], bool(item.params[2]), line + 1, here
            elif item.command in (Command.WAYPOINT, Command.RETURN):
                goal = np.append(home, here[2]) if item.command == Command.RETURN else [*xy, home_m + item.height_m]
                length_m = math.dist(here[:2], goal[:2])
                path.append(np.linspace(here, goal, 2 + int(2 * length_m)))
                if spacing_m and length_m:
                    heading, steps = (goal - here)[:2] / length_m, np.linspace(here, goal, 2 + int(100 * length_m))
                    last, due = shoot(here, heading, line, item.part_of) if due else last, False
                    ahead = int(200 * spacing_m) + 10
                    while (far := np.hypot(*(steps[:ahead, :2] - last[:2]).T) >= spacing_m - 0.005).any():
                        steps = steps[far.argmax() :]
                        last = shoot(steps[0], heading, line, item.part_of)
                here = np.array(goal)
    return Flight(np.vstack(path), np.reshape(photos, (-1, 6)), np.array(passes))


def margins(scene, flight):
    """The least distance from a zone, and the least and the greatest height above the ground."""
    x, y, z = flight.path.T
    heights_m = z - scene.ground(x, y)
    apart_m = shapely.distance(shapely.union_all(scene.zones), shapely.multipoints(flight.path[:, :2]))
    return apart_m if scene.zones else math.inf, heights_m.min(), heights_m.max()


def overlapped(scene, photos, xy, camera, front, side):
    """Which points get the overlap, and how many photos see each past the hills.

    A point gets it if two photos running see it and share `front` of their length at its level, and a third sees it
    from beside them and shares `side` of their width.
    """
    angles = np.array([camera.width_px, camera.height_px]) / 2 / camera.focal_px
    across, along = np.tan(np.minimum(angles, math.radians(50))) if camera.fisheye else angles
    points = np.column_stack([xy, scene.ground(*xy.T)])
    near = np.sort(KDTree(photos[:, :2]).query(xy, min(len(photos), 80))[1], axis=1)
    cameras = photos[near]
    east, north, up = np.moveaxis(points[:, None] - cameras[..., :3], -1, 0)
    ahead, aside = east * cameras[..., 3] + north * cameras[..., 4], east * cameras[..., 4] - north * cameras[..., 3]
    lengths_m, widths_m = -2 * along * up, -2 * across * up
    seen = (np.abs(ahead) <= (0.5 + _ROUNDING) * lengths_m) & (np.abs(aside) <= (0.5 + _ROUNDING) * widths_m)
    starts, ends = points[np.nonzero(seen)[0]], cameras[seen][:, :3]
    sights = [starts + share * (ends - starts) for share in (0.05, 0.2, 0.5)]
    seen[seen] = np.all([z > scene.ground(x, y) for x, y, z in map(np.transpose, sights)], axis=0)

    running = seen[:, :-1] & seen[:, 1:] & (np.diff(near) == 1) & (np.diff(cameras[..., 5]) == 0)
    steps_m = np.hypot(np.diff(cameras[..., 0]), np.diff(cameras[..., 1]))
    pairs = running & (steps_m <= (1 - front + _ROUNDING) * np.minimum(lengths_m[:, :-1], lengths_m[:, 1:]))
    done = np.zeros(len(xy), bool)
    for rank in range(pairs.shape[1]):
        left = np.flatnonzero(pairs[:, rank] & ~done)
        first = cameras[left, rank][:, None]
        offsets = cameras[left, :, :2] - first[..., :2]
        beside_m = np.abs(offsets[..., 0] * first[..., 4] - offsets[..., 1] * first[..., 3])
        most_m = (1 - side + _ROUNDING) * np.minimum(widths_m[left], widths_m[left, rank][:, None])
        third = seen[left] & (np.arange(seen.shape[1]) != rank + 1)
        done[left] = (third & (beside_m >= _BESIDE_M) & (beside_m <= most_m)).any(axis=1) | (side < 0.5)
    return done, seen.sum(axis=1)


@dataclass(frozen=True)
class Verdict:
    xy: np.ndarray
    overlapped: np.ndarray
    views: np.ndarray
    reported: np.ndarray
    open: np.ndarray
    """Whether the aircraft may fly over a point, and get there from home."""
    from_zones_m: float
    lowest_m: float
    highest_m: float


def judge(scene, plan, count=2500, sorties=None):
    """On random points of the area, and on points all along its outline."""
    design = next(each for name in ("nadir", "high") for each in plan.passes if each.name == name)
    flight, bounds = fly(scene, plan, sorties), np.reshape(scene.area.bounds, (2, 2))
    xy = np.random.default_rng(0).uniform(*bounds, (round(count * scene.area.envelope.area / scene.area.area), 2))
    rim = shapely.get_coordinates(scene.area.buffer(-0.3).segmentize(5))
    xy = np.vstack([xy[shapely.contains_xy(scene.area, *xy.T)], rim])
    photos = flight.photos[flight.passes == design.name]
    done, views = overlapped(scene, photos, xy, plan.camera, design.front_overlap, design.side_overlap)
    spaces = shapely.get_parts(shapely.Point(0, 0).buffer(5000) - shapely.union_all(scene.zones).buffer(_OPEN_M))
    reachable = min(spaces, key=shapely.Point(scene.home).distance)
    reported = shapely.intersects_xy(scene.shape(plan.uncovered), *xy.T)
    return Verdict(xy, done, views, reported, shapely.intersects_xy(reachable, *xy.T), *margins(scene, flight))
