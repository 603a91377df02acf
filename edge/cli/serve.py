"""overflight serve"""

import ipaddress
import os
import time
from pathlib import Path

import click

from edge.cli.options import data_option, no_refine_option
from edge.site.folder import Site
from processing.errors import OverflightError

_PATIENCE_S = 5.0


@click.command("serve")
@click.argument("site", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes any free port."
)
@click.option(
    "--host",
    metavar="ADDRESS",
    type=ipaddress.ip_address,
    default="127.0.0.1",
    show_default=True,
    help="Where to listen. 0.0.0.0 lets phones on the network join with a code.",
)
@click.option("--name", "names", metavar="NAME", multiple=True, help="Another host name that browsers may use.")
@no_refine_option
@data_option
def serve_command(site: Path | None, port: int, host: object, names: tuple[str, ...], data: Path) -> None:
    """Run the web app: plan, fly, watch and measure. SITE is added to its sites, and opened.

    \b
    Example:
      overflight serve --host 0.0.0.0
      overflight serve site
    """
    from edge.appliance.folder import Appliance
    from edge.appliance.service import Service
    from edge.appliance.sites import link_site

    deadline = time.monotonic() + _PATIENCE_S  # The mapper may have been started a moment ago.
    while site and not Site(site).database.exists():
        if time.monotonic() > deadline:
            raise OverflightError(f"{site} is not a site. Make one with: overflight map PHOTOS --out {site}")
        time.sleep(0.1)
    appliance = Appliance.open(data)
    page = f"/sites/{link_site(appliance, site)}/view" if site else "/"
    command = Service(appliance.root, port, str(host), names, page).command
    os.execv(command[0], command)
