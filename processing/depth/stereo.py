"""Dense matching of two photos.

What is stored is which pixel matches which, not depth. So the result outlives every later change of pose or lens:
`triangulation.py` turns it into points with whatever is believed at the time.
"""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array, kernel
from processing.depth.semiglobal import semi_global
from processing.files import whole_file
from processing.photos.contrast import even_contrast
from processing.photos.pixels import read_pixels
from processing.poses.camera import Camera, Pose

STEREO_SIDE_PX = 1000
_STEP_PX, _MAP_STEP_PX = 2, 8
_MAX_DISPARITIES = 320
MAX_TANGENT = 1.2
"""Only a fisheye sees further from its axis, and its rectified rim would be most of the work."""
FULL_SCALE = 65535
_PARALLEL_COSINE = 0.77
"""Of 40 degrees, so that an oblique photo is never paired with one that looks down."""


@dataclass(frozen=True, eq=False)
class View:
    photo: Path
    camera: Camera
    pose: Pose


def match_densely(first: View, second: View, ties: Array, out: Path) -> None:
    """Write rows of four 16-bit numbers: the pixel in each photo, as a fraction of its size.

    The first number is odd for a sharp match and even for a rough one. `ties` bound the search.
    """
    with whole_file(out) as stream:
        np.save(stream, _correspondences(first, second, ties))


def read_matches(path: Path, every: int) -> list[Array]:
    """For each of the two photos, where the matches lie as a fraction of its size."""
    return np.hsplit(np.load(path)[::every] / FULL_SCALE, 2)


def can_rectify(first: Pose, second: Pose) -> bool:
    """Not after a step along the view, nor with views that point far apart."""
    baseline = second.centre - first.centre
    sideways = abs(baseline @ first.rotation[2]) < 0.7 * np.linalg.norm(baseline)
    return bool(sideways and first.rotation[2] @ second.rotation[2] > _PARALLEL_COSINE)


def _correspondences(first: View, second: View, ties: Array) -> Array:
    baseline = second.pose.centre - first.pose.centre
    across = baseline / np.linalg.norm(baseline)
    down = np.cross(first.pose.rotation[2] + second.pose.rotation[2], across)
    down /= np.linalg.norm(down)
    rectified_from_site = np.array([across, down, np.cross(across, down)])
    focal = first.camera.focal_px * min(1, STEREO_SIDE_PX / first.camera.size.max())
    depths = (ties - first.pose.centre) @ rectified_from_site[2]
    of_ties = focal * np.linalg.norm(baseline) / depths[depths > 0]
    least, count = _disparities(of_ties)

    (low_1, high_1), (low_2, high_2) = (focal * _extent(view, rectified_from_site) for view in (first, second))
    low = np.maximum(low_1, low_2 + np.array([least, 0])) - [count, 0]
    width, height = (np.minimum(high_1, high_2 + np.array([least + count, 0])) - low).astype(int)
    if width < count + 32 or height < 32:
        return np.zeros((0, 4), np.uint16)
    left, map_1 = _rectify(first, rectified_from_site, focal, low, (height, width))
    right, map_2 = _rectify(second, rectified_from_site, focal, low - [least, 0], (height, width))
    disparity, sharp = _match(left, right, count, 1.1 * np.quantile(of_ties, 0.9) - least)
    # Rough matches are for what stands on the ground. Below the lowest ties they are nearly always false.
    kept = sharp | (disparity > np.quantile(of_ties, 0.02) - least)
    return _as_matches(np.where(kept, disparity, np.float32(np.nan)), sharp, map_1, map_2)


@kernel
def _as_matches(disparities: Array, sharp: Array, map_1: Array, map_2: Array) -> Array:
    matches, count = np.empty((disparities.size, 4), np.uint16), 0
    for row, column in np.ndindex(disparities.shape):
        y, x = row * _STEP_PX, column * _STEP_PX
        shifted = x - disparities[row, column]
        if not 0 <= shifted < map_2.shape[1] - 1:
            continue
        whole, inside = int(shifted), True
        for axis in range(2):
            own, before = map_1[y, x, axis], map_2[y, whole, axis]
            other = before + (shifted - whole) * (map_2[y, whole + 1, axis] - before)
            inside &= 0.005 < own < 0.995 and 0.005 < other < 0.995
            matches[count, axis], matches[count, 2 + axis] = own * FULL_SCALE + 0.5, other * FULL_SCALE + 0.5
        matches[count, 0] = matches[count, 0] & 0xFFFE | sharp[row, column]
        count += inside
    return matches[:count]


def _disparities(of_ties: Array) -> tuple[float, int]:
    """The least disparity to try and how many. Ties miss the tops of trees, so look well above them."""
    low, usual, high = np.quantile(of_ties, [0.01, 0.5, 0.99])
    least = max(0.93 * low - 4, usual - _MAX_DISPARITIES / 3)
    return least, min(_MAX_DISPARITIES, 64 * math.ceil((max(1.1 * high, 1.7 * usual) + 4 - least) / 64))


def _match(left: Array, right: Array, count: int, near_ground: float) -> tuple[Array, Array]:
    """Disparities at every second pixel, or NaN; and which of them were found at full size.

    Leaves look different from each side but whole branches do not, so passes at a half and a quarter of the size find
    the trees. The pass at full size then need only search the heights at which most things stand.
    """
    halves = cv2.pyrDown(left), cv2.pyrDown(right)
    quarters = cv2.pyrDown(halves[0]), cv2.pyrDown(halves[1])
    coarse = 2 * semi_global(*halves, count // 2, step=2, lead=0.03, speckle_nodes=15)
    coarsest = 4 * semi_global(*quarters, count // 4, step=1, lead=0.03, speckle_nodes=40)
    found = coarse[np.isfinite(coarse)]
    most = max(near_ground, np.quantile(found, 0.9) + 8 if len(found) else 0)
    fine_count = int(np.clip(32 * math.ceil(most / 32), 32, count))
    spare = count - fine_count
    fine = semi_global(left[:, spare:], right[:, spare:], fine_count, _STEP_PX, lead=0.09, speckle_nodes=20)
    fine = np.pad(fine, ((0, 0), (spare // _STEP_PX, 0)), constant_values=np.nan)
    coarse, coarsest = (
        each.repeat(2, axis=0).repeat(2, axis=1)[: len(fine), : fine.shape[1]] for each in (coarse, coarsest)
    )
    sharp = np.isfinite(fine) & ~(np.abs(fine - coarse) > 4)
    return np.where(sharp, fine, np.where(np.isfinite(coarse), coarse, coarsest)), sharp


def _extent(view: View, rectified_from_site: Array) -> Array:
    rays = view.camera.outline_rays @ view.pose.rotation @ rectified_from_site.T
    tangents = (rays[:, :2] / np.maximum(rays[:, 2:], 1e-3)).clip(-MAX_TANGENT, MAX_TANGENT)
    return np.array([tangents.min(axis=0), tangents.max(axis=0)])


def _rectify(
    view: View, rectified_from_site: Array, focal: float, low: Array, shape: tuple[int, int]
) -> tuple[Array, Array]:
    """The rectified image, and where each of its pixels lies in the photo, as a fraction of the photo's size."""
    camera, grey = view.camera, even_contrast(read_pixels(view.photo, STEREO_SIDE_PX, "L"))
    # The map is smooth, so it is worked out on a lattice with a border, and enlarged.
    first = low - (_MAP_STEP_PX + 1) / 2
    rays_from_nodes = np.array([[_MAP_STEP_PX, 0, first[0]], [0, _MAP_STEP_PX, first[1]], [0, 0, focal]])
    nodes = np.insert(np.mgrid[: shape[1] // _MAP_STEP_PX + 3, : shape[0] // _MAP_STEP_PX + 3].T, 2, 1, axis=-1)
    lattice = camera.project(nodes @ (view.pose.rotation @ rectified_from_site.T @ rays_from_nodes).T) / camera.size
    fractions = cv2.patchNaNs(cv2.resize(lattice.astype(np.float32), None, fx=_MAP_STEP_PX, fy=_MAP_STEP_PX), -1)
    fractions = fractions[_MAP_STEP_PX : _MAP_STEP_PX + shape[0], _MAP_STEP_PX : _MAP_STEP_PX + shape[1]]
    pixels = cv2.transform(fractions, np.array([[grey.shape[1], 0, -0.5], [0, grey.shape[0], -0.5]]))
    return cv2.remap(grey, pixels, None, cv2.INTER_LINEAR, borderValue=128), fractions


def spacing_m(view: View, point: Array) -> float:
    """How far apart a photo's dense matches lie near a point."""
    focal = view.camera.focal_px * min(1, STEREO_SIDE_PX / view.camera.size.max())
    return float(_STEP_PX * view.pose.to_camera(point)[2] / focal)
