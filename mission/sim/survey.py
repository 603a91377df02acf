"""A simulated survey in straight lines: the true poses, and the tags that an ordinary GPS and gimbal would give."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from mission.sim.camera import photograph, real_lens, save_photo
from mission.sim.world import World
from processing.arrays import Array
from processing.geo.attitude import camera_from_site
from processing.geo.frame import SiteFrame
from processing.photos.tags import Tags
from processing.poses.camera import Camera, Pose

_START_S = 1_780_000_000
_INTERVAL_S = 2.5
_GPS_MEMORY = 0.9


def survey_camera(width: int, fisheye: bool = False) -> Camera:
    return real_lens(width, width * 3 // 4, (0.45 if fisheye else 0.7) * width, fisheye)


@dataclass(frozen=True, eq=False)
class Capture:
    name: str
    pose: Pose
    """The truth, in the world's frame, which is `Survey.frame`."""
    tags: Tags
    gain: float


@dataclass(frozen=True)
class Survey:
    world: World = field(default_factory=World)
    camera: Camera = field(default_factory=lambda: survey_camera(640))
    lines: int = 3
    per_line: int = 4
    height_m: float = 50.0
    step_m: float = 14.0
    spacing_m: float = 24.0
    frame: SiteFrame = field(default_factory=lambda: SiteFrame.around(47.3, 8.2))
    gps_sigma_m: float = 0.5

    def captures(self) -> Iterator[Capture]:
        random = np.random.default_rng([self.world.seed, 4])
        drift = random.standard_normal(3)
        for number in range(self.lines * self.per_line):
            line, along = divmod(number, self.per_line)
            north = (along - (self.per_line - 1) / 2) * self.step_m * (-1) ** line
            planned = [(line - (self.lines - 1) / 2) * self.spacing_m, north, self.world.base_m + self.height_m]
            centre, angles = planned + random.normal(0, 0.5, 3), random.normal([180 * (line % 2), 0, 0], 2)
            drift = _GPS_MEMORY * drift + (1 - _GPS_MEMORY**2) ** 0.5 * random.standard_normal(3)
            fix = centre + self.gps_sigma_m * drift
            (lon, lat), (yaw, pitch, roll) = (
                self.frame.lon_lat(fix).tolist(),
                (angles + random.normal(0, 0.5, 3)).tolist(),
            )
            tags = Tags(
                self.camera.width,
                self.camera.height,
                camera="Overflight Simulator",
                taken_s=_START_S + _INTERVAL_S * number,
                focal_ratio=self.camera.focal_px / self.camera.width,
                fisheye=self.camera.fisheye,
                lat=lat,
                lon=lon,
                alt_m=float(fix[2]),
                above_launch_m=self.height_m,
                attitude_deg=((yaw - self.frame.true_north_deg()) % 360, pitch, roll),
            )
            yield Capture(
                f"SIM_{number + 1:04}.JPG", Pose(camera_from_site(*angles), centre), tags, random.uniform(0.8, 1.2)
            )

    def pixels(self, capture: Capture) -> Array:
        random = np.random.default_rng([self.world.seed, *capture.name.encode()])
        return photograph(self.world, self.camera, capture.pose, random, capture.gain)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for capture in self.captures():
            save_photo(folder / capture.name, self.pixels(capture), capture.tags)
