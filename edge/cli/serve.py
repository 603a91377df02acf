"""overflight serve"""

import os
import sys
import time
from pathlib import Path

import click

from edge.site.folder import Site
from processing.errors import OverflightError

_PATIENCE_S = 5.0


@click.command("serve")
@click.argument("site", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes any free port."
)
def serve_command(site: Path, port: int) -> None:
    """Show SITE in a browser on this computer, while it is being mapped or afterwards.

    \b
    Example:
      overflight serve site --port 8080
    """
    deadline = time.monotonic() + _PATIENCE_S  # The mapper may have been started a moment ago.
    while not Site(site).database.exists():
        if time.monotonic() > deadline:
            raise OverflightError(f"{site} is not a site. Make one with: overflight map PHOTOS --out {site}")
        time.sleep(0.1)
    # The web server is a process of its own, and edge never imports it.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "webui", str(site.resolve()), str(port)])
