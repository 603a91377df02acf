"""overflight fly"""

import math
from pathlib import Path

import click

from edge.cli.options import no_refine_option, site_option
from edge.pilot import SPEEDUP


@click.command("fly")
@click.argument("plan", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@site_option
@click.option(
    "--connect",
    metavar="URL",
    help="The aircraft: udpin://0.0.0.0:14550, udpout://HOST:PORT, tcpout://HOST:PORT or serial:///dev/ttyUSB0:57600.",
)
@click.option("--simulate", is_flag=True, help="A dry run: a simulated aircraft over a made-up village.")
@click.option("--yes", is_flag=True, help="Change the parameters that preflight lists, and take off, without asking.")
@click.option(
    "--photos",
    metavar="SOURCE",
    help="A MAVLink camera's host, a wired camera such as /dev/video0, or card. By default the host in --connect.",
)
@click.option("--onboard", is_flag=True, help="This computer rides on the aircraft, and is not its ground station.")
@click.option("--forward", metavar="URL", help="Share the link with QGroundControl, as in udpout://127.0.0.1:14550.")
@click.option(
    "--speedup",
    metavar="TIMES",
    type=click.FloatRange(1, 50),
    default=SPEEDUP,
    show_default=True,
    help="How much faster than real time a dry run may fly.",
)
@no_refine_option
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
def fly_command(
    plan: Path,
    site: Path,
    connect: str | None,
    simulate: bool,
    yes: bool,
    photos: str | None,
    onboard: bool,
    forward: str | None,
    speedup: float,
    as_json: bool,
) -> None:
    """Fly PLAN, sortie by sortie, and map its photos as they arrive, and then make the finished model.

    Run it again to join a flight in progress, or to go on where the photos stopped.

    \b
    Example:
      overflight fly farm.plan --out rehearsal --simulate
      overflight fly farm.plan --out site --connect serial:///dev/ttyUSB0:57600
    """
    if bool(connect) == simulate:
        raise click.UsageError("Give either --connect URL or --simulate.")
    if simulate and photos not in (None, "card"):
        raise click.UsageError("A dry run has a camera of its own. Leave out --photos, or give card for no photos.")
    if math.isnan(speedup):
        raise click.BadParameter("give a number.", param_hint="--speedup")
    from edge.cli.outcome import fly_and_report
    from edge.pilot.job import Job

    job = Job(plan.resolve(), site.resolve(), connect or None, onboard, forward, photos, speedup)
    raise SystemExit(fly_and_report(job, yes, as_json, refine=True))
