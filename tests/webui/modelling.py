"""A stand-in for the refinement: its model is a green slope that is red in the north-east, on two levels of detail."""

import io
import json
import shutil

import numpy as np
import trimesh
from PIL import Image

from edge.site.folder import Site

HALF_M, MIDDLE = 40.0, (30.0, -20.0, 500.0)
RED, GREEN = (200, 40, 40), (40, 160, 60)
QUARTERS = (1, 1), (1, -1), (-1, 1), (-1, -1)


def height_m(x):
    return MIDDLE[2] + 0.1 * (x - MIDDLE[0])


def refine(root, quality, on_progress=lambda *_: None, **report):
    site = Site(root)
    with site.writing():
        on_progress("Finding depth", 0.25)
        draft = shutil.copytree(site.products, site.draft_products(), dirs_exist_ok=True)
        write_tiles(draft / "tiles")
        shutil.copy(draft / "tiles" / "root.glb", draft / "mesh.glb")
        (draft / "report.html").write_text("<!doctype html><title>Report</title><h1>Report</h1>")
        (draft / "report.json").write_text(json.dumps(site.read_report() | {"quality": quality} | report))
        on_progress("Writing the files", 0.9)
        site.publish_products(draft)
        return site.read_report()


def write_tiles(folder):
    folder.mkdir(exist_ok=True)
    (x, y, _), half = MIDDLE, HALF_M / 2
    picture = Image.new("RGB", (64, 64), GREEN)
    picture.paste(RED, (32, 0, 64, 32))
    root = _tile(folder / "root.glb", x, y, HALF_M, picture) | {"geometricError": 0.5, "refine": "REPLACE"}
    root["transform"] = [0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 6378137, 0, 0, 1]
    root["children"] = [
        _tile(
            folder / f"{n}.glb", x + east * half, y + north * half, half, Image.new("RGB", (8, 8), GREEN if n else RED)
        )
        for n, (east, north) in enumerate(QUARTERS)
    ]
    (folder / "tileset.json").write_text(json.dumps({"asset": {"version": "1.1"}, "geometricError": 99, "root": root}))


def _tile(path, x, y, half, picture):
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=95)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    east, north = ((x, y) + half * (2 * corners - 1)).T
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=Image.open(jpeg))
    looks = trimesh.visual.TextureVisuals(corners, material)
    mesh = trimesh.Trimesh(np.c_[east, height_m(east), -north], [(0, 1, 2), (0, 2, 3)], visual=looks)
    path.write_bytes(trimesh.exchange.gltf.export_glb(mesh.scene(), tree_postprocessor=_unlit))
    box = [x, y, height_m(x), half, 0, 0, 0, half, 0, 0, 0, 0.1 * half]
    return {"boundingVolume": {"box": box}, "geometricError": 0, "content": {"uri": path.name}}


def _unlit(tree):
    tree["extensionsUsed"] = ["KHR_materials_unlit"]
    tree["materials"][0]["extensions"] = {"KHR_materials_unlit": {}}
