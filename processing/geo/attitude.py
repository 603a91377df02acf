"""Camera attitude as yaw, pitch and roll.

The convention is that of geo.txt and Pix4D: the angles of an aircraft (about down, right and forward, in that order)
whose camera looks straight down with the top of the photo forward. So 0, 0, 0 is a nadir photo with north up, and a
pitch of 90 looks at the horizon. Camera axes are x right, y down the photo, z along the view.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from processing.arrays import Array

Angles = tuple[float, float, float]

_SITE_FROM_NED = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, -1]])
_BODY_FROM_CAMERA = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])


def camera_from_site(yaw_deg: float, pitch_deg: float, roll_deg: float) -> Array:
    ned_from_body = Rotation.from_euler("ZYX", [yaw_deg, pitch_deg, roll_deg], degrees=True).as_matrix()
    return (_SITE_FROM_NED @ ned_from_body @ _BODY_FROM_CAMERA).T


def angles_deg(rotation: Array) -> Angles:
    """Yaw (0 to 360), pitch and roll of a `camera_from_site` rotation."""
    return _angles(Rotation.from_matrix(_SITE_FROM_NED.T @ rotation.T @ _BODY_FROM_CAMERA.T))


def from_gimbal(yaw_deg: float, pitch_deg: float, roll_deg: float) -> Angles:
    """Convert a gimbal's angles, in which pitch -90 looks down and roll turns about the view."""
    gimbal = Rotation.from_euler("ZYX", [yaw_deg, pitch_deg, roll_deg], degrees=True)
    return _angles(gimbal * Rotation.from_euler("Y", 90, degrees=True))


def _angles(ned_from_body: Rotation) -> Angles:
    yaw, pitch, roll = ned_from_body.as_euler("ZYX", degrees=True, suppress_warnings=True)
    return float(yaw % 360), float(pitch), float(roll)
