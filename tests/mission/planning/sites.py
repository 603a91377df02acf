"""Areas, zones and hills to plan over, drawn in true metres east and north of an origin."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import rasterio
import shapely
from pyproj import Proj

from mission.items import Command, Frame, Item
from mission.plan import Plan, Region, Wind
from mission.planning.equipment import find_aircraft, find_camera
from mission.planning.planner import PlanRequest, make_plan

U = shapely.box(0, 0, 200, 200) - shapely.box(60, 60, 140, 200)
"""200 m wide, with a notch of 80 m."""


def level(x, y):
    return np.zeros(np.shape(x))


@dataclass(frozen=True)
class Scene:
    area: shapely.Geometry
    zones: tuple = ()
    home: tuple = (-20, -20)
    ground: object = level
    """Its height at x and y, from 400 m above the sea."""
    origin: tuple = (47.0, 8.0)
    asked: dict = field(default_factory=dict)

    @cached_property
    def _projection(self):
        return Proj(proj="aeqd", lat_0=self.origin[0], lon_0=self.origin[1], ellps="WGS84")

    def place(self, x, y):
        return self._projection(x, y, inverse=True)[::-1]

    def xy(self, places):
        lat, lon = np.reshape(places, (-1, 2)).T
        return np.column_stack(self._projection(lon.tolist(), lat.tolist()))

    def region(self, polygon, name=""):
        rings = (polygon.exterior, *polygon.interiors)
        outline, *holes = (tuple(self.place(*corner) for corner in ring.coords[:-1]) for ring in rings)
        return Region(outline, tuple(holes), name)

    def shape(self, regions):
        polygons = [shapely.Polygon(self.xy(each.outline), [*map(self.xy, each.holes)]) for each in regions]
        return shapely.union_all(shapely.make_valid(polygons) if polygons else [])

    def write_dem(self, path: Path, pixel_m=5.0, reach_m=700.0):
        """In degrees, as SRTM is."""
        (lat, lon), count = self.origin, round(2 * reach_m / pixel_m)
        down = pixel_m / 111_000
        across = down / math.cos(math.radians(lat))
        placing = rasterio.Affine(across, 0, lon - across * count / 2, 0, -down, lat + down * count / 2)
        heights = 400 + self.ground(*self._projection(*placing * tuple(np.indices((count, count))[::-1] + 0.5)))
        with rasterio.open(path, "w", "GTiff", count, count, 1, "EPSG:4326", placing, "float32", -32768) as dem:
            dem.write(np.nan_to_num(heights, nan=-32768), 1)
        return path

    def request(self, **asked):
        return PlanRequest(
            **{
                "areas": tuple(map(self.region, shapely.get_parts(self.area))),
                "camera": find_camera("simulator"),
                "avoid": tuple(self.region(zone, f"zone {number}") for number, zone in enumerate(self.zones, 1)),
                "home": self.place(*self.home),
            }
            | self.asked
            | asked
        )

    def plan(self, folder=None, **asked):
        """With a folder to write it in, the planner is given a DEM."""
        return make_plan(self.request(**{"dem": folder and self.write_dem(folder / "dem.tif")} | asked))


FIELD = Scene(shapely.box(0, 0, 200, 200))


def waypoint(x, y, height_m=50, command=Command.WAYPOINT):
    return Item(command, (0, 0, 0, 0), *FIELD.place(x, y), height_m, Frame.ABOVE_HOME)


def foreign(*items, **fields):
    """As another program's plan is read."""
    return Plan(FIELD.place(*FIELD.home), (items,), find_aircraft(), **fields)


def blob(random, centre, radius_m, corners):
    """A polygon round a centre, most often concave."""
    angles = (np.arange(corners) + random.uniform(0, 0.7, corners)) * math.tau / corners + random.uniform(0, math.tau)
    radii = radius_m * random.uniform(0.45, 1, corners)
    return shapely.Polygon(centre + radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))


def hills(random, slope):
    """A tilted plane, and four hills or hollows whose sides are about as steep."""
    tilt = slope * random.uniform(-0.7, 0.7, 2)
    centres, widths_m = random.uniform(-300, 300, (4, 2)), random.uniform(50, 160, 4)
    heights_m = 1.6 * slope * widths_m * random.uniform(-1, 1, 4)

    def ground(x, y):
        bumps = zip(centres, widths_m, heights_m, strict=True)
        rises = (high * np.exp(-((x - a) ** 2 + (y - b) ** 2) / (2 * wide**2)) for (a, b), wide, high in bumps)
        return 0.5 * (tilt[0] * x + tilt[1] * y) + sum(rises)

    return ground


def seeded(seed):
    """A concave area up to 560 m across, anywhere on Earth, with one or two holes, one to three zones and hills."""
    random = np.random.default_rng(seed)
    radius_m = random.uniform(110, 280)
    area = blob(random, (0, 0), radius_m, random.integers(5, 14))
    for _ in range(random.integers(1, 3)):
        hole = blob(random, random.uniform(-0.15, 0.15, 2) * radius_m, random.uniform(0.08, 0.25) * radius_m, 6)
        area -= hole
    zones = tuple(
        blob(
            random, random.uniform(-0.7, 0.7, 2) * radius_m, random.uniform(12, 0.35 * radius_m), random.integers(4, 9)
        )
        for _ in range(random.integers(1, 4))
    )
    homes = random.uniform(-1.1, 1.1, (50, 2)) * radius_m
    blocked = shapely.union_all([zone.convex_hull for zone in zones]).buffer(20)
    home = next(home for home in homes if not shapely.intersects_xy(blocked, *home))
    cameras = "simulator", "gopro-hero3", "panasonic-gh3", "dji-mavic-3e", "sony-rx1r-ii", "siyi-a8-mini"
    asked = {
        "camera": find_camera(cameras[random.integers(len(cameras))]),
        "aircraft": find_aircraft(("arducopter-quad", "px4-quad")[seed % 2]),
        "height_m": round(random.uniform(35, 90)),
        "front_overlap": round(random.uniform(0.6, 0.85), 2),
        "side_overlap": round(random.uniform(0.5, 0.75), 2),
        "passes": ("high", "nadir", *["oblique"] * (seed % 5 == 0), *["orbit"] * (seed % 7 == 0)),
        "wind": Wind(random.uniform(0, 6), random.uniform(0, 360)),
    }
    origin = random.uniform(-70, 70), random.uniform(-180, 180)
    scene = Scene(area, zones, tuple(home), origin=origin, asked=asked)
    return replace(scene, ground=hills(random, random.uniform(0.03, 0.3)))


def papers_grid():
    """McAlinden et al.: a GoPro at 15 m and 5 m/s over 225 m square. The overlaps give photos 13 m by 12.5 m apart."""
    asked = {"height_m": 15, "speed_m_s": 5, "passes": ("nadir",), "front_overlap": 0.5815, "side_overlap": 0.65}
    return Scene(shapely.box(0, 0, 225, 225), home=(0, 0), asked=asked | {"camera": find_camera("gopro-hero3")})
