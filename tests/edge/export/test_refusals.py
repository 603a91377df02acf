"""What an export refuses, and a site's archive."""

import hashlib
import json
import shutil
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from click.testing import CliRunner

from edge.appliance.sites import site_name
from edge.cli.main import main
from edge.export.catalogue import FORMATS
from edge.site.folder import Site
from edge.site.markers import markers
from processing.geo.frame import SiteFrame
from tests.hamlet import save_dem
from tests.surveys import run_map

MANIFEST = "overflight-site.json"


def overflight(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"mapsource"}))
def test_a_live_map_is_exported_or_the_command_that_it_lacks_is_named(clean_map, tmp_path, name):
    run = overflight("export", clean_map.site, "--format", name, "--out", tmp_path / "out")
    if name in ("unity", "unreal", "gltf", "cityjson", "obj", "3dtiles"):
        assert (run.exit_code, f"overflight scene {clean_map.site}" in run.stderr, files_in(tmp_path)) == (2, True, {})
    else:
        assert (run.exit_code, min(map(len, files_in(tmp_path / "out").values())) > 1000) == (0, True)


def test_nothing_is_overwritten_unasked_and_then_only_its_namesakes(north):
    for name in ("geotiff/dtm.tif", "geotiff/mine.txt", "laz.laz"):
        (north.out / name).parent.mkdir(parents=True, exist_ok=True)
        (north.out / name).write_text("mine")
    before = files_in(north.out)
    for name, out in (("geotiff", "geotiff"), ("laz", "laz.laz")):
        assert "--force" in north.run(name, north.out / out).stderr
    assert files_in(north.out) == before
    north.export("geotiff", "", "--force")
    assert [(north.out / "geotiff" / name).stat().st_size > 4 for name in ("dtm.tif", "mine.txt")] == [True, False]


def test_a_refused_or_failed_export_leaves_nothing(north, tmp_path):
    elsewhere = save_dem(tmp_path / "far.tif", SiteFrame(32610, 5e5, 4e6))
    (tmp_path / "text.tif").write_text("no DEM")
    before = sorted(tmp_path.iterdir())
    for message, name, out, *more in (
        ("ends in .glb", "gltf", north.out / "a.obj"),
        ("--dem is for", "pdf", north.out, "--dem", elsewhere),
        ("does not cover", "unity", north.out, "--dem", elsewhere),
        ("cannot be read as a DEM", "gltf", north.out, "--dem", tmp_path / "text.tif"),
        ("site's own files", "geotiff", north.site / "products", "--force"),
        ("--server", "mapsource", north.out),
    ):
        assert message in north.run(name, out, *more).stderr
    (scene := north.site / "products" / "scene.glb").write_bytes(scene.read_bytes()[:5000])
    assert "damaged" in north.run("unity", north.out).stderr
    (north.site / "products" / "report.json").write_text(
        json.dumps(Site(north.site).read_report() | {"placed": "unplaced"})
    )
    assert "not placed" in north.run("atak", north.out).stderr
    assert sorted(tmp_path.iterdir()) == before


def test_a_site_travels_whole_and_can_be_mapped_again(clean_map, tmp_path, north):
    shutil.copytree(clean_map.site, farm := tmp_path / "farm")
    for source in (north.site, farm):
        overflight("export", source, "--format", "site", "--out", archive := tmp_path / "a.zip", "--force")
        assert overflight("import", archive, "--out", copy := tmp_path / "copies" / source.name).exit_code == 0
        for name in ("photos", "products"):
            assert files_in(copy / name) == files_in(source / name)
        assert (site_name(Site(copy)), markers(Site(copy))) == (site_name(Site(source)), markers(Site(source)))
    assert run_map(copy / "photos", copy).report["registered"] == 12
    assert "exists" in overflight("import", archive, "--out", copy).stderr


def _listing(name, data=b"x", **more):
    def spoil(entries, manifest):
        entries[name] = data
        manifest["files"][name] = {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()} | more

    return spoil


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        *((_listing(name), "not a site's") for name in ("../x", "photos/../../x", "/x", ".lock", "cache/x", "photos")),
        (_listing("photos/a.jpg", sha256="0"), "photos/a.jpg fails its checksum"),
        (_listing("photos/a.jpg", bytes(10**7), size=10), "fails its checksum"),
        (_listing("photos/a.jpg", size=10**12), "past the limit"),
        (_listing("site.db"), "cannot be opened"),
        (lambda entries, _: entries.pop("products/dtm.tif"), "damaged"),
        (lambda _, manifest: manifest.update(format=2), "newer Overflight"),
        (lambda _, manifest: manifest.clear(), "damaged"),
    ],
)
def test_a_bad_archive_unpacks_nothing(north, tmp_path, spoil, message):
    with ZipFile(path := north.export("site", ".zip")) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    spoil(entries, manifest := json.loads(entries.pop(MANIFEST)))
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=0) as archive:
        for name, data in (entries | {MANIFEST: json.dumps(manifest)}).items():
            archive.writestr(name, data)
    before = sorted(tmp_path.rglob("*"))
    run = overflight("import", path, "--out", tmp_path / "out" / "copy")
    assert (run.exit_code, message in run.stderr, sorted(tmp_path.rglob("*"))) == (2, True, before)


def test_a_cut_off_archive_and_another_zip_are_named(north):
    (path := north.export("site", ".zip")).write_bytes(path.read_bytes()[:-100])
    assert "cut off" in overflight("import", path, "--out", north.out / "a").stderr
    assert "not a site's archive" in overflight("import", north.export("kmz", ".kmz"), "--out", north.out / "a").stderr
