"""Sharing a job with Dask's workers."""

import shutil
import socket
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

from edge.cli.main import main
from edge.mapper import cluster
from edge.mapper.cluster import Cluster, ClusterLost
from edge.mapper.run import MapRequest, map_photos
from edge.refine.run import refine_site
from processing.errors import BadPhoto
from processing.photos.pixels import read_pixels
from tests.clusters import dask_cluster
from tests.surveys import InlineExecutor, Mapped, wait_for


def test_a_map_outlives_a_killed_worker_and_says_when_the_cluster_is_gone(photos, clean_map, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (photos / "empty.jpg").touch()
    with dask_cluster(tmp_path, 2) as dask:
        pool = Cluster(dask.address, tmp_path)
        wait_for(lambda: pool.width == 2)
        assert isinstance(pool.submit(read_pixels, photos / "empty.jpg", 100).exception(), BadPhoto)

        def on_progress(progress):
            if progress.solved >= 3:
                dask.workers[0].kill()

        map_photos(MapRequest(photos, site), on_progress, make_pool=partial(Cluster, dask.address, site))
        assert dask.workers[0].poll() == -9
        Mapped(site).assert_true_to_the_world()
        assert Mapped(site).cameras == clean_map.cameras
        assert Mapped(site).report["measured_share"] == pytest.approx(clean_map.report["measured_share"], abs=0.02)

        monkeypatch.setattr(cluster, "PATIENCE_S", 0.2)
        dask.workers[1].kill()
        with pytest.raises(ClusterLost, match="has no worker"):
            pool.submit(read_pixels, Path(), 100).result(30)
        monkeypatch.setattr(cluster, "PATIENCE_S", 60)
        waiting = pool.submit(read_pixels, Path(), 100)
        dask.scheduler.kill()
        with pytest.raises(ClusterLost, match="nothing is lost"):
            waiting.result(60)
        pool.shutdown()


@pytest.mark.slow
def test_the_finished_model_is_the_very_same(clean_map, tmp_path):
    here, there = (Mapped(shutil.copytree(clean_map.site, tmp_path / name / "site")) for name in "ab")
    refine_site(here.site, "standard", make_pool=InlineExecutor)
    with dask_cluster(tmp_path, 2) as dask:
        options = "--out", there.site, "--quality", "standard", "--scheduler", dask.address
        assert CliRunner().invoke(main, ["map", *map(str, (there.site / "photos", *options))]).exit_code == 0
    for name in ("cameras.csv", "ortho.tif", "dsm.tif", "mesh.glb"):
        assert (here.products / name).read_bytes() == (there.products / name).read_bytes()


def test_a_wrong_address_is_named(clean_photos, site, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_S", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "pigeon://127.0.0.1", " "):
            result = CliRunner().invoke(main, ["map", str(clean_photos), "--out", str(site), "--scheduler", address])
            assert result.exit_code == 2 and "No Dask scheduler answers" in result.output
