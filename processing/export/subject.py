"""What is exported: a site's products, read when a format first asks for them, and what the user chose."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from processing.arrays import Array
from processing.export.features import read_layer
from processing.export.ground import Ground
from processing.export.ground_picture import GroundPicture
from processing.export.horizon import horizon, paved
from processing.export.placed import Placed, read_placed
from processing.geo.frame import SiteFrame
from processing.tiling.tileset import chosen_tiles
from processing.view.mosaic import GeoTiff, Mosaic

Feature = tuple[shapely.Geometry, dict[str, Any]]


@dataclass(frozen=True)
class Choices:
    dem: Path | None = None
    mesh: bool = False
    """The mesh from photos, and not the clean scene."""
    tile_m: float = 50.0
    resolution: int = 513
    tile_url: str | None = None
    """With `{z}`, `{x}` and `{y}`."""


@dataclass(eq=False)
class Subject:
    root: Path
    ground_tiles: Path
    name: str
    frame: SiteFrame
    report: dict[str, Any]
    markers: Sequence[dict[str, Any]]
    taken: datetime | None
    """The last photo, by the camera's clock."""
    choices: Choices
    notes: list[str] = field(default_factory=list)
    """What the user should know of the result."""

    @property
    def products(self) -> Path:
        return self.root / "products"

    def has(self, product: str) -> bool:
        return (self.products / product).exists()

    def raster(self, product: str) -> Mosaic:
        return Mosaic([GeoTiff(self.products / product, self.frame)], product == "ortho.tif")

    @property
    def heights(self) -> Mosaic:
        """Of the bare earth, if there is a scene."""
        return self.raster("dtm.tif" if self.has("dtm.tif") else "dsm.tif")

    @cached_property
    def scene(self) -> list[Placed]:
        return read_placed(self.products / "scene.glb")

    @property
    def from_photos(self) -> bool:
        return self.choices.mesh or not self.has("scene.glb")

    @cached_property
    def model(self) -> list[Placed]:
        return read_placed(self.products / "mesh.glb") if self.from_photos else self.scene

    @property
    def standing(self) -> list[Placed]:
        return [each for each in self.scene if each.group != "ground"]

    @cached_property
    def ground(self) -> Ground:
        ground = Ground(self.products, self.frame, self.choices.dem)
        if self.choices.dem:
            self.notes.append(f"The DEM was moved by {ground.shift_m:+.1f} m to meet the survey's heights.")
        return ground

    @cached_property
    def picture(self) -> GroundPicture:
        return GroundPicture(self.scene, self.ground, chosen_tiles(self.ground_tiles))

    def horizon(self, hole: shapely.Geometry) -> list[Placed]:
        return [paved(horizon(self.ground, hole, self.picture.usual), self.picture.tiles)] if self.choices.dem else []

    @property
    def origin(self) -> Array:
        """Where an engine's coordinates start, in the site frame: on the ground amid the map, to a metre."""
        middle = self.ground.box.corners.mean(axis=0, keepdims=True).round()
        return np.append(middle, self.ground.heights(middle).round())

    def note_of(self, origin: Array) -> dict[str, Any]:
        return {"crs": f"EPSG:{self.frame.epsg}", "origin": self.on_grid(origin).tolist()}

    def on_grid(self, points: Array) -> Array:
        return points + np.array([self.frame.east_m, self.frame.north_m, 0])[: points.shape[-1]]

    def layer(self, name: str) -> list[Feature]:
        """In the site frame. Without a scene it is empty."""
        if not self.has(f"{name}.geojson"):
            return []
        return list(zip(*read_layer(self.products, name, self.frame), strict=True))

    def on_site(self, shape: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(shape, self.frame.xy_of)


def marker_shape(marker: dict[str, Any]) -> shapely.Geometry:
    """In longitude and latitude."""
    points = marker["points"]
    return shapely.Point(points[0]) if marker["kind"] == "point" else _SHAPES[marker["kind"]](points)


_SHAPES = {"line": shapely.LineString, "area": shapely.Polygon}
