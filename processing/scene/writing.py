"""scene.glb, the plants' assets and the GeoJSON layers."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from scipy.cluster.vq import kmeans2

from processing.export.gltf import Gltf, Look
from processing.export.tileset import frame_note
from processing.geo.frame import SiteFrame
from processing.scene.parts import Painted, Scene
from processing.scene.plants.finding import Plant
from processing.scene.plants.library import Asset, collider, nearest_asset, our_assets, write_asset

POORLY_SEEN = 0.6
"""Of a building's walls."""
_TINTS = 10
_SPRIG_GAIN = 1.08
"""Makes up for the greys of the leaves' picture."""
_GOLDEN = 2.39996

Properties = dict[str, Any]


def write_scene(scene: Scene, frame: SiteFrame, users: Sequence[Asset], folder: Path) -> Properties:
    """Returns how many there are of each thing."""
    gltf = Gltf()
    buildings = [_of_building(number, each) for number, each in enumerate(scene.buildings, 1)]
    groups = {
        "ground": [gltf.node(f"ground_{number}", gltf.mesh(parts)) for number, parts in enumerate(scene.ground, 1)],
        "buildings": [
            gltf.node(f"building_{facts['id']}", gltf.mesh(each.parts), extras=facts)
            for each, facts in zip(scene.buildings, buildings, strict=True)
        ],
        "objects": [gltf.node(f"{each.kind}_{n}", gltf.mesh([each.part()])) for n, each in enumerate(scene.things, 1)],
    }
    solid = [*scene.ground, *(each.parts for each in scene.buildings), [each.part() for each in scene.things]]
    triangles = sum(len(part.faces) for parts in solid for part in parts)
    chosen = _chosen(scene.plants, users, scene.most_triangles - triangles)
    plants = [_of_plant(number, *each) for number, each in enumerate(zip(scene.plants, chosen, strict=True), 1)]
    groups["trees"] = list(_planted(gltf, scene.plants, chosen, plants))
    gltf.scene("scene", [gltf.node(name, children=nodes) for name, nodes in groups.items()])
    gltf.write(folder / "scene.glb", frame_note(frame))
    for asset in {asset for asset, _ in chosen}:
        write_asset(asset, folder / "assets" / f"{asset.name}.glb")

    roads = [(road.area, {"kind": "surface", "area_m2": round(road.area.area)}) for road in scene.roads]
    lines = [each for road in scene.roads for each in road.lines]
    roads += [(line, {"kind": "centre", "width_m": round(width_m, 1)}) for line, width_m in lines]
    layers = {
        "buildings": zip([each.building.footprint for each in scene.buildings], buildings, strict=True),
        "trees": zip([shapely.Point(each.foot[:2]) for each in scene.plants], plants, strict=True),
        "roads": roads,
        "objects": [
            (shapely.Polygon(each.feet[:, :2]), {"kind": each.kind, "height_m": round(each.height_m, 1)})
            for each in scene.things
        ],
    }
    for name, features in layers.items():
        _write_layer(features, frame, folder / f"{name}.geojson")
    shrubs = sum(plant.form == "shrub" for plant in scene.plants)
    return {
        "area_m2": round(scene.area_m2),
        "buildings": len(buildings),
        "poorly_seen": sum(facts["poorly_seen"] for facts in buildings),
        "trees": len(plants) - shrubs,
        "shrubs": shrubs,
        "roads_m": round(sum(line.length for line, _ in lines)),
        "objects": len(scene.things),
        "triangles": triangles + sum(asset.triangles(level) for asset, level in chosen),
    }


def _of_building(number: int, painted: Painted) -> Properties:
    building, seen = painted.building, painted.walls_seen
    lengths = {name: round(getattr(building, name), 2) for name in ("ground_m", "eaves_m", "height_m", "error_m")}
    return {
        "id": number,
        "roof": building.roof,
        "sections": building.sections,
        "area_m2": round(building.footprint.area, 1),
        **lengths,
        "walls_seen": seen and round(seen, 2),
        "poorly_seen": seen is not None and seen < POORLY_SEEN,
    }


def _of_plant(number: int, plant: Plant, chosen: tuple[Asset, int]) -> Properties:
    return {
        "id": number,
        "form": plant.form,
        "ground_m": round(plant.foot[2], 2),
        "height_m": round(plant.height_m, 1),
        "radius_m": round(plant.radius_m, 1),
        "colour": "#" + bytes(plant.colour).hex(),
        "asset": chosen[0].name,
        "collider": collider(chosen[0], plant.height_m, plant.radius_m),
    }


def _chosen(plants: Sequence[Plant], users: Sequence[Asset], triangles: int) -> list[tuple[Asset, int]]:
    """Each plant's asset and level. All start coarse, and the largest gain detail first, while triangles last."""
    ours = [nearest_asset(plant, our_assets()) for plant in plants]
    chosen = [(asset, len(asset.levels) - 1) for asset in ours]
    triangles -= sum(asset.triangles(level) for asset, level in chosen)
    order = sorted(range(len(plants)), key=lambda index: -plants[index].height_m * plants[index].radius_m)
    for level, assets in ((1, our_assets()), (0, our_assets()), (0, [*our_assets(), *users])):
        for index in order:
            asset = nearest_asset(plants[index], assets)
            if (more := asset.triangles(level) - chosen[index][0].triangles(chosen[index][1])) <= max(triangles, 0):
                chosen[index], triangles = (asset, level), triangles - more
    return chosen


def _planted(
    gltf: Gltf, plants: Sequence[Plant], chosen: Sequence[tuple[Asset, int]], facts: Sequence[Properties]
) -> Iterable[int]:
    """A few tints serve them all, so that a viewer can draw many at once."""
    if not plants:
        return
    colours = np.array([plant.colour for plant in plants], float)
    distinct = np.unique(colours, axis=0)
    starts = [distinct[0]]
    while len(starts) < min(_TINTS, len(distinct)):  # The furthest each time, so that one autumn tree keeps its colour.
        starts.append(distinct[np.linalg.norm(distinct[:, None] - starts, axis=-1).min(axis=1).argmax()])
    tints, owners = kmeans2(colours, np.array(starts), iter=1, minit="matrix")
    for plant, (asset, level), tint, extras in zip(plants, chosen, tints[owners], facts, strict=True):
        red, green, blue = np.minimum(_SPRIG_GAIN * tint, 255).astype(int).tolist()
        parts = asset.levels[level]
        looks: list[Look] = [
            part.look if asset.own or not part.look.cut_out else replace(part.look, colour=(red, green, blue))
            for part in parts
        ]
        scale = plant.radius_m, plant.radius_m, plant.height_m
        name, turn = f"tree_{extras['id']}", _GOLDEN * extras["id"]
        yield gltf.node(name, gltf.mesh(parts, looks), (), plant.foot, scale, turn, extras)


def _write_layer(features: Iterable[tuple[shapely.Geometry, Properties]], frame: SiteFrame, out: Path) -> None:
    def placed(shape: shapely.Geometry) -> Any:
        return shapely.geometry.mapping(
            shapely.orient_polygons(shapely.transform(shape, lambda xy: frame.lon_lat(xy).round(8)))
        )

    listed = [{"type": "Feature", "geometry": placed(shape), "properties": facts} for shape, facts in features]
    text = json.dumps({"type": "FeatureCollection", "features": listed}, separators=(",", ":"), allow_nan=False)
    out.write_text(text + "\n", encoding="utf-8")
