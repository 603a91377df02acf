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


def _bent(points, fit, middle):
    """A similarity about `middle`, after a dome of `fit[7]` metres at 50 m out if there is one."""
    points = points - middle
    points[:, 2] += fit[7:].sum() * (points[:, :2] ** 2).sum(axis=1) / 50**2
    return np.exp(fit[6]) * Rotation.from_rotvec(fit[:3]).apply(points) + middle + fit[3:6]


def _align(dsm, theirs, unknowns):
    """What carries the peer's cloud onto our surface."""
    with rasterio.open(dsm) as raster:
        heights, cells_from_xy = raster.read(1, masked=True).filled(np.nan), ~raster.transform
    # The size of a step for each derivative: about 10 cm, so that it spans the surface's noise.
    steps = np.array([0.002, 0.002, 0.002, 0.1, 0.1, 0.1, 0.002, 0.1])[:unknowns]

    def gaps(fit):
        x, y, z = _bent(theirs[::20], fit, middle).T
        column, row = cells_from_xy * (x, y)
        return map_coordinates(heights, [row - 0.5, column - 0.5], order=1, cval=np.nan) - z

    fit, middle = np.zeros(unknowns), theirs.mean(axis=0)
    fit[5] = np.nanmedian(gaps(fit))
    for _ in range(40):
        misses = gaps(fit)
        slopes = np.column_stack([(gaps(fit + step) - gaps(fit - step)) / 2 for step in np.diag(steps)])
        usable = np.isfinite(misses) & (np.abs(slopes[:, 3:5]) < 0.1).all(axis=1) & np.isfinite(slopes).all(axis=1)
        weights = np.maximum(np.abs(misses[usable]), 0.02) ** -0.5  # Least absolute differences.
        fit -= steps * np.linalg.lstsq(slopes[usable] * weights[:, None], misses[usable] * weights)[0]
    return fit, middle


def surface_against_cloud(products, peer_cloud):
    """Compare on the peer's flat 1 m cells, after a similarity; and again after a similarity and a dome."""
    ours, theirs = (laspy.read(path).xyz for path in (products / "cloud.laz", peer_cloud))
    our_cells, our_z, _ = _metre_cells(ours)
    figures = {}
    for label, unknowns in (("similarity", 7), ("similarity and dome", 8)):
        fit, middle = _align(products / "dsm.tif", theirs, unknowns)
        their_cells, their_z, spans = _metre_cells(_bent(theirs, fit, middle))
        flat = spans < 0.3
        _, in_theirs, in_ours = np.intersect1d(their_cells[flat], our_cells, return_indices=True)
        figures |= {
            f"{label}: flat cells with a measured height, %": 100 * len(in_ours) / flat.sum(),
            f"{label}: median difference, m": np.median(np.abs(their_z[flat][in_theirs] - our_z[in_ours])),
            f"{label}: scale applied to the peer": np.exp(fit[6]),
        }
    return figures | {"the peer's dome, m at 50 m out": fit[7]}


def height_misfit_m(centres, tags):
    """RMS difference in height, less a plane. A bent block shows here, against a barometer or RTK."""
    ours, theirs = (np.array([each[name] for name in centres]) for each in (centres, tags))
    design = np.column_stack([ours[:, :2], np.ones(len(ours))])
    differences = ours[:, 2] - theirs[:, 2]
    return np.std(differences - design @ np.linalg.lstsq(design, differences)[0])
