"""Finding a first pose for a photo in a piece that it is matched to."""

import math

import cv2
import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.poses.adjustment import torn_links
from processing.poses.altitudes import FLIGHT_GAP_S
from processing.poses.camera import Pose
from processing.poses.placement import Hint, Placement
from processing.poses.reconstruction import Piece, Reconstruction, Shot
from processing.poses.tracks import chain, triangulate
from processing.poses.two_view import TwoView, relative_pose

_RESECTION_PX = 5.0
_FIRM_RESECTION = 40
_LEAST_RESECTION = 12
_FIRM_MATCHES = 60
_LINKS_SINGLY = 4


def locate(reconstruction: Reconstruction, shot: Shot, piece: Piece) -> tuple[Pose, Array] | None:
    """A pose for `shot` in the frame of `piece`, and some of the points that it sees there."""
    links = [(other, rows) for other, rows in reconstruction.links(shot) if other.piece is piece]
    known = _known_points(reconstruction, [other for other, _ in links[:8]], piece)
    candidates = _candidates(shot, links[:8], known)
    if candidates and _fits_tags(shot, links[0][0], *candidates[0]):
        return candidates[0]
    if sum(len(rows) for _, rows in links) < _FIRM_MATCHES:
        return next((found for found in candidates if _fits_tags(shot, links[0][0], *found)), None)
    # Either its tags are wrong, or the ground repeats and some links are false. One link alone may tell which.
    singly = (found for link in links[:_LINKS_SINGLY] for found in _candidates(shot, [link], known))
    return next((found for found in singly if _fits_tags(shot, links[0][0], *found)), next(iter(candidates), None))


def false_links(reconstruction: Reconstruction, shot: Shot) -> list[Shot]:
    """Where ground repeats, as roofs and panels do, two photos match on places that are far apart.

    Poses that both fit their GPS cannot have drifted by so much.
    """
    found = []
    if shot.piece and (placement := shot.piece.placement):
        torn = torn_links(reconstruction, shot)
        for other, rows in (link for link in reconstruction.links(shot) if link[0] in torn):
            leeway_m, sample = _leeway_m(placement, min(shot.depth, other.depth)), rows[:: len(rows) // 15]
            apart = shot.on_ground(shot.rays(sample[:, 0])) - other.on_ground(other.rays(sample[:, 1]))
            off_tags_m = sum(
                math.inf if end.hint.xy is None else math.dist(end.pose.centre[:2], end.hint.xy)
                for end in (shot, other)
            )
            if off_tags_m < leeway_m < np.median(np.hypot(*apart.T[:2])):
                found.append(other)
    return found


def _candidates(shot: Shot, links: list[tuple[Shot, Array]], known: dict[Shot, Array]) -> list[tuple[Pose, Array]]:
    point_of_feature = np.full((len(shot.features.pixels), 3), np.nan)
    for other, rows in reversed(links):
        points = known[other][rows[:, 1]]
        found = np.isfinite(points[:, 0])
        point_of_feature[rows[found, 0]] = points[found]
    resected = _resect(shot, point_of_feature)
    if resected and len(resected[1]) >= _FIRM_RESECTION:
        return [resected]
    # With little overlap no point is seen three times, but one pair still gives all except the scale.
    hinged = (_hinge(shot, other, rows, known[other]) for other, rows in links[:2])
    return [candidate for candidate in (*hinged, resected) if candidate]


def two_view(first: Shot, second: Shot, rows: Array) -> TwoView | None:
    """`rows` are matches of (first's feature, second's)."""
    if first.piece and first.piece.placement:
        up = first.pose.rotation[:, 2]
    else:
        up = first.hint.rotation[:, 2] if first.hint.rotation is not None else np.array([0.0, 0, -1])
    return relative_pose(first.rays(rows[:, 0]), second.rays(rows[:, 1]), first.camera.focal_px, up)


def depth_ratio(shot: Shot, points: Array) -> float:
    """How many times further off `shot` has its ground than these points, given in its camera's frame."""
    ground = shot.pose.to_camera(shot.ground)
    ground_ranges, ranges = np.linalg.norm(ground, axis=1), np.linalg.norm(points, axis=1)
    apart, nearest = KDTree(ground / ground_ranges[:, None]).query(points / ranges[:, None])
    close = apart <= np.median(apart)
    return float(np.median((ground[nearest, 2] / points[:, 2])[close]))


def _known_points(reconstruction: Reconstruction, shots: list[Shot], piece: Piece) -> dict[Shot, Array]:
    """Per photo, the point of each feature, or NaN."""
    tracks = triangulate(chain(reconstruction, shots + reconstruction.around(shots, piece, 8)), 4)
    known = {}
    for view, shot in enumerate(shots):
        rows = tracks.views == view
        known[shot] = np.full((len(shot.features.pixels), 3), np.nan)
        known[shot][tracks.features[rows]] = tracks.points[tracks.point_of[rows]]
    return known


def _resect(shot: Shot, point_of_feature: Array) -> tuple[Pose, Array] | None:
    features = np.flatnonzero(np.isfinite(point_of_feature[:, 0]))
    rays = shot.rays(features)
    ahead = rays[:, 2] > 0.2
    points, flat = point_of_feature[features[ahead]], rays[ahead, :2] / rays[ahead, 2:]
    if len(points) < _LEAST_RESECTION:
        return None
    middle, tolerance = points.mean(axis=0), _RESECTION_PX / shot.camera.focal_px
    settings = cv2.UsacParams()
    settings.threshold, settings.confidence, settings.maxIterations = tolerance, 0.999, 500
    try:
        found, _, turn, shift, inliers = cv2.solvePnPRansac(
            points - middle, flat, np.eye(3), np.zeros(4), params=settings
        )
    except cv2.error:  # Degenerate points.
        return None
    if not found or inliers is None or len(inliers) < max(_LEAST_RESECTION, len(points) / 4):
        return None
    rotation = cv2.Rodrigues(turn)[0]
    pose, points = Pose(rotation, middle - rotation.T @ shift.ravel()), points[inliers.ravel().astype(int)]
    return (pose, points) if (pose.to_camera(points)[:, 2] > 0).mean() > 0.9 else None


def _hinge(shot: Shot, other: Shot, rows: Array, known: Array) -> tuple[Pose, Array] | None:
    if (pair := two_view(other, shot, rows[:, ::-1])) is None or pair.parallax_deg < 2:
        return None
    ratios = other.pose.to_camera(known[rows[pair.rows, 1]])[:, 2] / pair.points[:, 2]
    scale = float(np.nanmedian(ratios)) if np.isfinite(ratios).sum() >= 3 else depth_ratio(other, pair.points)
    pose = Pose(pair.pose.rotation @ other.pose.rotation, other.pose.to_site(scale * pair.pose.centre))
    return pose, other.pose.to_site(scale * pair.points)


def _fits_tags(shot: Shot, beside: Shot, pose: Pose, points: Array) -> bool:
    """A few matches can be false, or fit a false pose. Believe them only if nothing speaks against the result."""
    if not beside.piece or not (placement := beside.piece.placement):
        return True
    if shot.hint.rotation is not None and pose.rotation[:, 2] @ shot.hint.rotation[:, 2] < np.cos(np.radians(25)):
        return False
    leeway_m = _leeway_m(placement, float(np.median(pose.to_camera(points)[:, 2])))
    if shot.hint.xy is not None and np.linalg.norm(pose.centre[:2] - shot.hint.xy) > leeway_m:
        return False
    # Ground may look alike at two scales, which would lift a low photo to the height of a high one.
    rise_m = _tagged_rise_m(beside.hint, shot.hint) if placement.heights_trusted else None
    return rise_m is None or bool(abs(pose.centre[2] - beside.pose.centre[2] - rise_m) < leeway_m)


def _tagged_rise_m(first: Hint, second: Hint) -> float | None:
    """Each flight's altitudes have an offset of their own."""
    one_flight = abs((first.taken_s or 0) - (second.taken_s or 0)) <= FLIGHT_GAP_S
    before, after = (first.z, second.z) if one_flight else (first.above_ground_m, second.above_ground_m)
    return None if before is None or after is None else after - before


def _leeway_m(placement: Placement, depth_m: float) -> float:
    return 5 * placement.horizontal_sigma_m + 0.3 * depth_m
