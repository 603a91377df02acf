"""Surveyed points against a map: which marks and points are wrong, how the map must move, and what error is left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from processing.arrays import Array
from processing.poses.camera import Similarity
from processing.poses.marking import Meeting, meet
from processing.poses.picture import Picture

LEAST_CONTROL = 3
SURVEYED_SIGMA_M = 0.005
_LEAST_WRONG_PX, _WRONG_MEDIANS = 3.0, 7.0
_WRONG_SIGMAS = 8.0
_BEND = 0.001
"""A map without control may be out by this share of its width, which shows no point to be wrong."""
_SUSPECTS = 4
_TILT_RAD, _GPS_STRETCH = 0.05, 0.05


@dataclass(frozen=True, eq=False)
class Point:
    label: str
    place: Array
    """As surveyed, in the site. Its height may be NaN."""
    sigmas_m: Array
    check: bool
    marks: Mapping[int, Array]
    """By photo, as fractions of its size."""
    found: Array = field(default_factory=lambda: np.full(3, np.nan))
    """Where its marks put it."""


@dataclass(frozen=True)
class Wrong:
    name: str
    photo: str | None
    """None if it is the point itself."""
    reason: str


@dataclass(frozen=True, eq=False)
class Examined:
    points: list[Point]
    """Those that could be found, with only their good marks."""
    wrong: list[Wrong]
    unfound: list[str]
    mark_sigma_px: float

    @property
    def control(self) -> list[Point]:
        return [point for point in self.points if not point.check]

    def on(self, pictures: Mapping[int, Picture]) -> "Examined":
        """The same marks, in pictures that have moved."""
        met = ((point, _meet(point, pictures).point) for point in self.points)
        return replace(self, points=[replace(point, found=at) for point, at in met if at is not None])


def examine(points: Sequence[Point], pictures: Mapping[int, Picture]) -> Examined:
    """Find each point from its marks, and leave out the marks that disagree."""
    meetings = [_meet(point, pictures) for point in points]
    misses = [miss for each in meetings if each.point is not None for miss in each.misses_px[each.agreeing]]
    usual_px = float(np.median(misses)) if misses else 0.0
    found, wrong, unfound = [], [], []
    for point, meeting in zip(points, meetings, strict=True):
        marks = point.marks
        while meeting.point is not None and len(point.marks) > 2:
            misses_px = np.nan_to_num(meeting.misses_px, nan=np.inf)
            if meeting.agreeing.all() and misses_px.max() < max(_LEAST_WRONG_PX, _WRONG_MEDIANS * usual_px):
                break
            worst = list(point.marks)[misses_px.argmax()]
            point = replace(point, marks={photo: at for photo, at in point.marks.items() if photo != worst})
            meeting = _meet(point, pictures)
        if meeting.point is None:
            unfound.append(point.label)
            if not meeting.agreeing.any() and len(marks) > 1:
                wrong.append(Wrong(point.label, None, "its marks do not agree on one spot"))
            continue
        found.append(replace(point, found=meeting.point))
        for photo in sorted(marks.keys() - point.marks.keys()):
            picture = pictures[photo]
            off_px = np.linalg.norm(picture.project(meeting.point) - marks[photo] * picture.camera.size)
            where = f"it is {off_px:,.0f} px from" if np.isfinite(off_px) else "that photo does not show"
            wrong.append(Wrong(point.label, picture.name, f"{where} where the point's other marks put it"))
    return Examined(found, wrong, unfound, max(0.5, usual_px))


def without_wrong_places(examined: Examined, by_gps: bool) -> Examined:
    """Leave out each control point that the others, among whom there is agreement, put somewhere else."""
    while len(control := examined.control) > LEAST_CONTROL:
        misses_m = np.nan_to_num(_misses_m(control, fit_control(control, by_gps)))
        suspects = [control[i] for i in np.argsort(-np.linalg.norm(misses_m, axis=1))[:_SUSPECTS]]
        (sigmas, off_m), worst = max(
            ((_standing(each, control, by_gps), each) for each in suspects), key=lambda s: s[0]
        )
        if sigmas < _WRONG_SIGMAS:
            break
        reason = f"its coordinates are {off_m:,.2f} m from where the other control points put its marks"
        points = [point for point in examined.points if point is not worst]
        examined = replace(examined, points=points, wrong=[*examined.wrong, Wrong(worst.label, None, reason)])
    return examined


def fit_control(control: Sequence[Point], by_gps: bool) -> Similarity:
    """Takes a roughly level map onto the points. What they leave open, such as the tilt about a line, stays."""
    found, places = np.array([point.found for point in control]), np.array([point.place for point in control])
    middle, target = found.mean(axis=0), np.nan_to_num(places - found).mean(axis=0) + found.mean(axis=0)
    source, wanted = (found - middle)[:, :2] @ (1, 1j), (places - target)[:, :2] @ (1, 1j)
    turn = 1 if by_gps else np.vdot(source, wanted) / np.vdot(source, source)
    sigmas_m = np.maximum([point.sigmas_m for point in control], _BEND * np.abs(wanted).max())
    firmness = np.array([1 / _TILT_RAD] * 2 + [by_gps / _GPS_STRETCH] * 2 + [1e-6] * 3)

    def similarity(unknowns: Array) -> Similarity:
        scale, rotation = np.exp(unknowns[3]), Rotation.from_euler("xyz", unknowns[:3]).as_matrix()
        return Similarity(scale, rotation, target + unknowns[4:] - scale * rotation @ middle)

    def misfits(unknowns: Array) -> Array:
        return np.append(np.nan_to_num(_misses_m(control, similarity(unknowns)) / sigmas_m), firmness * unknowns)

    return similarity(least_squares(misfits, [0, 0, np.angle(turn), np.log(abs(turn) + 1e-12), 0, 0, 0], method="lm").x)


def scatter_m(control: Sequence[Point], by: Similarity | None = None) -> Array:
    """How far the points really are out, along each axis, allowing for what a similarity takes up."""
    misses_m = _misses_m(control, by or Similarity(1, np.eye(3), np.zeros(3)))
    heights = misses_m[np.isfinite(misses_m[:, 2]), 2]
    across = np.sqrt((misses_m[:, :2] ** 2).sum() / max(1, 2 * len(control) - 4))
    return np.array([across, across, np.sqrt(heights @ heights / max(1, len(heights) - 3))])


def _meet(point: Point, pictures: Mapping[int, Picture]) -> Meeting:
    return meet([(pictures[photo], at * pictures[photo].camera.size) for photo, at in point.marks.items()])


def _misses_m(points: Sequence[Point], by: Similarity) -> Array:
    return by.points(np.array([point.found for point in points])) - np.array([point.place for point in points])


def _standing(point: Point, control: Sequence[Point], by_gps: bool) -> tuple[float, float]:
    """How far it is from where the others put it: in standard deviations, and in metres."""
    others = [other for other in control if other is not point]
    by = fit_control(others, by_gps)
    miss_m = np.nan_to_num(_misses_m([point], by)[0])
    width_m = np.ptp([other.place[:2] for other in control], axis=0).max()
    sigmas_m = np.max([scatter_m(others, by), point.sigmas_m, np.full(3, _BEND * width_m)], axis=0)
    return float(np.linalg.norm(miss_m / sigmas_m)), float(np.linalg.norm(miss_m))
