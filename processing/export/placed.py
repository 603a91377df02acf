"""Our own scene.glb and mesh.glb, read back as parts that stand somewhere."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.errors import OverflightError
from processing.export.glb import COMPONENTS
from processing.export.gltf import Gltf, Look, Part, srgb_from_linear

_TYPES = {code: name for name, code in COMPONENTS.items()}


@dataclass(frozen=True, eq=False)
class Placed:
    group: str
    name: str
    parts: Sequence[Part]
    """Those of one kind of plant are the same objects."""
    at: Sequence[float] = (0, 0, 0)
    scale: Sequence[float] = (1, 1, 1)
    turn: float = 0.0
    facts: dict[str, Any] = field(default_factory=dict)

    def baked(self) -> list[Part]:
        """In the site frame."""
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return [
            replace(
                part, vertices=part.vertices * self.scale @ turn + self.at, normals=part.normals / self.scale @ turn
            )
            for part in self.parts
        ]

    def node(self, gltf: Gltf, suffix: str = "") -> int:
        return gltf.node(self.name + suffix, gltf.mesh(self.parts), (), self.at, self.scale, self.turn, self.facts)


def read_placed(path: Path) -> list[Placed]:
    try:
        return _read(path.read_bytes())
    except (ValueError, LookupError, TypeError) as error:
        raise OverflightError(f"{path} is damaged. Make it again.") from error


def _read(data: bytes) -> list[Placed]:
    size = int.from_bytes(data[12:16], "little")
    tree, binary = json.loads(data[20 : 20 + size]), memoryview(data)[28 + size :]

    @cache
    def view(index: int) -> bytes:
        start = tree["bufferViews"][index]["byteOffset"]
        return bytes(binary[start : start + tree["bufferViews"][index]["byteLength"]])

    def array(index: int) -> Array:
        accessor = tree["accessors"][index]
        values = np.frombuffer(view(accessor["bufferView"]), _TYPES[accessor["componentType"]])
        return values.reshape(accessor["count"], -1).astype(float if values.dtype.kind == "f" else int)

    def look(index: int) -> Look:
        material = tree["materials"][index]
        surface, picture = material["pbrMetallicRoughness"], None
        colour = srgb_from_linear(surface.get("baseColorFactor", [1] * 3))
        if texture := surface.get("baseColorTexture"):
            picture = view(tree["images"][tree["textures"][texture["index"]]["source"]]["bufferView"])
        name = material.get("extras", {}).get("surface", "ground")
        return Look(name, colour, picture, material.get("alphaMode") == "MASK")

    def part(primitive: dict[str, Any]) -> Part:
        found = {name: array(index) for name, index in primitive["attributes"].items()}
        vertices = _z_up(found["POSITION"])
        normals = _z_up(found["NORMAL"]) if "NORMAL" in found else np.broadcast_to((0.0, 0, 1), vertices.shape)
        faces = array(primitive["indices"]).reshape(-1, 3)
        return Part(vertices, faces, normals, look(primitive["material"]), found.get("TEXCOORD_0"))

    nodes, meshes = tree["nodes"], [tuple(map(part, mesh["primitives"])) for mesh in tree["meshes"]]
    groups = {child: node["name"] for node in nodes for child in node.get("children", ())}
    placed = []
    for index, node in enumerate(nodes):
        if "mesh" in node:
            (x, up, south), (wide, tall, deep) = node.get("translation", (0, 0, 0)), node.get("scale", (1, 1, 1))
            turn = 2 * math.atan2(*node.get("rotation", (0, 0, 0, 1))[1::2])
            standing = (x, -south, up), (wide, deep, tall), turn, node.get("extras", {})
            placed.append(Placed(groups.get(index, "mesh"), node["name"], meshes[node["mesh"]], *standing))
    return placed


def _z_up(points: Array) -> Array:
    return points[:, [0, 2, 1]] * (1, -1, 1)
