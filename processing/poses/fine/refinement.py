"""The order of work: adjust the live ties, replace them with precise ones, and then fit the whole to its control."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from processing.arrays import Array
from processing.poses.control import Examined, fit_control, scatter_m
from processing.poses.fine.network import Anchors, Network
from processing.poses.fine.spreading import Effort, spread_ties
from processing.poses.fine.ties import Ties
from processing.poses.picture import Quality
from processing.tasks import Run

_EFFORTS: dict[Quality, Effort] = {"standard": Effort(2000, 20, 2), "high": Effort(6000, 24, 2)}
_LEAST_SIGMA_PX = 0.03
_CONTROL_ROUNDS = 4


def tie_precisely(network: Network, quality: Quality, folder: Path, run: Run) -> Network:
    every_tie = network.ties
    network = _weighed(network.thinned(10, 3).adjusted(iterations=8))
    patches = spread_ties(replace(network, ties=network.intersected(every_tie)), _EFFORTS[quality], folder, run)
    # Some live ties stay, for among leaves no patch is flat enough to be found.
    features = network.thinned(8, 1).ties
    for iterations in (5, 8):
        patches = _weighed(replace(network, ties=network.intersected(patches))).ties
        network = replace(network, ties=Ties.joined([patches, features])).adjusted(iterations=iterations)
        points = np.split(network.ties.points, [len(patches.points)])
        patches, features = replace(patches, points=points[0]), replace(features, points=points[1])
    return network.cleaned().adjusted()


def fit_to_control(network: Network, examined: Examined, by_gps: bool) -> Network:
    """Points are trusted as far as they turn out to agree with the photos, so rough ones cannot bend the map."""
    network = network.moved(fit_control(examined.control, by_gps))
    former_m = np.full(3, np.inf)
    for _ in range(_CONTROL_ROUNDS):
        if not (control := examined.on(network.by_id).control):
            break
        sigmas_m = np.maximum([point.sigmas_m for point in control], scatter_m(control))
        if (sigmas_m.min(axis=0) > 0.7 * former_m).all():
            break
        former_m = sigmas_m.min(axis=0)
        view_of = {photo: view for view, photo in enumerate(network.by_id)}
        rows = [(i, view_of[photo], at) for i, point in enumerate(control) for photo, at in point.marks.items()]
        point_of, views, fractions = map(np.array, zip(*rows, strict=True))
        found, places = np.array([point.found for point in control]), np.array([point.place for point in control])
        marks = Ties(
            found, point_of, views, fractions * network.sizes[views], np.full(len(rows), examined.mark_sigma_px)
        )
        network = network.adjusted(Anchors(marks, np.nan_to_num(places), np.where(np.isnan(places), np.inf, sigmas_m)))
    return network


def _weighed(network: Network) -> Network:
    """Scale the ties' sigmas to the errors that they really have."""
    ties = network.ties
    if not len(ties.views):
        return network
    lengths: Array = ties.lengths[ties.point_of]
    ratios = network.errors_px(ties) / ties.sigmas_px * np.sqrt(2 * lengths / (2 * lengths - 3))
    return replace(
        network, ties=replace(ties, sigmas_px=np.maximum(np.median(ratios) * ties.sigmas_px, _LEAST_SIGMA_PX))
    )
