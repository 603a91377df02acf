"""Kills, failing disks, damage and wrong clocks."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from zipfile import ZipFile

import numpy as np
import pytest
from click.testing import CliRunner

from edge.appliance import space
from edge.appliance.folder import Appliance
from edge.cli.main import main
from edge.export.run import export_site
from edge.health import checkup
from edge.mapper import loop, strain
from edge.mapper.run import MapRequest, map_photos
from edge.site.folder import Site
from edge.site.markers import markers, save_marker
from edge.site.salvage import salvage
from processing.errors import OverflightError
from processing.export.subject import Choices
from tests.faults import Ordeal, digests
from tests.surveys import CAPTURES, OVERFLIGHT, InlineExecutor, Mapped, run_map

MARKER = {"kind": "point", "points": [[8.2, 47.3]], "name": "Here", "note": "", "colour": "red"}


@pytest.fixture
def mapped(clean_map, site):
    return Site(shutil.copytree(clean_map.site, site))


def check(site, monkeypatch):
    monkeypatch.setattr(checkup, "map_photos", lambda *given: map_photos(*given, make_pool=InlineExecutor))
    result = CliRunner().invoke(main, ["check", str(site.root), "--json"], catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def test_kills_lose_nothing(clean_photos, tmp_path):
    ordeal = Ordeal(clean_photos, tmp_path, np.random.default_rng(0)).run(most_kills=1)
    assert ordeal.kills
    Mapped(ordeal.site.root).assert_true_to_the_world()
    assert (ordeal.site.products / "scene.glb").exists()


def test_a_full_and_a_read_only_disk_are_told_and_recovered_from(clean_photos, tmp_path):
    """On a real, small disk, in a mount namespace of its own."""
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("there are no user namespaces")
    (disk := tmp_path / "disk").mkdir()
    mapping = f"{OVERFLIGHT} map {clean_photos} --out {disk}/site >/dev/null; echo status $? >&2"
    script = f"""mount -t tmpfs -o size=2m none {disk}; {mapping}
        mount -o remount,ro {disk}; {mapping}
        mount -o remount,rw,size=1g {disk}; {mapping}; cp -r {disk}/site {tmp_path}"""
    said = subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-c", script], capture_output=True, text=True)
    full, read_only, _ = said.stderr.split("status 2\n")
    assert "Traceback" not in said.stderr
    assert ("space" in full or "full" in full, "Read-only" in read_only) == (True, True), said.stderr
    Mapped(tmp_path / "site").assert_true_to_the_world()


def test_a_card_that_is_pulled_in_mid_copy_is_named_and_finished_later(photos, site, tmp_path, monkeypatch):
    def admit(site, store, *rest, real=loop.admit):
        if len(store.photos) == 6 and photos.exists():
            photos.rename(tmp_path / "pocket")
        return real(site, store, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "admit", admit)
        assert {"check the card" in reason for reason in run_map(photos, site).skipped.values()} == {True}
    (tmp_path / "pocket").rename(photos)
    run_map(photos, site).assert_true_to_the_world()


@pytest.mark.parametrize("folders", [("photos",), ("links",), ("depth", "blocks")])
def test_the_mapper_makes_damaged_cache_files_again(mapped, clean_photos, folders):
    for folder in folders:
        for path in sorted((mapped.cache / folder).iterdir())[::3]:
            cut(path)
    shutil.rmtree(mapped.products)
    again = run_map(clean_photos, mapped.root)
    again.assert_true_to_the_world()
    assert "could not be drawn" not in again.warnings


def test_check_finds_nothing_wrong_and_changes_nothing(mapped, monkeypatch):
    before = digests(mapped.products)
    assert check(mapped, monkeypatch) == (0, {"photos": 12, "whole_photos": 12, "mended": [], "damaged": []})
    assert digests(mapped.products) == before


def test_check_rebuilds_products_and_names_a_changed_photo(mapped, monkeypatch):
    cut(mapped.products / "ortho.tif")
    (mapped.products / "cloud.laz").unlink()
    status, result = check(mapped, monkeypatch)
    assert (status, result["mended"]) == (
        0,
        [f"products/{name} was made again." for name in ("cloud.laz", "ortho.tif")],
    )
    Mapped(mapped.root).assert_true_to_the_world()
    data = bytearray((photo := mapped.photos / CAPTURES[3].name).read_bytes())
    data[-900] ^= 1
    photo.write_bytes(data)
    status, result = check(mapped, monkeypatch)
    assert (status, result["whole_photos"], photo.read_bytes()) == (1, 11, data)
    assert f"{CAPTURES[3].name} has changed" in result["damaged"][0]


@pytest.mark.parametrize(("table", "status", "kept"), [("poses", 0, 1), ("sqlite_master", 1, 0)])
def test_check_salvages_a_damaged_database(mapped, monkeypatch, table, status, kept):
    save_marker(mapped, "a", 0, MARKER)
    with closing(sqlite3.connect(mapped.database)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone() or (1,)
    with mapped.database.open("r+b") as stream:
        stream.seek(4096 * (page - 1))
        stream.write(b"\xaa" * 4096)
    assert (check(mapped, monkeypatch)[0], len(markers(mapped))) == (status, kept)
    assert (mapped.root / "damaged-1-site.db").exists()
    Mapped(mapped.root).assert_true_to_the_world()


def test_a_bad_page_loses_only_its_own_rows(mapped):
    for number in range(200):
        save_marker(mapped, str(number), 0, MARKER | {"note": f"<{number}>" + "x" * 200})
    with closing(sqlite3.connect(mapped.database)) as db:
        db.execute("VACUUM")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    data = bytearray(mapped.database.read_bytes())
    start = data.index(b"<30>") // 4096 * 4096
    data[start : start + 4096] = bytes(4096)
    mapped.database.write_bytes(data)
    assert (salvage(mapped), 180 < len(markers(mapped)) < 200) == (["markers"], True)


def test_an_interrupted_check_still_owes_the_scene(mapped, monkeypatch):
    (mapped.products / "scene.glb").write_text("cut")
    cut(mapped.products / "dsm.tif")
    with monkeypatch.context() as patch:
        patch.setattr(checkup, "make_scene", lambda *_: (_ for _ in ()).throw(OverflightError("Stopped.")))
        assert check(mapped, monkeypatch)[0] == 1
    assert not (mapped.products / "scene.glb").exists()
    assert (check(mapped, monkeypatch)[0], (mapped.products / "scene.glb").exists()) == (0, True)


def test_check_rebuilds_a_scene(hamlet_site, site, monkeypatch):
    cut((site := Site(shutil.copytree(hamlet_site, site))).products / "scene.glb")
    assert check(site, monkeypatch)[1]["mended"] == ["products/scene.glb was made again."]


def test_a_low_disk_loses_caches_before_it_refuses_and_never_photos(clean_map, data, monkeypatch):
    appliance = Appliance.open(data)
    asking, idle, busy = (Site(shutil.copytree(clean_map.site, appliance.sites / name)) for name in "abc")
    (exporting := shutil.copytree(clean_map.site, appliance.sites / "d") / "cache/exports/pdf").mkdir(parents=True)
    usage = shutil.disk_usage(data)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0 if idle.cache.exists() else 10**9))
    with busy.writing():
        space.require_room(asking.root, 10**8)
        with pytest.raises(space.NoRoom, match="too full"):
            space.require_room(asking.root, 10**9)
    assert [each.cache.exists() for each in (asking, idle, busy)] == [True, False, True]
    assert exporting.exists()
    assert (digests(idle.photos), digests(idle.products)) == (digests(asking.photos), digests(asking.products))


def test_a_hot_computer_maps_at_half_the_resolution_and_says_so(clean_photos, clean_map, site, monkeypatch):
    monkeypatch.setattr(strain, "hottest_c", lambda: 95)
    monkeypatch.setattr(strain, "_FOR_S", 0)
    told = []
    report = map_photos(MapRequest(clean_photos, site, in_flight=True), told.append, make_pool=InlineExecutor)
    assert report["ortho_m"] == pytest.approx(2 * clean_map.report["ortho_m"], 0.25)
    assert (told[-1].strain, "is hot" in " ".join(report["warnings"])) == ("is hot", True)


def test_only_a_lasting_backlog_is_strain(monkeypatch):
    monkeypatch.setattr(strain, "hottest_c", lambda: None)
    watch, causes = strain.Strain(), []
    for time_s, backlog in ((0, 30), (15, 30), (18, 5), (21, 30), (39, 30), (42, 30), (99, 0)):
        watch.note(backlog, time_s)
        causes.append(watch.cause)
    assert causes == [None] * 5 + ["fell behind"] * 2


@pytest.mark.parametrize("name", ["site", "kmz", "atak"])
def test_zips_are_written_in_1970(mapped, tmp_path, monkeypatch, name):
    monkeypatch.setattr("time.localtime", lambda *_: (1970, 1, 1, 0, 0, 9, 3, 1, 0))
    (path,) = export_site(mapped.root, name, tmp_path / "out", Choices())["files"]
    with ZipFile(path) as archive:
        assert {each.date_time[0] for each in archive.infolist()} == {1980}
