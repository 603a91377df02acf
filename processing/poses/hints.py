"""From a photo's tags to what the solver starts with: a lens and a hint of the pose."""

from dataclasses import replace

import numpy as np

from processing.geo.attitude import camera_from_site
from processing.geo.frame import SiteFrame
from processing.photos.pixels import fitted_size
from processing.photos.tags import Tags
from processing.poses.camera import Camera
from processing.poses.features import FEATURE_SIDE_PX
from processing.poses.placement import Hint
from processing.poses.reconstruction import Lens

_USUAL_FOCAL_RATIO = 0.7
_USUAL_FISHEYE_FOCAL_RATIO = 0.45


def lens_for(tags: Tags, lenses: dict[str, Lens]) -> Lens:
    """Find a photo's lens in `lenses`, or add it.

    Photos that another program has saved get a lens of their own. A viewer may have turned them half round, which
    mirrors the principal point, and sharing one lens would then shift their whole line sideways.
    """
    width, height = fitted_size(tags.width, tags.height, FEATURE_SIDE_PX)
    body = f"{tags.camera}|{width}x{height}|" + (f"{tags.focal_ratio:.3f}|" if tags.focal_ratio else "")
    key = f"{body}|{tags.software}"
    sibling = next((lens for other, lens in lenses.items() if other.startswith(body) and lens.focal_known), None)
    if sibling and tags.focal_ratio is None:
        return sibling
    if key in lenses:
        return lenses[key]
    ratio = tags.focal_ratio or (_USUAL_FISHEYE_FOCAL_RATIO if tags.fisheye else _USUAL_FOCAL_RATIO)
    camera = Camera.ideal(width, height, ratio * max(width, height), tags.fisheye)
    if sibling:
        camera = replace(camera, lens=camera.lens[:3] + sibling.camera.lens[3:6] + camera.lens[6:])
    lenses[key] = Lens(camera, camera, focal_known=tags.focal_ratio is not None)
    return lenses[key]


def hint_from(tags: Tags, frame: SiteFrame | None) -> Hint:
    xy = rotation = None
    if frame and tags.lat is not None and tags.lon is not None:
        xy = frame.xy(tags.lat, tags.lon)
    if tags.attitude_deg:
        yaw, pitch, roll = tags.attitude_deg
        rotation = camera_from_site(yaw + (frame.true_north_deg() if frame else 0), pitch, roll)
    return Hint(
        xy=xy if xy is not None and np.isfinite(xy).all() else None,
        z=tags.alt_m,
        rotation=rotation,
        above_ground_m=tags.above_launch_m,
        taken_s=tags.taken_s,
        horizontal_sigma_m=tags.horizontal_sigma_m,
        vertical_sigma_m=tags.vertical_sigma_m,
    )
