"""A scene's files, as other programs read them."""

import json

import numpy as np
import shapely
import trimesh
from pyproj import Transformer


def iou(found, true):
    return round(float((found & true).sum() / (found | true).sum()), 3)


def layer(products, name, crs, origin=(0, 0)):
    """Each feature's shape and properties."""
    to_grid = Transformer.from_crs(4326, crs, always_xy=True).transform
    features = json.loads((products / f"{name}.geojson").read_text())["features"]
    shapes = [shapely.geometry.shape(each["geometry"]) for each in features]
    shapes = shapely.transform(np.array(shapes, object), lambda xy: np.column_stack(to_grid(*xy.T)) - origin)
    return list(shapes), [each["properties"] for each in features]


def solids(products, group="buildings"):
    """Each of the group's nodes, welded. x is east, y north and z up."""
    scene = trimesh.load_scene(products / "scene.glb")
    found = []
    for node in scene.graph.transforms.children.get(group, []):
        parts = [
            scene.geometry[name] for each in scene.graph.transforms.successors(node) if (name := scene.graph[each][1])
        ]
        triangles = np.vstack([part.triangles for part in parts])[..., [0, 2, 1]] * (1, -1, 1)
        found.append(trimesh.Trimesh(**trimesh.triangles.to_kwargs(triangles)))
    return found


def gltf_tree(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
