"""A landscape for Unreal, whose x is east and y south, in centimetres."""

import json
from pathlib import Path

import cv2
import numpy as np
import shapely

from processing.export.formats.engine_scene import grouped
from processing.export.gltf import Gltf
from processing.export.subject import Subject
from processing.scene.classes import VEGETATION, Class
from processing.view.patch import Box

_SIDES = 127, 253, 505, 1009, 2017, 4033
_LAYERS = {"road": [Class.ROAD], "water": [Class.WATER], "vegetation": VEGETATION, "building": [Class.BUILDING]}
_SPAN_M = 512.0
"""Of a height map at a Z scale of 100."""
_STEPS = """1. In Landscape mode, choose Import from File and heightmap.png ({side} x {side}). Leave Flip Y Axis off.
2. Type the Scale: X {scale[0]}, Y {scale[1]}, Z {scale[2]}. Give each layer its weight_ file, and import.
3. Select the landscape, and type its Location: X {location[0]}, Y {location[1]}, Z {location[2]}.
4. colour.png covers the whole landscape once. In its material, set LandscapeCoords' Mapping Scale to {quads}.
5. For detail at eye height, multiply that by twice detail.png, with sRGB off and a Mapping Scale of {detail_scale}.
6. File > Import Into Level, with objects.glb, adds what stands on it, at 0, 0, 0.

X is east and Y is south. 0, 0, 0 is at {origin[0]} E, {origin[1]} N on {crs}, at a height of {origin[2]} m.
"""


def write(subject: Subject, folder: Path, _: str) -> None:
    ground, origin = subject.ground, subject.origin
    side = next((side for side in _SIDES if ground.box.longest_m / (side - 1) < 0.6 * ground.grid.cell_m), _SIDES[-1])
    step_cm = int(np.ceil(100 * (ground.box.longest_m + 1) / (side - 1)))
    offsets = (np.arange(side) - (side - 1) / 2) * step_cm / 100
    rises_m, kinds = np.empty((side, side), np.float32), np.empty((side, side), np.uint8)
    for rows in np.array_split(np.arange(side), 16):
        xy = np.stack(np.meshgrid(origin[0] + offsets, origin[1] - offsets[rows]), axis=-1)
        rises_m[rows], kinds[rows] = ground.heights(xy) - origin[2], ground.kinds(xy)
    z_scale = int(100 * np.ceil(2.001 * np.abs(rises_m).max() / _SPAN_M)) or 100
    cv2.imwrite(
        folder / "heightmap.png", np.round(32768 + rises_m * 65536 / (_SPAN_M * z_scale / 100)).astype(np.uint16)
    )
    masks = {name: np.isin(kinds, members) for name, members in _LAYERS.items()}
    for name, mask in (masks | {"ground": ~np.any(list(masks.values()), axis=0)}).items():
        cv2.imwrite(folder / f"weight_{name}.png", mask.astype(np.uint8) * 255)
    box = Box.around(origin[:2] + offsets[[0, -1], None])
    pixels = min(8192, 2 ** int(np.ceil(np.log2(box.longest_m / subject.picture.step_m))))
    cv2.imwrite(folder / "colour.png", cv2.cvtColor(subject.picture.of(box, pixels), cv2.COLOR_RGB2BGR))
    cv2.imwrite(folder / "detail.png", detail := subject.picture.tiles.detail.levels[0])
    if things := [*subject.standing, *subject.horizon(shapely.box(*box))]:
        gltf = Gltf()
        gltf.scene("objects", grouped(gltf, things, origin, {}))
        gltf.write(folder / "objects.glb", subject.note_of(origin))
    corner_cm = -step_cm * (side - 1) // 2
    facts = {"side": side, "scale": [step_cm, step_cm, z_scale], "location": [corner_cm, corner_cm, 0]}
    facts |= {"detail_scale": round(100 * len(detail) * subject.picture.tiles.detail_m / step_cm, 2)}
    facts |= subject.note_of(origin)
    (folder / "landscape.json").write_text(json.dumps(facts | {"name": subject.name}, indent=2), encoding="utf-8")
    (folder / "README.txt").write_text(_STEPS.format(quads=side - 1, **facts), encoding="utf-8")
    subject.notes.append(f"The scale to type is X {step_cm}, Y {step_cm}, Z {z_scale}. README.txt has the steps.")
