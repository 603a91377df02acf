"""Finding every part of the scene, a block or a building at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import shapely

from processing.export.gltf import Part
from processing.geo.frame import SiteFrame
from processing.poses.picture import Picture
from processing.scene.buildings.painting import paint_building
from processing.scene.buildings.shaping import LEAST_M2, Building, building_patches, shape_building
from processing.scene.centre_lines import centre_lines
from processing.scene.classes import BARE, Class
from processing.scene.furniture import Thing, find_things
from processing.scene.grid import Grid, closed
from processing.scene.plants.finding import Plant, find_plants, without_stray_palms
from processing.scene.sheets import SIDE, Sheets
from processing.scene.terrain import terrain_of
from processing.tasks import Run
from processing.view.mosaic import GeoTiff

_TRIANGLES, _USUAL_M2 = 280_000, 225.0**2
"""For a site of up to that size. A larger one gets more, by its width."""
_GROUND_SHARE = 0.3
_GROUND_TEXELS, _BUILDING_TEXELS = 32 << 20, 16 << 20
_FINEST_TEXEL_M = 0.025


@dataclass(frozen=True, eq=False)
class Painted:
    building: Building
    parts: list[Part]
    walls_seen: float | None


@dataclass(frozen=True, eq=False)
class Road:
    area: shapely.Polygon
    lines: list[tuple[shapely.LineString, float]]
    """Its centre lines, each with its width."""


@dataclass(frozen=True, eq=False)
class Scene:
    ground: list[list[Part]]
    buildings: list[Painted]
    plants: list[Plant]
    roads: list[Road]
    things: list[Thing]
    area_m2: float
    most_triangles: int


@dataclass(frozen=True, eq=False)
class _Found:
    buildings: list[shapely.Polygon]
    roads: list[shapely.Polygon]
    plants: list[Plant]
    things: list[Thing]
    area_m2: float


def find_scene(sheets: Sheets, frame: SiteFrame, ortho: Path, pictures: Sequence[Picture], run: Run) -> Scene:
    latitude = float(frame.lon_lat([0, 0])[1])
    found = run("Finding trees", _find, [(block, sheets, latitude) for block in sheets.blocks])
    area_m2 = sum(each.area_m2 for each in found)
    most = int(_TRIANGLES * max(1, area_m2 / _USUAL_M2) ** 0.5)

    patches = [patch for patch in _joined([each.buildings for each in found]) if patch.area > LEAST_M2]
    # Walls and roofs, and the room that is wasted between their charts.
    skin_m2 = sum(2 * patch.area + 10 * patch.length for patch in patches)
    texel_m = max(_FINEST_TEXEL_M, (skin_m2 / _BUILDING_TEXELS) ** 0.5)
    calls = [(patch, sheets, _showing(patch, pictures), texel_m) for patch in patches]
    buildings = [each for each in run("Making buildings", _build, calls) if each]

    areas = [road.simplify(1.2 * sheets.cell_m) for road in _joined([each.roads for each in found]) if road.area > 10]
    roads = list(map(Road, areas, run("Tracing roads", centre_lines, [(area,) for area in areas])))

    finest = 8 if pictures else 2
    texels = SIDE * int(np.clip((_GROUND_TEXELS / len(sheets.blocks)) ** 0.5 // SIDE, 1, finest))
    picture = GeoTiff(ortho, frame), sheets.infrared and bool(pictures)
    grounds = [
        (block, sheets, *picture, texels, int(_GROUND_SHARE * most * each.area_m2 / max(area_m2, _USUAL_M2 / 2)))
        for block, each in zip(sheets.blocks, found, strict=True)
    ]
    ground = [parts for parts in run("Making the ground", terrain_of, grounds) if parts]
    plants, things = [plant for each in found for plant in each.plants], [one for each in found for one in each.things]
    return Scene(ground, buildings, without_stray_palms(plants), roads, things, area_m2, most)


def _find(block: Grid, sheets: Sheets, latitude: float) -> _Found:
    grid = block.widened(2 * (span := max(1, block.cells(4))))
    kinds = sheets.cells(grid)["kind"]
    # A road runs on under trees and parked cars.
    roads = closed(kinds == Class.ROAD, span) & ~np.isin(kinds, (*BARE, Class.BUILDING, Class.NONE))
    roads, area_m2 = roads | (kinds == Class.ROAD), np.count_nonzero(kinds[grid.window(block)]) * grid.cell_m**2
    outlines = block.outlines(roads[grid.window(block)])
    plants, things = find_plants(block, sheets, latitude), find_things(block, sheets)
    return _Found(building_patches(block, sheets), outlines, plants, things, float(area_m2))


def _joined(pieces: Sequence[Sequence[shapely.Polygon]]) -> list[shapely.Polygon]:
    """From north to south."""
    return sorted(shapely.get_parts(shapely.union_all(list(chain(*pieces)))), key=lambda each: -each.bounds[3])


def _showing(patch: shapely.Polygon, pictures: Sequence[Picture]) -> list[Picture]:
    """Those that may show it, by where their ties lie. The nearest stands in if there are none."""
    middle, near = np.array(patch.centroid.coords[0]), []
    for picture in (each for each in pictures if len(each.ties)):
        low, high = (
            np.minimum(picture.ties.min(axis=0), picture.pose.centre),
            np.maximum(picture.ties.max(axis=0), picture.pose.centre),
        )
        if shapely.box(*low[:2], *high[:2]).distance(patch) < 5:
            near.append(picture)
    return near or sorted(pictures, key=lambda each: float(np.linalg.norm(each.pose.centre[:2] - middle)))[:1]


def _build(patch: shapely.Polygon, sheets: Sheets, pictures: Sequence[Picture], texel_m: float) -> Painted | None:
    building = shape_building(patch, sheets)
    return Painted(building, *paint_building(building, sheets, pictures, texel_m)) if building else None
