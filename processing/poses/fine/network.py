"""A survey's photos and ties as one problem, in pixels of the whole photos."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from processing.arrays import Array
from processing.poses import bundle
from processing.poses.adjustment import lens_sigmas
from processing.poses.bundle_kernels import Sightings, State, errors_px
from processing.poses.camera import Camera, Pose, Similarity
from processing.poses.fine.beliefs import TagBeliefs, Tagged, extras_for, readouts_s
from processing.poses.fine.ties import Ties
from processing.poses.picture import Picture
from processing.poses.reconstruction import Lens, Reconstruction, Shot
from processing.poses.tracks import best_in_cells, chain, intersect_all, shuffled, triangulate

_LIVE_TIE_PX = 4.0
_FAR_OUT = 0.002
"""Of a photo's width."""
_INDEPENDENT_SIGHTINGS = 60
"""What no model holds biases neighbouring sightings alike, so all of a photo's are worth only so many."""
_LOSS_SIGMAS, _WRONG_SIGMAS = 2.0, 6.0
_NO_LOSS_PX = 1e4
_TILTED_COSINE, _LEAST_TILTED = 0.96, 5


@dataclass(frozen=True, eq=False)
class Anchors:
    """Control points. Their marks have been checked, so none is doubted here."""

    marks: Ties
    places: Array
    sigmas_m: Array


@dataclass(frozen=True, eq=False)
class Network:
    taken: Sequence[Picture]
    """As the live map has them, in the order taken."""
    lenses: Sequence[Lens]
    """As they are tagged, at the size of their largest photo. Pixels are counted at that size."""
    lens_of_view: Array
    tagged: Tagged
    state: State
    ties: Ties

    @classmethod
    def of(cls, reconstruction: Reconstruction, pictures: Mapping[Shot, Picture], by_gps: bool) -> "Network":
        shots = sorted(pictures, key=lambda shot: (shot.hint.taken_s or 0, shot.id))
        tracks = triangulate(chain(reconstruction, shots), _LIVE_TIE_PX)
        lenses = []
        for lens in tracks.lenses:
            size = max(
                (pictures[shot].camera.width, pictures[shot].camera.height) for shot in shots if shot.lens is lens
            )
            lenses.append(Lens(lens.tagged.resized(*size), lens.camera.resized(*size), lens.focal_known))
        lens_of_view = tracks.sightings().lens_of_view
        scales = np.array(
            [lenses[i].camera.size / shot.camera.size for i, shot in zip(lens_of_view, shots, strict=True)]
        )
        pixels, sigmas = tracks.pixels * scales[tracks.views], 0.4 * scales[tracks.views, 0]
        state = tracks.state()._replace(
            lenses=np.array([lens.camera.lens for lens in lenses], float),
            travels=np.zeros((len(shots), 3)),
            extras=extras_for(len(shots), len(lenses)),
        )
        ties = Ties(tracks.points, tracks.point_of, tracks.views, pixels, sigmas)
        return cls([pictures[shot] for shot in shots], lenses, lens_of_view, _believed(shots, by_gps), state, ties)

    @cached_property
    def cameras(self) -> list[Camera]:
        numbers = zip(self.lenses, self.state.lenses.tolist(), strict=True)
        return [replace(lens.camera, lens=tuple(each)) for lens, each in numbers]

    @cached_property
    def sizes(self) -> Array:
        return np.array([camera.size for camera in self.cameras])[self.lens_of_view]

    @cached_property
    def pictures(self) -> list[Picture]:
        """With their lens's camera, which is not of every photo's own size."""
        ties, state = self.ties, self.state
        sample = self.spread_over_photos(12, 1)
        grounds = np.split(
            ties.points[ties.point_of[sample]], np.searchsorted(ties.views[sample], range(1, len(self.taken)))
        )
        return [
            replace(
                picture,
                camera=self.cameras[self.lens_of_view[view]],
                pose=Pose(state.rotations[view], state.centres[view]),
                travel=state.travels[view],
                ties=grounds[view] if len(grounds[view]) else picture.ties,
            )
            for view, picture in enumerate(self.taken)
        ]

    @property
    def by_id(self) -> dict[int, Picture]:
        return {picture.id: picture for picture in self.pictures}

    @property
    def readouts_s(self) -> Array:
        return readouts_s(self.state)

    def errors_px(self, ties: Ties) -> Array:
        return errors_px(self.state._replace(points=ties.points), self._sightings(ties))

    def spread_over_photos(self, across: int, count: int) -> Array:
        """The sightings of the longest tracks in each cell of each photo, sorted by view."""
        ties = self.ties
        merit = ties.lengths[ties.point_of] + shuffled(ties.point_of)
        return best_in_cells(ties.views, ties.pixels / self.sizes[ties.views], across, count, merit)

    def thinned(self, across: int, count: int) -> "Network":
        chosen = np.isin(self.ties.point_of, self.ties.point_of[self.spread_over_photos(across, count)])
        return replace(self, ties=self.ties.only(chosen))

    def intersected(self, ties: Ties) -> Ties:
        """With the points where the present poses put them, less the sightings that are far out."""
        origins, rays = np.empty((2, len(ties.views), 3))
        order = np.argsort(ties.views, kind="stable")
        groups = np.split(order, np.searchsorted(ties.views[order], range(1, len(self.taken))))
        for picture, rows in zip(self.pictures, groups, strict=True):
            origins[rows], rays[rows] = picture.rays(ties.pixels[rows])
        limits = _FAR_OUT * self.sizes[ties.views, 0] / self.state.lenses[self.lens_of_view[ties.views], 0]
        points, kept = intersect_all(ties.starts, ties.views, origins, rays, limits)
        return replace(ties, points=points).only(kept)

    def cleaned(self) -> "Network":
        return replace(self, ties=self.ties.only(self.errors_px(self.ties) < _WRONG_SIGMAS * self.ties.sigmas_px))

    def moved(self, by: Similarity) -> "Network":
        state, centres = self.state, by.points(self.state.centres)
        extras = state.extras - np.pad((centres - state.centres).ravel(), (0, len(state.extras) - centres.size))
        travels = by.scale * state.travels @ by.rotation.T
        state = state._replace(
            rotations=state.rotations @ by.rotation.T, centres=centres, travels=travels, extras=extras
        )
        return replace(self, state=state, ties=replace(self.ties, points=by.points(self.ties.points)))

    def adjusted(self, anchors: Anchors | None = None, iterations: int = 12) -> "Network":
        ties, count = self.ties, len(self.taken)
        crowding = np.sqrt(np.maximum(1, np.bincount(ties.views, minlength=count) / _INDEPENDENT_SIGHTINGS))
        weights, losses_px = 1 / (ties.sigmas_px * crowding[ties.views]), _LOSS_SIGMAS * ties.sigmas_px
        priors = bundle.Priors(
            np.ones(count, bool),
            self.state.centres,
            np.full((count, 3), np.inf),
            np.array([lens.tagged.lens for lens in self.lenses]),
            np.array([self._lens_sigmas(index) for index in range(len(self.lenses))]),
            weights,
            beliefs=TagBeliefs(self.tagged, self.lens_of_view, self.state, anchors is not None),
        )
        if anchors:
            ties, weights = Ties.joined([anchors.marks, ties]), np.append(1 / anchors.marks.sigmas_px, weights)
            losses_px = np.append(np.full(len(anchors.marks.views), _NO_LOSS_PX), losses_px)
            priors = replace(priors, weights=weights, anchors=anchors.places, anchor_sigmas=anchors.sigmas_m)
        start = self.state._replace(points=ties.points)
        state = bundle.adjust(start, self._sightings(ties), priors, losses_px, iterations, 1e-4)
        points = state.points[len(priors.anchors) :]
        return replace(self, state=state, ties=replace(self.ties, points=points))

    def _sightings(self, ties: Ties) -> Sightings:
        fisheye = np.array([lens.camera.fisheye for lens in self.lenses])
        lateness = ties.pixels[:, 1] / self.sizes[ties.views, 1] - 0.5
        return Sightings(ties.starts, ties.views, ties.pixels, self.lens_of_view, fisheye, lateness)

    def _lens_sigmas(self, index: int) -> Array:
        """Photos that all look one way leave the focal length to the slightest error of the model, so its tag holds."""
        axes = self.state.rotations[self.lens_of_view == index, 2]
        tilted = (axes @ axes[np.argmax(axes @ axes.mean(axis=0))] < _TILTED_COSINE).sum() >= _LEAST_TILTED
        return lens_sigmas(self.lenses[index], len(axes), firmness=0.3 if tilted else 1)


def _believed(shots: Sequence[Shot], by_gps: bool) -> Tagged:
    """The tags, less those that the live map has found to be false."""
    hints, levels_m = [], [0.0]
    for shot in shots:
        hint, placement = shot.hint, shot.piece and shot.piece.placement
        assert placement
        if not by_gps or shot.id in placement.set_aside_m:
            hint = replace(hint, xy=None)
        hints.append(hint if placement.heights_trusted else replace(hint, z=None))
        levels_m.append(placement.height_offsets_m.get(shot.id, levels_m[-1]))
    return Tagged.of(hints, levels_m[1:])
