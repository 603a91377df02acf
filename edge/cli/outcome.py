"""Seeing a flight through to its map, and saying what came of it."""

import json
import shlex
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

import click

from edge.cli.cockpit import Cockpit
from edge.cli.flight_display import FlightDisplay
from edge.cli.terminal import print_report, printable, progress_display
from edge.mapper.progress import Progress
from edge.pilot.channel import Client
from edge.pilot.job import Job
from edge.pilot.start import reach_pilot
from edge.site.folder import Site
from edge.site.viewing import SiteView
from mission.flight.pilot import Status


def fly_and_report(job: Job, yes: bool, as_json: bool, on_site: Callable[[], None] = lambda: None) -> int:
    """Return the exit status: 0 if the whole plan has been flown. `on_site` is called once the site can be served."""
    with closing(reach_pilot(job)) as client:
        on_site()
        status = Cockpit(client, job, yes, FlightDisplay()).attend()
    site = Site(job.site)
    report = None if status.busy else _wait_for_map(site)
    if as_json:
        keys = "launches", "sorties_left", "photos", "cut_short"
        outcome = {"done": status.phase == "done"} | {key: getattr(status, key) for key in keys}
        click.echo(json.dumps(outcome | {"map": report}, indent=2))
    elif not status.busy:
        click.echo(printable(_summary(status)))
        if report:
            print_report(report, site.root)
        if status.photos > len(list(site.photos.glob("[!.]*"))) and job.connect:
            click.echo(f"To map the camera's card: overflight map CARD --out {shlex.quote(str(site.root))}")
    return int(status.phase != "done")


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
            while _has_pilot(site) or site.is_being_mapped():
                with closing(SiteView(site)) as view:
                    if (progress := view.progress()) and site.is_being_mapped():
                        show(Progress(**progress))
                time.sleep(0.2)
    except KeyboardInterrupt:
        click.echo("The map will be finished in the background.", err=True)
        return None
    return site.read_report()


def _has_pilot(site: Site) -> bool:
    if client := Client.of(site.root):
        client.close()
    return client is not None
