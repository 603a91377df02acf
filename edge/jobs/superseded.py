"""Forgetting the failures that a later map has made good."""

from contextlib import closing
from pathlib import Path

from edge.ingest.revisits import holds_new_photo
from edge.jobs.desk import Desk
from edge.jobs.inbox import tally
from edge.jobs.table import Job, dismiss_jobs, job_folder, read_jobs
from edge.site.store import Store


def dismiss_superseded(desk: Desk) -> None:
    """Those of the site's earlier map jobs that failed, but whose every photo the site has."""
    where = "site = ? AND kind = 'map' AND state = 'failed' AND id < ?"
    if failed := read_jobs(desk.appliance, where, desk.job.site, desk.job.id):
        with desk.site.writing(), closing(Store(desk.site)) as store:
            dismiss_jobs(desk.appliance, [job for job in failed if _left_nothing_out(desk, store, job)])


def _left_nothing_out(desk: Desk, store: Store, job: Job) -> bool:
    if job.arguments["source"] == "card":
        card_is_in = Path(job.arguments["witness"][0]).exists()
        return card_is_in and not holds_new_photo(desk.site, store, Path(job.arguments["folder"]))
    with desk.appliance.reading() as db:
        return tally(db, job.id).complete and not holds_new_photo(desk.site, store, job_folder(desk.appliance, job.id))
