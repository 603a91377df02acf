"""Points on the ground of the simulated survey, and where its photos truly show them."""

import json
import sqlite3
from contextlib import closing

import numpy as np

from processing.geo.frame import SiteFrame
from tests.surveys import CAPTURES, SURVEY

_MIDDLE = np.mean([capture.pose.centre[:2] for capture in CAPTURES], axis=0)
_PLACES = {"Gate": (-16, -13), "Well": (17, -12), "Mast": (15, 14), "Shed": (-14, 12), "Post": (1, 2)}
TARGETS = {
    label: np.append(_MIDDLE + xy, SURVEY.world.height_m(np.array([_MIDDLE + xy]))) for label, xy in _PLACES.items()
}
FAR_AWAY = SiteFrame.around(-33.9, 18.4)


def true_pixels(label):
    """By the photo's name."""
    pixels = {each.name: SURVEY.camera.project(each.pose.to_camera(TARGETS[label])) for each in CAPTURES}
    return {name: pixel.tolist() for name, pixel in pixels.items() if SURVEY.camera.contains(pixel)}


def typed(labels=TARGETS, off_m=(0, 0)):
    rows = [(label, *SURVEY.frame.lon_lat(TARGETS[label][:2] + off_m)[::-1], TARGETS[label][2]) for label in labels]
    return "\n".join("{} {:.8f} {:.8f} {:.3f}".format(*row) for row in rows)


def gcp_list(labels=TARGETS, frame=SURVEY.frame, moved=lambda at: at):
    """`moved` changes each place, which is a complex number."""
    lines = [f"EPSG:{frame.epsg}"]
    for label in labels:
        at = moved(complex(*TARGETS[label][:2])) + complex(frame.east_m, frame.north_m)
        place = f"{at.real:.3f} {at.imag:.3f} {TARGETS[label][2]:.3f}"
        lines += [f"{place} {x:.2f} {y:.2f} {name} {label}" for name, (x, y) in true_pixels(label).items()]
    return "\n".join(lines)


def change_report(site, **changes):
    (site.products / "report.json").write_text(json.dumps(site.read_report() | changes))


def unplace(site):
    """As if its photos had come without GPS."""
    with closing(sqlite3.connect(site.database)) as db, db:
        db.execute("UPDATE photos SET tags = json_set(tags, '$.lat', NULL, '$.lon', NULL)")
    change_report(site, placed="unplaced")
