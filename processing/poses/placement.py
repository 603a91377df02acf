"""Putting a piece on the Earth: the similarity that best fits its GPS tags and what is known of the vertical.

Tags can lie, so each kind is weighed by how well it turns out to fit, and heights get an offset per flight.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from processing.arrays import Array
from processing.poses.altitudes import drift_m, jumps_in_flight, label_flights
from processing.poses.camera import Pose, Similarity

_UP = np.array([0.0, 0, 1])
_USUAL_SIGMAS_M = (1.5, 2.0)
_INDEPENDENT_FIXES = 12
"""GPS error wanders slowly, so many fixes are worth little more than this number of independent ones."""
_MIN_SPREAD_M = 2.0
_FALSE_M, _STALE_M = 30.0, 5.0
_FLYING_HEIGHTS_M = (1.0, 2500.0)
_BAD_HEIGHTS_M = 5.0
_BAD_TILT_RAD = np.radians(10)


@dataclass(frozen=True, eq=False)
class Hint:
    """What one photo's tags say, in the site frame."""

    xy: Array | None = None
    z: float | None = None
    rotation: Array | None = None
    above_ground_m: float | None = None
    taken_s: float | None = None
    horizontal_sigma_m: float | None = None
    vertical_sigma_m: float | None = None


@dataclass(frozen=True, eq=False)
class Placement:
    horizontal_sigma_m: float
    vertical_sigma_m: float | None
    """None if no photo has an altitude."""
    heights_trusted: bool
    height_offsets_m: dict[int, float]
    """Per photo with an altitude: how much higher its flight's tags read than those that set the datum."""
    set_aside_m: dict[int, float]
    """Photos whose position tag is wrong, and by how far."""
    jumps_in_flight: int
    tilt_sigma_deg: float
    tilt_against_tags_deg: float | None
    scale_sigma: float


def place(
    ids: Sequence[int], poses: Sequence[Pose], hints: Sequence[Hint], ground: Array
) -> tuple[Similarity, Placement] | None:
    """Fit a piece whose photos are given in the order taken, or return None if its tags cannot place it."""
    up, up_sigma, up_tagged = _vertical(poses, hints, ground)
    level = Rotation.align_vectors(_UP, up)[0].as_matrix()
    centres = np.array([pose.centre for pose in poses])
    middle = centres.mean(axis=0)
    levelled = (centres - middle) @ level.T
    ground_z = np.median((ground - middle) @ level[2])

    tagged = np.array([i for i, hint in enumerate(hints) if hint.xy is not None], int)
    targets = np.array([hints[i].xy for i in tagged]).reshape(-1, 2)
    reach = float(np.median(np.linalg.norm(ground[:: len(ground) // 50 + 1, None] - centres, axis=2).min(axis=1)))
    if (plan := _fit_plan(levelled[tagged, :2], targets, reach)) is None:
        return None
    turn, misses, good = plan
    heading = Rotation.from_rotvec(np.angle(turn) * _UP).as_matrix()
    rough = abs(turn) * levelled @ heading.T
    fit = _Fit(rough, tagged[good], targets[good], hints, up_sigma)

    scale, rotation = abs(turn) * np.exp(fit.log_scale), fit.rotation @ heading @ level
    height = fit.datum_m if fit.datum_m is not None else -scale * ground_z
    similarity = Similarity(scale, rotation, np.append(fit.shift, height) - scale * rotation @ middle)
    return similarity, Placement(
        horizontal_sigma_m=fit.horizontal_sigma,
        vertical_sigma_m=fit.vertical_sigma if len(fit.with_height) else None,
        heights_trusted=fit.trust_heights,
        height_offsets_m={ids[i]: float(offset) for i, offset in zip(fit.with_height, fit.offsets, strict=True)},
        set_aside_m={ids[i]: float(miss) for i, miss in zip(tagged[~good], misses[~good], strict=True)},
        jumps_in_flight=fit.jumps,
        tilt_sigma_deg=float(np.degrees(fit.tilt_sigma)),
        tilt_against_tags_deg=float(np.degrees(_angle(rotation @ up, _UP))) if up_tagged else None,
        scale_sigma=fit.scale_sigma,
    )


def stand_alone(poses: Sequence[Pose], hints: Sequence[Hint], ground: Array, height_m: float) -> Similarity:
    """For a piece that nothing places: its ground at 0 about the origin, and its cameras at a guessed height."""
    rotation = Rotation.align_vectors(_UP, _vertical(poses, hints, ground)[0])[0].as_matrix()
    middle = np.median(ground @ rotation.T, axis=0)
    ranges = [np.median(np.linalg.norm(ground - pose.centre, axis=1)) for pose in poses]
    above = np.median([(rotation @ pose.centre)[2] for pose in poses]) - middle[2]
    scale = height_m / max(float(above), 0.1 * float(np.median(ranges)))
    return Similarity(scale, rotation, -scale * middle)


def _unit(vector: Array) -> Array:
    return vector / (np.linalg.norm(vector) + 1e-12)


def _angle(first: Array, second: Array) -> Array:
    return np.arccos(np.clip(first @ second, -1, 1))


def _vertical(poses: Sequence[Pose], hints: Sequence[Hint], ground: Array) -> tuple[Array, float, bool]:
    """Up in the piece's own frame without help from GPS, its uncertainty, and whether attitude tags gave it."""
    normal, flatness = _ground_normal(ground, np.array([pose.centre for pose in poses]))
    pairs = zip(poses, hints, strict=True)
    ups = np.array([pose.rotation.T @ hint.rotation[:, 2] for pose, hint in pairs if hint.rotation is not None])
    if len(ups):
        up = _unit(np.median(ups, axis=0))
        scatter = float(np.median(_angle(ups, up)))
        if scatter < np.radians(15) and (_angle(up, normal) < np.radians(50) or flatness > 0.2):
            return up, max(np.radians(1.5), scatter), True
    # With no tags, ground is roughly level and a survey camera points roughly down.
    backs = np.array([-pose.rotation[2] for pose in poses])
    back = _unit(backs.mean(axis=0))
    wobble_deg, apart_deg = np.degrees([np.median(_angle(backs, back)), _angle(normal, back)])
    steady = wobble_deg < 4 and apart_deg < 20
    return (
        back if steady or (flatness > 0.2 and wobble_deg < 10) else normal,
        np.radians(4 if apart_deg < 6 else 10),
        False,
    )


def _ground_normal(ground: Array, centres: Array) -> tuple[Array, float]:
    """The normal of the plane that most points lie near, on the cameras' side, and thickness over width."""
    near = ground
    for _ in range(5):
        middle = near.mean(axis=0)
        variances, axes = np.linalg.eigh(np.cov(near.T))
        distances = np.abs((ground - middle) @ axes[:, 0])
        near = ground[distances <= np.quantile(distances, 0.7)]
    side = 1 if (centres.mean(axis=0) - middle) @ axes[:, 0] > 0 else -1
    return side * axes[:, 0], float(np.sqrt(abs(variances[0]) / (variances[1] + 1e-12)))


def _fit_plan(source_xy: Array, target_xy: Array, reach: float) -> tuple[complex, Array, Array] | None:
    """Scale and heading as one complex number, by least median; each tag's miss; and which tags are good."""
    source, target = source_xy @ [1, 1j], target_xy @ [1, 1j]
    # A receiver that has lost its fix repeats the last one.
    fresh = np.flatnonzero(np.diff(target, prepend=np.inf) != 0)
    if len(fresh) < 2:
        return None
    first, second = np.random.default_rng(0).choice(fresh, size=(2, 200))
    spans = target[first] - target[second]
    turns = spans / (source[first] - source[second] + 1e-12)
    heights = np.abs(turns) * reach
    possible = (np.abs(spans) > _MIN_SPREAD_M) & (heights > _FLYING_HEIGHTS_M[0]) & (heights < _FLYING_HEIGHTS_M[1])
    if not possible.any():
        return None
    anchors, turns = first[possible, None], turns[possible, None]
    all_misses = np.abs(turns * (source - source[anchors]) + target[anchors] - target)
    # With three tags this is the best two, whose miss is always zero, so count one more than half.
    usual = np.sort(all_misses[:, fresh], axis=1)[:, min(len(fresh) // 2 + 1, len(fresh) - 1)]
    misses = all_misses[usual.argmin()]
    limits = np.full(len(misses), _STALE_M)
    limits[fresh] = max(_FALSE_M, 6 * (usual.min() if len(fresh) > 3 else 0))
    good = misses < limits
    source, target = source - source[good].mean(), target - target[good].mean()
    turn = np.vdot(source[good], target[good]) / np.vdot(source[good], source[good])
    return complex(turn), np.abs(turn * source - target), good


class _Fit:
    """Refines the rotation and scale of roughly placed centres, estimating the tags' noise as it goes."""

    def __init__(self, centres: Array, tagged: Array, xy: Array, hints: Sequence[Hint], up_sigma: float) -> None:
        self.centres, self.tagged, self.xy, self.up_sigma = centres, tagged, xy, up_sigma
        self.with_height = np.array([i for i in tagged if hints[i].z is not None], int)
        self.z = np.array([hints[i].z for i in self.with_height], float)
        times_s = np.array([hints[i].taken_s for i in self.with_height], float)
        evidence = self.z - centres[self.with_height, 2], centres[self.with_height, :2], times_s
        self.flights = label_flights(*evidence, up_sigma) if len(self.z) else self.with_height
        self.expected = (
            float(np.median([hints[i].horizontal_sigma_m or _USUAL_SIGMAS_M[0] for i in tagged])),
            float(np.median([hints[i].vertical_sigma_m or _USUAL_SIGMAS_M[1] for i in tagged])),
        )
        self.horizontal_sigma, self.vertical_sigma = self.expected
        self.trust_heights = len(self.z) > 0
        self._solve()
        tilted = _angle(self.rotation[:, 2], _UP) > max(_BAD_TILT_RAD, 3 * up_sigma)
        if tilted or self.vertical_sigma > _BAD_HEIGHTS_M or drift_m(*evidence) > 3 * _BAD_HEIGHTS_M:
            self.trust_heights = False
            self.flights = np.zeros_like(self.flights)
            self._solve()

        self.jumps = jumps_in_flight(self.flights, times_s)
        placed = self._moved(self.solution)
        self.shift = (xy - placed[tagged, :2]).mean(axis=0)
        self.datum_m, self.offsets = None, np.zeros(0)
        if len(self.z):
            counts, misfits = np.bincount(self.flights), self.z - placed[self.with_height, 2]
            levels = np.array([np.median(misfits[self.flights == flight]) for flight in range(len(counts))])
            # The first flight of any size sets the datum, so that the map does not jump when a longer one follows.
            self.datum_m = float(levels[np.argmax(counts >= min(5, counts.max()))])
            self.offsets = levels[self.flights] - self.datum_m

    def _moved(self, unknowns: Array) -> Array:
        return np.exp(unknowns[3]) * Rotation.from_rotvec(unknowns[:3]).apply(self.centres)

    def _misfits(self, unknowns: Array) -> tuple[Array, Array]:
        placed = self._moved(unknowns)
        flat, tall = self.xy - placed[self.tagged, :2], self.z - placed[self.with_height, 2]
        levels = np.bincount(self.flights, tall) / np.bincount(self.flights)
        return (flat - flat.mean(axis=0)).ravel(), tall - levels[self.flights]

    def _weighted(self, unknowns: Array) -> Array:
        flat, tall = self._misfits(unknowns)
        worth = min(1, _INDEPENDENT_FIXES / len(self.tagged)) ** 0.5
        # Poor GPS fits a tilted piece better than a level one by chance alone, and must not be allowed to tilt it.
        up_sigma = self.up_sigma if self.trust_heights else 1e-3
        tall_weight = worth / self.vertical_sigma * self.trust_heights
        return np.concatenate([worth * flat / self.horizontal_sigma, tall_weight * tall, unknowns[:2] / up_sigma])

    def _solve(self) -> None:
        self.solution = np.zeros(4)
        for _ in range(3):
            result = least_squares(self._weighted, self.solution, method="lm", xtol=1e-6, ftol=1e-6)
            self.solution = result.x
            flat, tall = self._misfits(result.x)
            self.horizontal_sigma = _noise(flat, 4, self.expected[0])
            self.vertical_sigma = _noise(tall, 2 + len(set(self.flights)), self.expected[1])
        self.rotation, self.log_scale = Rotation.from_rotvec(result.x[:3]).as_matrix(), float(result.x[3])
        covariance = np.linalg.pinv(result.jac.T @ result.jac)
        self.tilt_sigma = np.sqrt(np.linalg.eigvalsh(covariance[:2, :2])[1]) if self.trust_heights else self.up_sigma
        self.scale_sigma = float(np.sqrt(covariance[3, 3]))


def _noise(misfits: Array, fitted: int, expected: float) -> float:
    """The misfits' standard deviation, drawn towards the expected one while they are few."""
    return float(np.sqrt((misfits @ misfits + 4 * expected**2) / (max(0, len(misfits) - fitted) + 4)))
