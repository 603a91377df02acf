"""Every format, read back by something other than Overflight."""

import json
import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree
from zipfile import ZipFile

import cv2
import jsonschema
import laspy
import numpy as np
import pypdfium2
import pytest
import rasterio
import referencing
import shapely
import trimesh
from mgrs import MGRS
from PIL import Image
from pyproj import Transformer
from rio_cogeo import cog_validate
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from edge.site.folder import Site
from processing.export.formats import atak
from processing.geo.frame import SiteFrame
from processing.geo.geoid import geoid_height_m
from processing.xml_text import xml_file
from tests import hamlet
from tests.edge.export import readers
from tests.edge.export.readers import gltf_faults, heights_in_godot, heights_in_panda, vectors
from tests.scenes import gltf_tree
from tests.webui import modelling

SCHEMAS = Path(__file__).parents[4] / "shared" / "data" / "schemas"
PLACES = np.random.default_rng(0).uniform((-44, -39), (44, 31), (400, 2))
SUFFIXES = {"gltf": ".glb", "atak": ".zip", "cityjson": ".json", "geopackage": ".gpkg", "kmz": ".kmz"}


@pytest.mark.parametrize("name", [*SUFFIXES, "obj", "3dtiles", "unity", "unreal"])
def test_the_l_stands_in_its_place(either, name):
    points = getattr(readers, f"of_{name}")(either.export(name, SUFFIXES.get(name, "")), either.frame.epsg)
    corners = np.c_[hamlet.GREEN_ROOFED.exterior.coords + either.origin, np.full(7, 405)]
    assert KDTree(points).query(corners)[0].max() < 0.05


def roof_and_tree(image, east, north):
    """The middles of what is red, to the west and east of x = 12."""
    red = image[0].astype(int) > image[1].astype(int) + 35
    return np.array([[east[some].mean(), north[some].mean()] for some in (red & (east < 12), red & (east > 12))])


def landmarks(path, place):
    with rasterio.open(path) as raster:
        image, to_grid = raster.read(), Transformer.from_crs(raster.crs, place.frame.epsg, always_xy=True)
        east, north = to_grid.transform(*raster.transform * (np.indices(raster.shape)[::-1] + 0.5))
    return roof_and_tree(image, east - place.origin[0], north - place.origin[1])


def test_every_picture_lies_on_the_orthophoto(either):
    true = landmarks(either.site / "products" / "ortho.tif", either)
    assert true == pytest.approx(np.array([(0, 0), (18, 20)]), abs=0.15)
    ZipFile(either.export("atak", ".zip")).extractall(either.out)
    readers.overlay_as_geotiff(either.export("kmz", ".kmz"), overlay := either.out / "overlay.tif")
    for path in (either.export("mbtiles", ".mbtiles"), overlay, *either.out.glob("*/*.tif")):
        assert landmarks(path, either) == pytest.approx(true, abs=0.05), path


def validate(document, folder, first):
    if not (folder := SCHEMAS / folder).exists():
        pytest.skip("the official schemas are not beside the project")
    schemas = {path.name: json.loads(path.read_text()) for path in folder.rglob("*.json")}

    def retrieve(uri):
        return referencing.Resource.from_contents(schemas[uri.rpartition("/")[2]])

    checker = jsonschema.validators.validator_for(schemas[first])
    checker(schemas[first], registry=referencing.Registry(retrieve=retrieve)).validate(document)


def test_3d_tiles_of_the_scene_and_of_the_mesh_are_valid(north):
    modelling.write_tiles(north.site / "products" / "tiles")
    assert "--quality standard" in north.run("3dtiles", north.out, "--mesh").stderr
    (north.site / "products" / "mesh.glb").write_bytes((north.site / "products" / "tiles" / "root.glb").read_bytes())
    folders = north.export("3dtiles"), north.export("3dtiles", "-mesh", "--mesh")
    for number, path in enumerate(path for folder in folders for path in folder.glob("*.b3dm")):
        (north.out / f"{number}.glb").write_bytes(readers.glb_in(path.read_bytes()))
    assert gltf_faults(*north.out.glob("*.glb")) == []
    tilesets = [json.loads((folder / "tileset.json").read_text()) for folder in folders]
    assert (folders[1] / tilesets[1]["root"]["content"]["uri"]).name == "root.b3dm"
    for tileset in tilesets:
        validate(tileset, "3dtiles-1.1", "tileset.schema.json")


def test_cityjson_has_closed_solids_and_is_valid(north):
    city = json.loads(north.export("cityjson", ".json").read_text())
    (solid,) = city["CityObjects"]["building_2"]["geometry"]
    mesh = trimesh.Trimesh(np.divide(city["vertices"], 1000), np.reshape(solid["boundaries"], (-1, 3)))
    names = np.array([each["type"] for each in solid["semantics"]["surfaces"]])[solid["semantics"]["values"][0]]
    areas_m2 = [mesh.area_faces[names == f"{name}Surface"].sum() for name in ("Ground", "Roof")]
    assert (mesh.is_volume, areas_m2) == (True, pytest.approx([112, 140], rel=0.02))
    assert city["metadata"]["title"] == north.awkward
    validate(city, "cityjson-2.0", "cityjson.min.schema.json")


def test_gis_files(north):
    dem = hamlet.save_dem(north.site.parent / "dem.tif")
    rasters = sorted(north.export("geotiff", "", "--dem", dem).iterdir())
    assert [path.stem for path in rasters] == ["classes", "dsm", "dtm", "inset", "ortho"]
    assert [cog_validate(path, quiet=True)[1] for path in rasters] == [[]] * 5
    assert north.export("geotiff", ".TIF").read_bytes() == rasters[-1].read_bytes()
    cloud = laspy.read(north.export("laz", ".laz"))
    roof = cloud.xyz[(cloud.classification == 6) & (cloud.x < north.origin[0] - 15), :2] - north.origin
    assert shapely.multipoints(roof).bounds == pytest.approx(hamlet.GREEN_ROOFED.bounds, abs=0.05)
    package = north.export("geopackage", ".gpkg")
    _, lines, facts = vectors(package, "contours")
    xy, owners = shapely.get_coordinates(lines, return_index=True)
    assert np.median(np.abs(north.dtm(xy) - facts["height_m"][owners])) < 0.02
    for layer in ("markers", "marked_lines", "marked_areas"):
        assert vectors(package, layer)[2]["name"].tolist() == [north.awkward]
    assert [len(vectors(package, layer)[1]) for layer in ("trees", "roads", "road_centres")] == [3, 1, 1]
    with closing(sqlite3.connect(north.export("mbtiles", ".mbtiles"))) as db:
        assert len(db.execute("PRAGMA table_info(tiles)").fetchall()) == 4
        assert db.execute("SELECT COUNT(DISTINCT zoom_level) FROM tiles").fetchone()[0] > 5
        assert dict(db.execute("SELECT * FROM metadata"))["name"] == north.awkward


def test_gltf_is_valid_and_its_ground_is_the_dtm_s(north):
    path = north.export("gltf", ".glb", "--dem", hamlet.save_dem(north.site.parent / "dem.tif"))
    assert gltf_faults(path, north.site / "products" / "scene.glb", *north.site.glob("products/assets/*")) == []
    xy = PLACES + north.origin
    assert np.abs(heights_in_panda(path, xy) - north.dtm(xy)).max() < 0.02
    for way in np.array([(1, 0), (0, 1), (-1, 0.3), (0.3, -1)]):
        out_m = np.r_[25:60:0.1, 60:2000:10]
        heights = heights_in_panda(path, north.origin + out_m[:, None] * way, ("ground", "horizon"))
        assert np.abs(np.diff(heights[out_m < 60])).max() < 0.1
        far = out_m > 300
        assert np.ptp(heights[far] - hamlet.hills_m(out_m[far, None] * way)) < 2


def test_gltf_has_what_a_game_needs(north):
    tree, scene = gltf_tree(path := north.export("gltf", ".glb")), trimesh.load_scene(path)
    nodes = {node["name"]: node for node in tree["nodes"]}
    assert {"ground_1-col", "building_1-col", "trunks-colonly", "navigation-navmesh"} <= set(nodes)
    assert {each["name"]: each["extras"]["friction"] for each in tree["materials"]}["road"] == 0.8
    east, up, south = Rotation.from_quat(nodes["sun"]["rotation"]).apply([0, 0, 1])
    assert min(east, up - 0.7, south) > 0
    shift = np.array(tree["asset"]["extras"]["origin"][:2]) - north.origin
    meshes = {name: [] for name in ("ground", "navigation")}
    for mesh in scene.dump():
        meshes.get(mesh.visual.material.name.replace("road", "ground").replace("water", "ground"), []).append(
            mesh.triangles
        )
    ground, walk = (
        trimesh.Trimesh(
            **trimesh.triangles.to_kwargs(np.vstack(each)[..., [0, 2, 1]] * (1, -1, 1) + np.append(shift, 0))
        )
        for each in meshes.values()
    )
    lone = ground.edges_sorted[trimesh.grouping.group_rows(ground.edges_sorted, require_count=1)]
    assert not shapely.contains_xy(shapely.box(-44, -39, 44, 31), ground.vertices[lone.ravel(), :2]).any()
    assert min(ground.face_normals[:, 2].min(), walk.face_normals[:, 2].min()) > 0.3
    walkable = shapely.union_all(shapely.polygons(walk.triangles[..., :2]))
    blocked = [
        hamlet.GABLED,
        hamlet.GREEN_ROOFED,
        hamlet.CAR,
        hamlet.FENCE,
        shapely.Point(0, 22),
        hamlet.POND.buffer(-2),
    ]
    assert (shapely.distance(walkable, blocked) > 0.2).tolist() == [True] * 6
    assert (walkable.area > 5700, len(trimesh.graph.connected_components(walk.face_adjacency))) == (True, 1)


def test_unity_s_tiles_share_their_edges_and_godot_finds_the_dtm_on_them(north):
    folder = north.export("unity")
    tiles = {
        (int(t.get("column")), int(t.get("row"))): t for t in ElementTree.parse(folder / "tileset.xml").findall("tile")
    }
    raws = {at: np.fromfile(folder / tile.get("heights"), "<u2").reshape(513, 513) for at, tile in tiles.items()}
    assert {tile.get("size") for tile in tiles.values()} == {"50.0"}
    assert (raws[0, 0][:, -1] == raws[1, 0][:, 0]).all() and (raws[0, 0][-1] == raws[0, 1][0]).all()
    picture = np.array(Image.open(folder / tiles[0, 0].get("texture")))
    on_road, on_grass = picture[(np.array([14.5, 35]) / 50 * len(picture)).astype(int), -20].tolist()
    assert (on_road, on_grass) == (pytest.approx([112, 112, 116], abs=9), pytest.approx([88, 128, 58], abs=9))
    xy = PLACES + north.origin
    assert np.abs(heights_in_godot(folder, xy) - north.dtm(xy)).max() < 0.02


def test_unity_s_script_builds_the_region_with_its_colliders(north):
    folder = north.export(
        "unity", "", "--tile-size", 30, "--resolution", 129, "--dem", hamlet.save_dem(north.site.parent / "d.tif")
    )
    built = readers.built_under_mono(folder)
    ground = np.array(built["ground"], float) + readers.unity_origin(folder)
    on = shapely.contains_xy(shapely.box(-44, -39, 44, 31), ground[:, :2] - north.origin)
    assert np.abs(ground[on, 2] - north.dtm(ground[on, :2])).max() < 0.01
    counts = [
        built["collider"].count(each)
        for each in (["TerrainCollider", "ground"], ["MeshCollider", "wall"], ["CapsuleCollider", "bark"])
    ]
    assert counts == [16, 2, 3]
    assert "33, 65" in north.run("unity", north.out / "bad", "--resolution", 512).stderr


def test_unreal_s_landscape_by_the_scale_that_is_typed(either):
    facts = json.loads(((folder := either.export("unreal")) / "landscape.json").read_text())
    heights = cv2.imread(folder / "heightmap.png", cv2.IMREAD_UNCHANGED)
    assert (heights.dtype, heights.shape) == (np.uint16, (1009, 1009))
    x_cm, y_cm = 100 * ((PLACES + either.origin - facts["origin"][:2]) * (1, -1)).T
    at = tuple(np.round((np.array([y_cm, x_cm]) - facts["location"][0]) / facts["scale"][0]).astype(int))
    found_m = (heights[at] - 32768.0) / 128 * facts["scale"][2] / 100 + facts["origin"][2]
    assert np.quantile(np.abs(found_m - either.dtm(PLACES + either.origin)), 0.98) < 0.02
    weights = {path.stem: np.array(Image.open(path), int) for path in folder.glob("weight_*")}
    assert (sum(weights.values()) == 255).all()
    assert np.mean((weights["weight_road"][at] > 0) == shapely.contains_xy(hamlet.ROAD, PLACES)) > 0.98


def test_atak_s_package_lists_all_that_it_holds_and_its_heights_are_ellipsoidal(north):
    report = north.site / "products" / "report.json"
    report.write_text(json.dumps(Site(north.site).read_report() | {"heights": "EGM96"}))
    package = ZipFile(north.export("atak", ".zip"))
    manifest = ElementTree.fromstring(package.read("MANIFEST/manifest.xml"))
    settings = {each.get("name"): each.get("value") for each in manifest.find("Configuration")}
    entries = [each.get("zipEntry") for each in manifest.find("Contents")]
    assert (manifest.get("version"), settings["name"], len(settings["uid"])) == ("2", north.awkward, 36)
    assert entries == package.namelist()[:-1]
    events = {
        e.get("type"): e for e in (ElementTree.fromstring(package.read(n)) for n in entries if n.endswith(".cot"))
    }
    assert {kind: len(event.findall("detail/link")) for kind, event in events.items()} == {
        "b-m-p-s-m": 0,
        "b-m-r": 3,
        "u-d-f": 4,
    }
    assert {event.find("detail/contact").get("callsign") for event in events.values()} == {north.awkward}
    lat, lon, hae = (float(events["b-m-p-s-m"].find("point").get(name)) for name in ("lat", "lon", "hae"))
    assert [*north.frame.xy(lat, lon), hae - geoid_height_m(lat, lon)] == pytest.approx([0, 0, 400], abs=0.05)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("line", "link_attr strokeColor strokeWeight __routeinfo contact remarks archive labels_on color"),
        ("area", "strokeColor strokeWeight fillColor contact remarks archive labels_on color precisionlocation"),
    ],
)
def test_cot_has_what_atak_s_schemas_require(kind, expected):
    ground = SimpleNamespace(at=lambda xy: np.zeros(len(xy)))
    subject = SimpleNamespace(heights=ground, frame=SiteFrame.around(47, 8), report={})
    marker = {"kind": kind, "points": [(8, 47), (8, 47.1), (8.1, 47)], "colour": "red", "name": "A", "note": ""}
    detail = ElementTree.fromstring(xml_file("event", atak._event(subject, marker, "uid"))).find("detail")
    assert [tag for tag, _ in groupby(each.tag for each in detail)] == ["link", *expected.split()]
    assert detail[0].get("point") == "47.00000000,8.00000000"
    if kind == "line":
        assert (detail[0].get("remarks"), detail.find("link_attr").get("planningmethod")) == ("", "Infil")


@pytest.mark.parametrize(
    ("placed", "position_m", "ce"), [("gps", 4, "4"), ("control", 0.08, "0.04"), ("control", None, "9999999")]
)
def test_cot_s_error_is_one_sigma(placed, position_m, ce):
    ground, report = SimpleNamespace(at=lambda xy: np.zeros(len(xy))), {"placed": placed, "position_m": position_m}
    subject = SimpleNamespace(heights=ground, frame=SiteFrame.around(47, 8), report=report)
    marker = {"kind": "point", "points": [(8, 47)], "colour": "red", "name": "A", "note": ""}
    assert ElementTree.fromstring(xml_file("event", atak._event(subject, marker, "uid"))).find("point").get("ce") == ce


def test_kml_keeps_a_note_as_text(north):
    _, _, facts = vectors(north.export("kmz", ".kmz"), "Markers")
    facts = {key.lower(): values for key, values in facts.items()}
    assert (facts["name"][0], "&lt;b&gt;" in facts["description"][0]) == (north.awkward, True)


def test_the_sheet_is_true_to_its_scale_and_names_its_markers(either):
    (page,) = pypdfium2.PdfDocument(either.export("pdf", ".pdf").read_bytes())
    text, (lon, lat) = page.get_textpage().get_text_range(), either.frame.lon_lat([0, 0])
    for wanted in (either.awkward, "1:750", "Magnetic north", "as accurate as", MGRS().toMGRS(lat, lon)[3:5]):
        assert wanted in " ".join(text.split())
    image = np.moveaxis(np.array(page.render(scale=2).to_pil()), -1, 0)
    down_mm, across_mm = np.indices(image.shape[1:]) * 210 / image.shape[1]
    roof, tree = roof_and_tree(image, 0.75 * (across_mm - 106), -0.75 * down_mm)
    assert tree - roof == pytest.approx([18, 20], abs=0.3)


def test_a_folder_can_be_a_zip_and_an_obj_a_file(north):
    names = ZipFile(north.export("unreal", ".zip")).namelist()
    assert "unreal/heightmap.png" in names
    north.run("obj", north.out / "My Farm.obj")
    assert {"My Farm_offset.xyz", "my-farm.mtl"} <= {path.name for path in north.out.iterdir()}
    pictures = [mesh.visual.material.image for mesh in trimesh.load_scene(north.out / "My Farm.obj").geometry.values()]
    assert sum(each is not None for each in pictures) >= 8
