"""Choosing the pictures that each one is matched with and checked against."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.poses.picture import Picture

_CANDIDATES = 80
_BEST_ANGLE_DEG = 16.0
_LEAST_ANGLE_DEG = 1.5
_SPOTS = 12
_REACH_HEIGHTS, _REACH_RANGES = 3.0, 1.5


def reach_m(picture: Picture) -> float:
    """Beyond this, a picture shows the horizon rather than the site."""
    offsets = picture.ties - picture.pose.centre
    usual_m = np.median(np.linalg.norm(offsets, axis=1))
    return float(max(_REACH_HEIGHTS * np.median(-offsets[:, 2]), _REACH_RANGES * usual_m))


def guessed_ranges(picture: Picture, rays: Array) -> Array:
    """As if the ground were level with the nearest tie point, but never far beyond that point."""
    offsets = picture.ties - picture.pose.centre
    ranges = np.linalg.norm(offsets, axis=1)
    nearest = KDTree(offsets / ranges[:, None]).query(rays)[1]
    level = offsets[nearest, 2] / np.minimum(rays[..., 2], -1e-3)
    return np.where(level > 0, level.clip(ranges[nearest] / 2, 2 * ranges[nearest]), ranges[nearest])


def choose_company(pictures: Sequence[Picture], most: int) -> list[list[Picture]]:
    """For each picture, those that see the same things from a useful angle. Each adds most to the ones before it."""
    spots = [_spots(picture) for picture in pictures]
    # Near in both what they look at and where from, or the obliques of one wall would be lost among the rest.
    places = [[*each.mean(axis=0), *picture.pose.centre] for picture, each in zip(pictures, spots, strict=True)]
    nearest = KDTree(places).query(places, k=range(1, min(_CANDIDATES, len(pictures)) + 1))[1]
    company = []
    for picture, own, indices in zip(pictures, spots, nearest, strict=True):
        merits = np.array([_merits(picture, pictures[index], own) for index in indices])
        covered, chosen = np.zeros(len(own)), list[Picture]()
        while len(chosen) < most and merits.any():
            best = int((merits / (0.3 + covered) ** 2).sum(axis=1).argmax())
            chosen.append(pictures[indices[best]])
            covered, merits[best] = covered + merits[best], 0
        company.append(chosen)
    return company


def _spots(picture: Picture) -> Array:
    steps = (np.arange(_SPOTS) + 0.5) / _SPOTS
    origins, rays = picture.rays(np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) * picture.camera.size)
    ranges = guessed_ranges(picture, rays)
    within = ranges <= max(reach_m(picture), ranges.min())
    return (origins + rays * ranges[:, None])[within]


def _merits(picture: Picture, other: Picture, spots: Array) -> Array:
    """From 0 to 1 for each spot. A narrow angle gives coarse depths; a wide one, or another scale, matches badly."""
    mine, theirs = picture.pose.centre - spots, other.pose.centre - spots
    ranges, other_ranges = np.linalg.norm(mine, axis=1), np.linalg.norm(theirs, axis=1)
    angles = np.degrees(np.arccos(((mine * theirs).sum(axis=1) / ranges / other_ranges).clip(-1, 1 - 1e-9)))
    scales = other_ranges / ranges * picture.camera.focal_px / other.camera.focal_px
    merits = np.exp(-(np.log(angles / _BEST_ANGLE_DEG) ** 2) / 1.0 - 2 * np.log(scales) ** 2)
    return merits * (other.camera.contains(other.project(spots)) & (angles > _LEAST_ANGLE_DEG) & (merits > 0.01))
