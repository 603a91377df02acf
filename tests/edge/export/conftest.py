import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import rasterio
from click.testing import CliRunner
from scipy import ndimage

from edge.appliance.sites import rename_site
from edge.cli.main import main
from edge.scene.run import make_scene
from edge.site.folder import Site
from edge.site.markers import save_marker
from processing.geo.frame import SiteFrame
from processing.scene.cloud_file import CloudFile
from tests.hamlet import FRAME, hamlet, save_cloud
from tests.sparing import built_once

SOUTH = SiteFrame(32755, 712_300.0, 6_100_400.0)


@dataclass
class Hamlet:
    site: Path
    frame: SiteFrame
    out: Path
    awkward = "=1+1 <b>\"Café\" & 'Co'</b>"

    def __post_init__(self):
        rename_site(Site(self.site), self.awkward)
        for kind, xy in {
            "point": [(0, 0)],
            "line": [(-40, -15), (0, -14), (40, -15)],
            "area": [(20, 0), (30, 0), (30, 9)],
        }.items():
            marker = {"kind": kind, "name": self.awkward, "note": f"{self.awkward}\x07", "colour": "blue"}
            save_marker(Site(self.site), kind, 0, marker | {"points": self.frame.lon_lat(xy).tolist()})

    @property
    def origin(self):
        return np.array([self.frame.east_m, self.frame.north_m])

    def run(self, name, out, *more):
        return CliRunner().invoke(
            main, list(map(str, ["export", self.site, "--format", name, "--out", out, *more])), catch_exceptions=False
        )

    def export(self, name, suffix="", *more):
        run = self.run(name, out := self.out / f"{name}{suffix}", *more)
        assert run.exit_code == 0, run.output
        return out

    def dtm(self, xy):
        with rasterio.open(self.site / "products" / "dtm.tif") as raster:
            columns, rows = ~raster.transform * xy.T
            return ndimage.map_coordinates(raster.read(1), [rows - 0.5, columns - 0.5], order=1)


@pytest.fixture
def north(hamlet_site, site, tmp_path):
    return Hamlet(shutil.copytree(hamlet_site, site), FRAME, tmp_path / "out")


@pytest.fixture
def south(tmp_path_factory, tmp_path):
    """Far from its zone's middle, where grid north is over a degree from true north."""

    def build(folder):
        path = save_cloud(folder / "in.laz", *hamlet()[:2], SOUTH.epsg, origin=(SOUTH.east_m, SOUTH.north_m))
        make_scene(folder / "site", CloudFile.open(path))

    return Hamlet(built_once(tmp_path_factory, "south", build) / "site", SOUTH, tmp_path / "out")


@pytest.fixture(params=["north", "south"])
def either(request):
    return request.getfixturevalue(request.param)
