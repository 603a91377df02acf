"""The simulated aircraft's camera and ground: the village, set down wherever a plan is to be flown."""

import io
import json
import math
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from scipy import ndimage

from mission.items import Command
from mission.plan import Plan
from mission.planning.equipment import SurveyCamera, find_camera
from mission.planning.terrain import Terrain
from mission.sim.aircraft.settings import Exposure, Settings
from mission.sim.camera import real_lens, save_photo
from mission.sim.village import Village
from processing.arrays import Array
from processing.export.cameras import write_cameras
from processing.geo.attitude import camera_from_site
from processing.geo.frame import SiteFrame
from processing.photos.tags import Tags
from processing.poses.camera import Camera, Pose

MOST_PIXELS = 2_000_000
_FOCAL_ERROR = 1.004
"""No lens is quite as long as its tag says."""
_GAINS = (0.88, 1.12)
_TRUTH_MARGIN_M = 100.0
_FLOWN_TO = (Command.WAYPOINT, Command.SPLINE, Command.LOITER_TURNS, Command.LOITER_TIME)


class Photographer:
    """Give `ground` to the aircraft's settings, and `expose` to its simulator. They may be called from two threads."""

    def __init__(self, plan: Plan, seed: int = 0, most_pixels: int = MOST_PIXELS) -> None:
        self._seed, self._poses = seed, dict[str, Pose]()
        near = plan.terrain.frame if plan.terrain else SiteFrame.around(*plan.home)
        subject = _subject(plan, near)
        middle = ((subject.min(axis=0) + subject.max(axis=0)) / 2).round()
        self._reach_m = math.ceil(np.abs(subject - middle).max()) + _TRUTH_MARGIN_M
        self.frame = SiteFrame(near.epsg, near.east_m + float(middle[0]), near.north_m + float(middle[1]))
        """The village's own, with its middle at 0, 0."""
        self._north_deg = self.frame.true_north_deg()
        self.village = Village(
            seed,
            Settings.alt_m if plan.home_alt_m is None else plan.home_alt_m,
            _without_edge(plan.terrain, middle) if plan.terrain else None,
            self.frame.xy(*plan.home),
        )
        self._nominal = _scaled(plan.camera or find_camera("simulator"), most_pixels)
        self.camera = real_lens(
            self._nominal.width, self._nominal.height, _FOCAL_ERROR * self._nominal.focal_px, self._nominal.fisheye
        )

    def ground(self, lat: float, lon: float) -> float:
        """Metres above sea level."""
        return float(self.village.height_m(self.frame.xy(lat, lon)))

    def expose(self, exposure: Exposure) -> bytes:
        """A JPEG of what the camera truly saw, tagged with where the aircraft believed it to be."""
        yaw, pitch, roll = exposure.attitude_deg
        centre = np.append(self.frame.xy(exposure.lat, exposure.lon), exposure.alt_m)
        self._poses[exposure.name] = pose = Pose(camera_from_site(yaw + self._north_deg, pitch, roll), centre)
        random = np.random.default_rng([self._seed, 20, exposure.index])
        pixels = self.village.photograph(self.camera, pose, random, random.uniform(*_GAINS))
        tags = Tags(
            self.camera.width,
            self.camera.height,
            camera="Overflight Simulator",
            taken_s=exposure.utc_s,
            focal_ratio=self._nominal.focal_px / max(self.camera.width, self.camera.height),
            fisheye=self.camera.fisheye,
            lat=exposure.reported_lat,
            lon=exposure.reported_lon,
            alt_m=exposure.reported_alt_m,
            above_launch_m=exposure.reported_height_m,
            attitude_deg=exposure.reported_attitude_deg,
        )
        jpeg = io.BytesIO()
        save_photo(jpeg, pixels, tags)
        return jpeg.getvalue()

    def save_truth(self, folder: Path) -> None:
        """The village, the lens, and the pose of each photo so far. Keep the folder apart from the photos."""
        self.village.save_truth(self.frame, folder, self._reach_m)
        write_cameras(self.frame, dict(self._poses), folder / "cameras.csv")
        (folder / "lens.json").write_text(json.dumps(asdict(self.camera)) + "\n", encoding="utf-8")


def _subject(plan: Plan, frame: SiteFrame) -> Array:
    """The corners of the plan's area; in another program's plan, its waypoints."""
    corners = [corner for region in plan.area for corner in region.outline]
    items = (item for sortie in plan.sorties for item in sortie if item.command in _FLOWN_TO)
    waypoints = [(item.lat, item.lon) for item in items if item.lat or item.lon]
    return frame.xy(*np.transpose(corners or waypoints or [plan.home]))


def _scaled(camera: SurveyCamera, most_pixels: int) -> Camera:
    scale = min(1.0, math.sqrt(most_pixels / camera.width_px / camera.height_px))
    width, height = int(scale * camera.width_px), int(scale * camera.height_px)
    return Camera.ideal(width, height, camera.focal_px * width / camera.width_px, camera.fisheye)


def _without_edge(terrain: Terrain, middle: Array) -> Callable[[Array], Array]:
    """Heights round `middle`. Voids, and all beyond the edge, take the nearest known height."""
    nearest = ndimage.distance_transform_edt(np.isnan(terrain.heights), return_distances=False, return_indices=True)
    filled, centres = replace(terrain, heights=terrain.heights[tuple(nearest)]), terrain.centres()
    low, high = centres[-1, 0], centres[0, -1]
    return lambda xy: filled.at((xy + middle).clip(low, high))
