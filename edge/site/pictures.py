"""calibration.json: the solved photos that a set of products was made from."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from edge.site.folder import Site
from edge.site.store import Photo
from processing.poses.camera import Camera, Pose
from processing.poses.picture import Picture
from processing.poses.reconstruction import Shot
from processing.surface.exposure import Exposure

CALIBRATION = "calibration.json"
_KEPT_TIES = 200


def picture_of(site: Site, photo: Photo, shot: Shot, exposure: Exposure) -> Picture:
    camera = shot.camera.resized(photo.tags.width, photo.tags.height)
    return Picture(photo.id, photo.name, site.photos / photo.name, camera, shot.pose, shot.ground, exposure=exposure)


def write_pictures(pictures: Sequence[Picture], out: Path) -> None:
    rows = [
        {
            "id": picture.id,
            "name": picture.name,
            "camera": asdict(picture.camera),
            "rotation": picture.pose.rotation.tolist(),
            "centre": picture.pose.centre.tolist(),
            "travel": picture.travel.tolist(),
            "exposure": picture.exposure.terms.round(5).tolist(),
            "ties": picture.ties[:: len(picture.ties) // _KEPT_TIES + 1].round(3).tolist(),
        }
        for picture in pictures
    ]
    out.write_text(json.dumps({"photos": rows}, ensure_ascii=False) + "\n", encoding="utf-8")


def read_pictures(path: Path, photos: Path) -> list[Picture]:
    return [
        Picture(
            row["id"],
            row["name"],
            photos / row["name"],
            Camera(**row["camera"] | {"lens": tuple(row["camera"]["lens"])}),
            Pose(np.array(row["rotation"]), np.array(row["centre"])),
            np.array(row["ties"]),
            np.array(row["travel"]),
            Exposure(np.array(row["exposure"])),
        )
        for row in json.loads(path.read_text(encoding="utf-8"))["photos"]
    ]


def site_pictures(site: Site) -> list[Picture]:
    """Those of the products as they stand, so that they agree with the map on show. Empty until there are products."""
    try:
        return read_pictures(site.products / CALIBRATION, site.photos)
    except FileNotFoundError:
        return []
