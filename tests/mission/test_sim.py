from dataclasses import replace

import cv2
import numpy as np
import pytest

from mission.sim.camera import photograph, save_photo
from mission.sim.survey import survey_camera
from mission.sim.world import World
from processing.geo.attitude import camera_from_site
from processing.photos.tags import read_tags
from processing.poses.camera import Pose
from tests.surveys import CAPTURES, SURVEY

SPOT = np.array([14.0, -9.0])


class Marked(World):
    def colour(self, xy):
        return 250 * np.exp(-((xy - SPOT) ** 2).sum(axis=-1, keepdims=True)).repeat(3, axis=-1)


@pytest.mark.parametrize("width", [480, 1600])
@pytest.mark.parametrize("fisheye", [False, True])
def test_a_spot_appears_where_opencv_projects_it(width, fisheye):
    world, camera = Marked(3, 100), survey_camera(width, fisheye)
    pose = Pose(camera_from_site(25, 8, -4), np.array([1.0, 2, 160]))
    weights = np.maximum(photograph(world, camera, pose, np.random.default_rng(0))[..., 0] - 20.0, 0)
    found = [
        (weights * axis).sum() / weights.sum()
        for axis in np.meshgrid(np.arange(camera.width), np.arange(camera.height))
    ]

    f, cx, cy, k1, k2, k3, p1, p2 = camera.lens
    matrix, point = (
        np.array([[f, 0, cx - 0.5], [0, f, cy - 0.5], [0, 0, 1]]),
        np.array([[[*SPOT, world.height_m(SPOT[None])[0]]]]),
    )
    motion = cv2.Rodrigues(pose.rotation)[0], -pose.rotation @ pose.centre
    if fisheye:
        expected = cv2.fisheye.projectPoints(point, *motion, matrix, np.array([k1, k2, k3, p1]))[0]
    else:
        expected = cv2.projectPoints(point, *motion, matrix, np.array([k1, k2, p1, p2, k3]))[0]
    assert found == pytest.approx(expected.ravel(), abs=width / 2000)


def test_a_seed_gives_one_world():
    assert (replace(SURVEY, world=World(1, 200)).pixels(CAPTURES[0]) == SURVEY.pixels(CAPTURES[0])).all()
    xy = np.random.default_rng(0).uniform(-100, 100, (500, 2))
    assert np.std(SURVEY.world.height_m(xy)) > 1
    assert np.std(SURVEY.world.height_m(xy) - World(2, 200).height_m(xy)) > 1


def test_tags_are_read_back(tmp_path):
    tags = replace(CAPTURES[1].tags, lat=-35.123456, lon=-70.654321, alt_m=-12.5)
    save_photo(tmp_path / "a.jpg", SURVEY.pixels(CAPTURES[1]), tags)
    for name, value in vars(read_tags(tmp_path / "a.jpg")).items():
        written = getattr(tags, name)
        assert value == (pytest.approx(written, abs=2e-5, rel=0) if isinstance(written, float) else written), name
