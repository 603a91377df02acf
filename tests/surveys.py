"""The simulated survey that most tests map, and ways to spoil it and to measure the result against the truth."""

import csv
import json
import sys
import time
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import laspy
import numpy as np
from PIL import Image
from pyproj import Transformer

from edge.mapper.run import MapRequest, map_photos
from mission.sim.camera import save_photo
from mission.sim.survey import Survey, survey_camera
from mission.sim.world import World

SURVEY = Survey(World(seed=1, side_m=200), survey_camera(480), lines=3, per_line=4, gps_sigma_m=0.3)
CAPTURES = list(SURVEY.captures())
OVERFLIGHT = str(Path(sys.executable).with_name("overflight"))
pixels_of = cache(SURVEY.pixels)


class InlineExecutor(Executor):
    """Runs each task at once, which spares starting workers, and notes what it ran."""

    def __init__(self):
        self.ran = []

    def submit(self, function, *arguments):
        self.ran.append(function.__name__)
        future = Future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future


@dataclass
class Mapped:
    site: Path
    tasks: list | None = None

    @property
    def products(self):
        return self.site / "products"

    @property
    def report(self):
        return json.loads((self.products / "report.json").read_text(encoding="utf-8"))

    @property
    def warnings(self):
        return "\n".join(self.report["warnings"])

    @property
    def skipped(self):
        return {entry["name"]: entry["reason"] for entry in self.report["skipped"]}

    @property
    def cameras(self):
        with (self.products / "cameras.csv").open(encoding="utf-8") as stream:
            return {
                row.pop("name"): {key: float(value) for key, value in row.items()} for row in csv.DictReader(stream)
            }

    def centre_errors_m(self, survey=SURVEY):
        cameras = self.cameras
        solved = [
            (cameras[capture.name], capture.pose.centre) for capture in survey.captures() if capture.name in cameras
        ]
        return np.array([[*survey.frame.xy(row["lat"], row["lon"]), row["alt"]] - truth for row, truth in solved])

    def cloud(self, survey=SURVEY):
        """In the world's frame."""
        x, y, z = laspy.read(self.products / "cloud.laz").xyz.T
        x, y = Transformer.from_crs(self.report["crs"], survey.frame.epsg, always_xy=True).transform(x, y)
        return np.column_stack([x - survey.frame.east_m, y - survey.frame.north_m, z])

    def height_errors_m(self, survey=SURVEY):
        points = self.cloud(survey)
        return points[:, 2] - survey.world.height_m(points)

    def assert_true_to_the_world(self, survey=SURVEY, count=12):
        """Within what the simulated GPS allows."""
        assert self.report["registered"] == count
        assert self.report["pieces"] == 1
        assert np.abs(self.centre_errors_m(survey)).max() < 1.2
        assert np.quantile(np.abs(self.height_errors_m(survey)), 0.95) < 1.2


def run_map(photos, site, **options):
    pool = InlineExecutor()
    map_photos(MapRequest(photos, site, **options), make_pool=lambda: pool)
    return Mapped(site, pool.ran)


def retag(folder, indices, **changes):
    """Save photos again with other tags. A change may be a function of the true value."""
    for capture in (CAPTURES[index] for index in indices):
        values = {
            key: value(getattr(capture.tags, key)) if callable(value) else value for key, value in changes.items()
        }
        save_photo(folder / capture.name, pixels_of(capture), replace(capture.tags, **values))


def edit_exif(path, directory, tag, value):
    with Image.open(path) as image:
        image.load()
        exif = image.getexif()
        (exif.get_ifd(directory) if directory else exif)[tag] = value
        image.save(path, exif=exif, xmp=image.info["xmp"], quality="keep")


def wait_for(condition, patience_s=180):
    deadline = time.monotonic() + patience_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
