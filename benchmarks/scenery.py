"""The scene of the simulated village, from its photos and five control points, against the truth."""

import json

import numpy as np
import rasterio
import shapely
from scipy.optimize import linear_sum_assignment

from benchmarks.effects import frame_rates
from benchmarks.exports import exports
from benchmarks.measure import overflight, overflight_map
from benchmarks.rehearsal import rehearsal
from benchmarks.renderers import previews
from benchmarks.surveyed import FRAME, Surveyed
from processing.scene.classes import Class
from tests.scenes import iou, layer, solids

_ORIGIN = np.array([FRAME.east_m, FRAME.north_m])


def village(seed, side_m, _, work):
    survey = Surveyed(seed, side_m, gsd_cm=4, width_px=1600)
    survey.write_marks(survey.taken, work / "marks.txt")
    checks = ",".join(label for label in survey.points if label.startswith("check"))
    options = "--quality", "standard", "--gcp", work / "marks.txt", "--check", checks
    overflight_map(survey.card(work / "card", survey.taken), work / "site", *options).wait()
    return (
        {"photos": len(survey.taken)}
        | scene_of(survey, work / "site")
        | exports(work / "site", work)
        | previews(work / "site")
        | frame_rates(work / "site")
        | rehearsal(work / "site", survey.area.bounds + np.tile(_ORIGIN, 2), work)
    )


def scene_of(survey, site):
    run, products = overflight("scene", site).wait(), site / "products"
    things, summary = survey.village.things(200), json.loads((products / "scene.json").read_text())
    costs = {"wall, s": run.wall_s, "CPU-s": run.cpu_s, "peak memory, GB": run.peak_gb}
    costs |= {key: summary[key] for key in ("area_m2", "triangles")}
    return costs | _buildings(survey, things, products) | _trees(survey, things, products) | _rasters(survey, products)


def _buildings(survey, things, products):
    """One is found if a footprint matches its own with an IoU over 0.5."""
    shapes, facts = layer(products, "buildings", FRAME.epsg, _ORIGIN)
    true = [each for each in things["buildings"] if survey.area.covers(shapely.Polygon(each["footprint"]))]
    outlines = np.array([shapely.Polygon(each["footprint"]) for each in things["buildings"]])
    errors_m, overlaps = [], []
    for building in true:
        outline = shapely.Polygon(building["footprint"])
        scores = shapely.area(shapely.intersection(outline, shapes)) / shapely.area(shapely.union(outline, shapes))
        if scores.max() > 0.5:
            found = facts[scores.argmax()]
            errors_m.append(found["ground_m"] + found["eaves_m"] - building["floor_m"] - building["eaves_m"])
            overlaps.append(scores.max())
    return {
        "buildings found": f"{len(errors_m)} of {len(true)}",
        "false buildings": sum(survey.area.covers(each) and not each.intersects(outlines).any() for each in shapes),
        "least footprint IoU": min(overlaps),
        "eaves' errors, m": np.sort(errors_m).round(2),
        "watertight": f"{sum(each.is_volume for each in solids(products))} of {len(shapes)}",
    }


def _trees(survey, things, products):
    """One is found if a plant of its own, at least half as tall, stands within half its crown's radius and 1 m."""
    places, facts = layer(products, "trees", FRAME.epsg, _ORIGIN)
    true = [
        each for each in things["trees"] if each["kind"] != "bush" and survey.area.covers(shapely.Point(each["foot"]))
    ]
    feet, radii_m, heights_m = (np.array([each[key] for each in true]) for key in ("foot", "radius_m", "height_m"))
    apart_m = shapely.distance(shapely.points(feet[:, :2])[:, None], np.array(places))
    found_m = np.array([each["height_m"] for each in facts])
    fits = (apart_m < 1 + radii_m[:, None] / 2) & (found_m > heights_m[:, None] / 2)
    pairs = [(a, b) for a, b in zip(*linear_sum_assignment(np.where(fits, apart_m, 1e3)), strict=True) if fits[a, b]]
    tall = sum(survey.area.covers(place) and height_m > 4 for place, height_m in zip(places, found_m, strict=True))
    return {
        "trees found": f"{len(pairs)} of {len(true)}",
        "plants over 4 m in the area": tall,
        "trees of the right form": sum(true[a]["kind"] == facts[b]["form"] for a, b in pairs),
        "trees' heights, median error, m": np.median([found_m[b] - heights_m[a] for a, b in pairs]),
    }


def _rasters(survey, products):
    """Everywhere in the area, under roofs and trees too."""
    west, south, east, north = survey.area.bounds
    xy = np.stack(np.meshgrid(np.arange(west, east, 0.5), np.arange(south, north, 0.5)), axis=-1).reshape(-1, 2) + 0.125
    truth, found = survey.village.look_down(xy), {}
    for name in ("dtm", "classes"):
        with rasterio.open(products / f"{name}.tif") as raster:
            found[name] = raster.read(1)[rasterio.transform.rowcol(raster.transform, *(xy + _ORIGIN).T)]
    errors_m = np.abs(found["dtm"] - truth.ground_m)
    return {
        "road IoU": iou(found["classes"] == Class.ROAD, truth.classes == Class.ROAD),
        "water, true and found, and both, m2": [
            int(each.sum() / 4)
            for a, b in [(truth.classes == Class.WATER, found["classes"] == Class.WATER)]
            for each in (a, b, a & b)
        ],
        "bare earth, RMSE, m": float(np.sqrt(np.mean(errors_m**2))),
        "bare earth, 95th percentile, m": np.quantile(errors_m, 0.95),
    }
