"""Classes, buildings and trees of labelled clouds, with PDAL beside them if `pdal` is on the path."""

import csv
import json
import shutil
import time

import laspy
import numpy as np
import shapely
from pyproj import Transformer
from scipy.optimize import linear_sum_assignment

from benchmarks.measure import Measured
from edge.scene.classify import classify_cloud
from edge.scene.run import make_scene
from processing.render.bvh import Bvh
from processing.scene.classes import BARE, VEGETATION, Class, green_by_the_paper
from processing.scene.cloud_file import CloudFile
from processing.scene.heap import Heap
from processing.scene.land import survey_land
from tests.scenes import iou, layer, solids


def _ours(path, work):
    started_s = time.process_time()
    classify_cloud(CloudFile.open(path), work / "ours.laz")
    return np.array(laspy.read(work / "ours.laz").classification), time.process_time() - started_s


def _pdal(path, work, *filters):
    options = "--filters.assign.value=Classification=0"
    run = Measured("pdal", "translate", path, work / "pdal.laz", "assign", *filters, options).wait()
    return np.array(laspy.read(work / "pdal.laz").classification) == Class.GROUND, run.cpu_s


def _agreement(found, true):
    error, chance = np.mean(found != true), found.mean() * true.mean() + (1 - found.mean()) * (1 - true.mean())
    return 100 * (1 - error - chance) / (1 - chance), 100 * error


def ground(folder, work):
    """PDAL's time is less that of a run with no filter, so it leaves out reading and writing too."""
    paths, ours, theirs, times_s = sorted(folder.glob("*.laz")), [], [], np.zeros(3)
    _ours(paths[0], work)
    for path in paths:
        true, (found, cpu_s) = np.array(laspy.read(path).classification) == Class.GROUND, _ours(path, work)
        ours.append(_agreement(np.isin(found, BARE), true))
        (work / path.stem).mkdir()
        heap, started_s = Heap.of(CloudFile.open(path).parts(), work / path.stem), time.process_time()
        survey_land(heap, [])
        times_s[:2] += cpu_s, time.process_time() - started_s
        if shutil.which("pdal"):
            found, cpu_s = _pdal(path, work, "smrf")
            theirs.append(_agreement(found, true))
            times_s[2] += cpu_s - _pdal(path, work)[1]
    return {
        "mean kappa and total error": np.mean(ours, axis=0).round(2),
        "each kappa": np.round(ours)[:, 0],
        "PDAL's smrf": np.mean(theirs, axis=0).round(2) if theirs else "not installed",
        "CPU-s: all of classify, its ground filter, and smrf": times_s.round(2),
    }


def classes(folder, work):
    figures = {}
    for name in ("colour/ign_town_rgb", "colour/brighton_small", "buildings/ign_town_west"):
        cloud, found = laspy.read(path := folder / f"{name}.laz"), _ours(path, work)[0]
        true, plants = np.array(cloud.classification), np.isin(cloud.classification, VEGETATION)
        figures[f"{path.stem}, vegetation IoU"] = iou(np.isin(found, VEGETATION), plants)
        figures[f"{path.stem}, building IoU"] = iou(found == Class.BUILDING, true == Class.BUILDING)
        if shutil.which("pdal") and "colour" in name:
            colours = np.column_stack([cloud.red, cloud.green, cloud.blue])
            green = green_by_the_paper(colours >> 8 * (colours.max() > 255).item())
            figures[f"{path.stem}, by PDAL's pmf and the paper's rule"] = iou(
                green & ~_pdal(path, work, "pmf")[0], plants
            )
    return figures


def buildings(folder, work):
    """Each of the register's dwellings is scored on its own building points, by their distance from the model."""
    cloud = CloudFile.open(folder / "delft_west.laz")
    make_scene(work / "site", cloud)
    products, origin = work / "site" / "products", np.array([cloud.frame.east_m, cloud.frame.north_m])
    listed = json.loads((folder / "delft_west_footprints.geojson").read_text())["features"]
    true = [shapely.geometry.shape(each["geometry"]).buffer(0) for each in listed]
    found, whole, made = (
        shapely.union_all(layer(products, "buildings", 28992)[0]),
        shapely.union_all(true),
        solids(products),
    )
    bvh, read = Bvh(np.vstack([each.triangles for each in made])), laspy.read(cloud.path)
    xyz = read.xyz[np.array(read.classification) == Class.BUILDING]
    xy = np.column_stack(Transformer.from_crs(28992, cloud.frame.epsg, always_xy=True).transform(*xyz[:, :2].T))
    points = np.column_stack([xy - origin, xyz[:, 2]])
    rays = np.random.default_rng(0).normal(size=(300, 3))
    apart_m = bvh.first_hits(points[:, None], rays / np.linalg.norm(rays, axis=1)[:, None])[0].min(axis=1)
    rises_m = np.abs(100 - bvh.first_hits(points * (1, 1, 0) + (0, 0, 100), (0, 0, -1))[0] - points[:, 2])
    inside = [shapely.contains_xy(each, xyz[:, :2]) for each in true]

    def median_rms(values):
        return float(np.median([np.sqrt(np.mean(np.minimum(values[some], 10) ** 2)) for some in inside if some.any()]))

    return {
        "footprint IoU": found.intersection(whole).area / found.union(whole).area,
        "median RMSE, to the nearest face, m": median_rms(apart_m),
        "the same straight up or down, with the points on walls, m": median_rms(rises_m),
        "watertight": f"{sum(each.is_volume for each in made)} of {len(made)}",
        "triangles": sum(len(each.faces) for each in made),
    }


def trees(folder, work):
    """A tree of 3 m or more is right if it stands in a box that no other has taken."""
    with (folder / "teak_crowns.csv").open() as stream:
        rows, hits, count = list(csv.DictReader(stream)), 0, 0
    for path in sorted(folder.glob("*.laz")):
        make_scene(work / path.stem, CloudFile.open(path))
        places, facts = layer(work / path.stem / "products", "trees", 32611)
        tops = np.array([place for place, each in zip(places, facts, strict=True) if each["form"] != "shrub"])
        sides = [
            [float(row[key]) for key in ("xmin", "ymin", "xmax", "ymax")] for row in rows if row["plot"] == path.stem
        ]
        inside = shapely.contains(shapely.box(*np.transpose(sides))[:, None], tops)
        hits, count = hits + inside[linear_sum_assignment(inside, maximize=True)].sum(), count + len(tops)
    return {"F": 2 * hits / (count + len(rows)), "precision": hits / count, "recall": hits / len(rows)}
