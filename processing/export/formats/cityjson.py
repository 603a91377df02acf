"""CityJSON 2.0: buildings as solids with their roofs and walls named, and the relief, roads, water and trees."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from trimesh.triangles import cross

from processing.arrays import Array
from processing.export.gltf import Part
from processing.export.subject import Subject

_COVERS = {"ground": "TINRelief", "road": "Road", "water": "WaterBody"}
_FACES = [{"type": f"{name}Surface"} for name in ("Wall", "Roof", "OuterCeiling", "Ground")]


class _Vertices:
    """In whole millimetres, each listed once."""

    def __init__(self) -> None:
        self.known: dict[tuple[int, ...], int] = {}

    def of(self, points: Array) -> Array:
        rows = map(tuple, np.round(1000 * points.reshape(-1, 3)).astype(int).tolist())
        return np.reshape([self.known.setdefault(row, len(self.known)) for row in rows], points.shape[:-1])


def write(subject: Subject, folder: Path, stem: str) -> None:
    vertices, objects = _Vertices(), {}
    for each in subject.scene:
        facts = {key: value for key, value in each.facts.items() if key not in ("id", "asset", "collider")}
        if each.group == "buildings":
            objects[each.name] = _object("Building", _solid(_corners(each.parts), vertices), facts)
        elif each.group == "trees":
            point = {"type": "MultiPoint", "lod": "0", "boundaries": vertices.of(np.array([each.at])).tolist()}
            objects[each.name] = _object("SolitaryVegetationObject", point, facts)
        elif each.group == "objects":
            shape = _surface("MultiSurface", each.parts, vertices)
            objects[each.name] = _object("CityFurniture", shape, {"kind": each.parts[0].look.surface})
        else:
            for part in each.parts:
                shape = _surface(
                    "CompositeSurface" if part.look.surface == "ground" else "MultiSurface", [part], vertices
                )
                objects[each.name.replace("ground", part.look.surface)] = _object(_COVERS[part.look.surface], shape, {})
    listed = np.array(list(vertices.known))
    extent = subject.on_grid(np.array([listed.min(axis=0), listed.max(axis=0)]) / 1000).ravel().tolist()
    system = f"https://www.opengis.net/def/crs/EPSG/0/{subject.frame.epsg}"
    document = {
        "type": "CityJSON",
        "version": "2.0",
        "transform": {"scale": [0.001] * 3, "translate": subject.on_grid(np.zeros(3)).tolist()},
        "metadata": {"title": subject.name, "referenceSystem": system, "geographicalExtent": extent},
        "CityObjects": objects,
        "vertices": listed.tolist(),
    }
    (folder / f"{stem}.json").write_text(json.dumps(document, separators=(",", ":")), encoding="utf-8")


def _object(kind: str, geometry: dict[str, Any], facts: dict[str, Any]) -> dict[str, Any]:
    return {"type": kind, "attributes": facts, "geometry": [geometry]}


def _corners(parts: Sequence[Part]) -> Array:
    return np.concatenate([part.vertices[part.faces] for part in parts])


def _surface(kind: str, parts: Sequence[Part], vertices: _Vertices) -> dict[str, Any]:
    return {"type": kind, "lod": "1", "boundaries": vertices.of(_corners(parts))[:, None].tolist()}


def _solid(corners: Array, vertices: _Vertices) -> dict[str, Any]:
    ups = (normals := cross(corners))[:, 2] / (np.linalg.norm(normals, axis=1) + 1e-12)
    lowest = corners[..., 2].max(axis=1) < corners[..., 2].min() + 0.01
    semantics = {"surfaces": _FACES, "values": [np.select([lowest, ups > 0.2, ups < -0.2], [3, 1, 2]).tolist()]}
    return {
        "type": "Solid",
        "lod": "2.2",
        "boundaries": [vertices.of(corners)[:, None].tolist()],
        "semantics": semantics,
    }
