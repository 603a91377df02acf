"""The village, its camera, and the truth that is saved of both."""

import csv
import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
import rasterio
from PIL import Image

from mission.items import Command, Item
from mission.plan import Plan
from mission.planning.equipment import find_aircraft
from mission.planning.terrain import Terrain
from mission.sim import village
from mission.sim.aircraft.settings import Exposure
from mission.sim.camera import real_lens
from mission.sim.photographer import Photographer
from mission.sim.village.shading import SUN
from processing.geo.attitude import camera_from_site, from_gimbal
from processing.geo.frame import SiteFrame
from processing.photos.tags import read_tags
from processing.poses.camera import Camera, Pose

HOME = 47.3, 8.2
PLAN = Plan(HOME, ((Item(Command.RETURN),),), find_aircraft(), home_alt_m=400)
GROUND, TREE, BUILDING, WATER, ROAD = 2, 5, 6, 9, 11


def by_opencv(camera, pose, points):
    """With whole numbers at the pixels' centres."""
    f, cx, cy, k1, k2, k3, p1, p2 = camera.lens
    matrix = np.array([[f, 0, cx - 0.5], [0, f, cy - 0.5], [0, 0, 1]])
    given = np.array(points, float).reshape(1, -1, 3), cv2.Rodrigues(pose.rotation)[0], -pose.rotation @ pose.centre
    if camera.fisheye:
        return cv2.fisheye.projectPoints(*given, matrix, np.array([k1, k2, k3, p1]))[0].reshape(-1, 2)
    return cv2.projectPoints(*given, matrix, np.array([k1, k2, p1, p2, k3]))[0].reshape(-1, 2)


class Visit:
    """One photo from high over the middle, by an aircraft that is wrong about its place, and the saved truth."""

    def __init__(self, folder):
        self.photographer = Photographer(PLAN, most_pixels=510_000)
        true = *HOME, 540, from_gimbal(33, -87, 2)
        self.exposure = Exposure(0, 9, 1.78e9, *true, 47.30002, 8.20003, 541.5, 141.5, from_gimbal(30, -90, 0))
        self.photo = folder / self.exposure.name
        self.photo.write_bytes(self.photographer.expose(self.exposure))
        self.truth = folder / "truth"
        self.photographer.save_truth(self.truth)
        self.things = json.loads((self.truth / "things.json").read_text())
        self.frame = SiteFrame(**self.things["frame"])

    def raster(self, name):
        with rasterio.open(self.truth / name) as raster:
            x, y = raster.xy(*np.indices(raster.shape).reshape(2, -1))
            return raster.read(1).ravel(), np.column_stack([x, y]) - (self.frame.east_m, self.frame.north_m)

    def colour_at(self, points):
        """The median in the photo, going by the saved truth alone."""
        lens = json.loads((self.truth / "lens.json").read_text())
        (row,) = csv.DictReader((self.truth / "cameras.csv").read_text().splitlines())
        lat, lon, alt, yaw, pitch, roll = map(float, list(row.values())[1:])
        rotation = camera_from_site(yaw + self.frame.true_north_deg(), pitch, roll)
        pixels = by_opencv(Camera(**lens), Pose(rotation, np.append(self.frame.xy(lat, lon), alt)), points)
        columns, rows = pixels.round().astype(int).T
        with Image.open(self.photo) as image:
            return np.median(np.asarray(image)[rows, columns], axis=0)


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    return Visit(tmp_path_factory.mktemp("visit"))


@pytest.mark.parametrize("size", [(403, 301), (900, 601)])
@pytest.mark.parametrize("fisheye", [False, True])
def test_a_spot_appears_where_opencv_projects_it(visit, monkeypatch, size, fisheye):
    spot, camera = np.array([40.0, -9, 400]), real_lens(*size, 0.6 * size[0], fisheye)
    pose = Pose(camera_from_site(25, 8, -4), np.array([1.0, 2, 480]))

    def light_the_spot(land, stage, grain, eye, rays, *_):
        towards = (spot - eye) / np.linalg.norm(spot - eye)
        return 250 * np.exp(-((rays - towards) ** 2).sum(axis=1, keepdims=True) / 0.01**2).repeat(3, axis=1)

    monkeypatch.setattr(village, "shade", light_the_spot)
    weights = np.maximum(
        visit.photographer.village.photograph(camera, pose, np.random.default_rng(0))[..., 0] - 20.0, 0
    )
    found = [(weights * axis).sum() / weights.sum() for axis in np.meshgrid(*map(np.arange, size))]
    assert found == pytest.approx(by_opencv(camera, pose, spot)[0], abs=0.1)


def test_it_holds_what_a_village_should(visit):
    buildings, trees = visit.things["buildings"], visit.things["trees"]
    assert {each["roof"] for each in buildings} == {"flat", "gabled", "hipped"}
    assert sum(each["green"] for each in buildings) == sum(each["autumn"] for each in trees) == 1
    assert {each["kind"] for each in trees} == {"broadleaf", "conifer", "bush"}
    assert len(visit.things["poles"]) > 5
    classes, ground, surface = (visit.raster(f"{name}.tif")[0] for name in ("classes", "ground", "surface"))
    assert {GROUND, TREE, BUILDING, WATER, ROAD} <= set(np.unique(classes))
    assert np.ptp(ground) > 3
    assert np.ptp(ground[classes == WATER]) < 0.01
    assert np.median((surface - ground)[classes == BUILDING]) > 3
    fences = (classes == 1) & (surface - ground > 0.5) & (surface - ground < 2)
    assert fences.sum() > 200


def test_the_photo_shows_each_thing_where_the_truth_has_it(visit):
    (house,) = (each for each in visit.things["buildings"] if each["green"])
    red, green, blue = visit.colour_at([*np.mean(house["footprint"], axis=0), house["floor_m"] + house["height_m"]])
    assert green > 1.3 * max(red, blue)

    (classes, xy), surface = visit.raster("classes.tif"), visit.raster("surface.tif")[0]
    points = np.column_stack([xy, surface])
    (tree,) = (each for each in visit.things["trees"] if each["autumn"])
    crown = (classes == TREE) & (np.linalg.norm(xy - tree["foot"][:2], axis=1) < tree["radius_m"] / 2)
    red, green, blue = visit.colour_at(points[crown])
    assert red > 1.3 * green > 2 * blue
    red, green, blue = visit.colour_at(points[classes == WATER])
    assert blue > 1.3 * red

    rise_m = points[crown, 2:] - tree["foot"][2] - 1
    away_from_sun = points[crown] - SUN * rise_m / SUN[2]
    opposite = away_from_sun + 2 * SUN * (1, 1, 0) * rise_m / SUN[2]
    assert visit.colour_at(away_from_sun)[1] < 0.75 * visit.colour_at(opposite)[1]


def test_the_tags_hold_what_the_aircraft_believed_and_none_of_the_truth(visit):
    tags, exposure = read_tags(visit.photo), visit.exposure
    assert (tags.lat, tags.lon) == pytest.approx((exposure.reported_lat, exposure.reported_lon), abs=1e-7)
    assert (tags.alt_m, tags.above_launch_m) == (exposure.reported_alt_m, exposure.reported_height_m)
    assert tags.attitude_deg == pytest.approx(exposure.reported_attitude_deg, abs=1e-3)
    assert 0.002 < abs(tags.focal_ratio * tags.width / visit.photographer.camera.focal_px - 1) < 0.01


def test_a_seed_gives_one_village(visit):
    assert Photographer(PLAN, most_pixels=510_000).expose(visit.exposure) == visit.photo.read_bytes()
    xy = np.random.default_rng(0).uniform(-100, 100, (2000, 2))
    ours, other = visit.photographer.village.look_down(xy), village.Village(1, 400).look_down(xy)
    assert np.std(ours.ground_m - other.ground_m) > 1
    assert (ours.classes != other.classes).mean() > 0.1


def test_home_is_open_ground_at_the_plans_altitude(visit):
    assert visit.photographer.ground(*HOME) == pytest.approx(400, abs=0.5)
    steps = np.linspace(-5, 5, 21)
    round_home = visit.photographer.village.look_down(visit.frame.xy(*HOME) + np.dstack(np.meshgrid(steps, steps)))
    assert (round_home.surface_m == round_home.ground_m).all()


def test_a_plans_dem_replaces_the_hills():
    frame, east_m = SiteFrame.around(*HOME), np.arange(-195, 200, 10.0)
    ramp = Terrain(frame, -200, 200, 10, np.tile(400 + 0.3 * east_m, (40, 1)))
    photographer = Photographer(replace(PLAN, terrain=ramp))
    for xy in np.array([(-150.0, 20), (0, 0), (90, -120)]):
        assert photographer.ground(*frame.lon_lat(xy)[::-1]) == pytest.approx(float(ramp.at(xy)), abs=0.1)
