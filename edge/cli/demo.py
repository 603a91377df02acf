"""overflight demo"""

import itertools
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from edge.cli.options import data_option
from edge.jobs.due import starts_unasked
from edge.pilot import SPEEDUP


@click.command("demo")
@click.option(
    "--out",
    "site",
    metavar="SITE",
    type=click.Path(file_okay=False, path_type=Path),
    help="The site's folder. By default a new one, demo-1 or the next that is free.",
)
@click.option("--no-serve", is_flag=True, help="Do not show the map, and end when it is done.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
@data_option
def demo_command(site: Path | None, no_serve: bool, as_json: bool, data: Path) -> None:
    """Plan a survey of a made-up village, fly it on the simulated aircraft, and watch it from map to infrared.

    \b
    Example:
      overflight demo --out village
    """
    from edge.cli.outcome import fly_and_report
    from edge.demo import end_in_infrared, showing, write_demo_plan
    from edge.pilot.job import Job

    site = (site or next(free for n in itertools.count(1) if not (free := Path(f"demo-{n}")).exists())).resolve()
    job = Job(write_demo_plan(site), site, connect=None, speedup=SPEEDUP)
    click.echo(f"Planned {job.plan}: a high pass, nadir stripes and an oblique grid.", err=True)
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    with ExitStack() as stack:
        urls = []

        def serve() -> None:
            if not no_serve:
                urls.append(stack.enter_context(showing(site, data)))
                click.echo(f"The map grows at {urls[0]}", err=True)

        status = fly_and_report(job, True, as_json, serve)
        if urls:
            click.echo(f"The map is at {urls[0]}. Ctrl-C stops serving.", err=True)
            with suppress(KeyboardInterrupt):
                if not status and starts_unasked():
                    click.echo("Its model and its scene follow in a few minutes, and then its infrared.", err=True)
                    click.echo(f"Through a thermal sight at 03:00: {end_in_infrared(site, urls[0])}", err=True)
                signal.pause()
    raise SystemExit(status)
