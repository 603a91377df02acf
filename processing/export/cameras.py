"""cameras.csv: where each solved photo was taken, with angles as `processing.geo.attitude` defines them."""

import csv
from collections.abc import Mapping
from pathlib import Path

from processing.geo.attitude import angles_deg
from processing.geo.frame import SiteFrame
from processing.poses.camera import Pose


def write_cameras(frame: SiteFrame, poses: Mapping[str, Pose], out: Path) -> None:
    true_north_deg = frame.true_north_deg()
    with out.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(["name", "lat", "lon", "alt", "yaw", "pitch", "roll"])
        for name, pose in poses.items():
            lon, lat = frame.lon_lat(pose.centre)
            yaw, pitch, roll = angles_deg(pose.rotation)
            angles = (f"{angle:.3f}" for angle in ((yaw - true_north_deg) % 360, pitch, roll))
            # A spreadsheet would run such a name as a formula; with ./ it is text, and still the same file.
            text = f"./{name}" if name.lstrip()[:1] in "=+-@" else name
            writer.writerow([text, f"{lat:.9f}", f"{lon:.9f}", f"{pose.centre[2]:.3f}", *angles])
