"""Binary glTF 2.0, written a piece at a time. It needs no extension: a viewer without unlit materials lights them."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.files import whole_file
from processing.render.textured import Piece

_UNLIT = "KHR_materials_unlit"
COMPONENTS = {"float32": 5126, "uint16": 5123, "uint32": 5125}
VERTICES, INDICES, _TRIANGLES = 34962, 34963, 4
_LINEAR, _MIPMAPPED, _CLAMPED = 9729, 9987, 33071
SAMPLER = {"magFilter": _LINEAR, "minFilter": _MIPMAPPED, "wrapS": _CLAMPED, "wrapT": _CLAMPED}


def write_glb(pieces: Sequence[Path], out: Path, extras: Mapping[str, Any] | None = None) -> None:
    """The site's east, up and south become x, y and z."""
    lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
    size = 0
    for index, piece in enumerate(map(Piece.load, pieces)):
        parts = _parts(piece)
        _describe(lists, index, parts)
        for part, target in zip(parts, (VERTICES, VERTICES, INDICES, None), strict=True):
            view = {"buffer": 0, "byteOffset": size, "byteLength": part.nbytes}
            lists["bufferViews"].append(view | ({"target": target} if target else {}))
            size += part.nbytes + -part.nbytes % 4
    document = {"extensionsUsed": [_UNLIT], "scene": 0, "scenes": [{"nodes": list(range(len(pieces)))}]}
    chunks = (part.tobytes() for piece in map(Piece.load, pieces) for part in _parts(piece))
    write_container(document | {"samplers": [SAMPLER], **lists}, extras, size, chunks, out)


def write_container(
    document: Mapping[str, Any], extras: Mapping[str, Any] | None, size: int, chunks: Iterable[bytes], out: Path
) -> None:
    """The `chunks` come to `size`, once each is padded to four bytes."""
    asset = {"version": "2.0", "generator": "Overflight"} | ({"extras": extras} if extras else {})
    text = json.dumps({"asset": asset, "buffers": [{"byteLength": size}], **document}, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    with whole_file(out) as stream:
        stream.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON") + text)
        stream.write(struct.pack("<I4s", size, b"BIN\0"))
        stream.writelines(chunk + bytes(-len(chunk) % 4) for chunk in chunks)


def y_up(points: Array) -> Array:
    return (points[:, [0, 2, 1]] * (1, 1, -1)).astype("<f4")


def _parts(piece: Piece) -> list[Array]:
    positions = y_up(piece.vertices)
    indices = piece.faces.astype("<u2" if len(positions) < 0xFFFF else "<u4").ravel()
    return [positions, piece.uvs.astype("<f4"), indices, np.frombuffer(piece.jpeg, np.uint8)]


def _describe(lists: dict[str, list[dict[str, Any]]], index: int, parts: list[Array]) -> None:
    """Each piece has four buffer views, three accessors, and one of everything else."""
    for place, kind in enumerate(("VEC3", "VEC2", "SCALAR")):
        part = parts[place]
        accessor = {"bufferView": 4 * index + place, "componentType": COMPONENTS[part.dtype.name], "type": kind}
        limits = {"min": part.min(axis=0).tolist(), "max": part.max(axis=0).tolist()} if kind == "VEC3" else {}
        lists["accessors"].append(accessor | {"count": len(part)} | limits)
    attributes = {"POSITION": 3 * index, "TEXCOORD_0": 3 * index + 1}
    primitive = {"attributes": attributes, "indices": 3 * index + 2, "material": index, "mode": _TRIANGLES}
    surface = {"baseColorTexture": {"index": index}, "metallicFactor": 0, "roughnessFactor": 1}
    lists["nodes"].append({"name": f"piece{index}", "mesh": index})
    lists["meshes"].append({"primitives": [primitive]})
    lists["materials"].append(
        {"name": f"piece{index}", "pbrMetallicRoughness": surface, "doubleSided": True, "extensions": {_UNLIT: {}}}
    )
    lists["textures"].append({"sampler": 0, "source": index})
    lists["images"].append({"bufferView": 4 * index + 3, "mimeType": "image/jpeg"})
