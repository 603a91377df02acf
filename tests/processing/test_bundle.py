from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import booleans, floats

from mission.sim.survey import survey_camera
from processing.geo.attitude import camera_from_site
from processing.poses import lens
from processing.poses.bundle import Priors, adjust
from processing.poses.bundle_kernels import Sightings, State, errors_px
from processing.poses.camera import Pose

VIEWS = 10


def problem(cameras, noise_px=0.3, tilt_deg=15):
    """The true state, a disturbed one, and noisy sightings. Views take the cameras in turn."""
    random = np.random.default_rng(0)
    poses = [
        Pose(
            camera_from_site(*random.normal(0, [90, tilt_deg, tilt_deg])),
            random.normal([0, 0, 50], [12, 12, tilt_deg / 5]),
        )
        for _ in range(VIEWS)
    ]
    points, lens_of_view = random.uniform([-35, -35, -4], [35, 35, 4], (400, 3)), np.arange(VIEWS) % len(cameras)
    pixels = np.stack(
        [cameras[i].project(pose.to_camera(points)) for i, pose in zip(lens_of_view, poses, strict=True)], axis=1
    )
    visible = cameras[0].contains(pixels)
    points, pixels, visible = (each[visible.sum(axis=1) >= 3] for each in (points, pixels, visible))
    starts, noisy = np.cumsum([0, *visible.sum(axis=1)]), random.normal(pixels[visible], noise_px)
    seen = Sightings(
        starts, np.nonzero(visible)[1].copy(), noisy, lens_of_view, np.array([camera.fisheye for camera in cameras])
    )
    truth = State(
        np.array([pose.rotation for pose in poses]),
        np.array([pose.centre for pose in poses]),
        np.array([camera.lens for camera in cameras], float),
        points,
    )
    lenses = truth.lenses * [1.03, 1, 1, 0, 0, 0, 0, 0]
    return (
        truth,
        truth._replace(centres=random.normal(truth.centres, 0.4), points=random.normal(points, 0.4), lenses=lenses),
        seen,
    )


def priors(truth, start, gps_sigma=0.01, lens_sigmas=(1e4, 0, 0, 10, 10, 0, 0, 0)):
    return Priors(
        np.ones(VIEWS, bool),
        truth.centres,
        np.full((VIEWS, 3), gps_sigma),
        start.lenses,
        np.tile(np.array(lens_sigmas, float), (len(start.lenses), 1)),
    )


@given(booleans(), floats(0, 1000), floats(0, 750))
def test_rays_and_pixels_round_trip(fisheye, u, v):
    camera = survey_camera(1000, fisheye)
    assert camera.project(7 * camera.rays([u, v])) == pytest.approx([u, v], abs=0.005)


def test_points_far_outside_the_view_do_not_fold_back_into_it():
    camera = replace(survey_camera(1000), lens=(700, 500, 375, -0.1, 0, 0, 0, 0))
    assert np.isnan(camera.project([[3.1, 0, 1], [0, 0, -1]])).all()


@given(booleans(), floats(-0.7, 0.7), floats(0.01, 0.7))
def test_derivatives_agree_with_differences(fisheye, x, y):
    numbers = np.array([x, y, 1.2, 700, 500, 375, -0.1, 0.03, 0.01, 0.002, -0.001])
    by_point, by_lens = np.empty((2, 3)), np.empty((2, 8))
    lens.differentiate(fisheye, numbers[3:], *numbers[:3], by_point, by_lens)
    ahead, behind = (
        np.array([lens.project(fisheye, each[3:], *each[:3]) for each in numbers + step * np.eye(11)])
        for step in (1e-6, -1e-6)
    )
    assert np.hstack([by_point, by_lens]) == pytest.approx((ahead - behind).T / 2e-6, abs=1e-3)


@pytest.mark.parametrize("fisheye", [False, True])
def test_it_reaches_the_minimum_that_pycolmap_does(fisheye):
    pycolmap = pytest.importorskip("pycolmap")
    truth, start, seen = problem([survey_camera(1000, fisheye)])
    f, cx, cy = start.lenses[0, :3]
    model = pycolmap.Reconstruction()
    name = "RADIAL_FISHEYE" if fisheye else "RADIAL"
    model.add_camera_with_trivial_rig(
        pycolmap.Camera(camera_id=1, model=name, width=1000, height=750, params=[f, cx, cy, 0, 0])
    )
    for view in range(VIEWS):
        image = pycolmap.Image(
            name=str(view), keypoints=seen.pixels[seen.views == view], camera_id=1, image_id=view + 1
        )
        motion = np.column_stack([start.rotations[view], -start.rotations[view] @ start.centres[view]])
        model.add_image_with_trivial_frame(image, pycolmap.Rigid3d(motion))
    for index, point in enumerate(start.points):
        track = pycolmap.Track()
        for row in range(seen.starts[index], seen.starts[index + 1]):
            track.add_element(int(seen.views[row]) + 1, int((seen.views[:row] == seen.views[row]).sum()))
        model.add_point3D(point, track)
    pycolmap.bundle_adjustment(model)
    images = [model.images[view + 1] for view in range(VIEWS)]
    theirs = State(
        np.array([image.cam_from_world().rotation.matrix() for image in images]),
        np.array([image.projection_center() for image in images]),
        np.array([[*model.cameras[1].params, 0, 0, 0]]),
        np.array([model.points3D[index + 1].xyz for index in range(len(start.points))]),
    )

    ours = adjust(start, seen, priors(truth, start, gps_sigma=1e3), loss_px=1e3, iterations=50, tolerance=1e-9)
    assert errors_px(ours, seen) == pytest.approx(errors_px(theirs, seen), abs=1e-3)
    assert ours.lenses == pytest.approx(theirs.lenses, rel=1e-3)
    assert errors_px(ours, seen).mean() < 0.4


def test_two_lenses_are_calibrated_despite_false_matches():
    truth, start, seen = problem([survey_camera(1000), survey_camera(1000, fisheye=True)])
    seen.pixels[::12] += np.random.default_rng(1).uniform(-80, 80, seen.pixels[::12].shape)
    known = priors(truth, start, lens_sigmas=(1e4, 10, 10, 10, 10, 0, 0, 0))
    result = adjust(adjust(start, seen, known, loss_px=5), seen, known, iterations=40)
    assert result.lenses[:, 0] == pytest.approx(truth.lenses[:, 0], rel=0.01)
    assert result.lenses[:, 3] == pytest.approx(truth.lenses[:, 3], abs=0.02)
    assert np.median(np.linalg.norm(result.points - truth.points, axis=1)) < 0.15


def test_the_prior_holds_the_focal_length_on_a_level_flight():
    truth, start, seen = problem([survey_camera(1000)], tilt_deg=0.01)
    result = adjust(start, seen, priors(truth, start, lens_sigmas=(2, 0, 0, 10, 10, 0, 1, 1)))
    assert result.lenses[0, 0] == pytest.approx(start.lenses[0, 0], abs=1)
    assert np.median(errors_px(result, seen)) < 0.4


def test_fixed_views_stay_and_hold_the_rest():
    truth, start, seen = problem([survey_camera(1000)])
    free = np.arange(VIEWS) < 3
    start = start._replace(centres=np.where(free[:, None], start.centres, truth.centres), lenses=truth.lenses)
    result = adjust(start, seen, replace(priors(truth, start, np.inf, [0] * 8), free_views=free), loss_px=3)
    assert (result.centres[~free] == truth.centres[~free]).all()
    assert result.centres == pytest.approx(truth.centres, abs=0.1)
