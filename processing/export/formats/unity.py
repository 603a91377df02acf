"""Terrain tiles for Unity, after McAlinden et al., and the editor script that builds them. x is east, y up, z north."""

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shapely

from processing.arrays import Array
from processing.errors import OverflightError
from processing.export.formats.engine_scene import towards_sun
from processing.export.formats.obj import picture_file
from processing.export.gltf import FRICTION, USUAL_FRICTION, Look, Part
from processing.export.placed import Placed
from processing.export.subject import Subject
from processing.files import plain_name
from processing.scene.classes import Class
from processing.scene.grid import Grid
from processing.view.patch import Box, Patch
from processing.xml_text import xml_file

RESOLUTIONS = [2**power + 1 for power in range(5, 13)]
_BARK = FRICTION["bark"]
_MOST_TILES, _MOST_SAMPLES = 2500, 7e8
_WEIGHTS, _DETAIL_SHARE = 128, 0.35
_STEPS = """1. Copy this whole folder into your project's Assets folder.
2. In Unity's menu bar, choose Overflight > Build {name}.
"""


def write(subject: Subject, folder: Path, _: str) -> None:
    tile_m, resolution = subject.choices.tile_m, subject.choices.resolution
    if resolution not in RESOLUTIONS:
        raise OverflightError(f"Unity takes a resolution of {', '.join(map(str, RESOLUTIONS))}. Choose one of those.")
    ground, origin = subject.ground, subject.origin
    grid = Grid.over(ground.box.grown(-0.01), tile_m)
    used = np.unique(grid.keys(ground.grid.xy(*np.nonzero(ground.mapped))))
    if len(used) > _MOST_TILES or len(used) * resolution**2 > _MOST_SAMPLES:
        raise OverflightError(f"That is {len(used):,} tiles. Choose a larger --tile-size, or a lower --resolution.")
    for name in ("tiles", "meshes", "Editor"):
        (folder / name).mkdir()
    rough = ground.heights(Grid.over(grid.bounds, ground.grid.cell_m).middles())
    low_m = math.floor(rough.min() - 1)
    span_m = math.ceil(rough.max() + 1 - low_m)
    tiles, boxes = [], []
    for row, column in zip(*np.unravel_index(used, grid.shape), strict=True):
        boxes.append(box := Box(*Grid(tile_m, grid.row + row, grid.column + column, (1, 1)).bounds))
        x, z = int(column), int(grid.shape[0] - 1 - row)
        tiles.append({"@column": x, "@row": z} | _tile(subject, box, low_m, span_m, folder, f"{{}}_{x}_{z}"))
    hole = shapely.union_all([shapely.box(*box) for box in boxes], grid_size=0.001)
    key = hashlib.sha256(repr((subject.name, subject.frame, subject.choices)).encode()).hexdigest()[:10]
    tileset = {
        **{"@version": 1, "@id": key, "@name": subject.name, "@crs": f"EPSG:{subject.frame.epsg}"},
        **_named("easting northing altitude", subject.on_grid(origin)),
        "sun": _named("x z y", -towards_sun(subject)),
        "detail": _detail(subject, folder),
        "tile": tiles,
        **_things([*subject.standing, *subject.horizon(hole)], origin, folder),
    }
    (folder / "tileset.xml").write_bytes(xml_file("tileset", tileset))
    # Each export has a namespace of its own, so that one project can hold several.
    for script in Path(__file__).with_name("unity_scripts").glob("*.cs"):
        text = script.read_text(encoding="utf-8").replace("SITE_ID", key).replace("SITE_NAME", plain_name(subject.name))
        (folder / "Editor" / script.name).write_text(text, encoding="utf-8")
    (folder / "README.txt").write_text(_STEPS.format(name=plain_name(subject.name)), encoding="utf-8")


def _detail(subject: Subject, folder: Path) -> dict[str, Any]:
    """A second layer of the terrain, for eye height: the atlas of Wang tiles, repeated."""
    atlas, path = subject.picture.tiles.paving.levels[0], "tiles/detail.png"
    cv2.imwrite(folder / path, cv2.cvtColor(atlas, cv2.COLOR_RGB2BGR))
    size_m = len(atlas) * subject.picture.tiles.detail_m
    return {"@texture": path, "@repeats": "true", "@size": size_m, "@resolution": _WEIGHTS}


def _named(names: str, values: Sequence[float] | Array) -> dict[str, float]:
    return {f"@{name}": float(value) for name, value in zip(names.split(), values, strict=True)}


def _tile(subject: Subject, box: Box, low_m: int, span_m: int, folder: Path, pattern: str) -> dict[str, Any]:
    """Heights run from the south row. All tiles share one range, so their edges are the same numbers."""
    ground, count = subject.ground, subject.choices.resolution
    xy = np.stack(np.meshgrid(*np.linspace(box[:2], box[2:], count).round(6).T), axis=-1)
    files = {name: f"tiles/{pattern.format(name)}.png" for name in ("texture", "classes")}
    files["heights"] = f"tiles/{pattern.format('heights')}.raw"
    np.round((ground.heights(xy) - low_m) / span_m * 65536).astype("<u2").tofile(folder / files["heights"])
    pixels = 2 ** round(math.log2(np.clip(box.longest_m / subject.picture.step_m, min(count - 1, 512), 4096)))
    cv2.imwrite(folder / files["texture"], cv2.cvtColor(subject.picture.of(box, pixels), cv2.COLOR_RGB2BGR))
    cv2.imwrite(folder / files["classes"], ground.kinds(xy[::-1]))
    spots = Patch.over(box, box.longest_m / (_WEIGHTS - 1e-6)).middles()[::-1]
    paved = ~np.isin(ground.cover.ravel()[ground.grid.keys(spots)], (Class.ROAD, Class.WATER))
    files["weights"] = f"tiles/{pattern.format('weights')}.raw"
    (paved * np.uint8(255 * _DETAIL_SHARE)).tofile(folder / files["weights"])
    corner, (lon, lat) = np.array([box.west, box.south, low_m]), subject.frame.lon_lat(box[:2])
    return {
        **{"@size": subject.choices.tile_m, "@height": span_m, "@resolution": count, "@friction": USUAL_FRICTION},
        **_named("x z y", corner - subject.origin),
        **_named("easting northing altitude", subject.on_grid(corner)),
        **{"@latitude": f"{lat:.8f}", "@longitude": f"{lon:.8f}"},
        **{f"@{name}": path for name, path in files.items()},
    }


def _things(things: Sequence[Placed], origin: Array, folder: Path) -> dict[str, Any]:
    looks, meshes, pictures, objects = dict[Look, int](), dict[tuple[Part, ...], int](), dict[bytes, str](), []
    for each in things:
        trunk = each.facts.get("collider")
        objects.append(
            {"@name": each.name, "@group": each.group, "@mesh": meshes.setdefault(tuple(each.parts), len(meshes))}
            | _named("x z y", np.subtract(each.at, origin))
            | _named("scaleX scaleZ scaleY", each.scale)
            | {"@turn": -math.degrees(each.turn) % 360, "@solid": str(each.group != "trees").lower()}
            | {"trunk": trunk and _named("radius height friction", (trunk["radius_m"], trunk["height_m"], _BARK))}
        )
    listed = []
    for parts, number in meshes.items():
        (folder / (file := f"meshes/{number}.bytes")).write_bytes(b"".join(map(_packed, parts)))
        listed.append({"@file": file, "part": [{"@material": looks.setdefault(p.look, len(looks))} for p in parts]})
    materials = [
        {"@surface": look.surface, "@friction": look.friction, "@cutOut": str(look.cut_out).lower()}
        | {"@repeats": str(look.repeats).lower()}
        | _named("red green blue", np.divide(look.colour, 255))
        | {"@texture": look.picture and "meshes/" + picture_file(look.picture, pictures, folder / "meshes", "picture_")}
        for look in looks
    ]
    return {"material": materials, "mesh": listed, "object": objects}


def _packed(part: Part) -> bytes:
    """Counts of vertices and indices; each vertex's place, normal and uv; the indices. Unity's faces run clockwise."""
    faces = np.vstack([part.faces[:, ::-1], part.faces[: len(part.faces) * part.look.cut_out]])
    normals = part.normals / np.maximum(np.linalg.norm(part.normals, axis=1, keepdims=True), 1e-9)
    uvs = np.zeros((len(normals), 2)) if part.uvs is None else part.uvs * (1, -1) + (0, 1)
    vertices = np.hstack([part.vertices[:, [0, 2, 1]], normals[:, [0, 2, 1]], uvs]).astype("<f4")
    return np.array([len(vertices), faces.size], "<i4").tobytes() + vertices.tobytes() + faces.astype("<i4").tobytes()
