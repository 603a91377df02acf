"""3D Tiles 1.1: a tree of glTF files, each of which gives way to its children as the viewer comes closer."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.export.glb import write_glb
from processing.files import whole_file
from processing.geo.frame import SiteFrame, transformer
from processing.geo.geoid import geoid_height_m

_LEVELS_PER_FILE = 5
"""Deeper tiles are listed in files of their own, so that a large site opens as quickly as a small one."""
_GEOGRAPHIC, _GEOCENTRIC = 4979, 4978
_SLACK_M = 0.01


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    piece: Path
    box: Array
    """The low and high corner of it and all its descendants, in the site frame."""
    error_m: float
    texels: int
    children: tuple["Node", ...]

    @property
    def levels(self) -> int:
        return 1 + (self.children[0].levels if self.children else 0)


def frame_note(frame: SiteFrame) -> dict[str, Any]:
    """Where the model's own coordinates start, on the grid of the other products."""
    return {"crs": f"EPSG:{frame.epsg}", "origin": [frame.east_m, frame.north_m, 0]}


def write_tileset(root: Node, frame: SiteFrame, folder: Path) -> None:
    """tileset.json appears last."""
    entry = _entry(root, folder) | {"transform": earth_from_site(frame, root.box.mean(axis=0)).T.ravel().tolist()}
    whole_m = max(float(np.linalg.norm(np.ptp(root.box, axis=0))), 2 * root.error_m)
    _write(folder / "tileset.json", entry, whole_m, {"extras": frame_note(frame)})


def earth_from_site(frame: SiteFrame, middle: Array) -> Array:
    """A 4 x 4 matrix, true at `middle`, with the grid's turn and scale. The Earth falls 2 cm below it in 500 m."""
    points = middle + np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
    lon, lat = frame.lon_lat(points).T
    heights = points[:, 2] + geoid_height_m(lat[0], lon[0])
    earth = np.array(transformer(_GEOGRAPHIC, _GEOCENTRIC).transform(lon, lat, heights))
    axes = (earth[:, 1:4] - earth[:, 4:]) / 2
    return np.vstack([np.column_stack([axes, earth[:, 0] - axes @ middle]), [0, 0, 0, 1]])


def _entry(node: Node, folder: Path) -> dict[str, Any]:
    """Writes the node's files, and those of all below it."""
    write_glb([node.piece], folder / f"{node.name}.glb")
    children = [_entry(child, folder) for child in node.children]
    if (node.levels - 1) % _LEVELS_PER_FILE == 0:
        for child, entry in zip(node.children, children, strict=True):
            _write(folder / f"{child.name}.json", entry, node.error_m, {})
        children = [_bare(child, node.error_m, f"{child.name}.json") for child in node.children]
    return _bare(node, node.error_m, f"{node.name}.glb") | ({"children": children} if children else {})


def _bare(node: Node, error_m: float, uri: str) -> dict[str, Any]:
    # With slack that grows upwards, rounding leaves each box inside its parent's.
    halves = np.diag(np.ptp(node.box, axis=0) / 2 + _SLACK_M * node.levels)
    box = np.append(node.box.mean(axis=0), halves).round(3).tolist()
    return {"boundingVolume": {"box": box}, "geometricError": round(error_m, 4), "content": {"uri": uri}}


def _write(path: Path, root: dict[str, Any], error_m: float, asset: dict[str, Any]) -> None:
    tileset = {
        "asset": {"version": "1.1"} | asset,
        "geometricError": round(error_m, 4),
        "root": root | {"refine": "REPLACE"},
    }
    with whole_file(path) as stream:
        stream.write(json.dumps(tileset, separators=(",", ":")).encode())
