"""Compiles and caches the numba kernels by mapping a tiny simulated survey, so that a real one need not wait."""

from pathlib import Path
from tempfile import TemporaryDirectory

from edge.mapper.run import MapRequest, map_photos
from mission.sim.survey import Survey
from mission.sim.world import World

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        Survey(World(side_m=150), lines=2, per_line=2).save(Path(folder, "photos"))
        map_photos(MapRequest(Path(folder, "photos"), Path(folder, "site")))
