"""How the picture moves from one frame of a video to another."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from processing.arrays import Array
from processing.photos.pixels import shrink
from processing.photos.sharpness import sharpness
from processing.video.reel import Frame

_JUDGED_PX, _FOLLOWED_PX = 1280, 480
_FEATURES, _LEAST_MATCHES = 400, 15
_ZOOM_WORTH, _SHEAR_WORTH = 0.8, 4.0
"""Against a shift of one frame. Circling something leaves it in the middle, but shears it."""
_CLIMBING = 0.25
"""A shift of less than this for each unit of zoom is a climb or a descent."""


@dataclass(frozen=True, eq=False)
class Move:
    earlier_from_later: Array
    """Affine, between pixels counted from the frame's middle in units of its long side."""
    shape: Array
    """The frame's width and height in those units."""

    def then(self, later: "Move") -> "Move":
        return Move(self.earlier_from_later @ later.earlier_from_later, later.shape)

    @property
    def shift(self) -> Array:
        return self.earlier_from_later[:2, 2]

    @property
    def turn_rad(self) -> float:
        (a, b), (c, d) = self.earlier_from_later[:2, :2]
        return math.atan2(c - b, a + d)

    @property
    def newness(self) -> float:
        """About the share of the later frame that is new. Turning on the spot shows nothing new."""
        zoom, shear = self._zoom_and_shear()
        return math.hypot(*self.shift / self.shape, _ZOOM_WORTH * zoom, _SHEAR_WORTH * shear)

    @property
    def travels(self) -> bool:
        zoom, shear = self._zoom_and_shear()
        return math.hypot(*self.shift, shear) >= _CLIMBING * abs(zoom)

    def _zoom_and_shear(self) -> tuple[float, float]:
        most, least = np.log(np.linalg.svd(self.earlier_from_later[:2, :2], compute_uv=False) + 1e-9)
        return (most + least) / 2, (most - least) / 2


class Glimpse:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        grey = shrink(cv2.cvtColor(frame.bgr, cv2.COLOR_BGR2GRAY), _JUDGED_PX)
        self.sharpness = sharpness(grey)
        small = shrink(grey, _FOLLOWED_PX)
        orb = cv2.ORB.create(_FEATURES, nlevels=3, edgeThreshold=16, fastThreshold=5)
        keypoints, self._descriptors = orb.detectAndCompute(small, None)
        size = np.array(small.shape[::-1])
        self._points = (np.reshape([point.pt for point in keypoints], (-1, 2)) + 0.5 - size / 2) / size.max()
        self._shape = size / size.max()

    @property
    def blank(self) -> bool:
        return len(self._points) < 2 * _LEAST_MATCHES

    def move_from(self, earlier: "Glimpse") -> Move | None:
        if self.blank or earlier.blank:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(self._descriptors, earlier._descriptors, 2)
        matches = np.array(
            [(best.queryIdx, best.trainIdx) for best, next in pairs if best.distance < 0.8 * next.distance]
        )
        if len(matches) < _LEAST_MATCHES:
            return None
        ends = self._points[matches[:, 0]], earlier._points[matches[:, 1]]
        matrix, fitting = cv2.estimateAffine2D(*ends, ransacReprojThreshold=4 / _FOLLOWED_PX)
        if matrix is None or fitting.sum() < _LEAST_MATCHES or not 0.25 < np.linalg.det(matrix[:, :2]) < 4:
            return None
        return Move(np.vstack([matrix, [0, 0, 1]]), self._shape)
