"""Chaining matches into tracks, and triangulating them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from processing.arrays import Array, kernel
from processing.poses.bundle_kernels import Sightings, State
from processing.poses.reconstruction import Lens, Reconstruction, Shot

_MIN_PARALLAX_RAD = 0.02


@dataclass(frozen=True, eq=False)
class Tracks:
    """Points, and one row per sighting of them, sorted by point. A view is an index into `shots`."""

    shots: Sequence[Shot]
    points: Array
    point_of: Array
    views: Array
    features: Array
    pixels: Array

    @property
    def lenses(self) -> list[Lens]:
        return list(dict.fromkeys(shot.lens for shot in self.shots))

    def only(self, rows: Array) -> "Tracks":
        """Keep the marked sightings, and the points that still have two."""
        alive = np.bincount(self.point_of[rows], minlength=len(self.points)) >= 2
        rows = rows & alive[self.point_of]
        point_of = (np.cumsum(alive) - 1)[self.point_of[rows]]
        return Tracks(
            self.shots, self.points[alive], point_of, self.views[rows], self.features[rows], self.pixels[rows]
        )

    def seen_by(self, views: Array) -> "Tracks":
        """Keep the points that one of the marked views sees."""
        return self.only((np.bincount(self.point_of, views[self.views], len(self.points)) > 0)[self.point_of])

    def thinned(self, per_cell: int, per_link: int) -> "Tracks":
        """Keep the longest tracks of each part of each photo, and of each pair that follow each other in a track.

        A weak link's tracks are short, but may be all that holds a photo across its line.
        """
        lengths = np.bincount(self.point_of, minlength=len(self.points))
        merit = (lengths + shuffled(np.arange(len(lengths))))[self.point_of]
        chosen, rows = np.zeros(len(self.points), bool), np.flatnonzero(np.diff(self.point_of) == 0)
        links = self.views[rows] * len(self.shots) + self.views[rows + 1]
        chosen[self.point_of[rows[_best_of(links, per_link, merit[rows])]]] = True
        chosen[self.point_of[self.best_per_cell(6, per_cell, merit)]] = True
        return self.only(chosen[self.point_of])

    def best_per_cell(self, across: int, count: int, merit: Array) -> Array:
        sizes = np.array([shot.camera.size for shot in self.shots])
        return best_in_cells(self.views, self.pixels / sizes[self.views], across, count, merit)

    def state(self) -> State:
        return State(
            np.array([shot.pose.rotation for shot in self.shots]),
            np.array([shot.pose.centre for shot in self.shots]),
            np.array([lens.camera.lens for lens in self.lenses], float),
            self.points,
        )

    def sightings(self) -> Sightings:
        lenses = self.lenses
        return Sightings(
            np.searchsorted(self.point_of, np.arange(len(self.points) + 1)),
            self.views,
            self.pixels,
            np.array([lenses.index(shot.lens) for shot in self.shots]),
            np.array([lens.camera.fisheye for lens in lenses]),
        )


def best_in_cells(views: Array, fractions: Array, across: int, count: int, merit: Array) -> Array:
    """The rows of most merit in each cell of a grid laid over each photo. `fractions` are of the photo's size."""
    column, row = (fractions * across).astype(int).clip(0, across - 1).T
    return _best_of((views * across + row) * across + column, count, merit)


def _best_of(groups: Array, count: int, merit: Array) -> Array:
    order = np.lexsort((-merit, groups))
    return order[np.arange(len(order)) - np.searchsorted(groups[order], groups[order]) < count]


def shuffled(points: Array) -> Array:
    """A number below 1 for each point's index. It breaks ties alike in every photo, so they choose the same points."""
    return points * 0.618034 % 1


def chain(reconstruction: Reconstruction, shots: Sequence[Shot]) -> Tracks:
    """Join the matches among `shots` into tracks, whose points are yet to be found."""
    view_of = {shot: view for view, shot in enumerate(shots)}
    starts = np.cumsum([0, *(len(shot.features.pixels) for shot in shots)])
    edges = np.concatenate(
        [np.zeros((0, 2), int)]
        + [
            rows + starts[[view, view_of[other]]]
            for view, shot in enumerate(shots)
            for other, rows in reconstruction.links(shot)
            if view_of.get(other, -1) > view
        ]
    )
    graph = sparse.coo_array((np.ones(len(edges), bool), edges.T), shape=(starts[-1],) * 2)
    count, labels = connected_components(graph, directed=False)
    nodes = np.flatnonzero(np.bincount(labels)[labels] > 1)
    nodes = nodes[np.argsort(labels[nodes], kind="stable")]
    views = np.searchsorted(starts, nodes, "right") - 1
    pixels = np.concatenate([shot.features.pixels for shot in shots])[nodes].astype(float)
    tracks = Tracks(shots, np.zeros((count, 3)), labels[nodes], views, nodes - starts[views], pixels)
    return tracks.only(np.ones(len(nodes), bool))


def triangulate(tracks: Tracks, tolerance_px: float) -> Tracks:
    """Find the points from the present poses, and drop the sightings that miss by more than the tolerance."""
    state, seen = tracks.state(), tracks.sightings()
    rays = np.empty((len(tracks.views), 3))
    for index, lens in enumerate(tracks.lenses):
        rows = seen.lens_of_view[tracks.views] == index
        rays[rows] = lens.camera.rays(tracks.pixels[rows])
    rays = np.einsum("nji,nj->ni", state.rotations[tracks.views], rays)
    limits = (tolerance_px / state.lenses[seen.lens_of_view, 0])[tracks.views]
    points, kept = intersect_all(seen.starts, tracks.views, state.centres[tracks.views], rays, limits)
    return replace(tracks, points=points).only(kept)


@kernel
def intersect(origins: Array, rays: Array, use: Array, point: Array) -> float:
    """Set `point` nearest to the marked unit rays, and return about how far they diverge, in radians."""
    xx = xy = xz = yy = yz = zz = bx = by = bz = 0.0
    count = 0
    for i in range(len(rays)):
        if use[i]:
            x, y, z = rays[i, 0], rays[i, 1], rays[i, 2]
            along = x * origins[i, 0] + y * origins[i, 1] + z * origins[i, 2]
            xx, yy, zz, xy, xz, yz = xx + 1 - x * x, yy + 1 - y * y, zz + 1 - z * z, xy - x * y, xz - x * z, yz - y * z
            bx, by, bz = bx + origins[i, 0] - along * x, by + origins[i, 1] - along * y, bz + origins[i, 2] - along * z
            count += 1
    a, b, c = yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy
    determinant = xx * a + xy * b + xz * c
    if count < 2 or determinant < 1e-12:
        return 0.0
    d, e, f = xx * zz - xz * xz, xy * xz - xx * yz, xx * yy - xy * xy
    point[0] = (a * bx + b * by + c * bz) / determinant
    point[1] = (b * bx + d * by + e * bz) / determinant
    point[2] = (c * bx + e * by + f * bz) / determinant
    return 2 * np.sqrt(determinant / count**3)


@kernel
def _agree(views: Array, origins: Array, rays: Array, limits: Array, point: Array, marks: Array) -> int:
    """Mark the rays that pass close to `point`, one per photo."""
    count, last_view = 0, -1
    for i in range(len(rays)):
        x, y, z = point[0] - origins[i, 0], point[1] - origins[i, 1], point[2] - origins[i, 2]
        along = x * rays[i, 0] + y * rays[i, 1] + z * rays[i, 2]
        close = along > 0 and x * x + y * y + z * z < along * along * (1 + limits[i] ** 2)
        marks[i] = close and views[i] != last_view
        if marks[i]:
            count, last_view = count + 1, views[i]
    return count


@kernel
def intersect_all(starts: Array, views: Array, origins: Array, rays: Array, limits: Array) -> tuple[Array, Array]:
    points, kept = np.zeros((len(starts) - 1, 3)), np.ones(len(rays), np.bool_)
    scratch = np.empty(len(rays), np.bool_)
    for track in range(len(points)):
        rows, point = slice(starts[track], starts[track + 1]), points[track]
        own_views, own_origins, own_rays, own_limits = views[rows], origins[rows], rays[rows], limits[rows]
        keep, trial, length = kept[rows], scratch[rows], len(own_views)
        parallax = intersect(own_origins, own_rays, keep, point)
        best = _agree(own_views, own_origins, own_rays, own_limits, point, keep)
        if best < length:
            # A false match spoils the common point, so try pairs of rays and take the one with most support.
            for first in range(min(length, 8) if length > 2 else 0):
                trial[:] = False
                trial[first] = trial[(first + length // 2) % length] = True
                intersect(own_origins, own_rays, trial, point)
                support = _agree(own_views, own_origins, own_rays, own_limits, point, trial)
                if support > best:
                    best, keep[:] = support, trial
            parallax = intersect(own_origins, own_rays, keep, point)
        if parallax < _MIN_PARALLAX_RAD:
            keep[:] = False
    return points, kept
