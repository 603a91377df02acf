"""The assets that stand in for plants: ours, and those that a user brings."""

import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args

import numpy as np
import trimesh

from processing.errors import OverflightError
from processing.export.gltf import Gltf, Look, Part, srgb_from_linear
from processing.scene.plants.finding import Form, Plant
from processing.scene.plants.shapes import LEVELS, plant_parts

MOST_ASSETS, MOST_BYTES, MOST_TRIANGLES = 50, 20_000_000, 50_000
_OURS: dict[str, tuple[Form, float, float, float]] = {
    "conifer-spruce": ("conifer", 4.5, 0.08, 0.07),
    "conifer-fir": ("conifer", 3.0, 0.1, 0.06),
    "conifer-pine": ("conifer", 6.5, 0.3, 0.09),
    "broadleaf-spreading": ("broadleaf", 1.5, 0.22, 0.06),
    "broadleaf-round": ("broadleaf", 2.4, 0.2, 0.065),
    "broadleaf-upright": ("broadleaf", 4.0, 0.2, 0.08),
    "palm-date": ("palm", 3.2, 0.55, 0.1),
    "palm-tall": ("palm", 5.5, 0.72, 0.08),
    "bare-spreading": ("bare", 1.8, 0.22, 0.06),
    "bare-upright": ("bare", 3.5, 0.25, 0.08),
    "shrub-low": ("shrub", 0.9, -0.4, 0),
    "shrub-round": ("shrub", 1.8, -0.3, 0),
}
"""Each one's form, height over radius, foot of the crown as a share of the height, and trunk as one of the radius."""


@dataclass(frozen=True, eq=False)
class Asset:
    name: str
    form: Form
    slenderness: float
    trunk: float
    levels: tuple[list[Part], ...]
    """Finest first. Each is one unit high and one in radius."""
    own: bool = False
    """A user's keeps its colours."""

    def triangles(self, level: int) -> int:
        return sum(len(part.faces) for part in self.levels[level])


@cache
def our_assets() -> list[Asset]:
    return [
        Asset(name, form, slenderness, trunk, tuple(plant_parts(form, base, trunk, at, seed) for at in range(LEVELS)))
        for seed, (name, (form, slenderness, base, trunk)) in enumerate(_OURS.items())
    ]


def users_assets(folder: Path) -> list[Asset]:
    paths = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in (".glb", ".gltf"))
    if len(paths) > MOST_ASSETS:
        raise OverflightError(f"{folder} has over {MOST_ASSETS} trees. Take some out.")
    return [_read(path) for path in paths]


def nearest_asset(plant: Plant, assets: Sequence[Asset]) -> Asset:
    """Of its form, a user's before ours, and then by shape."""
    slenderness = plant.height_m / plant.radius_m
    fitting = (asset for asset in assets if asset.form == plant.form)
    return min(fitting, key=lambda asset: (not asset.own, abs(math.log(asset.slenderness / slenderness))))


def collider(asset: Asset, height_m: float, radius_m: float) -> dict[str, Any] | None:
    """An upright cylinder that stands on the plant's foot. A shrub has none."""
    sizes = {"radius_m": round(max(0.08, asset.trunk * radius_m), 2), "height_m": round(0.7 * height_m, 2)}
    return {"shape": "cylinder", **sizes} if asset.trunk else None


def write_asset(asset: Asset, out: Path) -> None:
    """At a radius of 1 m, with a scene for each level of detail."""
    gltf, facts = Gltf(), {"form": asset.form, "collider": collider(asset, asset.slenderness, 1)}
    for level, parts in enumerate(asset.levels):
        node = gltf.node(f"{asset.name}_LOD{level}", gltf.mesh(parts), scale=(1, 1, asset.slenderness), extras=facts)
        gltf.scene(f"LOD{level}", [node])
    gltf.write(out, facts | {"triangles": [asset.triangles(level) for level in range(len(asset.levels))]})


def _read(path: Path) -> Asset:
    name = re.sub(r"[\W_]+", "-", path.stem.lower()).strip("-")
    forms = [form for form in get_args(Form) if form in name]
    if len(forms) != 1:
        raise OverflightError(f"Put one form in the name of {path}: {', '.join(get_args(Form))}.")
    if path.stat().st_size > MOST_BYTES:
        raise OverflightError(f"{path} is over {MOST_BYTES // 10**6} MB. Use a lighter tree.")
    try:
        meshes = [each for each in trimesh.load_scene(path).dump() if isinstance(each, trimesh.Trimesh)]
        points = np.vstack([mesh.vertices for mesh in meshes])
        low, high = points.min(axis=0), points.max(axis=0)
        foot, (wide, tall, deep) = np.where((0, 1, 0), low, (low + high) / 2), (high - low).tolist()
        radius = max(wide, deep) / 2
        slenderness, scale = tall / radius, np.array([1 / radius, 1 / tall, 1 / radius])
        parts = [_part(mesh.apply_translation(-foot).apply_scale(scale)) for mesh in meshes]
    except Exception as error:  # trimesh passes on whatever a broken file makes its parsers raise.
        raise OverflightError(f"{path} is not a tree in glTF 2.0. Export it again, as an uncompressed .glb.") from error
    if sum(len(part.faces) for part in parts) > MOST_TRIANGLES:
        raise OverflightError(f"{path} has over {MOST_TRIANGLES:,} triangles. Use a lighter tree.")
    like = next(asset for asset in our_assets() if asset.form == forms[0])
    return Asset(f"own-{name}", forms[0], slenderness, like.trunk, (parts,), own=True)


def _part(mesh: trimesh.Trimesh) -> Part:
    material, uvs, picture = getattr(mesh.visual, "material", None), getattr(mesh.visual, "uv", None), None
    if (image := getattr(material, "baseColorTexture", None)) is not None and uvs is not None:
        image.thumbnail((1024, 1024))
        image.convert("RGBA").save(stream := io.BytesIO(), "PNG")
        picture = stream.getvalue()
    linear = getattr(material or mesh.visual, "baseColorFactor" if material else "main_color", None)
    colour = (255, 255, 255) if linear is None else srgb_from_linear(np.divide(linear, 255))
    vertices, normals = (np.array(each)[:, [0, 2, 1]] * (1, -1, 1) for each in (mesh.vertices, mesh.vertex_normals))
    look = Look("leaves", colour, picture, cut_out=True)
    return Part(vertices, np.array(mesh.faces), normals, look, np.array(uvs) * (1, -1) + (0, 1) if picture else None)
