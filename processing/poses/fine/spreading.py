"""Precise ties across scale and tilt: each point's patch is sought in every picture that should show it.

Features match only between like views, and only at the size that the live map works at. With poses known, a patch can
be warped to how a high or an oblique photo sees it, and found there at full size.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.poses.fine.network import Network
from processing.poses.fine.patches import LEVELS, Wanted, cut_patches, find_patches, step_px
from processing.poses.fine.ties import Ties
from processing.poses.picture import Picture
from processing.poses.tracks import best_in_cells, shuffled
from processing.tasks import Run

_NEIGHBOURS = 10
_FLATNESS = 0.2
_LEAST_FACING, _LEAST_ALIKE = 0.25, 0.4
"""Cosines: of a view with the surface, and with the view that the patch is from."""
_LEAST_PARALLAX = 0.03
_OWN_DOUBT = 0.7
"""A patch's middle is exact in its own photo, but to weigh it so would hang every track on one view."""


@dataclass(frozen=True)
class Effort:
    side_px: int
    """Photos are shrunk to this."""
    cells: int
    """Across a photo. Each gives a point, and takes at most `per_cell`."""
    per_cell: int


@dataclass(frozen=True, eq=False)
class _Spots:
    """Sorted by the view that each one's patch is cut from."""

    points: Array
    normals: Array
    views: Array
    pixels: Array
    eyes: Array
    corners: Array
    """Where its surface meets the rays one pixel to the right, and one down."""


def spread_ties(network: Network, effort: Effort, folder: Path, run: Run) -> Ties:
    """Their sigmas are only right in relation to each other."""
    pictures, side_px = network.pictures, effort.side_px
    spots = _choose_spots(network, effort)
    folder = folder / hashlib.sha256(repr(effort).encode() + spots.points.round(3).tobytes()).hexdigest()[:16]
    files = [folder / f"{picture.id}.cut.npy" for picture in pictures]
    cuts = [
        (pictures[view], side_px, spots.pixels[spots.views == view], files[view]) for view in np.unique(spots.views)
    ]
    run("Choosing tie points", cut_patches, cuts)

    steps_px = np.array([step_px(picture, side_px) for picture in pictures])
    rows_in_file = np.arange(len(spots.views)) - np.searchsorted(spots.views, spots.views)
    sought, calls = {}, []
    for view, picture in enumerate(pictures):
        chosen, warps = _in_sight(spots, view, picture, effort)
        if len(chosen):
            owners, file_of = np.unique(spots.views[chosen], return_inverse=True)
            wanted = Wanted(
                [files[i] for i in owners], file_of, rows_in_file[chosen], warps, steps_px[spots.views[chosen]]
            )
            sought[view] = chosen
            calls.append((picture, side_px, wanted, folder / f"{picture.id}.found.npy"))
    run("Tying the photos", find_patches, calls)

    found = np.concatenate([np.zeros((0, 3)), *(np.load(call[-1]) for call in calls)])
    usual = np.nanmedian(found[:, 2]) if np.isfinite(found).any() else 1.0
    point_of = np.concatenate([np.arange(len(spots.views)), *sought.values()])
    views = np.concatenate([spots.views, *(np.full(len(chosen), view) for view, chosen in sought.items())])
    pixels = np.vstack([spots.pixels, found[:, :2]])
    sigmas = np.append(np.full(len(spots.views), _OWN_DOUBT), np.hypot(found[:, 2] / usual, _OWN_DOUBT))
    order = np.argsort(point_of, kind="stable")
    ties = Ties(spots.points, point_of[order], views[order], pixels[order], sigmas[order])
    ties = ties.only(np.isfinite(ties.pixels[:, 0]))
    rays = _units(ties.points[ties.point_of] - network.state.centres[ties.views])
    apart = np.linalg.norm(rays - rays[ties.starts[ties.point_of]], axis=1) > _LEAST_PARALLAX
    return ties.only(np.isin(ties.point_of, ties.point_of[apart]))


def _choose_spots(network: Network, effort: Effort) -> _Spots:
    """Points spread over every photo, each with the view that shows it largest."""
    ties, centres = network.thinned(effort.cells, 1).ties, network.state.centres
    towards = centres[ties.views] - ties.points[ties.point_of]
    normals = _normals(ties.points, network.ties.points, np.add.reduceat(_units(towards), ties.starts[:-1]))
    facing = np.einsum("ij,ij->i", _units(towards), normals[ties.point_of])
    focals = network.state.lenses[network.lens_of_view[ties.views], 0]
    inset = np.minimum(ties.pixels, network.sizes[ties.views] - ties.pixels).min(axis=1) / network.sizes[ties.views, 0]
    merit = facing * focals / np.linalg.norm(towards, axis=1) * np.minimum(inset / 0.03, 1)
    best = np.lexsort((-merit, ties.point_of))[ties.starts[:-1]]
    best = best[facing[best] > _LEAST_FACING]
    best = best[np.argsort(ties.views[best], kind="stable")]
    points, normals, views = ties.points[ties.point_of[best]], normals[ties.point_of[best]], ties.views[best]
    pixels, corners = np.empty((len(best), 2)), np.empty((len(best), 2, 3))
    for view, picture in enumerate(network.pictures):
        own = views == view
        pixels[own] = np.nan_to_num(picture.project(points[own]))
        origins, rays = picture.rays(pixels[own, None] + np.eye(2))
        ranges = (points[own, None] - origins) @ normals[own, :, None] / (rays @ normals[own, :, None])
        corners[own] = origins + ranges * rays
    return _Spots(points, normals, views, pixels, centres[views], corners)


def _normals(points: Array, cloud: Array, towards: Array) -> Array:
    """Of the plane through each point's neighbours. Where they lie in none, the surface is taken to face its views."""
    near = cloud[KDTree(cloud).query(points, [*range(1, min(_NEIGHBOURS, len(cloud)) + 1)])[1]]
    near = near - near.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(near.transpose(0, 2, 1) @ near)
    towards = _units(towards)
    facing = np.einsum("ij,ij->i", axes[:, :, 0], towards)
    flat = (variances[:, 0] < _FLATNESS**2 * variances[:, 1]) & (np.abs(facing) > _LEAST_FACING)
    return np.where(flat[:, None], axes[:, :, 0] * np.sign(facing)[:, None], towards)


def _in_sight(spots: _Spots, view: int, picture: Picture, effort: Effort) -> tuple[Array, Array]:
    """The spots to look for in a picture, and their warps."""
    pixels = picture.project(spots.points)
    rows = np.flatnonzero(picture.camera.contains(pixels) & (spots.views != view))
    towards = _units(picture.pose.centre - spots.points[rows])
    alike = np.einsum("ij,ij->i", towards, _units(spots.eyes[rows] - spots.points[rows]))
    rows = rows[(np.einsum("ij,ij->i", towards, spots.normals[rows]) > _LEAST_FACING) & (alike > _LEAST_ALIKE)]
    shapes = (picture.project(spots.corners[rows]) - pixels[rows, None]).transpose(0, 2, 1)
    areas = np.linalg.det(np.nan_to_num(shapes))
    usable = np.flatnonzero((areas > 4.0 ** (1 - LEVELS)) & (areas < 4.0 ** (LEVELS - 1)))
    fractions = pixels[rows[usable]] / picture.camera.size
    kept = np.sort(usable[best_in_cells(0 * usable, fractions, effort.cells, effort.per_cell, shuffled(rows[usable]))])
    return rows[kept], np.dstack([shapes[kept], pixels[rows[kept]]])


def _units(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
