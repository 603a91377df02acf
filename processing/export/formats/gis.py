"""GeoTIFF, LAZ and GeoPackage, on the site's UTM grid."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio.raw
import rasterio
import shapely
from rasterio.transform import Affine

from processing.export.rasters import NO_HEIGHT
from processing.export.subject import Feature, Subject, marker_shape
from processing.scene.grid import Grid
from processing.view.contours import contours
from processing.view.relief import Relief

_RASTERS = "ortho", "dsm", "dtm", "classes", "thermal"
_INSET_CELLS = 3000
_MARKED = {"point": "markers", "line": "marked_lines", "area": "marked_areas"}


def write_geotiffs(subject: Subject, folder: Path, stem: str) -> None:
    for name in _RASTERS:
        if subject.has(f"{name}.tif"):
            shutil.copyfile(subject.products / f"{name}.tif", folder / f"{name}.tif")
    if subject.choices.dem:
        _write_inset(subject, folder / "inset.tif")


def write_ortho(subject: Subject, folder: Path, stem: str) -> None:
    shutil.copyfile(subject.products / "ortho.tif", folder / f"{stem}.tif")


def write_laz(subject: Subject, folder: Path, stem: str) -> None:
    shutil.copyfile(subject.products / "cloud.laz", folder / f"{stem}.laz")


def write_geopackage(subject: Subject, folder: Path, stem: str) -> None:
    relief, roads = Relief.of(subject.heights), subject.layer("roads")
    lines = contours(relief, subject.frame)["features"] if relief else []
    layers = {
        **{name: subject.layer(name) for name in ("buildings", "trees", "objects")},
        "roads": [each for each in roads if each[1]["kind"] == "surface"],
        "road_centres": [each for each in roads if each[1]["kind"] == "centre"],
        "contours": [(subject.on_site(shapely.geometry.shape(each["geometry"])), each["properties"]) for each in lines],
        "extent": [(shapely.box(*subject.raster("ortho.tif").extent()), {"name": subject.name})],
    }
    for marker in subject.markers:
        facts = {key: marker[key] for key in ("name", "note", "colour")}
        layers.setdefault(_MARKED[marker["kind"]], []).append((subject.on_site(marker_shape(marker)), facts))
    for name, features in layers.items():
        if features:
            _write_layer(subject, name, features, folder / f"{stem}.gpkg")
    if not subject.has("scene.glb"):
        subject.notes.append("It has no buildings, trees or roads until there is a scene: overflight scene SITE")


def _write_layer(subject: Subject, name: str, features: list[Feature], out: Path) -> None:
    shapes = shapely.transform([shape for shape, _ in features], subject.on_grid)
    fields = [key for key in features[0][1] if key not in ("asset", "collider")]
    columns = [_column([facts[key] for _, facts in features]) for key in fields]
    # Older programs warn of any later version.
    options = {"driver": "GPKG", "crs": f"EPSG:{subject.frame.epsg}", "dataset_options": {"VERSION": "1.2"}}
    pyogrio.raw.write(
        out, shapely.to_wkb(shapes), columns, fields, layer=name, geometry_type=shapes[0].geom_type, **options
    )


def _column(values: list[Any]) -> Any:
    return np.array(values, object if isinstance(values[0], str) else float if None in values else None)


def _write_inset(subject: Subject, out: Path) -> None:
    ground = subject.ground
    grid = Grid.over(ground.far.bounds, float(np.ceil(max(ground.far.shape) * ground.far.cell_m / _INSET_CELLS)))
    xy = grid.middles()
    heights = np.where(ground.covered.ravel()[ground.far.keys(xy)], ground.heights(xy), NO_HEIGHT)
    placing = Affine.translation(subject.frame.east_m, subject.frame.north_m) * grid.transform
    profile = {"crs": f"EPSG:{subject.frame.epsg}", "transform": placing, "dtype": "float32", "nodata": NO_HEIGHT}
    with rasterio.open(out, "w", "COG", *grid.shape[::-1], 1, compress="deflate", predictor="yes", **profile) as raster:
        raster.write(heights.astype(np.float32), 1)
