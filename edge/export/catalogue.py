"""The formats, what each is for, and what it is made of. Importing this costs nothing."""

from dataclasses import dataclass

from edge.site.folder import Site

_HERE, _FORMATS = "edge.export.", "processing.export.formats."
_MAP, _SCENE, _MODEL = ("ortho.tif",), ("scene.glb",), ("scene.glb", "mesh.glb")


@dataclass(frozen=True)
class Format:
    title: str
    purpose: str
    writer: str
    suffix: str | None
    """None for a folder."""
    needs: tuple[str, ...]
    """Any one of these products."""
    options: tuple[str, ...] = ()
    on_earth: bool = False
    """It makes no sense of a site that is not placed."""

    def lack(self, site: Site, mesh: bool = False) -> str | None:
        """`map`, `model`, `scene` or `place`."""
        if self.needs and not (site.products / "report.json").exists():
            return "map"
        if mesh and not (site.products / "mesh.glb").exists():
            return "model"
        if self.needs and not any((site.products / name).exists() for name in self.needs):
            return "scene" if "scene.glb" in self.needs else "map"
        return "place" if self.on_earth and site.is_unplaced() else None


FORMATS = {
    "atak": Format(
        "ATAK", "One data package: the map, the 3D model, markers and routes.",
        _FORMATS + "atak:write", ".zip", _MAP, ("mesh",), on_earth=True,
    ),
    "pdf": Format(
        "Paper map", "An A4 sheet with the MGRS grid, scale, norths, accuracy and markers.",
        _FORMATS + "sheet:write", ".pdf", _MAP, on_earth=True,
    ),
    "mapsource": Format(
        "ATAK map source", "Lets ATAK show this map from the appliance, while it is on the Wi-Fi.",
        _FORMATS + "atak:write_map_source", ".xml", _MAP, ("tile_url",), on_earth=True,
    ),
    "mbtiles": Format(
        "MBTiles", "An offline basemap for ATAK, OsmAnd, QField or another Overflight.",
        _HERE + "mbtiles:write", ".mbtiles", _MAP, on_earth=True,
    ),
    "kmz": Format(
        "Google Earth", "KMZ: the map, buildings and markers.",
        _FORMATS + "kmz:write", ".kmz", _MAP, on_earth=True,
    ),
    "geotiff": Format(
        "GeoTIFF", "The map, heights and classes, for QGIS or ArcGIS.",
        _FORMATS + "gis:write_geotiffs", None, _MAP, ("dem",),
    ),
    "geopackage": Format(
        "GeoPackage", "Buildings, trees, roads, contours and markers, for QGIS or ArcGIS.",
        _FORMATS + "gis:write_geopackage", ".gpkg", _MAP,
    ),
    "laz": Format(
        "Point cloud", "LAZ, for CloudCompare or a surveyor.",
        _FORMATS + "gis:write_laz", ".laz", ("cloud.laz",),
    ),
    "3dtiles": Format(
        "3D Tiles", "The model on the globe, for Cesium, QGIS or ATAK.",
        _FORMATS + "tiles3d:write", None, _MODEL, ("mesh",), on_earth=True,
    ),
    "cityjson": Format(
        "CityJSON", "Buildings as solids, for city models and simulations.",
        _FORMATS + "cityjson:write", ".json", _SCENE,
    ),
    "unity": Format(
        "Unity", "Terrain tiles, and a script that builds the whole region in one click.",
        _FORMATS + "unity:write", None, _SCENE, ("dem", "tile_m", "resolution"),
    ),
    "unreal": Format(
        "Unreal", "A landscape with its layers, what stands on it, and the scale to type.",
        _FORMATS + "unreal:write", None, _SCENE, ("dem",),
    ),
    "gltf": Format(
        "Godot and Blender", "glTF: the scene with collisions, the sun and a navigation mesh.",
        _FORMATS + "engine_scene:write", ".glb", _SCENE, ("dem",),
    ),
    "obj": Format(
        "OBJ", "The model for any 3D program, with the files that place it.",
        _FORMATS + "obj:write", None, _MODEL, ("mesh",),
    ),
    "site": Format(
        "The whole site", "Photos, maps, plans and markers, for another Overflight or a backup.",
        _HERE + "archive:write", ".zip", (),
    ),
}  # fmt: skip
NAMED_FILES = {("geotiff", ".tif"): _FORMATS + "gis:write_ortho", ("obj", ".obj"): FORMATS["obj"].writer}
"""What a folder's format writes when it is given a file's name."""
