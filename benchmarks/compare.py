"""Comparing a site's products with another solution."""

import csv

import laspy
import numpy as np
import rasterio
from scipy.ndimage import map_coordinates
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from processing.geo.frame import SiteFrame
from processing.photos.tags import read_tags


def read_places(path):
    with path.open(encoding="utf-8") as stream:
        return {row["name"]: [float(row[key]) for key in ("lat", "lon", "alt")] for row in csv.DictReader(stream)}


def tagged_places(photos):
    tags = {path.name: read_tags(path) for path in photos.iterdir()}
    return {name: [each.lat, each.lon, each.alt_m] for name, each in tags.items()}


def in_metres(places):
    frame = SiteFrame.around(*next(iter(places.values()))[:2])
    return {name: np.append(frame.xy(lat, lon), alt) for name, (lat, lon, alt) in places.items()}


def misfit_percent(centres, reference):
    """RMS distance after the best similarity, as a share of the longer side of the reference's bounding box."""
    names = sorted(centres.keys() & reference.keys())
    source, target = (np.array([each[name] for name in names]) for each in (centres, reference))
    source, target = source - source.mean(axis=0), target - target.mean(axis=0)
    turned = Rotation.align_vectors(target, source)[0].apply(source)
    misses = turned * (turned * target).sum() / (turned**2).sum() - target
    return 100 * np.sqrt((misses**2).sum(axis=1).mean()) / np.ptp(target[:, :2], axis=0).max()


def ground_tilt_deg(dsm):
    """The slope of a robust plane through the surface."""
    with rasterio.open(dsm) as raster:
        heights, cell_m = raster.read(1, masked=True)[::8, ::8], 8 * raster.res[0]
    design = np.column_stack([*(cell_m * np.array(np.nonzero(~heights.mask))), np.ones(heights.count())])
    z = heights.compressed() - np.median(heights.compressed())
    plane = least_squares(lambda plane: design @ plane - z, np.zeros(3), loss="cauchy", f_scale=0.5).x
    return np.degrees(np.arctan(np.hypot(*plane[:2])))


def _metre_cells(points):
    """Per occupied 1 m cell: its index, and the median and span of its heights."""
    keys = np.floor(points[:, 0]).astype(np.int64) * 10**8 + np.floor(points[:, 1]).astype(np.int64)
    order = np.lexsort((points[:, 2], keys))
    cells, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    z = points[order, 2]
    return cells, z[first + counts // 2], z[first + counts - 1] - z[first]


def surface_against_cloud(products, peer_cloud):
    """Align our cloud to the peer's by a similarity, then compare on the peer's flat 1 m cells."""
    ours, theirs = (laspy.read(path).xyz for path in (products / "cloud.laz", peer_cloud))
    with rasterio.open(products / "dsm.tif") as raster:
        heights, cells_from_xy = raster.read(1, masked=True).filled(np.nan), ~raster.transform
    middle, sample = theirs.mean(axis=0), theirs[::20]

    def to_ours(fit):
        return np.exp(fit[6]) * Rotation.from_rotvec(fit[:3]).apply(sample - middle) + middle + fit[3:6]

    def gaps(fit):
        x, y, z = to_ours(fit).T
        column, row = cells_from_xy * (x, y)
        return map_coordinates(heights, [row - 0.5, column - 0.5], order=1, cval=np.nan) - z

    fit = np.zeros(7)
    fit[5] = np.nanmedian(gaps(fit))
    for loss_m in (1, 0.3, 0.1):
        # A point over a hole costs as much as a bad one, or the fit would push points off the surface.
        fit = least_squares(
            lambda fit: np.nan_to_num(gaps(fit), nan=1),
            fit,
            loss="cauchy",
            f_scale=loss_m,
            x_scale=[0.02] * 3 + [1] * 3 + [0.02],
        ).x
    aligned = Rotation.from_rotvec(fit[:3]).inv().apply(ours - middle - fit[3:6]) / np.exp(fit[6]) + middle

    (their_cells, their_z, spans), (our_cells, our_z, _) = _metre_cells(theirs), _metre_cells(aligned)
    flat = spans < 0.3
    _, in_theirs, in_ours = np.intersect1d(their_cells[flat], our_cells, return_indices=True)
    return {
        "flat cells": int(flat.sum()),
        "with a measured height, %": 100 * len(in_ours) / flat.sum(),
        "median difference, m": np.median(np.abs(their_z[flat][in_theirs] - our_z[in_ours])),
        "scale applied to ours": np.exp(-fit[6]),
        "rotation, degrees": np.degrees(np.linalg.norm(fit[:3])),
        "shift across, m": np.linalg.norm(fit[3:5]),
        "shift up, m": -fit[5],
    }
