"""The village as it really is, for tests to compare a map with. docs/simulator.md describes the files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.transform import from_origin

from mission.sim.village.furniture import POLE_M
from mission.sim.village.land import Land
from mission.sim.village.layout import AUTUMN, GREEN_ROOF
from mission.sim.village.lot import COVER_CELL_M
from mission.sim.village.materials import ASPRS, Material
from mission.sim.village.stage import Stage
from processing.arrays import Array
from processing.geo.frame import SiteFrame

MOST_REACH_M = 300.0
"""The middle stage holds a square that reaches so far each way, however it is turned."""
_CELL_M = 0.25
_VEGETATION_M = (0.5, 3.0)
"""The heights that part low, medium and high vegetation."""
_LOW_VEGETATION = 3


@dataclass(frozen=True, eq=False)
class Overhead:
    """What is seen from straight above some points."""

    ground_m: Array
    surface_m: Array
    classes: Array


def look_down(land: Land, stage: Stage, xy: Array) -> Overhead:
    ground_m = land.height_m(xy)
    drops_m, hits = stage.bvh.first_hits(np.concatenate([xy, ground_m[..., None] + 50], axis=-1), (0, 0, -1))
    columns, rows = np.moveaxis((land.to_plan(xy) - stage.corner) / COVER_CELL_M, -1, 0).astype(int)
    materials, tall_m = stage.mesh.paints[hits, 3], 50 - drops_m.astype(float)
    classes = ASPRS[np.where(materials == Material.GROUND, stage.parcels[stage.cover[rows, columns], 3], materials)]
    classes = np.where(classes == ASPRS[Material.LEAVES], _LOW_VEGETATION + np.digitize(tall_m, _VEGETATION_M), classes)
    return Overhead(ground_m, ground_m + np.where(materials == Material.GROUND, 0, tall_m), classes.astype(np.uint8))


def save_truth(land: Land, stage: Stage, frame: SiteFrame, folder: Path, reach_m: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _save_rasters(land, stage, frame, folder, reach_m)
    listed = {"frame": asdict(frame), **things(stage, reach_m)}
    (folder / "things.json").write_text(json.dumps(listed, indent=1) + "\n", encoding="utf-8")


def _save_rasters(land: Land, stage: Stage, frame: SiteFrame, folder: Path, reach_m: float) -> None:
    steps = np.arange(-reach_m, reach_m, _CELL_M) + _CELL_M / 2
    strips = [
        look_down(land, stage, np.stack(np.meshgrid(steps, -rows), axis=-1)) for rows in np.array_split(steps, 16)
    ]
    rasters = {
        "ground.tif": np.vstack([strip.ground_m for strip in strips]).astype(np.float32),
        "surface.tif": np.vstack([strip.surface_m for strip in strips]).astype(np.float32),
        "classes.tif": np.vstack([strip.classes for strip in strips]),
    }
    placing = from_origin(frame.east_m - reach_m, frame.north_m + reach_m, _CELL_M, _CELL_M)
    grid = {"width": len(steps), "height": len(steps), "crs": f"EPSG:{frame.epsg}", "transform": placing}
    for name, values in rasters.items():
        with rasterio.open(folder / name, "w", count=1, dtype=values.dtype, compress="deflate", **grid) as raster:
            raster.write(values, 1)


def things(stage: Stage, reach_m: float) -> dict[str, list[dict[str, Any]]]:
    def within(point: Array) -> bool:
        return bool(np.abs(point[:2]).max() < reach_m)

    return {
        "buildings": [
            {
                "footprint": building.footprint.round(3).tolist(),
                "floor_m": round(building.floor[2], 3),
                "eaves_m": round(building.eaves_m, 3),
                "height_m": round(building.eaves_m + building.rise_m, 3),
                "roof": building.roof,
                "green": building.roofing[1] == GREEN_ROOF,
            }
            for lot in stage.lots
            for building in lot.buildings
            if within(building.floor)
        ],
        "trees": [
            {
                "foot": tree.foot.round(3).tolist(),
                "kind": tree.kind,
                "height_m": round(tree.height_m, 3),
                "radius_m": round(tree.radius_m, 3),
                "autumn": tree.colour == AUTUMN,
            }
            for lot in stage.lots
            for tree in lot.trees
            if within(tree.foot)
        ],
        "poles": [
            {"foot": pole.foot.round(3).tolist(), "height_m": POLE_M}
            for lot in stage.lots
            for pole in lot.poles
            if within(pole.foot)
        ],
    }
