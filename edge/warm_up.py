"""Compiles and caches the numba kernels by mapping a tiny survey and photographing the village, so no flight waits."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from edge.mapper.run import MapRequest, map_photos
from mission.sim.survey import Survey, survey_camera
from mission.sim.village import Village
from mission.sim.world import World
from processing.geo.attitude import camera_from_site
from processing.poses.camera import Pose

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        Survey(World(side_m=150), lines=2, per_line=2).save(Path(folder, "photos"))
        map_photos(MapRequest(Path(folder, "photos"), Path(folder, "site")))
    Village().photograph(
        survey_camera(64), Pose(camera_from_site(0, 0, 0), np.array([0, 0, 180.0])), np.random.default_rng(0)
    )
