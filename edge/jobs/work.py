"""python -m edge.jobs.work DATA JOB: do one job, and record how it ended."""

import pkgutil
import sqlite3
import sys
from pathlib import Path

from edge.appliance.folder import Appliance
from edge.jobs.desk import Desk
from edge.jobs.lifeline import end_with_parent
from edge.jobs.table import Job, State, move_job, read_jobs, select_jobs
from processing.errors import OverflightError

_KINDS = {"map": "edge.jobs.mapping:run", "model": "edge.jobs.refining:run", "scene": "edge.jobs.scenery:run"}
"""Each is given a `Desk`, and returns "done" or "waiting" with a message. It may be killed at any moment, and rerun."""


def work(appliance: Appliance, job: Job) -> None:
    state: State
    desk = None
    try:
        if job.kind not in _KINDS:
            raise OverflightError("This job was made by a newer Overflight. Update this one, or dismiss the job.")
        state, message = pkgutil.resolve_name(_KINDS[job.kind])(desk := Desk(appliance, job))
    except OverflightError as error:
        state, message = "failed", str(error)
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        state, message = "failed", f"The disk failed ({cause}). Check that it is plugged in and has room, and retry."
    with appliance.writing() as db:
        if desk and select_jobs(db, "id = ? AND fed > ?", job.id, desk.fed):
            state, message = "queued", None
        move_job(db, job.id, ("running",), state, message)


if __name__ == "__main__":
    end_with_parent()
    data = Appliance(Path(sys.argv[1]))
    for claimed in read_jobs(data, "id = ?", int(sys.argv[2])):
        work(data, claimed)
