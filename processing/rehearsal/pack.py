"""The scene as a phone walks it: a light first view, sharper pictures to fetch when near, and what stops a walker.

A patch is one mesh with one picture: a block of ground, or all the buildings and objects on one.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
import shapely
from rasterio.features import geometry_mask
from rasterio.transform import from_bounds

from processing.arrays import Array
from processing.export.features import read_layer
from processing.export.gltf import Gltf, Look, Part, joined
from processing.export.ground import Ground
from processing.export.ground_picture import GroundPicture
from processing.export.horizon import horizon
from processing.export.placed import Placed, read_placed
from processing.geo.frame import SiteFrame
from processing.render.images import from_jpeg, to_jpeg
from processing.texture.atlas import pack
from processing.tiling.corners import slots
from processing.tiling.tileset import TileSet
from processing.view.patch import Box

_SIDES_PX = 256, 1024, 2048
"""Of a patch's picture: in the first view, from some way off, and close by."""
_UNMAPPED = 57, 66, 75
_OVERVIEW_PX, _MOST_BUILT_PATCHES, _BUILT_M = 1024, 30, 48


def write_pack(products: Path, frame: SiteFrame, dem: Path | None, chosen: TileSet | None, folder: Path) -> None:
    """first.glb (gzipped), overview.jpg, tiles.jpg, `PATCH-LEVEL.jpg` and index.json, with x east and y north."""
    scene, ground, gltf = read_placed(products / "scene.glb"), Ground(products, frame, dem), Gltf()
    picture, nodes = GroundPicture(scene, ground, chosen), []
    blocks = [
        ("ground", _merged(each.parts), from_jpeg(each.parts[0].look.picture or b""))
        for each in scene
        if each.group == "ground"
    ]
    built = (
        ("built", *_on_one_picture(things))
        for things in _in_squares([e for e in scene if e.group in ("buildings", "objects")])
    )
    for number, (kind, part, image) in enumerate([*blocks, *built]):
        first, *sharper = (
            _within(image, side * (2 if kind == "built" and side == _SIDES_PX[0] else 1)) for side in _SIDES_PX
        )
        for level, each in enumerate(sharper, 1):
            (folder / f"{number}-{level}.jpg").write_bytes(to_jpeg(each, 85))
        mesh = gltf.mesh([replace(part, look=Look(kind, picture=to_jpeg(first, 80)))])
        nodes.append(gltf.node(f"patch_{number}", mesh, extras={"kind": kind, "patch": number}))
    land = horizon(ground, ground.outline, picture.usual)
    nodes.append(gltf.node("land", gltf.mesh(land.parts), extras={"kind": "land"}))
    feet, trees = read_layer(products, "trees", frame)
    for name in sorted({each["asset"] for each in trees}):
        for level, asset in enumerate(read_placed(products / "assets" / f"{Path(name).name}.glb")):
            leaves = [part for part in asset.parts if part.look.cut_out]
            nodes += [
                gltf.node(name, gltf.mesh([part]), extras={"kind": "plant", "asset": name, "level": level})
                for part in leaves
            ]
    gltf.scene("first", nodes)
    gltf.write(first_file := folder / "first.glb", {})
    first_file.write_bytes(gzip.compress(first_file.read_bytes(), 4))

    square = Box.around(ground.box.corners.mean(axis=0, keepdims=True)).grown(ground.box.longest_m / 2)
    outlines = [shape for name in ("buildings", "objects") for shape in read_layer(products, name, frame)[0]]
    image = picture.of(square, _OVERVIEW_PX)
    image[geometry_mask([ground.outline], image.shape[:2], from_bounds(*square, _OVERVIEW_PX, _OVERVIEW_PX))] = (
        _UNMAPPED
    )
    (folder / "overview.jpg").write_bytes(to_jpeg(_overview(image, square, outlines, feet, trees), 80))
    tiles = picture.tiles
    (folder / "tiles.jpg").write_bytes(to_jpeg(_within(tiles.paving.levels[0], _SIDES_PX[-1] * 9 // 8), 82))
    index: dict[str, Any] = {
        "tiles": {"colours": tiles.colours, "slots": slots(tiles.colours).ravel().tolist()}
        | {
            "tile_m": tiles.paving.tile_m,
            "detail_m": tiles.detail.tile_m,
            "mean": tiles.paving.levels[-1].ravel().tolist(),
        },
        "overview": list(square),
        "walls": [[np.round(ring.coords, 2).tolist() for ring in shapely.get_rings(each)] for each in outlines],
        "plants": [
            {"at": [*np.round(foot.coords[0], 2).tolist(), each["ground_m"]], "trunk": each["collider"]}
            | {key: each[key] for key in ("id", "asset", "height_m", "radius_m", "colour")}
            for foot, each in zip(feet, trees, strict=True)
        ],
    }
    (folder / "index.json").write_text(json.dumps(index, separators=(",", ":")), encoding="utf-8")


def _within(image: Array, side: int) -> Array:
    size = [max(1, min(each, round(each * side / max(image.shape)))) for each in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def _merged(parts: Sequence[Part]) -> Part:
    vertices, normals, faces = joined(parts)
    uvs = np.vstack([cast(Array, part.uvs) for part in parts])
    return Part(vertices, faces, normals, parts[0].look, uvs)


def _in_squares(things: Sequence[Placed]) -> list[list[Placed]]:
    side_m = _BUILT_M
    while True:
        squares: dict[tuple[int, ...], list[Placed]] = defaultdict(list)
        for each in things:
            squares[tuple((each.parts[0].vertices[0, :2] // side_m).astype(int))].append(each)
        if len(squares) <= _MOST_BUILT_PATCHES:
            return list(squares.values())
        side_m += side_m // 2


def _on_one_picture(things: Sequence[Placed]) -> tuple[Part, Array]:
    looks = [each.parts[0].look for each in things]
    images = [
        from_jpeg(look.picture) if look.picture else np.full((16, 16, 3), look.colour, np.uint8) for look in looks
    ]
    sizes = np.array([image.shape[1::-1] for image in images]) + 16
    corners = pack(sizes, max(int(sizes[:, 0].max()), int(1.1 * np.sqrt(sizes.prod(axis=1).sum()))))
    whole, parts = (corners + sizes).max(axis=0), []
    atlas = np.full((*whole[::-1], 3), 128, np.uint8)
    for thing, image, corner, size in zip(things, images, corners, sizes, strict=True):
        atlas[corner[1] : corner[1] + size[1], corner[0] : corner[0] + size[0]] = np.pad(
            image, ((8, 8), (8, 8), (0, 0)), "edge"
        )
        for part in thing.parts:
            uvs = np.full((len(part.vertices), 2), 0.5) if part.uvs is None else part.uvs
            parts.append(replace(part, uvs=(uvs * (size - 16) + corner + 8) / whole))
    return _merged(parts), atlas


def _overview(
    image: Array, square: Box, outlines: Sequence[Any], feet: Array, trees: Sequence[dict[str, Any]]
) -> Array:
    per_m = len(image) / square.longest_m

    def pixels(shape: shapely.Geometry) -> Array:
        return ((shapely.get_coordinates(shape) - square.corners[0]) * (per_m, -per_m)).round().astype(np.int32)

    for foot, each in zip(feet, trees, strict=True):
        cv2.circle(image, pixels(foot)[0].tolist(), round(each["radius_m"] * per_m), (30, 66, 34), -1, cv2.LINE_AA)
    for shape in outlines:
        rings = [pixels(ring) for ring in shapely.get_rings(shape)]
        cv2.fillPoly(image, rings, (236, 230, 218), cv2.LINE_AA)
        cv2.polylines(image, rings, True, (20, 20, 20), 1, cv2.LINE_AA)
    return image
