"""Compiles and caches the numba kernels, by mapping and modelling a tiny survey, so that no flight waits for them."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from edge.infrared.preview import Preview
from edge.infrared.request import Occasion, zoned_time
from edge.mapper.run import MapRequest, map_photos
from edge.refine.run import refine_site
from edge.rehearsal.answers import route
from edge.rehearsal.request import Post, RouteAsk
from edge.scene.run import make_scene
from edge.site.folder import Site
from edge.site.placed import Placing, place
from mission.sim.survey import Survey, survey_camera
from mission.sim.village import Village
from mission.sim.world import World
from processing.export.cloud import write_points
from processing.geo.attitude import camera_from_site
from processing.infrared.fast.ambient import ambient
from processing.infrared.fast.puffs import draw_puffs
from processing.infrared.fast.spectra import lights_of
from processing.infrared.optics import optics_of
from processing.infrared.props.body import Obstacles
from processing.infrared.smoke import Veil
from processing.infrared.spectrum import Band
from processing.infrared.weather import Weather
from processing.mesh.shape import build_shape
from processing.poses.camera import Pose
from processing.poses.picture import Picture
from processing.scene.cloud_file import CloudFile
from processing.tasks import run_here

_SURVEY = Survey(World(side_m=150), survey_camera(320), lines=2, per_line=2)
_ONE_THREAD = partial(ThreadPoolExecutor, 1)
"""Several workers would each compile the same kernels."""


def _without_a_map(folder: Path) -> None:
    """Whatever can be compiled while the photos are being mapped."""
    ties = np.random.default_rng(0).uniform(-15, 15, (100, 2))
    ties = np.column_stack([ties, _SURVEY.world.height_m(ties)])
    pictures = [
        Picture(number, each.name, folder / "photos" / each.name, _SURVEY.camera, each.pose, ties)
        for number, each in enumerate(_SURVEY.captures())
    ]
    build_shape(pictures, _SURVEY.frame, "standard", folder / "cache", folder / "draft", run_here)
    above = Pose(camera_from_site(0, 0, 0), np.array([0, 0, 180.0]))
    Village().photograph(survey_camera(64), above, np.random.default_rng(0))


def _scene(folder: Path) -> None:
    """Of a lawn with a shed and a tree."""
    random = np.random.default_rng(0)
    xy = random.uniform(0, 30, (25_000, 2))
    shed, tree = np.abs(xy - 8).max(axis=1) < 4, np.linalg.norm(xy - 22, axis=1) < 3
    places = np.column_stack([xy, 4 * shed + tree * random.uniform(5, 8, len(xy))])
    colours = np.where(shed[:, None], 150, (70, 120, 50)).astype(np.uint8)
    write_points(_SURVEY.frame, [(places, colours)], folder / "cloud.laz")
    make_scene(folder / "scene", CloudFile.open(folder / "cloud.laz"))
    start, end = (tuple(each) for each in _SURVEY.frame.lon_lat([(2, 25), (25, 2)]).tolist())
    route(folder / "scene", RouteAsk(points=[start, end], way="hidden", watchers=[Post(at=start)]))
    preview, band = Preview(Site(folder / "scene"), lambda *_: None), Band.named("lwir")
    noon = Occasion(zoned_time("2026-06-21T12:00Z"), Weather())
    place(preview.site, preview.frame, "fire", Placing(kind="fire", points=[start]))
    view, moment, instant = preview.from_above(preview.stage.box, 32, 32), preview.moment(noon), preview.instant(noon)
    frame, optics = preview.render(noon, view, [band], "reference", 2), optics_of(moment.sky, (band,), 0)
    ambient(preview.stage, preview.exposure, moment, band, lights_of(moment, band), *[0 * moment.kelvins] * 2)
    with _ONE_THREAD() as helper:
        draw_puffs(frame, Veil(moment, instant, view, optics, Obstacles(preview.stage, ())), view, optics, helper)


if __name__ == "__main__":
    # A forked child hangs when it next touches the threads that OpenCV had started.
    with TemporaryDirectory() as name, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
        _SURVEY.save((work := Path(name)) / "photos")
        rest = other.submit(_without_a_map, work)
        scene = other.submit(_scene, work)
        map_photos(MapRequest(work / "photos", work / "site"), make_pool=_ONE_THREAD)
        refine_site(work / "site", "standard", make_pool=_ONE_THREAD)
        rest.result()
        scene.result()
