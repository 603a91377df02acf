"""Deleting a site, or taking one that stands elsewhere off the list."""

import shutil
import threading
from uuid import uuid4

from edge.appliance.folder import Appliance
from edge.appliance.sites import site_entry
from edge.jobs.table import dismiss_jobs, read_jobs
from edge.site.folder import Site
from edge.site.surveys import refuse_under_pilot
from processing.errors import OverflightError
from processing.files import sync


def delete_site(appliance: Appliance, site_id: str) -> None:
    """It vanishes in one step. Its files go in the background, or when the jobs' runner next starts."""
    entry = site_entry(appliance, site_id)
    site = Site(entry.resolve())
    refuse_under_pilot(site, "delete it")
    dismiss_jobs(appliance, read_jobs(appliance, "site = ?", site_id))
    if entry.is_symlink():
        entry.unlink()
    elif site.is_being_mapped():
        raise OverflightError("This site's map is still being made, after a flight or in a terminal. Wait for that.")
    else:
        doomed = entry.rename(appliance.sites / f".deleted-{uuid4().hex}")
        threading.Thread(target=shutil.rmtree, args=(doomed, True), name="deleting", daemon=True).start()
    sync(appliance.sites)
