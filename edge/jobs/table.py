"""The jobs in appliance.db, by which the web server, the runner and a job's own process speak to each other."""

import json
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from sqlite_utils import Database

from edge.appliance.folder import Appliance
from processing.errors import OverflightError

State = Literal["queued", "running", "waiting", "done", "failed", "cancelled"]
"""A job is `waiting` when it has done what it can, until it is fed more."""
OPEN = ("queued", "running", "waiting")
_MOST_OF_A_SITE = 20
_STOPPING_S = 15.0


@dataclass(frozen=True)
class Job:
    id: int
    site: str
    kind: str
    arguments: dict[str, Any]
    state: State
    has_process: int
    fed: int
    stage: str | None
    share: float | None
    left_s: float | None
    message: str | None


def job_folder(appliance: Appliance, job_id: int) -> Path:
    """For what a job is given. It is deleted when the job is done or dismissed."""
    return appliance.root / "jobs" / str(job_id)


def select_jobs(db: Database, where: str = "1", *values: Any) -> list[Job]:
    rows = db.query(f"SELECT * FROM jobs WHERE {where} ORDER BY id", values)
    return [Job(**row | {"arguments": json.loads(row["arguments"])}) for row in rows]


def read_jobs(appliance: Appliance, where: str = "1", *values: Any) -> list[Job]:
    with appliance.reading() as db:
        return select_jobs(db, where, *values)


def find_job(appliance: Appliance, site_id: str, job_id: int) -> Job:
    if not (found := read_jobs(appliance, "site = ? AND id = ?", site_id, job_id)):
        raise OverflightError("That job is gone. Start it again.")
    return found[0]


def add_job(db: Database, site_id: str, kind: str, arguments: dict[str, Any], state: State = "queued") -> int:
    db.execute("DELETE FROM jobs WHERE site = ? AND kind = ? AND state = 'done' AND NOT has_process", [site_id, kind])
    if len(select_jobs(db, "site = ?", site_id)) >= _MOST_OF_A_SITE:
        raise OverflightError(f"This site has {_MOST_OF_A_SITE} jobs. Wait for one, or dismiss one that has stopped.")
    row = [site_id, kind, json.dumps(arguments), state]
    return int(db.execute("INSERT INTO jobs (site, kind, arguments, state) VALUES (?, ?, ?, ?)", row).lastrowid or 0)


def move_job(db: Database, job_id: int, was: tuple[State, ...], now: State, message: str | None = None) -> bool:
    """False if it was in none of those states. The runner stops the process of a job that is no longer `running`."""
    statement = (
        "UPDATE jobs SET state = ?, message = ?, stage = NULL, left_s = NULL "
        f"WHERE id = ? AND state IN ({', '.join('?' * len(was))})"
    )
    return db.execute(statement, [now, message, job_id, *was]).rowcount > 0


def feed_job(db: Database, job_id: int) -> None:
    """It has more to work on. One that is just ending runs again."""
    db.execute("UPDATE jobs SET fed = fed + 1 WHERE id = ?", [job_id])
    move_job(db, job_id, ("waiting",), "queued")


def cancel_job(appliance: Appliance, job_id: int) -> None:
    with appliance.writing() as db:
        move_job(db, job_id, ("queued", "running", "waiting"), "cancelled")


def retry_job(appliance: Appliance, job_id: int) -> None:
    with appliance.writing() as db:
        move_job(db, job_id, ("failed", "cancelled"), "queued")


def dismiss_jobs(appliance: Appliance, jobs: list[Job]) -> None:
    """Stop them, wait until their processes have gone, and forget them."""
    for job in jobs:
        cancel_job(appliance, job.id)
    deadline = time.monotonic() + _STOPPING_S
    for job in jobs:
        while read_jobs(appliance, "id = ? AND has_process", job.id):
            if time.monotonic() > deadline:
                raise OverflightError("A job is still stopping. Try again in a moment.")
            time.sleep(0.05)
        with appliance.writing() as db:
            db.execute("DELETE FROM jobs WHERE id = ?", [job.id])
        shutil.rmtree(job_folder(appliance, job.id), ignore_errors=True)
