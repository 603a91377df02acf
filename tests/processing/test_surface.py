from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import floats

from processing.depth.stereo import View, match_densely
from processing.depth.triangulation import triangulate
from processing.poses.camera import Pose, Similarity
from processing.render.heightfield import first_hits, hidden_from
from processing.surface.exposure import Exposure
from processing.surface.fusion import close_gaps, fuse
from processing.surface.grid import INNER, Block, blocks_over, pixel_size_m
from processing.surface.planning import Need, Planner
from processing.surface.sources import Source
from tests.surveys import CAPTURES, SURVEY

GROUND = np.random.default_rng(0).uniform([-50, -50, 116], [0, 10, 124], (100, 3))


@given(floats(-1e4, 1e4), floats(-1e4, 1e4), floats(0.005, 1))
def test_a_point_lies_in_its_block(x, y, pixel_m):
    (block,) = blocks_over(np.array([[x, y]]), pixel_m)
    assert -1e-6 <= x - block.west <= block.side_m + 1e-6
    assert -1e-6 <= block.north - y <= block.side_m + 1e-6


@given(floats(0.002, 5), floats(0.002, 5))
def test_the_pixel_is_never_coarser_than_wanted_and_then_stays(wanted, current):
    chosen = pixel_size_m(wanted, current)
    assert 0.7 * wanted <= chosen <= wanted
    assert pixel_size_m(wanted, chosen) == chosen


def test_dense_matches_give_true_points_and_follow_later_poses(clean_photos, tmp_path):
    views = [View(clean_photos / capture.name, SURVEY.camera, capture.pose) for capture in CAPTURES[:2]]
    match_densely(*views, GROUND, tmp_path / "pair.npy")
    points, _ = triangulate(*views, tmp_path / "pair.npy")
    assert len(points) > 0.5 * 480 * 360 / 4
    assert np.median(np.abs(points[:, 2] - SURVEY.world.height_m(points))) < 0.12
    moved = Similarity(1.1, CAPTURES[3].pose.rotation, np.array([5.0, 6, 7]))
    later, _ = triangulate(*(replace(view, pose=moved.pose(view.pose)) for view in views), tmp_path / "pair.npy")
    assert np.abs(later - moved.points(points)).max() < 1e-3


def test_two_pairs_outvote_a_third_and_wide_holes_stay_empty():
    block = Block(0.05, 0, 0)
    xy = block.xy(np.arange(-24, 152) + 0.5).reshape(-1, 2)
    xy = xy[(np.abs(xy - [6, -6]).max(axis=1) > 4) & (np.abs(xy - [20, -20]).max(axis=1) > 0.3)]
    clouds = [np.column_stack([xy, np.full(len(xy), z)]).astype(np.float32) for z in (10, 17, 10.1)]
    measured = fuse(block, [(cloud, cloud[:0]) for cloud in clouds], [block.cell_m] * len(clouds))[0]
    assert measured[np.isfinite(measured)] == pytest.approx(10.05)
    closed = close_gaps(measured)[INNER]
    assert np.isnan([measured[INNER][100, 100], closed[30, 30]]).all()
    assert closed[100, 100] == pytest.approx(10.05)


def test_a_high_passs_sparse_points_leave_no_holes():
    block = Block(0.05, 0, 0)
    xy = block.xy(np.arange(-23.93, 152, 2.2)).reshape(-1, 2)
    cloud = np.column_stack([xy, np.full(len(xy), 10)]).astype(np.float32)
    _, solid = fuse(block, [(cloud, cloud[:0])], [2.2 * block.cell_m])
    assert (solid[INNER] == 10).all()


def test_a_wall_hides_the_ground_behind_it():
    heights = np.zeros((60, 60), np.float32)
    heights[:, 28:31] = 10
    hidden = hidden_from(heights, (-70, 30, 110), margin=15, clearance=0.5)[15]
    assert hidden[16:24].all()
    assert not hidden[:16].any()
    assert not hidden[26:].any()


@given(floats(-1, 1), floats(-1, 1))
def test_a_ray_meets_a_slope_where_algebra_says(x, y):
    heights = 0.2 * np.tile(np.arange(100.0), (100, 1))
    (hit,) = first_hits(heights, np.array([50, 50, 30]), np.array([[x, y, -1]]))
    assert hit == pytest.approx(20 / (1 + 0.2 * x), abs=1e-3)


def test_a_block_is_redone_only_for_a_new_photo_or_a_move_of_over_a_pixel():
    planner, block = Planner(0.05), Block(0.05, 0, -1)

    def put(index, shift_m=0.0):
        pose = Pose(CAPTURES[index].pose.rotation, CAPTURES[index].pose.centre + np.array([shift_m, 0, 0]))
        planner.put(Source(index, View(Path(), SURVEY.camera, pose), Path(), Path(), Exposure(), 1.0), GROUND)
        return planner.recipe(block, {})

    record = put(0).record(planner.sources)
    assert put(0, 0.04).need(block, record, planner.sources) is None
    assert put(0, 0.06).need(block, record, planner.sources) is Need.MOVED
    assert put(1).need(block, record, planner.sources) is Need.NEW_PHOTO
    assert planner.recipe(Block(0.05, 40, 40), {}) is None
