"""A clean simulated survey, from photos to products, against the truth."""

from dataclasses import replace

import laspy
import numpy as np
import pytest
import rasterio
from rio_cogeo import cog_validate
from scipy.spatial.transform import Rotation

from mission.sim.camera import save_photo
from mission.sim.survey import survey_camera
from mission.sim.world import World
from processing.geo.attitude import camera_from_site
from processing.geo.frame import SiteFrame
from tests.surveys import CAPTURES, SURVEY, retag, run_map

PERFECT_GPS = replace(SURVEY, gps_sigma_m=0)


@pytest.fixture(scope="module")
def exact(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exact")
    PERFECT_GPS.save(folder / "photos")
    return run_map(folder / "photos", folder / "site")


def read(path):
    """A raster's values, and the world position of each."""
    with rasterio.open(path) as raster:
        x, y = raster.transform * np.meshgrid(np.arange(raster.width) + 0.5, np.arange(raster.height) + 0.5)
        return raster.read(masked=True), np.dstack([x - SURVEY.frame.east_m, y - SURVEY.frame.north_m])


def test_poses_are_true(exact):
    assert np.abs(exact.centre_errors_m(PERFECT_GPS)).max() < 0.1
    for capture in CAPTURES:
        row = exact.cameras[capture.name]
        rotation = camera_from_site(row["yaw"] + SURVEY.frame.true_north_deg(), row["pitch"], row["roll"])
        assert np.degrees(Rotation.from_matrix(rotation @ capture.pose.rotation.T).magnitude()) < 0.3


def test_heights_are_true(exact):
    heights, xy = read(exact.products / "dsm.tif")
    errors = (heights[0] - SURVEY.world.height_m(xy)).compressed()
    assert np.median(np.abs(errors)) < 0.15
    assert np.quantile(np.abs(errors), 0.99) < 0.6
    assert not heights.mask[0][np.abs(xy).max(axis=-1) < 25].any()
    assert np.median(np.abs(exact.height_errors_m())) < 0.15


def test_the_orthophoto_shows_each_spot_where_it_is_and_evenly_exposed(exact):
    colours, xy = read(exact.products / "ortho.tif")
    drawn, truth = colours.mean(axis=0).filled(np.nan), SURVEY.world.colour(xy).mean(axis=-1)
    gains = []
    for row in range(0, len(drawn), 64):
        for column in range(0, drawn.shape[1], 64):
            patch = np.s_[row : row + 64, column : column + 64]
            if np.isfinite(drawn[patch]).all() and np.abs(xy[patch]).max() < 45:
                assert np.corrcoef(drawn[patch].ravel(), truth[patch].ravel())[0, 1] > 0.6
                gains.append(drawn[patch].mean() / truth[patch].mean())
    assert len(gains) > 50
    assert np.std(gains) < 0.03  # The photos' own gains span 0.8 to 1.2, with a vignette on top.


def test_products_are_what_gis_expects(clean_map):
    assert {path.name for path in clean_map.products.iterdir()} == {
        "ortho.tif",
        "dsm.tif",
        "cloud.laz",
        "cameras.csv",
        "calibration.json",
        "report.json",
        "report.html",
    }
    for name, size in (("ortho.tif", "ortho_m"), ("dsm.tif", "dsm_m")):
        assert cog_validate(clean_map.products / name, quiet=True)[0]
        with rasterio.open(clean_map.products / name) as raster:
            assert raster.crs.to_epsg() == 32632
            assert raster.nodata is not None
            assert raster.res[0] == pytest.approx(clean_map.report[size])
    cloud = laspy.read(clean_map.products / "cloud.laz")
    assert [crs.to_epsg() for crs in cloud.header.parse_crs().sub_crs_list] == [32632, 5773]
    assert cloud.green.mean() > cloud.blue.mean() > 256
    assert (clean_map.products / "cameras.csv").read_text().startswith("name,lat,lon,alt,yaw,pitch,roll\n")


def test_a_clean_survey_is_called_good(clean_map):
    clean_map.assert_true_to_the_world()
    report = clean_map.report
    assert (report["verdict"], report["photos"], report["skipped"], report["warnings"]) == ("good", 12, [], [])
    assert report["gsd_m"] == pytest.approx(SURVEY.height_m / SURVEY.camera.focal_px, rel=0.05)
    assert report["ortho_m"] <= report["gsd_m"]
    assert report["reprojection_px"] < 0.4


def test_originals_are_copied_unchanged(clean_map, clean_photos):
    for photo in clean_photos.iterdir():
        assert (clean_map.site / "photos" / photo.name).read_bytes() == photo.read_bytes()


@pytest.mark.slow
def test_a_fisheye_survey_is_true(tmp_path, site):
    survey = replace(SURVEY, camera=survey_camera(560, fisheye=True), height_m=35)
    survey.save(tmp_path / "photos")
    run_map(tmp_path / "photos", site).assert_true_to_the_world(survey)


def test_lines_that_start_apart_are_merged_by_the_line_between(tmp_path, site):
    survey = replace(SURVEY, spacing_m=40)
    for capture in survey.captures():
        late = 60 * (abs(capture.pose.centre[0]) < 20)
        save_photo(
            tmp_path / capture.name, survey.pixels(capture), replace(capture.tags, taken_s=capture.tags.taken_s + late)
        )
    middle = [path.rename(path.with_suffix(".later")) for path in sorted(tmp_path.glob("*.JPG"))[4:8]]
    apart = run_map(tmp_path, site)
    assert (apart.report["registered"], apart.report["pieces"], apart.report["verdict"]) == (8, 2, "fair")
    assert "2 pieces" in apart.warnings
    assert np.abs(apart.centre_errors_m(survey)).max() < 1.5
    for path in middle:
        path.rename(path.with_suffix(".JPG"))
    run_map(tmp_path, site).assert_true_to_the_world(survey)


def test_a_photo_that_matches_nothing_yet_is_solved_later(photos, site):
    retag(photos, [11], taken_s=CAPTURES[0].tags.taken_s - 5)
    run_map(photos, site).assert_true_to_the_world()


def test_drifting_altitudes_do_not_tilt_the_map(photos, site):
    for index in range(12):
        retag(photos, [index], alt_m=CAPTURES[index].tags.alt_m + 4 * index, attitude_deg=None)
    mapped = run_map(photos, site)
    points = mapped.cloud()
    slope = np.linalg.lstsq(np.column_stack([points[:, :2], np.ones(len(points))]), mapped.height_errors_m())[0][:2]
    assert np.degrees(np.hypot(*slope)) < 3
    assert mapped.report["verdict"] == "fair"
    assert "altitudes disagree" in mapped.warnings


def test_a_flight_from_elsewhere_on_the_card_is_left_out(photos, site):
    elsewhere = replace(SURVEY, world=World(seed=2, side_m=200), lines=1, per_line=3, frame=SiteFrame.around(47.5, 8.4))
    for capture in elsewhere.captures():
        tags = replace(capture.tags, taken_s=capture.tags.taken_s - 86400)
        save_photo(photos / f"OLD_{capture.name}", elsewhere.pixels(capture), tags)
    mapped = run_map(photos, site)
    mapped.assert_true_to_the_world()
    assert len(mapped.skipped) == 3
    assert all("another place" in reason for reason in mapped.skipped.values())


def test_surveyed_points_measure_the_map(exact, tmp_path):
    point = np.array([3, -4, SURVEY.world.height_m(np.array([[3, -4]]))[0]])
    east, north = point[0] + SURVEY.frame.east_m - 2, point[1] + SURVEY.frame.north_m
    rows = ["WGS84 UTM 32N", f"{east} {north} {point[2]} 10 10 absent.jpg stone"]
    for capture in CAPTURES[4:8]:
        column, row = SURVEY.camera.project(capture.pose.to_camera(point))
        rows.append(f"{east} {north} {point[2]} {column} {row} {capture.name} stone")
    (tmp_path / "gcp_list.txt").write_text("\n".join(rows))
    checked = run_map(exact.site.parent / "photos", exact.site, gcp=tmp_path / "gcp_list.txt")
    assert checked.report["checkpoints"] == [
        {"name": "stone", "error_m": pytest.approx([2, 0, 0], abs=0.2), "marks": 4}
    ]
    assert "absent.jpg (line 2) waits for its photo" in checked.warnings
    (exact.products / "dsm.tif").unlink()
    assert len(run_map(exact.site.parent / "photos", exact.site).report["checkpoints"]) == 1
