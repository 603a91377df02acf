"""A small cloud whose every part is known. The blocks' seams, at x = 0 and y = 0, run through a house and a tree."""

from functools import cache

import laspy
import numpy as np
import rasterio
import shapely
from pyproj import CRS
from shapely import affinity

from mission.formats.plans import read_plan, write_plan
from processing.scene.classes import Class
from tests.surveys import SURVEY

FRAME = SURVEY.frame
ORIGIN = np.array([FRAME.east_m, FRAME.north_m])
GABLED = affinity.rotate(shapely.box(-7, -4, 7, 4), 25)
GREEN_ROOFED = shapely.box(-36, 8, -20, 24).difference(shapely.box(-28, 16, -20, 24))
EAVES_M, RIDGE_M, FLAT_M = 4.0, 7.0, 6.0
ROAD, POND = shapely.box(-45, -17, 45, -12), shapely.Point(26, -29).buffer(6)
CAR, FENCE, POLE = shapely.box(-30, -26, -25.6, -24.2), shapely.LineString([(-15, -30), (5, -28)]), (14, -9)
TREES = {
    "summer": ((0, 22), 10, 4, (60, 110, 45)),
    "autumn": ((18, 20), 9, 3.5, (190, 105, 40)),
    "conifer": ((32, 8), 13, 2.8, (35, 75, 45)),
}
"""Each one's place, height, radius and colour."""
_SPACING_M = 0.2


def ground_m(xy):
    return 400 + 0.04 * xy[..., 0] + 0.5 * np.sin(xy[..., 1] / 15)


def lattice(west, south, east, north, rng, spacing_m=_SPACING_M):
    xy = np.stack(np.meshgrid(np.arange(west, east, spacing_m), np.arange(south, north, spacing_m)), -1).reshape(-1, 2)
    return xy + rng.uniform(0, spacing_m, xy.shape)


@cache
def hamlet():
    """Points, their colours and their true classes."""
    rng = np.random.default_rng(0)
    xy = lattice(-45, -40, 45, 32, rng)
    z, colours, kinds = ground_m(xy), np.tile([88.0, 128, 58], (len(xy), 1)), np.full(len(xy), Class.GROUND)

    def put(where, heights, colour, kind):
        z[where], colours[where], kinds[where] = np.broadcast_to(heights, z.shape)[where], colour, kind

    def inside(shape):
        return shapely.contains_xy(shape, xy)

    put(inside(ROAD), z, (112, 112, 116), Class.ROAD)
    level_m, bank = ground_m(np.array([20, -35])) - 0.4, np.clip(shapely.distance(POND, shapely.points(xy)) / 3, 0, 1)
    z[:] = level_m + bank * (z - level_m)
    put(inside(POND), z, (50, 85, 120), Class.WATER)
    across_m = np.abs(xy @ [-np.sin(np.radians(25)), np.cos(np.radians(25))])
    put(inside(GABLED), 400 + RIDGE_M - (RIDGE_M - EAVES_M) * across_m / 4, (160, 75, 55), Class.BUILDING)
    put(inside(GREEN_ROOFED), 399 + FLAT_M, (70, 130, 60), Class.BUILDING)
    put(inside(CAR), z + 1.5, (220, 220, 225), Class.OTHER)
    for name, (place, height_m, radius_m, colour) in TREES.items():
        out = np.minimum(np.linalg.norm(xy - place, axis=1) / radius_m, 1)
        shape = 1 - 0.8 * out if name == "conifer" else 0.55 + 0.45 * np.sqrt(1 - out**2)
        put(out < 1, z + height_m * shape - rng.exponential(0.35, len(z)), colour, Class.HIGH_VEGETATION)
        colours[out < 1] *= rng.uniform(0.6, 1.2, ((out < 1).sum(), 1))
    uprights = [
        _upright(GABLED.exterior, 400 + EAVES_M, (215, 205, 185), Class.BUILDING),
        _upright(GREEN_ROOFED.exterior, 399 + FLAT_M, (180, 180, 185), Class.BUILDING),
        _upright(FENCE, 401, (200, 190, 170), Class.OTHER),
        _upright(shapely.Point(POLE).buffer(0.1, quad_segs=1).exterior, 407, (190, 190, 190), Class.OTHER),
    ]
    noise = np.c_[xy[:: len(xy) // 12], z[:: len(xy) // 12] - 15]
    parts = [(np.c_[xy, z], colours, kinds), *uprights, (noise, 0 * noise, np.full(len(noise), Class.NOISE))]
    points, colours, kinds = map(np.concatenate, zip(*parts, strict=True))
    colours = (colours + rng.normal(0, 3, colours.shape)).clip(0, 255).astype(np.uint16)
    return points + rng.normal(0, 0.01, points.shape), colours, kinds


def _upright(line, top_m, colour, kind):
    xy = shapely.get_coordinates(line.segmentize(_SPACING_M))
    points = np.vstack([np.c_[xy, np.full(len(xy), z)] for z in np.arange(top_m, 396, -_SPACING_M)])
    points = points[points[:, 2] > ground_m(points) + 0.1]
    return points, np.tile(colour, (len(points), 1)), np.full(len(points), kind)


def save_cloud(path, points, colours=None, crs=FRAME.epsg, unit_m=1.0, origin=ORIGIN, version="1.4", scale=0.001):
    """Every point is given a wrong class, which must not be believed."""
    header = laspy.LasHeader(version=version, point_format=(0, 2)[colours is not None] if version < "1.4" else 7)
    places = (points + np.append(origin, 0)) / unit_m
    header.scales, header.offsets = [scale, scale, 0.001], places.min(axis=0).round() if len(places) else np.zeros(3)
    if crs:
        header.add_crs(CRS(crs))
    cloud = laspy.LasData(header)
    cloud.x, cloud.y, cloud.z = places.T
    cloud.classification, cloud.intensity = np.full(len(points), Class.WATER), np.arange(len(points)) % 60_000
    if colours is not None:
        cloud.red, cloud.green, cloud.blue = colours.T
    cloud.write(path)
    return path


def save_hamlet(path):
    points, colours, _ = hamlet()
    return save_cloud(path, points, colours * 257)


def hills_m(xy):
    """What a coarse DEM has there: on another datum, tilted against the survey, and with hills beyond it."""
    return 350 + 0.01 * xy[..., 1] + 80 * np.sin(np.linalg.norm(xy, axis=-1) / 1500) ** 2


def save_dem(path, frame=FRAME):
    """In whole metres and seconds of arc, with a void."""
    lon, lat = frame.lon_lat([0, 0]).round(2)
    placing = rasterio.transform.from_origin(lon - 0.05, lat + 0.05, 1 / 3600, 1 / 3600)
    lons, lats = placing * (np.indices((360, 360))[::-1] + 0.5)
    heights = hills_m(frame.xy(lats, lons)).round().astype(np.int16)
    heights[150:153, 200:204] = -32768
    with rasterio.open(path, "w", "GTiff", 360, 360, 1, "EPSG:4326", placing, "int16") as raster:
        raster.write(heights, 1)
    return path


def save_plan(path, home=(-10, -20)):
    """20 m above home: over the conifer, off the map, and back."""
    places = FRAME.lon_lat([home, TREES["conifer"][0], (90, 8)])
    rows = [f"{n}\t0\t{3 * (n > 0)}\t16\t0\t0\t0\t0\t{lat}\t{lon}\t20\t1" for n, (lon, lat) in enumerate(places)]
    (text := path.with_suffix(".waypoints")).parent.mkdir(parents=True, exist_ok=True)
    text.write_text("\n".join(["QGC WPL 110", *rows, ""]))
    write_plan(read_plan(text), path)
