from itertools import combinations

import numpy as np
import pytest

from processing.poses import adjustment, solver
from processing.poses.camera import Camera, Pose
from processing.poses.features import Features
from processing.poses.placement import Hint
from processing.poses.reconstruction import Lens, Piece, Reconstruction, Shot
from processing.poses.registration import locate
from processing.poses.tracks import chain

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


def test_ground_that_looks_alike_at_two_scales_does_not_lift_a_low_photo():
    """Its one weak link would put it level with the rest, against its altitude. Another flight's may be anything."""
    first, lens = (reconstruction := survey(5)).shots[0], Lens(CAMERA, CAMERA)
    random, centre = np.random.default_rng(0), CENTRES[0] + (6, 0, 0)
    points = random.uniform([-5, -3, 0], [12, 8, 1], (40, 3))
    mine, theirs = (CAMERA.project(Pose(DOWN, at).to_camera(points)) for at in (centre, CENTRES[0]))
    first.features = Features(np.vstack([first.features.pixels, theirs]), None, None)
    reconstruction.add_matches({(12, 0): np.column_stack([np.arange(40), 1500 + np.arange(40)])})
    solver.resume(reconstruction, first.piece)
    for altitude_m, taken_s, joins in ((4.0, 30.0, False), (30.0, 30.0, True), (4.0, 3600.0, True)):
        hint = Hint(centre[:2], altitude_m, DOWN, taken_s=taken_s)
        reconstruction.shots[12] = shot = Shot(12, lens, Features(mine, None, None), hint)
        assert bool(locate(reconstruction, shot, first.piece)) == joins


def test_a_link_that_stays_torn_is_soon_left_alone(monkeypatch):
    piece, passes = (reconstruction := survey(6)).pieces[0], []
    reconstruction.add_matches({(0, 11): np.random.default_rng(0).integers(0, 1500, (30, 2))})
    adjustment.measure(reconstruction, piece)
    monkeypatch.setattr(adjustment, "_bundle", lambda *_, **__: passes.append(None))
    counts = []
    for _ in range(4):
        assert [shot.id for shot in adjustment.adjust_whole(reconstruction, piece)] == [0, 11]
        counts.append(len(passes))
    assert counts == [3, 6, 7, 8]


def test_thinning_keeps_the_short_tracks_of_a_weak_link():
    first, last = (reconstruction := survey(7)).shots[0], reconstruction.shots[11]
    for shot in (first, last):
        shot.features = Features(np.vstack([shot.features.pixels, np.full((20, 2), 700.0)]), None, None)
    reconstruction.add_matches({(0, 11): 1500 + np.arange(20)[:, None].repeat(2, axis=1)})
    tracks = chain(reconstruction, first.piece.shots)
    thinned = tracks.thinned(1, 20)
    assert (thinned.features >= 1500).sum() == 40 and len(thinned.points) < len(tracks.points)
