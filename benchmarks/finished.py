"""The finished model at `high`, against the simulated village's truth."""

import json
from contextlib import closing, suppress

import laspy
import numpy as np
import rasterio
import shapely
from rasterio.windows import from_bounds
from scipy.spatial.transform import Rotation

from benchmarks.measure import overflight_map
from benchmarks.surveyed import FRAME, Surveyed
from edge.planning.draft import Draft
from edge.planning.refill import flight_over, survey_of
from edge.refine.run import refine_site
from edge.site.folder import Site
from edge.site.gaps import findings_of
from edge.site.pictures import CALIBRATION, read_pictures, site_pictures
from edge.site.store import Store
from mission.formats.qgc import format_qgc
from mission.planning.estimate import photo_places

SEEDS = 1, 2, 3
"""Seed 0 is for tuning."""
_WALL_CELL_M, _ON_WALL_M, _NEAR_WALL_M = 0.25, 0.1, 0.2


def accuracy(seed, _, work):
    """The high pass and the nadir lines in two sorties, and then the obliques and the control points too."""
    survey, site = Surveyed(seed), Site(work / "site")
    overflight_map(survey.card(work / "card", [t for t in survey.taken if t.part_of != "oblique"]), site.root).wait()
    pictures = read_pictures(_refined_until("Measuring depth", site) / CALIBRATION, site.photos)
    return _bend(survey, survey.taken, pictures) | _step(survey, pictures) | _with_everything(survey, site, work)


def _with_everything(survey, site, work):
    """No figure depends on the textures, so it stops at the cloud."""
    survey.write_marks(survey.taken, work / "marks.txt")
    checks = ",".join(label for label in survey.points if label.startswith("check"))
    options = "--gcp", work / "marks.txt", "--check", checks
    overflight_map(survey.card(work / "card", survey.taken), site.root, *options).wait()
    folder = _refined_until("Finding what each photo sees", site)
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    pictures, (cloud,) = read_pictures(folder / CALIBRATION, site.photos), site.root.glob(".*/cloud.laz")
    errors_m = np.array([each["error_m"] for each in report["checkpoints"]])
    return {
        "solved": f"{report['registered']} of {report['photos']}",
        "control points and checkpoints": [len(report["control"]), len(errors_m)],
        "checkpoints, horizontal RMSE, cm": 100 * _rms(np.hypot(*errors_m[:, :2].T)),
        "checkpoints, vertical RMSE, cm": 100 * _rms(errors_m[:, 2]),
        **_walls(survey, survey.taken, site, pictures, cloud),
    }


def gap_flight(seed, _, work):
    """Nadir lines alone. The camera stops half way, and the flight that Overflight offers does the rest."""
    survey, site = Surveyed(seed), Site(work / "site")
    taken = [each for each in survey.taken if (each.part_of, each.sortie) == ("nadir", 1)]
    overflight_map(survey.card(work / "card", taken), site.root).wait()
    site.survey.mkdir(parents=True, exist_ok=True)
    site.plan.write_bytes(format_qgc(survey.plan))
    before, found = _mapped_share(survey, site), findings_of(site)
    plan = flight_over(found, survey_of(found, Draft()))
    places = [at for sortie in plan.sorties for at in photo_places(plan, sortie)]
    taken += survey.flown(places, survey.taken)
    run = overflight_map(survey.card(work / "card", taken), site.root, "--quality", "high").wait()
    report = site.read_report()
    return {
        "photos before, and in the gap flight": [len(taken) - len(places), len(places)],
        "solved": f"{report['registered']} of {report['photos']}",
        "mapped before, %": 100 * before,
        "mapped after, %": 100 * _mapped_share(survey, site),
        **_bend(survey, taken, site_pictures(site)),
        **_walls(survey, taken, site, site_pictures(site), site.products / "cloud.laz"),
        "the last run, CPU-s a photo": run.cpu_s / report["photos"],
        "peak memory, GB": run.peak_gb,
    }


def _refined_until(last_stage, site):
    """Returns the folder of the unfinished work."""

    def stop(stage, _):
        if stage == last_stage:
            raise InterruptedError

    with suppress(InterruptedError):
        refine_site(site.root, "high", stop)
    (path,) = site.cache.glob(f"model/*/*/{CALIBRATION}")
    return path.parent


def _rms(values):
    return float(np.sqrt(np.mean(np.square(values))))


def _ground(survey):
    """A lattice over the area."""
    west, south, east, north = survey.area.bounds
    xy = np.stack(np.meshgrid(np.arange(west, east + 1, 2), np.arange(south, north + 1, 2)), axis=-1).reshape(-1, 2)
    return np.column_stack([xy, survey.village.height_m(xy)])


def _found(points, taken, pictures):
    """Where the solved photos put points, from the pixels that truly show them. NaN with fewer than three views."""
    solved, sums, targets = {each.name: each for each in pictures}, np.zeros((len(points), 3, 3)), 0 * points
    for truth in (each.truth for each in taken if each.truth.name in solved):
        pixels = truth.project(points)
        shown = truth.camera.contains(pixels)
        origins, rays = solved[truth.name].rays(pixels[shown])
        across = np.eye(3) - rays[:, :, None] * rays[:, None]
        sums[shown] += across
        targets[shown] += np.einsum("nij,nj->ni", across, origins)
    enough, found = np.trace(sums, axis1=1, axis2=2) > 5, np.full_like(points, np.nan)
    found[enough] = np.linalg.solve(sums[enough], targets[enough, :, None])[..., 0]
    return found


def _onto_truth(survey, taken, pictures):
    """The similarity that best takes the model's ground onto the true one, and the height errors that are left."""
    true = _ground(survey)
    found = _found(true, taken, pictures)
    true, found = (each[np.isfinite(found[:, 0])] for each in (true, found))
    a, b = found - found.mean(axis=0), true - true.mean(axis=0)
    rotation = Rotation.align_vectors(b, a)[0]

    def onto(points):
        return _rms(b) / _rms(a) * rotation.apply(points - found.mean(axis=0)) + true.mean(axis=0)

    return onto, (onto(found) - true)[:, 2]


def _bend(survey, taken, pictures):
    errors_m = _onto_truth(survey, taken, pictures)[1]
    return {"bend of the ground, from highest to lowest, cm": 100 * float(np.ptp(errors_m))}


def _step(survey, pictures):
    """Between the ground as each sortie's nadir photos alone have it."""
    first, second = (
        _found(_ground(survey), [t for t in survey.taken if (t.part_of, t.sortie) == ("nadir", sortie)], pictures)
        for sortie in (1, 2)
    )
    steps_m = (second - first)[:, 2]
    return {"step between the sorties, RMS, cm": 100 * _rms(steps_m[np.isfinite(steps_m)])}


def _frame(site):
    with closing(Store(site)) as store:
        return store.frame


def _walls(survey, taken, site, pictures, cloud):
    """Every wall that stands in the area, from the ground to the eaves, whether or not any photo sees it."""
    frame, onto = _frame(site), _onto_truth(survey, taken, pictures)[0]
    points = onto(laspy.read(cloud).xyz - [frame.east_m, frame.north_m, 0])
    covered, residuals_m = [], []
    for building in survey.village.things(100)["buildings"]:
        corners = np.array(building["footprint"])[:, :2]
        for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            if survey.area.covers(shapely.LineString([start, end])):
                foot_m = survey.village.height_m(np.linspace(start, end, 8)).max()
                cells, off_m = _wall(points, start, end, foot_m, building["floor_m"] + building["eaves_m"])
                covered.append(cells)
                residuals_m.append(off_m)
    return {
        "walls": len(covered),
        "walls covered, %": 100 * float(np.concatenate(covered).mean()),
        "walls against their own planes, RMS, cm": 100 * _rms(np.concatenate(residuals_m)),
    }


def _wall(points, start, end, foot_m, top_m):
    """Which cells hold a point, and how far the points are from their plane. A cell's width is left round the rim."""
    way = (end - start) / (length_m := np.linalg.norm(end - start))
    offsets = points[:, :2] - start
    on_wall = np.column_stack([offsets @ way, points[:, 2] - foot_m]) - _WALL_CELL_M
    out_m, shape = offsets @ [way[1], -way[0]], (np.array([length_m, top_m - foot_m]) / _WALL_CELL_M - 2).astype(int)
    near = (np.abs(out_m) < _NEAR_WALL_M) & ((on_wall > 0) & (on_wall < shape * _WALL_CELL_M)).all(axis=1)
    on_wall, out_m, cells = on_wall[near], out_m[near], np.zeros(shape, bool)
    cells[tuple((on_wall[np.abs(out_m) < _ON_WALL_M] / _WALL_CELL_M).astype(int).T)] = True
    design = np.column_stack([on_wall, np.ones(len(out_m))])
    return cells.ravel(), out_m - design @ np.linalg.lstsq(design, out_m)[0]


def _mapped_share(survey, site):
    """Of the planned area: with both a colour and a height."""
    west, south, east, north = np.add(survey.area.bounds, [FRAME.east_m, FRAME.north_m] * 2)
    mapped = []
    for name in ("ortho.tif", "dsm.tif"):
        with rasterio.open(site.products / name) as raster:
            window = from_bounds(west, south, east, north, raster.transform)
            mapped.append(
                ~np.ma.getmaskarray(raster.read(1, window=window, out_shape=(400, 400), boundless=True, masked=True))
            )
    return float(np.logical_and(*mapped).mean())
