"""overflight map"""

import json
import math
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Literal

import click

from edge.cli.options import site_option

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("map")
@click.argument("photos", type=click.Path(exists=True, path_type=Path))
@site_option
@click.option(
    "--quality",
    type=click.Choice(["live", "standard", "high"], case_sensitive=False),
    default="live",
    show_default=True,
    help="standard and high go on from the live map to the finished 3D model. high is finer and slower.",
)
@click.option("--new-survey", is_flag=True, help="Keep SITE's map as an earlier survey, and map the new photos apart.")
@click.option("--watch", is_flag=True, help="Keep taking new photos from PHOTOS until Ctrl-C.")
@click.option(
    "--pace", metavar="SECONDS", type=click.FloatRange(0, 3600), help="Replay a flight: one photo every SECONDS."
)
@click.option("--geo", metavar="FILE", type=_FILE, help="A geo.txt, whose positions replace the photos' own.")
@click.option(
    "--log",
    "logs",
    metavar="FILE",
    type=_FILE,
    multiple=True,
    help="A .tlog to give untagged photos their positions. By default, those that fly recorded in this survey.",
)
@click.option("--gcp", metavar="FILE", type=_FILE, help="A gcp_list.txt of control points, to fit the model to.")
@click.option("--check", metavar="NAME,...", default="", help="The points in --gcp that only measure the map.")
@click.option("--scheduler", metavar="ADDRESS", help="Share the work with the workers of this Dask scheduler.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def map_command(
    photos: Path,
    site: Path,
    quality: Literal["live", "standard", "high"],
    new_survey: bool,
    watch: bool,
    pace: float | None,
    geo: Path | None,
    logs: tuple[Path, ...],
    gcp: Path | None,
    check: str,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Make a map from PHOTOS, which is a folder, a card or a video.

    Run it again to add new photos, or to go on after it was stopped.

    \b
    Example:
      overflight map /media/card --out site --quality standard
    """
    from edge.mapper.workers import loading, process_pool

    with loading():
        from edge.cli.terminal import print_report, progress_display
        from edge.mapper.run import MapRequest, map_photos

    if pace is not None and math.isnan(pace):
        raise click.BadParameter("give a number of seconds.", param_hint="--pace")
    make_pool = _cluster(scheduler, site) if scheduler is not None else process_pool
    if new_survey:
        _start_survey(site, None if watch else photos)
    stop_watching, checks = threading.Event(), tuple(filter(None, map(str.strip, check.split(","))))

    def on_signal(*_: object) -> None:
        if not watch or stop_watching.is_set():
            raise KeyboardInterrupt
        stop_watching.set()

    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, on_signal)
    try:
        with progress_display() as show:
            request = MapRequest(photos, site, watch, pace, geo, gcp, logs, checks)
            report = map_photos(request, show, stop_watching, make_pool)
        if quality != "live":
            from edge.cli.modelling import refine_now

            stop_watching.set()
            report = refine_now(site, quality, make_pool)
    except KeyboardInterrupt:
        but = ", without --new-survey," if new_survey and watch else ""
        click.echo(f"Stopped. Nothing is lost: run the same command{but} to go on.", err=True)
        raise SystemExit(130) from None
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        print_report(report, site)


def _cluster(address: str, site: Path) -> Callable[[], Executor]:
    from edge.mapper.cluster import Cluster

    return partial(Cluster, address, site)


def _start_survey(root: Path, photos: Path | None) -> None:
    from edge.ingest.revisits import start_survey_for
    from edge.site.folder import Site
    from edge.site.surveys import surveys

    if start_survey_for(site := Site(root.resolve()), photos):
        *_, former, new = surveys(site)
        click.echo(f"This is survey {new.number}. The map before it is kept in {former.products}.", err=True)
    elif site.products.exists():
        click.echo("No new survey was started: the site has all of these photos.", err=True)
