"""Reaching a site's pilot: the one that is running, or a new one."""

import os
import time
from contextlib import closing
from pathlib import Path

from pydantic import TypeAdapter

from edge.pilot.channel import Client, PilotGone
from edge.pilot.job import Job
from edge.pilot.logbook import Logbook
from edge.services.starter import Role, start
from edge.site.folder import Site
from edge.site.store import Store
from edge.site.surveys import ready_for_photos
from mission.formats.plans import read_plan
from mission.link.ports import Address
from mission.planning.checks import check
from processing.errors import OverflightError

_ENDING_S = 30.0


def reach_pilot(job: Job) -> Client:
    if client := _staying_pilot(job):
        return client
    _refuse_bad(job)
    site = ready_for_photos(job.site)
    if not site.database.exists():
        with site.writing(), closing(Store(site)):
            pass  # A browser can now be pointed at it.
    site.survey.mkdir(parents=True, exist_ok=True)
    log = site.survey / "pilot.log"
    role: Role = "pilot" if job.connect else "mapper"
    with log.open("ab") as stream, Path(os.devnull).open() as nothing:
        text = TypeAdapter(Job).dump_json(job).decode()
        process = start(role, "edge.pilot", text, stdin=nothing.fileno(), stdout=stream.fileno())
    while not (client := Client.of(job.site)):
        if process.poll() is not None:
            last_words = log.read_text(errors="replace").splitlines()[-1:] if process.returncode == 2 else []
            raise OverflightError("".join(last_words) or f"The pilot could not start. See {log}.")
        time.sleep(0.05)
    return client


def _staying_pilot(job: Job) -> Client | None:
    """One that is ending is waited out."""
    given_up_s = time.monotonic() + _ENDING_S
    while client := Client.of(job.site):
        try:
            client.ask()
        except PilotGone:
            client.close()
        else:
            return client
        if time.monotonic() > given_up_s:
            raise OverflightError(f"The pilot of {job.site} does not answer. Try again, or restart this computer.")
        time.sleep(0.05)
    return None


def _refuse_bad(job: Job) -> None:
    """Before anything is written."""
    for url in filter(None, (job.connect, job.forward)):
        Address.parse(url)
    if refusals := check(read_plan(job.plan)).refusals:
        raise OverflightError(f"{job.plan.name} cannot be flown safely. {' '.join(refusals)}")
    Logbook(Site(job.site), job.plan, simulated=job.connect is None)
