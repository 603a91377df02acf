"""Photographing the world through a real lens model, and saving JPEGs tagged as a drone's are."""

from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO
from xml.sax.saxutils import quoteattr

import cv2
import numpy as np
from PIL import Image
from PIL.ExifTags import IFD, Base

from mission.sim.world import World
from processing.arrays import Array
from processing.photos.tags import Tags
from processing.photos.writing import rational, set_place
from processing.poses.camera import Camera, Pose

SENSOR_NOISE = 1.5
_RAYS_ACROSS = 500
_SKY = (170, 200, 235)
_SENSOR_MM = 6.17
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:Camera="http://pix4d.com/camera/1.0/" {}/></rdf:RDF></x:xmpmeta>'
)


def real_lens(width: int, height: int, focal_px: float, fisheye: bool) -> Camera:
    """With the barrel distortion and off-centre lens of a small drone's camera."""
    distortion = (0.05, 0.01, 0, 0, 0) if fisheye else (-0.08, 0.03, 0, 0.0004, -0.0003)
    return Camera(width, height, (focal_px, 0.503 * width, 0.498 * height, *distortion), fisheye)


def vignette(rays: Array) -> Array:
    """The share of the light that the lens passes along unit rays in the camera's frame."""
    return 0.6 + 0.4 * rays[..., 2] ** 2


def photograph(world: World, camera: Camera, pose: Pose, random: np.random.Generator, gain: float = 1.0) -> Array:
    """RGB pixels, with a vignette and sensor noise. The ground is smooth, so few rays need be cast."""
    step = max(1, camera.width // _RAYS_ACROSS)
    columns, rows = ((np.arange(-1, side // step + 2) + 0.5) * step for side in (camera.width, camera.height))
    rays = camera.rays(np.stack(np.meshgrid(columns, rows), axis=-1))
    coarse = np.dstack([world.cast(pose.centre, rays @ pose.rotation), gain * vignette(rays)])
    fine = cv2.resize(coarse.astype(np.float32), None, fx=step, fy=step)[
        step : step + camera.height, step : step + camera.width
    ]
    sky = np.isnan(fine[..., 0])
    colour = world.colour(np.nan_to_num(fine[..., :2]))
    colour[sky] = _SKY
    return (
        (colour * fine[..., 2:] + SENSOR_NOISE * random.standard_normal(colour.shape, np.float32))
        .clip(0, 255)
        .astype(np.uint8)
    )


def save_photo(out: Path | BinaryIO, pixels: Array, tags: Tags) -> None:
    """Write what `read_tags` reads back. Whatever is None in `tags` is left out."""
    exif = Image.Exif()
    exif[Base.Make], _, exif[Base.Model] = tags.camera.partition(" ")
    photo = exif.get_ifd(IFD.Exif)
    if tags.taken_s is not None:
        taken = datetime.fromtimestamp(tags.taken_s, UTC)
        photo[Base.DateTimeOriginal], photo[Base.SubsecTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}", f"{taken:%f}"[:3]
    if tags.focal_ratio is not None:
        photo[Base.FocalLength] = rational(tags.focal_ratio * _SENSOR_MM)
        photo[Base.FocalPlaneXResolution], photo[Base.FocalPlaneResolutionUnit] = (
            rational(10 * max(tags.width, tags.height) / _SENSOR_MM),
            3,
        )
    if tags.lat is not None and tags.lon is not None:
        set_place(exif, tags.lat, tags.lon, tags.alt_m)
    properties = {
        "ModelType": "fisheye" if tags.fisheye else "perspective",
        "AboveGroundAltitude": tags.above_launch_m,
        **dict(zip(("Yaw", "Pitch", "Roll"), tags.attitude_deg or (), strict=False)),
    }
    attributes = " ".join(
        f"Camera:{name}={quoteattr(str(value))}" for name, value in properties.items() if value is not None
    )
    Image.fromarray(pixels).save(out, "JPEG", quality=92, exif=exif, xmp=_XMP.format(attributes).encode())
