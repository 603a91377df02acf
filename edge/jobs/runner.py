"""Running the jobs in turn, each in a process of its own, and making way for whatever is more urgent."""

import fcntl
import os
import shutil
import signal
import sqlite3
import subprocess
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress

from edge.appliance.folder import Appliance
from edge.appliance.space import drop_caches
from edge.appliance.uploads import sweep_uploads
from edge.jobs.desk import AFTER_MAPPER
from edge.jobs.lifeline import start_module
from edge.jobs.new_cards import map_new_cards
from edge.jobs.table import Job, job_folder, move_job, read_jobs, select_jobs
from edge.jobs.unasked import follow_flights
from edge.settings import settings_or_defaults
from edge.site.folder import Site
from processing.errors import OverflightError

_LOOK_EVERY_S, _CHORES_EVERY_S = 0.25, 3.0
_WORKERS_GONE_S = 5.0
_AFTER_FLIGHT = "Waiting for the flight's live map to finish"
_CRASHED = "It stopped unexpectedly, perhaps for lack of memory. Nothing is lost: Retry goes on from there."


def run_jobs(appliance: Appliance, each_turn: Callable[[], None] = lambda: None) -> None:
    """For ever. Of two servers on one data folder, the second's runner waits for the first's to end."""
    with (appliance.root / "jobs.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        _recover(appliance)
        due_s = 0.0

        def turn() -> None:
            nonlocal due_s
            each_turn()
            if time.monotonic() > due_s:
                _chores(appliance)
                due_s = time.monotonic() + _CHORES_EVERY_S
            time.sleep(_LOOK_EVERY_S)

        while True:
            follow_flights(appliance)
            if job := _claim(appliance):
                _run(appliance, job, lock.fileno(), turn)
            else:
                turn()


def _chores(appliance: Appliance) -> None:
    settings = settings_or_defaults()
    with suppress(OSError):
        drop_caches(appliance.root, int(settings.free_gb * 1e9))
    if settings.map_cards:
        with suppress(OSError, OverflightError, sqlite3.Error):
            map_new_cards(appliance)


def _recover(appliance: Appliance) -> None:
    """From a stop at any moment."""
    folders = list(job_folder(appliance, 0).parent.glob("*"))
    with appliance.writing() as db:
        db.execute("UPDATE jobs SET has_process = 0")
        for job in select_jobs(db, "state = 'running'"):
            move_job(db, job.id, ("running",), "queued")
        wanted = {job_folder(appliance, job.id) for job in select_jobs(db, "state != 'done'")}
    for folder in {*folders, *appliance.sites.glob(".deleted-*")} - wanted:
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(FileNotFoundError):  # One was taken away meanwhile.
        sweep_uploads(appliance)


def _claim(appliance: Appliance) -> Job | None:
    for job in sorted(
        read_jobs(appliance, "state = 'queued'"), key=lambda job: {"map": 0, "model": 1}.get(job.kind, 2)
    ):
        if _flight_is_mapping(appliance):
            hindrance = _AFTER_FLIGHT
        elif Site(appliance.sites / job.site).is_being_mapped():
            hindrance = AFTER_MAPPER
        else:
            with appliance.writing() as db:
                if move_job(db, job.id, ("queued",), "running"):
                    db.execute("UPDATE jobs SET has_process = 1 WHERE id = ?", [job.id])
                    db.execute("UPDATE jobs SET stage = NULL WHERE state = 'queued'")
                    return job
            continue
        if job.stage != hindrance:
            with appliance.writing() as db:
                db.execute("UPDATE jobs SET stage = ? WHERE id = ? AND state = 'queued'", [hindrance, job.id])
    return None


def _run(appliance: Appliance, job: Job, lock: int, turn: Callable[[], None]) -> None:
    """The job's process shares the lock, so that no later runner starts before it has gone."""
    with nullcontext() if "JOURNAL_STREAM" in os.environ else (appliance.root / "job.log").open("wb") as log:
        process = start_module(
            "edge.jobs.work", appliance.root, job.id, stdout=subprocess.PIPE, stderr=log, pass_fds=[lock]
        )
    making_way = False
    while process.poll() is None and read_jobs(appliance, "id = ? AND state = 'running'", job.id):
        if making_way := _flight_is_mapping(appliance) or _holds_up_a_map(appliance, job):
            break
        turn()
    _stop(process)
    with appliance.writing() as db:
        move_job(db, job.id, ("running",), "queued" if making_way else "failed", None if making_way else _CRASHED)
        db.execute("UPDATE jobs SET has_process = 0 WHERE id = ?", [job.id])
        done = select_jobs(db, "id = ? AND state = 'done'", job.id)
    if done:
        shutil.rmtree(job_folder(appliance, job.id), ignore_errors=True)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Its workers end by themselves when it does, and the output that they share with it closes with the last."""
    process.kill()
    try:
        process.communicate(timeout=_WORKERS_GONE_S)
    except subprocess.TimeoutExpired:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _holds_up_a_map(appliance: Appliance, job: Job) -> bool:
    """A model or a scene waits for maps, but not for one that could not start anyway."""
    maps = read_jobs(appliance, "state = 'queued' AND kind = 'map'") if job.kind != "map" else []
    return any(each.site == job.site or not Site(appliance.sites / each.site).is_being_mapped() for each in maps)


def _flight_is_mapping(appliance: Appliance) -> bool:
    for path in appliance.sites.glob("[!.]*"):
        with suppress(OSError):  # One failing disk stops no other site's jobs.
            if Site(path).is_mapped_live():
                return True
    return False
