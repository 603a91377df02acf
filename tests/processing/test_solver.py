from itertools import combinations

import numpy as np
import pytest

from processing.poses import solver
from processing.poses.camera import Camera, Pose
from processing.poses.features import Features
from processing.poses.placement import Hint
from processing.poses.reconstruction import Lens, Piece, Reconstruction, Shot

CAMERA, DOWN = Camera.ideal(1600, 1200, 1400), np.diag([1.0, -1, -1])
CENTRES = np.array([(east, north, 30.0) for east in (0, 11, 22) for north in (0, 6, 12, 18)])


def survey(seed):
    """Three lines over rolling ground, with true poses and matches."""
    random, lens, reconstruction, piece = np.random.default_rng(seed), Lens(CAMERA, CAMERA), Reconstruction(), Piece()
    xy, seen = random.uniform(-15, 40, (1500, 2)), []
    points = np.column_stack([xy, np.sin(xy / 5).sum(axis=1)])
    for number, centre in enumerate(CENTRES):
        pose = Pose(DOWN, centre)
        pixels = random.normal(CAMERA.project(pose.to_camera(points)), 0.2)
        seen.append(CAMERA.contains(pixels))
        hint = Hint(random.normal(centre[:2], 0.3), centre[2], DOWN, taken_s=2.0 * number)
        reconstruction.shots[number] = Shot(number, lens, Features(pixels, None, None), hint, piece, pose)
    for first, second in combinations(range(len(CENTRES)), 2):
        if len(both := np.flatnonzero(seen[first] & seen[second])) >= 20:
            reconstruction.add_matches({(first, second): np.column_stack([both, both])})
    piece.shots += reconstruction.shots.values()
    return reconstruction


@pytest.mark.parametrize(("seed", "slip_m"), [(1, (40, 0, 0)), (2, (0, 30, 0)), (3, (60, 0, 0))])
def test_a_photo_that_joined_far_from_its_place_is_put_right(seed, slip_m):
    """It slipped along the line to a neighbour, so that their matches still fit, at a false depth."""
    shot = (reconstruction := survey(seed)).shots[11]
    shot.pose = Pose(DOWN, shot.pose.centre + slip_m)
    solver.resume(reconstruction, shot.piece)
    solver.conclude(reconstruction)
    centres = np.array([each.pose.centre for each in reconstruction.solved])
    assert centres == pytest.approx(CENTRES, abs=1)
    assert not shot.piece.placement.set_aside_m


@pytest.mark.parametrize("false_matches", [60, 900])
def test_ground_that_repeats_does_not_move_a_photo(false_matches):
    """The last photo also matches the first, as if it had been taken 6 m from it. That may be its strongest link."""
    first, shot = (reconstruction := survey(4)).shots[0], reconstruction.shots[11]
    random, piece = np.random.default_rng(0), shot.piece
    piece.shots.remove(shot)
    shot.piece = None
    points = random.uniform([-5, -3, 0], [12, 8, 1], (false_matches, 3))
    for each, centre in ((first, CENTRES[0]), (shot, CENTRES[0] + (6, 0, 0))):
        pixels = np.vstack([each.features.pixels, CAMERA.project(Pose(DOWN, centre).to_camera(points))])
        each.features = Features(pixels, None, None)
    reconstruction.add_matches({(0, 11): 1500 + np.arange(false_matches)[:, None].repeat(2, axis=1)})
    solver.resume(reconstruction, piece)
    solver.absorb(reconstruction, shot)
    assert shot.pose.centre == pytest.approx(CENTRES[11], abs=1)
    assert first not in dict(reconstruction.links(shot)) and len(reconstruction.links(shot)) > 3
