"""KMZ for Google Earth: the orthophoto as ground overlays, raised buildings, and the markers."""

import html
import math
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

import numpy as np
import shapely

from processing.analysis.geojson import MARKER_COLOURS
from processing.export.subject import Subject, marker_shape
from processing.files import Zip
from processing.surface.tiles import bounds_of, encode_tile
from processing.xml_text import kml_file

_TILE_PX, _MOST_TILES = 1024, 8
"""Along a side."""


def write(subject: Subject, folder: Path, stem: str) -> None:
    overlays, pictures = _overlays(subject)
    buildings = [
        {"name": f"Building {facts['id']}", "styleUrl": "#building"}
        | _geometry(shapely.transform(shape, subject.frame.lon_lat), facts["height_m"])
        for shape, facts in subject.layer("buildings")
    ]
    # A description is HTML to Google Earth.
    markers = [
        {"name": each["name"], "description": html.escape(each["note"]) or None, "styleUrl": f"#{each['colour']}"}
        | _geometry(marker_shape(each))
        for each in subject.markers
    ]
    styles = [_style(name, colour) for name, colour in (MARKER_COLOURS | {"building": "#e8e0d0"}).items()]
    folders = [
        {"name": "Map", "GroundOverlay": overlays},
        {"name": "Buildings", "Placemark": buildings},
        {"name": "Markers", "Placemark": markers},
    ]
    with Zip(folder / f"{stem}.kmz") as archive:
        archive.put("doc.kml", kml_file({"name": subject.name, "Style": styles, "Folder": folders}), ZIP_DEFLATED)
        for name, data in pictures.items():
            archive.put(name, data)


def _overlays(subject: Subject) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    ortho, overlays, pictures = subject.raster("ortho.tif"), [], {}
    west, south, east, north = bounds_of(subject.frame.lon_lat((box := ortho.extent()).corners))
    count = max(min(_MOST_TILES, math.ceil(box.longest_m / ortho.step_m / _TILE_PX)), 1)
    side = min(_TILE_PX, math.ceil(box.longest_m / ortho.step_m))
    lons, lats = np.linspace(west, east, count + 1), np.linspace(north, south, count + 1)
    for row, column in np.ndindex(count, count):
        corners = subject.frame.xy(lats[[row, row, row + 1, row + 1]], lons[[column, column + 1, column + 1, column]])
        if (image := ortho.warped(corners, (side, side)))[..., 3].any():
            data, media_type = encode_tile(image)
            pictures[name := f"files/{row}_{column}.{'png' if media_type == 'image/png' else 'jpg'}"] = data
            sides = {"north": lats[row], "south": lats[row + 1], "east": lons[column + 1], "west": lons[column]}
            overlays.append({"Icon": {"href": name}, "LatLonBox": {key: f"{at:.9f}" for key, at in sides.items()}})
    return overlays, pictures


def _style(name: str, colour: str) -> dict[str, Any]:
    reverse = bytes.fromhex(colour[1:])[::-1].hex()
    fill, solid = {"color": ("ff" if name == "building" else "40") + reverse}, {"color": "ff" + reverse}
    return {"@id": name, "IconStyle": solid, "LineStyle": solid | {"width": 3}, "PolyStyle": fill}


def _geometry(shape: shapely.Geometry, height_m: float = 0) -> dict[str, Any]:
    def places(line: shapely.Geometry) -> dict[str, str]:
        return {"coordinates": " ".join(f"{lon:.8f},{lat:.8f},{height_m}" for lon, lat in line.coords)}

    if shape.geom_type != "Polygon":
        return {shape.geom_type: ({"tessellate": 1} if shape.length else {}) | places(shape)}
    outer, *inner = ({"LinearRing": places(ring)} for ring in shapely.get_rings(shapely.orient_polygons(shape)))
    lie = {"extrude": 1, "altitudeMode": "relativeToGround"} if height_m else {"tessellate": 1}
    return {"Polygon": lie | {"outerBoundaryIs": outer, "innerBoundaryIs": inner}}
