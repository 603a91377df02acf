"""A second survey of the simulated farm: a mound has been raised and a pit dug, and the GPS has drifted."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from edge.site.folder import Site
from edge.site.surveys import start_survey
from mission.sim.camera import save_photo
from mission.sim.world import World
from tests.surveys import SURVEY, run_map

MOUND, PIT = (-12, 8), (14, -6)
DEPTH_M = 4
DRIFT_M = (2.5, -1.5, 6.0)
_A_WEEK_S = 7 * 86400


class Dug(World):
    @cached_property
    def _heights(self):
        heights = World._heights.func(self)
        x, y = np.meshgrid(*[np.linspace(-self.side_m / 2, self.side_m / 2, len(heights))] * 2)
        mound, pit = (np.exp(-((np.hypot(x - east, y - north) / 7) ** 4)) for east, north in (MOUND, PIT))
        return heights + DEPTH_M * (mound - pit)


def revisit(root, photos):
    survey = replace(SURVEY, world=Dug(SURVEY.world.seed, SURVEY.world.side_m), spacing_m=22, step_m=15)
    photos.mkdir()
    for capture in survey.captures():
        tags = capture.tags
        lon, lat = survey.frame.lon_lat(survey.frame.xy(tags.lat, tags.lon) + DRIFT_M[:2]).tolist()
        tags = replace(tags, lat=lat, lon=lon, alt_m=tags.alt_m + DRIFT_M[2], taken_s=tags.taken_s + _A_WEEK_S)
        save_photo(photos / capture.name, survey.pixels(capture), tags)
    start_survey(Site(root))
    run_map(photos, root)
