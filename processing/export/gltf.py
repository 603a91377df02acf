"""A lit glTF 2.0 scene with materials and shared meshes. The site's east, up and south become x, y and z."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.export.glb import COMPONENTS, INDICES, SAMPLER, VERTICES, write_container, y_up

_ROUGHNESS = {"water": 0.15}
FRICTION = {"road": 0.8, "wall": 0.7, "bark": 0.7, "water": 0.1, "leaves": 0.3, "pole": 0.4, "fence": 0.5, "box": 0.5}
USUAL_FRICTION = 0.6
"""Of a boot on it, dry. They are round guesses."""
_REPEAT = 10497
_LIGHTS = "KHR_lights_punctual"
_SUN = {"name": "sun", "type": "directional", "color": [1, 0.97, 0.92], "intensity": 1}


@dataclass(frozen=True)
class Look:
    surface: str
    """What it is: the material's name, and `surface` in its extras."""
    colour: tuple[int, int, int] = (255, 255, 255)
    """sRGB. It tints the picture."""
    picture: bytes | None = None
    """JPEG or PNG."""
    cut_out: bool = False
    """It is seen from both sides, and only where the picture is opaque."""
    unseen: bool = False
    """It is there for an engine's physics, and is wholly transparent."""
    repeats: bool = False
    """Its picture is seamless, and its uvs run past it."""
    detail: tuple[bytes, float] | None = None
    """A seamless grey picture that is laid level over it, and its width in metres. It goes out as occlusion."""

    @property
    def friction(self) -> float:
        return FRICTION.get(self.surface, USUAL_FRICTION)


@dataclass(frozen=True, eq=False)
class Part:
    vertices: Array
    faces: Array
    normals: Array
    """Of any length."""
    look: Look
    uvs: Array | None = None

    def compact(self) -> "Part":
        """Without the vertices that no face uses."""
        used, faces = np.unique(self.faces, return_inverse=True)
        uvs = None if self.uvs is None else self.uvs[used]
        return replace(self, vertices=self.vertices[used], faces=faces, normals=self.normals[used], uvs=uvs)


def linear_from_srgb(colour: Sequence[int]) -> list[float]:
    """glTF's factors are linear. The curve is that of IEC 61966-2-1."""
    shares = np.divide(colour, 255)
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4).round(4).tolist()


def srgb_from_linear(factor: Sequence[float] | Array) -> tuple[int, int, int]:
    """Without its alpha."""
    linear = np.asarray(factor[:3], float)
    shares = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    red, green, blue = np.rint(255 * shares).astype(int).tolist()
    return red, green, blue


def joined(parts: Sequence[Part]) -> tuple[Array, Array, Array]:
    """The vertices, normals and faces of them all, as one mesh."""
    firsts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    faces = np.vstack([part.faces.reshape(-1, 3) + first for part, first in zip(parts, firsts, strict=False)])
    return np.vstack([part.vertices for part in parts]), np.vstack([part.normals for part in parts]), faces


class Gltf:
    def __init__(self) -> None:
        self._lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._chunks: list[bytes] = []
        self._size = 0
        self._document: dict[str, Any] = {}
        self._known: dict[Hashable, Any] = {}

    def mesh(self, parts: Sequence[Part], looks: Sequence[Look] | None = None) -> int:
        """`looks` stand in for the parts' own. A part is stored once, however often it is used."""
        key = tuple(parts), tuple(looks or (part.look for part in parts))
        if key not in self._known:
            pairs = (pair for pair in zip(*key, strict=True) if len(pair[0].faces))
            primitives = [self._geometry(part, look) | {"material": self._material(look)} for part, look in pairs]
            self._known[key] = self._add("meshes", {"primitives": primitives})
        return self._known[key]

    def node(
        self,
        name: str,
        mesh: int | None = None,
        children: Sequence[int] = (),
        at: Sequence[float] = (),
        scale: Sequence[float] = (),
        turn: float = 0.0,
        extras: Mapping[str, Any] | None = None,
    ) -> int:
        """`at` and `scale` are along east, north and up. `turn` is about the vertical, in radians."""
        optional = {
            "children": list(children),
            "translation": at and [round(at[0], 3), round(at[2], 3), round(-at[1], 3)],
            "scale": scale and [round(scale[axis], 3) for axis in (0, 2, 1)],
            "rotation": turn and [0, math.sin(turn / 2), 0, math.cos(turn / 2)],
            "extras": extras,
        }
        node = {"name": name} | {key: value for key, value in optional.items() if value}
        return self._add("nodes", node | ({} if mesh is None else {"mesh": mesh}))

    def sun(self, towards: Array) -> int:
        """A light that shines from that direction of the site. It must not be on the horizon."""
        self._document = {"extensionsUsed": [_LIGHTS], "extensions": {_LIGHTS: {"lights": [_SUN]}}}
        x, y, z = y_up(towards[None] / np.linalg.norm(towards))[0].tolist()
        turn = np.array([-y, x, 0, 1 + z])  # A light shines along its own -z.
        rotation = (turn / np.linalg.norm(turn)).tolist()
        return self._add("nodes", {"name": "sun", "rotation": rotation, "extensions": {_LIGHTS: {"light": 0}}})

    def scene(self, name: str, nodes: Sequence[int]) -> None:
        """The first is the one on show."""
        self._add("scenes", {"name": name, "nodes": list(nodes)})

    def write(self, out: Path, extras: Mapping[str, Any]) -> None:
        document = {
            "scene": 0,
            "samplers": [SAMPLER, SAMPLER | dict.fromkeys(("wrapS", "wrapT"), _REPEAT)],
            **self._document,
            **self._lists,
        }
        write_container(document, extras, self._size, self._chunks, out)

    def _add(self, kind: str, entry: dict[str, Any]) -> int:
        self._lists[kind].append(entry)
        return len(self._lists[kind]) - 1

    def _view(self, data: bytes, **more: int) -> int:
        view = self._add("bufferViews", {"buffer": 0, "byteOffset": self._size, "byteLength": len(data), **more})
        self._chunks.append(data)
        self._size += len(data) + -len(data) % 4
        return view

    def _accessor(self, values: Array) -> int:
        view = self._view(values.tobytes(), target=VERTICES if values.ndim > 1 else INDICES)
        kind = f"VEC{values.shape[1]}" if values.ndim > 1 else "SCALAR"
        limits = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()} if kind == "VEC3" else {}
        accessor = {"bufferView": view, "componentType": COMPONENTS[values.dtype.name], "type": kind}
        return self._add("accessors", accessor | {"count": len(values)} | limits)

    def _geometry(self, part: Part, look: Look) -> dict[str, Any]:
        if part not in self._known:
            normals = np.where(part.normals.any(axis=1, keepdims=True), part.normals, (0, 0, 1))
            arrays = {
                "POSITION": y_up(part.vertices),
                "NORMAL": y_up(normals / np.linalg.norm(normals, axis=1)[:, None]),
            }
            arrays |= {} if part.uvs is None else {"TEXCOORD_0": part.uvs.astype("<f4")}
            if look.detail:
                arrays["TEXCOORD_1"] = (part.vertices[:, :2] * (1, -1) / look.detail[1]).astype("<f4")
            self._known[part] = {
                "attributes": {name: self._accessor(values) for name, values in arrays.items()},
                "indices": self._accessor(part.faces.astype("<u2" if len(normals) < 0xFFFF else "<u4").ravel()),
            }
        return self._known[part]

    def _material(self, look: Look) -> int:
        if look not in self._known:
            colour = linear_from_srgb(look.colour)
            surface = {"baseColorFactor": [*colour, int(not look.unseen)], "metallicFactor": 0}
            surface |= {"roughnessFactor": _ROUGHNESS.get(look.surface, 1)}
            if look.picture:
                surface["baseColorTexture"] = {"index": self._texture(look.picture, look.repeats)}
            facts = {"surface": look.surface, "friction": look.friction}
            material = {"name": look.surface, "pbrMetallicRoughness": surface, "extras": facts}
            material |= {"alphaMode": "BLEND"} if look.unseen else {}
            if look.detail:
                material["occlusionTexture"] = {"index": self._texture(look.detail[0], True), "texCoord": 1}
            cut = {"alphaMode": "MASK", "alphaCutoff": 0.4, "doubleSided": True} if look.cut_out else {}
            self._known[look] = self._add("materials", material | cut)
        return self._known[look]

    def _texture(self, picture: bytes, repeats: bool) -> int:
        if picture not in self._known:
            kind = "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"
            image = self._add("images", {"bufferView": self._view(picture), "mimeType": kind})
            self._known[picture] = self._add("textures", {"sampler": int(repeats), "source": image})
        return self._known[picture]
