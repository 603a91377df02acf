"""Second runs, kills, and folders that are still being written."""

import json
import multiprocessing
import os
import shutil
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress

import numpy as np
import psutil
import pytest

from edge.mapper.run import MapRequest, map_photos
from edge.mapper.workers import process_pool
from edge.site.folder import Site
from processing.errors import OverflightError
from tests.surveys import CAPTURES, OVERFLIGHT, InlineExecutor, Mapped, run_map, wait_for


def count(site, rows):
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"file:{site}/site.db?mode=ro", uri=True)) as db:
        return db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
    return 0


@pytest.fixture
def start():
    runs = []

    def start(photos, site, *options):
        command = [OVERFLIGHT, "map", photos, "--out", site, "--quality", "live", "--json", *options]
        runs.append(subprocess.Popen(command, stdout=subprocess.PIPE))
        return runs[-1]

    yield start
    for run in runs:
        run.kill()


def test_a_second_run_adds_only_what_is_new(photos, site, tmp_path):
    later = [(photos / capture.name).rename(tmp_path / capture.name) for capture in CAPTURES[9:]]
    assert run_map(photos, site).report["registered"] == 9
    for path in later:
        path.rename(photos / path.name)
    (site / "products" / "dsm.tif.bak").write_text("mine")
    second = run_map(photos, site)
    second.assert_true_to_the_world()
    assert second.tasks.count("prepare_photo") == second.tasks.count("match_photo") == 3
    assert (site / "products" / "dsm.tif.bak").read_text() == "mine"

    written = (site / "products" / "ortho.tif").stat().st_mtime_ns
    copy = shutil.copytree(photos, tmp_path / "copy" / "DCIM", copy_function=shutil.copy).parent
    for source in (photos, copy):
        assert run_map(source, site).tasks == []
    assert (site / "products" / "ortho.tif").stat().st_mtime_ns == written


def test_unmoved_blocks_are_not_redrawn_and_a_site_can_be_moved(clean_map, clean_photos, site):
    shutil.copytree(clean_map.site, site)
    shutil.rmtree(site / "products")
    again = run_map(clean_photos, site)
    again.assert_true_to_the_world()
    assert sorted(again.tasks) == ["write_cloud", "write_dsm", "write_live_page", "write_ortho"]


def test_the_cache_may_be_deleted_during_a_run(photos, site):
    class Deleting(InlineExecutor):
        def submit(self, function, *arguments):
            if function.__name__ in ("make_blocks", "write_ortho") and function.__name__ not in self.ran:
                shutil.rmtree(site / "cache")
            return super().submit(function, *arguments)

    map_photos(MapRequest(photos, site), make_pool=Deleting)
    Mapped(site).assert_true_to_the_world()


def test_a_killed_run_goes_on_from_where_it_was(photos, site, start):
    run = start(photos, site, "--pace", "1")
    wait_for(lambda: count(site, "poses") >= 6)
    workers = psutil.Process(run.pid).children()
    run.kill()
    run.wait()
    wait_for(lambda: not any(worker.is_running() and worker.status() != "zombie" for worker in workers), 30)
    solved = count(site, "poses")
    resumed = run_map(photos, site)
    resumed.assert_true_to_the_world()
    assert resumed.tasks.count("prepare_photo") <= 12 - solved


def test_a_broken_pool_leaves_no_worker_behind():
    before, pool = set(multiprocessing.active_children()), process_pool()
    first, *others = set(multiprocessing.active_children()) - before
    busy = [pool.submit(time.sleep, 60) for _ in (first, *others)]
    wait_for(lambda: all(psutil.Process(each.pid).nice() > os.nice(0) or os.nice(0) == 19 for each in others))
    first.kill()
    assert isinstance(busy[0].exception(30), BrokenExecutor)
    wait_for(lambda: not set(multiprocessing.active_children()) - before, 20)


@pytest.mark.slow
def test_a_worker_that_dies_does_not_end_the_run(photos, site, start):
    run = start(photos, site)
    wait_for(lambda: count(site, "poses") >= 2)
    next(child for child in psutil.Process(run.pid).children() if "spawn_main" in " ".join(child.cmdline())).kill()
    assert run.wait(180) == 0
    Mapped(site).assert_true_to_the_world()


@pytest.mark.slow
def test_watching_never_reads_half_a_file_and_maps_while_photos_arrive(photos, site, tmp_path, start):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    run = start(inbox, site, "--watch")
    slow = (photos / CAPTURES[4].name).read_bytes()
    with (inbox / CAPTURES[4].name).open("wb", buffering=0) as stream:
        stream.write(slow[:5000])
        for capture in CAPTURES[:4]:
            shutil.copy(photos / capture.name, inbox)
        wait_for(lambda: count(site, "photos WHERE state = 'mapped'") == 4)
        assert count(site, "blocks") > 0
        with pytest.raises(OverflightError, match="being mapped already"):
            run_map(photos, site)
        wait_for((site / "products" / "report.json").exists)
        stream.write(slow[5000:])
    for capture in CAPTURES[5:]:
        shutil.copy(photos / capture.name, inbox)
    run.send_signal(signal.SIGINT)
    assert json.loads(run.communicate(timeout=180)[0])["skipped"] == []
    Mapped(site).assert_true_to_the_world()
    assert (site / "photos" / CAPTURES[4].name).read_bytes() == slow


def test_a_switch_of_products_that_was_cut_off_is_undone(clean_map, site):
    shutil.copytree(clean_map.site, site)
    os.renames(site / "products", site / ".products-old")
    with Site(site).writing():
        assert Mapped(site).report == clean_map.report


def test_a_site_from_a_newer_release_is_refused(clean_map, clean_photos, site):
    shutil.copytree(clean_map.site, site)
    with closing(sqlite3.connect(site / "site.db")) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('site', 'future', '')")
    with pytest.raises(OverflightError, match="newer Overflight"):
        run_map(clean_photos, site)


def test_a_damaged_report_and_a_deleted_stray_file_are_mended(photos, site):
    (photos / "junk.jpg").touch()
    assert list(run_map(photos, site).skipped) == ["junk.jpg"]
    (photos / "junk.jpg").unlink()
    assert run_map(photos, site).skipped == {}
    (site / "products" / "report.json").write_text("")
    assert run_map(photos, site).report["registered"] == 12


def test_a_photo_that_a_worker_failed_on_is_tried_again(photos, site):
    class Starved(InlineExecutor):
        def submit(self, function, *arguments):
            if arguments[0] == site / "photos" / CAPTURES[5].name:
                return super().submit(bytearray, 2**60)
            return super().submit(function, *arguments)

    assert map_photos(MapRequest(photos, site), make_pool=Starved)["registered"] == 11
    run_map(photos, site).assert_true_to_the_world()


def test_an_older_version_s_features_and_matches_are_not_mixed_with_new_ones(clean_map, clean_photos, site):
    shutil.copytree(clean_map.site, site)
    for now, then in (("photos", "features"), ("links", "matches")):
        (site / "cache" / now).rename(site / "cache" / then)
    for path in (site / "cache" / "matches").iterdir():
        np.savez(path, **{"2-1": np.full((50, 2), 60_000, np.uint16)})
    (site / "products" / "ortho.tif").unlink()
    assert run_map(clean_photos, site).report["registered"] == len(CAPTURES)
    assert not (site / "cache" / "matches").exists()
