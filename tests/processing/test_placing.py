"""First poses, and putting a piece on the Earth."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import integers
from scipy.spatial.transform import Rotation

from processing.geo.attitude import camera_from_site
from processing.poses.camera import Pose, Similarity
from processing.poses.matching import nearest_both_ways
from processing.poses.placement import Hint, place
from processing.poses.two_view import relative_pose

SEEDS = integers(0, 10_000)


def units(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@given(SEEDS)
def test_flat_ground_gives_the_true_relative_pose_and_not_its_twin(seed):
    random = np.random.default_rng(seed)
    first, second = (Pose(camera_from_site(*random.normal(0, [90, 5, 5])), np.array([x, 0, 50.0])) for x in (0, 25))
    points = random.uniform([0, -20, 0], [25, 20, 0], (150, 3))
    rays = [units(random.normal(units(pose.to_camera(points)), 2e-4)) for pose in (first, second)]
    found = relative_pose(*rays, 900, np.array([0, 0, -1.0]))
    assert found.pose.centre == pytest.approx(units(first.to_camera(second.centre)), abs=0.03)


@given(SEEDS, integers(0, 19))
def test_any_frame_is_placed_despite_a_false_tag_and_a_jump_in_altitude(seed, false):
    random = np.random.default_rng(seed)
    centres = np.array([[20 * (i // 5), 15 * abs(4 * (i // 5 % 2) - i % 5), 150.0] for i in range(20)])
    fixes = random.normal(centres, 0.3)
    fixes[false, 0] += 500
    fixes[10:, 2] += 15
    hints = [Hint(fix[:2], fix[2], taken_s=2.0 * i) for i, fix in enumerate(fixes)]
    away = Similarity(10 ** random.uniform(-2, 2), Rotation.random(rng=random).as_matrix(), random.normal(0, 100, 3))
    poses = [away.pose(Pose(camera_from_site(0, 0, 0), centre)) for centre in centres]
    ground = away.points(random.uniform([-20, -20, 98], [80, 80, 102], (200, 3)))
    back, placement = place(range(20), poses, hints, ground)
    assert np.array([back.pose(pose).centre for pose in poses]) == pytest.approx(centres, abs=1)
    assert list(placement.set_aside_m) == [false]
    assert max(placement.height_offsets_m.values()) == pytest.approx(15, abs=1.2)


def test_tags_at_one_spot_cannot_place_a_piece():
    poses = [Pose(camera_from_site(0, 0, 0), np.array([x, 0, 5.0])) for x in range(4)]
    ground = np.random.default_rng(0).uniform([-3, -3, 0], [6, 3, 0.1], (50, 3))
    assert place(range(4), poses, [Hint(np.zeros(2), 100.0)] * 4, ground) is None


def test_only_mutual_and_unambiguous_descriptors_match():
    random = np.random.default_rng(0)
    first, order = units(random.random((600, 128), np.float32) ** 4), random.permutation(600)
    second = units(np.vstack([first[order], first[:1]]) + random.normal(0, 0.005, (601, 128))).astype(np.float32)
    matches = nearest_both_ways(first, second, *(random.uniform(0, 360, len(each)) for each in (first, second)))
    assert matches[:, 0].tolist() == order[matches[:, 1]].tolist() == list(range(1, 600))


@pytest.mark.parametrize("turn_deg", [0, 97, 185, 352])
def test_a_search_near_the_common_turn_loses_no_true_match(turn_deg):
    random = np.random.default_rng(turn_deg)
    first, order = units(random.random((1500, 128), np.float32) ** 4), random.permutation(1500)
    second = units(first[order] + random.normal(0, 0.005, (1500, 128))).astype(np.float32)
    angles_deg = random.uniform(0, 360, 1500)
    turned_deg = (angles_deg[order] - turn_deg + random.uniform(-25, 25, 1500)) % 360
    matches = nearest_both_ways(first, second, angles_deg, turned_deg)
    assert matches[:, 0].tolist() == order[matches[:, 1]].tolist() == list(range(1500))
