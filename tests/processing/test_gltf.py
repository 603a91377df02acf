"""glTF's colours, written and read back."""

import json

import numpy as np
import pytest

from processing.export.gltf import Gltf, Look, Part, linear_from_srgb, srgb_from_linear
from processing.export.placed import read_placed
from processing.scene.plants.library import users_assets


def test_every_level_survives_being_made_linear():
    greys = [(level,) * 3 for level in range(256)]
    assert [srgb_from_linear(linear_from_srgb(grey)) for grey in greys] == greys


def test_a_colour_is_stored_by_the_srgb_curve_and_read_back_by_it(tmp_path):
    gltf, colour = Gltf(), (13, 128, 255)
    part = Part(np.eye(3), np.array([[0, 1, 2]]), np.ones((3, 3)), Look("leaves", colour))
    gltf.scene("tree", [gltf.node("tree", gltf.mesh([part]))])
    gltf.write(path := tmp_path / "shrub.glb", {})
    data = path.read_bytes()
    (material,) = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])["materials"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([0.004, 0.2159, 1, 1])
    assert read_placed(path)[0].parts[0].look.colour == colour
    assert users_assets(tmp_path)[0].levels[0][0].look.colour == colour
