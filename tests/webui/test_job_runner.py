"""The runner's process and the jobs' own, under a real server."""

from contextlib import suppress

import psutil
import pytest

from edge.appliance.sites import create_site, find_site
from edge.jobs.pace import Pace
from edge.jobs.table import read_jobs
from edge.mapper.progress import Progress
from tests.surveys import wait_for
from tests.webui.browsing import serving
from tests.webui.sending import Batch, upload


def lingering(client, appliance, photos):
    """A job that does little but run: it has a photo, and waits for its log."""
    (log := photos / "flight.tlog").write_bytes(b"log")
    photo = min(photos.glob("*.[jJ]*"))
    batch = Batch(client, create_site(appliance, "Farm"), [photo, log])
    batch.hand_over(photo, upload(client, photo))
    return batch


def processes(server, module):
    found = []
    for child in psutil.Process(server.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * (module in child.cmdline())
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_jobs_take_turns_make_way_and_outlast_every_kind_of_stop(client, appliance, photos):
    def states():
        return [job.state for job in read_jobs(appliance)]

    def job_process():
        (process,) = wait_for(lambda: processes(server, "edge.jobs.work"))
        return process

    first, second = (lingering(client, appliance, photos) for _ in range(2))
    with serving(appliance) as server:
        process = job_process()
        assert (states(), process.nice() >= 12) == (["running", "queued"], True)

        with find_site(appliance, create_site(appliance, "Flight")).mapping_live():
            wait_for(lambda: "live map" in (first.job["stage"] or ""))
            assert (states(), has_ended(process)) == (["queued", "queued"], True)

        job_process().kill()
        wait_for(lambda: states() == ["failed", "running"])
        assert "stopped unexpectedly" in first.job["message"]
        client.post(f"{first.url}/retry")
        client.post(f"{second.url}/cancel")
        wait_for(lambda: states() == ["running", "cancelled"])

        family = [job_process(), *processes(server, "edge.jobs")]
        server.process.kill()
        wait_for(lambda: all(map(has_ended, family)))

    with serving(appliance) as server:
        process = job_process()
        assert (states(), first.job["arrived"]) == (["running", "cancelled"], 1)
        assert client.delete("/api/sites/farm").status_code == 200
        assert (has_ended(process), states()) == (True, ["cancelled"])


def test_time_left_is_right_for_a_steady_run_and_leaves_out_resuming():
    pace = Pace()
    pace.note(Progress("resuming", 100, 100, backlog=80), 0, 0.0)
    for second in range(51):
        pace.note(Progress("mapping", 100, 100, backlog=80 - second), 0, 500.0 + second)
    assert (pace.stage, pace.share) == ("Mapping: 70 of 100", pytest.approx(0.49))
    assert pace.left_s == pytest.approx(30 + 100 * 0.3 / 0.7, abs=1)
    shares = []
    for undrawn in (40, 60, 30, 0):
        pace.note(Progress("finishing", 100, 100, undrawn=undrawn), 0, 600.0)
        shares.append(pace.share)
    assert (shares, pace.stage) == (pytest.approx([0.7, 0.7, 0.825, 0.95]), "Writing the files")
