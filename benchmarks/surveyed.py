"""A survey of the village, as the planner lays it out, with every fault of a cheap drone and the truth."""

import hashlib
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d

from mission.plan import Region
from mission.planning.equipment import find_camera
from mission.planning.estimate import photo_places
from mission.planning.planner import PlanRequest, make_plan
from mission.sim.camera import real_lens, save_photo
from mission.sim.village import Village
from processing.geo.attitude import camera_from_site, from_gimbal
from processing.geo.frame import SiteFrame
from processing.photos.tags import Tags
from processing.poses.camera import Pose
from processing.poses.picture import Picture

FRAME = SiteFrame.around(47.3, 8.2)
READOUT_S, SPEED_M_S = 0.03, 5.0
FOCAL_TAG_ERROR = 1.03
DRIFT_M = np.array([2 / 2**0.5, 2 / 2**0.5, 4])
"""The RMS change of the GPS's error within a minute."""
STEP_M, SWAP_S = 15.0, 300.0
"""Half way through the nadir lines the battery is swapped, and from then on the GPS reads this much higher."""
MARK_NOISE_PX, MARKS_PER_POINT = 0.5, 6
_GPS_JITTER_M, _GIMBAL_DEG, _TURN_S = 0.1, 0.7, 3.0
_CACHE = Path(__file__).with_name("cache")
_SOURCES = Path(__file__).parents[1] / "mission" / "sim"


@dataclass(frozen=True, eq=False)
class Taken:
    part_of: str
    sortie: int
    truth: Picture
    tags: Tags


@dataclass(frozen=True)
class Surveyed:
    seed: int
    side_m: float = 44
    gsd_cm: float = 1
    width_px: int = 3200

    @cached_property
    def camera(self):
        return real_lens(self.width_px, self.width_px * 3 // 4, self.width_px * 7 // 8, fisheye=False)

    @cached_property
    def village(self):
        return Village(self.seed)

    @cached_property
    def area(self):
        """The square that holds most buildings."""
        middles = np.array([np.mean(each["footprint"], axis=0) for each in self.village.things(100)["buildings"]])
        near = np.abs(middles[:, None] - middles).max(axis=2) < self.side_m / 2
        middle = middles[near[near.sum(axis=1).argmax()]].mean(axis=0).round()
        return shapely.box(*(middle - self.side_m / 2), *(middle + self.side_m / 2))

    @cached_property
    def taken(self):
        places = [at for sortie in self.plan.sorties for at in photo_places(self.plan, sortie)]
        swap = int(np.median([index for index, at in enumerate(places) if at.part_of == "nadir"]))
        first = self.flown(places[:swap], [])
        return first + self.flown(places[swap:], first, STEP_M)

    def flown(self, places, earlier, reads_high_m=0.0):
        """One more sortie, with a drift of its own."""
        sortie, number, start_s = 1, 1, 1.78e9
        if earlier:
            sortie, number, start_s = earlier[-1].sortie + 1, len(earlier) + 1, earlier[-1].tags.taken_s + SWAP_S
        random = np.random.default_rng([self.seed, 5, sortie])
        base_m = float(self.village.height_m(np.array(self.area.centroid.coords[0])))
        planned = np.array([[*FRAME.xy(at.lat, at.lon), base_m + at.height_m] for at in places])
        times_s, velocities = _timed(planned, random)
        # The aircraft steers by its GPS, so it is the true path that wanders.
        centres = planned - _drift(times_s, random)
        rows = zip(
            places, planned + np.array([0, 0, reads_high_m]), centres, start_s + times_s, velocities, strict=True
        )
        return [self._take(sortie, number + index, *row, random) for index, row in enumerate(rows)]

    @cached_property
    def plan(self):
        sensor_mm = 6.17
        planned = find_camera("simulator").model_copy(
            update={
                "width_px": self.camera.width,
                "height_px": self.camera.height,
                "sensor_width_mm": sensor_mm,
                "focal_mm": self.camera.focal_px / self.camera.width * sensor_mm,
                "min_interval_s": 1.0,
                "exposure_s": 0.0005,
            }
        )
        outline = tuple((lat, lon) for lon, lat in FRAME.lon_lat(self.area.exterior.coords[:-1]).tolist())
        passes = ("high", "nadir", "oblique")
        return make_plan(
            PlanRequest((Region(outline),), planned, gsd_cm=self.gsd_cm, passes=passes, speed_m_s=SPEED_M_S)
        )

    def _take(self, sortie, number, at, planned, centre, time_s, velocity, random):
        gimbal = np.array([at.yaw_deg, at.pitch_deg, 0])
        yaw, pitch, roll = from_gimbal(*random.normal(gimbal, _GIMBAL_DEG))
        pose = Pose(camera_from_site(yaw + FRAME.true_north_deg(), pitch, roll), centre)
        rays = self.camera.rays(random.uniform(size=(100, 2)) * self.camera.size) @ pose.rotation
        ties = centre + rays * (centre[2] - self.village.height_m(centre[:2])) / -rays[:, 2:]
        ties[:, 2] = self.village.look_down(ties[:, :2]).surface_m
        fix = random.normal(planned, _GPS_JITTER_M)
        lon, lat = FRAME.lon_lat(fix).tolist()
        tags = Tags(
            self.camera.width,
            self.camera.height,
            camera="Overflight Simulator",
            taken_s=float(np.floor(time_s)),  # Most cameras write whole seconds.
            focal_ratio=FOCAL_TAG_ERROR * self.camera.focal_px / self.camera.width,
            lat=lat,
            lon=lon,
            alt_m=float(fix[2]),
            above_launch_m=at.height_m,
            attitude_deg=from_gimbal(*gimbal),
        )
        name = f"SIM_{number:04}.JPG"
        return Taken(
            at.part_of, sortie, Picture(number, name, Path(name), self.camera, pose, ties, READOUT_S * velocity), tags
        )

    @cached_property
    def _folder(self):
        """Its name changes with the simulator's code."""
        sources = sorted([*_SOURCES.glob("*.py"), *_SOURCES.glob("village/*.py")])
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
        folder = _CACHE / f"surveyed-{self.seed}-{digest[:8]}"
        for stale in set(_CACHE.glob(f"surveyed-{self.seed}-*")) - {folder}:
            shutil.rmtree(stale)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def photo(self, taken):
        """Rendered on first use."""
        truth, flight = taken.truth, repr((taken.truth.pose.centre.round(4).tolist(), taken.tags))
        path = self._folder / f"{hashlib.sha256(flight.encode()).hexdigest()[:16]}.jpg"
        if not path.exists():
            random = np.random.default_rng([self.seed, 6, truth.id])
            pixels = self.village.photograph(self.camera, truth.pose, random, random.uniform(0.88, 1.12), truth.travel)
            save_photo(partial := path.with_suffix(".part"), pixels, taken.tags)
            partial.rename(path)
        return path

    def card(self, folder, taken):
        folder.mkdir(parents=True, exist_ok=True)
        for each in taken:
            if not (link := folder / each.truth.name).exists():
                link.symlink_to(self.photo(each))
        return folder

    @cached_property
    def points(self):
        """On open ground: control near the corners and the middle, and checkpoints on a lattice between them."""
        corners = [(0.05, 0.05), (0.95, 0.05), (0.95, 0.95), (0.05, 0.95), (0.5, 0.5)]
        lattice = [(x, y) for x in (0.1, 0.37, 0.63, 0.9) for y in (0.2, 0.4, 0.6, 0.8)]
        wanted = {f"control{i}": at for i, at in enumerate(corners, 1)}
        wanted |= {f"check{i}": at for i, at in enumerate(lattice, 1)}
        steps = np.arange(0.25, self.side_m, self.side_m / 88)
        xy = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) + self.area.bounds[:2]
        above = self.village.look_down(xy)
        spots = np.column_stack([xy, above.ground_m])[above.surface_m == above.ground_m]
        nadir = [each.truth for each in self.taken if each.part_of == "nadir"]
        spots = spots[np.sum([self.sees(picture, spots) for picture in nadir], axis=0) >= 4]
        places = {label: np.multiply(at, self.side_m) + self.area.bounds[:2] for label, at in wanted.items()}
        return {label: spots[np.linalg.norm(spots[:, :2] - at, axis=1).argmin()] for label, at in places.items()}

    def sees(self, picture, points):
        return picture.camera.contains(picture.project(points)) & ~self.village.hidden(points, picture.pose.centre)

    def write_marks(self, taken, out):
        """Each point is marked in the photos that are nearest to it."""
        random, lines = np.random.default_rng([self.seed, 7]), [f"EPSG:{FRAME.epsg}"]
        for label, point in self.points.items():
            seeing = [each.truth for each in taken if self.sees(each.truth, point[None])[0]]
            seeing.sort(key=lambda picture: np.linalg.norm(picture.pose.centre - point))
            for picture in seeing[:MARKS_PER_POINT]:
                x, y = random.normal(picture.project(point), MARK_NOISE_PX).clip(0, self.camera.size)
                east, north = point[:2] + np.array([FRAME.east_m, FRAME.north_m])
                lines.append(f"{east:.4f} {north:.4f} {point[2]:.4f} {x:.2f} {y:.2f} {picture.name} {label}")
        out.write_text("\n".join(lines) + "\n")


def _timed(planned, random):
    """When each photo is taken, and the velocity then. The aircraft is slower at the ends of a line."""
    steps = np.diff(planned, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    ways = steps / np.maximum(lengths, 1e-6)[:, None]
    straight = np.concatenate([[False], (ways[1:] * ways[:-1]).sum(axis=1) > 0.95, [False]])
    on_line = straight[1:] | straight[:-1]
    times_s = np.concatenate([[0], np.cumsum(lengths / SPEED_M_S + _TURN_S * ~on_line)])
    ahead, behind = np.vstack([ways, ways[-1:]]), np.vstack([ways[:1], ways])
    way = np.where(np.append(on_line, False)[:, None], ahead, behind)
    speeds = SPEED_M_S * np.where(straight, random.normal(1, 0.03, len(way)), random.uniform(0.5, 1, len(way)))
    return times_s, way * speeds[:, None] + random.normal(0, 0.1, way.shape)


def _drift(times_s, random):
    wander = gaussian_filter1d(random.standard_normal((20_000, 3)), 20, axis=0)
    wander *= DRIFT_M / np.sqrt(np.mean((wander[60:] - wander[:-60]) ** 2, axis=0))
    return np.column_stack([np.interp(times_s + 100, np.arange(len(wander)), axis) for axis in wander.T])
