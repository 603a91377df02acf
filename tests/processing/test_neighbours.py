import numpy as np
import pytest

from processing.poses.camera import Pose
from processing.poses.neighbours import out_of_level
from processing.poses.reconstruction import Piece, Shot


def piece(photos, east_m, up_m):
    """A line of photos from 60 m, over a slope with some trees."""
    random, shots = np.random.default_rng(photos), []
    for number in range(photos):
        centre = np.array([east_m + 15 * number, 0, up_m + 60])
        xy = centre[:2] + random.uniform(-30, 30, (120, 2))
        ground = np.column_stack([xy, up_m + 0.1 * xy[:, 1] + 15 * (random.random(120) < 0.2)])
        shots.append(Shot(number, None, None, None, pose=Pose(np.diag([1.0, -1, -1]), centre), ground=ground))
    return Piece(shots)


@pytest.mark.parametrize(("east_m", "up_m", "doubles"), [(50, -11, 3), (50, 4, 3), (50, 0.3, 0), (160, -11, 0)])
def test_a_piece_is_left_out_only_if_it_doubles_the_ground_at_another_height(east_m, up_m, doubles):
    small = piece(3, east_m, up_m)
    assert out_of_level([piece(10, 0, 0), small]) == small.shots[:doubles]
