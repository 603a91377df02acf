"""Where a photo's tags alone put it: shown, marked provisional, for the seconds until it is solved and drawn."""

import json
import math
from typing import Any

import numpy as np

from processing.geo.attitude import camera_from_site
from processing.geo.frame import WGS84
from processing.photos.tags import Tags
from processing.poses.camera import Pose
from processing.poses.hints import lens_for
from processing.poses.neighbours import footprint


def placeholder(tags: Tags, previous: Tags | None, height_m: float) -> dict[str, Any]:
    """The photo's lon, lat and corners, clockwise from its top left, on level ground `height_m` below."""
    if tags.lat is None or tags.lon is None:
        return {"lon": None, "lat": None, "corners": None}
    attitude = tags.attitude_deg or (0.0, 0.0, 0.0)
    if not tags.attitude_deg and previous and previous.lat is not None and previous.lon is not None:
        attitude = (WGS84.inv(previous.lon, previous.lat, tags.lon, tags.lat)[0], 0.0, 0.0)
    camera = lens_for(tags, {}).camera
    corners = footprint(camera, Pose(camera_from_site(*attitude), np.zeros(3)), height_m, camera.outline_rays[::2])
    places = [WGS84.fwd(tags.lon, tags.lat, math.degrees(math.atan2(x, y)), math.hypot(x, y))[:2] for x, y in corners]
    return {"lon": tags.lon, "lat": tags.lat, "corners": json.dumps(places)}
