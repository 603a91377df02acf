"""The village mapped from its passes in the order flown: high, nadir, oblique and orbit."""

from contextlib import closing
from dataclasses import replace

import laspy
import numpy as np
import pytest
import rasterio

from benchmarks.village import Truth, place, render, village_plan
from edge.mapper import posing
from edge.mapper.heights import mapped_heights, photos_dealt_with
from edge.mapper.run import MapRequest, map_photos
from edge.site.folder import Site
from edge.site.viewing import SiteView
from mission.planning.estimate import PhotoPlace
from processing.geo.attitude import camera_from_site
from processing.poses.camera import Camera, Pose
from processing.poses.hints import hint_from
from processing.poses.neighbours import choose_neighbours
from processing.poses.picture import Picture
from processing.poses.reconstruction import Lens, Shot
from processing.surface.overview import detail_and_overview, in_overview
from processing.surface.resolution import choose_pixel_sizes
from tests.surveys import InlineExecutor, run_map

HIGH = [PhotoPlace(*place(east, north), 118, 0, -90, 0, "high") for east in (-20, 20) for north in (-15, 15)]
NADIR = [PhotoPlace(*place(east, north), 60, 0, -90, 0, "nadir") for east in (-12, 12) for north in (-8, 8)]
OBLIQUE = [PhotoPlace(*place(east, -55), 60, 0, -45, 0, "oblique") for east in (13, 0, -13)]
ORBIT = [
    PhotoPlace(*place(-55 * np.sin(turn), -55 * np.cos(turn)), 60, np.degrees(turn), -45, 0, "orbit")
    for turn in np.radians([28, 43, 58])
]
WIDTH_PX = 400


@pytest.fixture(scope="module")
def flown(tmp_path_factory):
    folder = tmp_path_factory.mktemp("village")
    render(village_plan(), HIGH + NADIR + OBLIQUE + ORBIT, folder, most_pixels=WIDTH_PX**2 * 3 // 4)
    return folder


def test_all_passes_make_one_map_with_the_nadir_passs_detail(flown, site):
    report = run_map(flown / "photos", site).report
    assert (report["registered"], report["pieces"]) == (14, 1)
    nadir_m = 60 / (0.7 * WIDTH_PX)
    assert report["gsd_m"] == pytest.approx(nadir_m, rel=0.1)
    assert 0.7 * nadir_m < report["ortho_m"] < 1.05 * nadir_m
    errors_m = np.abs(Truth(flown / "truth", site).height_errors_m())
    assert np.isfinite(errors_m).mean() > 0.95
    assert np.nanmedian(errors_m) < 0.5


def test_the_high_pass_gives_the_roofs_as_soon_as_its_photos_are_dealt_with(tmp_path, site):
    """Of nine photos: four leave the lens so loose that the roofs' error is anything up to 2 m."""
    high = [PhotoPlace(*place(east, north), 118, 0, -90, 0, "high") for east in (-20, 0, 20) for north in (-15, 0, 15)]
    render(village_plan(), high, tmp_path, most_pixels=WIDTH_PX**2 * 3 // 4)
    early = []

    def look(_):
        if not early and photos_dealt_with(Site(site)) == len(high):
            early.append(mapped_heights(Site(site)))

    assert (mapped_heights(Site(site)), photos_dealt_with(Site(site))) == (None, 0)
    map_photos(MapRequest(tmp_path / "high", site, pace_s=0.3), look, make_pool=InlineExecutor)
    errors_m = Truth(tmp_path / "truth", site).top_errors_m(early[0])
    assert np.median(np.abs(errors_m["buildings"])) < 1.5
    assert np.nanmax(errors_m["all"]) < 5


LOW = [PhotoPlace(*place(east, north), 32, 0, -90, 0, "nadir") for east in (-5, 5) for north in (-8, 0, 8)]


@pytest.fixture(scope="module")
def two_heights(tmp_path_factory):
    render(village_plan(), HIGH + LOW, folder := tmp_path_factory.mktemp("two"), most_pixels=WIDTH_PX**2 * 3 // 4)
    return folder


def test_a_higher_pass_that_only_gps_places_does_not_lift_the_map(two_heights, site, monkeypatch):
    def of_its_own_pass(reconstruction, shot, *limits):
        return [each for each in choose_neighbours(reconstruction, shot, *limits) if (each.id > 4) == (shot.id > 4)]

    def reading_high(tags, frame):
        return replace(hint := hint_from(tags, frame), z=hint.z + 8 * (hint.above_ground_m > 80))

    monkeypatch.setattr(posing, "choose_neighbours", of_its_own_pass)
    monkeypatch.setattr(posing, "hint_from", reading_high)
    assert run_map(two_heights / "photos", site).report["pieces"] == 2
    truth = Truth(two_heights / "truth", site)
    assert abs(np.nanmedian(truth.height_errors_m()) + truth.shift[2]) < 3
    assert len(laspy.read(site / "products" / "cloud.laz").points) > 10_000


def test_a_far_higher_pass_fills_the_map_but_does_not_widen_it(two_heights, site):
    report = run_map(two_heights / "photos", site).report
    assert report["registered"] == 10 and report["ortho_m"] < 1.05 * 32 / (0.7 * WIDTH_PX)
    with closing(SiteView(Site(site))) as view:
        fine_m, coarse_m = sorted({block.pixel_m for block in view.blocks()})
    assert fine_m == report["ortho_m"] < coarse_m / 2.5
    with rasterio.open(site / "products" / "ortho.tif") as ortho:
        assert max(ortho.shape) * fine_m < 125 and (ortho.read_masks(1) > 0).mean() > 0.95
    tops = mapped_heights(Site(site))
    assert max(tops.heights.shape) * tops.cell_m > 150
    errors_m = np.abs(Truth(two_heights / "truth", site).height_errors_m())
    assert np.isfinite(errors_m).mean() > 0.95 and np.nanmedian(errors_m) < 0.7


@pytest.mark.parametrize(
    ("sizes", "count"), [([1, 1, 1.1, 7, 7.5], 2), ([1, 1, 2, 2.1], 0), (np.geomspace(1, 6, 20), 0), ([1, 1.9, 4], 1)]
)
def test_only_photos_that_stand_apart_make_an_overview(sizes, count):
    assert in_overview(np.array(sizes), np.ones(len(sizes), bool), 1.0).sum() == count
    assert not in_overview(np.array(sizes), np.zeros(len(sizes), bool), 1.0).any()


def lattice_of(count, height_m, step_m, tilt_deg=0):
    camera, rotation = Camera.ideal(2000, 1500, 1400), camera_from_site(0, tilt_deg, 0)
    centres = [np.array([step_m * (n % 8), step_m * (n // 8), height_m], float) for n in range(count)]
    return [Picture(0, "", None, camera, Pose(rotation, at), at[None] + height_m * rotation[2]) for at in centres]


def shots_of(pictures):
    return [Shot(0, Lens(p.camera, p.camera), None, None, None, p.pose, ground=p.ties) for p in pictures]


def test_a_small_low_pass_is_under_an_overview_and_a_close_orbit_is_not():
    assert detail_and_overview(lattice_of(25, 20, 8) + lattice_of(75, 120, 50))[1].sum() == 75
    assert not detail_and_overview(lattice_of(40, 15, 2, 60) + lattice_of(60, 60, 20))[1].any()


def test_a_map_that_its_overview_made_coarser_stays_so_as_photos_are_added():
    shots, sizes_m, chosen = shots_of(lattice_of(60, 20, 8) + lattice_of(64, 120, 70)), [0, 0], []
    for final in (False, True, False, True):
        chosen.append(sizes_m := choose_pixel_sizes(dict.fromkeys(shots, 2000), sizes_m, False, final)[0])
    assert chosen[0][0] < chosen[1][0] and chosen[1] == chosen[2] == chosen[3]


@pytest.mark.parametrize(("count", "kept"), [(8, False), (40, True)])
def test_a_size_that_is_rather_fine_is_kept_only_once_redrawing_is_dear(count, kept):
    sides_px, fine_m = dict.fromkeys(shots_of(lattice_of(count, 28, 8)), 2000), 0.015
    assert choose_pixel_sizes(sides_px, [fine_m, 0], False, False)[0] == [fine_m if kept else 0.018]
