"""What each export of a site costs, and how far its ground is from dtm.tif."""

import numpy as np
import rasterio
from scipy import ndimage

from benchmarks.measure import overflight
from edge.export.catalogue import FORMATS
from edge.export.run import subject_of
from edge.site.folder import Site
from processing.export.subject import Choices
from processing.render.bvh import Bvh
from tests.edge.export.readers import gltf_faults, heights_in_godot, heights_in_panda
from tests.hamlet import save_dem

_RAYS = 2000


def exports(site, work):
    dem, figures, made = save_dem(work / "dem.tif"), {}, {}
    for name, form in FORMATS.items():
        made[name] = work / f"{name}{form.suffix or ''}"
        options = ("--dem", dem) * ("dem" in form.options)
        options += ("--server", "http://127.0.0.1:8080", "--data", work / "data") * (name == "mapsource")
        run = overflight("export", site, "--format", name, "--out", made[name], *options).wait()
        size = sum(path.stat().st_size for path in (made[name], *made[name].rglob("*")))
        figures[f"{name}: s, GB of memory and MB"] = np.round([run.wall_s, run.peak_gb, size / 1e6], 2).tolist()
    return figures | _heights(site, made) | _step(site, dem) | {"gltf-validator's errors": gltf_faults(made["gltf"])}


def _heights(site, made):
    """At seeded places all over the map."""
    random = np.random.default_rng(0)
    with rasterio.open(site / "products" / "dtm.tif") as raster:
        heights = raster.read(1, masked=True)
        inside = ndimage.binary_erosion(~heights.mask, np.ones((3, 3)))  # Interpolation reads the corners too.
        cells = random.choice(np.argwhere(inside), _RAYS)
        cells = cells + random.uniform(-0.5, 0.5, cells.shape)
        xy = np.column_stack(raster.transform * (cells.T[::-1] + 0.5))
    true = ndimage.map_coordinates(heights.data, cells.T, order=1)
    found = {"Godot": heights_in_godot(made["unity"], xy), "Panda3D": heights_in_panda(made["gltf"], xy)}
    return {
        f"{engine}: rays that miss, and the median, 99th percentile and worst error, cm": [
            int(np.isnan(each).sum()),
            *(100 * np.nanquantile(np.abs(each - true), (0.5, 0.99, 1))).round(2).tolist(),
        ]
        for engine, each in found.items()
    }


def _step(site, dem):
    """Between seeded places in the map's outermost cells and the horizon's mesh, which starts beneath them."""
    subject = subject_of(Site(site), Choices(dem))
    ground, (horizon,) = subject.ground, subject.horizon(subject.ground.outline)
    xy = ground.grid.xy(*np.nonzero(ground.mapped & ~ndimage.binary_erosion(ground.mapped)))
    xy += np.random.default_rng(0).uniform(-0.5, 0.5, xy.shape) * ground.grid.cell_m
    bvh = Bvh(horizon.parts[0].vertices[horizon.parts[0].faces])
    steps_m = np.abs(100 - bvh.first_hits(np.column_stack([xy, ground.heights(xy) + 100]), (0, 0, -1))[0])
    return {"step at the inset's edge, median, 99th percentile and worst, m": np.quantile(steps_m, (0.5, 0.99, 1))}
