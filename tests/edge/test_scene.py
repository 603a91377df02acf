"""`overflight classify` and `overflight scene`, on a hamlet whose every part is known."""

import json
import shutil

import laspy
import numpy as np
import pytest
import rasterio
import shapely
import trimesh
from click.testing import CliRunner

from edge.cli.main import main
from edge.scene.run import make_scene
from edge.site.folder import SCENE_PRODUCTS, Site
from edge.site.repaints import delete_repaint, save_repaint
from processing.errors import OverflightError
from processing.scene.classes import VEGETATION, Class
from processing.scene.cloud_file import CloudFile
from tests import hamlet
from tests.hamlet import FRAME, ORIGIN, save_cloud, save_hamlet
from tests.scenes import gltf_tree, iou, layer, solids
from tests.surveys import run_map

FOOT_M = 1200 / 3937


def overflight(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def features(site, name):
    return layer(site / "products", name, FRAME.epsg, ORIGIN)


def read_at(site, name, xy):
    with rasterio.open(site / "products" / name) as raster:
        return raster.read(1)[rasterio.transform.rowcol(raster.transform, *(xy + ORIGIN).T)]


def round_the_house():
    points, colours, kinds = hamlet.hamlet()
    near = (np.abs(points[:, 0]) < 14) & (points[:, 1] > -10) & (points[:, 1] < 28)
    return points[near], colours[near], kinds[near]


@pytest.fixture
def copied(hamlet_site, site):
    return shutil.copytree(hamlet_site, site)


def test_classify_keeps_every_point_in_order_and_gives_it_its_class(tmp_path):
    run = overflight("classify", save_hamlet(tmp_path / "in.laz"), tmp_path / "out.las", "--json")
    before, after, true = laspy.read(tmp_path / "in.laz"), laspy.read(tmp_path / "out.las"), hamlet.hamlet()[2]
    assert all(np.array_equal(before[name], after[name]) for name in ("X", "Y", "Z", "intensity", "green"))
    assert after.header.parse_crs().to_epsg() == FRAME.epsg
    found = np.where(np.isin(after.classification, VEGETATION), Class.HIGH_VEGETATION, after.classification)
    assert {kind: score for kind in np.unique(true) if (score := iou(found == kind, true == kind)) < 0.85} == {}
    assert json.loads(run.stdout)["classes"]["noise"] == 12


def test_each_building_is_one_closed_solid_even_with_a_green_roof_or_on_a_seam(hamlet_site):
    shapes, facts = features(hamlet_site, "buildings")
    for shape, true in zip(shapes, (hamlet.GREEN_ROOFED, hamlet.GABLED), strict=True):
        assert (len(shape.exterior.coords), shape.hausdorff_distance(true) < 0.1) == (len(true.exterior.coords), True)
    assert [(each["roof"], each["sections"]) for each in facts] == [("flat", 1), ("pitched", 2)]
    heights_m = [each["ground_m"] + each[name] for each in facts for name in ("eaves_m", "height_m")]
    assert heights_m == pytest.approx([405, 405, 404, 407], abs=0.1)
    assert [each.is_volume for each in solids(hamlet_site / "products")] == [True, True]


def test_each_tree_is_found_once_whatever_its_colour(hamlet_site):
    places, facts = features(hamlet_site, "trees")
    assert len(places) == len(hamlet.TREES)
    for name, (place, height_m, radius_m, colour) in hamlet.TREES.items():
        (found,) = (each for at, each in zip(places, facts, strict=True) if at.distance(shapely.Point(place)) < 0.5)
        assert found["form"] == ("conifer" if name == "conifer" else "broadleaf")
        assert (found["height_m"], found["radius_m"]) == pytest.approx((height_m, radius_m), abs=0.7)
        assert list(bytes.fromhex(found["colour"][1:])) == pytest.approx(colour, abs=20)
        asset = gltf_tree(hamlet_site / "products" / "assets" / f"{found['asset']}.glb")
        triangles = asset["asset"]["extras"]["triangles"]
        assert len(asset["scenes"]) == len(triangles) > 1 and triangles == sorted(triangles, reverse=True)
        assert 0.1 < found["collider"]["radius_m"] < 0.5


def test_the_road_and_what_stands_about(hamlet_site):
    (surface, line), (_, centre) = features(hamlet_site, "roads")
    assert surface.hausdorff_distance(hamlet.ROAD) < 1
    assert shapely.box(-45, -14.9, 45, -14.1).contains(line)
    assert (line.length > 80, centre["width_m"]) == (True, pytest.approx(5, abs=0.3))
    shapes, facts = features(hamlet_site, "objects")
    for kind, true in (("box", hamlet.CAR), ("fence", hamlet.FENCE), ("pole", shapely.Point(hamlet.POLE))):
        found = shapely.union_all([shape for shape, each in zip(shapes, facts, strict=True) if each["kind"] == kind])
        assert found.hausdorff_distance(true) < 0.5, kind


def test_the_bare_earth_runs_under_everything_and_its_mesh_has_no_cracks(hamlet_site):
    xy = hamlet.lattice(-44, -20, 43, 30, np.random.default_rng(0), 1.0)
    assert np.abs(read_at(hamlet_site, "dtm.tif", xy) - hamlet.ground_m(xy)).max() < 0.15
    ground = trimesh.util.concatenate(solids(hamlet_site / "products", "ground"))
    ground.merge_vertices(digits_vertex=3)
    open_edges = ground.edges_sorted[trimesh.grouping.group_rows(ground.edges_sorted, require_count=1)]
    assert not shapely.contains_xy(shapely.box(-44, -39, 44, 31), ground.vertices[open_edges.ravel(), :2]).any()


def test_every_surface_has_a_material_and_the_ground_forgets_what_stood_on_it(hamlet_site):
    tree = gltf_tree(hamlet_site / "products" / "scene.glb")
    surfaces = {tree["materials"][each["material"]]["name"] for mesh in tree["meshes"] for each in mesh["primitives"]}
    assert surfaces == {"ground", "road", "water", "wall", "roof", "bark", "leaves", "box", "fence", "pole"}
    for mesh in trimesh.load_scene(hamlet_site / "products" / "scene.glb").geometry.values():
        if mesh.visual.material.name == "ground":
            red, green, _ = np.moveaxis(np.array(mesh.visual.material.baseColorTexture, int), -1, 0)
            assert (red - green).max() < 15  # Neither the tiled roof nor the autumn tree.


def test_a_repaint_holds_for_every_later_scene_until_it_is_deleted(copied):
    site, lawn = Site(copied), shapely.box(-40, -8, -25, -2)
    for name, paint, area in (("a", "ground", hamlet.GABLED.buffer(1.5, quad_segs=1)), ("b", "road", lawn)):
        save_repaint(site, name, paint, FRAME.lon_lat(area.exterior.coords[:-1]).tolist())
    places = np.array([[0.0, 0], [-30, -5]])
    assert make_scene(copied)["buildings"] == 1
    assert read_at(copied, "classes.tif", places).tolist() == [Class.GROUND, Class.ROAD]
    delete_repaint(site, "a")
    assert make_scene(copied)["buildings"] == 2
    assert read_at(copied, "classes.tif", places).tolist() == [Class.BUILDING, Class.ROAD]


def test_a_user_s_tree_stands_in_for_its_form_and_a_bad_one_changes_nothing(copied):
    (folder := Site(copied).trees).mkdir()
    cone = trimesh.creation.cone(2, 9).apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0)))
    (folder / "My Conifer.GLB").write_bytes(cone.apply_translation((5, 1, 7)).export(file_type="glb"))
    make_scene(copied)
    (conifer,) = (each for each in features(copied, "trees")[1] if each["form"] == "conifer")
    own = trimesh.load_scene(copied / "products" / "assets" / f"{conifer['asset']}.glb")
    assert (conifer["asset"], own.bounds.round(2).tolist()) == ("own-my-conifer", [[-1, 0, -1], [1, 4.5, 1]])
    before = (copied / "products" / "scene.glb").read_bytes()
    for name, message in (("oak.glb", "Put one form in the name"), ("palm.glb", "not a tree in glTF")):
        (folder / name).write_bytes(b"glTF")
        with pytest.raises(OverflightError, match=message):
            make_scene(copied)
        (folder / name).unlink()
    assert (copied / "products" / "scene.glb").read_bytes() == before


@pytest.mark.parametrize(
    ("saved", "note"),
    [
        ({"crs": 2229, "unit_m": FOOT_M, "origin": (2e6, 5.6e5)}, "in feet"),
        ({"crs": 2229, "unit_m": FOOT_M, "origin": (2e6, 5.6e5), "version": "1.2"}, "in feet"),
        ({"crs": None}, "taken to be in metres"),
        ({"version": "1.2", "colours": None}, "no colour"),
        ({"crs": 3857, "unit_m": 0.5, "origin": (5e5, 4.2e6)}, None),
    ],
)
def test_other_units_and_eight_bit_colour_give_the_same_house(tmp_path, site, saved, note):
    points, colours, _ = round_the_house()
    if saved.get("crs") == 3857:  # At 60 degrees north its metres are half as long, but heights are not.
        points = points * (1, 1, 0.5)
    run = overflight("scene", save_cloud(tmp_path / "in.laz", points, **{"colours": colours} | saved), "--out", site)
    assert (run.exit_code, note in run.stdout if note else "Note" not in run.stdout) == (0, True)
    (house,), (tree,) = (features(site, name)[1] for name in ("buildings", "trees"))
    assert (house["area_m2"], house["height_m"], tree["height_m"]) == pytest.approx((112, 7.3, 10), rel=0.03)
    assert "colours" in saved or list(bytes.fromhex(tree["colour"][1:])) == pytest.approx((60, 110, 45), abs=15)


def test_crimson_leaves_in_the_near_infrared_are_green_in_the_scene(tmp_path, site):
    points, colours, _ = round_the_house()
    colours = np.c_[colours[:, 1] + 40, colours[:, 0], colours[:, 0] + 12]
    made = make_scene(site, CloudFile.open(save_cloud(tmp_path / "in.laz", points, colours)))
    red, green, blue = bytes.fromhex(features(site, "trees")[1][0]["colour"][1:])
    assert ("near infrared" in made["notes"][0], made["buildings"], green > 1.5 * max(red, blue)) == (True, 1, True)


def test_a_winding_path_is_a_road_but_no_corner_of_a_ploughed_field_is(tmp_path, site):
    rng = np.random.default_rng(0)
    xy = hamlet.lattice(0, 0, 100, 80, rng, 0.3)
    path = np.abs(xy[:, 1] - 12 - 6 * np.sin(xy[:, 0] / 8)) < 1.5
    field = shapely.contains_xy(shapely.Polygon([(5, 30), (95, 35), (30, 75)]), xy)
    colours = np.select([path[:, None], field[:, None]], [(190, 185, 170), (125, 105, 88)], (88, 128, 58))
    colours = rng.normal(colours, 3).astype(np.uint16)
    make_scene(site, CloudFile.open(save_cloud(tmp_path / "in.laz", np.c_[xy, hamlet.ground_m(xy)], colours)))
    assert iou(read_at(site, "classes.tif", xy) == Class.ROAD, path) > 0.7


def test_a_wood_that_photos_do_not_see_into_is_no_hill(tmp_path, site):
    rng = np.random.default_rng(0)
    xy = hamlet.lattice(0, 0, 110, 60, rng, 0.35)
    canopy_m = (np.clip(xy[:, 0] - 40, 0, 6) / 6) * (20 + 1.5 * np.sin(xy / 1.6).prod(axis=1))
    points, colours = np.c_[xy, hamlet.ground_m(xy) + canopy_m], rng.normal((70, 115, 50), 6, (len(xy), 3))
    made = make_scene(site, CloudFile.open(save_cloud(tmp_path / "in.laz", points, colours.astype(np.uint16))))
    assert np.abs(read_at(site, "dtm.tif", xy) - hamlet.ground_m(xy)).max() < 3
    assert (made["buildings"], made["trees"] > 30) == (0, True)


def test_a_bare_field_has_nothing_on_it(tmp_path, site):
    rng = np.random.default_rng(0)
    xy = hamlet.lattice(0, 0, 60, 60, rng, 0.3)
    points = np.c_[xy, hamlet.ground_m(xy) + 0.08 * np.sin(4 * xy[:, 0]) + rng.normal(0, 0.03, len(xy))]
    colours = rng.normal((150, 125, 100), 5, points.shape).astype(np.uint16)
    made = make_scene(site, CloudFile.open(save_cloud(tmp_path / "in.laz", points, colours)))
    assert [made[key] for key in ("buildings", "trees", "shrubs", "roads_m", "objects")] == [0] * 5
    assert made["area_m2"] == pytest.approx(3600, rel=0.05)


def _cut(path, share):
    path.write_bytes(save_cloud(path, *round_the_house()[:2]).read_bytes()[: int(share * path.stat().st_size)])


def _in_degrees(path, crs):
    points = round_the_house()[0]
    save_cloud(path, np.c_[FRAME.lon_lat(points), points[:, 2]], crs=crs, origin=(0, 0), scale=1e-8)


@pytest.mark.parametrize("command", ["scene", "classify"])
@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("a.laz", lambda path: path.touch(), "empty or cut off"),
        ("a.laz", lambda path: save_cloud(path, np.empty((0, 3))), "no points"),
        ("a.laz", lambda path: _cut(path, 0.6), "cut off"),
        ("a.las", lambda path: _cut(path, 0.6), "cut off"),
        ("a.las", lambda path: _cut(path, 0.0001), "cut off"),
        ("a.laz", lambda path: _in_degrees(path, 4326), "degrees"),
        ("a.laz", lambda path: _in_degrees(path, None), "degrees"),
        ("a.laz", lambda path: save_cloud(path, np.eye(3)), "too few points"),
        ("a.laz", lambda path: save_cloud(path, np.repeat([[0, 0, 0], [9e3, 0, 0]], 50, axis=0)), "km across"),
    ],
)
def test_a_bad_cloud_is_named_and_leaves_nothing(tmp_path, command, name, spoil, message):
    spoil(path := tmp_path / name)
    run = overflight(command, path, *(("--out", tmp_path / "site") if command == "scene" else (tmp_path / "b.laz",)))
    assert (run.exit_code, message in run.stderr) == (2, True), run.output
    assert [each.name for each in tmp_path.iterdir()] == [name]


def test_no_cloud_and_no_map_is_overwritten(tmp_path, clean_map, site, copied, clean_photos):
    path = save_cloud(tmp_path / "in.laz", *round_the_house()[:2])
    assert "overwrite" in overflight("classify", path, path).stderr
    assert "map of its own" in overflight("scene", path, "--out", clean_map.site).stderr
    assert "--out" in overflight("scene", path).stderr
    assert run_map(clean_photos, copied).report["registered"] == 12
    assert (copied / "surveys" / "1" / "products" / "scene.glb").exists()


def test_a_site_s_scene_joins_its_products_and_goes_when_they_are_outdated(clean_photos, photos, site):
    (late := sorted(photos.glob("*.[jJ]*"))[-1]).unlink()
    before = {path.name: path.read_bytes() for path in run_map(photos, site).products.iterdir()}
    told = overflight("scene", site).stdout
    assert "made from the live map" in told and "--quality standard" in told
    after = {path.name: path.read_bytes() for path in (site / "products").iterdir() if path.is_file()}
    assert [name for name in before if before[name] != after[name]] == ["cloud.laz"]
    assert set(SCENE_PRODUCTS) - {"assets"} <= set(after)
    assert Class.GROUND in laspy.read(site / "products" / "cloud.laz").classification
    shutil.copy(clean_photos / late.name, late)
    assert not (run_map(photos, site).products / "scene.glb").exists()
