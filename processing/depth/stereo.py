"""Dense matching of two photos.

What is stored is which pixel matches which, not depth. So the result outlives every later change of pose or lens:
`triangulate` turns it into points with whatever is believed at the time.
"""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from processing.arrays import Array, kernel
from processing.files import whole_file
from processing.photos.contrast import even_contrast
from processing.photos.pixels import read_pixels
from processing.poses.camera import Camera, Pose
from processing.poses.lens import project, unproject

STEREO_SIDE_PX = 1000
_STEP_PX = 2
_MAX_DISPARITIES = 320
_MAX_TANGENT = 1.5
_BLOCK_PX = 5
_FULL_SCALE = 65535
_RAY_GAP_PX = 2.0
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
    return np.hsplit(np.load(path)[::every] / _FULL_SCALE, 2)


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
    rows, columns = np.nonzero(sharp | (disparity > np.quantile(of_ties, 0.02) - least))
    sharp = sharp[rows, columns]
    shifted, rows, columns = columns * _STEP_PX - disparity[rows, columns], rows * _STEP_PX, columns * _STEP_PX
    whole = np.floor(shifted).astype(int)
    part = (shifted - whole)[:, None].astype(np.float32)
    fractions = np.hstack([map_1[rows, columns], map_2[rows, whole] * (1 - part) + map_2[rows, whole + 1] * part])
    inside = ((fractions > 0.005) & (fractions < 0.995)).all(axis=1)
    matches = np.ascontiguousarray((fractions[inside] * _FULL_SCALE + 0.5).astype(np.uint16))
    matches[:, 0] = matches[:, 0] & 0xFFFE | sharp[inside]
    return matches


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
    coarse = 2 * _semi_global(*halves, count // 2, speckle_px=120, uniqueness=6)
    found = coarse[np.isfinite(coarse)]
    most = max(near_ground, np.quantile(found, 0.9) + 8 if len(found) else 0)
    fine_count = int(np.clip(16 * math.ceil(most / 16), 16, count))
    spare = count - fine_count
    fine = np.full(left.shape, np.nan, np.float32)
    fine[:, spare:] = _semi_global(left[:, spare:], right[:, spare:], fine_count, speckle_px=150, uniqueness=12)
    fine = fine[::_STEP_PX, ::_STEP_PX]
    sharp = np.isfinite(fine) & ~(np.abs(fine - coarse) > 4)

    coarsest = 4 * _semi_global(cv2.pyrDown(halves[0]), cv2.pyrDown(halves[1]), count // 4, speckle_px=80, uniqueness=6)
    coarsest = coarsest.repeat(2, axis=0).repeat(2, axis=1)[: len(coarse), : coarse.shape[1]]
    return np.where(sharp, fine, np.where(np.isfinite(coarse), coarse, coarsest)), sharp


def _semi_global(left: Array, right: Array, count: int, speckle_px: int, uniqueness: int) -> Array:
    matcher = cv2.StereoSGBM.create(
        numDisparities=count,
        blockSize=_BLOCK_PX,
        P1=16 * _BLOCK_PX**2,
        P2=96 * _BLOCK_PX**2,
        disp12MaxDiff=1,
        preFilterCap=63,
        uniquenessRatio=uniqueness,
        speckleWindowSize=speckle_px,
        speckleRange=1,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )
    disparity = matcher.compute(left, right) / np.float32(16)
    return np.where((disparity > 0.5) & (disparity < count - 1.5), disparity, np.nan)


def _extent(view: View, rectified_from_site: Array) -> Array:
    rays = view.camera.outline_rays @ view.pose.rotation @ rectified_from_site.T
    tangents = (rays[:, :2] / np.maximum(rays[:, 2:], 1e-3)).clip(-_MAX_TANGENT, _MAX_TANGENT)
    return np.array([tangents.min(axis=0), tangents.max(axis=0)])


def _rectify(
    view: View, rectified_from_site: Array, focal: float, low: Array, shape: tuple[int, int]
) -> tuple[Array, Array]:
    """The rectified image, and where each of its pixels lies in the photo, as a fraction of the photo's size."""
    camera, grey = view.camera, even_contrast(read_pixels(view.photo, STEREO_SIDE_PX, "L"))
    rays_from_pixels = np.array([[1, 0, low[0]], [0, 1, low[1]], [0, 0, focal]])
    matrix = view.pose.rotation @ rectified_from_site.T @ rays_from_pixels
    fractions = np.empty((*shape, 2), np.float32)
    _fill_map(camera.fisheye, np.array(camera.lens), camera.size, camera.min_cosine, matrix, fractions)
    pixels = cv2.transform(fractions, np.array([[grey.shape[1], 0, -0.5], [0, grey.shape[0], -0.5]]))
    return cv2.remap(grey, pixels, None, cv2.INTER_LINEAR, borderValue=128), fractions


@kernel
def _fill_map(fisheye: bool, lens: Array, size: Array, min_cosine: float, matrix: Array, fractions: Array) -> None:
    for row in range(fractions.shape[0]):
        for column in range(fractions.shape[1]):
            x = matrix[0, 0] * column + matrix[0, 1] * row + matrix[0, 2]
            y = matrix[1, 0] * column + matrix[1, 1] * row + matrix[1, 2]
            z = matrix[2, 0] * column + matrix[2, 1] * row + matrix[2, 2]
            u, v = -1e4, -1e4
            if z > 0 and z * z > min_cosine**2 * (x * x + y * y + z * z):
                u, v = project(fisheye, lens, x, y, z)
            fractions[row, column, 0], fractions[row, column, 1] = u / size[0], v / size[1]


def triangulate(first: View, second: View, matches: Path) -> tuple[Array, Array]:
    """The sharp and the rough site points of a stored dense match, under the views' present poses and lenses."""
    cameras = [
        (view.camera.fisheye, np.array(view.camera.lens), view.camera.size / _FULL_SCALE) for view in (first, second)
    ]
    second_to_first = first.pose.rotation @ second.pose.rotation.T
    baseline = first.pose.to_camera(second.pose.centre)
    rows = np.load(matches)
    sharp, rough = (
        first.pose.to_site(_intersect(rows[rows[:, 0] % 2 == odd], *cameras[0], *cameras[1], second_to_first, baseline))
        for odd in (1, 0)
    )
    return sharp.astype(np.float32), rough.astype(np.float32)


def spacing_m(view: View, point: Array) -> float:
    """How far apart a photo's dense matches lie near a point."""
    focal = view.camera.focal_px * min(1, STEREO_SIDE_PX / view.camera.size.max())
    return float(_STEP_PX * view.pose.to_camera(point)[2] / focal)


@kernel
def _intersect(
    matches: Array,
    fisheye_1: bool,
    lens_1: Array,
    scale_1: Array,
    fisheye_2: bool,
    lens_2: Array,
    scale_2: Array,
    turn: Array,
    baseline: Array,
) -> Array:
    points, count = np.empty((len(matches), 3)), 0
    for i in range(len(matches)):
        x, y, z = unproject(fisheye_1, lens_1, matches[i, 0] * scale_1[0], matches[i, 1] * scale_1[1])
        a, b, c = unproject(fisheye_2, lens_2, matches[i, 2] * scale_2[0], matches[i, 3] * scale_2[1])
        p = turn[0, 0] * a + turn[0, 1] * b + turn[0, 2] * c
        q = turn[1, 0] * a + turn[1, 1] * b + turn[1, 2] * c
        r = turn[2, 0] * a + turn[2, 1] * b + turn[2, 2] * c
        cosine = x * p + y * q + z * r
        along_1 = x * baseline[0] + y * baseline[1] + z * baseline[2]
        along_2 = p * baseline[0] + q * baseline[1] + r * baseline[2]
        range_1 = (along_1 - cosine * along_2) / (1 - cosine * cosine)
        range_2 = range_1 * cosine - along_2
        x, y, z = x * range_1, y * range_1, z * range_1
        p, q, r = baseline[0] + p * range_2, baseline[1] + q * range_2, baseline[2] + r * range_2
        if range_1 > 0 and (x - p) ** 2 + (y - q) ** 2 + (z - r) ** 2 < (2 * _RAY_GAP_PX * range_1 / lens_1[0]) ** 2:
            points[count, 0], points[count, 1], points[count, 2] = (x + p) / 2, (y + q) / 2, (z + r) / 2
            count += 1
    return points[:count]
