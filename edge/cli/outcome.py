"""Seeing a flight through to its map, and saying what came of it."""

import json
import shlex
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from typing import Any

import click

from edge.cli.cockpit import Cockpit
from edge.cli.flight_display import FlightDisplay
from edge.cli.modelling import refine_after_flight
from edge.cli.terminal import print_report, printable, progress_display
from edge.jobs.due import claim_mark, shows_live_map, starts_unasked
from edge.mapper.progress import Progress
from edge.pilot.job import Job
from edge.pilot.start import reach_pilot
from edge.site.folder import Site
from edge.site.surveys import has_pilot
from edge.site.viewing import SiteView
from mission.flight.pilot import Status


def fly_and_report(
    job: Job, yes: bool, as_json: bool, on_site: Callable[[], None] = lambda: None, refine: bool = False
) -> int:
    """Return the exit status: 0 if the whole plan has been flown. `on_site` is called once the site can be served."""
    with closing(reach_pilot(job)) as client:
        on_site()
        status = Cockpit(client, job, yes, FlightDisplay()).attend()
    site = Site(job.site)
    refine = refine and status.phase == "done" and starts_unasked()
    with claim_mark(site) if refine else nullcontext(False) as ours:
        report = None if status.busy else _wait_for_map(site)
        if not (as_json or status.busy):
            _tell(job, status, report)
        if ours and report and shows_live_map(site) and (refined := refine_after_flight(site)):
            report = refined
            if not as_json:
                print_report(report, site.root)
    if as_json:
        keys = "launches", "sorties_left", "photos", "cut_short"
        outcome = {"done": status.phase == "done"} | {key: getattr(status, key) for key in keys}
        click.echo(json.dumps(outcome | {"map": report}, indent=2))
    return int(status.phase != "done")


def _tell(job: Job, status: Status, report: dict[str, Any] | None) -> None:
    click.echo(printable(_summary(status)))
    if report:
        print_report(report, job.site)
    if status.photos > len(list(Site(job.site).photos.glob("[!.]*"))) and job.connect:
        click.echo(f"To map the camera's card: overflight map CARD --out {shlex.quote(str(job.site))}")


def _summary(status: Status) -> str:
    if status.phase != "done":
        reason = f"{status.cut_short} " if status.cut_short else ""
        return f"{reason}The plan is not finished. The same command goes on where the photos stopped."
    if status.photos:
        return f"The plan is flown: {status.photos} photos."
    return "This site has the whole of this plan. To fly it again, give another --out."


def _wait_for_map(site: Site) -> dict[str, Any] | None:
    try:
        with progress_display() as show:
            while has_pilot(site) or site.is_mapped_live():
                with closing(SiteView(site)) as view:
                    if (progress := view.progress()) and site.is_being_mapped():
                        show(Progress(**progress))
                time.sleep(0.2)
    except KeyboardInterrupt:
        click.echo("The map will be finished in the background.", err=True)
        return None
    return site.read_report()
