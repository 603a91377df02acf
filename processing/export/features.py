"""The scene's GeoJSON layers, read back into the site frame."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from processing.arrays import Array
from processing.geo.frame import SiteFrame


def read_layer(products: Path, name: str, frame: SiteFrame) -> tuple[Array, list[dict[str, Any]]]:
    """Its shapes, and their properties."""
    listed = json.loads((products / f"{name}.geojson").read_bytes())["features"]
    shapes = np.array([shapely.geometry.shape(each["geometry"]) for each in listed], object)
    return shapely.transform(shapes, frame.xy_of), [each["properties"] for each in listed]
