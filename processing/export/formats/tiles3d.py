"""3D Tiles 1.0 with b3dm, which ATAK and older viewers need and newer ones still read."""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from processing.arrays import Array
from processing.export.gltf import Gltf
from processing.export.placed import Placed
from processing.export.subject import Subject
from processing.export.tileset import earth_from_site, frame_note

_TILE_M = 128.0
_TABLE = b'{"BATCH_LENGTH":0}  '
"""With the header, it ends on a multiple of 8 bytes."""


def write(subject: Subject, folder: Path, _: str) -> None:
    if subject.report.get("heights") != "EGM96":
        subject.notes.append("The site's heights were taken to be above sea level. If they are not, it will float.")
    if subject.from_photos:
        return _rewrap(subject.products / "tiles", folder)
    tiles: dict[tuple[int, ...], list[tuple[Placed, Array]]] = defaultdict(list)
    for each in subject.scene:
        box = _box([part.vertices for part in each.baked()])
        tiles[tuple((box.mean(axis=0)[:2] // _TILE_M).astype(int))].append((each, box))
    children, boxes = [], []
    for number, members in enumerate(tiles.values()):
        gltf, path = Gltf(), folder / f"{number}.b3dm"
        gltf.scene("tile", [each.node(gltf) for each, _ in members])
        gltf.write(path, {})
        path.write_bytes(_b3dm(path.read_bytes()))
        boxes.append(_box([box for _, box in members]))
        children.append(_tile(boxes[-1], 0.01, 0) | {"content": {"uri": path.name}})
    whole = _box(boxes)
    size_m, transform = float(np.linalg.norm(np.ptp(whole, axis=0))), earth_from_site(subject.frame, whole.mean(axis=0))
    root = _tile(whole, 0.02, size_m / 2) | {
        "refine": "ADD",
        "transform": transform.T.ravel().tolist(),
        "children": children,
    }
    tileset = {"asset": {"version": "1.0", "extras": frame_note(subject.frame)}, "geometricError": size_m, "root": root}
    (folder / "tileset.json").write_text(json.dumps(tileset), encoding="utf-8")
    return None


def _box(points: Sequence[Array]) -> Array:
    every = np.vstack(points)
    return np.array([every.min(axis=0), every.max(axis=0)])


def _tile(box: Array, slack_m: float, error_m: float) -> dict[str, Any]:
    volume = np.append(box.mean(axis=0), np.diag(np.ptp(box, axis=0) / 2 + slack_m)).round(3).tolist()
    return {"boundingVolume": {"box": volume}, "geometricError": error_m}


def _b3dm(glb: bytes) -> bytes:
    """The glTF too must end on a multiple of 8, so its JSON may gain spaces."""
    size, more = int.from_bytes(glb[12:16], "little"), -len(glb) % 8
    header = struct.pack("<4sIII4s", b"glTF", 2, len(glb) + more, size + more, b"JSON")
    body = _TABLE + header + glb[20 : 20 + size] + b" " * more + glb[20 + size :]
    return struct.pack("<4s6I", b"b3dm", 1, 28 + len(body), len(_TABLE), 0, 0, 0) + body


def _rewrap(tiles: Path, folder: Path) -> None:
    for path in tiles.glob("*.glb"):
        (folder / f"{path.stem}.b3dm").write_bytes(_b3dm(path.read_bytes()))
    for path in tiles.glob("*.json"):
        tileset = json.loads(path.read_text(encoding="utf-8").replace('.glb"', '.b3dm"'))
        tileset["asset"]["version"] = "1.0"
        (folder / path.name).write_text(json.dumps(tileset), encoding="utf-8")
