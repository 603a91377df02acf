"""The clean scene's ground, solids and plants, each with its sheet of cover and its chart of probes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
import shapely
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from processing.arrays import Array
from processing.export.gltf import Look, Part, joined
from processing.export.ground import Ground
from processing.export.ground_picture import GroundPicture
from processing.export.horizon import horizon
from processing.export.placed import Placed
from processing.infrared.cover import Palette, Sheet
from processing.infrared.paving import BEYOND, ON_MAP, TONE
from processing.infrared.stage import OPAQUE
from processing.render.raster import Raster
from processing.scene.buildings.charts import lay_flat
from processing.scene.classes import Class
from processing.scene.grid import Grid, nearest
from processing.view.patch import Box

_PROBE_M, _MOST_PROBES, _MARGIN_M = 0.5, 1_200_000, 10.0
_MOST_TEXELS, _FINEST, _TEXEL_M = 4096, 6, 0.08
_FOLIAGE = {"conifer": "needles", "bare": "twigs"}
_ROW, _ROAD_DETAIL = 512, 0.3


@dataclass(frozen=True, eq=False)
class Piece:
    vertices: Array
    normals: Array
    faces: Array
    sheet: Sheet
    cover_uvs: Array
    probe_uvs: Array
    slots: Array
    probe_places: Array
    probe_normals: Array
    probe_texels: Array
    """Each probe's place on the sheet."""
    shrunk: Array | None = None
    """Of a cut-out."""


def probe_grid(ground: Ground) -> Grid:
    box = ground.box.grown(_MARGIN_M)
    least_m = max(np.sqrt((box.east - box.west) * (box.north - box.south) / _MOST_PROBES), box.longest_m / _MOST_TEXELS)
    return Grid.over(box, _PROBE_M * float(np.ceil(least_m / _PROBE_M)))


def ground_piece(
    scene: Sequence[Placed],
    ground: Ground,
    picture: GroundPicture,
    footprints: shapely.Geometry,
    palette: Palette,
    plain_kind: int,
) -> Piece:
    """With the plain round it, which takes the cover and the temperature of the grid's corner."""
    grid = probe_grid(ground)
    (west, _, _, north), (plain,) = grid.bounds, horizon(ground, ground.outline, picture.usual).parts
    far = ~grid.widened(-1).holds(plain.vertices)[plain.faces].all(axis=1)
    parts = [part for each in scene if each.group == "ground" for part in each.parts]
    parts += [Part(plain.vertices, plain.faces[some], plain.normals, plain.look).compact() for some in (~far, far)]
    vertices, normals, faces = joined(parts)
    cells = (vertices[:, :2] - (west, north)) / grid.cell_m * (1, -1)
    raster = Raster(*grid.shape[::-1])
    raster.draw(np.column_stack([cells, -vertices[:, 2]])[faces])
    cells[len(cells) - len(parts[-1].vertices) :] = 1.5
    heights = np.where(raster.faces >= 0, -raster.depths, ground.heights(grid.middles()))
    south, east = np.gradient(cv2.blur(heights, (3, 3)), grid.cell_m)

    # In tiles of 8 x 8, so that neighbouring probes' rays keep together.
    free = ~grid.covered(footprints.buffer(0.1))
    rows, columns = np.nonzero(free)
    order = np.argsort(rows // 8 * grid.shape[1] + columns // 8, kind="stable")
    at, slots = (rows[order], columns[order]), np.zeros(grid.shape, np.int32)
    slots[at] = np.arange(len(order))
    places, ups = np.column_stack([grid.xy(*at), heights[at]]), np.c_[-east[at], south[at], np.ones(len(order))]
    fineness = min(_FINEST, _MOST_TEXELS // max(grid.shape))
    sheet = _ground_sheet(ground, picture, grid, fineness, palette, plain_kind)
    texels = (np.c_[at[::-1]] + 0.5) * fineness
    return Piece(vertices, normals, faces, sheet, cells * fineness, cells, nearest(slots, free), places, ups, texels)


def _ground_sheet(
    ground: Ground, picture: GroundPicture, grid: Grid, fineness: int, palette: Palette, plain_kind: int
) -> Sheet:
    rows, columns = (fineness * each for each in grid.shape)
    fine = Grid(grid.cell_m / fineness, grid.row * fineness, grid.column * fineness, (rows, columns))
    (west, _, _, north), side_m, scale = grid.bounds, max(grid.shape) * grid.cell_m, fine.cell_m / ground.grid.cell_m
    square = Box(west, north - side_m, west + side_m, north), max(fine.shape)
    image, beyond = picture.of(*square)[:rows, :columns].copy(), picture.shares(*square)[:rows, :columns] < 0.5
    left, top = (fine.column + 0.5) * scale - ground.grid.column - 0.5, (fine.row + 0.5) * scale - ground.grid.row - 0.5

    def mask(kind: Class) -> Array:
        soft = cv2.GaussianBlur((ground.cover == kind) * np.uint8(255), (0, 0), 1.2)
        placing, flags = np.array([[scale, 0, left], [0, scale, top]]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(soft, placing, (columns, rows), flags=flags) > 127

    road, water = mask(Class.ROAD), mask(Class.WATER)
    sheet = palette.ground(image, fine, {"ground": ~road & ~water, "road": road, "water": water})
    sheet.detail[..., 3] = np.where(water, 0, np.where(road, ON_MAP * _ROAD_DETAIL, ON_MAP))
    sheet.kinds[beyond], sheet.detail[beyond] = plain_kind, (TONE, 128, 255, BEYOND)
    return sheet


def solid_piece(thing: Placed, ground: Ground, palette: Palette, coarseness: float) -> Piece:
    """A building or an object. Its parts share one picture."""
    parts = [part for part in thing.baked() if len(part.faces)]
    vertices, _, faces = joined(parts)
    uvs = np.vstack([np.full((len(p.vertices), 2), 0.5) if p.uvs is None else p.uvs for p in parts])[faces]
    corners, picture = vertices[faces], _picture(parts[0].look)[..., :3].copy()
    texel_m = _TEXEL_M * coarseness
    if parts[0].look.picture:
        flat = np.dstack([uvs * picture.shape[1::-1], 0 * uvs[..., 0]])
        own_m = float(np.sqrt(np.quantile(_areas(corners) / (_areas(flat) + 1e-9), 0.3)))
        texel_m = max(texel_m, own_m)
        size = [max(2, round(side * own_m / texel_m)) for side in picture.shape[1::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    uvs, masks = uvs * picture.shape[1::-1], dict[str, Array]()
    for part, own in zip(parts, np.split(uvs, np.cumsum([len(part.faces) for part in parts])), strict=False):
        mask = masks.setdefault(part.look.surface, np.zeros(picture.shape[:2], np.uint8))
        for triangle in own.astype(np.int32):
            cv2.fillConvexPoly(mask, triangle.clip(0, np.subtract(picture.shape[1::-1], 1)).astype(np.int32), 1)
    sheet = palette.solid(picture, {use: mask > 0 for use, mask in masks.items()}, texel_m, vertices.mean(axis=0))

    points, welded = np.unique(vertices.round(3), axis=0, return_inverse=True)
    charts = lay_flat(points, welded.ravel()[faces], _PROBE_M * coarseness, thing.facts.get("roof") == "mesh")
    cells = charts.uvs * charts.faces.shape[::-1]
    raster, drawn = Raster(*charts.faces.shape[::-1]), np.dstack([cells, 0 * cells[..., 0]])
    raster.draw(drawn)
    owners, places, texels = raster.faces, charts.places, raster.spread(drawn, np.dstack([uvs, uvs[..., 0]]))[..., :2]
    used, shown = owners >= 0, np.zeros(owners.shape, bool)
    shown[used] = places[used, 2] > ground.heights(places[used, :2])
    slots, count = np.zeros(owners.shape, np.int32), 0
    found = []
    for chart, (left, top, width, height) in enumerate(charts.boxes.tolist()):
        window = np.s_[top : top + height, left : left + width]
        if (known := shown[window]).any():
            found.append((places[window][known], charts.normals[owners[window][known]], texels[window][known]))
            slots[window] = count + nearest(np.cumsum(known).reshape(known.shape) - 1, known)
        else:
            face = np.flatnonzero(charts.owners == chart)[:1]
            found.append((corners[face].mean(axis=1), charts.normals[face], uvs[face].mean(axis=1)))
            slots[window] = count
        count += len(found[-1][0])
    loose, normals = np.arange(faces.size).reshape(-1, 3), charts.normals.repeat(3, axis=0)
    probes = map(np.vstack, zip(*found, strict=True))
    return Piece(
        corners.reshape(-1, 3), normals, loose, sheet, uvs.reshape(-1, 2), cells.reshape(-1, 2), slots, *probes
    )


def plant_pieces(plants: Sequence[Placed], palette: Palette) -> list[Piece]:
    """A piece for each picture and material. A card has one probe, as has each triangle of anything else."""
    alike: dict[tuple[bytes | None, bool, int], list[tuple[Part, Array]]] = {}
    pictures, cards = cache(_picture), cache(_cards)
    for plant in plants:
        for part in plant.parts:
            own, owners = cards(part)
            use = _FOLIAGE.get(plant.facts.get("form", ""), "leaves") if part.look.cut_out else "bark"
            picture = pictures(part.look)[::8, ::8]
            colour = np.average(picture[..., :3].reshape(-1, 3), 0, picture[..., 3].ravel() + 1e-3)
            key = part.look.picture, part.look.cut_out, palette.choose(use, colour, np.array(plant.at))
            (placed,) = Placed("", "", [own], plant.at, plant.scale, plant.turn).baked()
            alike.setdefault(key, []).append((placed, owners))
    return [_plant_piece(members, kind, palette) for (_, _, kind), members in alike.items()]


def _plant_piece(members: Sequence[tuple[Part, Array]], kind: int, palette: Palette) -> Piece:
    parts, look = [part for part, _ in members], members[0][0].look
    (vertices, normals, faces), picture = joined(parts), _picture(look)
    firsts = np.cumsum([0, *(owners.max() + 1 for _, owners in members)])
    owners = np.concatenate([own + first for (_, own), first in zip(members, firsts, strict=False)])
    uvs = np.vstack([np.full((len(p.vertices), 2), 0.5) if p.uvs is None else p.uvs for p in parts])
    size = np.array(picture.shape[1::-1])
    uvs = (uvs * size).clip(0.5, size - 0.5)
    normals = normals * (not look.cut_out)

    def means(values: Array) -> Array:
        return np.column_stack([np.bincount(owners, each) for each in values.T]) / np.bincount(owners)[:, None]

    places, fill = means(vertices), np.mean(picture[..., 3] > 255 * OPAQUE)
    slots = np.arange(-(-len(places) // _ROW) * _ROW, dtype=np.int32).clip(0, len(places) - 1).reshape(-1, _ROW)
    sheet = palette.sheet(picture, np.full(picture.shape[:2], kind, np.uint16), 8 / max(size))
    shrunk = places[owners] + (vertices - places[owners]) * fill**0.5 if look.cut_out else None
    cells = np.column_stack(np.divmod(owners, _ROW)[::-1]) + 0.5
    return Piece(vertices, normals, faces, sheet, uvs, cells, slots, places, means(normals), means(uvs), shrunk)


def _cards(part: Part) -> tuple[Part, Array]:
    """With no vertex shared between cards; and each vertex's card."""
    count, (a, b, c) = len(part.vertices), part.faces.T
    links = coo_matrix((np.ones(2 * len(a)), (np.r_[a, a], np.r_[b, c])), (count, count))
    islands = connected_components(links, directed=False)[1][a]
    cards = np.where(np.bincount(islands)[islands] <= 2, islands, count + np.arange(len(a)))
    keys, faces = np.unique(cards[:, None] * count + part.faces, return_inverse=True)
    used = keys % count
    uvs = None if part.uvs is None else part.uvs[used]
    loose = Part(part.vertices[used], faces.reshape(-1, 3), part.normals[used], part.look, uvs)
    return loose, np.unique(keys // count, return_inverse=True)[1]


def _picture(look: Look) -> Array:
    """RGBA, tinted."""
    image: Any = np.full((4, 4, 3), 255, np.uint8)
    if look.picture:
        image = cv2.imdecode(np.frombuffer(look.picture, np.uint8), cv2.IMREAD_UNCHANGED)
    image = cv2.cvtColor(image, cv2.COLOR_BGRA2RGBA if image.shape[2] == 4 else cv2.COLOR_BGR2RGBA)
    return cv2.multiply(image, (*look.colour, 255), scale=1 / 255)


def _areas(corners: Array) -> Array:
    return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
