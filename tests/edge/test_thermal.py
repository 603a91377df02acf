"""The thermal layer, from frames that lie about their pose and their scale as real ones do."""

from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
import rasterio
from scipy.spatial.transform import Rotation

from edge.ingest.geo import GeoOverrides
from edge.ingest.intake import admit
from edge.ingest.source import Source
from edge.refine.thermal import write_thermal
from edge.site.folder import Site
from edge.site.store import Store
from mission.sim.camera import save_photo
from processing.mesh.chunk import Chunk
from processing.poses.camera import Camera, Pose
from processing.poses.picture import Picture
from processing.surface.grid import blocks_over
from processing.tasks import run_here
from tests.surveys import CAPTURES, SURVEY, pixels_of

WORLD, FRAME = SURVEY.world, SURVEY.frame
FLOWN = [CAPTURES[index] for index in (4, 5, 6, 7, 9, 10)]
LENS = Camera(320, 256, (330, 160, 128, -0.05, 0, 0, 0, 0))
RIG = Rotation.from_rotvec(np.radians([1.5, -1, 0.8])).as_matrix()
WARM_SPOT = np.array([4.0, 3.0])


def heat(xy):
    """What is dark to the eye is warm, and one spot is hot though the eye sees nothing there."""
    shade = cv2.GaussianBlur(WORLD.colour(xy)[..., 1], (0, 0), 1.0)
    return 200 - shade + 60 * (np.linalg.norm(xy - WARM_SPOT, axis=-1) < 1)


def save_frames(folder, rig=RIG, palette=None, **changes):
    random = np.random.default_rng(0)
    pixels = np.dstack(np.meshgrid(np.arange(320), np.arange(256))) + 0.5
    outwards = ((pixels - (160, 128)) ** 2).sum(axis=-1) / (160**2 + 128**2)
    for capture in FLOWN:
        lag = np.zeros(3) if rig is not RIG else -0.6 * capture.pose.rotation[1] * (1, 1, 0)
        xy = WORLD.cast(capture.pose.centre + lag, LENS.rays(pixels) @ rig @ capture.pose.rotation)
        values = random.uniform(0.7, 1.1) * (heat(xy) - 12 * outwards) + random.uniform(10, 45)
        grey = (values + random.normal(0, 1, values.shape)).clip(0, 255).astype(np.uint8)
        shown = grey if palette is None else cv2.applyColorMap(cv2.equalizeHist(grey), palette)[..., ::-1]
        tags = replace(capture.tags, width=320, height=256, focal_ratio=1.0)
        save_photo(folder / capture.name.replace(".", "_T."), shown, replace(tags, **changes))


@pytest.fixture(scope="module")
def meshed(tmp_path_factory):
    folder, paths = tmp_path_factory.mktemp("mesh"), {}
    corner = (np.arange(32)[:, None] * 33 + np.arange(32)).reshape(-1, 1)
    faces = np.vstack([corner + np.array([0, 33, 1]), corner + np.array([1, 33, 34])])
    for block in blocks_over(np.array([[-45, -50], [65, 50]]), 0.08):
        xy, paths[block] = block.xy(np.linspace(0, 128, 33)).reshape(-1, 2), folder / block.name
        Chunk(np.column_stack([xy, WORLD.height_m(xy)]), faces, np.ones(len(faces), bool)).save(paths[block])
    return paths


@pytest.fixture
def card(tmp_path):
    (tmp_path / "card").mkdir()
    return tmp_path / "card"


def add_colour(card):
    for capture in FLOWN:
        save_photo(card / capture.name, pixels_of(capture), capture.tags)


def draw(card, root, meshed, thermal=False):
    """With the true poses for the photos that make the map."""
    site, source, captures = Site.create(root), Source(card, ()), {each.name: each for each in FLOWN}
    with closing(Store(site)) as store:
        while arrival := source.take():
            admit(site, store, GeoOverrides(None), arrival)
        store.update_survey(epsg=FRAME.epsg, east_m=FRAME.east_m, north_m=FRAME.north_m, thermal=thermal)
        pictures = []
        for photo in (photo for photo in store.photos.values() if photo.tags.thermal == thermal):
            pose: Pose = captures[photo.name.replace("_T", "")].pose
            ties = np.array([[*pose.centre[:2], WORLD.base_m]])
            camera = LENS if thermal else SURVEY.camera
            pictures.append(Picture(photo.id, photo.name, site.photos / photo.name, camera, pose, ties))
        return write_thermal(site, store, pictures, meshed, site.cache, root, run_here), root / "thermal.tif"


def assert_true(path):
    with rasterio.open(path) as raster:
        values, transform = raster.read(1, masked=True), raster.transform
    rows, columns = np.indices(values.shape) + 0.5
    xy = np.dstack(transform * (columns, rows)) - (FRAME.east_m, FRAME.north_m)
    truth, shown = heat(xy), ~values.mask
    assert shown.sum() * transform.a**2 > 4000
    gain, offset = np.polyfit(truth[shown], values[shown], 1)
    errors = ((values - offset) / gain - truth).filled(0)
    assert errors[shown].std() < 3.5, "out of line"
    assert np.abs(cv2.blur(errors, (25, 25))).max() < 3, "not level"
    hot = np.linalg.norm(xy - WARM_SPOT, axis=-1) < 0.7
    assert np.abs(errors[hot]).mean() < 4, "the hot spot is falsified"


def test_frames_are_posed_from_the_colour_photos_taken_with_them(card, site, meshed):
    add_colour(card)
    save_frames(card, lat=None, lon=None, attitude_deg=None)
    warnings, path = draw(card, site, meshed)
    assert not warnings
    assert_true(path)


def test_frames_of_another_flight_are_posed_from_their_tags(card, site, meshed):
    add_colour(card)
    save_frames(card, taken_s=1_780_009_000)
    save_photo(card / "lost.jpg", np.full((256, 320), 90, np.uint8), replace(FLOWN[0].tags, taken_s=None, lat=None))
    warnings, path = draw(card, site, meshed)
    assert len(warnings) == 1
    assert "lost.jpg" in warnings[0]
    assert_true(path)


def test_a_survey_of_thermal_frames_alone(card, site, meshed):
    save_frames(card, rig=np.eye(3))
    assert_true(draw(card, site, meshed, thermal=True)[1])


@pytest.mark.parametrize(("palette", "drawn"), [(cv2.COLORMAP_INFERNO, True), (cv2.COLORMAP_JET, False)])
def test_a_rainbow_is_not_passed_off_as_heat(card, site, meshed, palette, drawn):
    save_frames(card, rig=np.eye(3), palette=palette)
    warnings, path = draw(card, site, meshed, thermal=True)
    assert (path.exists(), "white hot" in "".join(warnings)) == (drawn, not drawn)


def test_without_thermal_frames_nothing_is_written(card, site, meshed):
    add_colour(card)
    warnings, path = draw(card, site, meshed)
    assert not warnings
    assert not path.exists()
