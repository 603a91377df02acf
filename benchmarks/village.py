"""The four passes over the simulated village: rendered once to a cache, replayed at a pace, and held to the truth."""

import hashlib
import json
import shutil
import time
from collections import Counter
from pathlib import Path

import numpy as np
import rasterio
from scipy import ndimage

from benchmarks import compare
from benchmarks.measure import overflight_map
from edge.mapper.heights import mapped_heights, photos_dealt_with
from edge.site.folder import Site
from mission.plan import Region
from mission.planning.equipment import find_camera
from mission.planning.estimate import photo_places
from mission.planning.ground import SIDEWAYS_M
from mission.planning.planner import OrbitTarget, PlanRequest, make_plan
from mission.sim.aircraft.settings import Exposure
from mission.sim.photographer import Photographer
from processing.geo.attitude import from_gimbal
from processing.geo.frame import SiteFrame

FRAME = SiteFrame.around(47.3, 8.2)
HALF_SIDE_M = 40
PACE_S = 1.5
_PATIENCE_S = 600
_MOST_SIDE_PX = 6000
_CACHE = Path(__file__).with_name("cache")
_SOURCES = Path(__file__).parents[1] / "mission" / "sim"
_GPS_M, _GPS_MEMORY, _GIMBAL_DEG = 0.7, 0.98, 0.7
_GROUND, _TREE, _BUILDING, _ROAD = 2, 5, 6, 11


def place(east_m, north_m):
    lon, lat = FRAME.lon_lat([east_m, north_m]).tolist()
    return lat, lon


def square(half_side_m):
    return Region(tuple(place(half_side_m * x, half_side_m * y) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))))


def village_plan(camera="simulator", passes=("high", "nadir", "oblique", "orbit")):
    orbits = (OrbitTarget((place(-25, 25),)),) if "orbit" in passes else ()
    return make_plan(
        PlanRequest((square(HALF_SIDE_M),), find_camera(camera), height_m=60, passes=passes, orbits=orbits)
    )


def exposures(places, home_alt_m):
    """At the planned places, with a wandering GPS and a gimbal that is a little off."""
    random = np.random.default_rng(0)
    drift = random.standard_normal(3)
    for index, at in enumerate(places):
        drift = _GPS_MEMORY * drift + (1 - _GPS_MEMORY**2) ** 0.5 * random.standard_normal(3)
        east, north, up = _GPS_M * drift
        true = *place(*np.add(FRAME.xy(at.lat, at.lon), (east, north))), home_alt_m + at.height_m + up
        gimbal, time_s = np.array([at.yaw_deg, at.pitch_deg, 0]), 2.0 * index
        reported = at.lat, at.lon, home_alt_m + at.height_m, at.height_m, from_gimbal(*gimbal)
        yield Exposure(
            index, time_s, 1.78e9 + time_s, *true, from_gimbal(*random.normal(gimbal, _GIMBAL_DEG)), *reported
        )


def render(plan, places, folder, **options):
    """Fill `photos`, `high` with the high pass alone, and `truth`."""
    photographer, seconds = Photographer(plan, **options), []
    for name in ("photos", "high"):
        (folder / name).mkdir(parents=True)
    for at, exposure in zip(places, exposures(places, photographer.ground(*plan.home)), strict=True):
        started_s = time.thread_time()
        jpeg = photographer.expose(exposure)
        seconds.append(time.thread_time() - started_s)
        for name in ("photos", "high") if at.part_of == "high" else ("photos",):
            (folder / name / exposure.name).write_bytes(jpeg)
    photographer.save_truth(folder / "truth")
    return seconds


def rendered(name, plan, most=None, **options):
    """The folder of a plan's first photos. Its name changes with the plan and with the simulator's code."""
    places = [at for sortie in plan.sorties for at in photo_places(plan, sortie)][:most]
    sources = sorted([*_SOURCES.glob("*.py"), *_SOURCES.glob("village/*.py")])
    digest = hashlib.sha256(b"".join([repr((places, options)).encode(), *map(Path.read_bytes, sources)])).hexdigest()
    folder = _CACHE / f"{name}-{digest[:8]}"
    if not (folder / "rendering.json").exists():
        for stale in _CACHE.glob(f"{name}-*"):
            shutil.rmtree(stale)
        seconds = render(plan, places, folder, **options)
        figures = {
            "sorties": len(plan.sorties),
            "photos in each pass": Counter(at.part_of for at in places),
            "rendering when the cache was made, CPU-s a photo": float(np.mean(seconds[1:])),
        }
        (folder / "rendering.json").write_text(json.dumps(figures))
    return folder


class Truth:
    """A map is moved by the mean error of its cameras before it is compared, for that error is the GPS's."""

    def __init__(self, folder, site, half_side_m=HALF_SIDE_M):
        self.site, self.things = site, json.loads((folder / "things.json").read_text())
        self.frame = SiteFrame(**self.things["frame"])
        true, solved = (self._centres(path / "cameras.csv") for path in (folder, site / "products"))
        errors = np.array([centre - true[name] for name, centre in solved.items()])
        self.shift, self.centres_percent = errors.mean(axis=0), compare.misfit_percent(solved, true)
        steps = np.arange(-half_side_m, half_side_m, 0.25) + 0.125
        self.xy = np.stack(np.meshgrid(steps, steps), axis=-1)
        self.surface, self.classes = (self._sample(folder / name, self.xy) for name in ("surface.tif", "classes.tif"))
        self._folder = folder

    def _centres(self, path):
        return {
            name: np.append(self.frame.xy(lat, lon), alt) for name, (lat, lon, alt) in compare.read_places(path).items()
        }

    def _sample(self, path, xy):
        with rasterio.open(path) as raster:
            step = max(raster.shape) // _MOST_SIDE_PX + 1
            columns, rows = ~raster.transform * (xy[..., 0] + self.frame.east_m, xy[..., 1] + self.frame.north_m)
            values = raster.read(1, masked=True, out_shape=tuple(side // step for side in raster.shape))
            columns, rows = columns * values.shape[1] / raster.width, rows * values.shape[0] / raster.height
        values = values.astype(float).filled(np.nan)
        return ndimage.map_coordinates(values, [rows - 0.5, columns - 0.5], order=0, cval=np.nan)

    def height_errors_m(self):
        return self._sample(self.site / "products/dsm.tif", self.xy + self.shift[:2]) - self.shift[2] - self.surface

    def surface_figures(self):
        errors = self.height_errors_m()
        shown = np.isfinite(self._sample(self.site / "products/ortho.tif", self.xy + self.shift[:2]))
        figures = {
            "centres against the truth, %": self.centres_percent,
            "area in the orthophoto, %": 100 * shown.mean(),
            "area with a height, %": 100 * np.isfinite(errors).mean(),
        }
        for name, codes in {"ground": (_GROUND, _ROAD), "roofs": (_BUILDING,), "trees": (_TREE,)}.items():
            own = np.abs(errors[ndimage.binary_erosion(np.isin(self.classes, codes), iterations=2)])
            figures[f"{name}: with a height, %"] = 100 * np.isfinite(own).mean()
            figures[f"{name}: median and 95th percentile error, m"] = np.nanquantile(own, [0.5, 0.95]).round(2).tolist()
        return figures

    def top_errors_m(self, terrain, reach_m=SIDEWAYS_M):
        """Mapped heights less the truth, each as its highest within reach: at each kind of thing, and all over.

        As in the pilot's check, both are counted from the ground at home, which is the village's middle.
        """
        grid = terrain.highest(reach_m, unknown=-np.inf)

        def mapped(xy, heights):
            lon, lat = np.moveaxis(self.frame.lon_lat(xy + self.shift[:2]), -1, 0)
            return terrain.look_up(heights, terrain.frame.xy(lat, lon))

        at_home = np.abs(self.xy).max(axis=-1) < reach_m
        datum_m = np.nanpercentile(mapped(self.xy[at_home], terrain.heights), 10) - np.median(self.surface[at_home])

        tops = {
            name: [np.add(thing["foot"], (0, 0, thing["height_m"])) for thing in things]
            for name, things in {
                "broadleaf trees": [tree for tree in self.things["trees"] if tree["kind"] == "broadleaf"],
                "conifers": [tree for tree in self.things["trees"] if tree["kind"] == "conifer"],
                "poles": self.things["poles"],
            }.items()
        }
        tops["buildings"] = [
            np.append(np.mean(each["footprint"], axis=0), each["floor_m"] + each["height_m"])
            for each in self.things["buildings"]
        ]
        errors = {}
        for kind, found in tops.items():
            inside = np.array([top for top in found if np.abs(top[:2]).max() < HALF_SIDE_M + 20])
            errors[kind] = mapped(inside[:, :2], grid) - datum_m - inside[:, 2]
        with rasterio.open(self._folder / "surface.tif") as raster:
            true = ndimage.maximum_filter(raster.read(1), int(2 * reach_m / raster.res[0]))[::4, ::4]
            steps = (np.arange(len(true)) * 4 + 0.5 - raster.width / 2) * raster.res[0]
        errors["all"] = mapped(np.stack(np.meshgrid(steps, -steps), axis=-1), terrain.heights) - datum_m - true
        return errors

    def top_figures(self, terrain):
        errors = self.top_errors_m(terrain)
        figures = {"highest false top, m": np.nanmax(errors.pop("all"))}
        for kind, values in errors.items():
            shortfalls = np.quantile(-values, [0.5, 1]).round(1).tolist()
            figures[f"tops of {len(values)} {kind}: median and worst shortfall, m"] = shortfalls
        return figures


def _mapped(photos, truth, site, *options):
    run = overflight_map(photos, site, *options).wait()
    report, against = Site(site).read_report(), Truth(truth, site)
    return {
        "solved": f"{report['registered']} of {report['photos']}",
        "pieces": report["pieces"],
        "verdict": report["verdict"],
        "CPU-s a photo": run.cpu_s / report["photos"],
        "wall, s": run.wall_s,
        "peak memory, GB": run.peak_gb,
        "orthophoto's pixel, cm": 100 * report["ortho_m"],
        **against.surface_figures(),
        **against.top_figures(mapped_heights(Site(site))),
    }


def four_passes(data: Path, work: Path) -> dict:
    folder = rendered("village", village_plan())
    figures = _mapped(folder / "photos", folder / "truth", work / "site", "--pace", PACE_S)
    return json.loads((folder / "rendering.json").read_text()) | figures


def high_pass(data: Path, work: Path) -> dict:
    """The surface as the pilot takes it: from a mapper that is still running, once it has dealt with every photo."""
    folder, site = rendered("village", village_plan()), Site(work / "site")
    count = len(list((folder / "high").iterdir()))
    run = overflight_map(folder / "high", site.root, "--pace", PACE_S)
    while photos_dealt_with(site) < count:
        if time.monotonic() > run.started_s + _PATIENCE_S:
            raise TimeoutError("The mapper never dealt with the high pass.")
        time.sleep(0.25)
    terrain, ready_s = mapped_heights(site), time.monotonic() - run.started_s
    run.wait()
    return {
        "solved": f"{site.read_report()['registered']} of {count}",
        "surface ready after the last photo, s": ready_s - PACE_S * (count - 1),
        **Truth(folder / "truth", site.root).top_figures(terrain),
    }
