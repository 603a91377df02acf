"""A building's colours: from the photos that see each face best, or else from its points."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from processing.arrays import Array
from processing.errors import BadPhoto
from processing.export.gltf import Look, Part
from processing.photos.pixels import read_pixels
from processing.poses.picture import Picture
from processing.render.bvh import Bvh
from processing.render.images import filled, sample, to_jpeg
from processing.scene.buildings.charts import Charts, lay_flat
from processing.scene.buildings.shaping import Building
from processing.scene.classes import Class, from_infrared
from processing.scene.grid import Grid, nearest
from processing.scene.sheets import Sheets

_WALL, _ROOF = (206, 198, 184), (134, 112, 104)
_UPRIGHT = 0.2
_SAMPLES, _MOST_PHOTOS, _PHOTOS_A_CHART = 1200, 14, 4
_GLANCING, _SQUARE_ON = 0.15, 0.4
"""Cosines: below the first a photo shows nothing of a face, and above the second it shows it well."""
_NEIGHBOURHOOD_M = 25.0
_CLEAR_M = 0.1


def paint_building(
    building: Building, sheets: Sheets, pictures: Sequence[Picture], texel_m: float
) -> tuple[list[Part], float | None]:
    """Its walls and its roof; and the share of its walls that photos show well, or None if there are no photos."""
    texel_m = texel_m if pictures else max(texel_m, sheets.cell_m / 2)
    charts = lay_flat(building.vertices, building.faces, texel_m, building.roof == "mesh")
    grid = Grid.over(building.footprint.bounds, sheets.cell_m).widened(sheets.extent.cells(_NEIGHBOURHOOD_M))
    cells = sheets.cells(grid)
    ground = nearest(cells["ground"], np.isfinite(cells["ground"]))
    texels = np.flatnonzero(charts.faces >= 0)
    places, faces = charts.places.reshape(-1, 3)[texels], charts.faces.ravel()[texels]
    shown = (charts.normals[faces, 2] > -_UPRIGHT) & (places[:, 2] > ground.ravel()[grid.keys(places)])
    texels, places, faces = texels[shown], places[shown], faces[shown]
    colours, known, seen = np.zeros(places.shape, np.uint8), np.zeros(len(places), bool), None
    if pictures and len(places):
        hiding = Bvh(np.concatenate([building.vertices[building.faces], _surroundings(building, grid, cells, ground)]))
        seen = _from_photos(
            places, charts.normals[faces], charts.owners[faces], pictures, hiding, texel_m, colours, known
        )
        colours = from_infrared(colours) if sheets.infrared else colours
    upright = charts.normals[faces, 2] < _UPRIGHT
    if sheets.coloured:
        # Lidar takes its colours from above, so a wall's are the roof's. So are those of a wall that no photo sees.
        wanted = ~known & (~upright | (sheets.cell_m < 0.3 and not pictures))
        _from_points(sheets.voxels(grid), places, wanted, 2 * sheets.cell_m, colours, known)
    picture = to_jpeg(_completed(charts, texels, upright, colours, known), 85)
    corners, count = building.vertices[building.faces].reshape(-1, 3), np.arange(building.faces.size).reshape(-1, 3)
    normals, uvs, walls = charts.normals.repeat(3, axis=0), charts.uvs.reshape(-1, 2), charts.normals[:, 2] < _UPRIGHT
    parts = [
        Part(corners, count[chosen], normals, Look(surface, picture=picture), uvs).compact()
        for surface, chosen in (("wall", walls), ("roof", ~walls))
    ]
    return parts, seen


def _surroundings(building: Building, grid: Grid, cells: Array, ground: Array) -> Array:
    """Triangles over the top of everything else."""
    own = grid.covered(building.footprint.buffer(1.0 + grid.cell_m))
    tops, step = np.where(own | np.isnan(cells["top"]), ground, cells["top"]) - 0.2, max(1, grid.cells(0.5))
    lattice = np.dstack([grid.middles(), tops])[::step, ::step]
    a, b, c, d = lattice[:-1, :-1], lattice[1:, :-1], lattice[1:, 1:], lattice[:-1, 1:]
    return np.concatenate([np.stack(each, axis=2).reshape(-1, 3, 3) for each in ((a, b, c), (a, c, d))])


def _cosines(picture: Picture, places: Array, normals: Array, hiding: Bvh) -> Array:
    """How squarely the photo sees each point, and 0 if it does not."""
    ways = picture.pose.centre - places
    cosines = (ways * normals).sum(axis=1) / np.linalg.norm(ways, axis=1)
    some = np.flatnonzero(cosines > _GLANCING)
    some = some[picture.camera.contains(picture.project(places[some]))]
    some = some[~hiding.any_hits(places[some] + _CLEAR_M * normals[some], ways[some], 1.0)]
    result = np.zeros(len(places))
    result[some] = cosines[some]
    return result


def _from_photos(
    places: Array,
    normals: Array,
    owners: Array,
    pictures: Sequence[Picture],
    hiding: Bvh,
    texel_m: float,
    colours: Array,
    known: Array,
) -> float:
    """Fills in `colours` and `known`. Each chart takes all it can from its best photo, so that it has few seams."""
    some = np.random.default_rng(0).permutation(len(places))[:_SAMPLES]
    cosines = np.array([_cosines(each, places[some], normals[some], hiding) for each in pictures])
    middle = places[some].mean(axis=0)
    pixels_m = np.array([np.linalg.norm(each.pose.centre - middle) / each.camera.focal_px for each in pictures])
    worth, chosen = cosines / np.maximum(pixels_m, 0.7 * texel_m)[:, None], list[int]()
    members = owners[some, None] == np.unique(owners[some])
    best = np.zeros(len(some))
    while len(chosen) < _MOST_PHOTOS and (gains := np.maximum(worth - best, 0).sum(axis=1)).max() > 0.004 * best.sum():
        chosen.append(int(gains.argmax()))
        best = np.maximum(best, worth[chosen[-1]])
    # A chart too small to hold a sample goes by how squarely each photo faces it.
    charts, firsts = np.unique(owners, return_index=True)
    ways = np.array([pictures[index].pose.centre - middle for index in chosen]).reshape(-1, 3)
    merits = np.zeros((len(chosen), charts.max() + 1))
    merits[:, charts] = 1e-6 * (ways / np.linalg.norm(ways, axis=1)[:, None]) @ normals[firsts].T
    merits[:, np.unique(owners[some])] += worth[chosen] @ members
    for ranked in np.argsort(-merits, axis=0)[:_PHOTOS_A_CHART]:
        for place, index in enumerate(chosen):
            wanted = np.flatnonzero(~known & (ranked[owners] == place))
            wanted = wanted[_cosines(pictures[index], places[wanted], normals[wanted], hiding) > 0]
            if (
                len(wanted)
                and (found := _colours(pictures[index], places[wanted], pixels_m[index] / texel_m)) is not None
            ):
                colours[wanted], known[wanted] = found, True
    upright = normals[some, 2] < _UPRIGHT
    return float(np.mean(cosines.max(axis=0)[upright] > _SQUARE_ON)) if upright.any() else 1.0


def _colours(picture: Picture, places: Array, scale: float) -> Array | None:
    """From the photo halved until its pixels are about a texel wide. None if it can no longer be read."""
    halvings = int(np.clip(-np.log2(scale), 0, 3))
    shrunk = picture.shrunk(side := max(picture.camera.width, picture.camera.height) >> halvings)
    try:
        image = _decoded(picture.photo, side)
    except (BadPhoto, OSError):
        return None
    pixels = shrunk.project(places)
    return (sample(image, pixels) * np.exp(-picture.exposure.excess(shrunk.camera, pixels))).clip(0, 255)


@lru_cache(maxsize=_MOST_PHOTOS)
def _decoded(photo: Path, side: int) -> Array:
    return read_pixels(photo, side, "RGB")


def _from_points(voxels: Array, places: Array, wanted: Array, reach_m: float, colours: Array, known: Array) -> None:
    voxels, some = voxels[voxels["kind"] == Class.BUILDING], np.flatnonzero(wanted)
    apart_m, owners = KDTree(voxels["place"]).query(places[some], distance_upper_bound=reach_m)
    near = np.isfinite(apart_m)
    colours[some[near]], known[some[near]] = voxels["colour"][owners[near]], True


def _completed(charts: Charts, texels: Array, upright: Array, colours: Array, known: Array) -> Array:
    """A chart that is mostly seen carries its colours into its gaps. Others take the usual one of walls or roofs."""
    image, painted = np.zeros((*charts.faces.shape, 3), np.uint8), np.zeros(charts.faces.shape, bool)
    image.reshape(-1, 3)[texels], painted.ravel()[texels] = colours, known
    usual = [
        np.median(colours[some], axis=0) if (some := known & (upright == wall)).sum() > 20 else plain
        for wall, plain in ((False, _ROOF), (True, _WALL))
    ]
    walls = charts.normals[np.unique(charts.owners, return_index=True)[1], 2] < _UPRIGHT
    for (left, top, width, height), wall in zip(charts.boxes, walls.tolist(), strict=True):
        window = np.s_[top : top + height, left : left + width]
        if painted[window].sum() > 0.3 * (charts.faces[window] >= 0).sum():
            image[window] = filled(image[window].copy(), painted[window].copy())
        else:
            image[window] = usual[wall]
    return image
