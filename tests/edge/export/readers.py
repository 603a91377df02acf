"""Each export as other programs read it. Points come back as easting, northing and height on the site's grid."""

import io
import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import gltf
import numpy as np
import pyogrio.raw
import pytest
import rasterio
import shapely
import trimesh
from panda3d import bullet, core
from PIL import Image
from pyproj import CRS, Transformer

from processing.geo.geoid import geoid_height_m
from tests.scenes import gltf_tree

HERE = Path(__file__).parent


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def gltf_faults(*paths):
    deno = Path(sys.executable).with_name("deno")
    command = [deno, "run", "--quiet", "--no-lock", "--allow-read", HERE / "validate.js", *paths]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def _z_up(scene):
    return np.vstack([mesh.vertices for mesh in scene.dump()])[:, [0, 2, 1]] * (1, -1, 1)


def _onto(epsg, crs, points):
    return np.column_stack([*Transformer.from_crs(crs, epsg, always_xy=True).transform(*points.T[:2]), points[:, 2]])


def of_gltf(path, epsg):
    note = gltf_tree(path)["asset"]["extras"]
    return _onto(epsg, note["crs"], _z_up(trimesh.load_scene(path)) + note["origin"])


def of_obj(folder, epsg):
    (path,), (offset,), (system,) = (folder.glob(pattern) for pattern in ("*.obj", "*_offset.xyz", "*_wkt.prj"))
    points = np.vstack([mesh.vertices for mesh in trimesh.load_scene(path).dump()])
    return _onto(epsg, CRS(system.read_text()), points + np.array(offset.read_text().split(" "), float))


def of_atak(path, epsg):
    ZipFile(path).extractall(folder := path.with_suffix(""))
    ZipFile(next(folder.glob("*/*.zip"))).extractall(folder / "model")
    return of_obj(folder / "model", epsg)


def glb_in(b3dm):
    magic, version, size, *tables = struct.unpack("<4s6I", b3dm[:28])
    start = 28 + sum(tables)
    assert (magic, version, size, size % 8, start % 8) == (b"b3dm", 1, len(b3dm), 0, 0)
    return b3dm[start:]


def of_3dtiles(folder, epsg):
    root, found = json.loads((folder / "tileset.json").read_text())["root"], []
    for tile in root["children"]:
        found.append(
            _z_up(trimesh.load_scene(io.BytesIO(glb_in((folder / tile["content"]["uri"]).read_bytes())), "glb"))
        )
        middle, *halves = np.reshape(tile["boundingVolume"]["box"], (4, 3))
        assert (np.abs(found[-1] - middle) <= np.diag(halves)).all()
    earth = trimesh.transform_points(np.vstack(found), np.reshape(root["transform"], (4, 4)).T)
    lon, lat, height = Transformer.from_crs(4978, 4979, always_xy=True).transform(*earth.T)
    return _onto(epsg, 4326, np.c_[lon, lat, height - geoid_height_m(lat[0], lon[0])])


def of_cityjson(path, epsg):
    city = json.loads(path.read_text())
    points = np.multiply(city["vertices"], city["transform"]["scale"]) + city["transform"]["translate"]
    return _onto(epsg, int(city["metadata"]["referenceSystem"].split("/")[-1]), points)


def vectors(path, layer):
    meta, _, shapes, columns = pyogrio.raw.read(path, layer=layer)
    return meta["crs"], shapely.from_wkb(shapes), dict(zip(meta["fields"], columns, strict=True))


def of_geopackage(path, epsg):
    crs, shapes, facts = vectors(path, "buildings")
    xy, owners = shapely.get_coordinates(shapes, return_index=True)
    return _onto(epsg, crs, np.c_[xy, (facts["ground_m"] + facts["height_m"])[owners]])


def of_kmz(path, epsg):
    """Its heights are above the ground, which is 398.9 m at the L's lowest wall."""
    crs, shapes, _ = vectors(path, "Buildings")
    return _onto(epsg, crs, shapely.get_coordinates(shapes, include_z=True) + np.array([0, 0, 398.9]))


def overlay_as_geotiff(path, out):
    (overlay,) = ElementTree.fromstring(ZipFile(path).read("doc.kml")).findall(".//{*}GroundOverlay")
    image = np.array(Image.open(io.BytesIO(ZipFile(path).read(overlay.findtext("{*}Icon/{*}href")))))
    sides = (float(overlay.findtext(f"{{*}}LatLonBox/{{*}}{side}")) for side in ("west", "south", "east", "north"))
    placing = rasterio.transform.from_bounds(*sides, *image.shape[1::-1])
    with rasterio.open(out, "w", "GTiff", *image.shape[1::-1], 4, "EPSG:4326", placing, "uint8") as raster:
        raster.write(np.moveaxis(image, -1, 0))


def of_unreal(folder, epsg):
    return of_gltf(folder / "objects.glb", epsg)


def unity_origin(folder):
    root = ElementTree.parse(folder / "tileset.xml").getroot()
    return np.array([float(root.get(name)) for name in ("easting", "northing", "altitude")])


def built_under_mono(folder):
    """What the editor script makes, by kind."""
    project = folder.parent / "project"
    scripts = shutil.copytree(folder, project / "Assets" / "My Site", dirs_exist_ok=True).glob("Editor/*.cs")
    subprocess.run(
        [program("mcs"), "-warnaserror", "-out:editor.exe", HERE / "UnityStandIn.cs", *scripts], cwd=project, check=True
    )
    lines = subprocess.run(
        [program("mono"), "editor.exe"], cwd=project, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    rows = [line.split() for line in lines.splitlines()]
    return {kind: [row[1:] for row in rows if row[0] == kind] for kind in ("collider", "ground", "corner")}


def of_unity(folder, _):
    return np.array(built_under_mono(folder)["corner"], float) + unity_origin(folder)


def heights_in_godot(folder, xy):
    """By rays onto the RAW tiles. Rows run north."""
    asked, order, bases = [], [], []
    for tile in ElementTree.parse(folder / "tileset.xml").findall("tile"):
        east, north, base, size, height, side = (
            float(tile.get(name)) for name in ("easting", "northing", "altitude", "size", "height", "resolution")
        )
        shares = (xy - (east, north)) / size
        if len(on := np.flatnonzero(((shares >= 0) & (shares < 1)).all(axis=1))):
            cells = (shares[on] * (side - 1)).tolist()
            asked.append({"path": str(folder / tile.get("heights")), "side": side, "height": height, "cells": cells})
            order += on.tolist()
            bases += [base] * len(on)
    (project := folder.parent / "godot").mkdir(exist_ok=True)
    (project / "project.godot").touch()
    (project / "rays.json").write_text(json.dumps(asked))
    shutil.copy(HERE / "rays.gd", project)
    printed = subprocess.run(
        [program("godot3-server"), "-s", "rays.gd"], cwd=project, capture_output=True, text=True, timeout=100
    )
    found = np.full(len(xy), np.nan)
    found[order] = np.array(json.loads(printed.stdout.partition("heights ")[2].splitlines()[0]), float) + bases
    return found


def heights_in_panda(path, xy, groups=("ground",)):
    """By rays onto the glTF's collision meshes. Panda3D turns it z up."""
    model, world = core.NodePath(gltf.load_model(str(path))), bullet.BulletWorld()
    for node in (node for group in groups for node in model.find_all_matches(f"**/{group}/**/+GeomNode")):
        mesh = bullet.BulletTriangleMesh()
        for geom in node.node().get_geoms():
            mesh.add_geom(geom, False, node.get_net_transform())
        (body := bullet.BulletRigidBodyNode()).add_shape(bullet.BulletTriangleMeshShape(mesh, dynamic=False))
        world.attach(body)
    *origin, base_m = gltf_tree(path)["asset"]["extras"]["origin"]
    hits = [world.ray_test_closest((x, y, 500), (x, y, -500)) for x, y in xy - origin]
    return np.array([hit.hit_pos.z + base_m if hit.has_hit() else np.nan for hit in hits])
